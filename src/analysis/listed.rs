//! A tune's length, from what running it shows and what HVSC lists.

use std::ops::RangeInclusive;

use super::ending::{self, Ending, FINAL_SILENCE, Observation, SHORTEST_SONG};
use super::span::RING_OUT;
use crate::album::Tune;
use crate::control::Control;
use crate::log::PackedLog;
use crate::machine::PlayError;
use crate::time::{Seconds, Standard};

/// A listed length is rounded, so it can reach this far past the point where a tune starts again.
pub(super) const SLACK: Seconds = Seconds(2.0);
/// A shorter silence before a song starts again is its closing rest. HVSC draws the line there too.
const LONGEST_REST: Seconds = Seconds(10.0);
/// The standards' frame rates differ by a fifth. Measurements further apart found different loops.
const STRETCHES: RangeInclusive<f64> = 0.8..=1.25;

/// How a tune ends under a standard. Every length that is shown or played comes from here.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Endings {
    /// As it is listed and played.
    pub played: Ending,
    /// For a file, which leaves out the silence that such a length may end in.
    pub written: Ending,
}

impl Endings {
    /// Runs the tune to find out.
    pub fn measure(tune: &Tune, standard: Standard, control: &Control) -> Result<Self, PlayError> {
        Self::measure_keeping(tune, standard, &mut PackedLog::default(), control)
    }

    /// As [`Self::measure`], and keeps as much of the run's log as there is room for.
    #[doc(hidden)]
    pub fn measure_keeping(
        tune: &Tune,
        standard: Standard,
        kept: &mut PackedLog,
        control: &Control,
    ) -> Result<Self, PlayError> {
        let observed = ending::observe(tune, standard, kept, control)?;
        let on_own = || Some(observe(tune, tune.standard, control).ok()?.ending);
        let endings = Self::of(tune, standard, &observed, on_own);
        control.check()?;
        Ok(endings)
    }

    /// `on_own` gives what is observed under the tune's own standard, if that is needed.
    fn of(
        tune: &Tune,
        standard: Standard,
        observed: &Observation,
        on_own: impl FnOnce() -> Option<Ending>,
    ) -> Self {
        let listed = tune.documented.length.map(|listed| {
            let stretch = stretch(tune, standard, observed.ending, on_own);
            observed.unlisted + Seconds(listed.0 * stretch)
        });
        let length = listed.or_else(|| with_closing_rest(observed));
        let played = length.map_or(observed.ending, |length| merge(observed, length));
        let written = trim(observed, played);
        Self { played, written }
    }
}

fn observe(tune: &Tune, standard: Standard, control: &Control) -> Result<Observation, PlayError> {
    ending::observe(tune, standard, &mut PackedLog::default(), control)
}

/// [`Endings::played`].
pub fn measure(tune: &Tune, standard: Standard, control: &Control) -> Result<Ending, PlayError> {
    Ok(Endings::measure(tune, standard, control)?.played)
}

/// The same on PAL and on NTSC, with one run for each.
pub fn measure_both(tune: &Tune, control: &Control) -> [Result<Ending, PlayError>; 2] {
    let standards = [Standard::Pal, Standard::Ntsc];
    let observed = standards.map(|standard| observe(tune, standard, control));
    let on_own = || Some(observed[tune.standard as usize].as_ref().ok()?.ending);
    standards.map(|standard| {
        control.check()?;
        let observed = observed[standard as usize].as_ref().map_err(Clone::clone)?;
        Ok(Endings::of(tune, standard, observed, on_own).played)
    })
}

/// The length of a song that rests for a few bars and starts again.
fn with_closing_rest(observed: &Observation) -> Option<Seconds> {
    let heard = observed
        .ending
        .seconds()
        .filter(|&heard| heard >= SHORTEST_SONG)?;
    observed
        .restart
        .filter(|&restart| restart < heard + LONGEST_REST)
}

fn trim(observed: &Observation, merged: Ending) -> Ending {
    match (observed.ending, merged) {
        (Ending::Ends { length: heard }, Ending::Ends { length })
            if length <= observed.restart.unwrap_or(heard + FINAL_SILENCE) =>
        {
            observed.ending
        }
        _ => merged,
    }
}

fn merge(observed: &Observation, listed: Seconds) -> Ending {
    let listed_with = |repeat| Ending::Listed {
        length: listed,
        repeat,
    };
    match observed.ending {
        Ending::Ends { length } => {
            let restart = observed.restart.filter(|&restart| listed < restart + SLACK);
            let listed = restart.map_or(listed, |restart| listed.min(restart - RING_OUT));
            Ending::Ends {
                length: length.max(listed),
            }
        }
        Ending::Loops { intro, period } => listed_with(Some((intro, period))),
        Ending::Unknown | Ending::Listed { .. } => listed_with(None),
        measured => measured,
    }
}

/// How much longer a tune lasts under a standard than under its own. In doubt, it errs long.
fn stretch(
    tune: &Tune,
    standard: Standard,
    measured: Ending,
    on_own: impl FnOnce() -> Option<Ending>,
) -> f64 {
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
        .and_then(|forced| Some(forced / pace(on_own()?)?))
        .filter(|ratio| STRETCHES.contains(ratio))
        .unwrap_or_else(|| (frame(standard) / frame(tune.standard)).max(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listed_length_neither_cuts_an_ending_nor_takes_in_the_start_of_a_repeat() {
        let observed = Observation {
            ending: Ending::Ends {
                length: Seconds(30.4),
            },
            restart: Some(Seconds(32.6)),
            unlisted: Seconds(0.0),
        };
        for (listed, expected) in [(30.0, 30.4), (32.0, 32.0), (33.0, 32.5), (90.0, 90.0)] {
            let length = merge(&observed, Seconds(listed)).seconds().unwrap();
            assert!((length.0 - expected).abs() < 1e-9, "{listed}: {length:.2}");
        }
        let trimmed = |listed| trim(&observed, merge(&observed, Seconds(listed))).seconds();
        assert_eq!(
            [32.0, 90.0].map(trimmed),
            [30.4, 90.0].map(Seconds).map(Some)
        );
    }
}
