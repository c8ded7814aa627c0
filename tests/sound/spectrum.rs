//! Pitch, tempo and aliasing, measured in the audio.

use std::f64::consts::TAU;

use sidetrack::internals::audio::{Output, Stream};
use sidetrack::internals::hardware::{Rendition, SidModel};
use sidetrack::internals::time::Standard::{self, Ntsc, Pal};
use sidetrack::internals::time::{Frames, Hertz, SampleRate};

use crate::common::{Psid, sid_writes};
use crate::listening::*;

fn stream(psid: &Psid, standard: Standard, pitch: Standard, rate: u32) -> Stream {
    let output = Output {
        rate: SampleRate(rate),
        ..Output::default()
    };
    tune(psid)
        .stream(
            Rendition {
                standard,
                pitch,
                model: None,
            },
            output,
        )
        .unwrap()
}

/// The moments, in frames, at which the sound rises through a level.
pub fn rises(samples: &[f32], level: f32) -> Vec<f64> {
    let pairs = samples
        .windows(2)
        .enumerate()
        .filter(|(_, pair)| pair[0] < level && pair[1] >= level);
    pairs
        .map(|(at, pair)| at as f64 + f64::from((level - pair[0]) / (pair[1] - pair[0])))
        .collect()
}

pub fn mean_spacing(moments: &[f64]) -> f64 {
    (moments[moments.len() - 1] - moments[0]) / (moments.len() - 1) as f64
}

fn top_c(standard: Standard, pitch: Standard, rate: u32) -> Hertz {
    let triangle = sid_writes(&[(24, 15), (0, 0x1E), (1, 0x86), (6, 0xF0), (4, 0x11)]);
    let mut stream = stream(&Psid::new(&triangle, &[]), standard, pitch, rate);
    let samples = listen(&mut stream, rate as usize);
    Hertz(f64::from(rate) / mean_spacing(&rises(&samples[rate as usize / 4..], 0.0)))
}

#[test]
fn top_c_is_2093_hertz_on_ntsc_and_65_cents_lower_on_pal() {
    for rate in [8000, 44_100, 48_000, 192_000] {
        let ntsc = top_c(Ntsc, Ntsc, rate);
        assert_eq!(ntsc.0.round(), 2093.0);
        for pal in [top_c(Pal, Pal, rate), top_c(Ntsc, Pal, rate)] {
            assert!(
                (ntsc.cents_above(pal).0 - 64.6).abs() < 0.1,
                "{pal:?} at {rate}"
            );
        }
    }
}

#[test]
fn tempo_follows_the_machine_whatever_the_pitch() {
    // LDA $FB, EOR #15, STA $FB, STA $D418
    let clicks = Psid::new(
        &[0xA9, 0, 0x85, 0xFB],
        &[0xA5, 0xFB, 0x49, 15, 0x85, 0xFB, 0x8D, 0x18, 0xD4],
    );
    for pitch in [Pal, Ntsc] {
        let samples = listen(&mut stream(&clicks, Pal, pitch, 48_000), 5 * SECOND);
        let two_frames = 2.0 * 63.0 * 312.0 / 985_248.0 * 48_000.0;
        let error = mean_spacing(&rises(&samples[SECOND..], 0.08)) / two_frames - 1.0;
        assert!(error.abs() < 5e-6, "{error}");
    }
}

/// The strength of one frequency, under a window with very low side lobes.
pub fn strength(samples: &[f32], hertz: f64) -> f64 {
    let (mut real, mut imaginary) = (0.0, 0.0);
    for (at, &sample) in samples.iter().enumerate() {
        let window = (TAU / 2.0 * at as f64 / samples.len() as f64).sin().powi(6);
        let (sin, cos) = (TAU * hertz * at as f64 / 48_000.0).sin_cos();
        real += f64::from(sample) * window * cos;
        imaginary += f64::from(sample) * window * sin;
    }
    real.hypot(imaginary)
}

#[test]
fn a_high_sawtooth_has_no_alias_above_minus_80_decibels() {
    let samples = listen(&mut stream(&Psid::tone(0x8000), Pal, Pal, 48_000), SECOND);
    let (samples, fundamental) = (&samples[SECOND - 9600..], 985_248.0 / 512.0);
    let limit = strength(samples, fundamental) * 1e-4;
    for harmonic in 13..64 {
        let hertz = f64::from(harmonic) * fundamental;
        let alias = (hertz - (hertz / 48_000.0).round() * 48_000.0).abs();
        let overtones = alias / fundamental;
        if alias < 20_000.0 && (overtones - overtones.round()).abs() * fundamental > 40.0 {
            assert!(
                strength(samples, alias) < limit,
                "harmonic {harmonic} at {alias} Hz"
            );
        }
    }
}

#[test]
fn a_low_pass_filter_takes_away_the_overtones() {
    let overtone = |routing| {
        let mut psid = Psid::tone(0x1000);
        psid.init
            .extend(sid_writes(&[(22, 0x10), (23, routing), (24, 0x1F)]));
        let mut stream = stream(&psid, Pal, Pal, 48_000);
        stream.skip_to(Frames(24_000)).unwrap();
        strength(&listen(&mut stream, 9600), 40.0 * 985_248.0 / 4096.0)
    };
    assert!(overtone(1) < overtone(0) / 10.0);
}

#[test]
fn a_sawtooth_of_no_whole_period_has_only_the_aliases_of_the_chips_own_clock() {
    let samples = listen(&mut stream(&Psid::tone(0xE123), Pal, Pal, 48_000), SECOND);
    let samples = &samples[SECOND - 4800..];
    let fundamental = 985_248.0 * f64::from(0xE123) / f64::from(1 << 24);
    let limit = strength(samples, fundamental) * 10f64.powf(-49.0 / 20.0);
    for hertz in (60..20_000).step_by(10).map(f64::from) {
        let overtones = hertz / fundamental;
        if (overtones - overtones.round()).abs() * fundamental > 50.0 {
            assert!(strength(samples, hertz) < limit, "{hertz} Hz");
        }
    }
}

#[test]
fn only_the_6581_filter_distorts_a_loud_voice() {
    let second_harmonic = |model| {
        let triangle = [(1, 0x20), (6, 0xF0), (4, 0x11)];
        let filter = [(22, 0x30), (23, 0x01), (24, 0x1F)];
        let tune = tune(&Psid::new(&sid_writes(&[filter, triangle].concat()), &[]));
        let mut stream = open(&tune);
        stream.set_model(Some(model));
        let (samples, hertz) = (listen(&mut stream, SECOND / 2), 985_248.0 / 2048.0);
        strength(&samples[9600..], 2.0 * hertz) / strength(&samples[9600..], hertz)
    };
    assert!(second_harmonic(SidModel::Mos6581) > 0.03);
    assert!(second_harmonic(SidModel::Mos8580) < 0.003);
}
