//! Notes which instructions of a program have ever run, on any branch of its exploration.

use crate::chips::cpu::Cpu;
use crate::chips::cpu::opcode::JAM;
use crate::chips::sid::register::CUTOFF_LOW;
use crate::hardware::map::{CIA_1, CIA_2, MEMORY_SIZE, SID};
use crate::machine::{Memory, Observer};
use crate::time::Cycle;

/// Stores to the SID that lie within so many bytes belong to one driver.
const DRIVER_REACH: u16 = 0x800;

/// What a stretch of running has shown.
#[derive(Clone, Copy, Default)]
pub struct Sightings {
    /// The instructions that ran for the first time.
    pub new_code: usize,
    /// Whether the program looked at the keys or the joysticks, or may have had the KERNAL look.
    pub listens: bool,
    /// Whether any code outside the ROMs ran.
    pub runs_own_code: bool,
}

pub struct Coverage {
    /// A bit for each opcode at each address, since one program replaces another.
    seen: Vec<u64>,
    /// The numbers of those bits, in the order in which they were set.
    history: Vec<u32>,
    /// The stores to the SID since memory was last filled anew.
    pub drivers: Vec<u16>,
    instruction: u16,
    is_new: bool,
    pub sightings: Sightings,
    /// Set when the SID is written from a place where no driver was known.
    pub has_new_driver: bool,
    /// The last value written to each register of CIA 2, on the present branch.
    pub cia_2: [Option<u8>; 16],
}

impl Coverage {
    pub fn new() -> Self {
        Self {
            seen: vec![0; 0x100 * MEMORY_SIZE / 64],
            history: Vec::new(),
            drivers: Vec::new(),
            instruction: 0,
            is_new: false,
            sightings: Sightings::default(),
            has_new_driver: false,
            cia_2: [None; 16],
        }
    }

    /// How many instructions have run.
    pub fn total(&self) -> usize {
        self.history.len()
    }

    /// Takes all but the first so many for new again.
    pub fn forget_since(&mut self, total: usize) {
        for bit in self.history.drain(total..) {
            self.seen[bit as usize / 64] &= !(1 << (bit % 64));
        }
    }

    /// Takes any new store to the SID for a new driver's, even where an old one was.
    pub fn forget_drivers(&mut self) {
        self.drivers.clear();
    }

    /// Counts a line of BASIC as an instruction.
    pub fn note_line(&mut self, line: u16) {
        self.note(line, JAM);
    }

    #[inline(always)]
    fn note(&mut self, address: u16, opcode: u8) {
        let word = &mut self.seen[usize::from(opcode) << 10 | usize::from(address >> 6)];
        let bit = 1 << (address & 63);
        self.is_new = *word & bit == 0;
        if self.is_new {
            *word |= bit;
            self.sightings.new_code += 1;
            self.history
                .push(u32::from(opcode) << 16 | u32::from(address));
        }
    }

    #[cold]
    fn note_store(&mut self) {
        let is_near = |store: &u16| store.abs_diff(self.instruction) < DRIVER_REACH;
        self.has_new_driver |= !self.drivers.iter().any(is_near);
        self.drivers.push(self.instruction);
    }
}

impl Observer for Coverage {
    #[inline(always)]
    fn before_step(&mut self, cpu: &Cpu, memory: &Memory, _: Cycle) {
        self.instruction = cpu.pc;
        if cpu.pc >= 0xA000 && memory.is_rom(cpu.pc) {
            (self.sightings.listens, self.is_new) = (true, false);
        } else {
            self.sightings.runs_own_code = true;
            self.note(cpu.pc, memory.peek(cpu.pc).unwrap_or(0));
        }
    }

    #[inline(always)]
    fn read(&mut self, address: u16, _: u8, _: &Memory) {
        self.sightings.listens |= address & 0xFF0E == CIA_1;
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8, memory: &Memory) {
        if address >= SID && memory.is_io(address) {
            if address & 0xFF00 == CIA_2 {
                self.cia_2[usize::from(address & 15)] = Some(value);
            } else if self.is_new && address < SID + u16::from(CUTOFF_LOW) && value != 0 {
                self.note_store();
            }
        }
    }
}
