//! Profiles and lengths, from files on disk to register streams.

#[path = "../common/mod.rs"]
mod common;
mod containers;
mod demo;
mod drives;
mod endings;
mod family;
mod finder;
mod jupiter_lander;
mod note_rules;
mod notes;
mod numbers;
mod opening;
mod origins;
mod packer;
mod rips;
mod scores;
mod skate_or_die;
mod world_games;
mod world_games_disks;

use std::path::{Path, PathBuf};

use sidetrack::internals::album::{Album, Tune};
use sidetrack::internals::files::InputOptions;
use sidetrack::internals::formats::psid::SidFile;
use sidetrack::internals::log::{Log, Write};
use sidetrack::internals::machine::Machine;
use sidetrack::internals::open::Found;
use sidetrack::internals::recipe::{Registers, Step};
use sidetrack::internals::time::{Standard, Tick};

/// The one album that the inputs make, with its silent entries.
fn album_of(inputs: &[PathBuf]) -> Album {
    let mut found = sidetrack::internals::files::open(
        inputs,
        &InputOptions {
            open: sidetrack::internals::open::OpenOptions {
                all: true,
                ..Default::default()
            },
            ..InputOptions::default()
        },
        &Default::default(),
    );
    assert!(
        found.errors.is_empty() && found.warnings.is_empty(),
        "{:?} {:?}",
        found.errors,
        found.warnings
    );
    assert_eq!(found.albums.len(), 1);
    found.albums.remove(0)
}

/// Opens files with these contents, under a user's profile if one is given.
fn open_bytes(files: &[&[u8]], profile: Option<&str>) -> Found {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, bytes: &[u8]| {
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        path
    };
    let paths: Vec<_> = (files.iter().enumerate())
        .map(|(index, bytes)| save(&format!("input{index}"), bytes))
        .collect();
    let profile = profile.map(|text| save("game.toml", text.as_bytes()));
    let found = sidetrack::internals::files::open(
        &paths,
        &InputOptions {
            profile,
            ..InputOptions::default()
        },
        &Default::default(),
    );
    assert!(found.errors.is_empty(), "{:?}", found.errors);
    found
}

/// The one album that such files make, with no warning.
fn album_of_bytes(files: &[&[u8]], profile: Option<&str>) -> Album {
    let found = open_bytes(files, profile);
    assert!(found.warnings.is_empty(), "{:?}", found.warnings);
    let [album] = found.albums.try_into().unwrap();
    album
}

/// All of RAM once a rip's init has run.
fn ram_of_rip(path: &Path, subtune: u8) -> Vec<u8> {
    let file = SidFile::parse(&std::fs::read(path).unwrap()).unwrap();
    let steps = [
        Step::Load {
            address: file.load,
            bytes: file.data,
        },
        Step::Poke {
            address: 1,
            value: 0x36,
        },
        Step::Call {
            address: file.init,
            registers: Registers {
                a: subtune - 1,
                ..Registers::default()
            },
        },
    ];
    let mut machine = Machine::boot(Standard::Pal, &[]).unwrap();
    steps.iter().for_each(|step| machine.apply(step).unwrap());
    machine.ram().to_vec()
}

fn snapshot(ram: Vec<u8>) -> Vec<u8> {
    common::images::Vsf {
        ram,
        ..Default::default()
    }
    .bytes()
}

/// The ids of the parts, in order.
fn parts(album: &Album) -> Vec<&str> {
    let mut ids: Vec<_> = album
        .tunes
        .iter()
        .map(|tune| tune.part.id.as_str())
        .collect();
    ids.dedup();
    ids
}

/// The registers and values of ticks 1 to `last`.
fn stream(tune: &Tune, last: u32) -> Vec<[u8; 2]> {
    (writes(tune, last).iter())
        .map(|write| [write.register, write.value])
        .collect()
}

fn tune<'a>(album: &'a Album, id: &str) -> &'a Tune {
    album
        .tunes
        .iter()
        .find(|tune| tune.id == id)
        .unwrap_or_else(|| panic!("no tune {id}"))
}

/// The writes of ticks 1 to `last`.
fn writes(tune: &Tune, last: u32) -> Vec<Write> {
    let mut log = Log::default();
    let mut performance = tune.perform(tune.standard).unwrap();
    while performance.tick() <= Tick(last) {
        performance
            .run_until(performance.now() + performance.clock().frame(), &mut log)
            .unwrap();
    }
    log.writes
        .retain(|write| (Tick(1)..=Tick(last)).contains(&write.tick));
    log.writes
}
