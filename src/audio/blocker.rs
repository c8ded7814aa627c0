//! Keeps the chip's own offset out of the output.

use std::f64::consts::TAU;

use crate::time::SampleRate;

const CORNER_HERTZ: f64 = 10.0;

/// Two high-passes in a row, as the board's output and an amplifier's input are. After one alone,
/// a step of the volume would leave a short file with a mean that is not zero.
#[derive(Clone, Copy)]
pub struct Blocker {
    leak: f64,
    /// What each stage takes away.
    levels: [f64; 2],
}

impl Blocker {
    pub fn new(rate: SampleRate) -> Self {
        Self {
            leak: TAU * CORNER_HERTZ / f64::from(rate.0),
            levels: [0.0; 2],
        }
    }

    #[inline(always)]
    pub fn pass(&mut self, sample: f32) -> f32 {
        let mut signal = f64::from(sample);
        for level in &mut self.levels {
            let passed = signal - *level;
            *level = *level * (1.0 - self.leak) + signal * self.leak;
            signal = passed;
        }
        signal as f32
    }

    /// Ends a decay before it reaches the subnormal numbers, which are slow.
    pub fn settled(self) -> Self {
        let settle = |level: f64| if level.abs() < 1e-12 { 0.0 } else { level };
        Self {
            levels: self.levels.map(settle),
            ..self
        }
    }
}
