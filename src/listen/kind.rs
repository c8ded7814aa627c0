//! Tells music from effects.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::Audition;
use super::audition::NoteStart;
use crate::time::Seconds;

/// A melody has so many notes at so many pitches, and turns from up to down or back so often.
const FEWEST_NOTES: usize = 6;
const FEWEST_PITCHES: usize = 3;
const FEWEST_TURNS: usize = 2;
/// A long melody has so many different runs of four notes. A siren goes round a few.
const VARIETY: usize = 10;
/// From the first note of a melody to its last.
const SHORTEST_MELODY: Seconds = Seconds(1.0);
/// Samples that go on for longer are music. Shorter ones are a word or a bang.
const LONGEST_SAMPLED_EFFECT: Seconds = Seconds(5.0);

/// What a tune is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A piece of music.
    #[default]
    Music,
    /// A national anthem or a fanfare.
    Anthem,
    /// A sound that is not music.
    Effect,
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Music => "music",
            Self::Anthem => "anthem",
            Self::Effect => "effect",
        })
    }
}

/// Music has a melody in some voice, or long samples. All else is an effect.
pub fn classify(audition: &Audition) -> Kind {
    let lasts = |notes: &[NoteStart]| {
        let span = notes.first().zip(notes.last());
        span.is_some_and(|(first, last)| {
            audition.clock().seconds(last.at - first.at) >= SHORTEST_MELODY
        })
    };
    let mut melodies = audition.melodies();
    if audition.sample_time() > LONGEST_SAMPLED_EFFECT
        || melodies.any(|notes| lasts(&notes) && is_melody(&notes))
    {
        Kind::Music
    } else {
        Kind::Effect
    }
}

fn is_melody(notes: &[NoteStart]) -> bool {
    let pitches: Vec<_> = notes
        .iter()
        .map(|note| note.semitones.round() as i32)
        .collect();
    let is_turn = |three: &&[i32]| three[0].cmp(&three[1]) != three[1].cmp(&three[2]);
    pitches.len() >= FEWEST_NOTES
        && pitches.iter().collect::<BTreeSet<_>>().len() >= FEWEST_PITCHES
        && pitches.windows(3).filter(is_turn).count() >= FEWEST_TURNS
        && pitches.windows(4).collect::<BTreeSet<_>>().len() >= VARIETY.min(pitches.len() / 4)
}
