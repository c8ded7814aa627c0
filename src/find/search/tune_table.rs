//! Decides which trials of one driver are real tunes, by the data that they read.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::rc::Rc;

use super::tracer::{Addressing, DataRead};
use super::trial::{Trial, is_within_code};
use super::weights::{
    CODE_AS_TRACK, EFFECT_WORTH, FATAL_WILD_READS, FRESH_EFFECT, FRESH_MUSIC, MOVED_MUSIC_WORTH,
    MUSIC_WORTH, WILD_DIVISOR,
};
use super::{Start, StartMethod};

/// How far a start is believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// The game does just this, so it needs only to sound.
    Game,
    /// It is a number of the driver's main start.
    Main,
    /// It is another start, which must bring data of its own.
    Other,
    /// The same, and no code outside the driver uses it.
    Unused,
}

/// Why a trial is not a new tune.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rejection {
    Ignored,
    Silent,
    Repeat,
    Disturbance,
    Midway,
    Broken,
    Overrun,
}

impl fmt::Display for Rejection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Ignored => "the driver ignores it",
            Self::Silent => "it is silent",
            Self::Repeat => "it sounds like an earlier one",
            Self::Disturbance => "it reads almost no data of its own",
            Self::Midway => "it is only a place in a track",
            Self::Broken => "it crashes, or reads its notes from nowhere",
            Self::Overrun => "its entry lies past the end of the table",
        })
    }
}

#[derive(Clone)]
pub struct TableEntry {
    pub start: Start,
    pub trial: Rc<Trial>,
    pub trust: Trust,
}

#[derive(Clone, Default)]
pub struct TuneTable {
    pub entries: Vec<TableEntry>,
    pub rejected: Vec<(Start, Rejection)>,
    digests: HashSet<u64>,
    /// For each byte of data with its value, the table or pointer through which it is read.
    owners: HashMap<(u16, u8), u16>,
    /// Addresses that real tunes look up, each with its table.
    look_ups: HashSet<(u16, u16)>,
    code: HashSet<u16>,
}

impl TuneTable {
    pub fn add(&mut self, entry: TableEntry) {
        let trial = &entry.trial;
        self.digests.insert(trial.digest);
        for read in trial.data() {
            self.owners
                .entry((read.address, read.value))
                .or_insert(read.through);
        }
        self.look_ups
            .extend(trial.look_ups().map(|read| (read.address, read.through)));
        self.code
            .extend(trial.start.code.iter().chain(&trial.play.code));
        self.entries.push(entry);
    }

    /// Adds the entry if it is a new tune.
    pub fn offer(&mut self, entry: TableEntry) -> Result<(), Rejection> {
        let is_midway = entry.trial.is_from_position()
            && entry.start.argument > 0
            && entry.trust != Trust::Game;
        let verdict = match is_midway {
            true => Err(Rejection::Midway),
            false => self.judge(&entry.trial, entry.trust),
        };
        match verdict {
            Ok(()) => self.add(entry),
            Err(rejection) => self.rejected.push((entry.start, rejection)),
        }
        verdict
    }

    /// Forgets all but so many entries, and gives back the rest.
    pub fn truncate(&mut self, length: usize) -> Vec<TableEntry> {
        let rest = self.entries.split_off(length);
        let Self {
            entries, rejected, ..
        } = std::mem::take(self);
        entries.into_iter().for_each(|entry| self.add(entry));
        self.rejected = rejected;
        rest
    }

    pub fn has_heard(&self, trial: &Trial) -> bool {
        self.digests.contains(&trial.digest)
    }

    pub fn has(&self, start: Start) -> bool {
        self.entries.iter().any(|entry| entry.start == start)
    }

    /// Whether an entry of other play code has a sound that is here, or the start and data of one.
    pub fn repeats(&self, TableEntry { start, trial, .. }: &TableEntry) -> bool {
        self.has_heard(trial)
            || self.has(*start) && self.fresh_data(trial) * 2 < trial.data().count()
    }

    pub fn uses(&self, method: StartMethod) -> bool {
        self.entries
            .iter()
            .any(|entry| entry.start.method == method)
    }

    /// How many starts have only sent the driver elsewhere in data that is known.
    pub fn disturbances(&self) -> usize {
        let causes = self.rejected.iter().map(|(_, why)| why);
        causes
            .filter(|why| matches!(why, Rejection::Disturbance | Rejection::Midway))
            .count()
    }

    pub fn has_run(&self, address: u16) -> bool {
        self.code.contains(&address)
    }

    pub fn is_in_play_code(&self, address: u16) -> bool {
        self.entries
            .iter()
            .any(|entry| entry.trial.play.has_run(address))
    }

    /// How many bytes of its data no tune here has read.
    pub fn fresh_data(&self, trial: &Trial) -> usize {
        trial
            .data()
            .filter(|read| self.owner(read).is_none())
            .count()
    }

    fn owner(&self, read: &DataRead) -> Option<u16> {
        self.owners.get(&(read.address, read.value)).copied()
    }

    pub fn judge(&self, trial: &Trial, trust: Trust) -> Result<(), Rejection> {
        let is_code = |read: &DataRead| {
            is_within_code(read.address, |at| self.has_run(at) || trial.has_run(at))
        };
        let is_foreign = |read: &DataRead| {
            !self.look_ups.contains(&(read.address, read.through))
                && (is_code(read) || self.owner(read).is_some_and(|owner| owner != read.through))
        };
        let tracks = trial
            .data()
            .filter(|read| read.addressing == Addressing::Pointer);
        let wildness =
            trial.wild_reads() + CODE_AS_TRACK * tracks.filter(|read| is_code(read)).count();
        let own_code = trial.start.code.iter().chain(&trial.play.code);
        let fresh_code = own_code.filter(|&&at| trust < Trust::Other && !self.has_run(at));
        let needs = if trial.is_music() {
            &FRESH_MUSIC
        } else {
            &FRESH_EFFECT
        };
        let needed = match trust {
            Trust::Game if !trial.is_music() => 0,
            _ => needs[usize::from(trust >= Trust::Other)].needed_of(trial.data().count()),
        };
        if trust != Trust::Game && !self.entries.is_empty() && trial.look_ups().any(is_foreign) {
            Err(Rejection::Overrun)
        } else if trial.has_crashed || wildness > FATAL_WILD_READS {
            Err(Rejection::Broken)
        } else if trial.is_ignored {
            Err(Rejection::Ignored)
        } else if !trial.is_audible {
            Err(Rejection::Silent)
        } else if self.has_heard(trial) {
            Err(Rejection::Repeat)
        } else if self.fresh_data(trial) + fresh_code.count() < needed {
            Err(Rejection::Disturbance)
        } else {
            Ok(())
        }
    }

    /// Music counts for more than effects. Wild reads cast doubt, and so does moving memory about.
    pub fn worth(&self) -> usize {
        let worth = |TableEntry { trial, .. }: &TableEntry| {
            let worth = match (trial.is_music(), trial.has_moved) {
                (false, _) => EFFECT_WORTH,
                (true, true) => MOVED_MUSIC_WORTH,
                (true, false) => MUSIC_WORTH,
            };
            if trial.wild_reads() > 0 || trial.is_from_position() {
                worth / WILD_DIVISOR
            } else {
                worth
            }
        };
        self.entries.iter().map(worth).sum()
    }
}
