//! The 6510's port and a cartridge's lines, which choose what the processor sees where.

use std::ops::Range;

use super::{BASIC, CHARACTERS, KERNAL, Memory, ROMH, ROML, SIZE, as_opcodes};
use crate::media::{Bank, CartridgeLines, ROM_SIZE};
use crate::time::Cycle;

const IO_BLOCK: u16 = 1 << 0xD;

/// The banking lines and the tape's switch.
const PULLED_UP: u8 = 0x17;
const TAPE_SENSE: u8 = 0x10;
const TAPE_MOTOR: u8 = 0x20;
/// These pins keep their last level for a while when they become inputs.
const FLOATING: u8 = 0xC8;
const FLOATING_TIME: Cycle = Cycle(350_000);

/// What the processor sees where, and the port that decides it.
#[derive(Clone, Default)]
pub(super) struct Banking {
    /// What to add to an address in each 4 KiB block. For I/O, it leads out of the array.
    pub offsets: [u32; 16],
    /// The same, for the first byte of an instruction.
    pub opcode_offsets: [u32; 16],
    /// A bit for each block in which writes do not reach RAM.
    pub diverted: u16,
    pub cartridge: Option<(Bank, CartridgeLines)>,
    /// A block of ROML whose reads go to the cartridge, as those of I/O do.
    switching_block: Option<usize>,
    port_output: u8,
    charge: u8,
    /// The pins that something outside pulls low.
    grounded: u8,
    /// When the floating pins fall to 0.
    discharge: Option<Cycle>,
}

impl Banking {
    /// That of a machine with no port.
    pub fn fixed(diverted: u16) -> Self {
        Self {
            diverted,
            ..Self::default()
        }
    }
}

impl Memory {
    /// Maps a cartridge's bank, or with none takes the cartridge away.
    pub(in crate::machine) fn show_cartridge(
        &mut self,
        shown: Option<(Bank, CartridgeLines)>,
        switching_block: Option<usize>,
    ) {
        self.banking.switching_block = switching_block;
        self.banking.cartridge = shown;
        self.copy_cartridge();
        self.settle_port();
    }

    /// Blank flash reads `$FF`.
    pub(super) fn copy_cartridge(&mut self) {
        if let Some((bank, _)) = &self.banking.cartridge {
            for (start, chip) in [(ROML, &bank.low), (ROMH, &bank.high)] {
                let bytes = chip.as_deref().unwrap_or(&[0xFF; ROM_SIZE]);
                self.bytes[start..start + ROM_SIZE].copy_from_slice(bytes);
            }
        }
    }

    pub(super) fn lines(&self) -> CartridgeLines {
        let cartridge = self.banking.cartridge.as_ref();
        cartridge.map_or(CartridgeLines::NONE, |&(_, lines)| lines)
    }

    /// When the port's floating pins fall to 0.
    pub(in crate::machine) fn next_discharge(&self) -> Cycle {
        self.banking.discharge.unwrap_or(Cycle::NEVER)
    }

    pub(in crate::machine) fn write_port(&mut self, at: Cycle, address: u16, value: u8) {
        if address == 0 {
            if self.bytes[0] & !value & self.banking.charge != 0 {
                self.banking.discharge = Some(at + FLOATING_TIME);
            }
            self.bytes[0] = value;
        } else {
            self.banking.port_output = value;
        }
        self.settle_port();
    }

    /// Whether the port's pin for the motor is low, which turns it on.
    pub(in crate::machine) fn runs_tape_motor(&self) -> bool {
        self.bytes[1] & TAPE_MOTOR == 0
    }

    pub(in crate::machine) fn set_tape_sense(&mut self, is_play_down: bool) {
        let grounded = u8::from(is_play_down) * TAPE_SENSE;
        if std::mem::replace(&mut self.banking.grounded, grounded) != grounded {
            self.settle_port();
        }
    }

    pub(in crate::machine) fn discharge_port(&mut self) {
        self.banking.charge = 0;
        self.banking.discharge = None;
        self.settle_port();
    }

    fn settle_port(&mut self) {
        let outputs = self.bytes[0];
        let driven = self.banking.port_output & outputs;
        self.banking.charge = (driven | self.banking.charge & !outputs) & FLOATING;
        let pins = driven | (PULLED_UP & !self.banking.grounded | self.banking.charge) & !outputs;
        self.bytes[1] = pins;
        (self.banking.offsets, self.banking.opcode_offsets) = ([0; 16], [0; 16]);
        match self.lines() {
            CartridgeLines::ULTIMAX => self.map_ultimax(),
            _ => self.map(pins),
        }
        self.set_traps();
    }

    fn map(&mut self, pins: u8) {
        let (loram, hiram, charen) = (pins & 1 != 0, pins & 2 != 0, pins & 4 != 0);
        let CartridgeLines { exrom, game } = self.lines();
        if exrom && loram && hiram {
            self.show(0x8..0xA, ROML);
            if let Some(block) = self.banking.switching_block {
                self.show(block..block + 1, SIZE);
            }
        }
        if hiram && (game || loram) {
            self.show(0xA..0xC, if game { ROMH } else { BASIC });
        }
        if hiram {
            self.show(0xE..0x10, KERNAL);
        }
        let has_io = charen && (loram || hiram);
        if has_io {
            self.show(0xD..0xE, SIZE);
        } else if hiram || (loram && !game) {
            self.show(0xD..0xE, CHARACTERS);
        }
        self.banking.diverted = if has_io { IO_BLOCK } else { 0 };
    }

    /// The port has no say, and only the first 4 KiB of RAM are there.
    fn map_ultimax(&mut self) {
        self.show(0x1..0xE, SIZE);
        self.show(0x8..0xA, ROML);
        self.show(0xE..0x10, ROMH);
        self.banking.diverted = !1;
    }

    pub(super) fn show(&mut self, blocks: Range<usize>, start: usize) {
        let offset = |start: usize| (start - (blocks.start << 12)) as u32;
        self.banking.offsets[blocks.clone()].fill(offset(start));
        self.banking.opcode_offsets[blocks.clone()].fill(offset(as_opcodes(start)));
    }
}
