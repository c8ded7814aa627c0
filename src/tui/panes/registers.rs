//! Each chip's registers, and under them its voices in words if there is room.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span, Text};

use super::voices::Scene;
use crate::tui::chip::register_tables;

pub fn draw(scene: &Scene, frame: &mut Frame, area: Rect) {
    let theme = &scene.app.theme;
    let mut lines = Vec::new();
    for table in register_tables(scene.tune, &scene.trace.chips) {
        lines.push(Line::styled(table.heading, theme.heading));
        let rows = table.voices.into_iter().enumerate();
        lines.extend(rows.map(|(channel, row)| Line::styled(row, scene.style(channel))));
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
    lines.extend(scene.voices.iter().map(|voice| scene.summary(voice)));
    frame.render_widget(Text::from(lines), area);
}
