//! The notes of a tune, found in its log.

mod transcript;

pub use transcript::{
    Bend, Contour, Drum, Event, Moment, Sound, Timbre, Track, Transcript, Waveform,
};
