//! Typing a filter, and keeping the list in step with it.

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use crate::tui::App;
use crate::tui::app::Pane;
use crate::tui::filter::Filter;

pub fn change(app: &mut App, edit: impl FnOnce(&mut Filter)) {
    edit(&mut app.filter);
    app.focus = Pane::List;
    app.popup = None;
    app.relist();
}

/// Says whether the filter took the key. Enter and the arrows keep their usual meaning.
pub fn type_key(app: &mut App, key: KeyEvent) -> bool {
    let is_command = key.modifiers == KeyModifiers::CONTROL;
    if !app.filter.typing || key.kind == KeyEventKind::Release || is_command {
        return false;
    }
    match key.code {
        KeyCode::Char(letter) => change(app, |filter| filter.text.push(letter)),
        KeyCode::Backspace => change(app, |filter| filter.typing = filter.text.pop().is_some()),
        KeyCode::Esc => change(app, |filter| {
            *filter = Filter {
                kind: filter.kind,
                ..Filter::default()
            }
        }),
        KeyCode::Tab => app.filter.typing = false,
        KeyCode::Enter => {
            app.filter.typing = false;
            return false;
        }
        _ => return false,
    }
    true
}
