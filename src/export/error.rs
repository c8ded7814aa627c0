//! Why a tune was not written.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Unfit;
use crate::machine::Fault;
use crate::text::printable;
use crate::time::Seconds;

#[derive(Clone, Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error("the tune is silent: {0}")]
    Silent(String),
    #[error("{} exists already; --force replaces it", shown(.0))]
    Exists(PathBuf),
    #[error("{} exists already, and {cause}; --force replaces it", shown(.path))]
    MadeOtherwise { path: PathBuf, cause: String },
    #[error("{} cannot be read as a record of exports: {cause}; --force replaces it", shown(.path))]
    BadManifest { path: PathBuf, cause: String },
    #[error("{} is an input, and inputs are never overwritten", shown(.0))]
    IsInput(PathBuf),
    #[error("{} exists and is not an ordinary file", shown(.0))]
    NotAFile(PathBuf),
    #[error("cannot write {}: {cause}", shown(.path))]
    Write {
        path: PathBuf,
        cause: Arc<io::Error>,
    },
    #[error("cannot write to standard output: {0}")]
    Stdout(Arc<io::Error>),
    /// A failure of a writer whose name is not known here.
    #[error(transparent)]
    Io(Arc<io::Error>),
    #[error("{} is too long: {holder} holds at most {}", hours(*.length), hours(*.limit))]
    TooLong {
        length: Seconds,
        holder: &'static str,
        limit: Seconds,
    },
    #[error(
        "one file holds one tune, but {0} are selected: pick one with --tune, or name a folder"
    )]
    SeveralTunes(usize),
    #[error("one file holds one format: pick one with --format, or name a folder")]
    SeveralFormats,
    #[error("standard output holds one file, but --stems makes several: name a folder")]
    SeveralStems,
    #[error(
        "one .sid file holds up to 256 tunes of one part: pick some with --tune, or name a folder"
    )]
    SeveralParts,
    #[error("it cannot be written as a .sid file: {0}")]
    Unfit(#[from] Unfit),
    #[error("cancelled")]
    Cancelled,
}

impl From<io::Error> for ExportError {
    fn from(cause: io::Error) -> Self {
        Self::Io(Arc::new(cause))
    }
}

impl ExportError {
    /// Whether the reader of standard output has merely had enough.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Stdout(cause) if cause.kind() == io::ErrorKind::BrokenPipe)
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

pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
