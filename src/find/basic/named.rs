//! Recognises a BASIC program from a profile, and plays the sounds that the profile names.

use super::outline::{Outline, numbers};
use super::pokes::Pokes;
use super::rehearsal::{Scene, reach};
use super::routines::Span;
use super::stage::{Stage, passage};
use super::take::{HOLD, Take};
use crate::album::Tune;
use crate::basic::token;
use crate::profile::{LineCheck, Listing, ListingStep, SoundProfile};
use crate::recipe::{PassageEnd, Step};
use crate::time::Seconds;

pub fn is_listing(listing: &Listing, outline: &Outline, pokes: &Pokes) -> bool {
    let failures = (listing.checks.iter()).filter(|check| !holds(check, outline, pokes));
    failures.count() <= listing.may_fail
}

fn holds(check: &LineCheck, outline: &Outline, pokes: &Pokes) -> bool {
    outline.lines(check.lines.range()).is_some_and(|span| {
        let code = (outline.statements[span.clone()].iter()).filter(|it| !it.is(token::REM));
        let found: Vec<u32> = code.flat_map(|it| numbers(&it.code)).collect();
        let addresses: Vec<u16> = pokes
            .addresses
            .range(span.clone())
            .map(|it| *it.1)
            .collect();
        check.numbers.iter().all(|it| found.contains(it))
            && check
                .pokes
                .as_ref()
                .is_none_or(|any| any.iter().any(|it| addresses.contains(it)))
            && check
                .crc32
                .is_none_or(|it| it == checksum(span, outline, pokes))
    })
}

/// Of the POKEs to the sound chip alone, so that spacing, scenery and line breaks do not count.
pub fn checksum(span: Span, outline: &Outline, pokes: &Pokes) -> u32 {
    let code = (pokes.addresses.range(span)).flat_map(|(&at, _)| &outline.statements[at].code);
    crc32fast::hash(&code.copied().collect::<Vec<u8>>())
}

/// `loaded` is about to run the program, with no key pressed.
pub fn take(
    sound: &SoundProfile,
    outline: &Outline,
    loaded: &Scene,
    stage: &Stage,
    model: &Tune,
) -> Option<Take> {
    let lines = outline.lines(sound.lines.range())?;
    let hold = sound.hold.map_or(HOLD, Seconds);
    let first_of =
        |line: u16| Some(outline.statements[*outline.lines(line..=u16::MAX)?.start()].place);
    if sound.prepare.is_empty() {
        // Past the IF that guards the sound, if there is one.
        let poke = *stage.pokes.range(lines.clone()).next()?;
        let routine = stage.routines.iter().rfind(|it| it.contains(&poke));
        let start = routine.map_or(poke, |it| *it.start()).max(*lines.start());
        return stage.enter(&(start..=*lines.end()), hold);
    }
    let step = |cue: &ListingStep| match cue {
        ListingStep::Reach(line) => first_of(*line).map(reach),
        ListingStep::Keys(script) => Some(Step::Keys(script.0.clone())),
        ListingStep::Run(lines) => Some(Step::Lines(passage(
            outline,
            &outline.lines(lines.range())?,
        ))),
    };
    let steps: Vec<Step> = sound.prepare.iter().map(step).collect::<Option<_>>()?;
    let mut passage = passage(outline, &lines);
    if let Some(line) = sound.until {
        passage.end = PassageEnd::Before(first_of(line)?.address);
    }
    Take::of(loaded.clone().after(steps)?, passage, hold, model)
}
