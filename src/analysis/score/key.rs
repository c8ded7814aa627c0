//! The key, from how long each note of the scale sounds and where the bass comes to rest.

use crate::pitch::Note;
use crate::time::Seconds;

/// How much each semitone above the tonic belongs: its chord most, then the rest of its scale.
const MAJOR: [f64; 12] = [5.0, 0.0, 3.0, 0.0, 4.0, 3.0, 0.3, 4.5, 0.0, 3.0, 0.5, 2.7];
const MINOR: [f64; 12] = [5.0, 0.0, 3.0, 4.0, 0.0, 3.0, 0.0, 4.5, 2.7, 0.5, 2.1, 1.2];
/// What a tonic gains by being the bass at the start, or at the end.
const HOME: f64 = 0.1;
/// The least and the most seconds that one note counts for.
const COUNTED: std::ops::Range<f64> = 0.05..2.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KeySignature {
    /// Negative for flats.
    pub sharps: i8,
    pub is_minor: bool,
}

impl KeySignature {
    /// The pitch class of the key note, counted from C.
    pub fn tonic(self) -> u8 {
        (7 * self.sharps + if self.is_minor { 9 } else { 0 })
            .rem_euclid(12)
            .cast_unsigned()
    }

    /// The likeliest key. Takes each chord in turn, from its lowest note up, with its length.
    pub(super) fn of<'a>(
        chords: impl DoubleEndedIterator<Item = (&'a [Note], Seconds)> + Clone,
        ends: bool,
    ) -> Self {
        let mut shares = [0.0; 12];
        for (notes, length) in chords.clone() {
            let length = length.0.clamp(COUNTED.start, COUNTED.end);
            for note in notes {
                shares[usize::from(note.0 % 12)] += length;
            }
        }
        let total: f64 = shares.iter().sum();
        if total == 0.0 {
            return Self::default();
        }
        let lowest = chords.filter_map(|(notes, _)| Some(notes.first()?.0));
        let opening = lowest.clone().take(4).min().map(|key| key % 12);
        let closing = lowest
            .rev()
            .take(3)
            .min()
            .map(|key| key % 12)
            .filter(|_| ends);
        let fit = |&(tonic, is_minor): &(u8, bool)| {
            let degrees = (if is_minor { MINOR } else { MAJOR })
                .into_iter()
                .zip(tonic..);
            let fit = degrees.map(|(belongs, key)| belongs * shares[usize::from(key % 12)]);
            let homes = [opening, closing]
                .into_iter()
                .filter(|&bass| bass == Some(tonic));
            fit.sum::<f64>() / total + HOME * homes.count() as f64
        };
        let keys = (0..12).flat_map(|tonic| [(tonic, true), (tonic, false)]);
        let (tonic, is_minor) = (keys.max_by(|a, b| fit(a).total_cmp(&fit(b)))).unwrap_or_default();
        let major = tonic + if is_minor { 3 } else { 0 };
        // Each fifth up adds a sharp. From six on it is written with flats, which need no double accidentals.
        let sharps = ((major * 7 + 6) % 12).cast_signed() - 6;
        Self { sharps, is_minor }
    }
}
