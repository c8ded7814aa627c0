//! World Games from disks and snapshots that are built from the rips.

use sidetrack::internals::open::{NamedBytes, OpenOptions, open};

use crate::common::fast_loader;
use crate::common::images::{D64, prg, sys_prg};
use crate::finder::opening;
use crate::packer::{file, packed, unpacker};
use crate::world_games::{Row, all_rows, assert_stream, expected_rows, id, rips};
use crate::{album_of_bytes, open_bytes, parts, ram_of_rip, snapshot};

/// Each packed file, the subtune that holds its part, and the first of the part's three chunks.
const SIDES: [[(&[u8], u8, usize); 4]; 2] = [
    [
        (b"A", 1, 0x1400),
        (b"F", 2, 0x2800),
        (b"E", 3, 0xA000),
        (b"G", 4, 0xC100),
    ],
    [
        (b"M", 6, 0x3600),
        (b"K", 7, 0x2300),
        (b"O", 8, 0x2400),
        (b"N", 10, 0x3300),
    ],
];
/// Subtune, address and value, where the disk differs from the rip.
const DISK_BYTES: [(u8, usize, u8); 4] = [
    (1, 0x1CD8, 0),
    (6, 0x3EE9, 0),
    (4, 0xC5EF, 0xF0),
    (4, 0xC5F2, 0x80),
];

fn part_in_memory(subtune: u8) -> Vec<u8> {
    let mut ram = ram_of_rip(&rips()[0], subtune);
    for (_, address, value) in DISK_BYTES.into_iter().filter(|byte| byte.0 == subtune) {
        ram[address] = value;
    }
    ram
}

/// With the Summer Games player for a menu, and without the file `lost`.
fn side(number: usize, lost: &[u8]) -> D64 {
    with_files(D64::new(b"WORLD GAMES"), number, lost)
}

fn with_files(mut disk: D64, number: usize, lost: &[u8]) -> D64 {
    let menu = packed(&ram_of_rip(&rips()[1], 2), 0x1700..0x3F00);
    let mut files = vec![(&b"C"[..], unpacker()), (b"B", menu)];
    for (name, subtune, start) in SIDES[number - 1] {
        files.push((name, packed(&part_in_memory(subtune), start..start + 0xC00)));
    }
    if number == 1 {
        files.push((b"J", file(&part_in_memory(5)[0xE000..])));
    }
    for (name, bytes) in files.iter().filter(|(name, _)| *name != lost) {
        disk.add(name, bytes);
    }
    disk
}

/// Code for this address that sets the title's driver up, starts its theme, and calls it in each frame.
fn start_title(address: u16) -> Vec<u8> {
    let [low, high] = (address + 17).to_le_bytes();
    vec![
        0xA9, 0x35, 0x85, 0x01, 0x20, 0x6E, 0x18, 0xA9, 0x0F, 0x8D, 0x18, 0xD4, 0xA9, 0x01, 0x20,
        0x40, 0x18, 0xA9, 0x80, 0xCD, 0x12, 0xD0, 0xD0, 0xFB, 0x20, 0xB7, 0x18, 0x2C, 0x11, 0xD0,
        0x10, 0xFB, 0x4C, low, high,
    ]
}

/// Does what the game's shell does for the title: loads C and A, and runs the unpacker, which
/// comes back at $090C. It knows of no other file.
#[rustfmt::skip]
fn shell() -> Vec<u8> {
    let load = |name: u8, page: u8| [
        0xA9, name, 0x85, 0x02, 0xA9, 1, 0xA2, 8, 0xA0, 0, 0x20, 0xBA, 0xFF, // SETLFS
        0xA9, 1, 0xA2, 0x02, 0xA0, 0x00, 0x20, 0xBD, 0xFF,                   // SETNAM
        0xA9, 0, 0xA2, 0x00, 0xA0, page, 0x20, 0xD5, 0xFF,                   // LOAD
    ];
    let unpack = [
        0x78, 0xA9, 0x34, 0x85, 0x01,                                        // all RAM
        0xA2, 0, 0xBD, 0x00, 0x0F, 0x9D, 0x00, 0xD0, 0xE8, 0xD0, 0xF7,       // C to $D000
        0xAD, 0xFF, 0x10, 0x85, 0xB8, 0xA9, 0xFC, 0x85, 0xB9, 0x86, 0xBD, 0xA9, 2, 0x85, 0xBE,
        0x4C, 0x00, 0xD0,
    ];
    let mut file = sys_prg(&[&load(b'C', 0x0F)[..], &load(b'A', 0x10), &unpack].concat());
    file.resize(2 + 0x090C - 0x0801, 0);
    // The rebuilt parts hold only their drivers, so with any other than the title it stays here.
    file.extend([0xAD, 0x6E, 0x18, 0xC9, part_in_memory(1)[0x186E], 0xD0, 0xFE]);
    [file, start_title(0x0913)].concat()
}

#[test]
#[ignore = "needs the rips"]
fn shared_the_search_alone_gives_70_of_the_77_tunes_from_the_disks() {
    let one = with_files(D64::of(b"WORLD GAMES", &[(b"SHELL", &shell())]), 1, b"");
    let two = side(2, b"");
    let files =
        [("side1.d64", &one.bytes), ("side2.d64", &two.bytes)].map(|(name, bytes)| NamedBytes {
            name: name.as_ref(),
            bytes,
        });
    let options = OpenOptions {
        finder_only: true,
        ..OpenOptions::default()
    };
    let albums = open(&files, &options, &Default::default()).albums;
    let found: Vec<_> = albums
        .iter()
        .flat_map(|album| &album.tunes)
        .map(opening)
        .collect();

    let mut known = album_of_bytes(&[&side(1, b"").bytes, &two.bytes], None).tunes;
    known.retain(|tune| tune.part.id != "anthem");
    assert_eq!(known.len(), 77);
    known.retain(|tune| !found.contains(&opening(tune)));
    let missed: Vec<_> = known.iter().map(|tune| &tune.id).collect();
    println!("{} finds, and these are missed: {missed:?}", found.len());
    assert!(missed.len() <= 7);
}

fn audible_rows() -> Vec<Row> {
    let restored: Vec<_> = all_rows()
        .into_iter()
        .filter(|row| row["source"] == "wg-rip-restored")
        .collect();
    (expected_rows().into_iter())
        .filter(|row| {
            ["notes_v1", "notes_v2", "notes_v3"]
                .iter()
                .any(|column| row[*column] != "0")
        })
        .map(|row| {
            restored
                .iter()
                .find(|other| id(other) == id(&row))
                .cloned()
                .unwrap_or(row)
        })
        .collect()
}

#[test]
#[ignore = "needs the rips"]
fn shared_both_sides_give_77_streams_and_20_anthems_as_d64_and_g64() {
    let (one, two, rows) = (side(1, b""), side(2, b""), audible_rows());
    for album in [
        album_of_bytes(&[&one.bytes, &two.bytes], None),
        album_of_bytes(&[&two.g64(), &one.g64()], None),
    ] {
        assert_eq!((album.tunes.len(), rows.len()), (97, 97));
        rows.iter().for_each(|row| assert_stream(&album, row));
    }
}

#[test]
#[ignore = "needs the rips"]
fn shared_a_g64_that_starts_through_a_fast_loader_plays_and_gives_its_77_streams() {
    let mut title = part_in_memory(1)[0x1300..0x2000].to_vec();
    let start = start_title(0x1300);
    title[..start.len()].copy_from_slice(&start);
    let boot = || fast_loader::disk(b"WORLD GAMES", &prg(0x1300, &title));

    // With no other file on the disk, only running the loader can reach the title's driver.
    assert_eq!(parts(&album_of_bytes(&[&boot().g64()], None)), ["title"]);
    let one = with_files(boot(), 1, b"A");
    let (album, rows) = (
        album_of_bytes(&[&one.g64(), &side(2, b"").g64()], None),
        audible_rows(),
    );
    assert_eq!(album.tunes.len(), 97);
    rows.iter().for_each(|row| assert_stream(&album, row));
}

#[test]
#[ignore = "needs the rips"]
fn shared_one_side_is_no_error_and_a_lost_file_is_reported() {
    assert_eq!(
        parts(&album_of_bytes(&[&side(2, b"").bytes], None)),
        ["log-rolling", "bull-riding", "caber-toss", "sumo", "anthem"]
    );
    let found = open_bytes(&[&side(1, b"E").bytes], None);
    assert_eq!(
        parts(&found.albums[0]),
        ["title", "weightlifting", "cliff-diving", "slalom", "anthem"]
    );
    assert!(
        matches!(&found.warnings[..], [warning] if warning.to_string().contains("Barrel jumping"))
    );
}

#[test]
#[ignore = "needs the rips"]
fn shared_a_snapshot_gives_whole_parts_as_they_were_before_play() {
    let mut ram = part_in_memory(5);
    // The skier has stopped, and other things lie on the tracks of two earlier parts.
    ram[0xFB84..=0xFB85].copy_from_slice(&[0x60, 0xFF]);
    ram[0x1500..0x1600].fill(0);
    ram[0x3000..0x3100].fill(0);
    let album = album_of_bytes(&[&snapshot(ram)], None);
    assert_eq!(parts(&album), ["slalom"]);
    (audible_rows().iter().filter(|row| row["part"] == "slalom"))
        .for_each(|row| assert_stream(&album, row));
}
