//! Finds all that one play routine can play: its set-up, its starts and their numbers.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use super::Start;
use super::catalogue::{Catalogue, Verdict};
use super::cues::{self, Inputs, Starter};
use super::leads::{Lead, SCATTER};
use super::numbers::{add_numbers, add_other_start};
use super::survey::Head;
use super::take::{Cue, GLANCE, HEARING, LONGEST_START, Studio, Take};
use crate::recipe::Step;

/// So many starts compete to be the main one.
const RIVALS: usize = 8;
const MOST_SET_UPS: usize = 30;
const MOST_STARTS: usize = 40;
pub const FULL_VOLUME: Step = Step::Poke {
    address: 0xD418,
    value: 15,
};

pub struct Repertoire {
    pub set_up: Vec<Step>,
    pub catalogue: Catalogue,
}

/// What the search of one play routine begins with.
pub struct Brief<'a> {
    pub lead: &'a Lead,
    pub calls: &'a [Starter],
    /// Cues that are known to be real.
    pub trusted: &'a [Cue],
}

/// Tries the driver as it is and after its set-up routine, and keeps the better.
pub fn find(studio: &mut Studio, brief: &Brief) -> Repertoire {
    let play = brief.lead.play;
    let inputs = Inputs::of(&brief.lead.take);
    let mut heads: Vec<_> = (brief.calls.iter())
        .filter(|starter| {
            starter
                .effects
                .iter()
                .any(|it| inputs.count_written(it) > 0)
        })
        .map(|starter| Head {
            address: starter.start.address(),
            is_inner: starter.is_inner,
        })
        .collect();
    heads.dedup_by_key(|head| head.address);

    let is_busy = studio.take(None, play, GLANCE).ear.is_audible();
    let mark = studio.rig.mark();
    let mut best: Option<(usize, Vec<Step>, Catalogue, Vec<Starter>)> = None;
    let set_up = set_up(studio, brief, &inputs);
    for cue in [None].into_iter().chain(set_up.map(Some)) {
        let steps = cue.map_or(Vec::new(), |cue| vec![cue.step(), FULL_VOLUME]);
        let steps = apply(studio, steps);
        let control = studio.take(None, play, HEARING);
        let starters = promising(studio, &heads, &control, brief);
        let (worth, catalogue) = main_start(studio, &starters, &control, brief);
        // A tune that is already playing would be heard under the effects.
        let is_rid_of_it = |other: &Catalogue| {
            is_busy && worth > 0 && catalogue.entries.len() * 2 >= other.entries.len()
        };
        let is_needed = |other: &Catalogue| {
            worth > 0
                && other
                    .entries
                    .iter()
                    .zip(&catalogue.entries)
                    .any(|(a, b)| a.0 == b.0 && a.1.ear.print() != b.1.ear.print())
                && brief.trusted.is_empty()
        };
        if best.as_ref().is_none_or(|best| {
            worth > best.0 || is_rid_of_it(&best.2) || worth == best.0 && is_needed(&best.2)
        }) {
            best = Some((worth, steps, catalogue, starters));
        }
        studio.rig.rewind(mark);
    }
    let (_, set_up, mut catalogue, starters) = best.unwrap_or_default();
    let set_up = apply(studio, set_up);
    for starter in starters.iter().take(MOST_STARTS) {
        add_other_start(studio, starter, play, &mut catalogue);
    }
    if catalogue.entries.is_empty() {
        // It plays by itself, so a first call of it stands for the start.
        let cue = cues::plain_call(play);
        let take = studio.take(Some(cue), play, HEARING);
        if take.ear.changes > 8 && Catalogue::default().judge(&take, true) == Verdict::New {
            catalogue.add(cue, take);
        }
    }
    studio.rig.rewind(mark);
    Repertoire { set_up, catalogue }
}

/// Gives back the steps that were needed: the volume is left as a routine has set it.
fn apply(studio: &mut Studio, mut steps: Vec<Step>) -> Vec<Step> {
    steps.retain(|step| {
        (*step != FULL_VOLUME || studio.rig.chips.sid[24] & 15 == 0)
            && studio.rig.apply(step, LONGEST_START)
    });
    studio.rig.chips.struck = 0;
    studio.rig.take_trace();
    steps
}

/// The routine that resets the most of the driver, and leaves it silent.
fn set_up(studio: &mut Studio, brief: &Brief, inputs: &Inputs) -> Option<Cue> {
    let mut effects: Vec<_> = (brief.calls.iter())
        .filter_map(|starter| starter.effects.first())
        .filter(|effect| effect.cue.argument == 0)
        .filter(|effect| {
            let shared = effect
                .code
                .iter()
                .filter(|pc| brief.lead.take.play.code.contains(pc));
            inputs.count_written(effect) > 0 && shared.count() * 2 < effect.code.len()
        })
        .collect();
    effects.sort_by_cached_key(|effect| {
        let is_near = |pc: &u16| {
            brief
                .lead
                .take
                .play
                .sid_stores
                .iter()
                .any(|it| it.abs_diff(*pc) < SCATTER / 2)
        };
        Reverse((
            effect.code.iter().any(is_near),
            inputs.count_written(effect) + effect.sid_registers as usize,
            effect.code.len(),
        ))
    });
    effects.dedup_by_key(|effect| effect.print);
    effects
        .iter()
        .take(MOST_SET_UPS)
        .map(|effect| effect.cue)
        .find(|&cue| {
            let take = studio.take(Some(cue), brief.lead.play, GLANCE);
            !take.crashed && !take.ear.is_audible()
        })
}

/// The starts that make a sound of their own, the likeliest first.
fn promising(studio: &mut Studio, heads: &[Head], control: &Take, brief: &Brief) -> Vec<Starter> {
    let play = brief.lead.play;
    let inputs = Inputs::of(&brief.lead.take);
    let unasked = studio.take(None, play, GLANCE).ear.print();
    let mut starters = cues::calls(studio, heads);
    starters.extend(cues::requests(studio, control));
    let mut ranked = Vec::new();
    for starter in starters {
        let is_call = !matches!(starter.start, Start::Request { .. });
        let address = starter.start.address();
        let is_part_of_play = is_call && control.play.code.contains(&address);
        if is_part_of_play
            || studio.is_over()
            || starter
                .effects
                .iter()
                .any(|it| it.code.contains(&play) && it.code.len() < 3 + control.play.code.len())
        {
            continue;
        }
        let (mut prints, mut written, mut is_clean) = (BTreeSet::new(), 0, false);
        for effect in &starter.effects {
            let take = studio.take(Some(effect.cue), play, GLANCE);

            let is_own = take.ear.print() != unasked || inputs.count_written(effect) > 5;
            if !take.crashed
                && take.ear.is_audible()
                && take.ear.changes > 1
                && is_own
                && !take.starts_with_piece()
            {
                prints.insert(take.ear.print());
                is_clean |= take.wild_reads() <= 3;
                written = written.max(inputs.count_written(effect) * 2 + effect.code.len());
            }
        }
        let is_outside = !(is_call && brief.lead.take.play.code.contains(&address));
        if !prints.is_empty() {
            ranked.push((
                Reverse((
                    is_clean,
                    is_outside,
                    prints.len() > 1 || !starter.is_inner,
                    written,
                )),
                starter,
                prints,
            ));
        }
    }
    ranked.sort_by_key(|it| it.0);
    // Of starts that do the same, the first is the outermost.
    let mut seen = HashSet::new();
    ranked.retain(|it| it.2.len() < 2 || seen.insert(it.2.clone()));
    ranked.into_iter().map(|it| it.1).collect()
}

/// The catalogue of the start that gives the most, and its worth.
fn main_start(
    studio: &mut Studio,
    starters: &[Starter],
    control: &Take,
    brief: &Brief,
) -> (usize, Catalogue) {
    let play = brief.lead.play;
    let mut known = Catalogue::default();
    for &cue in brief.trusted {
        let take = studio.take(Some(cue), play, HEARING);
        if !take.crashed && take.ear.is_audible() && !known.has_heard(&take) && !studio.is_over() {
            known.add(cue, take);
        }
    }
    if !known.entries.is_empty() {
        return (
            known.worth() + usize::from(!control.ear.is_audible()),
            known,
        );
    }
    let mut best = (0, known.clone());
    let is_numbered = |starter: &&Starter| !matches!(starter.start, Start::Fixed { .. });
    let numbered = starters.iter().filter(is_numbered).take(RIVALS - 2);
    let rivals: HashSet<_> = numbered
        .chain(starters.iter().take(2))
        .map(|it| it.start)
        .collect();
    for starter in starters.iter().filter(|it| rivals.contains(&it.start)) {
        let mut catalogue = known.clone();
        add_numbers(studio, starter.start, play, &mut catalogue, false);
        // Any state that is disturbed sounds different, but only a real start reaches new data.
        let mut distinct = known.clone();
        for (cue, take) in &catalogue.entries {
            if distinct.entries.is_empty() || distinct.judge(take, true) == Verdict::New {
                distinct.add(*cue, take.clone());
            }
        }
        let worth = distinct.worth();
        // A routine that calls this one may do more to set each tune up.
        let outer = &best.1.entries;
        let is_inner = outer.len() > 1
            && !outer.iter().any(|(_, take)| take.moved)
            && outer
                .iter()
                .any(|(_, take)| take.start.code.contains(&starter.start.address()));
        if worth > best.0 * if is_inner { 3 } else { 1 } {
            let is_table = distinct.entries.len() > 1;
            best = (worth, if is_table { catalogue } else { distinct });
        }
    }
    best
}
