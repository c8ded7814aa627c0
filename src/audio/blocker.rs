//! Keeps the chip's own offset out of the output.

use std::f64::consts::TAU;

use crate::time::SampleRate;

const CORNER_HERTZ: f64 = 10.0;
/// Keeps a decay from reaching the subnormal numbers, which are slow.
const TRICKLE: f64 = 1e-30;

/// Two high-passes in a row, as the board's output and an amplifier's input are. After one alone,
/// a step of the volume would leave a short file with a mean that is not zero.
#[derive(Clone, Copy)]
pub struct Blocker {
    /// The weights of the last output and of the one before.
    feedback: [f64; 2],
    outputs: [f64; 2],
    input: f64,
    /// The input's last step.
    slope: f64,
}

impl Blocker {
    pub fn new(rate: SampleRate) -> Self {
        let pole = 1.0 - TAU * CORNER_HERTZ / f64::from(rate.0);
        Self {
            feedback: [2.0 * pole, -pole * pole],
            outputs: [0.0; 2],
            input: 0.0,
            slope: 0.0,
        }
    }

    /// Both stages as one recurrence, so that a sample waits only for a product and a sum.
    #[inline(always)]
    pub fn pass(&mut self, sample: f32) -> f32 {
        let (input, [last, earlier]) = (f64::from(sample), self.outputs);
        let slope = input - self.input;
        let known = (slope - self.slope + TRICKLE) + earlier * self.feedback[1];
        let output = last * self.feedback[0] + known;
        (self.input, self.slope, self.outputs) = (input, slope, [output, last]);
        output as f32
    }
}
