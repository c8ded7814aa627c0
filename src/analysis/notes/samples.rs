//! Traces samples that are played through a volume register.
//!
//! A timer sets the rate of the writes, and the waveform repeats after so many of them. A change of
//! rate or a rise in level starts a sound, and the period of what is written gives its pitch.

use super::Waveform;
use super::trace::{Point, Trace};
use crate::pitch;
use crate::time::{Cents, Clock, Cycle, Hertz};

/// The writes are read off at this interval, near 8 kHz.
const GRAIN: u64 = 128;
/// Grains between two frames, about 10 ms,
const HOP: usize = 80;
/// and the periods that are looked for, from about 1300 Hz down to 33 Hz.
const SHORTEST_PERIOD: usize = 6;
const LONGEST_PERIOD: usize = 240;
/// A frame compares this many grains with those a period later.
const WINDOW: usize = 240;
/// A frame with fewer changes than this holds no sample, only changes of volume.
const FEWEST_CHANGES: usize = 3;
/// A waveform repeats if it differs from itself by less than this share of the usual difference.
const APERIODICITY: f32 = 0.4;
/// The shortest period is taken that is within this of the best.
const NEARLY_BEST: f32 = 0.08;
/// Rates that differ by this factor, half a semitone, belong to different notes.
const OTHER_RATE: f64 = 1.03;
/// A level that rises by this factor is an attack.
const ATTACK: f32 = 1.8;
/// The frames in the shortest sound, and in the median that steadies a pitch.
const SHORTEST_SOUND: usize = 4;
const STEADYING: usize = 9;
/// The standard deviation of a sample at full level.
const FULL_LEVEL: f32 = 0.35;

#[derive(Clone, Copy)]
struct Frame {
    /// Counted in hops.
    number: u64,
    /// Cycles between writes.
    interval: f64,
    level: f32,
    pitch: Option<Cents>,
    /// How often the waveform crosses its mean.
    brightness: Hertz,
}

pub struct Recorder {
    clock: Clock,
    written: Clock,
    value: f32,
    /// From the start of the next frame.
    grains: Vec<f32>,
    writes: Vec<Cycle>,
    next_frame: u64,
    frames: Vec<Frame>,
}

impl Recorder {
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
            if self.grains.len() == WINDOW + LONGEST_PERIOD + 1 {
                self.take_frame();
            }
        }
        self.value = value;
        self.writes.push(at);
    }

    fn take_frame(&mut self) {
        let end = start_of(self.next_frame + 1);
        let writes = self.writes.partition_point(|&write| write < end);
        let changes = self.grains[..=HOP].windows(2).filter(|it| it[0] != it[1]);
        if changes.count() >= FEWEST_CHANGES && writes >= FEWEST_CHANGES {
            let near = &self.grains[..2 * HOP];
            let mean = near.iter().sum::<f32>() / near.len() as f32;
            let power = near.iter().map(|it| (it - mean).powi(2)).sum::<f32>() / near.len() as f32;
            let crossings = near.windows(2).filter(|it| it[0] < mean && it[1] >= mean);
            let hertz = |grains: f64| Hertz(self.written.hertz().0 / (grains * GRAIN as f64));
            let span = self.writes[writes - 1] - self.writes[0];
            self.frames.push(Frame {
                number: self.next_frame,
                interval: span.0 as f64 / (writes - 1) as f64,
                level: (power.sqrt() / FULL_LEVEL).min(1.0),
                pitch: period(&self.grains).map(|period| pitch::height(hertz(period))),
                brightness: hertz(near.len() as f64 / crossings.count().max(1) as f64),
            });
        }
        self.grains.drain(..HOP);
        self.writes.drain(..writes);
        self.next_frame += 1;
    }

    pub fn finish(mut self, end: Cycle) -> Trace {
        self.hear(end, self.value);
        let mut trace = Trace::default();
        for run in self.frames.chunk_by(|a, b| a.number + 1 == b.number) {
            let mut rest = run;
            while rest.len() >= SHORTEST_SOUND {
                let (sound, later) = rest.split_at(extent(rest));
                self.trace_sound(sound, &mut trace);
                rest = later;
            }
            trace.push(Point {
                at: self.clock.seconds(start_of(run[run.len() - 1].number + 1)),
                ..Point::default()
            });
        }
        trace
    }

    fn trace_sound(&self, frames: &[Frame], trace: &mut Trace) {
        let pitched = frames.iter().filter(|frame| frame.pitch.is_some());
        let is_tone = pitched.count() * 2 >= frames.len();
        let brightness = median(frames.iter().map(|frame| frame.brightness.0));
        let mut pitch = median(frames.iter().filter_map(|frame| Some(frame.pitch?.0)));
        for (index, frame) in frames.iter().enumerate() {
            let first = index.saturating_sub(STEADYING / 2);
            let first = first.min(frames.len().saturating_sub(STEADYING + SHORTEST_SOUND));
            let around = frames[first..].iter().take(STEADYING);
            let local = median(around.filter_map(|frame| Some(frame.pitch?.0)));
            pitch = match (pitch, local) {
                (Some(held), Some(local)) if !is_harmonic(Cents(local - held)) => Some(local),
                _ => pitch,
            };
            trace.push(Point {
                at: self.clock.seconds(start_of(frame.number)),
                pitch: if is_tone {
                    pitch.map(Cents)
                } else {
                    brightness.map(|hertz| pitch::height(Hertz(hertz)))
                },
                waveform: if is_tone {
                    Waveform::Sample
                } else {
                    Waveform::Noise
                },
                level: frame.level,
                is_held: true,
                is_struck: index == 0,
            });
        }
    }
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
fn extent(frames: &[Frame]) -> usize {
    let usual = |frames: &[Frame]| median(frames.iter().map(|it| it.interval)).unwrap_or(1.0);
    let rate = usual(&frames[..SHORTEST_SOUND]);
    let differs = |frame: &Frame| (frame.interval / rate).ln().abs() > OTHER_RATE.ln();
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

/// In grains, by the normalised difference function of de Cheveigné and Kawahara's YIN.
fn period(grains: &[f32]) -> Option<f64> {
    let mut differences = [1.0; LONGEST_PERIOD + 1];
    let mut total = 0.0;
    for (lag, slot) in differences.iter_mut().enumerate().skip(1) {
        let pairs = grains[..WINDOW].iter().zip(&grains[lag..]);
        let difference: f32 = pairs.map(|(a, b)| (a - b) * (a - b)).sum();
        total += difference;
        *slot = difference * lag as f32 / total.max(f32::EPSILON);
    }
    let lags = SHORTEST_PERIOD..LONGEST_PERIOD;
    let best = differences[lags.clone()]
        .iter()
        .copied()
        .fold(1.0, f32::min);
    let lag = lags.into_iter().find(|&lag| {
        differences[lag] <= (best + NEARLY_BEST).min(APERIODICITY)
            && differences[lag] <= differences[lag + 1]
    })?;
    let [before, at, after] = [lag - 1, lag, lag + 1].map(|lag| f64::from(differences[lag]));
    let shift = (before - after) / (2.0 * (before - 2.0 * at + after)).max(f64::EPSILON);
    Some(lag as f64 + shift.clamp(-0.5, 0.5))
}
