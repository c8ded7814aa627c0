//! The measures of a sheet: from the upbeat to the end of the tune, or of one pass of its loop.

use std::ops::Range;

use crate::analysis::score::{Certainty, Meter, Position, ScoredTune};
use crate::time::Seconds;

/// A loop comes round within this much of its measured time, as notes are moved to the grid.
const LOOP_SLACK: Position = Position::SIXTEENTH;

#[derive(Clone, Debug, PartialEq)]
pub struct Measure {
    pub meter: Meter,
    /// Where its first beat is, or would be if it were not an upbeat.
    pub barline: Position,
    /// What is written of it.
    pub written: Range<Position>,
    pub opens_repeat: bool,
    pub closes_repeat: bool,
}

impl Measure {
    pub fn is_whole(&self) -> bool {
        self.written.end - self.written.start == self.meter.bar()
    }

    pub fn is_upbeat(&self) -> bool {
        self.written.start > self.barline
    }
}

/// The measures, of which there is at least one. `first_pass` is that of the tune's loop.
pub fn of(tune: &ScoredTune, first_pass: Option<Range<Seconds>>) -> Vec<Measure> {
    let score = &tune.score;
    let starts = || tune.notes().map(|(place, _)| place.start);
    let first = starts().min().unwrap_or_default();
    let mut measures = Vec::from_iter(bars(&score.meters, tune.heard_until()));
    measures.drain(
        ..measures
            .partition_point(|measure| measure.written.end <= first)
            .min(measures.len() - 1),
    );
    open_at(&mut measures[0], first);

    let pass = first_pass.filter(|_| score.certainty != Certainty::NoBeat);
    let repeat = pass.and_then(|pass| repeated(tune, &measures, pass));
    // A last note that rings on does not need bars of its own for more than its first.
    let last = starts()
        .filter(|&start| start < score.position_at(tune.length))
        .max()
        .unwrap_or(first);
    let held = tune
        .notes()
        .filter(|(place, _)| place.start <= last)
        .map(|(place, _)| place.end)
        .max();
    let held = held.unwrap_or(last).min(score.position_at(tune.length)) - score.meter().count();
    let end = repeat
        .as_ref()
        .map_or(held.max(last + Position(1)), |repeat| repeat.end);
    measures.truncate(
        measures
            .partition_point(|measure| measure.written.start < end)
            .max(1),
    );
    if let Some(repeat) = repeat {
        for measure in &mut measures {
            measure.opens_repeat = measure.written.start == repeat.start;
            measure.closes_repeat = measure.written.end >= end;
            measure.written.end = measure.written.end.min(end);
        }
    }
    measures
}

fn bars(meters: &[(Position, Meter)], end: Position) -> impl Iterator<Item = Measure> {
    let meter_at = |place| meters[meters.partition_point(|&(from, _)| from <= place) - 1].1;
    let next = move |&barline: &Position| {
        Some(barline + meter_at(barline).bar()).filter(|&next| next <= end)
    };
    std::iter::successors(Some(Position(0)), next).map(move |barline| Measure {
        meter: meter_at(barline),
        barline,
        written: barline..barline + meter_at(barline).bar(),
        opens_repeat: false,
        closes_repeat: false,
    })
}

/// Leaves out the rests before an upbeat. A first note that only just misses the barline keeps them.
fn open_at(measure: &mut Measure, first: Position) {
    let rest = (first - measure.barline).0;
    if 4 * rest >= measure.meter.bar().0 {
        let grid = if rest % Position::SIXTEENTH.0 == 0 {
            Position::SIXTEENTH
        } else {
            measure.meter.division()
        };
        measure.written.start = measure.barline + Position(rest - rest % grid.0);
    }
}

/// One pass of the loop, from the earliest barline at which its notes come round.
fn repeated(
    tune: &ScoredTune,
    measures: &[Measure],
    pass: Range<Seconds>,
) -> Option<Range<Position>> {
    let score = &tune.score;
    let start = score.position_at(pass.start);
    let index = measures.partition_point(|measure| measure.written.start + LOOP_SLACK < start);
    let index = index.max(usize::from(measures[0].is_upbeat()));
    let from = measures.get(index)?.written.start;
    let to = score.position_at(score.time_at(from) + (pass.end - pass.start));
    let barlines = measures.iter().map(|measure| measure.written.end);
    let near = barlines
        .take_while(|&barline| barline <= to + LOOP_SLACK)
        .last();
    let period = near
        .filter(|&barline| barline + LOOP_SLACK >= to)
        .unwrap_or(to)
        - from;
    if period < score.meter().bar() || from + period > tune.heard_until() {
        return None;
    }
    let mut notes = Vec::from_iter(
        tune.notes()
            .map(|(place, event)| (place.start, &event.sound)),
    );
    notes.sort();
    let within = |span: Range<Position>| {
        let index = |place| notes.partition_point(|&(start, _)| start < place);
        notes[index(span.start)..index(span.end)]
            .iter()
            .map(move |&(start, sound)| (start - span.start, sound))
    };
    let comes_round = |measure: &&Measure| {
        let Range { start, end } = measure.written;
        !measure.is_upbeat() && within(start..end).eq(within(start + period..end + period))
    };
    let earliest = measures[..index]
        .iter()
        .rev()
        .take_while(comes_round)
        .last();
    let from = earliest.map_or(from, |measure| measure.written.start);
    Some(from..from + period)
}
