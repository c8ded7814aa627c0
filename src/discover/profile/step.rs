//! A recipe's steps as a profile writes them, with a place left for the tune's number.

use serde::Deserialize;

use crate::recipe::{Registers, Step};

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Keys")]
pub enum StepPattern {
    Poke { address: u16, value: Value },
    Call { address: u16, registers: [Value; 3] },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub enum Value {
    Byte(u8),
    /// Written as `"tune"`.
    Tune,
}

impl StepPattern {
    pub fn for_tune(&self, tune: u8) -> Step {
        let byte = |value| match value {
            Value::Byte(byte) => byte,
            Value::Tune => tune,
        };
        match *self {
            Self::Poke { address, value } => Step::Poke {
                address,
                value: byte(value),
            },
            Self::Call { address, registers } => {
                let [a, x, y] = registers.map(byte);
                Step::Call {
                    address,
                    registers: Registers { a, x, y },
                }
            }
        }
    }

    pub fn needs_tune(&self) -> bool {
        self.for_tune(0) != self.for_tune(1)
    }
}

/// Every key that a step can have. Which are present tells the kind of step.
#[derive(Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    poke: Option<u16>,
    value: Option<Value>,
    call: Option<u16>,
    a: Option<Value>,
    x: Option<Value>,
    y: Option<Value>,
}

impl Keys {
    fn take_registers(&mut self) -> [Value; 3] {
        [&mut self.a, &mut self.x, &mut self.y]
            .map(|register| register.take().unwrap_or(Value::Byte(0)))
    }
}

impl TryFrom<Keys> for StepPattern {
    type Error = &'static str;

    fn try_from(mut keys: Keys) -> Result<Self, Self::Error> {
        let step = if let Some(address) = keys.poke.take() {
            Self::Poke {
                address,
                value: keys.value.take().ok_or("`poke` needs a `value`")?,
            }
        } else if let Some(address) = keys.call.take() {
            Self::Call {
                address,
                registers: keys.take_registers(),
            }
        } else {
            return Err("a step needs `poke` or `call`");
        };
        if keys == Keys::default() {
            Ok(step)
        } else {
            Err("this step has a key that belongs to another kind of step")
        }
    }
}

impl TryFrom<toml::Value> for Value {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let byte = value
            .as_integer()
            .and_then(|number| u8::try_from(number).ok())
            .map(Self::Byte);
        let tune = (value.as_str() == Some("tune")).then_some(Self::Tune);
        byte.or(tune)
            .ok_or("expected a number from 0 to 255, or \"tune\"")
    }
}
