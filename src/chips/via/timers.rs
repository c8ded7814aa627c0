//! The 6522's two timers, which are worked out from the time and never stepped.

/// A timer takes a cycle to load, and one to pass 0.
const RELOAD: u64 = 2;

/// Timer 1, which reloads itself whether or not it repeats its interrupt.
#[derive(Clone, Copy, Default)]
pub struct Timer1 {
    pub latch: [u8; 2],
    /// When it next passes from 0 to `$FFFF`, and when it last did.
    expiry: u64,
    last_expiry: u64,
    /// Whether that sets its flag.
    is_armed: bool,
    /// The level that it can put on PB7.
    pub pb7: bool,
}

impl Timer1 {
    fn period(&self) -> u64 {
        u64::from(u16::from_le_bytes(self.latch)) + RELOAD
    }

    /// The reload comes a cycle after the count passes 0, so a write in that cycle is in time for it.
    pub fn set_latch(&mut self, at: u64, half: usize, value: u8) {
        self.latch[half] = value;
        if at == self.last_expiry {
            self.expiry = at + self.period();
        }
    }

    pub fn start(&mut self, at: u64) {
        (self.expiry, self.is_armed, self.pb7) = (at + self.period(), true, false);
    }

    /// Says whether it has set its flag.
    pub fn run_to(&mut self, at: u64, repeats: bool) -> bool {
        let Some(late) = at.checked_sub(self.expiry) else {
            return false;
        };
        let has_fired = self.is_armed;
        self.pb7 ^= has_fired && (!repeats || (late / self.period()).is_multiple_of(2));
        self.is_armed &= repeats;
        self.last_expiry = at - late % self.period();
        self.expiry = self.last_expiry + self.period();
        has_fired
    }

    pub fn next_flag(&self) -> Option<u64> {
        self.is_armed.then_some(self.expiry)
    }

    pub fn count(&self, at: u64) -> [u8; 2] {
        if at == self.last_expiry {
            return [0xFF; 2];
        }
        (self.expiry.wrapping_sub(at + 1) as u16).to_le_bytes()
    }
}

/// What timer 2 counts.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Counting {
    #[default]
    Cycles,
    /// Pulses on PB6, which never come.
    Pulses,
    /// Cycles, with the low byte reloaded as it passes 0, to clock the shift register.
    Shifts,
}

/// Timer 2, which sets its flag once and rolls on.
#[derive(Clone, Copy, Default)]
pub struct Timer2 {
    pub latch_low: u8,
    counting: Counting,
    /// A count, and the cycle in which it was shown.
    value: u16,
    since: u64,
    is_armed: bool,
}

impl Timer2 {
    pub fn start(&mut self, at: u64, high: u8) {
        self.value = u16::from_le_bytes([self.latch_low, high]);
        (self.since, self.is_armed) = (at + 1, true);
    }

    /// The change takes a cycle.
    pub fn set_counting(&mut self, at: u64, counting: Counting) {
        if counting != self.counting {
            self.value = u16::from_le_bytes(self.count(at + 1));
            (self.since, self.counting) = (at + 1, counting);
        }
    }

    /// Says whether it has set its flag.
    pub fn run_to(&mut self, at: u64) -> bool {
        let has_fired = self.next_flag().is_some_and(|due| due <= at);
        self.is_armed &= !has_fired;
        has_fired
    }

    fn shift_period(&self) -> u64 {
        u64::from(self.latch_low) + RELOAD
    }

    pub fn next_flag(&self) -> Option<u64> {
        let [low, high] = self.value.to_le_bytes().map(u64::from);
        let wait = match self.counting {
            Counting::Cycles => self.value.into(),
            Counting::Pulses => return None,
            Counting::Shifts => low + high * self.shift_period(),
        };
        self.is_armed.then_some(self.since + wait + 1)
    }

    pub fn count(&self, at: u64) -> [u8; 2] {
        let (elapsed, [low, high]) = (at.saturating_sub(self.since), self.value.to_le_bytes());
        match (self.counting, elapsed.checked_sub(u64::from(low) + 1)) {
            (Counting::Pulses, _) => [low, high],
            (Counting::Shifts, Some(late)) => {
                let (turns, phase) = (late / self.shift_period(), late % self.shift_period());
                let low = (self.shift_period() - 1 - phase) as u8;
                [
                    if phase == 0 { 0xFF } else { low },
                    high.wrapping_sub((turns + 1) as u8),
                ]
            }
            _ => self.value.wrapping_sub(elapsed as u16).to_le_bytes(),
        }
    }
}
