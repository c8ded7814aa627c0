//! The keyboard scan and its buffer.

use super::{BRIEF, Machine, kernal};
use crate::hardware::keys;
use crate::time::Cycle;

const SCAN_TIME: Cycle = Cycle(1500);

const SHIFT: u8 = 1;
const COMMODORE: u8 = 2;
const CONTROL: u8 = 4;

/// In scans.
const REPEAT_DELAY: u8 = 20;
const REPEAT_PERIOD: u8 = 4;

impl Machine {
    /// Of several keys, the one with the highest number counts.
    pub(super) fn scan_matrix(&mut self) -> Cycle {
        let (mut key, mut modifiers) = (None, 0);
        let [lines, sense] =
            [kernal::KEYBOARD_LINES, kernal::KEYBOARD_SENSE].map(|port| self.entry(port));
        for line in 0..8 {
            self.poke(lines, !(1 << line));
            let sensed = self.read(sense);
            for number in (0..8)
                .filter(|pin| sensed >> pin & 1 == 0)
                .map(|pin| line * 8 + pin)
            {
                match keys::name(self.computer, number) {
                    "shift" | "right-shift" => modifiers |= SHIFT,
                    "commodore" => modifiers |= COMMODORE,
                    "ctrl" => modifiers |= CONTROL,
                    _ => key = Some(number),
                }
            }
        }
        if let Some(key) = key {
            let code = petscii(keys::name(self.computer, key), modifiers);
            if self.is_struck(key, code) {
                self.buffer_key(code);
            }
        }
        let number = key.unwrap_or(kernal::NO_KEY as u8);
        self.store(kernal::SHIFT_KEYS, modifiers);
        self.store(kernal::CURRENT_KEY, number);
        self.store(kernal::LAST_KEY, number);
        SCAN_TIME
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

/// The Commodore key acts as Shift, so its own graphics cannot be typed.
fn petscii(name: &str, modifiers: u8) -> u8 {
    let plain = match name {
        "stop" => 0x03,
        "return" => 0x0D,
        "cursor-down" => 0x11,
        "home" => 0x13,
        "del" => 0x14,
        "cursor-right" => 0x1D,
        "space" => b' ',
        "£" => 0x5C,
        "f1" => 0x85,
        "f3" => 0x86,
        "f5" => 0x87,
        "f7" => 0x88,
        _ => name.bytes().next().unwrap_or(0).to_ascii_uppercase(),
    };
    match plain {
        _ if modifiers == 0 => plain,
        b'@'..=b'Z' if modifiers & CONTROL != 0 => plain & 0x1F,
        b'1'..=b'9' => plain - 0x10,
        b',' | b'.' | b'/' => plain + 0x10,
        b':' => b'[',
        b';' => b']',
        0x85.. => plain + 4,
        ..=b' ' | b'A'..=b'Z' => plain | 0x80,
        _ => plain,
    }
}
