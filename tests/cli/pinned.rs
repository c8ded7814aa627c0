//! Checksums of register logs, so that no change to the machine or a profile goes unnoticed.
//!
//! They say that the logs are as they were, not that they are right: other tests do that.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::common::{shared, shared_tune};
use crate::harness::{Run, Scratch};

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    entries
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .collect()
}

/// A line for each tune: the label, the start of its file's name and the CRC-32 of its log.
fn checksums(label: &str, inputs: &[PathBuf], options: &str) -> String {
    let scratch = Scratch::new();
    let mut command = scratch.command(&format!("export -f log -o logs {options}"));
    Run::of(command.args(inputs).output().unwrap(), 0);
    let mut lines = String::new();
    for log in files_in(&scratch.path("logs"), "tsv") {
        let name = log.file_name().unwrap().to_str().unwrap();
        let number = name.split(' ').next().unwrap();
        let checksum = crc32fast::hash(&fs::read(&log).unwrap());
        writeln!(lines, "{label}\t{number}\t{checksum:08x}").unwrap();
    }
    lines
}

#[track_caller]
fn assert_pinned(name: &str, actual: &str) {
    let pinned = Path::new(PROJECT).join("tests/pinned").join(name);
    let expected = fs::read_to_string(&pinned).unwrap();
    let changed: Vec<_> = expected
        .lines()
        .filter(|line| !actual.lines().any(|other| other == *line))
        .collect();
    let fresh = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&fresh, actual).unwrap();
    assert!(
        expected.lines().eq(actual.lines()),
        "these logs have changed:\n{}\nIf that is meant, copy {} over {}",
        changed.join("\n"),
        fresh.display(),
        pinned.display()
    );
}

#[test]
fn our_own_games_write_what_they_always_have() {
    let mut actual = String::new();
    for clock in ["pal", "ntsc"] {
        let options = format!("--length 10 --clock {clock}");
        actual += &checksums(&format!("built in, {clock}"), &[], &options);
    }
    for listing in ["moon-hop.bas", "star-catch.bas"] {
        let inputs = [Path::new(PROJECT).join("tunes").join(listing)];
        actual += &checksums(listing, &inputs, "--length 10");
        actual += &checksums(&format!("{listing}, raw"), &inputs, "--length 10 --raw");
    }
    assert_pinned("own.tsv", &actual);
}

#[test]
#[ignore = "needs ../shared"]
fn shared_games_with_a_profile_write_what_they_always_have() {
    let games: [(&str, &[&str]); 3] = [
        (
            "World Games",
            &["GAMES/S-Z/World_Games.sid", "GAMES/S-Z/Summer_Games.sid"],
        ),
        (
            "Skate or Die!",
            &[
                "GAMES/S-Z/Skate_or_Die.sid",
                "MUSICIANS/H/Hubbard_Rob/Skate_or_Die_intro.sid",
            ],
        ),
        ("Jupiter Lander", &["GAMES/G-L/Jupiter_Lander.sid"]),
    ];
    let mut actual = String::new();
    for (game, rips) in games {
        let inputs: Vec<_> = rips.iter().copied().map(shared_tune).collect();
        actual += &checksums(game, &inputs, "--length 20");
    }
    assert_pinned("profiles.tsv", &actual);
}

#[test]
#[ignore = "needs ../shared"]
fn shared_sid_files_write_what_they_always_have() {
    let mut actual = String::new();
    for file in files_in(&shared("data/C64Music"), "sid") {
        let label = file.file_stem().unwrap().to_str().unwrap().to_owned();
        actual += &checksums(&label, &[file], "--raw --tune 1 --length 20");
    }
    assert_pinned("sid-files.tsv", &actual);
}
