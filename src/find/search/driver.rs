//! What a search gives back.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::call_sites::CallSites;
use super::plays::PlayCandidate;
use super::trial::Trial;
use super::tune_table::{Rejection, TableEntry, Trust, TuneTable};
use super::weights::{
    FEW_EFFECTS, LEAST_MUSIC_DATA, LEAST_SOLO_DATA, MOST_REQUESTS, OWN_DATA_ONE_IN, SHORTEST_PERIOD,
};
use super::{Play, Start, StartMethod};
use crate::listen::Kind;
use crate::recipe::{Rate, Step};
use crate::time::Cycle;

/// Play code, and all that it was found to play.
#[derive(Clone, Debug, PartialEq)]
pub struct FoundDriver {
    /// The steps to take once the image is in RAM. The first sets the port at `$01`.
    pub prepare: Vec<Step>,
    /// `None` where each start makes its whole sound.
    pub play: Option<Play>,
    /// Whether a running program was seen to call it.
    pub is_watched: bool,
    /// A stretch of its code that it was not seen to change, for a checksum.
    pub code: RangeInclusive<u16>,
    pub tunes: Vec<FoundTune>,
    /// How it was found, in a line.
    pub how: String,
    /// Its instructions that write to the SID's voices.
    pub sid_stores: Vec<u16>,
    /// The bytes that its tunes read, and that it does not change.
    pub data: Vec<u16>,
}

/// One tune or effect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FoundTune {
    /// Unique in its driver, and the same as the argument where that is free.
    pub number: u8,
    pub kind: Kind,
    pub start: Start,
    /// A tune may set a timer of its own.
    pub rate: Rate,
    /// Why it may be false.
    pub doubt: Option<&'static str>,
    /// Whether it reads enough to be music. Notes that are only worked out are an effect's.
    pub may_be_music: bool,
    /// Much of its data is read by no other tune of its driver, however like one it sounds.
    pub has_own_data: bool,
    /// All the game's calls to its start are known, and none has its number.
    pub is_uncalled: bool,
}

/// Why a search gave no driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum Nothing {
    #[error("no code in it writes to the sound chip")]
    NoSoundCode,
    #[error("the code that writes to the sound chip crashes when it is called")]
    Crashes,
    #[error("no call to its sound code starts a tune")]
    NoTune,
    #[error("no tune was found within the search's budget")]
    OutOfBudget,
    #[error("the search was cancelled")]
    Cancelled,
}

impl FoundDriver {
    /// `watched_rate` is that at which a running program called the play code.
    pub(super) fn of(
        candidate: &PlayCandidate,
        table: &TuneTable,
        prepare: Vec<Step>,
        watched_rate: Option<Rate>,
        sites: &CallSites,
    ) -> Self {
        let entries = &table.entries;
        let mut readers = HashMap::<u16, usize>::new();
        for read in entries.iter().flat_map(|entry| entry.trial.data()) {
            *readers.entry(read.address).or_default() += 1;
        }
        let tune = |(entry, number): (&TableEntry, u8)| FoundTune {
            number,
            kind: entry.trial.kind,
            start: entry.start,
            rate: match (watched_rate, entry.trial.timer) {
                (Some(rate @ Rate::PerFrame(_)), _) => rate,
                (_, timer @ SHORTEST_PERIOD..) => Rate::Every(Cycle(u64::from(timer) + 1)),
                _ => watched_rate.unwrap_or(Rate::PerFrame(1)),
            },
            doubt: doubt(entry, table),
            may_be_music: (watched_rate.is_some() || may_be_music(entry))
                && !is_jingle(entry, table),
            has_own_data: {
                let data = || entry.trial.data();
                data().filter(|read| readers[&read.address] == 1).count() * OWN_DATA_ONE_IN
                    > data().count()
            },
            is_uncalled: entry.trust != Trust::Game
                && sites.has_only_constants(entry.start.method)
                && !sites
                    .arguments(entry.start.method)
                    .contains(&entry.start.argument),
        };
        let trials = || entries.iter().map(|entry| &*entry.trial);
        let data: BTreeSet<_> = trials()
            .flat_map(|trial| {
                trial
                    .data()
                    .map(|read| read.address)
                    .filter(|&at| !trial.has_written(at))
            })
            .collect();
        let mut methods: Vec<_> = entries.iter().map(|entry| entry.start.method).collect();
        methods.retain(|method| !method.is_fixed() || entries.len() == 1);
        methods.dedup();
        let mut methods: Vec<_> = methods.iter().map(StartMethod::to_string).collect();
        if entries.len() > 1 && entries.iter().any(|entry| entry.start.method.is_fixed()) {
            methods.push("code that starts one each".into());
        }
        let clue = match watched_rate {
            Some(_) => "was seen to play",
            None => "reaches the SID, and plays when called",
        };
        Self {
            code: steady_code(
                candidate.play.address(),
                trials().next().unwrap_or(&candidate.trial),
            ),
            prepare,
            play: Some(candidate.play.clone()),
            is_watched: watched_rate.is_some(),
            tunes: entries.iter().zip(numbers(entries)).map(tune).collect(),
            how: format!(
                "{} {clue}; tunes start by {}",
                candidate.play,
                methods.join(", or ")
            ),
            sid_stores: sid_stores(entries),
            data: data.into_iter().collect(),
        }
    }

    /// The sounds of a table that need no play code, if it has any.
    pub(super) fn self_playing(table: &TuneTable, prepare: Vec<Step>) -> Option<Self> {
        let first = table.entries.first()?;
        let tune = |(entry, number): (&TableEntry, u8)| FoundTune {
            number,
            kind: entry.trial.kind,
            start: entry.start,
            rate: Rate::PerFrame(1),
            doubt: None,
            may_be_music: true,
            has_own_data: false,
            is_uncalled: false,
        };
        Some(Self {
            prepare,
            play: None,
            is_watched: false,
            code: steady_code(first.start.method.address(), &first.trial),
            tunes: table.entries.iter().zip(1..=u8::MAX).map(tune).collect(),
            how: "the game calls routines that each make a whole sound".into(),
            sid_stores: sid_stores(&table.entries),
            data: Vec::new(),
        })
    }

    /// Makes it known by the copy that is stored with these stores to the SID, and not by its home.
    pub(super) fn stored_at(&mut self, stores: &[u16]) {
        self.code = stores[0]..=stores[stores.len() - 1];
        self.data.clear();
        self.sid_stores = stores.to_vec();
        self.how += ", once it is copied to where it was built to run";
    }
}

fn sid_stores(entries: &[TableEntry]) -> Vec<u16> {
    let stores = entries
        .iter()
        .flat_map(|entry| &entry.trial.play.sid_stores);
    stores
        .copied()
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

/// The tunes of the first start go by their arguments, and the others take the numbers that follow.
fn numbers(entries: &[TableEntry]) -> impl Iterator<Item = u8> {
    let is_main = |entry: &TableEntry| entry.start.method == entries[0].start.method;
    let mut free: BTreeSet<u8> = (0..=u8::MAX).collect();
    for entry in entries.iter().filter(|entry| is_main(entry)) {
        free.remove(&entry.start.argument);
    }
    let mut last = 0;
    entries.iter().map_while(move |entry| {
        last = match entry.start.argument {
            argument if is_main(entry) => argument,
            argument => {
                let number = *free.range(argument.max(last)..).next().or(free.first())?;
                free.take(&number)?
            }
        };
        Some(last)
    })
}

/// Any routine of a game that beeps as it goes can seem to play one voice.
fn may_be_music(TableEntry { start, trial, .. }: &TableEntry) -> bool {
    if start.method.is_numbered() || trial.voices > 1 {
        trial.data().count() >= LEAST_MUSIC_DATA
    } else {
        trial.data().count() >= LEAST_SOLO_DATA && !trial.is_suspect()
    }
}

/// Whether it is one voice from the start that the driver has for effects, beside another for music.
fn is_jingle(TableEntry { start, trial, .. }: &TableEntry, table: &TuneTable) -> bool {
    let (own, others): (Vec<_>, Vec<_>) = table
        .entries
        .iter()
        .partition(|other| other.start.method == start.method);
    let effects = own.iter().filter(|other| !other.trial.is_music()).count();
    trial.voices == 1
        && effects > FEW_EFFECTS
        && others
            .iter()
            .any(|other| other.trial.is_music() && other.trial.voices > 1)
}

/// Why an entry that passed may still be false.
fn doubt(entry: &TableEntry, table: &TuneTable) -> Option<&'static str> {
    let TableEntry { start, trust, .. } = entry;
    let siblings = || {
        table
            .entries
            .iter()
            .filter(|other| other.start.method == start.method)
    };
    if *trust == Trust::Game {
        None
    } else if start.method.is_poke() && siblings().count() >= MOST_REQUESTS {
        Some("its byte seems to be a place in some data, and not a request")
    } else if is_stray(entry, table) {
        Some("it reads some of its notes from nowhere")
    } else if is_past_wreckage(entry, table) {
        Some("most numbers below it are broken")
    } else if *trust == Trust::Unused {
        Some("no code of the game starts it in this way")
    } else {
        None
    }
}

/// Whether it reads from nowhere, as most tunes of its start and of the main one do not, and lies
/// past the last of its start's that does not.
fn is_stray(entry: &TableEntry, table: &TuneTable) -> bool {
    let methods = [entry.start.method, table.entries[0].start.method];
    let peers = table
        .entries
        .iter()
        .filter(|other| methods.contains(&other.start.method));
    let (clean, wild): (Vec<_>, Vec<_>) = peers.partition(|other| other.trial.wild_reads() == 0);
    let is_later = |other: &&TableEntry| {
        other.start.method == entry.start.method && other.start.argument > entry.start.argument
    };
    entry.trial.wild_reads() > 0
        && clean.len() >= wild.len()
        && (entry.trial.is_wild() || !clean.iter().any(is_later))
}

/// Whether more of its start's lower numbers are broken than good. In data that is no table, some
/// entries sound by chance. Good numbers at even steps are offsets, with broken ones between them.
fn is_past_wreckage(TableEntry { start, .. }: &TableEntry, table: &TuneTable) -> bool {
    let starts = table.entries.iter().map(|entry| entry.start);
    let good: Vec<_> = starts
        .filter(|other| other.method == start.method)
        .map(|other| other.argument)
        .collect();
    let steps: BTreeSet<_> = good
        .windows(2)
        .map(|pair| pair[0].abs_diff(pair[1]))
        .collect();
    let broken: BTreeSet<_> = (table.rejected.iter())
        .filter(|(other, why)| other.method == start.method && *why >= Rejection::Broken)
        .map(|(other, _)| other.argument)
        .filter(|number| *number < start.argument && !good.contains(number))
        .collect();
    let lower = good.iter().filter(|&&number| number < start.argument);
    broken.len() > lower.count() + 1 && (good.len() < 3 || steps.len() > 1)
}

/// The longest run of the play code's instructions that playing does not write to.
fn steady_code(entry: u16, trial: &Trial) -> RangeInclusive<u16> {
    let is_steady = |from: u16, to: u16| !(from..=to).any(|at| trial.has_written(at));
    let mut code = trial.play.sorted_code().to_vec();
    code.retain(|&at| is_steady(at, at.saturating_add(2)));
    let runs = code.chunk_by(|low, high| high - low <= 3);
    let longest = runs.max_by_key(|run| run.len());
    longest.map_or(entry..=entry, |run| run[0]..=run[run.len() - 1])
}

/// A line for each start and cause, with the numbers that were rejected for it.
pub(super) fn explain(table: &TuneTable) -> Vec<String> {
    let mut groups: BTreeMap<(String, Rejection), BTreeSet<u8>> = BTreeMap::new();
    for &(start, rejection) in table
        .rejected
        .iter()
        .filter(|(start, _)| !table.has(*start))
    {
        let numbers = groups
            .entry((start.method.to_string(), rejection))
            .or_default();
        numbers.extend((!start.method.is_fixed()).then_some(start.argument));
    }
    let line = |((method, rejection), numbers): ((String, Rejection), BTreeSet<u8>)| {
        let numbers: Vec<_> = numbers.iter().map(u8::to_string).collect();
        let equals = if numbers.is_empty() { "" } else { " = " };
        format!(
            "  rejected {method}{equals}{}: {rejection}",
            numbers.join(", ")
        )
    };
    groups.into_iter().map(line).collect()
}
