//! Opening inputs behind the list, and taking in their tunes as they come.

use std::mem::take;
use std::path::{Path, PathBuf};

use super::{lengths, playback};
use crate::album::Source;
use crate::control::Control;
use crate::files::queue::OpenQueue;
use crate::open::Found;
use crate::player::PlayerCommand;
use crate::text::counted;
use crate::tui::jobs::{FileJob, JobId, JobReport, OpenSource, RunningJob};
use crate::tui::library::TuneRef;
use crate::tui::notice::Notice;
use crate::tui::opening::{Arrival, ListChange, Opening};
use crate::tui::{App, UiEffect};

pub fn begin(
    app: &mut App,
    source: OpenSource,
    list_change: ListChange,
    on_arrival: Option<Arrival>,
) {
    let all = app.shows_all;
    let opening = order(app, |control| FileJob::Open {
        source,
        all,
        control,
    });
    app.openings.push(Opening {
        list_change,
        on_arrival,
        ..opening
    });
}

/// Searches the file of the cursor's tune.
pub fn search_file(app: &mut App) {
    let file = app
        .list
        .selected()
        .and_then(|tune| app.library.unsearched_file(tune));
    let Some(file) = file.cloned() else {
        return app.refuse("This file has been searched already, or a profile describes it");
    };
    if !app
        .openings
        .iter()
        .any(|opening| opening.waiting.contains(&file))
    {
        begin_search(app, file.clone(), |control| {
            FileJob::SearchFile(file, control)
        });
    }
}

/// Starts a job that searches one open file.
pub fn begin_search(app: &mut App, file: PathBuf, job: impl FnOnce(Control) -> FileJob) {
    let opening = order(app, job);
    app.openings.push(Opening {
        waiting: [file].into(),
        ..opening
    });
}

fn order(app: &mut App, job: impl FnOnce(Control) -> FileJob) -> Opening {
    (app.notice, app.why_empty) = (None, None);
    let control = Control::default();
    let job = job(control.clone());
    Opening {
        is_of_moment: matches!(job, FileJob::SearchMoment { .. }),
        job: RunningJob::new(app.order_job(job), control),
        list_change: ListChange::Append,
        overtaken_by: None,
        on_arrival: None,
        waiting: Default::default(),
        finds: 0,
        missed_edits: Vec::new(),
    }
}

pub fn cancel(app: &mut App) {
    app.openings.clear();
    app.moment_to_search = None;
    app.why_empty = Some("The search was cancelled.".into());
    app.announce("Search cancelled");
}

pub fn receive(app: &mut App, id: JobId, report: JobReport) {
    let Some(place) = app.openings.iter().position(|opening| opening.job.id == id) else {
        return;
    };
    let mut opening = app.openings.remove(place);
    let is_done = match report {
        JobReport::Progress(progress) => {
            opening.job.progress = progress;
            false
        }
        JobReport::WillSearch(files) => {
            app.last_program = files.first().cloned();
            opening.waiting = files.into();
            leave_browser(app, &opening);
            false
        }
        JobReport::Opened(queue) => {
            take_opened(app, &mut opening, queue);
            opening.waiting.is_empty()
        }
        JobReport::Searched(file, found) => {
            take_searched(app, &mut opening, &file, found);
            opening.waiting.is_empty()
        }
        JobReport::MomentSearched(kept) => {
            match kept {
                Ok(0) => app.announce("The search found nothing new at that moment"),
                Ok(count) => {
                    app.announce(format!("Found and saved {}", counted(count, "new sound")))
                }
                Err(error) => app.report(format!("No finds were kept: {error}")),
            }
            return;
        }
        JobReport::Revised(file, found) => {
            take_searched(app, &mut opening, &file, found);
            false
        }
        _ => false,
    };
    if is_done {
        conclude(app, &opening);
    } else {
        app.openings.insert(place.min(app.openings.len()), opening);
    }
}

fn leave_browser(app: &mut App, opening: &Opening) {
    if matches!(opening.on_arrival, Some(Arrival::Play)) {
        app.browser.is_visible = false;
    }
}

/// Inputs that hold nothing, and never will, leave the list as it is.
fn take_opened(app: &mut App, opening: &mut Opening, mut queue: OpenQueue) {
    let is_empty = queue
        .found
        .albums
        .iter()
        .all(|album| album.tunes.is_empty());
    if is_empty && opening.waiting.is_empty() {
        app.refuse("There are no tunes here to open");
        app.why_empty = Some("Nothing could be opened. o opens a file.".into());
        return app.report_opening(&queue.found);
    }
    leave_browser(app, opening);
    let problems = Found {
        errors: take(&mut queue.found.errors),
        warnings: take(&mut queue.found.warnings),
        ..Found::default()
    };
    let first = match opening.list_change {
        ListChange::Append => add_in_order(app, opening, queue),
        ListChange::Replace => {
            // What was opened earlier would land in the new list.
            app.openings
                .retain(|other| other.job.id.0 > opening.job.id.0);
            app.filter = Default::default();
            app.library.replace(queue)
        }
    };
    arrive(app, opening, first);
    app.report_opening(&problems);
}

/// Albums stand in the order in which they were asked for, whichever opens first.
fn add_in_order(app: &mut App, opening: &Opening, queue: OpenQueue) -> Option<TuneRef> {
    let first = app.library.add(queue, opening.overtaken_by)?;
    for other in &mut app.openings {
        if other.job.id.0 < opening.job.id.0 && other.overtaken_by == opening.overtaken_by {
            other.overtaken_by = Some(first.key);
        }
    }
    Some(first)
}

/// The cursor, the sound and the editor stay with their tunes.
fn take_searched(app: &mut App, opening: &mut Opening, file: &Path, mut found: Found) {
    found.albums.retain(|album| !album.tunes.is_empty());
    let tunes = found.albums.iter().flat_map(|album| &album.tunes);
    opening.finds += tunes.filter(|tune| tune.source == Source::Finder).count();
    opening.waiting.pop_front();
    opening.job.progress = Default::default();
    if app.library.is_one_of_several(file) {
        // By itself, it lacks the parts that the game's other files hold.
        found.warnings.clear();
    }
    if let Some(error) = found.errors.first() {
        app.why_empty = Some(format!(
            "Nothing found. {error}. t lets you play the game to its music."
        ));
    }
    if !found.albums.is_empty() {
        let first = app.library.revise(file, take(&mut found.albums));
        arrive(app, opening, first);
    }
    app.report_all(found.notes.iter().map(ToString::to_string));
    app.report_opening(&found);
}

/// Lists what has come, and does with its first tune what the opening was for.
fn arrive(app: &mut App, opening: &mut Opening, first: Option<TuneRef>) {
    for (game, edit) in &opening.missed_edits {
        app.library.edit(game, edit);
    }
    let first = first.and_then(|first| app.library.find(first.key).cloned());
    app.relist();
    match (opening.on_arrival.take(), first) {
        (Some(Arrival::Select), Some(first)) => app.list.select(first.key),
        (Some(Arrival::Play), first @ Some(_)) => playback::choose(app, first),
        (Some(Arrival::Announce), Some(first)) => {
            let albums = counted(app.library.album_count(), "album");
            app.announce(format!(
                "Added {}: the queue has {albums}",
                first.album.title
            ));
            if app.current.is_none() && app.library.tunes()[0].shares_album(&first) {
                app.list.select(first.key);
            }
        }
        (Some(Arrival::Resume(point)), _) if app.current.is_none() => {
            let mut tunes = app.library.tunes().iter();
            match tunes
                .find(|tune| point.tune.picks(&tune.album.files, &tune.id))
                .cloned()
            {
                None => opening.on_arrival = Some(Arrival::Resume(point)),
                tune => {
                    playback::choose(app, tune);
                    let offset = point.time - app.preferences.start;
                    app.effects
                        .push(UiEffect::Player(PlayerCommand::SeekBy(offset)));
                }
            }
        }
        (waiting, _) => opening.on_arrival = waiting,
    }
    lengths::measure_list(app);
    lengths::measure_subject(app);
}

/// With no finds, the cause is showing already.
fn conclude(app: &mut App, opening: &Opening) {
    if opening.finds > 0 {
        let has_trouble = matches!(app.notice, Some(Notice::Trouble(_)));
        let pointer = if has_trouble {
            " (! shows warnings)"
        } else {
            ""
        };
        app.announce(format!(
            "The search found {}{pointer}",
            counted(opening.finds, "sound")
        ));
    }
}
