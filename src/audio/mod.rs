//! From a performance's writes to band-limited sound. `docs/internals/sid.md` describes the path.

mod analogue;
mod blocker;
mod decimator;
mod fade;
mod feed;
mod filter;
mod kernel;
mod lanes;
mod mixer;
mod monitor;
mod panning;
mod renderer;
mod resampler;
mod seekable;
mod sid;
mod sounding;
mod steady;
mod stream;
mod synth;
mod threaded;
mod timeline;
mod transistor;
mod vector;
mod vic20;
mod voices;

pub use fade::Fade;
pub use monitor::{ChipState, Monitor};
pub use panning::StereoWidth;
pub use seekable::SeekableStream;
pub use sounding::Sounding;
pub use stream::Stream;
pub use threaded::ThreadedStream;

use std::ops::RangeInclusive;

use crate::hardware::{FilterCurve, SidModel};
use crate::time::SampleRate;

/// The sample rates that can be asked for.
pub const RATES: RangeInclusive<u32> = 8000..=192_000;

/// A SID's three voices, then samples played through its volume register; or the VIC-20's four voices.
pub const CHANNELS: usize = 4;
pub const SAMPLE_CHANNEL: usize = 3;

/// Cycles rendered at a time. Blocks lie on a fixed grid, so the way in which reads are cut
/// up cannot change the sound.
const BLOCK: usize = 2048;
/// Cycles in each step of the filter and mixer.
const DECIMATION: usize = 8;
const STEPS: usize = BLOCK / DECIMATION;
/// A signal over one block.
type Steps = [f32; STEPS];

/// Which channels are silenced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mutes {
    /// On every chip.
    channels: [bool; CHANNELS],
    /// The one chip that is not silenced altogether.
    only_chip: Option<usize>,
}

impl Mutes {
    /// Mutes or unmutes a channel: 0 to 2 are the voices, and 3 is the samples.
    #[must_use]
    pub fn with(mut self, channel: usize, muted: bool) -> Self {
        if let Some(slot) = self.channels.get_mut(channel) {
            *slot = muted;
        }
        self
    }

    /// Whether a channel is muted.
    pub fn is_muted(self, channel: usize) -> bool {
        self.channels.get(channel) == Some(&true)
    }

    /// Whether any channel is muted.
    pub fn any(self) -> bool {
        self.channels.contains(&true)
    }

    /// Mutes every chip but one, counted from 0.
    #[must_use]
    pub fn with_only_chip(self, chip: usize) -> Self {
        Self {
            only_chip: Some(chip),
            ..self
        }
    }

    /// Mutes every other channel as well.
    #[must_use]
    pub fn with_only_channel(self, channel: usize) -> Self {
        let others = (0..CHANNELS).filter(|&other| other != channel);
        others.fold(self, |mutes, other| mutes.with(other, true))
    }

    fn on_chip(mut self, chip: usize) -> Self {
        if self.only_chip.is_some_and(|only| only != chip) {
            self.channels = [true; CHANNELS];
        }
        self
    }
}

/// What can be changed while a tune plays, and would click if it were done at once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Voicing {
    /// In place of each SID's own.
    model: Option<SidModel>,
    filter: Option<FilterCurve>,
    mutes: Mutes,
}

/// How a tune is rendered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Output {
    /// From 8,000 to 192,000. Another is taken as the nearest of those.
    pub rate: SampleRate,
    /// Mixes several chips into one channel.
    pub mono: bool,
    /// Without it, one chip is mono and several are as far apart as can be.
    pub stereo: Option<StereoWidth>,
    /// In place of each SID's own.
    pub filter: Option<FilterCurve>,
    /// The channels to silence.
    pub mutes: Mutes,
    /// Whether samples beyond full scale are cut off, or left for the reader to turn down.
    pub clips: bool,
}

impl Default for Output {
    fn default() -> Self {
        Self {
            rate: SampleRate(48_000),
            mono: false,
            stereo: None,
            filter: None,
            mutes: Mutes::default(),
            clips: true,
        }
    }
}
