//! The period of a waveform that is sampled near 8 kHz.

use std::f32::consts::TAU;

/// The periods that are looked for, from about 1300 Hz down to 33 Hz.
const SHORTEST_PERIOD: usize = 6;
const LONGEST_PERIOD: usize = 240;
/// This many grains are compared with those a period later.
const WINDOW: usize = 240;
/// The grains that it takes.
pub const SPAN: usize = WINDOW + LONGEST_PERIOD + 1;
/// A waveform repeats if it differs from itself by less than this share of the usual difference.
const APERIODICITY: f32 = 0.4;
/// The shortest period is taken that is within this of the best.
const NEARLY_BEST: f32 = 0.08;
/// A fundamental with less than this share of the power is missing.
const MISSING: f32 = 0.01;

/// The period of the root, in grains. A guitar's root and fifth repeat together an octave below the root, where nothing sounds.
pub fn of_root(grains: &[f32; SPAN]) -> Option<f64> {
    let period = repetition(grains)?;
    let whole = &grains[..((SPAN as f64 / period).floor() * period) as usize];
    let count = whole.len() as f32;
    let mean = whole.iter().sum::<f32>() / count;
    let (mut x, mut y, mut power) = (0.0, 0.0, 0.0);
    for (index, grain) in whole.iter().map(|grain| grain - mean).enumerate() {
        let (sine, cosine) = (index as f32 / period as f32 * TAU).sin_cos();
        (x, y, power) = (x + grain * cosine, y + grain * sine, power + grain * grain);
    }
    let is_missing = 2.0 * (x * x + y * y) / count < MISSING * power;
    Some(if is_missing { period / 2.0 } else { period })
}

/// The period at which the grains repeat, by the normalised difference function of de Cheveigné and Kawahara's YIN.
fn repetition(grains: &[f32; SPAN]) -> Option<f64> {
    let mut differences = [1.0; LONGEST_PERIOD + 1];
    let mut total = 0.0;
    for (lag, slot) in differences.iter_mut().enumerate().skip(1) {
        let pairs = grains[..WINDOW].iter().zip(&grains[lag..]);
        let difference: f32 = pairs.map(|(a, b)| (a - b) * (a - b)).sum();
        total += difference;
        *slot = difference * lag as f32 / total.max(f32::EPSILON);
    }
    let lags = SHORTEST_PERIOD..LONGEST_PERIOD;
    let best = differences[lags.clone()]
        .iter()
        .copied()
        .fold(1.0, f32::min);
    let lag = lags.into_iter().find(|&lag| {
        differences[lag] <= (best + NEARLY_BEST).min(APERIODICITY)
            && differences[lag] <= differences[lag + 1]
    })?;
    let [before, at, after] = [lag - 1, lag, lag + 1].map(|lag| f64::from(differences[lag]));
    let shift = (before - after) / (2.0 * (before - 2.0 * at + after)).max(f64::EPSILON);
    Some(lag as f64 + shift.clamp(-0.5, 0.5))
}
