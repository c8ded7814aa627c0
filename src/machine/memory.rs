//! RAM, the ROMs, and the 6510's port that chooses between them.

use super::kernal;
use crate::time::Cycle;

const RAM_SIZE: usize = 0x1_0000;
/// The ROMs follow the RAM in one array, so that banking is only an offset.
const BASIC: usize = RAM_SIZE;
const KERNAL: usize = BASIC + 0x2000;
const CHARACTERS: usize = KERNAL + 0x2000;
const SIZE: usize = CHARACTERS + 0x1000;

/// Stands where there is no ROM code of ours.
const JAM: u8 = 0x02;

const IO_BLOCK: u16 = 0xD;
const NO_BLOCK: u16 = 0x10;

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
    io_block: u16,
    port_output: u8,
    charge: u8,
    /// When the floating pins fall to 0.
    pub discharge: Cycle,
}

impl Memory {
    pub fn new() -> Self {
        let mut bytes = Box::new([JAM; SIZE]);
        // Dynamic RAM wakes in stripes, and some tunes read it without ever setting it.
        for (address, byte) in bytes[..RAM_SIZE].iter_mut().enumerate() {
            let is_high = ((address + 2) >> 2 ^ address >> 14) & 1 != 0;
            *byte = if is_high { 0xFF } else { 0 };
        }
        bytes[KERNAL..CHARACTERS].copy_from_slice(kernal::BYTES);
        let mut memory = Self {
            bytes,
            offsets: [0; 16],
            io_block: NO_BLOCK,
            port_output: 0,
            charge: 0,
            discharge: NEVER,
        };
        memory.write_port(Cycle(0), 0, 0);
        memory
    }

    /// What the processor reads, or nothing where the I/O chips are banked in.
    #[inline(always)]
    pub fn read(&self, address: u16) -> Option<u8> {
        let offset = self.offsets[usize::from(address >> 12)];
        self.bytes
            .get(offset as usize + usize::from(address))
            .copied()
    }

    /// Whether a write goes to the port or the I/O chips. Under a ROM it reaches RAM.
    #[inline(always)]
    pub fn is_register(&self, address: u16) -> bool {
        address < 2 || address >> 12 == self.io_block
    }

    pub fn is_rom(&self, address: u16) -> bool {
        self.offsets[usize::from(address >> 12)] != 0 && !self.is_register(address)
    }

    pub fn ram(&self) -> &[u8] {
        &self.bytes[..RAM_SIZE]
    }

    #[inline(always)]
    pub fn ram_mut(&mut self, address: u16) -> &mut u8 {
        &mut self.bytes[usize::from(address)]
    }

    /// Bytes past the end of memory are dropped, and so are any that fall on the port.
    pub fn load(&mut self, address: u16, bytes: &[u8]) {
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

        let shown =
            |visible: bool, rom: usize, at: usize| if visible { (rom - at) as u32 } else { 0 };
        let has_io = pins & 3 != 0 && pins & 4 != 0;
        self.offsets[0xA..=0xB].fill(shown(pins & 3 == 3, BASIC, 0xA000));
        self.offsets[0xE..=0xF].fill(shown(pins & 2 != 0, KERNAL, 0xE000));
        self.offsets[0xD] = shown(
            pins & 3 != 0,
            if has_io { SIZE } else { CHARACTERS },
            0xD000,
        );
        self.io_block = if has_io { IO_BLOCK } else { NO_BLOCK };
    }
}
