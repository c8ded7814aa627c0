//! Asking for the lengths and beats that the screen lacks.

use crate::tui::layout::Areas;
use crate::tui::library::TuneRef;
use crate::tui::{App, UiEffect};

/// Of a longer list, only the tunes in sight are measured.
const MOST_MEASURED_AHEAD: usize = 300;

/// Asks for the list's missing lengths, from the top of what is in sight.
pub fn measure_list(app: &mut App) {
    let tunes = app.list.tunes();
    if tunes.len() > MOST_MEASURED_AHEAD {
        return measure_in_sight(app);
    }
    let (above, rest) = tunes.split_at(app.list.first_in_sight());
    let effect = measure(app, rest.iter().chain(above));
    app.effects.extend(effect);
}

pub fn measure_in_sight(app: &mut App) {
    let tunes = app.list.tunes().iter().skip(app.list.first_in_sight());
    let effect = measure(app, tunes.take(Areas::of(app, app.size).list_rows()));
    app.effects.extend(effect);
}

fn measure<'a>(app: &App, tunes: impl Iterator<Item = &'a TuneRef>) -> Option<UiEffect> {
    let missing = |tune| {
        app.library
            .missing_length(tune, app.rendition(tune).standard)
    };
    let batch: Vec<_> = tunes.filter_map(missing).collect();
    (!batch.is_empty()).then_some(UiEffect::Measure(batch))
}

/// Asks for both lengths of the tune whose figures are shown.
pub fn measure_subject(app: &mut App) {
    let Some(tune) = app.subject() else {
        return;
    };
    let standard = app.rendition(tune).standard;
    let missing =
        [standard, standard.other()].map(|standard| app.library.missing_length(tune, standard));
    let batch: Vec<_> = missing.into_iter().flatten().collect();
    app.effects
        .extend((!batch.is_empty()).then_some(UiEffect::Measure(batch)));
}

pub fn find_beat(app: &mut App) {
    if let Some(tune) = app.subject().cloned()
        && let Some((measurement, ending)) =
            app.library.ask_beat(&tune, app.rendition(&tune).standard)
    {
        app.effects.push(UiEffect::FindBeat(measurement, ending));
    }
}

/// Lists the library again after a change to it, and asks for what is then missing.
pub fn refresh(app: &mut App) {
    app.relist();
    measure_list(app);
    measure_subject(app);
}
