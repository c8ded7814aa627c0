//! Writes tunes to files: what to write, where, and how a batch went.

mod alternation;
mod batch;
mod bits;
mod draft;
mod error;
mod flac;
mod folder;
mod headroom;
mod log;
mod loudness;
mod manifest;
pub mod midi;
mod naming;
mod plan;
mod playlist;
mod provenance;
mod report;
pub mod rerun;
mod sid;
mod sound;
mod stem;
mod tags;
mod tally;
mod target;
mod task;
mod timing;
mod verdict;
mod wav;

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use alternation::Alternation;
pub use batch::run;
pub use bits::Bits;
pub use draft::{lock_folder, replace_durably};
pub use error::ExportError;
pub use folder::drop_exported;
pub use naming::Folders;
pub use plan::check;
pub use report::{FileReport, Remark, Report, Severity, Status};
pub use sid::Unfit;
pub use tags::Tags;
pub use target::{Inputs, Target};
pub use timing::LONGEST;

use crate::album::{Album, Rendition, Tune};
use crate::analysis::Wishes;
use crate::audio::Output;

pub const DEFAULT_FOLDER: &str = "exports";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Wav,
    Flac,
    Midi,
    /// A PSID or RSID file.
    Sid,
    /// Every write to a sound chip, as tab-separated text.
    Log,
}

impl Format {
    pub const ALL: [Self; 5] = [Self::Wav, Self::Flac, Self::Midi, Self::Sid, Self::Log];

    /// What `--format` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wav => "wav",
            Self::Flac => "flac",
            Self::Midi => "midi",
            Self::Sid => "sid",
            Self::Log => "log",
        }
    }

    pub fn is_sound(self) -> bool {
        matches!(self, Self::Wav | Self::Flac)
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Wav => "wav",
            Self::Flac => "flac",
            Self::Midi => "mid",
            Self::Sid => "sid",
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

#[derive(Clone, Debug)]
pub struct Settings {
    pub formats: Vec<Format>,
    pub output: Output,
    pub bits: Bits,
    /// Whether to bring each album to a standard loudness.
    pub normalize: bool,
    /// Whether sound is written a voice to a file, in place of the mix.
    pub stems: bool,
    pub wishes: Wishes,
    pub midi: midi::Options,
    /// Makes PAL and NTSC take turns in the sound.
    pub alternation: Option<Alternation>,
    pub destination: Destination,
    /// Whether to replace files that exist.
    pub force: bool,
    /// Files that are never replaced, beside those that the jobs' albums came from.
    pub inputs: Inputs,
}

impl Settings {
    fn has_sound(&self) -> bool {
        self.formats.iter().any(|format| format.is_sound())
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            formats: vec![Format::Wav],
            output: Output::default(),
            bits: Bits::default(),
            normalize: false,
            stems: false,
            wishes: Wishes::default(),
            midi: midi::Options::default(),
            alternation: None,
            destination: Destination::default(),
            force: false,
            inputs: Inputs::default(),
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

impl Job<'_> {
    /// Every tune of the album, on whatever hardware this one has in place of its own.
    fn whole_album(self) -> impl Iterator<Item = Self> {
        let Rendition {
            standard,
            pitch,
            model,
        } = self.rendition;
        let forced_standard = (standard != self.tune.standard).then_some(standard);
        let forced_pitch = (pitch != standard).then_some(pitch);
        self.album.tunes.iter().map(move |tune| {
            let standard = forced_standard.unwrap_or(tune.standard);
            let pitch = forced_pitch.unwrap_or(standard);
            Self {
                tune,
                rendition: Rendition {
                    standard,
                    pitch,
                    model,
                },
                ..self
            }
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    /// The share of the batch's work that is done, from 0 to 1.
    pub done: f64,
    /// The number of jobs that are over, well or badly.
    pub finished: usize,
}
