//! RAM, the ROMs, and the 6510's port that chooses between them.

use std::ops::Range;

use super::{kernal, vic20_kernal};
use crate::computer::Expansion;
use crate::media::{Bank, CartridgeLines, ROM_SIZE};
use crate::roms::RomSet;
use crate::time::Cycle;

const RAM_SIZE: usize = 0x1_0000;
/// The ROMs follow the RAM in one array, so that banking is only an offset.
const BASIC: usize = RAM_SIZE;
const KERNAL: usize = BASIC + 0x2000;
const CHARACTERS: usize = KERNAL + 0x2000;
/// A cartridge's selected bank is copied here.
const ROML: usize = CHARACTERS + 0x1000;
const ROMH: usize = ROML + ROM_SIZE;
const SIZE: usize = ROMH + ROM_SIZE;

/// Stands where there is no ROM code of ours.
const JAM: u8 = 0x02;

const IO_BLOCK: u16 = 1 << 0xD;
const NO_CARTRIDGE: CartridgeLines = CartridgeLines {
    exrom: false,
    game: false,
};

/// The banking lines and the tape's switch.
const PULLED_UP: u8 = 0x17;
/// These pins keep their last level for a while when they become inputs.
const FLOATING: u8 = 0xC8;
const FLOATING_TIME: Cycle = Cycle(350_000);
const NEVER: Cycle = Cycle(u64::MAX);

#[derive(Clone)]
pub(super) struct Memory {
    /// The first two bytes hold what the port's two registers read as.
    bytes: Box<[u8; SIZE]>,
    /// What to add to an address in each 4 KiB block. For I/O, it leads out of the array.
    offsets: [u32; 16],
    /// A bit for each block in which writes do not reach RAM.
    diverted: u16,
    lines: CartridgeLines,
    port_output: u8,
    charge: u8,
    /// When the floating pins fall to 0.
    pub discharge: Cycle,
    /// In a VIC-20, which has no port, a bit for each KiB of RAM that is fitted.
    fitted: Option<u64>,
}

impl Memory {
    pub fn new() -> Self {
        let mut bytes = Box::new([JAM; SIZE]);
        // Dynamic RAM wakes in stripes, and some tunes read it without ever setting it.
        for (address, byte) in bytes[..RAM_SIZE].iter_mut().enumerate() {
            let is_high = ((address + 2) >> 2 ^ address >> 14) & 1 != 0;
            *byte = if is_high { 0xFF } else { 0 };
        }
        bytes[BASIC..CHARACTERS].copy_from_slice(kernal::BYTES);
        let mut memory = Self {
            bytes,
            offsets: [0; 16],
            diverted: 0,
            lines: NO_CARTRIDGE,
            port_output: 0,
            charge: 0,
            discharge: NEVER,
            fitted: None,
        };
        memory.write_port(Cycle(0), 0, 0);
        memory
    }

    pub fn vic20(expansion: Expansion) -> Self {
        const BUILT_IN: u64 = 0xF1;
        let (fitted, diverted) = match expansion {
            Expansion::None => (BUILT_IN, 0x0EFD),
            Expansion::ThreeK => (BUILT_IN | 0x0E, 0x0EFC),
            Expansion::Large => (BUILT_IN | 0xFFFF_FF00, 0x0E01),
        };
        let mut memory = Self {
            offsets: [0; 16],
            diverted,
            fitted: Some(fitted),
            ..Self::new()
        };
        for address in 0..=u16::MAX {
            // Where nothing answers, the bus still holds the address's high byte.
            let open_bus = (address >> 8) as u8;
            *memory.ram_mut(address) = if memory.is_fitted(address) {
                0
            } else {
                open_bus
            };
        }
        memory.bytes[BASIC..CHARACTERS].copy_from_slice(vic20_kernal::BYTES);
        memory.show(0x8..0x9, CHARACTERS);
        memory.show(0x9..0xA, SIZE);
        memory.show(0xC..0x10, BASIC);
        memory
    }

    /// Whether this is RAM of a VIC-20. Writes to it may be diverted for a gap in the same block.
    pub fn is_fitted(&self, address: u16) -> bool {
        self.fitted
            .is_some_and(|fitted| fitted >> (address >> 10) & 1 != 0)
    }

    /// Sets the byte that the processor reads at an address, even in ROM.
    pub fn burn(&mut self, address: u16, value: u8) {
        let offset = self.offsets[usize::from(address >> 12)];
        if let Some(byte) = self.bytes.get_mut(offset as usize + usize::from(address)) {
            *byte = value;
        }
    }

    pub fn fit(&mut self, roms: &RomSet) {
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
            self.bytes[start..start + image.len()].copy_from_slice(image);
        }
    }

    /// What the processor reads, or nothing where the I/O chips are banked in.
    #[inline(always)]
    pub fn read(&self, address: u16) -> Option<u8> {
        let offset = self.offsets[usize::from(address >> 12)];
        self.bytes
            .get(offset as usize + usize::from(address))
            .copied()
    }

    /// Whether a write goes to the port, the I/O chips or an Ultimax cartridge. Under any other ROM
    /// it reaches RAM.
    #[inline(always)]
    pub fn is_register(&self, address: u16) -> bool {
        address < 2 || self.diverted >> (address >> 12) & 1 != 0
    }

    /// Whether one of the machine's own ROMs is banked in here.
    pub fn is_rom(&self, address: u16) -> bool {
        let offset = self.offsets[usize::from(address >> 12)];
        (BASIC..ROML).contains(&(offset as usize + usize::from(address)))
    }

    /// Maps a cartridge's bank, or with none takes the cartridge away. Blank flash reads `$FF`.
    pub fn show_cartridge(&mut self, shown: Option<(Bank, CartridgeLines)>) {
        let (bank, lines) = shown.unwrap_or((Bank::default(), NO_CARTRIDGE));
        for (start, chip) in [(ROML, bank.low), (ROMH, bank.high)] {
            let bytes = chip.as_deref().unwrap_or(&[0xFF; ROM_SIZE]);
            self.bytes[start..start + ROM_SIZE].copy_from_slice(bytes);
        }
        self.lines = lines;
        self.settle_port();
    }

    pub fn ram(&self) -> &[u8] {
        &self.bytes[..RAM_SIZE]
    }

    #[inline(always)]
    pub fn ram_mut(&mut self, address: u16) -> &mut u8 {
        &mut self.bytes[usize::from(address)]
    }

    /// Bytes past the end of memory are dropped, and so are any that fall on the port or on missing RAM.
    pub fn load(&mut self, address: u16, bytes: &[u8]) {
        if self.fitted.is_some() {
            for (address, &byte) in (address..=u16::MAX).zip(bytes) {
                if self.is_fitted(address) {
                    *self.ram_mut(address) = byte;
                }
            }
            return;
        }
        let port = [self.bytes[0], self.bytes[1]];
        let start = usize::from(address);
        let length = bytes.len().min(RAM_SIZE - start);
        self.bytes[start..start + length].copy_from_slice(&bytes[..length]);
        self.bytes[..2].copy_from_slice(&port);
    }

    pub fn write_port(&mut self, at: Cycle, address: u16, value: u8) {
        if address == 0 {
            if self.bytes[0] & !value & self.charge != 0 {
                self.discharge = at + FLOATING_TIME;
            }
            self.bytes[0] = value;
        } else {
            self.port_output = value;
        }
        self.settle_port();
    }

    pub fn discharge_port(&mut self) {
        self.charge = 0;
        self.discharge = NEVER;
        self.settle_port();
    }

    fn settle_port(&mut self) {
        let outputs = self.bytes[0];
        let driven = self.port_output & outputs;
        self.charge = (driven | self.charge & !outputs) & FLOATING;
        let pins = driven | (PULLED_UP | self.charge) & !outputs;
        self.bytes[1] = pins;
        self.offsets = [0; 16];
        match self.lines {
            CartridgeLines::ULTIMAX => self.map_ultimax(),
            _ => self.map(pins),
        }
    }

    fn map(&mut self, pins: u8) {
        let (loram, hiram, charen) = (pins & 1 != 0, pins & 2 != 0, pins & 4 != 0);
        let CartridgeLines { exrom, game } = self.lines;
        if exrom && loram && hiram {
            self.show(0x8..0xA, ROML);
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
        self.diverted = if has_io { IO_BLOCK } else { 0 };
    }

    /// The port has no say, and only the first 4 KiB of RAM are there.
    fn map_ultimax(&mut self) {
        self.show(0x1..0xE, SIZE);
        self.show(0x8..0xA, ROML);
        self.show(0xE..0x10, ROMH);
        self.diverted = !1;
    }

    fn show(&mut self, blocks: Range<usize>, start: usize) {
        let offset = (start - (blocks.start << 12)) as u32;
        self.offsets[blocks].fill(offset);
    }
}
