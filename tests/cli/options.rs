//! What each option does, and how wrong usage is refused.

use crate::common::{Psid, sid_writes};
use crate::harness::{A4, Scratch, album, beep, on_call};

#[test]
fn length_and_rate_give_an_exact_number_of_frames() {
    let scratch = Scratch::with(&beep());
    let wav = scratch.wav("tune.sid --length 2.5 --rate 44100");
    assert_eq!(
        (
            wav.spec.sample_rate,
            wav.spec.channels,
            wav.spec.bits_per_sample
        ),
        (44_100, 1, 16)
    );
    assert_eq!(wav.samples.len(), 110_250);
    assert_eq!(scratch.wav("--length 0:01 tune.sid").samples.len(), 48_000);
}

#[test]
fn a_given_length_is_faded_only_on_request() {
    let scratch = Scratch::with(&Psid::tone(A4));
    let plain = scratch.wav("tune.sid --length 2");
    let faded = scratch.wav("tune.sid --length 2 --fade 1");
    assert!(plain.peak(1.99, 2.0) > plain.peak(0.9, 1.0) - 1.0);
    assert_eq!(faded.samples[..48_000], plain.samples[..48_000]);
    assert!(faded.peak(1.99, 2.0) < plain.peak(1.99, 2.0) - 30.0);
    assert_eq!(scratch.wav("tune.sid --length 1 --fade 5").seconds(), 1.0);
}

#[test]
fn pitch_moves_the_tone_and_leaves_the_writes_where_they_were() {
    let scratch = Scratch::with(&Psid::tone(A4));
    let cycles = |option: &str| {
        scratch
            .wav(&format!("tune.sid --length 2 {option}"))
            .cycles(1.0, 2.0)
    };
    assert!(cycles("").abs_diff(440) <= 1);
    assert!(cycles("--pitch NTSC").abs_diff(457) <= 1);
    assert!(cycles("--clock ntsc").abs_diff(457) <= 1);
    assert!(cycles("--clock ntsc --pitch pal").abs_diff(440) <= 1);

    let scratch = Scratch::with(&beep());
    assert_eq!(
        scratch.log("tune.sid --pitch ntsc"),
        scratch.log("tune.sid")
    );
}

#[test]
fn two_chips_are_stereo_unless_mono_is_asked_for() {
    let mut bytes = beep().bytes();
    bytes[5] = 3; // the version that brought a second chip
    bytes[0x7A] = 0x42; // at $D420
    let scratch = Scratch::new();
    std::fs::write(scratch.path("tune.sid"), bytes).unwrap();
    let stereo = scratch.wav("tune.sid --length 1");
    assert_eq!((stereo.spec.channels, stereo.samples.len()), (2, 96_000));
    assert_eq!(scratch.wav("tune.sid --length 1 --mono").spec.channels, 1);
    scratch
        .run("export tune.sid --length 7:00:00", 2)
        .says(&["4 GiB"]);
}

#[test]
fn hardware_that_is_not_the_tunes_own_shows_in_the_name() {
    let scratch = Scratch::with(&beep());
    for options in [
        "--clock pal --pitch pal --chip 6581",
        "--pitch ntsc",
        "--clock ntsc",
        "--clock ntsc --pitch pal --chip 8580",
    ] {
        scratch.run(&format!("export tune.sid {options}"), 0);
    }
    let names = [" (NTSC pitch)", " (NTSC)", " (NTSC, PAL pitch, 8580)", ""];
    assert_eq!(
        scratch.outputs(),
        names.map(|name| format!("exports/Test/01 Test{name}.wav"))
    );
}

#[test]
fn the_output_is_a_folder_unless_it_ends_in_a_formats_extension() {
    let scratch = Scratch::with(&beep());
    let listed = scratch
        .run("export tune.sid -o v1.0 --format log,wav,log", 0)
        .text();
    assert_eq!(listed.lines().count(), 3);
    scratch.run("export tune.sid -o new/one.WAV", 0);
    scratch.run("export tune.sid -o one.tsv", 0);
    assert_eq!(
        scratch.outputs(),
        [
            "new/one.WAV",
            "one.tsv",
            "v1.0/Test/01 Test.tsv",
            "v1.0/Test/01 Test.wav"
        ]
    );
    assert!(scratch.read("new/one.WAV").starts_with(b"RIFF"));
    assert!(scratch.read("one.tsv").starts_with(b"tick\t"));
}

#[test]
fn a_log_has_the_set_up_and_then_the_span_of_the_audio() {
    let psid = Psid::new(&sid_writes(&[(2, 77)]), &on_call(1, &sid_writes(&[(3, 9)])));
    let log = Scratch::with(&psid).log("tune.sid --length 2");
    assert!(
        log.iter()
            .any(|&[tick, _, rest @ ..]| tick == 0 && rest == [0, 2, 77])
    );
    assert!(log.is_sorted_by_key(|row| row[1]));
    let ticks: Vec<u64> = log
        .iter()
        .filter(|row| row[3..] == [3, 9])
        .map(|row| row[0])
        .collect();
    assert!(
        (99..=101).contains(&ticks.len()),
        "{} frames in 2 s of PAL",
        ticks.len()
    );
    assert!(ticks.iter().copied().eq(1..=ticks.len() as u64));
}

#[test]
fn wrong_usage_gives_the_valid_range_and_status_2() {
    let scratch = Scratch::with(&album(11));
    for (arguments, hint) in [
        ("export tune.sid --tune 99", "1 to 11"),
        ("list tune.sid --tune 0", "1 to 11"),
        ("list tune.sid --tune -1", "1 to 11"),
        ("play tune.sid --tune polka", "1 to 11"),
        ("tune.sid --tune 12", "1 to 11"),
        ("export tune.sid --rate 1", "8000 to 192000"),
        ("export tune.sid --length abc", "0.001 seconds to 24 hours"),
        ("export tune.sid --length -5", "24 hours"),
        ("export tune.sid --length 99999999999999999999", "24 hours"),
        ("export tune.sid --length 13:00:00", "at most 12:25:38"),
        ("export tune.sid --loops 0", "1 to 1000"),
        ("export tune.sid --jobs 0", "1 to 1024"),
        ("export tune.sid --mute 1,5", "1 to 4"),
        ("export tune.sid --clock secam", "auto, pal, ntsc"),
        ("export tune.sid --format mp3", "midi, musicxml, sid, log"),
        ("export tune.sid -t 1,2 -o one.wav", "--tune"),
        ("export tune.sid -t 1,2 -o -", "--tune"),
        ("export tune.sid -t 1 -o - --format wav,log", "--format"),
        ("export tune.sid -t 1 -o one.wav --format log", "--format"),
        ("export tune.sid -t 1 -o one.mp3", "one of .wav, .flac"),
        ("export tune.sid --bits 8", "16, 24"),
        (
            "export tune.sid --bits 24 --length 9:00:00",
            "at most 8:17:05",
        ),
        ("export tune.sid --bpm 0", "20 to 400"),
        ("export tune.sid --meter 3/5", "2, 4, 8, 16"),
        ("export tune.sid --pickup -1", "0 to 31"),
        ("export tune.sid --meter 3/4 --pickup 3", "less than 3"),
    ] {
        assert!(scratch.run(arguments, 2).says(&[hint]).stdout.is_empty());
    }
    assert!(!scratch.path("exports").exists() && scratch.outputs().is_empty());
}

#[test]
fn the_filter_and_the_stereo_width_reach_the_sound() {
    let mut filtered = Psid::tone(A4);
    filtered.init.extend(crate::common::sid_writes(&[
        (22, 0x30),
        (23, 1),
        (24, 0x2F),
    ]));
    let scratch = Scratch::with(&filtered);
    let [dark, bright] =
        ["-1", "1"].map(|curve| scratch.wav(&format!("tune.sid --length 1 --filter {curve}")));
    assert_ne!(dark.samples, bright.samples);
    assert_eq!(
        scratch.wav("tune.sid --length 1 --stereo 1").spec.channels,
        2
    );
}
