//! Clicks and the wheel.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Margin, Position};

use super::{act, playback};
use crate::player::Command;
use crate::tui::keys::Action;
use crate::tui::layout::Areas;
use crate::tui::panes::transport;
use crate::tui::{App, Effect};

pub fn handle(app: &mut App, mouse: MouseEvent) -> Vec<Effect> {
    let clicked = mouse.kind == MouseEventKind::Down(MouseButton::Left);
    match mouse.kind {
        _ if app.popup.is_some() && clicked => act(app, Action::Close),
        _ if app.popup.is_some() => Vec::new(),
        _ if clicked => click(app, Position::new(mouse.column, mouse.row)),
        MouseEventKind::ScrollUp => act(app, Action::Move(-1)),
        MouseEventKind::ScrollDown => act(app, Action::Move(1)),
        _ => Vec::new(),
    }
}

fn click(app: &mut App, at: Position) -> Vec<Effect> {
    let areas = Areas::of(app, app.size);
    let rows = areas.list.inner(Margin::new(1, 1));
    if rows.contains(at) {
        return pick(app, (at.y - rows.y).into());
    }
    if areas.views.iter().any(|view| view.contains(at)) {
        return act(app, Action::NextView);
    }
    let seek = transport::offset_to(app, &areas, at).map(Command::SeekBy);
    Vec::from_iter(seek.map(Effect::Player))
}

/// A second click plays.
fn pick(app: &mut App, line: usize) -> Vec<Effect> {
    let Some(key) = app.list.tune_on_line(line) else {
        return Vec::new();
    };
    let again = app.list.selected() == Some(key);
    app.list.click(key);
    app.filter.typing = false;
    if again || app.audition {
        return playback::play_selected(app);
    }
    Vec::new()
}
