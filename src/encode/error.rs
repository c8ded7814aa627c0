//! Why a tune cannot be written.

use std::io;
use std::sync::Arc;

use super::psid::Unfit;
use crate::control::Cancelled;
use crate::machine::{Fault, PlayError};
use crate::time::Seconds;

/// Why a tune was not written, or not to its end.
#[derive(Clone, Debug, thiserror::Error)]
pub enum EncodeError {
    /// The tune crashed.
    #[error(transparent)]
    Fault(#[from] Fault),
    /// The tune makes no sound, for the cause given.
    #[error("the tune is silent: {0}")]
    Silent(String),
    /// The format cannot hold the length.
    #[error("{} is too long: {holder} holds at most {}", hours(*.length), hours(*.limit))]
    TooLong {
        /// What was asked for.
        length: Seconds,
        /// What sets the limit.
        holder: &'static str,
        /// The most that fits.
        limit: Seconds,
    },
    /// The tune is over before the point at which the file should begin.
    #[error("it cannot begin at {start:.1}, since it lasts only {length:.1}")]
    StartsTooLate {
        /// What was asked for.
        start: Seconds,
        /// The length of the whole export.
        length: Seconds,
    },
    /// The tunes do not suit a `.sid` file.
    #[error("it cannot be written as a .sid file: {0}")]
    Unfit(#[from] Unfit),
    /// The writer failed.
    #[error(transparent)]
    Io(Arc<io::Error>),
    /// The work was cancelled.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<io::Error> for EncodeError {
    fn from(cause: io::Error) -> Self {
        Self::Io(Arc::new(cause))
    }
}

impl From<PlayError> for EncodeError {
    fn from(error: PlayError) -> Self {
        match error {
            PlayError::Fault(fault) => fault.into(),
            PlayError::Cancelled(cancelled) => cancelled.into(),
        }
    }
}

/// `12:25:38`.
fn hours(time: Seconds) -> String {
    let seconds = time.0.ceil() as u64;
    format!(
        "{}:{:02}:{:02}",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60
    )
}
