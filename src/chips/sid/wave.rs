//! An oscillator's output over a stretch with no event in it, in a form that vectorises.

use super::combined::Table;

/// The highest value of a waveform.
pub const PEAK: u32 = 0xFFF;
pub(super) const TOP_BIT: u32 = 0x80_0000;
/// Cycles of a combined waveform that are looked up at a time.
const LOOK_UPS: usize = 128;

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
    pub(super) fn after(self, cycles: u32) -> Self {
        Self {
            phase: self.at(cycles),
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Shape {
    Constant(u32),
    Triangle,
    Sawtooth,
    Pulse,
    Combined(&'static Table),
}

/// Twelve-bit values, one for each cycle.
#[derive(Clone, Copy, Debug)]
pub struct Wave {
    pub(super) shape: Shape,
    pub(super) ramp: Ramp,
    /// Turns the triangle over while its top bit is set.
    pub(super) ring: Ramp,
    /// The output is low while the phase of the cycle before is under this.
    pub(super) threshold: u32,
}

/// Folds the top twelve bits of a phase.
#[inline(always)]
pub(super) fn triangle(top: u32) -> u32 {
    (top ^ (top >> 11).wrapping_neg()) << 1 & PEAK
}

impl Wave {
    #[inline(always)]
    pub(super) fn constant(value: u32) -> Self {
        Self {
            shape: Shape::Constant(value),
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

    #[inline(always)]
    pub fn at(&self, cycle: u32) -> u32 {
        let mut value = [0];
        self.after(cycle)
            .paint(&mut value, |bits| bits, |slot, bits| *slot = bits);
        value[0]
    }

    /// Converts each cycle's value and puts it in its slot. A waveform with only one or two
    /// values converts each once.
    #[inline(always)]
    pub fn paint<T, V: Copy>(
        &self,
        slots: &mut [T],
        convert: impl Fn(u32) -> V,
        put: impl Fn(&mut T, V),
    ) {
        let Self {
            ramp,
            ring,
            threshold,
            ..
        } = *self;
        let top = |cycle| (ramp.at(cycle) ^ ring.at(cycle) & TOP_BIT) >> 12 & PEAK;
        // Signed, because that is the comparison that vector units have.
        let is_high = |cycle: u32| ramp.at(cycle.wrapping_sub(1)) as i32 >= threshold as i32;
        match self.shape {
            Shape::Constant(bits) => {
                let value = convert(bits);
                each(slots, put, |_| value);
            }
            Shape::Triangle => each(slots, put, |cycle| convert(triangle(top(cycle)))),
            Shape::Sawtooth => each(slots, put, |cycle| convert(ramp.at(cycle) >> 12 & PEAK)),
            Shape::Pulse => {
                let (low, high) = (convert(0), convert(PEAK));
                each(slots, put, |cycle| if is_high(cycle) { high } else { low });
            }
            Shape::Combined(table) => {
                // Three passes, so that the look-up does not keep the others from vectorising.
                let mut values = [0; LOOK_UPS];
                for (first, slots) in (0..).step_by(LOOK_UPS).zip(slots.chunks_mut(LOOK_UPS)) {
                    let values = &mut values[..slots.len()];
                    // A low pulse gives zero, as the table's first entry does.
                    let index = |cycle| {
                        if is_high(first + cycle) {
                            top(first + cycle)
                        } else {
                            0
                        }
                    };
                    each(values, |value, index| *value = index, index);
                    for value in values.iter_mut() {
                        *value = table[(*value & PEAK) as usize].into();
                    }
                    for (slot, value) in slots.iter_mut().zip(values) {
                        put(slot, convert(*value));
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn each<T, V>(slots: &mut [T], put: impl Fn(&mut T, V), value: impl Fn(u32) -> V) {
    let mut cycle = 0u32;
    for slot in slots {
        put(slot, value(cycle));
        cycle = cycle.wrapping_add(1);
    }
}
