//! The volume register as the voices get it when samples are muted.

use crate::listen::SampleDetector;
use crate::time::Cycle;

/// The time constant of the mean volume, in cycles. It leaves under a hundredth of a 100 Hz sample.
const MEAN_TIME: f32 = 250_000.0;

/// The register itself, until it has played a sample. From then on a value counts only once it has
/// stood for a while, and during a sample the volume is its mean.
#[derive(Clone, Copy, Default)]
pub struct SteadyVolume {
    /// From 0 to 15.
    pub volume: f32,
    pub mode: u8,
    mean: f32,
    /// The moment up to which `mean` has been taken.
    averaged: Cycle,
}

impl SteadyVolume {
    /// Takes the present volume into the mean. To be called before each change of it.
    #[inline]
    pub fn average(&mut self, now: Cycle, samples: &SampleDetector) {
        let share = (now.0.saturating_sub(self.averaged.0) as f32 / MEAN_TIME).min(1.0);
        self.mean += (f32::from(samples.volume().value()) - self.mean) * share;
        self.averaged = now;
    }

    /// Follows the register. Returns whether that changed anything.
    #[inline]
    pub fn update(&mut self, now: Cycle, samples: &SampleDetector) -> bool {
        let before = (self.volume, self.mode);
        let (volume, mode) = (samples.volume(), samples.mode());
        if volume.is_sampling(now) {
            self.volume = self.mean;
        } else if !volume.has_sampled() || volume.has_settled(now) {
            self.volume = volume.value().into();
            self.mean = self.volume;
        }
        if !mode.has_sampled() || !mode.is_sampling(now) && mode.has_settled(now) {
            self.mode = mode.value();
        }
        before != (self.volume, self.mode)
    }
}
