//! Finds all that one piece of play code can play: its set-up, its starts and their numbers.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use super::disassembly::Routine;
use super::numbers::Counter;
use super::plays::{PlayCandidate, SCATTER};
use super::probing::{self, PlayInputs, StartCandidate};
use super::sandbox::{FULL_VOLUME, LONG_TRIAL, SHORT_TRIAL, SideEffects};
use super::trial::Trial;
use super::tune_table::{TableEntry, Trust, TuneTable};
use super::weights::WEIGHTS;
use super::{Snippet, Start, StartMethod};
use crate::recipe::Step;
use crate::time::Cycle;

/// So many starts compete to be the main one.
const RIVALS: usize = 8;
/// What they may cost once one has given a tune, unless the game calls them.
const RIVALS_BUDGET: Cycle = Cycle(25_000_000);
const MOST_SET_UPS: usize = 30;
const MOST_STARTS: usize = 40;
const MOST_UNUSED_STARTS: usize = 3;
/// So many tunes of each rival are compared.
const SAMPLE: usize = 8;
const MOST_SNIPPETS: usize = 150;

/// A driver's tunes, and the steps that make it ready for them.
#[derive(Default)]
pub struct TuneSet {
    pub set_up: Vec<Step>,
    pub table: TuneTable,
    worth: usize,
    candidates: Vec<StartCandidate>,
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
}

impl DriverSearch<'_, '_> {
    /// Tries the driver as it is and after its set-up routine, and keeps the better.
    pub fn run(&mut self) -> TuneSet {
        let (routines, snippets) = self.entries();
        let is_playing = self.trial(None, SHORT_TRIAL).is_audible;
        let before = self.counter.sandbox.savepoint();
        let reset = self.reset_routine();
        self.counter.most = SAMPLE;
        let with_reset = reset
            .map(|reset| self.first_tunes(vec![reset.step(), FULL_VOLUME], &routines, &snippets));
        self.counter.sandbox.restore(&before);
        // With so many tunes after the reset, trying without it could not change the choice.
        let is_settled = is_playing
            && with_reset
                .as_ref()
                .is_some_and(|set| set.table.entries.len() >= SAMPLE);
        let mut best = match is_settled {
            true => TuneSet::default(),
            false => self.first_tunes(Vec::new(), &routines, &snippets),
        };
        if let Some(other) = with_reset {
            let (old, new) = (&best.table.entries, &other.table.entries);
            // A tune that is already playing would be heard under the effects.
            let is_rid_of_it = is_playing && other.worth > 0 && new.len() * 2 >= old.len();
            let differs = |(old, new): (&TableEntry, &TableEntry)| {
                old.start == new.start && old.trial.digest != new.trial.digest
            };
            let is_needed = self.watched.is_empty() && old.iter().zip(new).any(differs);
            if other.worth > best.worth || is_rid_of_it || other.worth == best.worth && is_needed {
                best = other;
            }
        }
        self.counter.sandbox.restore(&before);
        best.set_up = self.counter.sandbox.set_up(best.set_up);
        self.counter.most = usize::MAX;
        self.finish_main_start(&mut best.table);
        if is_playing && best.set_up.is_empty() {
            self.doubt_disturbances(&mut best.table);
        }
        let (used, unused): (Vec<_>, Vec<_>) = best
            .candidates
            .iter()
            .partition(|one| self.is_used(one.method, &best.table));
        for candidate in used.into_iter().take(MOST_STARTS) {
            self.add_other_start(candidate, &mut best.table, Trust::Other);
        }
        for candidate in unused.into_iter().take(MOST_UNUSED_STARTS) {
            self.add_other_start(candidate, &mut best.table, Trust::Unused);
        }
        if best.table.entries.is_empty() && !self.counter.play.is_handler() {
            // It plays by itself, so a first call of it stands for the start.
            let start = Start::plain(Snippet::routine(self.counter.play.entry()));
            let entry = self.counter.entry(start, Trust::Other);
            if entry.trial.changes > 8 {
                best.table.offer(entry).ok();
            }
        }
        self.counter.sandbox.restore(&before);
        best
    }

    /// Where music is playing, much of a driver's own code can send it elsewhere in its tune. So a
    /// main start that the game does not use is not believed beside one that it does.
    fn doubt_disturbances(&self, table: &mut TuneTable) {
        let Some(main) = table.entries.first().map(|entry| entry.start.method) else {
            return;
        };
        let is_games = |entry: &TableEntry| {
            entry.start.method != main && entry.trust == Trust::Game && entry.trial.is_music()
        };
        let is_watched = self
            .watched
            .iter()
            .any(|start| start.method.address() == main.address());
        if !is_watched && !self.is_used(main, table) && table.entries.iter().any(is_games) {
            let own = table
                .entries
                .iter_mut()
                .filter(|entry| entry.start.method == main);
            own.for_each(|entry| entry.trust = Trust::Unused);
        }
    }

    /// Counts on from the tunes by which the main start was chosen, and keeps its tunes first.
    fn finish_main_start(&mut self, table: &mut TuneTable) {
        let Some(method) = table.entries.first().map(|entry| entry.start.method) else {
            return;
        };
        let own = table
            .entries
            .iter()
            .filter(|entry| entry.start.method == method)
            .count();
        if own >= SAMPLE {
            let others = table.truncate(own);
            self.counter.add_numbers(method, table, Trust::Main);
            table.entries.sort_by_key(|entry| entry.start.argument);
            others
                .into_iter()
                .for_each(|entry| table.offer(entry).unwrap_or(()));
        }
    }

    pub fn trial(&mut self, start: Option<Start>, calls: u32) -> Trial {
        self.counter.sandbox.trial(start, self.counter.play, calls)
    }

    /// The routine that resets the most of the driver, and leaves it silent.
    fn reset_routine(&mut self) -> Option<Start> {
        let run = &self.candidate.trial.play;
        let is_reset = |effects: &&SideEffects| {
            let code = &effects.footprint.code;
            effects.start.argument == 0
                && self.inputs.count_written(effects) > 0
                && run.shared_with(code) * 2 < code.len()
        };
        let firsts = self.calls.iter().filter_map(|call| call.effects.first());
        let mut resets: Vec<_> = firsts.filter(is_reset).collect();
        resets.sort_by_cached_key(|effects| {
            let is_near = |at: &u16| {
                run.sid_stores
                    .iter()
                    .any(|store| store.abs_diff(*at) < SCATTER / 2)
            };
            let written = self.inputs.count_written(effects) + effects.sid_registers;
            let code = &effects.footprint.code;
            Reverse((code.iter().any(is_near), (written, code.len())))
        });
        resets.dedup_by_key(|effects| effects.digest);
        let mut starts = resets
            .iter()
            .take(MOST_SET_UPS)
            .map(|effects| effects.start);
        starts.find(|&start| {
            let trial = self.trial(Some(start), SHORT_TRIAL);
            !trial.has_crashed && !trial.is_audible
        })
    }

    /// The tunes of the main start and of the game's own calls, after a set-up that is left in force.
    fn first_tunes(
        &mut self,
        set_up: Vec<Step>,
        routines: &[Routine],
        snippets: &[Snippet],
    ) -> TuneSet {
        let set_up = self.counter.sandbox.set_up(set_up);
        let idle = self.trial(None, LONG_TRIAL);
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
        let mut candidates = probing::calls(sandbox, routines, sites);
        // A stretch of a routine that takes a number is no start of its own.
        let is_inside = |snippet: &StartCandidate| {
            let routines = candidates
                .iter()
                .filter(|routine| !routine.method.is_fixed());
            let mut runs = routines.flat_map(|routine| &routine.effects);
            runs.any(|effects| effects.footprint.has_run(snippet.method.address()))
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

    /// The worth of the start that gives the most, and its table.
    fn main_start(&mut self, candidates: &[StartCandidate], idle: &Trial) -> (usize, TuneTable) {
        let mut watched = TuneTable::default();
        for &start in self.watched {
            let entry = self.counter.entry(start, Trust::Game);
            if entry.trial.sounds()
                && watched
                    .entries
                    .iter()
                    .all(|old| old.trial.digest != entry.trial.digest)
            {
                watched.add(entry);
            }
        }
        // A call with 0 in every register may take its number in any of them.
        for entry in watched
            .entries
            .iter_mut()
            .filter(|entry| entry.start.argument == 0 && !entry.start.method.is_fixed())
        {
            let address = entry.start.method.address();
            let mut methods = candidates.iter().map(|candidate| candidate.method);
            let is_it = |method: &StartMethod| matches!(method, StartMethod::Numbered { code, .. } if *code == Snippet::routine(address));
            if !methods.clone().any(|method| method == entry.start.method) {
                entry.start.method = methods.find(is_it).unwrap_or(entry.start.method);
            }
        }
        if let Some(method) = watched.entries.first().map(|entry| entry.start.method) {
            if !method.is_fixed() && !self.takes_pointer(method) {
                self.counter.add_numbers(method, &mut watched, Trust::Other);
                watched
                    .entries
                    .sort_by_key(|entry| (entry.start.method != method, entry.start.argument));
            }
            return (watched.worth() + usize::from(!idle.is_audible), watched);
        }
        // A snippet is the main start only where no routine takes a number.
        let is_numbered = |method: StartMethod, is_routine: bool| matches!(method, StartMethod::Numbered { code, .. } if code.until.is_none() == is_routine);
        let all = || candidates.iter().map(|candidate| candidate.method);
        let has_routine = all().any(|method| is_numbered(method, true));
        let methods = || all().filter(|&method| !(has_routine && is_numbered(method, false)));
        let is_called =
            |method: &StartMethod| self.has_callers && self.is_used(*method, &TuneTable::default());
        let called: Vec<_> = methods().filter(is_called).take(RIVALS / 2).collect();
        let numbered = methods()
            .filter(|method| !method.is_fixed())
            .take(RIVALS - 2 - called.len());
        let rivals: HashSet<_> = numbered
            .chain(methods().take(2))
            .chain(called.iter().copied())
            .collect();
        let deadline = self.counter.sandbox.spent() + RIVALS_BUDGET;
        let (mut best_score, mut best_worth, mut best) = (0, 0, TuneTable::default());
        for method in candidates
            .iter()
            .map(|one| one.method)
            .filter(|one| rivals.contains(one))
        {
            if self.counter.sandbox.spent() > deadline
                && !best.entries.is_empty()
                && !called.contains(&method)
            {
                continue;
            }
            let mut table = TuneTable::default();
            self.counter.add_numbers(method, &mut table, Trust::Main);
            // Any state that is disturbed sounds different, but only a real start reaches new data.
            let mut distinct = TuneTable::default();
            for entry in &table.entries {
                if distinct.entries.is_empty() || distinct.judge(&entry.trial, Trust::Other).is_ok()
                {
                    distinct.add(entry.clone());
                }
            }
            let score = distinct.worth()
                * if called.contains(&method) {
                    WEIGHTS.called_factor
                } else {
                    1
                };
            // A routine that calls this one may do more to set each tune up.
            let is_inner = best.entries.len() > 1
                && !best.entries.iter().any(|entry| entry.trial.has_moved)
                && best
                    .entries
                    .iter()
                    .any(|entry| entry.trial.start.has_run(method.address()));
            if score > best_score * if is_inner { WEIGHTS.inner_factor } else { 1 } {
                (best_score, best_worth) = (score, distinct.worth());
                best = if distinct.entries.len() > 1 {
                    table
                } else {
                    distinct
                };
            }
        }
        (best_worth, best)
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
            if is_own && entry.trial.changes > 1 && !entry.trial.is_suspect() {
                table.offer(entry).ok();
            }
        }
    }

    /// A second start, as for effects, is believed only if it reaches data that the first does not.
    fn add_other_start(&mut self, candidate: &StartCandidate, table: &mut TuneTable, trust: Trust) {
        let (method, is_used) = (candidate.method, table.uses(candidate.method));
        let fewest = match method {
            _ if is_used => return,
            StartMethod::Fixed { .. } if table.has_run(method.address()) || candidate.is_inner => {
                return;
            }
            StartMethod::Fixed { .. } => 1,
            StartMethod::Numbered { .. } => 2,
            StartMethod::Poke { .. } => 3,
        };
        let is_foreign = |TableEntry { trial, .. }: &TableEntry| {
            // A call that moves memory may be bringing in another driver's tunes.
            let mut used = table
                .entries
                .iter()
                .map(|entry| entry.start.method.address());
            let is_import = trial.has_moved
                && !table.entries.is_empty()
                && !used.any(|at| trial.start.has_run(at));
            let in_play = trial
                .start
                .code
                .iter()
                .filter(|&&at| table.is_in_play_code(at));
            is_import || method.is_fixed() && (trial.is_suspect() || in_play.count() > 4)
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
