//! Why a file of a batch was not written.

use std::io::ErrorKind;
use std::path::PathBuf;

use crate::encode::EncodeError;
use crate::files::{WriteError, shown};

#[derive(Clone, Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Encode(#[from] EncodeError),
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error("{} exists already, and {cause}", shown(.path))]
    MadeOtherwise { path: PathBuf, cause: String },
    #[error("{} cannot be read as a record of exports: {cause}", shown(.path))]
    BadManifest { path: PathBuf, cause: String },
    #[error("one file holds one tune, but {0} are selected")]
    SeveralTunes(usize),
    #[error("one file holds one format")]
    SeveralFormats,
    #[error("standard output holds one file, but stems are several")]
    SeveralStems,
}

impl ExportError {
    /// Whether the reader of standard output has merely had enough.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Write(WriteError::Stdout(cause)) if cause.kind() == ErrorKind::BrokenPipe)
    }

    /// Whether a file is in the way that [`super::ExportSettings::force`] would replace.
    pub fn yields_to_force(&self) -> bool {
        use ExportError::{BadManifest, MadeOtherwise, Write};
        matches!(
            self,
            Write(WriteError::Exists(_)) | MadeOtherwise { .. } | BadManifest { .. }
        )
    }
}
