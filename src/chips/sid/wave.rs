//! An oscillator's output over a stretch with no event in it, in a form that vectorises.

use std::slice;

use pulp::bytemuck::cast_slice_mut;
use pulp::{Scalar, Simd};

use super::combined::Table;
use super::noise::NoiseRun;
use super::words::Words;

/// The highest value of a waveform.
pub const PEAK: u32 = 0xFFF;
pub(super) const TOP_BIT: u32 = 0x80_0000;
/// Room in whole vectors for the values of a [`NoiseRun`].
const NOISE_VALUES: usize = 16;

/// A 24-bit phase that grows by the same step each cycle.
#[derive(Clone, Copy, Debug)]
pub struct Ramp {
    pub(super) phase: u32,
    pub(super) step: u32,
    /// The bits that the phase keeps.
    pub(super) mask: u32,
}

impl Ramp {
    pub(super) const STILL: Self = Self {
        phase: 0,
        step: 0,
        mask: 0,
    };

    /// Wraps, so `u32::MAX` is one cycle back.
    #[inline(always)]
    pub(super) fn at(self, cycles: u32) -> u32 {
        self.phase.wrapping_add(self.step.wrapping_mul(cycles)) & self.mask
    }

    #[inline(always)]
    fn unmasked<S: Simd>(self, cycles: Words<S>) -> Words<S> {
        cycles * self.step + self.phase
    }

    #[inline(always)]
    pub(super) fn after(self, cycles: u32) -> Self {
        Self {
            phase: self.at(cycles),
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum WaveShape {
    Constant(u32),
    Triangle,
    Sawtooth,
    Pulse,
    /// The ramp counts the register's shifts from bit 20 up, and is negative before the first.
    Noise(NoiseRun),
    Combined(&'static Table),
}

/// Twelve-bit values, one for each cycle.
#[derive(Clone, Copy, Debug)]
pub struct Wave {
    pub(super) shape: WaveShape,
    pub(super) ramp: Ramp,
    /// Turns the triangle over while its top bit is set.
    pub(super) ring: Ramp,
    /// The output is low while the phase of the cycle before is under this.
    pub(super) threshold: u32,
}

/// Folds the top twelve bits of a phase.
#[inline(always)]
pub(super) fn triangle<S: Simd>(top: Words<S>) -> Words<S> {
    (top ^ (Words::splat(top.simd, 0) - (top >> 11))) << 1 & PEAK
}

impl Wave {
    #[inline(always)]
    pub(super) fn constant(value: u32) -> Self {
        Self {
            shape: WaveShape::Constant(value),
            ramp: Ramp::STILL,
            ring: Ramp::STILL,
            threshold: 0,
        }
    }

    #[inline(always)]
    pub(super) fn after(self, cycles: u32) -> Self {
        Self {
            ramp: self.ramp.after(cycles),
            ring: self.ring.after(cycles),
            ..self
        }
    }

    #[inline]
    pub fn at(&self, cycle: u32) -> u32 {
        let mut value = [0.0];
        let put = |slot: &mut f32, bits| *slot = bits;
        self.paint(Scalar, cycle, &mut value, Words::as_floats, put);
        value[0].to_bits()
    }

    /// Converts the values from cycle `first` on, and puts a vector of them in each slot.
    /// A waveform with only one or two values converts each once.
    ///
    /// `first` wraps. The values outside the wave's own stretch mean nothing.
    #[inline(always)]
    pub fn paint<S: Simd>(
        &self,
        simd: S,
        first: u32,
        slots: &mut [S::f32s],
        convert: impl Fn(Words<S>) -> S::f32s,
        mut put: impl FnMut(&mut S::f32s, S::f32s),
    ) {
        let Self { ramp, ring, .. } = *self;
        let cycles = Words::counting_from(simd, first);
        let (mut phase, mut ring_phase) = (ramp.unmasked(cycles), ring.unmasked(cycles));
        macro_rules! each {
            ($value:expr) => {
                for slot in slots {
                    put(slot, $value);
                    phase = phase + ramp.step.wrapping_mul(S::U32_LANES as u32);
                    ring_phase = ring_phase + ring.step.wrapping_mul(S::U32_LANES as u32);
                }
            };
        }
        match self.shape {
            WaveShape::Constant(bits) => {
                let value = convert(Words::splat(simd, bits));
                each!(value);
            }
            WaveShape::Triangle => each!(convert(triangle(self.top(phase, ring_phase)))),
            WaveShape::Sawtooth => each!(convert((phase & ramp.mask) >> 12)),
            WaveShape::Pulse => {
                let low = convert(Words::splat(simd, 0));
                let high = convert(Words::splat(simd, PEAK));
                each!(simd.select_f32s(self.is_low(phase), low, high));
            }
            WaveShape::Noise(run) if slots.len() * S::F32_LANES <= 2 * NOISE_VALUES => {
                each!(convert(run.output(phase.unless(phase.is_below(0)) >> 20)));
            }
            // A longer stretch converts each value once. A vector spans one shift at most.
            WaveShape::Noise(run) => {
                let mut values = [0.0; NOISE_VALUES];
                for (index, vector) in (0..).zip(S::as_mut_simd_f32s(&mut values).0) {
                    let shifts = Words::counting_from(simd, index * S::U32_LANES as u32);
                    *vector = convert(run.output(shifts));
                }
                let value = |shifts: u32| values[shifts as usize % NOISE_VALUES];
                let mut first_lane = ramp.after(first);
                each!({
                    let shifts = (first_lane.phase as i32).max(0) as u32 >> 20;
                    first_lane = first_lane.after(S::U32_LANES as u32);
                    let is_before = phase.is_below((shifts + 1) << 20);
                    let (before, after) = (value(shifts), value(shifts + 1));
                    simd.select_f32s(is_before, simd.splat_f32s(before), simd.splat_f32s(after))
                });
            }
            WaveShape::Combined(table) => each!({
                // A low pulse gives zero, as the table's first entry does.
                let mut values = self.top(phase, ring_phase).unless(self.is_low(phase));
                for value in cast_slice_mut::<_, u32>(slice::from_mut(&mut values.lanes)) {
                    *value = table[(*value & PEAK) as usize].into();
                }
                convert(values)
            }),
        }
    }

    /// The top twelve bits of the phase, after ring modulation.
    #[inline(always)]
    fn top<S: Simd>(&self, phase: Words<S>, ring_phase: Words<S>) -> Words<S> {
        (phase & self.ramp.mask ^ ring_phase & TOP_BIT) >> 12
    }

    /// Where the pulse is low.
    #[inline(always)]
    fn is_low<S: Simd>(&self, phase: Words<S>) -> S::m32s {
        ((phase - self.ramp.step) & self.ramp.mask).is_below(self.threshold)
    }
}
