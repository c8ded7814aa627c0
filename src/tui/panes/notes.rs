//! What STIL says of the selected tune.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Padding, Paragraph, Wrap};

use super::frame_titled;
use crate::text::printable;
use crate::tui::App;

pub fn draw(app: &App, frame: &mut Frame, area: Rect) {
    let block = frame_titled(&app.theme, "Notes").padding(Padding::horizontal(1));
    frame.render_widget(paragraph(app).block(block), area);
}

fn paragraph(app: &App) -> Paragraph<'static> {
    let mut text = Text::default();
    if let Some(key) = app.list.selected() {
        let documented = &app.library.tune(key).documented;
        text.extend(documented.covers.iter().map(|cover| {
            let label = Span::styled("Covers ", app.theme.heading);
            Line::from(vec![label, printable(&cover.to_string()).into()])
        }));
        text.extend(documented.comments.iter().map(|comment| printable(comment)));
    }
    if text.lines.is_empty() {
        text.push_line(Line::styled("None for this tune.", app.theme.quiet));
    }
    Paragraph::new(text).wrap(Wrap { trim: true })
}
