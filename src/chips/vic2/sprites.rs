//! The VIC-II's sprites: when each is fetched, and the pixels that it puts on a line.

use std::ops::Range;

use super::register::*;
use super::sequencer::{Scanline, X_ORIGIN};

pub(super) const SPRITES: usize = 8;
const ROWS: u8 = 21;
/// The cycle in which each sprite moves on a row.
pub(super) const ROW_END: u64 = 15;
/// A sprite takes 2 cycles, and stops reads three cycles ahead of them.
const STOLEN_CYCLES: u128 = 0b1_1111;

/// For so many pixels around its fetch, a sprite cannot begin.
const HALT_PIXELS: u64 = 12;
/// One that is being shown then repeats its last pixel so many times, and ends.
const REPEATED_PIXELS: u64 = 7;

/// The cycle in which sprite 0 stops the processor: 54 on PAL, 55 on NTSC.
pub(super) fn first_cycle(line_length: u64) -> u64 {
    if line_length == 63 { 54 } else { 55 }
}

/// Which sprites are being fetched, and how far each has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SpriteDma {
    /// A bit for each sprite that is being fetched.
    pub fetching: u8,
    /// A bit for each sprite that moves on a row after this line: a tall one does every other time.
    pub advancing: u8,
    rows: [u8; SPRITES],
}

impl SpriteDma {
    pub const IDLE: Self = Self {
        fetching: 0,
        advancing: 0xFF,
        rows: [0; SPRITES],
    };

    /// A bit for each cycle of a line that is stolen. The later sprites run over into its start.
    pub fn stolen(&self, line_length: u64) -> u128 {
        let cycles = members(self.fetching).fold(0, |all, sprite| {
            all | STOLEN_CYCLES << (first_cycle(line_length) + 2 * sprite as u64)
        });
        (cycles | cycles >> line_length) & ((1 << line_length) - 1)
    }

    /// Runs [`ROW_END`].
    pub fn end_row(&mut self) {
        for sprite in members(self.fetching & self.advancing) {
            self.rows[sprite] += 1;
            if self.rows[sprite] == ROWS {
                self.fetching &= !(1 << sprite);
            }
        }
    }

    /// Runs [`first_cycle`] or the one after it, in which the sprites that begin on a line are found.
    pub fn begin(&mut self, line: u64, is_second: bool, registers: &RegisterFile) {
        let beginning = on_line(registers[ME] & !self.fetching, line, registers);
        members(beginning).for_each(|sprite| self.rows[sprite] = 0);
        self.fetching |= beginning;
        self.advancing |= beginning;
        if is_second {
            self.advancing ^= self.fetching & registers[MYE];
        }
    }
}

/// The numbers of the bits that are set.
fn members(mut set: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// Those of some sprites whose Y is a line's.
fn on_line(sprites: u8, line: u64, registers: &RegisterFile) -> u8 {
    members(sprites)
        .filter(|sprite| registers[M0Y + 2 * sprite] == line as u8)
        .fold(0, |all, sprite| all | 1 << sprite)
}

/// A row of a sprite as it is shown. The first pixel is in the highest bit of each mask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct SpriteRow {
    pub sprite: usize,
    /// The pixel of the present line at which it begins, which may be before the line.
    pub start: i64,
    /// Each pixel's pair of bits. A plain sprite has only the high one.
    high: u64,
    low: u64,
}

impl SpriteRow {
    fn new(sprite: usize, start: u64, bits: u32, registers: &RegisterFile) -> Self {
        let [high, low] = if registers[MMC] >> sprite & 1 == 0 {
            [bits, 0]
        } else {
            [bits >> 1, bits].map(|bits| (bits & 0x5555_5555) * 3)
        }
        .map(|bits| match registers[MXE] >> sprite & 1 {
            0 => u64::from(bits) << 32,
            _ => doubled(bits),
        });
        Self {
            sprite,
            start: start as i64,
            high,
            low,
        }
    }

    /// Ends it early, as its own fetch does.
    fn halt_after(&mut self, pixels: u64) {
        for mask in [&mut self.high, &mut self.low] {
            let last = *mask >> (64 - pixels) & 1;
            *mask = (*mask & leading(pixels)) | ((last * leading(REPEATED_PIXELS)) >> pixels);
        }
    }

    /// The pixels that are not transparent.
    pub fn opaque(&self) -> u64 {
        self.high | self.low
    }

    /// Those of them that lie on a stretch of the line.
    pub fn opaque_within(&self, pixels: &Range<u64>) -> u64 {
        let before = |pixel: u64| leading((pixel as i64 - self.start).max(0) as u64);
        self.opaque() & before(pixels.end) & !before(pixels.start)
    }

    /// Its colour at a pixel of the line, if it has one.
    pub fn colour(&self, pixel: u64, registers: &RegisterFile) -> Option<u8> {
        let bit = self.opaque_within(&(pixel..pixel + 1));
        match (self.high & bit != 0, self.low & bit != 0) {
            (false, false) => None,
            (false, true) => Some(registers[MM0]),
            (true, false) => Some(registers[M0C + self.sprite]),
            (true, true) => Some(registers[MM1]),
        }
    }
}

/// A mask of the highest bits.
fn leading(count: u64) -> u64 {
    if count < 64 {
        !(u64::MAX >> count)
    } else {
        u64::MAX
    }
}

/// Each bit twice.
fn doubled(bits: u32) -> u64 {
    let spread = [16, 8, 4, 2, 1]
        .into_iter()
        .fold(u64::from(bits), |bits, shift| {
            (bits | bits << shift) & (u64::MAX / ((1 << shift) + 1))
        });
    spread * 3
}

/// The sprites' shift registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct SpriteShifters {
    /// A bit for each sprite that is shown when the beam reaches its X.
    displayed: u8,
    /// The fetches that were decided on at the end of the latest line.
    dma: SpriteDma,
    /// For each sprite, the 24 pixels that wait for the beam, in the highest bits.
    waiting: [u32; SPRITES],
    /// The rows that have begun and are not over, in the order of their sprites.
    pub shown: Vec<SpriteRow>,
}

impl SpriteShifters {
    pub fn new() -> Self {
        Self {
            displayed: 0,
            dma: SpriteDma::IDLE,
            waiting: [0; SPRITES],
            shown: Vec::new(),
        }
    }

    /// The pixel of a line at which [`Self::decide`] is due.
    pub fn decision_pixel(line_length: u64) -> u64 {
        halt_pixel(0, line_length) + 1
    }

    pub fn is_active(&self) -> bool {
        self.displayed != 0 || !self.shown.is_empty()
    }

    /// Forgets all but some of the sprites.
    pub fn keep_only(&mut self, sprites: u8) {
        self.displayed &= sprites;
        self.shown.retain(|row| sprites >> row.sprite & 1 != 0);
    }

    /// Settles which sprites are shown from here to the same place in the next line.
    pub fn decide(&mut self, scanline: &Scanline) {
        self.dma = *scanline.dma;
        let enabled = scanline.registers[ME] & self.dma.fetching;
        self.displayed &= self.dma.fetching;
        self.displayed |= on_line(enabled, scanline.number, scanline.registers);
    }

    /// Runs a stretch of a line, and leaves in `shown` the rows that lie on it.
    pub fn run(&mut self, pixels: &Range<u64>, scanline: &Scanline) {
        self.shown
            .retain(|row| row.opaque_within(&(pixels.start..u64::from(u32::MAX))) != 0);
        let width = scanline.length * 8;
        for sprite in members(self.displayed) {
            let halt = halt_pixel(sprite, scanline.length);
            let load = (halt + HALT_PIXELS) % width;
            let fetched = pixels.contains(&load).then(|| self.fetch(sprite, scanline));
            let mut waiting = self.waiting[sprite];
            self.waiting[sprite] = fetched.unwrap_or(waiting);
            let Some(start) = start_pixel(sprite, scanline.registers, scanline.length)
                .filter(|start| pixels.contains(start))
                .filter(|start| (start + width - halt) % width >= HALT_PIXELS)
            else {
                continue;
            };
            if fetched.is_none() || load <= start {
                waiting = std::mem::take(&mut self.waiting[sprite]);
            }
            let mut row = SpriteRow::new(sprite, start, waiting, scanline.registers);
            if let room @ ..64 = (halt + width - start) % width {
                row.halt_after(room);
            }
            let place = self.shown.partition_point(|other| other.sprite < sprite);
            self.shown.insert(place, row);
        }
    }

    pub fn end_line(&mut self, line_length: u64) {
        for row in &mut self.shown {
            row.start -= line_length as i64 * 8;
        }
    }

    /// The first pixel of the line, from one on, at which a sprite may show.
    pub fn next_pixel(&self, from: u64, registers: &RegisterFile, line_length: u64) -> Option<u64> {
        let begun = self.shown.iter().filter_map(|row| {
            let rest = row.opaque_within(&(from..line_length * 8));
            (rest != 0).then(|| (row.start + i64::from(rest.leading_zeros())) as u64)
        });
        members(self.displayed)
            .filter_map(|sprite| start_pixel(sprite, registers, line_length))
            .filter(|&start| start >= from)
            .chain(begun)
            .min()
    }

    fn fetch(&self, sprite: usize, scanline: &Scanline) -> u32 {
        let Scanline {
            registers, memory, ..
        } = scanline;
        let shape = u16::from(memory.fetch(sprite_pointer(registers, sprite))) << 6;
        let row = shape + 3 * u16::from(self.dma.rows[sprite]);
        let byte = |offset| memory.fetch(row + offset);
        u32::from_be_bytes([byte(0), byte(1), byte(2), 0])
    }
}

/// The pixel of a line at which a sprite's fetch stops its shift register.
fn halt_pixel(sprite: usize, line_length: u64) -> u64 {
    ((first_cycle(line_length) + 4 + 2 * sprite as u64) % line_length) * 8 + 3
}

/// The pixel of a line that has a sprite's X. PAL never counts to 504, and NTSC counts eight twice.
fn start_pixel(sprite: usize, registers: &RegisterFile, line_length: u64) -> Option<u64> {
    const NTSC_REPEATED: u64 = 392;
    let x = u64::from(registers[MX8] >> sprite & 1) << 8 | u64::from(registers[M0X + 2 * sprite]);
    let width = line_length * 8;
    let repeated = if width > 512 && x >= NTSC_REPEATED {
        8
    } else {
        0
    };
    (x < width).then_some((x + X_ORIGIN + repeated) % width)
}
