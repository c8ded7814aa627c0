//! The 6522 VIA: two ports, two timers, and the control lines that a 1541 uses.
//!
//! The shift register holds still, and no pulse is counted.

mod timers;

use crate::time::Cycle;
use timers::{Counting, Timer1, Timer2};

// The registers, by the data sheet's names.
pub const ORB: u8 = 0;
pub const ORA: u8 = 1;
pub const DDRB: u8 = 2;
pub const DDRA: u8 = 3;
pub const T1C_L: u8 = 4;
pub const T1C_H: u8 = 5;
pub const T1L_L: u8 = 6;
pub const T1L_H: u8 = 7;
const T2C_L: u8 = 8;
const T2C_H: u8 = 9;
pub const ACR: u8 = 11;
pub const PCR: u8 = 12;
pub const IFR: u8 = 13;
pub const IER: u8 = 14;
const ORA_NO_HANDSHAKE: u8 = 15;

// The bits of IFR and IER.
pub const CA1: u8 = 0x02;
const T2: u8 = 0x20;
pub const T1: u8 = 0x40;
pub const ANY: u8 = 0x80;

// The bits of ACR.
const SHIFT_MODE: u8 = 0x1C;
const SHIFT_MODES_UNDER_T2: [u8; 3] = [0x04, 0x10, 0x14];
const T2_COUNTS_PULSES: u8 = 0x20;
const T1_REPEATS: u8 = 0x40;
const T1_DRIVES_PB7: u8 = 0x80;

// The fields of PCR.
const CA1_RISING: u8 = 0x01;
const CA2_MODE: u8 = 0x0E;
const CB2_MODE: u8 = 0xE0;
/// In both fields, the mode that holds the line low.
const HELD_LOW: u8 = 0xCC;

#[derive(Clone, Default)]
pub struct Via {
    /// As last written, but for those of the timers and the interrupts.
    registers: [u8; 16],
    timer_1: Timer1,
    timer_2: Timer2,
    flags: u8,
    enabled: u8,
}

impl Via {
    /// The levels that it puts on the pins of `ORA` or `ORB`. Inputs are pulled up.
    pub fn output(&self, port: u8) -> u8 {
        self.register(port) | !self.register(port + DDRB)
    }

    pub fn is_ca2_high(&self) -> bool {
        (self.register(PCR) ^ HELD_LOW) & CA2_MODE != 0
    }

    pub fn is_cb2_high(&self) -> bool {
        (self.register(PCR) ^ HELD_LOW) & CB2_MODE != 0
    }

    /// Takes an edge on CA1, which sets the flag if it is the one that PCR asks for.
    pub fn move_ca1(&mut self, is_rising: bool) {
        if is_rising == (self.register(PCR) & CA1_RISING != 0) {
            self.flags |= CA1;
        }
    }

    pub fn is_interrupting(&self) -> bool {
        self.flags & self.enabled != 0
    }

    /// When a timer will next raise an interrupt.
    pub fn next_event(&self) -> Cycle {
        self.next_flag(self.enabled)
    }

    pub fn run_to(&mut self, Cycle(at): Cycle) {
        if self.timer_1.run_to(at, self.is_set(T1_REPEATS)) {
            self.flags |= T1;
        }
        if self.timer_2.run_to(at) {
            self.flags |= T2;
        }
    }

    /// Reads a register, and says until when it will read the same. `pins` are ports B and A.
    pub fn read(&mut self, at: Cycle, register: u8, pins: [u8; 2]) -> (u8, Cycle) {
        self.run_to(at);
        let register = register & 0x0F;
        self.flags &= !match register {
            ORA => CA1,
            T1C_L => T1,
            T2C_L => T2,
            _ => 0,
        };
        let half = usize::from(register & 1);
        match register {
            ORB => {
                let outputs = self.register(DDRB);
                let value = self.register(ORB) & outputs | pins[0] & !outputs;
                match self.is_set(T1_DRIVES_PB7) {
                    true => (value & 0x7F | u8::from(self.timer_1.pb7) << 7, at),
                    false => (value, Cycle::NEVER),
                }
            }
            ORA | ORA_NO_HANDSHAKE => (pins[1], Cycle::NEVER),
            T1C_L | T1C_H => (self.timer_1.count(at.0)[half], at),
            T1L_L | T1L_H => (self.timer_1.latch[half], Cycle::NEVER),
            T2C_L | T2C_H => (self.timer_2.count(at.0)[half], at),
            IFR => {
                let any = if self.is_interrupting() { ANY } else { 0 };
                (self.flags | any, self.next_flag(!0))
            }
            IER => (self.enabled | ANY, Cycle::NEVER),
            _ => (self.register(register), Cycle::NEVER),
        }
    }

    pub fn write(&mut self, at: Cycle, register: u8, value: u8) {
        self.run_to(at);
        let register = register & 0x0F;
        self.flags &= !match register {
            ORA => CA1,
            T1C_H | T1L_H => T1,
            T2C_H => T2,
            IFR => value,
            _ => 0,
        };
        match register {
            T1C_L | T1L_L | T1L_H => self
                .timer_1
                .set_latch(at.0, usize::from(register & 1), value),
            T1C_H => {
                self.timer_1.latch[1] = value;
                self.timer_1.start(at.0);
            }
            T2C_L => self.timer_2.latch_low = value,
            T2C_H => self.timer_2.start(at.0, value),
            ACR => self.set_modes(at, value),
            IER if value & ANY != 0 => self.enabled |= value & !ANY,
            IER => self.enabled &= !value,
            ORA_NO_HANDSHAKE => self.registers[usize::from(ORA)] = value,
            _ => self.registers[usize::from(register)] = value,
        }
    }

    fn set_modes(&mut self, at: Cycle, modes: u8) {
        self.timer_1.pb7 |= !self.is_set(T1_DRIVES_PB7);
        self.registers[usize::from(ACR)] = modes;
        let counting = if self.is_set(T2_COUNTS_PULSES) {
            Counting::Pulses
        } else if SHIFT_MODES_UNDER_T2.contains(&(modes & SHIFT_MODE)) {
            Counting::Shifts
        } else {
            Counting::Cycles
        };
        self.timer_2.set_counting(at.0, counting);
    }

    fn register(&self, register: u8) -> u8 {
        self.registers[usize::from(register & 0x0F)]
    }

    fn is_set(&self, mode: u8) -> bool {
        self.register(ACR) & mode != 0
    }

    fn next_flag(&self, wanted: u8) -> Cycle {
        let due = |flag, at: Option<u64>| {
            let at = at.filter(|_| flag & wanted & !self.flags != 0);
            at.map_or(Cycle::NEVER, Cycle)
        };
        due(T1, self.timer_1.next_flag()).min(due(T2, self.timer_2.next_flag()))
    }
}
