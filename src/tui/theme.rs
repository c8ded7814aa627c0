//! The screen's styles: the terminal's own palette, or the C64's.
//!
//! The first keeps the terminal's foreground and background, and uses the middle tones of its
//! palette, so light and dark terminals both work. No state is shown by colour alone.

use std::env;

use ratatui::style::{Color, Style};

/// The themes, as `--theme` names them.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum ThemeName {
    #[default]
    Terminal,
    C64,
}

/// The colours that may be sent to the terminal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColourDepth {
    None,
    /// xterm's 256.
    Indexed,
    Full,
}

/// A style for each role that text can have.
#[derive(Clone, Copy, Debug)]
pub struct Theme {
    name: ThemeName,
    pub(super) depth: ColourDepth,
    /// For each cell that has no colour of its own.
    pub(super) base: Style,
    pub(super) border: Style,
    pub(super) accent: Style,
    pub(super) heading: Style,
    pub(super) strong: Style,
    pub(super) quiet: Style,
    pub(super) chosen: Style,
    pub(super) good: Style,
    /// For what is not as the tune was written.
    pub(super) altered: Style,
    pub(super) trouble: Style,
    /// Three for each chip.
    pub(super) voices: [Style; 9],
    pub(super) samples: Style,
    /// From the top down, for the large title.
    pub(super) lettering: [Color; 5],
    /// From the top down, for the stripes and the spectrum.
    pub(super) rainbow: [Color; 5],
}

impl ColourDepth {
    /// By `NO_COLOR` (<https://no-color.org>) and `COLORTERM`.
    pub fn from_environment() -> Self {
        let is_full =
            env::var("COLORTERM").is_ok_and(|depth| depth == "truecolor" || depth == "24bit");
        match env::var_os("NO_COLOR") {
            Some(wish) if !wish.is_empty() => Self::None,
            _ if is_full || cfg!(windows) => Self::Full,
            _ => Self::Indexed,
        }
    }

    /// The nearest colour that can be shown.
    pub(super) fn colour(self, rgb: [u8; 3]) -> Color {
        const CUBE: [u8; 6] = [0, 95, 135, 175, 215, 255];
        let [red, green, blue] = rgb;
        let step = |value: u8| {
            (0..6)
                .min_by_key(|&step| CUBE[usize::from(step)].abs_diff(value))
                .unwrap_or(0u8)
        };
        match self {
            Self::None => Color::Reset,
            Self::Full => Color::Rgb(red, green, blue),
            Self::Indexed if red == green && green == blue && (8..238).contains(&red) => {
                Color::Indexed(232 + (red - 3) / 10)
            }
            Self::Indexed => Color::Indexed(16 + 36 * step(red) + 6 * step(green) + step(blue)),
        }
    }
}

impl Theme {
    pub fn new(name: ThemeName, depth: ColourDepth) -> Self {
        match name {
            ThemeName::C64 if depth != ColourDepth::None => Self::c64(depth),
            _ => Self::terminal(depth),
        }
    }

    pub(super) fn next(self) -> Self {
        match self.name {
            ThemeName::Terminal => Self::new(ThemeName::C64, self.depth),
            ThemeName::C64 => Self::new(ThemeName::Terminal, self.depth),
        }
    }

    fn terminal(depth: ColourDepth) -> Self {
        use Color::*;
        let plain = Style::new();
        let shade = |colour| {
            if depth == ColourDepth::None {
                Reset
            } else {
                colour
            }
        };
        let tint = |colour| plain.fg(shade(colour));
        Self {
            name: ThemeName::Terminal,
            depth,
            base: plain,
            border: plain.dim(),
            accent: tint(Cyan),
            heading: tint(LightBlue).bold(),
            strong: plain.bold(),
            quiet: plain.dim(),
            chosen: tint(Cyan).reversed(),
            good: tint(Green),
            altered: tint(Yellow).bold(),
            trouble: tint(Red).bold(),
            voices: [
                Cyan,
                Magenta,
                Green,
                Yellow,
                LightRed,
                LightBlue,
                LightCyan,
                LightMagenta,
                LightGreen,
            ]
            .map(tint),
            samples: tint(Red),
            lettering: [LightCyan, LightCyan, Cyan, Cyan, LightBlue].map(shade),
            rainbow: [Red, LightRed, Yellow, Green, LightBlue].map(shade),
        }
    }

    /// The blues of the start-up screen, set further apart for small type, with the VIC-II's brighter colours.
    fn c64(depth: ColourDepth) -> Self {
        let shade = |rgb: u32| depth.colour([16, 8, 0].map(|shift| (rgb >> shift) as u8));
        let tint = |rgb| Style::new().fg(shade(rgb));
        let (paper, frame, ink, white) = (0x1F1B6B, 0x706DEB, 0xC4C2FF, 0xFFFFFF);
        let (cyan, yellow, green, red, orange, purple) =
            (0x75CEC8, 0xEDF171, 0xA9FF9F, 0xF0848A, 0xF0A860, 0xE08AEA);
        Self {
            name: ThemeName::C64,
            depth,
            base: tint(ink).bg(shade(paper)),
            border: tint(frame),
            accent: tint(cyan),
            heading: tint(white).bold(),
            strong: tint(white).bold(),
            quiet: tint(0x8F8CF0),
            chosen: tint(ink).reversed(),
            good: tint(green),
            altered: tint(yellow).bold(),
            trouble: tint(red).bold(),
            voices: [
                cyan, purple, green, yellow, red, white, orange, ink, 0x56AC4D,
            ]
            .map(tint),
            samples: tint(orange),
            lettering: [white, white, ink, cyan, frame].map(shade),
            rainbow: [red, orange, yellow, green, cyan].map(shade),
        }
    }

    /// The style of a key's name, wherever one is offered.
    pub(super) fn key(&self) -> Style {
        self.accent.bold().not_dim()
    }
}
