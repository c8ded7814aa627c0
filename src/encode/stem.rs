//! One voice, or the sample channel, of one chip.

use crate::album::{Hardware, Tune};
use crate::audio::{CHANNELS, Mutes, SAMPLE_CHANNEL};
use crate::chips::vic20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stem {
    /// `None` where the tune has only one.
    chip: Option<usize>,
    channel: usize,
    /// Where the chip has more than a number for it.
    name: Option<&'static str>,
}

impl Stem {
    pub fn all_of(tune: &Tune) -> impl Iterator<Item = Self> {
        let chips = tune.hardware.chip_count();
        let names = matches!(tune.hardware, Hardware::Vic20(_)).then_some(vic20::VOICE_NAMES);
        (0..chips * CHANNELS).map(move |index| Self {
            chip: (chips > 1).then_some(index / CHANNELS),
            channel: index % CHANNELS,
            name: names.map(|names| names[index % CHANNELS]),
        })
    }

    /// `voice 1`, `bass`, or `SID 2 samples`.
    pub fn name(self) -> String {
        let channel = match (self.name, self.channel) {
            (Some(name), _) => name.into(),
            (None, SAMPLE_CHANNEL) => "samples".into(),
            (None, voice) => format!("voice {}", voice + 1),
        };
        match self.chip {
            Some(chip) => format!("SID {} {channel}", chip + 1),
            None => channel,
        }
    }

    /// Mutes everything else as well.
    pub fn isolate(self, mutes: Mutes) -> Mutes {
        let others = (0..CHANNELS).filter(|&channel| channel != self.channel);
        let mutes = others.fold(mutes, |mutes, channel| mutes.with(channel, true));
        mutes.with_only_chip(self.chip.unwrap_or(0))
    }
}
