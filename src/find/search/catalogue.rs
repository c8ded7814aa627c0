//! Decides which takes are real tunes, by the data that they read.

use std::collections::{HashMap, HashSet};

use super::opcode::Mode;
use super::rig::Read;
use super::take::{Cue, Take};
use crate::album::Kind;

/// A tune is looked up within its first few reads of tables.
const LOOK_UPS: usize = 8;
const MOST_WILD_READS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    New,
    /// Silent, or heard before.
    Empty,
    /// It sounds different, but from the same data: something has only been disturbed.
    Stale,
    Broken,
    /// Its number is beyond the end of a table.
    Overrun,
}

#[derive(Clone, Default)]
pub struct Catalogue {
    pub entries: Vec<(Cue, Take)>,
    prints: HashSet<u32>,
    /// The table or pointer through which each byte of data is read.
    owners: HashMap<(u16, u8), u16>,
    /// Addresses that real tunes look up, each with its table.
    look_ups: HashSet<(u16, u16)>,
    code: HashSet<u16>,
}

/// Whether an address is an instruction that has run, or lies between two.
fn is_within(address: u16, has_run: impl Fn(u16) -> bool) -> bool {
    let ran = |offset| has_run(address.wrapping_add_signed(offset));
    ran(0) || ran(-1) && (ran(1) || ran(2)) || ran(-2) && ran(1)
}

/// Whether it takes its data from nowhere, or from its own code.
pub fn is_suspect(take: &Take) -> bool {
    let has_run = |pc| take.start.code.contains(&pc) || take.play.code.contains(&pc);
    take.wild_reads() > 0 || look_ups(take).any(|read| is_within(read.address, has_run))
}

/// Whether the index for tune 0 has gone below zero, to the far end of the table that tune 1 begins.
pub fn has_wrapped(zero: &Take, one: &Take) -> bool {
    let index = |read: &Read| read.address.wrapping_sub(read.through);
    let firsts = look_ups(zero).next().zip(look_ups(one).next());
    firsts.is_some_and(|(zero, one)| {
        zero.through == one.through && index(zero).saturating_sub(index(one)) > 0xC0
    })
}

fn look_ups(take: &Take) -> impl Iterator<Item = &Read> {
    take.data()
        .filter(|read| read.mode == Mode::Indexed)
        .take(LOOK_UPS)
}

impl Catalogue {
    pub fn add(&mut self, cue: Cue, take: Take) {
        self.prints.insert(take.ear.print());
        for read in take.data() {
            self.owners
                .entry((read.address, read.value))
                .or_insert(read.through);
        }
        self.look_ups
            .extend(look_ups(&take).map(|read| (read.address, read.through)));
        self.code
            .extend(take.start.code.iter().chain(&take.play.code));
        self.entries.push((cue, take));
    }

    /// Forgets all but so many entries, and gives back the rest.
    pub fn truncate(&mut self, length: usize) -> Vec<(Cue, Take)> {
        let rest = self.entries.split_off(length);
        for (cue, take) in std::mem::take(self).entries {
            self.add(cue, take);
        }
        rest
    }

    pub fn has_heard(&self, take: &Take) -> bool {
        self.prints.contains(&take.ear.print())
    }

    pub fn has_run(&self, address: u16) -> bool {
        self.code.contains(&address)
    }

    /// A start other than the driver's main one is `doubted`: it must bring data of its own.
    pub fn judge(&self, take: &Take, doubted: bool) -> Verdict {
        let own_code: HashSet<_> = take.start.code.iter().chain(&take.play.code).collect();
        let is_code = |read: &Read| {
            is_within(read.address, |pc| {
                self.has_run(pc) || own_code.contains(&pc)
            })
        };
        let owner = |read: &Read| self.owners.get(&(read.address, read.value));
        let is_foreign = |read: &Read| {
            !self.look_ups.contains(&(read.address, read.through))
                && (is_code(read) || owner(read).is_some_and(|&it| it != read.through))
        };
        let code_as_track = take
            .data()
            .filter(|it| it.mode == Mode::Indirect && is_code(it))
            .count();
        let size = take.data().count();
        let fresh_code = own_code
            .iter()
            .filter(|&&&pc| !doubted && !self.has_run(pc))
            .count();
        let fresh = take.data().filter(|read| owner(read).is_none()).count() + fresh_code;
        let least_fresh = match (take.ear.kind(), doubted) {
            (Kind::Effect, false) => 3,
            (Kind::Effect, true) => (size / 5).clamp(4, 10),
            (_, false) => 8.max(size / 12),
            (_, true) => 12.max(size / 5),
        };
        if !self.entries.is_empty() && look_ups(take).any(is_foreign) {
            Verdict::Overrun
        } else if take.crashed || take.wild_reads() + 3 * code_as_track > MOST_WILD_READS {
            Verdict::Broken
        } else if !take.ear.is_audible() || self.has_heard(take) {
            Verdict::Empty
        } else if fresh < least_fresh {
            Verdict::Stale
        } else {
            Verdict::New
        }
    }

    /// Music counts for more than effects. Wild reads cast doubt, and so does moving memory about.
    pub fn worth(&self) -> usize {
        let worth = |(_, take): &(Cue, Take)| {
            let worth = match (take.ear.kind(), take.moved) {
                (Kind::Effect, _) => 3,
                (_, true) => 7,
                _ => 12,
            };
            if take.wild_reads() > 0 {
                worth / 3
            } else {
                worth
            }
        };
        self.entries.iter().map(worth).sum()
    }
}
