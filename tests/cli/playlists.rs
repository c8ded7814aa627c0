//! An album's playlist follows its folder, and is the user's once they have touched it.

use std::fs;

use crate::harness::{Scratch, album, beep};

const PLAYLIST: &str = "exports/Test/Test.m3u8";

fn lines(scratch: &Scratch, playlist: &str) -> Vec<String> {
    let text = String::from_utf8(scratch.read(playlist)).unwrap();
    text.lines().map(String::from).collect()
}

/// The track number and extension of each entry, all of which must exist.
fn entries(scratch: &Scratch, playlist: &str) -> Vec<String> {
    let names = lines(scratch, playlist)
        .into_iter()
        .filter(|line| !line.starts_with('#'));
    let entry = |name: String| {
        assert!(
            scratch.path(playlist).with_file_name(&name).is_file(),
            "{name}"
        );
        format!("{} {}", &name[..2], name.rsplit('.').next().unwrap())
    };
    names.map(entry).collect()
}

#[test]
fn each_run_leaves_the_tunes_that_are_there_listed_once_in_order() {
    let scratch = Scratch::with(&album(3));
    let first = scratch.run("export tune.sid --tune 3 --length 7", 0);
    assert!(first.text().ends_with("Test.m3u8\n"));
    scratch.run("export tune.sid --tune 1 --format wav,flac,log", 0);
    assert_eq!(entries(&scratch, PLAYLIST), ["01 flac", "03 wav"]);
    assert!(lines(&scratch, PLAYLIST)[4].starts_with("#EXTINF:7,Sidetrack - Test"));

    scratch.run("export tune.sid --format wav,flac", 1);
    assert_eq!(
        entries(&scratch, PLAYLIST),
        ["01 flac", "02 flac", "03 flac"]
    );

    fs::remove_dir_all(scratch.path("exports")).unwrap();
    scratch.run("export tune.sid", 0);
    fs::remove_file(scratch.path(&scratch.outputs()[0])).unwrap();
    scratch.run("export tune.sid --tune 2 --force", 0);
    assert_eq!(entries(&scratch, PLAYLIST), ["02 wav", "03 wav"]);
}

#[test]
fn other_hardware_has_its_own_playlist() {
    let scratch = Scratch::with(&album(2));
    scratch.run("export tune.sid --tune 1", 0);
    scratch.run("export tune.sid --tune 2 --pitch ntsc", 0);
    assert_eq!(entries(&scratch, PLAYLIST), ["01 wav"]);
    assert_eq!(
        entries(&scratch, "exports/Test/Test (NTSC pitch).m3u8"),
        ["02 wav"]
    );
}

#[test]
fn an_edited_playlist_is_replaced_only_with_force_and_an_input_never() {
    let scratch = Scratch::with(&album(2));
    scratch.run("export tune.sid --tune 1", 0);
    let edited = [&scratch.read(PLAYLIST)[..], b"mine.mp3\n"].concat();
    fs::write(scratch.path(PLAYLIST), &edited).unwrap();
    scratch
        .run("export tune.sid --tune 2", 0)
        .says(&["Test.m3u8", "--force"]);
    scratch
        .run(&format!("export tune.sid {PLAYLIST} --force"), 1)
        .says(&["is an input"]);
    assert_eq!(scratch.read(PLAYLIST), edited);
    scratch.run("export tune.sid --tune 2 --force", 0);
    assert_eq!(entries(&scratch, PLAYLIST), ["01 wav", "02 wav"]);
}

#[test]
fn no_entry_has_a_number_sign_for_a_player_to_stop_at() {
    let scratch = Scratch::with(&album(2).titled(b"Hit #9"));
    scratch.run("export tune.sid", 0);
    let lines = lines(&scratch, "exports/Hit 9/Hit 9.m3u8");
    assert_eq!(
        lines[2..4],
        ["#EXTINF:1,Sidetrack - Hit #9 #1", "01 Hit 9 1.wav"]
    );
}

#[test]
fn a_renamed_tune_is_listed_once_under_its_new_name() {
    let scratch = Scratch::with(&album(2));
    scratch.run("export tune.sid", 0);
    let text = String::from_utf8(scratch.read(PLAYLIST)).unwrap();
    fs::create_dir(scratch.path("DOCUMENTS")).unwrap();
    let stil = "/tune.sid\r\n(#1)\r\n   NAME: Opening\r\n";
    fs::write(scratch.path("DOCUMENTS/STIL.txt"), stil).unwrap();
    scratch.run("export tune.sid", 0);
    let names = |text: &str| {
        Vec::from_iter(
            text.lines()
                .filter(|line| line.ends_with(".wav"))
                .map(String::from),
        )
    };
    assert_eq!(names(&text), ["01 Test 1.wav", "02 Test 2.wav"]);
    let text = String::from_utf8(scratch.read(PLAYLIST)).unwrap();
    assert_eq!(names(&text), ["01 Opening.wav", "02 Test 2.wav"]);
}

#[test]
fn a_title_cannot_add_a_line() {
    let scratch = Scratch::with(&beep().titled(b"#\xC4\nx.wav\r\x1b[2J"));
    let listed = scratch.run("export tune.sid", 0).text();
    let playlist = listed.lines().last().unwrap();
    assert_eq!(entries(&scratch, playlist), ["01 wav"]);
    let text = lines(&scratch, playlist).concat();
    assert!(text.contains("#Ä") && !text.contains(char::is_control));
}
