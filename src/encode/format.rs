//! The formats that tunes are written in.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{EncodeError, EncodeSettings, Job, wav};
use crate::time::Seconds;

/// The most that any export may last.
pub const LONGEST: Seconds = Seconds(24.0 * 3600.0);

/// A type of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Uncompressed sound.
    Wav,
    /// The same samples, compressed.
    Flac,
    /// Ogg Vorbis: lossy sound.
    Ogg,
    /// The notes, as a Standard MIDI File.
    Midi,
    /// The notes, as sheet music.
    MusicXml,
    /// A PSID or RSID file.
    Sid,
    /// Every write to a sound chip, as tab-separated text.
    Log,
}

impl Format {
    /// Every format that this build can write.
    pub const ALL: &[Self] = &[
        Self::Wav,
        Self::Flac,
        #[cfg(feature = "ogg")]
        Self::Ogg,
        Self::Midi,
        Self::MusicXml,
        Self::Sid,
        Self::Log,
    ];

    /// The name that users know it by, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wav => "wav",
            Self::Flac => "flac",
            Self::Ogg => "ogg",
            Self::Midi => "midi",
            Self::MusicXml => "musicxml",
            Self::Sid => "sid",
            Self::Log => "log",
        }
    }

    /// Whether it holds samples.
    pub fn is_sound(self) -> bool {
        matches!(self, Self::Wav | Self::Flac | Self::Ogg)
    }

    /// Whether it holds only a likeness of the samples.
    pub fn is_lossy(self) -> bool {
        self == Self::Ogg
    }

    /// Whether its writer goes back over its bytes.
    pub fn seeks(self) -> bool {
        self == Self::Flac
    }

    /// Refuses a length that a file cannot hold.
    pub fn check_length(
        self,
        job: &Job,
        settings: &EncodeSettings,
        length: Seconds,
    ) -> Result<(), EncodeError> {
        let channels = settings.output.channels(job.tune.hardware.chip_count());
        let (holder, limit) =
            match wav::longest(settings.output.rate, settings.bits, channels as u64) {
                limit if self == Self::Wav && limit < LONGEST => {
                    ("at this rate, the 4 GiB of a WAV file", limit)
                }
                _ => ("an export", LONGEST),
            };
        if length <= limit {
            return Ok(());
        }
        Err(EncodeError::TooLong {
            length,
            holder,
            limit,
        })
    }

    /// The end of a file's name, with no dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Wav => "wav",
            Self::Flac => "flac",
            Self::Ogg => "ogg",
            Self::Midi => "mid",
            Self::MusicXml => "musicxml",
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
