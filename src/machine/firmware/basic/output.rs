//! PRINT.

use super::expression::Value;
use super::{Interpreter, Outcome, cost, kernal};
use crate::basic::token;
use crate::hardware::Computer;

const CURSOR_RIGHT: u8 = 0x1D;

impl Interpreter<'_> {
    pub(super) fn write(&mut self, text: &[u8]) -> Outcome {
        for &code in text {
            self.charge(cost::CHARACTER);
            self.call_kernal(kernal::CHROUT, code)?;
        }
        self.check_time()
    }

    /// On the screen, what is passed over stays.
    pub(super) fn move_right(&mut self, count: u8) -> Outcome {
        let code = match self.byte(kernal::CHANNEL) {
            0 => CURSOR_RIGHT,
            _ => b' ',
        };
        self.write(&vec![code; count.into()])
    }

    pub(super) fn print(&mut self) -> Outcome {
        self.charge(cost::PRINT);
        self.print_items()
    }

    pub(super) fn print_items(&mut self) -> Outcome {
        let mut ends_line = true;
        while !self.is_at_end() {
            self.mark_restart(true);
            let column = self.byte(kernal::COLUMN);
            let mark = self.take_if(|&byte| matches!(byte, b';' | b',' | token::TAB | token::SPC));
            ends_line = mark.is_none();
            match mark {
                None => self.print_value()?,
                Some(b';') => {}
                Some(b',') => {
                    let zone = match self.machine.computer {
                        Computer::C64 => 10,
                        Computer::Vic20(_) => 11,
                    };
                    self.move_right(zone - column % zone)?;
                }
                Some(function) => {
                    self.charge(cost::PRINT);
                    let count = self.expression()?.byte()?;
                    self.expect(b')')?;
                    let passed = if function == token::TAB { column } else { 0 };
                    self.move_right(count.saturating_sub(passed))?;
                }
            }
        }
        if ends_line {
            // Its time is part of the statement's.
            self.call_kernal(kernal::CHROUT, b'\r')?;
        }
        Ok(())
    }

    fn print_value(&mut self) -> Outcome {
        self.charge(cost::PRINT);
        match self.expression()? {
            Value::Text(text) => self.write(&text.bytes),
            Value::Number(number) => {
                self.charge(cost::NUMBER_TO_TEXT);
                self.write(number.to_string().as_bytes())?;
                self.move_right(1)
            }
        }
    }
}
