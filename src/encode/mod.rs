//! Writes tunes as sound, notes, `.sid` files and logs, to any writer.
//!
//! A format is a module with a `write` function, a [`Format`], and an arm in [`EncodeTask::write`].

mod alternation;
mod bits;
mod error;
mod excerpt;
mod flac;
mod format;
mod general_midi;
mod id3;
mod limiter;
mod log;
mod loudness;
pub mod midi;
mod musicxml;
mod notation;
mod note;
#[cfg(feature = "ogg")]
mod ogg;
mod parts;
mod preset;
pub mod psid;
mod seam;
mod sound;
mod stem;
mod tags;
mod task;
mod timing;
mod verdict;
mod wav;

use serde::{Deserialize, Serialize};

pub use alternation::Alternation;
pub use bits::Bits;
pub use error::EncodeError;
pub use format::{Format, LONGEST};
pub use loudness::{LoudnessReading, Lufs, TrackLevel};
pub use notation::BarDoubt;
pub use note::FileNote;
pub use preset::{Preset, TrackList};
pub use stem::Stem;
pub use tags::{CoverArt, Tags};
pub use task::EncodeTask;
pub use timing::Timing;

use crate::album::{Album, Tune};
use crate::analysis::SpanOptions;
use crate::audio::Output;
use crate::hardware::{HardwareChoice, Rendition};
use crate::time::Seconds;

/// A tune to write, and the hardware to play it on.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// The album that the tune is in, for the tags.
    pub album: &'a Album,
    /// The tune.
    pub tune: &'a Tune,
    /// What the user chose in place of the tune's own hardware.
    pub hardware: HardwareChoice,
}

impl Job<'_> {
    /// The hardware that the choice comes to for this tune.
    pub fn rendition(&self) -> Rendition {
        self.hardware.rendition(self.tune.standard)
    }

    /// Every tune of the album, with the same choice of hardware.
    pub fn whole_album(self) -> impl Iterator<Item = Self> {
        let tunes = self.album.tunes.iter();
        tunes.map(move |tune| Self { tune, ..self })
    }
}

/// The options that shape a file's content.
#[derive(Clone, Debug, Default)]
pub struct EncodeSettings {
    /// The rate, channels and mutes of sound.
    pub output: Output,
    /// The size of a sample.
    pub bits: Bits,
    /// The length, passes and fade.
    pub span_options: SpanOptions,
    /// How far into the tune the file begins.
    pub start: Seconds,
    /// What the sound is cut, levelled and tagged for.
    pub preset: Option<Preset>,
    /// How notes are written down.
    pub midi: midi::NotationOptions,
    /// Makes PAL and NTSC take turns in the sound.
    pub alternation: Option<Alternation>,
}

/// A loop, in frames of samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoopPoints {
    /// The first frame.
    pub start: u64,
    /// The number of frames.
    pub length: u64,
}
