//! The statement loop, and the statements that reach the machine or start and stop a program.

use super::{DelayedAccess, EMPTY_STACK, Interpreter, Message, Outcome, cost, kernal};
use crate::basic::token;

/// What the KERNAL last read of the STOP key's row, when no key is down.
const NO_KEY_IN_ROW: u8 = 0xFF;

impl Interpreter<'_> {
    /// Steps into the next line if this one is done. The KERNAL has just tested the STOP key.
    pub(super) fn next_statement(&mut self) -> Outcome {
        if self.machine.cpu.flags.zero && self.byte(kernal::STOP_KEY_ROW) != NO_KEY_IN_ROW {
            return self.stop(true);
        }
        let is_typed = self.at >> 8 == kernal::INPUT_BUFFER >> 8;
        if !is_typed {
            self.set_word(kernal::OLD_TEXT, self.at);
        }
        match self.byte(self.at) {
            b':' => {}
            0 if is_typed || self.byte(self.at.wrapping_add(2)) == 0 => return self.stop(false),
            0 => {
                self.charge(cost::NEW_LINE);
                self.set_word(kernal::LINE_NUMBER, self.word(self.at.wrapping_add(3)));
                self.at = self.at.wrapping_add(4);
            }
            _ => return Err(Message::Syntax.into()),
        }
        self.jump(kernal::DISPATCH);
        Ok(())
    }

    /// The way back comes off the stack first, since frames may go on it.
    pub(super) fn called_statement(&mut self) -> Outcome {
        self.machine.return_from_subroutine();
        let is_typed = self.line().is_none();
        let basic = &mut self.machine.firmware.basic;
        (basic.is_at_prompt, basic.error) = (false, basic.error.filter(|_| is_typed));
        self.charge(cost::STATEMENT - cost::STATEMENT_LOOP);
        self.statement()
    }

    /// The statement of a keyword that has been read, for machine code that calls its routine.
    pub(super) fn called_command(&mut self, keyword: u8) -> Outcome {
        self.machine.return_from_subroutine();
        let depth = self.machine.cpu.s;
        self.mark_restart(false);
        match keyword {
            token::IF if self.condition()? => self.statement()?,
            token::IF => {}
            _ => self.command(keyword)?,
        }
        // These end in the statement loop, wherever they were called from.
        if matches!(keyword, token::FOR | token::GOSUB | token::NEXT) && self.machine.cpu.s <= depth
        {
            self.jump(kernal::STATEMENT_LOOP);
        }
        self.peek();
        Ok(())
    }

    pub(super) fn statement(&mut self) -> Outcome {
        self.mark_restart(false);
        while self.take(token::IF) {
            if !self.condition()? {
                return Ok(());
            }
            self.mark_restart(false);
        }
        match self.take_if(|&byte| byte >= token::END) {
            Some(keyword) => self.command(keyword)?,
            None if self.is_at_end() => {}
            None => self.assignment()?,
        }
        self.peek();
        Ok(())
    }

    fn command(&mut self, keyword: u8) -> Outcome {
        match keyword {
            token::NEXT => self.next(),
            token::FOR => self.begin_loop(),
            token::GOTO => self.go_to(),
            token::GO => self.expect(token::TO).and_then(|()| self.go_to()),
            token::GOSUB => self.go_to_subroutine(),
            token::RETURN => self.leave_subroutine(),
            token::ON => self.on(),
            token::LET => self.assignment(),
            token::DIM => self.dimension(),
            token::DEF => self.define_function(),
            token::POKE | token::WAIT => self.poke_or_wait(keyword),
            token::SYS => self.sys(),
            token::REM | token::DATA | token::RESTORE => {
                match keyword {
                    token::REM => self.skip_line(),
                    token::DATA => self.skip_statement(),
                    _ => self.restore(),
                }
                Ok(())
            }
            token::READ => self.read(),
            token::GET => self.get(),
            token::INPUT => self.input(),
            token::INPUT_FILE => self.input_from_file(),
            token::PRINT => self.print(),
            token::PRINT_FILE => self.print_to_file().and_then(|()| self.release_channel()),
            token::CMD => self.print_to_file(),
            token::OPEN => self.open_or_close(kernal::OPEN),
            token::CLOSE => self.open_or_close(kernal::CLOSE),
            token::LOAD | token::VERIFY => self.load(keyword == token::VERIFY),
            token::SAVE => self.save(),
            token::END | token::STOP => {
                self.expect_end()?;
                self.stop(keyword == token::STOP)
            }
            token::CONT => self.continue_program(),
            token::RUN => self.run(),
            token::CLR => self.expect_end().and_then(|()| self.clear()),
            token::NEW => self.erase(),
            token::LIST => self.list(),
            _ => Err(Message::Syntax.into()),
        }
    }

    fn poke_or_wait(&mut self, keyword: u8) -> Outcome {
        let address = self.expression()?.address()?;
        let value = self.further_byte()?.ok_or(Message::Syntax)?;
        self.set_word(kernal::SYS_ADDRESS, address);
        self.effect = Some(if keyword == token::POKE {
            self.charge(cost::POKE);
            DelayedAccess::Poke { address, value }
        } else {
            self.charge(cost::WAIT);
            DelayedAccess::Wait {
                address,
                mask: value,
                flip: self.further_byte()?.unwrap_or(0),
            }
        });
        Ok(())
    }

    fn sys(&mut self) -> Outcome {
        self.charge(cost::SYS);
        let address = self.expression()?.address()?;
        self.set_word(kernal::SYS_ADDRESS, address);
        self.machine.push_word(self.machine.cpu.pc.wrapping_sub(1));
        self.jump(kernal::SYS);
        Ok(())
    }

    fn stop(&mut self, is_break: bool) -> Outcome {
        if let Some(line) = self.line() {
            self.set_word(kernal::OLD_LINE, line);
            self.set_word(kernal::OLD_TEXT, self.at);
        }
        self.jump(kernal::PROMPT);
        match is_break {
            true => self.announce("BREAK"),
            false => Ok(()),
        }
    }

    pub(super) fn forbid_continuing(&mut self) {
        self.set_bytes(kernal::OLD_TEXT + 1, &[0]);
    }

    fn continue_program(&mut self) -> Outcome {
        if self.byte(kernal::OLD_TEXT + 1) == 0 {
            return Err(Message::CannotContinue.into());
        }
        self.at = self.word(kernal::OLD_TEXT);
        self.set_word(kernal::LINE_NUMBER, self.word(kernal::OLD_LINE));
        Ok(())
    }

    fn run(&mut self) -> Outcome {
        self.set_bytes(kernal::MESSAGE_MODE, &[0]);
        self.clear()?;
        if !self.is_at_end() {
            return self.go_to();
        }
        self.rewind();
        Ok(())
    }

    pub(super) fn rewind(&mut self) {
        self.at = self.word(kernal::PROGRAM_START).wrapping_sub(1);
    }

    pub(super) fn clear(&mut self) -> Outcome {
        self.set_word(kernal::STRINGS_START, self.word(kernal::BASIC_TOP));
        self.set_word(kernal::ARRAYS_START, self.word(kernal::PROGRAM_END));
        self.set_word(kernal::ARRAYS_END, self.word(kernal::PROGRAM_END));
        self.set_bytes(kernal::OPEN_FILES, &[0]);
        self.reset_flow();
        self.release_channel()
    }

    /// Forgets all but the variables.
    pub(super) fn reset_flow(&mut self) {
        self.restore();
        self.forbid_continuing();
        self.machine.cpu.s = EMPTY_STACK;
    }
}
