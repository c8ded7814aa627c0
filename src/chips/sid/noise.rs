//! The 23-bit shift register behind the noise waveform.

use super::register::{NOISE, PULSE, SAWTOOTH, TRIANGLE};
use super::wave::PEAK;
use crate::album::SidModel;

/// The waveforms that are low while the test bit holds the phase at zero.
const RAMPS: u8 = TRIANGLE | SAWTOOTH;
const ALL: u32 = 0x7F_FFFF;
/// The bits that drive the waveform's top eight, highest first.
const TAPS: [u32; 8] = [20, 18, 14, 11, 9, 5, 2, 0];
/// Feedback comes from bits 22 and 17, so this many new bits are known at once.
const STRIDE: u64 = 18;

#[derive(Clone, Copy, Debug)]
pub struct Noise(u32);

impl Noise {
    pub const FULL: Self = Self(ALL);
    /// Reset acts as the test bit does: it fills the register, and shifts a zero in as it ends.
    pub const AFTER_RESET: Self = Self(ALL - 1);

    #[inline]
    pub fn shift(&mut self, mut times: u64) {
        while times > 0 {
            let bits = times.min(STRIDE);
            let fed = (self.0 >> (23 - bits) ^ self.0 >> (STRIDE - bits)) & ((1 << bits) - 1);
            self.0 = (self.0 << bits | fed) & ALL;
            times -= bits;
        }
    }

    /// Waveforms that are selected along with the test bit reach the register before it holds.
    pub fn start_test(&mut self, control: u8) {
        if control & NOISE != 0 && control & RAMPS != 0 {
            self.write_back(0);
        }
    }

    /// The test bit holds a shift half done, and stands in for bit 22 as it completes. The
    /// control values from before and after decide what is written back on the way.
    pub fn finish_test(&mut self, model: SidModel, before: u8, after: u8) {
        let both = before & after;
        let (was_low, is_low) = (before & RAMPS != 0, after & RAMPS != 0);
        // A pulse is high here, and loses only its lowest lines, to the four that noise grounds.
        self.write_back(match model {
            _ if both & NOISE == 0 => PEAK,
            SidModel::Mos6581 if both & RAMPS != 0 => 0,
            SidModel::Mos6581 if was_low && both & PULSE != 0 => 0xF80,
            SidModel::Mos8580 if was_low && is_low => 0,
            SidModel::Mos8580 if is_low && before & PULSE != 0 => 0xFC0,
            _ => PEAK,
        });
        self.0 = (self.0 << 1 | (!self.0 >> 17 & 1)) & ALL;
    }

    #[inline]
    pub fn output(self) -> u32 {
        TAPS.iter()
            .fold(0, |bits, tap| bits << 1 | self.0 >> tap & 1)
            << 4
    }

    /// Another waveform that pulls an output line low clears the bit behind it too.
    pub fn write_back(&mut self, output: u32) {
        for (line, tap) in (4..12).rev().zip(TAPS) {
            self.0 &= !((!output >> line & 1) << tap);
        }
    }
}
