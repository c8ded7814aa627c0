//! What the user may choose of a MIDI file.

use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Options {
    pub style: Style,
    /// Beats a minute, in place of those that are found.
    pub bpm: Option<f64>,
    pub meter: Option<Meter>,
    /// The beats before the first barline.
    pub pickup: Option<f64>,
}

impl Options {
    pub const BPMS: RangeInclusive<f64> = 20.0..=400.0;
    pub const PICKUPS: RangeInclusive<f64> = 0.0..=31.0;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// Notes on a grid, for reading.
    #[default]
    Score,
    /// Exact times and pitches, for playing beside the sound.
    Performance,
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
}
