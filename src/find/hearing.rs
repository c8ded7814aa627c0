//! Plays a find as a listener will, to see what it is and whether it holds up.

use std::ops::ControlFlow;

use crate::album::Tune;
use crate::control::Control;
use crate::hardware::Hardware;
use crate::listen::{Audition, Fingerprint, Kind, classify};
use crate::log::Log;
use crate::machine::{Fault, Performance, PlayError};
use crate::recipe::Recipe;
use crate::time::{Cycle, Seconds, Standard};

/// How much of a tune is compared with others.
pub const OPENING: Seconds = Seconds(20.0);
/// A sound is played in stretches of this length, until one brings fewer new phrases than this.
const STRETCH: Seconds = Seconds(60.0);
const NEW_PHRASES: usize = 4;
/// How long it is played for at most, and in emulated cycles.
const WHOLE_TUNE: Seconds = Seconds(1200.0);
const MOST_WORK: Cycle = Cycle(40_000_000);
/// An effect that sounds for longer has no end.
pub const LONGEST_EFFECT: Seconds = Seconds(40.0);
const SHORTEST_MUSIC: Seconds = Seconds(1.0);
/// After so long a silence, a sound is over.
const FINAL_SILENCE: Seconds = Seconds(20.0);
/// A fault after so long a silence does a sound no harm.
const HARMLESS: Seconds = Seconds(1.0);

#[derive(Clone)]
pub struct Hearing {
    pub opening: Fingerprint,
    pub whole: Fingerprint,
    pub kind: Kind,
    /// When it was first and last heard.
    pub sounds: Option<(Seconds, Seconds)>,
    /// Whether it sounded for longer than an effect may, or for as long as it could be played.
    pub is_endless: bool,
    pub fault: Option<Fault>,
}

/// The machine that finds are played on.
#[derive(Clone, Copy)]
pub struct Auditioner<'a> {
    pub hardware: &'a Hardware,
    pub control: &'a Control,
}

impl Auditioner<'_> {
    /// Hears a tune to its end or until it has nothing new, unless its opening `is_known`.
    pub fn hear(
        self,
        recipe: &Recipe,
        standard: Standard,
        is_known: impl Fn(&Fingerprint) -> bool,
    ) -> Result<Hearing, Fault> {
        self.listen(recipe, standard, WHOLE_TUNE, &is_known)
    }

    pub fn hear_for(
        self,
        recipe: &Recipe,
        standard: Standard,
        span: Seconds,
    ) -> Result<Hearing, Fault> {
        self.listen(recipe, standard, span, &|_| false)
    }

    fn listen(
        self,
        recipe: &Recipe,
        standard: Standard,
        span: Seconds,
        is_known: &dyn Fn(&Fingerprint) -> bool,
    ) -> Result<Hearing, Fault> {
        let mut performance = Performance::start(recipe, self.hardware, standard)?;
        let mut audition = Audition::of(&performance, self.hardware);
        let (busy, mut opening) = (performance.busy(), None);
        let mut sounds: Option<(Seconds, Seconds)> = None;
        let (mut calls, mut stretch_end, mut phrases) = (Log::default(), STRETCH, 0);
        let outcome = performance.play(span, self.control, |performance, log| {
            let now = performance.elapsed();
            // A frame's end may fall within a call, which must be heard whole to give the same notes.
            let until = log
                .ticks
                .last()
                .map_or(performance.now(), |tick| tick.cycle);
            let (due, later) = log
                .writes
                .split_at(log.writes.partition_point(|write| write.cycle <= until));
            calls.writes.extend(due);
            let is_heard = audition.hear(&calls, until).is_heard;
            calls.writes.clear();
            calls.writes.extend(later);
            if is_heard {
                sounds = Some((sounds.map_or(now, |(first, _)| first), now));
            }
            if now >= OPENING
                && opening.is_none()
                && is_known(opening.insert(audition.fingerprint()))
            {
                return ControlFlow::Break(());
            }
            if now >= stretch_end {
                let before = std::mem::replace(&mut phrases, audition.fingerprint().phrases());
                stretch_end += STRETCH;
                if phrases < before + NEW_PHRASES {
                    return ControlFlow::Break(());
                }
            }
            let is_over = now > sounds.map_or(Seconds(0.0), |(_, last)| last) + FINAL_SILENCE;
            if is_over || performance.busy() - busy > MOST_WORK {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        });
        let is_harmless = sounds.is_some_and(|(_, last)| performance.elapsed() > last + HARMLESS);
        let is_cut_short = performance.busy() - busy > MOST_WORK;
        let (whole, sounds) = (
            audition.fingerprint(),
            sounds.filter(|_| audition.is_audible()),
        );
        Ok(Hearing {
            opening: opening.unwrap_or_else(|| whole.clone()),
            whole,
            kind: classify(&audition),
            sounds,
            is_endless: sounds
                .is_some_and(|(_, last)| last > LONGEST_EFFECT || is_cut_short && !is_harmless),
            fault: match outcome {
                Err(PlayError::Fault(fault)) if !is_harmless => Some(fault),
                _ => None,
            },
        })
    }
}

impl Hearing {
    /// The opening of a tune on its own machine, unless it cannot be started.
    pub fn of_opening(tune: &Tune, control: &Control) -> Option<Self> {
        let hardware = &tune.hardware;
        let auditioner = Auditioner { hardware, control };
        (auditioner.hear_for(&tune.recipe, tune.standard, OPENING)).ok()
    }

    /// Whether this has, from its start, all that `other` opens with.
    pub fn opens_like(&self, other: &Self) -> bool {
        self.opening.repeats(&other.opening)
    }

    /// Whether `other` is only some stretch of this.
    pub fn contains(&self, other: &Self) -> bool {
        other.opening.is_melody() && self.whole.repeats(&other.opening)
    }

    /// Whether it is heard too briefly for music, whatever notes go on unheard.
    pub fn is_blip(&self) -> bool {
        self.sounds.is_none_or(|(_, last)| last < SHORTEST_MUSIC)
    }
}
