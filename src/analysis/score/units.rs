//! Places in a score, and time signatures.

use std::fmt;
use std::ops::RangeInclusive;

use derive_more::{Add, Sub};

/// A place in a score, or the span between two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Add, Sub)]
pub struct Position(pub i64);

impl Position {
    pub const QUARTER: Self = Self(480);
    pub const SIXTEENTH: Self = Self(120);

    pub fn quarters(self) -> f64 {
        self.0 as f64 / Self::QUARTER.0 as f64
    }

    /// Whether it is on a sixteenth note or an eighth triplet.
    pub(super) fn is_plain(self) -> bool {
        self.0 % Self::SIXTEENTH.0 == 0 || self.0 % (Self::QUARTER.0 / 3) == 0
    }

    /// The nearest multiple of `grid` that is not before the start.
    pub(super) fn nearest(quarters: f64, grid: i64) -> Self {
        Self((quarters.max(0.0) / Self(grid).quarters()).round() as i64 * grid)
    }

    /// The nearest thirty-second note or sixteenth triplet.
    pub(super) fn written(quarters: f64) -> Self {
        let [even, triplet] = [8, 6].map(|parts| Self::nearest(quarters, Self::QUARTER.0 / parts));
        let error = |place: Self| (place.quarters() - quarters).abs();
        if error(even) <= error(triplet) + 1e-9 {
            even
        } else {
            triplet
        }
    }
}

/// A time signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meter {
    pub beats: u8,
    /// The note value of a beat: 4 is a quarter note.
    pub unit: u8,
}

impl Meter {
    pub const BEATS: RangeInclusive<u8> = 1..=32;
    pub const UNITS: [u8; 4] = [2, 4, 8, 16];

    pub const fn new(beats: u8, unit: u8) -> Self {
        Self { beats, unit }
    }

    pub fn bar(self) -> Position {
        Position(4 * Position::QUARTER.0 * i64::from(self.beats) / i64::from(self.unit))
    }

    /// What a conductor beats: a dotted quarter in 6/8.
    pub fn count(self) -> Position {
        Position(self.bar().0 / self.counts())
    }

    /// What triplets divide: a quarter note, or an eighth in 6/8.
    pub fn division(self) -> Position {
        Self::new(1, self.unit.max(4)).bar()
    }

    pub fn is_compound(self) -> bool {
        self.unit >= 8 && self.beats > 3 && self.beats.is_multiple_of(3)
    }

    pub fn counts(self) -> i64 {
        i64::from(self.beats) / if self.is_compound() { 3 } else { 1 }
    }

    /// The metre of one bar of this length, in the longest unit from `unit` down that measures it.
    pub fn lasting(length: Position, unit: u8) -> Option<Self> {
        Self::UNITS
            .into_iter()
            .filter(|&each| each >= unit)
            .find_map(|unit| {
                let each = Self::new(1, unit).bar().0;
                let beats = u8::try_from(length.0 / each).ok()?;
                (beats > 0 && length.0 % each == 0).then_some(Self { beats, unit })
            })
    }

    /// A length in the notes of the lower number.
    pub fn units(self, length: Position) -> f64 {
        length.quarters() * f64::from(self.unit) / 4.0
    }

    /// From a place to the next barline, or nothing from a barline.
    pub(super) fn left_after(self, place: Position) -> Position {
        Position((-place.0).rem_euclid(self.bar().0))
    }

    /// What is left of a bar before an upbeat of so many units.
    pub(super) fn rest_before(self, pickup: f64) -> Position {
        self.left_after(Position::written(pickup * 4.0 / f64::from(self.unit)))
    }
}

impl fmt::Display for Meter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.beats, self.unit)
    }
}
