//! The M93C86 serial EEPROM in which a GMod2 keeps saved games: 1024 words of 16 bits.

use std::sync::Arc;

const WORDS: usize = 0x400;
const ERASED: u16 = 0xFFFF;
/// An instruction is a start bit, two bits of opcode and ten of address.
const INSTRUCTION_BITS: u32 = 13;
const WORD_BITS: u32 = 16;

const WRITE: u32 = 0b01;
const READ: u32 = 0b10;
const ERASE: u32 = 0b11;
/// With an opcode of 0, the top of the address says what is meant. 0 forbids writing.
const WRAL: usize = 0b01;
const ERAL: usize = 0b10;
const WEN: usize = 0b11;

/// It starts blank, and what is written lasts for the run.
#[derive(Clone)]
pub(super) struct Eeprom {
    words: Arc<[u16; WORDS]>,
    is_writable: bool,
    clock: bool,
    /// The bits that have come in since the start bit, with it, and how many there have been.
    received: u32,
    count: u32,
    /// The data output, while the chip is selected. Unless it is being read, it says that it is ready.
    pub output: Option<bool>,
}

impl Eeprom {
    pub fn new() -> Self {
        Self {
            words: Arc::new([ERASED; WORDS]),
            is_writable: false,
            clock: false,
            received: 0,
            count: 0,
            output: None,
        }
    }

    pub fn set_pins(&mut self, is_selected: bool, clock: bool, data: bool) {
        let rises = !std::mem::replace(&mut self.clock, clock) && clock;
        if !is_selected {
            (self.received, self.count, self.output) = (0, 0, None);
            return;
        }
        self.output.get_or_insert(true);
        if rises && (data || self.count > 0) {
            self.take(data);
        }
    }

    fn take(&mut self, bit: bool) {
        self.count = self.count.saturating_add(1);
        let kept = self.count.min(INSTRUCTION_BITS + WORD_BITS);
        if kept == self.count {
            self.received = self.received << 1 | u32::from(bit);
        }
        let Some(since) = self.count.checked_sub(INSTRUCTION_BITS) else {
            return;
        };
        let instruction = self.received >> (kept - INSTRUCTION_BITS);
        let (address, word) = (instruction as usize % WORDS, self.received as u16);
        match (instruction >> 10 & 3, address >> 8, since) {
            // A zero comes first, and then word after word.
            (READ, _, 0) => self.output = Some(false),
            (READ, ..) => {
                let word = self.words[(address + ((since - 1) / WORD_BITS) as usize) % WORDS];
                self.output = Some(word << ((since - 1) % WORD_BITS) & 0x8000 != 0);
            }
            (WRITE, _, WORD_BITS) => self.write(address..address + 1, word),
            (ERASE, _, 0) => self.write(address..address + 1, ERASED),
            (0, WRAL, WORD_BITS) => self.write(0..WORDS, word),
            (0, ERAL, 0) => self.write(0..WORDS, ERASED),
            (0, switch @ (0 | WEN), 0) => self.is_writable = switch == WEN,
            _ => {}
        }
    }

    fn write(&mut self, addresses: std::ops::Range<usize>, word: u16) {
        if self.is_writable {
            Arc::make_mut(&mut self.words)[addresses].fill(word);
        }
    }
}
