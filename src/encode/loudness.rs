//! Loudness by EBU R128, and the gains that bring an album or each of its tunes to a target.

use std::fmt;
use std::ops::RangeInclusive;

use ebur128::{EbuR128, Mode};

use super::sound::Blocks;
use super::{EncodeTask, FileNote, Format, Preset};
use crate::album::Kind;

/// The highest true peak in dBTP. R128 allows -1, and meters differ by a tenth or two.
const CEILING: f64 = -1.2;
/// A lossy encoder moves peaks.
const LOSSY_CEILING: f64 = -2.0;
/// The true peak of each effect of a pack.
const EFFECT_PEAK: f64 = -3.0;

/// The loudness that ReplayGain 2.0 brings sound to.
const REPLAY_GAIN_REFERENCE: f64 = -18.0;

/// A file that its peaks keep further than this under the target gets a note.
const NOTABLE_SHORTFALL: f64 = 3.0;

/// A loudness by EBU R128.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Lufs(pub f64);

impl Lufs {
    /// What R128 asks of a broadcast.
    pub const BROADCAST: Self = Self(-23.0);
    /// What music services play at.
    pub const LISTENING: Self = Self(-16.0);
    /// The targets that can be asked for.
    pub const RANGE: RangeInclusive<f64> = -60.0..=-5.0;
}

impl fmt::Display for Lufs {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:.1} LUFS", self.0)
    }
}

fn factor(decibels: f64) -> f64 {
    10f64.powf(decibels / 20.0)
}

/// The loudness and the true peak of some sound.
#[derive(Clone, Copy, Debug)]
struct Measures {
    /// `None` for sound that is too short or too faint to have one.
    loudness: Option<Lufs>,
    /// As a share of full scale.
    peak: f64,
}

impl Measures {
    fn of(readings: &[LoudnessReading]) -> Self {
        let meters = || readings.iter().map(|reading| &reading.meter);
        let loudness = EbuR128::loudness_global_multiple(meters()).ok();
        let peaks =
            meters().flat_map(|meter| (0..meter.channels()).flat_map(|side| meter.true_peak(side)));
        Self {
            loudness: loudness.filter(|loudness| loudness.is_finite()).map(Lufs),
            peak: peaks.fold(0.0, f64::max),
        }
    }

    /// The gain that reaches a target, or as much of it as a ceiling in dBTP allows.
    fn gain_for(self, target: Lufs, ceiling: f64) -> Option<f64> {
        Some(factor(target.0 - self.loudness?.0).min(factor(ceiling) / self.peak))
    }

    fn amplified(self, gain: f64) -> Self {
        Self {
            loudness: self
                .loudness
                .map(|Lufs(own)| Lufs(own + 20.0 * gain.log10())),
            peak: self.peak * gain,
        }
    }
}

/// A tune's gain, and what it and its album measure with their gains.
#[derive(Clone, Copy, Debug)]
pub struct TrackLevel {
    /// A factor for every sample.
    pub gain: f64,
    track: Measures,
    album: Measures,
    /// The loudness that the gain reaches, and its target.
    aim: Option<(Lufs, Lufs)>,
}

impl TrackLevel {
    /// The levels of an album's tunes, in the readings' order. All get one gain, unless there is a
    /// preset, which levels them one by one. Nothing is ever limited: a peak lowers the whole gain.
    pub fn of_album(
        readings: &[LoudnessReading],
        target: Lufs,
        preset: Option<Preset>,
        format: Format,
    ) -> Vec<Self> {
        let ceiling = if format.is_lossy() {
            LOSSY_CEILING
        } else {
            CEILING
        };
        let whole = Measures::of(readings);
        let unity = (factor(ceiling) / whole.peak).min(1.0);
        let shared_gain = whole.gain_for(target, ceiling).unwrap_or(unity);
        let level = |reading: &LoudnessReading| {
            let track = Measures::of(std::slice::from_ref(reading));
            let by_peak = Some(factor(EFFECT_PEAK) / track.peak).filter(|gain| gain.is_finite());
            let (gain, aimed) = match (preset, reading.kind) {
                (None, _) => (Some(shared_gain), Some(whole)),
                (Some(Preset::Pack), Kind::Effect) => (by_peak, None),
                (Some(_), _) => (track.gain_for(target, ceiling).or(by_peak), Some(track)),
            };
            let gain = gain.unwrap_or(1.0);
            let reached = aimed.and_then(|measures| measures.amplified(gain).loudness);
            Self {
                gain,
                track: track.amplified(gain),
                album: whole.amplified(gain),
                aim: reached.map(|reached| (reached, target)),
            }
        };
        let mut levels: Vec<_> = readings.iter().map(level).collect();
        if preset.is_some() {
            let album = together(&levels, readings);
            levels.iter_mut().for_each(|level| level.album = album);
        }
        levels
    }

    /// What to tell the user if the target is well out of reach.
    pub(super) fn note(&self) -> Option<FileNote> {
        let (reached, target) = self.aim?;
        (target.0 - reached.0 > NOTABLE_SHORTFALL).then_some(FileNote::Quieter { reached, target })
    }

    /// The ReplayGain tags. An album's are left out where its tunes are not played as one.
    pub(super) fn replay_gain(&self, has_album: bool) -> Vec<(String, String)> {
        let album = has_album.then_some(("ALBUM", self.album));
        let mut tags = Vec::new();
        for (scope, Measures { loudness, peak }) in [("TRACK", self.track)].into_iter().chain(album)
        {
            if let Some(Lufs(loudness)) = loudness {
                let gain = format!("{:.2} dB", REPLAY_GAIN_REFERENCE - loudness);
                tags.push((format!("REPLAYGAIN_{scope}_GAIN"), gain));
                tags.push((format!("REPLAYGAIN_{scope}_PEAK"), format!("{peak:.6}")));
            }
        }
        tags
    }
}

/// The measures of tracks that were levelled one by one. They are so close that R128's gate, which
/// each has passed by itself, would drop nothing more.
fn together(levels: &[TrackLevel], readings: &[LoudnessReading]) -> Measures {
    let (mut energy, mut length) = (0.0, 0.0);
    for (level, reading) in levels.iter().zip(readings) {
        if let Some(Lufs(loudness)) = level.track.loudness {
            energy += reading.frames as f64 * factor(2.0 * loudness);
            length += reading.frames as f64;
        }
    }
    Measures {
        loudness: (length > 0.0).then(|| Lufs(10.0 * (energy / length).log10())),
        peak: levels
            .iter()
            .map(|level| level.track.peak)
            .fold(0.0, f64::max),
    }
}

/// One tune's loudness and peak, before any gain.
pub struct LoudnessReading {
    meter: EbuR128,
    kind: Kind,
    frames: usize,
}

impl LoudnessReading {
    /// Listens to a tune. Gives `None` for one that is silent or fails, which will have no file.
    pub fn take(task: &mut EncodeTask) -> Option<Self> {
        let mut sound = Blocks::open(task).ok()?;
        // A histogram takes the same memory for any length.
        let mode = Mode::I | Mode::TRUE_PEAK | Mode::HISTOGRAM;
        let rate = task.settings.output.rate.0;
        let mut meter = EbuR128::new(sound.channels() as u32, rate, mode).ok()?;
        let (mut block, mut frames) = (Vec::new(), 0);
        while sound.read(&mut block).ok()? {
            meter.add_frames_f32(&block).ok()?;
            frames += block.len() / sound.channels();
            task.reach(sound.done()).ok()?;
        }
        let kind = task.job.tune.kind;
        Some(Self {
            meter,
            kind,
            frames,
        })
    }
}
