//! The switches for clock, chip and voices. They hold for later tunes until switched back.

use super::measure_list;
use crate::album::{Rendition, SidModel};
use crate::audio::Mutes;
use crate::player::{Command, Preferences};
use crate::tui::app::{Notice, Switch};
use crate::tui::{App, Effect, TuneKey};

pub fn switch_standard(app: &mut App) -> Vec<Effect> {
    let Some(key) = app.subject() else {
        return Vec::new();
    };
    let other = app.rendition(key).pitch.other();
    let mut effects = Vec::new();
    let (now, first) = (app.preferences.clone(), app.first_preferences.clone());
    match app.switch {
        Switch::Pitch => {
            let with = |pitch| Preferences {
                pitch,
                ..now.clone()
            };
            let candidates = [first.pitch, None, Some(other)].map(with);
            choose(app, key, candidates, |heard| heard.pitch == other);
        }
        Switch::PitchAndTempo => {
            let with = |(clock, pitch)| Preferences {
                clock,
                pitch,
                ..now.clone()
            };
            let candidates = [
                (first.clock, first.pitch),
                (None, None),
                (Some(other), None),
            ];
            let fits = |heard: Rendition| heard.standard == other && heard.pitch == other;
            choose(app, key, candidates.map(with), fits);
            effects.push(measure_list(app));
            effects.push(Effect::Measure(Vec::from_iter(
                app.library.measurement(key, other),
            )));
        }
    }
    effects.extend(render(app));
    effects
}

/// Takes the first of the candidates under which a tune is heard as wanted.
fn choose(
    app: &mut App,
    key: TuneKey,
    candidates: [Preferences; 3],
    fits: impl Fn(Rendition) -> bool,
) {
    let tune = app.library.tune(key);
    let mut candidates = candidates.into_iter();
    if let Some(chosen) = candidates.find(|candidate| fits(candidate.rendition(tune))) {
        app.preferences = chosen;
    }
}

pub fn choose_switch(app: &mut App) {
    app.switch = match app.switch {
        Switch::Pitch => Switch::PitchAndTempo,
        Switch::PitchAndTempo => Switch::Pitch,
    };
}

pub fn switch_chip(app: &mut App) -> Vec<Effect> {
    let tune = app.subject().map(|key| app.library.tune(key));
    if let Some(reason) = tune.and_then(|tune| tune.hardware.why_no_model()) {
        app.notice = Some(Notice::News(format!("No change: {reason}")));
        return Vec::new();
    }
    let Some(key) = app.subject() else {
        return Vec::new();
    };
    let other = match app.model(key) {
        SidModel::Mos6581 => SidModel::Mos8580,
        SidModel::Mos8580 => SidModel::Mos6581,
    };
    for model in [app.first_preferences.model, None, Some(other)] {
        app.preferences.model = model;
        if app.model(key) == other {
            break;
        }
    }
    Vec::from_iter(render(app))
}

pub fn mute(app: &mut App, mutes: Mutes) -> Vec<Effect> {
    app.preferences.mutes = mutes;
    vec![Effect::Player(Command::Mute(mutes))]
}

fn render(app: &App) -> Option<Effect> {
    let rendition = app.rendition(app.active()?.key);
    Some(Effect::Player(Command::Render(rendition)))
}
