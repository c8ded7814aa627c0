//! The `score` style: notes on a grid, in bars, for notation programs.

use std::ops::Range;

use super::arrangement::{self, Arrangement, Landmarks, PlacedEvent};
use crate::analysis::score::{Position, ScoredTune};

pub fn arrange<'a>(tune: &'a ScoredTune, landmarks: &Landmarks) -> Arrangement<'a> {
    let score = &tune.score;
    let placed = |(event, place): (_, &Range<Position>)| PlacedEvent {
        start: place.start.into(),
        end: place.end.into(),
        event,
        bends: Vec::new(),
    };
    let tracks = tune.transcript.tracks.iter().zip(&score.places);
    let at = |time| score.position_at(time).into();
    let mut conductor = arrangement::signatures(score.key, &score.meters, &score.tempos);
    conductor.extend(landmarks.events(at));
    Arrangement {
        conductor,
        tracks: tracks
            .map(|(track, places)| track.events.iter().zip(places).map(placed).collect())
            .collect(),
        // The rests before an upbeat come out of the silence at the end.
        end: at(tune.length + score.tempos[0].time),
    }
}
