//! Programs that no profile knows, searched for their drivers.

use std::fs;

use serde_json::Value;

use crate::common::images::{D64, prg, sys_prg};
use crate::common::{Psid, sid_writes};
use crate::harness::{JAM, Scratch};

const BASE: u16 = 0x1000;
const TUNES: usize = 3;

/// Init at $1000 takes 0 to 2, and play at $1003 strikes a note of a scale on every eighth call.
/// `lowest` is the high byte of the first tune's first frequency.
pub fn driver(lowest: u8) -> Vec<u8> {
    let mut code = vec![0x4C, 0x06, 0x10, 0x4C, 0x40, 0x10];
    // CMP #3, BCC on, RTS; times 16, to $10F0; 0 to the count at $10F1.
    code.extend([
        0xC9, 3, 0x90, 1, 0x60, 0x0A, 0x0A, 0x0A, 0x0A, 0x8D, 0xF0, 0x10,
    ]);
    code.extend([0xA9, 0, 0x8D, 0xF1, 0x10]);
    code.extend(sid_writes(&[(24, 15), (0, 0), (5, 9), (6, 0xA0)]));
    code.push(0x60);
    code.resize(0x40, 0);
    // The note's index is bits 3 to 6 of the count, and the tune's offset.
    code.extend([
        0xAD, 0xF1, 0x10, 0x4A, 0x4A, 0x4A, 0x29, 15, 0x0D, 0xF0, 0x10, 0xAA,
    ]);
    code.extend([0xBD, 0x00, 0x11, 0x8D, 0x01, 0xD4]);
    // The gate is open while bit 2 of the count is clear.
    code.extend([
        0xAD, 0xF1, 0x10, 0x4A, 0x4A, 0x29, 1, 0x49, 0x21, 0x8D, 0x04, 0xD4,
    ]);
    code.extend([0xEE, 0xF1, 0x10, 0x60]);
    code.resize(0x100, 0);
    code.extend((0..16 * TUNES as u8).map(|note| lowest + note));
    code
}

/// Starts the second tune, and calls play at these raster lines.
pub fn game(lines: &[u8]) -> Vec<u8> {
    let mut main = vec![0x78, 0xA9, 1, 0x20, 0x00, 0x10];
    for &line in lines {
        main.extend([0xA9, line, 0xCD, 0x12, 0xD0, 0xD0, 0xFB, 0x20, 0x03, 0x10]);
    }
    main.extend([0x4C, 0x13, 0x08]);
    let mut file = sys_prg(&main);
    file.resize(2 + usize::from(BASE) - 0x0801, 0);
    [file, driver(10)].concat()
}

pub fn holding(name: &str, bytes: &[u8]) -> Scratch {
    let scratch = Scratch::new();
    fs::write(scratch.path(name), bytes).unwrap();
    scratch
}

pub fn column(tunes: &[Value], key: &str) -> Vec<String> {
    let text = |tune: &Value| tune[key].as_str().unwrap().to_owned();
    tunes.iter().map(text).collect()
}

pub fn first_pitch(scratch: &Scratch, arguments: &str) -> u64 {
    let log = scratch.log(&format!("{arguments} --length 0.1"));
    log.iter().find(|row| row[3] == 1).unwrap()[4]
}

#[test]
fn a_game_gives_the_tunes_it_never_plays_and_its_profile_gives_them_again() {
    let scratch = holding("a\"\u{1b}.prg", &game(&[100]));
    let file = "a\"\u{1b}.prg";
    let scan = scratch.run(&format!("scan {file} --json -o game.toml"), 0);
    let found: Vec<Value> = serde_json::from_slice(&scan.stdout).unwrap();
    assert_eq!(column(&found, "source"), ["finder"; TUNES]);
    assert!(!scratch.read("game.toml").contains(&0x1B));

    let profiled = format!("{file} --profile game.toml");
    assert_eq!(column(&scratch.list(&profiled), "id"), column(&found, "id"));
    let pitches =
        [0, 1, 2].map(|tune| first_pitch(&scratch, &format!("{profiled} -t driver1/{tune}")));
    assert_eq!(pitches, [10, 26, 42]);
    let log = |input: &str| scratch.log(&format!("{input} -t 3 --length 1"));
    assert_eq!(log(file), log(&profiled));
}

#[test]
fn a_driver_that_is_called_twice_a_frame_keeps_its_rate() {
    let scratch = holding("game.prg", &game(&[60, 216]));
    let log = scratch.log("game.prg -t driver1/0 --length 1");
    assert_eq!(
        log.iter().filter(|row| row[0] == 5 && row[3] == 1).count(),
        2
    );
}

#[test]
fn each_music_file_of_a_disk_is_searched_and_a_copy_is_dropped() {
    let (low, high) = (prg(BASE, &driver(10)), prg(BASE, &driver(60)));
    let files: [(&[u8], &[u8]); 4] = [
        (b"BOOT", &sys_prg(&[JAM])),
        (b"LOW", &low),
        (b"LOW AGAIN", &low),
        (b"HIGH", &high),
    ];
    let scratch = holding("game", &D64::of(b"DISK", &files).g64());
    let scan = scratch.run("scan game --json -o game.toml", 0);
    let found: Vec<Value> = serde_json::from_slice(&scan.stdout).unwrap();
    assert_eq!(found.len(), 2 * TUNES);
    assert_eq!(
        first_pitch(&scratch, "game --profile game.toml -t driver2/0"),
        60
    );
}

#[test]
fn a_dump_of_all_memory_is_searched_with_or_without_a_load_address() {
    let mut memory = vec![0; 0x1_0000];
    memory[usize::from(BASE)..][..driver(10).len()].copy_from_slice(&driver(10));
    for file in [prg(0, &memory), memory] {
        assert_eq!(
            first_pitch(&holding("dump.prg", &file), "dump.prg -t driver1/2"),
            42
        );
    }
}

#[test]
fn only_scan_adds_what_a_header_leaves_out() {
    let mut file = Psid::tone(1).bytes();
    let header = usize::from(u16::from_be_bytes([file[6], file[7]]));
    file.truncate(header);
    file[8..14].copy_from_slice(&[0, 0, 0x10, 0x00, 0x10, 0x03]);
    let scratch = holding("tune.sid", &[file, prg(BASE, &driver(10))].concat());
    assert_eq!(column(&scratch.list("tune.sid"), "id"), ["1"]);
    scratch.run("scan tune.sid -o tune.toml", 0);
    let tunes = scratch.list("tune.sid --profile tune.toml");
    assert_eq!(column(&tunes, "id"), ["1", "driver1/1", "driver1/2"]);
}

#[test]
fn noise_silence_and_a_jam_give_nothing_found_with_the_cause() {
    let noise: Vec<u8> = (0..5000u32)
        .map(|at| crc32fast::hash(&at.to_le_bytes()) as u8)
        .collect();
    for (file, cause) in [
        (noise, "not a program"),
        (sys_prg(&[0x4C, 0x0D, 0x08]), "silent"),
        (sys_prg(&[JAM]), "jammed"),
    ] {
        let scratch = holding("game.prg", &file);
        let scan = scratch.run("scan game.prg -o game.toml", 1);
        scan.says(&["nothing found", "game.prg", cause])
            .in_one_line();
        assert_eq!(scratch.outputs(), ["game.prg"]);
    }
}

#[test]
fn a_profile_replaces_a_file_only_by_force_and_never_an_input() {
    let game = prg(BASE, &driver(10));
    let scratch = holding("game.prg", &game);
    fs::write(scratch.path("game.toml"), "mine").unwrap();
    scratch
        .run("scan game.prg -o game.toml", 1)
        .says(&["--force"]);
    scratch
        .run("scan game.prg -o game.prg --force", 1)
        .says(&["input"]);
    assert_eq!(
        (scratch.read("game.toml"), scratch.read("game.prg")),
        (b"mine".into(), game)
    );
    scratch.run("scan game.prg -o game.toml --force", 0);
    assert_eq!(scratch.list("game.prg --profile game.toml").len(), TUNES);
}

#[test]
fn a_closed_pipe_is_no_failure_for_a_profile() {
    let scratch = Scratch::new();
    std::fs::write(scratch.path("game.prg"), game(&[100])).unwrap();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = scratch
        .command("scan game.prg -o -")
        .stdout(writer)
        .output();
    crate::harness::Run::of(output.unwrap(), 0);
}
