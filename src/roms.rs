//! The user's own ROMs, from `--roms`. They are known by size and content, since their names vary.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use memchr::memmem;
use walkdir::WalkDir;

const ROM: usize = 0x2000;
const CHARACTERS: usize = 0x1000;
/// The C64C has BASIC and the KERNAL in one chip.
const COMBINED: usize = 2 * ROM;

/// The CRC-32 of the usual KERNAL, BASIC and characters, which win over other revisions.
const USUAL: [u32; 3] = [0xDBE3_E7C7, 0xF833_D117, 0xEC42_72EE];

/// Where one is missing, the built-in replacement stands in. The default has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Roms {
    pub kernal: Option<Arc<[u8; ROM]>>,
    pub basic: Option<Arc<[u8; ROM]>>,
    pub characters: Option<Arc<[u8; CHARACTERS]>>,
}

#[derive(Debug, thiserror::Error)]
pub enum RomError {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error(
        "the folder holds no C64 KERNAL or BASIC (8,192 bytes each) and no character ROM (4,096)"
    )]
    Empty,
    #[error("the folder holds a C64 {found} ROM but no {missing} ROM, and each needs the other")]
    Unpaired {
        found: &'static str,
        missing: &'static str,
    },
}

impl Roms {
    /// Looks in a folder and in those directly inside it, as VICE keeps one for each machine.
    pub fn find(folder: &Path) -> Result<Self, RomError> {
        let images = images_in(folder)?;
        let roms = Self {
            kernal: choose(&images, is_kernal),
            basic: choose(&images, is_basic),
            characters: choose(&images, is_characters),
        };
        let unpaired = |found, missing| Err(RomError::Unpaired { found, missing });
        match (&roms.kernal, &roms.basic, &roms.characters) {
            (None, None, None) => Err(RomError::Empty),
            (Some(_), None, _) => unpaired("KERNAL", "BASIC"),
            (None, Some(_), _) => unpaired("BASIC", "KERNAL"),
            _ => Ok(roms),
        }
    }
}

fn images_in(folder: &Path) -> Result<Vec<Vec<u8>>, RomError> {
    let unreadable = |path: &Path, cause| RomError::Unreadable {
        path: path.into(),
        cause,
    };
    fs::read_dir(folder).map_err(|cause| unreadable(folder, cause))?;
    let mut images = Vec::new();
    let entries = WalkDir::new(folder)
        .max_depth(2)
        .follow_links(true)
        .sort_by_file_name();
    for entry in entries.into_iter().flatten() {
        let size = entry.metadata().map_or(0, |metadata| metadata.len());
        if entry.file_type().is_file() && matches!(size.try_into(), Ok(CHARACTERS | ROM | COMBINED))
        {
            let bytes = fs::read(entry.path()).map_err(|cause| unreadable(entry.path(), cause))?;
            images.extend(bytes.chunks(ROM).map(<[u8]>::to_vec));
        }
    }
    Ok(images)
}

fn choose<const SIZE: usize>(
    images: &[Vec<u8>],
    is_it: fn(&[u8; SIZE]) -> bool,
) -> Option<Arc<[u8; SIZE]>> {
    (images.iter())
        .filter_map(|image| <[u8; SIZE]>::try_from(image.as_slice()).ok())
        .filter(is_it)
        .min_by_key(|image| !USUAL.contains(&crc32fast::hash(image)))
        .map(Arc::new)
}

/// CHROUT jumps through its vector. The VIC-20's does too, but it has no CIA to talk to.
fn is_kernal(image: &[u8; ROM]) -> bool {
    image[0x1FD2..].starts_with(&[0x6C, 0x26, 0x03])
        && memmem::find(image, &0xDC0D_u16.to_le_bytes()).is_some()
}

/// It begins with the address of its cold start.
fn is_basic(image: &[u8; ROM]) -> bool {
    image.starts_with(&0xE394_u16.to_le_bytes())
}

/// Space is blank, and reversed space is solid.
fn is_characters(image: &[u8; CHARACTERS]) -> bool {
    let glyph = |code: usize| &image[code * 8..][..8];
    glyph(0x20) == [0; 8] && glyph(0xA0) == [0xFF; 8] && glyph(0x01) != [0; 8]
}
