//! How like itself a passage is after beats and bars. None of it depends on where they fall.

use std::array;

use super::cues::{GridOnset, OnsetCue};
use super::feature_list::{Feature, FeatureList};
use super::passage::GridPassage;
use crate::analysis::score::Meter;

/// The onsets by which a tune's opening is known again.
const OPENING_ONSETS: usize = 16;

/// The ways in which music may be like itself some time later, as [`GridPassage::similarity`] gives them.
const ASPECTS: [&str; 5] = ["rhythm", "accents", "melody", "contour", "bass"];
type Similarity = [f32; ASPECTS.len()];

impl GridPassage {
    /// How much of the passage comes again `lag` steps later, each from 0 to 1, if it is long enough to say.
    fn similarity(&self, lag: i64) -> Option<Similarity> {
        let early = self.within(self.first..(self.last + 1 - lag).max(self.first));
        let (mut alike, mut all) = (Similarity::default(), [f32::EPSILON; ASPECTS.len()]);
        for onset in early {
            let later = self.at(onset.step + lag);
            let cue = |onset: &GridOnset, cue| onset.cues[cue as usize];
            let shape = |onset| {
                let turns = [
                    OnsetCue::MelodyPeak,
                    OnsetCue::MelodyTrough,
                    OnsetCue::MelodyRepeats,
                ];
                (
                    turns.map(|turn| cue(onset, turn)),
                    cue(onset, OnsetCue::MelodyLength),
                )
            };
            let (melody, bass) = (
                f32::from(onset.melody.is_some()),
                f32::from(onset.bass.is_some()),
            );
            let stakes = [1.0, onset.accent.powi(2), melody, melody, bass];
            let matches = later.map_or(Similarity::default(), |later| {
                [
                    1.0,
                    (later.accent / onset.accent.max(f32::EPSILON))
                        .min(1.0)
                        .powi(2),
                    (later.melody == onset.melody).into(),
                    (shape(later) == shape(onset)).into(),
                    (later.bass == onset.bass).into(),
                ]
            });
            for kind in 0..ASPECTS.len() {
                alike[kind] += stakes[kind] * matches[kind];
                all[kind] += stakes[kind];
            }
        }
        let is_long_enough = 2 * (self.last - self.first) >= 3 * lag;
        is_long_enough.then(|| array::from_fn(|kind| alike[kind] / all[kind]))
    }
}

/// How like itself a passage is after each number of beats.
pub struct SelfSimilarity<'a> {
    passage: &'a GridPassage,
    beat: i64,
    /// The mean over the first twelve beats.
    usual: Similarity,
    restart: Option<i64>,
}

impl<'a> SelfSimilarity<'a> {
    pub fn new(passage: &'a GridPassage, beat: i64) -> Self {
        let each = Vec::from_iter((1..=12).filter_map(|beats| passage.similarity(beats * beat)));
        let mean = |kind: usize| {
            each.iter().map(|similarity| similarity[kind]).sum::<f32>() / each.len().max(1) as f32
        };
        Self {
            passage,
            beat,
            usual: array::from_fn(mean),
            restart: passage.restarts(OPENING_ONSETS).next(),
        }
    }

    pub fn describe(&self, meter: Meter) -> Vec<Feature> {
        let mut list = FeatureList::default();
        let (beat, bar) = (self.beat, self.beat * meter.counts());
        // A grouping that cuts across the beat: three halves, or two thirds.
        let across = if meter.is_compound() {
            2 * beat / 3
        } else {
            3 * beat / 2
        };
        let lags = [
            ("across the beat", across),
            ("twice across the beat", 2 * across),
            ("after a beat", beat),
            ("after two beats", 2 * beat),
            ("after three beats", 3 * beat),
            ("after a bar", bar),
            ("after two bars", 2 * bar),
            ("after three bars", 3 * bar),
            ("after four bars", 4 * bar),
            ("after eight bars", 8 * bar),
        ];
        for (group, lag) in lags {
            let similarity = self.passage.similarity(lag).unwrap_or(self.usual);
            for (kind, name) in ASPECTS.into_iter().enumerate() {
                list.add(group, name, similarity[kind] - self.usual[kind]);
            }
        }
        let fits = |span: i64| {
            self.restart
                .map_or(0.0, |lag| if lag % span == 0 { 1.0f32 } else { -1.0 })
        };
        list.add("restart after whole", "beats", fits(beat));
        list.add("restart after whole", "bars", fits(bar));
        list.add("restart after whole", "pairs of bars", fits(2 * bar));
        list.add("restart after whole", "fours of bars", fits(4 * bar));
        list.0
    }
}
