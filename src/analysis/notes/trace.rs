//! What a voice does over time, in terms that suit any sound chip.

use super::Waveform;
use crate::log::Write;
use crate::time::{Cents, Cycle, Seconds};

/// Turns the writes to one chip into traces.
pub trait ChipTracer {
    fn hear(&mut self, write: &Write);

    /// The traces, in the order in which `--mute` counts.
    fn finish(self: Box<Self>, end: Cycle) -> Vec<TracedChannel>;
}

pub struct TracedChannel {
    pub trace: VoiceTrace,
    /// The voice's name, where the chip has more than a number for it.
    pub name: Option<&'static str>,
    pub is_samples: bool,
}

/// A voice's state, which holds until the next point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TracePoint {
    pub at: Seconds,
    /// Above MIDI's note 0, on the machine that the tune was written for. `None` is a rest.
    pub pitch: Option<Cents>,
    pub waveform: Waveform,
    /// As in [`super::Patch`].
    pub envelope: u16,
    /// Amplitude, from 0 to 1.
    pub level: f32,
    /// Whether the note has yet to be let go. On a chip with no gate, whether it sounds.
    pub is_held: bool,
    /// Whether an attack begins here. After a rest, a held note needs none.
    pub is_struck: bool,
}

/// A level is kept once it has changed by this factor, which is 2 dB.
const LEVEL_GRAIN: f32 = 1.26;

/// The points at which a voice changes.
#[derive(Clone, Debug, Default)]
pub struct VoiceTrace {
    pub points: Vec<TracePoint>,
}

impl VoiceTrace {
    pub fn push(&mut self, point: TracePoint) {
        let last = self.points.last().copied().unwrap_or_default();
        let (softer, louder) = (last.level.min(point.level), last.level.max(point.level));
        let is_news = point.is_struck
            || louder > softer * LEVEL_GRAIN
            || (point.pitch, point.waveform, point.is_held)
                != (last.pitch, last.waveform, last.is_held);
        if is_news {
            self.points.push(point);
        }
    }

    /// Gives the points from `since` on the pitch that a half-written frequency was on its way to.
    pub fn amend_pitch(&mut self, since: Seconds, pitch: Option<Cents>) {
        let recent = self.points.iter_mut().rev();
        for point in recent.take_while(|point| point.at >= since) {
            point.pitch = pitch;
        }
    }

    /// Each point with the time at which it gives way.
    pub fn spans(&self, end: Seconds) -> impl Iterator<Item = (&TracePoint, Seconds)> {
        let ends = self.points.iter().skip(1).map(|point| point.at);
        self.points.iter().zip(ends.chain([end]))
    }
}
