use std::fs;
use std::path::Path;

use sidetrack::internals::files::InputOptions;
use sidetrack::internals::open::Found;

use crate::common::{Psid, RTS};
use crate::{tune, writes};

/// A driver whose start, at $1001, takes a pitch in A, and whose play writes it out.
fn game() -> Psid {
    Psid::new(&[RTS, 0x85, 0xFB], &[0xA5, 0xFB, 0x8D, 0x01, 0xD4])
}

fn profile(crc32: u32) -> String {
    format!(
        r#"format = 1
title = "Beeper"

[[part]]
id = "main"
name = "Main"
code = [{{ from = 0x1100, to = 0x1104, crc32 = {crc32} }}]
from = [{{ sid = 1 }}]
start = [{{ call = 0x1001, a = "tune" }}]
play = 0x1100
calls_per_frame = 2
tunes = [{{ number = 7, name = "Low", kind = "effect" }}, {{ number = 8, name = "High", kind = "music", argument = 99 }}]
"#
    )
}

fn open_with(folder: &Path, profile: &str, raw: bool) -> Found {
    let path = folder.join("game.toml");
    fs::write(&path, profile).unwrap();
    sidetrack::internals::files::open(
        &[game().save(folder, "game.sid")],
        &InputOptions {
            open: sidetrack::internals::open::OpenOptions {
                raw,
                ..Default::default()
            },
            profile: Some(path),
            ..InputOptions::default()
        },
        &Default::default(),
    )
}

#[test]
fn a_users_profile_drives_the_games_own_routines() {
    let folder = tempfile::tempdir().unwrap();
    let clean = profile(crc32fast::hash(&game().play));
    let from_windows = format!("\u{FEFF}{}", clean.replace('\n', "\r\n"));
    for text in [&clean, &from_windows] {
        let album = open_with(folder.path(), text, false).albums.remove(0);
        let values = |id| {
            writes(tune(&album, id), 2)
                .iter()
                .map(|write| write.value)
                .collect::<Vec<_>>()
        };
        assert_eq!(
            (values("main/7"), values("main/8")),
            (vec![7; 4], vec![99; 4])
        );
    }
    assert_eq!(
        open_with(folder.path(), &clean, true).albums[0].title,
        "Test"
    );
}

#[test]
fn a_profile_that_does_not_match_gives_the_checksum_that_was_found() {
    let folder = tempfile::tempdir().unwrap();
    let found = open_with(folder.path(), &profile(1), false);
    assert!(
        found.warnings[0]
            .to_string()
            .ends_with(&format!("0x{:08X}", crc32fast::hash(&game().play))),
        "{:?}",
        found.warnings
    );
    assert_eq!(found.albums[0].title, "Test");
}

#[test]
#[cfg(unix)]
fn a_folder_gives_each_tune_once_and_one_bad_file_hides_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let inner = folder.path().join("inner");
    fs::create_dir(&inner).unwrap();
    std::os::unix::fs::symlink(folder.path(), inner.join("loop")).unwrap();
    let named = game().titled(b"Inner").save(&inner, "NO_EXTENSION");
    game().titled(b"").save(folder.path(), "Untitled.SID");
    fs::write(inner.join("notes.txt"), "Not a tune").unwrap();
    fs::write(inner.join("cut.sid"), &game().bytes()[..50]).unwrap();
    let found = sidetrack::internals::files::open(
        &[folder.path().to_owned(), named],
        &InputOptions::default(),
        &Default::default(),
    );
    assert_eq!(
        found
            .albums
            .iter()
            .map(|album| album.title.as_str())
            .collect::<Vec<_>>(),
        ["Untitled", "Inner"]
    );
    assert!(
        matches!(&found.errors[..], [error] if error.to_string().contains("cut.sid: the .sid file is cut short"))
    );
}
