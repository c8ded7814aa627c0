//! The levels and curves in which the two chips differ.
//!
//! Signals are in voices: a full waveform at a full envelope spans 1.

use super::transistor::{Saturation, Transistor};
use crate::hardware::{FilterCurve, SidModel};

/// The numbers of one model's analogue half.
#[derive(Clone, Copy)]
pub struct Analogue {
    /// What each bit of a converter is worth beside the one below: 2 in a perfect ladder.
    pub bit_ratio: f32,
    /// The waveform value, from 0 to 1, at which the envelope has no effect.
    pub wave_zero: f32,
    /// The level that each voice rests at, which the volume scales even when none is sounding.
    pub voice_offset: f32,
    /// What the low-, band- and high-pass outputs pass on of a steady level.
    pub steady_gains: [f32; 3],
    /// The share of its gain that the mixer loses for each input connected.
    pub mixer_load: f32,
    /// How far the middle volumes lie above a straight line.
    pub volume_bow: f32,
    /// From voices to full scale.
    pub loudness: f32,
    /// The gain of each of the filter's outputs in the mixer: low, band and high.
    pub filter_gains: [f32; 3],
    /// The share of the band-pass that is fed back, at the lowest and highest resonance.
    pub damping: [f32; 2],
    pub filter: Design,
}

/// How a model's filter is built.
#[derive(Clone, Copy)]
pub enum Design {
    /// Switched resistors and good amplifiers, with the lowest and the highest cutoff.
    Switched {
        hertz: [f32; 2],
    },
    Transistor(Stages),
}

/// A filter with transistors for resistors, and amplifiers of low gain.
#[derive(Clone, Copy)]
pub struct Stages {
    pub cutoff_bit_ratio: f32,
    /// How far the damping at the middle resonances lies above a straight line.
    pub damping_bow: f32,
    /// The summer's gain with one input, and the share it loses for each further one.
    pub summer_gain: f32,
    pub summer_load: f32,
    /// The share of a capacitor's voltage that is left at its amplifier's input.
    /// It lets bass into the band-pass, and limits the resonance.
    pub leak: f32,
    pub summer: Saturation,
    pub integrator: Saturation,
    /// What the mixer does to the filter's output.
    pub output: Saturation,
    pub transistor: Transistor,
}

/// Fitted to reSIDfp's output, by the method in `docs/internals/sid.md`. The offset is a third of what
/// made 4-bit samples as loud as there, and the steady gains are those of the fitted filter.
const MOS_6581: Analogue = Analogue {
    bit_ratio: 1.939,
    wave_zero: 0.217,
    voice_offset: 0.317,
    steady_gains: [-0.618, 0.156, -0.023],
    mixer_load: 0.074,
    volume_bow: 0.195,
    loudness: 0.22,
    filter_gains: [0.974, 1.06, 0.833],
    damping: [1.36, 0.0763],
    filter: Design::Transistor(Stages {
        cutoff_bit_ratio: 1.866,
        damping_bow: 0.426,
        summer_gain: 0.718,
        summer_load: 0.155,
        leak: 0.138,
        summer: Saturation {
            square: 0.045,
            cube: 0.0757,
        },
        integrator: Saturation {
            square: 0.00276,
            cube: 0.03,
        },
        output: Saturation {
            square: -0.0937,
            cube: 0.00945,
        },
        transistor: Transistor {
            headroom: 4.2,
            control: [1.55, 3.27],
            knee: 0.224,
            shift: 0.0,
            tail: 0.0528,
            hertz_per_voice: 74_700.0,
            floor_hertz: 313.0,
        },
    }),
};

const MOS_8580: Analogue = Analogue {
    bit_ratio: 2.0,
    wave_zero: 0.6,
    voice_offset: -0.055,
    steady_gains: [-1.02, 0.0, 0.0],
    mixer_load: 0.0,
    volume_bow: 0.02,
    loudness: 0.19,
    filter_gains: [1.02, 1.0, 1.01],
    damping: [1.41, 0.389],
    filter: Design::Switched {
        hertz: [3.5, 14_210.0],
    },
};

/// The filter curves at which a 6581's transistor is given. Between them it is interpolated.
const CURVES: [f32; 5] = [-1.0, -0.7, -0.2, 0.0, 1.0];
/// Its shift at each of them, and the factors of its tail and its floor. `benches/fit_cutoffs.py` fits these.
const CURVE_SHIFTS: [f32; 5] = [-0.698, -0.375, -0.079, 0.0, 0.122];
const CURVE_TAILS: [f32; 5] = [3.378, 1.905, 1.633, 1.0, 0.997];
const CURVE_FLOORS: [f32; 5] = [0.789, 0.889, 1.0, 1.0, 2.402];
/// How far the darkest and the brightest curve move an 8580's cutoff.
const CURVE_OCTAVES: f32 = 0.45;

fn at_curve(values: [f32; 5], curve: f32) -> f32 {
    let index = CURVES[1..4].partition_point(|&known| known <= curve);
    let share = (curve - CURVES[index]) / (CURVES[index + 1] - CURVES[index]);
    values[index] + (values[index + 1] - values[index]) * share
}

/// What a ladder of `bits` bits gives for a value, from 0 to 1.
pub fn ladder(value: u32, bits: u32, bit_ratio: f32) -> f32 {
    let weigh = |value: u32| {
        (0..bits)
            .rev()
            .fold(0.0, |sum, bit| sum * bit_ratio + (value >> bit & 1) as f32)
    };
    weigh(value) / weigh(u32::MAX)
}

impl Analogue {
    pub fn of(model: SidModel, curve: FilterCurve) -> Self {
        let mut analogue = match model {
            SidModel::Mos6581 => MOS_6581,
            SidModel::Mos8580 => MOS_8580,
        };
        let curve = curve.get();
        match &mut analogue.filter {
            Design::Switched { hertz } => hertz[1] *= (curve * CURVE_OCTAVES).exp2(),
            Design::Transistor(Stages { transistor, .. }) => {
                transistor.shift = at_curve(CURVE_SHIFTS, curve);
                transistor.tail *= at_curve(CURVE_TAILS, curve);
                transistor.floor_hertz *= at_curve(CURVE_FLOORS, curve);
            }
        }
        analogue
    }

    /// What a voice's converter of `bits` bits gives for a value, from 0 to 1.
    pub fn convert(&self, value: u32, bits: u32) -> f32 {
        ladder(value, bits, self.bit_ratio)
    }

    /// 1 with the usual four inputs: the voices and the external one.
    pub fn mixer_gain(&self, inputs: u32) -> f32 {
        1.0 / (1.0 + self.mixer_load * (inputs as f32 - 4.0))
    }

    /// The gain of a volume from 0 to 15.
    pub fn volume(&self, setting: f32) -> f32 {
        let share = setting / 15.0;
        self.loudness * share * (1.0 + self.volume_bow * (1.0 - share))
    }

    pub fn damping(&self, resonance: u8) -> f32 {
        let ([most, least], share) = (self.damping, f32::from(resonance) / 15.0);
        match self.filter {
            Design::Switched { .. } => most * (least / most).powf(share),
            Design::Transistor(Stages { damping_bow, .. }) => {
                most + (least - most + damping_bow * (1.0 - share)) * share
            }
        }
    }
}
