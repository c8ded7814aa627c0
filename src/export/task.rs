//! The writing of one tune to one file.

use super::loudness::Gain;
use super::manifest::LoopPoints;
use super::stem::Stem;
use super::tally::Tally;
use super::timing::Timing;
use super::{ExportError, Job, Settings, Tags};

/// The writing of one file: all that a format needs to know.
pub struct Task<'a> {
    pub job: &'a Job<'a>,
    pub settings: &'a Settings,
    pub timing: Timing,
    pub gain: Gain,
    pub stem: Option<Stem>,
    tally: &'a Tally<'a>,
    /// This file's part of the batch.
    share: f64,
    done: f64,
    pub notes: Vec<String>,
}

impl<'a> Task<'a> {
    pub fn new(
        job: &'a Job,
        settings: &'a Settings,
        timing: Timing,
        tally: &'a Tally,
        share: f64,
    ) -> Self {
        Self {
            job,
            settings,
            timing,
            gain: Gain::UNITY,
            stem: None,
            tally,
            share,
            done: 0.0,
            notes: Vec::new(),
        }
    }

    /// The pass that the sound ends with, if it can be played as a loop.
    pub fn loop_points(&self) -> Option<LoopPoints> {
        let frames = |time| self.settings.output.rate.frames(time).0;
        let end = frames(self.timing.span.length);
        let length = frames(self.timing.closing_pass?).min(end);
        Some(LoopPoints {
            start: end - length,
            length,
        })
    }

    /// The tune's tags, with what sets this file apart.
    pub fn tags(&self) -> Tags {
        let mut tags = Tags::of(self.job);
        if let Some(stem) = self.stem {
            tags.title = format!("{} ({})", tags.title, stem.name());
        }
        if let Some(alternation) = self.settings.alternation {
            let rendition = alternation.counterpart(self.job.rendition);
            let other = Tags::of(&Job {
                rendition,
                ..*self.job
            });
            tags.comment = format!("{}; in turns with {}", tags.comment, other.comment);
        }
        tags
    }

    /// Tells the user something about the file, once it has been written.
    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// Reports how much of the file is done, from 0 to 1. Fails once the batch is cancelled.
    pub fn reach(&mut self, done: f64) -> Result<(), ExportError> {
        let gain = done - self.done;
        self.done = done;
        self.tally.advance(gain * self.share)
    }
}
