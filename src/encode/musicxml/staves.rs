//! The staves of a sheet: one for each role that a voice plays, with the melody on top and the drums below.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use crate::analysis::notes::{Drum, Instrument, InstrumentRole, NoteSound};
use crate::analysis::score::{Position, ScoredTune};
use crate::encode::parts;
use crate::pitch::Note;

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

/// The staves from the top down, of which there is at least one.
pub fn of(tune: &ScoredTune) -> Vec<Staff> {
    let mut staves = Vec::new();
    let mut drums = BTreeMap::<Position, StaffChord>::new();
    for (track, places) in tune.transcript.tracks.iter().zip(&tune.score.places) {
        let mut roles = BTreeMap::new();
        for part in track.parts(usize::MAX) {
            let (_, events) = roles
                .entry(part.instrument.role)
                .or_insert((part.instrument, Vec::new()));
            events.extend(part.events);
        }
        let has_several = roles.len() > 1;
        for (role, (instrument, mut events)) in roles {
            events.sort_unstable();
            let chord = |index: usize| StaffChord {
                place: places[index].clone(),
                notes: playable(track.events[index].sound.notes()),
                drums: Vec::new(),
            };
            let voice = parts::voice_name(track, &tune.transcript);
            let initials = String::from_iter(
                voice
                    .split(' ')
                    .filter_map(|word| word.chars().next())
                    .filter(|each| each.is_alphanumeric()),
            );
            let role = parts::role_name(role);
            staves.push(Staff {
                name: if has_several {
                    format!("{voice} {role}")
                } else {
                    voice
                },
                short_name: if has_several {
                    format!("{initials} {role}")
                } else {
                    initials
                },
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

/// A chord as it is written. An arpeggio that only goes through octaves is written as its lowest note and the one above.
fn playable(notes: &[Note]) -> Vec<Note> {
    let is_octaves = notes.iter().all(|note| (note.0 - notes[0].0) % 12 == 0);
    notes
        .iter()
        .copied()
        .filter(|note| !is_octaves || note.0 <= notes[0].0 + 12)
        .collect()
}

/// Sorts staves from high to low, but for the melody: the single line that is highest for longest.
fn put_in_order(staves: &mut [Staff]) {
    let middle = |staff: &Staff| {
        let mut notes = Vec::from_iter(
            staff
                .chords
                .iter()
                .filter_map(|chord| chord.notes.last().copied()),
        );
        notes.sort_unstable();
        notes.get(notes.len() / 2).copied()
    };
    let role = |staff: &Staff| staff.instrument.map(|instrument| instrument.role);
    staves.sort_by_cached_key(|staff| {
        (
            role(staff) == Some(InstrumentRole::Bass),
            Reverse(middle(staff)),
        )
    });
    let lines = Vec::from_iter(
        (0..staves.len()).filter(|&index| role(&staves[index]) == Some(InstrumentRole::Lead)),
    );
    let sounding = |index: usize, place: Position| {
        let chords = &staves[index].chords;
        let latest = chords[..chords.partition_point(|chord| chord.place.start <= place)].last();
        latest
            .filter(|chord| chord.place.end > place)
            .and_then(|chord| chord.notes.last())
    };
    let time_on_top = |&index: &usize| -> i64 {
        let chords = &staves[index].chords;
        // A drone is no melody, however high it is.
        let moves = chords
            .iter()
            .zip(&chords[1..])
            .filter(|(last, chord)| last.notes != chord.notes);
        let on_top = moves.filter(|(_, chord)| {
            lines
                .iter()
                .all(|&other| sounding(other, chord.place.start) <= chord.notes.last())
        });
        on_top
            .map(|(_, chord)| {
                (chord.place.end - chord.place.start)
                    .0
                    .min(2 * Position::QUARTER.0)
            })
            .sum()
    };
    if let Some(melody) = lines.iter().copied().rev().max_by_key(time_on_top) {
        staves[..=melody].rotate_right(1);
    }
}
