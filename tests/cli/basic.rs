//! BASIC tunes in `.sid` files, and how their errors reach the user.

use std::fs;

use sidetrack::internals::basic::token;

use crate::harness::Scratch;

const NOTE: &str = "S=54272:POKES+1,20+PEEK(780):POKES+6,240:POKES+4,33:FORI=1TO999:NEXT";

/// An RSID with the BASIC flag and two subtunes, whose lines are numbered from 1.
fn with_tune(lines: &[&str]) -> Scratch {
    let mut program = Vec::new();
    for (number, line) in (1..).zip(lines) {
        program.extend(
            [
                &[1, 1, number, 0],
                &token::tokenise(line.as_bytes())[..],
                &[0],
            ]
            .concat(),
        );
    }
    program.extend([0, 0]);
    let fields = [2, 0x7C, 0, 0, 0, 2, 1, 0, 0]
        .map(u16::to_be_bytes)
        .concat();
    let flags_and_address = [0, 2, 0, 0, 0, 0, 1, 8];
    let file = [
        &b"RSID"[..],
        &fields,
        &[0; 96],
        &flags_and_address,
        &program,
    ]
    .concat();
    let scratch = Scratch::new();
    fs::write(scratch.path("tune.sid"), file).unwrap();
    scratch
}

#[test]
fn an_endless_basic_tune_plays_its_subtune_for_the_length_asked() {
    let scratch = with_tune(&[NOTE, "GOTO2"]);
    let wav = scratch.wav("tune.sid --tune 2 --length 4");
    assert!((wav.seconds() - 4.0).abs() < 0.01);
    // 21 * 256 steps of 985,248 / 2^24 Hz.
    assert!(wav.cycles(3.0, 4.0).abs_diff(316) <= 2);
}

#[test]
fn a_basic_error_ends_the_tune_with_a_warning_or_fails_a_silent_one() {
    let scratch = with_tune(&[NOTE, "GOSUB2"]);
    for command in ["list", "export -o a.wav", "export --length 3 -o b.wav"] {
        let run = scratch.run(&format!("{command} tune.sid --tune 1"), 0);
        run.says(&["warning", "?OUT OF MEMORY ERROR IN 2"]);
    }
    let wav = scratch.wav("tune.sid --tune 1");
    assert!(wav.peak(0.3, 1.0) > -30.0 && wav.seconds() < 6.0);

    let scratch = with_tune(&["PRONT", NOTE]);
    for command in ["export", "export --length 3"] {
        let run = scratch.run(&format!("{command} tune.sid --tune 1"), 1);
        run.says(&["tune.sid", "?SYNTAX ERROR IN 1"]);
    }
}
