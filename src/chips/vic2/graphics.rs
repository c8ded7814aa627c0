//! The VIC-II's text and bitmap graphics: the counters that fetch a line, and its five modes.

use std::ops::Range;

use super::register::*;
use super::sequencer::{Scanline, X_ORIGIN};

pub(super) const COLUMNS: usize = 40;
/// The pixel of a line at which the first column is shown, unscrolled.
pub(super) const FIRST_PIXEL: u64 = X_ORIGIN + 24;

/// The cycles in which the counters are loaded, and in which the row moves on.
const VC_LOAD: u64 = 13;
const RC_STEP: u64 = 57;
/// The cycles that fetch codes and colours on a bad line, and those that fetch pixels.
const C_ACCESSES: Range<u64> = 14..54;
const G_ACCESSES: Range<u64> = 15..55;
/// A bad line that begins late reads `$FF` for so many cycles, until the processor has let go.
const BUS_HANDOVER: u64 = 3;

const IDLE_ADDRESS: u16 = 0x3FFF;
/// The address lines that ECM leaves alone.
const ECM_ADDRESSES: u16 = 0x39FF;
/// In a cell's colour, with MCM.
const IS_MULTICOLOUR: u8 = 0x08;
const BLACK: u8 = 0;

/// Eight pixels, with the screen code and colour that go with them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Column {
    code: u8,
    colour: u8,
    bits: u8,
}

impl Column {
    fn is_multicolour(self, registers: &RegisterFile) -> bool {
        registers[CONTROL_2] & MCM != 0
            && (registers[CONTROL_1] & BMM != 0 || self.colour & IS_MULTICOLOUR != 0)
    }

    /// The pixels that sprites collide with and hide behind. The pair `01` is background.
    fn foreground(self, registers: &RegisterFile) -> u8 {
        if self.is_multicolour(registers) {
            self.bits & 0xAA | (self.bits & 0xAA) >> 1
        } else {
            self.bits
        }
    }

    fn colour(self, pixel: u64, registers: &RegisterFile) -> u8 {
        let Self { code, colour, bits } = self;
        let background = |number: u8| registers[B0C + usize::from(number)];
        let is_set = bits << pixel & 0x80 != 0;
        let pair = bits << (pixel & 6) >> 6;
        let [ecm, bmm] = [ECM, BMM].map(|bit| registers[CONTROL_1] & bit != 0);
        let mcm = registers[CONTROL_2] & MCM != 0;
        match (ecm, bmm, self.is_multicolour(registers)) {
            (true, ..) if bmm || mcm => BLACK,
            (_, true, true) => [background(0), code >> 4, code, colour][usize::from(pair)],
            (_, true, false) if is_set => code >> 4,
            (_, true, false) => code,
            (_, false, true) if pair == 3 => colour & !IS_MULTICOLOUR,
            (_, false, true) => background(pair),
            _ if is_set => colour,
            (true, ..) => background(code >> 6),
            _ => background(0),
        }
    }
}

/// The counters have the names that Christian Bauer's description of the chip gives them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Graphics {
    /// The place in the video matrix, and that of the row's start.
    vc: u16,
    vc_base: u16,
    /// The line within a row of characters.
    rc: u16,
    /// The place in `row`.
    vmli: usize,
    is_idle: bool,
    /// The cycle of this line since which it has been a bad line.
    bad_since: Option<u64>,
    /// The codes and colours of the latest bad line.
    row: [Column; COLUMNS],
    /// What has been fetched for this line.
    line: [Column; COLUMNS],
}

impl Graphics {
    pub fn new() -> Self {
        Self {
            vc: 0,
            vc_base: 0,
            rc: 0,
            vmli: 0,
            is_idle: true,
            bad_since: None,
            row: [Column::default(); COLUMNS],
            line: [Column::default(); COLUMNS],
        }
    }

    /// Runs some cycles of a line, at least one. Pixels are fetched only if they are `wanted`.
    pub fn fetch(&mut self, cycles: Range<u64>, scanline: &Scanline, wanted: bool) {
        if cycles.start == 0 {
            self.bad_since = None;
            if scanline.number == 0 {
                self.vc_base = 0;
            }
        }
        let bad_since = self.bad_since.unwrap_or(cycles.start);
        self.bad_since = scanline.is_bad.then_some(bad_since);
        if cycles.contains(&VC_LOAD) {
            (self.vc, self.vmli) = (self.vc_base, 0);
            if scanline.is_bad {
                self.rc = 0;
            }
        }
        // In each cycle the pixels are fetched first, so a bad line takes hold after the first.
        let first = cycles.start..cycles.start + 1;
        self.fetch_pixels(first.clone(), scanline, wanted);
        if scanline.is_bad {
            self.is_idle = false;
            self.fetch_row(within(&cycles, C_ACCESSES), bad_since, scanline);
        }
        self.fetch_pixels(first.end..cycles.end, scanline, wanted);
        if cycles.contains(&RC_STEP) {
            if self.rc == 7 {
                (self.vc_base, self.is_idle) = (self.vc, !scanline.is_bad);
            }
            self.rc = (self.rc + u16::from(!self.is_idle)) & 7;
        }
    }

    fn fetch_row(&mut self, cycles: Range<u64>, bad_since: u64, scanline: &Scanline) {
        let Scanline {
            registers, memory, ..
        } = scanline;
        let columns = self.row.iter_mut().skip(self.vmli);
        for ((cycle, column), vc) in cycles.zip(columns).zip(self.vc..) {
            let vc = vc & 0x3FF;
            (column.code, column.colour) = if cycle < bad_since + BUS_HANDOVER {
                (0xFF, 0x0F)
            } else {
                (
                    memory.fetch(video_matrix(registers) | vc),
                    memory.colour(vc),
                )
            };
        }
    }

    fn fetch_pixels(&mut self, cycles: Range<u64>, scanline: &Scanline, wanted: bool) {
        let cycles = within(&cycles, G_ACCESSES);
        let count = cycles.end.saturating_sub(cycles.start) as usize;
        if wanted {
            let first = (cycles.start - G_ACCESSES.start) as usize;
            for offset in 0..count {
                self.line[first + offset] = self.column(offset, scanline);
            }
        }
        if !self.is_idle {
            self.vc = (self.vc + count as u16) & 0x3FF;
            self.vmli += count;
        }
    }

    /// What is fetched so many columns on from where the counters stand.
    fn column(&self, offset: usize, scanline: &Scanline) -> Column {
        let Scanline {
            registers, memory, ..
        } = scanline;
        let (control, base) = (registers[CONTROL_1], character_base(registers));
        let (column, address) = match self.row.get(self.vmli + offset) {
            Some(&column) if !self.is_idle => {
                let cell = if control & BMM == 0 {
                    base | u16::from(column.code) << 3
                } else {
                    base & 0x2000 | ((self.vc + offset as u16) & 0x3FF) << 3
                };
                (column, cell | self.rc)
            }
            _ => (Column::default(), IDLE_ADDRESS),
        };
        let lines = if control & ECM == 0 {
            u16::MAX
        } else {
            ECM_ADDRESSES
        };
        Column {
            bits: memory.fetch(address & lines),
            ..column
        }
    }

    /// The foreground's 56 pixels or more from one on, the first in the highest bit.
    pub fn foreground(&self, pixel: i64, registers: &RegisterFile) -> u64 {
        let from_first = pixel - first_pixel(registers) as i64;
        let bytes = std::array::from_fn(|offset| {
            let column = self.line.get(((from_first >> 3) + offset as i64) as usize);
            column.map_or(0, |column| column.foreground(registers))
        });
        u64::from_be_bytes(bytes) << (from_first & 7)
    }

    /// A pixel's colour, and whether it is foreground. Beside the columns, the last one's
    /// background goes on.
    pub fn pixel(&self, pixel: u64, registers: &RegisterFile, is_blanked: bool) -> (u8, bool) {
        let from_first = pixel.wrapping_sub(first_pixel(registers));
        let column = match self.line.get((from_first / 8) as usize) {
            Some(&column) if !is_blanked => column,
            _ => Column {
                bits: 0,
                ..self.line[COLUMNS - 1]
            },
        };
        (
            column.colour(from_first & 7, registers),
            column.foreground(registers) << (from_first & 7) & 0x80 != 0,
        )
    }
}

fn first_pixel(registers: &RegisterFile) -> u64 {
    FIRST_PIXEL + u64::from(registers[CONTROL_2] & XSCROLL)
}

pub(super) fn within(range: &Range<u64>, bounds: Range<u64>) -> Range<u64> {
    range.start.max(bounds.start)..range.end.min(bounds.end)
}
