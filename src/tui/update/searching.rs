//! Starting and cancelling a search, and taking its finds into the list.

use std::path::Path;

use super::{measure_list, playback};
use crate::album::Source;
use crate::control::Progress;
use crate::open::Found;
use crate::tui::app::{Notice, Searching};
use crate::tui::finding::News;
use crate::tui::{App, Effect, Finding, Quest};

/// Takes the place of any search that is running.
pub fn begin(app: &mut App, quest: Quest, plays_first: bool) -> Vec<Effect> {
    app.why_empty = None;
    app.searching = Some(Searching {
        waiting: quest.files.iter().cloned().collect(),
        progress: Progress::default(),
        finds: 0,
        plays_first,
        cancel: quest.cancel.clone(),
    });
    vec![Effect::Search(quest)]
}

/// Searches the file of the cursor's tune.
pub fn deepen(app: &mut App) -> Vec<Effect> {
    if app.searching.is_some() {
        return Vec::new();
    }
    let Some(file) = app.file_to_deepen().cloned() else {
        let text = "This file has been searched already, or a profile describes it";
        app.notice = Some(Notice::Trouble(text.into()));
        return Vec::new();
    };
    app.notice = None;
    begin(app, Quest::deeper(file), false)
}

pub fn cancel(app: &mut App) {
    app.searching = None;
    app.why_empty = Some("The search was cancelled.".into());
    app.notice = Some(Notice::News("Search cancelled".into()));
}

pub fn receive(app: &mut App, Finding { cancel, news }: Finding) -> Vec<Effect> {
    let is_wanted = !cancel.is_cancelled();
    let Some(searching) = app.searching.as_mut().filter(|_| is_wanted) else {
        return Vec::new();
    };
    let had_tunes = app.library.keys().next().is_some();
    let plays_first = searching.plays_first;
    match news {
        News::Progress(progress) => {
            searching.progress = progress;
            return Vec::new();
        }
        News::Known(mut found) => {
            found.albums.retain(|album| !album.tunes.is_empty());
            app.report_all(&found);
            app.library.replace(found.albums);
            app.relist();
        }
        News::Searched(file, found) => {
            let tunes = found.albums.iter().flat_map(|album| &album.tunes);
            searching.finds += tunes.filter(|tune| tune.source == Source::Finder).count();
            searching.waiting.pop_front();
            searching.progress = Progress::default();
            let finds = searching.waiting.is_empty().then_some(searching.finds);
            take_in(app, &file, found);
            if let Some(finds) = finds {
                conclude(app, finds);
            }
        }
    }
    let first = app.library.first().filter(|_| !had_tunes);
    if let Some(key) = first {
        app.list.select(key);
    }
    let mut effects = vec![measure_list(app)];
    if let Some(key) = first.filter(|_| plays_first) {
        effects.extend(playback::play(app, key));
    }
    effects.extend(super::measure_subject(app));
    effects
}

/// The cursor, the sound and the editor stay with their tunes.
fn take_in(app: &mut App, file: &Path, mut found: Found) {
    found.albums.retain(|album| !album.tunes.is_empty());
    if app.library.is_one_of_several(file) {
        // By itself, it lacks the parts that the game's other files hold.
        found.warnings.clear();
    }
    if let Some(error) = found.errors.first() {
        app.why_empty = Some(format!("Nothing found. {error}"));
    }
    for cause in &found.notes {
        app.report(cause.to_string());
    }
    app.report_all(&found);
    if found.albums.is_empty() {
        return;
    }
    let (selected, place) = (app.list.selected(), app.list.place());
    let moves = app.library.revise(file, found.albums);
    let held = (app.current.iter_mut().map(|current| &mut current.key))
        .chain(app.naming.iter_mut().map(|(key, _)| key));
    for key in held {
        *key = moves.get(key).copied().unwrap_or(*key);
    }
    app.list = Default::default();
    app.relist();
    app.list.restore(place);
    if let Some(&key) = selected.and_then(|key| moves.get(&key)) {
        app.list.select(key);
    }
}

/// With no finds, the cause is showing already.
fn conclude(app: &mut App, finds: usize) {
    app.searching = None;
    let mut text = match finds {
        0 => return,
        1 => "The search found 1 sound".into(),
        _ => format!("The search found {finds} sounds"),
    };
    if matches!(app.notice, Some(Notice::Trouble(_))) {
        text += " (! shows warnings)";
    }
    app.notice = Some(Notice::News(text));
}
