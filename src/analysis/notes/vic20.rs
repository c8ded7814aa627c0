//! Follows the VIC-20's sound registers, and traces its voices.

use super::Waveform;
use super::trace::{ChipTracer, TracePoint, TracedChannel, VoiceTrace};
use crate::chips::vic20::{self, ENABLE, NOISE, SoundRegisters, VOICE_NAMES, VOICES, VOLUME};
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
    before: SoundRegisters,
    /// The voices that were switched on.
    opened: [bool; VOICES],
}

pub struct Vic20Tracer {
    registers: SoundRegisters,
    traces: [VoiceTrace; VOICES],
    burst: Option<ChipWrites>,
    /// The machine's clock, which gives times.
    clock: Clock,
    /// The clock that the tune was written for, which gives pitches.
    written: Clock,
    origin: Cycle,
}

impl Vic20Tracer {
    pub fn new(clock: Clock, written: Clock, origin: Cycle) -> Self {
        Self {
            registers: SoundRegisters::default(),
            traces: Default::default(),
            burst: None,
            clock,
            written,
            origin,
        }
    }

    fn settle(
        &mut self,
        ChipWrites {
            start,
            before,
            opened,
        }: ChipWrites,
    ) {
        let (now, at) = (self.registers, start.max(self.origin) - self.origin);
        let is_accented = now.volume() >= before.volume() + ACCENT;
        for (voice, trace) in self.traces.iter_mut().enumerate() {
            let sounds =
                |registers: SoundRegisters| registers.is_on(voice) && registers.volume() > 0;
            let (waveform, shift) = match voice {
                NOISE => (Waveform::Noise, NOISE_OCTAVES),
                _ => (Waveform::Pulse, Cents(0.0)),
            };
            let tone = TracePoint {
                pitch: Some(pitch::height(now.hertz(voice, self.written)) - shift),
                waveform,
                level: f32::from(now.volume()) / f32::from(VOLUME),
                is_held: true,
                is_struck: sounds(before) && (opened[voice] || is_accented),
                ..TracePoint::default()
            };
            trace.push(TracePoint {
                at: self.clock.seconds(at),
                ..if sounds(now) {
                    tone
                } else {
                    TracePoint::default()
                }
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
        let before = self.registers;
        let changed = self.registers.set(write.register, write.value);
        if changed == 0 {
            return;
        }
        let burst = self.burst.get_or_insert(ChipWrites {
            start: write.cycle,
            before,
            opened: [false; VOICES],
        });
        if let Some(voice) = vic20::voice_of(write.register) {
            burst.opened[voice] |= changed & write.value & ENABLE != 0;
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
