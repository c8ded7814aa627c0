//! Changes of machine and seeks, as the player makes them.

use sidetrack::internals::album::Tune;
use sidetrack::internals::audio::{Output, SeekableStream};
use sidetrack::internals::hardware::Rendition;
use sidetrack::internals::time::{Frames, Standard};

use crate::common::{Psid, shared_tune, sid_writes};
use crate::listening::{
    SECOND, busy_tune, first_tune, largest_difference, listen, open, open_muted, peak, tune,
};

fn seekable(tune: &Tune) -> SeekableStream {
    SeekableStream::open(
        &tune.recipe,
        &tune.hardware,
        tune.own_rendition(),
        Output::default(),
    )
    .unwrap()
}

fn play(seekable: &mut SeekableStream, frames: usize) -> Vec<f32> {
    let mut samples = vec![0.0; frames];
    for block in samples.chunks_mut(240) {
        while seekable.catch_up().unwrap() {}
        seekable.read(block).unwrap();
    }
    samples
}

fn switch(seekable: &mut SeekableStream, standard: Standard) -> Vec<f32> {
    let rendition = Rendition {
        standard,
        pitch: standard,
        model: None,
    };
    seekable.set_rendition(rendition).unwrap();
    let samples = play(seekable, SECOND / 10);
    assert_eq!(seekable.standard(), standard);
    samples
}

/// Seeks to each second in turn, and compares what follows with playing straight there.
fn assert_seeks_are_exact(tune: &Tune, seconds: &[usize]) {
    let mut sought = seekable(tune);
    for &second in seconds {
        let mut straight = open(tune);
        (0..second).for_each(|_| drop(listen(&mut straight, SECOND)));
        let expected = listen(&mut straight, SECOND);
        sought.seek(Frames((second * SECOND) as u64)).unwrap();
        let difference = largest_difference(&play(&mut sought, SECOND), &expected);
        assert!(peak(&expected) > 0.001, "silent at {second} s");
        assert!(difference < 1e-4, "{difference} at {second} s");
    }
}

#[test]
fn a_change_of_machine_makes_no_click() {
    let triangle = sid_writes(&[(24, 15), (1, 0x08), (6, 0xF0), (4, 0x11)]);
    let mut seekable = seekable(&tune(&Psid::new(&triangle, &[])));
    seekable.seek(Frames(SECOND as u64)).unwrap();
    let steepest = |samples: &[f32]| largest_difference(samples, &samples[1..]);
    let mut samples = play(&mut seekable, 5000);
    let usual = steepest(&samples);
    for standard in [Standard::Ntsc, Standard::Pal].repeat(4) {
        samples.extend(switch(&mut seekable, standard));
    }
    assert!(steepest(&samples) < 1.5 * usual);
}

#[test]
fn a_tune_that_evens_out_its_tempo_keeps_its_place() {
    #[rustfmt::skip]
    let play = vec![
        0xAD, 0xA6, 0x02, 0xD0, 0x09, // On PAL, play every frame.
        0xC6, 0xFC, 0x10, 0x05, 0xA9, 5, 0x85, 0xFC, 0x60, // On NTSC, skip one in six.
        0xE6, 0xFB, 0xA5, 0xFB, 0x4A, 0x4A, // A note every eight frames.
        0x29, 1, 0x09, 0x20, 0x8D, 0x04, 0xD4,
    ];
    let mut seekable = seekable(&tune(&Psid {
        play,
        ..Psid::tone(0x2000)
    }));
    seekable.seek(Frames(30 * SECOND as u64)).unwrap();
    switch(&mut seekable, Standard::Ntsc);
    let expected = 30.0 * 50.125 / (59.826 * 5.0 / 6.0) + 0.1;
    assert!(
        (seekable.time().0 - expected).abs() < 0.05,
        "{:?}",
        seekable.time()
    );
}

#[test]
fn seeks_across_checkpoints_are_exact_both_ways() {
    assert_seeks_are_exact(&busy_tune(), &[25, 12, 3, 21]);
}

#[test]
#[ignore = "needs ../shared"]
fn shared_seeks_in_sandmonster_are_exact() {
    let tune = first_tune(shared_tune("MUSICIANS/M/MCH/Sandmonster.sid"));
    assert_seeks_are_exact(&tune, &[5, 20, 6]);
}

#[test]
#[ignore = "needs ../shared"]
fn shared_seeks_in_miami_vice_are_exact() {
    let tune = first_tune(shared_tune("MUSICIANS/G/Galway_Martin/Miami_Vice.sid"));
    assert_seeks_are_exact(&tune, &[600, 65]);
}

#[test]
#[ignore = "needs ../shared"]
fn shared_voice_3_of_world_games_is_silent_until_it_enters() {
    use sidetrack::internals::{log::Log, time::Seconds};

    let tune = first_tune(shared_tune("GAMES/S-Z/World_Games.sid"));
    let mut log = Log::default();
    let mut performance = tune.perform(tune.standard).unwrap();
    let (clock, origin) = (performance.clock(), performance.origin());
    let end = origin + clock.cycles(Seconds(30.0));
    performance.run_until(end, &mut log).unwrap();
    let gate = (log.writes.iter()).find(|write| write.register == 18 && write.value & 1 == 1);
    let entry = clock.seconds(gate.unwrap().cycle - origin).0;
    assert!(entry > 0.5, "{entry}");

    let mut solo = open_muted(&tune, &[0, 1, 3]);
    let before = peak(&listen(
        &mut solo,
        ((entry - 0.01) * SECOND as f64) as usize,
    ));
    assert!(before < 1e-4, "{before}");
    assert!(peak(&listen(&mut solo, SECOND)) > 0.01);
}
