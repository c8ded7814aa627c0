//! What the finder gives back.

use std::fmt;
use std::ops::RangeInclusive;

use crate::album::Kind;
use crate::recipe::{Rate, Registers, Step};

/// A play routine, and all that it was found to play.
#[derive(Clone, Debug, PartialEq)]
pub struct Driver {
    /// Pokes and calls to make once the image is in RAM. The first sets the port at `$01`.
    pub prepare: Vec<Step>,
    pub play: u16,
    /// A stretch of its code that it was not seen to change, for a checksum.
    pub code: RangeInclusive<u16>,
    pub tunes: Vec<Find>,
    /// How it was found, in a line.
    pub how: String,
}

/// One tune or effect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Find {
    /// Unique in its driver, and the same as `argument` where that is free.
    pub number: u8,
    pub kind: Kind,
    /// Music and effects may be started in different ways.
    pub start: Start,
    pub argument: u8,
    /// A tune may set a timer of its own.
    pub rate: Rate,
}

/// How a tune is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Start {
    /// A call with the argument in one register, and 0 in the others.
    Call { address: u16, register: Register },
    /// A call that starts one tune only, whatever the argument.
    Fixed { address: u16, registers: Registers },
    /// The argument is poked into a byte that the play routine reads.
    Request { address: u16 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Register {
    A,
    X,
    Y,
}

impl Register {
    pub fn holding(self, value: u8) -> Registers {
        let mut registers = Registers::default();
        match self {
            Self::A => registers.a = value,
            Self::X => registers.x = value,
            Self::Y => registers.y = value,
        }
        registers
    }
}

impl Start {
    /// Of the routine, or of the request byte.
    pub fn address(self) -> u16 {
        let (Self::Call { address, .. } | Self::Fixed { address, .. } | Self::Request { address }) =
            self;
        address
    }

    pub fn step(self, argument: u8) -> Step {
        match self {
            Self::Call { address, register } => Step::Call {
                address,
                registers: register.holding(argument),
            },
            Self::Fixed { address, registers } => Step::Call { address, registers },
            Self::Request { address } => Step::Poke {
                address,
                value: argument,
            },
        }
    }
}

impl fmt::Display for Start {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Call { address, register } => {
                write!(formatter, "a call to ${address:04X} with {register:?}")
            }
            Self::Fixed { address, .. } => write!(formatter, "a call to ${address:04X}"),
            Self::Request { address } => write!(formatter, "a poke to ${address:04X}"),
        }
    }
}

/// Why a search gave no driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Nothing {
    #[error("no code in it writes to the sound chip")]
    NoSoundCode,
    #[error("the code that writes to the sound chip crashes when it is called")]
    Crashes,
    #[error("no call to its sound code starts a tune")]
    NoTune,
    #[error("no tune was found within the search's budget")]
    OutOfBudget,
    #[error("the search was cancelled")]
    Cancelled,
}
