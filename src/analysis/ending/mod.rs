//! Whether a tune ends or loops, and when, found by running it.

mod fade;
mod intro;
mod novelty;
mod repetition;
mod search;
mod strands;

use std::ops::ControlFlow;

use super::soundcheck::first_rendered_sound;
use super::stoppage::Stoppage;
use crate::album::Tune;
use crate::control::Control;
use crate::listen::Silence;
use crate::log::{Log, PackedLog};
use crate::machine::{Fault, Performance, PlayError};
use crate::recipe::{Playback, SidEnvironment, SidPlayback};
use crate::time::{Cycle, Seconds, Standard};
use novelty::NoveltyObserver;
use search::EndingSearch;
pub(super) use search::{FINAL_SILENCE, SHORTEST_SONG};
use strands::Pacing;

/// The search gives up after this much of the tune, or after this much work by its processor.
const LONGEST_RUN: Seconds = Seconds(40.0 * 60.0);
const MOST_WORK: Cycle = Cycle(600_000_000);
/// Where the length is stated, the search only goes this far past it.
const PAST_STATED: Seconds = Seconds(60.0);
/// A tune that has made no sound by now never will.
const LONGEST_WAIT: Seconds = Seconds(60.0);
/// Unless it is in BASIC, which can take minutes to work its notes out.
const LONGEST_BASIC_WAIT: Seconds = Seconds(240.0);

/// How a tune ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// `length` runs to the end of the last release.
    Ends {
        /// Its length.
        length: Seconds,
    },
    /// It repeats without a break.
    Loops {
        /// The time before the loop.
        intro: Seconds,
        /// One pass of the loop.
        period: Seconds,
    },
    /// It was not found to end, but has a length: one that is listed for it, or else the time that
    /// its driver takes to read its song. `repeat` is the intro and period of its loop.
    Listed {
        /// Its length.
        length: Seconds,
        /// Its loop, if one was found.
        repeat: Option<(Seconds, Seconds)>,
    },
    /// It did neither within the budget.
    Unknown,
    /// It makes no sound.
    Silent(Silence),
}

impl Ending {
    /// For a tune that loops, the intro and one pass.
    pub fn seconds(self) -> Option<Seconds> {
        match self {
            Self::Ends { length } | Self::Listed { length, .. } => Some(length),
            Self::Loops { intro, period } => Some(intro + period),
            Self::Silent(_) => Some(Seconds(0.0)),
            Self::Unknown => None,
        }
    }

    /// The word for it in a list.
    pub fn label(self) -> &'static str {
        match self {
            Self::Ends { .. } | Self::Silent(_) => "ends",
            Self::Loops { .. }
            | Self::Listed {
                repeat: Some(_), ..
            } => "loops",
            Self::Unknown | Self::Listed { repeat: None, .. } => "unknown",
        }
    }
}

/// What a run of a tune has shown.
pub struct Observation {
    pub ending: Ending,
    /// When a tune that ended was heard to start again.
    pub restart: Option<Seconds>,
    /// The silence before the first sound, where HVSC's length leaves that out.
    pub unlisted: Seconds,
}

/// How long a tune may take to make its first sound.
pub(super) fn longest_wait(tune: &Tune) -> Seconds {
    if tune.documented.is_in_basic {
        LONGEST_BASIC_WAIT
    } else {
        LONGEST_WAIT
    }
}

fn pacing(playback: Playback) -> Pacing {
    match playback {
        Playback::Play { .. }
        | Playback::Sid(SidPlayback {
            environment: SidEnvironment::Psid { play: Some(_), .. },
            ..
        }) => Pacing::Calls,
        Playback::Free => Pacing::Program,
        _ => Pacing::Interrupts,
    }
}

/// Runs a tune until its ending is known, or the budget is spent. Its log goes into `kept`.
pub fn observe(
    tune: &Tune,
    standard: Standard,
    kept: &mut PackedLog,
    control: &Control,
) -> Result<Observation, PlayError> {
    let mut performance = tune.perform(standard)?;
    let (clock, origin) = (performance.clock(), performance.origin());
    let mut search = EndingSearch::new(&tune.hardware, pacing(tune.recipe.playback), clock, origin);
    let mut ending = run(tune, &mut performance, &mut search, kept, control)?;
    // A `.sid` file is meant to sound, so it gets a second opinion.
    let is_sid_file =
        matches!(tune.recipe.playback, Playback::Sid(_)) || tune.documented.is_in_basic;
    if let Ending::Silent(silence) = ending
        && is_sid_file
        && first_rendered_sound(tune, silence, control)?.is_some()
    {
        ending = Ending::Unknown;
    }
    let sounds = search.audibility.sounds().iter();
    let mut starts = sounds.map(|sound| search.elapsed(sound.start));
    let first = starts
        .clone()
        .next()
        .filter(|_| tune.documented.is_in_basic);
    Ok(Observation {
        ending,
        restart: starts.find(|&start| matches!(ending, Ending::Ends { length } if start > length)),
        unlisted: first.unwrap_or_default(),
    })
}

fn run(
    tune: &Tune,
    performance: &mut Performance,
    search: &mut EndingSearch,
    kept: &mut PackedLog,
    control: &Control,
) -> Result<Ending, PlayError> {
    let stated = tune
        .documented
        .length
        .filter(|_| tune.documented.is_length_stated);
    let most_work = tune
        .measuring_budget
        .map_or(MOST_WORK, |budget| performance.busy() + budget);
    let longest = stated.map_or(LONGEST_RUN, |length| length + PAST_STATED);
    let mut stoppage = Stoppage::new(performance);
    let mut hear =
        |performance: &Performance, log: &Log, observer: Option<&mut NoveltyObserver>| {
            search.hear(log, performance.now());
            kept.append(log, performance.now());
            if let Some(observer) = observer {
                observer.update(&mut search.novelty, performance.now());
            }
            let last_sound = search.audibility.sounds().last();
            let length = last_sound.map(|sound| search.elapsed(sound.end));
            if let Some(error) = stoppage.follow(performance, log) {
                let ending = length.map(|length| Ending::Ends { length });
                return ControlFlow::Break(ending.ok_or(Fault::Basic(error)));
            }
            let ending = if length.is_none() && performance.elapsed() >= longest_wait(tune) {
                Some(Ending::Silent(search.audibility.silence()))
            } else if performance.busy() >= most_work || search.strands.is_full() {
                Some(search.last_verdict())
            } else {
                search.verdict()
            };
            ending.map_or(ControlFlow::Continue(()), |ending| {
                ControlFlow::Break(Ok(ending))
            })
        };
    let outcome = if pacing(tune.recipe.playback) == Pacing::Program {
        performance.play(longest, control, |performance, log| {
            hear(performance, log, None)
        })
    } else {
        let observer = &mut NoveltyObserver::default();
        performance.play_observed(longest, control, observer, |performance, log, observer| {
            hear(performance, log, Some(observer))
        })
    };
    match outcome {
        Ok(Some(verdict)) => Ok(verdict?),
        Ok(None) => Ok(search.last_verdict()),
        Err(error @ (PlayError::Cancelled(_) | PlayError::Fault(Fault::PlaySidSample { .. }))) => {
            Err(error)
        }
        Err(fault) => search.verdict_after_fault().ok_or(fault),
    }
}
