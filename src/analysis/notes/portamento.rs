//! Finds the notes that a voice slides to and stays on.

use std::ops::RangeInclusive;

use super::phrase::{ONE_FRAME, PitchStep, THREE_FRAMES};
use crate::pitch::Note;
use crate::time::{Cents, Seconds};

/// A slide has come to a note if it stops this near to it,
const ON_NOTE: Cents = Cents(15.0);
/// or turns into a vibrato whose middle is this near.
const AROUND_NOTE: Cents = Cents(30.0);
/// A vibrato shows itself by turning round twice in this time, and is no wider than this.
const VIBRATO_TIME: Seconds = Seconds(0.3);
const WIDEST_VIBRATO: Cents = Cents(300.0);

/// A slide that ends on another note than it left.
pub struct Portamento {
    /// The first step that is on its way. It is 0 for a scoop, which leaves no note behind.
    pub start: usize,
    pub target: Note,
}

/// The slides in some steps that have no jump among them.
pub fn find(steps: &[PitchStep]) -> Vec<Portamento> {
    let Some(first) = steps.first() else {
        return Vec::new();
    };
    let mut found = Vec::new();
    let (mut current, mut has_stayed, mut last_stop) = (first.pitch, !first.is_brief(), 0);
    for index in 1..steps.len() {
        let range = match held(steps, index) {
            Some(range) => Some(range),
            None if turns(steps, index) => vibrato(&steps[index..]),
            None => continue,
        };
        if let Some(range) = range
            && let Some(target) = Note::at(middle(&range))
        {
            let reach = *range.start() - ON_NOTE..=*range.end() + ON_NOTE;
            if !reach.contains(&current) && Note::at(current) != Some(target) {
                let start = if has_stayed { last_stop + 1 } else { 0 };
                found.push(Portamento { start, target });
                current = target.height();
            }
            has_stayed = true;
        }
        last_stop = index;
    }
    found
}

/// The pitch of a step that stays on a note: for longer than a slow slide's steps do, or until the end.
fn held(steps: &[PitchStep], index: usize) -> Option<RangeInclusive<Cents>> {
    let step = steps[index];
    let least = match steps.get(index + 1) {
        Some(next) => THREE_FRAMES.max(Seconds(
            1.5 * next.length().min(steps[index - 1].length()).0,
        )),
        None => ONE_FRAME,
    };
    (step.length() > least && step.pitch.off_scale().abs() <= ON_NOTE)
        .then_some(step.pitch..=step.pitch)
}

fn turns(steps: &[PitchStep], index: usize) -> bool {
    let moved = |onto: usize| (steps[onto].pitch - steps[onto - 1].pitch).0;
    index + 1 < steps.len() && moved(index) * moved(index + 1) < 0.0
}

/// The range of the vibrato that opens the steps, if it is around a note.
fn vibrato(steps: &[PitchStep]) -> Option<RangeInclusive<Cents>> {
    let until = steps.first()?.start + VIBRATO_TIME;
    let steps = &steps[..steps.partition_point(|step| step.start < until)];
    let second_turn = (1..steps.len())
        .filter(|&index| turns(steps, index))
        .nth(1)?;
    let pitches = || steps[..=second_turn].iter().map(|step| step.pitch);
    let range = pitches().reduce(Cents::min)?..=pitches().reduce(Cents::max)?;
    let is_narrow = *range.end() - *range.start() <= WIDEST_VIBRATO;
    (is_narrow && middle(&range).off_scale().abs() <= AROUND_NOTE).then_some(range)
}

fn middle(range: &RangeInclusive<Cents>) -> Cents {
    Cents((*range.start() + *range.end()).0 / 2.0)
}
