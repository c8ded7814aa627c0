//! The machines' colours, worked out from their video signals.
//!
//! The VIC-II's levels and angles, and the television's settings, are those that Philip Timmermann
//! measured for his Colodore palette. The VIC-20's are estimates on the same scale.

use std::sync::LazyLock;

/// Red, green and blue for each of 16 colours.
type Colours = [[u8; 3]; 16];

/// Each colour's brightness out of 32, and unless it is a grey its hue in sixteenths of a turn.
type VideoSignals = [(u8, Option<u8>); 16];

const RED: Option<u8> = Some(4);
const CYAN: Option<u8> = Some(12);
const PURPLE: Option<u8> = Some(2);
const GREEN: Option<u8> = Some(10);
const BLUE: Option<u8> = Some(15);
const YELLOW: Option<u8> = Some(7);
const ORANGE: Option<u8> = Some(5);
const BROWN: Option<u8> = Some(6);
const GREY: Option<u8> = None;

#[rustfmt::skip]
const C64: VideoSignals = [
    (0, GREY), (32, GREY), (10, RED), (20, CYAN), (12, PURPLE), (16, GREEN), (8, BLUE), (24, YELLOW),
    (12, ORANGE), (8, BROWN), (16, RED), (10, GREY), (15, GREY), (24, GREEN), (15, BLUE), (20, GREY),
];

#[rustfmt::skip]
const VIC20: VideoSignals = [
    (0, GREY), (32, GREY), (8, RED), (23, CYAN), (12, PURPLE), (19, GREEN), (7, BLUE), (25, YELLOW),
    (14, ORANGE), (22, ORANGE), (20, RED), (28, CYAN), (23, PURPLE), (26, GREEN), (18, BLUE), (30, YELLOW),
];

const SATURATION: f64 = 40.0;
const CONTRAST: f64 = 1.2;
/// A PAL television's gamma, over a monitor's.
const GAMMA: f64 = 2.8 / 2.2;

/// Whose 16 colours a picture has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Palette {
    C64,
    Vic20,
}

impl Palette {
    /// Red, green and blue, by the colour's number.
    pub fn colours(self) -> &'static Colours {
        static COLOURS: LazyLock<[Colours; 2]> =
            LazyLock::new(|| [C64, VIC20].map(|signals| signals.map(decode)));
        &COLOURS[self as usize]
    }
}

fn decode((level, hue): (u8, Option<u8>)) -> [u8; 3] {
    let angle = hue.map(|hue| (f64::from(hue) + 0.5) / 16.0 * std::f64::consts::TAU);
    let (v, u) = angle.map_or((0.0, 0.0), f64::sin_cos);
    [1.140 * v, -0.396 * u - 0.581 * v, 2.029 * u].map(|chroma| {
        let signal = CONTRAST * (8.0 * f64::from(level) + SATURATION * chroma) / 255.0;
        (255.0 * signal.clamp(0.0, 1.0).powf(GAMMA)).round() as u8
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn red_blue_and_grey_are_colodores() {
        let colours = Palette::C64.colours();
        assert_eq!(colours[2], [0x81, 0x33, 0x38]);
        assert_eq!(colours[6], [0x2E, 0x2C, 0x9B]);
        assert_eq!(colours[12], [0x7B; 3]);
    }
}
