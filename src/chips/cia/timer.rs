//! One of a CIA's two interval timers, with the delays between its control register and counter.

pub(super) const START: u8 = 0x01;
const DRIVES_PORT: u8 = 0x02;
const TOGGLES: u8 = 0x04;
const ONE_SHOT: u8 = 0x08;
const FORCE_LOAD: u8 = 0x10;

/// The stages of the load pipeline, which moves one bit to the right each cycle.
const LOAD_NOW: u8 = 1;
const LOAD_NEXT: u8 = 2;
const LOAD_AFTER_NEXT: u8 = 4;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Timer {
    pub counter: u16,
    latch: u16,
    pub control: u8,
    /// Whether its input is the processor's clock.
    clocked: bool,
    /// A count from the other timer has arrived.
    pub pulse: bool,
    /// A count passes through these two stages before it reaches the counter.
    count_next: bool,
    count_now: bool,
    load: u8,
    was_one_shot: bool,
    underflowed: bool,
    toggle: bool,
}

impl Timer {
    pub fn new() -> Self {
        Self {
            counter: 0xFFFF,
            latch: 0xFFFF,
            ..Self::default()
        }
    }

    fn has(&self, bits: u8) -> bool {
        self.control & bits != 0
    }

    /// Runs one cycle, and says whether the timer underflowed in it.
    #[inline(always)]
    pub fn step(&mut self) -> bool {
        self.counter = self.counter.wrapping_sub(self.count_now.into());
        self.count_now = self.count_next || (self.pulse && self.has(START));
        self.count_next = self.clocked && self.has(START);
        self.pulse = false;
        self.load >>= 1;
        let stops = self.was_one_shot || self.has(ONE_SHOT);
        self.was_one_shot = self.has(ONE_SHOT);

        self.underflowed = self.counter == 0 && self.count_now;
        if self.underflowed {
            self.load |= LOAD_NOW;
            self.toggle = !self.toggle;
            if stops {
                self.control &= !START;
                self.count_next = false;
            }
        }
        // Loading swallows a count, which is why a period is the latch plus one.
        if self.load & LOAD_NOW != 0 {
            self.counter = self.latch;
            self.count_now = false;
        }
        self.underflowed
    }

    /// How many of the coming cycles do nothing but count, or nothing at all.
    #[inline(always)]
    pub fn quiet_cycles(&self) -> u64 {
        let running = self.clocked && self.has(START);
        let settled = self.load == 0
            && !self.pulse
            && self.count_next == running
            && self.count_now == running
            && self.was_one_shot == self.has(ONE_SHOT);
        match (settled, running) {
            (false, _) => 0,
            (true, true) => self.counter.saturating_sub(1).into(),
            (true, false) => u64::MAX,
        }
    }

    /// Whether it will go round and round until it is written to.
    pub fn is_periodic(&self) -> bool {
        self.clocked
            && self.control & (START | ONE_SHOT) == START
            && self.count_next
            && !self.was_one_shot
            && self.load <= LOAD_NOW
    }

    /// Runs any number of cycles in constant time. Underflows go unreported.
    #[inline(always)]
    pub fn skip(&mut self, mut cycles: u64) {
        while cycles > 0 {
            let quiet = self.quiet_cycles().min(cycles);
            if quiet > 0 {
                if self.count_now {
                    self.counter -= quiet as u16;
                }
                cycles -= quiet;
                continue;
            }
            cycles -= 1;
            if self.step() && self.is_periodic() {
                // A latch of 0 underflows in every cycle.
                let period = u64::from(self.latch) + 1;
                self.toggle ^= (cycles / period) % 2 == 1;
                cycles %= period;
            }
        }
    }

    pub fn set_control(&mut self, value: u8, clocked: bool) {
        self.toggle |= value & !self.control & START != 0;
        if value & FORCE_LOAD != 0 {
            self.load |= LOAD_AFTER_NEXT;
        }
        self.control = value & !FORCE_LOAD;
        self.clocked = clocked;
    }

    pub fn set_latch_low(&mut self, value: u8) {
        self.set_latch(self.latch & 0xFF00 | u16::from(value));
    }

    /// A stopped timer also loads its counter.
    pub fn set_latch_high(&mut self, value: u8) {
        self.set_latch(self.latch & 0x00FF | u16::from(value) << 8);
        if !self.has(START) && self.load & LOAD_NOW == 0 {
            self.load |= LOAD_NEXT;
        }
    }

    fn set_latch(&mut self, latch: u16) {
        self.latch = latch;
        if self.load & LOAD_NOW != 0 {
            self.counter = latch;
        }
    }

    /// The level that it puts on its pin of port B, if it drives it.
    pub fn output(&self) -> Option<bool> {
        let level = if self.has(TOGGLES) {
            self.toggle
        } else {
            self.underflowed
        };
        self.has(DRIVES_PORT).then_some(level)
    }
}
