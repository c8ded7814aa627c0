//! Follows the pulse of a tune through jitter, drift and changes of speed.
//!
//! The pulse is any regular note value. Which multiple of it is the beat is decided later.

use super::Sound;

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
/// Pulses are compared on this many onsets.
const TRIAL: usize = 500;
const CANDIDATES: usize = 7;
const BEAM: usize = 16;
/// Costs are negative logarithms of likelihood.
const CHANGE_OF_SPEED: f64 = 9.0;
const SAME_STEP: f64 = 2.5;
/// With a mean cost of timing above this, the onsets keep to no pulse.
const WORST_TIMING: f64 = 1.3;
const FEWEST_ONSETS: usize = 5;

/// A moment at which notes start: the first and last of their times, and its place in steps.
#[derive(Clone, Copy)]
pub struct Onset {
    pub time: f64,
    pub until: f64,
    pub step: i64,
}

pub struct Pulse {
    pub onsets: Vec<Onset>,
    /// The usual seconds in a pulse.
    pub period: f64,
}

impl Pulse {
    /// `sounds` are in order of their starts.
    pub fn find(sounds: &[Sound]) -> Option<Self> {
        let mut onsets = gather(sounds);
        if onsets.len() < FEWEST_ONSETS {
            return None;
        }
        let trial = &onsets[..onsets.len().min(TRIAL)];
        let trials =
            (candidates(trial).into_iter()).map(|period| (follow(trial, period).0, period));
        let (_, period) = trials.min_by(|a, b| a.0.cost.total_cmp(&b.0.cost))?;
        let (last, steps) = follow(&onsets, period);
        for (onset, step) in onsets.iter_mut().zip(steps) {
            onset.step = step;
        }
        let mut periods: Vec<_> = (onsets.windows(FEWEST_ONSETS))
            .map(|run| (run[0], run[FEWEST_ONSETS - 1]))
            .filter(|(from, to)| to.step > from.step)
            .map(|(from, to)| (to.time - from.time) / (to.step - from.step) as f64 * STEPS as f64)
            .collect();
        periods.sort_by(f64::total_cmp);
        let period = *periods.get(periods.len() / 2)?;
        (last.timing / onsets.len() as f64 <= WORST_TIMING).then_some(Self { onsets, period })
    }

    /// The place of a time in steps: whole at an onset, and in proportion between two.
    pub fn step_at(&self, time: f64) -> f64 {
        let next = self.onsets.partition_point(|onset| onset.time <= time);
        let from = self.onsets[next.saturating_sub(1)];
        let past = time - time.clamp(from.time, from.until);
        let rate = match self.onsets.get(next) {
            Some(to) if next > 0 => (to.step - from.step) as f64 / (to.time - from.until),
            _ => STEPS as f64 / self.period,
        };
        from.step as f64 + past * rate
    }
}

fn gather(sounds: &[Sound]) -> Vec<Onset> {
    let mut onsets: Vec<Onset> = Vec::new();
    for time in sounds.iter().map(|sound| sound.start.0) {
        match onsets.last_mut() {
            Some(last) if time - last.time < TOGETHER => last.until = time,
            _ => onsets.push(Onset {
                time,
                until: time,
                step: 0,
            }),
        }
    }
    onsets
}

/// The commonest waits between nearby onsets.
fn candidates(onsets: &[Onset]) -> Vec<f64> {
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
struct Reading {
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

/// A beam search for the cheapest reading. Gives its last state, and the step of each onset.
fn follow(onsets: &[Onset], period: f64) -> (Reading, Vec<i64>) {
    let first = [0, 6, 8, 9].map(|step| Reading {
        step,
        time: onsets[0].time,
        period,
        cost: oddness(step, period).unwrap_or(f64::INFINITY),
        timing: 0.0,
        parent: 0,
    });
    let mut beam = first.to_vec();
    let links = |beam: &[Reading]| Vec::from_iter(beam.iter().map(|it| (it.step, it.parent)));
    let mut history = vec![links(&beam)];
    for onset in &onsets[1..] {
        let mut next = Vec::new();
        for (parent, reading) in beam.iter().enumerate() {
            Reading { parent, ..*reading }.continue_to(onset.time, period, &mut next);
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

impl Reading {
    fn is_like(&self, other: &Self) -> bool {
        (self.step - other.step) % STEPS == 0 && (self.period / other.period - 1.0).abs() < 0.03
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
            let cost = self.cost + odd + 0.9 * pulses.max(1.0).ln();
            // A long note seldom lasts an odd fraction.
            let cost = cost
                + if pulses > 3.0 && steps % STEPS != 0 {
                    3.0
                } else {
                    0.0
                };
            let mut add = |time, period: f64, timing: f64| {
                let period = period.clamp(usual / 4.0, usual * 4.0);
                let cost = cost + timing + 0.15 * (period / usual).ln().abs();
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
            let miss = 2.5 * ((error / spread).powi(2) / 4.0).ln_1p();
            if steps == 0 {
                add(self.time, self.period, miss + wait / self.period);
                continue;
            }
            let nudge = error.clamp(-2.0 * spread, 2.0 * spread);
            add(
                time - nudge / 2.0,
                self.period + nudge / (pulses + 8.0),
                miss,
            );
            let change = (wait / pulses / self.period).ln().abs();
            if !is_on_time && (0.03..0.45).contains(&change) && steps % (STEPS / 2) == 0 {
                add(time, wait / pulses, CHANGE_OF_SPEED * (0.6 + 2.0 * change));
            }
        }
    }
}

/// The cost of starting a note at a step, if one can start there.
fn oddness(step: i64, period: f64) -> Option<f64> {
    let (parts, cost) = match step % STEPS {
        0 => return Some(0.0),
        6 => (2.0, 1.3),
        4 | 8 => (3.0, 2.2),
        3 | 9 => (4.0, 2.4),
        2 | 10 => (6.0, 4.0),
        _ => return None,
    };
    (period / parts >= SHORTEST_DIVISION).then_some(cost)
}
