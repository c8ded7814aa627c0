//! Reading the tokenised text, in which spaces mean nothing.

use super::{Interpreter, Message, Outcome, cost};
use crate::basic::number::Float;
use crate::basic::token::LAST_LINE_NUMBER;

pub(super) const QUOTE: u8 = b'"';
pub(super) const LONGEST_LINE: u16 = 255;
/// As much as BASIC's input buffer takes.
pub(super) const LONGEST_INPUT: usize = 88;

impl Interpreter<'_> {
    pub(super) fn peek(&mut self) -> u8 {
        while self.byte(self.at) == b' ' && self.at != u16::MAX {
            self.at += 1;
            self.charge(cost::SPACE);
        }
        self.byte(self.at)
    }

    pub(super) fn advance(&mut self) {
        self.at = self.at.wrapping_add(1);
    }

    pub(super) fn take_if(&mut self, is_wanted: impl Fn(&u8) -> bool) -> Option<u8> {
        let byte = Some(self.peek()).filter(is_wanted)?;
        self.advance();
        Some(byte)
    }

    pub(super) fn take(&mut self, wanted: u8) -> bool {
        self.take_if(|&byte| byte == wanted).is_some()
    }

    pub(super) fn expect(&mut self, wanted: u8) -> Outcome {
        self.take(wanted)
            .then_some(())
            .ok_or(Message::Syntax.into())
    }

    pub(super) fn is_at_end(&mut self) -> bool {
        matches!(self.peek(), 0 | b':')
    }

    pub(super) fn expect_end(&mut self) -> Outcome {
        self.is_at_end().then_some(()).ok_or(Message::Syntax.into())
    }

    /// Goes to the end of the line, or to a byte that `ends` accepts, and says how far that was.
    pub(super) fn scan(&mut self, mut ends: impl FnMut(u8) -> bool) -> u16 {
        let rest = &self.machine.ram()[self.at.into()..];
        let length = rest.iter().position(|&byte| byte == 0 || ends(byte));
        let length = length.unwrap_or(rest.len()) as u16;
        self.at = self.at.wrapping_add(length);
        length
    }

    pub(super) fn skip_line(&mut self) {
        let length = self.scan(|_| false);
        self.charge(u64::from(length) * cost::SKIPPED_BYTE);
    }

    pub(super) fn skip_statement(&mut self) {
        let mut is_quoted = false;
        let length = self.scan(|byte| {
            is_quoted ^= byte == QUOTE;
            byte == b':' && !is_quoted
        });
        self.charge(u64::from(length) * cost::SKIPPED_BYTE);
    }

    /// With no digits it is 0.
    pub(super) fn line_number(&mut self) -> Outcome<u16> {
        let mut number = 0;
        while let Some(digit) = self.take_if(u8::is_ascii_digit) {
            if number > LAST_LINE_NUMBER / 10 {
                return Err(Message::Syntax.into());
            }
            number = number * 10 + u16::from(digit - b'0');
            self.charge(cost::LINE_DIGIT);
            self.check_time()?;
        }
        Ok(number)
    }

    pub(super) fn number_literal(&mut self) -> Outcome<Float> {
        let rest = &self.machine.ram()[self.at.into()..];
        let (number, length) = Float::parse(&rest[..rest.len().min(LONGEST_LINE.into())])?;
        self.cost += cost::number(&rest[..length]);
        self.at = self.at.wrapping_add(length as u16);
        Ok(number)
    }
}
