//! A driver that has been found, as a profile will have it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::search::{FoundDriver, FoundTune, Play, StartMethod};
use super::source::ImageSource;
use super::watch::{WatchedDriver, sid_settings, visible_port};
use crate::album::{Kind, Role};
use crate::hardware::Roms;
use crate::hardware::map::PORT;
use crate::recipe::{Playback, Rate, Recipe, Step};
use crate::time::Seconds;

/// The bytes at a program's counter by which a recording's moment is checked.
const CHECKED_BYTES: u16 = 8;

/// How a part came to be known. Of two copies of a tune, the earlier kind is the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PartBasis {
    /// Its driver's starts are known.
    Driver,
    /// The program has started it, and its play code goes on with it.
    Continuation,
    /// The whole program runs on.
    Recording,
}

pub struct FoundPart {
    pub source: Arc<ImageSource>,
    pub basis: PartBasis,
    pub prepare: Vec<Step>,
    /// The routine to call, unless it is a recording or its starts make the whole sound.
    pub play: Option<u16>,
    /// Whether no program has been seen to call that routine.
    pub is_rate_assumed: bool,
    /// The steps that start the program's NMIs, in case they play samples.
    pub nmi_set_up: Vec<Step>,
    pub takes_nmi: bool,
    /// A stretch of its code, for a checksum.
    pub code: RangeInclusive<u16>,
    pub how: String,
    pub role: Role,
    pub entries: Vec<PartEntry>,
}

#[derive(Clone)]
pub struct PartEntry {
    pub number: u8,
    pub kind: Kind,
    pub start: Vec<Step>,
    pub rate: Rate,
    /// How it is started, in words.
    pub description: String,
    /// Whether it is a number of its driver's main start.
    pub is_numbered: bool,
    /// Whether it is such a number with data of its own, and so repeats no other of its part.
    pub is_distinct: bool,
    /// Why it may be false.
    pub doubt: Option<&'static str>,
    pub may_be_music: bool,
    pub unused: bool,
    /// For a sound that has no end.
    pub length: Option<Seconds>,
}

impl PartEntry {
    fn of(tune: &FoundTune, main: StartMethod) -> Self {
        let is_numbered = tune.start.method == main && main.is_numbered();
        Self {
            number: tune.number,
            kind: tune.kind,
            start: vec![tune.start.step()],
            rate: tune.rate,
            description: tune.start.to_string(),
            is_numbered,
            is_distinct: is_numbered && tune.has_own_data,
            doubt: tune.doubt,
            may_be_music: tune.may_be_music,
            unused: tune.is_uncalled,
            length: None,
        }
    }

    /// The one tune of a part that needs no call to start it.
    fn under_way(start: Vec<Step>, rate: Rate) -> Self {
        Self {
            number: 0,
            kind: Kind::Music,
            start,
            rate,
            description: "what the program had started".into(),
            is_numbered: false,
            is_distinct: false,
            doubt: None,
            may_be_music: true,
            unused: false,
            length: None,
        }
    }
}

impl FoundPart {
    pub fn of(source: &Arc<ImageSource>, driver: &FoundDriver) -> Self {
        Self {
            source: source.clone(),
            basis: PartBasis::Driver,
            prepare: driver.prepare.clone(),
            play: driver.play.as_ref().map(Play::entry),
            is_rate_assumed: !driver.is_watched,
            nmi_set_up: Vec::new(),
            takes_nmi: false,
            code: driver.code.clone(),
            how: driver.how.clone(),
            role: Role::Game,
            entries: driver
                .tunes
                .iter()
                .map(|tune| PartEntry::of(tune, driver.tunes[0].start.method))
                .collect(),
        }
    }

    /// The tune that the program itself has started, for want of a call that starts it.
    pub fn continuation(source: &Arc<ImageSource>, watched: &WatchedDriver) -> Self {
        let WatchedDriver {
            play,
            rate,
            sid,
            machine,
            ..
        } = watched;
        let bank = Step::Poke {
            address: PORT,
            value: visible_port(machine),
        };
        Self {
            prepare: [bank].into_iter().chain(play.adapter()).collect(),
            play: Some(play.entry()),
            how: format!(
                "{play} was seen at work, and goes on with the tune that the program started"
            ),
            entries: vec![PartEntry::under_way(sid_settings(sid, |_| true), *rate)],
            basis: PartBasis::Continuation,
            ..Self::recording(source, play.address())
        }
    }

    /// What the program plays as it runs on. It has code at `address`.
    pub fn recording(source: &Arc<ImageSource>, address: u16) -> Self {
        Self {
            source: source.clone(),
            basis: PartBasis::Recording,
            prepare: Vec::new(),
            play: None,
            is_rate_assumed: false,
            nmi_set_up: Vec::new(),
            takes_nmi: false,
            code: address..=address.saturating_add(CHECKED_BYTES - 1),
            how: "no driver plays it alone, so the program runs on".into(),
            role: Role::Game,
            entries: vec![PartEntry::under_way(Vec::new(), Rate::PerFrame(1))],
        }
    }

    /// Gives a rate to the tunes that set no timer of their own.
    pub fn set_rate(&mut self, rate: Rate) {
        self.is_rate_assumed = false;
        let plain = self
            .entries
            .iter_mut()
            .filter(|entry| entry.rate == Rate::PerFrame(1));
        plain.for_each(|entry| entry.rate = rate);
    }

    /// All the steps between the image and an entry's start.
    pub fn preparation(&self) -> impl Iterator<Item = &Step> {
        self.prepare
            .iter()
            .chain(self.nmi_set_up.iter().filter(|_| self.takes_nmi))
    }

    pub fn recipe(&self, entry: &PartEntry, roms: &Roms) -> Recipe {
        let calls = |address| Playback::Play {
            address,
            rate: entry.rate,
            takes_nmi: self.takes_nmi,
        };
        let uncalled = if self.basis == PartBasis::Recording {
            Playback::Free
        } else {
            Playback::Halt
        };
        Recipe {
            prepare: self
                .source
                .image
                .steps
                .iter()
                .chain(self.preparation())
                .cloned()
                .collect(),
            start: entry.start.clone(),
            playback: self.play.map_or(uncalled, calls),
            roms: roms.clone(),
        }
    }
}
