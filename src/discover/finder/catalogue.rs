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
    Broken,
    /// Its number is beyond the end of a table.
    Overrun,
}

#[derive(Clone, Default)]
pub struct Catalogue {
    pub entries: Vec<(Cue, Take)>,
    prints: HashSet<u32>,
    /// The table or pointer through which each byte of data is read.
    owners: HashMap<u16, u16>,
    code: HashSet<u16>,
}

impl Catalogue {
    /// One in which these sounds count as heard.
    pub fn without(prints: impl IntoIterator<Item = u32>) -> Self {
        Self {
            prints: prints.into_iter().collect(),
            ..Self::default()
        }
    }

    pub fn add(&mut self, cue: Cue, take: Take) {
        self.prints.insert(take.ear.print());
        for read in take.data() {
            self.owners.entry(read.address).or_insert(read.through);
        }
        self.code
            .extend(take.start.code.iter().chain(&take.play.code));
        self.entries.push((cue, take));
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
        let is_code = |read: &Read| self.has_run(read.address) || own_code.contains(&read.address);
        let is_foreign = |read: &Read| {
            is_code(read)
                || self
                    .owners
                    .get(&read.address)
                    .is_some_and(|&it| it != read.through)
        };
        let code_as_track = take
            .data()
            .filter(|it| it.mode == Mode::Indirect && is_code(it))
            .count();
        let mut look_ups = take
            .data()
            .filter(|read| read.mode == Mode::Indexed)
            .take(LOOK_UPS);
        let fresh = take
            .data()
            .filter(|read| !self.owners.contains_key(&read.address))
            .count();
        let least_fresh = match take.ear.kind() {
            _ if !doubted => 0,
            Kind::Effect => 4.max(take.data().count() / 5),
            _ => 12.max(take.data().count() / 5),
        };
        if !self.entries.is_empty() && look_ups.any(is_foreign) {
            Verdict::Overrun
        } else if take.crashed || take.wild_reads() + 3 * code_as_track > MOST_WILD_READS {
            Verdict::Broken
        } else if !take.ear.is_audible() || self.has_heard(take) || fresh < least_fresh {
            Verdict::Empty
        } else {
            Verdict::New
        }
    }

    /// Music counts for more than effects, and a clean take for more than a doubtful one.
    pub fn worth(&self) -> usize {
        let worth = |(_, take): &(Cue, Take)| {
            let worth = if take.ear.kind() == Kind::Music {
                12
            } else {
                3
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
