//! A voice in words: its note, waveform and envelope.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::album::Tune;
use crate::time::Standard;
use crate::tui::chip::{self, Voice};
use crate::tui::trace::Trace;
use crate::tui::{App, TuneKey};

const ENVELOPE_WIDTH: usize = 6;

/// What the views show: a tune's voices at this moment.
pub struct Scene<'a> {
    pub app: &'a App,
    pub tune: &'a Tune,
    pub trace: &'a Trace,
    pub voices: Vec<Voice>,
    pub heard_on: Standard,
}

impl<'a> Scene<'a> {
    pub fn new(app: &'a App, key: TuneKey, at_rest: &'a Trace) -> Self {
        let tune = app.library.tune(key);
        let trace = app.active().map_or(at_rest, |current| &current.trace);
        let voices = chip::voices(tune, &trace.chips);
        Self {
            app,
            tune,
            trace,
            voices,
            heard_on: app.rendition(key).pitch,
        }
    }

    /// The voices of the first chip, and those of the others.
    pub fn voices_by_chip(&self) -> (&[Voice], &[Voice]) {
        self.voices
            .split_at(self.voices.len() / self.tune.hardware.chip_count())
    }

    pub fn is_muted(&self, channel: usize) -> bool {
        self.app.preferences.mutes.is_muted(channel)
    }

    pub fn style(&self, channel: usize) -> Style {
        let theme = &self.app.theme;
        if self.is_muted(channel) {
            theme.quiet
        } else {
            theme.channels[channel]
        }
    }

    pub fn number(&self, channel: usize) -> Span<'static> {
        Span::styled(format!("{} ", channel + 1), self.style(channel).bold())
    }

    /// The number, note and cents, in 11 cells.
    pub fn note(&self, voice: &Voice) -> Line<'static> {
        let theme = &self.app.theme;
        let mut line = Line::from(self.number(voice.channel));
        match voice.pitch(self.tune, self.heard_on) {
            _ if self.is_muted(voice.channel) => line.push_span(format!("{:<9}", "muted")),
            Some(pitch) => line.extend([
                Span::styled(format!("{:<4}", pitch.note), theme.strong),
                Span::raw(format!("{:>+4}¢", pitch.offset.0.round() as i32)),
            ]),
            None => line.push_span(Span::styled(format!("{:<9}", "·"), theme.quiet)),
        }
        line
    }

    pub fn waveform(&self, voice: &Voice) -> Span<'static> {
        Span::styled(format!("  {:<8}", voice.waveform), self.app.theme.quiet)
    }

    /// Solid while the note is held, and hollow in its release.
    pub fn envelope(&self, voice: &Voice) -> Span<'static> {
        let step = if voice.held { "■" } else { "□" };
        let steps = step.repeat((voice.level * ENVELOPE_WIDTH as f64).ceil() as usize);
        Span::styled(format!("  {steps}"), self.style(voice.channel))
    }

    pub fn summary(&self, voice: &Voice) -> Line<'static> {
        self.note(voice) + self.waveform(voice) + self.envelope(voice)
    }
}
