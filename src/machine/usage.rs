//! Which memory a tune needs, found by watching every access that it makes.

use super::board::Board;
use super::{Machine, Stop};
use crate::chips::cpu::{Bus, Next};

/// What has been done with a byte of RAM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    Untouched,
    /// Written before it was read, so what it held does not matter.
    Scratch,
    Needed,
}

#[derive(Clone)]
pub struct Usage {
    /// By address.
    pub ram: Vec<Use>,
    /// The last write to each register of the VIC and the CIAs, in order.
    pub chip_settings: Vec<(u16, u8)>,
    /// Whether the raster, a timer or the SID was read, so that a cycle's delay can change the tune.
    pub depends_on_timing: bool,
}

impl Default for Usage {
    fn default() -> Self {
        Self {
            ram: vec![Use::Untouched; 0x1_0000],
            chip_settings: Vec::new(),
            depends_on_timing: false,
        }
    }
}

#[derive(Clone, Copy)]
enum Access {
    Ram(u16, Use),
    ChipRead(u16),
    ChipWrite(u16, u8),
    Rom,
}

impl Access {
    fn read(board: &Board, address: u16) -> Self {
        if board.memory.is_register(address) {
            Self::ChipRead(address)
        } else if board.memory.is_rom(address) {
            Self::Rom
        } else {
            Self::Ram(address, Use::Needed)
        }
    }

    fn write(board: &Board, address: u16, value: u8) -> Self {
        if board.memory.is_register(address) {
            Self::ChipWrite(address, value)
        } else {
            Self::Ram(address, Use::Scratch)
        }
    }
}

impl Usage {
    pub(super) fn note_write(&mut self, board: &Board, address: u16, value: u8) {
        self.note(Access::write(board, address, value));
    }

    fn note(&mut self, access: Access) {
        match access {
            Access::Ram(address, first) if self.ram[usize::from(address)] == Use::Untouched => {
                self.ram[usize::from(address)] = first;
            }
            Access::ChipRead(
                0xD011 | 0xD012 | 0xD400..0xD800 | 0xDC04..0xDC0C | 0xDD04..0xDD0C,
            ) => {
                self.depends_on_timing = true;
            }
            Access::ChipWrite(address @ (0xD000..0xD400 | 0xDC00..0xDE00), value) => {
                // A CIA's interrupt mask is set by one write and cleared by another.
                let is_mask = address & 0xFE0F == 0xDC0D;
                (self.chip_settings)
                    .retain(|&(other, old)| other != address || is_mask && old != value);
                self.chip_settings.push((address, value));
            }
            _ => {}
        }
    }
}

/// The board, with a list of the present instruction's accesses.
struct Tap<'a> {
    board: &'a mut Board,
    accesses: Vec<Access>,
}

impl Bus for Tap<'_> {
    #[inline(never)]
    fn read(&mut self, address: u16) -> u8 {
        self.accesses.push(Access::read(self.board, address));
        self.board.read(address)
    }

    #[inline(never)]
    fn write(&mut self, address: u16, value: u8) {
        self.accesses
            .push(Access::write(self.board, address, value));
        self.board.write(address, value);
    }

    fn stall(&self) -> u64 {
        self.board.stall()
    }

    fn irq(&self, cycles_ago: u64) -> bool {
        self.board.irq(cycles_ago)
    }

    fn nmi(&self, cycles_ago: u64) -> bool {
        self.board.nmi(cycles_ago)
    }

    fn acknowledge_nmi(&mut self) {
        self.board.acknowledge_nmi();
    }
}

/// The cycle in which an indexed instruction reads an unfinished address and drops the byte.
fn dummy_read(opcode: u8, cycles: usize) -> Option<usize> {
    match opcode & 0x1F {
        0x01 | 0x03 | 0x14..=0x17 => Some(2),
        0x19 | 0x1B..=0x1F if cycles > 4 => Some(3),
        0x11 | 0x13 if cycles > 5 => Some(4),
        _ => None,
    }
}

impl Machine {
    /// What has been used since watching began, if it has.
    pub fn usage(&self) -> Option<&Usage> {
        self.usage.as_deref()
    }

    /// As `execute`, which stays free of the cost.
    #[cold]
    pub(super) fn execute_watched(&mut self, until: u64, breakpoint: Option<u16>) -> Stop {
        let (cpu, usage) = (&mut self.cpu, self.usage.get_or_insert_default());
        self.board.changes = 1;
        let mut tap = Tap {
            board: &mut self.board,
            accesses: Vec::new(),
        };
        while tap.board.now < until && cpu.next != Next::Jammed {
            let from = cpu.pc;
            let opcode = (tap.board.memory.read(from)).filter(|_| cpu.next == Next::Instruction);
            cpu.step(&mut tap);
            let dummy = opcode.and_then(|opcode| dummy_read(opcode, tap.accesses.len()));
            for (cycle, access) in tap.accesses.drain(..).enumerate() {
                if Some(cycle) != dummy {
                    usage.note(access);
                }
            }
            if Some(cpu.pc) == breakpoint && cpu.next == Next::Instruction {
                return Stop::Breakpoint;
            }
            if cpu.pc <= from && self.skips_idle {
                self.idle.jumped_back(cpu, tap.board, until);
            }
        }
        Stop::Time
    }
}
