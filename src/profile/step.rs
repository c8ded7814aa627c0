//! A recipe's steps as a profile writes them, with a place left for the tune's number.

use serde::{Deserialize, Serialize};

use crate::recipe::{Registers, Step};
use crate::time::Seconds;

const LONGEST_WAIT: Seconds = Seconds(60.0);

/// A step of `prepare`, `start` or `unpacker`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "StepKeys", into = "StepKeys")]
pub enum StepPattern {
    Poke {
        address: u16,
        value: Operand,
    },
    Call {
        address: u16,
        registers: [Operand; 3],
        until: Option<u16>,
    },
    Copy {
        from: u16,
        to: u16,
        length: u16,
    },
    Store {
        address: u16,
        bytes: Vec<u8>,
    },
    Wait(Seconds),
}

/// A byte of a step, or the place for the tune's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", into = "toml::Value")]
pub enum Operand {
    Byte(u8),
    /// Written as `"tune"`.
    Tune,
}

/// The steps that the patterns stand for in one tune.
pub fn steps_for(patterns: &[StepPattern], tune: u8) -> impl Iterator<Item = Step> {
    patterns.iter().flat_map(move |step| step.for_tune(tune))
}

impl StepPattern {
    /// The pattern of a step, if a profile can write it.
    pub fn of(step: &Step) -> Option<Self> {
        let call = |address, Registers { a, x, y }, until| Self::Call {
            address,
            registers: [a, x, y].map(Operand::Byte),
            until,
        };
        Some(match *step {
            Step::Poke { address, value } => Self::Poke {
                address,
                value: Operand::Byte(value),
            },
            Step::Call { address, registers } => call(address, registers, None),
            Step::RunTo {
                address,
                registers,
                until,
            } => call(address, registers, Some(until)),
            Step::Copy { from, to, length } => Self::Copy { from, to, length },
            Step::Load { address, ref bytes } => Self::Store {
                address,
                bytes: bytes.to_vec(),
            },
            _ => return None,
        })
    }

    fn for_tune(&self, tune: u8) -> Vec<Step> {
        let byte = |value| match value {
            Operand::Byte(byte) => byte,
            Operand::Tune => tune,
        };
        match *self {
            Self::Poke { address, value } => vec![Step::Poke {
                address,
                value: byte(value),
            }],
            Self::Call {
                address,
                registers,
                until,
            } => {
                let [a, x, y] = registers.map(byte);
                let registers = Registers { a, x, y };
                vec![match until {
                    Some(until) => Step::RunTo {
                        address,
                        registers,
                        until,
                    },
                    None => Step::Call { address, registers },
                }]
            }
            Self::Copy { from, to, length } => vec![Step::Copy { from, to, length }],
            Self::Store { address, ref bytes } => vec![Step::Load {
                address,
                bytes: bytes.as_slice().into(),
            }],
            Self::Wait(span) => vec![Step::Rest { masked: true }, Step::Wait(span.into())],
        }
    }

    pub fn needs_tune(&self) -> bool {
        self.for_tune(0) != self.for_tune(1)
    }
}

/// Every key that a step can have. Which are present tells the kind of step.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StepKeys {
    poke: Option<u16>,
    value: Option<Operand>,
    call: Option<u16>,
    run: Option<u16>,
    until: Option<u16>,
    a: Option<Operand>,
    x: Option<Operand>,
    y: Option<Operand>,
    copy: Option<u16>,
    to: Option<u16>,
    length: Option<u16>,
    store: Option<u16>,
    bytes: Option<Vec<u8>>,
    wait: Option<f64>,
}

impl StepKeys {
    fn take_registers(&mut self) -> [Operand; 3] {
        [&mut self.a, &mut self.x, &mut self.y]
            .map(|register| register.take().unwrap_or(Operand::Byte(0)))
    }
}

impl TryFrom<StepKeys> for StepPattern {
    type Error = &'static str;

    fn try_from(mut keys: StepKeys) -> Result<Self, Self::Error> {
        let step = if let Some(address) = keys.poke.take() {
            Self::Poke {
                address,
                value: keys.value.take().ok_or("`poke` needs a `value`")?,
            }
        } else if let Some(address) = keys.call.take() {
            Self::Call {
                address,
                registers: keys.take_registers(),
                until: None,
            }
        } else if let Some(address) = keys.run.take() {
            Self::Call {
                address,
                registers: keys.take_registers(),
                until: Some(keys.until.take().ok_or("`run` needs an `until`")?),
            }
        } else if let Some(from) = keys.copy.take() {
            Self::Copy {
                from,
                to: keys.to.take().ok_or("`copy` needs a `to`")?,
                length: keys.length.take().unwrap_or(1),
            }
        } else if let Some(address) = keys.store.take() {
            Self::Store {
                address,
                bytes: keys.bytes.take().ok_or("`store` needs `bytes`")?,
            }
        } else if let Some(seconds) = keys.wait.take() {
            if !(0.0..=LONGEST_WAIT.0).contains(&seconds) {
                return Err("`wait` takes 0 to 60 seconds");
            }
            Self::Wait(Seconds(seconds))
        } else {
            return Err("a step needs `poke`, `call`, `run`, `copy`, `store` or `wait`");
        };
        if keys == StepKeys::default() {
            Ok(step)
        } else {
            Err("this step has a key that belongs to another kind of step")
        }
    }
}

impl TryFrom<toml::Value> for Operand {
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

impl From<StepPattern> for StepKeys {
    fn from(step: StepPattern) -> Self {
        let mut keys = Self::default();
        match step {
            StepPattern::Poke { address, value } => {
                (keys.poke, keys.value) = (Some(address), Some(value))
            }
            StepPattern::Call {
                address,
                registers,
                until,
            } => {
                match until {
                    Some(_) => (keys.run, keys.until) = (Some(address), until),
                    None => keys.call = Some(address),
                }
                [keys.a, keys.x, keys.y] =
                    registers.map(|value| (value != Operand::Byte(0)).then_some(value));
            }
            StepPattern::Copy { from, to, length } => {
                [keys.copy, keys.to, keys.length] = [from, to, length].map(Some);
            }
            StepPattern::Store { address, bytes } => {
                (keys.store, keys.bytes) = (Some(address), Some(bytes))
            }
            StepPattern::Wait(span) => keys.wait = Some(span.0),
        }
        keys
    }
}

impl From<Operand> for toml::Value {
    fn from(operand: Operand) -> Self {
        match operand {
            Operand::Byte(byte) => byte.into(),
            Operand::Tune => "tune".into(),
        }
    }
}
