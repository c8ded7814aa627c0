//! 6502 instructions, written one after another at a known address.

use crate::chips::cpu::opcode::{LDA, LDA_IMMEDIATE, STA};

/// Machine code being written for the address `base`.
pub struct Assembler {
    pub base: u16,
    pub bytes: Vec<u8>,
}

impl Assembler {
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
