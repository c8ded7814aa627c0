//! Everything that the screen shows.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use ratatui::layout::Size;

use super::browser::Browser;
use super::editor::LineEditor;
use super::filter::TuneFilter;
use super::game::{GameProgram, GameSession, TitlePicture};
use super::graphics::TerminalGraphics;
use super::history::SoundHistory;
use super::jobs::{FileJob, JobId, RunningJob};
use super::keys::KeyMode;
use super::layout::Columns;
use super::library::{Library, TuneRef};
use super::list::TuneList;
use super::order::PlayOrder;
use super::session::ResumePoint;
use super::{Theme, UiEffect};
use crate::album::{AlbumEdit, GameKey};
use crate::analysis::Span;
use crate::encode::Format;
use crate::files::m3u::M3uEntry;
use crate::hardware::keys::Script;
use crate::hardware::{HardwareChoice, Rendition, SidModel};
use crate::open::Found;
use crate::picture::Picture;
use crate::player::{DeviceError, PlaybackId, PlayerVolume, Playhead, Preferences};
use crate::time::Standard;

/// The state of the player.
pub struct App {
    pub(super) library: Library,
    pub(super) list: TuneList,
    pub(super) filter: TuneFilter,
    pub(super) browser: Browser,
    pub(super) focus: Pane,
    pub(super) view: View,
    pub(super) order: PlayOrder,
    /// Whether the list has been put together by hand, so that opening a file adds to it.
    pub(super) is_queue: bool,
    /// Whether files are opened with their hidden, doubtful and silent tunes.
    pub shows_all: bool,
    pub(super) favourites: Vec<M3uEntry>,
    pub(super) preferences: Preferences,
    /// What the player was started with. Switching back returns to it.
    pub(super) first_hardware: HardwareChoice,
    /// Whether the PAL/NTSC key changes the whole machine, and not the pitch alone.
    pub(super) switches_tempo: bool,
    pub(super) volume: PlayerVolume,
    pub(super) current: Option<CurrentTune>,
    pub(super) game: Option<GameSession>,
    /// A game and the keys that lead to a moment, until the search of it can start.
    pub(super) moment_to_search: Option<(GameProgram, Script)>,
    /// The file that was last searched. It can be played even if it gave no tune.
    pub(super) last_program: Option<PathBuf>,
    pub(super) title_pictures: Vec<TitlePicture>,
    /// The search for the last of those, until it is done.
    pub(super) picture_job: Option<RunningJob>,
    pub(super) graphics: TerminalGraphics,
    pub(super) device_error: Option<DeviceError>,
    pub(super) notice: Option<Notice>,
    /// Warnings and errors, the latest first.
    pub(super) problems: Vec<String>,
    pub(super) exports: ExportState,
    pub(super) openings: Vec<Opening>,
    /// For a list that a search has left empty.
    pub(super) why_empty: Option<String>,
    pub(super) prompt: Option<Prompt>,
    pub(super) popup: Option<Popup>,
    /// The first line in sight of a popup's text, or the cursor of a menu.
    pub(super) popup_line: usize,
    /// The first line in sight of the selected tune's notes.
    pub(super) notes_line: usize,
    pub(super) theme: Theme,
    pub(super) size: Size,
    /// What the event that is being handled has asked for.
    pub(super) effects: Vec<UiEffect>,
    last_job: u64,
    last_playback: usize,
}

/// A pane that can have the focus. Any but the list then fills the screen.
#[derive(Clone, Copy, PartialEq)]
pub enum Pane {
    List,
    View,
    Notes,
}

/// What the pane beside the list shows.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Scopes,
    Roll,
    Registers,
    Spectrum,
    /// The game's title picture.
    Picture,
}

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

/// A message at the foot of the screen.
pub enum Notice {
    News(String),
    Trouble(String),
}

/// The exports that are under way, and the format of the next.
pub struct ExportState {
    /// The formats of the orders that are running or waiting.
    pub pending: VecDeque<Format>,
    /// How far the running one is, from 0 to 1.
    pub progress: f64,
    pub format: Format,
}

/// Inputs that are being opened and searched behind the list.
pub struct Opening {
    pub job: RunningJob,
    pub list_change: ListChange,
    /// What to do with the tunes, once there are any.
    pub on_arrival: Option<Arrival>,
    /// The file that is being searched, and those to come.
    pub waiting: VecDeque<PathBuf>,
    /// In the files that are done.
    pub finds: usize,
    /// Whether it searches a moment that the user played to, which would take playing again.
    pub is_of_moment: bool,
    /// The changes that were saved meanwhile, each with its game.
    pub missed_edits: Vec<(Option<GameKey>, AlbumEdit)>,
}

/// Where opened albums go in the list.
#[derive(Clone, Copy, PartialEq)]
pub enum ListChange {
    Replace,
    Append,
}

/// What happens when opened tunes arrive in the list.
pub enum Arrival {
    Select,
    Play,
    /// The footer says that they were added.
    Announce,
    Resume(ResumePoint),
}

/// A line that is being typed at the foot of the screen.
pub struct Prompt {
    pub question: Question,
    pub editor: LineEditor,
}

/// What a [`Prompt`] asks for.
pub enum Question {
    TuneName(TuneRef),
    AlbumTitle(TuneRef),
    AlbumAuthor(TuneRef),
    /// With the name of a file that the user has been told exists.
    PlaylistFile(Option<String>),
}

/// A box over the panes.
#[derive(Clone, Copy, PartialEq)]
pub enum Popup {
    Help,
    Problems,
    Formats,
    /// Asks whether to quit while there is work that would be lost.
    Quit,
}

impl App {
    /// A player with nothing open.
    pub fn new(preferences: Preferences, theme: Theme, size: Size) -> Self {
        Self {
            library: Library::default(),
            list: TuneList::default(),
            filter: TuneFilter::default(),
            browser: Browser::default(),
            focus: Pane::List,
            view: View::Scopes,
            order: PlayOrder::default(),
            is_queue: false,
            shows_all: false,
            favourites: Vec::new(),
            first_hardware: preferences.hardware,
            preferences,
            switches_tempo: false,
            volume: PlayerVolume::default(),
            current: None,
            game: None,
            moment_to_search: None,
            last_program: None,
            title_pictures: Vec::new(),
            picture_job: None,
            graphics: TerminalGraphics::default(),
            device_error: None,
            notice: None,
            problems: Vec::new(),
            exports: ExportState {
                pending: VecDeque::new(),
                progress: 0.0,
                format: Format::Wav,
            },
            openings: Vec::new(),
            why_empty: None,
            prompt: None,
            popup: None,
            popup_line: 0,
            notes_line: 0,
            theme,
            size,
            effects: Vec::new(),
            last_job: 0,
            last_playback: 0,
        }
    }

    /// Which keys apply.
    pub(super) fn mode(&self) -> KeyMode {
        match self.popup {
            Some(Popup::Help | Popup::Problems) => KeyMode::Reader,
            Some(Popup::Formats) => KeyMode::Menu,
            Some(Popup::Quit) => KeyMode::Confirm,
            None => self.mode_behind_popup(),
        }
    }

    pub(super) fn mode_behind_popup(&self) -> KeyMode {
        match () {
            () if self.game.is_some() => KeyMode::Game,
            () if self.prompt.is_some() => KeyMode::Prompt,
            () if self.browser.is_visible && self.browser.search.is_some() => KeyMode::Search,
            () if self.browser.is_visible => KeyMode::Browser,
            () if self.filter.is_typing => KeyMode::Filter,
            () if self.focus == Pane::Notes => KeyMode::Notes,
            () => KeyMode::List,
        }
    }

    /// Asks for work on files, whose reports will carry the id that is returned.
    pub(super) fn order_job(&mut self, job: FileJob) -> JobId {
        self.last_job += 1;
        self.effects.push(UiEffect::Job(JobId(self.last_job), job));
        JobId(self.last_job)
    }

    /// The work that quitting would lose, as in `An export`.
    pub(super) fn unfinished_work(&self) -> Option<&'static str> {
        let searches = self.moment_to_search.is_some()
            || self.openings.iter().any(|opening| opening.is_of_moment);
        let export = (!self.exports.pending.is_empty()).then_some("An export");
        export.or(searches.then_some("The search of your game"))
    }

    pub(super) fn next_playback(&mut self) -> PlaybackId {
        self.last_playback += 1;
        PlaybackId(self.last_playback)
    }

    /// The title picture of the cursor's game, once it is known.
    pub(super) fn title_picture(&self) -> Option<&Arc<Picture>> {
        let file = self.list.selected()?.album.files.first()?;
        self.title_pictures
            .iter()
            .find(|known| known.file == *file)?
            .picture
            .as_ref()
    }

    /// Makes the list again for the library, the filter and the width.
    pub(super) fn relist(&mut self) {
        let (library, words) = (&self.library, self.filter.words());
        let is_shown = |tune: &&TuneRef| {
            self.filter
                .kind
                .is_none_or(|kind| kind == library.kind(tune))
                && TuneFilter::has_words(&words, &tune.album, tune)
        };
        let tunes = library.tunes().iter().filter(is_shown).cloned().collect();
        self.list.show(
            tunes,
            library.album_count() > 1,
            Columns::of(self.size).name,
        );
        if let Some(current) = &mut self.current
            && let Some(tune) = library.find(current.tune.key)
        {
            current.tune = tune.clone();
        }
    }

    pub(super) fn announce(&mut self, news: impl Into<String>) {
        self.notice = Some(Notice::News(news.into()));
    }

    /// Says why a key did nothing.
    pub(super) fn refuse(&mut self, reason: impl Into<String>) {
        self.notice = Some(Notice::Trouble(reason.into()));
    }

    /// Shows a problem now, and keeps it for the list of them.
    pub(super) fn report(&mut self, problem: String) {
        self.report_all([problem]);
    }

    /// Shows the first of some problems, and keeps them all.
    pub(super) fn report_all(&mut self, problems: impl IntoIterator<Item = String>) {
        let mut problems = Vec::from_iter(problems);
        match problems.as_slice() {
            [] => return,
            [only] => self.refuse(only),
            [first, rest @ ..] => self.refuse(format!("{first} (! shows {} more)", rest.len())),
        }
        problems.append(&mut self.problems);
        let mut seen = std::collections::HashSet::new();
        problems.retain(|problem| seen.insert(problem.clone()));
        self.problems = problems;
    }

    /// Reports what went wrong in opening: errors, and then warnings.
    pub(super) fn report_opening(&mut self, found: &Found) {
        let errors = found.errors.iter().map(ToString::to_string);
        self.report_all(errors.chain(found.warnings.iter().map(ToString::to_string)));
    }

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
