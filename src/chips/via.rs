//! The 6522 VIA: two ports, and two timers that are worked out from the time, never stepped.
//!
//! Nothing is wired to its control lines, so the shift register holds still and no pulse is counted.

use crate::time::Cycle;

pub const PORT_B: u8 = 0;
pub const PORT_A: u8 = 1;
const DIRECTION_B: u8 = 2;
const DIRECTION_A: u8 = 3;
const TIMER_1_LOW: u8 = 4;
const TIMER_1_HIGH: u8 = 5;
const LATCH_1_LOW: u8 = 6;
const LATCH_1_HIGH: u8 = 7;
const TIMER_2_LOW: u8 = 8;
const TIMER_2_HIGH: u8 = 9;
const AUXILIARY_CONTROL: u8 = 11;
const FLAGS: u8 = 13;
const ENABLED: u8 = 14;
/// Port A again, with no handshake.
const PORT_A_QUIETLY: u8 = 15;

/// Each timer's interrupt.
const TIMER_FLAGS: [u8; 2] = [0x40, 0x20];
const ANY: u8 = 0x80;
const TIMER_1_REPEATS: u8 = 0x40;
const TIMER_2_COUNTS_PULSES: u8 = 0x20;

const NEVER: Cycle = Cycle(u64::MAX);

#[derive(Clone, Copy, Default)]
struct Timer {
    /// When it passes from 0 to `$FFFF`.
    expiry: u64,
    last_expiry: u64,
    /// Whether that sets its flag.
    is_armed: bool,
}

#[derive(Clone, Default)]
pub struct Via {
    /// As last written. Those of the timers are their latches.
    registers: [u8; 16],
    timers: [Timer; 2],
    flags: u8,
    enabled: u8,
}

impl Via {
    /// The levels that it puts on the pins of `PORT_A` or `PORT_B`. Inputs are pulled up.
    pub fn output(&self, port: u8) -> u8 {
        self.register(port) | !self.direction(port)
    }

    pub fn is_interrupting(&self) -> bool {
        self.flags & self.enabled != 0
    }

    /// When a timer will next raise an interrupt.
    pub fn next_event(&self) -> Cycle {
        self.next_flag(self.enabled)
    }

    pub fn run_to(&mut self, at: Cycle) {
        let (period, repeats) = (self.period(LATCH_1_LOW), self.is_set(TIMER_1_REPEATS));
        for (timer, flag) in self.timers.iter_mut().zip(TIMER_FLAGS) {
            if timer.is_armed && timer.expiry <= at.0 {
                self.flags |= flag;
                timer.is_armed = repeats && flag == TIMER_FLAGS[0];
            }
        }
        // Timer 1 reloads whether or not it repeats its interrupt. Timer 2 rolls on.
        let first = &mut self.timers[0];
        if let Some(late) = at.0.checked_sub(first.expiry) {
            first.last_expiry = at.0 - late % period;
            first.expiry = first.last_expiry + period;
        }
    }

    /// `pins` are the levels of ports B and A. Also says until when the register will read the same.
    pub fn read(&mut self, at: Cycle, register: u8, pins: [u8; 2]) -> (u8, Cycle) {
        self.run_to(at);
        match register & 0x0F {
            PORT_B => {
                let outputs = self.direction(PORT_B);
                (self.register(PORT_B) & outputs | pins[0] & !outputs, NEVER)
            }
            PORT_A | PORT_A_QUIETLY => (pins[1], NEVER),
            TIMER_1_LOW => (self.acknowledge(0, at), at),
            TIMER_2_LOW => (self.acknowledge(1, at), at),
            TIMER_1_HIGH => (self.count(0, at)[1], at),
            TIMER_2_HIGH => (self.count(1, at)[1], at),
            FLAGS => {
                let any = if self.is_interrupting() { ANY } else { 0 };
                (self.flags | any, self.next_flag(!0))
            }
            ENABLED => (self.enabled | ANY, NEVER),
            register => (self.register(register), NEVER),
        }
    }

    pub fn write(&mut self, at: Cycle, register: u8, value: u8) {
        self.run_to(at);
        let register = register & 0x0F;
        let stored_in = match register {
            TIMER_1_LOW => LATCH_1_LOW,
            TIMER_1_HIGH => LATCH_1_HIGH,
            PORT_A_QUIETLY => PORT_A,
            _ => register,
        };
        self.registers[usize::from(stored_in)] = value;
        match register {
            TIMER_1_HIGH => self.start(0, at, LATCH_1_LOW),
            TIMER_2_HIGH => self.start(1, at, TIMER_2_LOW),
            LATCH_1_HIGH => self.flags &= !TIMER_FLAGS[0],
            FLAGS => self.flags &= !value,
            ENABLED if value & ANY != 0 => self.enabled |= value & !ANY,
            ENABLED => self.enabled &= !value,
            _ => {}
        }
        self.timers[1].is_armed &= !self.is_set(TIMER_2_COUNTS_PULSES);
    }

    fn register(&self, register: u8) -> u8 {
        self.registers[usize::from(register & 0x0F)]
    }

    fn direction(&self, port: u8) -> u8 {
        self.register(if port == PORT_B {
            DIRECTION_B
        } else {
            DIRECTION_A
        })
    }

    fn is_set(&self, control: u8) -> bool {
        self.register(AUXILIARY_CONTROL) & control != 0
    }

    fn latch(&self, low: u8) -> [u8; 2] {
        [self.register(low), self.register(low + 1)]
    }

    /// A timer takes a cycle to load, and one to pass 0.
    fn period(&self, latch: u8) -> u64 {
        u64::from(u16::from_le_bytes(self.latch(latch))) + 2
    }

    fn start(&mut self, timer: usize, at: Cycle, latch: u8) {
        self.flags &= !TIMER_FLAGS[timer];
        self.timers[timer].expiry = at.0 + self.period(latch);
        self.timers[timer].is_armed = true;
    }

    fn count(&self, timer: usize, at: Cycle) -> [u8; 2] {
        let Timer {
            expiry,
            last_expiry,
            ..
        } = self.timers[timer];
        match timer {
            0 if at.0 == last_expiry => [0xFF; 2],
            1 if self.is_set(TIMER_2_COUNTS_PULSES) => self.latch(TIMER_2_LOW),
            _ => (expiry.wrapping_sub(at.0 + 1) as u16).to_le_bytes(),
        }
    }

    /// Reading a count's low byte clears the timer's flag.
    fn acknowledge(&mut self, timer: usize, at: Cycle) -> u8 {
        self.flags &= !TIMER_FLAGS[timer];
        self.count(timer, at)[0]
    }

    fn next_flag(&self, wanted: u8) -> Cycle {
        (self.timers.iter().zip(TIMER_FLAGS))
            .filter(|(timer, flag)| timer.is_armed && flag & wanted & !self.flags != 0)
            .fold(NEVER, |soonest, (timer, _)| {
                soonest.min(Cycle(timer.expiry))
            })
    }
}
