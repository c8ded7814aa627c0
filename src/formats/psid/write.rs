//! Writes PSID and RSID files.

use super::Speed;
use super::{Flavour, SidFile, Speeds, V2_HEADER};
use crate::hardware::{SidChip, SidModel};
use crate::time::Standard;

/// The bytes in each of the header's texts.
pub const LONGEST_TEXT: usize = 32;

/// Stands in the data of each file that Sidetrack writes.
pub const MARK: &[u8] = b"Sidetrack rip";

/// What a file is to say. The fields are those of [`SidFile`].
pub struct Draft<'a> {
    pub title: &'a str,
    pub author: &'a str,
    pub released: &'a str,
    pub flavour: Flavour,
    pub load: u16,
    pub data: &'a [u8],
    pub init: u16,
    pub subtunes: u16,
    pub first_subtune: u16,
    pub standard: Standard,
    pub chips: &'a [SidChip],
    /// `None` where no page is free.
    pub free_pages: Option<(u8, u8)>,
}

impl Speeds {
    /// The 32nd subtune's speed stands for all after it.
    pub fn new(speeds: impl IntoIterator<Item = Speed>) -> Self {
        let bits = (0..32).zip(speeds);
        Self {
            bits: bits
                .map(|(bit, speed)| u32::from(speed == Speed::Timer) << bit)
                .sum(),
            wraps: false,
        }
    }
}

impl SidFile {
    /// Such a file holds only some of a game, however like a whole rip its code is.
    pub fn is_written_by_sidetrack(&self) -> bool {
        memchr::memmem::find(&self.data, MARK).is_some()
    }
}

impl Draft<'_> {
    pub fn to_bytes(&self) -> Vec<u8> {
        let (magic, play, speeds) = match self.flavour {
            Flavour::Psid { play, speeds } => (b"PSID", play.unwrap_or(0), speeds.bits),
            Flavour::Rsid | Flavour::Basic => (b"RSID", 0, 0),
        };
        let version = 1 + self.chips.len().clamp(1, 3) as u16;
        let init = if self.flavour == Flavour::Basic {
            0
        } else {
            self.init
        };
        // A load address of 0 says that the data starts with its own.
        let words = [
            version,
            V2_HEADER as u16,
            0,
            init,
            play,
            self.subtunes,
            self.first_subtune,
        ];
        let (first_page, pages) = self.free_pages.unwrap_or((0xFF, 0));
        let place = |index: usize| {
            self.chips
                .get(index)
                .map_or(0, |chip| (chip.address >> 4) as u8)
        };

        let mut bytes = magic.to_vec();
        bytes.extend(words.into_iter().flat_map(u16::to_be_bytes));
        bytes.extend(speeds.to_be_bytes());
        bytes.extend(
            [self.title, self.author, self.released]
                .into_iter()
                .flat_map(field),
        );
        bytes.extend(self.flags().to_be_bytes());
        bytes.extend([first_page, pages, place(1), place(2)]);
        bytes.extend(self.load.to_le_bytes());
        bytes.extend(self.data);
        bytes
    }

    fn flags(&self) -> u16 {
        let clock = match self.standard {
            Standard::Pal => 1,
            Standard::Ntsc => 2,
        };
        let models = self
            .chips
            .iter()
            .zip([4, 6, 8])
            .map(|(chip, shift)| match chip.model {
                SidModel::Mos6581 => 1 << shift,
                SidModel::Mos8580 => 2 << shift,
            });
        u16::from(self.flavour == Flavour::Basic) << 1 | clock << 2 | models.sum::<u16>()
    }
}

/// A character that Windows-1252 lacks becomes `?`.
fn field(text: &str) -> [u8; LONGEST_TEXT] {
    let mut field = [0; LONGEST_TEXT];
    for (byte, character) in field.iter_mut().zip(text.chars()) {
        *byte = match *encoding_rs::WINDOWS_1252
            .encode(character.encode_utf8(&mut [0; 4]))
            .0
        {
            [code] => code,
            _ => b'?',
        };
    }
    field
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_field_is_where_the_format_puts_it() {
        let second = SidChip {
            address: 0xD420,
            ..SidChip::built_in(SidModel::Mos8580)
        };
        let bytes = Draft {
            title: &"é".repeat(40),
            author: "€ 音",
            released: "",
            flavour: Flavour::Psid {
                play: Some(0x1003),
                speeds: Speeds::new([Speed::Frame, Speed::Timer]),
            },
            load: 0x1000,
            data: &[0x60],
            init: 0x1000,
            subtunes: 2,
            first_subtune: 1,
            standard: Standard::Ntsc,
            chips: &[SidChip::built_in(SidModel::Mos6581), second],
            free_pages: Some((0x20, 0x80)),
        }
        .to_bytes();
        assert_eq!(
            bytes[..0x16],
            *b"PSID\0\x03\0\x7C\0\0\x10\0\x10\x03\0\x02\0\x01\0\0\0\x02"
        );
        assert_eq!(bytes[0x16..0x36], [0xE9; 32]);
        assert_eq!(bytes[0x36..0x3A], *b"\x80 ?\0");
        assert_eq!(bytes[0x76..], [0, 0x98, 0x20, 0x80, 0x42, 0, 0, 0x10, 0x60]);
    }
}
