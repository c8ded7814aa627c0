//! The switches for clock, chip and voices. They hold for every later tune too.

use super::measure_list;
use crate::album::SidModel;
use crate::audio::Mutes;
use crate::player::Command;
use crate::tui::app::{Notice, Switch};
use crate::tui::{App, Effect};

pub fn switch_standard(app: &mut App) -> Vec<Effect> {
    let Some(key) = app.subject() else {
        return Vec::new();
    };
    let other = app.rendition(key).pitch.other();
    let mut effects = Vec::new();
    match app.switch {
        Switch::Pitch => app.preferences.pitch = Some(other),
        Switch::PitchAndTempo => {
            app.preferences.clock = Some(other);
            app.preferences.pitch = None;
            effects.push(measure_list(app));
            effects.push(Effect::Measure(Vec::from_iter(
                app.library.measurement(key, other),
            )));
        }
    }
    effects.extend(render(app));
    effects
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
    app.preferences.model = app.subject().map(|key| match app.model(key) {
        SidModel::Mos6581 => SidModel::Mos8580,
        SidModel::Mos8580 => SidModel::Mos6581,
    });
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
