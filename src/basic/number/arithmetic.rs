//! The four operations and `RND`. Bits that fall below the rounding byte are lost.

use super::{BIAS, Calculated, Float, NumberError};

impl Float {
    #[inline]
    pub fn plus(self, right: Self) -> Calculated {
        let left = self.rounded()?;
        if right.is_zero() {
            return Ok(left);
        } else if left.is_zero() {
            return Ok(right);
        }
        let (large, small) = if left.exponent > right.exponent {
            (left, right)
        } else {
            (right, left)
        };
        let gap = large.exponent - small.exponent;
        let aligned = small.mantissa >> gap.min(63);
        let (negative, mantissa) = if left.negative == right.negative {
            // With nothing to align, the machine adds a stray carry.
            (
                left.negative,
                large.mantissa + aligned + u64::from(gap == 0),
            )
        } else {
            (
                large.negative ^ (aligned > large.mantissa),
                large.mantissa.abs_diff(aligned),
            )
        };
        Self::normalised(negative, large.exponent.into(), mantissa)
    }

    #[inline]
    pub fn minus(self, right: Self) -> Calculated {
        self.plus(-right)
    }

    #[inline]
    pub fn times(self, right: Self) -> Calculated {
        let left = self.rounded()?;
        if left.is_zero() || right.is_zero() {
            return Ok(Self::ZERO);
        }
        let exponent = i32::from(left.exponent) + i32::from(right.exponent) - BIAS;
        if exponent > 255 {
            return Err(NumberError::Overflow);
        }
        let (mut product, mut zeros) = (0, 0);
        for &byte in &right.mantissa.to_le_bytes()[..5] {
            // The machine's known fault: a second zero byte in a row halves what has been summed so far.
            let shift = if zeros > 1 { 9 } else { 8 };
            product = (product >> shift) + u64::from(left.high_bits()) * u64::from(byte);
            zeros = if byte == 0 { zeros + 1 } else { 0 };
        }
        Self::normalised(left.negative != right.negative, exponent, product)
    }

    /// The quotient is worked out to 34 bits.
    #[inline]
    pub fn over(self, right: Self) -> Calculated {
        if right.is_zero() {
            return Err(NumberError::DivisionByZero);
        }
        let (left, right) = (self.rounded()?, right.rounded()?);
        let exponent = i32::from(left.exponent) - i32::from(right.exponent) + BIAS;
        if left.is_zero() || exponent < 0 {
            return Ok(Self::ZERO);
        } else if exponent >= 255 {
            return Err(NumberError::Overflow);
        }
        let (dividend, divisor) = (
            u64::from(left.high_bits()) << 32,
            u64::from(right.high_bits()),
        );
        let quotient = (dividend / divisor) << 1 | u64::from(dividend % divisor * 2 >= divisor);
        Self::normalised(left.negative != right.negative, exponent + 1, quotient << 6)
    }

    /// `RND` of this number, which is also the next seed. Only `RND(0)` reads `timers`, as a mantissa's four bytes.
    pub fn rnd(self, seed: Self, timers: impl FnOnce() -> [u8; 4]) -> Calculated {
        let (bits, exponent) = match self.sign() {
            0 => (u32::from_be_bytes(timers()), 0),
            ..0 => (self.high_bits().swap_bytes(), self.exponent),
            _ => {
                let product = Self::from_int(11_879_546).times(seed)?;
                let next = Self::from_f64(3.927_677_739e-8)?.plus(product)?;
                (next.high_bits().swap_bytes(), next.exponent)
            }
        };
        Self::normalised(false, BIAS, u64::from(bits) << 8 | u64::from(exponent))?.rounded()
    }
}
