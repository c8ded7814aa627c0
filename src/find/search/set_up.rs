//! Chooses the steps that make a driver ready for its starts.

use std::cmp::Reverse;

use super::Start;
use super::driver_search::{DriverSearch, TuneSet};
use super::numbers::Counter;
use super::probing::{self, StartCandidate};
use super::sandbox::{FULL_VOLUME, SideEffects};
use super::trial::Trial;
use super::tune_table::{Rejection, TableEntry};
use super::weights::{
    COMPARED_TUNES, FEW_EFFECTS, LEAST_MODE_CODE, LIVELY_CHANGES, MOST_SET_UPS, MOST_SWITCHES,
    SCATTER, SHORT_TRIAL,
};

impl DriverSearch<'_, '_> {
    /// Tries the driver after each kind of reset and as it is, and keeps the best.
    pub fn best_set_up(&mut self, is_playing: bool) -> TuneSet {
        let before = self.counter.sandbox.savepoint();
        // A routine elsewhere may do more to reset the driver, or be only a damaged copy of its own.
        let routines = self.reset_routines();
        let is_own = |start: &Start| self.is_near_driver(start.method.address(), SCATTER / 2);
        let own = routines.iter().copied().filter(is_own).collect();
        let mut resets = vec![routines, own];
        // Some of the game's own code, or a cleared flag, may stop what is playing too.
        if is_playing {
            let idle = self.trial(None, SHORT_TRIAL);
            resets.push(self.entries().1.into_iter().map(Start::plain).collect());
            resets.push(
                probing::polled_bytes(&idle)
                    .map(|poke| poke.with(0))
                    .collect(),
            );
        }
        let (mut with_reset, mut tried) = (None::<TuneSet>, Vec::new());
        for starts in resets {
            let mut starts = starts.into_iter().take(MOST_SET_UPS);
            let reset = starts.find(|&start| self.stops_playing(start));
            let Some(reset) = reset.filter(|reset| !tried.contains(reset)) else {
                continue;
            };
            tried.push(reset);
            let set = self.first_tunes(vec![reset.step(), FULL_VOLUME]);
            self.counter.sandbox.restore(&before);
            // With so many tunes, no other set-up could change the choice.
            if is_playing && set.table.entries.len() >= COMPARED_TUNES {
                return set;
            }
            if with_reset
                .as_ref()
                .is_none_or(|best| set.worth > best.worth)
            {
                with_reset = Some(set);
            }
        }
        // Variables that were never set up may keep a silent voice busy.
        let is_busy = is_playing || self.trial(None, SHORT_TRIAL).changes >= LIVELY_CHANGES;
        let plain = self.first_tunes(Vec::new());
        self.counter.sandbox.restore(&before);
        let is_better = |other: &TuneSet| {
            let (old, new) = (&plain.table.entries, &other.table.entries);
            // A tune that is already playing would be heard under the effects.
            let is_rid_of_it = is_busy && other.worth > 0 && new.len() * 2 >= old.len();
            let differs = |(old, new): (&TableEntry, &TableEntry)| {
                old.start == new.start && old.trial.digest != new.trial.digest
            };
            let is_needed = self.watched.is_empty() && old.iter().zip(new).any(differs);
            other.worth > plain.worth || is_rid_of_it || other.worth == plain.worth && is_needed
        };
        with_reset.filter(is_better).unwrap_or(plain)
    }

    /// Some drivers take effects only while a silent tune runs, or once a flag has put them in a
    /// mode for that. Such a start leaves the play code silent, and running more than it did.
    pub fn other_mode(&mut self, known: &TuneSet) -> Option<TuneSet> {
        let entries = &known.table.entries;
        let main = entries.first()?.start.method;
        if entries.iter().filter(|entry| entry.trial.has_ended).count() > FEW_EFFECTS {
            return None;
        }
        let idle = self.trial(None, SHORT_TRIAL);
        let rejected = known.table.rejected.iter();
        let silent =
            rejected.filter(|(start, why)| start.method == main && *why == Rejection::Silent);
        let pokes = probing::polled_bytes(&idle).flat_map(|poke| [poke.with(1), poke.with(2)]);
        let switches: Vec<_> = silent
            .map(|(start, _)| *start)
            .take(MOST_SWITCHES)
            .chain(pokes.take(MOST_SWITCHES))
            .collect();
        let news = |trial: &Trial| trial.play.code.len() - idle.play.shared_with(&trial.play.code);
        let trials = switches
            .into_iter()
            .filter_map(|start| Some((start, self.silent_trial(start)?)));
        let (switch, trial) = trials
            .filter(|(_, trial)| !trial.is_suspect())
            .min_by_key(|(_, trial)| Reverse(news(trial)))?;
        (news(&trial) >= LEAST_MODE_CODE).then_some(())?;

        self.inputs.add(&trial);
        let (routines, _) = self.entries();
        let set_up = self
            .counter
            .sandbox
            .set_up(vec![switch.step(), FULL_VOLUME]);
        let Counter { sandbox, sites, .. } = &mut self.counter;
        let mut candidates = probing::calls(sandbox, &routines, sites);
        candidates.extend(probing::pokes(sandbox, &trial, sites));
        candidates.retain(|StartCandidate { method, .. }| {
            let is_known = known.candidates.iter().any(|old| old.method == *method);
            !method.is_fixed() && !is_known && self.is_used(*method, &known.table)
        });
        let candidates = self.promising(candidates, &trial);
        let mut table = known.table.clone();
        self.add_other_starts(&candidates, &mut table);
        let mut set = TuneSet {
            set_up: [known.set_up.clone(), set_up].concat(),
            ..TuneSet::default()
        };
        table
            .truncate(entries.len())
            .into_iter()
            .for_each(|entry| set.table.add(entry));
        set.table.rejected = table.rejected.split_off(known.table.rejected.len());
        (set.table.entries.len() > FEW_EFFECTS).then_some(set)
    }

    /// The routines that may reset the driver, that which resets the most first.
    fn reset_routines(&self) -> Vec<Start> {
        let run = &self.candidate.trial.play;
        let is_reset = |effects: &&SideEffects| {
            let code = &effects.trace.code;
            effects.start.argument == 0
                && self.inputs.count_written(effects) > 0
                && run.shared_with(code) * 2 < code.len()
        };
        let firsts = self.calls.iter().filter_map(|call| call.effects.first());
        let mut resets: Vec<_> = firsts.filter(is_reset).collect();
        resets.sort_by_cached_key(|effects| {
            let is_near = |&at: &u16| self.is_near_driver(at, SCATTER / 2);
            let written = self.inputs.count_written(effects) + effects.sid_registers;
            let code = &effects.trace.code;
            Reverse((code.iter().any(is_near), (written, code.len())))
        });
        resets.dedup_by_key(|effects| effects.digest);
        resets.iter().map(|effects| effects.start).collect()
    }

    /// Whether a start brings the driver to rest, and does not only turn it down.
    fn stops_playing(&mut self, start: Start) -> bool {
        self.silent_trial(start)
            .is_some_and(|trial| trial.changes < LIVELY_CHANGES)
    }

    /// The trial of a start, if it leaves the driver whole and silent.
    fn silent_trial(&mut self, start: Start) -> Option<Trial> {
        Some(self.trial(Some(start), SHORT_TRIAL))
            .filter(|trial| !trial.has_crashed && !trial.is_audible)
    }
}
