//! Drawing: one file a pane.

pub(super) mod browser;
mod dots;
mod notes;
mod popups;
mod registers;
mod roll;
mod scopes;
mod status;
pub(super) mod transport;
mod tune;
mod tunes;
mod view;
mod voices;

use ratatui::Frame;
use ratatui::text::Span;
use ratatui::widgets::{Block, BorderType};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::app::SeekableStream;
use super::layout::Areas;
use super::trace::Trace;
use super::{App, Theme};
use crate::text::printable;
use voices::Scene;

pub fn draw(app: &App, frame: &mut Frame) {
    let areas = Areas::of(app, frame.area().as_size());
    tunes::draw(app, frame, areas.list);
    if let Some(key) = app.subject() {
        let at_rest = Trace::default();
        let scene = Scene::new(app, key, &at_rest);
        tune::draw(&scene, key, frame, areas.tune);
        view::draw(&scene, frame, areas.views);
    }
    notes::draw(app, frame, areas.notes);
    transport::draw(app, frame, &areas);
    status::draw_device(app, frame, areas.device);
    status::draw_hints(app, frame, areas.hints);
    browser::draw(app, frame, areas.hints);
    status::draw(app, frame, areas.status);
    popups::draw(app, frame);
}

fn frame_titled(theme: &Theme, title: &str) -> Block<'static> {
    // The title would take the border's dimness.
    let style = theme.strong.not_dim();
    Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(theme.quiet)
        .title(Span::styled(format!(" {title} "), style))
}

/// Outside text made printable, and cut with an ellipsis if it is wider than `width` cells.
fn clip(text: &str, width: usize) -> String {
    let text = printable(text);
    if text.width() <= width {
        return text;
    }
    let mut used = 1;
    let fitting = text.chars().take_while(|character| {
        used += character.width().unwrap_or(0);
        used <= width
    });
    fitting.chain((width > 0).then_some('…')).collect()
}

/// A line `width` cells long, thick for a share of it from 0 to 1.
fn bar(theme: &Theme, share: f64, width: usize) -> [Span<'static>; 2] {
    let thick = ((share * width as f64).round() as usize).min(width);
    [
        Span::styled("━".repeat(thick), theme.accent),
        Span::styled("─".repeat(width - thick), theme.quiet),
    ]
}

fn symbol(transport: SeekableStream) -> &'static str {
    match transport {
        SeekableStream::Playing => "▶",
        SeekableStream::Paused => "‖",
        SeekableStream::Stopped => "■",
    }
}
