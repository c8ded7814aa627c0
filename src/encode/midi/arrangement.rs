//! What a style makes of a tune: its notes and the conductor's events, placed in MIDI's ticks.

use std::f64::consts::PI;
use std::ops::Range;

use crate::analysis::notes::NoteEvent;
use crate::analysis::score::{KeySignature, Meter, Position, Tempo};
use crate::time::{Cents, Seconds};

const FADE_STEPS: u32 = 64;

/// A time in MIDI's own unit, counted from the start of the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct MidiTime(pub u64);

impl MidiTime {
    pub const QUARTER: Self = Self(960);

    pub fn of_quarters(quarters: f64) -> Self {
        Self((quarters * Self::QUARTER.0 as f64).round() as u64)
    }
}

impl From<Position> for MidiTime {
    fn from(position: Position) -> Self {
        Self::of_quarters(position.quarters())
    }
}

pub struct Arrangement<'a> {
    pub conductor: Vec<(MidiTime, ConductorEvent)>,
    /// The events of each track of the transcript.
    pub tracks: Vec<Vec<PlacedEvent<'a>>>,
    /// Every track lasts until here, or until the last note ends.
    pub end: MidiTime,
}

/// What holds for all tracks from some time on.
#[derive(Clone, Debug, PartialEq)]
pub enum ConductorEvent {
    /// The length of a quarter note.
    Tempo(Seconds),
    Meter(Meter),
    Key(KeySignature),
    Marker(&'static str),
    Remark(&'static str),
    /// The amplitude of every part, from 0 to 1.
    Level(f64),
}

pub struct PlacedEvent<'a> {
    pub start: MidiTime,
    pub end: MidiTime,
    /// Gives the sound and the velocity.
    pub event: &'a NoteEvent,
    /// From the written note. A part with none has no pitch bends at all.
    pub bends: Vec<(MidiTime, Cents)>,
}

/// What every style marks.
pub struct Landmarks {
    /// What may be wrong with the bars.
    pub caveat: Option<&'static str>,
    pub first_pass: Option<Range<Seconds>>,
    pub fade: Range<Seconds>,
}

impl Landmarks {
    /// Their events. The loop's markers have the names that game engines and looping players look for.
    pub fn events(
        &self,
        place: impl Fn(Seconds) -> MidiTime,
    ) -> impl Iterator<Item = (MidiTime, ConductorEvent)> {
        let ends = self
            .first_pass
            .iter()
            .flat_map(|pass| [(pass.start, "loopStart"), (pass.end, "loopEnd")]);
        let markers = ends.map(|(time, text)| (time, ConductorEvent::Marker(text)));
        let fade = self.fade.end - self.fade.start;
        let levels = (0..if fade.0 > 0.0 { FADE_STEPS } else { 0 }).map(move |step| {
            let done = f64::from(step) / f64::from(FADE_STEPS);
            (
                self.fade.start + Seconds(fade.0 * done),
                ConductorEvent::Level(0.5 + 0.5 * (PI * done).cos()),
            )
        });
        let remark = self
            .caveat
            .map(|text| (MidiTime(0), ConductorEvent::Remark(text)));
        remark.into_iter().chain(
            markers
                .chain(levels)
                .map(move |(time, event)| (place(time), event)),
        )
    }
}

/// The signatures and tempos, with the key.
pub fn signatures(
    key: KeySignature,
    meters: &[(Position, Meter)],
    tempos: &[Tempo],
) -> Vec<(MidiTime, ConductorEvent)> {
    let meters = meters
        .iter()
        .map(|&(at, meter)| (at.into(), ConductorEvent::Meter(meter)));
    let tempos = tempos
        .iter()
        .map(|tempo| (tempo.from.into(), ConductorEvent::Tempo(tempo.quarter)));
    meters
        .chain(tempos)
        .chain([(MidiTime(0), ConductorEvent::Key(key))])
        .collect()
}
