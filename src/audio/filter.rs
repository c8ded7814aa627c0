//! The SID's two-integrator filter, stepped once in eight cycles by the trapezoidal rule.

use std::f32::consts::PI;

use super::analogue::{Analogue, Cutoff};
use crate::chips::sid::register::{BAND_PASS, HIGH_PASS, LOW_PASS};

/// The most that a signal may add to an integrator's gain in one step. Keeps the loop stable.
const MOST_DRIVE: f32 = 0.5;

/// The registers that set the filter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Setting {
    pub cutoff: u16,
    pub resonance: u8,
    /// The mode bits of the volume register.
    pub mode: u8,
}

#[derive(Clone, Default)]
pub struct Filter {
    /// An integrator's gain over half a step.
    gain: f32,
    damping: f32,
    /// The weights of the low-, band- and high-pass outputs.
    mix: [f32; 3],
    drive: Option<Drive>,
    band: f32,
    low: f32,
}

/// The 6581's resistors are transistors. A signal that passes the margin between a gate and its
/// threshold draws an extra current, by the square of the excess. So loud sounds open the filter.
#[derive(Clone, Copy)]
struct Drive {
    up: f32,
    down: f32,
    margin: f32,
}

impl Drive {
    #[inline(always)]
    fn current(self, signal: f32) -> f32 {
        // Comparisons, since `f32::max` spends time on NaN in the loop's longest chain.
        let larger = |a: f32, b: f32| if a > b { a } else { b };
        let excess = larger(
            larger(signal * self.up, signal * -self.down) - self.margin,
            0.0,
        );
        let (current, most) = (excess * excess, signal.abs() * MOST_DRIVE);
        (if current < most { current } else { most }).copysign(signal)
    }
}

impl Filter {
    pub fn set(&mut self, setting: Setting, analogue: &Analogue, steps_per_second: f32) {
        let per_hertz = PI / steps_per_second;
        let level = analogue.convert(setting.cutoff.into(), 11) * 2047.0;
        let hertz;
        (hertz, self.drive) = match analogue.cutoff {
            Cutoff::Linear { hertz_per_step } => (hertz_per_step * (level + 1.0), None),
            Cutoff::Transistor(transistor) => {
                let above = level - transistor.knee;
                let open = transistor.knee_width * (above / transistor.knee_width).exp().ln_1p();
                let scale = transistor.hertz_per_step * per_hertz;
                let [up, down] = transistor.drive;
                let root = (scale / (up + down)).sqrt();
                let drive = Drive {
                    up: up * root,
                    down: down * root,
                    margin: above.abs() * root,
                };
                (
                    transistor.floor_hertz + transistor.hertz_per_step * open,
                    Some(drive),
                )
            }
        };
        self.gain = (hertz * per_hertz).tan();
        self.damping = analogue.damping(setting.resonance);
        // Each of the three stages inverts.
        let outputs = [(LOW_PASS, -1.0), (BAND_PASS, 1.0), (HIGH_PASS, -1.0)];
        let [low, band, high] = std::array::from_fn(|index| {
            let (bit, sign) = outputs[index];
            if setting.mode & bit == 0 {
                0.0
            } else {
                sign * analogue.filter_gains[index]
            }
        });
        // Leaking integrators are ideal ones with a share of each output in the one before.
        let leak = analogue.leak;
        self.mix = [
            low + leak * (band + leak * high),
            band + 2.0 * leak * high,
            high,
        ];
    }

    /// Ends a decay before it reaches the subnormal numbers, which are slow.
    /// Returns whether the filter is at rest.
    pub fn settle(&mut self) -> bool {
        for state in [&mut self.band, &mut self.low] {
            if state.abs() < 1e-9 {
                *state = 0.0;
            }
        }
        self.band == 0.0 && self.low == 0.0
    }

    /// Adds the filtered `input` to `out`.
    #[inline(always)]
    pub fn run(&mut self, input: &[f32], out: &mut [f32]) {
        match self.drive {
            Some(drive) => self.run_with(input, out, |state, signal| state + drive.current(signal)),
            None => self.run_with(input, out, |state, _| state),
        }
    }

    #[inline(always)]
    fn run_with(&mut self, input: &[f32], out: &mut [f32], charge: impl Fn(f32, f32) -> f32) {
        let Self {
            gain,
            damping,
            mix,
            mut band,
            mut low,
            ..
        } = *self;
        // The loop is solved for this step's outputs, so that each depends only on the states.
        let scale = 1.0 / (1.0 + gain * (gain + damping));
        let (feedback, band_gain) = (scale * (gain + damping), scale * gain);
        for (input, out) in input.iter().zip(out) {
            let error = input - low;
            let high_out = error * scale - band * feedback;
            let band_out = error * band_gain + band * scale;
            let low_out = low + gain * band_out;
            *out += mix[0] * low_out + mix[1] * band_out + mix[2] * high_out;
            band = charge(band + 2.0 * gain * high_out, high_out);
            low = charge(low + 2.0 * gain * band_out, band_out);
        }
        (self.band, self.low) = (band, low);
    }
}
