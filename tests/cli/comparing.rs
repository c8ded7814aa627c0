//! `sidetrack compare`.

use serde_json::Value;

use crate::common::Psid;
use crate::harness::{A4, Scratch, Wav, album, beep};

/// Starts a note every 16 frames, each higher than the last, and stops for good at frame 240.
fn scale() -> Psid {
    #[rustfmt::skip]
    let play = vec![
        0xA5, 0xFB, 0xC9, 240, 0xB0, 0x11, // Count to 240,
        0xE6, 0xFB, 0x09, 0x0F, 0x8D, 0x01, 0xD4, // with the count as the pitch,
        0xA5, 0xFB, 0x29, 0x0F, 0xF0, 0x04, // and the gate shut on each 16th.
        0xA9, 0x21, 0xD0, 0x02, 0xA9, 0x20, 0x8D, 0x04, 0xD4,
    ];
    Psid {
        play,
        ..Psid::tone(A4)
    }
}

#[test]
fn the_figures_follow_from_the_two_clocks() {
    let scratch = Scratch::with(&scale());
    let json = scratch.run("compare tune.sid --json", 0).stdout;
    let [tune]: [Value; 1] = serde_json::from_slice(&json).unwrap();
    assert_eq!(tune["id"], "1");
    for (key, expected, margin) in [
        ("cents", -64.63, 0.01),
        ("pal_a4_hertz", 440.0, 0.001),
        ("ntsc_a4_hertz", 456.74, 0.01),
        ("pal_seconds", 240.0 / 50.125, 0.1),
        ("ntsc_seconds", 240.0 / 59.826, 0.1),
        ("tempo_ratio", 50.125 / 59.826, 0.005),
    ] {
        let figure = tune[key].as_f64().unwrap();
        assert!((figure - expected).abs() < margin, "{key} is {figure}");
    }
    let table = scratch.run("compare tune.sid", 0).text();
    assert!(table.contains("PAL is 64.6 cents lower"), "{table}");
}

#[test]
fn the_pitch_alternates_in_the_file() {
    let scratch = Scratch::with(&Psid::tone(A4));
    scratch.run("compare tune.sid -o ab.wav --every 2 --length 6", 0);
    let wav = Wav::parse(&scratch.read("ab.wav"));
    assert_eq!(wav.seconds(), 6.0);
    for (start, hertz) in [(0.5, 440), (2.5, 457), (4.5, 440)] {
        assert!(wav.cycles(start, start + 1.0).abs_diff(hertz) <= 1);
    }
}

#[test]
fn with_the_tempo_the_file_holds_the_whole_tune_once() {
    let scratch = Scratch::with(&scale());
    scratch.run("compare tune.sid -o ab.wav --every 1 --tempo", 0);
    let wav = Wav::parse(&scratch.read("ab.wav"));
    // Four turns play 220 frames, and PAL plays the last 20.
    let end = 4.0 + 20.0 / 50.125;
    assert!(wav.peak(end - 0.1, end - 0.05) > -30.0);
    assert!(wav.peak(end + 0.07, wav.seconds()) < -40.0);
    assert!(wav.seconds() < end + 0.35);
}

#[test]
fn the_file_is_written_as_safely_as_an_export() {
    let scratch = Scratch::with(&beep());
    scratch.add("two.sid", &album(2));
    scratch.add("input.wav", &beep());
    scratch.run("compare tune.sid -o ab.wav", 0);
    for (arguments, status, message) in [
        ("tune.sid -o ab.wav", 1, "exists already"),
        ("input.wav -o input.wav --force", 1, "is an input"),
        ("two.sid -o new.wav", 2, "--tune"),
        ("tune.sid -o new.mp3", 2, ".wav"),
        ("tune.sid -o new.wav --every 0.01", 2, "0.25"),
    ] {
        let run = scratch.run(&format!("compare {arguments}"), status);
        run.says(&[message]);
    }
    assert_eq!(scratch.outputs(), ["ab.wav", "input.wav"]);
}

#[test]
#[ignore = "needs ../shared"]
fn shared_world_games_top_c_is_2093_hertz_on_ntsc() {
    let scratch = Scratch::with_shared(&["GAMES/S-Z/World_Games.sid"]);
    let table = scratch.run("compare World_Games.sid -t title", 0).text();
    assert!(
        table.contains("top C is 2,016 Hz on PAL and 2,093 Hz on NTSC"),
        "{table}"
    );
}
