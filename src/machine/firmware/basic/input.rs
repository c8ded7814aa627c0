//! READ, GET and INPUT.

use super::expression::Value;
use super::strings::Text;
use super::text::{LONGEST_INPUT, QUOTE};
use super::variables::{Storage, VariableKind};
use super::{Interpreter, Message, Outcome, cost, kernal};
use crate::basic::token;
use crate::machine::firmware::files::KEYBOARD;

const RETURN: u8 = b'\r';

impl Interpreter<'_> {
    pub(super) fn restore(&mut self) {
        self.charge(cost::RESTORE);
        let before = self.word(kernal::PROGRAM_START).wrapping_sub(1);
        self.set_word(kernal::DATA_POINTER, before);
    }

    pub(super) fn read(&mut self) -> Outcome {
        loop {
            let place = self.place()?;
            let statement = self.at;
            self.at = self.word(kernal::DATA_POINTER);
            if self.is_at_end() {
                self.find_data()?;
            }
            self.advance();
            if !self.take_item(place)? {
                self.set_word(kernal::LINE_NUMBER, self.word(kernal::DATA_LINE));
                return Err(Message::Syntax.into());
            }
            self.set_word(kernal::DATA_POINTER, self.at);
            self.at = statement;
            if !self.take(b',') {
                return Ok(());
            }
        }
    }

    /// Goes from the end of a statement to the next DATA.
    fn find_data(&mut self) -> Outcome {
        loop {
            if self.byte(self.at) == 0 {
                if self.byte(self.at.wrapping_add(2)) == 0 {
                    return Err(Message::OutOfData.into());
                }
                self.set_word(kernal::DATA_LINE, self.word(self.at.wrapping_add(3)));
                self.at = self.at.wrapping_add(4);
            }
            self.advance();
            self.charge(cost::SKIPPED_BYTE);
            if self.peek() == token::DATA {
                return Ok(());
            }
            self.skip_statement();
            self.check_time()?;
        }
    }

    /// Assigns the item at the text pointer, and says whether it was well formed.
    fn take_item(&mut self, place: Storage) -> Outcome<bool> {
        self.charge(cost::READ);
        self.check_time()?;
        self.peek();
        let value = match place.kind {
            VariableKind::Text if self.take(QUOTE) => Value::Text(self.quoted_text()?),
            VariableKind::Text => Value::Text(self.text_up_to(b",:")?),
            _ => Value::Number(self.number_literal()?),
        };
        self.assign(place, value)?;
        Ok(self.is_at_end() || self.peek() == b',')
    }

    pub(super) fn get(&mut self) -> Outcome {
        self.charge(cost::GET);
        self.line().ok_or(Message::IllegalDirect)?;
        let is_from_file = self.take(b'#');
        if is_from_file {
            self.select_channel(kernal::CHKIN)?;
            self.expect(b',')?;
        }
        loop {
            self.charge(cost::KEY);
            let place = self.place()?;
            let value = match (place.kind, self.read_byte()?) {
                (VariableKind::Text, 0) => Value::Text(Text::default()),
                (VariableKind::Text, code) => Value::Text(Text::new(vec![code])?),
                (_, digit @ b'0'..=b'9') => Value::whole(digit - b'0'),
                (_, 0 | b' ' | b'.' | b'+' | b'-' | b'E' | b',' | b':') => Value::whole(0),
                _ => return Err(Message::Syntax.into()),
            };
            self.assign(place, value)?;
            self.check_time()?;
            if !self.take(b',') {
                break;
            }
        }
        match is_from_file {
            true => self.release_channel(),
            false => Ok(()),
        }
    }

    fn read_byte(&mut self) -> Outcome<u8> {
        match self.byte(kernal::INPUT_DEVICE) {
            KEYBOARD if self.byte(kernal::KEYS_WAITING) == 0 => Ok(0),
            KEYBOARD => self.call_kernal(kernal::TAKE_KEY, 0),
            _ => self.call_kernal(kernal::READ_DEVICE, 0),
        }
    }

    pub(super) fn input(&mut self) -> Outcome {
        self.line().ok_or(Message::IllegalDirect)?;
        if self.take(QUOTE) {
            let prompt = self.quoted_text()?;
            self.expect(b';')?;
            self.write(&prompt.bytes)?;
        }
        self.ask()
    }

    pub(super) fn input_from_file(&mut self) -> Outcome {
        self.line().ok_or(Message::IllegalDirect)?;
        self.select_channel(kernal::CHKIN)?;
        self.expect(b',')?;
        self.ask()
    }

    /// The processor reads a line, since that may take any time, and the text pointer waits at the
    /// next variable.
    fn ask(&mut self) -> Outcome {
        if self.byte(kernal::CHANNEL) == 0 {
            self.write(b"?")?;
            self.move_right(1)?;
        }
        self.jump(match self.byte(kernal::INPUT_DEVICE) {
            KEYBOARD => kernal::AWAIT_INPUT,
            _ => kernal::INPUT_TYPED,
        });
        Ok(())
    }

    fn read_record(&mut self) -> Outcome {
        let mut record = Vec::new();
        loop {
            match self.read_byte()? {
                RETURN => break,
                _ if record.len() == LONGEST_INPUT => return Err(Message::StringTooLong.into()),
                byte => record.push(byte),
            }
            if self.byte(kernal::IO_STATUS) != 0 {
                break;
            }
        }
        record.push(0);
        self.set_bytes(kernal::INPUT_BUFFER, &record);
        Ok(())
    }

    pub(super) fn take_typed_input(&mut self) -> Outcome {
        self.jump(kernal::STATEMENT_LOOP);
        let is_from_file = self.byte(kernal::INPUT_DEVICE) != KEYBOARD;
        if is_from_file {
            self.read_record()?;
        }
        if self.byte(kernal::INPUT_BUFFER) == 0 {
            if is_from_file && self.byte(kernal::IO_STATUS) == 0 {
                return self.ask();
            }
            // The variables keep their values.
            self.skip_statement();
            return self.release_channel();
        }
        let mut item = kernal::INPUT_BUFFER;
        loop {
            let place = self.place()?;
            let statement = std::mem::replace(&mut self.at, item);
            if !self.take_item(place)? {
                return self.refuse_input(is_from_file);
            }
            let (has_more, is_used_up) = (self.take(b','), self.peek() == 0);
            item = std::mem::replace(&mut self.at, statement);
            let is_prompting = self.byte(kernal::CHANNEL) == 0;
            if !self.take(b',') {
                if is_prompting && !is_used_up {
                    self.write(b"?EXTRA IGNORED\r")?;
                }
                return self.release_channel();
            }
            if !has_more {
                self.write(if is_prompting { b"?" } else { b"" })?;
                return self.ask();
            }
        }
    }

    fn refuse_input(&mut self, is_from_file: bool) -> Outcome {
        if is_from_file {
            return Err(Message::FileData.into());
        }
        self.at = self.word(kernal::OLD_TEXT);
        self.write(b"?REDO FROM START\r")
    }
}
