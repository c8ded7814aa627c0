//! The tune that the screen is about, and how it is heard.

use super::App;
use super::history::SoundHistory;
use super::library::TuneRef;
use crate::analysis::Span;
use crate::hardware::{Rendition, SidModel};
use crate::player::{PlaybackId, Playhead};
use crate::time::Standard;

/// The tune that was last started.
pub struct CurrentTune {
    pub tune: TuneRef,
    pub playback: PlaybackId,
    pub state: PlayState,
    pub playhead: Option<Playhead>,
    pub history: SoundHistory,
}

/// Whether the current tune is being heard.
#[derive(Clone, Copy, PartialEq)]
pub enum PlayState {
    Playing,
    Paused,
    Stopped,
}

impl App {
    /// The tune that the switches describe: the one that is sounding, or else the cursor's.
    pub(super) fn subject(&self) -> Option<&TuneRef> {
        self.active()
            .map(|current| &current.tune)
            .or(self.list.selected())
    }

    /// The current tune, unless it is over.
    pub(super) fn active(&self) -> Option<&CurrentTune> {
        self.current
            .as_ref()
            .filter(|current| current.state != PlayState::Stopped)
    }

    pub(super) fn playhead(&self) -> Option<&Playhead> {
        self.active()?.playhead.as_ref()
    }

    pub(super) fn is_favourite(&self, tune: &TuneRef) -> bool {
        self.favourites
            .iter()
            .any(|entry| entry.picks(&tune.album.files, &tune.id))
    }

    pub(super) fn rendition(&self, tune: &TuneRef) -> Rendition {
        self.preferences.rendition(tune)
    }

    /// The model that a tune's first SID is played on, if it has one.
    pub(super) fn model(&self, tune: &TuneRef) -> Option<SidModel> {
        let own = tune.hardware.sids().first()?.model;
        Some(self.preferences.hardware.model.unwrap_or(own))
    }

    /// The choices that keep a tune from its own hardware, as in `PAL pitch`.
    pub(super) fn overrides(&self, tune: &TuneRef) -> Vec<String> {
        let Rendition {
            standard,
            pitch,
            model,
        } = self.rendition(tune);
        let clock = match [standard, pitch].map(|heard| heard != tune.standard) {
            [true, true] => Some(standard.to_string()),
            [true, false] => Some(format!("{standard} tempo")),
            [false, true] => Some(format!("{pitch} pitch")),
            [false, false] => None,
        };
        let model =
            model.filter(|&model| tune.hardware.sids().iter().any(|sid| sid.model != model));
        let filter = self.preferences.output.filter;
        let filter =
            filter.filter(|&curve| tune.hardware.sids().iter().any(|sid| sid.filter != curve));
        let others = [
            model.map(|model| model.to_string()),
            filter.map(|curve| format!("filter {curve}")),
        ];
        clock
            .into_iter()
            .chain(others.into_iter().flatten())
            .collect()
    }

    /// How long a tune plays for, once that is known.
    pub(super) fn span(&self, tune: &TuneRef, standard: Standard) -> Option<Span> {
        let span_options = self.preferences.span_options;
        Span::exact(span_options).or_else(|| {
            // A tune that faults plays until it does, so it needs no limit.
            let ending = self.library.ending(tune.key, standard)?.as_ref().ok()?;
            Some(Span::of(tune.kind, *ending, span_options))
        })
    }
}
