//! Drawing: one file a pane.

mod banner;
mod browser;
mod dots;
mod game;
mod lettering;
pub(super) mod notes;
pub(super) mod picture;
mod pitch;
pub(super) mod popups;
mod registers;
mod roll;
mod scopes;
mod spectrum;
pub(super) mod status;
pub(super) mod transport;
mod tuner;
mod tunes;
mod view;
mod voices;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, BorderType, Padding};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::editor::LineEditor;
use super::history::SoundHistory;
use super::layout::Areas;
use super::subject::PlayState;
use super::{App, Theme};
use crate::text::printable;
use voices::ViewContext;

/// Draws the whole screen.
pub fn draw(app: &App, frame: &mut Frame) {
    match &app.game {
        Some(game) => game::draw(app, game, frame),
        None => draw_panes(app, frame),
    }
    popups::draw(app, frame);
    let Style { fg, bg, .. } = app.theme.base;
    for cell in &mut frame.buffer_mut().content {
        for (colour, base) in [(&mut cell.fg, fg), (&mut cell.bg, bg)] {
            if *colour == Color::Reset {
                *colour = base.unwrap_or_default();
            }
        }
    }
}

fn draw_panes(app: &App, frame: &mut Frame) {
    let areas = Areas::of(app, frame.area().as_size());
    if app.browser.is_visible {
        browser::draw(app, frame, areas.body);
    } else {
        tunes::draw(app, frame, areas.list);
        notes::draw(app, frame, areas.notes);
        banner::draw(app, frame, areas.banner);
        picture::draw_title(app, frame, areas.picture);
        if let Some(tune) = app.subject() {
            pitch::draw(app, tune, frame, &areas);
            view::draw(
                &ViewContext::new(app, tune, &SoundHistory::default()),
                frame,
                areas.views,
            );
        }
    }
    transport::draw(app, frame, &areas);
    status::draw(app, frame, &areas);
}

fn plain_frame(theme: &Theme) -> Block<'static> {
    Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(theme.border)
}

fn frame_titled(theme: &Theme, title: &str) -> Block<'static> {
    // The title would take the border's dimness.
    plain_frame(theme).title(Span::styled(format!(" {title} "), theme.strong.not_dim()))
}

/// Draws lines in a frame from the `first` on, and says at its foot if there are more.
fn draw_scrolled(
    theme: &Theme,
    frame: &mut Frame,
    area: Rect,
    block: Block,
    lines: Vec<Line>,
    first: usize,
) {
    let mut block = block.padding(Padding::horizontal(1));
    let inner = block.inner(area);
    let first = first.min(lines.len().saturating_sub(inner.height.into()));
    let below = lines
        .len()
        .saturating_sub(first + usize::from(inner.height));
    if first > 0 {
        block = block.title(Line::styled(format!(" ↑ {first} more "), theme.key()).right_aligned());
    }
    if below > 0 {
        block = block
            .title_bottom(Line::styled(format!(" ↓ {below} more "), theme.key()).right_aligned());
    }
    frame.render_widget(block, area);
    frame.render_widget(Text::from_iter(lines.into_iter().skip(first)), inner);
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

/// As [`clip`], and filled up with spaces.
fn fit(text: &str, width: usize) -> String {
    let text = clip(text, width);
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// Splits off as much of a text as fits a width, at a space if there is one.
fn break_line(text: &str, width: usize) -> (&str, &str) {
    let mut used = 0;
    let overflow = text.char_indices().find(|&(at, character)| {
        used += character.width().unwrap_or(0);
        used > width && at > 0
    });
    let at = match overflow {
        None => text.len(),
        Some((at, ' ')) => at,
        Some((at, _)) => text[..at]
            .rfind(' ')
            .filter(|&space| space > 0)
            .unwrap_or(at),
    };
    (&text[..at], text[at..].trim_start())
}

/// Outside text made printable, in lines of a width.
fn wrap(text: &str, width: usize, style: Style) -> Vec<Line<'static>> {
    let text = printable(text);
    let (mut lines, mut rest) = (Vec::new(), text.as_str());
    while !rest.is_empty() {
        let line;
        (line, rest) = break_line(rest, width);
        lines.push(Line::styled(line.to_owned(), style));
    }
    lines
}

/// A key and what it does.
fn hint(theme: &Theme, key: &str, meaning: &str) -> Line<'static> {
    Span::styled(format!(" {key}"), theme.key()) + Span::styled(format!(" {meaning} "), theme.quiet)
}

/// A switch between two words, with its knob at the one that is on.
fn switch(theme: &Theme, sides: [&str; 2], on: usize, style: Style) -> [Span<'static>; 3] {
    let side = |side: usize| {
        Span::styled(
            sides[side].to_owned(),
            if side == on {
                style.bold().not_dim()
            } else {
                theme.quiet
            },
        )
    };
    [
        side(0),
        Span::styled([" ●━○ ", " ○━● "][on], style.not_dim()),
        side(1),
    ]
}

/// A text that is being typed, with its caret.
fn edited(theme: &Theme, editor: &LineEditor) -> Line<'static> {
    let style = if editor.is_selected {
        theme.chosen
    } else {
        theme.strong
    };
    Span::styled(printable(&editor.before), style.not_dim())
        + Span::styled(
            format!("▏{}", printable(&editor.after)),
            theme.strong.not_dim(),
        )
}

fn symbol(state: PlayState) -> &'static str {
    match state {
        PlayState::Playing => "▶",
        PlayState::Paused => "‖",
        PlayState::Stopped => "■",
    }
}
