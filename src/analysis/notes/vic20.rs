//! Traces the VIC-20's voices.

use super::Waveform;
use super::trace::{ChipTracer, TracePoint, TracedChannel, VoiceTrace};
use crate::chips::vic20::{VOICE_NAMES, VOICES, VOLUME};
use crate::listen::Follower;
use crate::log::Write;
use crate::pitch;
use crate::time::{Cents, Clock, Cycle};

/// Machine code's writes come within this time, and what lies between them is not heard.
const BURST: Cycle = Cycle(1_000);
/// With no envelopes, a program strikes a fading note again by raising the volume this much.
const ACCENT: u8 = 5;
/// Drums are told by the pitch of a SID's oscillator, whose noise centres two octaves above it.
const NOISE_OCTAVES: Cents = Cents(2400.0);

/// The writes that have yet to be traced.
struct ChipWrites {
    start: Cycle,
    before: Follower,
    /// The voices that were switched on.
    opened: [bool; VOICES],
}

pub struct Vic20Tracer {
    chip: Follower,
    traces: [VoiceTrace; VOICES],
    burst: Option<ChipWrites>,
    /// The machine's clock, which gives times.
    clock: Clock,
    /// The clock that the tune was written for, which gives pitches.
    written: Clock,
    origin: Cycle,
}

impl Vic20Tracer {
    pub fn new(chip: Follower, clock: Clock, written: Clock, origin: Cycle) -> Self {
        Self {
            chip,
            traces: Default::default(),
            burst: None,
            clock,
            written,
            origin,
        }
    }

    fn settle(&mut self, burst: ChipWrites) {
        let at = self
            .clock
            .seconds(burst.start.max(self.origin) - self.origin);
        let is_accented = self.chip.volume() >= burst.before.volume() + ACCENT;
        for (voice, trace) in self.traces.iter_mut().enumerate() {
            let sounds = |chip: &Follower| chip.setting(voice).is_held && chip.volume() > 0;
            if !sounds(&self.chip) {
                trace.push(TracePoint {
                    at,
                    ..TracePoint::default()
                });
                continue;
            }
            let sound = self.chip.sound(voice, self.written);
            let shift = match sound.waveform {
                Waveform::Noise => NOISE_OCTAVES,
                _ => Cents(0.0),
            };
            trace.push(TracePoint {
                at,
                pitch: sound.hertz.map(|hertz| pitch::height(hertz) - shift),
                waveform: sound.waveform,
                envelope: sound.envelope,
                level: f32::from(self.chip.volume()) / f32::from(VOLUME),
                is_held: true,
                is_struck: sounds(&burst.before) && (burst.opened[voice] || is_accented),
            });
        }
    }
}

impl ChipTracer for Vic20Tracer {
    fn hear(&mut self, write: &Write) {
        if let Some(burst) = self
            .burst
            .take_if(|burst| write.cycle >= burst.start + BURST)
        {
            self.settle(burst);
        }
        let before = self.chip.clone();
        let outcome = self.chip.write(write);
        if !outcome.changes {
            return;
        }
        // The follower takes each new pitch for a strike, but here that may be a step of a slide.
        let opened = outcome
            .strikes
            .filter(|&voice| !before.setting(voice).is_held);
        let burst = self.burst.get_or_insert(ChipWrites {
            start: write.cycle,
            before,
            opened: [false; VOICES],
        });
        if let Some(voice) = opened {
            burst.opened[voice] = true;
        }
    }

    fn finish(mut self: Box<Self>, _end: Cycle) -> Vec<TracedChannel> {
        if let Some(burst) = self.burst.take() {
            self.settle(burst);
        }
        let channel = |(trace, name)| TracedChannel {
            trace,
            name: Some(name),
            is_samples: false,
        };
        self.traces
            .into_iter()
            .zip(VOICE_NAMES)
            .map(channel)
            .collect()
    }
}
