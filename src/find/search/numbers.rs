//! Finds every number that a start takes.

use std::collections::HashSet;

use super::Start;
use super::catalogue::{Catalogue, Verdict, has_wrapped, is_suspect};
use super::cues::Starter;
use super::take::{Cue, HEARING, Studio, Take};
use crate::album::Kind;

/// So many numbers in a row with nothing new end a table.
const LONGEST_GAP: u8 = 9;
const SHORT_GAP: u8 = 5;

/// A second entry, as for effects, is believed only if it reaches data that the first does not.
pub fn add_other_start(
    studio: &mut Studio,
    starter: &Starter,
    play: u16,
    catalogue: &mut Catalogue,
) {
    let address = starter.start.address();
    let is_used = catalogue
        .entries
        .iter()
        .any(|(cue, _)| cue.start == starter.start);
    let is_piece = catalogue.has_run(address) && !is_used;
    let fewest = match starter.start {
        Start::Fixed { .. } if is_piece || starter.is_inner => return,
        Start::Fixed { .. } => 1,
        Start::Call { .. } if is_used => 1,
        Start::Call { .. } => 2,
        Start::Request { .. } => 3,
    };
    // A call that moves memory may be bringing in another driver's tunes.
    let used: Vec<_> = catalogue
        .entries
        .iter()
        .map(|(cue, _)| cue.start.address())
        .collect();
    let is_foreign = |(_, take): &(Cue, Take)| {
        let is_import =
            take.moved && !used.is_empty() && !used.iter().any(|it| take.start.code.contains(it));
        let is_in_play = |pc: &&u16| {
            catalogue
                .entries
                .iter()
                .any(|(_, other)| other.play.code.contains(pc))
        };
        let is_handler = fewest == 1
            && !is_used
            && (is_suspect(take) || take.start.code.iter().filter(is_in_play).count() > 4);
        is_import || is_handler
    };
    let mut extended = catalogue.clone();
    add_numbers(studio, starter.start, play, &mut extended, true);
    let added = &extended.entries[catalogue.entries.len().min(extended.entries.len())..];
    if added.len() >= fewest && !added.iter().any(is_foreign) {
        *catalogue = extended;
    }
}

/// Counts up from 0 to the end of the start's table.
pub fn add_numbers(
    studio: &mut Studio,
    start: Start,
    play: u16,
    catalogue: &mut Catalogue,
    doubted: bool,
) {
    let last = if matches!(start, Start::Fixed { .. }) {
        0
    } else {
        u8::MAX
    };
    let mut found: Vec<u8> = Vec::new();
    let mut gap = 0;
    // Many tables begin at 1, so a 0 that is not plainly music is judged after the rest.
    let mut postponed = None;
    let mut repeats = HashSet::new();
    let first = catalogue.entries.len();
    for argument in 0..=last {
        let cue = Cue { start, argument };
        if catalogue.entries.iter().any(|entry| entry.0 == cue) {
            found.push(argument);
            gap = 0;
            continue;
        }
        // Where the argument is an offset into a table, those in between are bound to be wrong.
        let is_dense = found.windows(2).any(|pair| pair[0] + 1 == pair[1]);
        let is_hopeless = doubted && found.is_empty();
        if gap
            >= if is_dense || is_hopeless {
                SHORT_GAP
            } else {
                LONGEST_GAP
            }
            || studio.is_over()
        {
            break;
        }
        gap += 1;
        let take = studio.take(Some(cue), play, HEARING);
        if argument == 0
            && last > 0
            && has_wrapped(
                &take,
                &studio.take(Some(Cue { start, argument: 1 }), play, 2),
            )
        {
            continue;
        }
        if argument == 0 && last > 0 && (take.ear.kind() != Kind::Music || is_suspect(&take)) {
            postponed = Some((cue, take));
            continue;
        }
        let verdict = catalogue.judge(&take, doubted && found.len() < 3);
        match verdict {
            Verdict::New => {
                repeats.insert(take.ear.print());
                catalogue.add(cue, take);
                found.push(argument);
                gap = 0;
            }
            Verdict::Overrun | Verdict::Broken if is_dense => break,
            Verdict::Stale => gap += 2,
            // Another start may have been given only some of this one's numbers.
            Verdict::Empty if take.ear.is_audible() && repeats.insert(take.ear.print()) => gap = 0,
            _ => {}
        }
    }
    if let Some((cue, take)) = postponed {
        let is_bettered = is_suspect(&take)
            && catalogue.entries[first..]
                .iter()
                .any(|(_, take)| !is_suspect(take));
        if found.len() < 2 && !is_bettered {
            // With no table to go by, 0 is the likelier number.
            let later = catalogue.truncate(first);
            for (cue, take) in [(cue, take)].into_iter().chain(later) {
                if catalogue.judge(&take, doubted) == Verdict::New {
                    catalogue.add(cue, take);
                }
            }
        } else if take.wild_reads() == 0 && catalogue.judge(&take, doubted) == Verdict::New {
            catalogue.add(cue, take);
            catalogue.entries[first..].rotate_right(1);
        }
    }
}
