//! Why a tune cannot go on.

use super::BasicError;
use crate::media::{FileFault, Name};
use crate::time::Seconds;

/// Why a tune cannot go on. Times count from the start of listening.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's message says what it is")]
#[non_exhaustive]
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
    #[error(
        "the program needs drive code for a fast loader after {after:.1}, which runs only on a C64 with a 1541's disk (D64 or G64), and a VICE snapshot taken after loading will work"
    )]
    NeedsDriveCode { after: Seconds },
    #[error(
        "the program's drive code had entered the 1541's ROM at ${address:04X} after {after:.1}, and the built-in replacement has no routine there"
    )]
    MissingDriveRom { address: u16, after: Seconds },
    #[error("the program's drive code had jammed at ${address:04X} after {after:.1}")]
    DriveJammed { address: u16, after: Seconds },
    #[error("the program's drive code had not given the bus back to DOS after {after:.1}")]
    DriveBusy { after: Seconds },
    #[error(
        "the program needs the file \"{name}\" after {after:.1}, and no disk or tape that it came on has it"
    )]
    MissingFile { name: Name, after: Seconds },
    #[error("the program needs the file \"{name}\" after {after:.1}, but {cause}")]
    DamagedFile {
        name: Name,
        cause: FileFault,
        after: Seconds,
    },
    #[error(
        "the tape ends after {after:.1} with the program still loading: {}",
        if *is_cut { "the image is cut short" } else { "it is damaged, or goes on on another side" }
    )]
    TapeEnded { is_cut: bool, after: Seconds },
    #[error(
        "the tune starts a sample through $D41D after {after:.1}, which only PlaySID has; today's HVSC has such tunes as a C64 plays them"
    )]
    PlaySidSample { after: Seconds },
    /// The machine goes on at READY, so this is only given as the cause of a silence or an ending.
    #[error("the program stopped with {0}")]
    Basic(BasicError),
}
