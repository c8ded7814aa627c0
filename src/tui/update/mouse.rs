//! Clicks and the wheel.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Margin, Position};

use super::{act, playback, scroll_notes};
use crate::tui::App;
use crate::tui::keys::{KeyAction, KeyMode};
use crate::tui::layout::Areas;
use crate::tui::panes::transport;

/// The browser's rows for a notch of the wheel.
const BROWSER_WHEEL: isize = 3;

pub fn handle(app: &mut App, mouse: MouseEvent) {
    let (areas, at) = (
        Areas::of(app, app.size),
        Position::new(mouse.column, mouse.row),
    );
    let notches = match mouse.kind {
        MouseEventKind::ScrollUp => -1,
        MouseEventKind::ScrollDown => 1,
        MouseEventKind::Down(button) => return click(app, &areas, at, button),
        _ => return,
    };
    match app.mode() {
        KeyMode::Browser | KeyMode::Search => app.browser.move_by(notches * BROWSER_WHEEL),
        KeyMode::List if areas.notes.contains(at) => scroll_notes(app, notches),
        _ => act(app, KeyAction::Move(notches)),
    }
}

fn click(app: &mut App, areas: &Areas, at: Position, button: MouseButton) {
    let list_rows = areas.list.inner(Margin::new(1, 1));
    match app.mode() {
        KeyMode::Prompt | KeyMode::Game => {}
        KeyMode::Reader | KeyMode::Menu | KeyMode::Confirm => act(app, KeyAction::Close),
        _ if areas.transport.contains(at) => {
            if let Some(offset) = transport::offset_to(app, areas, at) {
                act(app, KeyAction::Seek(offset));
            }
        }
        KeyMode::Browser | KeyMode::Search => click_browser(app, areas, at, button),
        _ if button != MouseButton::Left => {}
        _ if list_rows.contains(at) => {
            if let Some(was_selected) = app.list.click((at.y - list_rows.y).into()) {
                app.filter.is_typing = false;
                if was_selected || app.order.follows_cursor {
                    playback::play_selected(app);
                }
            }
        }
        _ if areas.pitch.contains(at) => act(app, KeyAction::SwitchStandard),
        _ if areas.views.iter().any(|view| view.contains(at)) => act(app, KeyAction::NextView),
        _ => {}
    }
}

/// A click picks a row, and a click on the picked row opens it. The other buttons mark.
fn click_browser(app: &mut App, areas: &Areas, at: Position, button: MouseButton) {
    let rows = areas.browser_rows();
    let row = app.browser.top + usize::from(at.y.saturating_sub(rows.y));
    if !rows.contains(at) || row >= app.browser.count() {
        return;
    }
    let was_picked = std::mem::replace(&mut app.browser.cursor, row) == row;
    match button {
        MouseButton::Left if was_picked => act(app, KeyAction::Accept),
        MouseButton::Left => {}
        MouseButton::Right | MouseButton::Middle => act(app, KeyAction::Mark),
    }
}
