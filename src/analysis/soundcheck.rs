//! Whether a tune plays at all, found as cheaply as can be.

use std::ops::ControlFlow;

use super::ending::longest_wait;
use super::stoppage::Stoppage;
use crate::album::Tune;
use crate::audio::Output;
use crate::control::Control;
use crate::listen::{Audibility, Silence};
use crate::machine::{Fault, PlayError};
use crate::time::{SampleRate, Seconds};

const RATE: SampleRate = SampleRate(8000);
/// Sound is rendered in pieces of so many frames, a tenth of a second.
const PIECE: usize = 800;
/// The step from one sample to the next that counts as sound: -54 dB, above what an idle voice leaks.
const FAINTEST_STEP: f32 = 0.002;
/// A piece with fewer such steps holds a click at most.
const FEWEST_STEPS: usize = 40;

/// What a short listen has shown. A tune can sound and then meet a fault.
#[derive(Clone, Debug, PartialEq)]
pub struct Soundcheck {
    /// When it was first heard, or why it never was.
    pub first_sound: Result<Seconds, Silence>,
    pub fault: Option<Fault>,
}

/// Follows a tune's log until `length` after its first sound. Only what seems silent is rendered.
pub fn soundcheck(tune: &Tune, length: Seconds) -> Soundcheck {
    let mut check = Soundcheck {
        first_sound: Err(Silence::NoWrites),
        fault: None,
    };
    check.fault = follow(tune, length, &mut check.first_sound).err();
    if check.fault.is_none()
        && let Err(silence) = check.first_sound
    {
        check.first_sound = first_rendered_sound(tune, silence).ok_or(silence);
    }
    check
}

fn follow(
    tune: &Tune,
    length: Seconds,
    first_sound: &mut Result<Seconds, Silence>,
) -> Result<(), Fault> {
    let mut performance = tune.perform(tune.standard)?;
    let (clock, origin) = (performance.clock(), performance.origin());
    let mut audibility = Audibility::new(&tune.hardware, origin);
    let mut stoppage = Stoppage::new(&performance);
    let longest = longest_wait(tune);
    let outcome = performance.play(longest + length, &Control::default(), |performance, log| {
        if first_sound.is_err() {
            audibility.hear(log, performance.now());
            let first = audibility.sounds().first();
            *first_sound = first
                .map(|sound| clock.seconds(sound.start - origin))
                .ok_or(audibility.silence());
        }
        match stoppage.follow(performance, log) {
            Some(error) => ControlFlow::Break(Some(error)),
            None if performance.elapsed()
                >= first_sound.map_or(longest, |first| first + length) =>
            {
                ControlFlow::Break(None)
            }
            None => ControlFlow::Continue(()),
        }
    });
    match outcome {
        Ok(Some(Some(error))) => Err(Fault::Basic(error)),
        Err(PlayError::Fault(fault)) => Err(fault),
        _ => Ok(()),
    }
}

/// A second opinion on a log that seems silent: samples can be played in ways that it does not show.
pub(super) fn first_rendered_sound(tune: &Tune, silence: Silence) -> Option<Seconds> {
    if silence == Silence::NoWrites {
        return None;
    }
    let output = Output {
        rate: RATE,
        mono: true,
        ..Output::default()
    };
    let mut stream = tune.stream(tune.own_rendition(), output).ok()?;
    let mut piece = [0.0; PIECE];
    while stream.position() < RATE.frames(longest_wait(tune)) {
        let start = RATE.seconds(stream.position());
        stream.read(&mut piece).ok()?;
        let is_step = |pair: &&[f32]| (pair[1] - pair[0]).abs() >= FAINTEST_STEP;
        if piece.windows(2).filter(is_step).count() >= FEWEST_STEPS {
            return Some(start);
        }
    }
    None
}
