//! The routines of BASIC that machine code calls, to read its parameters and to calculate.
//!
//! They work on two accumulators. Each has an exponent, four bytes of mantissa, and a sign.

use super::expression::Value;
use super::{BRIEF, Fault, Interpreter, Machine, Outcome, cost, entries, kernal};
use crate::basic::number::{Float, NumberError};
use crate::basic::token;
use crate::time::Cycle;

const SIGN: u8 = 0x80;
/// Where numbers are spelled out: the far end of the stack.
const DIGITS: u16 = 0x0100;

pub(super) type Operation = fn(Float, Float) -> Result<Float, NumberError>;

impl Machine {
    /// Their time is counted away by the processor, since an interrupt handler may call them.
    pub(super) fn serve_helper(&mut self, entry: u16) -> Result<Option<Cycle>, Fault> {
        let mut interpreter = Interpreter::new(self);
        let Some(outcome) = interpreter.help(entry).transpose() else {
            return Ok(None);
        };
        let time = outcome.as_ref().map_or(BRIEF, |()| Cycle(interpreter.cost));
        interpreter.finish(outcome)?;
        Ok(Some(time))
    }
}

impl Interpreter<'_> {
    /// Gives nothing if there is no such routine.
    fn help(&mut self, entry: u16) -> Outcome<Option<()>> {
        let cpu = self.machine.cpu;
        let (first, pointed) = (kernal::ACCUMULATOR, u16::from_le_bytes([cpu.a, cpu.y]));
        let (number, second) = (self.accumulator(first), self.accumulator(kernal::OPERAND));
        match entry {
            kernal::EXPECT_CLOSING => self.pass(b')')?,
            kernal::EXPECT_OPENING => self.pass(b'(')?,
            kernal::EXPECT_COMMA => self.pass(b',')?,
            kernal::EXPECT => self.pass(cpu.a)?,
            kernal::READ_NUMBER => {
                let number = self.expression()?.number()?;
                self.set_accumulator(first, number)?;
            }
            kernal::READ_BYTE => {
                let byte = self.expression()?.byte()?;
                self.give_byte(byte);
            }
            kernal::NUMBER_TO_BYTE => self.give_byte(Value::Number(number).byte()?),
            kernal::NUMBER_TO_ADDRESS => {
                let address = Value::Number(number).address()?;
                self.set_word(kernal::SYS_ADDRESS, address);
                self.give_word(address);
            }
            kernal::NUMBER_TO_INTEGER => self.give_word(Value::Number(number).integer()? as u16),
            kernal::NUMBER_TO_LONG => {
                self.charge(cost::ABS_SGN);
                self.set_bytes(first + 1, &(number.floor() as i32).to_be_bytes());
            }
            kernal::INTEGER_TO_NUMBER => {
                self.charge(cost::INTEGER_READ);
                let integer = i16::from_be_bytes([cpu.a, cpu.y]);
                self.set_accumulator(first, Float::from_int(i32::from(integer)))?;
            }
            kernal::LONG_TO_NUMBER => {
                self.charge(cost::INTEGER_READ);
                let long = i32::from_be_bytes(self.bytes(first + 1));
                self.set_accumulator(first, Float::from_int(long))?;
            }
            kernal::FETCH_NUMBER => self.set_accumulator(first, self.float(pointed))?,
            kernal::FETCH_OPERAND => self.set_accumulator(kernal::OPERAND, self.float(pointed))?,
            kernal::STORE_NUMBER => self.set_float(u16::from_le_bytes([cpu.x, cpu.y]), number)?,
            kernal::COPY_TO_OPERAND => self.set_accumulator(kernal::OPERAND, number)?,
            kernal::COPY_FROM_OPERAND => self.set_accumulator(first, second)?,
            kernal::ADD => self.combine(Float::plus, cost::ADD)?,
            kernal::SUBTRACT => self.combine(Float::minus, cost::SUBTRACT)?,
            kernal::MULTIPLY => self.combine(Float::times, cost::MULTIPLY)?,
            kernal::DIVIDE => self.combine(Float::over, cost::DIVIDE)?,
            kernal::ROUND_DOWN => {
                let whole = self.calculate(token::INT, number)?;
                self.set_accumulator(first, whole)?;
            }
            kernal::RANDOM => {
                let random = self.random(number)?;
                self.set_accumulator(first, random)?;
            }
            kernal::SPELL_NUMBER => self.spell(&u16::from_be_bytes([cpu.a, cpu.x]).to_string()),
            kernal::SPELL_ACCUMULATOR => self.spell(&number.to_string()),
            _ => {
                match (entries::routine_at(entry), entries::function_at(entry)) {
                    (Some(routine), _) => routine(self)?,
                    (_, Some(name)) => self.apply_function(name)?,
                    _ => return Ok(None),
                }
                self.machine.return_from_subroutine();
            }
        }
        Ok(Some(()))
    }

    fn pass(&mut self, wanted: u8) -> Outcome {
        self.expect(wanted)?;
        self.give_next_character();
        Ok(())
    }

    /// As CHRGET leaves it.
    pub(super) fn give_next_character(&mut self) {
        let next = self.peek();
        self.machine.give(next);
        let flags = &mut self.machine.cpu.flags;
        (flags.zero, flags.carry) = (matches!(next, 0 | b':'), !next.is_ascii_digit());
    }

    fn give_byte(&mut self, byte: u8) {
        self.give_word(byte.into());
        self.machine.cpu.x = byte;
        self.give_next_character();
    }

    /// In the end of the mantissa, and in A and Y.
    fn give_word(&mut self, word: u16) {
        self.charge(cost::INTEGER_READ);
        self.set_bytes(kernal::ACCUMULATOR + 3, &word.to_be_bytes());
        [self.machine.cpu.a, self.machine.cpu.y] = word.to_be_bytes();
    }

    pub(super) fn combine(&mut self, operation: Operation, cost: u64) -> Outcome {
        self.charge(cost - cost::BRACKETS);
        let [left, right] =
            [kernal::OPERAND, kernal::ACCUMULATOR].map(|address| self.accumulator(address));
        self.set_accumulator(kernal::ACCUMULATOR, operation(left, right)?)
    }

    /// Points A and Y at the text.
    pub(super) fn spell(&mut self, text: &str) {
        self.charge(cost::NUMBER_TO_TEXT);
        self.set_bytes(DIGITS, &[text.as_bytes(), &[0]].concat());
        [self.machine.cpu.a, self.machine.cpu.y] = DIGITS.to_le_bytes();
    }

    pub(super) fn accumulator(&self, address: u16) -> Float {
        let [exponent, high, second, third, low, sign] = self.bytes(address);
        Float::from_bytes([exponent, high & !SIGN | sign & SIGN, second, third, low])
    }

    pub(super) fn set_accumulator(&mut self, address: u16, number: Float) -> Outcome {
        let [exponent, high, second, third, low] = number.to_bytes()?;
        let sign = if high & SIGN == 0 { 0 } else { u8::MAX };
        self.set_bytes(address, &[exponent, high | SIGN, second, third, low, sign]);
        Ok(())
    }
}
