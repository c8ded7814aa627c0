//! Chooses the start by whose numbers a driver's tunes go.

use std::collections::HashSet;

use super::driver_search::DriverSearch;
use super::probing::StartCandidate;
use super::trial::Trial;
use super::tune_table::{TableEntry, Trust, TuneTable};
use super::weights::{
    CALLED_FACTOR, CALLED_RIVALS, COMPARED_TUNES, FIXED_RIVALS, INNER_FACTOR, RIVALS,
    RIVALS_BUDGET, ROUTINE_FACTOR,
};
use super::{Snippet, StartMethod};

impl DriverSearch<'_, '_> {
    /// The worth of the start that was seen at work, or else of the best rival, and its table.
    pub fn main_start(
        &mut self,
        candidates: &[StartCandidate],
        idle: &Trial,
    ) -> (usize, TuneTable) {
        let methods: Vec<_> = candidates.iter().map(|one| one.method).collect();
        let watched = self.watched_tunes(&methods);
        if watched.entries.is_empty() {
            self.best_rival(&methods)
        } else {
            (watched.worth() + usize::from(!idle.is_audible), watched)
        }
    }

    /// What the watched starts give, with the other numbers of the first.
    fn watched_tunes(&mut self, methods: &[StartMethod]) -> TuneTable {
        let mut table = TuneTable::default();
        for &start in self.watched {
            let mut entry = self.counter.entry(start, Trust::Game);
            // A call with 0 in every register may take its number in any of them.
            if start.argument == 0 && start.method.is_numbered() && !methods.contains(&start.method)
            {
                let routine = Snippet::routine(start.method.address());
                let is_it = |method: &&StartMethod| matches!(method, StartMethod::Numbered { code, .. } if *code == routine);
                entry.start.method = *methods.iter().find(is_it).unwrap_or(&start.method);
            }
            if entry.trial.sounds() && !table.has_heard(&entry.trial) {
                table.add(entry);
            }
        }
        if let Some(method) = table.entries.first().map(|entry| entry.start.method)
            && !method.is_fixed()
            && !self.takes_pointer(method)
        {
            self.counter.add_numbers(method, &mut table, Trust::Other);
            table
                .entries
                .sort_by_key(|entry| (entry.start.method != method, entry.start.argument));
        }
        table
    }

    /// The starts that compete, the likeliest first, and those of them that the game calls.
    fn rivals(&self, methods: &[StartMethod]) -> (Vec<StartMethod>, Vec<StartMethod>) {
        // A snippet is the main start only where no routine takes a number.
        let is_routine = |&method: &StartMethod| !self.is_numbered_snippet(method);
        let has_routine = methods
            .iter()
            .any(|method| method.is_numbered() && is_routine(method));
        let all = || {
            methods
                .iter()
                .copied()
                .filter(|method| !has_routine || is_routine(method))
        };
        let is_called =
            |&method: &StartMethod| self.has_callers && self.is_used(method, &TuneTable::default());
        let called: Vec<_> = all().filter(is_called).take(CALLED_RIVALS).collect();
        let numbered = all()
            .filter(|method| !method.is_fixed())
            .take(RIVALS - called.len());
        let fixed = all().filter(|method| method.is_fixed()).take(FIXED_RIVALS);
        let mut chosen: HashSet<_> = numbered
            .chain(fixed)
            .chain(called.iter().copied())
            .collect();
        (
            all().filter(|method| chosen.remove(method)).collect(),
            called,
        )
    }

    fn best_rival(&mut self, methods: &[StartMethod]) -> (usize, TuneTable) {
        let (rivals, called) = self.rivals(methods);
        let deadline = self.counter.sandbox.spent() + RIVALS_BUDGET;
        let (mut best_score, mut best_worth, mut best) = (0, 0, TuneTable::default());
        for method in rivals {
            let (is_called, is_piece) = (called.contains(&method), self.is_piece_of_play(method));
            if self.counter.sandbox.spent() > deadline && !best.entries.is_empty() && !is_called {
                continue;
            }
            // Beside a start that was seen at work, a piece of the play code is not believed.
            let is_doubted = is_piece && !self.watched.is_empty();
            let mut table = TuneTable::default();
            self.counter.add_numbers(
                method,
                &mut table,
                if is_doubted {
                    Trust::Unused
                } else {
                    Trust::Main
                },
            );
            let distinct = distinct_tunes(&table, is_called);
            let score = distinct.worth()
                * match () {
                    () if is_called => CALLED_FACTOR,
                    () if is_piece || method.is_poke() => 1,
                    () => ROUTINE_FACTOR,
                };
            // A routine that calls this one may do more to set each tune up.
            let outer = &best.entries;
            let is_inner = outer.len() > 1
                && (called.contains(&outer[0].start.method) || !is_called)
                && !outer.iter().any(|entry| entry.trial.has_moved)
                && outer
                    .iter()
                    .any(|entry| entry.trial.start.has_run(method.address()));
            let to_beat = best_score * if is_inner { INNER_FACTOR } else { 1 };
            if (score, distinct.entries.len()) > (to_beat, outer.len()) {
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

    /// Where music is playing, much of a driver's own code can send it elsewhere in its tune. So a
    /// main start that the game does not use is not believed beside one that it does.
    pub fn doubt_disturbances(&self, table: &mut TuneTable) {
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
    pub fn finish_main_start(&mut self, table: &mut TuneTable) {
        let Some(method) = table.entries.first().map(|entry| entry.start.method) else {
            return;
        };
        let own = table
            .entries
            .iter()
            .filter(|entry| entry.start.method == method)
            .count();
        if own >= COMPARED_TUNES {
            let others = table.truncate(own);
            let is_doubted = table.entries[0].trust == Trust::Unused;
            self.counter.add_numbers(
                method,
                table,
                if is_doubted {
                    Trust::Unused
                } else {
                    Trust::Main
                },
            );
            table.entries.sort_by_key(|entry| entry.start.argument);
            others
                .into_iter()
                .for_each(|entry| table.offer(entry).unwrap_or(()));
        }
    }
}

/// Any state that is disturbed sounds different, but only a real start reaches new data. Where most
/// of its numbers are disturbances, the rest are too, unless the game calls it.
fn distinct_tunes(table: &TuneTable, is_called: bool) -> TuneTable {
    let is_table = is_called || table.disturbances() < table.entries.len();
    let mut distinct = TuneTable::default();
    for entry in &table.entries {
        if distinct.entries.is_empty()
            || is_table && distinct.judge(&entry.trial, Trust::Other).is_ok()
        {
            distinct.add(entry.clone());
        }
    }
    distinct
}
