//! The user's own ROMs. They are known by size and content, since their names vary.

use std::sync::Arc;

use memchr::memmem;

use super::Computer;
use crate::time::Standard;

const ROM: usize = 0x2000;
const CHARACTERS: usize = 0x1000;
/// The sizes that a ROM's image can have. The C64C has BASIC and the KERNAL in one chip.
pub const IMAGE_SIZES: [usize; 3] = [CHARACTERS, ROM, 2 * ROM];

/// What tells a computer's ROMs from another's.
struct RomSignature {
    name: &'static str,
    /// BASIC begins with the address of its cold start.
    cold_start: u16,
    is_kernal: fn(&[u8]) -> bool,
    /// The CRC-32 of the usual KERNAL, BASIC and characters, which win over other revisions.
    usual: [u32; 3],
}

const C64: RomSignature = RomSignature {
    name: "C64",
    cold_start: 0xE394,
    is_kernal: |image| holds(image, &0xDC0D_u16.to_le_bytes()),
    usual: [0xDBE3_E7C7, 0xF833_D117, 0xEC42_72EE],
};

const VIC20_PAL: RomSignature = RomSignature {
    name: "VIC-20",
    cold_start: 0xE378,
    is_kernal: |image| starts_via_timer(image, 0x48),
    usual: [0x4BE0_7CB4, 0xDB4C_43C1, 0x83E0_32A6],
};

const VIC20_NTSC: RomSignature = RomSignature {
    is_kernal: |image| starts_via_timer(image, 0x42),
    usual: [0xE5E7_C174, 0xDB4C_43C1, 0x83E0_32A6],
    ..VIC20_PAL
};

/// The ROMs of each computer. The default has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Roms {
    c64: RomSet,
    vic20_pal: RomSet,
    vic20_ntsc: RomSet,
}

/// One machine's ROMs. Where one is missing, the built-in replacement stands in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RomSet {
    pub kernal: Option<Arc<[u8; ROM]>>,
    pub basic: Option<Arc<[u8; ROM]>>,
    pub characters: Option<Arc<[u8; CHARACTERS]>>,
}

/// Why a folder's images make no set of ROMs.
#[derive(Debug, thiserror::Error)]
pub enum RomError {
    #[error(
        "the folder holds no C64 or VIC-20 KERNAL or BASIC (8,192 bytes each) and no character ROM (4,096)"
    )]
    Empty,
    #[error(
        "the folder holds a {computer} {found} ROM but no {missing} ROM, and each needs the other"
    )]
    Unpaired {
        computer: &'static str,
        found: &'static str,
        missing: &'static str,
    },
}

impl Roms {
    /// Picks each computer's ROMs from the contents of some files, and passes over the rest.
    pub fn from_images(files: &[Vec<u8>]) -> Result<Self, RomError> {
        let images: Vec<_> = files.iter().flat_map(|file| file.chunks(ROM)).collect();
        let sets = [C64, VIC20_PAL, VIC20_NTSC]
            .map(|signature| (signature.name, RomSet::choose(&images, &signature)));
        // Half of one machine's ROMs does no harm beside the whole of another's.
        if !sets
            .iter()
            .any(|(_, set)| set.lack().is_none() && set.kernal.is_some())
        {
            for &(computer, ref set) in &sets {
                if let Some((found, missing)) = set.lack() {
                    return Err(RomError::Unpaired {
                        computer,
                        found,
                        missing,
                    });
                }
            }
        }
        let [c64, vic20_pal, vic20_ntsc] = sets.map(|(_, set)| set.paired());
        let roms = Self {
            c64,
            vic20_pal,
            vic20_ntsc,
        };
        if roms == Self::default() {
            return Err(RomError::Empty);
        }
        Ok(roms)
    }

    /// The ROMs for one computer. A VIC-20's KERNAL is made for one standard.
    pub fn for_machine(&self, computer: Computer, standard: Standard) -> &RomSet {
        match (computer, standard) {
            (Computer::C64, _) => &self.c64,
            (Computer::Vic20(_), Standard::Pal) => &self.vic20_pal,
            (Computer::Vic20(_), Standard::Ntsc) => &self.vic20_ntsc,
        }
    }
}

impl RomSet {
    fn choose(images: &[&[u8]], signature: &RomSignature) -> Self {
        Self {
            kernal: choose(images, signature, |image| {
                has_jump_table(image) && (signature.is_kernal)(image)
            }),
            basic: choose(images, signature, |image| {
                image.starts_with(&signature.cold_start.to_le_bytes())
            }),
            characters: choose(images, signature, is_characters),
        }
    }

    /// The half of the pair that is there, and the half that is not.
    fn lack(&self) -> Option<(&'static str, &'static str)> {
        match (&self.kernal, &self.basic) {
            (Some(_), None) => Some(("KERNAL", "BASIC")),
            (None, Some(_)) => Some(("BASIC", "KERNAL")),
            _ => None,
        }
    }

    fn paired(mut self) -> Self {
        if self.lack().is_some() {
            (self.kernal, self.basic) = (None, None);
        }
        self
    }
}

fn choose<const SIZE: usize>(
    images: &[&[u8]],
    signature: &RomSignature,
    is_wanted: impl Fn(&[u8; SIZE]) -> bool,
) -> Option<Arc<[u8; SIZE]>> {
    images
        .iter()
        .filter_map(|image| <[u8; SIZE]>::try_from(*image).ok())
        .filter(is_wanted)
        .min_by_key(|image| !signature.usual.contains(&crc32fast::hash(image)))
        .map(Arc::new)
}

fn holds(image: &[u8], bytes: &[u8]) -> bool {
    memmem::find(image, bytes).is_some()
}

/// CHROUT jumps through its vector.
fn has_jump_table(image: &[u8; ROM]) -> bool {
    image[0x1FD2..].starts_with(&[0x6C, 0x26, 0x03])
}

/// A VIC-20's KERNAL is made for one standard, and stores that one's period at `$9125`.
fn starts_via_timer(image: &[u8], high_byte: u8) -> bool {
    holds(image, &[0xA9, high_byte, 0x8D, 0x25, 0x91])
}

/// Space is blank, and reversed space is solid.
fn is_characters(image: &[u8; CHARACTERS]) -> bool {
    let glyph = |code: usize| &image[code * 8..][..8];
    glyph(0x20) == [0; 8] && glyph(0xA0) == [0xFF; 8] && glyph(0x01) != [0; 8]
}
