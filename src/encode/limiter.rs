//! Turns down a passage that would clip, ahead of time. Other sound is left as it is.

use super::FileNote;

/// Just under full scale, so that no sample lies on the last step.
const CEILING: f32 = 0.99;

/// How much the gain recovers in a block: a quarter of a decibel.
const RECOVERY: f32 = 1.029;

/// A gain that follows the peaks of the blocks to come.
pub struct Limiter {
    /// At the start of the next block.
    gain: f32,
    lowest: f32,
}

impl Limiter {
    pub fn before(first: &[f32]) -> Self {
        let gain = safe_gain(first);
        Self { gain, lowest: gain }
    }

    /// Slides across `block` to a gain that is safe for the block `ahead` too.
    pub fn apply(&mut self, block: &mut [f32], ahead: &[f32], channels: usize) {
        let start = self.gain;
        self.gain = safe_gain(ahead).min(start * RECOVERY);
        if start == 1.0 && self.gain == 1.0 {
            return;
        }
        self.gain = self.gain.min(safe_gain(block));
        self.lowest = self.lowest.min(self.gain);
        let slope = (self.gain - start) / (block.len() / channels) as f32;
        for (index, frame) in block.chunks_mut(channels).enumerate() {
            let gain = start + slope * index as f32;
            frame.iter_mut().for_each(|sample| *sample *= gain);
        }
    }

    /// What to tell the user, if anything was turned down.
    pub fn note(&self) -> Option<FileNote> {
        let decibels = (-20.0 * self.lowest.log10()).max(0.1);
        (self.lowest < 1.0).then_some(FileNote::Limited(decibels))
    }
}

fn safe_gain(samples: &[f32]) -> f32 {
    // Sizes order as their bits do, and whole numbers vectorise.
    let sizes = samples.iter().map(|sample| sample.abs().to_bits());
    (CEILING / f32::from_bits(sizes.max().unwrap_or(0))).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loud_block_is_scaled_smoothly_and_distant_ones_are_untouched() {
        let mut levels = [0.5; 40];
        levels[3] = 1.98;
        let mut limiter = Limiter::before(&[levels[0]]);
        let mut gains = Vec::new();
        for pair in levels.windows(2) {
            let mut block = [pair[0]; 100];
            limiter.apply(&mut block, &[pair[1]; 100], 1);
            gains.extend(block.map(|sample| sample / pair[0]));
        }
        assert!(
            gains[..200]
                .iter()
                .chain(&gains[3000..])
                .all(|&gain| gain == 1.0)
        );
        assert!(gains[300..400].iter().all(|gain| (gain - 0.5).abs() < 1e-6));
        assert!(
            gains
                .windows(2)
                .all(|pair| (pair[0] - pair[1]).abs() < 0.006)
        );
        assert!(limiter.note().unwrap().to_string().contains("6.0 dB"));
    }
}
