//! Files as people have them, with their quirks, open or are refused by name.

use std::fs;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::common::images::{D64, Vsf, prg, sys_prg, zip};
use crate::common::{Psid, sid_writes};
use crate::harness::Scratch;

/// Holds a note, wherever it is loaded.
fn tone() -> Vec<u8> {
    let writes = sid_writes(&[(24, 15), (1, 30), (6, 0xF0), (4, 0x21)]);
    [&writes[..], b"\x18\x90\xFE"].concat()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn holding(name: &str, bytes: &[u8]) -> Scratch {
    let scratch = Scratch::new();
    fs::write(scratch.path(name), bytes).unwrap();
    scratch
}

#[track_caller]
fn assert_plays(name: &str, bytes: &[u8]) {
    let scratch = holding(name, bytes);
    let run = scratch.run(&format!("list {name} --no-search"), 0);
    assert_eq!(run.stderr, "");
    assert!(
        run.text().starts_with("game ·") && run.text().contains("1 tune"),
        "{}",
        run.text()
    );
    let log = scratch.log(&format!("{name} --no-search --length 0.2"));
    assert!(log.iter().any(|row| row[3..] == [1, 30]));
}

#[test]
fn a_start_line_may_hide_behind_a_zero() {
    let line = b"\x10\x08\xE9\x03\x001001\x9E2066\0\0\0";
    // Too few idioms for it to pass as machine code.
    let code = [
        &[0xEA; 100][..],
        b"\xA2\x0F\x8E\x18\xD4\xA2\x1E\x8E\x01\xD4",
    ]
    .concat();
    let rest = b"\xA2\xF0\xA0\x06\x8A\x99\0\xD4\xA2\x21\x8A\xA0\x04\x99\0\xD4\x18\x90\xFE";
    assert_plays("game.prg", &prg(0x0801, &[line, &code[..], rest].concat()));
}

#[test]
fn gzip_opens_alone_and_in_a_zip_and_a_spanned_zip_opens() {
    let disk = D64::of(b"DISK", &[(b"GAME", &sys_prg(&tone()))]).bytes;
    assert_plays("game.d64.gz", &gzip(&disk));
    let zipped = zip(&[("game.d64.gz", &gzip(&disk))]);
    assert_plays("a.zip", &zipped);
    assert_plays("a.zip", &[b"PK00", &zipped[..]].concat());
}

#[test]
fn a_gzip_file_that_is_cut_too_large_or_nested_too_deep_says_so() {
    let packed = gzip(&sys_prg(&tone()));
    for (bytes, cause) in [
        (packed[..packed.len() - 9].to_vec(), "cut short or damaged"),
        (gzip(&vec![0; (64 << 20) + 1]), "limit of 64 MiB"),
        (gzip(&gzip(&gzip(&packed))), "nested"),
    ] {
        holding("a.gz", &bytes)
            .run("list a.gz", 1)
            .says(&["a.gz", cause]);
    }
}

#[test]
fn a_d81_may_have_up_to_83_tracks() {
    const TRACK: usize = 40 * 256;
    let program = sys_prg(&tone());
    for tracks in [81, 83] {
        let mut image = vec![0; tracks * TRACK];
        let mut put = |at: usize, bytes: &[u8]| image[at..at + bytes.len()].copy_from_slice(bytes);
        put(39 * TRACK, b"\x28\x03D\0");
        put(39 * TRACK + 3 * 256, b"\0\xFF\x82\x51\0GAME\xA0");
        put(
            80 * TRACK,
            &[&[0, program.len() as u8 + 1], &program[..]].concat(),
        );
        assert_plays("game.d81", &image);
    }
}

#[test]
fn art_in_a_directory_is_neither_a_warning_nor_a_program() {
    let mut disk = D64::new(b"DISK");
    for start in [(0, 0), (18, 0), (18, 1)] {
        disk.add_entry(0x82, b"----------------", start, 0);
    }
    let start = disk.add(b"MUSIC  SYS49152", &prg(0xC000, &tone()));
    disk.add_entry(0x82, b"----------------", start, 0);
    assert_plays("game.d64", &disk.bytes);
}

#[test]
fn a_psid_needs_no_init_of_its_own() {
    for init in [0xFFB7_u16, 0x0400] {
        let play = sid_writes(&[(24, 15), (1, 30), (6, 0xF0), (4, 0x21)]);
        let mut bytes = Psid::new(&[], &play).titled(b"game").bytes();
        bytes[0x0A..0x0C].copy_from_slice(&init.to_be_bytes());
        assert_plays("game.sid", &bytes);
    }
}

#[test]
fn a_second_sides_data_is_no_error_unless_that_side_is_all_there_is() {
    let scratch = holding(
        "game-1.d64",
        &D64::of(b"ONE", &[(b"GAME", &sys_prg(&tone()))]).bytes,
    );
    let data = D64::of(b"TWO", &[(b"LEVEL", &prg(0x4000, &[2; 300]))]);
    fs::write(scratch.path("game-2.d64"), data.bytes).unwrap();
    for inputs in ["game-1.d64 game-2.d64", "game-2.d64 game-1.d64", "."] {
        assert_eq!(scratch.run(&format!("list {inputs}"), 0).stderr, "");
    }
    scratch
        .run("list game-2.d64", 1)
        .says(&["game-2.d64", "open the first side"]);
}

#[test]
fn archives_scores_and_tunes_that_cannot_be_opened_are_named() {
    let mut four_sids = Psid::tone(9).bytes();
    four_sids[5] = 0x4E;
    for (bytes, name) in [
        (&b"7z\xBC\xAF\x27\x1C\0\x04"[..], ".7z archive"),
        (
            b"\0\x09\x04\0\x02\0\x02\0\x10\x99\x01\x4F\x01\x4F\x01\x4FTITLE\r\0",
            ".mus score",
        ),
        (&four_sids, "four or more SIDs"),
    ] {
        holding("file", bytes)
            .run("list file", 1)
            .says(&[name])
            .in_one_line();
    }
}

/// The clocks are those of VICE's `c64.h`, and the models' numbers those of its `vicii.h`.
#[test]
fn a_snapshot_of_a_rare_machine_keeps_its_own_frame_and_pitch() {
    // Writes register 14 whenever the raster comes to line 100.
    let code = b"\xA9\x64\xCD\x12\xD0\xD0\xFB\x8D\x0E\xD4\xCD\x12\xD0\xF0\xFB\xD0\xF1";
    let mut snapshot = Vsf::running(0x1000, code);
    snapshot.sid[..7].copy_from_slice(&[0, 0x80, 0, 0, 0x21, 0, 0xF0]);
    snapshot.sid[24] = 15;
    for (model, frame, hertz) in [(6, 20_280, 1_023_440), (5, 16_768, 1_022_727)] {
        let mut bytes = snapshot.bytes();
        let module = memchr::memmem::find(&bytes, b"VIC-II\0").unwrap();
        bytes[module + 22] = model;
        let scratch = holding("a.vsf", &bytes);
        let mut log = scratch.log("a.vsf --no-search --length 2");
        log.retain(|row| row[0] > 0 && row[3] == 14);
        assert!(((log[90][1] - log[0][1]) / 90).abs_diff(frame) <= 1);
        let wav = scratch.wav("a.vsf --no-search --length 2");
        assert!(wav.cycles(1.0, 2.0).abs_diff(hertz / 512) <= 2);
    }
}
