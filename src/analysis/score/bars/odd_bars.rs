//! Bars of another length: where a tune starts again in mid-bar, or its accents move for good.

use std::ops::Range;

use super::{Count, GridPassage};
use crate::analysis::score::{Meter, Position};

/// A tune's opening is known again by its first beats, and by this many onsets at least.
const OPENING_BEATS: i64 = 6;
const FEWEST_ONSETS: usize = 10;
/// A tune starts again only after this many bars. Sooner, it is a repeated figure.
const SHORTEST_VERSE: i64 = 3;
/// Without a restart, the barlines move only if the accents on each side of the odd bar favour their own
/// barlines by this many standard deviations in all, and by this many in the average bar.
const LEAST_GAIN: f32 = 8.0;
const LEAST_GAIN_A_BAR: f32 = 0.8;
/// What an odd bar loses, for each bar, by standing earlier than the end of its verse.
const EARLINESS: f32 = 0.3;
/// The worth of an onset's accent beside a complete change of harmony.
const ACCENT: f32 = 0.15;

#[derive(Clone, Copy)]
pub struct OddBar {
    /// The step of its barline.
    pub start: i64,
    pub meter: Meter,
}

/// A bar that is `surplus` steps longer than whole bars, after which the barlines fit better by `gain`.
#[derive(Clone, Copy)]
struct Slip {
    start: i64,
    surplus: i64,
    gain: f32,
}

impl GridPassage {
    /// The odd bars, in order. All other bars have the count's metre.
    pub fn odd_bars(&self, count: Count) -> Vec<OddBar> {
        let bar = count.bar();
        let judge = BarlineJudge::new(self, count);
        // The first bar holds the upbeat, and stays whole.
        let opening = count.start + bar;
        let (mut slips, mut verse) = (Vec::<Slip>::new(), 0..0);
        let known_by = self
            .within(self.first..self.first + OPENING_BEATS * count.beat)
            .len();
        for lag in self.restarts(known_by.max(FEWEST_ONSETS)) {
            let surplus = (lag - verse.end) % bar;
            if lag <= SHORTEST_VERSE * bar && surplus != 0 {
                // The opening is a figure that may come at any place in the bar.
                break;
            }
            if lag - verse.end <= SHORTEST_VERSE * bar || count.odd_meter(surplus).is_none() {
                continue;
            }
            verse = verse.end..lag;
            if surplus != 0 {
                let barlines = opening + verse.start..count.start + lag;
                slips.push(judge.within_verse(barlines, surplus));
            }
        }
        if verse.is_empty() {
            slips.extend(judge.unforced(opening..self.last));
        } else if let Some(&last) = slips
            .last()
            .filter(|slip| slip.start >= opening + verse.start)
        {
            let start = last.start + verse.end - verse.start;
            slips.extend((start + bar < self.last).then_some(Slip { start, ..last }));
        }
        let odd_bar = |slip: Slip| {
            Some(OddBar {
                start: slip.start,
                meter: count.odd_meter(slip.surplus)?,
            })
        };
        slips.into_iter().filter_map(odd_bar).collect()
    }
}

impl Count {
    /// The steps of the bar that takes up a surplus: a short one, or a long one if that would be under half.
    fn odd_length(self, surplus: i64) -> i64 {
        surplus
            + if 2 * surplus < self.bar() {
                self.bar()
            } else {
                0
            }
    }

    /// Its metre, if sixteenths can measure it.
    fn odd_meter(self, surplus: i64) -> Option<Meter> {
        let length = self.odd_length(surplus) * self.meter.count().0;
        let meter = Meter::lasting(Position(length / self.beat), self.meter.unit);
        meter.filter(|_| length % self.beat == 0)
    }
}

/// Says how like a downbeat any step is, in standard deviations of the passage's beats.
struct BarlineJudge<'a> {
    passage: &'a GridPassage,
    count: Count,
    deviation: f32,
}

impl<'a> BarlineJudge<'a> {
    fn new(passage: &'a GridPassage, count: Count) -> Self {
        let raw = Self {
            passage,
            count,
            deviation: 1.0,
        };
        let beats = (count.start..=passage.last).step_by(count.beat as usize);
        let values = Vec::from_iter(beats.map(|step| raw.strength(step)));
        let mean = values.iter().sum::<f32>() / values.len() as f32;
        let squares = values.iter().map(|value| (value - mean).powi(2));
        let deviation = (squares.sum::<f32>() / values.len() as f32).sqrt();
        Self {
            deviation: deviation.max(0.2 * mean).max(f32::EPSILON),
            ..raw
        }
    }

    fn strength(&self, step: i64) -> f32 {
        let change = |reach| self.passage.harmony.change(step, reach);
        let accent = self.passage.at(step).map_or(0.0, |onset| onset.accent);
        (change(self.count.beat) + change(2 * self.count.beat) + ACCENT * accent) / self.deviation
    }

    /// The odd bar at each of the barlines, from the last back to the first.
    fn slips(&self, barlines: Range<i64>, surplus: i64) -> impl Iterator<Item = Slip> {
        let bar = self.count.bar();
        let length = self.count.odd_length(surplus);
        let bars = (barlines.end - barlines.start - length) / bar;
        (0..=bars.max(0)).rev().scan(0.0, move |gain, nth| {
            let start = barlines.start + nth * bar;
            if nth < bars {
                *gain += self.strength(start + length) - self.strength(start + bar);
            }
            Some(Slip {
                start,
                surplus,
                gain: *gain,
            })
        })
    }

    /// The best place for the odd bar that a verse must have.
    fn within_verse(&self, barlines: Range<i64>, surplus: i64) -> Slip {
        let first = Slip {
            start: barlines.start,
            surplus,
            gain: 0.0,
        };
        let worth = |slip: &Slip| {
            slip.gain + EARLINESS * ((slip.start - first.start) / self.count.bar()) as f32
        };
        self.slips(barlines, surplus)
            .max_by(|a, b| worth(a).total_cmp(&worth(b)))
            .unwrap_or(first)
    }

    /// The odd bar, if any, that the accents alone call for.
    fn unforced(&self, barlines: Range<i64>) -> Option<Slip> {
        let (beat, bar) = (self.count.beat, self.count.bar());
        let is_clear =
            |gain: f32, steps: i64| gain >= LEAST_GAIN.max(LEAST_GAIN_A_BAR * (steps / bar) as f32);
        let best = |surplus| {
            let slips = Vec::from_iter(self.slips(barlines.clone(), surplus));
            let best = slips.iter().max_by(|a, b| a.gain.total_cmp(&b.gain))?;
            let is_clear_before =
                is_clear(best.gain - slips.last()?.gain, best.start - barlines.start);
            (is_clear_before && is_clear(best.gain, barlines.end - best.start)).then_some(*best)
        };
        let slips = (beat..bar).step_by(beat as usize).filter_map(best);
        slips.max_by(|a, b| a.gain.total_cmp(&b.gain))
    }
}
