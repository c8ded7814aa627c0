//! How each event changes the screen.

mod exports;
mod hardware;
mod playback;

use super::app::Popup;
use super::keys::{self, Action};
use super::layout::Areas;
use super::{App, Effect, Event, TuneKey};
use crate::audio::Mutes;
use crate::player::Command;

/// The work that a new screen needs. `first` is a tune to play at once.
pub fn start(app: &mut App, first: Option<TuneKey>) -> Vec<Effect> {
    let first = first.filter(|&first| app.library.keys().any(|key| key == first));
    if let Some(key) = first {
        app.list.select(key);
    }
    app.list.follow_cursor(list_height(app));
    let mut effects = vec![Effect::Player(Command::Monitor(true)), measure_list(app)];
    effects.extend(first.into_iter().flat_map(|key| playback::play(app, key)));
    effects
}

pub fn update(app: &mut App, event: Event) -> Vec<Effect> {
    let effects = match event {
        Event::Key(key) => keys::action(key).map_or_else(Vec::new, |action| act(app, action)),
        Event::Resized(size) => {
            app.size = size;
            Vec::new()
        }
        Event::Player(event) => playback::hear(app, event),
        Event::Measured(key, standard, ending) => {
            app.library.record(key, standard, ending);
            playback::apply_length(app, key, standard)
        }
        Event::ExportProgress(progress) => {
            app.exports.progress = progress;
            Vec::new()
        }
        Event::Exported(report) => {
            exports::finish(app, report);
            Vec::new()
        }
        Event::Terminated => vec![Effect::Quit],
    };
    app.list.follow_cursor(list_height(app));
    effects
}

fn act(app: &mut App, action: Action) -> Vec<Effect> {
    match action {
        Action::Move(tunes) => app.list.move_by(tunes),
        Action::Page(pages) => app.list.move_by(pages * page(app)),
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
        Action::ExportTune => return exports::order(app, |selected, tune| tune == selected),
        Action::ExportAlbum => return exports::order(app, |_, _| true),
        Action::Problems => toggle_popup(app, Popup::Problems),
        Action::Help => toggle_popup(app, Popup::Help),
        Action::Close => {
            if app.popup.take().is_none() {
                app.notice = None;
            }
        }
        Action::Quit => return vec![Effect::Quit],
    }
    Vec::new()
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
