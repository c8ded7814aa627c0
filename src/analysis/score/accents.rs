//! What makes one moment stronger than another: long notes, the bass, new harmony and repeats.

use std::collections::{BTreeMap, HashMap};

use super::Sound;
use super::pulse::{Pulse, STEPS};

/// A note of this many seconds has an ordinary weight.
const ORDINARY: f64 = 0.25;
const LONGEST: f64 = 2.0;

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
            let weight = (seconds.min(LONGEST) / ORDINARY).ln_1p() * (1.0 + 0.7 * depth);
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

    /// The lowest note that starts at a step.
    fn bass_at(&self, step: i64) -> Option<u8> {
        let strokes = self.by_place.range((step, 0)..(step + 1, 0));
        strokes
            .filter_map(|(_, &index)| self.strokes[index].keys.first().copied())
            .min()
    }

    /// How like a downbeat each beat from `start` is, in standard deviations.
    pub fn downbeats(&self, start: i64, beat: i64) -> Vec<f64> {
        let count = ((self.last - start) / beat + 1).max(1) as usize;
        let mut harmonies = vec![[0.0; 12]; count];
        for stroke in &self.strokes {
            let (from, to) = (stroke.step - start, stroke.step + stroke.length - start);
            for index in from / beat..(to / beat + 1).min(count as i64) {
                let held = to.min((index + 1) * beat) - from.max(index * beat);
                for key in &stroke.keys {
                    harmonies[index as usize][usize::from(key % 12)] += held as f64;
                }
            }
        }
        let harmony = |from: usize, to: usize| -> [f64; 12] {
            let beats = &harmonies[from..to.min(count)];
            std::array::from_fn(|class| beats.iter().map(|beat| beat[class]).sum())
        };
        let changes = (0..count).map(|index| {
            let over = |beats| {
                let before = harmony(index.saturating_sub(beats), index);
                distance(&before, &harmony(index, index + beats))
            };
            over(1) + over(2)
        });
        let weight = |index| self.weights.get(&(start + index as i64 * beat)).copied();
        let weights = standardised(
            (0..count)
                .map(|index| weight(index).unwrap_or(0.0))
                .collect(),
        );
        let changes = standardised(changes.collect());
        let basses =
            Vec::from_iter((0..count as i64).map(|index| self.bass_at(start + index * beat)));
        let dips = (0..count).map(|index| {
            let Some(bass) = basses[index] else {
                return 0.0;
            };
            let around = basses[index.saturating_sub(1)..count.min(index + 2)].iter();
            let above =
                |other: &Option<u8>| other.map_or(4.0, |other| f64::from(other) - f64::from(bass));
            around
                .map(|other| above(other).clamp(-4.0, 4.0))
                .sum::<f64>()
                / 4.0
        });
        (weights.iter().zip(changes).zip(dips))
            .map(|((weight, change), dip)| 0.45 * weight + 0.45 * change + 0.25 * dip)
            .collect()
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
