//! The filter's curve and the stereo image.

use sidetrack::internals::album::Tune;
use sidetrack::internals::audio::{Output, StereoWidth, Stream};
use sidetrack::internals::hardware::{FilterCurve, Hardware, SidChip, SidModel};

use crate::common::{Psid, sid_writes};
use crate::listening::*;
use crate::spectrum::strength;

/// The pitch of a voice whose frequency has this high byte.
fn hertz(high: u8) -> f64 {
    985_248.0 * f64::from(high) / 65_536.0
}

fn filtered(tune: &Tune, filter: Option<&str>) -> Stream {
    let output = Output {
        filter: filter.map(|curve| curve.parse().unwrap()),
        ..Output::default()
    };
    tune.stream(tune.own_rendition(), output).unwrap()
}

/// A quiet triangle of 2 kHz through one of the filter's outputs, with the cutoff at 1152.
fn probe(mode: u8) -> Tune {
    let writes = [
        (22, 144),
        (23, 1),
        (24, mode),
        (1, 133),
        (6, 0x20),
        (4, 0x11),
    ];
    tune(&Psid::new(&sid_writes(&writes), &[]))
}

/// How far the low-pass is above the high-pass at 2 kHz. It is 1 at the cutoff.
fn low_over_high(filter: &str) -> f64 {
    let [low, high] = [0x1F, 0x4F].map(|mode| {
        let samples = listen(&mut filtered(&probe(mode), Some(filter)), SECOND / 4);
        strength(&samples[4800..], hertz(133))
    });
    low / high
}

/// At that cutoff, 19 real 6581s lie between 233 Hz and 22 kHz, and their median is 2.5 kHz.
#[test]
fn the_curve_spans_the_real_chips_and_has_their_median() {
    let ratios = ["-1", "-0.7", "median", "0", "1"].map(low_over_high);
    assert!(ratios.is_sorted(), "{ratios:?}");
    assert!(ratios[0] < 0.1 && ratios[4] > 10.0, "{ratios:?}");
    assert!((0.7..2.5).contains(&ratios[2]), "{ratios:?}");
}

#[test]
fn a_chip_has_its_own_curve_unless_one_is_chosen() {
    let (plain, mut dark) = (probe(0x1F), probe(0x1F));
    dark.hardware = Hardware::C64(vec![SidChip {
        filter: FilterCurve::MEDIAN,
        ..dark.hardware.sids()[0]
    }]);
    let sound = |tune, filter| listen(&mut filtered(tune, filter), 4800);
    assert!(sound(&dark, None) == sound(&plain, Some("median")));
    assert!(sound(&dark, Some("0")) == sound(&plain, None));
    assert!(sound(&dark, None) != sound(&plain, None));
}

#[test]
fn a_curve_is_a_number_in_range_or_the_median() {
    assert_eq!("Median".parse(), Ok(FilterCurve::MEDIAN));
    assert_eq!("+0.25".parse::<FilterCurve>().unwrap().to_string(), "0.25");
    for text in ["1.01", "-2", "NaN", "dark", ""] {
        assert!(text.parse::<FilterCurve>().is_err(), "{text}");
    }
}

/// The left and the right channel.
fn sides(tune: &Tune, width: f32) -> [Vec<f32>; 2] {
    let output = Output {
        stereo: StereoWidth::new(width),
        ..Output::default()
    };
    let mut stream = tune.stream(tune.own_rendition(), output).unwrap();
    assert_eq!(stream.channels(), 2);
    let samples = listen(&mut stream, SECOND / 2).split_off(SECOND / 2);
    [0, 1].map(|side| samples.iter().skip(side).step_by(2).copied().collect())
}

#[test]
fn one_chips_voices_spread_from_left_to_right_and_keep_their_power() {
    const PITCHES: [u8; 3] = [20, 29, 37];
    let voice = |at: u8| {
        [
            (at + 1, PITCHES[usize::from(at / 7)]),
            (at + 6, 0xF0),
            (at + 4, 0x11),
        ]
    };
    let writes = [&[(24, 15)][..], &[0, 7, 14].map(voice).concat()].concat();
    let tune = tune(&Psid::new(&sid_writes(&writes), &[]));
    let mono = listen(&mut open(&tune), SECOND / 2).split_off(SECOND / 4);
    for (width, left_shares) in [(1.0, [1.0, 0.5, 0.0]), (0.5, [0.854, 0.5, 0.146])] {
        let [left, right] = sides(&tune, width);
        for (pitch, expected) in PITCHES.into_iter().zip(left_shares) {
            let [left, right, mono] =
                [&left, &right, &mono].map(|side| strength(side, hertz(pitch)).powi(2));
            assert!((left / (left + right) - expected).abs() < 0.005);
            assert!(((left + right) / mono - 2.0).abs() < 0.02);
        }
    }
}

#[test]
fn two_chips_come_together_as_the_width_falls() {
    let mut tune = tune(&Psid::tone(0x1000));
    let second = SidChip {
        address: 0xD420,
        ..SidChip::built_in(SidModel::Mos8580)
    };
    tune.hardware = Hardware::C64(vec![tune.hardware.sids()[0], second]);
    let [apart, between, together] = [1.0, 0.5, 0.0].map(|width| {
        let [left, right] = sides(&tune, width);
        peak(&right) / peak(&left)
    });
    assert_eq!((apart, together), (0.0, 1.0));
    assert!((0.3..0.6).contains(&between), "{between}");
}
