//! Recognises a BASIC program from a profile, and plays the sounds that the profile names.

use super::outline::{Outline, StatementRange, numbers};
use super::playthrough::{ProgramState, reach};
use super::pokes::Pokes;
use super::set_up::{SetUpProgram, passage};
use super::sound::{BasicSound, HOLD};
use crate::album::Tune;
use crate::basic::token;
use crate::profile::{LineCheck, Listing, ListingStep, SoundProfile};
use crate::recipe::{PassageEnd, Step};
use crate::time::Seconds;

pub fn is_listing(listing: &Listing, outline: &Outline, pokes: &Pokes) -> bool {
    let failures = listing
        .checks
        .iter()
        .filter(|check| !holds(check, outline, pokes));
    failures.count() <= listing.may_fail
}

fn holds(check: &LineCheck, outline: &Outline, pokes: &Pokes) -> bool {
    outline.lines(check.lines.range()).is_some_and(|span| {
        let code = outline.statements[span.clone()]
            .iter()
            .filter(|statement| !statement.is(token::REM));
        let found: Vec<u32> = code
            .flat_map(|statement| numbers(&statement.code))
            .collect();
        let addresses: Vec<u16> = pokes
            .addresses
            .range(span.clone())
            .map(|(_, &address)| address)
            .collect();
        check.numbers.iter().all(|number| found.contains(number))
            && check
                .pokes
                .as_ref()
                .is_none_or(|any| any.iter().any(|address| addresses.contains(address)))
            && check
                .crc32
                .is_none_or(|crc32| crc32 == checksum(span, outline, pokes))
    })
}

/// The CRC-32 of the POKEs to the sound chip alone, so that spacing, scenery and line breaks do not count.
pub fn checksum(span: StatementRange, outline: &Outline, pokes: &Pokes) -> u32 {
    let code = pokes
        .addresses
        .range(span)
        .flat_map(|(&at, _)| &outline.statements[at].code);
    crc32fast::hash(&code.copied().collect::<Vec<u8>>())
}

/// Plays one sound of a profile. `loaded` is about to run the program, with no key pressed.
pub fn sound(
    sound: &SoundProfile,
    outline: &Outline,
    loaded: &ProgramState,
    set_up: &SetUpProgram,
    model: &Tune,
) -> Option<BasicSound> {
    let lines = outline.lines(sound.lines.range())?;
    let hold = sound.hold.map_or(HOLD, Seconds);
    let first_of =
        |line: u16| Some(outline.statements[*outline.lines(line..=u16::MAX)?.start()].place);
    if sound.prepare.is_empty() {
        // Past the IF that guards the sound, if there is one.
        let poke = *set_up.pokes.range(lines.clone()).next()?;
        let routine = set_up
            .routines
            .iter()
            .rfind(|routine| routine.contains(&poke));
        let start = routine
            .map_or(poke, |routine| *routine.start())
            .max(*lines.start());
        return set_up.enter(&(start..=*lines.end()), hold);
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
    BasicSound::of(loaded.clone().after(steps)?, passage, hold, model)
}
