//! The size of a sample in a file.

/// The size of a sample in a WAV or FLAC file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bits {
    /// As on a CD.
    #[default]
    Sixteen,
    /// For further mixing.
    TwentyFour,
}

impl Bits {
    /// The number of bits.
    pub fn count(self) -> u16 {
        match self {
            Self::Sixteen => 16,
            Self::TwentyFour => 24,
        }
    }

    pub(super) fn bytes(self) -> u64 {
        u64::from(self.count() / 8)
    }

    /// Appends samples as WAV holds them, and as FLAC's checksum takes them.
    pub(super) fn append(self, samples: &[f32], bytes: &mut Vec<u8>) {
        match self {
            Self::Sixteen => self.append_as::<2>(samples, bytes),
            Self::TwentyFour => self.append_as::<3>(samples, bytes),
        }
    }

    fn append_as<const SIZE: usize>(self, samples: &[f32], bytes: &mut Vec<u8>) {
        let start = bytes.len();
        bytes.resize(start + samples.len() * SIZE, 0);
        for (slot, &sample) in bytes[start..]
            .as_chunks_mut::<SIZE>()
            .0
            .iter_mut()
            .zip(samples)
        {
            slot.copy_from_slice(&self.quantise(sample).to_le_bytes()[..SIZE]);
        }
    }

    fn quantise(self, sample: f32) -> i32 {
        let highest = ((1 << (self.count() - 1)) - 1) as f32;
        // Adding this leaves the nearest whole number in the low bits. Unlike a cast, it vectorises.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        (f64::from((sample * highest).clamp(-highest, highest)) + ROUNDER).to_bits() as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_round_to_the_nearest_step_and_never_wrap() {
        let samples = [0.0, 0.6 / 32767.0, -0.6 / 32767.0, 1.0, -1.0, 1.5];
        let at = |bits: Bits| samples.map(|sample| bits.quantise(sample));
        assert_eq!(at(Bits::Sixteen), [0, 1, -1, 32767, -32767, 32767]);
        assert_eq!(
            at(Bits::TwentyFour),
            [0, 154, -154, 8_388_607, -8_388_607, 8_388_607]
        );
    }
}
