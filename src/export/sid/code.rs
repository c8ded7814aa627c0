//! 6502 instructions, written one after another at a known address.

pub const LDA_IMMEDIATE: u8 = 0xA9;
pub const LDX_IMMEDIATE: u8 = 0xA2;
pub const LDY_IMMEDIATE: u8 = 0xA0;
pub const LDA: u8 = 0xAD;
pub const LDA_Y: u8 = 0xB9;
pub const LDX: u8 = 0xAE;
pub const STA: u8 = 0x8D;
pub const STX: u8 = 0x8E;
pub const TAY: u8 = 0xA8;
pub const TSX: u8 = 0xBA;
pub const TXS: u8 = 0x9A;
pub const PHA: u8 = 0x48;
pub const PLA: u8 = 0x68;
pub const SEI: u8 = 0x78;
pub const CLI: u8 = 0x58;
pub const RTS: u8 = 0x60;
pub const JMP: u8 = 0x4C;
pub const JSR: u8 = 0x20;

pub struct Code {
    pub base: u16,
    pub bytes: Vec<u8>,
}

impl Code {
    pub fn at(base: u16) -> Self {
        Self {
            base,
            bytes: Vec::new(),
        }
    }

    pub fn here(&self) -> u16 {
        self.base.wrapping_add(self.bytes.len() as u16)
    }

    pub fn put(&mut self, bytes: &[u8]) {
        self.bytes.extend(bytes);
    }

    pub fn absolute(&mut self, opcode: u8, address: u16) {
        self.put(&[opcode]);
        self.put(&address.to_le_bytes());
    }

    pub fn poke(&mut self, address: u16, value: u8) {
        self.put(&[LDA_IMMEDIATE, value]);
        self.absolute(STA, address);
    }

    pub fn poke_word(&mut self, address: u16, value: u16) {
        let [low, high] = value.to_le_bytes();
        self.poke(address, low);
        self.poke(address.wrapping_add(1), high);
    }

    pub fn copy(&mut self, from: u16, to: u16, length: u16) {
        let mut offsets: Vec<_> = (0..length).collect();
        if to > from {
            offsets.reverse();
        }
        for offset in offsets {
            self.absolute(LDA, from.wrapping_add(offset));
            self.absolute(STA, to.wrapping_add(offset));
        }
    }

    /// Writes over what has been put at an address.
    pub fn fill(&mut self, address: u16, bytes: &[u8]) {
        let offset = usize::from(address.wrapping_sub(self.base));
        self.bytes[offset..offset + bytes.len()].copy_from_slice(bytes);
    }
}

/// The length of a documented instruction.
pub fn length(opcode: u8) -> usize {
    match (opcode, opcode & 0x1F) {
        (JSR, _) | (_, 0x0C..=0x0E | 0x19 | 0x1C..=0x1E) => 3,
        (0x00 | 0x40 | RTS, _) | (_, 0x08 | 0x0A | 0x18 | 0x1A) => 1,
        _ => 2,
    }
}
