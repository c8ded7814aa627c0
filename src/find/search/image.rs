//! What the finder is given: memory, and what is already known about it.

use crate::recipe::{Rate, Registers};
use crate::time::Standard;

pub const MEMORY_SIZE: usize = 0x1_0000;

/// The RAM of a C64.
#[derive(Clone)]
pub struct Image {
    pub ram: Box<[u8; MEMORY_SIZE]>,
    /// Which bytes were really loaded or written. The rest hold what a fresh machine has.
    pub loaded: Box<[bool; MEMORY_SIZE]>,
    /// The processor's port at `$01`.
    pub port: u8,
    pub standard: Standard,
}

impl Image {
    /// A machine in which only these bytes were loaded. All of memory is `of(0, ram, ..)`.
    pub fn of(address: u16, bytes: &[u8], standard: Standard) -> Self {
        let mut image = Self {
            ram: Box::new([0; MEMORY_SIZE]),
            loaded: Box::new([false; MEMORY_SIZE]),
            port: 0x37,
            standard,
        };
        image.load(address, bytes);
        image
    }

    /// Bytes beyond the end of memory are left out.
    pub fn load(&mut self, address: u16, bytes: &[u8]) {
        for (address, &byte) in (usize::from(address)..MEMORY_SIZE).zip(bytes) {
            self.ram[address] = byte;
            self.loaded[address] = true;
        }
    }
}

/// What a header or a running program has shown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hints {
    /// Routines that were called at a steady rate, and that return with `RTS`.
    pub plays: Vec<(u16, Rate)>,
    /// Routines that set a driver up or started a tune, each with the registers of one call.
    pub inits: Vec<(u16, Registers)>,
    /// Look for no driver but those of `plays`.
    pub only_these: bool,
}
