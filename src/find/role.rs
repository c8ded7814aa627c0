//! Tells a game's own music from that of an intro or a loader, which is thrown away.

use super::search::FoundDriver;
use crate::album::{Kind, Role};
use crate::profile::visible_memory;
use crate::record::{Exploration, KeptMoment, transfers};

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
/// The stems of the words by which an intro's text speaks of a release, and not of the game.
const RELEASE_WORDS: [&str; 6] = ["CRACK", "TRAINE", "GREET", "IMPORTED", "INTRO ", "PACKED"];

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

    pub fn changes(&self, ram: &[u8]) -> usize {
        self.0
            .iter()
            .filter(|&&(at, byte)| ram[usize::from(at)] != byte)
            .count()
    }

    pub fn is_gone(&self, ram: &[u8]) -> bool {
        self.changes(ram) * DAMAGE > self.0.len()
    }
}

/// The role of a driver that was found at a moment, whose memory is `ram`.
pub fn of_driver(
    driver: &FoundDriver,
    ram: &[u8],
    moment: &KeptMoment,
    exploration: &Exploration,
) -> Role {
    if driver
        .tunes
        .iter()
        .filter(|tune| tune.kind == Kind::Effect)
        .count()
        >= GAME_EFFECTS
    {
        return Role::Game;
    }
    let signatures = [
        MemorySample::of_stores(&driver.sid_stores, ram),
        MemorySample::of(driver.data.iter().copied(), ram),
    ];
    // A game may put its title away, and fetch it back later.
    let code = &ram[usize::from(*driver.code.start())..=usize::from(*driver.code.end())];
    let is_put_away = exploration.aftermath(moment).last().is_some_and(|last| {
        let mut copies = memchr::memmem::find_iter(last.machine.ram(), code);
        code.len() >= SHORTEST_COPY && copies.any(|at| at != usize::from(*driver.code.start()))
    });
    if is_put_away {
        Role::Game
    } else {
        of_code(&signatures, ram, moment, exploration)
    }
}

/// The role of the sound that some code makes.
pub fn of_code(
    signatures: &[MemorySample],
    ram: &[u8],
    moment: &KeptMoment,
    exploration: &Exploration,
) -> Role {
    if moment.swap.is_some() {
        return Role::Game;
    }
    let stops = exploration.aftermath(moment);
    let is_gone = |later: &[u8]| signatures.iter().any(|signature| signature.is_gone(later));
    let gone = stops
        .iter()
        .rev()
        .take_while(|stop| is_gone(&visible_memory(stop.machine)))
        .last();
    let Some(gone) = gone else {
        let is_small = stops
            .last()
            .is_some_and(|last| last.progress < LARGEST_INTRO);
        return if is_small && release_words(ram, &[]) > 1 {
            Role::Intro
        } else {
            Role::Game
        };
    };
    let last = &stops[stops.len() - 1];
    let machine = &moment.state.machine;
    // What follows an intro came with it, and has only to be unpacked.
    let is_unpacked_over = transfers(gone.machine) == transfers(machine)
        && !machine.has_cartridge()
        && last.progress - gone.progress + gone.new_code >= SUCCESSOR;
    if moment.sound.is_loading {
        Role::Loader
    } else if is_unpacked_over || release_words(ram, last.machine.ram()) > 0 {
        Role::Intro
    } else {
        Role::Game
    }
}

/// How many of the words are in memory, as letters or screen codes, and not in `later` too.
fn release_words(ram: &[u8], later: &[u8]) -> usize {
    let letter = |&byte: &u8| {
        if byte & 0x1F == 0 {
            b' '
        } else {
            byte & 0x1F | 0x40
        }
    };
    let text: Vec<_> = ram.iter().map(letter).collect();
    let is_there = |word: &&str| {
        let mut places = memchr::memmem::find_iter(&text, word);
        places.any(|at| later.get(at..at + word.len()) != Some(&ram[at..at + word.len()]))
    };
    RELEASE_WORDS.into_iter().filter(is_there).count()
}
