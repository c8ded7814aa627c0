//! The RAM and the ROMs, and a journal of writes that can be undone.

mod banking;

use super::firmware::FirmwareImage;
use crate::chips::cpu::opcode::JAM;
use crate::chips::video_memory::VideoMemory;
use crate::hardware::map::MEMORY_SIZE;
use crate::hardware::{Expansion, RomSet};
use crate::media::{CartridgeLines, ROM_SIZE};
use crate::picture::character_rom;
use crate::time::Cycle;
use banking::Banking;

/// The ROMs follow the RAM in one array, so that banking is only an offset.
const BASIC: usize = MEMORY_SIZE;
const KERNAL: usize = BASIC + 0x2000;
const CHARACTERS: usize = KERNAL + 0x2000;
/// A cartridge's selected bank is copied here.
const ROML: usize = CHARACTERS + 0x1000;
const ROMH: usize = ROML + ROM_SIZE;
/// What is run in BASIC and the KERNAL. See [`FirmwareImage::opcodes`].
const OPCODES: usize = ROMH + ROM_SIZE;
const SIZE: usize = OPCODES + (CHARACTERS - BASIC);

/// A write to RAM that can be undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overwritten {
    pub address: u16,
    /// What the address held before.
    pub old: u8,
}

/// The state of memory at a moment, as far as the journal does not hold it.
#[derive(Clone)]
pub(super) struct MemoryMark {
    banking: Banking,
    port: [u8; 2],
    journal_length: usize,
}

/// The RAM and the ROMs, as they are banked now.
#[derive(Clone)]
pub struct Memory {
    /// The first two bytes hold what the port's two registers read as.
    bytes: Box<[u8; SIZE]>,
    banking: Banking,
    /// A bit for each block whose writes take the slow way: those that are diverted, or all while
    /// there is a journal. So the journal costs nothing when there is none.
    trapped: u16,
    /// The writes since the first mark.
    journal: Option<Vec<Overwritten>>,
    /// In a VIC-20, which has no port, a bit for each KiB of RAM that is fitted.
    fitted: Option<u64>,
}

impl Memory {
    pub(super) fn c64(firmware: &FirmwareImage) -> Self {
        let mut bytes = Box::new([JAM; SIZE]);
        // Dynamic RAM wakes in stripes, and some tunes read it without ever setting it.
        for (address, byte) in bytes[..MEMORY_SIZE].iter_mut().enumerate() {
            let is_high = ((address + 2) >> 2 ^ address >> 14) & 1 != 0;
            *byte = if is_high { 0xFF } else { 0 };
        }
        bytes[BASIC..CHARACTERS].copy_from_slice(&firmware.data);
        bytes[OPCODES..].copy_from_slice(&firmware.opcodes);
        bytes[CHARACTERS..ROML].copy_from_slice(character_rom());
        let mut memory = Self {
            bytes,
            banking: Banking::default(),
            trapped: 0,
            journal: None,
            fitted: None,
        };
        memory.write_port(Cycle(0), 0, 0);
        memory
    }

    pub(super) fn vic20(firmware: &FirmwareImage, expansion: Expansion) -> Self {
        const BUILT_IN: u64 = 0xF1;
        let (fitted, diverted) = match expansion {
            Expansion::None => (BUILT_IN, 0x0EFD),
            Expansion::ThreeK => (BUILT_IN | 0x0E, 0x0EFC),
            Expansion::Large => (BUILT_IN | 0xFFFF_FF00, 0x0E01),
        };
        let mut memory = Self {
            banking: Banking::fixed(diverted),
            trapped: diverted,
            fitted: Some(fitted),
            ..Self::c64(firmware)
        };
        for address in 0..=u16::MAX {
            // Where nothing answers, the bus still holds the address's high byte.
            let open_bus = (address >> 8) as u8;
            memory.store(address, if memory.is_io(address) { open_bus } else { 0 });
        }
        memory.show(0x8..0x9, CHARACTERS);
        memory.show(0x9..0xA, SIZE);
        memory.show(0xC..0x10, BASIC);
        memory
    }

    /// Sets the byte that the processor reads at an address, even in ROM.
    pub(super) fn patch(&mut self, address: u16, value: u8) {
        let place = self.place(address);
        if let Some(byte) = self.bytes.get_mut(place) {
            *byte = value;
        }
    }

    /// Puts the user's ROMs in place of ours.
    pub(super) fn fit(&mut self, roms: &RomSet) {
        let images = [
            (BASIC, roms.basic.as_ref().map(|image| image.as_slice())),
            (KERNAL, roms.kernal.as_ref().map(|image| image.as_slice())),
            (
                CHARACTERS,
                roms.characters.as_ref().map(|image| image.as_slice()),
            ),
        ];
        for (start, image) in images {
            let image = image.unwrap_or_default();
            for start in [start, as_opcodes(start)] {
                self.bytes[start..start + image.len()].copy_from_slice(image);
            }
        }
    }

    /// What the processor reads, or nothing where the I/O chips are banked in.
    #[inline(always)]
    pub fn peek(&self, address: u16) -> Option<u8> {
        self.bytes.get(self.place(address)).copied()
    }

    /// As [`Self::peek`], which the first byte of an instruction may differ from.
    #[inline(always)]
    pub(super) fn fetch(&self, address: u16, is_opcode: bool) -> Option<u8> {
        if !is_opcode {
            return self.peek(address);
        }
        let offset = self.banking.opcode_offsets[usize::from(address >> 12)];
        self.bytes
            .get(offset as usize + usize::from(address))
            .copied()
    }

    #[inline(always)]
    fn place(&self, address: u16) -> usize {
        self.banking.offsets[usize::from(address >> 12)] as usize + usize::from(address)
    }

    /// Whether a write misses RAM: for the port, the I/O chips, an Ultimax cartridge or RAM that is
    /// not fitted. Under any other ROM it reaches RAM.
    #[inline]
    pub fn is_io(&self, address: u16) -> bool {
        match self.fitted {
            Some(fitted) => fitted >> (address >> 10) & 1 == 0,
            None => address < 2 || self.banking.diverted >> (address >> 12) & 1 != 0,
        }
    }

    /// Whether one of the machine's own ROMs is banked in here.
    #[inline]
    pub fn is_rom(&self, address: u16) -> bool {
        (BASIC..ROML).contains(&self.place(address))
    }

    /// All 64 KiB, whatever is banked in. A C64's first two bytes are the port's registers.
    pub fn ram(&self) -> &[u8] {
        &self.bytes[..MEMORY_SIZE]
    }

    pub(super) fn characters(&self) -> &[u8] {
        &self.bytes[CHARACTERS..ROML]
    }

    /// What a VIC-II sees in one of its four banks.
    pub(super) fn video_bank<'a>(&'a self, bank: u8, colours: &'a [u8; 0x400]) -> VideoMemory<'a> {
        let page = |start: usize| &self.bytes[start..start + 0x1000];
        let mut blocks = [0, 1, 2, 3].map(|block| page(usize::from(bank) << 14 | block << 12));
        if self.lines() == CartridgeLines::ULTIMAX {
            blocks[3] = page(ROMH + 0x1000);
        } else if bank & 1 == 0 {
            blocks[1] = page(CHARACTERS);
        }
        VideoMemory { blocks, colours }
    }

    /// The byte of RAM that a write goes straight to, unless it needs more care.
    #[inline(always)]
    pub(super) fn plain_ram(&mut self, address: u16) -> Option<&mut u8> {
        let is_trapped = address < 2 || self.trapped >> (address >> 12) & 1 != 0;
        (!is_trapped).then(|| &mut self.bytes[usize::from(address)])
    }

    /// Writes to RAM, whatever is banked in, and gives what was there.
    pub(super) fn store(&mut self, address: u16, value: u8) -> u8 {
        let old = std::mem::replace(&mut self.bytes[usize::from(address)], value);
        if let Some(journal) = &mut self.journal {
            journal.push(Overwritten { address, old });
        }
        old
    }

    /// Puts bytes in RAM. Those past its end, on the port or on missing RAM are dropped.
    pub(super) fn load(&mut self, address: u16, bytes: &[u8]) {
        if self.fitted.is_some() || self.journal.is_some() {
            for (address, &byte) in (address..=u16::MAX).zip(bytes) {
                if !self.is_io(address) || (self.fitted.is_none() && address >= 2) {
                    self.store(address, byte);
                }
            }
            return;
        }
        let port = [self.bytes[0], self.bytes[1]];
        let start = usize::from(address);
        let length = bytes.len().min(MEMORY_SIZE - start);
        self.bytes[start..start + length].copy_from_slice(&bytes[..length]);
        self.bytes[..2].copy_from_slice(&port);
    }

    /// Begins the journal, if there is none, and notes how far it has got.
    pub(super) fn mark(&mut self) -> MemoryMark {
        self.trapped = !0;
        MemoryMark {
            banking: self.banking.clone(),
            port: [self.bytes[0], self.bytes[1]],
            journal_length: self.journal.get_or_insert_default().len(),
        }
    }

    pub(super) fn written_since(&self, mark: &MemoryMark) -> &[Overwritten] {
        let journal = self.journal.as_deref().unwrap_or_default();
        journal.get(mark.journal_length..).unwrap_or_default()
    }

    pub(super) fn rewind(&mut self, mark: &MemoryMark) {
        if let Some(journal) = &mut self.journal {
            for write in journal
                .drain(mark.journal_length.min(journal.len())..)
                .rev()
            {
                self.bytes[usize::from(write.address)] = write.old;
            }
        }
        self.bytes[..2].copy_from_slice(&mark.port);
        let left = std::mem::replace(&mut self.banking, mark.banking.clone());
        if left.cartridge != self.banking.cartridge {
            self.copy_cartridge();
        }
        self.set_traps();
    }

    pub(super) fn drop_journal(&mut self) {
        self.journal = None;
        self.set_traps();
    }

    fn set_traps(&mut self) {
        self.trapped = match self.journal {
            Some(_) => !0,
            None => self.banking.diverted,
        };
    }
}

/// Where the opcodes are fetched from for a place in the array.
fn as_opcodes(place: usize) -> usize {
    match place {
        BASIC..CHARACTERS => place - BASIC + OPCODES,
        _ => place,
    }
}
