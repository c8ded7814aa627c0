//! Why a tune cannot go on.

use crate::time::Seconds;

/// Times count from the start of listening.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("the processor jammed at ${address:04X} after {after:.1}")]
    Jammed { address: u16, after: Seconds },
    #[error(
        "the program entered ROM at ${address:04X} after {after:.1}, and the built-in replacement has no routine there"
    )]
    MissingRom { address: u16, after: Seconds },
    #[error("the program ran into a BRK at ${address:04X} after {after:.1}")]
    Break { address: u16, after: Seconds },
    #[error("the routine at ${address:04X} had not returned after {after:.1}")]
    NeverReturned { address: u16, after: Seconds },
    #[error("the program had not reached ${address:04X} after {after:.1}")]
    NeverReached { address: u16, after: Seconds },
}
