//! Each chip's registers, and under them its voices in words if there is room.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span, Text};

use super::voices::ViewContext;
use crate::tui::chip::register_tables;

pub fn draw(view: &ViewContext, frame: &mut Frame, area: Rect) {
    let theme = &view.app.theme;
    let mut lines = Vec::new();
    for (chip, table) in register_tables(view.tune, &view.history.chips)
        .into_iter()
        .enumerate()
    {
        lines.push(Line::styled(table.heading, theme.heading));
        let rows = table.voices.into_iter().enumerate();
        lines.extend(rows.map(|(channel, row)| Line::styled(row, view.style(chip, channel))));
        lines.push(Line::from_iter(table.shared.into_iter().flat_map(
            |(name, value)| {
                [
                    Span::styled(name, theme.quiet),
                    Span::raw(format!(" {value}  ")),
                ]
            },
        )));
    }
    lines.push(Line::default());
    lines.extend(view.voices.iter().map(|voice| view.summary(voice)));
    frame.render_widget(Text::from(lines), area);
}
