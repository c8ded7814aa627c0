//! How each event changes the screen.

mod exports;
mod hardware;
mod mouse;
mod naming;
mod narrowing;
mod playback;
mod searching;

use crossterm::event::{KeyCode, KeyEvent};

use super::app::{Pane, Popup};
use super::browser::{self, Outcome};
use super::editor::LONGEST;
use super::filter::Filter;
use super::keys::{self, Action};
use super::layout::Areas;
use super::{App, Effect, Event, Quest, TuneKey};
use crate::album::Album;
use crate::audio::Mutes;
use crate::encode::Format;
use crate::player::Command;

/// The work that a new screen needs. `first` is a tune to play at once.
pub fn start(app: &mut App, first: Option<TuneKey>) -> Vec<Effect> {
    let first = first.filter(|&first| app.library.keys().any(|key| key == first));
    if let Some(key) = first {
        app.list.select(key);
    }
    app.list.follow_cursor(list_height(app));
    let mut effects = vec![Effect::Player(Command::Monitor(true)), measure_list(app)];
    effects.extend(measure_subject(app));
    effects.extend(first.into_iter().flat_map(|key| playback::play(app, key)));
    effects
}

/// Has a new screen's inputs opened and searched behind it.
pub fn search(app: &mut App, quest: Quest) -> Vec<Effect> {
    searching::begin(app, quest, false)
}

pub fn update(app: &mut App, event: Event) -> Vec<Effect> {
    match event {
        Event::Key(key) if app.popup == Some(Popup::Quit) => return answer_quit(app, key),
        Event::Pasted(text) => return paste(app, &text),
        _ => {}
    }
    let event = match browser::handle(app, event) {
        Outcome::Passed(event) => event,
        Outcome::Done(effects) => return effects,
        Outcome::Opened(albums) => return open(app, albums),
        Outcome::Begun(quest) => {
            let mut effects = open(app, Vec::new());
            effects.extend(searching::begin(app, quest, true));
            return effects;
        }
    };
    let subject = app.subject();
    let mut effects = match event {
        Event::Key(key) if app.naming.is_some() => naming::type_key(app, key),
        Event::Mouse(_) if app.naming.is_some() => Vec::new(),
        Event::Mouse(event) => mouse::handle(app, event),
        Event::Key(key) if narrowing::type_key(app, key) => Vec::new(),
        Event::Key(key) => keys::action(key).map_or_else(Vec::new, |action| act(app, action)),
        Event::Resized(size) => {
            app.size = size;
            app.relist();
            Vec::new()
        }
        Event::Player(event) => playback::hear(app, event),
        Event::Measured(key, standard, ending) => {
            app.library.record(key, standard, ending);
            playback::apply_length(app, key, standard)
        }
        Event::Counted(key, standard, beat) => {
            app.library.record_beat(key, standard, beat);
            Vec::new()
        }
        Event::ExportProgress(progress) => {
            app.exports.progress = progress;
            Vec::new()
        }
        Event::Exported(report) => {
            exports::finish(app, report);
            Vec::new()
        }
        Event::Found(finding) => searching::receive(app, finding),
        Event::Renamed(renaming, outcome) => {
            naming::finish(app, renaming, outcome);
            Vec::new()
        }
        Event::Browsed(_) | Event::Pasted(_) => Vec::new(),
        Event::Terminated => vec![Effect::Quit],
    };
    if app.subject() != subject && app.active().is_none() {
        effects.extend(measure_subject(app));
    }
    if let Some(key) = app.subject() {
        let standard = app.rendition(key).standard;
        effects.extend(app.library.ask_beat(key, standard).map(Effect::Count));
    }
    if app.focus == Pane::List {
        app.list.follow_cursor(list_height(app));
    } else if app.focus == Pane::Notes && !app.has_notes() {
        app.focus = Pane::List;
    }
    effects
}

fn answer_quit(app: &mut App, key: KeyEvent) -> Vec<Effect> {
    if key.is_release() {
        return Vec::new();
    }
    app.popup = None;
    let agrees = matches!(key.code, KeyCode::Char('y' | 'Y' | 'q'))
        || keys::action(key) == Some(Action::Interrupt);
    Vec::from_iter(agrees.then_some(Effect::Quit))
}

/// Pasted text is typed into the field that is open, and is never taken for commands.
fn paste(app: &mut App, text: &str) -> Vec<Effect> {
    let is_searching = app.browser.visible && app.browser.search.is_some();
    if app.popup.is_some() || !(app.naming.is_some() || app.filter.typing || is_searching) {
        return Vec::new();
    }
    let letters = text.chars().filter(|letter| !letter.is_control());
    let keys = letters.take(LONGEST).map(KeyCode::Char);
    keys.flat_map(|key| update(app, Event::Key(key.into())))
        .collect()
}

/// Shows other albums in place of the open ones, and plays the first.
fn open(app: &mut App, albums: Vec<Album>) -> Vec<Effect> {
    app.searching = None;
    app.library.replace(albums);
    app.list = Default::default();
    narrowing::change(app, |filter| *filter = Filter::default());
    start(app, app.library.first().or(app.list.selected()))
}

fn act(app: &mut App, action: Action) -> Vec<Effect> {
    let is_selected = |selected, tune| tune == selected;
    match action {
        Action::Move(tunes) => return move_cursor(app, tunes),
        Action::Page(pages) => return move_cursor(app, pages * page(app)),
        Action::Play => return playback::play_selected(app),
        Action::Pause => return playback::toggle_pause(app),
        Action::Previous => return playback::previous(app),
        Action::Next => return playback::next(app),
        Action::Seek(offset) => return vec![Effect::Player(Command::SeekBy(offset))],
        Action::Volume(percent) => {
            app.volume = app.volume.changed_by(percent);
            return vec![Effect::Player(Command::Volume(app.volume))];
        }
        Action::SwitchStandard => return hardware::switch_standard(app),
        Action::ChooseSwitch => hardware::choose_switch(app),
        Action::SwitchChip => return hardware::switch_chip(app),
        Action::Mute(channel) => {
            let mutes = app.preferences.mutes;
            return hardware::mute(app, mutes.with(channel, !mutes.is_muted(channel)));
        }
        Action::UnmuteAll => return hardware::mute(app, Mutes::default()),
        Action::ExportTune => return exports::order(app, None, is_selected),
        Action::ExportMidi => return exports::order(app, Some(Format::Midi), is_selected),
        Action::ExportAlbum => return exports::order(app, None, |_, _| true),
        Action::Repeat => app.repeat = !app.repeat,
        Action::Audition => app.audition = !app.audition,
        Action::Filter => narrowing::change(app, |filter| {
            filter.text.clear();
            filter.typing = true;
        }),
        Action::NextKind => narrowing::change(app, Filter::next_kind),
        Action::NextPane => {
            app.focus = match app.focus {
                Pane::List => Pane::View,
                Pane::View if app.has_notes() => Pane::Notes,
                Pane::View | Pane::Notes => Pane::List,
            }
        }
        Action::NextView => app.view = app.view.next(),
        Action::Browse => return browser::show(app, None),
        Action::Deepen | Action::Rename if app.browser.visible => {}
        Action::Deepen => return searching::deepen(app),
        Action::Rename => naming::begin(app),
        Action::Problems => toggle_popup(app, Popup::Problems),
        Action::Help => toggle_popup(app, Popup::Help),
        Action::Close => close(app),
        Action::Quit if app.exports.pending > 0 => app.popup = Some(Popup::Quit),
        Action::Quit | Action::Interrupt => return vec![Effect::Quit],
    }
    Vec::new()
}

fn move_cursor(app: &mut App, tunes: isize) -> Vec<Effect> {
    let before = app.list.selected();
    app.focus = Pane::List;
    app.list.move_by(tunes);
    if app.audition && app.list.selected() != before {
        return playback::play_selected(app);
    }
    Vec::new()
}

/// Undoes one thing, starting with what is in front.
fn close(app: &mut App) {
    if app.popup.is_some() {
        app.popup = None;
    } else if app.focus != Pane::List {
        app.focus = Pane::List;
    } else if app.filter.label().is_some() {
        narrowing::change(app, |filter| *filter = Filter::default());
    } else if app.searching.is_some() {
        searching::cancel(app);
    } else {
        app.notice = None;
    }
}

/// Asks for both lengths of the tune whose figures are shown.
fn measure_subject(app: &App) -> Option<Effect> {
    let key = app.subject()?;
    let standard = app.rendition(key).standard;
    let missing =
        [standard, standard.other()].map(|standard| app.library.measurement(key, standard));
    Some(Effect::Measure(missing.into_iter().flatten().collect()))
}

fn toggle_popup(app: &mut App, popup: Popup) {
    app.popup = (app.popup != Some(popup)).then_some(popup);
}

/// Asks for every missing length, from the top of what is in sight.
fn measure_list(app: &App) -> Effect {
    let mut keys: Vec<_> = app.library.keys().collect();
    let first_in_sight = app.list.cursor().saturating_sub(list_height(app));
    let first_in_sight = first_in_sight.min(keys.len());
    keys.rotate_left(first_in_sight);
    let wanted = |key| app.library.measurement(key, app.rendition(key).standard);
    Effect::Measure(keys.into_iter().filter_map(wanted).collect())
}

fn list_height(app: &App) -> usize {
    Areas::of(app, app.size).list_rows()
}

/// A little under a screenful, since headings take rows too.
fn page(app: &App) -> isize {
    (list_height(app) * 3 / 4).max(1).cast_signed()
}
