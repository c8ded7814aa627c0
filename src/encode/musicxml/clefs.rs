//! Chooses the clef and the octave sign of each note, so that few notes need ledger lines.

use std::array;
use std::ops::RangeInclusive;

use super::rhythm::Glyph;
use crate::pitch::Note;

/// The notes that need at most one ledger line.
const TREBLE_NOTES: RangeInclusive<i32> = 59..=83;
const BASS_NOTES: RangeInclusive<i32> = 38..=62;
/// The cost of a note is the square of its semitones beyond those, over this.
const LEDGER_SEMITONES: f32 = 3.0;
/// What each measure under an octave sign costs, and each change of sign and of clef.
const OCTAVE_SIGN: f32 = 1.5;
const NEW_SIGN: f32 = 2.5;
const NEW_CLEF: f32 = 8.0;
/// A change costs this many times as much inside a measure, so there it comes only for notes far off the staff.
const INSIDE_MEASURE: f32 = 1.3;
const NEVER: f32 = 1000.0;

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
    fn cost(self, glyph: &Glyph) -> f32 {
        let notes = glyph.chord.iter().flat_map(|chord| &chord.notes);
        notes.map(|&note| self.cost_of_note(note)).sum()
    }

    fn cost_of_note(self, note: Note) -> f32 {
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

/// A staff's clefs and octave signs. Its glyphs are counted through all its measures.
pub struct StaffClefs {
    clefs: Vec<Clef>,
    /// An octave sign over the whole staff is part of its clef.
    is_constant: bool,
}

impl StaffClefs {
    pub fn of(measures: &[Vec<Glyph>], is_melody: bool) -> Self {
        let clefs = cheapest_clefs(measures, is_melody);
        let is_constant = clefs.iter().all(|clef| *clef == clefs[0]);
        Self { clefs, is_constant }
    }

    /// The clef to write before a glyph, if any.
    pub fn new_clef(&self, glyph: usize) -> Option<Clef> {
        let clef = *self.clefs.get(glyph)?;
        let octaves = clef.octaves - self.sign(glyph);
        (glyph == 0 || self.clefs[glyph - 1].is_bass != clef.is_bass)
            .then_some(Clef { octaves, ..clef })
    }

    /// The octaves of the sign over a glyph, or 0.
    pub fn sign(&self, glyph: usize) -> i32 {
        let clef = self.clefs.get(glyph).filter(|_| !self.is_constant);
        clef.map_or(0, |clef| clef.octaves)
    }
}

/// The cheapest clef for each glyph of a staff's measures in turn, by the Viterbi algorithm.
fn cheapest_clefs(measures: &[Vec<Glyph>], is_melody: bool) -> Vec<Clef> {
    let cheapest = |costs: [f32; CHOICES.len()]| {
        (0..costs.len())
            .min_by(|&a, &b| costs[a].total_cmp(&costs[b]))
            .unwrap_or(0)
    };
    let mut totals = [0.0; CHOICES.len()];
    let mut links = Vec::new();
    for glyphs in measures {
        let length: f64 = glyphs.iter().map(|glyph| glyph.length.quarters()).sum();
        for (index, glyph) in glyphs.iter().enumerate() {
            let reluctance = match index {
                0 => 1.0,
                _ if glyph.chord.is_none() || glyph.is_tied_from_last => NEVER,
                _ => INSIDE_MEASURE,
            };
            let arrivals = CHOICES.map(|clef| {
                array::from_fn(|last| totals[last] + reluctance * clef.cost_after(CHOICES[last]))
            });
            let link = arrivals.map(cheapest);
            let share = (glyph.length.quarters() / length) as f32;
            totals = array::from_fn(|choice| {
                let clef = CHOICES[choice];
                arrivals[choice][link[choice]]
                    + clef.cost(glyph)
                    + share * OCTAVE_SIGN * clef.octaves.abs() as f32
            });
            links.push(link);
        }
    }
    let mut choice = cheapest(totals);
    let glyphs = measures.iter().flatten();
    let in_tenor: f32 = glyphs.map(|glyph| TENOR.cost(glyph)).sum();
    let is_treble = choice == 0 && links.iter().all(|link| link[0] == 0);
    if is_melody && !is_treble && in_tenor <= totals[choice] {
        return vec![TENOR; links.len()];
    }
    let back = links.iter().rev().map(|link| {
        let last = link[choice];
        CHOICES[std::mem::replace(&mut choice, last)]
    });
    let mut clefs = Vec::from_iter(back);
    clefs.reverse();
    clefs
}
