//! The program's lines. Each has the address of the next, its number, its text and a 0.

use super::text::{LONGEST_INPUT, LONGEST_LINE, QUOTE};
use super::{BRIEF, Interpreter, Machine, Message, Outcome, TYPED, cost, kernal};
use crate::basic::token;
use crate::time::Cycle;

impl Machine {
    /// Makes each line point to the next.
    pub(in super::super) fn relink(&mut self) -> Cycle {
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
}

impl Interpreter<'_> {
    fn number_of(&self, line: u16) -> Option<u16> {
        (self.byte(line.wrapping_add(1)) != 0).then(|| self.word(line.wrapping_add(2)))
    }

    /// Gives the address at which a line is or would be, and whether it is there.
    pub(super) fn find_line(&mut self, mut line: u16, wanted: u16) -> Outcome<(u16, bool)> {
        loop {
            self.charge(cost::LINE_EXAMINED);
            self.check_time()?;
            match self.number_of(line) {
                Some(number) if number < wanted => line = self.word(line),
                number => return Ok((line, number == Some(wanted))),
            }
        }
    }

    /// Runs the line in the input buffer, or stores it if it has a number.
    pub(super) fn enter_line(&mut self) -> Outcome {
        self.set_bytes(kernal::LINE_NUMBER + 1, &[TYPED]);
        self.at = kernal::INPUT_BUFFER;
        self.jump(kernal::MAIN_LOOP);
        let number = self
            .peek()
            .is_ascii_digit()
            .then(|| self.line_number())
            .transpose()?;
        self.peek();
        let tokens = self.tokenise_typed()?;
        if let Some(number) = number {
            return self.replace_line(number, &tokens);
        }
        if tokens != [0] {
            self.set_bytes(kernal::INPUT_BUFFER, &tokens);
            self.at = kernal::INPUT_BUFFER - 1;
            self.jump(kernal::DISPATCH);
        }
        Ok(())
    }

    /// The tokens of the rest of the input buffer, and a 0.
    pub(super) fn tokenise_typed(&mut self) -> Outcome<Vec<u8>> {
        let mut typed = self.text_up_to(&[])?.bytes;
        typed.truncate(LONGEST_INPUT);
        Ok([token::tokenise(&typed), vec![0]].concat())
    }

    /// With no text, the line is deleted.
    fn replace_line(&mut self, number: u16, text: &[u8]) -> Outcome {
        let (line, is_there) = self.find_line(self.word(kernal::PROGRAM_START), number)?;
        let next = if is_there { self.word(line) } else { line };
        let rest = usize::from(next)..self.word(kernal::PROGRAM_END).into();
        let rest = self.machine.ram().get(rest).unwrap_or(&[0, 0]);
        let bytes = match text {
            [0] => rest.to_vec(),
            _ => [&[1, 1][..], &number.to_le_bytes(), text, rest].concat(),
        };
        let end = usize::from(line) + bytes.len();
        if end > self.word(kernal::BASIC_TOP).into() {
            return Err(Message::OutOfMemory.into());
        }
        self.set_bytes(line, &bytes);
        self.set_word(kernal::PROGRAM_END, end as u16);
        self.machine.relink();
        self.clear()
    }

    pub(super) fn erase(&mut self) -> Outcome {
        self.expect_end()?;
        let start = self.word(kernal::PROGRAM_START);
        self.set_word(start, 0);
        self.set_word(kernal::PROGRAM_END, start.wrapping_add(2));
        self.rewind();
        self.clear()
    }

    pub(super) fn list(&mut self) -> Outcome {
        let first = self.line_number()?;
        let last = match self.take(token::MINUS) {
            true => self.line_number()?,
            false => first,
        };
        self.expect_end()?;
        let (mut line, _) = self.find_line(self.word(kernal::PROGRAM_START), first)?;
        while let Some(number) = self
            .number_of(line)
            .filter(|&number| last == 0 || number <= last)
        {
            self.write(format!("\r{number} ").as_bytes())?;
            self.at = line.wrapping_add(4);
            let mut is_quoted = false;
            for byte in self.text_up_to(&[])?.bytes {
                is_quoted ^= byte == QUOTE;
                match token::keyword(byte).filter(|_| !is_quoted) {
                    Some(keyword) => self.write(keyword.as_ref())?,
                    None => self.write(&[byte])?,
                }
            }
            line = self.word(line);
        }
        self.jump(kernal::PROMPT);
        Ok(())
    }
}
