//! An arrangement as the bytes of a type 1 file.

use std::io;

use midly::num::u24;
use midly::{Format, Header, MetaMessage, Smf, Timing, TrackEvent, TrackEventKind};

use super::arrangement::{Arrangement, Direction, Placed, Pulse};
use super::channel::{self, Messages};
use crate::analysis::notes::{Sound, Track};
use crate::audio::CHANNELS;
use crate::encode::tags::Tags;

/// Channel 10, counted from 0.
const DRUMS: u8 = 9;
/// MIDI's clock beats 24 times a quarter note.
const CLOCKS_A_WHOLE_NOTE: u8 = 96;
const THIRTY_SECONDS_A_QUARTER: u8 = 8;

struct Player {
    name: String,
    channel: u8,
    messages: Messages,
}

pub fn encode(arrangement: &Arrangement, tags: &Tags) -> io::Result<Vec<u8>> {
    let players = players(arrangement);
    let moments = players.iter().flat_map(|player| &player.messages);
    let end = moments.map(|&(at, _)| at).fold(arrangement.end, Pulse::max);

    // Notation programs would set plain text events under the first note, as lyrics.
    let credits = [&tags.copyright, &tags.author, &tags.album, &tags.comment];
    let credits: Vec<&str> = credits
        .into_iter()
        .map(String::as_str)
        .filter(|it| !it.is_empty())
        .collect();
    let (title, notice) = (encode_text(&tags.title), encode_text(&credits.join("; ")));
    let mut conductor = vec![
        (Pulse(0), MetaMessage::Copyright(&notice)),
        (Pulse(0), MetaMessage::TrackName(&title)),
    ];
    let directions = arrangement.conductor.iter().filter(|(at, _)| *at <= end);
    conductor.extend(directions.filter_map(|(at, direction)| Some((*at, meta(direction)?))));
    conductor.sort_by_key(|&(at, _)| at);

    let timing = Timing::Metrical((Pulse::QUARTER.0 as u16).into());
    let mut file = Smf::new(Header::new(Format::Parallel, timing));
    let conductor = (conductor.into_iter()).map(|(at, it)| (at, TrackEventKind::Meta(it)));
    file.tracks.push(track(conductor, end));
    for player in &players {
        let name = TrackEventKind::Meta(MetaMessage::TrackName(player.name.as_bytes()));
        // Notation programs read a staff's key from its own track.
        let key = (arrangement.conductor.iter())
            .filter(|(_, it)| matches!(it, Direction::Key { .. }) && player.channel != DRUMS)
            .find_map(|(_, it)| Some((Pulse(0), TrackEventKind::Meta(meta(it)?))));
        let channel = player.channel.into();
        let messages = (player.messages.iter())
            .map(|&(at, message)| (at, TrackEventKind::Midi { channel, message }));
        (file.tracks).push(track(
            [(Pulse(0), name)].into_iter().chain(key).chain(messages),
            end,
        ));
    }
    let mut bytes = Vec::new();
    file.write_std(&mut bytes)?;
    Ok(bytes)
}

/// The format names no encoding, and its readers mostly expect Latin-1.
fn encode_text(text: &str) -> Vec<u8> {
    let latin: Result<_, _> = text.chars().map(u8::try_from).collect();
    latin.unwrap_or_else(|_| text.into())
}

/// One for each voice that plays notes, then one for the drums of all.
fn players(arrangement: &Arrangement) -> Vec<Player> {
    let is_drum = |placed: &&Placed| matches!(placed.event.sound, Sound::Drum(_));
    let has_chips = arrangement.parts.iter().any(|part| part.track.chip > 0);
    let (mut players, mut drums) = (Vec::new(), Vec::new());
    for part in &arrangement.parts {
        let (hits, notes): (Vec<_>, Vec<_>) = part.notes.iter().partition(is_drum);
        drums.extend(hits);
        let number = (part.track.chip * CHANNELS + part.track.channel) as u8;
        players.extend((!notes.is_empty()).then(|| Player {
            name: name(part.track, has_chips),
            channel: number + u8::from(number >= DRUMS),
            messages: channel::melodic(&notes, arrangement.changes_instruments),
        }));
    }
    players.extend((!drums.is_empty()).then(|| Player {
        name: "Drums".into(),
        channel: DRUMS,
        messages: channel::keys(&drums),
    }));
    for Player { messages, .. } in &mut players {
        for (at, direction) in &arrangement.conductor {
            if let Direction::Level(level) = direction {
                messages.push((*at, channel::level(*level)));
            }
        }
        messages.sort_by_key(|(at, message)| (*at, channel::order(message)));
    }
    players
}

fn name(track: &Track, has_chips: bool) -> String {
    let (chip, voice) = (track.chip + 1, track.channel + 1);
    match (has_chips, track.is_samples) {
        (false, false) => match track.name {
            Some(name) => format!("Voice {voice} ({name})"),
            None => format!("Voice {voice}"),
        },
        (false, true) => "Samples".into(),
        (true, false) => format!("SID {chip} voice {voice}"),
        (true, true) => format!("SID {chip} samples"),
    }
}

fn meta(direction: &Direction) -> Option<MetaMessage<'static>> {
    Some(match *direction {
        Direction::Tempo(quarter) => {
            let microseconds = ((quarter.0 * 1e6).round() as u32).max(1);
            MetaMessage::Tempo(u24::try_from(microseconds).unwrap_or(u24::max_value()))
        }
        Direction::Meter(meter) => {
            // In 6/8 and its like, the metronome clicks on dotted notes.
            let is_compound = meter.unit >= 8 && meter.beats > 3 && meter.beats % 3 == 0;
            let unit = meter.unit.max(1);
            let click = CLOCKS_A_WHOLE_NOTE / unit * if is_compound { 3 } else { 1 };
            MetaMessage::TimeSignature(
                meter.beats,
                unit.ilog2() as u8,
                click,
                THIRTY_SECONDS_A_QUARTER,
            )
        }
        Direction::Key { sharps, is_minor } => MetaMessage::KeySignature(sharps, is_minor),
        Direction::Marker(text) => MetaMessage::Marker(text.as_bytes()),
        Direction::Remark(text) => MetaMessage::Text(text.as_bytes()),
        Direction::Level(_) => return None,
    })
}

/// Takes events in order of time.
fn track<'a>(
    events: impl Iterator<Item = (Pulse, TrackEventKind<'a>)>,
    end: Pulse,
) -> Vec<TrackEvent<'a>> {
    let mut now = Pulse(0);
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
