//! How dark or bright a SID's filter is. Real 6581s differ by several octaves.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A place among the filters of real chips, from -1 (dark) to 1 (bright). 0 is the sound that
/// listeners know from other players.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(try_from = "WrittenCurve", into = "WrittenCurve")]
pub struct FilterCurve {
    hundredths: i8,
}

impl FilterCurve {
    /// The middle of the real chips that have been measured.
    pub const MEDIAN: Self = Self { hundredths: -50 };

    /// `None` outside the range.
    pub fn new(curve: f32) -> Option<Self> {
        let hundredths = (curve * 100.0).round() as i8;
        (-1.0..=1.0).contains(&curve).then_some(Self { hundredths })
    }

    /// The curve, from -1 (dark) to 1 (bright).
    pub fn get(self) -> f32 {
        f32::from(self.hundredths) / 100.0
    }

    /// So many tenths brighter, as far as the range goes.
    #[must_use]
    pub fn stepped(self, tenths: i8) -> Self {
        let hundredths = self.hundredths.saturating_add(tenths.saturating_mul(10));
        Self {
            hundredths: hundredths.clamp(-100, 100),
        }
    }
}

impl FromStr for FilterCurve {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.eq_ignore_ascii_case("median") {
            return Ok(Self::MEDIAN);
        }
        (text.parse().ok().and_then(Self::new))
            .ok_or("expected a number from -1 (dark) to 1 (bright), or median")
    }
}

impl fmt::Display for FilterCurve {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::MEDIAN => formatter.pad("median"),
            _ => self.get().fmt(formatter),
        }
    }
}

/// A curve in a profile.
#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a number from -1 (dark) to 1 (bright), or \"median\""
)]
enum WrittenCurve {
    Number(f64),
    Name(String),
}

impl TryFrom<WrittenCurve> for FilterCurve {
    type Error = &'static str;

    fn try_from(written: WrittenCurve) -> Result<Self, Self::Error> {
        match written {
            WrittenCurve::Number(number) => number.to_string().parse(),
            WrittenCurve::Name(name) => name.parse(),
        }
    }
}

impl From<FilterCurve> for WrittenCurve {
    fn from(curve: FilterCurve) -> Self {
        Self::Number(f64::from(curve.hundredths) / 100.0)
    }
}
