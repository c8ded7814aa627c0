//! Expressions.

use std::cmp::Ordering;

use super::strings::Text;
use super::text::QUOTE;
use super::{Interpreter, Message, Outcome, cost};
use crate::basic::number::Float;
use crate::basic::token;

/// The least that a level of an expression takes of Commodore's stack.
const LEVEL_BYTES: u8 = 5;

pub(super) enum Value {
    Number(Float),
    Text(Text),
}

impl Value {
    pub fn whole(number: impl Into<i32>) -> Self {
        Self::Number(Float::from_int(number.into()))
    }

    pub fn number(self) -> Outcome<Float> {
        match self {
            Self::Number(number) => Ok(number),
            Self::Text(_) => Err(Message::TypeMismatch.into()),
        }
    }

    pub fn text(self) -> Outcome<Text> {
        match self {
            Self::Text(text) => Ok(text),
            Self::Number(_) => Err(Message::TypeMismatch.into()),
        }
    }

    pub fn integer(self) -> Outcome<i16> {
        Ok(self.number()?.to_i16()?)
    }

    pub fn address(self) -> Outcome<u16> {
        Ok(self.number()?.to_u16()?)
    }

    pub fn byte(self) -> Outcome<u8> {
        Ok(self.number()?.to_u8()?)
    }
}

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Loosest,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Negation,
    Power,
}

fn rank(operator: u8) -> Rank {
    match operator {
        token::OR => Rank::Or,
        token::AND => Rank::And,
        token::GREATER | token::EQUAL | token::LESS => Rank::Comparison,
        token::PLUS | token::MINUS => Rank::Sum,
        token::TIMES | token::DIVIDE => Rank::Product,
        token::POWER => Rank::Power,
        _ => Rank::Loosest,
    }
}

impl Interpreter<'_> {
    pub(super) fn expression(&mut self) -> Outcome<Value> {
        self.above(Rank::Loosest)
    }

    pub(super) fn bracketed(&mut self) -> Outcome<Value> {
        self.expect(b'(')?;
        let value = self.expression()?;
        self.expect(b')')?;
        Ok(value)
    }

    /// An expression after a comma, if there is a comma.
    pub(super) fn further_byte(&mut self) -> Outcome<Option<u8>> {
        self.take(b',')
            .then(|| self.expression()?.byte())
            .transpose()
    }

    /// Goes on for as long as the operators bind more tightly than `floor`.
    fn above(&mut self, floor: Rank) -> Outcome<Value> {
        self.check_stack(self.depth * LEVEL_BYTES)?;
        self.check_time()?;
        self.depth += 1;
        let mut value = self.operand()?;
        loop {
            let operator = self.peek();
            value = match rank(operator) {
                rank if rank <= floor => break,
                Rank::Comparison => self.comparison(value)?,
                rank => {
                    self.advance();
                    let right = self.above(rank)?;
                    self.operate(value, operator, right)?
                }
            };
        }
        self.depth -= 1;
        Ok(value)
    }

    fn operate(&mut self, left: Value, operator: u8, right: Value) -> Outcome<Value> {
        if let token::AND | token::OR = operator {
            self.charge(cost::AND_OR);
            let (left, right) = (left.integer()?, right.integer()?);
            return Ok(Value::whole(match operator {
                token::AND => left & right,
                _ => left | right,
            }));
        }
        let left = match left {
            Value::Text(left) if operator == token::PLUS => {
                self.charge(cost::JOIN);
                return Text::new([left.bytes, right.text()?.bytes].concat()).map(Value::Text);
            }
            left => left.number()?,
        };
        let right = right.number()?;
        let (cost, result) = match operator {
            token::PLUS => (cost::ADD, left.plus(right)),
            token::MINUS => (cost::SUBTRACT, left.minus(right)),
            token::TIMES => (cost::MULTIPLY, left.times(right)),
            token::DIVIDE => (cost::DIVIDE, left.over(right)),
            _ => (cost::POWER, left.power(right)),
        };
        self.charge(cost);
        Ok(Value::Number(result?))
    }

    /// Any of `<`, `=` and `>` may be combined, each once.
    fn comparison(&mut self, left: Value) -> Outcome<Value> {
        let bit = |operator: u8| 1 << (operator - token::GREATER);
        let mut accepted = 0u8;
        while let Some(operator) = self.take_if(|&byte| rank(byte) == Rank::Comparison) {
            if accepted & bit(operator) != 0 {
                return Err(Message::Syntax.into());
            }
            accepted |= bit(operator);
        }
        let right = self.above(Rank::Comparison)?;
        self.charge(cost::COMPARE);
        let order = match left {
            Value::Number(left) => left.compare(right.number()?),
            Value::Text(left) => left.bytes.cmp(&right.text()?.bytes),
        };
        let found = match order {
            Ordering::Greater => token::GREATER,
            Ordering::Equal => token::EQUAL,
            Ordering::Less => token::LESS,
        };
        Ok(Value::whole(-i32::from(accepted & bit(found) != 0)))
    }

    pub(super) fn operand(&mut self) -> Outcome<Value> {
        while self.take(token::PLUS) {
            self.charge(cost::SKIPPED_BYTE);
        }
        let first = self.peek();
        match first {
            b'0'..=b'9' | b'.' => return self.number_literal().map(Value::Number),
            b'A'..=b'Z' => return self.variable_value(),
            b'(' => {
                self.charge(cost::BRACKETS);
                return self.bracketed();
            }
            _ => self.advance(),
        }
        match first {
            QUOTE => {
                self.charge(cost::STRING_LITERAL);
                self.quoted_text().map(Value::Text)
            }
            token::PI => Ok(Value::Number(Float::PI)),
            token::MINUS => {
                self.charge(cost::NEGATE);
                Ok(Value::Number(-self.above(Rank::Negation)?.number()?))
            }
            token::NOT => {
                self.charge(cost::NOT);
                Ok(Value::whole(!self.above(Rank::Not)?.integer()?))
            }
            token::FN => self.defined_function().map(Value::Number),
            token::LEFT | token::RIGHT | token::MID => self.substring(first).map(Value::Text),
            token::SGN..=token::CHR => self.function(first),
            _ => Err(Message::Syntax.into()),
        }
    }
}
