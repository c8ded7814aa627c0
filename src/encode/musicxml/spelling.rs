//! Names for notes and chords in a key.

use crate::analysis::score::KeySignature;
use crate::pitch::Note;

/// The letters along the line of fifths, from F.
const LETTERS: [&str; 7] = ["F", "C", "G", "D", "A", "E", "B"];
const FIFTHS_FROM_F_TO_C: i8 = 1;
/// Twelve fifths come back to the same key of the piano.
const ENHARMONIC: i8 = 12;

/// MusicXML's kinds of chord, and each one's notes as fifths above its root. The likelier come first.
const CHORDS: [ChordKind; 12] = [
    ChordKind::new("major", "", &[0, 4, 1]),
    ChordKind::new("minor", "m", &[0, -3, 1]),
    ChordKind::new("dominant", "7", &[0, 4, 1, -2]),
    ChordKind::new("minor-seventh", "m7", &[0, -3, 1, -2]),
    ChordKind::new("major-seventh", "maj7", &[0, 4, 1, 5]),
    ChordKind::new("suspended-fourth", "sus4", &[0, -1, 1]),
    ChordKind::new("suspended-second", "sus2", &[0, 2, 1]),
    ChordKind::new("diminished", "dim", &[0, -3, -6]),
    ChordKind::new("major-sixth", "6", &[0, 4, 1, 3]),
    ChordKind::new("half-diminished", "m7b5", &[0, -3, -6, -2]),
    ChordKind::new("diminished-seventh", "dim7", &[0, -3, -6, 3]),
    ChordKind::new("augmented", "+", &[0, 4, 8]),
];

/// A note's name without its octave, as fifths above C: 1 is G, and -2 is B flat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoteName(i8);

#[derive(Debug, PartialEq, Eq)]
pub struct ChordKind {
    pub name: &'static str,
    pub symbol: &'static str,
    fifths: &'static [i8],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChordSymbol {
    pub root: NoteName,
    pub kind: &'static ChordKind,
}

impl NoteName {
    /// A note's name, in the key's scale if it can be. Otherwise it is sharp if it leads up to `next`, and flat if it leads down.
    pub fn of(note: Note, next: Option<Note>, key: KeySignature) -> Self {
        // As fifths above the major key's tonic. C major runs from E flat to G sharp, and A minor from B flat.
        let flattest = match next.map(|next| i16::from(next.0) - i16::from(note.0)) {
            Some(1) => -1,
            Some(-1) if !key.is_minor => -5,
            _ if key.is_minor => -2,
            _ => -3,
        };
        let name = Self::from(note, key.sharps + flattest);
        match name.alter() {
            2.. => Self(name.0 - ENHARMONIC),
            ..-1 => Self(name.0 + ENHARMONIC),
            _ => name,
        }
    }

    /// The name among the twelve from `flattest` up.
    fn from(note: Note, flattest: i8) -> Self {
        Self(flattest + (7 * (note.0 % 12).cast_signed() - flattest).rem_euclid(ENHARMONIC))
    }

    fn names(self, note: Note) -> bool {
        Self::from(note, self.0) == self
    }

    pub fn letter(self) -> &'static str {
        LETTERS[(self.0 + FIFTHS_FROM_F_TO_C).rem_euclid(7) as usize]
    }

    /// Semitones sharp.
    pub fn alter(self) -> i8 {
        (self.0 + FIFTHS_FROM_F_TO_C).div_euclid(7)
    }

    /// What the key signature does to its letter.
    pub fn alter_in(self, key: KeySignature) -> i8 {
        let natural = self.0 - 7 * self.alter();
        (key.sharps + 5 - natural).div_euclid(7)
    }

    /// The octave of its letter, so that B sharp is in that of B.
    pub fn octave(self, note: Note) -> i16 {
        ((i16::from(note.0) - i16::from(self.alter())).div_euclid(12) - 1).max(0)
    }
}

impl ChordKind {
    const fn new(name: &'static str, symbol: &'static str, fifths: &'static [i8]) -> Self {
        Self {
            name,
            symbol,
            fifths,
        }
    }
}

impl ChordSymbol {
    /// The chord that some notes make. Where two names fit, the lowest note is the root if it can be.
    pub fn of(notes: &[Note], key: KeySignature) -> Option<Self> {
        let with_root = |&root: &Note| {
            let mut symbols = CHORDS.iter().map(|kind| {
                // A major chord on a black key is a flat one, as A flat in C, unless it is a dominant in the key.
                let flattest = if kind.fifths.contains(&4) { -5 } else { -2 };
                Self {
                    root: NoteName::from(root, (key.sharps + flattest).clamp(-6, 1)),
                    kind,
                }
            });
            symbols.find(|symbol| {
                symbol
                    .names()
                    .all(|name| notes.iter().any(|&note| name.names(note)))
                    && notes.iter().all(|&note| symbol.name(note).is_some())
            })
        };
        notes.iter().find_map(with_root)
    }

    fn names(self) -> impl Iterator<Item = NoteName> {
        self.kind
            .fifths
            .iter()
            .map(move |fifths| NoteName(self.root.0 + fifths))
    }

    /// A note's name as part of this chord.
    pub fn name(self, note: Note) -> Option<NoteName> {
        self.names().find(|name| name.names(note))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(name: NoteName) -> String {
        format!(
            "{}{}",
            name.letter(),
            ["b", "", "#"][(name.alter() + 1) as usize]
        )
    }

    fn key(sharps: i8, is_minor: bool) -> KeySignature {
        KeySignature { sharps, is_minor }
    }

    #[test]
    fn scales_have_each_letter_once_and_need_no_accidentals() {
        for (sharps, tonic, expected) in [
            (-6, 66, "Gb Ab Bb Cb Db Eb F"),
            (5, 59, "B C# D# E F# G# A#"),
        ] {
            let key = key(sharps, false);
            let names =
                [0, 2, 4, 5, 7, 9, 11].map(|step| NoteName::of(Note(tonic + step), None, key));
            assert_eq!(names.map(text).join(" "), expected);
            assert!(names.iter().all(|name| name.alter() == name.alter_in(key)));
        }
        assert_eq!(
            NoteName::of(Note(71), None, key(-6, false)).octave(Note(71)),
            5
        );
    }

    #[test]
    fn a_chromatic_note_is_named_for_where_it_leads() {
        let name = |next| text(NoteName::of(Note(63), Some(Note(next)), key(0, false)));
        assert_eq!([name(64), name(62)], ["D#", "Eb"]);
        // The leading note of D minor.
        assert_eq!(text(NoteName::of(Note(61), None, key(-1, true))), "C#");
    }

    #[test]
    fn a_chord_has_its_name_in_any_inversion() {
        let symbol = |notes: &[u8]| {
            let symbol = ChordSymbol::of(
                &Vec::from_iter(notes.iter().copied().map(Note)),
                key(0, false),
            )?;
            Some(text(symbol.root) + symbol.kind.symbol)
        };
        let chords: [&[u8]; 5] = [
            &[64, 67, 72],
            &[60, 64, 69],
            &[60, 63, 68],
            &[55, 59, 62, 65],
            &[60, 65, 67],
        ];
        assert_eq!(
            chords.map(symbol).map(Option::unwrap),
            ["C", "Am", "Ab", "G7", "Csus4"]
        );
        assert_eq!(symbol(&[60, 61, 62]), None);
    }
}
