//! Soundtracks, packs for game engines, and loops that join.

use ebur128::{EbuR128, Mode};
use flac_codec::decode::FlacSampleReader;
use flac_codec::metadata::{VorbisComment, read_block};
use serde_json::Value;

use crate::common::{Psid, sid_writes};
use crate::harness::{A4, Scratch, Wav, beep};

/// The folder of the only album, and what its manifest says of each file.
fn exported(scratch: &Scratch, arguments: &str) -> (String, Vec<Value>) {
    let listing = scratch.run(&format!("export {arguments}"), 0).text();
    let (folder, _) = listing
        .lines()
        .next()
        .unwrap()
        .rsplit_once(['/', '\\'])
        .unwrap();
    let manifest: Value =
        serde_json::from_slice(&scratch.read(&format!("{folder}/album.json"))).unwrap();
    (folder.into(), manifest["files"].as_array().unwrap().clone())
}

fn bytes_of(scratch: &Scratch, folder: &str, file: &Value) -> Vec<u8> {
    scratch.read(&format!("{folder}/{}", file["path"].as_str().unwrap()))
}

fn flac_samples(file: &[u8]) -> Vec<i16> {
    let samples = FlacSampleReader::new(file).unwrap().into_iter();
    samples.map(|sample| sample.unwrap() as i16).collect()
}

/// In LUFS and dBTP.
fn loudness_and_peak(samples: &[i16]) -> (f64, f64) {
    let mut meter = EbuR128::new(1, 48_000, Mode::I | Mode::TRUE_PEAK).unwrap();
    meter.add_frames_i16(samples).unwrap();
    (
        meter.loudness_global().unwrap(),
        20.0 * meter.true_peak(0).unwrap().log10(),
    )
}

fn rms(samples: &[i16]) -> f64 {
    let squares = samples.iter().map(|&sample| f64::from(sample).powi(2));
    (squares.sum::<f64>() / samples.len() as f64).sqrt()
}

#[test]
fn a_soundtrack_is_the_music_as_one_album_at_a_listening_level() {
    let scratch = Scratch::new();
    let mut music = scratch.list("");
    music.retain(|tune| tune["kind"] != "effect");
    let (folder, files) = exported(&scratch, "--preset soundtrack");
    assert!(music.len() > 1 && files.len() == music.len());
    for ((file, tune), number) in files.iter().zip(&music).zip(1..) {
        assert_eq!(file["id"], tune["id"]);
        assert!(
            file["path"]
                .as_str()
                .unwrap()
                .starts_with(&format!("{number:02} "))
        );
        let bytes = bytes_of(&scratch, &folder, file);
        let tags: VorbisComment = read_block(&bytes[..]).unwrap().unwrap();
        let tag = |name| tags.get(name).unwrap();
        assert_eq!(tag("TRACKNUMBER"), number.to_string());
        assert_eq!(tag("TRACKTOTAL"), music.len().to_string());
        assert_eq!(tag("ALBUMARTIST"), music[0]["author"]);
        assert_eq!(tag("GROUPING"), file["part"]);

        let samples = flac_samples(&bytes);
        let (loudness, peak) = loudness_and_peak(&samples);
        assert!(peak < -1.0, "{peak}");
        assert!(
            (loudness + 16.0).abs() < 0.2 || peak > -1.4,
            "{loudness} {peak}"
        );
        let gain: f64 = tag("REPLAYGAIN_TRACK_GAIN")
            .trim_end_matches(" dB")
            .parse()
            .unwrap();
        assert!((loudness + gain + 18.0).abs() < 0.2, "{loudness} {gain}");
        assert!(samples.ends_with(&[0; 96_000]));
    }
}

#[test]
fn a_soundtrack_changes_only_the_level_and_options_override_it() {
    let scratch = Scratch::with(&Psid::tone(A4));
    let plain = scratch.wav("tune.sid --length 2").samples;
    let options = "tune.sid --length 2 --preset soundtrack -f wav --normalize=-20";
    let levelled = scratch.wav(options).samples;
    assert_eq!(levelled.len(), plain.len());
    assert!((loudness_and_peak(&levelled).0 + 20.0).abs() < 0.2);
    let gain = rms(&levelled) / rms(&plain);
    let mut pairs = plain.iter().zip(&levelled);
    assert!(pairs.all(|(&old, &new)| (f64::from(old) * gain - f64::from(new)).abs() < 3.0));
}

#[test]
fn tunes_of_one_name_are_told_apart_and_covers_are_named() {
    let scratch = Scratch::with(&crate::harness::album(2));
    std::fs::create_dir(scratch.path("DOCUMENTS")).unwrap();
    let stil = "/tune.sid\r\n(#1)\r\n   NAME: Theme\r\n  TITLE: Air\r\n ARTIST: Bach\r\n\
                (#2)\r\n   NAME: Theme\r\n";
    std::fs::write(scratch.path("DOCUMENTS/STIL.txt"), stil).unwrap();
    let (folder, files) = exported(&scratch, "tune.sid --preset soundtrack");
    assert_eq!(
        [&files[0]["name"], &files[1]["name"]],
        ["Theme (1)", "Theme (2)"]
    );
    let bytes = bytes_of(&scratch, &folder, &files[0]);
    let tags: VorbisComment = read_block(&bytes[..]).unwrap().unwrap();
    assert!(
        tags.get("COMMENT")
            .unwrap()
            .ends_with("Covers Air, by Bach")
    );
}

/// Plays a loop's end and then its start, and wants no step and no dip beyond those of the music.
#[track_caller]
fn assert_joins(samples: &[i16], start: usize, length: usize) {
    const NEAR: usize = 2400;
    assert_eq!(start + length, samples.len());
    let joined = [
        &samples[samples.len() - NEAR..],
        &samples[start..start + NEAR],
    ]
    .concat();
    let first_pass = &samples[start - NEAR..start + NEAR];
    let step = |sound: &[i16]| sound[NEAR].abs_diff(sound[NEAR - 1]);
    assert!(step(&joined).abs_diff(step(first_pass)) <= 1);
    let windows = |sound: &[i16]| sound.windows(480).step_by(48).map(rms).collect::<Vec<_>>();
    let lowest = |sound| windows(sound).into_iter().fold(f64::MAX, f64::min);
    assert!(lowest(&joined) >= 0.6 * lowest(first_pass), "a dip");
    assert!(rms(&joined) > 100.0, "a hole");
}

#[test]
fn a_loop_joins_whatever_the_phase_of_its_oscillator() {
    // Over a pass of 2 s, a step of the frequency turns the phase by an eighth of a cycle.
    let tones = (0..9).map(|step| Psid::tone(A4 + step));
    let noise = Psid::new(&sid_writes(&[(24, 15), (1, 40), (6, 0xF0), (4, 0x81)]), &[]);
    for tune in tones.chain([noise]) {
        let scratch = Scratch::with(&tune);
        let file = scratch
            .run("export tune.sid --fade 0 -f flac -o -", 0)
            .stdout;
        let tags: VorbisComment = read_block(&file[..]).unwrap().unwrap();
        let frames = |name| tags.get(name).unwrap().parse().unwrap();
        assert_joins(
            &flac_samples(&file),
            frames("LOOPSTART"),
            frames("LOOPLENGTH"),
        );
    }
}

#[test]
fn a_loop_starts_once_a_slow_attack_is_over() {
    // An attack of 3 s.
    let swell = sid_writes(&[(24, 15), (1, 40), (5, 0xD0), (6, 0xF0), (4, 0x21)]);
    let scratch = Scratch::with(&Psid::new(&swell, &[]));
    let (folder, files) = exported(&scratch, "tune.sid --fade 0");
    let samples = Wav::parse(&bytes_of(&scratch, &folder, &files[0])).samples;
    let start = files[0]["loop"]["start"].as_u64().unwrap() as usize;
    let (first, last) = (
        &samples[start..][..4800],
        &samples[samples.len() - 9600..][..4800],
    );
    assert!((rms(first) / rms(last) - 1.0).abs() < 0.1);
}

fn check_pack(scratch: &Scratch, inputs: &str) {
    let (folder, files) = exported(scratch, &format!("{inputs} --preset pack"));
    let tunes = scratch.list(inputs);
    assert_eq!(files.len(), tunes.len());
    for (file, tune) in files.iter().zip(&tunes) {
        let wav = Wav::parse(&bytes_of(scratch, &folder, file));
        let (end, id) = (wav.seconds(), &file["id"]);
        assert_eq!((id, &file["kind"]), (&tune["id"], &tune["kind"]));
        assert!((file["seconds"].as_f64().unwrap() - end).abs() < 0.001);
        let frames = |key: &str| file["loop"][key].as_u64().map(|count| count as usize);
        if let (Some(start), Some(length)) = (frames("start"), frames("length")) {
            assert_joins(&wav.samples, start, length);
        } else {
            assert!(
                tune["kind"] == "effect" || tune["ending"] != "loops",
                "{id}"
            );
        }
        if tune["kind"] == "effect" {
            assert!(wav.peak(0.0, 0.005) > -35.0, "{id} starts late");
            assert!(wav.peak(end - 0.1, end) > -60.0, "{id} ends in silence");
            assert!(
                (-6.0..-2.9).contains(&wav.peak(0.0, end)),
                "{id} is not levelled"
            );
        }
    }
}

#[test]
fn a_pack_has_prompt_level_effects_and_music_that_loops() {
    check_pack(&Scratch::new(), "");
}

#[test]
#[ignore = "needs ../shared"]
fn shared_world_games_makes_a_pack() {
    check_pack(
        &Scratch::with_shared(&["GAMES/S-Z/World_Games.sid"]),
        "World_Games.sid",
    );
}

#[test]
#[cfg(feature = "ogg")]
fn ogg_has_the_sound_and_the_tags_and_the_same_bytes_each_time() {
    let scratch = Scratch::with(&Psid::tone(A4).titled(b"H\xFClsbeck=\n"));
    let export = |format| {
        scratch
            .run(&format!("export tune.sid --fade 0 -f {format} -o -"), 0)
            .stdout
    };
    let (ogg, flac) = (export("ogg"), export("flac"));
    assert!(ogg == export("ogg"));
    let tags: VorbisComment = read_block(&flac[..]).unwrap().unwrap();
    assert!(tags.get("LOOPSTART").is_some());
    for field in &tags.fields {
        assert!(
            memchr::memmem::find(&ogg, field.as_bytes()).is_some(),
            "{field}"
        );
    }

    let mut decoder = vorbis_rs::VorbisDecoder::<&[u8]>::new(&ogg[..]).unwrap();
    let mut decoded = Vec::new();
    while let Some(block) = decoder.decode_audio_block().unwrap() {
        decoded.extend(
            block.samples()[0]
                .iter()
                .map(|sample| (sample * 32767.0) as i16),
        );
    }
    let exact = flac_samples(&flac);
    assert_eq!(decoded.len(), exact.len());
    let errors: Vec<_> = decoded
        .iter()
        .zip(&exact)
        .map(|(lossy, exact)| lossy - exact)
        .collect();
    assert!(rms(&errors) < 0.1 * rms(&exact));
}

#[test]
fn flac_holds_any_rate_and_can_be_sought_in() {
    let scratch = Scratch::with(&beep());
    scratch.run("export tune.sid --rate 192000 --length 6 -o high.flac", 0);
    let mut reader = FlacSampleReader::open(scratch.path("high.flac")).unwrap();
    let wav = scratch.wav("tune.sid --rate 192000 --length 6");
    reader.seek(1_100_000).unwrap();
    let rest = reader.into_iter().map(|sample| sample.unwrap() as i16);
    assert!(rest.eq(wav.samples[1_100_000..].iter().copied()));
    let verified = flac_codec::decode::verify(scratch.path("high.flac")).unwrap();
    assert!(matches!(verified, flac_codec::decode::Verified::MD5Match));
}

#[test]
fn the_title_screen_is_a_soundtracks_cover() {
    let scratch = Scratch::new();
    let listing = "10 print \"{clr}the quick brown fox jumps\":print \"over the lazy dog\"
        20 poke54296,15:poke54278,240:poke54273,30:poke54276,33\n30 goto 30\n";
    std::fs::write(scratch.path("game.bas"), listing).unwrap();
    let export = "game.bas --preset soundtrack -t 1 --length 1 -f wav,flac";
    let (folder, files) = exported(&scratch, export);
    scratch.run("picture game.bas -o title.png", 0);
    let (title, cover) = (scratch.read("title.png"), format!("{folder}/cover.png"));
    assert!(scratch.read(&cover) == title);
    let [flac, wav] = [0, 1].map(|index| bytes_of(&scratch, &folder, &files[index]));
    let picture: flac_codec::metadata::Picture = read_block(&flac[..]).unwrap().unwrap();
    assert!(picture.data == title && picture.width == 384);
    assert!(memchr::memmem::find(&wav, &title).is_some());

    std::fs::write(scratch.path(&cover), "mine").unwrap();
    scratch
        .run(&format!("export {export} --stems"), 0)
        .says(&["cover.png", "kept"]);
    assert_eq!(scratch.read(&cover), b"mine");
}

#[test]
fn a_rip_gets_a_square_card_with_its_title_for_a_cover() {
    let cover = |title: &[u8]| {
        let scratch = Scratch::with(&beep().titled(title));
        let (folder, _) = exported(&scratch, "tune.sid --preset soundtrack -t 1 --length 1");
        scratch.read(&format!("{folder}/cover.png"))
    };
    let covers = [&b"H\xFClsbeck"[..], b"HULSBECK", &[b'W'; 32]].map(cover);
    assert!(covers[0] == covers[1] && covers[0] != covers[2]);
    let decoder = png::Decoder::new(std::io::Cursor::new(&covers[2]));
    assert_eq!(decoder.read_info().unwrap().info().size(), (720, 720));
}
