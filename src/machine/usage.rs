//! Which memory a tune needs, found by watching every access that it makes.

use super::{Memory, Observer};
use crate::chips::cia;
use crate::chips::cpu::opcode::{Mode, OPCODES};
use crate::chips::cpu::{Cpu, Next};
use crate::hardware::map::{
    CIA_1, COLOUR_RAM, IO_1, MEMORY_SIZE, SID, VIC, VIC_CONTROL_1, VIC_RASTER,
};
use crate::time::Cycle;

/// What has been done with a byte of RAM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    Untouched,
    /// Written before it was read, so what it held does not matter.
    Scratch,
    Needed,
}

/// An observer that notes which memory and chips are used.
#[derive(Clone)]
pub struct Usage {
    /// By address.
    pub ram: Vec<Use>,
    /// The last write to each register of the VIC and the CIAs, in order.
    pub chip_settings: Vec<(u16, u8)>,
    /// Whether the raster, a timer or the SID was read, so that a cycle's delay can change the tune.
    pub depends_on_timing: bool,
    /// The mode of the instruction that is running, and its bus cycles so far.
    mode: Option<Mode>,
    cycles: Vec<BusCycle>,
}

impl Default for Usage {
    fn default() -> Self {
        Self {
            ram: vec![Use::Untouched; MEMORY_SIZE],
            chip_settings: Vec::new(),
            depends_on_timing: false,
            mode: None,
            cycles: Vec::new(),
        }
    }
}

/// One bus cycle, by what it reached.
#[derive(Clone, Copy)]
enum BusCycle {
    Ram(u16, Use),
    ChipRead(u16),
    ChipWrite(u16, u8),
    Rom,
}

impl Usage {
    fn note(&mut self, cycle: BusCycle) {
        match cycle {
            BusCycle::Ram(address, first) if self.ram[usize::from(address)] == Use::Untouched => {
                self.ram[usize::from(address)] = first;
            }
            BusCycle::ChipRead(VIC_CONTROL_1 | VIC_RASTER | SID..COLOUR_RAM) => {
                self.depends_on_timing = true;
            }
            BusCycle::ChipRead(address @ CIA_1..IO_1) => {
                self.depends_on_timing |= (cia::TA_LO..=cia::TOD_HR).contains(&(address as u8));
            }
            BusCycle::ChipWrite(address @ (VIC..SID | CIA_1..IO_1), value) => {
                // A CIA's interrupt mask is set by one write and cleared by another.
                let is_mask = address >= CIA_1 && address as u8 & 0x0F == cia::ICR;
                self.chip_settings
                    .retain(|&(other, old)| other != address || is_mask && old != value);
                self.chip_settings.push((address, value));
            }
            _ => {}
        }
    }
}

impl Observer for Usage {
    fn before_step(&mut self, cpu: &Cpu, memory: &Memory, _: Cycle) {
        let opcode = memory
            .peek(cpu.pc)
            .filter(|_| cpu.next == Next::Instruction);
        self.mode = Some(opcode.map_or(Mode::Implied, |opcode| OPCODES[usize::from(opcode)].mode));
    }

    #[inline(never)]
    fn read(&mut self, address: u16, _: u8, memory: &Memory) {
        self.cycles.push(if memory.is_io(address) {
            BusCycle::ChipRead(address)
        } else if memory.is_rom(address) {
            BusCycle::Rom
        } else {
            BusCycle::Ram(address, Use::Needed)
        });
    }

    #[inline(never)]
    fn write(&mut self, address: u16, value: u8, memory: &Memory) {
        let cycle = if memory.is_io(address) {
            BusCycle::ChipWrite(address, value)
        } else {
            BusCycle::Ram(address, Use::Scratch)
        };
        match self.mode {
            Some(_) => self.cycles.push(cycle),
            None => self.note(cycle),
        }
    }

    fn after_step(&mut self, _: &Cpu, _: &Memory) {
        let dummy = self
            .mode
            .take()
            .and_then(|mode| mode.dummy_read(self.cycles.len()));
        for index in (0..self.cycles.len()).filter(|&index| Some(index) != dummy) {
            self.note(self.cycles[index]);
        }
        self.cycles.clear();
    }
}
