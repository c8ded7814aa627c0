//! Moving about folders, searching them, and opening what is chosen.

use std::path::{Path, PathBuf};

use super::opening;
use crate::control::Control;
use crate::tui::App;
use crate::tui::jobs::{FileJob, JobId, JobReport, OpenSource, RunningJob};
use crate::tui::opening::{Arrival, ListChange};

/// Opens the browser where it was.
pub fn show(app: &mut App) {
    app.browser.is_visible = true;
    if app.browser.folder.is_none() && app.browser.search.is_none() {
        list(app, folder(app));
    }
}

/// The browser's folder, or else its home, or else the one with the selected tune's file.
fn folder(app: &App) -> PathBuf {
    let beside = || app.list.selected()?.album.files.first()?.parent();
    let own = app
        .browser
        .folder
        .as_deref()
        .or(app.browser.home.as_deref());
    own.or_else(beside).unwrap_or(Path::new(".")).into()
}

fn list(app: &mut App, folder: PathBuf) {
    app.notice = None;
    app.browser.awaited = Some(app.order_job(FileJob::ListFolder(folder)));
}

pub fn search(app: &mut App) {
    let control = Control::default();
    let id = app.order_job(FileJob::Index {
        folder: folder(app),
        wants_hvsc: !app.browser.is_visible,
        control: control.clone(),
    });
    app.notice = None;
    app.browser.begin_search(RunningJob::new(id, control));
}

fn selected_folder(app: &App) -> Option<PathBuf> {
    let browser = &app.browser;
    browser
        .row(browser.cursor)
        .filter(|entry| entry.is_folder)?;
    browser.path(browser.cursor)
}

pub fn descend(app: &mut App) {
    if let Some(folder) = selected_folder(app) {
        list(app, folder);
    }
}

pub fn climb(app: &mut App) {
    if let Some(parent) = app.browser.folder.as_deref().and_then(Path::parent) {
        list(app, parent.into());
    }
}

/// Enters the cursor's folder, or opens files.
pub fn choose(app: &mut App) {
    match selected_folder(app) {
        Some(folder) => list(app, folder),
        None => {
            let paths = app.browser.take_choice();
            open(app, paths);
        }
    }
}

pub fn open(app: &mut App, paths: Vec<PathBuf>) {
    match paths.is_empty() {
        true => app.refuse("No files are listed here"),
        false => open_source(app, OpenSource::Paths(paths)),
    }
}

/// Opens inputs and plays the first. A list that was put together by hand is added to, and never lost.
pub fn open_source(app: &mut App, source: OpenSource) {
    let list_change = if app.is_queue {
        ListChange::Append
    } else {
        ListChange::Replace
    };
    opening::begin(app, source, list_change, Some(Arrival::Play));
}

pub fn enqueue_choice(app: &mut App) {
    if app.browser.marked.is_empty() && app.browser.is_on_parent() {
        return;
    }
    let paths = app.browser.take_choice();
    enqueue(app, paths);
    app.browser.move_by(1);
}

pub fn enqueue(app: &mut App, paths: Vec<PathBuf>) {
    if paths.is_empty() {
        return app.refuse("No files are listed here");
    }
    app.is_queue = true;
    opening::begin(
        app,
        OpenSource::Paths(paths),
        ListChange::Append,
        Some(Arrival::Announce),
    );
}

pub fn close(app: &mut App) {
    let is_leaving = app
        .browser
        .search
        .take()
        .is_none_or(|search| search.is_from_list);
    if is_leaving {
        // What was chosen to be played and has not come is given up.
        app.openings
            .retain(|opening| !matches!(opening.on_arrival, Some(Arrival::Play)));
        app.browser.awaited = None;
        // With nothing open, there is nothing to go back to.
        app.browser.is_visible = app.library.tunes().is_empty() && app.openings.is_empty();
    }
    app.browser.move_by(0);
    if app.browser.is_visible {
        show(app);
    }
}

pub fn receive(app: &mut App, id: JobId, report: JobReport) {
    let browser = &mut app.browser;
    let search = browser.search.as_mut();
    let indexing = search
        .map(|search| &mut search.indexing)
        .filter(|job| job.as_ref().is_some_and(|job| job.id == id));
    match (report, indexing) {
        (JobReport::Listed(folder, entries), _) if browser.awaited == Some(id) => {
            browser.awaited = None;
            match entries {
                Ok(entries) => browser.enter(folder, entries),
                Err(error) => {
                    if browser.folder.is_none() {
                        // From here there is still a way up.
                        browser.enter(folder.clone(), Vec::new());
                    }
                    app.report(format!("{}: {error}", folder.display()));
                }
            }
        }
        (JobReport::Progress(progress), Some(Some(job))) => job.progress = progress,
        (JobReport::IndexBegun(root), Some(_)) => browser.reuse_index(&root),
        (JobReport::Indexed(index), Some(job)) => {
            *job = None;
            browser.use_index(index);
        }
        _ => {}
    }
}
