//! What goes into the engine, and what comes out.

use std::fmt;

use super::DeviceError;
use crate::album::{Rendition, Tune};
use crate::analysis::Span;
use crate::audio::{Monitor, Mutes};
use crate::machine::Fault;
use crate::time::{Frames, Seconds, Standard, Tick};

/// Names one playing of a tune, so that late news of an earlier one can be told apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Take(pub usize);

/// A tune and how to start it.
pub struct Cue {
    pub take: Take,
    pub tune: Tune,
    pub rendition: Rendition,
    pub mutes: Mutes,
    pub mono: bool,
    /// With none, the tune plays on until a [`Command::Limit`] arrives.
    pub span: Option<Span>,
}

pub enum Command {
    Play(Box<Cue>),
    /// How long the current tune lasts on a machine of this standard.
    Limit(Standard, Span),
    Pause(bool),
    /// Backwards if negative.
    SeekBy(Seconds),
    /// Changes the hardware and keeps the place in the music.
    Render(Rendition),
    Mute(Mutes),
    Volume(Volume),
    /// Whether moments carry [`Glimpse`]s.
    Monitor(bool),
}

pub enum Event {
    Heard(Take, Moment),
    /// The tune's last sample has gone to the device.
    Finished(Take),
    Failed(Take, Fault),
    /// Sent once for each spell without a device. Tunes go on in silence.
    DeviceLost(DeviceError),
    DeviceFound,
}

/// The place in a tune that is going to the device now.
#[derive(Clone)]
pub struct Moment {
    pub time: Seconds,
    pub tick: Tick,
    /// The machine that `time` is counted on.
    pub standard: Standard,
    /// Every block since the previous moment, oldest first.
    pub glimpses: Vec<Glimpse>,
}

/// The inside of the chips during one block of sound.
#[derive(Clone)]
pub struct Glimpse {
    /// The block's first frame, from the start of the tune.
    pub position: Frames,
    pub monitor: Monitor,
}

/// A percentage. At 100 the samples are those of an export.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Volume(u8);

impl Volume {
    const FULL: u8 = 100;

    pub fn changed_by(self, percent: i8) -> Self {
        Self(self.0.saturating_add_signed(percent).min(Self::FULL))
    }

    /// Squared, so that equal steps sound about equal.
    pub(super) fn gain(self) -> f32 {
        (f32::from(self.0) / f32::from(Self::FULL)).powi(2)
    }
}

impl Default for Volume {
    fn default() -> Self {
        Self(Self::FULL)
    }
}

impl fmt::Display for Volume {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}%", self.0)
    }
}
