//! What a machine's screen shows: a picture, or its text.

mod card;
mod characters;
mod palette;
mod text_screen;

use std::io;

use crate::time::Standard;
pub use characters::character_rom;
pub use palette::Palette;
pub use text_screen::{CharacterSet, TextCell, TextScreen};

/// A frame with its border. Each pixel is the number of one of the machine's 16 colours.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Picture {
    width: usize,
    pixels: Vec<u8>,
    palette: Palette,
}

impl Picture {
    /// The width of every picture but that of a VIC-20 with more than 24 columns.
    pub const WIDTH: usize = 384;

    /// A black picture with the lines that a television shows: 272 on PAL, and 247 on NTSC.
    pub(crate) fn blank(width: usize, standard: Standard, palette: Palette) -> Self {
        let height = match standard {
            Standard::Pal => 272,
            Standard::Ntsc => 247,
        };
        Self {
            width,
            pixels: vec![0; width * height],
            palette,
        }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// The colours' numbers, row by row from the top.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    pub fn palette(&self) -> Palette {
        self.palette
    }

    /// Red, green and blue for each pixel, row by row from the top.
    pub fn to_rgb(&self) -> Vec<u8> {
        let colours = self.palette.colours();
        let rgb = |&pixel: &u8| colours[usize::from(pixel)];
        self.pixels.iter().flat_map(rgb).collect()
    }

    /// Writes a PNG file whose palette has the machine's colours in their own order.
    pub fn write_png(&self, writer: impl io::Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(writer, self.width as u32, self.height() as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(self.palette.colours().as_flattened());
        let mut image = encoder.write_header()?;
        image.write_image_data(&self.pixels)?;
        Ok(image.finish()?)
    }

    pub(crate) fn row_mut(&mut self, y: usize) -> Option<&mut [u8]> {
        self.pixels.chunks_exact_mut(self.width).nth(y)
    }
}
