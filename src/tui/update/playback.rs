//! Starting, pausing and running on.

use crate::album::Kind;
use crate::analysis::Ending;
use crate::player::{self, Command, Take};
use crate::time::Standard;
use crate::tui::app::{Current, Notice, SeekableStream};
use crate::tui::trace::Trace;
use crate::tui::{App, Effect, TuneKey};

pub fn play(app: &mut App, key: TuneKey) -> Vec<Effect> {
    let take = Take(app.current.as_ref().map_or(0, |last| last.take.0 + 1));
    app.current = Some(Current {
        key,
        take,
        transport: SeekableStream::Playing,
        moment: None,
        trace: Trace::default(),
    });
    let cue = app.preferences.cue(take, app.library.tune(key));
    let standard = cue.rendition.standard;
    let mut effects = vec![Effect::Player(Command::Play(Box::new(cue)))];
    let mut missing = Vec::new();
    for standard in [standard, standard.other()] {
        effects.extend(apply_length(app, key, standard));
        missing.extend(app.library.measurement(key, standard));
    }
    effects.push(Effect::Measure(missing));
    effects
}

/// Tells the engine a length, if it is known and is the current tune's.
pub fn apply_length(app: &mut App, key: TuneKey, standard: Standard) -> Vec<Effect> {
    if app.active().is_none_or(|current| current.key != key) {
        return Vec::new();
    }
    if let Some(Ok(Ending::Silent(cause))) = app.library.ending(key, standard) {
        let name = &app.library.tune(key).name;
        app.notice = Some(Notice::Trouble(format!("{name} is silent: {cause}")));
    }
    let limit = |span| Effect::Player(Command::Limit(standard, span));
    app.span(key, standard).map(limit).into_iter().collect()
}

pub fn play_selected(app: &mut App) -> Vec<Effect> {
    choose(app, app.list.selected())
}

pub fn previous(app: &mut App) -> Vec<Effect> {
    choose(app, app.subject().and_then(|key| app.list.before(key)))
}

pub fn next(app: &mut App) -> Vec<Effect> {
    choose(
        app,
        app.subject().and_then(|key| app.list.after(key).next()),
    )
}

fn choose(app: &mut App, key: Option<TuneKey>) -> Vec<Effect> {
    let Some(key) = key else {
        return Vec::new();
    };
    app.notice = None;
    app.list.select(key);
    play(app, key)
}

pub fn toggle_pause(app: &mut App) -> Vec<Effect> {
    let current = app.current.as_mut();
    let Some(current) = current.filter(|current| current.transport != SeekableStream::Stopped)
    else {
        return play_selected(app);
    };
    let pause = current.transport == SeekableStream::Playing;
    current.transport = if pause {
        SeekableStream::Paused
    } else {
        SeekableStream::Playing
    };
    vec![Effect::Player(Command::Pause(pause))]
}

pub fn hear(app: &mut App, event: player::Event) -> Vec<Effect> {
    match event {
        player::Event::Heard(take, moment) => {
            if let Some(current) = app.current.as_mut().filter(|current| current.take == take) {
                current.trace.follow(app.library.tune(current.key), &moment);
                current.moment = Some(moment);
            }
        }
        player::Event::Finished(take) => {
            if let Some(key) = stop(app, take) {
                return run_on(app, key);
            }
        }
        player::Event::Failed(take, fault) => {
            if let Some(key) = stop(app, take) {
                let problem = format!("{}: {fault}", app.library.tune(key).name);
                app.report(problem);
            }
        }
        player::Event::DeviceLost(cause) => app.device_error = Some(cause),
        player::Event::DeviceFound => app.device_error = None,
    }
    Vec::new()
}

fn stop(app: &mut App, take: Take) -> Option<TuneKey> {
    let current = app
        .current
        .as_mut()
        .filter(|current| current.take == take)?;
    current.transport = SeekableStream::Stopped;
    Some(current.key)
}

/// Music goes on to the next piece of music. An effect plays once.
fn run_on(app: &mut App, finished: TuneKey) -> Vec<Effect> {
    let ending = app
        .library
        .ending(finished, app.rendition(finished).standard);
    if app.repeat && !matches!(ending, Some(Ok(Ending::Silent(_)))) {
        return play(app, finished);
    }
    let is_music = |key: &TuneKey| app.library.tune(*key).kind != Kind::Effect;
    let next = app.list.after(finished).find(is_music);
    let Some(next) = next.filter(|_| is_music(&finished)) else {
        return Vec::new();
    };
    // A cursor that the listener has moved away is left where it is.
    if app.list.selected() == Some(finished) {
        app.list.select(next);
    }
    play(app, next)
}
