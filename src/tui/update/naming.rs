//! Typing a tune's new name, and having it saved.

use std::path::PathBuf;
use std::sync::Arc;

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use crate::files::saved::RenameError;
use crate::tui::app::{Notice, Pane};
use crate::tui::editor::Editor;
use crate::tui::{App, Effect, Renaming};

pub fn begin(app: &mut App) {
    let Some(key) = app.list.selected() else {
        return;
    };
    (app.focus, app.popup) = (Pane::List, None);
    app.naming = Some((key, Editor::new(&app.library.tune(key).name)));
}

/// The editor takes every key but Ctrl-C. An empty name changes nothing.
pub fn type_key(app: &mut App, key: KeyEvent) -> Vec<Effect> {
    let Some((tune, editor)) = &mut app.naming else {
        return Vec::new();
    };
    match key.code {
        _ if key.kind == KeyEventKind::Release => {}
        KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => return vec![Effect::Quit],
        KeyCode::Esc => app.naming = None,
        KeyCode::Enter => {
            let (key, name) = (*tune, editor.text().trim().to_owned());
            app.naming = None;
            if !name.is_empty() && name != app.library.tune(key).name {
                return vec![Effect::Rename(Renaming {
                    album: Arc::clone(app.library.album(key)),
                    tune: key.tune,
                    name,
                })];
            }
        }
        _ => editor.press(key),
    }
    Vec::new()
}

/// The list shows a name only once it is safe.
pub fn finish(app: &mut App, renaming: Renaming, outcome: Result<PathBuf, RenameError>) {
    match outcome {
        Ok(path) => {
            app.library.rename(renaming);
            let place = app.list.place();
            app.relist();
            app.list.restore(place);
            app.notice = Some(Notice::News(format!("Saved in {}", path.display())));
        }
        Err(error) => app.report(format!("Not renamed: {error}")),
    }
}
