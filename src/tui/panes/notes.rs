//! What STIL and the profile say of the selected tune.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

use super::{clip, draw_scrolled, frame_titled, hint, wrap};
use crate::player::credits;
use crate::tui::App;
use crate::tui::layout::{Areas, Pane};

pub fn draw(app: &App, frame: &mut Frame, area: Rect) {
    if area.is_empty() {
        return;
    }
    let theme = &app.theme;
    let (title, keys) = match app.list.selected() {
        Some(tune) if app.focus == Pane::Notes => (
            format!("Notes · {}", tune.name),
            hint(theme, "↑ ↓", "scroll"),
        ),
        _ if last_line(app) > 0 => ("Notes".into(), hint(theme, "Tab Tab", "read")),
        _ => ("Notes".into(), Line::default()),
    };
    let block = frame_titled(theme, &clip(&title, usize::from(area.width) / 2)).title_bottom(keys);
    draw_scrolled(theme, frame, area, block, lines(app, area), app.notes_line);
}

/// The furthest that the notes scroll.
pub fn last_line(app: &App) -> usize {
    let area = Areas::of(app, app.size).notes;
    lines(app, area)
        .len()
        .saturating_sub(area.height.saturating_sub(2).into())
}

fn lines(app: &App, area: Rect) -> Vec<Line<'static>> {
    let width = area.width.saturating_sub(4).into();
    let mut lines = Vec::new();
    if let Some(tune) = app.list.selected() {
        if tune.unused {
            lines.extend(wrap(
                "The game has this tune, but never starts it.",
                width,
                app.theme.quiet,
            ));
        }
        for cover in &tune.documented.covers {
            lines.extend(wrap(&credits::based_on(cover), width, app.theme.accent));
        }
        for comment in credits::comments(&tune.documented) {
            lines.extend(wrap(comment, width, Style::new()));
        }
    }
    if lines.is_empty() {
        lines.push(Line::styled("None for this tune.", app.theme.quiet));
    }
    lines
}
