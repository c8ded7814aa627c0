//! Profiles and names go to their own games, and what is passed over is said.

use std::fs;

use serde_json::Value;
use sidetrack::internals::files::InputOptions;
use sidetrack::internals::files::saved;

use crate::common::images::{D64, prg, sys_prg, zip};
use crate::common::{shared, sid_writes};
use crate::harness::{Scratch, album, beep};
use crate::scanning::game;

const MOON_HOP: &str = include_str!("../../tunes/moon-hop.bas");
const NAMES: &str = "format = 1\ntitle = \"Test\"\n\n[names]\n\"1\" = \"Mine\"\n";
const PROFILES: &str = "data/sidetrack/profiles";

fn names(scratch: &Scratch, arguments: &str) -> Vec<String> {
    let name = |tune: &Value| tune["name"].as_str().unwrap().to_owned();
    scratch.list(arguments).iter().map(name).collect()
}

/// Renames a file's first tune, as the player does.
fn rename(scratch: &Scratch, file: &str, name: &str) {
    let options = InputOptions {
        saved: Some(scratch.path(PROFILES)),
        ..InputOptions::default()
    };
    let album =
        &sidetrack::internals::files::open(&[scratch.path(file)], &options, &Default::default())
            .albums[0];
    let edit = sidetrack::internals::album::AlbumEdit::Name {
        id: album.tunes[0].id.clone(),
        name: name.into(),
    };
    saved::save_edit(album, &edit, &options).unwrap();
}

fn tone(pitch: u8) -> Vec<u8> {
    let mut code = sid_writes(&[(24, 15), (1, pitch), (6, 0xF0), (4, 0x21)]);
    code.push(0x60);
    sys_prg(&code)
}

#[test]
fn a_profile_with_only_names_is_for_the_game_of_its_title() {
    let scratch = Scratch::with(&beep());
    scratch.add("other.sid", &beep().titled(b"Other"));
    fs::write(scratch.path("p.toml"), NAMES).unwrap();
    let both = "tune.sid other.sid --profile p.toml";
    assert_eq!(names(&scratch, both), ["Mine", "Other"]);
    assert_eq!(scratch.run(&format!("list {both}"), 0).stderr, "");
    let run = scratch.run("list other.sid --profile p.toml", 0);
    run.says(&["p.toml", "matches none", "\"Test\""]);
    assert!(!run.text().contains("Mine"));
}

#[test]
fn a_profile_that_is_not_utf_8_is_refused_with_its_line() {
    let scratch = Scratch::with(&beep());
    let text = [NAMES.as_bytes(), b"\"2\" = \"Er\xF6ffnung\"\n"].concat();
    fs::write(scratch.path("p.toml"), text).unwrap();
    let run = scratch.run("list tune.sid --profile p.toml", 1);
    run.says(&["p.toml: line 6", "not UTF-8"]);
}

#[test]
fn saved_names_outlast_a_listings_layout_and_are_pointed_to_after_an_edit() {
    let scratch = Scratch::new();
    fs::write(scratch.path("hop.bas"), MOON_HOP).unwrap();
    rename(&scratch, "hop.bas", "Mine");
    fs::write(scratch.path("hop.bas"), MOON_HOP.replace('\n', "\r\n\r\n")).unwrap();
    assert_eq!(names(&scratch, "hop.bas -t 1"), ["Mine"]);
    fs::write(scratch.path("hop.bas"), MOON_HOP.replace("x=30", "x=31")).unwrap();
    let run = scratch.run("list hop.bas -t 1", 0);
    run.says(&["names were saved", "--profile", "game-hop."]);
}

#[test]
fn saved_names_outlast_a_high_score_but_go_to_no_other_disk() {
    let scratch = Scratch::new();
    let save = |name: &str, files: &[(&[u8], &[u8])]| {
        fs::write(scratch.path(name), &D64::of(b"DISK", files).bytes).unwrap();
    };
    let program = game(&[100]);
    save("a.d64", &[(b"GAME", &program)]);
    rename(&scratch, "a.d64", "Mine");
    for score in [1, 2] {
        let scores = prg(0xC000, &[score; 40]);
        save("a.d64", &[(b"GAME", &program), (b"SCORES", &scores)]);
        assert_eq!(names(&scratch, "a.d64 -t 1"), ["Mine"]);
    }
    save("b.d64", &[(b"GAME", &game(&[101]))]);
    assert_ne!(names(&scratch, "b.d64 -t 1"), ["Mine"]);
}

#[test]
fn names_under_the_checksum_of_the_whole_file_are_found_and_then_last() {
    let scratch = Scratch::new();
    fs::write(scratch.path("hop.bas"), MOON_HOP).unwrap();
    fs::create_dir_all(scratch.path(PROFILES)).unwrap();
    let (crc32, length) = (crc32fast::hash(MOON_HOP.as_bytes()), MOON_HOP.len());
    let file = scratch.path(&format!("{PROFILES}/game-hop.{crc32:08x}{length:x}.toml"));
    fs::write(file, NAMES.replace("\"1\"", "\"line/170\"")).unwrap();
    assert_eq!(names(&scratch, "hop.bas -t 2"), ["Mine"]);
    rename(&scratch, "hop.bas", "New");
    fs::write(scratch.path("hop.bas"), format!("{MOON_HOP}\n")).unwrap();
    assert_eq!(names(&scratch, "hop.bas -t 1-2"), ["New", "Mine"]);
}

#[test]
fn scan_searches_again_and_keeps_the_saved_names() {
    let scratch = Scratch::new();
    fs::write(scratch.path("game.prg"), game(&[100])).unwrap();
    rename(&scratch, "game.prg", "Mine");
    let whole = names(&scratch, "game.prg");
    let file = fs::read_dir(scratch.path(PROFILES)).unwrap().next();
    let file = file.unwrap().unwrap().path();
    let text = fs::read_to_string(&file).unwrap();
    let kept: Vec<_> = text
        .lines()
        .filter(|line| !line.contains(&whole[2]))
        .collect();
    fs::write(&file, kept.join("\n")).unwrap();
    assert_eq!(names(&scratch, "game.prg"), whole[..2]);

    let scan = scratch.run("scan game.prg -o new.toml", 0);
    scan.says(&["searched afresh"]);
    fs::remove_file(file).unwrap();
    assert_eq!(names(&scratch, "game.prg --profile new.toml"), whole);
}

#[test]
fn every_program_of_a_full_disk_is_explored() {
    let scratch = Scratch::new();
    let mut disk = D64::new(b"MANY");
    for number in 0..26 {
        disk.add(&[b'A' + number], &tone(20));
    }
    fs::write(scratch.path("many.d64"), &disk.bytes).unwrap();
    let run = scratch.run("scan many.d64 -t 1 --explain", 0);
    run.says(&["\"A\" was explored", "\"Z\" was explored"]);
}

#[test]
fn a_member_that_cannot_be_unzipped_is_a_failure_only_if_it_is_a_game() {
    for (name, status) in [("readme.txt", 0), ("side2.d64", 1)] {
        let mut bytes = zip(&[(name, b"text"), ("game.prg", &tone(20))]);
        // The method of the first member, in its header and in the directory: 12 is bzip2.
        let entry = bytes.windows(4).position(|mark| mark == b"PK\x01\x02");
        (bytes[8], bytes[entry.unwrap() + 10]) = (12, 12);
        let scratch = Scratch::new();
        fs::write(scratch.path("a.zip"), bytes).unwrap();
        let run = scratch.run("list a.zip --no-search", status);
        assert!(run.says(&[name]).text().contains("1 tune"));
    }
}

/// Each part of this game is in a rip of its own, and the second is known by its name.
const TWO_RIPS: &str = r#"format = 1
title = "Test"
[[part]]
id = "one"
name = "One"
code = [{ from = 0x1100, to = 0x1100, crc32 = PLAY_A }]
from = [{ sid = 1 }]
play = 0x1100
tunes = [
    { number = 1, name = "Theme", kind = "music", subtune = 2 },
    { number = 2, name = "Spare", kind = "effect", unused = true },
]
[[part]]
id = "two"
name = "Anthems"
code = [{ from = 0x1100, to = 0x1100, crc32 = PLAY_B }]
from = [{ sid = 1, own_subtunes = [1], beside = "More.sid" }]
play = 0x1100
tunes = [{ number = 1, name = "Anthem", kind = "anthem" }]
"#;

fn two_rips() -> Scratch {
    let scratch = Scratch::with(&album(2));
    let checksum = |opcode: u8| crc32fast::hash(&[opcode]).to_string();
    let profile = TWO_RIPS.replace("PLAY_A", &checksum(0xAD));
    fs::write(
        scratch.path("p.toml"),
        profile.replace("PLAY_B", &checksum(0xEA)),
    )
    .unwrap();
    scratch
}

#[test]
fn a_rip_takes_along_the_one_beside_it_or_says_where_the_rest_is() {
    let scratch = two_rips();
    let run = scratch.run("list tune.sid --profile p.toml", 0);
    run.says(&["\"Anthems\" is in More.sid"]).in_one_line();
    let mut more = beep();
    more.play.insert(0, 0xEA);
    scratch.add("MORE.SID", &more);
    for inputs in ["tune.sid", "tune.sid MORE.SID"] {
        let arguments = format!("{inputs} --profile p.toml");
        assert_eq!(names(&scratch, &arguments), ["Theme", "Spare", "Anthem"]);
        assert_eq!(scratch.run(&format!("list {arguments}"), 0).stderr, "");
    }
}

#[test]
fn a_profiles_tunes_keep_what_stil_says_and_are_marked_if_unused() {
    let scratch = two_rips();
    fs::create_dir(scratch.path("DOCUMENTS")).unwrap();
    let stil = "/tune.sid\nCOMMENT: Of the file.\n(#2)\n  TITLE: Song\n ARTIST: One, sung by\n         Another\n";
    fs::write(scratch.path("DOCUMENTS/STIL.txt"), stil).unwrap();
    let tunes = scratch.list("tune.sid --profile p.toml");
    assert_eq!(tunes[0]["covers"][0]["artist"], "One, sung by Another");
    assert_eq!(tunes[1]["comments"], serde_json::json!(["Of the file."]));
    assert!(tunes[0]["unused"].is_null() && tunes[1]["covers"].is_null());
    assert_eq!(tunes[1]["unused"], true);
    let text = scratch.run("list tune.sid --profile p.toml", 0).text();
    let marked: Vec<_> = text
        .lines()
        .filter(|line| line.ends_with("unused"))
        .collect();
    assert!(marked.len() == 1 && marked[0].contains("Spare"), "{text}");
}

#[test]
#[ignore = "needs ../shared"]
fn shared_world_games_alone_has_its_anthems_covers_and_unused_sounds() {
    let rip = shared("data/C64Music/GAMES/S-Z/World_Games.sid");
    let tunes = Scratch::new().list(rip.to_str().unwrap());
    assert_eq!(tunes.len(), 97);
    let cover = |id: &str| {
        let tune = tunes.iter().find(|tune| tune["id"] == id).unwrap();
        tune["covers"][0]["title"].as_str().unwrap()
    };
    assert_eq!(cover("log-rolling/7"), "The Lumberjack Song");
    assert_eq!(cover("caber-toss/2"), "Highland Laddie");
    assert!(cover("anthem/6").starts_with("Kimigayo"));
    assert_eq!(
        tunes.iter().filter(|tune| tune["unused"] == true).count(),
        8
    );
}
