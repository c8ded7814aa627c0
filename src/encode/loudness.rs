//! An album's loudness by EBU R128, and the one gain that brings it to the target.

use ebur128::{EbuR128, Mode};

use super::sound::Blocks;
use super::task::EncodeTask;

/// The programme loudness in LUFS, and the highest true peak in dBTP, that R128 asks for.
const TARGET: f64 = -23.0;
const HIGHEST_PEAK: f64 = -1.0;

/// A factor for every sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gain(pub f32);

impl Gain {
    pub const UNITY: Self = Self(1.0);

    /// An album too short or too faint to have a loudness keeps its level.
    pub fn for_album(tunes: &[LoudnessReading]) -> Self {
        let meters = || tunes.iter().map(|LoudnessReading(meter)| meter);
        let loudness = EbuR128::loudness_global_multiple(meters()).ok();
        let loudness = loudness.filter(|loudness| loudness.is_finite());
        let peak = meters()
            .flat_map(|meter| (0..meter.channels()).flat_map(|channel| meter.true_peak(channel)))
            .fold(0.0, f64::max);
        let factor = |decibels: f64| 10f64.powf(decibels / 20.0);
        let wanted = loudness.map_or(1.0, |loudness| factor(TARGET - loudness));
        Self(wanted.min(factor(HIGHEST_PEAK) / peak) as f32)
    }
}

/// One tune's loudness and peak.
pub struct LoudnessReading(EbuR128);

impl LoudnessReading {
    /// `None` for a tune that is silent or fails, which will have no file.
    pub fn take(task: &mut EncodeTask) -> Option<Self> {
        let mut sound = Blocks::open(task).ok()?;
        // A histogram takes the same memory for any length.
        let mode = Mode::I | Mode::TRUE_PEAK | Mode::HISTOGRAM;
        let rate = task.settings.output.rate.0;
        let mut meter = EbuR128::new(sound.channels() as u32, rate, mode).ok()?;
        let mut block = Vec::new();
        while sound.read(&mut block).ok()? {
            meter.add_frames_f32(&block).ok()?;
            task.reach(sound.done()).ok()?;
        }
        Some(Self(meter))
    }
}
