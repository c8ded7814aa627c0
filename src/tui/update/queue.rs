//! Favourites, playlists, and taking albums out of the list.

use std::io;
use std::path::{Path, PathBuf};

use super::{browsing, lengths, typing};
use crate::files::m3u::{M3u, is_m3u};
use crate::tui::App;
use crate::tui::dialog::Question;
use crate::tui::jobs::{FileJob, OpenSource};
use crate::tui::library::entries_of;

/// Acts on the cursor's tune.
pub fn toggle_favourite(app: &mut App) {
    if let Some(tune) = app.list.selected() {
        app.order_job(FileJob::SetFavourite(tune.entry(), !app.is_favourite(tune)));
    }
}

pub fn open_favourites(app: &mut App) {
    if app.favourites.is_empty() {
        return app.refuse("There are no favourites yet: * makes the selected tune one");
    }
    browsing::open_source(app, OpenSource::Entries(app.favourites.clone()));
}

pub fn remove_album(app: &mut App) {
    if let Some(tune) = app.list.selected().cloned() {
        let first = app
            .list
            .tunes()
            .iter()
            .position(|listed| listed.shares_album(&tune));
        app.list.set_cursor(first.unwrap_or(0));
        app.library.remove_albums(|album| album.shares_album(&tune));
        app.announce(format!("{} is off the list", tune.album.title));
        lengths::refresh(app);
    }
}

/// Keeps the cursor's album alone, so that opening a file replaces the list again.
pub fn clear(app: &mut App) {
    if let Some(tune) = app.list.selected().cloned() {
        app.library
            .remove_albums(|album| !album.shares_album(&tune));
        app.is_queue = false;
        lengths::refresh(app);
    }
}

pub fn ask_file_name(app: &mut App) {
    if !app.list.tunes().is_empty() {
        typing::ask(app, Question::PlaylistFile(None), "playlist.m3u8");
    }
}

/// Saves the tunes that pass the filter.
pub fn save(app: &mut App, name: &str, replaces: bool) {
    let mut path = PathBuf::from(name);
    if let (Ok(rest), Ok(home)) = (path.strip_prefix("~"), etcetera::home_dir()) {
        path = home.join(rest);
    }
    if !is_m3u(&path) {
        path.add_extension("m3u8");
    }
    let list = M3u {
        entries: entries_of(app.list.tunes()),
        ..M3u::default()
    };
    app.order_job(FileJob::SavePlaylist {
        path,
        list,
        replaces,
    });
}

pub fn finish_saving(app: &mut App, path: &Path, saved: io::Result<()>) {
    let name = path.display().to_string();
    match saved {
        Ok(()) => app.announce(format!("Wrote {name}")),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            typing::ask(app, Question::PlaylistFile(Some(name.clone())), &name);
        }
        Err(error) => app.report(format!("Not saved: {name}: {error}")),
    }
}
