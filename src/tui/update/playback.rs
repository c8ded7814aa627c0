//! Starting, pausing and going on to the next tune.

use super::lengths;
use crate::album::Kind;
use crate::analysis::{Ending, Span};
use crate::player::{PlaybackId, PlayerCommand, PlayerEvent};
use crate::time::Standard;
use crate::tui::history::SoundHistory;
use crate::tui::library::TuneRef;
use crate::tui::subject::{CurrentTune, PlayState};
use crate::tui::{App, TuneId, UiEffect};

pub fn play(app: &mut App, tune: TuneRef) {
    let playback = app.next_playback();
    let request = app.preferences.request(playback, &tune);
    let (key, standard) = (tune.key, request.rendition.standard);
    app.effects
        .push(UiEffect::Player(PlayerCommand::Play(Box::new(request))));
    app.order.note_playing(key);
    app.current = Some(CurrentTune {
        tune,
        playback,
        state: PlayState::Playing,
        playhead: None,
        history: SoundHistory::default(),
    });
    apply_length(app, key, standard);
    apply_length(app, key, standard.other());
    lengths::measure_subject(app);
}

/// Tells the engine a length, if it is known and is the current tune's.
pub fn apply_length(app: &mut App, key: TuneId, standard: Standard) {
    let Some(tune) = app
        .active()
        .map(|current| current.tune.clone())
        .filter(|tune| tune.key == key)
    else {
        return;
    };
    if let Some(Ok(Ending::Silent(cause))) = app.library.ending(key, standard) {
        app.refuse(format!("{} is silent: {cause}", tune.name));
    }
    if let Some(span) = app.span(&tune, standard) {
        app.effects
            .push(UiEffect::Player(PlayerCommand::Limit(standard, span)));
    }
}

pub fn play_selected(app: &mut App) {
    choose(app, app.list.selected().cloned());
}

pub fn previous(app: &mut App) {
    let from = app.subject().cloned();
    let tune = from.and_then(|from| app.order.previous(&from, &app.list, &app.library));
    choose(app, tune);
}

pub fn next(app: &mut App) {
    let from = app.subject().cloned();
    let tune = from.and_then(|from| app.order.next(&from, &app.list, &app.library));
    choose(app, tune);
}

/// Selects a tune and plays it.
pub fn choose(app: &mut App, tune: Option<TuneRef>) {
    // A file may finish opening while its game is being played.
    if let Some(tune) = tune.filter(|_| app.game.is_none()) {
        app.notice = None;
        app.list.select(tune.key);
        play(app, tune);
    }
}

/// Moves the cursor to the main tune of another part or album, and the music too if there is any.
pub fn go_to_part(app: &mut App, is_later: bool) {
    let Some(start) = app.list.neighbouring_part(is_later) else {
        return;
    };
    let tunes = &app.list.tunes()[start..];
    let mut part = tunes
        .iter()
        .take_while(|tune| tune.shares_album(&tunes[0]) && tune.part == tunes[0].part);
    let main = part.position(|tune| app.order.includes(tune, &app.library));
    app.list.set_cursor(start + main.unwrap_or(0));
    if app.active().is_some() || app.order.follows_cursor {
        play_selected(app);
    }
}

pub fn show_playing(app: &mut App) {
    if let Some(current) = &app.current {
        app.list.select(current.tune.key);
    }
}

/// Sounds the selected tune over the one that is playing, or else by itself.
pub fn layer(app: &mut App) {
    let is_playing = app
        .active()
        .is_some_and(|current| current.state == PlayState::Playing);
    let Some(tune) = app.list.selected().filter(|_| is_playing) else {
        return play_selected(app);
    };
    let mut request = app.preferences.request(PlaybackId::default(), tune);
    let unmeasured = Span::of(Kind::Effect, Ending::Unknown, app.preferences.span_options);
    request.span = Some(
        app.span(tune, request.rendition.standard)
            .unwrap_or(unmeasured),
    );
    app.effects
        .push(UiEffect::Player(PlayerCommand::Layer(Box::new(request))));
}

pub fn toggle_pause(app: &mut App) {
    let current = app.current.as_mut();
    let Some(current) = current.filter(|current| current.state != PlayState::Stopped) else {
        return play_selected(app);
    };
    let pauses = current.state == PlayState::Playing;
    current.state = if pauses {
        PlayState::Paused
    } else {
        PlayState::Playing
    };
    app.effects
        .push(UiEffect::Player(PlayerCommand::Pause(pauses)));
}

pub fn receive(app: &mut App, event: PlayerEvent) {
    match event {
        PlayerEvent::Heard(playback, playhead) => {
            if let Some(current) = app
                .current
                .as_mut()
                .filter(|current| current.playback == playback)
            {
                current.history.follow(&current.tune, &playhead);
                current.playhead = Some(playhead);
            }
        }
        PlayerEvent::Finished(playback) => {
            if let Some(tune) = stop(app, playback) {
                let ending = app.library.ending(tune.key, app.rendition(&tune).standard);
                match ending {
                    Some(Ok(Ending::Silent(_))) => go_on(app, &tune),
                    _ if app.order.repeats => play(app, tune),
                    _ => go_on(app, &tune),
                }
            }
        }
        PlayerEvent::Failed(playback, fault) => {
            if let Some(tune) = stop(app, playback) {
                app.report(format!("{}: {fault}", tune.name));
                // One bad file does not end an evening.
                if app.library.album_count() > 1 {
                    go_on(app, &tune);
                }
            }
        }
        PlayerEvent::DeviceLost(cause) => app.device_error = Some(cause),
        PlayerEvent::DeviceFound => app.device_error = None,
    }
}

fn stop(app: &mut App, playback: PlaybackId) -> Option<TuneRef> {
    let current = app
        .current
        .as_mut()
        .filter(|current| current.playback == playback)?;
    current.state = PlayState::Stopped;
    Some(current.tune.clone())
}

/// Music goes on to the next piece of music. A game's effect plays once.
fn go_on(app: &mut App, ended: &TuneRef) {
    if ended.kind == Kind::Effect && !ended.is_picked {
        return;
    }
    let Some(next) = app.order.after(ended, &app.list, &app.library) else {
        return;
    };
    // A cursor that the listener has moved away is left where it is.
    if app
        .list
        .selected()
        .is_some_and(|selected| selected.key == ended.key)
    {
        app.list.select(next.key);
    }
    play(app, next);
}
