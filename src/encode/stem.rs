//! One voice, or the sample channel, of one chip.

use crate::album::Tune;
use crate::analysis::{DEFAULT_LENGTH, sample_voices};
use crate::audio::{CHANNELS, Mutes, SAMPLE_CHANNEL};
use crate::chips::vic20;
use crate::hardware::Hardware;
use crate::time::Seconds;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stem {
    /// `None` where the tune has only one.
    chip: Option<usize>,
    channel: usize,
    /// Where the chip has more than a number for it.
    name: Option<&'static str>,
    /// Whether it is a voice that plays samples itself.
    plays_samples: bool,
}

impl Stem {
    /// The first minutes of the tune are run, or `length` of it, to see which voices play samples.
    pub fn all_of(tune: &Tune, length: Option<Seconds>) -> impl Iterator<Item = Self> {
        let sampled = sample_voices(tune, length.unwrap_or(DEFAULT_LENGTH));
        let chips = tune.hardware.chip_count();
        let names = matches!(tune.hardware, Hardware::Vic20(_)).then_some(vic20::VOICE_NAMES);
        (0..chips * CHANNELS).map(move |index| Self {
            chip: (chips > 1).then_some(index / CHANNELS),
            channel: index % CHANNELS,
            name: names.map(|names| names[index % CHANNELS]),
            plays_samples: sampled
                .get(index / CHANNELS)
                .and_then(|chip| chip.get(index % CHANNELS))
                == Some(&true),
        })
    }

    /// `voice 1`, `voice 3, samples`, `bass`, or `SID 2 samples`.
    pub fn name(self) -> String {
        let channel = match (self.name, self.channel) {
            (Some(name), _) => name.into(),
            (None, SAMPLE_CHANNEL) => "samples".into(),
            (None, voice) if self.plays_samples => format!("voice {}, samples", voice + 1),
            (None, voice) => format!("voice {}", voice + 1),
        };
        match self.chip {
            Some(chip) => format!("SID {} {channel}", chip + 1),
            None => channel,
        }
    }

    /// Mutes everything else as well.
    pub fn isolate(self, mutes: Mutes) -> Mutes {
        let mutes = mutes.with_only_channel(self.channel);
        mutes.with_only_chip(self.chip.unwrap_or(0))
    }
}
