//! From the mixer's rate to the output's, with the two filters on the computer's board.

use std::f64::consts::TAU;
use std::sync::Arc;

use pulp::Simd;

use super::blocker::Blocker;
use super::kernel::{LowPass, WIDEST_VECTOR, normalised, products};
use super::{DECIMATION, Output, decimator};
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

#[derive(Clone)]
pub struct Resampler {
    rate: SampleRate,
    /// The largest sample that comes out.
    ceiling: f32,
    taps: usize,
    /// `PHASES + 1` rows of `taps` weights.
    kernels: Arc<[f32]>,
    /// For each channel: the steps that are still needed, and its high-pass.
    channels: Vec<(Vec<f32>, Blocker)>,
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
        let taps = ((36.0 / band) as usize).next_multiple_of(WIDEST_VECTOR);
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
            channels: vec![(vec![0.0; taps / 2 - 1], Blocker::new(rate)); channels],
            position: fixed(delay),
            stride: 0,
        };
        resampler.set_clock(clock);
        resampler
    }

    pub fn set_clock(&mut self, clock: Clock) {
        self.stride = fixed(clock.hertz().0 / DECIMATION as f64 / f64::from(self.rate.0));
    }

    pub fn push(&mut self, channel: usize, steps: &[f32]) {
        self.channels[channel].0.extend_from_slice(steps);
    }

    /// Appends every frame that the steps so far allow.
    #[inline(always)]
    pub fn drain<S: Simd>(&mut self, simd: S, out: &mut Vec<f32>) {
        let (frames, width, taps) = (self.frames_ready(), self.channels.len(), self.taps);
        let start = out.len();
        out.resize(start + frames * width, 0.0);
        for (channel, (steps, kept)) in self.channels.iter_mut().enumerate() {
            let (mut position, mut blocker) = (self.position, *kept);
            for frame in out[start..].chunks_exact_mut(width) {
                let window = &steps[(position >> FRACTION_BITS) as usize..][..taps];
                let fine = (position >> (FRACTION_BITS - PHASE_BITS - 16)) as u32;
                let rows = &self.kernels[(fine >> 16) as usize % PHASES * taps..];
                let early = products(simd, window, &rows[..taps]);
                let late = products(simd, window, &rows[taps..][..taps]);
                let between = simd.splat_f32s(f32::from(fine as u16) / 65536.0);
                let sums = simd.mul_add_e_f32s(simd.sub_f32s(late, early), between, early);
                frame[channel] = simd.reduce_sum_f32s(sums);
                position += self.stride;
            }
            for frame in out[start..].chunks_exact_mut(width) {
                let sample = blocker.pass(frame[channel]);
                frame[channel] = if sample.abs() < FLOOR {
                    0.0
                } else {
                    sample.clamp(-self.ceiling, self.ceiling)
                };
            }
            *kept = blocker.settled();
        }
        self.pass(frames);
    }

    /// Lets `steps` of silence go by unheard, and returns how many frames they made.
    pub fn skip(&mut self, steps: usize) -> usize {
        for (held, _) in &mut self.channels {
            held.resize(held.len() + steps, 0.0);
        }
        let frames = self.frames_ready();
        self.pass(frames);
        frames
    }

    fn frames_ready(&self) -> usize {
        let windows = (self.channels[0].0.len() + 1).saturating_sub(self.taps) as u64;
        (windows << FRACTION_BITS)
            .saturating_sub(self.position)
            .div_ceil(self.stride) as usize
    }

    fn pass(&mut self, frames: usize) {
        self.position += frames as u64 * self.stride;
        let spent = self.position >> FRACTION_BITS;
        self.position -= spent << FRACTION_BITS;
        for (steps, _) in &mut self.channels {
            steps.drain(..spent as usize);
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
fn design(shape: &LowPass, lag: f64) -> Arc<[f32]> {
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
    (0..=PHASES).flat_map(row).collect()
}
