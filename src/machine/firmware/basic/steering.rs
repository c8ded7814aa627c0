//! Following and steering a BASIC program from the host.

use super::{BasicError, EMPTY_STACK, Fault, Machine, TYPED, kernal};
use crate::chips::cpu::Next;
use crate::machine::Stop;
use crate::recipe::Place;
use crate::time::Cycle;

/// As much as BASIC's input buffer takes.
pub(super) const LONGEST_INPUT: usize = 88;

impl Machine {
    /// The line that is running or ran last, unless that was a typed one.
    pub fn basic_line(&self) -> Option<u16> {
        (self.variable(kernal::LINE_NUMBER + 1) != TYPED).then(|| self.pointer(kernal::LINE_NUMBER))
    }

    /// The statement that is next, once [`Self::run_to_statement`] has reached one in the program.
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

    /// Runs until a statement is about to begin, which gives [`Stop::Breakpoint`]. The one before
    /// has then had its time and made its writes.
    pub fn run_to_statement(&mut self, until: Cycle) -> Result<Stop, Fault> {
        self.run(until, Some(self.entry(kernal::DISPATCH)))
    }

    /// Makes a statement the next. Between statements, open loops and subroutines are kept.
    pub fn go_to_statement(&mut self, statement: Place) {
        if !self.is_between_statements() {
            self.cpu.s = EMPTY_STACK;
        }
        self.set_pointer(kernal::LINE_NUMBER, statement.line);
        self.set_pointer(kernal::TEXT_POINTER, statement.address.wrapping_sub(1));
        self.divert(kernal::DISPATCH);
    }

    /// Abandons what is running for a line of PETSCII, as if typed at READY. Variables are kept.
    pub fn type_line(&mut self, line: &[u8]) {
        let line = &line[..line.len().min(LONGEST_INPUT)];
        self.load(kernal::INPUT_BUFFER, &[line, &[0]].concat());
        [self.cpu.x, self.cpu.y] = (kernal::INPUT_BUFFER - 1).to_le_bytes();
        self.cpu.s = EMPTY_STACK;
        self.divert(kernal::ENTER_LINE);
    }

    fn is_between_statements(&self) -> bool {
        self.cpu.pc == self.entry(kernal::DISPATCH)
    }

    fn divert(&mut self, label: u16) {
        (self.cpu.pc, self.cpu.next) = (self.entry(label), Next::Instruction);
        let basic = &mut self.firmware.basic;
        (basic.is_at_prompt, basic.error) = (false, None);
        self.cpu.flags.interrupts_masked = false;
    }
}
