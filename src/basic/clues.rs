//! What a program gives away about its computer: the addresses that it names.

use std::ops::RangeInclusive;

use super::token::{self, DATA, GO, PI, REM, SYS};
use crate::hardware::{Computer, Expansion};

/// `STA`, `STX` and `STY` with a whole address.
const STORES: [u8; 3] = [0x8D, 0x8E, 0x8C];

pub struct Clues {
    /// The numbers in its statements, and where any machine code after them stores.
    addresses: Vec<u16>,
    size: usize,
    /// It has keywords that BASIC V2 lacks.
    pub is_extended: bool,
    /// It has machine code after its lines, and so cannot be moved.
    pub has_code: bool,
}

impl Clues {
    pub fn of(program: &[u8]) -> Self {
        let mut code = Vec::new();
        let mut end = 0;
        for line in token::lines(program) {
            end = line.offset + line.text.len() + 5;
            for (_, statement) in line.statements() {
                let unquoted = statement.split(|&byte| byte == b'"').step_by(2).flatten();
                code.extend(
                    unquoted
                        .filter(|&&byte| byte != b' ')
                        .take_while(|byte| ![REM, DATA].contains(byte)),
                );
                code.push(b':');
            }
        }
        let tail = if code.contains(&SYS) {
            &program[end..]
        } else {
            &[]
        };
        let numbers = code
            .split(|byte| !byte.is_ascii_digit())
            .filter_map(|digits| str::from_utf8(digits).ok()?.parse::<u16>().ok());
        let stores = tail
            .windows(3)
            .filter(|code| STORES.contains(&code[0]))
            .map(|code| u16::from_le_bytes([code[1], code[2]]));
        Self {
            addresses: numbers.chain(stores).collect(),
            size: program.len(),
            is_extended: code.iter().any(|byte| (GO + 1..PI).contains(byte)),
            has_code: tail.len() > 8,
        }
    }

    /// Its video and sound chips, colour memory and timers.
    pub fn of_c64(&self) -> usize {
        self.count(0xD000..=0xDDFF)
    }

    /// Its video and sound chip. On a C64, `$9000` itself is a common place for data.
    pub fn of_vic20(&self) -> usize {
        self.count(0x9001..=0x900F)
    }

    /// Its keyboard, video and sound.
    pub fn of_pet(&self) -> usize {
        self.count(0xE810..=0xE84F)
    }

    pub fn of_plus4(&self) -> usize {
        self.count(0xFF06..=0xFF1F)
    }

    /// `None` unless it names the chips of one computer alone.
    pub fn computer(&self) -> Option<Computer> {
        match (self.of_c64(), self.of_vic20()) {
            (1.., 0) => Some(Computer::C64),
            (0, 1..) => Some(Computer::Vic20(self.expansion())),
            _ => None,
        }
    }

    /// The VIC-20 that has room for it and its variables, with the screen where it expects one.
    pub fn expansion(&self) -> Expansion {
        // Characters of its own, the screen and its colours, as they lie with up to 3K added.
        let small = self.count(0x1C00..=0x1FFF) + self.count(0x9600..=0x97FF);
        let large = self.count(0x9400..=0x95FF);
        match self.size {
            _ if large > small => Expansion::Large,
            ..2600 => Expansion::None,
            ..6656 if small > 0 => Expansion::ThreeK,
            _ => Expansion::Large,
        }
    }

    fn count(&self, range: RangeInclusive<u16>) -> usize {
        self.addresses
            .iter()
            .filter(|&address| range.contains(address))
            .count()
    }
}
