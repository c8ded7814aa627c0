//! What the user may choose of a MIDI file.

use std::ops::RangeInclusive;

use crate::analysis::score::Given;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NotationOptions {
    pub style: MidiStyle,
    /// How to count the tune, in place of what is found. MusicXML follows it too.
    pub given: Given,
}

impl NotationOptions {
    pub const BPMS: RangeInclusive<f64> = 20.0..=400.0;
    pub const PICKUPS: RangeInclusive<f64> = 0.0..=31.0;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MidiStyle {
    /// Notes on a grid, for reading.
    #[default]
    Score,
    /// Exact times and pitches, for playing beside the sound.
    Performance,
}
