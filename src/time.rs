//! Units of time, and the clocks that relate them.

use std::fmt;

use derive_more::{Add, AddAssign, Sub, SubAssign};
use serde::{Deserialize, Serialize};

/// A count of processor cycles: a moment of a run, or the span between two.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Add,
    AddAssign,
    Sub,
    SubAssign,
)]
pub struct Cycle(pub u64);

impl Cycle {
    /// Later than any moment of a run.
    pub const NEVER: Self = Self(u64::MAX);
}

/// A frame of the driver: the musical clock. Tick 0 is set-up.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Add, AddAssign, Sub,
)]
pub struct Tick(pub u32);

/// A time, or a span of time.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, PartialOrd, Add, AddAssign, Sub, Serialize, Deserialize,
)]
pub struct Seconds(pub f64);

impl Seconds {
    /// The shorter of two.
    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    /// The longer of two.
    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }
}

/// `1:05`, or with a precision `1:05.3`.
impl fmt::Display for Seconds {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = formatter.precision().unwrap_or(0);
        let scale = 10f64.powi(decimals as i32);
        let rounded = (self.0.max(0.0) * scale).round() / scale;
        let width = if decimals == 0 { 2 } else { decimals + 3 };
        let (minutes, seconds) = ((rounded / 60.0).floor(), rounded % 60.0);
        write!(formatter, "{minutes}:{seconds:0width$.decimals$}")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize)]
pub struct Hertz(pub f64);

impl Hertz {
    pub fn cents_above(self, other: Self) -> Cents {
        Cents(1200.0 * (self.0 / other.0).log2())
    }
}

/// Hundredths of a semitone.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Add, Sub, Serialize)]
pub struct Cents(pub f64);

impl Cents {
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    /// How far above the nearest whole semitone.
    pub fn off_scale(self) -> Self {
        Self(self.0 - (self.0 / 100.0).round() * 100.0)
    }
}

/// Audio frames a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SampleRate(pub u32);

impl SampleRate {
    /// The frames in a time, to the nearest.
    pub fn frames(self, time: Seconds) -> Frames {
        Frames((time.0 * f64::from(self.0)).round() as u64)
    }

    /// The time that some frames take.
    pub fn seconds(self, frames: Frames) -> Seconds {
        Seconds(frames.0 as f64 / f64::from(self.0))
    }
}

/// A count of audio frames: one sample for each channel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Add, AddAssign, Sub)]
pub struct Frames(pub u64);

/// The television standard, from which a machine takes its clock and frame rate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Standard {
    /// Europe's: about 50 frames a second.
    #[default]
    #[serde(alias = "PAL")]
    Pal,
    /// America's: about 60 frames a second.
    #[serde(alias = "NTSC")]
    Ntsc,
}

impl Standard {
    /// NTSC for PAL, and PAL for NTSC.
    pub fn other(self) -> Self {
        match self {
            Self::Pal => Self::Ntsc,
            Self::Ntsc => Self::Pal,
        }
    }
}

impl fmt::Display for Standard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Pal => "PAL",
            Self::Ntsc => "NTSC",
        })
    }
}

/// A machine's processor clock and the video frame that it divides into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    pub cycles_per_second: u32,
    pub cycles_per_line: u32,
    pub lines: u32,
}

impl Clock {
    pub const fn c64(standard: Standard) -> Self {
        match standard {
            Standard::Pal => Self {
                cycles_per_second: 985_248,
                cycles_per_line: 63,
                lines: 312,
            },
            Standard::Ntsc => Self {
                cycles_per_second: 1_022_727,
                cycles_per_line: 65,
                lines: 263,
            },
        }
    }

    pub const fn vic20(standard: Standard) -> Self {
        match standard {
            Standard::Pal => Self {
                cycles_per_second: 1_108_405,
                cycles_per_line: 71,
                lines: 312,
            },
            Standard::Ntsc => Self {
                cycles_per_second: 1_022_727,
                cycles_per_line: 65,
                lines: 261,
            },
        }
    }

    pub fn hertz(self) -> Hertz {
        Hertz(self.cycles_per_second.into())
    }

    pub const fn frame(self) -> Cycle {
        Cycle(self.cycles_per_line as u64 * self.lines as u64)
    }

    pub fn cycles(self, time: Seconds) -> Cycle {
        Cycle((time.0 * self.hertz().0).round() as u64)
    }

    pub fn seconds(self, span: Cycle) -> Seconds {
        Seconds(span.0 as f64 / self.hertz().0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_come_at_the_television_rates() {
        let rate = |standard| {
            let clock = Clock::c64(standard);
            1.0 / clock.seconds(clock.frame()).0
        };
        assert!((rate(Standard::Pal) - 50.125).abs() < 0.001);
        assert!((rate(Standard::Ntsc) - 59.826).abs() < 0.001);
    }

    #[test]
    fn times_round_up_into_the_next_minute() {
        assert_eq!(Seconds(59.7).to_string(), "1:00");
        assert_eq!(format!("{:.1}", Seconds(65.34)), "1:05.3");
    }
}
