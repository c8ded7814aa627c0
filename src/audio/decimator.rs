//! A bus that voices are summed on at the chip's clock, and its way down to an eighth of that.

use std::ops::Range;
use std::sync::LazyLock;

use pulp::Simd;

use super::kernel::{LowPass, normalised, products};
use super::vector::{WIDEST, totals, vectorised};
use super::{BLOCK, DECIMATION, Steps};

/// Only what would fold to under 20 kHz has to be stopped here, so few taps do.
const TAPS: usize = 48;

/// Cycles by which the middle of a step's window lies before the start of that step.
pub const DELAY: usize = TAPS / 2 - DECIMATION;

static KERNEL: LazyLock<[f32; TAPS]> = LazyLock::new(|| {
    let shape = LowPass {
        cutoff: 0.49 / DECIMATION as f64,
        taps: TAPS,
        beta: 6.6,
    };
    let mut weights =
        normalised((0..TAPS).map(|tap| shape.at(tap as f64 + 0.5 - TAPS as f64 / 2.0)));
    std::array::from_fn(|_| weights.next().unwrap_or_default())
});

/// The sum of some voices in each cycle of a block, after the end of the block before.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct VoiceBus {
    samples: [f32; TAPS + BLOCK],
    /// Whether anything was added in this block, and in the one before.
    used: [bool; 2],
}

impl Default for VoiceBus {
    fn default() -> Self {
        Self {
            samples: [0.0; TAPS + BLOCK],
            used: [false; 2],
        }
    }
}

impl VoiceBus {
    /// Cycles of this block, to be added to.
    #[inline(always)]
    pub fn slots(&mut self, cycles: Range<usize>) -> &mut [f32] {
        self.used[0] = true;
        &mut self.samples[TAPS..][cycles]
    }

    pub fn is_silent(&self) -> bool {
        self.used == [false; 2]
    }

    /// Finishes this block and clears the bus for the next.
    pub fn decimate<S: Simd>(&mut self, simd: S, steps: &mut Steps) {
        if self.is_silent() {
            return steps.fill(0.0);
        }
        vectorised(
            simd,
            #[inline(always)]
            || {
                let kernel = *KERNEL;
                for (index, out) in S::as_mut_simd_f32s(steps).0.iter_mut().enumerate() {
                    let span = S::F32_LANES * DECIMATION;
                    let samples = &mut self.samples[index * span..][..span + TAPS];
                    let mut sums = [simd.splat_f32s(0.0); WIDEST];
                    for lane in 0..S::F32_LANES {
                        let window = &samples[(lane + 1) * DECIMATION..][..TAPS];
                        sums[lane] = products(simd, window, &kernel);
                    }
                    *out = totals(simd, sums);
                    // These stores hide among the products.
                    S::as_mut_simd_f32s(&mut samples[..span])
                        .0
                        .fill(simd.splat_f32s(0.0));
                }
                self.samples.copy_within(BLOCK.., 0);
                self.samples[BLOCK..].fill(0.0);
            },
        );
        self.used = [false, self.used[0]];
    }
}
