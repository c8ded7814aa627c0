//! The 23-bit shift register behind the noise waveform.

const ALL: u32 = 0x7F_FFFF;
/// The bits that drive the waveform's top eight, highest first.
const TAPS: [u32; 8] = [20, 18, 14, 11, 9, 5, 2, 0];
/// Feedback comes from bits 22 and 17, so this many new bits are known at once.
const STRIDE: u64 = 18;

#[derive(Clone, Copy, Debug)]
pub struct Noise(u32);

impl Noise {
    pub const FULL: Self = Self(ALL);

    #[inline]
    pub fn shift(&mut self, mut times: u64) {
        while times > 0 {
            let bits = times.min(STRIDE);
            let fed = (self.0 >> (23 - bits) ^ self.0 >> (STRIDE - bits)) & ((1 << bits) - 1);
            self.0 = (self.0 << bits | fed) & ALL;
            times -= bits;
        }
    }

    /// The test bit holds a shift half done, and stands in for bit 22 as it completes.
    pub fn finish_test(&mut self) {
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
