//! Boxes over the other panes: the help, and the list of problems.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect, Size};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Clear, Padding, Paragraph, Wrap};

use super::frame_titled;
use crate::text::printable;
use crate::tui::App;
use crate::tui::app::Popup;
use crate::tui::keys::BINDINGS;

const WIDTH: u16 = 78;

pub fn draw(app: &App, frame: &mut Frame) {
    match app.popup {
        Some(Popup::Help) => help(app, frame),
        Some(Popup::Problems) => problems(app, frame),
        Some(Popup::Quit) => quit(app, frame),
        None => {}
    }
}

fn help(app: &App, frame: &mut Frame) {
    let columns = if frame.area().width >= WIDTH { 2 } else { 1 };
    let rows = BINDINGS.len().div_ceil(columns);
    let inner = open(app, frame, "Keys", Size::new(WIDTH, rows as u16 + 2));
    let areas = Layout::horizontal(vec![Fill(1); columns]).split(inner);
    for (bindings, area) in BINDINGS.chunks(rows).zip(areas.iter()) {
        let lines = bindings.iter().map(|binding| {
            let label = Span::styled(format!("{:<10}", binding.label), app.theme.accent.bold());
            Line::from(vec![label, binding.meaning.into()])
        });
        frame.render_widget(Text::from_iter(lines), *area);
    }
}

fn problems(app: &App, frame: &mut Frame) {
    let size = Size::new(WIDTH, frame.area().height.saturating_sub(4));
    let inner = open(app, frame, "Warnings and errors", size);
    let shown = app.problems.iter().take(inner.height.into());
    let mut text: Text = shown
        .map(|problem| format!("• {}", printable(problem)))
        .collect();
    if app.problems.is_empty() {
        text.push_line("None.");
    }
    frame.render_widget(Paragraph::new(text).wrap(Wrap { trim: true }), inner);
}

fn quit(app: &App, frame: &mut Frame) {
    let state = match app.exports.pending {
        0 => "The export has finished.",
        _ => "An export is running. Quit and cancel it?",
    };
    let inner = open(app, frame, "Quit?", Size::new(46, 4));
    let text = Text::from_iter([state, "y or q quits; any other key stays."]);
    frame.render_widget(text, inner);
}

/// Draws an empty box in the middle of the screen, and returns its inside.
fn open(app: &App, frame: &mut Frame, title: &str, size: Size) -> Rect {
    let area = frame
        .area()
        .centered(Length(size.width), Length(size.height));
    let block = frame_titled(&app.theme, title)
        .border_style(app.theme.accent)
        .title_bottom(Line::from(" Esc closes ").right_aligned())
        .padding(Padding::horizontal(1));
    let inner = block.inner(area);
    frame.render_widget(Clear, area);
    frame.render_widget(block, area);
    inner
}
