//! BASIC's five-byte numbers, with the machine's own rounding.
//!
//! A result has eight bits more than a variable holds. They count while it is the right operand or a function's
//! argument, and are rounded off when it is stored or becomes a left operand.

mod arithmetic;
mod functions;
mod text;

use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberError {
    Overflow,
    DivisionByZero,
    IllegalQuantity,
}

type Calculated = Result<Float, NumberError>;

/// The exponent of the numbers from a half up to one.
const BIAS: i32 = 128;
/// Of the mantissa with its rounding byte.
const BITS: i32 = 40;

/// `==` compares the bits. BASIC's comparison is [`Float::compare`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Float {
    /// The top one of its 40 bits is set, except in zero.
    mantissa: u64,
    /// 0 only in zero.
    exponent: u8,
    negative: bool,
}

impl Float {
    pub const ZERO: Self = Self::from_int(0);
    pub const ONE: Self = Self::from_int(1);
    pub const TEN: Self = Self::from_int(10);
    /// The machine's is a step too small, and so prints as 3.14159265.
    pub const PI: Self = Self {
        mantissa: ((std::f64::consts::PI * (1u64 << 30) as f64) as u64 - 1) << 8,
        exponent: 130,
        negative: false,
    };

    pub const fn from_int(value: i32) -> Self {
        let zeros = value.unsigned_abs().leading_zeros();
        Self {
            mantissa: (value.unsigned_abs() as u64) << (8 + zeros),
            exponent: if value == 0 { 0 } else { 160 - zeros as u8 },
            negative: value < 0,
        }
    }

    /// The exponent, then the mantissa with the sign in place of its top bit.
    #[inline]
    pub fn from_bytes([exponent, mantissa @ ..]: [u8; 5]) -> Self {
        if exponent == 0 {
            return Self::ZERO;
        }
        Self {
            mantissa: u64::from(u32::from_be_bytes(mantissa) | 1 << 31) << 8,
            exponent,
            negative: mantissa[0] >= 0x80,
        }
    }

    /// Rounded, as a variable holds it.
    #[inline]
    pub fn to_bytes(self) -> Result<[u8; 5], NumberError> {
        let rounded = self.rounded()?;
        let [high, a, b, c] = rounded.high_bits().to_be_bytes();
        Ok([
            rounded.exponent,
            high & 0x7F | u8::from(rounded.negative) << 7,
            a,
            b,
            c,
        ])
    }

    #[inline]
    pub fn rounded(self) -> Calculated {
        let mantissa = (self.mantissa + 0x80) & !0xFF;
        if mantissa >> BITS == 0 {
            Ok(Self { mantissa, ..self })
        } else {
            Self::normalised(self.negative, self.exponent.into(), mantissa)
        }
    }

    /// Rounded down, and held within the range of an `i64`.
    #[inline]
    pub fn floor(self) -> i64 {
        let signed = i64::from(self.sign()) * self.mantissa as i64;
        match BIAS + BITS - i32::from(self.exponent) {
            shift @ 0.. => signed >> shift.min(63),
            shift => signed.saturating_mul(1 << (-shift).min(62)),
        }
    }

    /// For an integer variable, a subscript, `AND`, `OR` and `NOT`.
    #[inline]
    pub fn to_i16(self) -> Result<i16, NumberError> {
        self.whole()
    }

    /// For an address.
    #[inline]
    pub fn to_u16(self) -> Result<u16, NumberError> {
        self.whole()
    }

    #[inline]
    pub fn to_u8(self) -> Result<u8, NumberError> {
        self.whole()
    }

    /// `INT`.
    #[inline]
    pub fn int(self) -> Self {
        match i32::try_from(self.floor()) {
            Ok(whole) => Self::from_int(whole),
            Err(_) => self,
        }
    }

    #[inline]
    pub fn abs(self) -> Self {
        Self {
            negative: false,
            ..self
        }
    }

    /// -1, 0 or 1.
    #[inline]
    pub fn sign(self) -> i32 {
        if self.negative {
            -1
        } else {
            (!self.is_zero()).into()
        }
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.exponent == 0
    }

    /// The right operand is rounded only within its last byte.
    #[inline]
    pub fn compare(self, right: Self) -> Ordering {
        let left = self.rounded().unwrap_or(self);
        let size = |number: Self| {
            let last = (number.mantissa as u16 >> 7).div_ceil(2);
            (number.exponent, number.mantissa >> 16, last)
        };
        let by_size = size(left).cmp(&size(right));
        left.sign().cmp(&right.sign()).then(if left.negative {
            by_size.reverse()
        } else {
            by_size
        })
    }

    pub fn to_f64(self) -> f64 {
        f64::from(self.sign())
            * self.mantissa as f64
            * two_to(i32::from(self.exponent) - BIAS - BITS)
    }

    /// The nearest number that a variable can hold.
    pub fn from_f64(value: f64) -> Calculated {
        let bits = value.abs().to_bits();
        let exponent = (bits >> 52) as i32 - 1022 + BIAS;
        let mantissa = (bits >> 13 | 1 << 39) & ((1 << BITS) - 1);
        Self::normalised(value < 0.0, exponent, mantissa)?.rounded()
    }

    fn whole<T: TryFrom<i64>>(self) -> Result<T, NumberError> {
        T::try_from(self.floor()).map_err(|_| NumberError::IllegalQuantity)
    }

    fn high_bits(self) -> u32 {
        (self.mantissa >> 8) as u32
    }

    /// `mantissa` may have carried into a 41st bit. What is too small, or left only in the rounding byte, is zero.
    #[inline]
    fn normalised(negative: bool, exponent: i32, mantissa: u64) -> Calculated {
        let zeros = mantissa.leading_zeros();
        let exponent = exponent + (64 - BITS) - zeros as i32;
        if mantissa >> 8 == 0 || exponent <= 0 {
            return Ok(Self::ZERO);
        }
        Ok(Self {
            mantissa: mantissa << zeros >> (64 - BITS),
            exponent: exponent.try_into().map_err(|_| NumberError::Overflow)?,
            negative,
        })
    }
}

impl std::ops::Neg for Float {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self {
            negative: self.sign() > 0,
            ..self
        }
    }
}

/// For powers within the range of an `f64`.
fn two_to(power: i32) -> f64 {
    f64::from_bits(((1023 + power) as u64) << 52)
}
