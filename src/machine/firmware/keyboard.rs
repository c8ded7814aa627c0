//! The keyboard scan and its buffer.

use super::{BRIEF, Machine, kernal};
use crate::chips::cpu::Cpu;
use crate::hardware::petscii::{plain, with_commodore, with_control, with_shift};
use crate::hardware::{Computer, keys};
use crate::time::Cycle;

const SCAN_TIME: Cycle = Cycle(1500);
/// The vector that decodes a key leads above here, unless a program has its own tables.
const ROM_START: u16 = 0xE000;

const SHIFT: u8 = 1;
const COMMODORE: u8 = 2;
const CONTROL: u8 = 4;

/// In the tables, for a key that types nothing.
const NOTHING: u8 = 0xFF;

/// In scans.
const REPEAT_DELAY: u8 = 20;
const REPEAT_PERIOD: u8 = 4;

impl Machine {
    /// Reads the keyboard's matrix, and goes on through the vector that decodes a key. Of several
    /// keys, the one with the highest number counts.
    pub(super) fn scan_matrix(&mut self) -> Cycle {
        let (mut key, mut modifiers) = (kernal::NO_KEY as u8, 0);
        let [lines, sense] =
            [kernal::KEYBOARD_LINES, kernal::KEYBOARD_SENSE].map(|port| self.entry(port));
        for line in 0..8 {
            self.poke(lines, !(1 << line));
            let sensed = self.read(sense);
            for number in (0..8)
                .filter(|pin| sensed >> pin & 1 == 0)
                .map(|pin| line * 8 + pin)
            {
                match modifier(keys::name(self.computer, number)) {
                    Some(bit) => modifiers |= bit,
                    None => key = number,
                }
            }
        }
        self.store(kernal::SHIFT_KEYS, modifiers);
        self.store(kernal::CURRENT_KEY, key);
        let hook = self.pointer(kernal::KEY_VECTOR);
        if self.computer == Computer::C64 && (Cpu::STACK..ROM_START).contains(&hook) {
            self.set_pointer(kernal::KEY_TABLE, kernal::PLAIN_KEYS);
            self.cpu.pc = hook;
        } else {
            self.choose_key_table();
        }
        SCAN_TIME
    }

    /// Decodes the key by the table of the modifiers that are down.
    pub(super) fn choose_key_table(&mut self) -> Cycle {
        let table = match self.variable(kernal::SHIFT_KEYS) {
            0 => kernal::PLAIN_KEYS,
            COMMODORE => kernal::COMMODORE_KEYS,
            CONTROL.. => kernal::CONTROL_KEYS,
            _ => kernal::SHIFTED_KEYS,
        };
        self.set_pointer(kernal::KEY_TABLE, self.entry(table));
        self.decode_key()
    }

    /// Puts the key's code in the buffer, if it is new or repeats.
    pub(super) fn decode_key(&mut self) -> Cycle {
        let key = self.variable(kernal::CURRENT_KEY);
        let code = self.peek(self.pointer(kernal::KEY_TABLE).wrapping_add(key.into()));
        if code != NOTHING && self.is_struck(key, code) {
            self.buffer_key(code);
        }
        self.store(kernal::LAST_KEY, key);
        self.store(kernal::LAST_SHIFT_KEYS, self.variable(kernal::SHIFT_KEYS));
        BRIEF
    }

    /// Whether a key that is down is new, or due to repeat.
    fn is_struck(&mut self, key: u8, code: u8) -> bool {
        if key != self.variable(kernal::LAST_KEY) {
            self.store(kernal::REPEAT_COUNT, REPEAT_DELAY);
            return true;
        }
        let left = self.variable(kernal::REPEAT_COUNT).checked_sub(1);
        self.store(kernal::REPEAT_COUNT, left.unwrap_or(REPEAT_PERIOD - 1));
        let repeats = match self.variable(kernal::REPEAT_MODE) {
            0x80.. => true,
            0x40.. => false,
            _ => matches!(code & 0x7F, b' ' | 0x11 | 0x14 | 0x1D),
        };
        repeats && left.is_none() && self.variable(kernal::KEYS_WAITING) == 0
    }

    pub(super) fn buffer_key(&mut self, code: u8) {
        let waiting = self.variable(kernal::KEYS_WAITING);
        if waiting < self.variable(kernal::KEY_BUFFER_SIZE) {
            self.store(kernal::KEY_BUFFER + u16::from(waiting), code);
            self.store(kernal::KEYS_WAITING, waiting + 1);
        }
    }

    pub(super) fn take_key(&mut self) -> Cycle {
        let code = self.variable(kernal::KEY_BUFFER);
        let left = self.variable(kernal::KEYS_WAITING).saturating_sub(1);
        for place in kernal::KEY_BUFFER..kernal::KEY_BUFFER + u16::from(left) {
            self.store(place, self.variable(place + 1));
        }
        self.store(kernal::KEYS_WAITING, left);
        self.cpu.y = code;
        self.cpu.flags.interrupts_masked = false;
        self.give(code);
        BRIEF
    }
}

/// Each table's symbol, and its code for each key and then for none.
pub fn tables(computer: Computer) -> [(u16, Vec<u8>); 4] {
    let table = |change: fn(u8) -> u8, shows_modifiers: bool| {
        let code = |number| {
            let name = keys::name(computer, number);
            match modifier(name) {
                Some(bit) if shows_modifiers => bit,
                Some(_) => NOTHING,
                None => change(plain(name)),
            }
        };
        (0..kernal::NO_KEY as u8)
            .map(code)
            .chain([NOTHING])
            .collect()
    };
    [
        (kernal::PLAIN_KEYS, table(|code| code, true)),
        (kernal::SHIFTED_KEYS, table(with_shift, true)),
        (kernal::COMMODORE_KEYS, table(with_commodore, true)),
        (
            kernal::CONTROL_KEYS,
            table(|code| with_control(code).unwrap_or(NOTHING), false),
        ),
    ]
}

fn modifier(name: &str) -> Option<u8> {
    match name {
        "shift" | "right-shift" => Some(SHIFT),
        "commodore" => Some(COMMODORE),
        "ctrl" => Some(CONTROL),
        _ => None,
    }
}
