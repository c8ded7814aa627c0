//! What the VIC-II makes of its fetches: collisions, the border and the picture.
//!
//! It works on stretches of a line in which no register changes. Pixels of a line are counted from
//! its first cycle, eight to a cycle.

use std::ops::Range;

use super::graphics::{FIRST_PIXEL, Graphics, within};
use super::register::*;
use super::sprites::{SpriteDma, SpriteShifters};
use crate::chips::video_memory::VideoMemory;
use crate::picture::Picture;

/// The pixel of a line at which X is 0.
pub(super) const X_ORIGIN: u64 = 112;
/// The pixels that a picture shows: the 320 of the graphics, and 32 on either side.
const VISIBLE: Range<u64> = FIRST_PIXEL - 32..FIRST_PIXEL + 352;

/// Where the border leaves off and begins again, without and with CSEL or RSEL.
const WINDOW_X: [Range<u64>; 2] = [31..335, 24..344];
const WINDOW_Y: [Range<u64>; 2] = [55..247, 51..251];

/// The present line, as the rest of the chip has it.
pub(super) struct Scanline<'a> {
    pub registers: &'a RegisterFile,
    pub memory: &'a VideoMemory<'a>,
    pub dma: &'a SpriteDma,
    pub number: u64,
    /// Its first cycle, and how many it has.
    pub start: u64,
    pub length: u64,
    pub is_bad: bool,
}

/// A bit for each sprite that has met something.
#[derive(Clone, Copy, Default)]
pub(super) struct Collisions {
    pub with_sprites: u8,
    pub with_graphics: u8,
}

/// A picture that is being drawn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Exposure {
    pub picture: Picture,
    /// The cycle in which its first line begins.
    pub start: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Sequencer {
    graphics: Graphics,
    pub sprites: SpriteShifters,
    /// The first cycle and the first pixel of the line that have yet to be run.
    cycle: u64,
    pub pixel: u64,
    /// The flip-flop that draws the border, and the one that keeps it on above and below.
    main_border: bool,
    vertical_border: bool,
    /// What the second becomes at the start of a line and at the left edge.
    next_vertical_border: bool,
    pub exposure: Option<Exposure>,
}

impl Sequencer {
    pub fn new() -> Self {
        Self {
            graphics: Graphics::new(),
            sprites: SpriteShifters::new(),
            cycle: 0,
            pixel: 0,
            main_border: true,
            vertical_border: true,
            next_vertical_border: true,
            exposure: None,
        }
    }

    /// Runs the line's cycles before `cycle`, and so many pixels more.
    pub fn run(&mut self, cycle: u64, more: u64, scanline: &Scanline) -> Collisions {
        if self.cycle < cycle {
            self.compare_line(scanline);
            let wanted = self.exposure.is_some() || self.sprites.is_active();
            self.graphics.fetch(self.cycle..cycle, scanline, wanted);
            self.cycle = cycle;
        }
        let end = (cycle * 8 + more).min(scanline.length * 8);
        let decision = SpriteShifters::decision_pixel(scanline.length);
        let mut collisions = Collisions::default();
        if (self.pixel..end).contains(&decision) {
            self.shift(decision, scanline, &mut collisions);
            self.sprites.decide(scanline);
        }
        self.shift(end, scanline, &mut collisions);
        collisions
    }

    pub fn end_line(&mut self, line_length: u64) {
        (self.cycle, self.pixel) = (0, 0);
        self.sprites.end_line(line_length);
    }

    fn compare_line(&mut self, scanline: &Scanline) {
        let control = scanline.registers[CONTROL_1];
        let window = &WINDOW_Y[usize::from(control & RSEL != 0)];
        if scanline.number == window.start && control & DEN != 0 {
            (self.vertical_border, self.next_vertical_border) = (false, false);
        }
        self.next_vertical_border |= scanline.number == window.end;
        if self.pixel <= FIRST_PIXEL {
            self.vertical_border = self.next_vertical_border;
        }
    }

    fn shift(&mut self, end: u64, scanline: &Scanline, collisions: &mut Collisions) {
        let pixels = self.pixel..end;
        if pixels.is_empty() {
            return;
        }
        self.pixel = end;
        if self.sprites.is_active() {
            self.sprites.run(&pixels, scanline);
            self.collide(&pixels, scanline.registers, collisions);
        }
        if self.exposure.is_some() {
            self.draw(within(&pixels, VISIBLE), scanline);
        }
    }

    fn collide(&self, pixels: &Range<u64>, registers: &RegisterFile, found: &mut Collisions) {
        for (index, row) in self.sprites.shown.iter().enumerate() {
            let (opaque, bit) = (row.opaque_within(pixels), 1 << row.sprite);
            if opaque == 0 {
                continue;
            }
            if !self.vertical_border
                && registers[MD] & bit == 0
                && opaque & self.graphics.foreground(row.start, registers) != 0
            {
                found.with_graphics |= bit;
            }
            for other in &self.sprites.shown[..index] {
                let aligned = match other.start - row.start {
                    later @ 0..64 => other.opaque() >> later,
                    earlier @ -63..0 => other.opaque() << -earlier,
                    _ => 0,
                };
                if opaque & aligned != 0 && other.sprite != row.sprite {
                    found.with_sprites |= bit | 1 << other.sprite;
                }
            }
        }
    }

    fn draw(&mut self, pixels: Range<u64>, scanline: &Scanline) {
        let registers = scanline.registers;
        let window = &WINDOW_X[usize::from(registers[CONTROL_2] & CSEL != 0)];
        let mut row = self.exposure.as_mut().and_then(|exposure| {
            let y = scanline.start.checked_sub(exposure.start)? / scanline.length;
            exposure.picture.row_mut(y as usize)
        });
        for pixel in pixels {
            self.main_border &= pixel != X_ORIGIN + window.start || self.vertical_border;
            self.main_border |= pixel == X_ORIGIN + window.end;
            let Some(row) = &mut row else { continue };
            let colour = if self.main_border {
                registers[EC]
            } else {
                let (colour, is_foreground) =
                    self.graphics.pixel(pixel, registers, self.vertical_border);
                // The first sprite hides the others, even where the graphics hide it.
                let mut sprites = self.sprites.shown.iter();
                sprites
                    .find_map(|row| Some((row.sprite, row.colour(pixel, registers)?)))
                    .filter(|(sprite, _)| !is_foreground || registers[MDP] >> sprite & 1 == 0)
                    .map_or(colour, |(_, colour)| colour)
            };
            row[(pixel - VISIBLE.start) as usize] = colour & 0x0F;
        }
    }
}
