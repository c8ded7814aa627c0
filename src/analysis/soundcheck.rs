//! Whether a tune plays at all, found as cheaply as can be.

use std::ops::{ControlFlow, Range};

use super::ending::longest_wait;
use super::stoppage::Stoppage;
use crate::album::Tune;
use crate::audio::{Output, Sounding};
use crate::control::{Cancelled, Control};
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

/// What seems silent is rendered at this rate.
const RATE: SampleRate = SampleRate(8000);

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
pub fn soundcheck(
    tune: &Tune,
    length: Option<Seconds>,
    control: &Control,
) -> Result<Soundcheck, Cancelled> {
    let mut check = Soundcheck {
        first_sound: Err(Silence::NoWrites),
        stops_short: None,
        fault: None,
    };
    check.fault = PlayError::apart(follow(tune, length, &mut check, control))?.err();
    if check.fault.is_none()
        && let Err(silence) = check.first_sound
    {
        check.first_sound = first_rendered_sound(tune, silence, control)?.ok_or(silence);
    }
    let listed = tune.documented.length.unwrap_or_default();
    if let Some(end) = check.stops_short
        && (check.fault.is_some()
            || rendered_sound(tune, end + RINGING..listed, control)?.is_some())
    {
        check.stops_short = None;
    }
    Ok(check)
}

fn follow(
    tune: &Tune,
    length: Option<Seconds>,
    check: &mut Soundcheck,
    control: &Control,
) -> Result<(), PlayError> {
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
    let outcome = performance.play(listed.max(longest + span), control, |performance, log| {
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
    });
    outcome?
        .flatten()
        .map_or(Ok(()), |error| Err(Fault::Basic(error).into()))
}

/// A second opinion on a log that seems silent: samples can be played in ways that it does not show.
pub(super) fn first_rendered_sound(
    tune: &Tune,
    silence: Silence,
    control: &Control,
) -> Result<Option<Seconds>, Cancelled> {
    if silence == Silence::NoWrites {
        return Ok(None);
    }
    rendered_sound(tune, Seconds(0.0)..longest_wait(tune), control)
}

/// When a tune is first heard within a span, by rendering it.
fn rendered_sound(
    tune: &Tune,
    span: Range<Seconds>,
    control: &Control,
) -> Result<Option<Seconds>, Cancelled> {
    let output = Output {
        rate: RATE,
        mono: true,
        ..Output::default()
    };
    let listen = || {
        let mut stream = tune.stream(tune.own_rendition(), output)?;
        stream.skip_to(RATE.frames(span.start))?;
        stream.first_sound(Sounding::Clearly, RATE.frames(span.end), control)
    };
    let first = PlayError::apart(listen())?.unwrap_or_default();
    Ok(first.map(|frame| RATE.seconds(frame)))
}
