//! The built-in functions, FN and USR.

use super::expression::Value;
use super::strings::Text;
use super::variables::VariableKind;
use super::{Exit, Interpreter, Message, Outcome, cost, kernal};
use crate::basic::number::Float;
use crate::basic::token;

/// USR's routine is run by the processor, which cannot happen in the middle of a service. So the
/// statement, or PRINT's item, is begun again afterwards, with the results that are known by then.
#[derive(Clone, Default)]
pub(super) struct UserCalls {
    restart: u16,
    is_printing: bool,
    seed: [u8; 5],
    results: Vec<Float>,
    used: usize,
}

impl Interpreter<'_> {
    pub(super) fn function(&mut self, name: u8) -> Outcome<Value> {
        let argument = self.bracketed()?;
        let (cost, value) = match name {
            token::USR => (0, Value::Number(self.call_user(argument.number()?)?)),
            token::RND => (0, Value::Number(self.random(argument.number()?)?)),
            token::PEEK => {
                let byte = self.machine.read(argument.address()?);
                (cost::PEEK, Value::whole(byte))
            }
            token::FRE => (
                cost::SIMPLE_FUNCTION,
                Value::whole(self.free_bytes() as i16),
            ),
            token::POS => (cost::ABS_SGN, Value::whole(self.byte(kernal::COLUMN))),
            token::STR => {
                let text = Text::new(argument.number()?.to_string().into_bytes())?;
                (
                    cost::SIMPLE_FUNCTION + cost::NUMBER_TO_TEXT,
                    Value::Text(text),
                )
            }
            token::CHR => {
                let text = Text::new(vec![argument.byte()?])?;
                (cost::SIMPLE_FUNCTION, Value::Text(text))
            }
            token::LEN | token::ASC | token::VAL => {
                let value = self.measure_text(name, &argument.text()?.bytes)?;
                (cost::SIMPLE_FUNCTION, value)
            }
            _ => (0, Value::Number(self.calculate(name, argument.number()?)?)),
        };
        self.charge(cost);
        Ok(value)
    }

    fn measure_text(&mut self, name: u8, text: &[u8]) -> Outcome<Value> {
        Ok(match name {
            token::LEN => Value::whole(text.len() as u8),
            token::ASC => Value::whole(*text.first().ok_or(Message::IllegalQuantity)?),
            _ => {
                let (number, length) = Float::parse(text)?;
                self.charge(cost::number(&text[..length]));
                Value::Number(number)
            }
        })
    }

    pub(super) fn calculate(&mut self, name: u8, argument: Float) -> Outcome<Float> {
        let (cost, result) = match name {
            token::SGN => (cost::ABS_SGN, Ok(Float::from_int(argument.sign()))),
            token::ABS => (cost::ABS_SGN, Ok(argument.abs())),
            token::INT => (cost::INT, Ok(argument.int())),
            token::SQR => (cost::SQR, argument.sqr()),
            token::LOG => (cost::LOG, argument.log()),
            token::EXP => (cost::EXP, argument.exp()),
            token::COS => (cost::COS, argument.cos()),
            token::SIN => (cost::SIN, argument.sin()),
            token::TAN => (cost::TAN, argument.tan()),
            _ => (cost::ATN, argument.atn()),
        };
        self.charge(cost);
        Ok(result?)
    }

    pub(super) fn random(&mut self, argument: Float) -> Outcome<Float> {
        // Commodore's RND(0) reads a timer, which is a count of cycles too.
        let timers = || crc32fast::hash(&self.machine.now().0.to_le_bytes()).to_le_bytes();
        let next = argument.rnd(self.float(kernal::RANDOM_SEED), timers)?;
        self.charge(match argument.is_zero() {
            true => cost::RND_FROM_TIMERS,
            false => cost::RND,
        });
        self.set_float(kernal::RANDOM_SEED, next)?;
        Ok(next)
    }

    pub(super) fn substring(&mut self, name: u8) -> Outcome<Text> {
        self.charge(cost::SUBSTRING);
        self.expect(b'(')?;
        let bytes = self.expression()?.text()?.bytes;
        let count = usize::from(self.further_byte()?.ok_or(Message::Syntax)?);
        let (skipped, kept) = match name {
            token::LEFT => (0, count),
            token::RIGHT => (bytes.len().saturating_sub(count), count),
            _ => (
                count.checked_sub(1).ok_or(Message::IllegalQuantity)?,
                self.further_byte()?.unwrap_or(u8::MAX).into(),
            ),
        };
        self.expect(b')')?;
        Text::new(bytes.into_iter().skip(skipped).take(kept).collect())
    }

    /// A function's variable holds the addresses of its body and of its parameter.
    pub(super) fn define_function(&mut self) -> Outcome {
        self.expect(token::FN)?;
        let function = self.function_variable()?;
        self.line().ok_or(Message::IllegalDirect)?;
        self.expect(b'(')?;
        let parameter = self.simple_float()?;
        self.expect(b')')?;
        self.expect(token::EQUAL)?;
        self.set_word(function, self.at);
        self.set_word(function.wrapping_add(2), parameter);
        self.skip_statement();
        Ok(())
    }

    pub(super) fn defined_function(&mut self) -> Outcome<Float> {
        self.charge(cost::FN);
        let name = self.name()?.of_function()?;
        let function = self.find_variable(name);
        let argument = self.bracketed()?.number()?;
        let function = function.ok_or(Message::UndefinedFunction)?;
        let (body, parameter) = (self.word(function), self.word(function.wrapping_add(2)));
        let outer: [u8; 5] = self.bytes(parameter);
        self.set_float(parameter, argument)?;
        let caller = std::mem::replace(&mut self.at, body);
        let result = self.expression();
        self.set_bytes(parameter, &outer);
        let result = result?.number()?;
        self.expect_end()?;
        self.at = caller;
        Ok(result)
    }

    fn function_variable(&mut self) -> Outcome<u16> {
        let name = self.name()?.of_function()?;
        self.find_or_create(name)
    }

    /// The address of a variable for FOR or DEF, which take no integer and no array.
    pub(super) fn simple_float(&mut self) -> Outcome<u16> {
        let name = self.name()?;
        match name.kind() {
            VariableKind::Float => self.find_or_create(name),
            VariableKind::Integer => Err(Message::Syntax.into()),
            VariableKind::Text => Err(Message::TypeMismatch.into()),
        }
    }

    /// Notes where to begin again if USR is met. Coming back to that place, it keeps the results.
    pub(super) fn mark_restart(&mut self, is_printing: bool) {
        let seed = self.bytes(kernal::RANDOM_SEED);
        let calls = &mut self.machine.firmware.basic.user_calls;
        if calls.restart != self.at || calls.used > 0 {
            calls.results.clear();
        }
        (calls.restart, calls.is_printing) = (self.at, is_printing);
        (calls.seed, calls.used) = (seed, 0);
    }

    fn call_user(&mut self, argument: Float) -> Outcome<Float> {
        let calls = &mut self.machine.firmware.basic.user_calls;
        calls.used += 1;
        if let Some(&result) = calls.results.get(calls.used - 1) {
            return Ok(result);
        }
        self.set_accumulator(kernal::ACCUMULATOR, argument)?;
        Err(Exit::UserCall)
    }

    pub(super) fn resume_after_user_call(&mut self) -> Outcome {
        let result = self.accumulator(kernal::ACCUMULATOR);
        let calls = &mut self.machine.firmware.basic.user_calls;
        calls.results.push(result);
        calls.used = 0;
        let (seed, is_printing) = (calls.seed, calls.is_printing);
        self.at = calls.restart;
        self.set_bytes(kernal::RANDOM_SEED, &seed);
        self.jump(kernal::STATEMENT_LOOP);
        match is_printing {
            true => self.print_items(),
            false => self.statement(),
        }
    }
}
