//! A tune's length, from what running it shows and what HVSC lists.

use std::ops::RangeInclusive;

use super::ending::{self, Ending};
use crate::album::Tune;
use crate::machine::Fault;
use crate::time::{Seconds, Standard};

/// A listed length is rounded, and takes in some of the silence after the last note.
const SLACK: Seconds = Seconds(2.0);
/// The standards' frame rates differ by a fifth. Measurements further apart found different loops.
const STRETCHES: RangeInclusive<f64> = 0.8..=1.25;

/// How a tune ends under a standard. Every length that is shown, played or exported comes from here.
pub fn measure(tune: &Tune, standard: Standard) -> Result<Ending, Fault> {
    let measured = ending::observe(tune, standard)?;
    Ok(match tune.documented.length {
        Some(listed) => merge(
            measured,
            Seconds(listed.0 * stretch(tune, standard, measured)),
        ),
        None => measured,
    })
}

fn merge(measured: Ending, listed: Seconds) -> Ending {
    let listed_with = |repeat| Ending::Listed {
        length: listed,
        repeat,
    };
    match measured {
        Ending::Ends { length } if listed > length + SLACK => Ending::Ends { length: listed },
        Ending::Loops { intro, period } => listed_with(Some((intro, period))),
        Ending::Unknown => listed_with(None),
        _ => measured,
    }
}

/// How much longer a tune lasts under a standard than under its own. In doubt, it errs long.
fn stretch(tune: &Tune, standard: Standard, measured: Ending) -> f64 {
    if standard == tune.standard {
        return 1.0;
    }
    let pace = |ending| match ending {
        Ending::Loops { period, .. } => Some(period.0),
        Ending::Ends { length } => Some(length.0),
        _ => None,
    };
    let frame = |standard| {
        let clock = tune.clock(standard);
        clock.seconds(clock.frame()).0
    };
    pace(measured)
        .and_then(|forced| Some(forced / pace(ending::observe(tune, tune.standard).ok()?)?))
        .filter(|ratio| STRETCHES.contains(ratio))
        .unwrap_or_else(|| (frame(standard) / frame(tune.standard)).max(1.0))
}
