//! The `performance` style: exact times and pitches, which line up with the sound.

use std::f64::consts::PI;

use super::arrangement::{Arrangement, Direction, Marker, Part, Placed, Pulse};
use crate::analysis::notes::{Event, Track, Transcript};
use crate::time::Seconds;

/// MIDI's default of 120 beats a minute, which here only sets the length of a pulse.
const QUARTER: Seconds = Seconds(0.5);
const FADE_STEPS: u32 = 64;

pub fn arrange<'a>(
    transcript: &'a Transcript,
    markers: &[Marker],
    fade: Seconds,
) -> Arrangement<'a> {
    let mut conductor = vec![(Pulse(0), Direction::Tempo(QUARTER))];
    conductor.extend((markers.iter()).map(|it| (pulse(it.at), Direction::Marker(it.text))));
    conductor.extend(fading(transcript.length, fade).map(|(at, level)| (pulse(at), level)));
    let part = |track: &'a Track| Part {
        track,
        notes: track.events.iter().map(|it| place(it, track)).collect(),
    };
    Arrangement {
        conductor,
        parts: transcript.tracks.iter().map(part).collect(),
        changes_instruments: true,
        end: pulse(transcript.length),
    }
}

/// The falling levels of a fade that ends at `end`.
pub fn fading(end: Seconds, fade: Seconds) -> impl Iterator<Item = (Seconds, Direction)> {
    let steps = if fade.0 > 0.0 { FADE_STEPS } else { 0 };
    (0..steps).map(move |step| {
        let left = 1.0 - f64::from(step) / f64::from(FADE_STEPS);
        let level = 0.5 - 0.5 * (PI * left).cos();
        (end - Seconds(fade.0 * left), Direction::Level(level))
    })
}

fn place<'a>(event: &'a Event, track: &Track) -> Placed<'a> {
    let start = pulse(event.start.seconds);
    let mut bends: Vec<_> = (event.bends.iter())
        .map(|bend| (pulse(bend.at), bend.offset + track.tuning))
        .collect();
    if bends.first().is_none_or(|&(at, _)| at > start) {
        bends.insert(0, (start, track.tuning));
    }
    Placed {
        start,
        end: pulse(event.end.seconds),
        event,
        bends,
    }
}

fn pulse(at: Seconds) -> Pulse {
    Pulse((at.0 / QUARTER.0 * Pulse::QUARTER.0 as f64).round() as u64)
}
