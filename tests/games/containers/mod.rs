//! The parsers of containers, on images that are built here.

mod cartridges;
mod disks;
mod listings;
mod placing;
mod programs;
mod public;
mod robustness;
mod snapshots;

use std::path::Path;

use proptest::test_runner::{Config, RngSeed};
use sidetrack::internals::formats::{self, Content};
use sidetrack::internals::media::{Program, Volume};

/// Sets the volume, and loops.
const CODE: &[u8] = b"\xA9\x0F\x8D\x18\xD4\xEE\x20\xD0\x18\x90\xFA";

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(64),
        failure_persistence: None,
        ..Config::default()
    }
}

#[track_caller]
fn open(bytes: &[u8]) -> Content {
    formats::parse(bytes, Path::new("file"))
        .unwrap()
        .expect("another type")
}

#[track_caller]
fn program(bytes: &[u8]) -> Program {
    let Content::Program(program) = open(bytes) else {
        panic!("not a program")
    };
    program
}

#[track_caller]
fn volume(bytes: &[u8]) -> Volume {
    let Content::Volume(volume) = open(bytes) else {
        panic!("not a volume")
    };
    volume
}

#[track_caller]
fn refusal(bytes: &[u8]) -> String {
    formats::parse(bytes, Path::new("file"))
        .err()
        .expect("not refused")
        .to_string()
}

fn is_other_type(bytes: &[u8]) -> bool {
    matches!(formats::parse(bytes, Path::new("file")), Ok(None))
}

/// Each file's name, and its bytes if they can be read.
fn listing(volume: &Volume) -> Vec<(String, Option<Vec<u8>>)> {
    let files = volume.files.iter();
    files
        .map(|file| {
            (
                file.name.to_string(),
                file.bytes.as_deref().ok().map(<[u8]>::to_vec),
            )
        })
        .collect()
}
