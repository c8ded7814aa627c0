//! Follows the pulse of a tune through jitter, drift and changes of speed.
//!
//! The pulse is any regular note value. Which multiple of it is the beat is decided later.

use crate::time::Seconds;

/// The steps in a pulse: enough for halves, thirds and quarters.
pub const STEPS: i64 = 12;
/// Notes that start within this many seconds start together: an echo, or a grace note.
const TOGETHER: f64 = 0.045;
/// Seconds by which a note may miss its time, as drivers count in whole frames,
const JITTER: f64 = 0.013;
/// and the share of the wait for it.
const LOOSENESS: f64 = 0.025;
/// A pulse is not divided into less than this many seconds.
const SHORTEST_DIVISION: f64 = 0.055;
const PERIODS: std::ops::Range<f64> = 0.075..1.3;
/// The usual pulse is that of so many seconds from the first note.
const OPENING: f64 = 20.0;
/// A driver may open a gate this many seconds before its first row.
const FALSE_START: f64 = 0.075;
const CANDIDATES: usize = 7;
const BEAM: usize = 16;
/// The logarithms of the changes of speed that may come at once. A smaller one is drift,
const SPEED_CHANGES: std::ops::Range<f64> = 0.03..0.45;
/// which is followed as if it were spread over this many pulses.
const INERTIA: f64 = 8.0;
/// Costs are negative logarithms of likelihood.
const CHANGE_OF_SPEED: f64 = 5.4;
const SIZE_OF_CHANGE: f64 = 18.0;
const UNUSUAL_SPEED: f64 = 0.15;
const MISSED_TIME: f64 = 2.5;
const EMPTY_PULSES: f64 = 0.9;
const LONG_AND_ODD: f64 = 3.0;
/// The cost of a note on a half, a third, a quarter and a sixth of a pulse, with that number of parts.
const HALF: (f64, f64) = (2.0, 1.3);
const THIRD: (f64, f64) = (3.0, 2.2);
const QUARTER: (f64, f64) = (4.0, 2.4);
const SIXTH: (f64, f64) = (6.0, 4.0);
const SAME_STEP: f64 = 2.5;
/// With a mean cost of timing above this, the onsets keep to no pulse.
const WORST_TIMING: f64 = 1.3;
const FEWEST_ONSETS: usize = 5;

/// A moment at which notes start: the first and last of their times, and its place in steps.
#[derive(Clone, Copy)]
pub struct PulseOnset {
    pub time: f64,
    pub until: f64,
    pub step: i64,
}

pub struct Pulse {
    pub onsets: Vec<PulseOnset>,
    /// The usual seconds in a pulse, in the opening.
    pub period: f64,
    /// How the last onset was heard.
    latest: PulsePath,
}

impl Pulse {
    /// The pulse, if there is one, of the starts of notes in order.
    pub fn find(starts: impl Iterator<Item = Seconds>) -> Option<Self> {
        let mut onsets = gather(starts);
        if let [first, second, third, ..] = &mut onsets[..]
            && second.time - first.time < FALSE_START.min((third.time - second.time) / 2.0)
        {
            onsets.remove(0);
        }
        if onsets.len() < FEWEST_ONSETS {
            return None;
        }
        let trial = |period| follow(openings(onsets[0].time, period), &onsets[1..], period);
        let trials = candidates(&onsets).into_iter().map(trial);
        let (latest, steps) = trials.min_by(|a, b| a.0.cost.total_cmp(&b.0.cost))?;
        for (onset, step) in onsets.iter_mut().zip(steps) {
            onset.step = step;
        }
        let opening = onsets.partition_point(|onset| onset.time < onsets[0].time + OPENING);
        let mut periods: Vec<_> = onsets[..opening.max(2 * FEWEST_ONSETS).min(onsets.len())]
            .windows(FEWEST_ONSETS)
            .map(|run| (run[0], run[FEWEST_ONSETS - 1]))
            .filter(|(from, to)| to.step > from.step)
            .map(|(from, to)| (to.time - from.time) / (to.step - from.step) as f64 * STEPS as f64)
            .collect();
        periods.sort_by(f64::total_cmp);
        let period = *periods.get(periods.len() / 2)?;
        (latest.timing / onsets.len() as f64 <= WORST_TIMING).then_some(Self {
            onsets,
            period,
            latest,
        })
    }

    /// Follows it on through later notes, and leaves the earlier ones where they are.
    pub fn extend(&mut self, starts: impl Iterator<Item = Seconds>) {
        let onsets = gather(starts);
        let (latest, steps) = follow(vec![self.latest], &onsets, self.period);
        let placed = onsets.into_iter().zip(&steps[1..]);
        self.onsets
            .extend(placed.map(|(onset, &step)| PulseOnset { step, ..onset }));
        self.latest = latest;
    }

    /// The place of a time in steps: whole at an onset, and in proportion between two.
    pub fn step_at(&self, time: f64) -> f64 {
        let next = self.onsets.partition_point(|onset| onset.time <= time);
        let from = self.onsets[next.saturating_sub(1)];
        if next == 0 && from.time - time < FALSE_START {
            return from.step as f64;
        }
        let past = time - time.clamp(from.time, from.until);
        let rate = match self.onsets.get(next) {
            Some(to) if next > 0 => (to.step - from.step) as f64 / (to.time - from.until),
            _ => STEPS as f64 / self.period,
        };
        from.step as f64 + past * rate
    }
}

fn gather(starts: impl Iterator<Item = Seconds>) -> Vec<PulseOnset> {
    let mut onsets: Vec<PulseOnset> = Vec::new();
    for Seconds(time) in starts {
        match onsets.last_mut() {
            Some(last) if time - last.time < TOGETHER => last.until = time,
            _ => onsets.push(PulseOnset {
                time,
                until: time,
                step: 0,
            }),
        }
    }
    onsets
}

/// The commonest waits between nearby onsets.
fn candidates(onsets: &[PulseOnset]) -> Vec<f64> {
    let pairs = (1..=4).flat_map(|apart| onsets.iter().zip(&onsets[apart..]));
    let mut waits: Vec<_> = (pairs.map(|(from, to)| to.time - from.time))
        .filter(|wait| PERIODS.contains(wait))
        .collect();
    waits.sort_by(f64::total_cmp);
    let mut periods = Vec::new();
    while periods.len() < CANDIDATES {
        let like = |from: usize| {
            from..waits.partition_point(|&wait| wait < waits[from] * 1.01 + 1.7 * JITTER)
        };
        let Some(group) = (0..waits.len()).map(like).max_by_key(|group| group.len()) else {
            break;
        };
        let count = group.len() as f64;
        periods.push(waits.drain(group).sum::<f64>() / count);
    }
    periods
}

/// One way of hearing the onsets so far.
#[derive(Clone, Copy)]
struct PulsePath {
    step: i64,
    /// When that step fell, with the jitter smoothed away.
    time: f64,
    period: f64,
    cost: f64,
    /// The part of the cost that comes from missed times and changes of speed.
    timing: f64,
    /// An index into the readings of the onset before.
    parent: usize,
}

/// The ways to hear a first onset.
fn openings(time: f64, period: f64) -> Vec<PulsePath> {
    let first = [0, 6, 8, 9].map(|step| PulsePath {
        step,
        time,
        period,
        cost: oddness(step, period).unwrap_or(f64::INFINITY),
        timing: 0.0,
        parent: 0,
    });
    first.to_vec()
}

/// A beam search for the cheapest reading. Gives its last state, the step that it set out from, and that of each onset.
fn follow(mut beam: Vec<PulsePath>, onsets: &[PulseOnset], period: f64) -> (PulsePath, Vec<i64>) {
    let links =
        |beam: &[PulsePath]| Vec::from_iter(beam.iter().map(|path| (path.step, path.parent)));
    let mut history = vec![links(&beam)];
    for onset in onsets {
        let mut next = Vec::new();
        for (parent, reading) in beam.iter().enumerate() {
            PulsePath { parent, ..*reading }.continue_to(onset.time, period, &mut next);
        }
        next.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        beam.clear();
        for reading in next {
            if beam.len() < BEAM && !beam.iter().any(|kept| kept.is_like(&reading)) {
                beam.push(reading);
            }
        }
        history.push(links(&beam));
    }
    let mut index = 0;
    let back = history.iter().rev().map(|links| {
        let (step, parent) = links[index];
        index = parent;
        step
    });
    let mut steps: Vec<_> = back.collect();
    steps.reverse();
    (beam[0], steps)
}

impl PulsePath {
    fn is_like(&self, other: &Self) -> bool {
        (self.step - other.step) % STEPS == 0
            && (self.period / other.period - 1.0).abs() < SPEED_CHANGES.start
    }

    /// Adds the ways to reach an onset at `time`. There is always one.
    fn continue_to(self, time: f64, usual: f64, readings: &mut Vec<Self>) {
        let wait = time - self.time;
        let expected = (wait / self.period * STEPS as f64).round() as i64;
        let spread = JITTER.hypot(LOOSENESS * wait);
        let lateness = wait - expected as f64 / STEPS as f64 * self.period;
        let is_on_time =
            oddness(self.step + expected, self.period).is_some() && lateness.abs() < JITTER / 2.0;
        for steps in (expected - STEPS / 2).max(0)..=expected + STEPS / 2 {
            let step = self.step + steps;
            let odd = if steps == 0 {
                Some(SAME_STEP)
            } else {
                oddness(step, self.period)
            };
            let Some(odd) = odd else { continue };
            let pulses = steps as f64 / STEPS as f64;
            // A short pulse fits anything, so each pulse that passes has a price.
            let cost = self.cost + odd + EMPTY_PULSES * pulses.max(1.0).ln();
            // A long note seldom lasts an odd fraction.
            let cost = cost
                + if pulses > 3.0 && steps % STEPS != 0 {
                    LONG_AND_ODD
                } else {
                    0.0
                };
            let mut add = |time, period: f64, timing: f64| {
                let period = period.clamp(usual / 4.0, usual * 4.0);
                let cost = cost + timing + UNUSUAL_SPEED * (period / usual).ln().abs();
                let timing = self.timing + timing;
                readings.push(Self {
                    step,
                    time,
                    period,
                    cost,
                    timing,
                    ..self
                });
            };
            let error = wait - pulses * self.period;
            let miss = MISSED_TIME * ((error / spread).powi(2) / 4.0).ln_1p();
            if steps == 0 {
                add(self.time, self.period, miss + wait / self.period);
                continue;
            }
            let nudge = error.clamp(-2.0 * spread, 2.0 * spread);
            add(
                time - nudge / 2.0,
                self.period + nudge / (pulses + INERTIA),
                miss,
            );
            let change = (wait / pulses / self.period).ln().abs();
            if !is_on_time && SPEED_CHANGES.contains(&change) && steps % (STEPS / 2) == 0 {
                add(
                    time,
                    wait / pulses,
                    CHANGE_OF_SPEED + SIZE_OF_CHANGE * change,
                );
            }
        }
    }
}

/// The cost of starting a note at a step, if one can start there.
fn oddness(step: i64, period: f64) -> Option<f64> {
    let (parts, cost) = match step % STEPS {
        0 => return Some(0.0),
        6 => HALF,
        4 | 8 => THIRD,
        3 | 9 => QUARTER,
        2 | 10 => SIXTH,
        _ => return None,
    };
    (period / parts >= SHORTEST_DIVISION).then_some(cost)
}
