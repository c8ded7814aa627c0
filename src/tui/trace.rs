//! The recent past of the sound, which the scopes and the piano roll show.

use std::collections::VecDeque;

use super::chip;
use crate::album::Tune;
use crate::audio::{CHANNELS, ChipState, RATES};
use crate::pitch::Note;
use crate::player::Moment;
use crate::time::{Frames, SampleRate, Seconds, Tick};

/// Enough for the widest scope, and a period of the lowest note in which to find its trigger.
const SAMPLES_KEPT: Seconds = Seconds(0.07);
const COLUMN: Seconds = Seconds(0.05);
const COLUMNS_KEPT: usize = 1024;
/// A longer step from one moment to the next is a seek.
const LONGEST_STEP: Tick = Tick(50);
/// A released note leaves the roll when its envelope falls to this.
const FAINT: f64 = 0.2;

#[derive(Default)]
pub struct Trace {
    pub chips: Vec<ChipState>,
    pub samples: [Vec<f32>; CHANNELS],
    /// Oldest first. A column holds each channel and note that sounded during it.
    pub roll: VecDeque<Vec<(usize, Note)>>,
    rate: Option<SampleRate>,
    tick: Tick,
    /// What is left of the latest column.
    column_left: Frames,
}

impl Trace {
    pub fn frames(&self, time: Seconds) -> usize {
        self.rate.map_or(0, |rate| rate.frames(time).0 as usize)
    }

    pub fn follow(&mut self, tune: &Tune, moment: &Moment) {
        let last = std::mem::replace(&mut self.tick, moment.tick);
        if !(last..=last + LONGEST_STEP).contains(&moment.tick) {
            self.roll.clear();
            self.column_left = Frames(0);
            return;
        }
        let Some(latest) = moment.glimpses.last() else {
            return;
        };
        let end = latest.position.0 as f64 + latest.monitor.frames() as f64;
        // A moment gives its place both in frames and in seconds, and so the rate.
        let rate = (end / moment.time.0).round() as u32;
        let rate = SampleRate(rate.clamp(*RATES.start(), *RATES.end()));
        self.rate = Some(rate);
        self.chips.clone_from(&latest.monitor.chips);
        for monitor in moment.glimpses.iter().map(|glimpse| &glimpse.monitor) {
            for (kept, new) in self
                .samples
                .iter_mut()
                .zip(monitor.channels.iter().flatten())
            {
                kept.extend(new);
            }
            if self.column_left == Frames(0) {
                self.column_left = rate.frames(COLUMN);
                self.roll.push_back(Vec::new());
            }
            self.column_left = Frames(self.column_left.0.saturating_sub(monitor.frames() as u64));
            self.mark_notes(tune, &monitor.chips);
        }
        self.roll
            .drain(..self.roll.len().saturating_sub(COLUMNS_KEPT));
        let kept = self.frames(SAMPLES_KEPT);
        for samples in &mut self.samples {
            samples.drain(..samples.len().saturating_sub(kept));
        }
    }

    fn mark_notes(&mut self, tune: &Tune, chips: &[ChipState]) {
        let Some(column) = self.roll.back_mut() else {
            return;
        };
        for voice in chip::voices(tune, chips) {
            if let Some(pitch) = voice.pitch(tune, tune.standard)
                && (voice.held || voice.level > FAINT)
                && !column.contains(&(voice.channel, pitch.note))
            {
                column.push((voice.channel, pitch.note));
            }
        }
    }
}

/// The `length` samples around the strongest rising edge, so that a steady wave stands still.
pub fn triggered(samples: &[f32], length: usize, period: usize) -> &[f32] {
    let length = length.min(samples.len());
    let (before, after) = (length / 2, length - length / 2);
    let samples = &samples[samples.len().saturating_sub(length + period + 2)..];
    let (low, high) = extremes(samples);
    let middle = f32::midpoint(low, high);
    let reach = (period / 2).min(before);
    let rise = |at: usize| {
        samples[at..at + reach].iter().sum::<f32>() - samples[at - reach..at].iter().sum::<f32>()
    };
    let latest = samples.len() - after;
    let edge = (before.max(1)..latest)
        .filter(|&at| samples[at - 1] < middle && samples[at] >= middle)
        .map(|at| (at, rise(at)))
        .max_by(|(_, one), (_, other)| one.total_cmp(other))
        .map_or(latest, |(at, _)| at);
    &samples[edge - before..edge + after]
}

/// The lowest and highest of samples within -1..1.
pub fn extremes(samples: &[f32]) -> (f32, f32) {
    let widen = |(low, high): (f32, f32), &sample| (low.min(sample), high.max(sample));
    samples.iter().fold((1.0, -1.0), widen)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wave_with_two_edges_a_period_stands_still() {
        let shape = |at: usize| {
            if matches!(at % 100, 0..40 | 60..65) {
                1.0
            } else {
                -1.0
            }
        };
        let wave: Vec<f32> = (0..1000).map(shape).collect();
        for end in 600..700 {
            assert_eq!(triggered(&wave[..end], 200, 100), &wave[..200]);
        }
    }

    #[test]
    fn too_few_samples_are_shown_as_they_are() {
        assert!(triggered(&[], 200, 100).is_empty());
        assert_eq!(triggered(&[0.0, 1.0, 0.0], 200, 100), [0.0, 1.0, 0.0]);
    }
}
