//! What the search makes of the ways in which games use their drivers.

use serde_json::Value;

use crate::common::images::sys_prg;
use crate::common::sid_writes;
use crate::harness::Scratch;
use crate::scanning::{column, driver, first_pitch, holding};

/// A game that runs `opening`, and then calls $1003 at raster line 100 for ever. It has `code` at
/// $1000, and `unreached` after its loop.
fn game(opening: &[u8], unreached: &[u8], code: &[u8]) -> Scratch {
    let [low, high] = (0x080E + opening.len() as u16).to_le_bytes();
    let frame = [
        0xA9, 100, 0xCD, 0x12, 0xD0, 0xD0, 0xFB, 0x20, 0x03, 0x10, 0x4C, low, high,
    ];
    let mut file = sys_prg(&[&[0x78], opening, &frame, unreached].concat());
    file.resize(2 + 0x1000 - 0x0801, 0);
    holding("game.prg", &[&file, code].concat())
}

/// `LDA #number`, `JSR $1000`.
fn start(number: u8) -> [u8; 5] {
    [0xA9, number, 0x20, 0x00, 0x10]
}

/// The first pitch of each find, which must be the same in the `.sid` file that is written of it.
fn pitches(scratch: &Scratch) -> Vec<u64> {
    let ids = column(&scratch.list("game.prg"), "id");
    let pitch = |id: &String| {
        let find = format!("game.prg -t {id}");
        scratch.run(&format!("export {find} -o find.sid --force"), 0);
        let pitch = first_pitch(scratch, &find);
        assert_eq!(first_pitch(scratch, "find.sid"), pitch, "{id}");
        pitch
    };
    ids.iter().map(pitch).collect()
}

#[test]
fn a_tune_that_no_call_starts_is_unused_unless_a_call_takes_a_variable() {
    let unused = |unreached: &[u8]| {
        let tunes = game(&[start(0), start(1)].concat(), unreached, &driver(10)).list("game.prg");
        let marks = tunes.iter().map(|tune| tune["unused"] == Value::Bool(true));
        marks.collect::<Vec<_>>()
    };
    assert_eq!(unused(&[]), [false, false, true]);
    // LDA $02, JSR $1000, LDA #0, STA $02, RTS.
    assert_eq!(
        unused(&[0xA5, 2, 0x20, 0x00, 0x10, 0xA9, 0, 0x85, 2, 0x60]),
        [false; 3]
    );
}

/// Play at $1003 takes eight pitches through the pointer at $FB while $02 is not 0, one on every
/// eighth call. `start` is at $1000, and tracks from 16, 48, 80 and 112 are at $1100, 16 bytes apart.
fn track_player(start: &[u8]) -> Vec<u8> {
    #[rustfmt::skip]
    let mut code = vec![
        0x4C, 0x40, 0x10,
        0xA5, 0x02, 0xF0, 0x16,             // lda busy, beq done
        0xA5, 0x03, 0x4A, 0x4A, 0x4A, 0xA8, // the count over eight
        0xE6, 0x03, 0xB1, 0xFB, 0xF0, 0x0B, // inc count, lda (track),y, beq end
        0x8D, 0x01, 0xD4,                   // pitch
        0xA9, 0x21, 0x8D, 0x04, 0xD4,       // gate
        0xEA, 0xEA, 0x60,                   // done: rts
        0x85, 0x02, 0x8D, 0x04, 0xD4, 0x60, // end: free, and gate off
    ];
    code.resize(0x40, 0);
    code.extend(start);
    code.extend([0xA9, 0, 0x85, 0x03]);
    code.extend(sid_writes(&[(24, 15), (6, 0xF0)]));
    code.push(0x60);
    code.resize(0x100, 0);
    for lowest in [16, 48, 80, 112] {
        code.extend((lowest..lowest + 8).chain([0; 8]));
    }
    code
}

#[test]
fn starts_that_take_a_pointer_are_read_from_the_games_calls() {
    // STA $FB, STY $FC, STY $02.
    let code = track_player(&[0x85, 0xFB, 0x84, 0xFC, 0x84, 0x02]);
    let call = |low| [0xA9, low, 0xA0, 0x11, 0x20, 0x00, 0x10, 0x60];
    let scratch = game(&call(0)[..7], &[call(0x20), call(0x30)].concat(), &code);
    assert_eq!(pitches(&scratch), [16, 80, 112]);
}

#[test]
fn a_sound_that_keeps_lower_numbers_out_is_stopped_first() {
    #[rustfmt::skip]
    let code = track_player(&[
        0xC5, 0x02, 0xB0, 0x01, 0x60,       // cmp busy, bcs on, rts
        0xC9, 5, 0xB0, 0xFB, 0x85, 0x02,    // numbers go up to 4
        0x0A, 0x0A, 0x0A, 0x0A, 0x38, 0xE9, 16, 0x85, 0xFB, 0xA9, 0x11, 0x85, 0xFC,
    ]);
    let mut found = pitches(&game(&start(4), &[], &code));
    found.sort_unstable();
    assert_eq!(found, [16, 48, 80, 112]);
}

#[test]
fn effects_that_need_a_mode_are_found_beside_the_music() {
    // While $04 is not 0, play goes on to $1207, which takes a request from $02.
    let mut code = driver(10);
    code[4..6].copy_from_slice(&[0x00, 0x12]);
    code.resize(0x200, 0);
    code.extend([0xA5, 0x04, 0xD0, 0x03, 0x4C, 0x40, 0x10]);
    code.extend([0xEA; 8]);
    #[rustfmt::skip]
    code.extend([
        0xA6, 0x02, 0xF0, 0x13,             // ldx request, beq going
        0xBD, 0x5F, 0x12, 0x85, 0x03,       // lda starts - 1,x, sta place
        0xA9, 0x00, 0x85, 0x02,             // the request is taken
        0xA9, 0xF0, 0x8D, 0x06, 0xD4,       // sustain
        0xA9, 0x21, 0x8D, 0x04, 0xD4,       // gate
        0xA4, 0x03, 0xF0, 0x0A,             // going: ldy place, beq done
        0xB9, 0x63, 0x12, 0xF0, 0x06,       // lda pitches - 1,y, beq end
        0x8D, 0x01, 0xD4, 0xE6, 0x03, 0x60, // sta pitch, inc place, done: rts
        0x8D, 0x04, 0xD4, 0x60,             // end: gate off
    ]);
    code.resize(0x260, 0);
    code.extend([1, 10, 19, 28]);
    for lowest in [100, 120, 140, 160] {
        code.extend((lowest..lowest + 8).chain([0]));
    }
    // LDA $05, STA $02, RTS: the game asks for an effect.
    let scratch = game(
        &start(0),
        &[0xA5, 0x05, 0x85, 0x02, 0xA9, 0, 0x85, 0x05, 0x60],
        &code,
    );
    assert_eq!(pitches(&scratch), [10, 26, 42, 100, 120, 140, 160]);
}

#[test]
fn a_routine_that_makes_a_whole_sound_is_a_find() {
    // Sweeps from 64 to 255 with a wait at each step, and closes the gate.
    let mut sweep = sid_writes(&[(1, 64), (24, 15), (6, 0xF0), (4, 0x21)]);
    sweep.extend([
        0xA2, 64, 0x8E, 0x01, 0xD4, 0x88, 0xD0, 0xFD, 0xE8, 0xD0, 0xF7,
    ]);
    sweep.extend(sid_writes(&[(4, 0x20)]));
    let code = [&[0x4C, 0x04, 0x10, 0x60], &sweep[..], &[0x60]].concat();
    let scratch = game(&[], &[&start(0)[..], &[0x60]].concat(), &code);
    assert_eq!(pitches(&scratch), [64]);
}
