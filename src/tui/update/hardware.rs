//! The switches for clock, chip and voices. They hold for later tunes until switched back.

use super::lengths;
use crate::audio::Mutes;
use crate::hardware::{HardwareChoice, SidModel};
use crate::player::PlayerCommand;
use crate::tui::{App, UiEffect};

pub fn switch_standard(app: &mut App) {
    let Some(tune) = app.subject() else {
        return;
    };
    let (now, first, own) = (app.preferences.hardware, app.first_hardware, tune.standard);
    let mut wanted = now.rendition(own);
    wanted.pitch = wanted.pitch.other();
    let candidates = if app.switches_tempo {
        wanted.standard = wanted.pitch;
        [
            (first.clock, first.pitch),
            (None, None),
            (Some(wanted.pitch), None),
        ]
    } else {
        [first.pitch, None, Some(wanted.pitch)].map(|pitch| (now.clock, pitch))
    };
    let candidates = candidates.map(|(clock, pitch)| HardwareChoice {
        clock,
        pitch,
        ..now
    });
    choose(app, candidates, |choice| choice.rendition(own) == wanted);
    if app.switches_tempo {
        lengths::measure_list(app);
        lengths::measure_subject(app);
    }
}

pub fn switch_chip(app: &mut App) {
    let Some(tune) = app.subject() else {
        return;
    };
    let (Some(own), Some(heard)) = (
        tune.hardware.sids().first().map(|sid| sid.model),
        app.model(tune),
    ) else {
        return app.announce(format!(
            "No change: {}",
            tune.hardware.why_no_model().unwrap_or_default()
        ));
    };
    let wanted = match heard {
        SidModel::Mos6581 => SidModel::Mos8580,
        SidModel::Mos8580 => SidModel::Mos6581,
    };
    let candidates = [app.first_hardware.model, None, Some(wanted)];
    let candidates = candidates.map(|model| HardwareChoice {
        model,
        ..app.preferences.hardware
    });
    choose(app, candidates, |choice| {
        choice.model.unwrap_or(own) == wanted
    });
}

/// Takes the first candidate that fits. They are: as the player started, the tune's own, and forced.
fn choose(app: &mut App, candidates: [HardwareChoice; 3], fits: impl Fn(&HardwareChoice) -> bool) {
    app.preferences.hardware = candidates
        .into_iter()
        .find(fits)
        .unwrap_or(app.preferences.hardware);
    render(app);
}

/// Tells the engine what the current tune is now to be played on.
pub fn render(app: &mut App) {
    if let Some(current) = app.active() {
        app.effects.push(UiEffect::Player(PlayerCommand::Render(
            app.rendition(&current.tune),
        )));
    }
}

pub fn mute(app: &mut App, mutes: Mutes) {
    app.preferences.output.mutes = mutes;
    app.effects
        .push(UiEffect::Player(PlayerCommand::Mute(mutes)));
}

/// Makes the filter darker or brighter by tenths. Back at the tune's own curve, later tunes have theirs.
pub fn step_filter(app: &mut App, tenths: i8) {
    let Some(own) = app
        .subject()
        .and_then(|tune| Some(tune.hardware.sids().first()?.filter))
    else {
        return;
    };
    let filter = &mut app.preferences.output.filter;
    *filter = Some(filter.unwrap_or(own).stepped(tenths)).filter(|&curve| curve != own);
    app.effects
        .push(UiEffect::Player(PlayerCommand::Filter(*filter)));
}
