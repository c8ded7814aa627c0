//! Chooses the beat, the metre and the barlines that best explain a tune's accents.

use std::collections::HashMap;

use super::accents::{Accents, mean};
use super::pulse::{Pulse, STEPS};
use super::{Given, Meter, Position};

/// The lengths that a beat may have, in steps of the pulse.
const BEATS: [i64; 13] = [3, 4, 6, 8, 12, 16, 18, 24, 36, 48, 72, 96, 144];
/// Listeners prefer to count near this many beats a minute,
const EASIEST: f64 = 116.0;
/// or this many where each divides in three.
const EASIEST_DOTTED: f64 = 96.0;
/// A tempo that the user gives names a beat of the tune if it is within this share of it.
const NEAR: f64 = 0.02;
/// A reading that leads the next by less than this is a guess.
const CLEAR_LEAD: f64 = 0.12;

/// A way to count a tune.
#[derive(Clone)]
pub struct Count {
    pub meter: Meter,
    /// In steps of the pulse.
    pub beat: i64,
    /// The step of the barline at or before the first note.
    pub start: i64,
    merit: f64,
}

impl Count {
    pub fn bar(&self) -> i64 {
        self.beat * self.meter.counts()
    }

    /// The best count, and whether it is clearly so. `period` is the loop's length in steps.
    pub fn find(
        pulse: &Pulse,
        accents: &Accents,
        period: Option<f64>,
        given: Given,
    ) -> Option<(Self, bool)> {
        let mut judge = Judge {
            pulse,
            accents,
            period,
            given,
            likenesses: HashMap::new(),
        };
        let mut counts: Vec<_> = BEATS.iter().flat_map(|&beat| judge.counts(beat)).collect();
        counts.sort_by(|a, b| b.merit.total_cmp(&a.merit));
        let leader = counts.first()?;
        // Half a beat that is missing upsets every measure but that of the bars themselves.
        let best = match accents.restart() {
            Some(lag) if lag % leader.beat != 0 && lag > 3 * leader.bar() => {
                let alike = counts
                    .iter()
                    .filter(|it| (it.meter, it.beat) == (leader.meter, leader.beat));
                let on_beat = alike.filter(|it| (accents.first - it.start) % it.beat == 0);
                let fits = on_beat.map(|it| (it.barring(accents).evidence + judge.opening(it), it));
                fits.max_by(|a, b| a.0.total_cmp(&b.0))
                    .map_or(leader, |(_, count)| count)
            }
            _ => leader,
        };
        // To count twice as fast, or to halve the bars, is a matter of taste.
        let agrees = |other: &&Self| {
            let (short, long) = (best.bar().min(other.bar()), best.bar().max(other.bar()));
            long % short == 0 && long / short != 3 && (best.start - other.start) % short == 0
        };
        let rival = counts.iter().find(|other| !agrees(other));
        let is_clear = rival.is_none_or(|rival| best.merit - rival.merit >= CLEAR_LEAD);
        Some((best.clone(), is_clear))
    }
}

/// Gives each count a merit. The weights were fitted to labelled tunes, as docs/score.md tells.
struct Judge<'a> {
    pulse: &'a Pulse,
    accents: &'a Accents,
    period: Option<f64>,
    given: Given,
    likenesses: HashMap<i64, Option<f64>>,
}

impl Judge<'_> {
    /// Every count that has a beat of this many steps.
    fn counts(&mut self, beat: i64) -> Vec<Count> {
        let accents = self.accents;
        let rate = 60.0 / (self.pulse.period * beat as f64 / STEPS as f64);
        let folded = accents.folded(beat);
        let total: f64 = folded.iter().sum();
        let mut phases = Vec::from_iter((0..beat).filter(|&phase| folded[phase as usize] > 0.0));
        phases.sort_by(|&a, &b| folded[b as usize].total_cmp(&folded[a as usize]));
        let mut counts = Vec::new();
        for &phase in phases.iter().take(3) {
            let share = |part: i64, parts: i64| match beat * part % parts {
                0 => folded[((phase + beat * part / parts) % beat) as usize] / total,
                _ => 0.0,
            };
            let halves = share(1, 2) + share(1, 4) + share(3, 4);
            let thirds = share(1, 3) + share(2, 3);
            let in_threes = thirds > halves;
            // A shuffle leaves out the middle of each three, and is written with triplets.
            let is_compound = in_threes && share(1, 3) > 0.35 * share(2, 3) && thirds > 0.15;
            let explained = share(0, 1)
                + if in_threes {
                    thirds + 0.6 * (share(1, 6) + share(1, 2) + share(5, 6))
                } else {
                    halves
                };
            let clash = match in_threes {
                true => self.clash(phase, beat / 3, 3),
                false => self.clash(phase, beat / 2, 2),
            };
            let firmness = folded[phase as usize] / folded[phases[0] as usize];
            let start = accents.first - (accents.first - phase).rem_euclid(beat);
            let evidence = accents.downbeats(start, beat);
            let struck = mean(
                (0..evidence.len() as i64)
                    .map(|index| f64::from(accents.weights.contains_key(&(start + index * beat)))),
            );
            for (meter, liking) in self.meters(is_compound) {
                let Some(pace) = self.pace(rate, meter) else {
                    continue;
                };
                let beats = meter.counts();
                let suits = if meter.is_compound() && !in_threes {
                    -1.0
                } else {
                    0.0
                };
                let merit =
                    pace + liking + suits + 1.36 * explained + 0.62 * firmness + 1.65 * struck
                        - clash
                        + self.regularity(beat, beats);
                for upbeat in 0..beats {
                    let start = start - (beats - upbeat) % beats * beat;
                    let mut count = Count {
                        meter,
                        beat,
                        start,
                        merit,
                    };
                    count.merit += stress(&evidence, upbeat, beats) + self.opening(&count);
                    counts.push(count);
                }
            }
        }
        counts
    }

    /// How much better the notes of `part` steps group the other way than in `parts`, 2 or 3.
    fn clash(&self, phase: i64, part: i64, parts: i64) -> f64 {
        let contrast = |parts: i64| {
            let folded = self.accents.folded(part * parts);
            let weights =
                (0..parts).map(|nth| folded[((phase + nth * part) % (part * parts)) as usize]);
            let (most, all) = (weights.clone().fold(0.0, f64::max), weights.sum::<f64>());
            1.0 - (all - most) / (parts - 1) as f64 / most
        };
        // This needs no phase, so it holds where a bar of another length shifts the beat.
        let resonance = |parts: i64| {
            let multiples = if parts == 2 { [2, 4, 8] } else { [3, 6, 9] };
            multiples
                .map(|parts| self.accents.resonance(parts * part))
                .iter()
                .sum::<f64>()
        };
        let (own, other) = (resonance(parts), resonance(5 - parts));
        3.21 * (contrast(5 - parts) - contrast(parts)).max(0.0)
            + 4.36 * ((other - own) / other.max(f64::EPSILON)).max(0.0)
    }

    /// The metres to try, and how common each is.
    fn meters(&self, is_compound: bool) -> Vec<(Meter, f64)> {
        let meter = |beats, unit| Meter { beats, unit };
        match self.given.meter {
            Some(meter) => vec![(meter, 0.0)],
            None if is_compound => vec![(meter(6, 8), -0.32), (meter(9, 8), -0.82)],
            None => vec![
                (meter(4, 4), 0.0),
                (meter(3, 4), -0.55),
                (meter(2, 4), -1.51),
            ],
        }
    }

    /// How comfortable `rate` beats a minute are, if they can be meant at all.
    fn pace(&self, rate: f64, meter: Meter) -> Option<f64> {
        if let Some(bpm) = self.given.bpm {
            let quarters = rate * meter.count().quarters();
            return ((quarters / bpm - 1.0).abs() <= NEAR).then_some(0.0);
        }
        let easiest = match meter.is_compound() {
            true => EASIEST_DOTTED,
            false => EASIEST * Position::QUARTER.quarters() / meter.count().quarters(),
        };
        let octaves = (rate / easiest).log2();
        (octaves.abs() < 1.5).then_some(-2.99 * octaves * octaves)
    }

    /// Music repeats itself after one, two and four bars, and loops after a whole number.
    fn regularity(&mut self, beat: i64, beats: i64) -> f64 {
        let bar = beat * beats;
        let phrase = if beats == 2 { 2 * bar } else { bar };
        let alike = [1, 2, 4].into_iter().filter_map(|phrases| {
            let lag = phrase * phrases;
            *(self.likenesses.entry(lag)).or_insert_with(|| self.accents.likeness(lag))
        });
        let fits = |span: i64| {
            let spans = self.period.map_or(0.0, |period| period / span as f64);
            f64::from(
                spans > 0.5 && (spans - spans.round()).abs() * (span as f64) < beat as f64 / 4.0,
            )
        };
        4.05 * mean(alike) + 0.6 * fits(bar) + 0.2 * fits(4 * bar)
    }

    /// Tunes mostly start on a barline or just before one, and not with a syncopation.
    fn opening(&self, count: &Count) -> f64 {
        let (first, last, bar) = (self.accents.first, self.accents.last, count.bar());
        let upbeat = (count.start - first).rem_euclid(bar);
        let second = self
            .accents
            .weights
            .keys()
            .nth(1)
            .map_or(0, |step| step - first);
        let is_long = self.period.is_some() || last - first > 32 * bar;
        match upbeat {
            0 if is_long => 1.42,
            0 => 0.52,
            _ if second > upbeat || second >= count.beat && upbeat % count.beat != 0 => -1.0,
            _ if 2 * upbeat < bar => 0.61,
            _ => 0.0,
        }
    }
}

/// How far the downbeats stand out, and in four time the third beats.
fn stress(evidence: &[f64], upbeat: i64, beats: i64) -> f64 {
    let on = |beat: i64| {
        let first = ((upbeat + beat) % beats) as usize;
        let values = evidence.iter().skip(first).step_by(beats as usize);
        // A few bars prove little.
        values.clone().sum::<f64>() / (values.count() + 1) as f64
    };
    on(0) + if beats == 4 { 0.35 * on(2) } else { 0.0 }
}
