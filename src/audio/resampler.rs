//! From the mixer's rate to the output's, with the two filters on the computer's board.

use std::f64::consts::TAU;
use std::sync::Arc;

use pulp::{Arch, Simd, WithSimd};

use super::blocker::Blocker;
use super::kernel::{LowPass, normalised, products};
use super::vector::{WIDEST, totals};
use super::{DECIMATION, Output, decimator};
use crate::chips::sid::Words;
use crate::hardware::Computer;
use crate::time::{Clock, SampleRate};

const BOARD_LOW_PASS_HERTZ: f64 = 15_900.0;
/// Above this output rate there is nothing more to hear, and the kernel stays the same.
const FULL_RATE: f64 = 48_000.0;

/// Kernels for this many positions between two steps. The rest are interpolated.
const PHASES: usize = 1 << PHASE_BITS;
const PHASE_BITS: u32 = 6;
/// Positions are in steps, with this many bits of fraction.
const FRACTION_BITS: u32 = 40;

/// Quieter than this is rounding noise from a constant level, and comes out as zero.
const FLOOR: f32 = 1e-6;

/// The kernel's length from 48 kHz up.
const USUAL_TAPS: usize = 96;

/// `PHASES + 1` rows of weights.
struct Kernels {
    weights: Vec<f32>,
    /// Where the first row begins. It is aligned for vectors, which load twice as fast that way.
    start: usize,
}

/// A polyphase low-pass that turns each channel's steps into frames.
#[derive(Clone)]
pub struct Resampler {
    rate: SampleRate,
    /// The largest sample that comes out.
    ceiling: f32,
    taps: usize,
    kernels: Arc<Kernels>,
    /// For each channel, the steps that are still needed. More are appended.
    pub steps: Vec<Vec<f32>>,
    blockers: Vec<Blocker>,
    /// For each channel, the last frames that were made, and some more to fill a vector.
    samples: Vec<Vec<f32>>,
    pub arch: Arch,
    position: u64,
    stride: u64,
}

impl Resampler {
    pub fn new(
        Output { rate, clips, .. }: Output,
        channels: usize,
        computer: Computer,
        clock: Clock,
    ) -> Self {
        let nominal_rate = nominal_rate(computer);
        let band = f64::from(rate.0).min(FULL_RATE) / nominal_rate;
        let taps = ((36.0 / band) as usize).next_multiple_of(WIDEST);
        // Under 44.1 kHz, what folds back from just above the band's edge would be heard.
        let edge = if rate.0 < 44_100 { 0.43 } else { 0.48 };
        let lag = nominal_rate / (TAU * BOARD_LOW_PASS_HERTZ);
        let delay = (decimator::DELAY / DECIMATION) as f64 + lag;
        let mut resampler = Self {
            rate,
            ceiling: if clips { 1.0 } else { f32::MAX },
            taps,
            kernels: design(
                &LowPass {
                    cutoff: edge * band,
                    taps,
                    beta: 8.6,
                },
                lag,
            ),
            steps: vec![vec![0.0; taps / 2 - 1]; channels],
            blockers: vec![Blocker::new(rate); channels],
            samples: vec![Vec::new(); channels],
            arch: Arch::new(),
            position: fixed(delay),
            stride: 0,
        };
        resampler.set_clock(clock);
        resampler
    }

    pub fn set_clock(&mut self, clock: Clock) {
        self.stride = fixed(clock.hertz().0 / DECIMATION as f64 / f64::from(self.rate.0));
    }

    /// Replaces `out` with every frame that the steps so far allow.
    pub fn drain(&mut self, out: &mut Vec<f32>) {
        let frames = self.frames_ready();
        out.clear();
        if frames == 0 {
            return;
        }
        self.arch.dispatch(Resampling {
            resampler: self,
            frames,
        });
        match &self.samples[..] {
            [left, right] => {
                let pairs = left[..frames].iter().zip(right);
                out.extend(pairs.flat_map(|(&left, &right)| [left, right]));
            }
            channels => out.extend(&channels[0][..frames]),
        }
        self.pass(frames);
    }

    /// Makes one channel's samples, a vector of them at a time.
    #[inline(always)]
    fn convolve<S: Simd>(&mut self, simd: S, taps: usize, channel: usize, frames: usize) {
        let (steps, samples) = (&self.steps[channel][..], &mut self.samples[channel]);
        let kernels = &self.kernels.weights[self.kernels.start..][..(PHASES + 1) * taps];
        let (mut position, stride) = (self.position, self.stride);
        let mut blocker = self.blockers[channel];
        let mut sums = [simd.splat_f32s(0.0); WIDEST];
        let mut earlier: &mut [f32] = &mut [];
        for vector in samples.chunks_exact_mut(S::F32_LANES) {
            for (lane, sum) in sums[..S::F32_LANES].iter_mut().enumerate() {
                // The lanes past the last frame may have no steps yet.
                let first = (position >> FRACTION_BITS) as usize;
                if let Some(window) = steps.get(first..first + taps) {
                    let fine = (position >> (FRACTION_BITS - PHASE_BITS - 16)) as u32;
                    let rows = &kernels[(fine >> 16) as usize % PHASES * taps..][..2 * taps];
                    let early = products(simd, window, &rows[..taps]);
                    let late = products(simd, window, &rows[taps..]);
                    // The fraction of a float from 1 to 2 takes no conversion.
                    let bits = Words::splat(simd, (fine & 0xFFFF) << 7 | 1f32.to_bits());
                    let between = simd.sub_f32s(bits.as_floats(), simd.splat_f32s(1.0));
                    *sum = simd.mul_add_e_f32s(simd.sub_f32s(late, early), between, early);
                }
                position += stride;
                // The high-pass waits on itself, so it goes a vector behind and hides among the products.
                if let Some(sample) = earlier.get_mut(lane) {
                    *sample = blocker.pass(*sample);
                }
            }
            S::as_mut_simd_f32s(vector).0[0] = totals(simd, sums);
            earlier = vector;
        }
        for sample in &mut earlier[..=(frames - 1) % S::F32_LANES] {
            *sample = blocker.pass(*sample);
        }
        self.blockers[channel] = blocker;
    }

    /// Lets `steps` of silence go by unheard, and returns how many frames they made.
    pub fn skip(&mut self, steps: usize) -> usize {
        for held in &mut self.steps {
            held.resize(held.len() + steps, 0.0);
        }
        let frames = self.frames_ready();
        self.pass(frames);
        frames
    }

    fn frames_ready(&self) -> usize {
        let windows = (self.steps[0].len() + 1).saturating_sub(self.taps) as u64;
        (windows << FRACTION_BITS)
            .saturating_sub(self.position)
            .div_ceil(self.stride) as usize
    }

    fn pass(&mut self, frames: usize) {
        self.position += frames as u64 * self.stride;
        let spent = self.position >> FRACTION_BITS;
        self.position -= spent << FRACTION_BITS;
        for steps in &mut self.steps {
            steps.drain(..spent as usize);
        }
    }
}

/// A call of [`Resampler::drain`], which is compiled for each instruction set.
struct Resampling<'a> {
    resampler: &'a mut Resampler,
    frames: usize,
}

impl WithSimd for Resampling<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { resampler, frames } = self;
        let ceiling = resampler.ceiling;
        for channel in 0..resampler.steps.len() {
            resampler.samples[channel].resize(frames.next_multiple_of(S::F32_LANES), 0.0);
            // With its length known, the usual kernel's loop is unrolled.
            match resampler.taps {
                USUAL_TAPS => resampler.convolve(simd, USUAL_TAPS, channel, frames),
                taps => resampler.convolve(simd, taps, channel, frames),
            }
            for sample in &mut resampler.samples[channel] {
                let kept = if sample.abs() < FLOOR { 0.0 } else { *sample };
                *sample = kept.clamp(-ceiling, ceiling);
            }
        }
    }
}

/// Steps a second, between PAL's and NTSC's, so that one kernel serves both and a live switch needs no other.
fn nominal_rate(computer: Computer) -> f64 {
    let clock = match computer {
        Computer::C64 => 1e6,
        Computer::Vic20(_) => 1.085e6,
    };
    clock / DECIMATION as f64
}

fn fixed(steps: f64) -> u64 {
    (steps * (1u64 << FRACTION_BITS) as f64).round() as u64
}

/// Passes the shape through a one-pole low-pass with a time constant of `lag` steps,
/// and deals it out into rows.
fn design(shape: &LowPass, lag: f64) -> Arc<Kernels> {
    let (taps, kept) = (shape.taps, (-1.0 / (lag * PHASES as f64)).exp());
    let mut state = 0.0;
    let fine: Vec<f64> = (0..=taps * PHASES)
        .map(|point| {
            state = state * kept + shape.at(point as f64 / PHASES as f64 - taps as f64 / 2.0);
            state
        })
        .collect();
    let fine = &fine;
    let row = |phase| normalised((0..taps).rev().map(move |tap| fine[tap * PHASES + phase]));
    let mut weights: Vec<f32> = Vec::with_capacity((PHASES + 1) * taps + WIDEST);
    let start = weights.as_ptr().addr().wrapping_neg() / size_of::<f32>() % WIDEST;
    weights.resize(start, 0.0);
    weights.extend((0..=PHASES).flat_map(row));
    Arc::new(Kernels { weights, start })
}
