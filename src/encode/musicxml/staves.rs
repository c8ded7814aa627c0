//! The staves of a sheet: one or two for each voice, with the melody on top and the drums below.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use crate::analysis::notes::{Drum, Instrument, InstrumentPart, InstrumentRole, NoteSound, Track};
use crate::analysis::score::{Position, ScoredTune};
use crate::encode::parts;
use crate::pitch::{Note, are_in_octaves};

/// A voice's bass has its own staff if the voice turns to it or from it once in so many notes.
const TURNS_TO_BASS: usize = 8;
/// In semitones.
const WIDEST_CHORD: u8 = 24;

pub struct Staff {
    pub name: String,
    pub short_name: String,
    /// `None` for the drums.
    pub instrument: Option<Instrument>,
    /// In order, and no two start together.
    pub chords: Vec<StaffChord>,
}

/// What starts on a staff at one moment.
#[derive(Clone, Debug, Default)]
pub struct StaffChord {
    pub place: Range<Position>,
    pub notes: Vec<Note>,
    pub drums: Vec<Drum>,
}

impl StaffChord {
    /// Whether it is one note, or that note in octaves.
    fn is_one_note(&self) -> bool {
        are_in_octaves(&self.notes)
    }
}

/// The staves from the top down, of which there is at least one.
pub fn of(tune: &ScoredTune) -> Vec<Staff> {
    let mut staves = Vec::new();
    let mut drums = BTreeMap::<Position, StaffChord>::new();
    for (track, places) in tune.transcript.tracks.iter().zip(&tune.score.places) {
        let lines = lines(track);
        let has_several = lines.len() > 1;
        for InstrumentPart { instrument, events } in lines {
            let notes = |index: usize| track.events[index].sound.notes();
            let middle = median(events.iter().flat_map(|&index| notes(index)).copied());
            let chord = |index: usize| StaffChord {
                place: places[index].clone(),
                notes: playable(notes(index), middle.unwrap_or(Note::CONCERT_A)),
                drums: Vec::new(),
            };
            let voice = parts::voice_name(track, &tune.transcript);
            let initials = String::from_iter(
                voice
                    .split(' ')
                    .filter_map(|word| word.chars().next())
                    .filter(|each| each.is_alphanumeric()),
            );
            let suffix = if has_several && instrument.role == InstrumentRole::Bass {
                " bass"
            } else {
                ""
            };
            staves.push(Staff {
                name: voice + suffix,
                short_name: initials + suffix,
                instrument: Some(instrument),
                chords: events.into_iter().map(chord).collect(),
            });
        }
        for (event, place) in track.events.iter().zip(places) {
            if let NoteSound::Drum(drum) = event.sound {
                let chord = drums.entry(place.start).or_default();
                chord.place = place.start..place.start + Position::SIXTEENTH;
                chord
                    .drums
                    .extend((!chord.drums.contains(&drum)).then_some(drum));
            }
        }
    }
    put_in_order(&mut staves);
    if !drums.is_empty() || staves.is_empty() {
        staves.push(Staff {
            name: "Drums".into(),
            short_name: "Dr.".into(),
            instrument: None,
            chords: drums.into_values().collect(),
        });
    }
    staves
}

/// A voice's notes for each of its staves, named for their main instrument.
fn lines(track: &Track) -> Vec<InstrumentPart> {
    let parts = track.parts(usize::MAX);
    let is_bass = |part: &InstrumentPart| part.instrument.role == InstrumentRole::Bass;
    let roles = parts
        .iter()
        .flat_map(|part| part.events.iter().map(move |&index| (index, is_bass(part))));
    let roles = Vec::from_iter(BTreeMap::from_iter(roles).into_values());
    let turns = roles.windows(2).filter(|pair| pair[0] != pair[1]).count();
    let mut lines = BTreeMap::new();
    for part in parts {
        let is_apart = is_bass(&part) && turns * TURNS_TO_BASS >= roles.len();
        let line = lines.entry(is_apart).or_insert(InstrumentPart {
            events: Vec::new(),
            ..part
        });
        line.events.extend(part.events);
        line.events.sort_unstable();
    }
    lines.into_values().collect()
}

/// A chord as it is written. An arpeggio that only goes through octaves is written as its lowest note and the one above.
/// Any other that is too wide for a staff is closed up to within an octave of the middle of its line.
fn playable(notes: &[Note], middle: Note) -> Vec<Note> {
    let mut notes = notes.to_vec();
    match notes[..] {
        [lowest, ..] if are_in_octaves(&notes) => notes.retain(|note| note.0 <= lowest.0 + 12),
        [lowest, .., highest] if highest.0 - lowest.0 > WIDEST_CHORD => {
            for Note(key) in &mut notes {
                let octaves = (key.abs_diff(middle.0) / 12) * 12;
                *key = if *key > middle.0 {
                    *key - octaves
                } else {
                    *key + octaves
                };
            }
            notes.sort_unstable();
            notes.dedup();
        }
        _ => {}
    }
    notes
}

fn median(notes: impl Iterator<Item = Note>) -> Option<Note> {
    let mut notes = Vec::from_iter(notes);
    notes.sort_unstable();
    notes.get(notes.len() / 2).copied()
}

/// Sorts staves from high to low, but for the melody: the single line that is highest for longest.
fn put_in_order(staves: &mut [Staff]) {
    let middle = |staff: &Staff| {
        median(
            staff
                .chords
                .iter()
                .filter_map(|chord| chord.notes.last().copied()),
        )
    };
    let role = |staff: &Staff| staff.instrument.map(|instrument| instrument.role);
    staves.sort_by_cached_key(|staff| {
        (
            role(staff) == Some(InstrumentRole::Bass),
            Reverse(middle(staff)),
        )
    });
    let lines = 0..staves.len();
    let sounding = |index: usize, place: Position| {
        let chords = &staves[index].chords;
        let latest = chords[..chords.partition_point(|chord| chord.place.start <= place)].last();
        latest
            .filter(|chord| chord.place.end > place && chord.is_one_note())
            .and_then(|chord| chord.notes.last())
    };
    let time_on_top = |&index: &usize| -> i64 {
        let chords = &staves[index].chords;
        // A drone is no melody, however high it is.
        let moves = chords
            .iter()
            .zip(&chords[1..])
            .filter(|(last, chord)| last.notes != chord.notes && chord.is_one_note());
        let on_top = moves.filter(|(_, chord)| {
            lines
                .clone()
                .all(|other| sounding(other, chord.place.start) <= chord.notes.last())
        });
        on_top
            .map(|(_, chord)| {
                (chord.place.end - chord.place.start)
                    .0
                    .min(2 * Position::QUARTER.0)
            })
            .sum()
    };
    if let Some(melody) = lines
        .clone()
        .rev()
        .filter(|&index| index == 0 || role(&staves[index]) != Some(InstrumentRole::Bass))
        .max_by_key(time_on_top)
    {
        staves[..=melody].rotate_right(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_chord_that_is_too_wide_for_a_staff_is_closed_up() {
        let written = |keys: &[u8]| {
            let notes = Vec::from_iter(keys.iter().copied().map(Note));
            Vec::from_iter(playable(&notes, Note(69)).iter().map(|note| note.0))
        };
        assert_eq!(written(&[48, 55, 64]), [48, 55, 64]);
        assert_eq!(written(&[37, 103]), [61, 79]);
        assert_eq!(written(&[36, 48, 60, 72]), [36, 48]);
    }
}
