//! Traces samples that are played through a volume register.
//!
//! A timer sets the rate of the writes, and the waveform repeats after so many of them. A change of
//! rate or a rise in level starts a sound, and the period of what is written gives its pitch.

use super::trace::{TracePoint, VoiceTrace};
use super::{Waveform, period};
use crate::pitch;
use crate::time::{Cents, Clock, Cycle, Hertz};

/// The writes are read off at this interval, near 8 kHz.
const GRAIN: u64 = 128;
/// Grains between two frames, about 10 ms.
const HOP: usize = 80;
/// A frame with fewer changes than this holds no sample, only changes of volume.
const FEWEST_CHANGES: usize = 3;
/// Rates that differ by this factor, half a semitone, belong to different notes.
const OTHER_RATE: f64 = 1.03;
/// Interrupts come late by up to this share of their interval.
const JITTER: f64 = 0.4;
/// Two sounds are one sample if, over so many writes, they are this alike in level and brightness.
const OPENING_WRITES: f64 = 300.0;
const ALIKE: f64 = 0.15;
/// How many sounds away the same sample is looked for.
const NEIGHBOURS: usize = 8;
/// A level that rises by this factor is an attack.
const ATTACK: f32 = 1.8;
/// The frames in the shortest sound, and in the median that steadies a pitch.
const SHORTEST_SOUND: usize = 4;
const STEADYING: usize = 9;
/// The standard deviation of a sample at full level.
const FULL_LEVEL: f32 = 0.35;

#[derive(Clone, Copy)]
struct SampleFrame {
    /// Counted in hops.
    number: u64,
    /// Cycles between writes.
    interval: f64,
    level: f32,
    pitch: Option<Cents>,
    /// How often the waveform crosses its mean.
    brightness: Hertz,
}

pub struct SampleTracer {
    clock: Clock,
    written: Clock,
    value: f32,
    /// From the start of the next frame.
    grains: Vec<f32>,
    writes: Vec<Cycle>,
    next_frame: u64,
    frames: Vec<SampleFrame>,
}

impl SampleTracer {
    pub fn new(clock: Clock, written: Clock) -> Self {
        Self {
            clock,
            written,
            value: 0.0,
            grains: Vec::new(),
            writes: Vec::new(),
            next_frame: 0,
            frames: Vec::new(),
        }
    }

    /// Takes a value from 0 to 1, at a time since listening began.
    pub fn hear(&mut self, at: Cycle, value: f32) {
        while start_of(self.next_frame).0 + self.grains.len() as u64 * GRAIN < at.0 {
            self.grains.push(self.value);
            if self.grains.len() == period::SPAN {
                self.take_frame();
            }
        }
        self.value = value;
        self.writes.push(at);
    }

    fn take_frame(&mut self) {
        let end = start_of(self.next_frame + 1);
        let writes = self.writes.partition_point(|&write| write < end);
        let changes = self.grains[..=HOP]
            .windows(2)
            .filter(|pair| pair[0] != pair[1]);
        if changes.count() >= FEWEST_CHANGES && writes >= FEWEST_CHANGES {
            let near = &self.grains[..2 * HOP];
            let mean = near.iter().sum::<f32>() / near.len() as f32;
            let power =
                near.iter().map(|grain| (grain - mean).powi(2)).sum::<f32>() / near.len() as f32;
            let crossings = near
                .windows(2)
                .filter(|pair| pair[0] < mean && pair[1] >= mean);
            let hertz = |grains: f64| Hertz(self.written.hertz().0 / (grains * GRAIN as f64));
            // The music's own write of the volume, once a tick, must not count towards the rate.
            let gaps = || {
                self.writes
                    .windows(2)
                    .take(writes)
                    .map(|pair| (pair[1] - pair[0]).0 as f64)
            };
            let usual = median(gaps()).unwrap_or(1.0);
            let regular = gaps().filter(|gap| (gap / usual - 1.0).abs() < JITTER);
            self.frames.push(SampleFrame {
                number: self.next_frame,
                interval: mean_of(regular),
                level: (power.sqrt() / FULL_LEVEL).min(1.0),
                pitch: self
                    .grains
                    .first_chunk()
                    .and_then(period::of_root)
                    .map(|period| pitch::height(hertz(period))),
                brightness: hertz(near.len() as f64 / crossings.count().max(1) as f64),
            });
        }
        self.grains.drain(..HOP);
        self.writes.drain(..writes);
        self.next_frame += 1;
    }

    pub fn finish(mut self, end: Cycle) -> VoiceTrace {
        self.hear(end, self.value);
        let mut sounds = Vec::new();
        for mut run in self.frames.chunk_by(|a, b| a.number + 1 == b.number) {
            while run.len() >= SHORTEST_SOUND {
                let (frames, later) = run.split_at(extent(run));
                sounds.push(SamplePlay::of(frames));
                run = later;
            }
        }
        let mut trace = VoiceTrace::default();
        for (index, sound) in sounds.iter().enumerate() {
            let mut neighbours = (1..=NEIGHBOURS)
                .flat_map(|away| [index + away, index.wrapping_sub(away)])
                .filter_map(|other| sounds.get(other));
            let pitch = sound
                .pitch
                .or_else(|| neighbours.find_map(|other| sound.pitch_as(other)));
            self.trace_sound(sound, pitch, &mut trace);
        }
        trace
    }

    /// A mixer that plays at one rate changes note within a sound, so the pitch is followed through it.
    fn trace_sound(&self, sound: &SamplePlay, mut pitch: Option<Cents>, trace: &mut VoiceTrace) {
        let frames = sound.frames;
        let at = |number| self.clock.seconds(start_of(number));
        let brightness = mean_of(frames.iter().map(|frame| frame.brightness.0));
        // The last frames already hear the next sound.
        let clear = &frames[..frames.len() - SHORTEST_SOUND];
        for (index, frame) in frames.iter().enumerate() {
            let first = index.saturating_sub(STEADYING / 2);
            let local = clear.get(first..first + STEADYING).and_then(agreed_pitch);
            if let (Some(held), Some(local)) = (pitch, local)
                && !is_harmonic(local - held)
            {
                pitch = Some(local);
            }
            trace.push(TracePoint {
                at: at(frame.number),
                pitch: pitch.or(Some(pitch::height(Hertz(brightness)))),
                waveform: pitch.map_or(Waveform::Noise, |_| Waveform::Sample),
                envelope: 0,
                level: frame.level,
                is_held: true,
                is_struck: index == 0,
            });
        }
        trace.push(TracePoint {
            at: at(frames[frames.len() - 1].number + 1),
            ..TracePoint::default()
        });
    }
}

/// One playing of a sample.
struct SamplePlay<'a> {
    frames: &'a [SampleFrame],
    pitch: Option<Cents>,
    interval: f64,
    /// The level and the crossings for each write with which it opens, which no rate changes.
    opening: [f64; 2],
}

impl<'a> SamplePlay<'a> {
    fn of(frames: &'a [SampleFrame]) -> Self {
        let pitches = || frames.iter().filter_map(|frame| Some(frame.pitch?.0));
        let interval = usual_interval(frames);
        let count = (OPENING_WRITES * interval / start_of(1).0 as f64).ceil() as usize;
        let opening = || frames.iter().take(count);
        Self {
            frames,
            pitch: median(pitches())
                .map(Cents)
                .filter(|_| pitches().count() * 2 >= frames.len()),
            interval,
            opening: [
                mean_of(opening().map(|frame| frame.level.into())),
                mean_of(opening().map(|frame| frame.brightness.0 * interval)),
            ],
        }
    }

    /// A short note may be all attack. Its pitch is then known from a longer playing of the same sample.
    fn pitch_as(&self, other: &Self) -> Option<Cents> {
        let mut measures = self.opening.iter().zip(other.opening);
        let is_same = measures.all(|(own, other)| (own / other).ln().abs() < ALIKE);
        let faster = Hertz(1.0 / self.interval).cents_above(Hertz(1.0 / other.interval));
        Some(other.pitch.filter(|_| is_same)? + faster)
    }
}

/// The pitch that nearly all of the frames have.
fn agreed_pitch(frames: &[SampleFrame]) -> Option<Cents> {
    let pitches = || frames.iter().filter_map(|frame| frame.pitch);
    let middle = Cents(median(pitches().map(|pitch| pitch.0))?);
    let agreeing = pitches().filter(|&pitch| is_harmonic(pitch - middle));
    (agreeing.count() + 2 >= frames.len()).then_some(middle)
}

fn usual_interval(frames: &[SampleFrame]) -> f64 {
    median(frames.iter().map(|frame| frame.interval)).unwrap_or(1.0)
}

fn mean_of(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), it| (sum + it, count + 1.0));
    sum / f64::max(count, 1.0)
}

fn start_of(frame: u64) -> Cycle {
    Cycle(frame * HOP as u64 * GRAIN)
}

/// Whether two readings are of one note, of which one has caught an overtone.
fn is_harmonic(interval: Cents) -> bool {
    [0.0, 700.0, 1200.0, 1900.0, 2400.0]
        .iter()
        .any(|harmonic| (interval.abs().0 - harmonic).abs() < 60.0)
}

/// How many frames belong to the sound that the first one opens.
fn extent(frames: &[SampleFrame]) -> usize {
    let rate = usual_interval(&frames[..frames.len().min(2 * SHORTEST_SOUND)]);
    let differs = |frame: &SampleFrame| (frame.interval / rate).ln().abs() > OTHER_RATE.ln();
    (SHORTEST_SOUND..=frames.len() - SHORTEST_SOUND)
        .find(|&index| {
            let before = frames[index - 3..index].iter().map(|frame| frame.level);
            frames[index..index + SHORTEST_SOUND].iter().all(differs)
                || frames[index + 1].level > ATTACK * before.fold(0.0, f32::max)
        })
        .unwrap_or(frames.len())
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}
