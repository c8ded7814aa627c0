//! The picture half of the VIC-20's video chip: a line at a time, from its registers and memory.

use crate::picture::{Palette, Picture, TextScreen};
use crate::time::{Clock, Standard};

/// The registers of the picture, as the data sheet numbers them.
/// CR0: the left edge, in cycles. CR1: the top edge, in pairs of lines.
const CR0: usize = 0x0;
const CR1: usize = 0x1;
/// CR2: the columns, and bit 9 of the screen's address. CR3: the rows, and their height.
const CR2: usize = 0x2;
const CR3: usize = 0x3;
/// The addresses of the screen and of the characters.
const CR5: usize = 0x5;
/// CRE: the auxiliary colour. CRF: the background, whether it is reversed, and the border.
const CRE: usize = 0xE;
const CRF: usize = 0xF;

const IS_MULTICOLOUR: u8 = 0x08;
const IS_NOT_REVERSED: u8 = 0x08;
/// The chip's pixels are twice as wide as a C64's, so each is drawn twice.
const COLUMN_WIDTH: usize = 16;
const CYCLE_WIDTH: usize = 8;
const MOST_COLUMNS: usize = 32;

/// The chip's registers and memory at some moment.
pub struct Vic20Video<'a> {
    pub registers: [u8; 16],
    /// The first 8 KiB of RAM, which are the upper half of what the chip addresses.
    pub ram: &'a [u8],
    /// The 4 KiB with which the lower half begins.
    pub characters: &'a [u8],
    pub colours: &'a [u8; 0x400],
}

/// A picture that is being drawn, with the graphics in its middle.
pub struct Vic20Frame {
    pub picture: Picture,
    /// The line of the frame that is the picture's first.
    pub first_line: u64,
    /// Where a line's first cycle would be in the picture.
    left: isize,
}

impl Vic20Video<'_> {
    pub fn begin_frame(&self, standard: Standard) -> Vic20Frame {
        let graphics = self.columns() * COLUMN_WIDTH;
        let picture = Picture::blank(graphics.max(Picture::WIDTH), standard, Palette::Vic20);
        let middle = self.top() + self.rows() * self.row_height() / 2;
        let last_start = Clock::vic20(standard).lines as usize - picture.height();
        Vic20Frame {
            first_line: middle.saturating_sub(picture.height() / 2).min(last_start) as u64,
            left: ((picture.width() - graphics) / 2) as isize - self.left(),
            picture,
        }
    }

    /// Draws a row of the picture.
    pub fn draw(&self, frame: &mut Vic20Frame, y: usize) {
        let (line, left) = (frame.first_line as usize + y, frame.left + self.left());
        let Some(pixels) = frame.picture.row_mut(y) else {
            return;
        };
        pixels.fill(self.border());
        let Some(down) = line.checked_sub(self.top()) else {
            return;
        };
        let (row, height) = (down / self.row_height(), self.row_height());
        for column in (0..self.columns()).filter(|_| row < self.rows()) {
            let (code, colour) = self.cell(row * self.columns() + column);
            let bits = self.shape_byte(usize::from(code) * height + down % height);
            for offset in 0..COLUMN_WIDTH {
                let x = left + (column * COLUMN_WIDTH + offset) as isize;
                if let Some(pixel) = pixels.get_mut(x as usize) {
                    *pixel = self.colour(bits, offset / 2, colour);
                }
            }
        }
    }

    /// The screen's characters, unless it has none or they are 16 lines high, as a bitmap's are.
    pub fn text_screen(&self) -> Option<TextScreen> {
        let count = self.rows() * self.columns();
        let cells = (0..count).map(|cell| self.cell(cell));
        let cells = cells.map(|(code, colour)| (code, colour & !IS_MULTICOLOUR));
        let shapes = |row: u16| self.shape_byte(row.into());
        (count > 0 && self.row_height() == 8).then(|| TextScreen {
            background: self.background(),
            border: self.border(),
            ..TextScreen::read(Palette::Vic20, self.columns(), cells, shapes)
        })
    }

    fn colour(&self, bits: u8, pixel: usize, colour: u8) -> u8 {
        let own = colour & 7;
        if colour & IS_MULTICOLOUR != 0 {
            let auxiliary = self.registers[CRE] >> 4;
            [self.background(), self.border(), own, auxiliary]
                [usize::from(bits << (pixel & 6) >> 6)]
        } else if (bits << pixel & 0x80 != 0) == (self.registers[CRF] & IS_NOT_REVERSED != 0) {
            own
        } else {
            self.background()
        }
    }

    /// The code and the colour of a place on the screen.
    fn cell(&self, cell: usize) -> (u8, u8) {
        let screen = usize::from(self.registers[CR5] >> 4) << 10
            | usize::from(self.registers[CR2] >> 7) << 9;
        let address = screen + cell;
        (self.fetch(address), self.colours[address & 0x3FF])
    }

    fn shape_byte(&self, offset: usize) -> u8 {
        self.fetch((usize::from(self.registers[CR5] & 0x0F) << 10) + offset)
    }

    fn fetch(&self, address: usize) -> u8 {
        match address & 0x3FFF {
            address @ 0x2000.. => self.ram[address - 0x2000],
            address => self.characters.get(address).copied().unwrap_or(0xFF),
        }
    }

    fn left(&self) -> isize {
        isize::from(self.registers[CR0] & 0x7F) * CYCLE_WIDTH as isize
    }

    fn top(&self) -> usize {
        2 * usize::from(self.registers[CR1])
    }

    fn columns(&self) -> usize {
        usize::from(self.registers[CR2] & 0x7F).min(MOST_COLUMNS)
    }

    fn rows(&self) -> usize {
        usize::from(self.registers[CR3] >> 1 & 0x3F)
    }

    fn row_height(&self) -> usize {
        8 << (self.registers[CR3] & 1)
    }

    fn background(&self) -> u8 {
        self.registers[CRF] >> 4
    }

    fn border(&self) -> u8 {
        self.registers[CRF] & 7
    }
}
