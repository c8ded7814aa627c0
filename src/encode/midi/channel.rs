//! The messages that play notes on one MIDI channel.

use midly::{MidiMessage, PitchBend};

use super::arrangement::{MidiTime, PlacedEvent};
use crate::analysis::notes::NoteSound;
use crate::encode::general_midi;
use crate::pitch::Note;
use crate::time::Cents;

/// In semitones: General MIDI's default, and the most that synthesisers commonly take.
const BEND_RANGES: [u8; 3] = [2, 12, 24];
const BEND_STEPS: f64 = 8192.0;
const RELEASE_VELOCITY: u8 = 64;

// Controllers.
const DATA_COARSE: u8 = 6;
const EXPRESSION: u8 = 11;
const DATA_FINE: u8 = 38;
const PARAMETER_FINE: u8 = 100;
const PARAMETER_COARSE: u8 = 101;

pub type Messages = Vec<(MidiTime, MidiMessage)>;

pub fn melodic(notes: &[&PlacedEvent], program: u8) -> Messages {
    let range = bend_range(notes);
    let mut messages = range.map(declare_range).unwrap_or_default();
    messages.push((
        MidiTime(0),
        MidiMessage::ProgramChange {
            program: program.into(),
        },
    ));
    let mut last_bend = None;
    for placed in notes {
        for &(at, offset) in &placed.bends {
            let bend = bend(offset, range.unwrap_or(BEND_RANGES[0]));
            if last_bend.replace(bend) != Some(bend) {
                messages.push((at, MidiMessage::PitchBend { bend }));
            }
        }
    }
    messages.extend(keys(notes));
    messages
}

/// Presses and releases. A key that is pressed again is released first, since a channel has only one of each.
pub fn keys(notes: &[&PlacedEvent]) -> Messages {
    let mut presses: Vec<(Note, &PlacedEvent)> = Vec::new();
    for &placed in notes {
        match &placed.event.sound {
            NoteSound::Notes(notes) => presses.extend(notes.iter().map(|&note| (note, placed))),
            NoteSound::Drum(drum) => presses.push((general_midi::key(*drum), placed)),
        }
    }
    presses.sort_by_key(|&(note, placed)| (note, placed.start));
    presses.dedup_by_key(|&mut (note, placed)| (note, placed.start));
    let mut messages = Vec::new();
    for (index, &(note, placed)) in presses.iter().enumerate() {
        let again = presses.get(index + 1).filter(|next| next.0 == note);
        let end = placed.end.max(MidiTime(placed.start.0 + 1));
        let end = again.map_or(end, |(_, next)| end.min(next.start));
        let (key, vel) = (note.0.into(), placed.event.velocity.into());
        messages.push((placed.start, MidiMessage::NoteOn { key, vel }));
        let vel = RELEASE_VELOCITY.into();
        messages.push((end, MidiMessage::NoteOff { key, vel }));
    }
    messages
}

/// Sets a channel's amplitude. General MIDI's amplitude goes with the square of expression.
pub fn level(amplitude: f64) -> MidiMessage {
    control(EXPRESSION, (127.0 * amplitude.sqrt()).round() as u8)
}

/// A message's rank among those of its moment. At one moment, old notes end, then the channel is set up, then new notes start.
pub fn order(message: &MidiMessage) -> u8 {
    match message {
        MidiMessage::NoteOff { .. } => 0,
        MidiMessage::NoteOn { .. } => 2,
        _ => 1,
    }
}

fn bend_range(notes: &[&PlacedEvent]) -> Option<u8> {
    let bends = notes.iter().flat_map(|placed| &placed.bends);
    let widest = bends.map(|(_, offset)| offset.abs()).reduce(Cents::max)?;
    let mut ranges = BEND_RANGES.into_iter();
    (ranges
        .clone()
        .find(|&range| widest.0 < f64::from(range) * 100.0))
    .or(ranges.next_back())
}

/// Sets registered parameter 0, then selects none, so that stray data cannot change it.
fn declare_range(semitones: u8) -> Messages {
    [
        (PARAMETER_COARSE, 0),
        (PARAMETER_FINE, 0),
        (DATA_COARSE, semitones),
        (DATA_FINE, 0),
        (PARAMETER_COARSE, 127),
        (PARAMETER_FINE, 127),
    ]
    .map(|(controller, value)| (MidiTime(0), control(controller, value)))
    .into()
}

fn bend(offset: Cents, range: u8) -> PitchBend {
    PitchBend::from_int((offset.0 / (f64::from(range) * 100.0) * BEND_STEPS).round() as i16)
}

fn control(controller: u8, value: u8) -> MidiMessage {
    MidiMessage::Controller {
        controller: controller.into(),
        value: value.into(),
    }
}
