//! `sidetrack check`.

use serde_json::{Value, json};

use crate::common::{Psid, sid_writes};
use crate::harness::{Scratch, on_call};

fn collection() -> Scratch {
    let scratch = Scratch::new();
    let tone = || Psid::tone(0x2000);
    scratch.add("good.sid", &tone());
    scratch.add("jam.sid", &Psid::new(&[0x02], &[]));
    scratch.add("mute.sid", &Psid::new(&[], &[]));
    scratch.add("rom.sid", &Psid::new(&[0x20, 0x00, 0xF7], &[]));
    let play = on_call(150, &[0x02]);
    scratch.add("late.sid", &Psid { play, ..tone() });
    std::fs::write(scratch.path("notes.txt"), "not a tune").unwrap();
    scratch
}

#[test]
fn each_trouble_is_reported_with_its_cause() {
    let scratch = collection();
    std::fs::write(scratch.path("cut.sid"), "PSID").unwrap();
    let sweep: Value = serde_json::from_str(&scratch.run("check . --json", 1).text()).unwrap();
    let troubles = sweep["troubles"].as_array().unwrap();
    let kinds: Vec<_> = troubles.iter().map(|it| &it["trouble"]).collect();
    assert_eq!(kinds, ["unreadable", "jammed", "silent", "rom"]);
    assert!(troubles[3]["cause"].as_str().unwrap().contains("$F700"));
    assert_eq!(
        sweep["totals"][0],
        json!({"format": "psid", "files": 5, "sound": 2, "silent": 1, "short": 0, "jammed": 1, "rom": 1, "stopped": 0})
    );
}

#[test]
fn a_longer_check_finds_a_late_fault() {
    let scratch = collection();
    assert!(scratch.run("check late.sid", 0).text().contains("100.00%"));
    let longer = scratch.run("check late.sid --length 5", 1).text();
    assert!(longer.starts_with("late.sid: the processor jammed"));
}

#[test]
fn a_tune_that_only_rendering_shows_to_sound_is_not_called_silent() {
    // A pulse wave of no pitch, whose test bit flips the output ten times a frame.
    let init = sid_writes(&[(24, 15), (3, 8), (6, 0xF0), (4, 0x41)]);
    // LDY #0, DEY, BNE
    let pause = [0xA0, 0x00, 0x88, 0xD0, 0xFD];
    let flip = |control| [&sid_writes(&[(4, control)])[..], &pause].concat();
    let scratch = Scratch::new();
    let play = [flip(0x49), flip(0x41)].concat().repeat(5);
    scratch.add("buzz.sid", &Psid::new(&init, &play));
    scratch.run("check buzz.sid", 0);
    assert_eq!(scratch.list("buzz.sid")[0]["ending"], "unknown");
}

#[test]
fn the_attribute_files_of_macos_are_passed_over() {
    let scratch = Scratch::with(&Psid::tone(0x2000));
    std::fs::write(
        scratch.path("._tune.sid"),
        b"\0\x05\x16\x07\0\x02\0\0Mac OS X",
    )
    .unwrap();
    assert!(!scratch.run("check .", 0).text().contains("._"));
}
