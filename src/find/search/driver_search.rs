//! Finds all that one piece of play code can play: its set-up, its starts and their numbers.

use std::collections::{BTreeSet, HashSet};

use super::disassembly::Routine;
use super::numbers::Counter;
use super::plays::PlayCandidate;
use super::probing::{self, PlayInputs, StartCandidate};
use super::trial::Trial;
use super::tune_table::{TableEntry, Trust, TuneTable};
use super::weights::{
    COMPARED_TUNES, FEWEST_CALLED, FEWEST_CHANGES, FEWEST_POKED, LEAST_UNASKED_CHANGES, LONG_TRIAL,
    MOST_SHARED_CODE, MOST_SNIPPETS, MOST_STARTS, MOST_UNUSED_STARTS, SHORT_TRIAL,
};
use super::{Snippet, Start, StartMethod};
use crate::recipe::Step;

/// A driver's tunes, and the steps that make it ready for them.
#[derive(Default)]
pub struct TuneSet {
    pub set_up: Vec<Step>,
    pub table: TuneTable,
    pub worth: usize,
    pub candidates: Vec<StartCandidate>,
}

pub struct DriverSearch<'a, 'b> {
    pub counter: Counter<'a, 'b>,
    pub candidate: &'a PlayCandidate,
    pub calls: &'a [StartCandidate],
    /// The starts that a running program was seen to use.
    pub watched: &'a [Start],
    pub inputs: PlayInputs,
    /// Whether the game is in memory, so that a real start has a caller.
    pub has_callers: bool,
    /// The instructions that the play code may come to.
    pub play_reach: BTreeSet<u16>,
    /// Those that it may come to through a table of its commands.
    pub command_reach: BTreeSet<u16>,
}

impl DriverSearch<'_, '_> {
    /// The driver's tunes, and then any that it plays only in another mode.
    pub fn run(&mut self) -> Vec<TuneSet> {
        let before = self.counter.sandbox.savepoint();
        let is_playing = self.trial(None, SHORT_TRIAL).is_audible;
        self.counter.most = COMPARED_TUNES;
        let mut best = self.best_set_up(is_playing);
        best.set_up = self.counter.sandbox.set_up(best.set_up);
        self.counter.most = usize::MAX;
        self.finish_main_start(&mut best.table);
        if is_playing && best.set_up.is_empty() {
            self.doubt_disturbances(&mut best.table);
        }
        self.add_other_starts(&best.candidates, &mut best.table);
        if best.table.entries.is_empty() && !self.counter.play.is_handler() {
            // It plays by itself, so a first call of it stands for the start.
            let start = Start::plain(Snippet::routine(self.counter.play.entry()));
            let entry = self.counter.entry(start, Trust::Other);
            if entry.trial.changes > LEAST_UNASKED_CHANGES {
                best.table.offer(entry).ok();
            }
        }
        let other = self.other_mode(&best);
        self.counter.sandbox.restore(&before);
        [best].into_iter().chain(other).collect()
    }

    pub fn trial(&mut self, start: Option<Start>, calls: u32) -> Trial {
        self.counter.sandbox.trial(start, self.counter.play, calls)
    }

    /// The tunes of the main start and of the game's own calls, after a set-up that is left in force.
    pub fn first_tunes(&mut self, set_up: Vec<Step>) -> TuneSet {
        let set_up = self.counter.sandbox.set_up(set_up);
        let idle = self.trial(None, LONG_TRIAL);
        // A tune writes some of these bytes before it reads them, and so hides them.
        self.inputs.add(&idle);
        let (routines, snippets) = self.entries();
        let Counter { sandbox, sites, .. } = &mut self.counter;
        let snippets: Vec<_> = snippets
            .iter()
            .map(|&code| Routine {
                code,
                is_inner: false,
                is_far: false,
            })
            .collect();
        let (fixed, numbered): (Vec<_>, Vec<_>) = probing::calls(sandbox, &snippets, sites)
            .into_iter()
            .partition(|call| call.method.is_fixed());
        let mut candidates = probing::calls(sandbox, &routines, sites);
        // A stretch of a routine that takes a number is no start of its own.
        let is_inside = |snippet: &StartCandidate| {
            let routines = candidates
                .iter()
                .filter(|routine| !routine.method.is_fixed());
            let mut runs = routines.flat_map(|routine| &routine.effects);
            runs.any(|effects| effects.trace.has_run(snippet.method.address()))
        };
        let numbered: Vec<_> = numbered
            .into_iter()
            .filter(|snippet| !is_inside(snippet))
            .collect();
        candidates.extend(probing::pokes(sandbox, &idle, sites));
        candidates.extend(numbered);
        candidates.retain(|candidate| !self.takes_pointer(candidate.method));
        let candidates = self.promising(candidates, &idle);
        let (mut worth, mut table) = self.main_start(&candidates, &idle);
        let before = table.worth();
        self.add_snippets(&fixed, &mut table, &idle);
        worth += table.worth() - before;
        TuneSet {
            set_up,
            table,
            worth,
            candidates,
        }
    }

    /// Adds what the game's own code starts with constants.
    fn add_snippets(&mut self, snippets: &[StartCandidate], table: &mut TuneTable, idle: &Trial) {
        let mut seen = HashSet::new();
        let distinct = snippets
            .iter()
            .flat_map(|one| &one.effects)
            .filter(|one| seen.insert(one.digest));
        let unasked = self.trial(None, SHORT_TRIAL).digest;
        let mut background = TuneTable::default();
        if idle.is_audible {
            let start = Start::plain(Snippet::routine(self.counter.play.address()));
            background.add(TableEntry {
                start,
                trial: idle.clone().into(),
                trust: Trust::Game,
            });
        }
        for effects in distinct.take(MOST_SNIPPETS) {
            let address = effects.start.method.address();
            // What the driver does for itself is no request.
            if table.has_run(address)
                || self.is_in_driver(address, table)
                || self.counter.sandbox.is_over()
            {
                continue;
            }
            if idle.is_audible && self.trial(Some(effects.start), SHORT_TRIAL).digest == unasked {
                continue;
            }
            let trust = if self.has_callers {
                Trust::Game
            } else {
                Trust::Other
            };
            let entry = self.counter.entry(effects.start, trust);
            let is_own = !idle.is_audible || background.judge(&entry.trial, Trust::Other).is_ok();
            if is_own && entry.trial.changes >= FEWEST_CHANGES && !entry.trial.is_suspect() {
                table.offer(entry).ok();
            }
        }
    }

    pub fn add_other_starts(&mut self, candidates: &[StartCandidate], table: &mut TuneTable) {
        let (used, unused): (Vec<_>, Vec<_>) = candidates
            .iter()
            .partition(|one| self.is_used(one.method, table));
        for candidate in used.into_iter().take(MOST_STARTS) {
            self.add_other_start(candidate, table, Trust::Other);
        }
        for candidate in unused.into_iter().take(MOST_UNUSED_STARTS) {
            self.add_other_start(candidate, table, Trust::Unused);
        }
    }

    /// A second start, as for effects, is believed only if it reaches data that the first does not.
    fn add_other_start(&mut self, candidate: &StartCandidate, table: &mut TuneTable, trust: Trust) {
        let (method, sites) = (candidate.method, self.counter.sites);
        let is_entered =
            !sites.users(method).is_empty() || sites.disassembly.labels.contains(&method.address());
        let fewest = match method {
            _ if table.uses(method) => return,
            StartMethod::Fixed { .. } if table.has_run(method.address()) || candidate.is_inner => {
                return;
            }
            StartMethod::Fixed { .. } => 1,
            // The middle of a known start, which leaves out some of its work.
            StartMethod::Numbered { code, .. }
                if code.until.is_none() && table.has_run(code.address) && !is_entered =>
            {
                return;
            }
            StartMethod::Numbered { .. } => FEWEST_CALLED,
            StartMethod::Poke { .. } => FEWEST_POKED,
        };
        let is_foreign = |TableEntry { trial, .. }: &TableEntry| {
            // A call that moves memory may be bringing in another driver's tunes.
            let mut used = table
                .entries
                .iter()
                .map(|entry| entry.start.method.address());
            let is_import = trial.has_moved
                && table.entries.iter().any(|entry| entry.trial.is_music())
                && !used.any(|at| trial.start.has_run(at));
            let in_play = trial
                .start
                .code
                .iter()
                .filter(|&&at| table.is_in_play_code(at));
            is_import
                || method.is_fixed() && (trial.is_suspect() || in_play.count() > MOST_SHARED_CODE)
        };
        let mut extended = table.clone();
        self.counter.add_numbers(method, &mut extended, trust);
        let added = &extended.entries[table.entries.len().min(extended.entries.len())..];
        // With no game in memory, the one call to a start may be the main start's own.
        let is_called = self.has_callers && added.iter().any(|entry| entry.trust == Trust::Game);
        if (added.len() >= fewest || is_called) && !added.iter().any(is_foreign) {
            *table = extended;
        }
    }
}
