//! Tells an intro from a slip: a note that differs on the first pass only because it finds other
//! values in the registers or the driver, as a voice's first note does however late it enters.

use super::repetition::Repetition;
use super::strands::{EventKind, StrandEvent};
use crate::time::{Clock, Cycle, Seconds};

const LONGEST_SLIP: Seconds = Seconds(0.75);
/// A slip comes after at least this long with no difference.
const CALM: Seconds = Seconds(2.0);
const MOST_SLIPS: usize = 3;

/// The last moment up to `whole.from` at which a voice's first pass really differs from its second.
pub fn end_of(events: &[StrandEvent], whole: Repetition, clock: Clock, jitter: Cycle) -> Cycle {
    let Repetition { from, period } = whole;
    let pass = |start: Cycle| -> Vec<StrandEvent> {
        let span = start..=start + from + jitter + jitter;
        events
            .iter()
            .filter(|event| {
                span.contains(&event.at) && !matches!(event.kind, EventKind::Shape { .. })
            })
            .map(|event| StrandEvent {
                at: event.at - start,
                ..*event
            })
            .collect()
    };
    let has_twin = |event: &StrandEvent, others: &[StrandEvent]| {
        let first = others.partition_point(|other| other.at + jitter < event.at);
        others[first..]
            .iter()
            .take_while(|other| other.at <= event.at + jitter)
            .any(|other| other.kind == event.kind && other.has_pitch_of(event))
    };
    let (first, second) = (pass(Cycle(0)), pass(period));
    let mut differences: Vec<_> = [(&first, &second), (&second, &first)]
        .into_iter()
        .flat_map(|(events, others)| events.iter().filter(|event| !has_twin(event, others)))
        .map(|event| event.at)
        .filter(|&at| at <= from)
        .collect();
    differences.sort_unstable();

    let (longest, calm) = (clock.cycles(LONGEST_SLIP), clock.cycles(CALM));
    for _ in 0..MOST_SLIPS {
        // What lies beyond the first pass would never be heard if it were not called an intro.
        let Some(&last) = differences.last().filter(|&&last| last < period) else {
            break;
        };
        let start = differences.partition_point(|&at| at + longest < last);
        let before = differences[..start].last().copied().unwrap_or_default();
        if before + calm > differences[start] {
            break;
        }
        differences.truncate(start);
    }
    differences.last().copied().unwrap_or_default()
}
