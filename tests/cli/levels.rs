//! Loudness, headroom and stems.

use std::fs;

use crate::common::{Psid, sid_writes};
use crate::harness::{A4, Scratch, Wav, beep};

/// Subtune 1 is a 1 kHz triangle at full volume, and subtune 2 the same at 2 of 15.
fn loud_and_quiet() -> Psid {
    // TAX, LDA #15, CPX #0, BEQ +2, LDA #2, STA $D418
    let mut init = vec![0xAA, 0xA9, 15, 0xE0, 0, 0xF0, 2, 0xA9, 2, 0x8D, 0x18, 0xD4];
    init.extend(sid_writes(&[(1, 66), (6, 0xF0), (4, 0x11)]));
    Psid {
        subtunes: 2,
        ..Psid::new(&init, &[])
    }
}

/// In dB against full scale, after the first second.
fn power(wav: &Wav) -> f64 {
    let steady = &wav.samples[48_000..];
    let squares = steady.iter().map(|&it| (f64::from(it) / 32768.0).powi(2));
    10.0 * (squares.sum::<f64>() / steady.len() as f64).log10()
}

#[test]
fn normalising_moves_a_whole_album_by_one_gain() {
    let scratch = Scratch::with(&loud_and_quiet());
    let level = |options: &str| power(&scratch.wav(&format!("tune.sid --length 5 {options}")));
    let [loud, quiet] = ["-t 1 --normalize", "-t 2 --normalize"].map(level);
    // The quiet one is under R128's relative gate. At 1 kHz in one channel, LUFS are dB of power.
    assert!((loud + 23.0).abs() < 0.4, "{loud}");
    assert!((loud - quiet - (level("-t 1") - level("-t 2"))).abs() < 0.02);

    scratch.run("export tune.sid --length 5 --normalize --jobs 2", 0);
    let alone = scratch.run("export tune.sid --length 5 --normalize -t 2 -o -", 0);
    assert!(alone.stdout == scratch.read(&scratch.outputs()[1]));
}

/// A file for three chips, each given the same writes.
fn three_chips(writes: &[(u8, u8)], play: &[u8]) -> Vec<u8> {
    let on_chip = |base: u8| {
        writes
            .iter()
            .map(move |&(register, value)| (base + register, value))
    };
    let writes: Vec<_> = [0, 0x20, 0x40].into_iter().flat_map(on_chip).collect();
    let mut bytes = Psid::new(&sid_writes(&writes), play).bytes();
    bytes[5] = 4; // the version that brought a third chip
    bytes[0x7A..0x7C].copy_from_slice(&[0x42, 0x44]);
    bytes
}

/// The test bit holds pulses high, and the volume jumps between 0 and 15. `more` is written to each chip.
fn thumping(more: &[(u8, u8)]) -> Scratch {
    let voice = |at: u8| [(at + 6, 0xF0), (at + 4, 0x49)];
    // INC $1200, LDA $1200, AND #$10, BEQ +2, LDA #15, then STA to each chip's volume
    let mut play = vec![0xEE, 0, 0x12, 0xAD, 0, 0x12, 0x29, 0x10, 0xF0, 2, 0xA9, 15];
    play.extend([0x18, 0x38, 0x58].map(|low| [0x8D, low, 0xD4]).concat());
    let writes = [&[(24, 15)][..], &[0, 7, 14].map(voice).concat(), more].concat();
    let scratch = Scratch::new();
    fs::write(scratch.path("tune.sid"), three_chips(&writes, &play)).unwrap();
    scratch
}

#[test]
fn a_loop_that_is_turned_down_still_joins() {
    let scratch = thumping(&[(15, 4), (18, 0x11)]);
    let run = scratch.run("export tune.sid --mono --fade 0 -o -", 0);
    let file = &run.says(&["turned down"]).stdout;
    // The first loop's start is 52 bytes into a WAV's sampler chunk.
    let at = memchr::memmem::find(file, b"smpl").unwrap() + 52;
    let start = u32::from_le_bytes(file[at..at + 4].try_into().unwrap()) as usize;
    let samples = Wav::parse(file).samples;
    assert!(samples[start].abs() > 1000);
    assert_eq!(samples.last(), Some(&samples[start - 1]));
}

#[test]
fn what_would_clip_is_turned_down() {
    let scratch = thumping(&[]);
    let run = scratch.run("export tune.sid --mono --length 1 -o -", 0);
    let peak = Wav::parse(&run.says(&["turned down"]).stdout).peak(0.0, 1.0);
    assert!((-0.5..-0.05).contains(&peak), "{peak}");
}

fn assert_stems_add_up(scratch: &Scratch, tune: &str) -> Vec<Wav> {
    scratch.run(&format!("export {tune} --stems"), 0);
    let stems: Vec<_> = (scratch.outputs().iter())
        .map(|name| Wav::parse(&scratch.read(name)))
        .collect();
    let mut rest = scratch.wav(tune).samples;
    for stem in &stems {
        assert_eq!(stem.samples.len(), rest.len());
        rest.iter_mut()
            .zip(&stem.samples)
            .for_each(|(rest, sample)| *rest -= sample);
    }
    assert!(rest.iter().all(|rest| rest.abs() <= 3));
    stems
}

#[test]
fn stems_line_up_with_the_mix_and_silent_ones_are_written() {
    let scratch = Scratch::with(&beep());
    let stems = assert_stems_add_up(&scratch, "tune.sid");
    let names = ["samples", "voice 1", "voice 2", "voice 3"];
    assert_eq!(
        scratch.outputs(),
        names.map(|it| format!("exports/Test/01 Test ({it}).wav"))
    );
    let sounds = |stem: &Wav| stem.samples.iter().any(|&sample| sample != 0);
    assert!(stems.iter().map(sounds).eq([false, true, false, false]));

    scratch.run("export tune.sid --stems -o one.flac", 0);
    assert!(scratch.path("one (voice 3).flac").exists());
    scratch
        .run("export tune.sid --stems -o -", 2)
        .says(&["--stems"]);
}

#[test]
fn each_chip_has_stems_of_its_own() {
    let scratch = Scratch::new();
    let tone = [(24, 15), (8, (A4 >> 8) as u8), (13, 0xF0), (11, 0x21)];
    fs::write(scratch.path("tune.sid"), three_chips(&tone, &[])).unwrap();
    assert_eq!(
        assert_stems_add_up(&scratch, "tune.sid --length 1").len(),
        12
    );
    let second = Wav::parse(&scratch.read("exports/Test/01 Test (SID 2 voice 2).wav"));
    assert!(second.peak(0.0, 1.0) > -30.0);
    assert!(second.samples.iter().step_by(2).all(|&left| left == 0));
}

#[test]
fn a_voice_that_plays_samples_says_so_in_its_stems_name() {
    let mut init = sid_writes(&[(24, 15), (8, 200), (13, 0xF0), (11, 0x41)]);
    // For ever: LDA $FB, EOR #15, STA $FB, STA $D40A, and a pause of 100 cycles.
    init.extend([0xA5, 0xFB, 0x49, 15, 0x85, 0xFB, 0x8D, 0x0A, 0xD4]);
    init.extend([0xA2, 20, 0xCA, 0xD0, 0xFD, 0xF0, 0xF0]);
    let scratch = Scratch::new();
    fs::write(
        scratch.path("tune.prg"),
        crate::common::images::sys_prg(&init),
    )
    .unwrap();
    scratch.run("export tune.prg --raw --length 1 --stems -o a.wav", 0);
    let names = ["samples", "voice 1", "voice 2, samples", "voice 3"];
    assert_eq!(
        scratch.outputs()[..4],
        names.map(|name| format!("a ({name}).wav"))
    );
}
