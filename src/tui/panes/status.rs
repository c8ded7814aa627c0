//! The foot of the screen: the latest news, and the main keys.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Paragraph, Wrap};

use super::clip;
use crate::control::Progress;
use crate::text::printable;
use crate::tui::App;
use crate::tui::app::{Notice, Searching};
use crate::tui::editor::Editor;
use crate::tui::keys::BINDINGS;

const MOST_LINES: u16 = 4;
/// Of the file that is being searched.
const LONGEST_NAME: usize = 24;

pub fn draw(app: &App, frame: &mut Frame, area: Rect) {
    let Some(line) = message(app) else {
        return;
    };
    // A long path is shown whole: over the hints first, and then over the panes.
    let lines = match line.width() / usize::from(area.width.saturating_sub(1).max(1)) {
        0 => 1,
        full => (full + 2).min(MOST_LINES.into()) as u16,
    };
    let top = area.y.min(frame.area().height.saturating_sub(lines));
    let area = Rect::new(0, top, area.width, lines).intersection(frame.area());
    frame.render_widget(Clear, area);
    let inset = Rect { x: 1, ..area }.intersection(area);
    frame.render_widget(Paragraph::new(line).wrap(Wrap { trim: true }), inset);
}

fn message(app: &App) -> Option<Line<'static>> {
    if let Some((_, editor)) = &app.naming {
        return Some(naming(app, editor));
    }
    if app.filter.typing {
        return Some(Line::from(vec![
            Span::styled(
                format!("/{}▏", printable(&app.filter.text)),
                app.theme.strong,
            ),
            Span::styled("  Enter plays · Tab keeps · Esc clears", app.theme.quiet),
        ]));
    }
    if let Some(waiting) = app.exports.pending.checked_sub(1) {
        let mut text = format!("Exporting… {:.0}%", app.exports.progress * 100.0);
        if waiting > 0 {
            text += &format!(", with {waiting} more to come");
        }
        return Some(Line::styled(text, app.theme.accent));
    }
    let notice = app.notice.as_ref().map(|notice| match notice {
        Notice::News(text) => Span::styled(printable(text), app.theme.good),
        Notice::Trouble(text) => Span::styled(printable(text), app.theme.trouble),
    });
    if let Some(searching) = &app.searching {
        return Some(Line::from_iter(
            search(app, searching).into_iter().chain(notice),
        ));
    }
    let offer = || {
        Line::from(vec![
            Span::styled("s", app.theme.accent.bold()),
            Span::styled(
                " searches for tunes that the header leaves out",
                app.theme.quiet,
            ),
        ])
    };
    (notice.map(Line::from)).or_else(|| app.file_to_deepen().map(|_| offer()))
}

fn naming(app: &App, editor: &Editor) -> Line<'static> {
    let style = if editor.is_selected {
        app.theme.chosen
    } else {
        app.theme.strong
    };
    Line::from(vec![
        Span::styled("Name: ", app.theme.heading),
        Span::styled(printable(&editor.before), style),
        Span::styled(format!("▏{}", printable(&editor.after)), app.theme.strong),
        Span::styled("  Enter saves · Esc cancels", app.theme.quiet),
    ])
}

fn search(app: &App, searching: &Searching) -> [Span<'static>; 2] {
    let file = searching.waiting.front().and_then(|file| file.file_name());
    let file = clip(&file.unwrap_or_default().to_string_lossy(), LONGEST_NAME);
    let Progress {
        done,
        total,
        items: sounds,
    } = searching.progress;
    let mut text = format!("Searching {file}…");
    if let Some(percent) = (100 * done).checked_div(total) {
        text += &format!(" {percent}%, {sounds} found");
    }
    if let more @ 1.. = searching.waiting.len().saturating_sub(1) {
        text += &format!(" · {more} to come");
    }
    [
        Span::styled(text, app.theme.accent),
        Span::styled("  Esc cancels  ", app.theme.quiet),
    ]
}

pub fn draw_device(app: &App, frame: &mut Frame, area: Rect) {
    if let Some(cause) = app.device_error {
        let text = format!(" Silent: {cause}. Browsing and export still work.");
        frame.render_widget(Line::styled(text, app.theme.strong), area);
    }
}

pub fn draw_hints(app: &App, frame: &mut Frame, area: Rect) {
    let mut hints: Vec<_> = (BINDINGS.iter())
        .filter_map(|binding| {
            Some([
                Span::styled(format!(" {}", binding.label), app.theme.accent.bold()),
                Span::styled(format!(" {} ", binding.hint?), app.theme.quiet),
            ])
        })
        .collect();
    // Help and quit come last and matter most.
    while hints.iter().flatten().map(Span::width).sum::<usize>() > area.width.into() {
        hints.remove(0);
    }
    frame.render_widget(Line::from_iter(hints.into_iter().flatten()), area);
}
