//! Sound files end well, say what they are, and hold the same samples in every format.

use std::collections::HashMap;

use flac_codec::decode::FlacSampleReader;
use flac_codec::metadata::{VorbisComment, read_block};
use serde_json::Value;

use crate::common::Psid;
use crate::harness::{A4, Scratch, Wav, beep};

fn word(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize
}

/// The chunks in a RIFF or LIST chunk's body, which they must fill exactly.
fn chunks(body: &[u8]) -> HashMap<&str, &[u8]> {
    let (mut found, mut rest) = (HashMap::new(), &body[4..]);
    while !rest.is_empty() {
        let size = word(rest, 4);
        found.insert(str::from_utf8(&rest[..4]).unwrap(), &rest[8..][..size]);
        rest = &rest[8 + size + size % 2..];
    }
    found
}

fn wav_chunks(file: &[u8]) -> HashMap<&str, &[u8]> {
    assert_eq!(word(file, 4), file.len() - 8);
    chunks(&file[8..])
}

/// Title, album, track, author, year and comment, once both files are seen to agree in
/// them and in every sample.
fn tags_of_twins(wav: &[u8], flac: &[u8]) -> [String; 6] {
    let comments: VorbisComment = read_block(flac).unwrap().unwrap();
    let decoded = FlacSampleReader::new(flac).unwrap().into_iter();
    let samples = hound::WavReader::new(wav).unwrap().into_samples::<i32>();
    assert!(decoded.map(Result::unwrap).eq(samples.map(Result::unwrap)));
    let info = chunks(wav_chunks(wav)["LIST"]);
    [
        ("INAM", "TITLE"),
        ("IPRD", "ALBUM"),
        ("ITRK", "TRACKNUMBER"),
        ("IART", "ARTIST"),
        ("ICRD", "DATE"),
        ("ICMT", "COMMENT"),
    ]
    .map(|(chunk, field)| {
        let text = comments.get(field);
        let terminated = text.map(|text| format!("{text}\0"));
        assert_eq!(
            info.get(chunk).copied(),
            terminated.as_deref().map(str::as_bytes)
        );
        text.unwrap_or_default().to_owned()
    })
}

/// Exports an album, checks each track's ending and tags, and counts the tracks.
fn check_soundtrack(scratch: &Scratch, inputs: &str) -> usize {
    let tunes = scratch.list(inputs);
    scratch.run(
        &format!("export {inputs} --format wav,flac --rate 22050"),
        0,
    );
    let files = scratch.outputs();
    assert_eq!(files.len(), 2 * tunes.len());
    let mut faults = Vec::new();
    for (tune, pair) in tunes.iter().zip(files.chunks(2)) {
        let text = |key: &str| tune[key].as_str().unwrap();
        let wav = scratch.read(&pair[1]);
        let [title, album, track, author, year, comment] =
            tags_of_twins(&wav, &scratch.read(&pair[0]));
        assert_eq!(
            [title, album, author],
            ["name", "album", "author"].map(text)
        );
        assert_eq!(track, tune["number"].to_string());
        assert!(
            year.len() == 4 && text("released").contains(&year),
            "{tune}"
        );
        assert!(comment.contains(&text("clock").to_uppercase()), "{comment}");
        assert!(
            comment.contains(tune["chips"][0].as_str().unwrap()),
            "{comment}"
        );
        let fault = fault_of_ending(scratch, inputs, tune, &Wav::parse(&wav));
        faults.extend(fault.map(|fault| format!("{} {fault}", tune["id"])));
    }
    assert!(faults.is_empty(), "{faults:#?}");
    tunes.len()
}

fn fault_of_ending(
    scratch: &Scratch,
    inputs: &str,
    tune: &Value,
    wav: &Wav,
) -> Option<&'static str> {
    let end = wav.seconds();
    let sum: f64 = wav.samples.iter().map(|&it| f64::from(it)).sum();
    let mean = sum / wav.samples.len() as f64;
    let is_cut = || {
        let (number, longer) = (&tune["number"], end + 0.5);
        let longer = scratch.wav(&format!(
            "{inputs} -t {number} --rate 22050 --length {longer}"
        ));
        longer.peak(end, end + 0.5) > -60.0
    };
    let ends = tune["ending"] == "ends";
    [
        (wav.peak(0.0, end) > -0.05, "clips"),
        (mean.abs() > 33.0, "has an offset"),
        (wav.peak(end - 0.01, end) > -60.0, "stops while it sounds"),
        (ends && is_cut(), "is cut"),
        (
            ends && wav.peak(end - 1.0, end) < -60.0,
            "ends in a second of silence",
        ),
        (
            tune["kind"] == "effect" && end > 30.0,
            "is long for an effect",
        ),
    ]
    .into_iter()
    .find_map(|(is_so, fault)| is_so.then_some(fault))
}

#[test]
fn every_track_of_the_demo_ends_well_and_is_tagged() {
    assert!(check_soundtrack(&Scratch::new(), "") > 5);
}

#[test]
#[ignore = "needs ../shared"]
fn shared_every_track_of_world_games_ends_well_and_is_tagged() {
    let scratch =
        Scratch::with_shared(&["GAMES/S-Z/World_Games.sid", "GAMES/S-Z/Summer_Games.sid"]);
    let inputs = "World_Games.sid Summer_Games.sid";
    assert_eq!(check_soundtrack(&scratch, inputs), 97);
    for effect in ["slalom/5", "cliff-diving/5", "cliff-diving/6"] {
        let seconds = scratch.wav(&format!("{inputs} --tune {effect}")).seconds();
        assert!(seconds < 6.0, "{effect}: {seconds}");
    }
}

#[test]
fn tags_are_text_and_name_the_hardware_at_either_sample_size() {
    let scratch = Scratch::with(&beep().titled(b"H\xFClsbeck\n=\x80"));
    // Lengths of an odd number of bytes, of a few samples, and of one sample over a FLAC block.
    for options in [
        "--bits 24 --length 0.001 --rate 9000",
        "--length 0.512125 --rate 8000",
    ] {
        let export = format!("export tune.sid --pitch ntsc --chip 8580 {options} -o - --format");
        let [wav, flac] =
            ["wav", "flac"].map(|it| scratch.run(&format!("{export} {it}"), 0).stdout);
        let (title, hardware) = ("Hülsbeck\u{FFFD}=€", "PAL clock, NTSC pitch, SID 8580");
        assert_eq!(
            tags_of_twins(&wav, &flac),
            [title, title, "1", "Sidetrack", "2026", hardware]
        );
    }
}

#[test]
fn twenty_four_bits_hold_the_same_sound_more_finely() {
    let scratch = Scratch::with(&beep());
    let file = scratch.run("export tune.sid --bits 24 -o -", 0).stdout;
    let reader = hound::WavReader::new(&file[..]).unwrap();
    let fine: Vec<i32> = reader.into_samples().map(Result::unwrap).collect();
    let coarse = scratch.wav("tune.sid").samples;
    assert_eq!(fine.len(), coarse.len());
    assert!(
        (fine.iter().zip(coarse))
            .all(|(fine, coarse)| (fine - 256 * i32::from(coarse)).abs() < 256)
    );
    assert!(fine.iter().any(|sample| sample % 256 != 0));
}

#[test]
fn an_unfaded_loop_has_its_last_pass_as_loop_points() {
    // INC $1200, LDA $1200, AND #$80, ORA #$10, STA $D401: two notes in 256 frames.
    let play = [
        0xEE, 0, 0x12, 0xAD, 0, 0x12, 0x29, 0x80, 0x09, 0x10, 0x8D, 1, 0xD4,
    ];
    let scratch = Scratch::with(&Psid {
        play: play.into(),
        ..Psid::tone(A4)
    });
    let pass = (256.0 * 63.0 * 312.0 / 985_248.0 * 48_000.0_f64).round() as usize;
    for loops in [1, 3] {
        let file = scratch
            .run(&format!("export tune.sid --fade 0 --loops {loops} -o -"), 0)
            .stdout;
        let chunks = wav_chunks(&file);
        let frames = chunks["data"].len() / 2;
        let [count, first, last] = [28, 44, 48].map(|at| word(chunks["smpl"], at));
        assert_eq!([count, first, last], [1, frames - pass, frames - 1]);
        assert_eq!(frames / pass, loops);
    }
    scratch.add("ends.sid", &beep());
    for other in ["tune.sid", "ends.sid --fade 0"] {
        let file = scratch.run(&format!("export {other} -o -"), 0).stdout;
        assert!(!wav_chunks(&file).contains_key("smpl"), "{other}");
    }
}
