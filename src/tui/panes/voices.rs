//! A voice in words: its note, waveform and envelope.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::album::Tune;
use crate::audio::SAMPLE_CHANNEL;
use crate::time::Standard;
use crate::tui::App;
use crate::tui::chip::{self, VoiceState};
use crate::tui::history::SoundHistory;
use crate::tui::library::TuneRef;

const ENVELOPE_WIDTH: usize = 6;

/// What the views show: a tune's voices at this moment.
pub struct ViewContext<'a> {
    pub app: &'a App,
    pub tune: &'a Tune,
    pub history: &'a SoundHistory,
    pub voices: Vec<VoiceState>,
    pub heard_on: Standard,
}

impl<'a> ViewContext<'a> {
    pub fn new(app: &'a App, tune: &'a TuneRef, at_rest: &'a SoundHistory) -> Self {
        let history = app.active().map_or(at_rest, |current| &current.history);
        let voices = chip::voices(tune, &history.chips);
        Self {
            app,
            tune,
            history,
            voices,
            heard_on: app.rendition(tune).pitch,
        }
    }

    pub fn is_muted(&self, channel: usize) -> bool {
        self.app.preferences.output.mutes.is_muted(channel)
    }

    pub fn style(&self, chip: usize, channel: usize) -> Style {
        let theme = &self.app.theme;
        match channel {
            _ if self.is_muted(channel) => theme.quiet,
            SAMPLE_CHANNEL => theme.samples,
            _ => theme.voices[(chip * SAMPLE_CHANNEL + channel) % theme.voices.len()],
        }
    }

    /// A channel's mute key.
    pub fn number(&self, chip: usize, channel: usize) -> Span<'static> {
        Span::styled(
            format!("{} ", channel + 1),
            self.style(chip, channel).bold(),
        )
    }

    /// The number, note and cents, in 11 cells.
    pub fn note(&self, voice: &VoiceState) -> Line<'static> {
        let theme = &self.app.theme;
        let mut line = Line::from(self.number(voice.chip, voice.channel));
        match voice.pitch(self.tune, self.heard_on) {
            _ if self.is_muted(voice.channel) => line.push_span(format!("{:<9}", "muted")),
            Some(pitch) => {
                let note = pitch.note.to_string();
                let cents = format!(" {:+}¢", pitch.offset.0.round() as i32);
                let width = 9usize.saturating_sub(note.len());
                line.extend([
                    Span::styled(note, theme.strong),
                    Span::raw(format!("{cents:<width$}")),
                ]);
            }
            None => line.push_span(Span::styled(format!("{:<9}", "·"), theme.quiet)),
        }
        line
    }

    pub fn waveform(&self, voice: &VoiceState) -> Span<'static> {
        Span::styled(format!("  {:<8}", voice.waveform), self.app.theme.quiet)
    }

    /// Solid while the note is held, and hollow in its release.
    pub fn envelope(&self, voice: &VoiceState) -> Span<'static> {
        let step = if voice.held { "■" } else { "□" };
        let steps = step.repeat((voice.level * ENVELOPE_WIDTH as f64).ceil() as usize);
        Span::styled(format!("  {steps}"), self.style(voice.chip, voice.channel))
    }

    pub fn summary(&self, voice: &VoiceState) -> Line<'static> {
        self.note(voice) + self.waveform(voice) + self.envelope(voice)
    }
}
