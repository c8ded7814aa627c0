//! The statements that go through the KERNAL's files.

use super::{Interpreter, Message, Outcome, kernal};
use crate::machine::firmware::files::{TAPE, VERIFY_FAILED};

const FIRST_WITHOUT_DEFAULT_CHANNEL: u8 = 3;
const NO_SECONDARY: u8 = 0xFF;

impl Interpreter<'_> {
    /// Reads a file's number, and hands it to CHKIN or CHKOUT.
    pub(super) fn select_channel(&mut self, entry: u16) -> Outcome {
        let file = self.expression()?.byte()?;
        self.call_kernal(entry, file)?;
        self.set_bytes(kernal::CHANNEL, &[file]);
        Ok(())
    }

    pub(super) fn release_channel(&mut self) -> Outcome {
        self.set_bytes(kernal::CHANNEL, &[0]);
        self.call_kernal(kernal::CLRCHN, 0).map(drop)
    }

    pub(super) fn print_to_file(&mut self) -> Outcome {
        self.select_channel(kernal::CHKOUT)?;
        if !self.is_at_end() {
            self.expect(b',')?;
        }
        self.print()
    }

    pub(super) fn open_or_close(&mut self, entry: u16) -> Outcome {
        let file = self.name_channel()?;
        self.call_kernal(entry, file).map(drop)
    }

    /// Reads what follows OPEN or CLOSE, and gives the file's number.
    pub(super) fn name_channel(&mut self) -> Outcome<u8> {
        let file = self.expression()?.byte()?;
        let device = self.further_byte()?.unwrap_or(TAPE);
        let secondary = self.further_byte()?.unwrap_or(match device {
            ..FIRST_WITHOUT_DEFAULT_CHANNEL => 0,
            _ => NO_SECONDARY,
        });
        let is_named = self.take(b',');
        self.name_file(is_named)?;
        self.set_bytes(kernal::FILE_NUMBER, &[file, secondary, device]);
        Ok(file)
    }

    fn name_file(&mut self, is_named: bool) -> Outcome {
        let name = match is_named {
            true => self.expression()?.text()?.bytes,
            false => Vec::new(),
        };
        let address = self.allocate(&name)?;
        self.set_word(kernal::NAME_POINTER, address);
        self.set_bytes(kernal::NAME_LENGTH, &[name.len() as u8]);
        Ok(())
    }

    /// Reads what follows LOAD, VERIFY or SAVE.
    pub(super) fn name_program(&mut self) -> Outcome {
        let is_named = !self.is_at_end();
        self.name_file(is_named)?;
        let device = self.further_byte()?.unwrap_or(TAPE);
        let secondary = self.further_byte()?.unwrap_or(0);
        self.set_bytes(kernal::FILE_NUMBER, &[1, secondary, device]);
        Ok(())
    }

    pub(super) fn save(&mut self) -> Outcome {
        self.name_program()?;
        self.set_word(kernal::SAVE_START, self.word(kernal::PROGRAM_START));
        self.set_word(kernal::LOAD_END, self.word(kernal::PROGRAM_END));
        self.call_kernal(kernal::SAVE, 0).map(drop)
    }

    /// The processor makes the call, since a file may start itself through a vector or the stack.
    pub(super) fn load(&mut self, is_verifying: bool) -> Outcome {
        self.name_program()?;
        [self.machine.cpu.x, self.machine.cpu.y] = self.bytes(kernal::PROGRAM_START);
        self.machine.cpu.a = is_verifying.into();
        self.jump(kernal::CALL_LOAD);
        Ok(())
    }

    /// A program that loads goes on from its first line, with its variables.
    pub(super) fn finish_load(&mut self) -> Outcome {
        self.kernal_outcome()?;
        self.jump(kernal::STATEMENT_LOOP);
        if self.byte(kernal::VERIFYING) != 0 {
            return match self.byte(kernal::IO_STATUS) & VERIFY_FAILED {
                0 => Ok(()),
                _ => Err(Message::Verify.into()),
            };
        }
        self.machine.relink();
        self.rewind();
        self.reset_flow();
        if self.line().is_none() {
            self.set_word(kernal::PROGRAM_END, self.word(kernal::LOAD_END));
            self.jump(kernal::PROMPT);
            self.clear()?;
            // BASIC closes all files now, through a vector that may have become the program's.
            if !self.machine.memory.is_rom(self.word(kernal::CLALL_VECTOR)) {
                self.machine
                    .push_word(self.machine.entry(kernal::PROMPT) - 1);
                self.machine.cpu.pc = self.word(kernal::CLALL_VECTOR);
            }
        }
        Ok(())
    }
}
