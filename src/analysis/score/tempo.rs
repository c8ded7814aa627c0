//! The fewest tempo marks that keep a score in time with the performance.

use super::Position;
use crate::time::Seconds;

/// A note may be this many seconds from its real time before the tempo has to change.
const SLACK: f64 = 0.09;

/// A tempo, from a place in the score until the next mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tempo {
    pub from: Position,
    /// The real time of that place.
    pub time: Seconds,
    pub quarter: Seconds,
}

impl Tempo {
    /// The one of some marks that holds at a time. There is at least one, and they are in order.
    pub fn at(marks: &[Self], time: Seconds) -> Self {
        marks[marks
            .partition_point(|tempo| tempo.time <= time)
            .saturating_sub(1)]
    }

    /// Quarter notes a minute.
    pub fn bpm(self) -> f64 {
        60.0 / self.quarter.0
    }

    /// The time of a place.
    pub fn time_at(self, place: Position) -> Seconds {
        self.time + Seconds((place - self.from).quarters() * self.quarter.0)
    }

    /// The place of a time, in quarter notes.
    pub fn quarters_at(self, time: Seconds) -> f64 {
        self.from.quarters() + (time - self.time).0 / self.quarter.0
    }
}

/// The tempo marks for some points. Splits at the point furthest from a steady pace, until every point is near one.
/// `points` rise in both place and time. The first mark is at the start of the score.
pub fn marks(points: &[(Position, Seconds)]) -> Vec<Tempo> {
    let mut marks = Vec::new();
    let mut stretches = vec![points];
    while let Some(stretch) = stretches.pop() {
        let &[(from, time), .., (to, end)] = stretch else {
            continue;
        };
        let quarter = Seconds((end - time).0 / (to - from).quarters());
        let tempo = Tempo {
            from,
            time,
            quarter,
        };
        let errors = stretch
            .iter()
            .map(|&(place, time)| (tempo.quarters_at(time) - place.quarters()).abs() * quarter.0);
        match errors.zip(0..).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((error, worst)) if error > SLACK => {
                stretches.extend([&stretch[worst..], &stretch[..=worst]]);
            }
            _ => marks.push(tempo),
        }
    }
    if let Some(first) = marks.first_mut() {
        first.time.0 -= first.from.quarters() * first.quarter.0;
        first.from = Position(0);
    }
    marks
}
