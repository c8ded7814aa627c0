//! Simple variables. Each is seven bytes: two of its name, and five for its value.

use super::expression::Value;
use super::strings::Text;
use super::{Interpreter, Message, Outcome, cost, kernal};
use crate::basic::number::Float;
use crate::basic::token;

pub(super) const VARIABLE_SIZE: u16 = 7;
const MARK: u8 = 0x80;

const TIME: VariableName = VariableName(*b"TI");
const TIME_TEXT: VariableName = VariableName([b'T', b'I' | MARK]);
const STATUS: VariableName = VariableName(*b"ST");
const JIFFIES_A_SECOND: u32 = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum VariableKind {
    Float,
    Integer,
    Text,
}

impl VariableKind {
    /// In an array.
    pub fn size(self) -> u16 {
        match self {
            Self::Float => 5,
            Self::Integer => 2,
            Self::Text => 3,
        }
    }
}

/// Bit 7 is set in the second byte for a string, the first for a function, and both for an integer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct VariableName(pub [u8; 2]);

impl VariableName {
    pub fn kind(self) -> VariableKind {
        match self.0.map(|byte| byte & MARK != 0) {
            [_, false] => VariableKind::Float,
            [false, true] => VariableKind::Text,
            [true, true] => VariableKind::Integer,
        }
    }

    pub fn of_function(self) -> Outcome<Self> {
        match self.kind() {
            VariableKind::Float => Ok(Self([self.0[0] | MARK, self.0[1]])),
            VariableKind::Integer => Err(Message::Syntax.into()),
            VariableKind::Text => Err(Message::TypeMismatch.into()),
        }
    }
}

/// Where a value is kept.
#[derive(Clone, Copy)]
pub(super) struct Storage {
    pub kind: VariableKind,
    /// `TI$` has none.
    pub address: Option<u16>,
}

impl Interpreter<'_> {
    pub(super) fn name(&mut self) -> Outcome<VariableName> {
        let first = self
            .take_if(u8::is_ascii_uppercase)
            .ok_or(Message::Syntax)?;
        let mut second = None;
        while let Some(byte) = self.take_if(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9')) {
            second.get_or_insert(byte);
            self.charge(cost::NAME_CHARACTER);
        }
        let second = second.unwrap_or(0);
        Ok(VariableName(
            match self.take_if(|byte| b"$%".contains(byte)) {
                Some(b'$') => [first, second | MARK],
                Some(_) => [first | MARK, second | MARK],
                None => [first, second],
            },
        ))
    }

    /// The address of its value.
    pub(super) fn find_variable(&mut self, name: VariableName) -> Option<u16> {
        self.charge(cost::VARIABLE);
        let (start, end) = (
            self.word(kernal::PROGRAM_END),
            self.word(kernal::ARRAYS_START),
        );
        let table = self.machine.ram().get(start.into()..end.into())?;
        let (entries, _) = table.as_chunks::<{ VARIABLE_SIZE as usize }>();
        let found = entries.iter().position(|entry| entry[..2] == name.0);
        self.cost += found.unwrap_or(entries.len()) as u64 * cost::VARIABLE_PASSED;
        found.map(|index| start + index as u16 * VARIABLE_SIZE + 2)
    }

    /// The arrays move up to make room.
    pub(super) fn find_or_create(&mut self, name: VariableName) -> Outcome<u16> {
        if let Some(address) = self.find_variable(name) {
            return Ok(address);
        }
        if name == TIME || name == STATUS {
            return Err(Message::Syntax.into());
        }
        let start = self.word(kernal::ARRAYS_START);
        let end = self.extend_arrays(VARIABLE_SIZE)?;
        let arrays = self.machine.ram().get(start.into()..end.into());
        let arrays = arrays.ok_or(Message::OutOfMemory)?;
        self.cost += arrays.len() as u64 * cost::ARRAY_BYTE_MOVED;
        self.set_bytes(start, &[&name.0[..], &[0; 5], arrays].concat());
        self.set_word(kernal::ARRAYS_START, start + VARIABLE_SIZE);
        Ok(start + 2)
    }

    /// Reads the name of something to be assigned to.
    pub(super) fn place(&mut self) -> Outcome<Storage> {
        let name = self.name()?;
        let address = match self.peek() {
            b'(' => Some(self.element(name)?),
            _ if name == TIME_TEXT => None,
            _ => Some(self.find_or_create(name)?),
        };
        let kind = name.kind();
        Ok(Storage { kind, address })
    }

    /// Reading a variable does not create it.
    pub(super) fn variable_value(&mut self) -> Outcome<Value> {
        let name = self.name()?;
        let address = match self.peek() {
            b'(' => Some(self.element(name)?),
            _ => self.find_variable(name),
        };
        let Some(address) = address else {
            return self.unstored_value(name);
        };
        Ok(match name.kind() {
            VariableKind::Float => Value::Number(self.float(address)),
            VariableKind::Text => Value::Text(self.text_at(address)),
            VariableKind::Integer => {
                self.charge(cost::INTEGER_READ);
                Value::whole(i16::from_be_bytes(self.bytes(address)))
            }
        })
    }

    fn unstored_value(&mut self, name: VariableName) -> Outcome<Value> {
        let [high, middle, low] = self.bytes(kernal::JIFFIES);
        let jiffies = u32::from_be_bytes([0, high, middle, low]);
        Ok(match name {
            TIME => {
                self.charge(cost::TIME);
                Value::whole(jiffies as i32)
            }
            TIME_TEXT => {
                self.charge(cost::NUMBER_TO_TEXT / 2);
                let seconds = jiffies / JIFFIES_A_SECOND;
                let parts = [seconds / 3600, seconds / 60 % 60, seconds % 60];
                let text = parts.map(|part| format!("{part:02}")).concat();
                Value::Text(Text::new(text.into_bytes())?)
            }
            STATUS => Value::whole(self.byte(kernal::IO_STATUS) as i8),
            _ if name.kind() == VariableKind::Text => Value::Text(Text::default()),
            _ => Value::whole(0),
        })
    }

    pub(super) fn assignment(&mut self) -> Outcome {
        self.charge(cost::ASSIGNMENT);
        let place = self.place()?;
        self.expect(token::EQUAL)?;
        let value = self.expression()?;
        self.assign(place, value)
    }

    pub(super) fn assign(&mut self, place: Storage, value: Value) -> Outcome {
        let Some(address) = place.address else {
            return self.set_clock(&value.text()?.bytes);
        };
        match place.kind {
            VariableKind::Float => self.set_float(address, value.number()?),
            VariableKind::Text => self.set_text(address, &value.text()?),
            VariableKind::Integer => {
                self.charge(cost::INTEGER_WRITTEN);
                self.set_bytes(address, &value.integer()?.to_be_bytes());
                Ok(())
            }
        }
    }

    fn set_clock(&mut self, digits: &[u8]) -> Outcome {
        if digits.len() != 6 || !digits.iter().all(u8::is_ascii_digit) {
            return Err(Message::IllegalQuantity.into());
        }
        self.charge(cost::number(digits));
        let seconds = digits.chunks(2).fold(0, |sum, pair| {
            sum * 60 + u32::from((pair[0] - b'0') * 10 + pair[1] - b'0')
        });
        self.set_bytes(
            kernal::JIFFIES,
            &(seconds * JIFFIES_A_SECOND).to_be_bytes()[1..],
        );
        Ok(())
    }

    pub(super) fn float(&self, address: u16) -> Float {
        Float::from_bytes(self.bytes(address))
    }

    pub(super) fn set_float(&mut self, address: u16, number: Float) -> Outcome {
        self.set_bytes(address, &number.to_bytes()?);
        Ok(())
    }
}
