//! Chooses the clef and the octave sign of each measure, so that few notes need ledger lines.

use std::array;
use std::ops::RangeInclusive;

use super::rhythm::Glyph;
use crate::pitch::Note;

/// The notes that need at most one ledger line.
const TREBLE_NOTES: RangeInclusive<i32> = 59..=83;
const BASS_NOTES: RangeInclusive<i32> = 38..=62;
/// The cost of a note is the square of its semitones beyond those, over this.
const LEDGER_SEMITONES: f32 = 4.0;
/// What each measure under an octave sign costs, and each change of sign and of clef.
const OCTAVE_SIGN: f32 = 1.5;
const NEW_SIGN: f32 = 2.5;
const NEW_CLEF: f32 = 8.0;

const CHOICES: [Clef; 5] = [
    Clef {
        is_bass: false,
        octaves: 0,
    },
    Clef {
        is_bass: true,
        octaves: 0,
    },
    Clef {
        is_bass: false,
        octaves: 1,
    },
    Clef {
        is_bass: true,
        octaves: -1,
    },
    Clef {
        is_bass: false,
        octaves: 2,
    },
];

/// A low melody that fits it is written throughout as a tenor's is.
const TENOR: Clef = Clef {
    is_bass: false,
    octaves: -1,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clef {
    pub is_bass: bool,
    /// How far above the printed notes it sounds.
    pub octaves: i32,
}

impl Clef {
    fn cost(self, note: Note) -> f32 {
        let printed = i32::from(note.0) - 12 * self.octaves;
        let range = if self.is_bass {
            BASS_NOTES
        } else {
            TREBLE_NOTES
        };
        ((printed - printed.clamp(*range.start(), *range.end())) as f32 / LEDGER_SEMITONES).powi(2)
    }

    fn cost_after(self, last: Self) -> f32 {
        NEW_CLEF * f32::from(self.is_bass != last.is_bass)
            + NEW_SIGN * f32::from(self.octaves != last.octaves)
    }
}

/// The cheapest clefs for a staff's measures, by the Viterbi algorithm.
pub fn of(measures: &[Vec<Glyph>], is_melody: bool) -> Vec<Clef> {
    let cheapest = |costs: [f32; CHOICES.len()]| {
        (0..costs.len())
            .min_by(|&a, &b| costs[a].total_cmp(&costs[b]))
            .unwrap_or(0)
    };
    let mut totals = [0.0; CHOICES.len()];
    let mut links = Vec::new();
    for glyphs in measures {
        let notes = || {
            glyphs
                .iter()
                .filter_map(|glyph| glyph.chord)
                .flat_map(|chord| &chord.notes)
        };
        let arrivals = CHOICES
            .map(|clef| array::from_fn(|last| totals[last] + clef.cost_after(CHOICES[last])));
        let link = arrivals.map(cheapest);
        totals = array::from_fn(|choice| {
            let clef = CHOICES[choice];
            let own: f32 = notes().map(|&note| clef.cost(note)).sum();
            arrivals[choice][link[choice]] + own + OCTAVE_SIGN * clef.octaves.abs() as f32
        });
        links.push(link);
    }
    let mut choice = cheapest(totals);
    let chords = measures.iter().flatten().filter_map(|glyph| glyph.chord);
    let in_tenor: f32 = chords
        .flat_map(|chord| &chord.notes)
        .map(|&note| TENOR.cost(note))
        .sum();
    let is_treble = choice == 0 && links.iter().all(|link| link[0] == 0);
    if is_melody && !is_treble && in_tenor <= totals[choice] {
        return vec![TENOR; measures.len()];
    }
    let back = links.iter().rev().map(|link| {
        let last = link[choice];
        CHOICES[std::mem::replace(&mut choice, last)]
    });
    let mut clefs = Vec::from_iter(back);
    clefs.reverse();
    clefs
}
