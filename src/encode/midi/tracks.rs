//! The tracks of a file: one for each instrument of each voice, then one for the drums of all.

use super::arrangement::{Arrangement, ConductorEvent};
use super::channel::{self, Messages};
use crate::analysis::notes::{Track, Transcript};
use crate::audio::CHANNELS;
use crate::encode::{general_midi, parts};

/// A voice gets at most this many tracks, and fewer where the channels would run out.
const MOST_INSTRUMENTS: usize = 4;

pub struct MidiTrack {
    pub name: String,
    pub channel: u8,
    /// In order.
    pub messages: Messages,
}

/// The tracks in order. A voice's main instrument is on the voice's own channel, and its others on those that no voice needs.
pub fn of(transcript: &Transcript, arrangement: &Arrangement) -> Vec<MidiTrack> {
    let channels = Vec::from_iter(general_midi::melodic_channels());
    let own = |track: &Track| channels[(track.chip * CHANNELS + track.channel) % channels.len()];
    let has_notes = |track: &&Track| {
        track
            .events
            .iter()
            .any(|event| !event.sound.notes().is_empty())
    };
    let taken = Vec::from_iter(transcript.tracks.iter().filter(has_notes).map(own));
    let most = (channels.len() / taken.len().max(1)).min(MOST_INSTRUMENTS);
    let mut free = channels
        .iter()
        .copied()
        .filter(|channel| !taken.contains(channel));

    let mut tracks = Vec::new();
    for (track, placed) in transcript.tracks.iter().zip(&arrangement.tracks) {
        let (voice, instruments) = (parts::voice_name(track, transcript), track.parts(most));
        for (part, channel) in instruments
            .iter()
            .zip([own(track)].into_iter().chain(&mut free))
        {
            let notes = Vec::from_iter(part.events.iter().map(|&index| &placed[index]));
            tracks.push(MidiTrack {
                name: match instruments.len() {
                    1 => voice.clone(),
                    _ => format!("{voice}, {}", parts::instrument_name(part.instrument)),
                },
                channel,
                messages: channel::melodic(&notes, general_midi::program(part.instrument)),
            });
        }
    }
    let all = arrangement.tracks.iter().flatten();
    let drums = Vec::from_iter(all.filter(|placed| placed.event.sound.notes().is_empty()));
    tracks.extend((!drums.is_empty()).then(|| MidiTrack {
        name: "Drums".into(),
        channel: general_midi::DRUM_CHANNEL,
        messages: channel::keys(&drums),
    }));
    for MidiTrack { messages, .. } in &mut tracks {
        for (at, event) in &arrangement.conductor {
            if let ConductorEvent::Level(level) = event {
                messages.push((*at, channel::level(*level)));
            }
        }
        messages.sort_by_key(|(at, message)| (*at, channel::order(message)));
    }
    tracks
}
