//! Where each chip, and each voice of a single chip, sounds between the speakers.

use std::f32::consts::{FRAC_PI_4, SQRT_2};
use std::str::FromStr;

use super::Output;

/// How far voices or chips are set apart, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StereoWidth {
    thousandths: u16,
}

impl StereoWidth {
    /// `None` outside the range.
    pub fn new(width: f32) -> Option<Self> {
        let thousandths = (width * 1000.0).round() as u16;
        (0.0..=1.0).contains(&width).then_some(Self { thousandths })
    }

    /// The width, from 0 to 1.
    pub fn get(self) -> f32 {
        f32::from(self.thousandths) / 1000.0
    }
}

impl FromStr for StereoWidth {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        (text.parse().ok().and_then(Self::new)).ok_or("expected a number from 0 to 1")
    }
}

/// One rendering of a chip, and its gain in each channel of the output.
#[derive(Clone)]
pub struct Panning {
    pub chip: usize,
    /// The one voice that this rendering has, or `None` for the whole chip.
    pub solo: Option<usize>,
    pub gains: Vec<f32>,
}

impl Output {
    /// 1, or 2 for several chips or spread voices unless they are mixed to mono.
    #[doc(hidden)]
    pub fn channels(self, chips: usize) -> usize {
        let is_spread = chips > 1 || self.stereo.is_some_and(|width| width.get() > 0.0);
        1 + usize::from(is_spread && !self.mono)
    }
}

/// The renderings that make up the output: first each whole chip, in order.
pub fn pannings(chips: usize, output: Output) -> Vec<Panning> {
    let whole = |chip, gains| Panning {
        chip,
        solo: None,
        gains,
    };
    let width = output.stereo.map(StereoWidth::get);
    let middle = match chips {
        1 => 1.0,
        2 => 0.7,
        _ => 0.55,
    };
    if output.channels(chips) == 1 {
        return (0..chips).map(|chip| whole(chip, vec![middle])).collect();
    }
    let width = width.unwrap_or(1.0);
    if chips == 1 {
        // The voices share a filter, so the chip stays whole in the middle, with its samples and
        // its distortion. The outer voices are added on one side and taken away on the other.
        let (far, near) = (FRAC_PI_4 * (1.0 - width)).sin_cos();
        let (far, near) = (SQRT_2 * far - 1.0, SQRT_2 * near - 1.0);
        let solo = |voice, gains| Panning {
            solo: Some(voice),
            ..whole(0, gains)
        };
        return vec![
            whole(0, vec![middle; 2]),
            solo(0, vec![near, far]),
            solo(2, vec![far, near]),
        ];
    }
    let side = if chips == 2 { 1.0 } else { 0.8 };
    let (far, near) = (
        middle * (1.0 - width),
        middle * (1.0 - width) + side * width,
    );
    let gains = |chip| match chip {
        0 => vec![near, far],
        1 => vec![far, near],
        _ => vec![middle; 2],
    };
    (0..chips).map(|chip| whole(chip, gains(chip))).collect()
}
