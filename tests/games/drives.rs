//! The ways in which a profile keeps a tune going.

use sidetrack::Control;
use sidetrack::internals::album::Tune;
use sidetrack::internals::analysis::measure;
use sidetrack::internals::time::Standard;

use crate::common::{Psid, RTS, sid_writes};
use crate::{album_of_bytes, writes};

/// Init opens a gate. $1100 writes A to a register, and $1104 is an NMI handler that writes another.
fn game() -> Psid {
    let play = [
        0x8D, 0x00, 0xD4, RTS, 0x8D, 0x07, 0xD4, 0x2C, 0x0D, 0xDD, 0x40,
    ];
    Psid::new(
        &sid_writes(&[(24, 15), (1, 30), (6, 0xF0), (4, 0x21)]),
        &play,
    )
}

/// Has CIA 2 raise an NMI every 1,024 cycles.
const TIMER: &str = "prepare = [{ poke = 0x318, value = 4 }, { poke = 0x319, value = 0x11 }, { poke = 0xDD04, value = 0xFF },
    { poke = 0xDD05, value = 3 }, { poke = 0xDD0D, value = 0x81 }, { poke = 0xDD0E, value = 0x11 }]";

fn tune_with(part_keys: &str, tune_keys: &str) -> Tune {
    let profile = format!(
        "format = 1\ntitle = 'Game'\n[[part]]\nid = 'one'\nname = 'One'\nfrom = [{{ sid = 1 }}]
        code = [{{ from = 0x1100, to = 0x110A, crc32 = {} }}]\n{part_keys}
        [[part.tunes]]\nnumber = 1\nname = 'Named'\nkind = 'music'\n{tune_keys}",
        crc32fast::hash(&game().play)
    );
    album_of_bytes(&[&game().bytes()], Some(&profile))
        .tunes
        .remove(0)
}

/// The cycles of the writes to a register in the first ticks.
fn cycles(tune: &Tune, register: u8, ticks: u32) -> Vec<u64> {
    let writes = writes(tune, ticks).into_iter();
    writes
        .filter(|write| write.register == register)
        .map(|write| write.cycle.0)
        .collect()
}

#[test]
fn a_play_routine_is_called_at_any_rate() {
    let calls = cycles(
        &tune_with("play = 0x1100\ncycles_per_call = 7777", ""),
        0,
        101,
    );
    // The screen can stall a write by 43 cycles.
    assert!((calls[100] - calls[0]).abs_diff(777_700) <= 43);
}

#[test]
fn nmis_run_beside_a_play_routine_only_when_asked_for() {
    let counts = |keys: &str| {
        let tune = tune_with(&format!("{TIMER}\n{keys}"), "");
        [0, 7].map(|register| cycles(&tune, register, 50).len())
    };
    let expected = 50 * 19_656 / 1024;
    assert_eq!(counts("play = 0x1100"), [50, 0]);
    assert!(
        matches!(counts("play = 0x1100\nnmi = true"), [50, nmis] if nmis.abs_diff(expected) <= 1)
    );
    // Here the first tick is only the rest of a frame.
    assert!(matches!(counts("drive = 'interrupts'"), [0, nmis] if nmis.abs_diff(expected) <= 20));
}

#[test]
fn a_held_sound_ends_with_its_release() {
    let tune = tune_with(
        "play = 0x1100",
        "drive = 'steps'\nstart = [{ wait = 1.5 }, { poke = 0xD404, value = 0x20 }]",
    );
    for standard in [Standard::Pal, Standard::Ntsc] {
        let length = measure(&tune, standard, &Control::default())
            .unwrap()
            .seconds()
            .unwrap();
        assert!((length.0 - 1.5).abs() < 0.05, "{length}");
    }
}

#[test]
fn a_rips_subtune_takes_the_profiles_name_length_and_note() {
    let tune = tune_with("drive = 'sid'", "length = 42\nnote = 'By hand'");
    let length = measure(&tune, Standard::Pal, &Control::default())
        .unwrap()
        .seconds()
        .unwrap();
    assert_eq!(
        (tune.name.as_str(), length.0, &*tune.documented.comments[0]),
        ("Named", 42.0, "By hand")
    );
}
