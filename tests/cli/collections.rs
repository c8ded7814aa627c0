//! Exports of whole folders.

use std::fs;

use crate::common::Psid;
use crate::harness::{Scratch, album, beep};

const EXPORT: &str = "export music -o out --length 0.2";

/// Every file has the title `Test`.
fn collection(files: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    fs::create_dir_all(scratch.path("music/a/b")).unwrap();
    fs::write(scratch.path("music/a/readme.txt"), "Not a game.").unwrap();
    for file in files {
        scratch.add(&format!("music/{file}"), &beep());
    }
    scratch
}

fn written(scratch: &Scratch, command: &str, status: i32) -> Vec<String> {
    let listing = scratch.run(command, status).text();
    let sounds = listing.lines().filter(|line| line.ends_with(".wav"));
    let mut paths: Vec<_> = sounds.map(|line| line.replace('\\', "/")).collect();
    paths.sort();
    paths
}

#[test]
fn the_layout_is_kept_and_a_new_namesake_takes_no_name() {
    let scratch = collection(&["Test.sid", "a/b/Test.sid", "a/b/two.sid"]);
    assert_eq!(
        written(&scratch, EXPORT, 0),
        [
            "out/Test/01 Test.wav",
            "out/a/b/Test (two.sid)/01 Test.wav",
            "out/a/b/Test/01 Test.wav"
        ]
    );
    scratch.add("music/a/b/Another.sid", &beep());
    assert_eq!(
        written(&scratch, EXPORT, 0),
        ["out/a/b/Test (Another.sid)/01 Test.wav"]
    );
}

#[test]
fn a_second_run_writes_only_what_is_missing_and_succeeds() {
    let scratch = collection(&["one.sid", "a/two.sid"]);
    let paths = written(&scratch, EXPORT, 0);
    fs::remove_file(scratch.path(&paths[0])).unwrap();
    assert_eq!(written(&scratch, EXPORT, 0), paths[..1]);
    scratch.run(EXPORT, 0).says(&["0 of 2", "2 already there"]);
    assert_eq!(written(&scratch, &format!("{EXPORT} --force"), 0), paths);
}

#[test]
fn failures_stop_nothing_and_are_all_named() {
    let scratch = collection(&["a/b/good.sid"]);
    scratch.add("music/a/mute.sid", &Psid::new(&[], &[]));
    fs::write(scratch.path("music/cut.sid"), b"PSID\0\x02").unwrap();
    scratch
        .run(EXPORT, 1)
        .says(&["cut.sid", "mute.sid", "1 of 2", "1 failed"]);
    assert!(scratch.path("out/a/b/Test (good.sid)/01 Test.wav").exists());
}

#[test]
fn a_selection_takes_what_each_album_has() {
    let scratch = collection(&["one.sid"]);
    scratch.add("music/a/three.sid", &album(3));
    let paths = written(&scratch, &format!("{EXPORT} --tune 2-9"), 0);
    assert_eq!(paths.len(), 2);
    assert!(paths.iter().all(|path| path.contains("three.sid")));
    scratch.run(&format!("{EXPORT} --tune 4"), 2);
}

#[test]
fn a_folder_with_no_game_is_an_error() {
    collection(&[]).run(EXPORT, 1).says(&["music", "no file"]);
}
