//! What the user may choose of a MIDI file.

use std::ops::RangeInclusive;

pub use crate::analysis::score::Meter;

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
