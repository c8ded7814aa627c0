//! Notes of the equal-tempered scale.

use std::fmt;

use crate::time::{Cents, Hertz};

const CONCERT_A: (Note, Hertz) = (Note(69), Hertz(440.0));
const NAMES: [&str; 12] = [
    "C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B",
];

/// How far a frequency is above note 0.
pub fn height(frequency: Hertz) -> Cents {
    let (note, hertz) = CONCERT_A;
    note.height() + frequency.cents_above(hertz)
}

/// Numbered as in MIDI, from 0 to 127. Middle C is 60, and is written `C4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Note(pub u8);

impl Note {
    /// The A above middle C, by which instruments are tuned.
    pub const CONCERT_A: Self = CONCERT_A.0;

    /// `None` beyond either end of the scale.
    pub fn nearest(frequency: Hertz) -> Option<Self> {
        Self::at(height(frequency))
    }

    /// The note nearest to a [`height`].
    pub fn at(height: Cents) -> Option<Self> {
        let number = (height.0 / 100.0).round();
        (0.0..128.0).contains(&number).then_some(Self(number as u8))
    }

    pub fn height(self) -> Cents {
        Cents(f64::from(self.0) * 100.0)
    }

    pub fn hertz(self) -> Hertz {
        let (note, hertz) = CONCERT_A;
        Hertz(hertz.0 * ((f64::from(self.0) - f64::from(note.0)) / 12.0).exp2())
    }
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, octave) = (NAMES[usize::from(self.0 % 12)], i16::from(self.0 / 12) - 1);
        formatter.pad(&format!("{name}{octave}"))
    }
}

/// A note as it was written, and how far from it the sound is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pitch {
    pub note: Note,
    pub offset: Cents,
}

impl Pitch {
    /// The name comes from the frequency on the composer's machine. The other standard is
    /// more than half a semitone away, so the note nearest to what is heard would be wrong.
    pub fn of(written: Hertz, heard: Hertz) -> Option<Self> {
        let note = Note::nearest(written)?;
        let offset = heard.cents_above(note.hertz());
        Some(Self { note, offset })
    }
}

/// Whether some notes are all of one pitch class.
pub fn are_in_octaves(notes: &[Note]) -> bool {
    notes.iter().all(|note| note.0 % 12 == notes[0].0 % 12)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_piano_runs_from_a0_through_middle_c_to_c8() {
        let name = |hertz| Note::nearest(Hertz(hertz)).unwrap().to_string();
        assert_eq!(
            [27.5, 261.63, 277.18, 4186.0].map(name),
            ["A0", "C4", "C#4", "C8"]
        );
    }

    #[test]
    fn what_is_off_the_scale_has_no_note() {
        for hertz in [0.0, 1.0, 20_000.0, f64::NAN] {
            assert_eq!(Note::nearest(Hertz(hertz)), None);
        }
    }
}
