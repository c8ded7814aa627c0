//! Whether a tune ends or loops, and when, found by running it.

mod fade;
mod intro;
mod repetition;
mod strands;

use super::soundcheck::first_rendered_sound;
use super::stoppage::Stoppage;
use crate::album::{Source, Tune};
use crate::listen::{Audibility, Silence};
use crate::log::Log;
use crate::machine::{Fault, Performance};
use crate::recipe::Playback;
use crate::time::{Clock, Cycle, Seconds, Standard};
use fade::Fade;
use repetition::{Evidence, Repetition};
use strands::Strands;

/// The search gives up after this much of the tune, or after this much work by its processor.
const LONGEST_RUN: Seconds = Seconds(40.0 * 60.0);
const MOST_WORK: Cycle = Cycle(600_000_000);
/// A search for the loop costs far less than the run from one to the next.
const SEARCH_SPACING: f64 = 1.06;
/// Where a profile states the length, the search only goes this far past it.
const PAST_STATED: Seconds = Seconds(60.0);
/// A tune that has made no sound by now never will.
const LONGEST_WAIT: Seconds = Seconds(60.0);
/// Unless it is in BASIC, which can take minutes to work its notes out.
const LONGEST_BASIC_WAIT: Seconds = Seconds(240.0);
/// No rest within a tune is this long.
pub(super) const FINAL_SILENCE: Seconds = Seconds(20.0);
/// A silence at a loop's seam is an ending if it is this long and the tune then starts from the top,
const BREAK: Seconds = Seconds(0.75);
/// or this long wherever the loop starts.
const LONG_BREAK: Seconds = Seconds(4.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// `length` runs to the end of the last release.
    Ends {
        length: Seconds,
    },
    Loops {
        intro: Seconds,
        period: Seconds,
    },
    /// It was not found to end, and HVSC lists a length. `repeat` is the intro and period of its loop.
    Listed {
        length: Seconds,
        repeat: Option<(Seconds, Seconds)>,
    },
    /// It did neither within the budget.
    Unknown,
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

pub struct Observation {
    pub ending: Ending,
    /// When a tune that ended was heard to start again.
    pub restart: Option<Seconds>,
    /// The silence before the first sound, where HVSC's length leaves that out.
    pub unlisted: Seconds,
}

/// Of all `.sid` files, only those in BASIC run with no driver.
fn is_basic_sid(tune: &Tune) -> bool {
    tune.source == Source::Header && tune.recipe.playback == Playback::Free
}

/// How long a tune may take to make its first sound.
pub(super) fn longest_wait(tune: &Tune) -> Seconds {
    if is_basic_sid(tune) {
        LONGEST_BASIC_WAIT
    } else {
        LONGEST_WAIT
    }
}

pub fn observe(tune: &Tune, standard: Standard) -> Result<Observation, Fault> {
    let mut log = Log::default();
    let mut performance = tune.perform(standard)?;
    let (clock, origin) = (performance.clock(), performance.origin());
    let mut listener = Listener {
        clock,
        origin,
        patience: longest_wait(tune),
        audibility: Audibility::new(&tune.hardware, origin),
        strands: Strands::new(tune),
    };
    let stated = (tune.documented.length).filter(|_| tune.source == Source::Profile);
    let longest = stated.map_or(LONGEST_RUN, |length| length + PAST_STATED);
    let mut ending = listen(&mut performance, &mut listener, &mut log, longest)?;
    if let (Ending::Silent(silence), Source::Header) = (ending, tune.source)
        && first_rendered_sound(tune, silence).is_some()
    {
        ending = Ending::Unknown;
    }
    let sounds = listener.audibility.sounds().iter();
    let restart = (sounds.map(|sound| listener.elapsed(sound.start)))
        .find(|&start| matches!(ending, Ending::Ends { length } if start > length));
    let first = (listener.audibility.sounds().first()).filter(|_| is_basic_sid(tune));
    let unlisted = first.map_or(Seconds(0.0), |sound| listener.elapsed(sound.start));
    Ok(Observation {
        ending,
        restart,
        unlisted,
    })
}

fn listen(
    performance: &mut Performance,
    listener: &mut Listener,
    log: &mut Log,
    longest: Seconds,
) -> Result<Ending, Fault> {
    let clock = listener.clock;
    let mut next_search = Seconds(150.0);
    let mut fade = Fade::default();
    let mut stoppage = Stoppage::new(performance);
    loop {
        let outcome = performance.run_until(performance.now() + clock.frame(), log);
        let now = performance.now();
        listener.audibility.hear(log, now);
        listener.strands.follow(log);
        if let Some(error) = stoppage.follow(performance, log) {
            let last = listener.audibility.sounds().last();
            let length = listener.elapsed(last.ok_or(Fault::Basic(error))?.end);
            return Ok(Ending::Ends { length });
        }
        log.clear();
        if let Err(fault) = outcome {
            // Many programs crash once their music is over, and that does the music no harm.
            return listener.ended(now, BREAK).ok_or(fault);
        }
        if let Some(ending) = listener
            .ended(now, FINAL_SILENCE)
            .or_else(|| listener.never_sounded(now))
        {
            return Ok(ending);
        }
        let elapsed = listener.elapsed(now);
        if elapsed >= longest || performance.busy() >= MOST_WORK || listener.strands.is_full() {
            return Ok(listener
                .looped(now, Evidence::AllThereIs)
                .unwrap_or(Ending::Unknown));
        }
        fade.follow(listener.strands.volume(), elapsed);
        if elapsed >= next_search
            && !fade.is_under_way(elapsed)
            && !listener.audibility.sounds().is_empty()
        {
            next_search = Seconds(elapsed.0 * SEARCH_SPACING);
            if let Some(ending) = listener.looped(now, Evidence::Ample) {
                return Ok(ending);
            }
        }
    }
}

struct Listener {
    clock: Clock,
    origin: Cycle,
    /// How long it waits for the first sound.
    patience: Seconds,
    audibility: Audibility,
    strands: Strands,
}

impl Listener {
    fn elapsed(&self, at: Cycle) -> Seconds {
        self.clock.seconds(at.max(self.origin) - self.origin)
    }

    fn ended(&self, now: Cycle, silence: Seconds) -> Option<Ending> {
        let last = self.audibility.sounds().last()?.end;
        (now >= last + self.clock.cycles(silence)).then(|| Ending::Ends {
            length: self.elapsed(last),
        })
    }

    fn never_sounded(&self, now: Cycle) -> Option<Ending> {
        let given_up = self.audibility.sounds().is_empty() && self.elapsed(now) >= self.patience;
        given_up.then(|| Ending::Silent(self.audibility.silence()))
    }

    fn looped(&self, now: Cycle, evidence: Evidence) -> Option<Ending> {
        let Repetition { from, period } =
            repetition::find(&self.strands, now, self.clock, evidence)?;
        let from = from.max(self.origin);
        if let Some(end) = self.break_at_seam(from, period) {
            return Some(Ending::Ends {
                length: self.elapsed(end),
            });
        }
        Some(Ending::Loops {
            intro: self.elapsed(from),
            period: self.clock.seconds(period),
        })
    }

    /// The start of a silence that lies at a loop's seam.
    fn break_at_seam(&self, from: Cycle, period: Cycle) -> Option<Cycle> {
        let (seam, near) = (from + period, self.clock.cycles(BREAK));
        let from_the_top = from <= self.audibility.sounds().first()?.start + near;
        let shortest = self
            .clock
            .cycles(if from_the_top { BREAK } else { LONG_BREAK });
        let mut gaps = self
            .audibility
            .sounds()
            .windows(2)
            .map(|pair| pair[0].end..pair[1].start);
        gaps.find(|gap| {
            gap.end >= gap.start + shortest && gap.start <= seam + near && seam <= gap.end + near
        })
        .map(|gap| gap.start)
    }
}
