//! What a search is given: memory, and what is already known about it.

use super::{Play, RoutineCall};
use crate::hardware::map::MEMORY_SIZE;
use crate::recipe::{Rate, Step};
use crate::time::Standard;

/// The RAM of a C64.
#[derive(Clone)]
pub struct SearchImage {
    pub ram: Box<[u8; MEMORY_SIZE]>,
    /// Which bytes were really loaded or written. The rest hold what a fresh machine has.
    pub loaded: Box<[bool; MEMORY_SIZE]>,
    pub standard: Standard,
}

impl SearchImage {
    /// A machine in which only these bytes were loaded. All of memory is `of(0, ram, ..)`.
    pub fn of(address: u16, bytes: &[u8], standard: Standard) -> Self {
        let mut image = Self {
            ram: Box::new([0; MEMORY_SIZE]),
            loaded: Box::new([false; MEMORY_SIZE]),
            standard,
        };
        image.load(address, bytes);
        image
    }

    /// Puts bytes in memory. Those beyond its end are left out.
    pub fn load(&mut self, address: u16, bytes: &[u8]) {
        for (address, &byte) in (usize::from(address)..MEMORY_SIZE).zip(bytes) {
            self.ram[address] = byte;
            self.loaded[address] = true;
        }
    }

    pub fn byte(&self, address: u16) -> u8 {
        self.ram[usize::from(address)]
    }

    pub fn is_loaded(&self, address: u16) -> bool {
        self.loaded[usize::from(address)]
    }
}

/// What a header, a running program or an earlier search has shown.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// Play code that was seen at work, with its rate.
    pub plays: Vec<(Play, Rate)>,
    /// Calls that set a driver up or started a tune.
    pub inits: Vec<RoutineCall>,
    /// The value of the port at `$01` under which the play code ran.
    pub port: Option<u8>,
    /// The SID stores of drivers that need no second search.
    pub known_stores: Vec<u16>,
    /// Whether the image has no new play code but `plays`.
    pub is_complete: bool,
    /// Whether the program that uses the drivers is in memory too.
    pub has_game: bool,
    /// Whether the input has given no music so far, so that long shots are worth their cost.
    pub is_last_resort: bool,
    /// The pokes that set the SID up as the program had it, with no gate open.
    pub sid_settings: Vec<Step>,
    /// Whether the program had the KERNAL banked in.
    pub may_need_kernal: bool,
}
