//! The game's own screen, beside the keys that play it.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, Padding, Paragraph, Wrap};

use super::{clip, fit, frame_titled, picture, status};
use crate::picture::{TextCell, TextScreen};
use crate::text::printable;
use crate::tui::game::{Arrows, GameSession};
use crate::tui::keys::{self, KeyMode};
use crate::tui::{App, ColourDepth};

const PANEL_WIDTH: u16 = 35;
/// With less, a text screen would be cut, so the panel gives way to one line of keys.
const LEAST_SCREEN_WIDTH: u16 = 40;

pub fn draw(app: &App, game: &GameSession, frame: &mut Frame) {
    let has_panel = frame.area().width >= LEAST_SCREEN_WIDTH + PANEL_WIDTH;
    let [screen, rest] = match has_panel {
        true => Layout::horizontal([Fill(1), Length(PANEL_WIDTH)]).areas(frame.area()),
        false => Layout::vertical([Fill(1), Length(1)]).areas(frame.area()),
    };
    match (game.text(app.graphics.is_available()), &game.frame) {
        (Some(text), _) => draw_text(app, text, frame, screen),
        (None, Some(shown)) => picture::draw(app, &shown.picture, frame, screen),
        (None, None) => {}
    }
    if has_panel {
        draw_panel(app, game, frame, rest);
    } else {
        status::draw_hints(app, frame, rest);
    }
}

/// A terminal of 24 rows lacks one, so blank rows are left out first, from the bottom up.
fn draw_text(app: &App, text: &TextScreen, frame: &mut Frame, area: Rect) {
    let colour = |number: u8| {
        app.theme
            .depth
            .colour(text.palette.colours()[usize::from(number & 0x0F)])
    };
    let mut rows: Vec<_> = text.rows().collect();
    while rows.len() > area.height.into() {
        let is_blank = |row: &&[TextCell]| row.iter().all(|cell| cell.character == ' ');
        rows.remove(rows.iter().rposition(is_blank).unwrap_or(0));
    }
    let span = |cell: &TextCell| {
        let style = Style::new()
            .fg(colour(cell.colour))
            .bg(colour(text.background));
        // With no colours, what the game hides in the background's colour would show.
        let is_unseen = app.theme.depth == ColourDepth::None && cell.colour == text.background;
        let shown = if is_unseen {
            " ".into()
        } else {
            printable(&cell.character.to_string())
        };
        Span::styled(
            shown,
            if cell.is_reversed {
                style.reversed()
            } else {
                style
            },
        )
    };
    let inside = area.centered(Length(text.columns as u16), Length(rows.len() as u16));
    let border = area.centered(Length(inside.width + 16), Length(inside.height + 6));
    frame.render_widget(
        Block::new().style(Style::new().bg(colour(text.border))),
        border,
    );
    frame.render_widget(
        Text::from_iter(rows.iter().map(|row| Line::from_iter(row.iter().map(span)))),
        inside,
    );
}

fn draw_panel(app: &App, game: &GameSession, frame: &mut Frame, area: Rect) {
    let theme = &app.theme;
    let name = game
        .program
        .file
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let clock = format!(
        " {} {} ",
        if game.has_failed { "■" } else { "▶" },
        game.time
    );
    let block = frame_titled(theme, &clip(&name, usize::from(PANEL_WIDTH) - 4))
        .title_bottom(Span::styled(clock, theme.strong.not_dim()))
        .padding(Padding::horizontal(1));
    let keys = keys::bindings(KeyMode::Game).map(|binding| {
        Span::styled(fit(binding.label, 7), theme.key()) + Span::raw(binding.meaning)
    });
    let arrows = match game.arrows {
        Arrows::Port2 => "The joystick is in port 2.",
        Arrows::Port1 => "The joystick is in port 1.",
        Arrows::CursorKeys => "The arrows are the cursor keys.",
    };
    let mut lines: Vec<_> = keys.collect();
    lines.extend([Line::default(), Line::styled(arrows, theme.quiet)]);
    lines.extend(
        app.device_error
            .map(|cause| Line::styled(format!("Silent: {cause}."), theme.quiet)),
    );
    lines.extend([Line::default(), status::message(app)]);
    frame.render_widget(
        Paragraph::new(lines).wrap(Wrap { trim: true }).block(block),
        area,
    );
}
