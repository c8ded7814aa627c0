//! Games whose music lies behind an intro, a question, a loader or an interrupt.

use std::fs;

use serde_json::Value;

use crate::common::images::{D64, prg, sys_prg};
use crate::common::tape::Tap;
use crate::common::{Psid, sid_writes};
use crate::harness::{JAM, Scratch};
use crate::scanning::{column, driver, first_pitch, game, holding};

/// Where `sys_prg` puts its code.
const MAIN: u16 = 0x080D;
/// Stored drivers are scrambled with this, so that only running the game brings them to light.
const KEY: u8 = 0x5A;
const START: [u8; 6] = [0x78, 0xA9, 1, 0x20, 0x00, 0x10];
/// Waits for raster line 100, and calls the play routine.
const FRAME: [u8; 10] = [0xA9, 100, 0xCD, 0x12, 0xD0, 0xD0, 0xFB, 0x20, 0x03, 0x10];

fn scrambled(lowest: u8) -> Vec<u8> {
    driver(lowest).iter().map(|byte| byte ^ KEY).collect()
}

/// Unscrambles two pages from $2000 to $1000.
#[rustfmt::skip]
const UNPACK: [u8; 21] = [
    0xA2, 0, 0xBD, 0x00, 0x20, 0x49, KEY, 0x9D, 0x00, 0x10,
    0xBD, 0x00, 0x21, 0x49, KEY, 0x9D, 0x00, 0x11, 0xE8, 0xD0, 0xED,
];

/// Adds the code that starts tune 1 and plays it for ever.
fn play_on(main: &mut Vec<u8>) {
    main.extend(START);
    let [low, high] = (MAIN + main.len() as u16).to_le_bytes();
    main.extend(FRAME.into_iter().chain([0x4C, low, high]));
}

/// Plays its own driver until the space bar is pressed, unpacks another over it, runs some
/// hundreds of instructions, and goes on with `rest`.
fn behind_intro(rest: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut main = [&START[..], &FRAME].concat();
    main.extend([
        0xA9, 0x7F, 0x8D, 0x00, 0xDC, 0xAD, 0x01, 0xDC, 0x29, 0x10, 0xD0, 0xEA,
    ]);
    main.extend(sid_writes(&[(4, 0), (6, 0)]));
    main.extend(UNPACK.into_iter().chain([0xEA; 400]));
    rest(&mut main);
    let mut file = sys_prg(&main);
    file.resize(2 + 0x1000 - 0x0801, 0);
    file.extend(driver(10));
    file.resize(2 + 0x2000 - 0x0801, 0);
    [file, scrambled(60)].concat()
}

/// Prints a text through the KERNAL.
fn print(text: &str) -> impl Iterator<Item = u8> {
    text.bytes()
        .flat_map(|letter| [0xA9, letter, 0x20, 0xD2, 0xFF])
}

#[test]
fn a_game_behind_an_intro_and_a_question_comes_first_and_the_intro_is_marked() {
    let file = behind_intro(|main| {
        // CLI, then GETIN until it gives an N.
        main.extend([0x58, 0x20, 0xE4, 0xFF, 0xC9, b'N', 0xD0, 0xF9]);
        play_on(main);
    });
    let scratch = holding("game.prg", &file);
    scratch.run("scan game.prg -o game.toml", 0);
    for input in ["game.prg", "game.prg --profile game.toml"] {
        let tunes = scratch.list(input);
        assert_eq!(column(&tunes, "role"), [["game"; 3], ["intro"; 3]].concat());
        assert_eq!(first_pitch(&scratch, &format!("{input} -t 1")), 60);
    }
}

#[test]
fn a_small_program_with_greetings_is_an_intro_unless_it_looks_for_collisions() {
    for (register, role) in [(0x20, "intro"), (0x1E, "game")] {
        let mut main = vec![0xAD, register, 0xD0];
        play_on(&mut main);
        main.extend(b"GREETINGS TO EVERY CRACKER");
        let mut file = sys_prg(&main);
        file.resize(2 + 0x1000 - 0x0801, 0);
        file.extend(driver(10));
        let tunes = holding("game.prg", &file).list("game.prg");
        assert_eq!(column(&tunes, "role"), [role; 3]);
    }
}

#[test]
fn a_fault_after_the_intro_is_reported_with_the_screen() {
    let mut file = behind_intro(|main| main.extend(print("INSERT SIDE 9").chain([JAM])));
    // With no game to unpack, the intro's driver is only wiped.
    file.truncate(2 + 0x2000 - 0x0801);
    let scratch = holding("game.prg", &file);
    let run = scratch.run("list game.prg", 0);
    run.says(&["game was not reached", "jammed", "INSERT SIDE 9"]);
}

/// SETLFS, SETNAM with the name at $0900, and LOAD.
fn load_level(device: u8) -> Vec<u8> {
    let mut main = vec![0xA9, 1, 0xA2, device, 0xA0, 1, 0x20, 0xBA, 0xFF];
    main.extend([
        0xA9, 6, 0xA2, 0x00, 0xA0, 0x09, 0x20, 0xBD, 0xFF, 0xA9, 0, 0x20, 0xD5, 0xFF,
    ]);
    main
}

/// Runs `main`, unscrambles the driver that it has loaded, and plays that.
fn level_loader(mut main: Vec<u8>) -> Vec<u8> {
    main.extend(UNPACK);
    play_on(&mut main);
    let mut boot = sys_prg(&main);
    boot.resize(2 + 0x0900 - 0x0801, 0);
    boot.extend(b"LEVEL1");
    boot
}

fn level(lowest: u8) -> Vec<u8> {
    prg(0x2000, &[scrambled(lowest), vec![KEY; 0xD0]].concat())
}

#[test]
fn a_tape_is_turned_over_for_a_level_on_its_second_side() {
    let boot = level_loader(load_level(1));
    let first = Tap::default().program(1, b"BOOT", 0x0801, &boot[2..]);
    let second = Tap::default().program(3, b"LEVEL1", 0x2000, &level(60)[2..]);
    let scratch = holding("game-side1.tap", &first.bytes());
    fs::write(scratch.path("game-side2.tap"), second.bytes()).unwrap();
    assert_eq!(first_pitch(&scratch, "game-side1.tap -t driver1/0"), 60);
}

#[test]
fn music_that_plays_through_a_load_and_is_then_gone_is_the_loaders() {
    // Plays its own driver, and loads after each call, until the count at $02 has gone round.
    let mut main = [&START[..], &FRAME, &load_level(8), &[0xE6, 2, 0xD0]].concat();
    main.push((START.len() as u8).wrapping_sub(main.len() as u8 + 1));
    main.extend(sid_writes(&[(4, 0), (6, 0)]));
    let mut boot = level_loader(main);
    boot.resize(2 + 0x1000 - 0x0801, 0);
    boot.extend(driver(10));
    let disk = D64::of(b"DISK", &[(b"BOOT", &boot), (b"LEVEL1", &level(60))]);
    let tunes = holding("game.d64", &disk.bytes).list("game.d64");
    // The loads drag the tune, so its recording is like no find, and stands beside the driver's three.
    assert_eq!(
        column(&tunes, "role"),
        [&["game"; 3][..], &["loader"; 4]].concat()
    );
}

#[test]
fn a_cached_search_is_not_taken_once_another_side_has_changed() {
    let first = D64::of(b"ONE", &[(b"BOOT", &level_loader(load_level(8)))]);
    let scratch = holding("game-1.d64", &first.bytes);
    for lowest in [10, 60] {
        let second = D64::of(b"TWO", &[(b"LEVEL1", &level(lowest))]);
        fs::write(scratch.path("game-2.d64"), second.bytes).unwrap();
        let pitch = first_pitch(&scratch, "game-1.d64 -t driver1/0");
        assert_eq!(pitch, u64::from(lowest));
    }
}

#[test]
fn levels_that_are_never_loaded_are_reached_by_giving_their_files() {
    let (boot, [one, two]) = (level_loader(load_level(8)), [10, 60].map(level));
    let files: [(&[u8], &[u8]); 3] = [(b"BOOT", &boot), (b"LEVEL1", &one), (b"LEVEL2", &two)];
    let scratch = holding("game.d64", &D64::of(b"DISK", &files).bytes);
    scratch.run("scan game.d64 -o game.toml", 0);
    let profiled = "game.d64 --profile game.toml";
    assert_eq!(scratch.list(profiled).len(), 6);
    assert_eq!(
        first_pitch(&scratch, &format!("{profiled} -t driver2/0")),
        60
    );
    let profile = String::from_utf8(scratch.read("game.toml")).unwrap();
    assert!(profile.contains("name = \"LEVEL2\""), "{profile}");
}

#[test]
fn a_driver_may_call_the_kernal_and_play_only_inside_a_handler() {
    // Sets the KERNAL's vector to $1040, starts tune 1, and idles.
    let mut main = vec![
        0x78, 0xA9, 0x40, 0x8D, 0x14, 0x03, 0xA9, 0x10, 0x8D, 0x15, 0x03,
    ];
    main.extend([0xA9, 1, 0x20, 0x00, 0x10, 0x58, 0xD0, 0xFE, 0xF0, 0xFC]);
    let mut code = driver(10);
    // Init ends by reading the clock, and play by leaving through the KERNAL.
    let init_end = code[..0x40].iter().rposition(|&byte| byte == 0x60).unwrap();
    code[init_end..][..4].copy_from_slice(&[0x20, 0xDE, 0xFF, 0x60]);
    let play_end = code[..0xF0].iter().rposition(|&byte| byte == 0x60).unwrap();
    code[play_end..][..3].copy_from_slice(&[0x4C, 0x31, 0xEA]);
    let mut file = sys_prg(&main);
    file.resize(2 + 0x1000 - 0x0801, 0);
    let scratch = holding("game.prg", &[file, code].concat());
    assert_eq!(column(&scratch.list("game.prg"), "source"), ["finder"; 3]);
    assert_eq!(first_pitch(&scratch, "game.prg -t driver1/2"), 42);
    scratch.run("export game.prg -t driver1/2 -o find.sid", 0);
    assert_eq!(first_pitch(&scratch, "find.sid"), 42);
}

#[test]
fn a_search_is_cached_and_a_damaged_cache_is_rebuilt() {
    let scratch = holding("game.prg", &game(&[100]));
    let log = || scratch.log("game.prg -t driver1/2 --length 1");
    let searched = log();
    let entries: Vec<_> = fs::read_dir(scratch.path("cache/sidetrack/searches"))
        .unwrap()
        .collect();
    let [Ok(entry)] = entries.as_slice() else {
        panic!("{entries:?}")
    };
    let (whole, written) = (
        fs::read(entry.path()).unwrap(),
        entry.metadata().unwrap().modified().unwrap(),
    );
    assert_eq!(log(), searched);
    assert_eq!(entry.metadata().unwrap().modified().unwrap(), written);

    let mut damaged = whole.clone();
    damaged[whole.len() - 0xF000] ^= 1;
    fs::write(entry.path(), damaged).unwrap();
    assert_eq!(log(), searched);
    assert!(fs::read(entry.path()).unwrap() == whole);
}

#[test]
fn explain_says_why_each_number_was_kept_or_rejected() {
    let scratch = holding("game.prg", &game(&[100]));
    let run = scratch.run("scan game.prg --explain", 0);
    run.says(&[
        "the routine at $1003 is a driver",
        "kept a call to $1000 with A = 2",
        "rejected a call to $1000 with A = 3",
    ]);
}

#[test]
fn the_clock_is_assumed_unless_the_name_tells_it() {
    let clock = |name| {
        let tune = holding(name, &game(&[100])).list(name).remove(0);
        (tune["clock"].clone(), tune["clock_assumed"].clone())
    };
    assert_eq!(clock("game.prg"), ("pal".into(), true.into()));
    assert_eq!(clock("game(USA).prg"), ("ntsc".into(), Value::Null));
}

#[test]
fn a_find_takes_its_credits_from_the_rip_that_plays_its_notes() {
    let scratch = holding("scales.prg", &game(&[100]));
    let mut rip = Psid::tone(1).bytes();
    rip.truncate(usize::from(u16::from_be_bytes([rip[6], rip[7]])));
    rip[8..14].copy_from_slice(&[0, 0, 0x10, 0x00, 0x10, 0x03]);
    // The title, the author, and the flags for NTSC and an 8580.
    rip[0x16..0x56].fill(0);
    rip[0x16..][..6].copy_from_slice(b"Scales");
    rip[0x36..][..5].copy_from_slice(b"Anon.");
    rip[0x77] = 0x28;
    fs::create_dir_all(scratch.path("hvsc/DOCUMENTS")).unwrap();
    fs::write(
        scratch.path("hvsc/Scales.sid"),
        [rip, prg(0x1000, &driver(10))].concat(),
    )
    .unwrap();
    fs::write(
        scratch.path("hvsc/DOCUMENTS/Songlengths.md5"),
        "[Database]\n; /Scales.sid\n",
    )
    .unwrap();

    let tunes = scratch.list("scales.prg --hvsc hvsc");
    assert_eq!(tunes[0]["name"], "Scales");
    assert_eq!(column(&tunes, "author"), ["Anon."; 3]);
    assert_eq!(
        (&tunes[0]["clock"], &tunes[0]["chips"][0]),
        (&"ntsc".into(), &"8580".into())
    );
}

#[test]
fn samples_beside_an_animation_are_music_from_their_start() {
    // With interrupts masked: counts a page of memory up, and puts each count in the volume.
    let mut main = vec![
        0x78, 0xE8, 0xFE, 0x00, 0x20, 0x8A, 0x29, 15, 0x8D, 0x18, 0xD4,
    ];
    main.extend([0xA0, 20, 0x88, 0xD0, 0xFD, 0x4C, 0x0E, 0x08]);
    let scratch = Scratch::new();
    fs::write(scratch.path("speech.prg"), sys_prg(&main)).unwrap();
    let log = scratch.log("speech.prg --no-search --length 0.1");
    let first_heard = log.iter().find(|row| row[0] == 1).unwrap();
    assert!(
        first_heard[1] < 1_000_000,
        "tick 1 is at cycle {}",
        first_heard[1]
    );
}
