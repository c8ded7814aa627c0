//! The screen's styles.
//!
//! Text keeps the terminal's own foreground and background, and colours are the middle tones
//! of its palette, so light and dark terminals both work. No state is shown by colour alone.

use ratatui::style::{Color, Style};

use crate::audio::CHANNELS;

#[derive(Clone, Copy, Debug)]
pub struct Theme {
    pub(super) accent: Style,
    pub(super) heading: Style,
    pub(super) strong: Style,
    pub(super) quiet: Style,
    pub(super) chosen: Style,
    pub(super) good: Style,
    pub(super) trouble: Style,
    pub(super) channels: [Style; CHANNELS],
}

impl Theme {
    /// Colours, unless `NO_COLOR` is set and not empty (<https://no-color.org>).
    pub fn from_environment() -> Self {
        Self::new(std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()))
    }

    pub fn new(coloured: bool) -> Self {
        let plain = Style::new();
        let tint = |colour| if coloured { plain.fg(colour) } else { plain };
        Self {
            accent: tint(Color::Cyan),
            heading: tint(Color::Magenta).bold(),
            strong: plain.bold(),
            quiet: plain.dim(),
            chosen: plain.reversed(),
            good: tint(Color::Green),
            trouble: tint(Color::Red).bold(),
            channels: [Color::Cyan, Color::Magenta, Color::Green, Color::Red].map(tint),
        }
    }
}
