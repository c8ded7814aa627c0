//! Converts the voices and sums them on two buses: one for the filter, one that goes round it.

use std::ops::Range;

use pulp::{Scalar, Simd};

use super::Mutes;
use super::analogue::Analogue;
use super::decimator::VoiceBus;
use super::filter::FilterRegisters;
use super::monitor::{SCOPE_STRIDE, Scope};
use crate::chips::sid::register::VOICES;
use crate::chips::sid::{DigitalSid, PEAK, VoiceListener, Wave, Words};

const SIGN: u32 = 1 << 31;

/// A SID's three converters, and the buses that they feed.
#[derive(Clone)]
pub struct Voices {
    pub direct: VoiceBus,
    pub filtered: VoiceBus,
    pub mutes: Mutes,
    pub routing: FilterRegisters,
    pub scope: Option<Box<Scope>>,
    converter: WaveConverter,
    /// The envelope converter's output for each level.
    gains: [f32; 256],
}

impl Voices {
    pub fn new(analogue: &Analogue) -> Self {
        Self {
            direct: VoiceBus::default(),
            filtered: VoiceBus::default(),
            mutes: Mutes::default(),
            scope: None,
            converter: WaveConverter::new(analogue),
            gains: envelope_gains(analogue),
            routing: FilterRegisters::default(),
        }
    }

    pub fn set_analogue(&mut self, analogue: &Analogue) {
        (self.converter, self.gains) = (WaveConverter::new(analogue), envelope_gains(analogue));
    }

    /// The mean level of each voice that is muted, and 0 for the others.
    pub fn muted_levels(&self, digital: &DigitalSid) -> [f32; VOICES] {
        std::array::from_fn(|voice| {
            if !self.mutes.is_muted(voice) {
                return 0.0;
            }
            let wave = Words::splat(Scalar, digital.mean_output(voice));
            self.converter.convert(wave) * self.gains[usize::from(digital.levels()[voice])]
        })
    }
}

fn envelope_gains(analogue: &Analogue) -> [f32; 256] {
    std::array::from_fn(|level| analogue.convert(level as u32, 8))
}

/// [`Voices`] as the digital chip's listener, with an instruction set.
pub struct Painter<'a, S>(pub S, pub &'a mut Voices);

impl<S: Simd> VoiceListener for Painter<'_, S> {
    #[inline(always)]
    fn hears(&self, voice: usize) -> bool {
        let voices = &self.1;
        voices.routing.is_connected(voice)
            && (!voices.mutes.is_muted(voice) || voices.scope.is_some())
    }

    #[inline(always)]
    fn hear(&mut self, voice: usize, cycles: Range<usize>, wave: &Wave, level: u8) {
        if level == 0 {
            return;
        }
        let (simd, voices) = (self.0, &mut *self.1);
        let gain = voices.gains[usize::from(level)];
        if let Some(scope) = &mut voices.scope {
            trace(scope, voice, cycles.clone(), *wave, gain);
            if voices.mutes.is_muted(voice) {
                return;
            }
        }
        let bus = if voices.routing.is_filtered(voice) {
            &mut voices.filtered
        } else {
            &mut voices.direct
        };
        // Whole vectors are painted, with no gain in the lanes outside the stretch.
        let early = cycles.start % S::F32_LANES;
        let slots = bus.slots(cycles.start - early..cycles.end.next_multiple_of(S::F32_LANES));
        let first = (early as u32).wrapping_neg();
        // With the sign bit turned over, one signed comparison tests both ends.
        let mut place = Words::counting_from(simd, first ^ SIGN);
        let (end, gain) = (cycles.len() as u32 ^ SIGN, simd.splat_f32s(gain));
        let converter = voices.converter;
        wave.paint(
            simd,
            first,
            S::as_mut_simd_f32s(slots).0,
            #[inline(always)]
            |bits| converter.convert(bits),
            #[inline(always)]
            |slot, value| {
                // Choosing between two sums would become a masked store, which is slow.
                let gain = simd.select_f32s(place.is_below(end), gain, simd.splat_f32s(0.0));
                *slot = simd.mul_add_e_f32s(value, gain, *slot);
                place = place + S::F32_LANES as u32;
            },
        );
    }
}

/// The waveform converter, as arithmetic that vectorises where a table would not.
///
/// A ladder whose bits are worth less than double steps back at each carry. Only the carries
/// into the top bits are large enough to matter. A value is read as the fraction of a float
/// from 1 to 2, which takes no conversion.
#[derive(Clone, Copy)]
struct WaveConverter {
    slope: f32,
    /// The weight of the value's bits from each of the top ones up.
    carries: [f32; Self::CARRIES],
    base: f32,
}

impl WaveConverter {
    const CARRIES: usize = 4;
    const FIRST_CARRY: usize = 12 - Self::CARRIES;
    /// From the value's lowest bit to the float's.
    const SHIFT: u32 = f32::MANTISSA_DIGITS - 1 - 12;

    fn new(analogue: &Analogue) -> Self {
        let slope_at = |bit: usize| analogue.convert(1 << bit, 12) * (1 << (12 - bit)) as f32;
        let slope = slope_at(Self::FIRST_CARRY - 1);
        Self {
            slope,
            carries: std::array::from_fn(|index| {
                slope_at(Self::FIRST_CARRY + index) - slope_at(Self::FIRST_CARRY + index - 1)
            }),
            base: -slope_at(11) - analogue.wave_zero,
        }
    }

    #[inline(always)]
    fn convert<S: Simd>(&self, value: Words<S>) -> S::f32s {
        let (simd, value) = (value.simd, value << Self::SHIFT | 1f32.to_bits());
        let (slope, base) = (simd.splat_f32s(self.slope), simd.splat_f32s(self.base));
        let mut sum = simd.mul_add_e_f32s(value.as_floats(), slope, base);
        if self.carries[0] != 0.0 {
            for (index, carry) in self.carries.into_iter().enumerate() {
                let top = value & u32::MAX << (Self::SHIFT as usize + Self::FIRST_CARRY + index);
                sum = simd.mul_add_e_f32s(top.as_floats(), simd.splat_f32s(carry), sum);
            }
        }
        sum
    }
}

#[inline(never)]
fn trace(scope: &mut Scope, voice: usize, cycles: Range<usize>, wave: Wave, gain: f32) {
    for cycle in (cycles.start.next_multiple_of(SCOPE_STRIDE)..cycles.end).step_by(SCOPE_STRIDE) {
        let bits = wave.at((cycle - cycles.start) as u32);
        scope[cycle / SCOPE_STRIDE][voice] = (2.0 * bits as f32 / PEAK as f32 - 1.0) * gain;
    }
}
