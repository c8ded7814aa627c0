use std::path::PathBuf;

use sidetrack::internals::album::Tune;
use sidetrack::internals::log::Log;
use sidetrack::internals::time::{Cycle, Standard};

use crate::common::images::{LINES_ULTIMAX, crt};
use crate::common::shared_tune;
use crate::{album_of, album_of_bytes, snapshot, tune};

/// Seconds to the closing of the last gate on PAL and NTSC, from a run on another emulator.
const GATES: [(&str, [f64; 2]); 7] = [
    ("game/1", [8.74, 8.49]),
    ("game/2", [4.71, 4.58]),
    ("game/3", [3.82, 3.71]),
    ("game/4", [2.21, 2.15]),
    ("game/5", [0.52, 0.509]),
    ("game/6", [2.0, 2.0]),
    ("game/7", [2.0, 2.0]),
];

fn last_write(tune: &Tune, standard: Standard) -> f64 {
    let mut log = Log::default();
    let mut performance = tune.perform(standard).unwrap();
    performance.run_until(Cycle(12_000_000), &mut log).unwrap();
    let last = log.writes.last().unwrap().cycle;
    performance.clock().seconds(last - performance.origin()).0
}

#[test]
#[ignore = "needs the rip"]
fn shared_the_rip_gives_its_three_tunes_by_name() {
    let album = album_of(&[shared_tune("GAMES/G-L/Jupiter_Lander.sid")]);
    let names: Vec<_> = album.tunes.iter().map(|tune| &tune.name).collect();
    assert_eq!(names, ["Opening tune", "Landing tune", "Too-fast tune"]);
}

#[test]
#[ignore = "needs JUPITER_LANDER, a folder with dump.bin and crack.prg"]
fn every_form_of_the_game_gives_seven_sounds_of_the_right_lengths() {
    let folder =
        PathBuf::from(std::env::var_os("JUPITER_LANDER").expect("JUPITER_LANDER is not set"));
    let [dump, crack] =
        ["dump.bin", "crack.prg"].map(|name| std::fs::read(folder.join(name)).unwrap());
    let cartridge = crt("JUPITER LANDER", 0, LINES_ULTIMAX, &[(0, 0xE000, &dump)]);
    let frozen = snapshot([&[0x55; 0xE000], &dump[..]].concat());
    for form in [&dump, &cartridge, &crack, &frozen] {
        let album = album_of_bytes(&[form], None);
        assert_eq!(album.tunes.len(), 7);
        for (id, lengths) in GATES {
            for (standard, expected) in [Standard::Pal, Standard::Ntsc].into_iter().zip(lengths) {
                let seconds = last_write(tune(&album, id), standard);
                println!("{id} {standard}: {seconds:.3}");
                assert!(
                    (seconds / expected - 1.0).abs() < 0.02,
                    "{id} {standard}: {seconds}"
                );
            }
        }
    }
}
