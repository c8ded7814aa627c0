//! Exports tunes to files: plans a batch, writes it, and keeps each album's record and playlist.

mod batch;
mod collection;
mod cover;
mod error;
mod folder;
mod manifest;
mod naming;
mod plan;
mod playlist;
mod provenance;
mod report;
mod rerun;
mod tree;

use std::path::PathBuf;

pub use batch::run;
pub use collection::{Collection, CollectionError, CollectionEvent};
pub use error::ExportError;
pub use plan::check;
pub use report::{BatchReport, FileReport, FileStatus, RemarkKind};
pub use rerun::{FinishedWork, RequestDigest, searched_inputs};

use super::ProtectedFiles;
use crate::encode::{EncodeSettings, Format, Lufs};

pub const DEFAULT_FOLDER: &str = "exports";

/// Where a batch goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// Gets a folder for each album, with a numbered file for each tune and format.
    Folder(PathBuf),
    /// The folder of one album of a collection.
    Album(PathBuf),
    /// Takes one tune in one format, or a part's tunes as a `.sid`.
    File(PathBuf),
    /// Takes what a file does.
    Stdout,
}

impl Default for Destination {
    fn default() -> Self {
        Self::Folder(DEFAULT_FOLDER.into())
    }
}

/// What a batch writes, and where.
#[derive(Clone, Debug)]
pub struct ExportSettings {
    pub formats: Vec<Format>,
    pub encoding: EncodeSettings,
    /// The loudness to bring each album to, or under a preset each tune.
    pub normalize: Option<Lufs>,
    /// Whether sound is written a voice to a file, in place of the mix.
    pub stems: bool,
    pub destination: Destination,
    /// Whether to replace files that exist.
    pub force: bool,
    /// Files that are never replaced, beside those that the jobs' albums came from.
    pub inputs: ProtectedFiles,
}

impl ExportSettings {
    /// The loudness that is asked for, or that a preset brings.
    fn loudness(&self) -> Option<Lufs> {
        self.normalize
            .or(self.encoding.preset.map(|_| Lufs::LISTENING))
    }

    fn has_sound(&self) -> bool {
        self.formats.iter().any(|format| format.is_sound())
    }
}

impl Default for ExportSettings {
    fn default() -> Self {
        Self {
            formats: vec![Format::Wav],
            encoding: EncodeSettings::default(),
            normalize: None,
            stems: false,
            destination: Destination::default(),
            force: false,
            inputs: ProtectedFiles::default(),
        }
    }
}
