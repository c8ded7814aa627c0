//! What a VIC-20 sounds like.

use sidetrack::internals::album::Tune;
use sidetrack::internals::audio::Output;
use sidetrack::internals::hardware::{Rendition, SidModel};
use sidetrack::internals::time::Frames;
use sidetrack::internals::time::Standard::{Ntsc, Pal};

use crate::common::Psid;
use crate::common::vic20::*;
use crate::listening::*;
use crate::spectrum::{mean_spacing, rises};

fn heard(tune: &Tune, rendition: Rendition) -> Vec<f32> {
    listen(
        &mut tune.stream(rendition, Output::default()).unwrap(),
        SECOND,
    )
}

fn hertz(samples: &[f32]) -> f64 {
    let settled = &samples[SECOND / 4..];
    SECOND as f64 / mean_spacing(&rises(settled, peak(settled) / 3.0))
}

fn chord() -> Tune {
    let voices = [
        (BASS, 195, 0.0),
        (ALTO, 207, 0.0),
        (SOPRANO, 215, 0.0),
        (NOISE, 230, 0.0),
    ];
    let volumes = (0..40).map(|step| (VOLUME, 15 - step % 8, 0.05));
    poked(Pal, &Vec::from_iter(voices.into_iter().chain(volumes)))
}

#[test]
fn pitches_follow_the_formula_and_255_is_the_lowest() {
    for (standard, clock) in [(Pal, 1_108_405.0), (Ntsc, 1_022_727.0)] {
        for (voice, divisor) in [(BASS, 256.0), (ALTO, 128.0), (SOPRANO, 64.0)] {
            for (value, count) in [(255, 128.0), (128, 127.0), (195, 60.0), (250, 5.0)] {
                let tune = poked(standard, &[(VOLUME, 15, 0.0), (voice, value, 2.0)]);
                let ratio = hertz(&heard(&tune, tune.own_rendition())) * divisor * count / clock;
                assert!(
                    (ratio - 1.0).abs() < 0.001,
                    "{standard} {voice},{value}: {ratio}"
                );
            }
        }
    }
}

#[test]
fn pal_pitch_is_139_cents_sharper_and_a_sid_model_changes_nothing() {
    let tune = poked(Ntsc, &[(VOLUME, 15, 0.0), (SOPRANO, 219, 2.0)]);
    let own = tune.own_rendition();
    let (ntsc, pal) = (
        heard(&tune, own),
        heard(&tune, Rendition { pitch: Pal, ..own }),
    );
    assert!((1200.0 * (hertz(&pal) / hertz(&ntsc)).log2() - 139.3).abs() < 0.2);
    let model = Some(SidModel::Mos8580);
    assert!(heard(&tune, Rendition { model, ..own }) == ntsc);
}

#[test]
fn a_note_is_as_loud_as_a_sids_with_no_pop_or_offset_and_ends_in_zero() {
    let pokes = [
        (VOLUME, 15, 0.1),
        (SOPRANO, 219, 1.0),
        (SOPRANO, 0, 0.0),
        (VOLUME, 0, 2.0),
    ];
    let samples = listen(&mut open(&poked(Ntsc, &pokes)), 2 * SECOND);
    assert_eq!(peak(&samples[..SECOND / 11]), 0.0);
    let held = &samples[SECOND / 2..SECOND];
    assert!((held.iter().sum::<f32>() / held.len() as f32).abs() < 1e-3);
    let sid = listen(&mut open(&tune(&Psid::tone(7218))), SECOND);
    let ratio = peak(held) / peak(&sid[SECOND / 2..]);
    assert!((0.7..1.5).contains(&ratio), "{ratio}");
    assert_eq!(peak(&samples[SECOND * 7 / 4..]), 0.0);
}

#[test]
fn the_board_takes_6_db_an_octave_off_the_top() {
    let level = |value| {
        let tune = poked(Ntsc, &[(VOLUME, 15, 0.0), (SOPRANO, value, 2.0)]);
        peak(&heard(&tune, tune.own_rendition())[SECOND / 2..])
    };
    // 3,995 and 7,990 Hz.
    let ratio = level(251) / level(253);
    assert!((1.8..2.5).contains(&ratio), "{ratio}");
}

#[test]
fn samples_are_heard_through_the_volume() {
    let tune = poked(Pal, &[(VOLUME, 15, 0.001), (VOLUME, 0, 0.001)].repeat(100));
    assert!(peak(&listen(&mut open(&tune), SECOND / 10)) > 0.02);
}

#[test]
fn stems_add_up_to_the_whole_and_four_mutes_are_silence() {
    let render = |muted: &[usize]| listen(&mut open_muted(&chord(), muted), SECOND / 2);
    let stems = [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]].map(|muted| render(&muted));
    assert!(stems.iter().all(|stem| peak(stem) > 0.1));
    let sum = Vec::from_iter((0..SECOND / 2).map(|at| stems.iter().map(|stem| stem[at]).sum()));
    assert!(largest_difference(&sum, &render(&[])) < 1e-4);
    assert!(peak(&sum) < 1.0);
    assert_eq!(peak(&render(&[0, 1, 2, 3])), 0.0);
}

#[test]
fn a_seek_arrives_at_the_same_sound() {
    let whole = listen(&mut open(&chord()), 2 * SECOND);
    let mut stream = open(&chord());
    stream.skip_to(Frames(SECOND as u64)).unwrap();
    assert!(largest_difference(&listen(&mut stream, SECOND), &whole[SECOND..]) < 1e-4);
}
