//! Traces a SID's voices and samples.

use super::Waveform;
use super::samples::SampleTracer;
use super::trace::{ChipTracer, TracePoint, TracedChannel, VoiceTrace};
use crate::chips::sid::register::{VOICES, VOLUME};
use crate::listen::{Follower, RegisterUse};
use crate::log::Write;
use crate::pitch;
use crate::time::{Clock, Cycle, Hertz, Seconds};

/// A driver's writes to one voice come within this time, and what lies between them is not heard.
const BURST: Cycle = Cycle(2_500);
/// How often the envelopes are looked at.
const LOOK: Cycle = Cycle(5_000);
/// BASIC may take this long between the two bytes of a frequency.
const BETWEEN_BYTES: Cycle = Cycle(60_000);
/// Samples shake the volume, so the voices are judged by its highest value in about this time.
const VOLUME_HOLD: Cycle = Cycle(15_000);
/// Below this a voice only ticks.
const LOWEST: Hertz = Hertz(15.0);

/// The writes to a voice that have yet to be traced.
#[derive(Clone, Copy)]
struct VoiceWrites {
    start: Cycle,
    strikes: bool,
    /// The registers of the frequency that were written, a bit for each.
    pitch_registers: u32,
}

#[derive(Default)]
struct TracedVoice {
    trace: VoiceTrace,
    burst: Option<VoiceWrites>,
    /// The last burst, if it wrote only one byte of the frequency.
    half_written: Option<VoiceWrites>,
}

pub struct SidTracer {
    chip: Follower,
    voices: [TracedVoice; VOICES],
    samples: SampleTracer,
    /// The machine's clock, which gives times.
    clock: Clock,
    /// The clock that the tune was written for, which gives pitches.
    written: Clock,
    origin: Cycle,
    next_look: Cycle,
    volume: u8,
    volume_at: Cycle,
}

impl SidTracer {
    pub fn new(chip: Follower, clock: Clock, written: Clock, origin: Cycle) -> Self {
        Self {
            chip,
            voices: Default::default(),
            samples: SampleTracer::new(clock, written),
            clock,
            written,
            origin,
            next_look: origin,
            volume: 0,
            volume_at: origin,
        }
    }

    fn advance_to(&mut self, now: Cycle) {
        loop {
            let bursts = self.voices.iter().filter_map(|voice| voice.burst);
            let due = (bursts.map(|burst| burst.start + BURST)).fold(self.next_look, Cycle::min);
            if due > now {
                return;
            }
            self.chip.advance_to(due);
            self.hold_volume(due);
            let looks = due == self.next_look;
            for voice in 0..VOICES {
                match self.voices[voice].burst {
                    Some(burst) if burst.start + BURST <= due => self.settle(voice, burst),
                    None if looks => {
                        let point = self.point(voice, due);
                        self.voices[voice].trace.push(point);
                    }
                    _ => {}
                }
            }
            if looks {
                self.next_look += LOOK;
            }
        }
    }

    fn hold_volume(&mut self, now: Cycle) {
        if self.chip.volume() >= self.volume || now > self.volume_at + VOLUME_HOLD {
            (self.volume, self.volume_at) = (self.chip.volume(), now);
        }
    }

    fn settle(&mut self, index: usize, burst: VoiceWrites) {
        let point = TracePoint {
            is_struck: burst.strikes,
            ..self.point(index, burst.start)
        };
        let writes_one_byte = burst.pitch_registers.is_power_of_two();
        let first_half = self.voices[index].half_written.filter(|first| {
            writes_one_byte
                && first.pitch_registers != burst.pitch_registers
                && burst.start <= first.start + BETWEEN_BYTES
        });
        let since = first_half.map(|first| self.seconds(first.start));
        let voice = &mut self.voices[index];
        if let Some(since) = since {
            voice.trace.amend_pitch(since, point.pitch);
        }
        if burst.pitch_registers != 0 {
            voice.half_written = (since.is_none() && writes_one_byte).then_some(burst);
        }
        voice.trace.push(point);
        voice.burst = None;
    }

    fn point(&self, voice: usize, at: Cycle) -> TracePoint {
        let sound = self.chip.sound(voice, self.written);
        let hertz = sound
            .hertz
            .filter(|&hertz| hertz >= LOWEST || sound.waveform == Waveform::Noise);
        TracePoint {
            at: self.seconds(at),
            pitch: hertz.map(pitch::height),
            waveform: sound.waveform,
            envelope: sound.envelope,
            level: sound.level * f32::from(self.volume) / f32::from(VOLUME),
            is_held: sound.is_held,
            is_struck: false,
        }
    }

    fn elapsed(&self, at: Cycle) -> Cycle {
        at.max(self.origin) - self.origin
    }

    fn seconds(&self, at: Cycle) -> Seconds {
        self.clock.seconds(self.elapsed(at))
    }
}

impl ChipTracer for SidTracer {
    fn hear(&mut self, write: &Write) {
        self.advance_to(write.cycle);
        let outcome = self.chip.write(write);
        let (voice, pitch_register) = match outcome.role {
            RegisterUse::Pitch { voice } => (voice, 1 << write.register),
            RegisterUse::Gate { voice, .. } if outcome.changes => (voice, 0),
            RegisterUse::Volume => {
                self.hold_volume(write.cycle);
                let level = f32::from(self.chip.volume()) / f32::from(VOLUME);
                return self.samples.hear(self.elapsed(write.cycle), level);
            }
            _ => return,
        };
        let burst = self.voices[voice].burst.get_or_insert(VoiceWrites {
            start: write.cycle,
            strikes: false,
            pitch_registers: 0,
        });
        burst.pitch_registers |= pitch_register;
        if outcome.strikes.is_some() && !burst.strikes {
            (burst.start, burst.strikes) = (write.cycle, true);
        }
    }

    fn finish(mut self: Box<Self>, end: Cycle) -> Vec<TracedChannel> {
        self.advance_to(end);
        let channel = |trace, is_samples| TracedChannel {
            trace,
            name: None,
            is_samples,
        };
        let samples = self.samples.finish(end.max(self.origin) - self.origin);
        let voices = self.voices.map(|voice| channel(voice.trace, false));
        voices.into_iter().chain([channel(samples, true)]).collect()
    }
}
