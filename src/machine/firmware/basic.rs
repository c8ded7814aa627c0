//! Enough of BASIC to follow the line that starts a program: RUN, REM and SYS.

use super::{BRIEF, Fault, Machine, kernal};
use crate::time::Cycle;

const END: u8 = 0x80;
const RUN: u8 = 0x8A;
const REM: u8 = 0x8F;
const SYS: u8 = 0x9E;
const PLUS: u8 = 0xAA;
const MINUS: u8 = 0xAB;
const TIMES: u8 = 0xAC;
const DIVIDED_BY: u8 = 0xAD;
const PEEK: u8 = 0xC2;
const PI: u8 = 0xFF;

const TYPED_KEYWORDS: [(&[u8], u8); 4] = [
    (b"RUN", RUN),
    (b"R\xD5", RUN),
    (b"SYS", SYS),
    (b"S\xD9", SYS),
];

/// The high byte of the line number while a typed line runs.
const TYPED: u8 = 0xFF;
const LONGEST_LINE: u16 = 255;
/// Where numbers are spelled out: the far end of the stack.
const DIGITS: u16 = 0x0100;

impl Machine {
    pub(super) fn enter_line(&mut self) -> Cycle {
        for (keyword, token) in TYPED_KEYWORDS {
            if self.ram()[kernal::INPUT_BUFFER.into()..].starts_with(keyword) {
                self.load(kernal::INPUT_BUFFER, &vec![b' '; keyword.len()]);
                self.store(kernal::INPUT_BUFFER, token);
            }
        }
        self.store(kernal::LINE_NUMBER + 1, TYPED);
        self.set_pointer(kernal::TEXT_POINTER, kernal::INPUT_BUFFER - 1);
        BRIEF
    }

    /// Makes each line point to the next.
    pub(super) fn relink(&mut self) -> Cycle {
        let mut line = self.pointer(kernal::PROGRAM_START);
        while self.variable(line.wrapping_add(1)) != 0
            && let Some(next) = self
                .line_end(line.saturating_add(5))
                .and_then(|end| end.checked_add(1))
        {
            self.set_pointer(line, next);
            line = next;
        }
        self.set_pointer(kernal::TEXT_INDEX, line);
        BRIEF
    }

    fn line_end(&self, from: u16) -> Option<u16> {
        (from..from.saturating_add(LONGEST_LINE)).find(|&address| self.variable(address) == 0)
    }

    /// Steps into the next line if this one is done, and sets carry if there is none.
    pub(super) fn next_statement(&mut self) -> Cycle {
        let at = self.pointer(kernal::TEXT_POINTER);
        let is_typed = at >> 8 == kernal::INPUT_BUFFER >> 8;
        let line_is_done = self.variable(at) == 0;
        self.cpu.flags.carry = line_is_done && (is_typed || self.variable(at.wrapping_add(2)) == 0);
        if line_is_done && !self.cpu.flags.carry {
            self.set_pointer(kernal::LINE_NUMBER, self.pointer(at.wrapping_add(3)));
            self.set_pointer(kernal::TEXT_POINTER, at.wrapping_add(4));
        } else if !line_is_done && self.variable(at) != b':' {
            // A syntax error, after a SYS has returned or where memory is no longer a program.
            self.cpu.flags.carry = true;
        }
        BRIEF
    }

    pub(super) fn statement(&mut self) -> Result<Cycle, Fault> {
        let start = self.pointer(kernal::TEXT_POINTER);
        let mut text = Text {
            machine: self,
            at: start,
            start,
        };
        match text.next() {
            0 | b':' => return Ok(BRIEF),
            RUN if matches!(text.peek(), 0 | b':') => self.cpu.pc = self.entry(kernal::RUN),
            END => self.cpu.pc = self.entry(kernal::PROMPT),
            REM => {
                let end = self.line_end(start).ok_or_else(|| self.needs_basic())?;
                self.set_pointer(kernal::TEXT_POINTER, end);
            }
            SYS => {
                let address = text.sum().filter(|sum| (0.0..65536.0).contains(sum));
                let (address, end) = (address.ok_or_else(|| self.needs_basic())?, text.at);
                self.set_pointer(kernal::SYS_ADDRESS, address as u16);
                self.set_pointer(kernal::TEXT_POINTER, end);
                self.cpu.pc = self.entry(kernal::SYS);
            }
            // Whatever is typed at READY that is no command only earns an error message.
            _ if self.variable(kernal::LINE_NUMBER + 1) == TYPED && !text.holds_quote() => {}
            _ => return Err(self.needs_basic()),
        }
        Ok(BRIEF)
    }

    fn needs_basic(&self) -> Fault {
        Fault::NeedsBasic {
            after: self.elapsed(),
        }
    }

    /// Spells the number in A and X, and points A and Y at its digits.
    pub(super) fn spell_number(&mut self) -> Cycle {
        let number = u16::from_be_bytes([self.cpu.a, self.cpu.x]);
        self.load(DIGITS, format!("{number}\0").as_bytes());
        [self.cpu.a, self.cpu.y] = DIGITS.to_le_bytes();
        Cycle(5000)
    }

    /// RND, for machine code that takes random bytes from its seed. The sequence is our own.
    pub(super) fn stir_random_seed(&mut self) -> Cycle {
        let seed = [0, 1, 2, 3].map(|offset| self.variable(kernal::RANDOM_SEED + offset));
        let stirred = crc32fast::hash(&seed).to_le_bytes();
        self.load(kernal::RANDOM_SEED, &stirred);
        self.load(kernal::MANTISSA, &stirred);
        Cycle(2000)
    }
}

/// A place in a tokenised statement.
struct Text<'a> {
    machine: &'a Machine,
    at: u16,
    start: u16,
}

impl Text<'_> {
    /// Spaces mean nothing, even inside a number.
    fn peek(&mut self) -> u8 {
        while self.at.wrapping_sub(self.start) < LONGEST_LINE {
            match self.machine.variable(self.at) {
                b' ' => self.at = self.at.wrapping_add(1),
                byte => return byte,
            }
        }
        0
    }

    fn next(&mut self) -> u8 {
        let byte = self.peek();
        self.at = self.at.wrapping_add(1);
        byte
    }

    fn take(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        wanted(self.peek()).then(|| self.next())
    }

    fn holds_quote(&mut self) -> bool {
        std::iter::from_fn(|| self.take(|byte| byte != 0)).any(|byte| byte == b'"')
    }

    fn sum(&mut self) -> Option<f64> {
        let mut sum = self.product()?;
        while let Some(sign) = self.take(|byte| matches!(byte, PLUS | MINUS)) {
            sum += self.product()? * if sign == PLUS { 1.0 } else { -1.0 };
        }
        Some(sum)
    }

    fn product(&mut self) -> Option<f64> {
        let mut product = self.factor()?;
        while let Some(operator) = self.take(|byte| matches!(byte, TIMES | DIVIDED_BY)) {
            let factor = self.factor()?;
            product = if operator == TIMES {
                product * factor
            } else {
                product / factor
            };
        }
        Some(product)
    }

    fn factor(&mut self) -> Option<f64> {
        match self.take(|byte| matches!(byte, PI | PEEK | b'(')) {
            Some(PI) => Some(std::f64::consts::PI),
            Some(PEEK) => {
                let address = self.factor()? as u16;
                Some(self.machine.visible(address).into())
            }
            Some(_) => self
                .sum()
                .filter(|_| self.take(|byte| byte == b')').is_some()),
            None => {
                let digits =
                    std::iter::from_fn(|| self.take(|byte| matches!(byte, b'0'..=b'9' | b'.')));
                digits.map(char::from).collect::<String>().parse().ok()
            }
        }
    }
}
