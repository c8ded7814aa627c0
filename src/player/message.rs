//! What goes into the engine, and what comes out.

use std::fmt;
use std::sync::Arc;

use super::{DeviceError, GameFrame};
use crate::album::Tune;
use crate::analysis::Span;
use crate::audio::{Monitor, Mutes, Output};
use crate::hardware::keys::Pressed;
use crate::hardware::{FilterCurve, Rendition};
use crate::machine::Fault;
use crate::time::{SampleRate, Seconds, Standard, Tick};

/// Names one playing of a tune, so that late news of an earlier one can be told apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PlaybackId(pub usize);

/// A tune and how to start it.
pub struct PlayRequest {
    pub id: PlaybackId,
    pub tune: Tune,
    pub rendition: Rendition,
    /// All but its rate, which is the device's.
    pub output: Output,
    /// How far in to begin.
    pub start: Seconds,
    /// With none, the tune plays on until a [`PlayerCommand::Limit`] arrives.
    pub span: Option<Span>,
    /// Whether it is a game to be played by hand, whose playheads carry its screen.
    pub is_game: bool,
}

/// What the engine is asked to do.
pub enum PlayerCommand {
    Play(Box<PlayRequest>),
    /// Mixes a sound over the tune that is playing. The request must have a span.
    Layer(Box<PlayRequest>),
    /// How long the current tune lasts on a machine of this standard.
    Limit(Standard, Span),
    Pause(bool),
    Stop,
    /// Presses a key or moves a joystick in a game.
    Press(Pressed),
    /// Backwards if negative.
    SeekBy(Seconds),
    /// Changes the hardware and keeps the place in the music.
    Render(Rendition),
    Mute(Mutes),
    /// `None` gives each chip its own curve back.
    Filter(Option<FilterCurve>),
    Volume(PlayerVolume),
    /// Whether playheads carry [`MonitorBlock`]s.
    Monitor(bool),
}

/// What the engine reports, once the sound has got there.
pub enum PlayerEvent {
    Heard(PlaybackId, Playhead),
    /// The tune's last sample has gone to the device.
    Finished(PlaybackId),
    Failed(PlaybackId, Fault),
    /// Sent once for each spell without a device. Tunes go on in silence.
    DeviceLost(DeviceError),
    DeviceFound,
}

/// The place in a tune that is going to the device now.
#[derive(Clone)]
pub struct Playhead {
    pub time: Seconds,
    pub tick: Tick,
    /// The machine that `time` is counted on.
    pub standard: Standard,
    pub rate: SampleRate,
    /// Every block since the previous report, oldest first.
    pub blocks: Vec<MonitorBlock>,
    pub game: Option<Arc<GameFrame>>,
}

/// The inside of the chips during one block of sound.
#[derive(Clone)]
pub struct MonitorBlock {
    /// What is heard, in mono.
    pub mix: Vec<f32>,
    pub monitor: Monitor,
}

/// A percentage. At 100 the samples are those of an export.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlayerVolume(u8);

impl PlayerVolume {
    const FULL: u8 = 100;

    /// At most 100.
    pub fn new(percent: u8) -> Self {
        Self(percent.min(Self::FULL))
    }

    pub fn percent(self) -> u8 {
        self.0
    }

    pub fn changed_by(self, percent: i8) -> Self {
        Self(self.0.saturating_add_signed(percent).min(Self::FULL))
    }

    /// Squared, so that equal steps sound about equal.
    pub(super) fn gain(self) -> f32 {
        (f32::from(self.0) / f32::from(Self::FULL)).powi(2)
    }
}

impl Default for PlayerVolume {
    fn default() -> Self {
        Self(Self::FULL)
    }
}

impl fmt::Display for PlayerVolume {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}%", self.0)
    }
}
