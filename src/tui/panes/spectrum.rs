//! The spectrum: a bar for each band of frequencies, under its falling peak.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::symbols::bar;
use ratatui::text::Span;

use super::voices::ViewContext;
use crate::time::Hertz;
use crate::tui::spectrum::{BANDS, place_of};

const EIGHTHS: [&str; 9] = [
    " ",
    bar::ONE_EIGHTH,
    bar::ONE_QUARTER,
    bar::THREE_EIGHTHS,
    bar::HALF,
    bar::FIVE_EIGHTHS,
    bar::THREE_QUARTERS,
    bar::SEVEN_EIGHTHS,
    bar::FULL,
];
const WIDE: usize = 100;
const MARKS: [(f64, &str); 5] = [
    (100.0, "100"),
    (300.0, "300"),
    (1000.0, "1 kHz"),
    (3000.0, "3k"),
    (10_000.0, "10k"),
];

pub fn draw(view: &ViewContext, frame: &mut Frame, area: Rect) {
    let (theme, spectrum) = (&view.app.theme, &view.history.spectrum);
    let [bars, scale] = Layout::vertical([Fill(1), Length(1)]).areas(area);
    for (hertz, name) in MARKS {
        let x = scale.x + (place_of(Hertz(hertz)) * f64::from(scale.width)) as u16;
        frame.render_widget(
            Span::styled(name, theme.quiet),
            Rect { x, ..scale }.intersection(scale),
        );
    }
    let (width, height) = (usize::from(bars.width), usize::from(bars.height));
    // A gap after each bar, which is two cells wide where there is room.
    let step = if width >= WIDE { 3 } else { 2 };
    for at in bars.positions() {
        let (column, from_top) = (usize::from(at.x - bars.x), usize::from(at.y - bars.y));
        if column % step == step - 1 {
            continue;
        }
        let left = column - column % step;
        let first = left * BANDS / width;
        let bands = first..((left + step) * BANDS / width).clamp(first + 1, BANDS);
        // How many eighths of this cell a level fills.
        let [level, peak] = [&spectrum.levels, &spectrum.peaks].map(|levels| {
            let level = levels[bands.clone()].iter().copied().fold(0.0, f32::max);
            ((level * (height * 8) as f32) as usize).saturating_sub((height - 1 - from_top) * 8)
        });
        let cell = &mut frame.buffer_mut()[at];
        if level > 0 {
            cell.set_symbol(EIGHTHS[level.min(8)])
                .set_fg(theme.rainbow[from_top * theme.rainbow.len() / height]);
        } else if (1..=8).contains(&peak) {
            cell.set_symbol(if peak > 4 { "▔" } else { "▁" })
                .set_style(theme.quiet);
        }
    }
}
