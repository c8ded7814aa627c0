//! Every way to load a part, on the built-in game.

use std::ops::Range;

use sidetrack::internals::album::{Album, Source};
use sidetrack::internals::formats::psid::SidFile;
use sidetrack::internals::open::DEMO;

use crate::common::images::{D64, prg, sys_prg, t64};
use crate::common::{RTS, sid_writes};
use crate::packer::{file, packed, unpacker};
use crate::{album_of, album_of_bytes, open_bytes, parts, snapshot, stream, tune};

const TITLE: Range<usize> = 0x1000..0x1800;
const MOUNTAIN: Range<usize> = 0x1800..0x2000;
const FREIGHT: Range<usize> = 0x2000..0x2800;

/// The demo's memory, with nothing outside the range.
fn demo_in(range: Range<usize>) -> Vec<u8> {
    let file = SidFile::parse(DEMO).unwrap();
    let mut ram = vec![0; 0x1_0000];
    ram[range.clone()]
        .copy_from_slice(&file.data[range.start - usize::from(file.load)..][..range.len()]);
    ram
}

fn profile() -> String {
    let part = |id: &str, range: Range<usize>, from: &str| {
        let (base, ram) = (range.start, demo_in(range));
        let check = |from: usize, to: usize| {
            let crc32 = crc32fast::hash(&ram[from + 1..=to]);
            format!("[{{ from = {from}, to = {to}, except = [{from}], crc32 = {crc32} }}]")
        };
        let (code, data) = (check(base, base + 0x200), check(base + 0x300, base + 0x7FF));
        format!(
            "[[part]]\nid = '{id}'\nname = '{id}'\ncode = {code}\ndata = {data}\nfrom = [{from}, {{ memory = true }}]
            prepare = [{{ call = {base} }}]\nstart = [{{ call = {}, a = 'tune' }}]\nplay = {}
            tunes = [{{ number = 1, name = 'Theme', kind = 'music' }}]\n",
            base + 3,
            base + 6
        )
    };
    [
        "format = 1\ntitle = 'On disk'\nsectors = { step = 11, skipped_tracks = [18] }
        unpacker = [{ poke = 1, value = 0x34 }, { copy = 0x10FF, to = 0xB8 }, { poke = 0xB9, value = 0xFC },
            { poke = 0xBD, value = 0 }, { poke = 0xBE, value = 2 }, { run = 0xD000, until = 0x090C }]\n".into(),
        part("title", TITLE, "{ on = '1', unpack = true, load = [{ file = 'c', at = 0xD000 }, { file = 'A', at = 0x1000 }] }"),
        part("mountain", MOUNTAIN, "{ on = '1', load = [{ file = 'J', skip = 5, length = 0x800, at = 0x1800 }] }"),
        part("freight", FREIGHT, "{ on = '2', load = [{ track = 17, sector = 20, length = 0x800, at = 0x2000 }] }"),
    ]
    .concat()
}

fn side_one(title: &[u8]) -> D64 {
    let mountain = file(&demo_in(MOUNTAIN)[MOUNTAIN.start - 5..MOUNTAIN.end + 5]);
    D64::of(
        b"ONE",
        &[(b"A", title), (b"C", &unpacker()), (b"J", &mountain)],
    )
}

fn side_two() -> D64 {
    let places = [
        (17, 20),
        (17, 10),
        (19, 0),
        (19, 11),
        (19, 3),
        (19, 14),
        (19, 6),
        (19, 17),
    ];
    let mut disk = D64::new(b"TWO");
    for (bytes, (track, sector)) in demo_in(FREIGHT)[FREIGHT].chunks(256).zip(places) {
        disk.sector(track, sector).copy_from_slice(bytes);
    }
    disk
}

fn assert_plays(album: &Album, expected_parts: &[&str]) {
    assert_eq!(
        (album.title.as_str(), &parts(album)[..]),
        ("On disk", expected_parts)
    );
    let demo = album_of(&[]);
    for found in &album.tunes {
        assert_eq!(stream(found, 200), stream(tune(&demo, &found.id), 200));
    }
}

#[test]
fn packed_files_pieces_and_sectors_load_from_one_side_or_both() {
    let (one, two) = (
        side_one(&packed(&demo_in(TITLE), 0x1000..0x1C00)),
        side_two(),
    );
    let open = |files: &[&[u8]]| album_of_bytes(files, Some(&profile()));
    assert_plays(
        &open(&[&two.g64(), &one.g64()]),
        &["title", "mountain", "freight"],
    );
    assert_plays(&open(&[&one.bytes]), &["title", "mountain"]);
    assert_plays(&open(&[&two.bytes]), &["freight"]);
}

#[test]
fn a_damaged_part_is_reported_and_the_other_plays() {
    let found = open_bytes(&[&side_one(&file(&[0x77; 600])).bytes], Some(&profile()));
    assert_plays(&found.albums[0], &["mountain"]);
    assert!(
        matches!(&found.warnings[..], [warning] if warning.to_string().contains("\"title\" is missing or damaged"))
    );
}

#[test]
fn a_snapshot_gives_no_driver_whose_tunes_are_gone() {
    let mut ram = demo_in(TITLE.start..FREIGHT.end);
    ram[MOUNTAIN.start + 0x310] ^= 1;
    assert_plays(
        &album_of_bytes(&[&snapshot(ram)], Some(&profile())),
        &["title", "freight"],
    );
}

fn endless_tone() -> Vec<u8> {
    let tone = sid_writes(&[(24, 15), (1, 30), (6, 0xF0), (4, 0x21)]);
    sys_prg(&[&tone[..], &[0x18, 0x90, 0xFE]].concat())
}

/// Holds the freight yard inverted, and puts it right once the space bar is down.
fn cracked_freight() -> Vec<u8> {
    let wait_for_space = [
        0x78, 0xA9, 0x7F, 0x8D, 0x00, 0xDC, 0xAD, 0x01, 0xDC, 0x29, 0x10, 0xD0, 0xF9,
    ];
    // LDA page,X; EOR #$FF; STA page,X; INX; BNE back.
    let invert = |page| [0xBD, 0, page, 0x49, 0xFF, 0x9D, 0, page, 0xE8, 0xD0, 0xF5];
    let code = wait_for_space
        .into_iter()
        .chain([0xA2, 0])
        .chain((0x20..0x28).flat_map(invert))
        .chain([RTS]);
    let mut program = sys_prg(&code.collect::<Vec<_>>());
    program.resize(2 + FREIGHT.start - 0x0801, 0);
    program.extend(demo_in(FREIGHT)[FREIGHT].iter().map(|byte| !byte));
    program
}

#[test]
fn a_program_is_found_as_loaded_or_unpacked_and_its_neighbours_still_play() {
    assert_plays(
        &album_of_bytes(&[&cracked_freight()], Some(&profile())),
        &["freight"],
    );
    let title = prg(0x1000, &demo_in(TITLE)[TITLE]);
    let tape = t64(
        b"MIXED",
        &[
            (b"OTHER", &endless_tone()),
            (b"CRACK", &cracked_freight()),
            (b"TITLE", &title),
        ],
    );
    let [game, rest] = open_bytes(&[&tape], Some(&profile()))
        .albums
        .try_into()
        .unwrap();
    assert_plays(&game, &["title", "freight"]);
    assert!(matches!(&rest.tunes[..], [tune] if tune.source == Source::Played));
}

#[test]
fn a_part_with_no_checksum_needs_another_beside_it_and_must_play() {
    let profile = profile()
        + "[[part.variant]]\ncode = [{ from = 0x2000, to = 0x2100 }]\nfrom = [{ load = [{ file = 'X', at = 0x2000 }] }]";
    let open = |mut disk: D64, bytes: &[u8]| {
        disk.add(b"X", &file(bytes));
        open_bytes(&[&disk.bytes], Some(&profile))
    };
    let one = || side_one(&packed(&demo_in(TITLE), 0x1000..0x1C00));
    assert_plays(
        &open(one(), &demo_in(FREIGHT)[FREIGHT]).albums[0],
        &["title", "mountain", "freight"],
    );
    assert_plays(&open(one(), &[RTS; 300]).albums[0], &["title", "mountain"]);
    let alone = open(
        D64::of(b"ELSE", &[(b"TONE", &endless_tone())]),
        &demo_in(FREIGHT)[FREIGHT],
    );
    assert_eq!(alone.albums[0].tunes[0].source, Source::Played);
}
