//! What the two low-pass stages share: their shape, and the sum that applies it.

use std::f64::consts::PI;

use pulp::Simd;

/// A sinc under a Kaiser window, not normalised.
pub struct LowPass {
    /// In cycles a sample.
    pub cutoff: f64,
    pub taps: usize,
    /// The window's shape: higher rejects more, over a wider transition.
    pub beta: f64,
}

impl LowPass {
    /// The response at a distance in samples from the centre.
    pub fn at(&self, distance: f64) -> f64 {
        let angle = 2.0 * PI * self.cutoff * distance;
        let sinc = if angle == 0.0 {
            1.0
        } else {
            angle.sin() / angle
        };
        let reach = 2.0 * distance / self.taps as f64;
        sinc * bessel_i0(self.beta * (1.0 - reach * reach).max(0.0).sqrt())
    }
}

fn bessel_i0(x: f64) -> f64 {
    let (mut sum, mut term) = (1.0, 1.0);
    for k in 1..20 {
        term *= x * x * (0.25 / f64::from(k * k));
        sum += term;
    }
    sum
}

/// Scales weights so that a constant passes unchanged.
pub fn normalised(weights: impl Iterator<Item = f64> + Clone) -> impl Iterator<Item = f32> {
    let sum: f64 = weights.clone().sum();
    weights.map(move |weight| (weight / sum) as f32)
}

/// The sums of products, lane by lane.
#[inline(always)]
pub fn products<S: Simd>(simd: S, samples: &[f32], weights: &[f32]) -> S::f32s {
    let (samples, weights) = (S::as_simd_f32s(samples).0, S::as_simd_f32s(weights).0);
    let mut sums = simd.mul_f32s(samples[0], weights[0]);
    for (sample, weight) in samples[1..].iter().zip(&weights[1..]) {
        sums = simd.mul_add_e_f32s(*sample, *weight, sums);
    }
    sums
}
