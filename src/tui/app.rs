//! Everything that the screen shows.

use std::collections::VecDeque;
use std::path::PathBuf;

use ratatui::layout::Size;

use super::browser::Browser;
use super::editor::Editor;
use super::filter::Filter;
use super::layout::Columns;
use super::library::Library;
use super::list::TuneList;
use super::trace::Trace;
use super::{Theme, TuneKey};
use crate::album::{Rendition, SidModel};
use crate::analysis::Span;
use crate::control::{Control, Progress};
use crate::open::Found;
use crate::player::{DeviceError, Moment, Preferences, Take, Volume};
use crate::time::Standard;

pub struct App {
    pub(super) library: Library,
    pub(super) list: TuneList,
    pub(super) filter: Filter,
    pub(super) browser: Browser,
    pub(super) focus: Pane,
    pub(super) view: View,
    /// Whether a tune starts again when it ends.
    pub(super) repeat: bool,
    /// Whether tunes play as the cursor reaches them.
    pub(super) audition: bool,
    pub(super) preferences: Preferences,
    /// As the player was started. Switching back returns to these.
    pub(super) first_preferences: Preferences,
    pub(super) switch: Switch,
    pub(super) volume: Volume,
    pub(super) current: Option<Current>,
    pub(super) device_error: Option<DeviceError>,
    pub(super) notice: Option<Notice>,
    /// Warnings and errors, the latest first.
    pub(super) problems: Vec<String>,
    pub(super) exports: Exports,
    pub(super) searching: Option<Searching>,
    /// For a list that a search has left empty.
    pub(super) why_empty: Option<String>,
    /// The tune that is being renamed.
    pub(super) naming: Option<(TuneKey, Editor)>,
    pub(super) popup: Option<Popup>,
    pub(super) theme: Theme,
    pub(super) size: Size,
}

/// Any pane but the list fills the screen while it has the focus.
#[derive(Clone, Copy, PartialEq)]
pub enum Pane {
    List,
    View,
    Notes,
}

#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Scopes,
    Roll,
    Registers,
}

impl View {
    pub fn next(self) -> Self {
        match self {
            Self::Scopes => Self::Roll,
            Self::Roll => Self::Registers,
            Self::Registers => Self::Scopes,
        }
    }
}

/// What the PAL/NTSC key changes.
#[derive(Clone, Copy, PartialEq)]
pub enum Switch {
    Pitch,
    PitchAndTempo,
}

/// The tune that was last started.
pub struct Current {
    pub key: TuneKey,
    pub take: Take,
    pub transport: SeekableStream,
    pub moment: Option<Moment>,
    pub trace: Trace,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SeekableStream {
    Playing,
    Paused,
    Stopped,
}

pub enum Notice {
    News(String),
    Trouble(String),
}

#[derive(Default)]
pub struct Exports {
    /// Orders that are running or waiting.
    pub pending: usize,
    /// How far the running one is, from 0 to 1.
    pub progress: f64,
}

/// A search that is running. Dropping it cancels it.
pub struct Searching {
    /// The file that is being searched, and those to come.
    pub waiting: VecDeque<PathBuf>,
    pub progress: Progress,
    /// In the files that are done.
    pub finds: usize,
    /// Whether the first tune plays as soon as there is one.
    pub plays_first: bool,
    pub cancel: Control,
}

impl Drop for Searching {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Popup {
    Help,
    Problems,
    /// Asks whether to quit during an export.
    Quit,
}

impl App {
    pub fn new(found: Found, preferences: Preferences, theme: Theme, size: Size) -> Self {
        let errors = found.errors.iter().map(ToString::to_string);
        let problems: Vec<_> = errors
            .chain(found.warnings.iter().map(ToString::to_string))
            .collect();
        let library = Library::new(found.albums);
        let mut list = TuneList::new(&library, library.keys(), Columns::of(size).name);
        if let Some(key) = library.first() {
            list.select(key);
        }
        Self {
            library,
            list,
            filter: Filter::default(),
            browser: Browser::default(),
            focus: Pane::List,
            view: View::Scopes,
            repeat: false,
            audition: false,
            first_preferences: preferences.clone(),
            preferences,
            switch: Switch::Pitch,
            volume: Volume::default(),
            current: None,
            device_error: None,
            notice: match problems.as_slice() {
                [] => None,
                [only] => Some(Notice::Trouble(only.clone())),
                [first, rest @ ..] => Some(Notice::Trouble(format!(
                    "{first} (! shows {} more)",
                    rest.len()
                ))),
            },
            problems,
            exports: Exports::default(),
            searching: None,
            why_empty: None,
            naming: None,
            popup: None,
            theme,
            size,
        }
    }

    /// Makes the list again for the filter and the width, keeping the cursor's tune if it can.
    pub(super) fn relist(&mut self) {
        let (library, selected) = (&self.library, self.list.selected());
        let admitted = |key: &TuneKey| self.filter.admits(library.album(*key), library.tune(*key));
        self.list = TuneList::new(
            library,
            library.keys().filter(admitted),
            Columns::of(self.size).name,
        );
        if let Some(key) = selected.filter(admitted) {
            self.list.select(key);
        }
    }

    pub(super) fn has_message(&self) -> bool {
        let is_typing = self.filter.typing || self.naming.is_some();
        let is_working = self.exports.pending > 0 || self.searching.is_some();
        is_typing || is_working || self.notice.is_some() || self.file_to_deepen().is_some()
    }

    /// The cursor's `.sid` file, if a search might add to its header.
    pub(super) fn file_to_deepen(&self) -> Option<&PathBuf> {
        let key = self.list.selected().filter(|_| !self.browser.visible)?;
        self.library.unsearched_file(key)
    }

    pub(super) fn has_notes(&self) -> bool {
        self.library.has_notes()
    }

    /// Shows a problem now, and keeps it for the list of them.
    pub(super) fn report(&mut self, problem: String) {
        self.problems.retain(|known| *known != problem);
        self.problems.insert(0, problem.clone());
        self.notice = Some(Notice::Trouble(problem));
    }

    /// Errors come before warnings.
    pub(super) fn report_all(&mut self, found: &Found) {
        let errors = found.errors.iter().map(ToString::to_string);
        for problem in errors
            .chain(found.warnings.iter().map(ToString::to_string))
            .rev()
        {
            self.report(problem);
        }
    }

    /// The tune that the switches describe: the one that is sounding, or else the cursor's.
    pub(super) fn subject(&self) -> Option<TuneKey> {
        let active = self.active().map(|current| current.key);
        active.or_else(|| self.list.selected())
    }

    /// The current tune, unless it is over.
    pub(super) fn active(&self) -> Option<&Current> {
        let current = self.current.as_ref();
        current.filter(|current| current.transport != SeekableStream::Stopped)
    }

    pub(super) fn rendition(&self, key: TuneKey) -> Rendition {
        self.preferences.rendition(self.library.tune(key))
    }

    /// The model that a tune's first chip is played on.
    pub(super) fn model(&self, key: TuneKey) -> SidModel {
        let own = self
            .library
            .tune(key)
            .hardware
            .sids()
            .first()
            .map(|chip| chip.model);
        self.preferences.model.or(own).unwrap_or_default()
    }

    /// Whether a choice of clock or chip keeps a tune from its own.
    pub(super) fn is_overridden(&self, key: TuneKey) -> bool {
        let (tune, heard) = (self.library.tune(key), self.rendition(key));
        let mut sids = tune.hardware.sids().iter();
        [heard.standard, heard.pitch] != [tune.standard; 2]
            || sids.any(|sid| heard.model.is_some_and(|model| model != sid.model))
    }

    /// How long a tune plays for, once that is known.
    pub(super) fn span(&self, key: TuneKey, standard: Standard) -> Option<Span> {
        let wishes = self.preferences.wishes;
        Span::exact(wishes).or_else(|| {
            // A tune that faults plays until it does, so it needs no limit.
            let ending = self.library.ending(key, standard)?.as_ref().ok()?;
            Some(Span::of(self.library.tune(key).kind, *ending, wishes))
        })
    }
}
