//! Samples: their levels, and how they come apart from the voices.

use sidetrack::internals::album::Tune;
use sidetrack::internals::audio::SAMPLE_CHANNEL;
use sidetrack::internals::hardware::SidModel;

use crate::common::{Psid, sid_writes};
use crate::listening::*;
use crate::spectrum::strength;

/// Where a file's `init` is loaded.
const START: u16 = 0x1000;
/// A turn of [`alternating`] is 492 cycles, and it takes two to come round.
const SAMPLE_HERTZ: f64 = 985_248.0 / 984.0;
const NOTE_HERTZ: f64 = 985_248.0 * 3840.0 / 16_777_216.0;

/// Makes some writes, and then for ever turns one register from one value to another and back.
fn alternating(writes: &[(u8, u8)], register: u8, [first, second]: [u8; 2]) -> Tune {
    // SEI, and the screen off, so that nothing delays the loop.
    let mut code = vec![0x78, 0xA9, 0, 0x8D, 0x11, 0xD0];
    code.extend(sid_writes(writes));
    code.extend([0xA9, first]);
    let [low, high] = (START + code.len() as u16).to_le_bytes();
    // EOR #, STA, LDX #96, DEX, BNE, NOP, JMP
    code.extend([0x49, first ^ second, 0x8D, register, 0xD4]);
    code.extend([0xA2, 96, 0xCA, 0xD0, 0xFD, 0xEA, 0x4C, low, high]);
    tune(&Psid::new(&code, &[]))
}

/// The three voices at a steady level, two of them through the filter, as 8-bit samples need.
fn carriers() -> Vec<(u8, u8)> {
    let voice = |at: u8| [(at + 5, 0x0F), (at + 6, 0xFF), (at + 4, 0x49)];
    [
        [(21, 0xFF), (22, 0xFF), (23, 3)],
        voice(0),
        voice(7),
        voice(14),
    ]
    .concat()
}

fn beside_a_note() -> Tune {
    alternating(&[(24, 15), (1, 15), (6, 0xF0), (4, 0x11)], 24, [15, 3])
}

/// The second half of a second, when everything has settled.
fn settled(tune: &Tune, muted: &[usize]) -> Vec<f32> {
    listen(&mut open_muted(tune, muted), SECOND).split_off(SECOND / 2)
}

fn decibels(ratio: f64) -> f64 {
    20.0 * ratio.log10()
}

/// Mahoney's tables for real chips have `$9F` at about -0.9 of `$0F` on a 6581, and -1.9 on an 8580.
#[test]
fn the_low_pass_turns_the_voices_level_over_and_no_input_gives_none() {
    for (model, expected) in [(SidModel::Mos6581, 0.9), (SidModel::Mos8580, 1.9)] {
        let swing = |values| {
            let mut stream = open(&alternating(&carriers(), 24, values));
            stream.set_model(Some(model));
            strength(&listen(&mut stream, SECOND / 2)[9600..], SAMPLE_HERTZ)
        };
        let (top, bottom) = (swing([0x00, 0x0F]), swing([0x00, 0x9F]));
        assert!((bottom / top - expected).abs() < 0.4, "{}", bottom / top);
        assert!((swing([0x0F, 0x9F]) / (top + bottom) - 1.0).abs() < 0.05);
        assert!(swing([0x80, 0x8F]) < top / 100.0);
    }
}

#[test]
fn muting_samples_takes_them_out_of_the_voices_too() {
    let tune = beside_a_note();
    let (whole, voices) = (settled(&tune, &[]), settled(&tune, &[SAMPLE_CHANNEL]));
    let change = |hertz| decibels(strength(&voices, hertz) / strength(&whole, hertz));
    assert!(change(NOTE_HERTZ).abs() < 1.0);
    for hertz in [-NOTE_HERTZ, 0.0, NOTE_HERTZ].map(|side| SAMPLE_HERTZ + side) {
        assert!(change(hertz) < -40.0, "{hertz} Hz: {} dB", change(hertz));
    }
}

#[test]
fn the_samples_alone_are_whole_and_have_no_note() {
    let tune = beside_a_note();
    let (whole, samples) = (settled(&tune, &[]), settled(&tune, &[0, 1, 2]));
    let change = |hertz| decibels(strength(&samples, hertz) / strength(&whole, hertz));
    assert!(change(SAMPLE_HERTZ).abs() < 0.5);
    assert!(change(NOTE_HERTZ) < -60.0);
}

#[test]
fn an_8_bit_sample_is_all_in_the_fourth_channel() {
    let tune = alternating(&carriers(), 24, [0x0C, 0x97]);
    let level = |muted: &[usize]| strength(&settled(&tune, muted), SAMPLE_HERTZ);
    assert!(decibels(level(&[0, 1, 2]) / level(&[])).abs() < 1.0);
    assert!(decibels(level(&[SAMPLE_CHANNEL]) / level(&[])) < -40.0);
}

#[test]
fn a_voice_that_plays_samples_is_known_from_one_that_plays_notes() {
    let plays_samples = |tune: &Tune| {
        let mut stream = open(tune);
        stream.set_monitoring(true);
        listen(&mut stream, SECOND / 10);
        stream.monitor().chips[0].plays_samples
    };
    let by_test_bit = alternating(&[(24, 15), (10, 0x0F), (13, 0xF0)], 11, [0x41, 0x49]);
    assert_eq!(plays_samples(&by_test_bit), [false, true, false]);
    assert_eq!(plays_samples(&beside_a_note()), [false; 3]);
    // INX, STX $D401, JMP $1000
    let sweep = tune(&Psid::new(&[0xE8, 0x8E, 0x01, 0xD4, 0x4C, 0x00, 0x10], &[]));
    assert_eq!(plays_samples(&sweep), [false; 3]);
}
