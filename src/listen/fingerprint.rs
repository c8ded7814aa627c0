//! Tells whether two sounds are the same.

use super::Audition;
use crate::chips::sid::register::VOICES;
use crate::time::Seconds;

/// The notes in a phrase.
const PHRASE: usize = 4;
/// With fewer phrases, a sound is known by its voices' settings.
const FEWEST_PHRASES: usize = 6;
/// One sound repeats another if it has this share of the other's phrases or settings.
const REPEAT_SHARE: f64 = 0.8;
/// Two tunes that share so much are seldom different ones.
const OVERLAP_SHARE: f64 = 0.4;
/// A tune goes on beneath another that has this share of its pitches: nearly a voice of three.
const BENEATH_SHARE: f64 = 0.3;
/// Samples that last for less are clicks.
const SHORTEST_SAMPLES: Seconds = Seconds(0.3);

/// What is needed to know a sound again, whichever driver or voice plays it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fingerprint {
    /// Runs of notes on one voice.
    phrases: Hashes,
    /// The same by their intervals alone.
    contours: Hashes,
    /// Each change from one setting of a voice to the next, in the first seconds.
    transitions: Hashes,
    /// Each new pitch, with its voice and frame.
    timed_pitches: Hashes,
    has_samples: bool,
}

impl Fingerprint {
    pub(super) fn new(audition: &Audition, transitions: &[u64], timed_pitches: &[u64]) -> Self {
        let (mut phrases, mut contours) = (Vec::new(), Vec::new());
        for notes in audition.notes().flat_map(|notes| notes.windows(PHRASE)) {
            let steps: [_; PHRASE - 1] = std::array::from_fn(|at| {
                (notes[at + 1].semitones - notes[at].semitones).round() as i64 as u64
            });
            // Any tune may have a run of equal steps.
            if steps.iter().any(|&step| step != steps[0]) {
                contours.push(hash(steps));
                phrases.push(hash([hash(steps), notes[0].semitones.round() as u64]));
            }
        }
        Self {
            phrases: Hashes::of(phrases),
            contours: Hashes::of(contours),
            transitions: Hashes::of(transitions.to_vec()),
            timed_pitches: Hashes::of(timed_pitches.to_vec()),
            has_samples: audition.sample_time() >= SHORTEST_SAMPLES,
        }
    }

    /// Whether there are enough notes to know it by.
    pub fn is_melody(&self) -> bool {
        self.phrases.0.len() >= FEWEST_PHRASES
    }

    /// How many different phrases it has.
    pub fn phrases(&self) -> usize {
        self.phrases.0.len()
    }

    /// Whether no voice goes on to a second pitch.
    pub fn is_drone(&self) -> bool {
        self.timed_pitches.0.len() <= VOICES && !self.has_samples
    }

    pub fn has_samples(&self) -> bool {
        self.has_samples
    }

    /// Whether this has all that there is to hear in `other`.
    pub fn repeats(&self, other: &Self) -> bool {
        if other.has_samples && !self.has_samples {
            false
        } else if other.is_melody() {
            self.phrases.share_of(&other.phrases) >= REPEAT_SHARE
        } else {
            self.transitions.share_of(&other.transitions) >= REPEAT_SHARE
                && other.transitions.share_of(&self.transitions) >= REPEAT_SHARE
        }
    }

    /// Whether each has the other's melody, in any key or tuning, or else is the same effect.
    pub fn resembles(&self, other: &Self) -> bool {
        if self.is_melody() && other.is_melody() {
            let shares =
                [(self, other), (other, self)].map(|(a, b)| a.contours.share_of(&b.contours));
            shares[0].max(shares[1]) >= REPEAT_SHARE && shares[0].min(shares[1]) >= BENEATH_SHARE
        } else {
            self.repeats(other) && other.repeats(self)
        }
    }

    /// Whether a good part of the melody of `other` is here.
    pub fn overlaps(&self, other: &Self) -> bool {
        other.is_melody() && self.phrases.share_of(&other.phrases) >= OVERLAP_SHARE
    }

    /// Whether the pitches of `other` go on in this, frame for frame. Other tunes may share its rhythm.
    pub fn accompanies(&self, other: &Self) -> bool {
        self.timed_pitches.share_of(&other.timed_pitches) >= BENEATH_SHARE
    }
}

/// A set, in order.
#[derive(Clone, Debug, Default, PartialEq)]
struct Hashes(Vec<u64>);

impl Hashes {
    fn of(mut hashes: Vec<u64>) -> Self {
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes)
    }

    /// How much of `other` is here too, from 0 to 1.
    fn share_of(&self, other: &Self) -> f64 {
        let is_here = |hash: &&u64| self.0.binary_search(hash).is_ok();
        other.0.iter().filter(is_here).count() as f64 / other.0.len().max(1) as f64
    }
}

/// A hash that is the same on every computer and in every release, since lists depend on it.
pub fn hash<const N: usize>(words: [u64; N]) -> u64 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let mix = |hash: u64, word: u64| (hash ^ word).wrapping_mul(ODD).rotate_left(29);
    words.into_iter().fold(ODD, mix)
}
