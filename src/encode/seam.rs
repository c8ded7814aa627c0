//! Joins the end of a loop to its start, so that the wave goes on with no hole and no step.
//!
//! The notes repeat exactly, but oscillators, noise and filters run free. So the loop is moved a
//! little later, to where two passes are most alike, and its end is blended into what leads up to
//! its start.

use std::f32::consts::PI;

use crate::audio::Stream;
use crate::machine::Fault;
use crate::time::{Frames, SampleRate, Seconds};

/// The length of the blend.
const BLEND: Seconds = Seconds(0.02);

/// The least that the loop is moved by, which lets a tune's silent lead-in pass.
const EARLIEST: Seconds = Seconds(0.1);
/// The stretch that is searched at a time.
const STRETCH: Seconds = Seconds(1.0);
/// A note held over from the intro, or a slow attack, can set the first pass apart for seconds. So
/// up to this many stretches are tried, until the two passes' levels differ by less than a share.
const MOST_STRETCHES: u64 = 10;
const SETTLED: f32 = 0.06;
/// What each further stretch must gain in that share.
const STRETCH_COST: f32 = 0.01;
/// The parts of a stretch whose levels are compared.
const LEVEL_READINGS: usize = 10;
/// What follows a point is compared in the two passes for this many lengths of the blend.
const FOLLOWING: usize = 2;
/// The distance between the points that are tried.
const STRIDE: Seconds = Seconds(0.005);

/// Passes that are more opposed than this would cancel, and the loop's length is adjusted instead.
const LEAST_CORRELATION: f32 = -0.3;
/// The most that it is adjusted by: half a cycle at 50 Hz.
const MOST_ADJUSTMENT: Seconds = Seconds(0.01);

/// What counts against a point, beside the passes' difference, which runs from 0 to 2.
const LEVEL_COST: f32 = 1.0;
const SEQUEL_COST: f32 = 1.0;
const UNSTEADY_COST: f32 = 0.5;
/// Rests always match, but a seam in one cannot be told from a hole.
const QUIET_COST: f32 = 1.5;
const LATE_COST: f32 = 0.05;
const ADJUSTMENT_COST: f32 = 0.5;

/// Keeps silence from dividing by zero.
const TINY: f32 = 1e-12;

/// A loop whose ends can be joined. Positions count from the start of the tune.
#[derive(Clone, Copy, Debug)]
pub struct Seam {
    pub start: Frames,
    pub length: Frames,
    /// Of the two stretches that are blended, from -1 to 1.
    correlation: f32,
}

impl Seam {
    /// Finds the best loop of about `length` that starts soon after `after`.
    pub fn find(
        mut stream: Stream,
        rate: SampleRate,
        after: Frames,
        length: Frames,
    ) -> Result<Self, Fault> {
        let (slack, stretch) = (rate.frames(MOST_ADJUSTMENT), rate.frames(STRETCH));
        let mut next_pass = stream.clone();
        let mut tried = Vec::new();
        for index in 0..MOST_STRETCHES {
            let first = after + rate.frames(EARLIEST - BLEND) + Frames(index * stretch.0);
            let passes = Passes {
                first,
                head: read(&mut stream, first, stretch - slack - slack)?,
                tail: read(&mut next_pass, first + length - slack, stretch)?,
                channels: stream.channels(),
                blend: rate.frames(BLEND).0 as usize,
                slack: slack.0 as usize,
            };
            let difference = passes.level_difference();
            tried.push((difference + STRETCH_COST * index as f32, passes));
            if difference < SETTLED {
                break;
            }
        }
        tried.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let (_, passes) = &tried[0];
        let joint = passes.best_joint(rate.frames(STRIDE).0 as usize);
        Ok(Self {
            start: passes.first + Frames(joint.at as u64),
            length: length - slack + Frames(joint.lag as u64),
            correlation: joint.correlation,
        })
    }
}

fn read(stream: &mut Stream, from: Frames, count: Frames) -> Result<Vec<f32>, Fault> {
    let mut samples = vec![0.0; count.0 as usize * stream.channels()];
    stream.skip_to(from)?;
    stream.read(&mut samples).map(|()| samples)
}

/// The same stretch of two successive passes, as interleaved samples.
struct Passes {
    /// Where the head starts in the tune.
    first: Frames,
    head: Vec<f32>,
    /// It has `slack` frames more at each end.
    tail: Vec<f32>,
    channels: usize,
    /// These two count frames.
    blend: usize,
    slack: usize,
}

/// A point of the head, joined to the point of the tail that is `lag` frames further in.
#[derive(Clone, Copy, Default)]
struct Joint {
    at: usize,
    lag: usize,
    correlation: f32,
    cost: f32,
}

fn dot(first: &[f32], second: &[f32]) -> f32 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

fn power(samples: &[f32]) -> f32 {
    dot(samples, samples) / samples.len() as f32 + TINY
}

/// How far the levels of two powers are apart, from 0 to 1.
fn gap(first: f32, second: f32) -> f32 {
    1.0 - (first.min(second) / first.max(second)).sqrt()
}

fn cheapest(joints: impl Iterator<Item = Joint>) -> Joint {
    joints
        .min_by(|a, b| a.cost.total_cmp(&b.cost))
        .unwrap_or_default()
}

impl Passes {
    /// The samples that a blend would take if it ended at a frame.
    fn before<'a>(&self, samples: &'a [f32], frame: usize) -> &'a [f32] {
        &samples[(frame - self.blend) * self.channels..frame * self.channels]
    }

    /// The powers of what follows a frame, half a blend at a time.
    fn sequel(&self, samples: &[f32], frame: usize) -> impl Iterator<Item = f32> {
        let size = self.blend * self.channels;
        samples[frame * self.channels..][..FOLLOWING * size]
            .chunks_exact(size / 2)
            .map(power)
    }

    /// How far the two passes' levels are apart on average, as a share of their level.
    fn level_difference(&self) -> f32 {
        let size = self.head.len().div_ceil(LEVEL_READINGS);
        let tail = &self.tail[self.slack * self.channels..][..self.head.len()];
        let (mut apart, mut sum) = (0.0, 0.0);
        for (head, tail) in self.head.chunks(size).zip(tail.chunks(size)) {
            let (head, tail) = (power(head).sqrt(), power(tail).sqrt());
            apart += (head - tail).abs();
            sum += head.max(tail);
        }
        apart / sum
    }

    fn best_joint(&self, stride: usize) -> Joint {
        let (last, usual) = (
            self.head.len() / self.channels - FOLLOWING * self.blend,
            power(&self.head),
        );
        let joint = |at, lag| self.joint(at, lag, at as f32 / last as f32, usual);
        let smoothest = |from: usize| {
            let frames = from..(from + stride).min(last);
            frames.min_by(|&a, &b| self.step(a).total_cmp(&self.step(b)))
        };
        let points = (self.blend..last).step_by(stride).filter_map(smoothest);
        let best = cheapest(points.map(|at| joint(at, self.slack)));
        if best.correlation >= LEAST_CORRELATION {
            return best;
        }
        cheapest((0..=2 * self.slack).map(|lag| joint(best.at, lag)))
    }

    /// How far the head moves from the frame before to this one.
    fn step(&self, frame: usize) -> f32 {
        let samples = frame * self.channels..(frame + 1) * self.channels;
        samples
            .map(|at| (self.head[at] - self.head[at - self.channels]).abs())
            .sum()
    }

    /// `lateness` runs from 0 to 1, and `usual` is the head's power.
    fn joint(&self, at: usize, lag: usize, lateness: f32, usual: f32) -> Joint {
        let (head, tail) = (
            self.before(&self.head, at),
            self.before(&self.tail, at + lag),
        );
        let (head_power, tail_power) = (power(head), power(tail));
        let shared = dot(head, tail) / head.len() as f32 + TINY;
        let next_power = power(self.before(&self.head, at + self.blend));
        let lower = head_power.min(next_power);
        let sequel_gap = self
            .sequel(&self.head, at)
            .zip(self.sequel(&self.tail, at + lag));
        let sequel_gap = sequel_gap
            .map(|(head, tail)| gap(head, tail))
            .fold(0.0, f32::max);
        let cost = 1.0 - 2.0 * shared / (head_power + tail_power)
            + LEVEL_COST * gap(head_power, tail_power)
            + SEQUEL_COST * sequel_gap
            + UNSTEADY_COST * gap(head_power, next_power)
            + QUIET_COST * (1.0 - (lower / usual).sqrt()).max(0.0)
            + LATE_COST * lateness
            + ADJUSTMENT_COST * lag.abs_diff(self.slack) as f32 / self.slack as f32;
        Joint {
            at,
            lag,
            correlation: shared / head_power.sqrt() / tail_power.sqrt(),
            cost,
        }
    }
}

/// Applies a seam to a tune's samples as they pass.
pub struct Blender {
    seam: Seam,
    blend: u64,
    /// What leads up to the loop's start.
    lead_in: Vec<f32>,
}

impl Blender {
    pub fn new(seam: Seam, rate: SampleRate) -> Self {
        Self {
            seam,
            blend: rate.frames(BLEND).0,
            lead_in: Vec::new(),
        }
    }

    /// For sound whose ends have been made alike, and then given other gains. It never raises a peak.
    pub fn of_like_ends(seam: Seam, rate: SampleRate) -> Self {
        let correlation = 1.0;
        Self::new(
            Seam {
                correlation,
                ..seam
            },
            rate,
        )
    }

    /// Keeps what leads up to the loop's start, of the interleaved samples that begin at `position`.
    pub fn listen(&mut self, position: Frames, channels: usize, samples: &[f32]) {
        for (at, _) in self.overlap(self.seam.start, position, samples.len() / channels) {
            self.lead_in.extend(&samples[at * channels..][..channels]);
        }
    }

    /// Blends that into the loop's end.
    pub fn apply(&self, position: Frames, channels: usize, samples: &mut [f32]) {
        let correlation = self.seam.correlation.clamp(LEAST_CORRELATION, 1.0);
        let end = self.seam.start + self.seam.length;
        for (at, index) in self.overlap(end, position, samples.len() / channels) {
            let new = 0.5 - 0.5 * (PI * (index + 1) as f32 / self.blend as f32).cos();
            let old = 1.0 - new;
            // Unlike waves add up to less power than like ones, which would leave a dip.
            let gain = (old * old + new * new + 2.0 * old * new * correlation)
                .sqrt()
                .recip();
            let frame = &mut samples[at * channels..][..channels];
            for (sample, lead_in) in frame.iter_mut().zip(&self.lead_in[index * channels..]) {
                *sample = gain * (old * *sample + new * lead_in);
            }
        }
    }

    /// The frames of a block that are in the blend that ends at `end`: their indices in the block, and in the blend.
    fn overlap(
        &self,
        end: Frames,
        position: Frames,
        frames: usize,
    ) -> impl Iterator<Item = (usize, usize)> + use<> {
        let first = end.0 - self.blend;
        let shared = first.max(position.0)..end.0.min(position.0 + frames as u64);
        shared.map(move |at| ((at - position.0) as usize, (at - first) as usize))
    }
}
