//! Tells the play routines from all the other code that reaches the SID.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::cues::{self, Inputs, Starter};
use super::survey::Head;
use super::take::{Cue, GLANCE, Studio, Take};
use crate::recipe::Registers;
use crate::time::Cycle;

/// Which of a routine's likely cues are tried in each round.
const ROUNDS: [Range<usize>; 3] = [0..4, 4..20, 20..90];

/// Code so far apart is not of one driver.
pub const SCATTER: u16 = 0xC00;

/// The instructions of a routine that only passes a call on.
const LONGEST_WRAPPER: usize = 16;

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
    // A stored copy of a driver strays into whatever now lies at its home.
    let mut code = take.play.code.clone();
    code.sort_unstable();
    let largest = code.chunk_by(|a, b| b - a < SCATTER).map(<[_]>::len).max();
    (largest.unwrap_or(0) * 8) >> doubts
}

/// The best first. `crashes` counts the routines that never survived a take.
pub fn find(
    studio: &mut Studio,
    plays: &[Head],
    calls: &[Starter],
    crashes: &mut usize,
) -> Vec<Lead> {
    let left = studio.budget.0.saturating_sub(studio.rig.spent().0);
    let last_call = studio.rig.spent() + Cycle(left / 3);
    let mut leads: Vec<Lead> = Vec::new();
    let mut controls = Vec::new();
    for head in plays {
        let take = studio.take(None, head.address, GLANCE);
        controls.push((Inputs::of(&take), take.clone()));
        leads.push(Lead {
            play: head.address,
            cue: None,
            score: score(&take),
            take,
        });
    }
    let mut survivors: HashSet<_> = leads
        .iter()
        .filter(|lead| !lead.take.crashed)
        .map(|lead| lead.play)
        .collect();
    // Every routine gets a few cues before any gets many.
    for round in ROUNDS {
        for (index, (inputs, control)) in controls.iter().enumerate() {
            let play = plays[index].address;
            let is_piece = leads
                .iter()
                .any(|lead| lead.score > leads[index].score && lead.take.play.code.contains(&play));
            if studio.is_over() || studio.rig.spent() > last_call || is_piece && round.start > 0 {
                continue;
            }
            let requests = cues::requests(studio, control);
            let cues = likely_cues(control, inputs, calls, &requests, play);
            for &cue in cues.iter().take(round.end).skip(round.start) {
                if leads[index].try_cue(studio, cue) {
                    survivors.insert(play);
                }
            }
        }
    }
    *crashes = plays.len() - survivors.len().min(plays.len());
    leads.sort_by_key(|lead| Reverse(lead.score));
    compare_fairly(studio, &mut leads);
    leads.retain(|lead| lead.score > 0);
    leads
}

impl Lead {
    /// Keeps the cue if it is the best so far, and says whether the routine survived it.
    fn try_cue(&mut self, studio: &mut Studio, cue: Cue) -> bool {
        let take = studio.take(Some(cue), self.play, GLANCE);
        let survived = !take.crashed;
        if score(&take) > self.score && !take.starts_with_piece() {
            (self.cue, self.score, self.take) = (Some(cue), score(&take), take);
        }
        survived
    }
}

/// Lets the leading routines try each other's cues.
fn compare_fairly(studio: &mut Studio, leads: &mut [Lead]) {
    let cues: Vec<_> = leads.iter().take(4).filter_map(|lead| lead.cue).collect();
    for lead in leads.iter_mut().take(30) {
        for &cue in &cues {
            lead.try_cue(studio, cue);
        }
    }
    // A piece of a play routine counts on what the rest has left in the registers.
    for lead in leads.iter_mut().filter(|lead| lead.score > 0) {
        let take = studio.take_with(lead.cue, lead.play, GLANCE, Registers { a: 1, x: 1, y: 1 });
        if take.crashed || take.play.code != lead.take.play.code {
            lead.score /= 3;
        }
    }
    // One that leaves for distant code must be calling a play routine there.
    let scores: HashMap<_, _> = leads.iter().map(|lead| (lead.play, lead.score)).collect();
    for lead in leads.iter_mut().filter(|lead| !lead.take.moved) {
        let is_distant = |pc: &&u16| pc.abs_diff(lead.play) > SCATTER * 2;
        let code = &lead.take.play.code;
        let near = code.len() - code.iter().filter(is_distant).count();
        let is_lead = |pc| {
            scores
                .get(pc)
                .is_some_and(|score| score * 4 > lead.score * 3)
        };
        let is_wrapper = near <= LONGEST_WRAPPER
            && code
                .iter()
                .filter(is_distant)
                .take(LONGEST_WRAPPER)
                .any(is_lead)
            && lead.take.play.sid_stores.iter().all(|pc| is_distant(&pc));
        if near * 2 < code.len() && !is_wrapper {
            lead.score /= 2;
        }
    }
    // A caller may slow its routine down, and so be seen to run less of it.
    for _ in 0..2 {
        let scores: Vec<_> = leads.iter().map(|lead| (lead.play, lead.score)).collect();
        for lead in leads
            .iter_mut()
            .filter(|lead| lead.take.ear.changes > 5 && lead.take.wild_reads() <= 3)
        {
            let is_called = |it: &&(u16, usize)| {
                it.0 != lead.play && it.1 < lead.score * 2 && lead.take.play.code.contains(&it.0)
            };
            lead.score = scores
                .iter()
                .filter(is_called)
                .map(|it| it.1 + 1)
                .fold(lead.score, usize::max);
        }
    }
    leads.sort_by_key(|lead| Reverse(lead.score));
}

/// The cues that write what the routine reads, less those that are part of it.
fn likely_cues(
    control: &Take,
    inputs: &Inputs,
    calls: &[Starter],
    requests: &[Starter],
    play: u16,
) -> Vec<Cue> {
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
    effects.sort_by_cached_key(|(is_inner, effect)| {
        (*is_inner, Reverse(inputs.count_written(effect)))
    });
    effects.iter().map(|(_, effect)| effect.cue).collect()
}
