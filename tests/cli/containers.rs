//! Zips, and containers that are refused or passed over.

use std::fs;

use crate::common::images::{D64, LINES_8K, Vsf, cbm80_rom, crt, p00, sys_prg, t64, zip};
use crate::common::sid_writes;
use crate::harness::{Scratch, beep};

/// A zip whose directory states this size for each member.
pub fn zip_claiming(members: usize, size: u32) -> Vec<u8> {
    let names: Vec<_> = (0..members).map(|number| format!("{number}.d64")).collect();
    let members: Vec<_> = names
        .iter()
        .map(|name| (name.as_str(), &b"small"[..]))
        .collect();
    let mut bytes = zip(&members);
    for at in memchr::memmem::find_iter(&bytes, b"PK\x01\x02").collect::<Vec<_>>() {
        bytes[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
    }
    bytes
}

/// A zip with one entry of its directory repeated.
pub fn zip_of_many(members: usize) -> Vec<u8> {
    let one = zip(&[("a", b"small")]);
    let (start, end) = (
        memchr::memmem::find(&one, b"PK\x01\x02").unwrap(),
        one.len() - 22,
    );
    [&one[..start], &one[start..end].repeat(members), &one[end..]].concat()
}

fn holding(name: &str, bytes: &[u8]) -> Scratch {
    let scratch = Scratch::new();
    fs::write(scratch.path(name), bytes).unwrap();
    scratch
}

/// Holds a note, wherever it is loaded.
fn tone() -> Vec<u8> {
    let writes = sid_writes(&[(24, 15), (1, 30), (6, 0xF0), (4, 0x21)]);
    [&writes[..], b"\x18\x90\xFE"].concat()
}

fn containers() -> [Vec<u8>; 8] {
    let program = sys_prg(&tone());
    let disk = D64::of(b"DISK", &[(b"GAME", &program)]);
    [
        disk.g64(),
        disk.bytes,
        t64(b"TAPE", &[(b"GAME", &program)]),
        p00(b"GAME", &program),
        crt("GAME", 0, LINES_8K, &[(0, 0x8000, &cbm80_rom(&tone()))]),
        Vsf::running(0x1000, &tone()).bytes(),
        zip(&[("game", &program)]),
        program,
    ]
}

#[test]
fn every_container_opens_under_any_extension() {
    for (bytes, name) in containers()
        .iter()
        .zip(["GAME.D64", "game.sid", "game"].iter().cycle())
    {
        assert_eq!(holding(name, bytes).list(name).len(), 1);
    }
}

#[test]
fn a_cut_container_gets_one_line_with_its_name() {
    for bytes in containers() {
        for length in [1, 9, bytes.len() / 4] {
            let scratch = holding("cut.d64", &bytes[..length]);
            scratch
                .run("list cut.d64", 1)
                .says(&["cut.d64"])
                .in_one_line();
        }
    }
}

#[test]
fn another_machines_file_and_an_unsupported_cartridge_say_which() {
    let c128 = Vsf {
        machine: "C128",
        ..Vsf::default()
    };
    let gmod3 = crt("", 62, LINES_8K, &[(0, 0x8000, &cbm80_rom(&[]))]);
    for (bytes, cause) in [(c128.bytes(), "C128"), (gmod3, "GMod3")] {
        holding("game", &bytes)
            .run("list game", 1)
            .says(&["game", cause])
            .in_one_line();
    }
}

#[test]
fn a_petscii_name_is_right_in_json_and_stays_text() {
    let other = [
        sid_writes(&[(24, 15), (8, 50), (13, 0xF0), (11, 0x11)]),
        tone(),
    ]
    .concat();
    let files: [(&[u8], &[u8]); 2] = [
        (b"\xC7AME\x1B\x93 \x5C5", &sys_prg(&tone())),
        (b"OTHER", &sys_prg(&other)),
    ];
    let scratch = holding("tape", &t64(b"TAPE", &files));
    assert_eq!(scratch.list("tape")[0]["name"], "Game £5");
    assert!(scratch.run("list tape", 0).text().contains("Game £5"));
}

#[test]
fn a_disks_bad_file_does_not_hide_its_game() {
    let mut disk = D64::new(b"DISK");
    disk.add_entry(0x80, b"\xC0\xC0\xC0", (0, 0), 0);
    disk.add_entry(0x82, b"GAME", (99, 0), 1);
    disk.add(b"GAME", &sys_prg(&tone()));
    assert_eq!(holding("disk", &disk.bytes).list("disk").len(), 1);
}

#[test]
fn a_zip_gives_its_games_and_passes_over_the_rest() {
    let [one, two] = [b"One", b"Two"].map(|title| beep().titled(title).bytes());
    let inner = zip(&[("../two.sid", &two)]);
    let bytes = zip(&[
        ("b.zip", &inner),
        ("a/one.sid", &one),
        ("__MACOSX/a/._one.sid", &one),
        ("readme.txt", b"Hello"),
        ("empty", b""),
    ]);
    let tunes = holding("games.zip", &bytes).list("games.zip ./games.zip");
    assert_eq!(
        tunes.iter().map(|tune| &tune["album"]).collect::<Vec<_>>(),
        ["One", "Two"]
    );
}

#[test]
fn a_tap_is_refused_alone_and_skipped_beside_a_game() {
    let tap = b"C16-TAPE-RAW\x01\0\0\0";
    let scratch = holding("game.tap", tap);
    scratch.run("list .", 1).says(&["game.tap", "TAP"]);
    let both = zip(&[("game.tap", tap), ("tune.sid", &beep().bytes())]);
    fs::write(scratch.path("both.zip"), both).unwrap();
    scratch.run("list both.zip", 0).says(&["skipped", "TAP"]);
    scratch.run("list .", 0);
}

#[test]
fn a_zip_that_gives_nothing_says_why() {
    let tune = beep().bytes();
    let deep = zip(&[("b.zip", &zip(&[("c.zip", &zip(&[("tune.sid", &tune)]))]))]);
    for (bytes, cause) in [
        (deep, "c.zip: archives are nested"),
        (zip(&[("readme.txt", b"Hello")]), "holds no file"),
        (
            zip(&[("cut.sid", &tune[..50])]),
            "cut.sid: the .sid file is cut short",
        ),
        (zip_claiming(1, 2), "cannot be unzipped"),
    ] {
        holding("a.zip", &bytes)
            .run("list a.zip", 1)
            .says(&["a.zip", cause])
            .in_one_line();
    }
}

#[test]
fn a_zip_in_a_folder_is_never_overwritten() {
    for member in [beep().bytes(), sys_prg(&tone())] {
        let bytes = zip(&[("tune", &member)]);
        let scratch = holding("game.wav", &bytes);
        scratch
            .run("export . -o game.wav --force", 1)
            .says(&["game.wav"]);
        assert_eq!(scratch.read("game.wav"), bytes);
    }
}
