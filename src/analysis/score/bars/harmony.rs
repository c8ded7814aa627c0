//! The pitch classes that sound in any stretch of a tune.

use std::array;
use std::ops::Range;

use super::GridNote;

/// How long each pitch class sounds, from C up.
type Chroma = [f32; 12];

pub struct Harmony {
    first: i64,
    /// The sum over all steps before each step.
    totals: Vec<Chroma>,
}

/// The major or minor triad that holds most of a stretch.
pub struct Triad {
    pub root: u8,
    /// The share of the stretch that it holds, from 0 to 1.
    pub share: f32,
}

impl Harmony {
    /// The harmony of some notes in order of their steps.
    pub fn of(notes: &[GridNote]) -> Self {
        let first = notes.first().map_or(0, |note| note.step);
        let end = notes.iter().map(|note| note.step + note.length).max();
        let mut totals = vec![Chroma::default(); (end.unwrap_or(first) - first) as usize + 1];
        for note in notes {
            let steps = &mut totals[(note.step - first) as usize + 1..][..note.length as usize];
            for key in note.sound.notes() {
                steps
                    .iter_mut()
                    .for_each(|step| step[usize::from(key.0 % 12)] += 1.0);
            }
        }
        for step in 1..totals.len() {
            totals[step] = array::from_fn(|class| totals[step][class] + totals[step - 1][class]);
        }
        Self { first, totals }
    }

    fn chroma(&self, steps: Range<i64>) -> Chroma {
        let last = self.totals.len() as i64 - 1;
        let total = |step: i64| &self.totals[(step - self.first).clamp(0, last) as usize];
        let (before, after) = (total(steps.start), total(steps.end));
        array::from_fn(|class| after[class] - before[class])
    }

    /// How far the `reach` steps from a step are from those before it: 0 for the same notes, 1 for none
    /// in common, and halfway for silence.
    pub fn change(&self, step: i64, reach: i64) -> f32 {
        let (before, after) = (
            self.chroma(step - reach..step),
            self.chroma(step..step + reach),
        );
        let dot = |a: &Chroma, b: &Chroma| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let scale = (dot(&before, &before) * dot(&after, &after)).sqrt();
        if scale > 0.0 {
            (1.0 - dot(&before, &after) / scale).max(0.0)
        } else {
            0.5
        }
    }

    pub fn triad(&self, steps: Range<i64>) -> Triad {
        let chroma = self.chroma(steps);
        let held = |root: usize| {
            let above = |semitones: usize| chroma[(root + semitones) % 12];
            above(0) + above(3).max(above(4)) + above(7)
        };
        let holds: Chroma = array::from_fn(held);
        let root = (0..12)
            .max_by(|&a, &b| holds[a].total_cmp(&holds[b]))
            .unwrap_or_default();
        Triad {
            root: root as u8,
            share: holds[root] / chroma.iter().sum::<f32>().max(1.0),
        }
    }
}
