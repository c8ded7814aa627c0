//! The named numbers that the model judges a count by, and the sums that they are made from.
//!
//! Most features are contrasts: how much more of a cue falls on one kind of place than on another.

use std::array;

use super::cues::{CUE_NAMES, OnsetCue};

/// A contrast is drawn towards 0 as if both sides had this much more of the cue.
const PRIOR: f32 = 1.0;

/// The cues of a beat that look at the beats around it, as if a bar began there.
pub const BAR_CUE_NAMES: [&str; 12] = [
    "HarmonyChangeOverBeat",
    "HarmonyChangeOverTwoBeats",
    "HarmonyChangeOverBar",
    "BarOutsideTriad",
    "TwoBeatsOutsideTriad",
    "BassOnRootOfBar",
    "HarmonyFallsAFifth",
    "MelodyDividesBeat",
    "MelodyDotsBeat",
    "MelodyComesEarly",
    "BarHasNewRhythm",
    "BarHasNewNotes",
];
pub const ALL_CUES: usize = CUE_NAMES.len() + BAR_CUE_NAMES.len();
/// The cues of a beat's onset, and then those of [`BAR_CUE_NAMES`].
pub type BeatCues = [f32; ALL_CUES];

/// One number about a count. Its group and name together name its weights.
#[derive(Clone, Copy)]
pub struct Feature {
    pub group: &'static str,
    pub name: &'static str,
    pub value: f32,
}

#[derive(Default)]
pub struct FeatureList(pub Vec<Feature>);

impl FeatureList {
    pub fn add(&mut self, group: &'static str, name: &'static str, value: impl Into<f32>) {
        let value = value.into();
        self.0.push(Feature { group, name, value });
    }

    pub fn add_cues(&mut self, group: &'static str, values: impl IntoIterator<Item = f32>) {
        for (name, value) in CUE_NAMES.iter().chain(&BAR_CUE_NAMES).zip(values) {
            self.add(group, name, value);
        }
    }
}

/// Cues summed over places of one kind, each place counting as much as it is remembered.
#[derive(Clone, Copy)]
pub struct CueSum {
    pub cues: BeatCues,
    pub places: f32,
}

impl CueSum {
    pub const EMPTY: Self = Self {
        cues: [0.0; ALL_CUES],
        places: 0.0,
    };

    pub fn add(&mut self, cues: &[f32], weight: f32) {
        self.cues
            .iter_mut()
            .zip(cues)
            .for_each(|(sum, cue)| *sum += weight * cue);
        self.places += weight;
    }

    pub fn of<'a>(sums: impl IntoIterator<Item = &'a Self>) -> Self {
        sums.into_iter().fold(Self::EMPTY, |all, sum| Self {
            cues: array::from_fn(|cue| all.cues[cue] + sum.cues[cue]),
            places: all.places + sum.places,
        })
    }

    pub fn mean(&self, cue: OnsetCue) -> f32 {
        self.cues[cue as usize] / self.places.max(f32::EPSILON)
    }

    /// For each cue, from -1 if the other places have all of it to 1 if these do.
    pub fn contrast(&self, other: &Self) -> BeatCues {
        if other.places == 0.0 {
            return Self::EMPTY.cues;
        }
        array::from_fn(|cue| {
            let (own, other) = (self.cues[cue], other.cues[cue] * self.places / other.places);
            (own - other) / (own + other + PRIOR)
        })
    }
}
