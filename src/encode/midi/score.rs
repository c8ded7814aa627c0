//! The `score` style: notes on a grid, in bars, for notation programs.

use super::Options;
use super::arrangement::{Arrangement, Direction, Marker, Part, Placed, Pulse};
use super::performance::fading;
use crate::analysis::Ending;
use crate::analysis::notes::Transcript;
use crate::analysis::score::{Certainty, Given, Position, Score};
use crate::time::Seconds;

/// Gives the arrangement, and a note for the user if it rests on a guess.
pub fn arrange<'a>(
    transcript: &'a Transcript,
    markers: &[Marker],
    fade: Seconds,
    ending: Option<Ending>,
    options: Options,
) -> (Arrangement<'a>, Option<String>) {
    let Options {
        bpm, meter, pickup, ..
    } = options;
    let given = Given { bpm, meter, pickup };
    let score = Score::of(transcript, ending.unwrap_or(Ending::Unknown), given);
    let parts = (transcript.tracks.iter().zip(&score.places)).map(|(track, places)| {
        let notes = track
            .events
            .iter()
            .zip(places)
            .map(|(event, place)| Placed {
                start: pulse(place.start),
                end: pulse(place.end),
                event,
                bends: Vec::new(),
            });
        Part {
            track,
            notes: notes.collect(),
        }
    });
    let at = |time| pulse(score.position_at(time));
    let mut conductor = signatures(&score);
    conductor.extend(
        markers
            .iter()
            .map(|it| (at(it.at), Direction::Marker(it.text))),
    );
    conductor.extend(fading(transcript.length, fade).map(|(time, level)| (at(time), level)));
    let arrangement = Arrangement {
        conductor,
        parts: parts.collect(),
        changes_instruments: false,
        // The rests before an upbeat come out of the silence at the end.
        end: at(transcript.length + score.tempos[0].time),
    };
    (arrangement, doubt(&score, transcript.length, given))
}

fn signatures(score: &Score) -> Vec<(Pulse, Direction)> {
    let meters = (score.meters.iter()).map(|&(at, meter)| (pulse(at), Direction::Meter(meter)));
    let tempos = (score.tempos.iter()).map(|it| (pulse(it.from), Direction::Tempo(it.quarter)));
    let key = Direction::Key {
        sharps: score.key.sharps,
        is_minor: score.key.is_minor,
    };
    let remark = match score.certainty {
        Certainty::Clear => None,
        Certainty::Guess => Some("The metre and upbeat are a guess"),
        Certainty::NoBeat => Some("The notes do not keep to this beat: the bars are a guess"),
    };
    let opening = [key].into_iter().chain(remark.map(Direction::Remark));
    meters
        .chain(tempos)
        .chain(opening.map(|it| (Pulse(0), it)))
        .collect()
}

fn doubt(score: &Score, length: Seconds, given: Given) -> Option<String> {
    let (bpm, meter) = (score.main_tempo(length).bpm(), score.meter());
    let upbeat = match score.pickup.quarters() * f64::from(meter.unit) / 4.0 {
        0.0 => "no upbeat".into(),
        beats => format!("an upbeat of {}", (beats * 100.0).round() / 100.0),
    };
    match score.certainty {
        Certainty::Clear => None,
        Certainty::Guess => Some(format!(
            "{meter} at {bpm:.0} BPM with {upbeat} is a guess; --bpm, --meter and --pickup override it"
        )),
        Certainty::NoBeat if given.bpm.is_some() => Some(format!(
            "the notes do not keep to {bpm:.0} BPM, and were moved to its nearest sixteenths"
        )),
        Certainty::NoBeat => Some(format!(
            "no beat was found, so {meter} at {bpm:.0} BPM is a guess; --midi-style performance keeps exact times"
        )),
    }
}

fn pulse(position: Position) -> Pulse {
    Pulse(position.0.unsigned_abs() * Pulse::QUARTER.0 / Position::QUARTER.0.unsigned_abs())
}
