use proptest::collection::vec;
use proptest::prelude::*;
use sidetrack::internals::media::{DiskDrive, FileFault, FileKind, ReadError, Volume};

use super::{CODE, is_other_type, listing, refusal, seeded, volume};
use crate::common::images::{D64, prg, sys_prg, t64};

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn files_come_back_from_a_d64_a_turned_g64_and_a_t64(
        files in vec(("[A-Z0-9/]{1,16}", vec(any::<u8>(), 1..1200)), 1..20),
        turn in 0..70_000_usize,
    ) {
        let programs: Vec<_> = files.iter().map(|(name, bytes)| (name, prg(0x0801, bytes))).collect();
        let files: Vec<_> = programs.iter().map(|(name, bytes)| (name.as_bytes(), &bytes[..])).collect();
        let expected: Vec<_> = programs.iter().map(|(name, bytes)| (name.to_string(), Some(bytes.clone()))).collect();
        let disk = D64::of(b"GAMES", &files);
        for image in [disk.bytes.clone(), disk.g64_turned(turn), t64(b"GAMES", &files)] {
            let volume = volume(&image);
            prop_assert_eq!(volume.name.to_string(), "GAMES");
            prop_assert_eq!(&listing(&volume), &expected);
        }
    }
}

#[test]
fn a_file_that_is_given_longer_contents_takes_the_sectors_of_one_that_is_not_spared() {
    let files: [(&[u8], &[u8]); 3] = [(b"A", &[1; 300]), (b"B", &[2; 600]), (b"C", &[3; 600])];
    let mut volume = volume(&D64::of(b"GAMES", &files).bytes);
    let longer: Vec<u8> = (0..=250).cycle().take(1000).collect();
    volume.overwrite_files(&[(0, longer.clone().into())], &[0, 2]);
    // As a drive's code would read them: each sector begins with the next one's place, or its length.
    let on_disk = |place: usize| {
        let ([mut track, mut sector], mut bytes) =
            (volume.files[place].first_sector.unwrap(), Vec::<u8>::new());
        while track != 0 {
            let block = volume
                .disk
                .as_ref()
                .unwrap()
                .sector(track, sector)
                .unwrap()
                .bytes;
            [track, sector] = [block[0], block[1]];
            bytes.extend(&block[2..=if track == 0 { sector.into() } else { 255 }]);
        }
        bytes
    };
    assert_eq!([on_disk(0), on_disk(2)], [longer, vec![3; 600]]);
}

#[test]
fn a_d64_has_six_sizes() {
    for (tracks, plain, with_errors) in [
        (35, 174_848, 175_531),
        (40, 196_608, 197_376),
        (42, 205_312, 206_114),
    ] {
        let mut disk = D64::with_tracks(b"SIZES", tracks);
        disk.sector(tracks, 16).fill(7);
        let flagged = disk.with_errors(&[(tracks, 16, 5)]);
        assert_eq!([disk.bytes.len(), flagged.len()], [plain, with_errors]);
        for (image, error) in [(disk.bytes, None), (flagged, Some(ReadError(23)))] {
            let disk = volume(&image).disk.unwrap();
            let last = disk.sector(tracks, 16).unwrap();
            assert_eq!((last.bytes, last.error, disk.id), ([7; 256], error, *b"ID"));
            assert!(
                disk.sector(tracks, 17)
                    .or(disk.sector(tracks + 1, 0))
                    .or(disk.sector(0, 0))
                    .is_none()
            );
        }
    }
}

/// A G64 without its bits.
fn as_dos_sees(image: &[u8]) -> Volume {
    let mut volume = volume(image);
    volume.disk.as_mut().unwrap().half_tracks.take().unwrap();
    volume
}

#[test]
fn a_g64_is_read_wherever_its_wrap_falls() {
    let disk = D64::of(b"RING", &[(b"GAME", &sys_prg(CODE))]);
    // Within the sync, at its end, and within the header and the data.
    for turn in [1, 35, 39, 40, 41, 77, 233, 1001] {
        assert!(
            as_dos_sees(&disk.g64_turned(turn)) == volume(&disk.bytes),
            "{turn}"
        );
    }
}

#[test]
fn a_g64_reports_errors_as_a_1541_does() {
    let first_track = 12 + 84 * 8 + 2;
    for (damaged, value, error) in [
        (0..7000, 0x55, 21),
        (5..6, 0x55, 20),
        (24..29, 0x55, 22),
        (101..102, 0x5A, 23),
    ] {
        let mut image = D64::new(b"WORN").g64();
        image[first_track..][damaged].fill(value);
        image[first_track + 7000..][..900].fill(0x55);
        let disk = volume(&image).disk.unwrap();
        assert_eq!(disk.sector(1, 0).unwrap().error, Some(ReadError(error)));
        assert_eq!(disk.sector(2, 0).unwrap().error, None);
    }
}

#[test]
fn a_g64s_half_tracks_are_passed_over() {
    let disk = D64::of(b"HALF", &[(b"GAME", &sys_prg(CODE))]);
    let mut image = disk.g64();
    image.copy_within(20..24, 16);
    assert!(as_dos_sees(&image) == volume(&disk.bytes));
}

#[test]
fn a_d71_has_a_second_side() {
    let mut disk = D64::new(b"TWO SIDES");
    disk.add_entry(0x82, b"BACK", (36, 1), 1);
    disk.bytes.resize(349_696, 0);
    disk.bytes[174_848 + 256..][..5].copy_from_slice(&[0, 4, 1, 8, 9]);
    assert_eq!(
        listing(&volume(&disk.bytes)),
        [("BACK".into(), Some(vec![1, 8, 9]))]
    );
}

#[test]
fn a_d81_keeps_its_directory_on_track_40() {
    let mut image = vec![0; 819_200];
    let mut put = |at: usize, bytes: &[u8]| image[at..][..bytes.len()].copy_from_slice(bytes);
    put(0x6_1800, b"\x28\x03D\0BIG\xA0");
    put(0x6_1B00, b"\0\xFF\x82\x50\x27LAST\xA0");
    put(819_200 - 256, &[0, 4, 1, 8, 9]);
    let volume = volume(&image);
    assert_eq!(listing(&volume), [("LAST".into(), Some(vec![1, 8, 9]))]);
    assert_eq!(volume.name.to_string(), "BIG");
    assert_eq!(volume.disk.unwrap().drive, DiskDrive::Cbm1581);
}

#[test]
fn bad_chains_art_and_twin_names_hide_no_other_file() {
    let mut disk = D64::new(b"MESS");
    for (name, link) in [(b"LOOP", [1, 0]), (b"AWAY", [99, 0])] {
        let (track, sector) = disk.add(name, &[1; 100]);
        disk.sector(track, sector)[..2].copy_from_slice(&link);
    }
    disk.add(b"WORN", &[1; 100]);
    disk.add_entry(0x80, b"\xC0\xC0\xC0", (0, 0), 0);
    disk.add_entry(0, b"SCRATCHED", (1, 0), 1);
    disk.add(b"TWIN", &[1, 8, 1]);
    disk.add(b"TWIN", &[1, 8, 2]);
    // The header points astray, and the directory loops.
    disk.sector(18, 0)[..2].copy_from_slice(&[5, 5]);
    disk.sector(18, 1)[..2].copy_from_slice(&[18, 1]);
    let files = volume(&disk.with_errors(&[(1, 2, 2)])).files;
    let faults: Vec<_> = files[..3]
        .iter()
        .map(|file| file.bytes.clone().unwrap_err())
        .collect();
    assert_eq!(
        faults,
        [
            FileFault::Loops {
                track: 1,
                sector: 0
            },
            FileFault::OffDisk {
                track: 99,
                sector: 0
            },
            FileFault::Unreadable {
                track: 1,
                sector: 2,
                error: ReadError(20)
            },
        ]
    );
    assert_eq!(
        (files[3].kind, files[3].name.to_string()),
        (FileKind::Deleted, "───".into())
    );
    let twins: Vec<_> = files[4..]
        .iter()
        .map(|file| file.program().unwrap().bytes[0])
        .collect();
    assert_eq!(twins, [1, 2]);
}

#[test]
fn files_that_share_sectors_take_bounded_memory() {
    let mut disk = D64::of(b"KNOT", &[(b"LONG", &[1; 160_000])]);
    for sector in 1..100 {
        disk.add_entry(0x82, b"TAIL", (1 + sector / 21, sector % 21), 1);
    }
    let files = volume(&disk.bytes).files;
    let total: usize = files
        .iter()
        .flat_map(|file| &file.bytes)
        .map(|bytes| bytes.len())
        .sum();
    assert!((160_000..=4 * 174_848).contains(&total));
    assert_eq!(files[99].bytes, Err(FileFault::Overlaps));
}

#[test]
fn a_cut_disk_says_that_it_is_one() {
    let disk = D64::of(b"CUT", &[(b"GAME", &sys_prg(&[0xEA; 9000]))]);
    for length in [2000, 50_000, 91_648, 174_847] {
        assert!(
            refusal(&disk.bytes[..length]).contains("D64 disk image is cut short"),
            "{length}"
        );
    }
    assert!(refusal(&disk.g64()[..100_000]).contains("G64 disk image is cut short"));
    assert!(is_other_type(&b"text\n".repeat(40_000)[..174_848]));
}

#[test]
fn a_t64s_wrong_counts_and_end_addresses_are_overruled() {
    let (one, two) = (prg(0x0801, &[1; 300]), prg(0x1000, &[2; 50]));
    let whole = t64(b"TAPE", &[(b"ONE", &one), (b"TWO", &two)]);
    let (no_count, too_many) = ((36, [0, 0]), (34, [30, 0]));
    for (at, field) in [
        no_count,
        too_many,
        (68, [0xC6, 0xC3]),
        (100, [0xC6, 0xC3]),
        (68, [0, 0]),
        (68, [1, 7]),
    ] {
        let mut image = whole.clone();
        image[at..at + 2].copy_from_slice(&field);
        assert_eq!(volume(&image), volume(&whole), "{at}");
    }
    assert_eq!(volume(&[&whole[..], &[0; 99]].concat()), volume(&whole));
    assert_eq!(
        volume(&whole[..428]).files[1].bytes,
        Err(FileFault::Missing)
    );
    assert!(refusal(&whole[..100]).contains("cut short"));
    assert!(is_other_type(b"C64 tapes that I own:\nZorro\n"));
}
