//! An arrangement as the bytes of a type 1 file.

use std::io;

use midly::num::u24;
use midly::{Format, Header, MetaMessage, Smf, Timing, TrackEvent, TrackEventKind};

use super::arrangement::{Arrangement, ConductorEvent, MidiTime};
use super::tracks::MidiTrack;
use crate::encode::Tags;
use crate::encode::general_midi::DRUM_CHANNEL;

/// MIDI's clock beats 24 times a quarter note.
const CLOCKS_A_WHOLE_NOTE: u8 = 96;
const THIRTY_SECONDS_A_QUARTER: u8 = 8;

pub fn encode(arrangement: &Arrangement, parts: &[MidiTrack], tags: &Tags) -> io::Result<Vec<u8>> {
    let moments = parts.iter().flat_map(|part| &part.messages);
    let end = moments
        .map(|&(at, _)| at)
        .fold(arrangement.end, MidiTime::max);

    // Notation programs would set plain text events under the first note, as lyrics.
    let credits = [&tags.copyright, &tags.author, &tags.album, &tags.comment];
    let credits: Vec<&str> = credits
        .into_iter()
        .map(String::as_str)
        .filter(|credit| !credit.is_empty())
        .collect();
    let (title, notice) = (encode_text(&tags.title), encode_text(&credits.join("; ")));
    let mut conductor = vec![
        (MidiTime(0), MetaMessage::Copyright(&notice)),
        (MidiTime(0), MetaMessage::TrackName(&title)),
    ];
    let directions = arrangement.conductor.iter().filter(|(at, _)| *at <= end);
    conductor.extend(directions.filter_map(|(at, direction)| Some((*at, meta(direction)?))));
    conductor.sort_by_key(|&(at, _)| at);

    let timing = Timing::Metrical((MidiTime::QUARTER.0 as u16).into());
    let mut file = Smf::new(Header::new(Format::Parallel, timing));
    let conductor = conductor
        .into_iter()
        .map(|(at, meta)| (at, TrackEventKind::Meta(meta)));
    file.tracks.push(track(conductor, end));
    for part in parts {
        let name = TrackEventKind::Meta(MetaMessage::TrackName(part.name.as_bytes()));
        // Notation programs read a staff's key from its own track.
        let key = arrangement
            .conductor
            .iter()
            .filter(|(_, event)| {
                matches!(event, ConductorEvent::Key(_)) && part.channel != DRUM_CHANNEL
            })
            .find_map(|(_, event)| Some((MidiTime(0), TrackEventKind::Meta(meta(event)?))));
        let channel = part.channel.into();
        let messages = part
            .messages
            .iter()
            .map(|&(at, message)| (at, TrackEventKind::Midi { channel, message }));
        file.tracks.push(track(
            [(MidiTime(0), name)].into_iter().chain(key).chain(messages),
            end,
        ));
    }
    let mut bytes = Vec::new();
    file.write_std(&mut bytes)?;
    Ok(bytes)
}

/// A text's bytes. The format names no encoding, and its readers mostly expect Latin-1.
fn encode_text(text: &str) -> Vec<u8> {
    let latin: Result<_, _> = text.chars().map(u8::try_from).collect();
    latin.unwrap_or_else(|_| text.into())
}

fn meta(direction: &ConductorEvent) -> Option<MetaMessage<'static>> {
    Some(match *direction {
        ConductorEvent::Tempo(quarter) => {
            let microseconds = ((quarter.0 * 1e6).round() as u32).max(1);
            MetaMessage::Tempo(u24::try_from(microseconds).unwrap_or(u24::max_value()))
        }
        ConductorEvent::Meter(meter) => {
            // In 6/8 and its like, the metronome clicks on dotted notes.
            let unit = meter.unit.max(1);
            let click = CLOCKS_A_WHOLE_NOTE / unit * if meter.is_compound() { 3 } else { 1 };
            MetaMessage::TimeSignature(
                meter.beats,
                unit.ilog2() as u8,
                click,
                THIRTY_SECONDS_A_QUARTER,
            )
        }
        ConductorEvent::Key(key) => MetaMessage::KeySignature(key.sharps, key.is_minor),
        ConductorEvent::Marker(text) => MetaMessage::Marker(text.as_bytes()),
        ConductorEvent::Remark(text) => MetaMessage::Text(text.as_bytes()),
        ConductorEvent::Level(_) => return None,
    })
}

/// A track of some events in order of time.
fn track<'a>(
    events: impl Iterator<Item = (MidiTime, TrackEventKind<'a>)>,
    end: MidiTime,
) -> Vec<TrackEvent<'a>> {
    let mut now = MidiTime(0);
    events
        .chain([(end, TrackEventKind::Meta(MetaMessage::EndOfTrack))])
        .map(|(at, kind)| {
            let delta = at.0 - std::mem::replace(&mut now, at).0;
            TrackEvent {
                delta: (delta as u32).into(),
                kind,
            }
        })
        .collect()
}
