//! World Games' driver, known by its shape.

use sidetrack::internals::album::Kind;
use sidetrack::internals::find::family;
use sidetrack::internals::find::search::{FoundDriver, Play, SearchImage};
use sidetrack::internals::time::Standard;

use crate::common::shared_tune;
use crate::ram_of_rip;

fn drivers_in(ram: &[u8]) -> Vec<FoundDriver> {
    family::drivers(&SearchImage::of(0, ram, Standard::Ntsc))
}

#[test]
fn an_anchor_at_the_end_of_memory_is_no_driver() {
    let anchor = [
        0x0A, 0x0A, 0xAA, 0xCA, 0xCA, 0xA0, 4, 0x8A, 0x48, 0xBD, 0xFF, 0xFF, 0x30,
    ];
    assert_eq!(
        family::drivers(&SearchImage::of(0xFFF3, &anchor, Standard::Pal)),
        []
    );
}

#[test]
#[ignore = "needs ../shared"]
fn shared_each_part_of_world_games_has_its_audible_tunes_in_its_table() {
    let rip = shared_tune("GAMES/S-Z/World_Games.sid");
    let album = sidetrack::internals::files::open(
        std::slice::from_ref(&rip),
        &Default::default(),
        &Default::default(),
    )
    .albums
    .remove(0);
    let known: Vec<_> = album
        .tunes
        .into_iter()
        .filter(|tune| tune.kind != Kind::Anthem)
        .map(|tune| tune.id)
        .collect();
    // From the disk's analysis: each part's start and play routines.
    let parts = [
        ("title", 0x1840, 0x18B7),
        ("weightlifting", 0x280C, 0x2889),
        ("barrel-jumping", 0xA00C, 0xA082),
        ("cliff-diving", 0xC100, 0xC177),
        ("slalom", 0xF5E2, 0xF65B),
        ("log-rolling", 0x39F3, 0x3A87),
        ("bull-riding", 0x23F2, 0x2469),
        ("caber-toss", 0x241C, 0x2493),
        ("sumo", 0x3309, 0x338E),
    ];
    let mut found = Vec::new();
    for (subtune, (part, start, play)) in [1, 2, 3, 4, 5, 6, 7, 8, 10].into_iter().zip(parts) {
        let drivers = drivers_in(&ram_of_rip(&rip, subtune));
        assert!(
            drivers.len() <= 3,
            "{part}: a copy away from home was taken"
        );
        let driver = drivers
            .iter()
            .find(|driver| driver.play == Some(Play::Routine(play)))
            .expect(part);
        for find in &driver.tunes {
            assert_eq!(find.start.method.address(), start);
            found.push(format!("{part}/{}", find.number));
        }
    }
    let missing: Vec<_> = known.iter().filter(|it| !found.contains(it)).collect();
    assert_eq!((known.len(), missing), (77, vec![]));
}

#[test]
#[ignore = "needs ../shared"]
fn shared_street_sports_have_the_same_driver() {
    for (game, play) in [("Soccer", 0x1091), ("Football", 0xBFBB)] {
        let rip = shared_tune(&format!("GAMES/S-Z/Street_Sports_{game}.sid"));
        let [driver] = drivers_in(&ram_of_rip(&rip, 1)).try_into().unwrap();
        assert_eq!(driver.play, Some(Play::Routine(play)));
    }
}
