//! The writing of one tune to one file.

use std::io::{Seek, Write};

use super::excerpt::Excerpt;
use super::{CoverArt, EncodeError, EncodeSettings, FileNote, Format, Job, LoopPoints, Preset};
use super::{Stem, Tags, Timing, TrackLevel, flac, log, midi, musicxml, psid, wav};
use crate::control::Control;
use crate::time::Seconds;

/// The writing of one file: all that a format needs to know.
pub struct EncodeTask<'a> {
    /// The tune.
    pub job: &'a Job<'a>,
    /// What shapes the file.
    pub settings: &'a EncodeSettings,
    /// How long it runs.
    pub timing: Timing,
    /// `None` leaves the sound at the chip's own level.
    pub level: Option<TrackLevel>,
    /// A picture to embed.
    pub cover: Option<&'a CoverArt>,
    /// What a file of sound holds, once it has been opened.
    pub(super) excerpt: Option<Excerpt>,
    /// One voice, in place of the mix.
    pub stem: Option<Stem>,
    /// Whether the sound may be rendered on other threads while this one encodes it.
    pub has_spare_cores: bool,
    /// Counts the progress, and can cancel the work.
    pub control: &'a Control,
    /// The steps of the control's work that this file stands for.
    pub steps: u64,
    steps_done: u64,
    /// What the user should know of the file.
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
            notes: Vec::from_iter(timing.note()),
            timing,
            level: None,
            cover: None,
            excerpt: None,
            stem: None,
            has_spare_cores: false,
            control,
            steps: 0,
            steps_done: 0,
        }
    }

    /// Writes the whole file.
    pub fn write(
        &mut self,
        format: Format,
        out: &mut (impl Write + Seek),
    ) -> Result<(), EncodeError> {
        format.check_length(self.job, self.settings, self.timing.length())?;
        match format {
            Format::Wav => wav::write(self, out)?,
            Format::Flac => flac::write(self, out)?,
            #[cfg(feature = "ogg")]
            Format::Ogg => super::ogg::write(self, out)?,
            #[cfg(not(feature = "ogg"))]
            Format::Ogg => {
                return Err(std::io::Error::other("this build has no Ogg encoder").into());
            }
            Format::Midi => midi::write(self, out)?,
            Format::MusicXml => musicxml::write(self, out)?,
            Format::Sid => self.notes = psid::write(&[*self.job], self.control, out)?,
            Format::Log => log::write(self, out)?,
        }
        self.notes.extend(self.level.and_then(|level| level.note()));
        // Too late to cancel: the file is whole.
        self.reach(1.0).ok();
        Ok(())
    }

    /// The length of the file that was written.
    pub fn length(&self) -> Seconds {
        let seconds = |excerpt: Excerpt| self.settings.output.rate.seconds(excerpt.length());
        self.excerpt.map_or(self.timing.length(), seconds)
    }

    /// The seamless loop that the sound ends with, if it has one.
    pub fn loop_points(&self) -> Option<LoopPoints> {
        self.excerpt?.loop_points()
    }

    /// The tags under their names as Vorbis comments, without those that are not known.
    pub(super) fn comments(&self) -> Vec<(String, String)> {
        let (tags, preset) = (self.tags(), self.settings.preset);
        let genre = if preset == Some(Preset::Soundtrack) {
            "Soundtrack"
        } else {
            ""
        };
        let (comment, points) = (tags.full_comment(), self.loop_points());
        let frames = |count: Option<u64>| count.map(|count| count.to_string()).unwrap_or_default();
        let fields = [
            ("TITLE", tags.title),
            ("ALBUM", tags.album),
            ("TRACKNUMBER", tags.track.to_string()),
            ("TRACKTOTAL", tags.track_total.to_string()),
            ("ARTIST", tags.author),
            ("ALBUMARTIST", tags.album_author),
            ("GROUPING", tags.part),
            ("GENRE", genre.into()),
            ("DATE", tags.year),
            ("COPYRIGHT", tags.copyright),
            ("COMMENT", comment),
            ("LOOPSTART", frames(points.map(|points| points.start))),
            ("LOOPLENGTH", frames(points.map(|points| points.length))),
        ];
        let known = fields.into_iter().filter(|(_, text)| !text.is_empty());
        // The mix was measured, and not its stems.
        let level = self.level.iter().filter(|_| self.stem.is_none());
        let replay_gain = level.flat_map(|level| level.replay_gain(preset != Some(Preset::Pack)));
        known
            .map(|(name, text)| (name.into(), text))
            .chain(replay_gain)
            .collect()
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
