//! The 23-bit shift register behind the noise waveform.

use pulp::{Scalar, Simd};

use super::register::{NOISE, PULSE, SAWTOOTH, TRIANGLE};
use super::wave::PEAK;
use super::words::Words;
use crate::hardware::SidModel;

/// The waveforms that are low while the test bit holds the phase at zero.
const RAMPS: u8 = TRIANGLE | SAWTOOTH;
/// The lines that a high pulse does not lose to the four that noise grounds.
const CLEAR_OF_GROUND: u32 = 0xFC0;
const ALL: u32 = 0x7F_FFFF;
/// The bits that drive the waveform's top eight, highest first.
const TAPS: [u32; 8] = [20, 18, 14, 11, 9, 5, 2, 0];
/// Feedback comes from bits 22 and 17, so this many new bits are known at once.
const STRIDE: u64 = 18;

/// The register's bits.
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
    pub fn start_test(&mut self, model: SidModel, control: u8) {
        if control & NOISE != 0 && control & RAMPS != 0 {
            self.write_back(0);
        } else if control & (NOISE | PULSE) == NOISE | PULSE {
            self.meet_pulse(model, true);
        }
    }

    /// The output beside a high pulse, which joins each line to its neighbours. The four lowest
    /// are grounded and take the next two with them. On the 6581 any other low line takes all.
    pub fn output_with_pulse(self, model: SidModel) -> u32 {
        let lines = self.output();
        match model {
            SidModel::Mos6581 if lines == PEAK & !0xF => CLEAR_OF_GROUND,
            SidModel::Mos6581 => 0,
            SidModel::Mos8580 => lines & lines << 1 & CLEAR_OF_GROUND,
        }
    }

    /// Takes what a high pulse writes back. On the 6581 that happens only as a shift begins.
    pub fn meet_pulse(&mut self, model: SidModel, is_shifting: bool) {
        match model {
            SidModel::Mos6581 if is_shifting => self.write_back(self.output_with_pulse(model)),
            SidModel::Mos6581 => {}
            SidModel::Mos8580 => self.write_back(CLEAR_OF_GROUND),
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
            SidModel::Mos8580 if before & PULSE != 0 => match after & (RAMPS | PULSE) {
                0 | PULSE | SAWTOOTH => PEAK,
                all if all == RAMPS | PULSE => 0,
                _ => CLEAR_OF_GROUND,
            },
            _ => PEAK,
        });
        self.0 = (self.0 << 1 | (!self.0 >> 17 & 1)) & ALL;
    }

    #[inline]
    pub fn output(self) -> u32 {
        self.run().output(Words::splat(Scalar, 0)).lanes
    }

    #[inline]
    pub fn run(mut self) -> NoiseRun {
        let present = self.0 << NoiseRun::SHIFTS;
        self.shift(NoiseRun::SHIFTS.into());
        NoiseRun(present | self.0)
    }

    /// Another waveform that pulls an output line low clears the bit behind it too.
    pub fn write_back(&mut self, output: u32) {
        for (line, tap) in (4..12).rev().zip(TAPS) {
            self.0 &= !((!output >> line & 1) << tap);
        }
    }
}

/// The register up to its highest tap, followed by the bits that its next shifts will bring in.
#[derive(Clone, Copy, Debug)]
pub struct NoiseRun(u32);

impl NoiseRun {
    /// How many shifts there is room for.
    pub const SHIFTS: u32 = 31 - TAPS[0];

    /// The waveform after each lane's number of shifts.
    #[inline(always)]
    pub fn output<S: Simd>(self, shifts: Words<S>) -> Words<S> {
        let register = Words::splat(shifts.simd, self.0) << shifts;
        let mut lines = Words::splat(shifts.simd, 0);
        for (index, tap) in (0..).zip(TAPS) {
            let line = 11 - index;
            lines = lines | register >> (tap + Self::SHIFTS - line) & 1 << line;
        }
        lines
    }
}
