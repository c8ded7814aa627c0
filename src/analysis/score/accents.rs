//! What makes one moment stronger than another: long notes, the bass, new harmony and repeats.

use std::collections::{BTreeMap, HashMap};

use super::Sound;
use super::pulse::{Pulse, STEPS};

/// A note of this many seconds has an ordinary weight.
const ORDINARY: f64 = 0.25;
const LONGEST: f64 = 2.0;
/// The strokes by which a tune's opening is known again.
const OPENING: usize = 20;

/// A note, a chord or a drum of one voice, in steps of the pulse.
struct Stroke {
    voice: usize,
    step: i64,
    /// Until the voice's next stroke, unless a rest comes well before that.
    length: i64,
    /// The lowest first. A drum has none.
    keys: Vec<u8>,
}

pub struct Accents {
    strokes: Vec<Stroke>,
    by_place: BTreeMap<(i64, usize), usize>,
    /// The weight of all that starts at each step.
    pub weights: BTreeMap<i64, f64>,
    pub first: i64,
    pub last: i64,
}

impl Accents {
    pub fn of(sounds: &[Sound], pulse: &Pulse) -> Self {
        let step_at = |time| pulse.step_at(time).round() as i64;
        let mut strokes: Vec<Stroke> = Vec::new();
        let mut latest: HashMap<usize, usize> = HashMap::new();
        for sound in sounds {
            let (voice, step) = (sound.voice, step_at(sound.start.0));
            let keys = Vec::from_iter(sound.notes.iter().map(|note| note.0));
            if let Some(before) = latest.get(&voice).map(|&index| &mut strokes[index]) {
                if before.step == step {
                    before.keys.extend(keys);
                    before.keys.sort_unstable();
                    continue;
                }
                before.length = before.length.min(step - before.step);
            }
            latest.insert(voice, strokes.len());
            let length = 2 * (step_at(sound.end.0) - step).max(1);
            strokes.push(Stroke {
                voice,
                step,
                length,
                keys,
            });
        }
        let mut keys: Vec<_> = strokes.iter().filter_map(|it| it.keys.first()).collect();
        keys.sort_unstable();
        let key_at = |share: usize| keys.get(keys.len() / share).map_or(0.0, |&&key| key.into());
        let (bass, middle): (f64, f64) = (key_at(8), key_at(2));
        let mut weights = BTreeMap::new();
        for stroke in &strokes {
            let seconds = stroke.length as f64 / STEPS as f64 * pulse.period;
            let depth = stroke.keys.first().map_or(0.0, |&key| {
                ((middle - f64::from(key)) / (middle - bass).max(5.0)).clamp(0.0, 1.3)
            });
            let weight = (seconds.min(LONGEST) / ORDINARY).ln_1p() * (1.0 + 2.2 * depth);
            *weights.entry(stroke.step).or_default() +=
                if stroke.keys.is_empty() { 0.3 } else { weight };
        }
        let places = strokes.iter().map(|stroke| (stroke.step, stroke.voice));
        Self {
            by_place: places.zip(0..).collect(),
            first: strokes.first().map_or(0, |stroke| stroke.step),
            last: strokes.last().map_or(0, |stroke| stroke.step),
            strokes,
            weights,
        }
    }

    /// The weight at each step of a cycle of `period` steps, summed over the tune.
    pub fn folded(&self, period: i64) -> Vec<f64> {
        let mut sums = vec![0.0; period as usize];
        for (step, weight) in &self.weights {
            sums[step.rem_euclid(period) as usize] += weight;
        }
        sums
    }

    /// From 0 to 1: how much of the tune comes again `lag` steps later, if it is long enough to say.
    pub fn likeness(&self, lag: i64) -> Option<f64> {
        let early = (self.strokes.iter()).take_while(|stroke| stroke.step + lag <= self.last);
        let alike = early.map(|stroke| {
            let later = self.by_place.get(&(stroke.step + lag, stroke.voice));
            later.map_or(0.0, |&index| {
                let later = &self.strokes[index];
                let same_length = (later.length - stroke.length).abs() <= 1 + stroke.length / 6;
                0.3 + 0.35 * f64::from(same_length) + 0.35 * f64::from(later.keys == stroke.keys)
            })
        });
        (2 * (self.last - self.first) >= 3 * lag).then(|| mean(alike))
    }

    /// How strongly weight at one step goes with weight `lag` steps later.
    pub fn resonance(&self, lag: i64) -> f64 {
        let pairs = self.weights.iter();
        pairs
            .filter_map(|(step, weight)| Some(weight * self.weights.get(&(step + lag))?))
            .sum()
    }

    /// The steps after which the tune first starts again from the top, note for note.
    pub fn restart(&self) -> Option<i64> {
        let opening = self.strokes.get(..OPENING)?;
        let mut lags = self.weights.keys().skip(1).map(|step| step - self.first);
        lags.find(|lag| {
            opening.iter().all(|stroke| {
                let later = self.by_place.get(&(stroke.step + lag, stroke.voice));
                later.is_some_and(|&later| self.strokes[later].keys == stroke.keys)
            })
        })
    }

    fn strokes_at(&self, step: i64) -> impl Iterator<Item = &Stroke> {
        let places = self.by_place.range((step, 0)..(step + 1, 0));
        places
            .map(|(_, &index)| &self.strokes[index])
            .filter(|stroke| !stroke.keys.is_empty())
    }

    /// How like a downbeat each beat from `start` is, in standard deviations.
    pub fn downbeats(&self, start: i64, beat: i64) -> Vec<f64> {
        let count = ((self.last - start) / beat + 1).max(1);
        let steps = (0..count).map(|index| start + index * beat);
        let weights = steps
            .clone()
            .map(|step| self.weights.get(&step).copied().unwrap_or(0.0));
        let lengths = steps.clone().map(|step| {
            let top = self
                .strokes_at(step)
                .max_by_key(|stroke| stroke.keys.last());
            top.map_or(0.0, |stroke| stroke.length.min(2 * beat) as f64)
        });
        // A note that is longer than the one before it is an arrival.
        let arrivals = steps.map(|step| {
            let before = self
                .weights
                .range(..step)
                .next_back()
                .map_or(beat, |(at, _)| step - at);
            let after = self
                .weights
                .range(step + 1..)
                .next()
                .map_or(beat, |(at, _)| at - step);
            let is_struck = self.weights.contains_key(&step);
            f64::from(is_struck) * (after as f64 / before as f64).ln().clamp(-1.0, 1.5)
        });
        // Of these cues, a change of harmony is by far the most to be trusted.
        let cues = [
            (0.06, standardised(weights.collect())),
            (0.18, standardised(lengths.collect())),
            (
                0.88,
                standardised(self.changes(start, beat, count as usize)),
            ),
            (0.12, standardised(arrivals.collect())),
        ];
        let sum = |index: usize| {
            cues.iter()
                .map(|(trust, cue): &(f64, Vec<f64>)| trust * cue[index])
                .sum()
        };
        (0..count as usize).map(sum).collect()
    }

    /// How far the harmony after each beat is from that before it.
    fn changes(&self, start: i64, beat: i64, count: usize) -> Vec<f64> {
        let mut harmonies = vec![[0.0; 12]; count];
        for stroke in &self.strokes {
            let (from, to) = (stroke.step - start, stroke.step + stroke.length - start);
            for index in from.max(0) / beat..(to / beat + 1).min(count as i64) {
                let held = (to.min((index + 1) * beat) - from.max(index * beat)).max(0);
                for key in &stroke.keys {
                    harmonies[index as usize][usize::from(key % 12)] += held as f64;
                }
            }
        }
        let harmony = |from: usize, to: usize| -> [f64; 12] {
            let beats = &harmonies[from..to.min(count)];
            std::array::from_fn(|class| beats.iter().map(|beat| beat[class]).sum())
        };
        let change = |index: usize| {
            let over = |beats| {
                let before = harmony(index.saturating_sub(beats), index);
                distance(&before, &harmony(index, index + beats))
            };
            over(1) + 0.77 * over(2)
        };
        (0..count).map(change).collect()
    }
}

/// From 0 for the same notes to 1 for none in common. Silence is halfway from anything.
fn distance(a: &[f64; 12], b: &[f64; 12]) -> f64 {
    let dot = |a: &[f64; 12], b: &[f64; 12]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let scale = (dot(a, a) * dot(b, b)).sqrt();
    if scale > 0.0 {
        1.0 - dot(a, b) / scale
    } else {
        0.5
    }
}

/// Differences that are small beside the values themselves stay small.
fn standardised(values: Vec<f64>) -> Vec<f64> {
    let centre = mean(values.iter().copied());
    let deviation = mean(values.iter().map(|value| (value - centre).powi(2))).sqrt();
    let scale = deviation.max(0.2 * centre).max(f64::EPSILON);
    values
        .iter()
        .map(|value| (value - centre) / scale)
        .collect()
}

/// 0 for no values.
pub fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f64::max(count, 1.0)
}
