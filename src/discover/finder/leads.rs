//! Tells the play routines from all the other code that reaches the SID.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::cues::{self, Inputs, Starter};
use super::survey::Head;
use super::take::{Cue, Studio, Take};
use crate::time::Cycle;

pub const GLANCE: u32 = 40;
/// After so many cycles, what is part of a lead is only tried with the cues that have worked.
const THOROUGH_SPELL: Cycle = Cycle(12_000_000);
const MOST_CUES: usize = 90;

/// A play routine, at its best.
pub struct Lead {
    pub play: u16,
    pub cue: Option<Cue>,
    pub take: Take,
    score: usize,
}

/// A true play routine runs more code than any part of it does, and keeps the sound changing.
fn score(take: &Take) -> usize {
    if take.crashed
        || !take.ear.gated
        || take.ear.changes < 2
        || take.play.sid_stores.len() < 2 && take.ear.changes < 4
    {
        return 0;
    }
    let doubts = usize::from(take.wild_reads() > 3)
        + usize::from(!take.ear.is_audible())
        + usize::from(take.ear.changes < 4);
    (take.play.code.len() * 8) >> doubts
}

/// The best first. `crashes` counts the routines that never survived a take.
pub fn find(
    studio: &mut Studio,
    plays: &[Head],
    calls: &[Starter],
    crashes: &mut usize,
) -> Vec<Lead> {
    let thorough_until = studio.rig.spent() + THOROUGH_SPELL;
    let last_call =
        studio.rig.spent() + Cycle(studio.budget.0.saturating_sub(studio.rig.spent().0) / 2);
    let mut leads: Vec<Lead> = Vec::new();
    for head in plays {
        if studio.is_over() || studio.rig.spent() > last_call {
            break;
        }
        let control = studio.take(None, head.address, GLANCE);
        let related: Vec<_> = (leads.iter())
            .filter(|lead| lead.take.play.code.contains(&head.address))
            .collect();
        let cues: Vec<_> =
            if related.is_empty() || !head.is_inner && studio.rig.spent() < thorough_until {
                let requests = cues::requests(studio, &control);
                let known = leads.iter().take(3).filter_map(|lead| lead.cue);
                known
                    .chain(likely_cues(&control, calls, &requests, head.address))
                    .collect()
            } else {
                related.iter().take(2).filter_map(|lead| lead.cue).collect()
            };
        let mut survived = !control.crashed;
        let mut best = Lead {
            play: head.address,
            cue: None,
            score: score(&control),
            take: control,
        };
        for cue in cues {
            let take = studio.take(Some(cue), head.address, GLANCE);
            survived |= !take.crashed;
            if score(&take) > best.score {
                best = Lead {
                    cue: Some(cue),
                    score: score(&take),
                    take,
                    ..best
                };
            }
            if studio.is_over() {
                break;
            }
        }
        *crashes += usize::from(!survived);
        if best.score > 0 {
            leads.push(best);
            leads.sort_by_key(|lead| Reverse(lead.score));
        }
    }
    compare_fairly(studio, &mut leads);
    leads
}

/// Lets the leading routines try each other's cues.
fn compare_fairly(studio: &mut Studio, leads: &mut [Lead]) {
    let cues: Vec<_> = leads.iter().take(4).filter_map(|lead| lead.cue).collect();
    for lead in leads.iter_mut().take(12) {
        for &cue in &cues {
            let take = studio.take(Some(cue), lead.play, GLANCE);
            if score(&take) > lead.score {
                *lead = Lead {
                    play: lead.play,
                    cue: Some(cue),
                    score: score(&take),
                    take,
                };
            }
        }
    }
    leads.sort_by_key(|lead| Reverse(lead.score));
}

/// The cues that write what the routine reads, less those that are part of it.
fn likely_cues(control: &Take, calls: &[Starter], requests: &[Starter], play: u16) -> Vec<Cue> {
    let inputs = Inputs::of(control);
    let mut seen = HashSet::new();
    let mut effects: Vec<_> = (calls.iter().chain(requests))
        .flat_map(|starter| {
            starter
                .effects
                .iter()
                .take(2)
                .map(|effect| (starter.is_inner, effect))
        })
        .filter(|(_, effect)| {
            effect
                .code
                .first()
                .is_none_or(|head| *head != play && !control.play.code.contains(head))
        })
        .filter(|(_, effect)| inputs.count_written(effect) > 0 && seen.insert(effect.print))
        .collect();
    effects.sort_by_key(|(is_inner, _)| *is_inner);
    effects
        .iter()
        .take(MOST_CUES)
        .map(|(_, effect)| effect.cue)
        .collect()
}
