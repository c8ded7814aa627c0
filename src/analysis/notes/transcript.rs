//! The notes of a performance, as plain data.

use crate::listen::Waveform;
use crate::pitch::Note;
use crate::time::{Cents, Seconds, Tick};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transcript {
    /// For each chip, its voices and then any samples. A track may have no events.
    pub tracks: Vec<Track>,
    /// How far the voices sound above their written notes.
    pub tuning: Cents,
    /// When each tick begins, indexed by its number. Set-up, tick 0, is at time 0.
    pub ticks: Vec<Seconds>,
    pub length: Seconds,
}

impl Transcript {
    pub fn events(&self) -> impl Iterator<Item = &NoteEvent> {
        self.tracks.iter().flat_map(|track| &track.events)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Track {
    /// The sound chip, counted from 0.
    pub chip: usize,
    /// As `--mute` counts, but from 0: the voices, then the samples.
    pub channel: usize,
    /// The voice's name, where the chip has more than a number for it.
    pub name: Option<&'static str>,
    pub is_samples: bool,
    /// How far this track sounds above its written notes.
    pub tuning: Cents,
    /// The events in order of start. They do not overlap, except that a drum may open a note.
    pub events: Vec<NoteEvent>,
}

/// A note, a chord or a drum.
#[derive(Clone, Debug, PartialEq)]
pub struct NoteEvent {
    pub start: NoteTime,
    /// When it is let go. One that is let go at once and rings on ends as it dies away.
    pub end: NoteTime,
    pub sound: NoteSound,
    /// As in MIDI, from 1 to 127.
    pub velocity: u8,
    /// Whether it is only a step in pitch from the note before, with no attack of its own.
    pub is_legato: bool,
    pub timbre: Timbre,
    /// The bends of its pitch. Each holds until the next. Before the first, the pitch is the written one.
    pub bends: Vec<NoteBend>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NoteTime {
    pub seconds: Seconds,
    /// The tick in which it falls.
    pub tick: Tick,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NoteSound {
    /// One note or a chord, from the lowest up.
    Notes(Vec<Note>),
    Drum(Drum),
}

impl NoteSound {
    /// Its notes, from the lowest up. A drum has none.
    pub fn notes(&self) -> &[Note] {
        match self {
            Self::Notes(notes) => notes,
            Self::Drum(_) => &[],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Drum {
    Kick,
    Snare,
    LowTom,
    HighTom,
    ClosedHat,
    OpenHat,
    Crash,
}

impl Drum {
    pub const ALL: [Self; 7] = [
        Self::Kick,
        Self::Snare,
        Self::LowTom,
        Self::HighTom,
        Self::ClosedHat,
        Self::OpenHat,
        Self::Crash,
    ];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NoteBend {
    pub at: Seconds,
    /// From the written note, leaving out the track's tuning.
    pub offset: Cents,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timbre {
    pub waveform: Waveform,
    pub contour: Contour,
    pub patch: Patch,
}

/// The settings with which a note opens. Notes with one patch are of one instrument.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Patch {
    pub waveform: Waveform,
    /// The rates of the envelope, as the chip holds them. Its level is left out, since that only sets the volume.
    pub envelope: u16,
}

/// The shape of an envelope.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Contour {
    #[default]
    Sustained,
    Plucked,
    Swelling,
}
