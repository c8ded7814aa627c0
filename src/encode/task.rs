//! The writing of one tune to one file.

use std::io::{Seek, Write};

use super::{
    EncodeError, EncodeSettings, FileNote, Format, Gain, Job, LoopPoints, Stem, Tags, Timing,
};
use super::{flac, log, midi, psid, wav};
use crate::control::Control;

/// The writing of one file: all that a format needs to know.
pub struct EncodeTask<'a> {
    pub job: &'a Job<'a>,
    pub settings: &'a EncodeSettings,
    pub timing: Timing,
    pub gain: Gain,
    pub stem: Option<Stem>,
    pub control: &'a Control,
    /// The steps of the control's work that this file stands for.
    pub steps: u64,
    steps_done: u64,
    pub notes: Vec<FileNote>,
}

impl<'a> EncodeTask<'a> {
    /// A task for the whole mix at its own level, which counts for no progress.
    pub fn new(
        job: &'a Job,
        settings: &'a EncodeSettings,
        timing: Timing,
        control: &'a Control,
    ) -> Self {
        Self {
            job,
            settings,
            timing,
            gain: Gain::UNITY,
            stem: None,
            control,
            steps: 0,
            steps_done: 0,
            notes: Vec::from_iter(timing.note()),
        }
    }

    /// Writes the whole file.
    pub fn write(
        &mut self,
        format: Format,
        out: &mut (impl Write + Seek),
    ) -> Result<(), EncodeError> {
        format.check_length(self.job, self.settings, self.timing.span.length)?;
        match format {
            Format::Wav => wav::write(self, out)?,
            Format::Flac => flac::write(self, out)?,
            Format::Midi => midi::write(self, out)?,
            Format::Sid => self.notes = psid::write(&[*self.job], self.control, out)?,
            Format::Log => log::write(self, out)?,
        }
        // Too late to cancel: the file is whole.
        self.reach(1.0).ok();
        Ok(())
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
            let other = Tags::of(&alternation.counterpart(self.job));
            tags.comment = format!("{}; in turns with {}", tags.comment, other.comment);
        }
        tags
    }

    /// Tells the user something about the file, once it has been written.
    pub fn note(&mut self, note: FileNote) {
        self.notes.push(note);
    }

    /// Reports how much of the file is done, from 0 to 1. Fails once the work is cancelled.
    pub fn reach(&mut self, done: f64) -> Result<(), EncodeError> {
        let steps = ((done * self.steps as f64) as u64).saturating_sub(self.steps_done);
        if steps > 0 {
            self.steps_done += steps;
            self.control.advance(steps);
        }
        Ok(self.control.check()?)
    }
}
