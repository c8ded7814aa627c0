//! Profiles and lengths, from files on disk to register streams.

#[path = "../common/mod.rs"]
mod common;
mod containers;
mod demo;
mod endings;
mod note_rules;
mod notes;
mod opening;
mod scores;
mod world_games;

use std::path::PathBuf;

use sidetrack::album::{Album, Tune};
use sidetrack::discover::{self, Options};
use sidetrack::log::{Log, Write};
use sidetrack::machine::Performance;
use sidetrack::time::Tick;

/// The one album that the inputs make, with its silent entries.
fn album_of(inputs: &[PathBuf]) -> Album {
    let mut found = discover::open(
        inputs,
        &Options {
            all: true,
            ..Options::default()
        },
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
    let mut performance = Performance::start(tune, tune.standard, &mut log).unwrap();
    while performance.tick() <= Tick(last) {
        performance
            .run_until(performance.now() + performance.clock().frame(), &mut log)
            .unwrap();
    }
    log.writes
        .retain(|write| (Tick(1)..=Tick(last)).contains(&write.tick));
    log.writes
}
