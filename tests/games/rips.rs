//! Tunes written as `.sid` files, and opened again.

use std::fs;
use std::path::{Path, PathBuf};

use sidetrack::internals::album::{Album, Source, Tune};
use sidetrack::internals::encode::{Format, Job};
use sidetrack::internals::files::InputOptions;
use sidetrack::internals::files::export::{self, Destination, ExportSettings, FileReport};
use sidetrack::internals::hardware::{Expansion, Hardware};
use sidetrack::internals::log::Log;

use sidetrack::internals::recipe::{Playback, Rate, Recipe, Registers, Step};
use sidetrack::internals::time::{Cycle, Seconds};

use crate::common::{shared_tune, sid_writes};
use crate::{album_of, stream, tune};

fn export(album: &Album, tunes: &[&Tune], destination: Destination) -> Vec<FileReport> {
    let jobs: Vec<_> = (tunes.iter())
        .map(|&tune| Job {
            album,
            tune,
            hardware: Default::default(),
        })
        .collect();
    let settings = ExportSettings {
        formats: vec![Format::Sid],
        destination,
        ..ExportSettings::default()
    };
    export::run(&jobs, &settings, &Default::default()).files
}

/// The rules of HVSC's `SID_file_format.txt`.
fn assert_lawful(file: &[u8]) {
    let word = |at: usize| usize::from(u16::from_be_bytes([file[at], file[at + 1]]));
    let load = usize::from(u16::from_le_bytes([file[0x7C], file[0x7D]]));
    let data = load..load + file.len() - 0x7E;
    assert_eq!((word(4), word(6), word(8)), (2, 0x7C, 0));
    assert!(data.start >= 0x07E8 && data.end <= 0x1_0000 && data.contains(&word(0x0A)));
    assert!((1..=word(0x0E)).contains(&word(0x10)) && word(0x0E) <= 256);
    assert!(matches!(word(0x76), 0x14 | 0x18) && word(0x7A) == 0);
    let speeds = (word(0x12) as u64) << 16 | word(0x14) as u64;
    assert_eq!(speeds >> word(0x0E).min(32), 0);
    let free =
        usize::from(file[0x78]) << 8..(usize::from(file[0x78]) + usize::from(file[0x79])) << 8;
    assert!(!free.is_empty() && (free.end <= data.start || free.start >= data.end));
    assert!(
        free.start >= 0x400 && (free.end <= 0xA000 || free.start >= 0xC000 && free.end <= 0xD000)
    );
    if file.starts_with(b"RSID") {
        assert_eq!((word(0x0C), speeds), (0, 0));
        assert!(matches!(word(0x0A), ..0xA000 | 0xC000..0xD000));
    } else {
        assert!(file.starts_with(b"PSID") && data.contains(&word(0x0C)));
    }
}

/// The albums of some files, or of the built-in game, with no profile applied.
fn raw_albums(paths: &[std::path::PathBuf]) -> Vec<Album> {
    let mut options = InputOptions::default();
    options.open.raw = true;
    sidetrack::internals::files::open(paths, &options, &Default::default()).albums
}

/// With and without profiles, which must make no difference.
fn reopen(path: &Path) -> Vec<Tune> {
    assert_lawful(&fs::read(path).unwrap());
    let paths = [path.to_owned()];
    let album = album_of(&paths);
    assert!(
        raw_albums(&paths) == [album.clone()],
        "{} is taken for a game",
        path.display()
    );
    album.tunes
}

fn assert_same_log(original: &Tune, copy: &Tune, frames: u32) {
    let calls = match original.recipe.playback {
        Playback::Play {
            rate: Rate::PerFrame(calls),
            ..
        } => calls.into(),
        _ => 1,
    };
    assert!(
        stream(original, frames) == stream(copy, frames * calls),
        "{}",
        original.id
    );
}

fn rip(album: &Album, tunes: &[&Tune]) -> (Vec<u8>, Vec<Tune>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rip.sid");
    for outcome in export(album, tunes, Destination::File(path.clone())) {
        outcome.result.unwrap();
    }
    (fs::read(&path).unwrap(), reopen(&path))
}

/// Exports a whole album, and gives the names of its files.
fn assert_parts_survive(album: &Album, frames: u32) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let tunes: Vec<_> = album.tunes.iter().collect();
    let outcomes = export(album, &tunes, Destination::Folder(folder.path().into()));
    let files: Vec<PathBuf> = outcomes
        .into_iter()
        .map(|file| file.result.map(|_| file.path.unwrap()).unwrap())
        .collect();
    let copies: Vec<_> = files.iter().flat_map(|file| reopen(file)).collect();
    assert_eq!(copies.len(), tunes.len());
    for (original, copy) in tunes.iter().zip(&copies) {
        assert_same_log(original, copy, frames);
    }
    files
        .iter()
        .map(|file| file.file_name().unwrap().to_string_lossy().into())
        .collect()
}

#[test]
fn each_part_of_the_demo_becomes_a_file_of_subtunes() {
    assert_eq!(
        assert_parts_survive(&album_of(&[]), 200),
        [
            "01 Title.sid",
            "04 Mountain line.sid",
            "09 Freight yard.sid",
            "15 Anthems.sid"
        ]
    );
}

/// The demo's album, with one tune of this recipe in place of its own.
fn homemade(memory: &[(u16, &[u8])], start: Vec<Step>, playback: Playback) -> Album {
    let mut album = album_of(&[]);
    album.tunes.truncate(1);
    let loads = memory.iter().map(|&(address, bytes)| Step::Load {
        address,
        bytes: bytes.into(),
    });
    let pokes = [(1, 0x35), (0xD418, 15), (0xD406, 0xF0), (0xD401, 20)]
        .map(|(address, value)| Step::Poke { address, value });
    let prepare = loads.chain(pokes).collect();
    album.tunes[0].recipe = Recipe {
        prepare,
        start,
        playback,
        roms: Default::default(),
    };
    album
}

fn call(address: u16) -> Step {
    Step::Call {
        address,
        registers: Registers::default(),
    }
}

fn playing(address: u16, rate: Rate) -> Playback {
    Playback::Play {
        address,
        rate,
        takes_nmi: false,
    }
}

/// LDA $FB, ADC #1, STA $FB, STA $D401, LDA #$11, STA $D404, RTS: a carry would show.
const SWEEP: &[u8] = &[
    0xA5, 0xFB, 0x69, 1, 0x85, 0xFB, 0x8D, 0x01, 0xD4, 0xA9, 0x11, 0x8D, 0x04, 0xD4, 0x60,
];

#[test]
fn zero_page_and_code_under_the_kernal_are_restored_and_nothing_else_is_kept() {
    let memory: [(u16, &[u8]); 3] = [(0xFB, &[77]), (0xF000, SWEEP), (0xF100, b"unread")];
    let album = homemade(&memory, vec![], playing(0xF000, Rate::PerFrame(3)));
    let (file, copies) = rip(&album, &[&album.tunes[0]]);
    assert_eq!(
        stream(&copies[0], 2),
        [[1, 78], [4, 0x11], [1, 79], [4, 0x11]]
    );
    assert!(file.len() < 512 && !file.windows(6).any(|bytes| bytes == b"unread"));
    assert_eq!((&file[..4], file[0x15]), (&b"PSID"[..], 1));
}

#[test]
fn a_start_that_takes_over_the_interrupts_still_gives_a_psid() {
    // Points $0314 at a JAM, stops the timer and turns raster interrupts off.
    let hook = [
        0xA9, 0x20, 0x8D, 0x15, 0x03, 0xA9, 0, 0x8D, 0x14, 0x03, 0x8D, 0x0E, 0xDC, 0x8D, 0x1A,
        0xD0, 0x60,
    ];
    let memory: [(u16, &[u8]); 3] = [(0x1000, &hook), (0x1100, SWEEP), (0x2000, &[2])];
    let album = homemade(
        &memory,
        vec![call(0x1000)],
        playing(0x1100, Rate::PerFrame(1)),
    );
    let (file, copies) = rip(&album, &[&album.tunes[0]]);
    assert!(file.starts_with(b"PSID"));
    assert_same_log(&album.tunes[0], &copies[0], 50);
}

fn writes_within(tune: &Tune, span: Cycle) -> Vec<(u8, u8)> {
    let mut log = Log::default();
    let mut performance = tune.perform(tune.standard).unwrap();
    performance
        .run_until(performance.origin() + span, &mut log)
        .unwrap();
    log.writes
        .iter()
        .map(|write| (write.register, write.value))
        .collect()
}

#[test]
fn an_inline_sound_becomes_an_rsid_that_stops_where_its_run_does() {
    let inline = sid_writes(&[(4, 0x21), (1, 30), (1, 99)]);
    let start = vec![
        Step::RunTo {
            address: 0x1000,
            registers: Registers::default(),
            until: 0x100A,
        },
        Step::Pause(Seconds(0.5)),
        Step::Poke {
            address: 0xD404,
            value: 0x20,
        },
    ];
    let album = homemade(&[(0x1000, &inline)], start, Playback::Halt);
    let (file, copies) = rip(&album, &[&album.tunes[0]]);
    assert!(file.starts_with(b"RSID"));
    assert!(writes_within(&copies[0], Cycle(400_000)).ends_with(&[(4, 0x21), (1, 30)]));
    assert!(writes_within(&copies[0], Cycle(600_000)).ends_with(&[(1, 30), (4, 0x20)]));
}

#[test]
fn samples_on_the_nmi_make_an_rsid() {
    // PHA, LDA $FC, EOR #15, STA $FC, STA $D418, LDA $DD0D, PLA, RTI
    let handler = [
        0x48, 0xA5, 0xFC, 0x49, 15, 0x85, 0xFC, 0x8D, 0x18, 0xD4, 0xAD, 0x0D, 0xDD, 0x68, 0x40,
    ];
    let memory: [(u16, &[u8]); 4] = [
        (0xFB, &[0, 0]),
        (0x1000, SWEEP),
        (0x1100, &handler),
        (0xFFFA, &[0, 0x11]),
    ];
    let timer = [(0xDD04, 0xE7), (0xDD05, 3), (0xDD0D, 0x81), (0xDD0E, 0x11)];
    let start = timer.map(|(address, value)| Step::Poke { address, value });
    let playback = Playback::Play {
        address: 0x1000,
        rate: Rate::PerFrame(1),
        takes_nmi: true,
    };
    let mut album = homemade(&memory, start.into(), playback);
    album.tunes[0].documented.length = Some(Seconds(2.0));
    let (file, copies) = rip(&album, &[&album.tunes[0]]);
    let writes = writes_within(&copies[0], Cycle(1_000_000));
    let count = |register| writes.iter().filter(|write| write.0 == register).count();
    assert!(file.starts_with(b"RSID"));
    assert!((990..1010).contains(&count(24)) && (50..53).contains(&count(4)));
}

#[test]
fn subtunes_of_a_header_are_renumbered() {
    let album = raw_albums(&[]).remove(0);
    let last = album.tunes.last().unwrap();
    let (_, copies) = rip(&album, &[last]);
    assert_eq!(copies.len(), 1);
    assert_same_log(last, &copies[0], 200);
}

#[test]
fn a_tune_that_cannot_be_ripped_says_why_and_leaves_no_file() {
    let album = album_of(&[]);
    let blip = tune(&album, "title/3");
    let vic20 = Tune {
        hardware: Hardware::Vic20(Expansion::None),
        ..blip.clone()
    };
    let played = Tune {
        source: Source::Played,
        ..blip.clone()
    };
    let folder = tempfile::tempdir().unwrap();
    for (tunes, cause) in [
        (vec![&vic20], "VIC-20"),
        (vec![&played], "as played"),
        (vec![blip, tune(&album, "mountain/2")], "one part"),
    ] {
        let outcomes = export(
            &album,
            &tunes,
            Destination::File(folder.path().join("rip.sid")),
        );
        assert!(
            outcomes[0]
                .result
                .as_ref()
                .unwrap_err()
                .to_string()
                .contains(cause)
        );
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_tune_that_fails_does_not_cost_its_part_the_others() {
    let mut album = homemade(
        &[(0x1000, SWEEP)],
        vec![],
        playing(0x1000, Rate::PerFrame(1)),
    );
    let mut slow = album.tunes[0].clone();
    (slow.number, slow.recipe.playback) = (2, playing(0x1000, Rate::Every(Cycle(70_000))));
    album.tunes.push(slow);
    let folder = tempfile::tempdir().unwrap();
    let tunes: Vec<_> = album.tunes.iter().collect();
    let outcomes = export(&album, &tunes, Destination::Folder(folder.path().into()));
    assert_eq!(reopen(outcomes[0].path.as_ref().unwrap()).len(), 1);
    assert!(
        outcomes[1]
            .result
            .as_ref()
            .unwrap_err()
            .to_string()
            .contains("timer")
    );
}

fn assert_game_survives(rips: [&str; 2], count: usize) {
    let album = sidetrack::internals::files::open(
        &rips.map(shared_tune),
        &InputOptions::default(),
        &Default::default(),
    )
    .albums
    .remove(0);
    assert_eq!(album.tunes.len(), count);
    assert_parts_survive(&album, 1500);
    for tune in &album.tunes {
        assert_same_log(tune, &rip(&album, &[tune]).1[0], 1500);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn shared_world_games_plays_the_same_from_its_rips() {
    assert_game_survives(
        ["GAMES/S-Z/World_Games.sid", "GAMES/S-Z/Summer_Games.sid"],
        97,
    );
}

#[test]
#[ignore = "needs ../shared"]
fn shared_skate_or_die_plays_the_same_from_its_rips() {
    assert_game_survives(
        [
            "GAMES/S-Z/Skate_or_Die.sid",
            "MUSICIANS/H/Hubbard_Rob/Skate_or_Die_intro.sid",
        ],
        43,
    );
}
