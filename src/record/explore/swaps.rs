//! Reaches the levels that play would take hours to come to, by giving the game their files in
//! place of those that it asks for.

use std::collections::BTreeMap;

use super::leg::RunState;
use super::{Exploration, KeptMoment};
use crate::hardware::keys::Script;
use crate::media::{File, Name};
use crate::profile::FileSwap;
use crate::recipe::Launch;
use crate::time::Cycle;

/// A smaller file holds no tune.
const SMALLEST_FILE: usize = 0x180;
/// Two files of one kind differ in size by less than this factor.
const SIZE_RATIO: usize = 4;
/// What the run after one swap may cost.
const SWAP_BUDGET: Cycle = Cycle(150_000_000);

/// The beginning of a file's loading.
pub struct FileLoad {
    pub name: Name,
    /// A little earlier.
    pub before: RunState,
    /// The branch that its leg came to.
    pub(super) branch: usize,
}

/// How one file is like another. The lesser is tried first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FileLikeness {
    /// Their names differ at a place so far from the end.
    Name(usize),
    LoadAddress,
}

impl Exploration<'_> {
    /// The loads on the way to a moment, by their numbers, the latest first.
    pub fn loads_before(&self, moment: &KeptMoment) -> Vec<usize> {
        let way: Vec<_> = self.ancestry(moment.branch).collect();
        let is_on_way = |&load: &usize| way.contains(&self.loads[load].branch);
        (0..self.loads.len()).rev().filter(is_on_way).collect()
    }

    /// The ways to give a load another file, and with it the files that go with that one.
    /// They come in series, such as `1B`, `1C` and then `2A`, `3A`. `all` are the files of every side.
    pub fn swaps_for(&self, load: usize, all: &[&File]) -> Vec<Vec<FileSwap>> {
        let FileLoad {
            name,
            before,
            branch,
        } = &self.loads[load];
        let place_of = |name: &Name| all.iter().position(|file| file.name == *name);
        let Some(asked) = place_of(name) else {
            return Vec::new();
        };
        let is_unread = |file: &File| self.loads.iter().all(|load| load.name != file.name);
        let is_copy = |place: usize| {
            let mut earlier = all[..place].iter();
            earlier.any(|file| file.bytes == all[place].bytes)
        };
        let mut series = BTreeMap::<_, Vec<_>>::new();
        for other in (0..all.len()).filter(|&other| is_unread(all[other]) && !is_copy(other)) {
            if let Some(likeness) = likeness(all[asked], all[other]) {
                series.entry(likeness).or_default().push(other);
            }
        }

        let companions = self.loads[load + 1..]
            .iter()
            .filter(|later| later.branch == *branch);
        let swap = |other: usize| {
            let mut files = vec![[asked, other]];
            for companion in companions.clone() {
                let counterpart = counterpart(&companion.name, name, &all[other].name);
                let pair = place_of(&companion.name).zip(counterpart.as_ref().and_then(place_of));
                let is_new =
                    |pair: &[usize; 2]| !files.iter().flatten().any(|place| pair.contains(place));
                files.extend(pair.map(<[usize; 2]>::from).filter(is_new));
            }
            FileSwap {
                at: before.machine.now() - self.origin,
                files,
            }
        };
        let swaps = |others: Vec<usize>| others.into_iter().map(&swap).collect();
        series.into_values().map(swaps).collect()
    }

    /// Runs the leg of a load again with files swapped, and gives the moments that come of it.
    pub fn follow_swap(
        &mut self,
        load: usize,
        swap: &FileSwap,
        launch: &Launch,
    ) -> Vec<KeptMoment> {
        let FileLoad { before, branch, .. } = &self.loads[load];
        let (mut state, branch) = (before.clone(), *branch);
        let keys: Script = self.branches[branch].keys.clone();
        let until = self.branches[branch].state.machine.now();
        if swap.apply(launch, &mut state.machine).is_none() {
            return Vec::new();
        }
        state.machine.replace_keys(self.origin, &keys);
        let report = self.runner.run(&mut state, until, SWAP_BUDGET);
        self.spent += report.cost;
        let moment = |state, onset, sound| KeptMoment {
            state,
            keys: keys.clone(),
            swap: Some(swap.clone()),
            onset,
            sound,
            branch,
        };
        let sounds = report.sounds.into_iter();
        let mut moments: Vec<_> = sounds
            .map(|sound| moment(sound.before, Some(sound.at), sound.traits))
            .collect();
        moments.push(moment(state, None, Default::default()));
        moments
    }
}

/// `None` unless one file could stand for the other.
fn likeness(asked: &File, other: &File) -> Option<FileLikeness> {
    let (ours, theirs) = (asked.bytes.as_ref().ok()?, other.bytes.as_ref().ok()?);
    let (small, large) = (ours.len().min(theirs.len()), ours.len().max(theirs.len()));
    let is_fit = small >= SMALLEST_FILE && large < small * SIZE_RATIO && ours != theirs;
    name_likeness(&asked.name, &other.name)
        .or_else(|| name_likeness(&stem(&asked.name), &stem(&other.name)))
        .or((ours.get(..2) == theirs.get(..2)).then_some(FileLikeness::LoadAddress))
        .filter(|_| is_fit)
}

/// `None` unless two names differ in one letter, or in two digits.
fn name_likeness(one: &Name, other: &Name) -> Option<FileLikeness> {
    let is_digit = |at: usize| one.0[at].is_ascii_digit() && other.0[at].is_ascii_digit();
    let place = match differences(one, other)?[..] {
        [place] => place,
        [first, last] if one.0.len() > 2 && is_digit(first) && is_digit(last) => last,
        _ => return None,
    };
    Some(FileLikeness::Name(one.0.len() - place))
}

/// A name up to its first sign. The rest may be only ornament, which the program leaves to a `*`.
fn stem(name: &Name) -> Name {
    Name(
        name.0
            .iter()
            .copied()
            .take_while(u8::is_ascii_alphanumeric)
            .collect(),
    )
}

/// The places at which two names of one length differ.
fn differences(one: &Name, other: &Name) -> Option<Vec<usize>> {
    (one.0.len() == other.0.len()).then(|| {
        (0..one.0.len())
            .filter(|&at| one.0[at] != other.0[at])
            .collect()
    })
}

/// The name that is to `name` as `to` is to `from`: `MAP3` for `MAP1`, where `MUSIC1` became `MUSIC3`.
fn counterpart(name: &Name, from: &Name, to: &Name) -> Option<Name> {
    let &[place] = differences(from, to)?.as_slice() else {
        return None;
    };
    let is_there = |&at: &usize| name.0.get(at) == Some(&from.0[place]);
    let from_end = name.0.len().checked_sub(from.0.len() - place);
    let at = [Some(place), from_end]
        .into_iter()
        .flatten()
        .find(is_there)?;
    let mut counterpart = name.clone();
    counterpart.0[at] = to.0[place];
    Some(counterpart)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_files_of_one_level_change_together() {
        let name = |text: &str| Name(text.as_bytes().to_vec());
        let after = |text, from, to| counterpart(&name(text), &name(from), &name(to));
        assert_eq!(after("MAP1", "MUSIC1", "MUSIC3"), Some(name("MAP3")));
        assert_eq!(after("1B", "1A", "4A"), Some(name("4B")));
        assert_eq!(after("TITLE", "MUSIC1", "MUSIC3"), None);
    }
}
