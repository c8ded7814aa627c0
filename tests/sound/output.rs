//! What a listener may count on from a stream.

use sidetrack::internals::audio::{Fade, Output};
use sidetrack::internals::hardware::{Hardware, SidChip, SidModel};
use sidetrack::internals::log::PackedLog;
use sidetrack::internals::time::{Frames, Standard};
use sidetrack::{Control, Endings};

use crate::common::{Psid, shared_tune, sid_writes};
use crate::listening::*;

#[test]
fn setting_up_the_volume_makes_no_pop() {
    let init = sid_writes(&[(24, 0), (24, 15), (24, 0), (24, 0x1F)]);
    assert_eq!(
        peak(&listen(&mut open(&tune(&Psid::new(&init, &[]))), SECOND)),
        0.0
    );
}

#[test]
fn a_change_of_routing_after_the_last_note_makes_no_pop() {
    let pluck = sid_writes(&[(24, 0x1F), (1, 0x20), (5, 0x04), (4, 0x21)]);
    // INC $FB, LDA $FB, AND #7, STA $D417
    let reroute = [0xE6, 0xFB, 0xA5, 0xFB, 0x29, 7, 0x8D, 0x17, 0xD4];
    let samples = listen(&mut open(&tune(&Psid::new(&pluck, &reroute))), SECOND);
    assert!(peak(&samples) > 0.05);
    assert_eq!(peak(&samples[SECOND * 3 / 4..]), 0.0);
}

#[test]
fn samples_are_heard_from_the_start_unless_muted() {
    // INX, STX $D418, JMP $1000
    let ramp = tune(&Psid::new(&[0xE8, 0x8E, 0x18, 0xD4, 0x4C, 0x00, 0x10], &[]));
    assert!(peak(&listen(&mut open(&ramp), SECOND / 20)) > 0.05);
    assert_eq!(
        peak(&listen(&mut open_muted(&ramp, &[3]), SECOND / 20)),
        0.0
    );
}

#[test]
fn a_held_note_has_no_offset_and_a_finished_one_decays_to_zero() {
    let held = listen(&mut open(&tune(&Psid::tone(0x4000))), SECOND);
    assert!((held[SECOND / 2..].iter().sum::<f32>() / 24_000.0).abs() < 1e-4);
    let pluck = sid_writes(&[
        (24, 0x1F),
        (23, 0xF1),
        (1, 0x20),
        (5, 0x04),
        (4, 0x21),
        (24, 0x1C),
    ]);
    let samples = listen(&mut open(&tune(&Psid::new(&pluck, &[]))), SECOND);
    assert!(peak(&samples) > 0.05);
    assert_eq!(peak(&samples[SECOND * 3 / 4..]), 0.0);
}

#[test]
fn the_filter_comes_to_rest_after_three_loud_voices_at_any_cutoff() {
    for cutoff in (0..=0xFF).step_by(15) {
        let pulse = |at: u8| [(at + 1, 0x30), (at + 3, 8), (at + 5, 0x08), (at + 4, 0x41)];
        let filter = [(22, cutoff), (23, 0xF7), (24, 0x7F)];
        let writes = [&filter[..], &[0, 7, 14].map(pulse).concat()].concat();
        let tune = tune(&Psid::new(&sid_writes(&writes), &[]));
        let samples = listen(&mut open(&tune), SECOND);
        assert!((0.05..1.0).contains(&peak(&samples)), "cutoff {cutoff}");
        assert_eq!(peak(&samples[SECOND * 9 / 10..]), 0.0, "cutoff {cutoff}");
    }
}

#[test]
fn stems_add_up_to_the_whole_and_four_mutes_are_silence() {
    let tune = busy_tune();
    let render = |muted: &[usize]| listen(&mut open_muted(&tune, muted), SECOND / 2);
    assert_eq!(peak(&render(&[0, 1, 2, 3])), 0.0);
    let stems = [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]].map(|muted| render(&muted));
    let sum: Vec<f32> = (0..SECOND / 2)
        .map(|at| stems.iter().map(|stem| stem[at]).sum())
        .collect();
    assert!(largest_difference(&sum, &render(&[])) < 1e-5);
}

#[test]
fn the_samples_do_not_depend_on_how_they_are_read_or_watched() {
    let tune = busy_tune();
    let mut stream = open(&tune);
    stream.set_monitoring(true);
    let pieces: Vec<f32> = (0..200)
        .flat_map(|frames| listen(&mut stream, frames))
        .collect();
    assert!(pieces == listen(&mut open(&tune), pieces.len()));
    let monitor = stream.monitor();
    assert_eq!(monitor.channels[0].each_ref().map(Vec::len), [199; 4]);
    assert!(peak(&monitor.channels[0][0]) > 0.5 && peak(&monitor.channels[0][2]) == 0.0);
    assert_eq!(monitor.chips[0].levels, [0xFF, 0x88, 0]);
}

#[test]
fn threads_give_the_same_samples_also_past_their_horizon() {
    let tune = busy_tune();
    let mut stream = open(&tune);
    let mut samples = listen(&mut stream, 1000);
    let mut threaded = stream.into_threaded(Frames(2 * SECOND as u64)).unwrap();
    samples.resize(3 * SECOND, 0.0);
    for piece in samples[1000..].chunks_mut(7001) {
        threaded.read(piece).unwrap();
    }
    assert!(samples == listen(&mut open(&tune), 3 * SECOND));
}

/// A watched stream renders one block at a time, so its filter has one lane.
#[test]
fn a_replayed_log_gives_the_same_samples_also_past_its_end() {
    let (tune, mut log) = (busy_tune(), PackedLog::with_room(1000));
    Endings::measure_keeping(&tune, tune.standard, &mut log, &Control::default()).unwrap();
    assert!((500_000..1_500_000).contains(&log.end().0));
    let mut replayed = open(&tune);
    replayed.replay(log.into());
    let mut samples = listen(&mut replayed, SECOND / 4);
    assert_eq!(replayed.performance().elapsed().0, 0.0);
    samples.extend(listen(&mut replayed, 2 * SECOND - SECOND / 4));
    assert!(samples == listen(&mut open(&tune), 2 * SECOND));
}

#[test]
fn the_filters_lanes_give_the_samples_of_one_lane() {
    // The lowest cutoff at full resonance is the slowest to forget, and a held level never does.
    let slow = [(1, 0x03), (6, 0xF0), (4, 0x21), (23, 0xF1), (24, 0x3F)];
    let held = [(5, 0x0A), (6, 0x80), (4, 0x49), (23, 0x01), (24, 0x1F)];
    let [slow, held] = [slow, held].map(|writes| tune(&Psid::new(&sid_writes(&writes), &[])));
    for tune in [busy_tune(), slow, held] {
        for model in [SidModel::Mos6581, SidModel::Mos8580] {
            let (mut serial, mut lanes) = (open(&tune), open(&tune));
            serial.set_model(Some(model));
            serial.set_monitoring(true);
            lanes.set_model(Some(model));
            lanes.render_ahead(Frames(3 * SECOND as u64));
            let pieces: Vec<f32> = (0..30).flat_map(|_| listen(&mut lanes, 4800)).collect();
            assert!(peak(&pieces) > 1e-4);
            assert!(pieces == listen(&mut serial, 3 * SECOND), "{model:?}");
        }
    }
}

#[test]
fn vector_and_scalar_instructions_agree() {
    let voices = [(1, 0x11), (6, 0xF0), (4, 0x15), (8, 9), (10, 5), (13, 0xF0)];
    let third = [
        (11, 0x41),
        (15, 7),
        (17, 2),
        (20, 0xF0),
        (18, 0x51),
        (24, 15),
    ];
    let other_waveforms = tune(&Psid::new(&sid_writes(&[voices, third].concat()), &[]));
    for tune in [busy_tune(), other_waveforms] {
        let (mut vector, mut scalar) = (open(&tune), open(&tune));
        scalar.use_scalar_instructions();
        let [vector, scalar] = [&mut vector, &mut scalar].map(|stream| listen(stream, SECOND));
        assert!(largest_difference(&vector, &scalar) < 1e-5);
    }
}

#[test]
fn seeking_sounds_like_playing_straight_there() {
    let (mut played, mut sought) = (open(&busy_tune()), open(&busy_tune()));
    listen(&mut played, 123_456);
    sought.skip_to(Frames(123_456)).unwrap();
    assert_eq!(
        (sought.position(), sought.tick()),
        (played.position(), played.tick())
    );
    assert!(largest_difference(&listen(&mut played, 9000), &listen(&mut sought, 9000)) < 1e-5);
}

#[test]
fn live_switches_make_no_click() {
    let triangle = sid_writes(&[(24, 15), (1, 0x08), (6, 0xF0), (4, 0x11)]);
    let mut stream = open(&tune(&Psid::new(&triangle, &[])));
    stream.skip_to(Frames(24_000)).unwrap();
    let steepest = |samples: &[f32]| largest_difference(samples, &samples[1..]);
    let mut samples = listen(&mut stream, 5000);
    let usual = steepest(&samples);
    stream.set_pitch(Standard::Ntsc);
    samples.extend(listen(&mut stream, 5000));
    stream.set_model(Some(SidModel::Mos8580));
    samples.extend(listen(&mut stream, 5000));
    stream.set_mutes(mutes(&[0, 3]));
    samples.extend(listen(&mut stream, SECOND / 2));
    assert!(steepest(&samples) < 1.5 * usual);
    assert_eq!(samples.last(), Some(&0.0));
}

#[test]
fn two_chips_are_stereo_unless_mono() {
    let mut tune = tune(&Psid::tone(0x1000));
    let mut sids = tune.hardware.sids().to_vec();
    sids.push(SidChip {
        address: 0xD420,
        ..SidChip::built_in(SidModel::Mos8580)
    });
    tune.hardware = Hardware::C64(sids);
    let samples = listen(&mut open(&tune), SECOND / 4);
    assert!(peak(&samples) > 0.05 && samples.chunks(2).all(|frame| frame[1] == 0.0));
    let mono = Output {
        mono: true,
        ..Output::default()
    };
    assert_eq!(
        tune.stream(tune.own_rendition(), mono).unwrap().channels(),
        1
    );
}

#[test]
fn a_fade_runs_from_full_level_to_silence() {
    let mut samples = [1.0; 14];
    Fade {
        start: Frames(12),
        length: Frames(4),
    }
    .apply(Frames(10), 2, &mut samples);
    assert_eq!(samples[..4], [1.0; 4]);
    assert!((samples[6] - 0.5).abs() < 1e-6);
    assert_eq!(samples[10..], [0.0; 4]);
}

#[test]
#[ignore = "needs ../shared"]
fn shared_third_voice_of_the_world_games_title_is_silent_until_it_enters() {
    let tune = first_tune(shared_tune("GAMES/S-Z/World_Games.sid"));
    let mut stream = open_muted(&tune, &[0, 1]);
    stream.set_monitoring(true);
    loop {
        let samples = listen(&mut stream, 48);
        if stream.monitor().chips[0].levels[2] > 0 {
            break;
        }
        assert_eq!(peak(&samples), 0.0, "at {:?}", stream.position());
    }
    assert!(stream.position() > Frames(SECOND as u64 / 2));
    assert!(peak(&listen(&mut stream, SECOND)) > 0.02);
}
