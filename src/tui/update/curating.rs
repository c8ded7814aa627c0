//! Changing what an album says of itself, and having the change saved.

use std::path::PathBuf;

use super::{lengths, opening, typing};
use crate::album::{Album, AlbumEdit, Kind};
use crate::files::saved::SaveError;
use crate::tui::App;
use crate::tui::dialog::Question;
use crate::tui::jobs::{FileJob, OpenSource};
use crate::tui::library::{TuneRef, entries_of};
use crate::tui::opening::ListChange;

/// Opens a prompt on a text of the cursor's tune.
pub fn ask(app: &mut App, question: fn(TuneRef) -> Question, text: fn(&TuneRef) -> &str) {
    if let Some(tune) = app.list.selected().cloned() {
        typing::ask(app, question(tune.clone()), text(&tune));
    }
}

/// Has a change saved, unless it would change nothing.
pub fn save(app: &mut App, tune: &TuneRef, edit: AlbumEdit) {
    let mut edited = Album::clone(&tune.album);
    edited.edit(&edit);
    if edited != *tune.album {
        app.order_job(FileJob::Edit(tune.album.clone(), edit));
    }
}

fn edit_selected(app: &mut App, edit: impl FnOnce(&App, &TuneRef) -> AlbumEdit) {
    if let Some(tune) = app.list.selected().cloned() {
        save(app, &tune, edit(app, &tune));
    }
}

pub fn toggle_hidden(app: &mut App) {
    edit_selected(app, |_, tune| AlbumEdit::Hidden {
        id: tune.id.clone(),
        is_hidden: !tune.hidden,
    });
}

pub fn change_kind(app: &mut App) {
    edit_selected(app, |_, tune| AlbumEdit::Kind {
        id: tune.id.clone(),
        kind: match tune.kind {
            Kind::Music => Kind::Effect,
            Kind::Effect => Kind::Anthem,
            Kind::Anthem => Kind::Music,
        },
    });
}

pub fn change_clock(app: &mut App) {
    edit_selected(app, |_, tune| AlbumEdit::Clock(tune.standard.other()));
}

/// Has the cursor's tune change places with its neighbour in the list, within their part.
pub fn move_tune(app: &mut App, rows: isize) {
    let Some(tune) = app.list.selected().cloned() else {
        return;
    };
    let neighbour = app
        .list
        .cursor()
        .checked_add_signed(rows)
        .and_then(|index| app.list.tunes().get(index));
    match neighbour.filter(|other| other.shares_album(&tune) && other.part == tune.part) {
        _ if tune.is_picked => {
            app.refuse("This tune was picked by a playlist. Open its whole album to move it")
        }
        None => app.refuse("A tune moves only within its part"),
        Some(other) => {
            let mut ids: Vec<_> = tune
                .album
                .tunes
                .iter()
                .map(|tune| tune.id.clone())
                .collect();
            ids.swap(tune.index, other.index);
            save(app, &tune, AlbumEdit::Order(ids));
        }
    }
}

/// Opens the list's files again, with or without what is usually left out.
pub fn toggle_all(app: &mut App) {
    if app.library.tunes().is_empty() || !app.openings.is_empty() {
        return;
    }
    app.shows_all ^= true;
    let source = OpenSource::Entries(entries_of(app.library.tunes()));
    opening::begin(app, source, ListChange::Replace, None);
}

/// The list shows a change only once it is safe.
pub fn finish(app: &mut App, album: &Album, edit: AlbumEdit, saved: Result<PathBuf, SaveError>) {
    let path = match saved {
        Ok(path) => path,
        Err(error) => return app.report(format!("Not saved: {error}")),
    };
    app.library.edit(&album.key, &edit);
    lengths::refresh(app);
    app.announce(match &edit {
        AlbumEdit::Hidden {
            is_hidden: true, ..
        } => "Hidden from lists and exports. x shows it again, and later X lists it".into(),
        AlbumEdit::Kind { kind, .. } => format!("Saved: its kind is now {kind}"),
        AlbumEdit::Clock(standard) => format!("Saved: the album was written for {standard}"),
        _ => format!("Saved in {}", path.display()),
    });
    if matches!(edit, AlbumEdit::Clock(_)) {
        super::hardware::render(app);
    }
    // A search that is running may have read the profile before this.
    for opening in &mut app.openings {
        opening.missed_edits.push((album.key.clone(), edit.clone()));
    }
}
