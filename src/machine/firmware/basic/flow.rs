//! Jumps, loops and subroutines, whose frames lie on the processor's stack.

use super::expression::Value;
use super::{EMPTY_STACK, Interpreter, Machine, Message, Outcome, cost, kernal};
use crate::basic::number::Float;
use crate::basic::token;
use crate::chips::cpu::Cpu;

/// What is kept free for interrupts and the KERNAL.
const STACK_RESERVE: u8 = 62;

/// A loop's frame, from the top: its token, and then these.
const LOOP_VARIABLE: u16 = 1;
const LOOP_STEP: u16 = 3;
const LOOP_DIRECTION: u16 = 8;
const LOOP_LIMIT: u16 = 9;
const LOOP_LINE: u16 = 14;
const LOOP_TEXT: u16 = 16;
const LOOP_SIZE: u8 = 18;
/// A subroutine's: its token, the line, the text pointer, and the way back to the statement loop.
const CALL_LINE: u16 = 1;
const CALL_TEXT: u16 = 3;
const CALL_SIZE: u8 = 7;

impl Machine {
    /// Between statements, how many GOSUBs have yet to return.
    pub(in crate::machine) fn subroutine_depth(&self) -> usize {
        let stack = &self.ram()[usize::from(Cpu::STACK)..][..0x100];
        let (mut at, mut depth) = (usize::from(self.cpu.s) + 1, 0);
        loop {
            match stack.get(at) {
                Some(&token::FOR) => at += usize::from(LOOP_SIZE),
                Some(&token::GOSUB) => (at, depth) = (at + usize::from(CALL_SIZE), depth + 1),
                _ => return depth,
            }
        }
    }
}

impl Interpreter<'_> {
    pub(super) fn check_stack(&self, needed: u8) -> Outcome {
        match self.machine.cpu.s.saturating_sub(needed) {
            ..=STACK_RESERVE => Err(Message::OutOfMemory.into()),
            _ => Ok(()),
        }
    }

    fn push_frame(&mut self, parts: &[&[u8]]) -> Outcome {
        let frame = parts.concat();
        self.check_stack(frame.len() as u8)?;
        self.machine.cpu.s -= frame.len() as u8;
        self.set_bytes(frame_at(self.machine.cpu.s), &frame);
        Ok(())
    }

    /// The stack pointers under which each open loop is on top, from the innermost, and then the
    /// one under which none is.
    fn loops(&self) -> impl Iterator<Item = u8> {
        std::iter::successors(Some(self.machine.cpu.s), |&s| {
            self.holds(s, token::FOR, LOOP_SIZE).then(|| s + LOOP_SIZE)
        })
    }

    fn holds(&self, s: u8, token: u8, size: u8) -> bool {
        s <= u8::MAX - size && s < EMPTY_STACK && self.byte(frame_at(s)) == token
    }

    fn find_loop(&self, variable: Option<u16>) -> Option<u8> {
        self.loops().find(|&s| {
            self.holds(s, token::FOR, LOOP_SIZE)
                && variable.is_none_or(|wanted| wanted == self.word(frame_at(s) + LOOP_VARIABLE))
        })
    }

    pub(super) fn begin_loop(&mut self) -> Outcome {
        self.charge(cost::FOR);
        let variable = self.simple_float()?;
        self.expect(token::EQUAL)?;
        let first = self.expression()?.number()?;
        self.set_float(variable, first)?;
        if let Some(s) = self.find_loop(Some(variable)) {
            self.machine.cpu.s = s + LOOP_SIZE;
        }
        self.expect(token::TO)?;
        let limit = self.expression()?.number()?;
        let mut step = Float::ONE;
        if self.take(token::STEP) {
            self.charge(cost::STEP);
            step = self.expression()?.number()?;
        }
        self.push_frame(&[
            &[token::FOR],
            &variable.to_le_bytes(),
            &step.to_bytes()?,
            &[step.sign() as u8],
            &limit.to_bytes()?,
            &self.bytes::<2>(kernal::LINE_NUMBER),
            &self.at.to_be_bytes(),
        ])
    }

    pub(super) fn next(&mut self) -> Outcome {
        let mut is_named = !self.is_at_end();
        loop {
            let named = if is_named {
                self.place()?.address
            } else {
                None
            };
            let s = self.find_loop(named).ok_or(Message::NextWithoutFor)?;
            let frame = frame_at(s);
            let variable = self.word(frame + LOOP_VARIABLE);
            self.charge(cost::next(match self.byte(variable) {
                0 => 0,
                exponent => exponent.abs_diff(self.byte(frame + LOOP_STEP)),
            }));
            let sum = self.float(variable).plus(self.float(frame + LOOP_STEP))?;
            self.set_float(variable, sum)?;
            let order = self.float(variable).compare(self.float(frame + LOOP_LIMIT));
            if order as u8 != self.byte(frame + LOOP_DIRECTION) {
                self.machine.cpu.s = s;
                self.set_word(kernal::LINE_NUMBER, self.word(frame + LOOP_LINE));
                self.at = u16::from_be_bytes(self.bytes(frame + LOOP_TEXT));
                return Ok(());
            }
            self.machine.cpu.s = s + LOOP_SIZE;
            is_named = self.take(b',');
            if !is_named {
                return Ok(());
            }
        }
    }

    pub(super) fn go_to(&mut self) -> Outcome {
        self.charge(cost::GOTO);
        let target = self.line_number()?;
        self.skip_line();
        let from = match self.line() {
            Some(line) if line < target => self.at.wrapping_add(1),
            _ => self.word(kernal::PROGRAM_START),
        };
        let (line, is_there) = self.find_line(from, target)?;
        self.at = line.wrapping_sub(1);
        is_there
            .then_some(())
            .ok_or(Message::UndefinedStatement.into())
    }

    pub(super) fn go_to_subroutine(&mut self) -> Outcome {
        self.charge(cost::GOSUB_OR_RETURN);
        self.push_frame(&[
            &[token::GOSUB],
            &self.bytes::<2>(kernal::LINE_NUMBER),
            &self.at.to_le_bytes(),
            &self.machine.cpu.pc.wrapping_sub(1).to_le_bytes(),
        ])?;
        self.go_to()
    }

    pub(super) fn leave_subroutine(&mut self) -> Outcome {
        self.charge(cost::GOSUB_OR_RETURN);
        self.expect_end()?;
        let top = self.loops().last();
        let s = top
            .filter(|&s| self.holds(s, token::GOSUB, CALL_SIZE))
            .ok_or(Message::ReturnWithoutGosub)?;
        self.set_word(kernal::LINE_NUMBER, self.word(frame_at(s) + CALL_LINE));
        self.at = self.word(frame_at(s) + CALL_TEXT);
        self.machine.cpu.s = s + CALL_SIZE;
        self.skip_statement();
        Ok(())
    }

    pub(super) fn on(&mut self) -> Outcome {
        self.charge(cost::ON);
        let choice = self.expression()?.byte()?;
        let jump = self.take_if(|&byte| matches!(byte, token::GOTO | token::GOSUB));
        let jump = jump.ok_or(Message::Syntax)?;
        for _ in 0..choice.wrapping_sub(1) {
            self.line_number()?;
            if !self.take(b',') {
                return Ok(());
            }
        }
        match jump {
            token::GOTO => self.go_to(),
            _ => self.go_to_subroutine(),
        }
    }

    /// IF. Says whether a statement follows that is to be carried out.
    pub(super) fn condition(&mut self) -> Outcome<bool> {
        self.charge(cost::IF);
        let holds = match self.expression()? {
            Value::Number(number) => !number.is_zero(),
            Value::Text(text) => !text.bytes.is_empty(),
        };
        if self.peek() != token::GOTO {
            self.expect(token::THEN)?;
        }
        if !holds {
            self.skip_line();
        } else if self.peek().is_ascii_digit() {
            self.go_to()?;
        } else {
            return Ok(true);
        }
        Ok(false)
    }
}

fn frame_at(s: u8) -> u16 {
    Cpu::STACK + u16::from(s) + 1
}
