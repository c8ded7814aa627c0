//! Powers and transcendental functions, from series summed in `f64`, whose four operations are the same everywhere.
//!
//! Results are rounded to the nearest number, so whole powers are exact and `INT(2^N)` is right. The machine's own
//! can differ in the last digit.

use std::f64::consts::{FRAC_PI_2, LN_2, TAU};

use super::{Calculated, Float, NumberError, two_to};

impl Float {
    pub fn power(self, right: Self) -> Calculated {
        let (base, power) = (self.rounded()?.to_f64(), right.rounded()?.to_f64());
        if power == 0.0 {
            return Ok(Self::ONE);
        } else if base == 0.0 {
            return Ok(Self::ZERO);
        } else if base < 0.0 && power.fract() != 0.0 {
            return Err(NumberError::IllegalQuantity);
        }
        let size = Self::from_f64(exp(power * log(base.abs())))?;
        Ok(if base < 0.0 && power % 2.0 != 0.0 {
            -size
        } else {
            size
        })
    }

    pub fn sqr(self) -> Calculated {
        if self.negative {
            return Err(NumberError::IllegalQuantity);
        }
        self.through(f64::sqrt)
    }

    pub fn exp(self) -> Calculated {
        self.through(exp)
    }

    pub fn log(self) -> Calculated {
        if self.sign() <= 0 {
            return Err(NumberError::IllegalQuantity);
        }
        self.through(log)
    }

    pub fn sin(self) -> Calculated {
        self.through(sin)
    }

    pub fn cos(self) -> Calculated {
        self.through(|angle| sin(angle + FRAC_PI_2))
    }

    pub fn tan(self) -> Calculated {
        self.sin()?.over(self.cos()?)
    }

    pub fn atn(self) -> Calculated {
        self.through(atn)
    }

    fn through(self, function: impl Fn(f64) -> f64) -> Calculated {
        Self::from_f64(function(self.rounded()?.to_f64()))
    }
}

fn exp(x: f64) -> f64 {
    // Both ends are beyond what BASIC can hold.
    let x = x.clamp(-100.0, 100.0);
    let octaves = (x / LN_2).round();
    let rest = x - octaves * LN_2;
    (1..14)
        .rev()
        .fold(1.0, |sum, n| 1.0 + sum * rest / f64::from(n))
        * two_to(octaves as i32)
}

fn log(x: f64) -> f64 {
    let octaves = ((x * 1.5).to_bits() >> 52) as i32 - 1023;
    let rest = x / two_to(octaves);
    let ratio = (rest - 1.0) / (rest + 1.0);
    f64::from(octaves) * LN_2 + 2.0 * ratio * odd_reciprocals(ratio * ratio)
}

fn sin(angle: f64) -> f64 {
    let turns = angle / TAU;
    let x = (turns - turns.round()) * TAU;
    x * (1..15).rev().fold(1.0, |sum, n| {
        1.0 - sum * x * x / f64::from(2 * n * (2 * n + 1))
    })
}

fn atn(tangent: f64) -> f64 {
    let halve_angle = |tangent: f64| tangent / (1.0 + (1.0 + tangent * tangent).sqrt());
    let small = halve_angle(halve_angle(halve_angle(tangent)));
    8.0 * small * odd_reciprocals(-small * small)
}

/// 1 + x/3 + x²/5 + …, for x within 0.04 of zero.
fn odd_reciprocals(x: f64) -> f64 {
    (0..11)
        .rev()
        .fold(0.0, |sum, n| sum * x + 1.0 / f64::from(2 * n + 1))
}
