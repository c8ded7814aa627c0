//! A bare machine for trying routines: it notes what they touch, and can be wound back.

use super::opcode::{Mode, OPCODES};
use super::{Image, MEMORY_SIZE};
use crate::chips::cpu::{Bus, Cpu, Flags};
use crate::recipe::{Registers, Step};
use crate::time::Cycle;

/// RAM and the chips, with no ROM.
pub const PLAIN_PORT: u8 = 0x35;
/// More bytes than a driver has variables.
pub const SMALLEST_MOVE: usize = 250;
const STACK_TOP: u8 = 0xF6;
/// Where calls return to. No code can be there.
const RETURN: u16 = 0x0001;
/// What it costs to begin a call and wind it back, so that the budget bounds empty calls too.
const OVERHEAD: u64 = 30;

/// Where a byte's value came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Nowhere,
    Loaded,
    /// Put in place by a call that moved much memory.
    Moved,
    Written,
}

/// The first time that a trace read an address.
#[derive(Clone, Copy, Debug)]
pub struct Read {
    pub address: u16,
    /// The instruction's operand: a table's base, or where the pointer is.
    pub through: u16,
    pub mode: Mode,
    pub origin: Origin,
    pub value: u8,
}

/// What code has touched, each address once and in order.
#[derive(Clone, Default)]
pub struct Trace {
    pub code: Vec<u16>,
    pub reads: Vec<Read>,
    /// The instructions that wrote to the SID's voices.
    pub sid_stores: Vec<u16>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Chips {
    pub sid: [u8; 25],
    /// One bit for each register that has been written.
    pub written: u32,
    /// One bit for each voice whose gate has opened.
    pub struck: u8,
    /// The latch of CIA 1's timer A.
    pub timer: u16,
}

/// A moment to wind back to.
#[derive(Clone, Copy)]
pub struct Mark(usize, Chips);

pub struct Rig {
    ram: Box<[u8; MEMORY_SIZE]>,
    origins: Vec<Origin>,
    pub chips: Chips,
    /// Each write outside the stack, with what it replaced.
    journal: Vec<(u16, u8, Origin)>,
    /// How many writes have changed a byte of RAM.
    pub changes: u64,
    spent: u64,
    /// Cycles since the last winding back, from which the chips that count take their values.
    clock: u64,
    last_read: u16,
    wrote_voice: bool,
    trace: Trace,
    /// The trace in which each address was last run, read, and seen to write to the SID.
    stamps: Vec<[u32; 3]>,
    stamp: u32,
}

impl Rig {
    pub fn new(image: &Image) -> Self {
        let origin = |&loaded| {
            if loaded {
                Origin::Loaded
            } else {
                Origin::Nowhere
            }
        };
        let mut rig = Self {
            ram: image.ram.clone(),
            origins: image.loaded.iter().map(origin).collect(),
            chips: Chips::default(),
            journal: Vec::new(),
            changes: 0,
            spent: 0,
            clock: 0,
            last_read: 0,
            wrote_voice: false,
            trace: Trace::default(),
            stamps: vec![[0; 3]; MEMORY_SIZE],
            stamp: 1,
        };
        rig.ram[1] = PLAIN_PORT;
        rig
    }

    /// All the cycles that it has run, wound back or not.
    pub fn spent(&self) -> Cycle {
        Cycle(self.spent + self.clock)
    }

    pub fn peek(&self, address: u16) -> u8 {
        self.ram[usize::from(address)]
    }

    /// `image` with all that has been written since.
    pub fn written_over(&self, image: &Image) -> Image {
        let mut image = image.clone();
        for &(address, ..) in &self.journal {
            image.load(address, &[self.peek(address)]);
        }
        image
    }

    pub fn mark(&self) -> Mark {
        Mark(self.journal.len(), self.chips)
    }

    pub fn rewind(&mut self, Mark(length, chips): Mark) {
        for (address, value, origin) in self.journal.drain(length..).rev() {
            self.ram[usize::from(address)] = value;
            self.origins[usize::from(address)] = origin;
        }
        self.chips = chips;
        self.spent += std::mem::take(&mut self.clock);
        self.take_trace();
    }

    /// Each address written since the mark, in order, with the value that it had then.
    pub fn written_since(&self, Mark(length, _): Mark) -> Vec<(u16, u8)> {
        let mut written: Vec<_> = self.journal[length..]
            .iter()
            .map(|it| (it.0, it.1))
            .collect();
        written.sort_by_key(|it| it.0);
        written.dedup_by_key(|it| it.0);
        written
    }

    /// If much has been changed since the mark, takes that for data put in place, and says so.
    pub fn settle_move(&mut self, Mark(length, _): Mark) -> bool {
        let written = &self.journal[length..];
        let is_filled = |it: &&(u16, u8, Origin)| ![0, it.1].contains(&self.peek(it.0));
        let is_move = written.iter().filter(is_filled).count() >= SMALLEST_MOVE
            && self.written_since(Mark(length, self.chips)).len() >= SMALLEST_MOVE;
        for &(address, ..) in written.iter().filter(|_| is_move) {
            self.origins[usize::from(address)] = Origin::Moved;
        }
        is_move
    }

    /// Ends a trace, and begins the next.
    pub fn take_trace(&mut self) -> Trace {
        self.stamp += 1;
        std::mem::take(&mut self.trace)
    }

    /// Does a poke or a call, and says whether it went well.
    pub fn apply(&mut self, step: &Step, limit: Cycle) -> bool {
        match *step {
            Step::Poke { address, value } => {
                self.write(address, value);
                true
            }
            Step::Call { address, registers } => self.call(address, registers, limit),
            _ => false,
        }
    }

    /// Whether the routine returns in time, having run only what may be code.
    pub fn call(&mut self, pc: u16, Registers { a, x, y }: Registers, limit: Cycle) -> bool {
        let flags = Flags {
            interrupts_masked: true,
            ..Flags::default()
        };
        let mut cpu = Cpu {
            pc,
            a,
            x,
            y,
            s: STACK_TOP,
            flags,
            ..Cpu::default()
        };
        let top = usize::from(Cpu::STACK) + usize::from(STACK_TOP);
        self.ram[top + 1..top + 3].copy_from_slice(&(RETURN - 1).to_le_bytes());
        self.spent += OVERHEAD;
        let deadline = self.clock + limit.0;
        while self.clock < deadline && cpu.s <= STACK_TOP {
            let pc = cpu.pc;
            let Some(opcode) = OPCODES[usize::from(self.peek(pc))] else {
                return false;
            };
            if self.is_first(pc, 0) {
                self.trace.code.push(pc);
                if self.origin(pc) == Origin::Nowhere || self.is_io(pc) {
                    return false;
                }
            }
            cpu.step(self);
            // Any dummy reads come before the real one.
            let address = self.last_read;
            if opcode.reads && !self.is_io(address) && self.is_first(address, 1) {
                let high = if opcode.length() == 3 {
                    self.peek(pc.wrapping_add(2))
                } else {
                    0
                };
                self.trace.reads.push(Read {
                    address,
                    through: u16::from_le_bytes([self.peek(pc.wrapping_add(1)), high]),
                    mode: opcode.mode,
                    origin: self.origin(address),
                    value: self.peek(address),
                });
            }
            if std::mem::take(&mut self.wrote_voice) && self.is_first(pc, 2) {
                self.trace.sid_stores.push(pc);
            }
        }
        cpu.pc == RETURN && cpu.s == STACK_TOP + 2
    }

    #[inline(always)]
    fn is_first(&mut self, address: u16, use_: usize) -> bool {
        std::mem::replace(&mut self.stamps[usize::from(address)][use_], self.stamp) != self.stamp
    }

    /// What a ROM hides is as good as missing.
    fn origin(&self, address: u16) -> Origin {
        match (address, self.ram[1] & 3) {
            (0xA000..0xC000, 3) | (0xE000.., 2 | 3) => Origin::Nowhere,
            _ => self.origins[usize::from(address)],
        }
    }

    #[inline(always)]
    fn is_io(&self, address: u16) -> bool {
        address >> 12 == 0xD && self.ram[1] & 7 > 4
    }

    /// Enough for loops that wait on the raster, and for random numbers.
    #[cold]
    fn read_chip(&self, address: u16) -> u8 {
        let line = self.clock / 63 % 312;
        match address {
            0xD011 => ((line >> 8) as u8) << 7 | 0x1B,
            0xD012 => line as u8,
            0xD019 => 0x81,
            0xD41B | 0xD41C | 0xDC04 | 0xDD04 => (self.clock.wrapping_mul(0x9E37) >> 7) as u8,
            0xDC00 | 0xDC01 => 0xFF,
            _ => 0,
        }
    }

    fn write_chip(&mut self, address: u16, value: u8) {
        let chips = &mut self.chips;
        let register = usize::from(address % 32);
        match address {
            0xD400..0xD800 if register < chips.sid.len() => {
                if register % 7 == 4 && value & !chips.sid[register] & 1 == 1 {
                    chips.struck |= 1 << (register / 7);
                }
                chips.sid[register] = value;
                chips.written |= 1 << register;
                self.wrote_voice = register < 21;
            }
            0xDC04 => chips.timer = chips.timer & 0xFF00 | u16::from(value),
            0xDC05 => chips.timer = chips.timer & 0x00FF | u16::from(value) << 8,
            _ => {}
        }
    }
}

impl Bus for Rig {
    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        self.clock += 1;
        self.last_read = address;
        if self.is_io(address) {
            self.read_chip(address)
        } else {
            self.peek(address)
        }
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        self.clock += 1;
        if self.is_io(address) {
            return self.write_chip(address, value);
        }
        let place = usize::from(address);
        let old = std::mem::replace(&mut self.ram[place], value);
        if !(0x1C0..0x200).contains(&address) {
            let origin = std::mem::replace(&mut self.origins[place], Origin::Written);
            self.journal.push((address, old, origin));
            self.changes += u64::from(old != value);
        }
    }
}
