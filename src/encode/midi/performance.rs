//! The `performance` style: exact times and pitches under the score's bars, which line up with the sound.

use super::arrangement::{self, Arrangement, Landmarks, MidiTime, PlacedEvent};
use crate::analysis::notes::{NoteEvent, Track};
use crate::analysis::score::{Certainty, Meter, Position, Score, ScoredTune, Tempo};
use crate::time::Seconds;

/// The file opens with the real tempo for this long, since some programs read no other.
const FIRST_TEMPO: Position = Position(Position::SIXTEENTH.0 / 8);

pub fn arrange<'a>(tune: &'a ScoredTune, landmarks: &Landmarks) -> Arrangement<'a> {
    let first = tune.notes().map(|(place, _)| place.start).min();
    let grid = match first {
        Some(first) if tune.score.certainty != Certainty::NoBeat => {
            TempoMap::from_time_zero(&tune.score, first)
        }
        _ => TempoMap::plain(&tune.score),
    };
    let mut conductor = arrangement::signatures(tune.score.key, &grid.meters, &grid.tempos);
    conductor.extend(landmarks.events(|time| grid.place(time)));
    let placed = |track: &'a Track| {
        track
            .events
            .iter()
            .map(|event| place(event, track, &grid))
            .collect()
    };
    Arrangement {
        conductor,
        tracks: tune.transcript.tracks.iter().map(placed).collect(),
        end: grid.place(tune.length),
    }
}

/// Tempos and metres whose first place is at time 0.
struct TempoMap {
    tempos: Vec<Tempo>,
    meters: Vec<(Position, Meter)>,
}

impl TempoMap {
    fn plain(score: &Score) -> Self {
        Self {
            tempos: vec![Tempo {
                time: Seconds(0.0),
                ..score.tempos[0]
            }],
            meters: score.meters.clone(),
        }
    }

    /// Keeps the score's bars from the first barline after its first note. The time before that is counted in
    /// sixteenths, and what whole bars leave of them is a short bar at the start. Its tempo takes up the rest.
    fn from_time_zero(score: &Score, first: Position) -> Self {
        let bar = score.meter().bar();
        let barline = Position((first.0 + bar.0 - 1) / bar.0 * bar.0);
        let time = score.time_at(barline);
        let sixteenths = (4.0 * time.0 / score.tempo_at(time).quarter.0)
            .round()
            .max(0.0);
        let lead_in = Position(sixteenths as i64 * Position::SIXTEENTH.0);
        let moved = |place: Position| place - barline + lead_in;

        // With no lead-in, the first bar takes it up.
        let anchor = if lead_in.0 == 0 {
            barline + bar
        } else {
            barline
        };
        let time = score.time_at(anchor);
        let real = Tempo {
            from: Position(0),
            time: Seconds(0.0),
            ..score.tempo_at(time)
        };
        let left = time - real.time_at(FIRST_TEMPO);
        let making_up = Tempo {
            from: FIRST_TEMPO,
            time: real.time_at(FIRST_TEMPO),
            quarter: Seconds(left.0 / (moved(anchor) - FIRST_TEMPO).quarters()),
        };
        let later = score
            .tempos
            .iter()
            .copied()
            .filter(|tempo| tempo.from > anchor);
        let rest = [Tempo {
            from: anchor,
            time,
            ..score.tempo_at(time)
        }]
        .into_iter()
        .chain(later);
        let rest = rest.map(|tempo| Tempo {
            from: moved(tempo.from),
            ..tempo
        });

        let short = Position(lead_in.0 % bar.0);
        let mut meters = Vec::from_iter(
            Meter::lasting(short, score.meter().unit).map(|meter| (Position(0), meter)),
        );
        meters.push((short, score.meter()));
        meters.extend(
            score.meters[1..]
                .iter()
                .map(|&(place, meter)| (moved(place), meter)),
        );
        Self {
            tempos: [real, making_up].into_iter().chain(rest).collect(),
            meters,
        }
    }

    fn place(&self, time: Seconds) -> MidiTime {
        MidiTime::of_quarters(Tempo::at(&self.tempos, time).quarters_at(time))
    }
}

fn place<'a>(event: &'a NoteEvent, track: &Track, grid: &TempoMap) -> PlacedEvent<'a> {
    let start = grid.place(event.start.seconds);
    let bends = event
        .bends
        .iter()
        .map(|bend| (grid.place(bend.at), bend.offset + track.tuning));
    let mut bends = Vec::from_iter(bends);
    if bends.first().is_none_or(|&(at, _)| at > start) {
        bends.insert(0, (start, track.tuning));
    }
    PlacedEvent {
        start,
        end: grid.place(event.end.seconds),
        event,
        bends,
    }
}
