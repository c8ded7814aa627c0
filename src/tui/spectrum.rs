//! The loudness of the sound in bands of equal musical width, with the fall of a meter.

use std::collections::VecDeque;
use std::f32::consts::PI;

use crate::time::{Hertz, SampleRate};

/// The samples in a transform: 85 ms at 48 kHz.
const WINDOW: usize = 4096;
pub const BANDS: usize = 200;
const LOWEST: Hertz = Hertz(40.0);
const HIGHEST: Hertz = Hertz(16_000.0);
/// The levels of an empty and a full bar, in dB from a sine at full scale.
const DECIBELS: [f32; 2] = [-66.0, -20.0];
/// Added for each octave above 1 kHz, so that the harmonics of a sawtooth stay in sight.
const TILT: f32 = 1.5;
/// How much of the full height a bar and a peak fall in a second.
const FALL: f32 = 2.2;
const PEAK_FALL: f32 = 0.35;

/// Each band's height, from 0 to 1.
pub struct Spectrum {
    pub levels: [f32; BANDS],
    pub peaks: [f32; BANDS],
    samples: VecDeque<f32>,
}

impl Default for Spectrum {
    fn default() -> Self {
        Self {
            levels: [0.0; BANDS],
            peaks: [0.0; BANDS],
            samples: [0.0; WINDOW].into(),
        }
    }
}

/// Where a frequency is among the bands, from 0 to 1.
pub fn place_of(frequency: Hertz) -> f64 {
    frequency.cents_above(LOWEST).0 / HIGHEST.cents_above(LOWEST).0
}

impl Spectrum {
    pub fn follow(&mut self, new: impl Iterator<Item = f32>, rate: SampleRate) {
        self.samples.extend(new);
        let elapsed =
            self.samples.drain(..self.samples.len() - WINDOW).len() as f32 / rate.0 as f32;
        let hann = |at: usize| (PI * at as f32 / WINDOW as f32).sin().powi(2);
        let mut windowed: [f32; WINDOW] = std::array::from_fn(|at| self.samples[at] * hann(at));
        let bins = microfft::real::rfft_4096(&mut windowed);
        let edge = |band: usize| LOWEST.0 * (HIGHEST.0 / LOWEST.0).powf(band as f64 / BANDS as f64);
        let bin = |band| (edge(band) * WINDOW as f64 / f64::from(rate.0)).round() as usize;
        for band in 0..BANDS {
            let own = bins
                .iter()
                .take(bin(band + 1).max(bin(band) + 1))
                .skip(bin(band));
            let power =
                own.map(|bin| bin.norm_sqr()).fold(0.0, f32::max) * (4.0 / WINDOW as f32).powi(2);
            let decibels = 10.0 * power.log10() + TILT * (edge(band) as f32 / 1000.0).log2();
            let level = ((decibels - DECIBELS[0]) / (DECIBELS[1] - DECIBELS[0])).clamp(0.0, 1.0);
            self.levels[band] = level.max(self.levels[band] - FALL * elapsed);
            self.peaks[band] = level.max(self.peaks[band] - PEAK_FALL * elapsed);
        }
    }
}
