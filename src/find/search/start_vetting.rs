//! Narrows a driver's possible starts down to those that are worth counting.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use super::disassembly::Routine;
use super::driver_search::DriverSearch;
use super::probing::StartCandidate;
use super::sandbox::SideEffects;
use super::tracer::Addressing;
use super::trial::Trial;
use super::tune_table::TuneTable;
use super::weights::{
    DRIVERS_OWN, FEWEST_CHANGES, JUMP_TABLE, LONGEST_HEADER, RESTART_WRITES, SCATTER, SHORT_TRIAL,
    VETTING_BUDGET,
};
use super::{Snippet, StartMethod};
use crate::recipe::Registers;

/// How promising a start is. The greatest is tried first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Promise {
    is_clean: bool,
    is_outside_play: bool,
    is_whole: bool,
    work: usize,
}

impl DriverSearch<'_, '_> {
    /// The routines that write what the play code reads, and the game's code that leads to them.
    pub fn entries(&self) -> (Vec<Routine>, Vec<Snippet>) {
        let writing: Vec<_> = self
            .calls
            .iter()
            .filter(|call| call.writes_to(&self.inputs))
            .collect();
        let mut routines: Vec<_> = writing
            .iter()
            .map(|call| Routine {
                code: Snippet::routine(call.method.address()),
                is_inner: call.is_inner,
                is_far: false,
            })
            .collect();
        routines.dedup_by_key(|routine| routine.code);

        let run = &self.candidate.trial.play;
        let is_near = |&at: &u16| self.is_near_driver(at, SCATTER * 2);
        let in_driver = writing.iter().filter(|call| {
            call.effects
                .iter()
                .any(|effects| effects.trace.code.iter().any(is_near))
        });
        let entries: HashSet<_> = in_driver.map(|call| call.method.address()).collect();
        let is_entry = |address| entries.contains(&address) && !run.has_run(address);
        // With no game in memory, the code that stores to a driver's variables is its own.
        let is_variable = |address| self.has_callers && self.inputs.contains(address);
        let mut snippets = self.counter.sites.snippets(is_entry, is_variable);
        snippets.retain(|snippet| !run.has_run(snippet.address));
        (routines, snippets)
    }

    /// Whether the game gives this routine a pointer, so that counting one register is useless.
    pub fn takes_pointer(&mut self, method: StartMethod) -> bool {
        let StartMethod::Numbered {
            code:
                code @ Snippet {
                    address,
                    until: None,
                },
            ..
        } = method
        else {
            return false;
        };
        let sets: Vec<_> = self.counter.sites.register_sets(address).take(2).collect();
        sets.into_iter().any(|registers @ Registers { a, x, y }| {
            let trial = self.trial(Some(StartMethod::Fixed { code, registers }.with(0)), 2);
            let pointers = [[a, x], [x, a], [a, y], [y, a], [x, y], [y, x]].map(u16::from_le_bytes);
            let mut fetched = trial
                .data()
                .filter(|read| read.addressing != Addressing::Direct);
            fetched.any(|read| {
                let is_behind = |&pointer: &u16| {
                    pointer > 0xFF && read.address.wrapping_sub(pointer) < LONGEST_HEADER
                };
                pointers.iter().any(is_behind)
                    && (read.addressing == Addressing::Pointer || pointers.contains(&read.through))
            })
        })
    }

    /// The starts that make a sound of their own, the likeliest first.
    pub fn promising(
        &mut self,
        candidates: Vec<StartCandidate>,
        idle: &Trial,
    ) -> Vec<StartCandidate> {
        let (play, unasked) = (
            self.counter.play.address(),
            self.trial(None, SHORT_TRIAL).digest,
        );
        // The budget goes first to the starts that the game uses.
        let (mut candidates, unknown) = (candidates, TuneTable::default());
        candidates.sort_by_cached_key(|candidate| !self.is_used(candidate.method, &unknown));
        let deadline = self.counter.sandbox.spent() + VETTING_BUDGET;
        let mut ranked = Vec::new();
        for candidate in candidates {
            let code = Some(candidate.method.address()).filter(|_| !candidate.method.is_poke());
            let is_beside_play = code.is_some_and(|at| at.abs_diff(play) <= JUMP_TABLE);
            let only_plays = |effects: &SideEffects| {
                effects.trace.has_run(play) && effects.trace.code.len() < 3 + idle.play.code.len()
            };
            if code.is_some_and(|at| idle.play.has_run(at))
                || candidate.effects.iter().any(only_plays)
                || self.counter.sandbox.is_over()
                || self.counter.sandbox.spent() > deadline && !is_beside_play
            {
                continue;
            }
            let (mut digests, mut work, mut is_clean) = (BTreeSet::new(), 0, false);
            for effects in &candidate.effects {
                let trial = self.trial(Some(effects.start), SHORT_TRIAL);
                let written = self.inputs.count_written(effects);
                // The tune that is playing may be at its very start, and its init may leave the work to play.
                let is_own = trial.digest != unasked || written >= RESTART_WRITES || is_beside_play;
                if trial.sounds()
                    && trial.changes >= FEWEST_CHANGES
                    && is_own
                    && !trial.starts_with_fragment()
                {
                    digests.insert(trial.digest);
                    is_clean |= !trial.is_wild();
                    work = work.max(written * 2 + effects.trace.code.len());
                }
            }
            let promise = Promise {
                is_clean,
                is_outside_play: !code.is_some_and(|at| self.candidate.trial.play.has_run(at))
                    && !self.is_piece_of_play(candidate.method),
                is_whole: digests.len() > 1 || !candidate.is_inner,
                work,
            };
            ranked
                .extend((!digests.is_empty()).then_some(((Reverse(promise), digests), candidate)));
        }
        // Of starts that do the same, the first is the outermost, and a routine is better than a snippet.
        ranked.sort_by_cached_key(|((promise, _), StartCandidate { method, .. })| {
            (
                !self.is_used(*method, &unknown),
                self.is_numbered_snippet(*method),
                *promise,
            )
        });
        let mut seen = HashSet::new();
        ranked.retain(|((_, digests), _)| digests.len() < 2 || seen.insert(digests.clone()));
        ranked.sort_by_key(|((promise, _), _)| *promise);
        ranked.into_iter().map(|(_, candidate)| candidate).collect()
    }

    /// Whether an address lies within so many bytes of one of the play code's stores to the SID.
    pub fn is_near_driver(&self, address: u16, reach: u16) -> bool {
        let mut stores = self.candidate.trial.play.sid_stores.iter();
        stores.any(|store| store.abs_diff(address) < reach)
    }

    /// Whether an instruction is the driver's own, and not the game's.
    pub fn is_in_driver(&self, address: u16, table: &TuneTable) -> bool {
        let mut trials = table
            .entries
            .iter()
            .map(|entry| &*entry.trial)
            .chain([&self.candidate.trial]);
        self.play_reach.contains(&address)
            || trials.any(|trial| {
                let code = trial.play.sorted_code();
                let next = code.partition_point(|&at| at < address);
                let is_near = |index: usize| {
                    code.get(index)
                        .is_some_and(|at| at.abs_diff(address) < DRIVERS_OWN)
                };
                is_near(next) && is_near(next.wrapping_sub(1))
            })
    }

    /// Whether it takes a number in the middle of a routine.
    pub fn is_numbered_snippet(&self, method: StartMethod) -> bool {
        let mut routines = self.counter.sites.disassembly.routines.iter();
        matches!(method, StartMethod::Numbered { code, .. } if routines.all(|one| one.code != code))
    }

    /// Whether the game may use a start.
    pub fn is_used(&self, method: StartMethod, table: &TuneTable) -> bool {
        let users = self.counter.sites.users(method);
        if self.is_numbered_snippet(method) {
            !self.is_in_driver(method.address(), table)
        } else if self.has_callers {
            users
                .iter()
                .any(|&user| !self.is_in_driver(user, table) && !table.has_run(user))
        } else {
            !self.is_piece_of_play(method)
        }
    }

    /// Whether it is code that the play code comes to, and that nothing else calls.
    pub fn is_piece_of_play(&self, method: StartMethod) -> bool {
        let sites = self.counter.sites;
        let is_reached = |address: &u16| {
            self.play_reach.contains(address) || self.command_reach.contains(address)
        };
        !method.is_poke()
            && is_reached(&method.address())
            && sites.users(method).iter().all(is_reached)
    }
}
