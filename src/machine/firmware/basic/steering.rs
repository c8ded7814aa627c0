//! Following and steering a BASIC program from the host.

use super::{BasicError, EMPTY_STACK, Machine, TYPED, kernal};
use crate::chips::cpu::Next;
use crate::recipe::Place;

impl Machine {
    /// The line that is running or ran last, unless that was a typed one.
    pub(super) fn basic_line(&self) -> Option<u16> {
        (self.variable(kernal::LINE_NUMBER + 1) != TYPED).then(|| self.pointer(kernal::LINE_NUMBER))
    }

    /// The statement that is next, if the machine is between two of its program.
    pub fn next_basic_statement(&self) -> Option<Place> {
        Some(Place {
            line: self.basic_line().filter(|_| self.is_between_statements())?,
            address: self.pointer(kernal::TEXT_POINTER).wrapping_add(1),
        })
    }

    /// The error that stopped the program, until it is run again. Keys at READY leave it.
    pub fn basic_error(&self) -> Option<BasicError> {
        self.firmware.basic.error
    }

    /// Whether our BASIC has said READY, and has run nothing since.
    pub fn is_at_prompt(&self) -> bool {
        self.firmware.basic.is_at_prompt
    }

    /// Makes a statement the next. Between statements, open loops and subroutines are kept.
    pub fn go_to_statement(&mut self, statement: Place) {
        if !self.is_between_statements() {
            self.cpu.s = EMPTY_STACK;
        }
        self.set_pointer(kernal::LINE_NUMBER, statement.line);
        self.set_pointer(kernal::TEXT_POINTER, statement.address.wrapping_sub(1));
        (self.cpu.pc, self.cpu.next) = (self.entry(kernal::DISPATCH), Next::Instruction);
        self.cpu.flags.interrupts_masked = false;
        let basic = &mut self.firmware.basic;
        (basic.is_at_prompt, basic.error) = (false, None);
    }

    fn is_between_statements(&self) -> bool {
        self.cpu.pc == self.entry(kernal::DISPATCH)
    }
}
