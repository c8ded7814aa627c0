//! Everything that the screen shows.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use ratatui::layout::Size;

use super::browser::Browser;
use super::dialog::{Popup, Prompt};
use super::filter::TuneFilter;
use super::game::{GameProgram, GameSession, TitlePicture};
use super::graphics::TerminalGraphics;
use super::jobs::{FileJob, JobId, RunningJob};
use super::keys::KeyMode;
use super::layout::{Columns, Pane, View};
use super::library::{Library, TuneRef};
use super::list::TuneList;
use super::notice::Notice;
use super::opening::Opening;
use super::order::PlayOrder;
use super::subject::CurrentTune;
use super::{Theme, UiEffect};
use crate::encode::Format;
use crate::files::m3u::M3uEntry;
use crate::hardware::HardwareChoice;
use crate::hardware::keys::Script;
use crate::picture::Picture;
use crate::player::{DeviceError, PlaybackId, PlayerVolume, Preferences};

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

/// The exports that are under way, and the format of the next.
pub struct ExportState {
    /// The formats of the orders that are running or waiting.
    pub pending: VecDeque<Format>,
    /// How far the running one is, from 0 to 1.
    pub progress: f64,
    pub format: Format,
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
}
