//! The recent past of the sound, which the scopes, the piano roll and the spectrum show.

use std::collections::VecDeque;

use super::chip::{self, VoiceState};
use super::spectrum::Spectrum;
use crate::album::Tune;
use crate::audio::{CHANNELS, ChipState, SAMPLE_CHANNEL};
use crate::pitch::Note;
use crate::player::Playhead;
use crate::time::{Frames, SampleRate, Seconds, Tick};

/// Enough for the widest scope, and a period of the lowest note in which to find its trigger.
const SAMPLES_KEPT: Seconds = Seconds(0.07);
const COLUMN: Seconds = Seconds(0.05);
const COLUMNS_KEPT: usize = 1024;
/// A longer step from one playhead to the next is a seek.
const LONGEST_STEP: Tick = Tick(50);
/// A released note leaves the roll when its envelope falls to this.
const FAINT: f64 = 0.2;

/// Samples are being played where their channel steps this often in a block. A fade steps once a frame.
const STEPS_OF_SAMPLES: usize = 6;
/// A smaller step is the output settling.
const SMALLEST_STEP: f32 = 0.02;

/// What the chips have done lately, gathered from the engine's playheads.
#[derive(Default)]
pub struct SoundHistory {
    pub chips: Vec<ChipState>,
    pub scopes: Vec<ChipScopes>,
    /// Oldest first. A column holds each voice and note that sounded during it.
    pub roll: VecDeque<Vec<(VoiceState, Note)>>,
    pub spectrum: Spectrum,
    rate: Option<SampleRate>,
    tick: Tick,
    /// What is left of the latest column.
    column_left: Frames,
}

/// The latest output of each of one chip's channels.
#[derive(Default)]
pub struct ChipScopes {
    pub channels: [Vec<f32>; CHANNELS],
    /// Whether the tune has played samples on it so far.
    pub has_samples: bool,
}

impl SoundHistory {
    pub fn frames(&self, time: Seconds) -> usize {
        self.rate.map_or(0, |rate| rate.frames(time).0 as usize)
    }

    pub fn follow(&mut self, tune: &Tune, playhead: &Playhead) {
        let last = std::mem::replace(&mut self.tick, playhead.tick);
        if !(last..=last + LONGEST_STEP).contains(&playhead.tick) {
            self.roll.clear();
            self.column_left = Frames(0);
            return;
        }
        self.rate = Some(playhead.rate);
        let kept = self.frames(SAMPLES_KEPT);
        for block in &playhead.blocks {
            self.chips.clone_from(&block.monitor.chips);
            let chips = &block.monitor.channels;
            self.scopes.resize_with(chips.len(), ChipScopes::default);
            for (scopes, channels) in self.scopes.iter_mut().zip(chips) {
                scopes.extend(channels, kept);
            }
            if self.column_left == Frames(0) {
                self.column_left = playhead.rate.frames(COLUMN);
                self.roll.push_back(Vec::new());
            }
            self.column_left = Frames(self.column_left.0.saturating_sub(block.mix.len() as u64));
            self.mark_notes(tune);
        }
        self.roll
            .drain(..self.roll.len().saturating_sub(COLUMNS_KEPT));
        let mix = playhead.blocks.iter().flat_map(|block| &block.mix);
        self.spectrum.follow(mix.copied(), playhead.rate);
    }

    fn mark_notes(&mut self, tune: &Tune) {
        let Some(column) = self.roll.back_mut() else {
            return;
        };
        for voice in chip::voices(tune, &self.chips) {
            let is_same =
                |other: &VoiceState| (other.chip, other.channel) == (voice.chip, voice.channel);
            if let Some(pitch) = voice.pitch(tune, tune.standard)
                && (voice.held || voice.level > FAINT)
                && !column
                    .iter()
                    .any(|(other, note)| is_same(other) && *note == pitch.note)
            {
                column.push((voice, pitch.note));
            }
        }
    }
}

impl ChipScopes {
    fn extend(&mut self, channels: &[Vec<f32>; CHANNELS], kept: usize) {
        let steps = channels[SAMPLE_CHANNEL]
            .windows(2)
            .filter(|pair| (pair[0] - pair[1]).abs() > SMALLEST_STEP);
        self.has_samples |= steps.count() >= STEPS_OF_SAMPLES;
        for (samples, new) in self.channels.iter_mut().zip(channels) {
            samples.extend(new);
            samples.drain(..samples.len().saturating_sub(kept));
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
