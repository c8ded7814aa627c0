//! Programs that no profile knows, as they play when left running.

use std::fs;

use crate::common::images::{D64, Vsf, cbm80_rom, crt, prg, sys_prg};
use crate::common::sid_writes;
use crate::harness::{A4, JAM, Scratch};

const SEI: &[u8] = &[0x78];
/// `CLV`, `BVC *`
const STAY: &[u8] = &[0xB8, 0x50, 0xFE];

fn note(frequency: u16) -> Vec<u8> {
    let [low, high] = frequency.to_le_bytes();
    let writes = [(24, 15), (0, low), (1, high), (6, 0xF0), (4, 0x21)];
    [&sid_writes(&writes), STAY].concat()
}

/// Counts video frames, by the raster's ninth bit.
fn frames(count: u8) -> Vec<u8> {
    vec![
        0xA2, count, 0x2C, 0x11, 0xD0, 0x10, 0xFB, 0x2C, 0x11, 0xD0, 0x30, 0xFB, 0xCA, 0xD0, 0xF3,
    ]
}

/// Drives CIA 1's port A, and waits for a pin of a port to go low.
fn until_low(driven: u8, port: u8, pin: u8) -> Vec<u8> {
    vec![
        0xA9,
        driven,
        0x8D,
        0x00,
        0xDC,
        0xAD,
        port,
        0xDC,
        0x29,
        1 << pin,
        0xD0,
        0xF9,
    ]
}

fn holding(bytes: &[u8]) -> Scratch {
    let scratch = Scratch::new();
    fs::write(scratch.path("game"), bytes).unwrap();
    scratch
}

fn program(pieces: &[&[u8]]) -> Scratch {
    holding(&sys_prg(&[SEI, &pieces.concat()].concat()))
}

#[track_caller]
fn assert_starts_with_a4(scratch: &Scratch, options: &str) {
    let wav = scratch.wav(&format!("game --length 0.6 {options}"));
    assert!(wav.peak(0.0, 0.05) > -30.0);
    assert!(wav.cycles(0.1, 0.6).abs_diff(220) < 12);
}

#[test]
fn the_silent_start_is_trimmed_on_either_clock_unless_raw() {
    let click = sid_writes(&[(24, 15), (24, 0), (24, 15), (24, 0)]);
    let scratch = program(&[&frames(100), &click, &frames(50), &note(A4)]);
    let tunes = scratch.list("game");
    assert_eq!((tunes.len(), &tunes[0]["source"]), (1, &"played".into()));
    assert_starts_with_a4(&scratch, "");
    assert_starts_with_a4(&scratch, "--clock ntsc");
    let log = scratch.log("game --raw --length 4");
    assert!(log.last().unwrap()[0].abs_diff(151) <= 1);
}

#[test]
fn an_unpackers_noise_is_not_the_start() {
    // Fills $2000-$BFFF from the raster, and sends each byte to the volume.
    let unpack = [
        0xA0, 0x00, 0x84, 0xFB, 0xA9, 0x20, 0x85, 0xFC, 0xAD, 0x12, 0xD0, 0x91, 0xFB, 0x8D, 0x18,
        0xD4, 0xC8, 0xD0, 0xF5, 0xE6, 0xFC, 0xA5, 0xFC, 0xC9, 0xC0, 0xD0, 0xED,
    ];
    assert_starts_with_a4(&program(&[&unpack, &frames(10), &note(A4)]), "");
}

#[test]
fn space_fire_f1_and_n_are_tried_on_a_silent_program() {
    for (driven, port, pin) in [
        (0x7F, 1, 4),
        (0xFF, 0, 4),
        (0xFF, 1, 4),
        (0xFE, 1, 4),
        (0xEF, 1, 7),
    ] {
        assert_starts_with_a4(&program(&[&until_low(driven, port, pin), &note(A4)]), "");
    }
}

#[test]
fn a_program_that_stays_silent_or_jams_gets_one_line_with_the_cause() {
    let silent = program(&[STAY]).run("list game", 1);
    silent
        .says(&["game", "silent", "never writes"])
        .in_one_line();
    let jammed = program(&[&[JAM]]).run("list game", 1);
    jammed.says(&["game", "jammed at $080E"]).in_one_line();
}

#[test]
fn a_boot_file_that_hooks_the_closing_of_files_starts_itself() {
    let boot = [&[0x2C, 0x03, 0x34, 0x03, 0, 0, 0, 0, 0, 0][..], &note(A4)].concat();
    assert_starts_with_a4(&holding(&D64::of(b"DISK", &[(b"BOOT", &boot)]).g64()), "");
}

#[test]
fn a_silent_program_that_missed_a_file_names_it() {
    // SETLFS 1, 8, 1; SETNAM to the one letter at $0806, which is the SYS line's "2"; LOAD.
    let load = [
        0xA9, 1, 0xA2, 8, 0xA0, 1, 0x20, 0xBA, 0xFF, 0xA9, 1, 0xA2, 0x06, 0xA0, 0x08, 0x20, 0xBD,
        0xFF, 0xA9, 0, 0x20, 0xD5, 0xFF,
    ];
    let disk = D64::of(b"DISK", &[(b"BOOT", &sys_prg(&[&load, STAY].concat()))]);
    holding(&disk.g64())
        .run("list game", 1)
        .says(&["\"2\""])
        .in_one_line();
}

#[test]
fn a_test_programs_verdict_is_logged_though_it_then_jams() {
    let scratch = program(&[&frames(3), &[0xA9, 0xFF, 0x8D, 0xFF, 0xD7, JAM]]);
    for options in ["", "--length 1"] {
        let log = scratch.log(&format!("game --raw {options}"));
        assert_eq!(log.last().unwrap()[3..], [31, 255]);
    }
}

#[test]
fn a_disk_lists_each_program_that_sounds_and_differs() {
    let (low, high) = (sys_prg(&note(A4)), sys_prg(&note(2 * A4)));
    let files: [(&[u8], &[u8]); 5] = [
        (b"BROKEN", &sys_prg(&[JAM])),
        (b"LOW", &low),
        (b"DATA", &[0x00, 0x40, 1, 2, 3]),
        (b"LOW AGAIN", &low),
        (b"HIGH", &high),
    ];
    let scratch = holding(&D64::of(b"DISK", &files).g64());
    let names: Vec<_> = (scratch.list("game").iter())
        .map(|tune| tune["name"].as_str().unwrap().to_uppercase())
        .collect();
    assert_eq!(names, ["LOW", "HIGH"]);
    scratch.run("list game", 0).says(&["jammed"]);
}

#[test]
fn a_program_with_no_start_line_is_entered_where_its_code_seems_to_begin() {
    let scratch = holding(&prg(0x1000, &[&[JAM; 0x100], SEI, &note(A4)].concat()));
    scratch.run("list game", 0).says(&["$1100"]);
    assert_starts_with_a4(&scratch, "");
}

#[test]
fn a_cartridge_plays() {
    let cartridge = crt("TONE", 0, [0, 1], &[(0, 0x8000, &cbm80_rom(&note(A4)))]);
    assert_starts_with_a4(&holding(&cartridge), "");
}

#[test]
fn a_snapshots_held_note_goes_on_sounding() {
    let mut snapshot = Vsf::running(0x1000, STAY);
    let [low, high] = A4.to_le_bytes();
    snapshot.sid[..7].copy_from_slice(&[low, high, 0, 0, 0x21, 0xF0, 0xF0]);
    snapshot.sid[24] = 15;
    assert_starts_with_a4(&holding(&snapshot.bytes()), "");
}

#[test]
fn a_raw_log_waits_for_a_test_programs_verdict() {
    let scratch = Scratch::new();
    let fill = sid_writes(&[(31, 0), (30, 0)]);
    let verdict = [0xA9, 0xFF, 0x8D, 0xFF, 0xD7];
    let code = [SEI, &fill, &frames(250).repeat(3), &verdict, STAY].concat();
    fs::write(scratch.path("test.prg"), sys_prg(&code)).unwrap();
    let log = scratch.log("test.prg --raw");
    let [_, cycle, _, register, value] = *log.last().unwrap();
    assert_eq!((register, value), (31, 0xFF));
    assert!(cycle > 14_000_000);
}

/// Sets up a chip at an address, and holds a note on one of its voices.
fn chip_note(chip: u16, voice: u16, pitch: u8) -> Vec<u8> {
    let writes = [
        (24, 15),
        (7 * voice + 1, pitch),
        (7 * voice + 6, 0xF0),
        (7 * voice + 4, 0x21),
    ];
    let write = |(register, value): (u16, u8)| {
        let [low, high] = (chip + register).to_le_bytes();
        [0xA9, value, 0x8D, low, high]
    };
    writes.into_iter().flat_map(write).collect()
}

/// The chip that each pitch went to.
fn chips_of_notes(notes: &[Vec<u8>], options: &str) -> Vec<u64> {
    let log = program(&[&notes.concat(), STAY]).log(&format!("game --length 0.2 {options}"));
    let pitches = log
        .iter()
        .filter(|[.., register, value]| register % 7 == 1 && *value != 0);
    pitches.map(|[_, _, chip, ..]| *chip).collect()
}

#[test]
fn further_sids_are_noticed_from_their_writes() {
    let first = chip_note(0xD400, 0, 20);
    for second in [0xD420, 0xD500, 0xDE00] {
        let notes = [first.clone(), chip_note(second, 0, 30)];
        assert_eq!(chips_of_notes(&notes, ""), [0, 1]);
        assert_eq!(chips_of_notes(&notes, "--raw"), [0, 1]);
    }
    let notes = [first, chip_note(0xD440, 0, 30), chip_note(0xD420, 0, 40)];
    assert_eq!(chips_of_notes(&notes, ""), [0, 2, 1]);
    assert_eq!(chips_of_notes(&notes, "--sids none"), [0, 0, 0]);
}

#[test]
fn a_program_that_uses_a_mirror_stays_on_one_chip_unless_told() {
    let first = chip_note(0xD400, 0, 20);
    for mirrored in [chip_note(0xD420, 0, 20), chip_note(0xD420, 1, 30)] {
        let notes = [first.clone(), mirrored];
        assert_eq!(chips_of_notes(&notes, "--no-search"), [0, 0]);
        assert_eq!(chips_of_notes(&notes, "--sids $d420"), [0, 1]);
    }
    program(&[STAY])
        .run("list game --sids D410", 2)
        .says(&["D420 to D7E0"]);
}
