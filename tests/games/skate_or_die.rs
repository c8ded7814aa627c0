use std::path::PathBuf;

use sidetrack::Control;
use sidetrack::internals::album::Album;
use sidetrack::internals::analysis::measure;
use sidetrack::internals::time::Standard;

use crate::common::images::D64;
use crate::common::shared_tune;
use crate::{album_of, album_of_bytes, parts, ram_of_rip, snapshot, stream, tune, writes};

/// The tick in which each effect's script ends, from a run of the rip on another emulator.
const TICKS: [(&str, &[(u8, u32)]); 5] = [
    (
        "freestyle",
        &[
            (4, 28),
            (5, 159),
            (6, 438),
            (7, 418),
            (8, 402),
            (9, 123),
            (10, 52),
            (12, 61),
            (13, 19),
            (14, 12),
            (15, 13),
            (16, 13),
            (18, 68),
            (19, 15),
            (20, 21),
            (21, 155),
            (22, 75),
        ],
    ),
    ("high-jump", &[(4, 28), (20, 21)]),
    (
        "race",
        &[
            (3, 26),
            (5, 72),
            (6, 36),
            (7, 129),
            (10, 37),
            (11, 17),
            (15, 14),
            (17, 22),
        ],
    ),
    ("jam", &[(0, 16), (1, 31), (22, 13)]),
    (
        "joust",
        &[(12, 12), (13, 45), (14, 68), (16, 22), (20, 22), (22, 31)],
    ),
];

/// Side, subtune of the events' rip or 0 for the title's, track, sector, length and address.
const FILES: [(usize, u8, u8, u8, usize, usize); 11] = [
    (0, 0, 3, 6, 0x11FF, 0x4000),
    (0, 0, 5, 0, 0x20F0, 0x1000),
    (0, 1, 12, 5, 0x31FF, 0x0880),
    (0, 1, 24, 3, 0x08C9, 0xE000),
    (0, 2, 14, 9, 0x34FF, 0x0880),
    (0, 5, 24, 7, 0x3692, 0x0820),
    (1, 3, 3, 0, 0x3780, 0x0880),
    (1, 3, 13, 8, 0x08FD, 0x7500),
    (1, 3, 14, 2, 0x014C, 0x46A0),
    (1, 4, 24, 16, 0x0C6A, 0xE000),
    (1, 4, 25, 10, 0x09A2, 0xAA00),
];

fn rips() -> [PathBuf; 2] {
    [
        "MUSICIANS/H/Hubbard_Rob/Skate_or_Die_intro.sid",
        "GAMES/S-Z/Skate_or_Die.sid",
    ]
    .map(shared_tune)
}

/// The Jam's scripts that the rip lacks are each a copy of the bottle's.
fn part_in_memory(subtune: u8) -> Vec<u8> {
    let mut ram = ram_of_rip(&rips()[usize::from(subtune > 0)], subtune.max(1));
    if subtune == 4 {
        for number in (3..=6).chain(9..=20) {
            let script = u16::from_le_bytes([ram[0xE74A + number], ram[0xE761 + number]]);
            ram.copy_within(0xE790..0xE7A5, script.into());
        }
    }
    ram
}

fn sides() -> [D64; 2] {
    let mut sides = [(); 2].map(|()| D64::new(b"EA"));
    for (side, subtune, track, sector, length, address) in FILES {
        let order = (track..=35).filter(|&track| track != 18).flat_map(|track| {
            let (count, step) = (
                D64::sectors_on(track),
                if matches!(track, 1..=3 | 35) { 1 } else { 11 },
            );
            (0..count).map(move |index| (track, index * step % count))
        });
        let places = order.skip_while(|&place| place != (track, sector));
        for (bytes, (track, sector)) in part_in_memory(subtune)[address..][..length]
            .chunks(256)
            .zip(places)
        {
            sides[side].sector(track, sector)[..bytes.len()].copy_from_slice(bytes);
        }
    }
    sides
}

/// The writes to the volume in the title's first minute: 3,000 by its play routine, the rest its guitar.
fn volumes(album: &Album) -> usize {
    let stream = stream(tune(album, "title/1"), 3000);
    stream.iter().filter(|write| write[0] == 0x18).count()
}

#[test]
#[ignore = "needs the rips"]
fn shared_the_rips_make_one_album_whose_effects_last_their_ticks() {
    let album = album_of(&rips());
    assert_eq!(
        (album.title.as_str(), album.tunes.len()),
        ("Skate or Die!", 43)
    );
    for (part, effects) in TICKS {
        for &(number, ticks) in effects {
            let last = writes(tune(&album, &format!("{part}/{number}")), 600)
                .pop()
                .unwrap()
                .tick;
            assert!(last.0.abs_diff(ticks) <= 1, "{part}/{number}: {last:?}");
        }
    }
    // Its lowest note has 2,200 samples a second.
    assert!(volumes(&album) > 60 * 2200);
    let seconds = |id| {
        measure(tune(&album, id), Standard::Ntsc, &Control::default())
            .unwrap()
            .seconds()
            .unwrap()
            .0
    };
    assert_eq!(seconds("race/4"), 180.0);
    assert_eq!(parts(&album_of(&rips()[..1])), ["title"]);
}

#[test]
#[ignore = "needs the rips"]
fn shared_the_disks_give_the_same_and_15_more_from_the_jam() {
    let ([one, two], ripped) = (sides(), album_of(&rips()));
    let album = album_of_bytes(&[&one.g64(), &two.bytes], None);
    assert_eq!(album.tunes.len(), 43 + 15);
    for expected in &ripped.tunes[1..] {
        assert_eq!(
            stream(tune(&album, &expected.id), 1000),
            stream(expected, 1000),
            "{}",
            expected.id
        );
    }
    assert_eq!(
        stream(tune(&album, "jam/20"), 50),
        stream(tune(&ripped, "jam/0"), 50)
    );
    assert!(volumes(&album).abs_diff(volumes(&ripped)) < 100);
    assert_eq!(parts(&album_of_bytes(&[&two.bytes], None)), ["race", "jam"]);
    assert_eq!(
        album_of_bytes(&[&snapshot(part_in_memory(4))], None)
            .tunes
            .len(),
        19
    );
}
