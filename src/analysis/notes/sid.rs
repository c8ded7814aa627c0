//! Follows a SID's registers, and traces its voices and samples.

use super::Waveform;
use super::samples::SampleTracer;
use super::trace::{ChipTracer, TracePoint, TracedChannel, VoiceTrace};
use crate::chips::sid::register::{self, VOICES};
use crate::listen::SidState;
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

/// The release rate's bits of its register.
const RELEASE: u8 = 0x0F;

/// The writes to a voice that have yet to be traced.
#[derive(Clone, Copy)]
struct VoiceWrites {
    start: Cycle,
    strikes: bool,
    /// Whether the low and the high byte of the frequency were written.
    bytes: [bool; 2],
}

#[derive(Default)]
struct TracedVoice {
    trace: VoiceTrace,
    burst: Option<VoiceWrites>,
    /// The last burst, if it wrote only one byte of the frequency.
    half_written: Option<VoiceWrites>,
}

pub struct SidTracer {
    state: SidState,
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
    pub fn new(clock: Clock, written: Clock, origin: Cycle) -> Self {
        Self {
            state: SidState::default(),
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
            self.state.advance_to(due);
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
        if self.state.volume() >= self.volume || now > self.volume_at + VOLUME_HOLD {
            (self.volume, self.volume_at) = (self.state.volume(), now);
        }
    }

    fn settle(&mut self, index: usize, burst: VoiceWrites) {
        let point = TracePoint {
            is_struck: burst.strikes,
            ..self.point(index, burst.start)
        };
        let first_half = self.voices[index].half_written.filter(|first| {
            first.bytes == burst.bytes.map(|byte| !byte)
                && burst.start <= first.start + BETWEEN_BYTES
        });
        let since = first_half.map(|first| self.seconds(first.start));
        let voice = &mut self.voices[index];
        if let Some(since) = since {
            voice.trace.amend_pitch(since, point.pitch);
        }
        if burst.bytes != [false; 2] {
            voice.half_written = (since.is_none() && burst.bytes != [true; 2]).then_some(burst);
        }
        voice.trace.push(point);
        voice.burst = None;
    }

    fn point(&self, voice: usize, at: Cycle) -> TracePoint {
        let control = self.state.control(voice);
        let (hertz, waveform) = (
            self.state.frequency(voice).hertz(self.written),
            waveform(control),
        );
        let runs = self.state.oscillates(voice)
            && hertz.0 > 0.0
            && (hertz >= LOWEST || waveform == Waveform::Noise);
        let is_heard = self.state.reaches_output(voice) && !self.state.is_flat(voice);
        let gain = f32::from(self.volume * u8::from(is_heard)) / f32::from(register::VOLUME);
        TracePoint {
            at: self.seconds(at),
            pitch: runs.then(|| pitch::height(hertz)),
            waveform,
            envelope: u16::from_be_bytes([
                self.state.of_voice(voice, register::ATTACK_DECAY),
                self.state.of_voice(voice, register::SUSTAIN_RELEASE) & RELEASE,
            ]),
            level: gain * f32::from(self.state.level(voice)) / f32::from(u8::MAX),
            is_held: control & register::GATE != 0,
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
        let changed = self.state.write(write);
        if write.register == register::MODE_VOLUME {
            self.hold_volume(write.cycle);
            let level = f32::from(self.state.volume()) / f32::from(register::VOLUME);
            self.samples.hear(self.elapsed(write.cycle), level);
        }
        let Some((voice, offset)) = register::of_voice(write.register) else {
            return;
        };
        let is_frequency = offset <= register::FREQUENCY_HIGH;
        if is_frequency || (offset == register::CONTROL && changed != 0) {
            let burst = self.voices[voice].burst.get_or_insert(VoiceWrites {
                start: write.cycle,
                strikes: false,
                bytes: [false; 2],
            });
            if is_frequency {
                burst.bytes[usize::from(offset)] = true;
            } else if !burst.strikes && changed & write.value & register::GATE != 0 {
                (burst.start, burst.strikes) = (write.cycle, true);
            }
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

fn waveform(control: u8) -> Waveform {
    let has = |bits| control & bits == bits;
    if has(register::NOISE) {
        Waveform::Noise
    } else if has(register::TRIANGLE | register::RING) {
        Waveform::Metallic
    } else if has(register::PULSE) {
        Waveform::Pulse
    } else if has(register::SAWTOOTH) {
        Waveform::Sawtooth
    } else {
        Waveform::Triangle
    }
}
