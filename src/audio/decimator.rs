//! A bus that voices are summed on at the chip's clock, and its way down to an eighth of that.

use std::ops::Range;
use std::sync::LazyLock;

use pulp::Simd;

use super::kernel::{LowPass, normalised, products};
use super::{BLOCK, DECIMATION, STEPS};

/// Only what would fold to under 20 kHz has to be stopped here, so few taps do.
const TAPS: usize = 48;
const HISTORY: usize = TAPS - DECIMATION;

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

#[derive(Clone)]
#[repr(C, align(32))]
pub struct Bus {
    samples: [f32; HISTORY + BLOCK],
    /// Whether anything was added in this block, and in the one before.
    used: [bool; 2],
}

impl Default for Bus {
    fn default() -> Self {
        Self {
            samples: [0.0; HISTORY + BLOCK],
            used: [false; 2],
        }
    }
}

impl Bus {
    /// Cycles of this block, to be added to.
    #[inline(always)]
    pub fn slots(&mut self, cycles: Range<usize>) -> &mut [f32] {
        self.used[0] = true;
        &mut self.samples[HISTORY..][cycles]
    }

    pub fn is_silent(&self) -> bool {
        self.used == [false; 2]
    }

    /// Finishes this block and clears the bus for the next.
    #[inline(always)]
    pub fn decimate<S: Simd>(&mut self, simd: S) -> [f32; STEPS] {
        let mut steps = [0.0; STEPS];
        if !self.is_silent() {
            let kernel = *KERNEL;
            for (index, step) in steps.iter_mut().enumerate() {
                let window = &self.samples[index * DECIMATION..][..TAPS];
                *step = simd.reduce_sum_f32s(products(simd, window, &kernel));
            }
            self.samples.copy_within(BLOCK.., 0);
            self.samples[HISTORY..].fill(0.0);
            self.used = [false, self.used[0]];
        }
        steps
    }
}
