//! Sorts the notes of a voice by the instrument that plays them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Contour, NoteEvent, Track, Waveform};
use crate::pitch::{Note, are_in_octaves};

/// An instrument whose middle note is below this is a bass.
const BASS: Note = Note(48);
/// An instrument has at least this many notes, and one in so many of its voice's.
const FEWEST_NOTES: usize = 8;
const RAREST: usize = 30;

/// Where a patch has this many chords to each single note, those notes are arpeggios that were cut short.
const CUT_SHORT: usize = 2;

/// What an instrument is for, in the order of a score's staves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum InstrumentRole {
    Lead,
    Chords,
    Bass,
}

/// An instrument, as a listener would tell it from others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instrument {
    pub role: InstrumentRole,
    pub waveform: Waveform,
    pub contour: Contour,
}

/// The notes of a voice that one instrument plays.
#[derive(Clone, Debug)]
pub struct InstrumentPart {
    pub instrument: Instrument,
    /// Indices of the track's events, in order.
    pub events: Vec<usize>,
}

impl Track {
    /// At most so many parts, the largest first. Drums are in none.
    pub fn parts(&self, most: usize) -> Vec<InstrumentPart> {
        // How long a note lasts changes what its contour seems to be, so the notes of a patch are judged together.
        let mut patches = BTreeMap::<_, Vec<usize>>::new();
        for (index, event) in self.events.iter().enumerate() {
            if !event.sound.notes().is_empty() {
                patches.entry(event.timbre.patch).or_default().push(index);
            }
        }
        let mut instruments = BTreeMap::<_, Vec<usize>>::new();
        for events in patches.into_values() {
            let (mut chords, mut singles): (Vec<_>, Vec<_>) = events
                .iter()
                .partition(|&&index| is_chord(&self.events[index]));
            if chords.len() >= CUT_SHORT * singles.len() {
                chords.append(&mut singles);
            }
            for events in [chords, singles]
                .into_iter()
                .filter(|events| !events.is_empty())
            {
                instruments
                    .entry(self.instrument(&events))
                    .or_default()
                    .extend(events);
            }
        }
        let parts = instruments
            .into_iter()
            .map(|(instrument, events)| InstrumentPart { instrument, events });
        let mut parts = Vec::from_iter(parts);
        parts.sort_by_key(|part| Reverse(part.events.len()));
        let all: usize = parts.iter().map(|part| part.events.len()).sum();
        let common =
            parts.partition_point(|part| part.events.len() >= FEWEST_NOTES.max(all / RAREST));
        for rare in parts.split_off(common.min(most).max(1).min(parts.len())) {
            let unlikeness = |part: &&mut InstrumentPart| {
                (
                    part.instrument.role != rare.instrument.role,
                    part.instrument.waveform != rare.instrument.waveform,
                )
            };
            if let Some(nearest) = parts.iter_mut().min_by_key(unlikeness) {
                nearest.events.extend(rare.events);
            }
        }
        parts
            .iter_mut()
            .for_each(|part| part.events.sort_unstable());
        parts
    }

    fn instrument(&self, indices: &[usize]) -> Instrument {
        let events = || indices.iter().map(|&index| &self.events[index]);
        let low = events()
            .filter(|event| event.sound.notes().first() < Some(&BASS))
            .count();
        Instrument {
            role: if events().any(is_chord) {
                InstrumentRole::Chords
            } else if 2 * low > indices.len() {
                InstrumentRole::Bass
            } else {
                InstrumentRole::Lead
            },
            waveform: commonest(events().map(|event| event.timbre.waveform)),
            contour: commonest(events().map(|event| event.timbre.contour)),
        }
    }
}

/// Whether an event has several pitch classes. Octaves alone only colour a note.
fn is_chord(event: &NoteEvent) -> bool {
    !are_in_octaves(event.sound.notes())
}

fn commonest<T: Ord + Default>(values: impl Iterator<Item = T>) -> T {
    let mut counts = BTreeMap::<T, usize>::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts
        .into_iter()
        .max_by_key(|&(_, count)| count)
        .map(|(value, _)| value)
        .unwrap_or_default()
}
