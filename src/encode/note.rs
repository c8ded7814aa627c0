//! What the user should know of a file that was written.

use std::fmt;

use super::psid::Strictness;
use super::{BarDoubt, Lufs};
use crate::formats::psid::write::LONGEST_TEXT;
use crate::listen::Silence;
use crate::time::Seconds;

/// Something about a file that is no failure, but may not be what was expected.
#[derive(Clone, Debug, PartialEq)]
pub enum FileNote {
    /// The tune neither ends nor loops, and was given this length.
    NoEnd(Seconds),
    /// The tune is silent, and has only a log of this length.
    SilentLog(Silence, Seconds),
    /// Passages were turned down by up to so many decibels.
    Limited(f32),
    /// The peaks keep the sound well under the loudness that was asked for.
    Quieter {
        /// The loudness of the tune, or of its album if that has one gain.
        reached: Lufs,
        /// What was asked for.
        target: Lufs,
    },
    /// A file of notes is empty.
    NoNotes,
    /// The bars of a score may be wrong.
    Bars(BarDoubt),
    /// A rip was checked less closely than write for write.
    Inexact(Strictness),
    /// These authors do not fit a rip's header.
    Credits(String),
}

impl FileNote {
    /// What all notes of this kind have in common, in words that follow a number of tunes.
    pub fn in_general(&self) -> &'static str {
        match self {
            Self::NoEnd(_) => "have no end or loop that was found, and get the default length",
            Self::SilentLog(..) => "are silent, and have only a short log",
            Self::Limited(_) => "are turned down at their loudest so as not to clip",
            Self::Quieter { .. } => "are kept well under the target's loudness by peaks",
            Self::NoNotes => "have no notes, so their files of notes are empty",
            Self::Bars(_) => "have bars that are a guess",
            Self::Inexact(_) => "vary with timing, so their .sid files were checked less closely",
            Self::Credits(_) => "have more authors than a .sid file has room for",
        }
    }
}

impl fmt::Display for FileNote {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::NoEnd(length) => {
                format!("no end and no loop was found, so it gets the default length of {length}")
            }
            Self::SilentLog(cause, length) => {
                format!("the tune is silent: {cause}; its log covers {length}")
            }
            Self::Limited(decibels) => format!(
                "its loudest moments are turned down by up to {decibels:.1} dB so as not to clip"
            ),
            Self::Quieter { reached, target } => {
                format!("peaks keep the loudness at {reached}, under the target of {target}")
            }
            Self::NoNotes => "no notes were found in it, so its file of notes is empty".into(),
            Self::Bars(doubt) => doubt.to_string(),
            Self::Inexact(Strictness::Roughly) => "it reads the raster, a timer or the SID and so \
                varies with timing: the .sid file was only checked to play as busily"
                .into(),
            Self::Inexact(_) => "its interrupts fall on other cycles in the .sid file, so its \
                samples were compared only by their number"
                .into(),
            Self::Credits(authors) => format!(
                "a .sid file holds {LONGEST_TEXT} characters of its authors, too few for {authors}"
            ),
        })
    }
}
