//! Tells a game's own music from that of an intro or a loader, which is thrown away.

use memchr::memmem;

use super::search::{FoundDriver, Play};
use crate::album::{Kind, Role};
use crate::chips::cpu::opcode::JSR;
use crate::media::Name;
use crate::profile::visible_memory;
use crate::record::{KeptMoment, Waypoint, is_refilled, transfers};

/// A driver with so many effects is a game's.
const GAME_EFFECTS: usize = 3;
/// So many new instructions after a driver has gone show that another program took its place.
const SUCCESSOR: usize = 300;
/// A program that runs fewer instructions in all may be only an intro.
const LARGEST_INTRO: usize = 2500;
/// So many equal bytes of code are a copy.
const SHORTEST_COPY: usize = 12;
/// A driver is gone once one in so many of its bytes has changed.
const DAMAGE: usize = 8;
/// With so many bytes of its data changed, a driver has other tunes.
const NEW_DATA: usize = 32;
/// The stems of the words by which an intro's text speaks of a release, and not of the game.
const RELEASE_WORDS: [&str; 6] = ["CRACK", "TRAINE", "GREET", "IMPORTED", "INTRO ", "PACKED"];
/// The words in the name of a program that only shows a text.
const DOCUMENT_WORDS: [&str; 5] = ["DOC", "DOCS", "DOX", "DOCUMENTS", "README"];

/// The bytes by which a driver is known in memory, with their addresses.
#[derive(Clone, Default)]
pub struct MemorySample(Vec<(u16, u8)>);

impl MemorySample {
    pub fn of(addresses: impl IntoIterator<Item = u16>, ram: &[u8]) -> Self {
        Self(
            addresses
                .into_iter()
                .map(|at| (at, ram[usize::from(at)]))
                .collect(),
        )
    }

    /// The opcode and the chip's page in each of these stores.
    pub fn of_stores(stores: &[u16], ram: &[u8]) -> Self {
        Self::of(
            stores
                .iter()
                .flat_map(|&store| [store, store.wrapping_add(2)]),
            ram,
        )
    }

    fn changes(&self, ram: &[u8]) -> usize {
        self.0
            .iter()
            .filter(|&&(at, byte)| ram[usize::from(at)] != byte)
            .count()
    }

    /// For a sample of a driver's data.
    pub fn has_other_tunes(&self, ram: &[u8]) -> bool {
        self.changes(ram) >= NEW_DATA
    }

    pub fn is_gone(&self, ram: &[u8]) -> bool {
        self.changes(ram) * DAMAGE > self.0.len()
    }
}

/// What decides whose a sound is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RoleEvidence {
    Level,
    Effects,
    PutAway,
    Stays,
    Replaced,
    Loading,
    UnpackedOver,
    ReleaseUnpackedOver,
    ReleaseText,
    Document,
}

impl RoleEvidence {
    pub fn role(self) -> Role {
        match self {
            Self::Loading => Role::Loader,
            Self::UnpackedOver | Self::ReleaseUnpackedOver | Self::ReleaseText | Self::Document => {
                Role::Intro
            }
            _ => Role::Game,
        }
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::Level => "a level's file brought it",
            Self::Effects => "it has effects",
            Self::PutAway => "it is put away for later",
            Self::Stays => "it stays",
            Self::Replaced => "nothing but a load or a bank takes its place",
            Self::Loading => "it plays through a load and is then gone",
            Self::UnpackedOver => "another program is unpacked over it",
            Self::ReleaseUnpackedOver => {
                "it is unpacked over, with a text that speaks of a release"
            }
            Self::ReleaseText => "its text speaks of a release",
            Self::Document => "its program is named as a document",
        }
    }
}

/// A moment at which sound code was found, and what the program went on to do.
pub struct Scene<'a> {
    pub program: Option<&'a Name>,
    pub moment: &'a KeptMoment,
    pub ram: &'a [u8],
    /// As it was before the latest load, if there has been one.
    pub earlier_ram: Option<&'a [u8]>,
    /// On the way that leads furthest.
    pub stops: Vec<Waypoint<'a>>,
}

impl Scene<'_> {
    pub fn of_driver(&self, driver: &FoundDriver) -> RoleEvidence {
        let evidence = self.of_code(&driver.sid_stores, &driver.data, driver.play.as_ref());
        let effects =
            (driver.tunes.iter()).filter(|tune| tune.kind == Kind::Effect && tune.doubt.is_none());
        // A game may put its title away, and fetch it back later.
        let start = usize::from(*driver.code.start());
        let code = &self.ram[start..=usize::from(*driver.code.end())];
        let has_copy = |last: &Waypoint| {
            let mut copies = memmem::find_iter(last.machine.ram(), code);
            code.len() >= SHORTEST_COPY && copies.any(|at| at != start)
        };
        // An intro may borrow a game's driver, effects and all.
        let is_release = evidence == RoleEvidence::ReleaseUnpackedOver;
        if evidence == RoleEvidence::Document || evidence.role() == Role::Game {
            evidence
        } else if effects.count() >= GAME_EFFECTS && !is_release {
            RoleEvidence::Effects
        } else if self.stops.last().is_some_and(has_copy) {
            RoleEvidence::PutAway
        } else {
            evidence
        }
    }

    /// For the code with these stores to the SID, which reads this data.
    pub fn of_code(&self, stores: &[u16], data: &[u16], play: Option<&Play>) -> RoleEvidence {
        let (machine, ram) = (&self.moment.state.machine, self.ram);
        let (None, Some(last)) = (&self.moment.swap, self.stops.last()) else {
            return RoleEvidence::Level;
        };
        // Only a game cares whether its sprites collide.
        let may_be_intro = last.progress < LARGEST_INTRO && !last.machine.watches_collisions();
        if may_be_intro && self.program.is_some_and(is_document) {
            return RoleEvidence::Document;
        }
        let code = MemorySample::of_stores(stores, ram);
        let data = MemorySample::of(data.iter().copied(), ram);
        // A driver that nothing calls any more is as good as gone.
        let is_called = |ram: &[u8]| {
            play.is_some_and(|play| {
                let [low, high] = play.address().to_le_bytes();
                memmem::find(ram, &[JSR, low, high]).is_some()
            })
        };
        let is_gone = |stop: &&Waypoint| {
            let later = visible_memory(stop.machine);
            code.is_gone(&later) || data.is_gone(&later) || is_called(ram) && !is_called(&later)
        };
        let Some(gone) = self.stops.iter().rev().take_while(is_gone).last() else {
            return match may_be_intro && release_words(ram, &[]) > 1 {
                true => RoleEvidence::ReleaseText,
                false => RoleEvidence::Stays,
            };
        };
        // What follows an intro came with it, and has only to be unpacked.
        let is_unpacked_over = transfers(gone.machine) == transfers(machine)
            && !machine.has_cartridge()
            && (is_refilled(machine, last.machine) || data.has_other_tunes(last.machine.ram()))
            && last.progress - gone.progress + gone.new_code >= SUCCESSOR;
        // A text tells only if it came and went with the driver.
        let others = [last.machine.ram(), self.earlier_ram.unwrap_or_default()];
        match (is_unpacked_over, release_words(ram, &others) > 0) {
            _ if self.moment.sound.is_loading => RoleEvidence::Loading,
            (true, true) => RoleEvidence::ReleaseUnpackedOver,
            (true, false) => RoleEvidence::UnpackedOver,
            (false, true) => RoleEvidence::ReleaseText,
            (false, false) => RoleEvidence::Replaced,
        }
    }
}

fn is_document(program: &Name) -> bool {
    let name = program.to_string().to_uppercase();
    let mut words = name.split(|sign: char| !sign.is_alphabetic());
    words.any(|word| DOCUMENT_WORDS.contains(&word))
}

/// How many of the words are in memory, as letters or screen codes, and in none of the `others` too.
fn release_words(ram: &[u8], others: &[&[u8]]) -> usize {
    let letter = |&byte: &u8| {
        if byte & 0x1F == 0 {
            b' '
        } else {
            byte & 0x1F | 0x40
        }
    };
    let text: Vec<_> = ram.iter().map(letter).collect();
    let is_there = |word: &&str| {
        let mut places = memmem::find_iter(&text, word);
        places.any(|at| {
            let span = at..at + word.len();
            (others.iter()).all(|other| other.get(span.clone()) != ram.get(span.clone()))
        })
    };
    RELEASE_WORDS.into_iter().filter(is_there).count()
}
