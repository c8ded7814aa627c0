//! Whether a tune plays at all, found as cheaply as can be.

use std::ops::{ControlFlow, Range};

use super::ending::longest_wait;
use super::stoppage::Stoppage;
use crate::album::Tune;
use crate::audio::Output;
use crate::control::Control;
use crate::listen::{Audibility, Silence};
use crate::machine::{Fault, PlayError};
use crate::time::{SampleRate, Seconds};

/// How long a tune is followed after its first sound, unless more is asked for.
const USUAL_LENGTH: Seconds = Seconds(1.0);
/// A tune stops far short if it ends within this share of its documented length,
const FAR_SHORT: f64 = 0.5;
/// and at least this long before the end of it.
const SMALLEST_SHORTFALL: Seconds = Seconds(10.0);
/// What is rendered so soon after the last sound in the log is only its tail.
const RINGING: Seconds = Seconds(1.0);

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
    /// When it was last heard, if that is far short of its documented length.
    pub stops_short: Option<Seconds>,
    pub fault: Option<Fault>,
}

/// Follows a tune's log until `length` after its first sound, or with none for a second.
///
/// A tune whose length is documented must also be heard again by then, if it has fallen silent;
/// with no `length`, at half of its own. Only what seems silent is rendered.
pub fn soundcheck(tune: &Tune, length: Option<Seconds>) -> Soundcheck {
    let mut check = Soundcheck {
        first_sound: Err(Silence::NoWrites),
        stops_short: None,
        fault: None,
    };
    check.fault = follow(tune, length, &mut check).err();
    if check.fault.is_none()
        && let Err(silence) = check.first_sound
    {
        check.first_sound = first_rendered_sound(tune, silence).ok_or(silence);
    }
    let listed = tune.documented.length.unwrap_or_default();
    check.stops_short.take_if(|&mut end| {
        check.fault.is_some() || rendered_sound(tune, end + RINGING..listed).is_some()
    });
    check
}

fn follow(tune: &Tune, length: Option<Seconds>, check: &mut Soundcheck) -> Result<(), Fault> {
    let mut performance = tune.perform(tune.standard)?;
    let (clock, origin) = (performance.clock(), performance.origin());
    let mut audibility = Audibility::new(&tune.hardware, origin);
    let mut stoppage = Stoppage::new(&performance);
    let (longest, listed) = (
        longest_wait(tune),
        tune.documented.length.unwrap_or_default(),
    );
    let enough = Seconds(listed.0 * FAR_SHORT).min(listed - SMALLEST_SHORTFALL);
    let span = length.unwrap_or(USUAL_LENGTH);
    let outcome = performance.play(
        listed.max(longest + span),
        &Control::default(),
        |performance, log| {
            if check.first_sound.is_err() || enough > Seconds(0.0) {
                audibility.hear(log, performance.now());
            }
            let (sounds, since_origin) = (audibility.sounds(), |at| clock.seconds(at - origin));
            check.first_sound = sounds
                .first()
                .map(|sound| since_origin(sound.start))
                .ok_or(audibility.silence());
            let end = check.first_sound.map_or(longest, |first| first + span);
            let wanted = length.map_or(enough, |_| enough.min(end));
            check.stops_short = sounds
                .last()
                .map(|sound| since_origin(sound.end))
                .filter(|&last| last < wanted);
            let is_awaited = check.stops_short.is_some() && performance.elapsed() < listed;
            match stoppage.follow(performance, log) {
                Some(error) => ControlFlow::Break(Some(error)),
                None if performance.elapsed() >= end && !is_awaited => ControlFlow::Break(None),
                None => ControlFlow::Continue(()),
            }
        },
    );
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
    rendered_sound(tune, Seconds(0.0)..longest_wait(tune))
}

/// When a tune is first heard within a span, by rendering it.
fn rendered_sound(tune: &Tune, span: Range<Seconds>) -> Option<Seconds> {
    let output = Output {
        rate: RATE,
        mono: true,
        ..Output::default()
    };
    let mut stream = tune.stream(tune.own_rendition(), output).ok()?;
    let mut piece = [0.0; PIECE];
    while stream.position() < RATE.frames(span.end) {
        let start = RATE.seconds(stream.position());
        stream.read(&mut piece).ok()?;
        let is_step = |pair: &&[f32]| (pair[1] - pair[0]).abs() >= FAINTEST_STEP;
        if start >= span.start && piece.windows(2).filter(is_step).count() >= FEWEST_STEPS {
            return Some(start);
        }
    }
    None
}
