//! Finds chords that one voice plays by going round their notes.

use super::phrase::{PitchStep, THREE_FRAMES};
use crate::time::Cents;

/// The most steps in one round.
const LONGEST_ROUND: usize = 8;
/// A note comes round again within this much, whatever vibrato rides on it.
const SAME: Cents = Cents(45.0);
/// A narrower round is a trill or a vibrato,
const NARROWEST: Cents = Cents(250.0);
/// and so is one that moves by less than this in its average step.
const LEAST_STRIDE: Cents = Cents(190.0);
/// A round may dwell on a note, but its steps are quick on average and none is longer than this.
const LONGEST_DWELL: f64 = 0.13;

pub struct Arpeggio {
    /// The steps in one round.
    pub round: usize,
    /// The steps in all.
    pub count: usize,
}

/// The arpeggio that starts on the first step.
pub fn opening(steps: &[PitchStep]) -> Option<Arpeggio> {
    let found = |steps: &[PitchStep], round| Arpeggio {
        round,
        count: round + repeats(steps, round),
    };
    let near = &steps[..steps.len().min(3 * LONGEST_ROUND)];
    let best = (2..=LONGEST_ROUND.min(near.len().saturating_sub(1)))
        .filter(|&round| is_chord(&near[..=round]))
        .map(|round| found(near, round))
        .filter(|found| found.count >= found.round + 2.max(found.round - 1))
        // The shortest round that goes on for a while, since a longer one may span two chords.
        .min_by_key(|found| (found.count < 2 * found.round + 2, found.round))?;
    Some(found(steps, best.round))
}

/// Whether steps go round a chord. Takes a round and the first step of the next.
fn is_chord(steps: &[PitchStep]) -> bool {
    let round = &steps[1..];
    let count = round.len() as f64;
    let pitches = || round.iter().map(|step| step.pitch);
    let range = pitches()
        .reduce(Cents::max)
        .zip(pitches().reduce(Cents::min));
    let travel: f64 = steps
        .windows(2)
        .map(|pair| (pair[1].pitch - pair[0].pitch).abs().0)
        .sum();
    (round[round.len() - 1].start - steps[0].start).0 < THREE_FRAMES.0 * count
        && range.is_some_and(|(high, low)| high - low >= NARROWEST)
        && travel >= LEAST_STRIDE.0 * count
}

fn repeats(steps: &[PitchStep], round: usize) -> usize {
    (round..steps.len())
        .take_while(|&index| {
            (steps[index].pitch - steps[index - round].pitch).abs() <= SAME
                && steps[index - 1].length().0 <= LONGEST_DWELL
        })
        .count()
}
