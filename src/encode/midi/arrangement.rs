//! What a style makes of a transcript: notes and the conductor's events, placed in pulses.

use super::Meter;
use crate::analysis::notes::{Event, Track};
use crate::time::{Cents, Seconds};

/// MIDI's own unit of time, counted from the start of the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pulse(pub u64);

impl Pulse {
    pub const QUARTER: Self = Self(960);
}

pub struct Arrangement<'a> {
    pub conductor: Vec<(Pulse, Direction)>,
    pub parts: Vec<Part<'a>>,
    /// Whether a voice changes instrument with its timbre, or keeps its commonest.
    pub changes_instruments: bool,
    /// Every track lasts until here, or until the last note ends.
    pub end: Pulse,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Direction {
    /// The length of a quarter note.
    Tempo(Seconds),
    Meter(Meter),
    /// Flats are negative sharps.
    Key {
        sharps: i8,
        is_minor: bool,
    },
    Marker(&'static str),
    Remark(&'static str),
    /// The amplitude of every part, from 0 to 1.
    Level(f64),
}

pub struct Part<'a> {
    pub track: &'a Track,
    /// In order of start.
    pub notes: Vec<Placed<'a>>,
}

pub struct Placed<'a> {
    pub start: Pulse,
    pub end: Pulse,
    /// Gives the sound, velocity and timbre.
    pub event: &'a Event,
    /// From the written note. A part with none has no pitch bends at all.
    pub bends: Vec<(Pulse, Cents)>,
}

/// A moment that every style marks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marker {
    pub at: Seconds,
    pub text: &'static str,
}
