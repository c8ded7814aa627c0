//! The levels and curves in which the two chips differ.
//!
//! Signals are in voices: a full waveform at a full envelope spans 1.

use crate::album::SidModel;
use crate::chips::sid::PEAK;

#[derive(Clone, Copy)]
pub struct Analogue {
    /// What each bit of a converter is worth beside the one below: 2 in a perfect ladder.
    pub bit_ratio: f32,
    /// The waveform value, from 0 to 1, at which the envelope has no effect.
    pub wave_zero: f32,
    /// The level that the volume register scales even with no voice sounding.
    pub mixer_offset: f32,
    /// How far the middle volumes lie above a straight line.
    pub volume_bow: f32,
    /// From voices to full scale.
    pub loudness: f32,
    /// The gain of each of the filter's outputs in the mixer: low, band and high.
    pub filter_gains: [f32; 3],
    /// The filter's damping (1/Q) at the lowest and highest resonance.
    pub damping: [f32; 2],
    /// What an integrator loses to its amplifier's low gain. It lets bass into the band-pass.
    pub leak: f32,
    pub cutoff: Cutoff,
}

#[derive(Clone, Copy)]
pub enum Cutoff {
    /// Switched resistors.
    Linear { hertz_per_step: f32 },
    /// A transistor as the resistor, which the signal itself also opens.
    Transistor(Transistor),
}

#[derive(Clone, Copy)]
pub struct Transistor {
    /// The cutoff while it is shut.
    pub floor_hertz: f32,
    /// The register value at which it opens, and the number of values that this takes.
    pub knee: f32,
    pub knee_width: f32,
    pub hertz_per_step: f32,
    /// How many register steps a signal of one voice is worth, upwards and downwards.
    pub drive: [f32; 2],
}

const MOS_6581: Analogue = Analogue {
    bit_ratio: 1.939,
    wave_zero: 0.217,
    mixer_offset: 1.04,
    volume_bow: 0.16,
    loudness: 0.22,
    filter_gains: [0.82, 0.82, 0.7],
    damping: [1.45, 0.42],
    leak: 0.17,
    cutoff: Cutoff::Transistor(Transistor {
        floor_hertz: 250.0,
        knee: 400.0,
        knee_width: 30.0,
        hertz_per_step: 13.0,
        drive: [500.0, 500.0],
    }),
};

const MOS_8580: Analogue = Analogue {
    bit_ratio: 2.0,
    wave_zero: 0.6,
    mixer_offset: -0.165,
    volume_bow: 0.03,
    loudness: 0.19,
    filter_gains: [1.02, 1.0, 1.0],
    damping: [1.45, 0.39],
    leak: 0.0,
    cutoff: Cutoff::Linear {
        hertz_per_step: 7.1,
    },
};

impl Analogue {
    pub fn of(model: SidModel) -> Self {
        match model {
            SidModel::Mos6581 => MOS_6581,
            SidModel::Mos8580 => MOS_8580,
        }
    }

    /// What a converter of `bits` bits gives for a value, from 0 to 1.
    pub fn convert(&self, value: u32, bits: u32) -> f32 {
        let weigh = |value: u32| {
            (0..bits).rev().fold(0.0, |sum, bit| {
                sum * self.bit_ratio + (value >> bit & 1) as f32
            })
        };
        weigh(value) / weigh(u32::MAX)
    }

    pub fn volume(&self, setting: u8) -> f32 {
        let share = f32::from(setting) / 15.0;
        self.loudness * share * (1.0 + self.volume_bow * (1.0 - share))
    }

    pub fn damping(&self, resonance: u8) -> f32 {
        let ([most, least], share) = (self.damping, f32::from(resonance) / 15.0);
        match self.cutoff {
            Cutoff::Linear { .. } => most * (least / most).powf(share),
            Cutoff::Transistor(_) => most + (least - most) * share,
        }
    }
}

/// The waveform converter, as arithmetic that vectorises where a table would not.
///
/// A ladder whose bits are worth less than double steps back at each carry. Only the carries
/// into the top bits are large enough to matter.
#[derive(Clone, Copy)]
pub struct WaveConverter {
    slope: f32,
    carries: [f32; Self::CARRIES],
    zero: f32,
}

impl WaveConverter {
    const CARRIES: usize = 4;
    const FIRST_CARRY: usize = 12 - Self::CARRIES;

    pub fn new(analogue: &Analogue) -> Self {
        let weight = |bit: usize| analogue.convert(1 << bit, 12);
        let carries = std::array::from_fn(|index| {
            weight(Self::FIRST_CARRY + index) - 2.0 * weight(Self::FIRST_CARRY + index - 1)
        });
        let slope = weight(Self::FIRST_CARRY - 1) / (1 << (Self::FIRST_CARRY - 1)) as f32;
        Self {
            slope,
            carries,
            zero: analogue.wave_zero,
        }
    }

    pub fn is_linear(&self) -> bool {
        self.carries[0] == 0.0
    }

    #[inline(always)]
    pub fn convert_linear(&self, value: u32) -> f32 {
        (value & PEAK) as i32 as f32 * self.slope - self.zero
    }

    #[inline(always)]
    pub fn convert(&self, value: u32) -> f32 {
        let carry = |index: usize| {
            ((value & PEAK) >> (Self::FIRST_CARRY + index)) as i32 as f32 * self.carries[index]
        };
        self.convert_linear(value) + (carry(0) + carry(1)) + (carry(2) + carry(3))
    }
}
