//! Finds every number that a start takes.

use std::collections::{BTreeSet, HashSet};

use super::call_sites::CallSites;
use super::sandbox::Sandbox;
use super::tracer::{Addressing, DataRead};
use super::trial::Trial;
use super::tune_table::{Rejection, TableEntry, Trust, TuneTable};
use super::weights::{
    CLEAN_RUN, DISTURBANCE_GAP, HOLES_ONE_IN, LARGEST_ENTRY, LONG_TRIAL, LONGEST_GAP,
    MOST_REQUESTS, OFFSET_GAP, SHORT_GAP, TRUSTED_AFTER,
};
use super::{Play, Start, StartMethod};

/// Tries starts with one piece of play code.
pub struct Counter<'a, 'b> {
    pub sandbox: &'a mut Sandbox<'b>,
    pub play: &'a Play,
    pub sites: &'a CallSites<'a>,
    /// Counting stops once a start has given so many tunes.
    pub most: usize,
}

impl Counter<'_, '_> {
    pub fn entry(&mut self, start: Start, trust: Trust) -> TableEntry {
        let trial = self
            .sandbox
            .trial(Some(start), self.play, LONG_TRIAL)
            .into();
        TableEntry {
            start,
            trial,
            trust,
        }
    }

    /// Adds the tunes of a start to the table, in order of their numbers.
    pub fn add_numbers(&mut self, method: StartMethod, table: &mut TuneTable, trust: Trust) {
        let first = table.entries.len();
        if method.is_fixed() {
            table.offer(self.entry(method.with(0), trust)).ok();
            return;
        }
        let own = if trust == Trust::Unused {
            BTreeSet::new()
        } else {
            self.sites.arguments(method)
        };
        match self.offsets(method, &own, table) {
            Some(offsets) => self.add_offsets(method, offsets, &own, table, trust),
            None => self.count_up(method, &own, table, trust),
        }
        // The game's own numbers may lie beyond a gap.
        for argument in own
            .into_iter()
            .filter(|_| !method.is_poke() || trust == Trust::Main)
        {
            let start = method.with(argument);
            if !table.has(start)
                && table.entries.len() - first < self.most
                && !self.sandbox.is_over()
            {
                let trust = if method.is_poke() { trust } else { Trust::Game };
                table.offer(self.entry(start, trust)).ok();
            }
        }
        table.entries[first..].sort_by_key(|entry| entry.start.argument);
    }

    /// Where the argument is an offset into a table of long entries, those at which they begin.
    fn offsets(
        &mut self,
        method: StartMethod,
        own: &BTreeSet<u8>,
        table: &TuneTable,
    ) -> Option<Vec<u8>> {
        let heard = table
            .entries
            .iter()
            .find(|entry| entry.start.method == method);
        let known = heard
            .map(|entry| entry.start.argument)
            .or(own.last().copied());
        let size = self.entry_size(method, known.unwrap_or(LARGEST_ENTRY as u8))?;
        let every =
            |size: usize, phase: usize| (phase..0x100).step_by(size).map(|offset| offset as u8);
        if let Some(known) = known {
            let step = own
                .iter()
                .map(|own| usize::from(own.abs_diff(known)))
                .fold(0, gcd);
            // An entry may have bytes that are read later, or never.
            let size = if (size..size * 2).contains(&step) {
                step
            } else {
                size
            };
            if step.is_multiple_of(size) && (step > 0 || size < 3) {
                return Some(every(size, usize::from(known) % size).collect());
            }
        }
        let mut best = (0, Vec::new());
        for size in [size, size + 1] {
            for phase in (0..size)
                .filter(|&phase| known.is_none_or(|known| usize::from(known) % size == phase))
            {
                let mut sample = TuneTable::default();
                for offset in every(size, phase).take(OFFSET_GAP + 1) {
                    let entry = self.entry(method.with(offset), Trust::Other);
                    if !entry.trial.is_suspect() {
                        sample.offer(entry).ok();
                    }
                }
                if sample.entries.len() > 1 && sample.worth() > best.0 {
                    best = (sample.worth(), every(size, phase).collect());
                }
            }
        }
        Some(best.1).filter(|offsets| !offsets.is_empty())
    }

    /// How many bytes in a row are looked up by the argument itself, if there are several.
    fn entry_size(&mut self, method: StartMethod, argument: u8) -> Option<usize> {
        let [this, next] = [argument, argument.wrapping_add(1)].map(|argument| {
            let trial = self
                .sandbox
                .trial(Some(method.with(argument)), self.play, 1);
            let reads = trial
                .data()
                .filter(|read| read.addressing == Addressing::Table);
            reads.take(LARGEST_ENTRY).copied().collect::<Vec<_>>()
        });
        let has_moved = |(this, next): &(&DataRead, &DataRead)| {
            this.through == next.through && this.address.wrapping_add(1) == next.address
        };
        let mut reads: Vec<_> = this
            .iter()
            .zip(&next)
            .filter(has_moved)
            .map(|(read, _)| read)
            .collect();
        reads.sort_unstable_by_key(|read| read.address);
        let runs = reads.chunk_by(|low, high| high.address - low.address == 1);
        let entry = runs
            .max_by_key(|run| run.len())
            .filter(|run| run.len() > 1)?;
        // A track is read on and on, and an entry is not.
        let whole = self.entry(method.with(argument), Trust::Other).trial;
        let is_beside = |read: &&DataRead| read.through == entry[0].through;
        let is_track =
            whole.is_from_position() || whole.data().filter(is_beside).count() > entry.len() * 2;
        (!is_track).then_some(entry.len())
    }

    fn add_offsets(
        &mut self,
        method: StartMethod,
        offsets: Vec<u8>,
        own: &BTreeSet<u8>,
        table: &mut TuneTable,
        trust: Trust,
    ) {
        let (mut gap, mut found) = (0, 0);
        for offset in offsets {
            let is_past_own = own.last().is_none_or(|&last| offset > last);
            if gap >= OFFSET_GAP && is_past_own || found >= self.most || self.sandbox.is_over() {
                break;
            }
            let start = method.with(offset);
            let trust = if own.contains(&offset) {
                Trust::Game
            } else {
                trust
            };
            let verdict = if table.has(start) {
                Ok(())
            } else {
                table.offer(self.entry(start, trust))
            };
            match verdict {
                Ok(()) => (gap, found) = (0, found + 1),
                Err(Rejection::Overrun | Rejection::Broken) if found > 0 && is_past_own => break,
                Err(_) => gap += 1,
            }
        }
    }

    /// Whether the next numbers are all clean, new tunes, so that the table has not ended at this one.
    fn goes_on_after(&mut self, start: Start, table: &TuneTable) -> bool {
        (1..=CLEAN_RUN).all(|step| {
            start.argument.checked_add(step).is_some_and(|next| {
                let trial = self.entry(start.method.with(next), Trust::Other).trial;
                !trial.is_suspect() && table.judge(&trial, Trust::Other).is_ok()
            })
        })
    }

    /// Adds what passed for an overrun, but lies between two tunes and so within the table.
    fn fill_holes(
        &mut self,
        method: StartMethod,
        found: &[u8],
        table: &mut TuneTable,
        trust: Trust,
    ) {
        let holes = found.windows(2).filter(|pair| pair[1] - pair[0] == 2);
        let holes: Vec<_> = holes.map(|pair| method.with(pair[0] + 1)).collect();
        for start in holes
            .iter()
            .filter(|_| holes.len() * HOLES_ONE_IN <= found.len())
        {
            if table.rejected.contains(&(*start, Rejection::Overrun)) {
                let entry = self.entry(*start, trust);
                if !entry.trial.is_suspect() && table.judge(&entry.trial, Trust::Game).is_ok() {
                    table.add(entry);
                }
            }
        }
    }

    /// Counts up from 0 to the end of the start's table.
    fn count_up(
        &mut self,
        method: StartMethod,
        own: &BTreeSet<u8>,
        table: &mut TuneTable,
        trust: Trust,
    ) {
        let (mut found, mut gap) = (Vec::<u8>::new(), 0);
        // Many tables begin at 1, so a 0 that is not plainly music is judged after the rest.
        let mut zero = None;
        let mut repeats = HashSet::new();
        let first = table.entries.len();
        for argument in 0..=u8::MAX {
            let start = method.with(argument);
            if table.has(start) {
                found.push(argument);
                gap = 0;
                continue;
            }
            let is_dense = found.windows(2).any(|pair| pair[0] + 1 == pair[1]);
            let is_hopeless = trust >= Trust::Other && found.is_empty();
            let longest = if is_dense || is_hopeless {
                SHORT_GAP
            } else {
                LONGEST_GAP
            };
            // Below the game's own numbers, a table cannot have ended.
            let next_own = own
                .range(argument..)
                .next()
                .filter(|_| is_dense && !method.is_poke());
            let is_inside = next_own.is_some_and(|own| own - argument < LONGEST_GAP);
            let most = if method.is_poke() {
                self.most.min(MOST_REQUESTS)
            } else {
                self.most
            };
            if gap >= longest && !is_inside || found.len() >= most || self.sandbox.is_over() {
                break;
            }
            gap = gap.saturating_add(1);
            let trust = match found.len() {
                _ if trust == Trust::Unused => trust,
                _ if own.contains(&argument) && !method.is_poke() => Trust::Game,
                ..TRUSTED_AFTER => trust,
                _ => Trust::Main,
            };
            let entry = self.entry(start, trust);
            if argument == 0
                && has_wrapped(
                    &entry.trial,
                    &self.sandbox.trial(Some(method.with(1)), self.play, 2),
                )
            {
                continue;
            }
            if argument == 0 && (!entry.trial.is_music() || entry.trial.is_suspect()) {
                zero = Some(entry);
                continue;
            }
            let digest = entry.trial.digest;
            match table.offer(entry) {
                Ok(()) => {
                    repeats.insert(digest);
                    found.push(argument);
                    gap = 0;
                }
                Err(Rejection::Overrun) if is_dense && self.goes_on_after(start, table) => {}
                Err(Rejection::Overrun | Rejection::Broken) if is_dense && !is_inside => break,
                Err(Rejection::Disturbance | Rejection::Midway) if found.len() < TRUSTED_AFTER => {
                    gap = gap.saturating_add(DISTURBANCE_GAP)
                }
                // Another start may have been given only some of this one's numbers.
                Err(Rejection::Repeat) if repeats.insert(digest) => gap = 0,
                Err(_) => {}
            }
        }
        self.fill_holes(method, &found, table, trust);
        let Some(zero) = zero else { return };
        let is_bettered = zero.trial.is_suspect()
            && table.entries[first..]
                .iter()
                .any(|entry| !entry.trial.is_suspect());
        if found.len() < 2 && !is_bettered {
            // With no table to go by, 0 is the likelier number.
            for entry in [zero].into_iter().chain(table.truncate(first)) {
                table.offer(entry).ok();
            }
        } else if zero.trial.wild_reads() == 0 {
            table.offer(zero).ok();
        }
    }
}

/// Whether the index for tune 0 has gone below zero, to the far end of the table that tune 1 begins.
fn has_wrapped(zero: &Trial, one: &Trial) -> bool {
    let index = |read: &DataRead| read.address.wrapping_sub(read.through);
    let firsts = zero.look_ups().next().zip(one.look_ups().next());
    firsts.is_some_and(|(zero, one)| {
        zero.through == one.through && index(zero).saturating_sub(index(one)) > 0xC0
    })
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}
