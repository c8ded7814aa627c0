//! Tells play code from all the other code that reaches the SID.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::call_sites::CallSites;
use super::probing::{self, PlayInputs, StartCandidate};
use super::sandbox::Sandbox;
use super::trial::Trial;
use super::weights::{
    BORROWERS, CALLER_CHANGES, FEWEST_CHANGES, FRAGMENT_DIVISOR, INNER_PLAY_LOSS,
    INSTRUCTION_SCORE, LENDERS, LIVELY_CHANGES, LONGEST_WRAPPER, RANKING_BUDGET, ROUNDS, SCATTER,
    SHORT_TRIAL, STRAY_DIVISOR,
};
use super::{Play, Start};
use crate::recipe::Registers;
use crate::time::Cycle;

/// Play code, with the start that shows it at its best.
pub struct PlayCandidate {
    pub play: Play,
    pub start: Option<Start>,
    pub trial: Trial,
    pub score: usize,
    /// Whether any trial of it has ended without a crash.
    pub has_survived: bool,
}

/// True play code runs more than any part of it does, and keeps the sound changing.
fn score(trial: &Trial) -> usize {
    let fewest_changes = if trial.play.sid_stores.len() < 2 {
        LIVELY_CHANGES
    } else {
        FEWEST_CHANGES
    };
    if trial.has_crashed || !trial.has_gate || trial.changes < fewest_changes {
        return 0;
    }
    let doubts = [
        trial.is_wild(),
        !trial.is_audible,
        trial.changes < LIVELY_CHANGES,
    ];
    // A stored copy of a driver strays into whatever now lies at its home.
    let clusters = trial
        .play
        .sorted_code()
        .chunk_by(|low, high| high - low < SCATTER);
    let largest = clusters.map(<[_]>::len).max().unwrap_or(0);
    (largest * INSTRUCTION_SCORE) >> doubts.into_iter().filter(|&doubt| doubt).count()
}

/// Tries each with the starts that are likely to wake it, and puts the best first.
pub fn rank(
    sandbox: &mut Sandbox,
    plays: &[Play],
    calls: &[StartCandidate],
    sites: &CallSites,
) -> Vec<PlayCandidate> {
    let deadline = sandbox.spent()
        + RANKING_BUDGET.min(Cycle(
            sandbox.budget.0.saturating_sub(sandbox.spent().0) / 3,
        ));
    let idle = |play: &Play| {
        let trial = sandbox.trial(None, play, SHORT_TRIAL);
        PlayCandidate {
            play: play.clone(),
            start: None,
            score: score(&trial),
            has_survived: !trial.has_crashed,
            trial,
        }
    };
    let mut candidates: Vec<_> = plays.iter().map(idle).collect();
    let starts: Vec<_> = candidates
        .iter()
        .map(|candidate| {
            let pokes = probing::pokes(sandbox, &candidate.trial, sites);
            likely_starts(candidate, calls.iter().chain(&pokes))
        })
        .collect();
    // Every candidate gets a few starts before any gets many.
    for round in ROUNDS {
        for (index, starts) in starts.iter().enumerate() {
            let PlayCandidate { play, score, .. } = &candidates[index];
            let is_fragment = |other: &PlayCandidate| other.score > *score && other.calls(play);
            if sandbox.is_over()
                || sandbox.spent() > deadline
                || round.start > 0 && candidates.iter().any(is_fragment)
            {
                continue;
            }
            for &start in starts.iter().take(round.end).skip(round.start) {
                candidates[index].try_start(sandbox, start);
            }
        }
    }
    candidates.sort_by_key(|candidate| Reverse(candidate.score));
    let best = candidates.iter().take(LENDERS);
    let lent: Vec<_> = best.filter_map(|candidate| candidate.start).collect();
    for candidate in candidates.iter_mut().take(BORROWERS) {
        if sandbox.spent() > deadline + Cycle(RANKING_BUDGET.0 / 2) {
            break;
        }
        lent.iter()
            .for_each(|&start| candidate.try_start(sandbox, start));
    }
    demote_fragments(sandbox, &mut candidates);
    demote_strays(&mut candidates);
    demote_inner(&mut candidates, sites);
    // Twice, for the caller of a caller.
    promote_callers(&mut candidates);
    promote_callers(&mut candidates);
    candidates.sort_by_key(|candidate| Reverse(candidate.score));
    candidates
}

impl PlayCandidate {
    /// Keeps the start if it is the best so far.
    fn try_start(&mut self, sandbox: &mut Sandbox, start: Start) {
        let trial = sandbox.trial(Some(start), &self.play, SHORT_TRIAL);
        self.has_survived |= !trial.has_crashed;
        if score(&trial) > self.score && !trial.starts_with_fragment() {
            (self.start, self.score, self.trial) = (Some(start), score(&trial), trial);
        }
    }

    fn calls(&self, other: &Play) -> bool {
        matches!(other, Play::Routine(address) if *other != self.play && self.trial.play.has_run(*address))
    }
}

/// A piece of a play routine counts on what the rest has left in the registers.
fn demote_fragments(sandbox: &mut Sandbox, candidates: &mut [PlayCandidate]) {
    for candidate in candidates
        .iter_mut()
        .filter(|candidate| candidate.score > 0 && !candidate.play.is_handler())
    {
        let registers = Registers { a: 1, x: 1, y: 1 };
        let trial = sandbox.trial_with(candidate.start, &candidate.play, SHORT_TRIAL, registers);
        if trial.has_crashed || trial.play.code != candidate.trial.play.code {
            candidate.score /= FRAGMENT_DIVISOR;
        }
    }
}

/// Code in the middle of a driver may lead into its play routine, and so run a little more than that.
fn demote_inner(candidates: &mut [PlayCandidate], sites: &CallSites) {
    for candidate in candidates {
        let mut routines = sites.disassembly.routines.iter();
        if routines.any(|one| one.is_inner && candidate.play == Play::Routine(one.code.address)) {
            candidate.score -= candidate.score / INNER_PLAY_LOSS;
        }
    }
}

/// Code that leaves for a distant place must be calling a play routine there.
fn demote_strays(candidates: &mut [PlayCandidate]) {
    let scores: HashMap<_, _> = candidates
        .iter()
        .map(|one| (one.play.address(), one.score))
        .collect();
    for candidate in candidates.iter_mut().filter(|one| !one.trial.has_moved) {
        let is_distant = |at: &&u16| at.abs_diff(candidate.play.address()) > SCATTER * 2;
        let run = &candidate.trial.play;
        let near = run.code.len() - run.code.iter().filter(is_distant).count();
        let is_rival = |at| {
            scores
                .get(at)
                .is_some_and(|score| score * 4 > candidate.score * 3)
        };
        let is_wrapper = near <= LONGEST_WRAPPER
            && run
                .code
                .iter()
                .filter(is_distant)
                .take(LONGEST_WRAPPER)
                .any(is_rival)
            && run.sid_stores.iter().all(|at| is_distant(&at));
        if near * 2 < run.code.len() && !is_wrapper {
            candidate.score /= STRAY_DIVISOR;
        }
    }
}

/// A caller may slow its routine down, and so be seen to run less of it.
fn promote_callers(candidates: &mut [PlayCandidate]) {
    let scores: Vec<_> = candidates
        .iter()
        .map(|one| (one.play.clone(), one.score))
        .collect();
    for caller in candidates
        .iter_mut()
        .filter(|one| one.trial.changes >= CALLER_CHANGES && !one.trial.is_wild())
    {
        let called = scores
            .iter()
            .filter(|(play, score)| *score < caller.score * 2 && caller.calls(play));
        caller.score = called
            .map(|(_, score)| score + 1)
            .fold(caller.score, usize::max);
    }
}

/// The starts that write what idle play code reads, less those that are part of it.
fn likely_starts<'a>(
    idle: &PlayCandidate,
    candidates: impl Iterator<Item = &'a StartCandidate>,
) -> Vec<Start> {
    let (inputs, mut seen) = (PlayInputs::of(&idle.trial), HashSet::new());
    let mut ranked = Vec::new();
    for candidate in candidates {
        // The third is much like the second, and the game's own come after it.
        let effects = candidate
            .effects
            .iter()
            .filter(|effects| effects.start.argument != 2);
        for effects in effects {
            let written = inputs.count_written(effects);
            let is_part = effects
                .trace
                .code
                .first()
                .is_some_and(|&at| idle.trial.play.has_run(at));
            if !is_part && written > 0 && seen.insert(effects.digest) {
                ranked.push(((candidate.is_inner, Reverse(written)), effects.start));
            }
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, start)| start).collect()
}
