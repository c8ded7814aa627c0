//! A passage of music on a grid, and what can be measured of it before any bars are drawn.

use std::ops::Range;

use super::cues::{self, GridOnset};
use super::harmony::Harmony;
use crate::analysis::notes::NoteSound;
use crate::time::Seconds;

/// A note, a chord or a drum, in steps of a grid.
#[derive(Clone, Copy)]
pub struct GridNote<'a> {
    pub voice: usize,
    pub step: i64,
    /// At least 1.
    pub length: i64,
    pub sound: &'a NoteSound,
}

pub struct GridPassage {
    pub(super) onsets: Vec<GridOnset>,
    pub(super) harmony: Harmony,
    /// The usual length of a step.
    pub(super) step: Seconds,
    /// The steps of the first and the last onset.
    pub(super) first: i64,
    pub(super) last: i64,
    /// For each step from the first, the index of its onset.
    indices: Vec<Option<u32>>,
}

impl GridPassage {
    /// The passage of some notes in order of their steps, unless there are none.
    pub fn new(notes: &[GridNote], step: Seconds) -> Option<Self> {
        let (first, last) = (notes.first()?.step, notes.last()?.step);
        let harmony = Harmony::of(notes);
        let onsets = cues::onsets(notes, &harmony, step);
        let mut indices = vec![None; (last - first) as usize + 1];
        for (onset, index) in onsets.iter().zip(0..) {
            indices[(onset.step - first) as usize] = Some(index);
        }
        Some(Self {
            onsets,
            harmony,
            step,
            first,
            last,
            indices,
        })
    }

    pub(super) fn at(&self, step: i64) -> Option<&GridOnset> {
        let index = self.indices.get(usize::try_from(step - self.first).ok()?)?;
        index.map(|index| &self.onsets[index as usize])
    }

    pub(super) fn within(&self, steps: Range<i64>) -> &[GridOnset] {
        let index = |step| self.onsets.partition_point(|onset| onset.step < step);
        &self.onsets[index(steps.start)..index(steps.end)]
    }

    /// The lags, in steps, at which the passage starts again from the top, note for note for so many onsets.
    pub(super) fn restarts(&self, onsets: usize) -> impl Iterator<Item = i64> {
        let opening = self.onsets.get(..onsets).unwrap_or_default();
        let later = self.onsets.get(onsets..).unwrap_or_default();
        later
            .iter()
            .map(|onset| onset.step - self.first)
            .filter(move |lag| {
                // What still sounds from before may hide the melody or the bass.
                opening.iter().all(|onset| {
                    self.at(onset.step + lag).is_some_and(|later| {
                        onset.melody.is_some() && later.melody == onset.melody
                            || later.bass == onset.bass
                    })
                })
            })
    }
}
