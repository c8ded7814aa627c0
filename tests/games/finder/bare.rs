use sidetrack::internals::album::{Kind, Tune};
use sidetrack::internals::formats::psid::{Flavour, SidFile};
use sidetrack::internals::open::DEMO;
use sidetrack::internals::recipe::{Rate, Registers, Step};
use sidetrack::internals::time::{Cycle, Standard};

use super::finder::{
    CpuRegister, FoundDriver, Hints, Nothing, Play, RoutineCall, SearchImage, Snippet, StartMethod,
};
use super::judge::tune_of;
use super::search;
use crate::{album_of, ram_of_rip, writes};
use sidetrack::internals::control::Control;

const LOAD: u16 = 0x1000;

fn search_bytes(address: u16, bytes: &[u8]) -> Result<Vec<FoundDriver>, Nothing> {
    let image = SearchImage::of(address, bytes, Standard::Pal);
    search(&image, &Hints::default(), &Control::default())
}

/// The voice, pitch and waveform of each write that opens a gate or bends a note, for two seconds.
pub fn opening(tune: &Tune) -> Vec<[u8; 4]> {
    let mut sid = [0; 32];
    let mut events = Vec::new();
    for write in writes(tune, 100) {
        sid[usize::from(write.register)] = write.value;
        let voice = usize::from(write.register / 7 * 7);
        if voice < 21 && matches!(write.register % 7, 1 | 4) && sid[voice + 4] & 1 == 1 {
            events.push([voice as u8, sid[voice], sid[voice + 1], sid[voice + 4]]);
        }
    }
    events
}

/// The opening of each find, played on the whole machine.
fn openings_found(like: &Tune, address: u16, bytes: &[u8]) -> Vec<(Kind, Vec<[u8; 4]>)> {
    let drivers = search_bytes(address, bytes).unwrap();
    (drivers.iter())
        .flat_map(|driver| driver.tunes.iter().map(move |find| (driver, find)))
        .filter(|(_, find)| find.doubt.is_none())
        .map(|(driver, find)| {
            (
                find.kind,
                opening(&tune_of(like, address, bytes, driver, find)),
            )
        })
        .collect()
}

#[test]
fn the_bare_demo_gives_its_18_tunes_and_no_more() {
    let (file, album) = (SidFile::parse(DEMO).unwrap(), album_of(&[]));
    let found = openings_found(&album.tunes[0], file.load, &file.data);
    assert_eq!(found.len(), 18);
    for tune in &album.tunes {
        let kind = if tune.kind == Kind::Effect {
            Kind::Effect
        } else {
            Kind::Music
        };
        assert!(found.contains(&(kind, opening(tune))), "{}", tune.id);
    }
}

#[test]
fn a_header_leads_to_the_effects_that_it_leaves_out() {
    let file = SidFile::parse(DEMO).unwrap();
    let Flavour::Psid {
        play: Some(play), ..
    } = file.flavour
    else {
        panic!()
    };
    let hints = Hints {
        plays: vec![(Play::Routine(play), Rate::PerFrame(1))],
        inits: vec![RoutineCall {
            address: file.init,
            registers: Registers::default(),
        }],
        is_complete: true,
        ..Hints::default()
    };
    let image = SearchImage::of(file.load, &file.data, Standard::Pal);
    let drivers = search(&image, &hints, &Control::default()).unwrap();
    assert_eq!(drivers.len(), 1);
    let kinds: Vec<_> = drivers[0].tunes.iter().map(|find| find.kind).collect();
    assert_eq!(kinds, [Kind::Music, Kind::Effect, Kind::Effect]);
    assert_eq!(search(&image, &hints, &Control::default()), Ok(drivers));
}

/// A play routine at `LOAD` that takes a request from `$02`, and then plays one of three sweeps
/// from tables. At `$1040` is a routine that sets a timer, and makes the request from X.
fn sweeper(has_routine: bool) -> Vec<u8> {
    #[rustfmt::skip]
    let mut bytes = vec![
        0xA6, 0x02, 0xF0, 0x13,             // ldx request, beq going
        0xBD, 0x5F, 0x10, 0x85, 0x03,       // lda starts - 1,x, sta place
        0xA9, 0x00, 0x85, 0x02,             // the request is taken
        0xA9, 0xF0, 0x8D, 0x06, 0xD4,       // sustain
        0xA9, 0x21, 0x8D, 0x04, 0xD4,       // gate
        0xA4, 0x03, 0xF0, 0x0A,             // going: ldy place, beq done
        0xB9, 0x62, 0x10, 0xF0, 0x06,       // lda pitches - 1,y, beq end
        0x8D, 0x01, 0xD4, 0xE6, 0x03, 0x60, // sta pitch, inc place, done: rts
        0x8D, 0x04, 0xD4, 0x60,             // end: gate off
    ];
    bytes.resize(0x40, 0);
    if has_routine {
        bytes.extend([
            0x86, 0x02, 0xA9, 0xFF, 0x8D, 0x04, 0xDC, 0xA9, 0x1F, 0x8D, 0x05, 0xDC, 0x60,
        ]);
    }
    bytes.resize(0x60, 0);
    bytes.extend([1, 10, 19]);
    for lowest in [0x10, 0x30, 0x50] {
        bytes.extend((lowest..lowest + 8).chain([0]));
    }
    bytes
}

fn cues(drivers: &[FoundDriver]) -> Vec<(StartMethod, u8, Rate)> {
    let finds = drivers.iter().flat_map(|driver| &driver.tunes);
    finds
        .map(|find| (find.start.method, find.start.argument, find.rate))
        .collect()
}

#[test]
fn a_request_byte_is_counted_to_the_end_of_its_table() {
    let drivers = search_bytes(LOAD, &sweeper(false)).unwrap();
    let cue = |number| (StartMethod::Poke { address: 2 }, number, Rate::PerFrame(1));
    assert_eq!(cues(&drivers), [1, 2, 3].map(cue));
    assert_eq!(drivers[0].play, Some(Play::Routine(LOAD)));
    assert!(drivers[0].prepare.contains(&Step::Poke {
        address: 0xD418,
        value: 15
    }));
}

#[test]
fn a_start_that_sets_the_timer_gives_the_rate() {
    let drivers = search_bytes(LOAD, &sweeper(true)).unwrap();
    let start = StartMethod::Numbered {
        code: Snippet::routine(0x1040),
        register: CpuRegister::X,
    };
    let cue = |number| (start, number, Rate::Every(Cycle(0x2000)));
    assert_eq!(cues(&drivers), [1, 2, 3].map(cue));
}

#[test]
fn a_place_in_a_track_is_no_number() {
    #[rustfmt::skip]
    let mut bytes = vec![
        0xC6, 0x03, 0xA5, 0x03, 0x29, 15, 0xD0, 0x14, // on every 16th call:
        0xA6, 0x02, 0xE6, 0x02,                       // ldx place, inc place
        0xBD, 0x00, 0x11, 0x8D, 0x01, 0xD4,           // lda track,x, sta pitch
        0xA9, 0xF0, 0x8D, 0x06, 0xD4,                 // sustain
        0xA9, 0x21, 0x8D, 0x04, 0xD4, 0x60,           // gate
    ];
    bytes.resize(0x100, 0);
    bytes.extend((0..=u8::MAX).map(|place| place.wrapping_mul(37) | 0x10));
    assert_eq!(cues(&search_bytes(LOAD, &bytes).unwrap()).len(), 1);
}

#[test]
fn finding_nothing_comes_with_its_cause() {
    let silent = [0xA9, 0x00, 0x8D, 0x20, 0xD0, 0x60];
    assert_eq!(search_bytes(LOAD, &silent), Err(Nothing::NoSoundCode));
    let jams = [[0xA9, 0x0F, 0x8D, 0x18, 0xD4].repeat(4), vec![0x02]].concat();
    assert_eq!(search_bytes(LOAD, &jams), Err(Nothing::Crashes));

    let control = Control::default();
    control.cancel();
    let image = SearchImage::of(LOAD, &sweeper(true), Standard::Pal);
    assert_eq!(
        search(&image, &Hints::default(), &control),
        Err(Nothing::Cancelled)
    );
}

#[test]
fn random_bytes_give_nothing() {
    for seed in 0..4 {
        let byte = |index: u32| md5::compute([seed, index].map(u32::to_le_bytes).concat()).0;
        let bytes: Vec<_> = (0..0x1000).flat_map(byte).collect();
        assert!(search_bytes(0, &bytes).is_err(), "{seed}");
    }
}

#[test]
#[ignore = "needs the rips"]
fn shared_world_games_is_recovered_from_its_nine_memories() {
    let rip = crate::common::shared_tune("GAMES/S-Z/World_Games.sid");
    let mut album = sidetrack::internals::files::open(
        std::slice::from_ref(&rip),
        &Default::default(),
        &Default::default(),
    )
    .albums
    .remove(0);
    album.tunes.retain(|tune| tune.part.id != "anthem");
    let known: Vec<_> = album
        .tunes
        .iter()
        .map(|tune| (tune, opening(tune)))
        .collect();
    assert_eq!(known.len(), 77);
    let parts = crate::parts(&album);
    let (mut recovered, mut false_entries) = (0, 0);
    for (part, subtune) in parts.into_iter().zip([1, 2, 3, 4, 5, 6, 7, 8, 10]) {
        let found = openings_found(&album.tunes[0], 0, &ram_of_rip(&rip, subtune));
        let own = known.iter().filter(|(tune, _)| tune.part.id == part);
        let hits = own
            .filter(|(_, opening)| found.iter().any(|it| it.1 == *opening))
            .count();
        // Other parts' drivers are left in memory too, and their tunes are as real.
        let misses = found
            .iter()
            .filter(|it| !known.iter().any(|known| known.1 == it.1))
            .count();
        println!("{part}: {hits} recovered, {misses} false");
        recovered += hits;
        false_entries += misses;
    }
    println!("{recovered} of 77 recovered, {false_entries} false");
    assert_eq!((recovered, false_entries), (77, 0));
}
