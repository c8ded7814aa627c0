//! A game's picture: in pixels where the terminal has them, and else in half blocks.

use ratatui::Frame;
use ratatui::layout::Constraint::Length;
use ratatui::layout::{Rect, Size};
use ratatui::style::Color;

use super::{frame_titled, hint, lettering};
use crate::picture::Picture;
use crate::tui::{App, ColourDepth};

/// Half blocks have few pixels to spare, so they show only so much of the picture's middle.
const SHOWN: Size = Size::new(336, 216);

/// The cells across that a picture of so many rows takes.
pub fn width_for(rows: u16) -> u16 {
    (u32::from(rows) * 2 * u32::from(SHOWN.width) / u32::from(SHOWN.height))
        .try_into()
        .unwrap_or(u16::MAX)
}

pub fn draw_title(app: &App, frame: &mut Frame, area: Rect) {
    if let Some(picture) = app.title_picture() {
        let block = frame_titled(&app.theme, "Title screen").title_bottom(hint(
            &app.theme,
            "t",
            "play the game",
        ));
        let inner = block.inner(area);
        frame.render_widget(block, area);
        draw(app, picture, frame, inner);
    }
}

/// Draws a picture as large as fits, in the middle of an area.
pub fn draw(app: &App, picture: &Picture, frame: &mut Frame, area: Rect) {
    let rows = (0..=area.height)
        .rev()
        .find(|&rows| width_for(rows) <= area.width)
        .unwrap_or(0);
    let area = area.centered(Length(width_for(rows)), Length(rows));
    // A popup cannot be drawn over pixels.
    if app.graphics.is_available() && app.popup.is_none() {
        return app.graphics.draw(picture, frame, area);
    }
    // The pixels that one of `count` cells covers, on a side of the picture.
    let covered = |cell: usize, count: usize, shown: u16, whole: usize| {
        let shown = whole.min(shown.into());
        let [from, to] = [cell, cell + 1].map(|cell| (whole - shown) / 2 + cell * shown / count);
        from..to.max(from + 1)
    };
    let (colours, depth) = (picture.palette().colours(), app.theme.depth);
    lettering::paint(frame.buffer_mut(), area, |x, y| {
        let columns = covered(x, area.width.into(), SHOWN.width, picture.width());
        let rows = covered(
            y,
            usize::from(area.height) * 2,
            SHOWN.height,
            picture.height(),
        );
        let count = columns.len() * rows.len();
        let pixels =
            rows.flat_map(|row| &picture.pixels()[row * picture.width()..][columns.clone()]);
        // Light adds up as about the square of these values, so thin bright lines stay in sight.
        let add = |sum: [usize; 3], &pixel: &u8| {
            std::array::from_fn(|part| {
                sum[part] + usize::from(colours[usize::from(pixel)][part]).pow(2)
            })
        };
        let mean = pixels
            .fold([0; 3], add)
            .map(|sum| (sum / count).isqrt() as u8);
        match depth {
            ColourDepth::None => (mean[1] >= 96).then_some(Color::Reset),
            _ => Some(depth.colour(mean)),
        }
    });
}
