//! Changing what an album says of itself, and having the change saved.

use std::path::PathBuf;

use super::{lengths, typing};
use crate::files::saved::RenameError;
use crate::tui::App;
use crate::tui::app::Question;
use crate::tui::jobs::FileJob;
use crate::tui::library::TuneRef;

pub fn ask_name(app: &mut App) {
    if let Some(tune) = app.list.selected().cloned() {
        typing::ask(app, Question::TuneName(tune.clone()), &tune.name);
    }
}

pub fn rename(app: &mut App, tune: TuneRef, name: String) {
    if name != tune.name {
        app.order_job(FileJob::Rename(tune, name));
    }
}

/// The list shows a change only once it is safe.
pub fn finish(app: &mut App, tune: &TuneRef, name: String, saved: Result<PathBuf, RenameError>) {
    match saved {
        Ok(path) => {
            app.library.edit(
                |album| album.key == tune.album.key,
                |album| {
                    album
                        .tunes
                        .iter_mut()
                        .filter(|own| own.id == tune.id)
                        .for_each(|own| own.name.clone_from(&name));
                },
            );
            lengths::refresh(app);
            app.announce(format!("Saved in {}", path.display()));
        }
        Err(error) => app.report(format!("Not saved: {error}")),
    }
}
