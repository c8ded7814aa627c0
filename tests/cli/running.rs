//! Tunes whose code jams, never returns, or makes no sound.

use crate::common::{Psid, sid_writes};
use crate::harness::{A4, JAM, Scratch, Wav, album, beep, on_call};

fn playing(play: &[u8]) -> Psid {
    Psid {
        play: play.to_vec(),
        ..Psid::tone(A4)
    }
}

#[test]
fn a_jam_stops_the_tune_and_names_the_address_and_time() {
    for (psid, address, time) in [
        (Psid::new(&[JAM], &[]), "$1000", "0:00.0"),
        (playing(&[JAM]), "$1100", "0:00.0"),
        (playing(&on_call(50, &[JAM])), "$110B", "0:01.0"),
    ] {
        let scratch = Scratch::with(&psid);
        for options in ["", "--length 10:00:00", "--length 3 --format log"] {
            let run = scratch.run(&format!("export tune.sid {options}"), 1);
            run.says(&["tune.sid", address, time]).in_one_line();
        }
        assert!(scratch.outputs().is_empty() && !scratch.path("exports/Test").exists());
    }
}

#[test]
fn a_batch_goes_on_past_a_jam_and_lists_it_at_the_end() {
    let mut psid = album(3);
    psid.init.splice(0..0, [0xC9, 1, 0xD0, 1, JAM]); // CMP #1, BNE past the jam
    let scratch = Scratch::with(&psid);
    scratch
        .run("export tune.sid", 1)
        .says(&["tune 2", "$1004", "2 of 3"]);
    let numbers: Vec<_> = scratch
        .outputs()
        .iter()
        .map(|name| name[13..15].to_owned())
        .collect();
    assert_eq!(numbers, ["01", "03"]);

    let tunes = scratch.list("tune.sid");
    assert!(tunes[1]["fault"].as_str().unwrap().contains("$1004"));
    assert_eq!(tunes[2]["ending"], "ends");
}

#[test]
fn an_init_that_never_returns_plays() {
    let mut psid = Psid::tone(A4);
    psid.init.extend([0x18, 0x90, 0xFE]); // CLC, BCC to itself
    let wav = Scratch::with(&psid).wav("tune.sid --length 2");
    assert!(wav.cycles(1.0, 2.0).abs_diff(440) <= 1);
}

#[test]
fn a_silent_render_is_an_error_with_its_cause_and_no_file() {
    let mut turned_down = Psid::tone(A4);
    turned_down.init.splice(0..5, sid_writes(&[(24, 0)]));
    let only_volume = Psid::new(&sid_writes(&[(24, 15)]), &[]);
    for psid in [Psid::new(&[], &[]), only_volume, turned_down] {
        let scratch = Scratch::with(&psid);
        let cause = scratch.list("tune.sid")[0]["silent"]
            .as_str()
            .unwrap()
            .to_owned();
        for options in ["", "--length 1", "--length 1 -o -", "--length 1 --mute 2"] {
            let run = scratch.run(&format!("export tune.sid {options}"), 1);
            run.says(&["tune.sid", "silent", &cause]).in_one_line();
            assert!(run.stdout.is_empty() && scratch.outputs().is_empty());
        }
    }
}

#[test]
fn a_length_that_ends_before_the_first_note_is_silent() {
    let scratch = Scratch::with(&Psid::new(&[], &on_call(100, &Psid::tone(A4).init)));
    scratch
        .run("export tune.sid --length 1", 1)
        .says(&["silent", "first 0:01.0"]);
}

#[test]
fn silence_that_a_mute_causes_is_written() {
    let scratch = Scratch::with(&Psid::tone(A4));
    assert!(scratch.wav("tune.sid --length 1 --mute 1").peak(0.0, 1.0) < -66.0);
    assert!(scratch.wav("tune.sid --length 1 --mute 2,3").peak(0.5, 1.0) > -30.0);
}

#[test]
fn a_silent_tune_gets_ten_seconds_of_log() {
    let scratch = Scratch::with(&Psid::new(&[], &sid_writes(&[(3, 9)])));
    assert!(scratch.log("tune.sid").last().unwrap()[0] >= 500);
    scratch
        .run("export tune.sid --format wav,log", 1)
        .says(&["silent", "1 of 2 files"]);
    assert_eq!(scratch.outputs(), ["exports/Test/01 Test.tsv"]);
}

#[test]
fn a_forced_clock_is_measured_again() {
    let scratch = Scratch::with(&beep());
    let listed = |clock: &str| scratch.list(&format!("tune.sid --clock {clock}")).remove(0);
    assert_eq!(listed("ntsc")["clock"], "ntsc");
    let seconds = |clock: &str| listed(clock)["seconds"].as_f64().unwrap();
    // 25 frames take 0.08 s less at 60 Hz than at 50.
    let gain = seconds("pal") - seconds("ntsc");
    assert!((0.05..0.13).contains(&gain), "{gain}");
}

#[test]
fn the_same_command_gives_the_same_bytes_with_any_number_of_jobs() {
    let scratch = Scratch::with(&album(3));
    scratch.run("export tune.sid --format wav,log -o a --jobs 1", 0);
    scratch.run("export tune.sid --format wav,log -o b --jobs 3", 0);
    let files: Vec<_> = scratch
        .outputs()
        .iter()
        .map(|name| scratch.read(name))
        .collect();
    assert_eq!(files.len(), 12);
    assert!(files[..6] == files[6..]);
}

#[test]
#[ignore = "needs ../shared"]
fn shared_tunes_that_lean_on_the_kernal_or_on_unset_memory_play() {
    for (path, subtune) in [
        ("MUSICIANS/B/Bjerregaard_Johannes/Fat_6.sid", 1),
        ("MUSICIANS/H/Hubbard_Rob/Shockway_Rider.sid", 1),
        ("GAMES/S-Z/Violator.sid", 4),
        ("MUSICIANS/V/van_Riemsdijk_Dick/April_Love.sid", 1),
        ("MUSICIANS/B/Bjerregaard_Johannes/Nightdawn.sid", 1),
    ] {
        let name = path.rsplit('/').next().unwrap();
        let wav =
            Scratch::with_shared(&[path]).wav(&format!("{name} --tune {subtune} --length 20"));
        assert!(wav.peak(0.5, 20.0) > -30.0, "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn shared_an_anthem_on_pal_is_19_percent_longer_and_not_cut_off() {
    let scratch =
        Scratch::with_shared(&["GAMES/S-Z/World_Games.sid", "GAMES/S-Z/Summer_Games.sid"]);
    let anthem = |options: &str| -> Wav {
        scratch.wav(&format!(
            "World_Games.sid Summer_Games.sid --tune anthem/17 {options}"
        ))
    };
    let (own, pal) = (anthem(""), anthem("--clock pal"));
    let ratio = pal.seconds() / own.seconds();
    assert!((1.18..1.2).contains(&ratio), "{ratio}");
    assert!(pal.peak(pal.seconds() - 0.01, pal.seconds()) < -50.0);
    assert_eq!(anthem("--pitch pal").seconds(), own.seconds());
}
