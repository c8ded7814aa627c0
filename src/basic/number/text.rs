//! Reading and printing numbers. Both scale by ten a step at a time, and the rounding of each step shows.

use std::cmp::Ordering;
use std::fmt;

use super::{Calculated, Float, NumberError};
use crate::basic::token::{MINUS, PLUS};

impl Float {
    /// The number that `text` starts with, or zero, and the bytes that it takes with any spaces in and after it.
    pub fn parse(text: &[u8]) -> Result<(Self, usize), NumberError> {
        let mut reader = DigitReader { text, at: 0 };
        let negative = reader.sign(b"-", b"+");
        let (mut value, mut scale, mut has_point) = (Self::ZERO, 0, false);
        loop {
            if let Some(digit) = reader.digit() {
                value = value.with_digit(digit)?;
                scale -= i32::from(has_point);
            } else if !has_point && reader.take(b".") {
                has_point = true;
            } else {
                break;
            }
        }
        if reader.take(b"E") {
            let shrinks = reader.sign(&[b'-', MINUS], &[b'+', PLUS]);
            let mut power = 0;
            while let Some(digit) = reader.digit() {
                power = match power {
                    ..10 => power * 10 + digit,
                    _ if shrinks => 100,
                    _ => return Err(NumberError::Overflow),
                };
            }
            scale += if shrinks { -power } else { power };
        }
        for _ in 0..scale.abs() {
            value = if scale < 0 {
                value.over(Float::TEN)?
            } else {
                value.tenfold()?
            };
        }
        Ok((if negative { -value } else { value }, reader.at))
    }

    fn with_digit(self, digit: i32) -> Calculated {
        self.tenfold()?.plus(Self::from_int(digit))
    }

    fn tenfold(self) -> Calculated {
        let Self {
            mantissa,
            exponent,
            negative,
        } = self.rounded()?;
        Self::normalised(
            negative,
            i32::from(exponent) + 3,
            mantissa + (mantissa >> 2),
        )
    }

    /// Nine digits, and the power of ten of the first, for a number above zero.
    fn digits(mut self) -> Result<(i64, i32), NumberError> {
        let (most, least) = (
            Self::from_f64(999_999_999.25)?,
            Self::from_f64(99_999_999.9)?,
        );
        let mut power = 8;
        if self.exponent < Self::ONE.exponent {
            self = Self::from_int(1_000_000_000).times(self)?;
            power -= 9;
        }
        while most.compare(self) == Ordering::Less {
            self = self.over(Float::TEN)?;
            power += 1;
        }
        while least.compare(self) != Ordering::Less {
            self = self.tenfold()?;
            power -= 1;
        }
        Ok((Self::from_f64(0.5)?.plus(self)?.floor(), power))
    }
}

/// As `STR$` gives it: a space or a minus sign comes first.
impl fmt::Display for Float {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.is_zero() {
            return formatter.write_str(" 0");
        }
        // Only a number that rounds past the largest has no digits.
        let (digits, power) = self.abs().digits().unwrap_or((170_141_183, 38));
        let (digits, point, suffix) = match power {
            -2 => (format!("0{digits}"), 0, String::new()),
            -1..=8 => (digits.to_string(), (power + 1) as usize, String::new()),
            _ => (digits.to_string(), 1, format!("E{power:+03}")),
        };
        let (whole, fraction) = digits.split_at(point);
        let fraction = fraction.trim_end_matches('0');
        let sign = if self.negative { '-' } else { ' ' };
        let point = if fraction.is_empty() { "" } else { "." };
        write!(formatter, "{sign}{whole}{point}{fraction}{suffix}")
    }
}

/// Passes over spaces, as BASIC does everywhere outside quotes.
struct DigitReader<'a> {
    text: &'a [u8],
    at: usize,
}

impl DigitReader<'_> {
    fn next_if(&mut self, wanted: impl Fn(&u8) -> bool) -> Option<u8> {
        while self.text.get(self.at) == Some(&b' ') {
            self.at += 1;
        }
        let byte = self.text.get(self.at).copied().filter(wanted)?;
        self.at += 1;
        Some(byte)
    }

    fn take(&mut self, any_of: &[u8]) -> bool {
        self.next_if(|byte| any_of.contains(byte)).is_some()
    }

    fn digit(&mut self) -> Option<i32> {
        self.next_if(u8::is_ascii_digit)
            .map(|digit| (digit - b'0').into())
    }

    /// Whether it is a minus.
    fn sign(&mut self, minus: &[u8], plus: &[u8]) -> bool {
        !self.take(plus) && self.take(minus)
    }
}
