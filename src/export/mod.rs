//! Writes tunes to files: what to write, where, and how a batch went.

mod alternation;
mod batch;
mod error;
mod log;
pub mod midi;
mod naming;
mod plan;
mod sound;
mod tags;
mod target;
mod wav;

use std::fmt;
use std::path::PathBuf;

pub use alternation::Alternation;
pub use batch::run;
pub use error::ExportError;
pub use plan::{LONGEST, check};
pub use tags::Tags;

use crate::album::{Album, Rendition, Tune};
use crate::analysis::Wishes;
use crate::audio::Output;

pub const DEFAULT_FOLDER: &str = "exports";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Wav,
    Flac,
    Midi,
    /// Every write to a sound chip, as tab-separated text.
    Log,
}

impl Format {
    pub const ALL: [Self; 4] = [Self::Wav, Self::Flac, Self::Midi, Self::Log];

    /// What `--format` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wav => "wav",
            Self::Flac => "flac",
            Self::Midi => "midi",
            Self::Log => "log",
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Wav => "wav",
            Self::Flac => "flac",
            Self::Midi => "mid",
            Self::Log => "tsv",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// Gets a folder for each album, with a numbered file for each tune and format.
    Folder(PathBuf),
    /// Takes one tune in one format.
    File(PathBuf),
    /// Takes one tune in one format.
    Stdout,
}

impl Default for Destination {
    fn default() -> Self {
        Self::Folder(DEFAULT_FOLDER.into())
    }
}

#[derive(Clone)]
pub struct Settings {
    pub formats: Vec<Format>,
    pub output: Output,
    pub wishes: Wishes,
    pub midi: midi::Options,
    /// Makes PAL and NTSC take turns in the sound.
    pub alternation: Option<Alternation>,
    pub destination: Destination,
    /// Whether to replace files that exist.
    pub force: bool,
    /// Files that are never replaced, beside those that the jobs' albums came from.
    pub inputs: Vec<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            formats: vec![Format::Wav],
            output: Output::default(),
            wishes: Wishes::default(),
            midi: midi::Options::default(),
            alternation: None,
            destination: Destination::default(),
            force: false,
            inputs: Vec::new(),
        }
    }
}

/// One tune to write, in each of the settings' formats.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub album: &'a Album,
    pub tune: &'a Tune,
    pub rendition: Rendition,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    /// The share of the batch's work that is done, from 0 to 1.
    pub done: f64,
    /// The number of jobs that are over, well or badly.
    pub finished: usize,
}

/// How one job went.
#[derive(Debug)]
pub struct Outcome {
    /// The files written. Standard output is not among them.
    pub result: Result<Vec<PathBuf>, ExportError>,
    /// What the user should know, whatever the result.
    pub notes: Vec<String>,
}
