//! Chooses the beat, the metre and the barlines, and says how likely they are to be right.

mod cues;
mod feature_list;
mod features;
mod harmony;
mod model;
mod odd_bars;
mod passage;
mod similarity;

use std::ops::RangeInclusive;

use super::{Given, Meter};
use crate::time::Seconds;
pub use feature_list::Feature;
use features::{BeatGrid, METERS};
pub use passage::{GridNote, GridPassage};
use similarity::SelfSimilarity;

/// The bars are chosen on this much of a tune, from its first note, however much of it is written.
pub const EVIDENCE: Seconds = Seconds(48.0);

/// A note counts for no longer than this, so that one which outlasts the evidence is no matter.
pub const LONGEST_NOTE: Seconds = Seconds(4.0);

/// The lengths that a beat may have, in steps.
const BEATS: [i64; 14] = [3, 4, 6, 8, 9, 12, 16, 18, 24, 36, 48, 72, 96, 144];
/// The seconds that it may last, unless the user gives a tempo.
const BEAT_SECONDS: RangeInclusive<f64> = 0.23..=1.7;
/// A tempo that the user gives names a beat of the tune if it is within this share of it.
const NEAR: f64 = 0.02;
/// Beats are tried on the steps with the most accent, down to this share of the most.
const PHASES: usize = 3;
const WEAKEST_PHASE: f32 = 0.3;
/// A compound metre is tried if this share of the onsets are on thirds of the beat.
const FEWEST_THIRDS: f32 = 0.05;

/// A count is chosen for the chance that its barlines are right. Of two that agree, the likelier reads better, so the
/// logarithm of its own chance adds this much. 2/4 loses this much, since 4/4 is the easier to read.
const OWN_CHANCE: f64 = 0.04;
const TWO_FOUR: f64 = 0.12;
/// A metre in two or four loses this much for each doubling of the tempo beyond a brisk one.
const HASTE: f64 = 0.6;
const BRISK_BPM: f64 = 170.0;
/// Only so many of the likeliest counts are weighed against each other.
const CONTENDERS: usize = 40;

/// A way to count a passage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Count {
    pub meter: Meter,
    /// The steps in a beat.
    pub beat: i64,
    /// The step of the barline at or before the first note.
    pub start: i64,
}

/// A count, and the chance that its barlines are right.
#[derive(Clone, Copy, Debug)]
pub struct RankedCount {
    pub count: Count,
    pub chance: f64,
}

impl Count {
    pub fn bar(self) -> i64 {
        self.beat * self.meter.counts()
    }

    /// Quarter notes a minute.
    pub fn bpm(self, step: Seconds) -> f64 {
        60.0 / (step.0 * self.beat as f64) * self.meter.count().quarters()
    }

    /// Whether two counts differ only as editions of one piece do: 2/4 for 4/4, 6/8 for two bars of 3/4,
    /// 9/8 for 3/4 with triplets, and 12/8 for two bars of 6/8.
    pub fn agrees_with(self, other: Self) -> bool {
        let (short, long) = if self.bar() <= other.bar() {
            (self, other)
        } else {
            (other, self)
        };
        let shape = |count: Self| (count.meter.counts(), count.meter.is_compound());
        let is_doubled = long.bar() == 2 * short.bar();
        let is_alike = match [shape(short), shape(long)] {
            [(2 | 4, false), (2 | 4, false)] => is_doubled || long.bar() == short.bar(),
            [(3, false), (2, true)] | [(2, true), (4, true)] => is_doubled,
            [(3, _), (3, _)] => long.bar() == short.bar(),
            [short_shape, long_shape] => short_shape == long_shape && long.bar() == short.bar(),
        };
        is_alike && (self.start - other.start) % short.bar() == 0
    }
}

impl GridPassage {
    /// Shows `visit` every count that is worth judging, with its features.
    pub fn counts(&self, given: Given, mut visit: impl FnMut(Count, &[Feature])) {
        for beat in BEATS {
            let suits = |meter: &Meter| {
                let count = Count {
                    meter: *meter,
                    beat,
                    start: 0,
                };
                given
                    .bpm
                    .map_or(BEAT_SECONDS.contains(&(beat as f64 * self.step.0)), |bpm| {
                        (count.bpm(self.step) / bpm - 1.0).abs() <= NEAR
                    })
            };
            let meters = given
                .meter
                .as_ref()
                .map_or(&METERS[..], std::slice::from_ref);
            if !meters.iter().any(suits) {
                continue;
            }
            let similarity = SelfSimilarity::new(self, beat);
            for meter in meters.iter().copied().filter(suits) {
                let similarity = similarity.describe(meter);
                let barline = given.pickup.map(|pickup| {
                    let beats = meter.rest_before(pickup).quarters() / meter.count().quarters();
                    self.first - (beats * beat as f64).round() as i64
                });
                for phase in barline.map_or_else(|| self.phases(beat), |barline| vec![barline]) {
                    let grid = BeatGrid::new(self, beat, phase);
                    if meter.is_compound()
                        && given.meter.is_none()
                        && grid.share_in_thirds() < FEWEST_THIRDS
                    {
                        continue;
                    }
                    grid.describe(meter, &similarity, |count, features| {
                        if barline.is_none_or(|barline| barline == count.start) {
                            visit(count, features);
                        }
                    });
                }
            }
        }
    }

    /// The steps on which beats may fall. The first note's is always one.
    fn phases(&self, beat: i64) -> Vec<i64> {
        let mut accents = vec![0.0; beat as usize];
        for onset in &self.onsets {
            accents[(onset.step - self.first) as usize % beat as usize] += onset.accent;
        }
        let most = accents.iter().copied().fold(0.0, f32::max);
        let mut phases = Vec::from_iter(
            (1..accents.len()).filter(|&phase| accents[phase] > WEAKEST_PHASE * most),
        );
        phases.sort_by(|&a, &b| accents[b].total_cmp(&accents[a]));
        let phases = [0].into_iter().chain(phases).take(PHASES + 1);
        phases.map(|phase| self.first + phase as i64).collect()
    }

    /// The likeliest counts, best first, of which no two agree.
    pub fn rank(&self, given: Given, most: usize) -> Vec<RankedCount> {
        let mut all = Vec::new();
        self.counts(given, |count, features| {
            all.push(RankedCount {
                count,
                chance: model::merit(features),
            });
        });
        let best = all.iter().map(|each| each.chance).fold(f64::MIN, f64::max);
        all.iter_mut()
            .for_each(|each| each.chance = (each.chance - best).exp());
        let total: f64 = all.iter().map(|each| each.chance).sum();
        all.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        all.truncate(CONTENDERS);
        let support = |count: Count| {
            let allies = all.iter().filter(|other| other.count.agrees_with(count));
            allies.map(|ally| ally.chance).sum::<f64>() / total
        };
        let worth = |each: &RankedCount| {
            let haste = (each.count.bpm(self.step) / BRISK_BPM).log2().max(0.0);
            let is_duple = !each.count.meter.is_compound() && each.count.meter.counts() % 2 == 0;
            let is_two_four = each.count.meter == Meter::new(2, 4);
            support(each.count) + OWN_CHANCE * each.chance.ln()
                - TWO_FOUR * f64::from(is_two_four)
                - HASTE * haste * f64::from(is_duple)
        };
        let mut order = Vec::from_iter(all.iter().map(|each| (worth(each), each.count)));
        order.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut ranked: Vec<RankedCount> = Vec::new();
        for (_, count) in order {
            if ranked.len() < most && !ranked.iter().any(|better| better.count.agrees_with(count)) {
                ranked.push(RankedCount {
                    count,
                    chance: support(count),
                });
            }
        }
        ranked
    }
}
