//! Disk images: D64, D71 and D81, which hold sectors, and G64, which holds what the head reads.

pub mod directory;
pub mod g64;
pub mod gcr;

use crate::media::{DiskDrive, ReadError, Sector, Volume};

const SECTOR: usize = 256;
/// What a drive pads names with.
const SHIFTED_SPACE: u8 = 0xA0;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DiskError {
    #[error("the {format} disk image is cut short: it has {length} of {whole} bytes")]
    Cut {
        format: &'static str,
        length: usize,
        whole: usize,
    },
    #[error("the {format} disk image has {length} bytes, which is not a standard size")]
    OddSize { format: &'static str, length: usize },
    #[error("the G64 disk image is cut short")]
    CutG64,
}

/// A drive, and the number of tracks in an image of its disk.
#[derive(Clone, Copy)]
struct DiskShape(DiskDrive, u8);

const D64: DiskShape = DiskShape(DiskDrive::Cbm1541, 35);
const D71: DiskShape = DiskShape(DiskDrive::Cbm1571, 70);
const D81: DiskShape = DiskShape(DiskDrive::Cbm1581, 80);

/// How many sectors a track has.
pub fn sectors_on(drive: DiskDrive, track: u8) -> usize {
    match (drive, track) {
        (DiskDrive::Cbm1581, _) => 40,
        (DiskDrive::Cbm1571, 36..) => sectors_on(drive, track - 35),
        (_, ..=17) => 21,
        (_, 18..=24) => 19,
        (_, 25..=30) => 18,
        _ => 17,
    }
}

impl DiskShape {
    fn sectors(self) -> usize {
        (1..=self.1).map(|track| sectors_on(self.0, track)).sum()
    }

    fn format(self) -> &'static str {
        match self.0 {
            DiskDrive::Cbm1541 => "D64",
            DiskDrive::Cbm1571 => "D71",
            DiskDrive::Cbm1581 => "D81",
        }
    }

    /// How many of the marks that formatting leaves in the header are there, out of four.
    fn marks(self, image: &[u8]) -> usize {
        let layout = directory::Layout::of(self.0);
        let at = DiskShape(self.0, layout.track - 1).sectors() * SECTOR;
        let Some(header) = image.get(at..at + SECTOR) else {
            return 0;
        };
        let marks = [
            header[..2] == [layout.track, layout.first_sector],
            header[2] == layout.dos && header[3] & 0x7F == 0,
            header[layout.name + 16..][..2] == [SHIFTED_SPACE; 2],
            header[layout.name + 22] == layout.dos && header[layout.name + 21].is_ascii_digit(),
        ];
        marks.into_iter().filter(|&is_there| is_there).count()
    }

    fn read(self, image: &[u8]) -> Volume {
        let (data, codes) = image.split_at(self.sectors() * SECTOR);
        let mut sectors = data
            .as_chunks()
            .0
            .iter()
            .enumerate()
            .map(|(index, &bytes)| Sector {
                bytes,
                error: codes.get(index).copied().and_then(read_error),
            });
        let tracks =
            (1..=self.1).map(|track| sectors.by_ref().take(sectors_on(self.0, track)).collect());
        directory::read(self.0, tracks.collect())
    }

    fn misfit(self, length: usize) -> DiskError {
        let (format, whole) = (self.format(), self.sectors() * SECTOR);
        if length < whole {
            DiskError::Cut {
                format,
                length,
                whole,
            }
        } else {
            DiskError::OddSize { format, length }
        }
    }
}

/// An error byte is the controller's code. Codes 7, 8 and 10 only arise in writing.
fn read_error(code: u8) -> Option<ReadError> {
    match code {
        2..=6 | 9 | 11 => Some(ReadError(code + 18)),
        15 => Some(ReadError(74)),
        _ => None,
    }
}

/// These images have no signature: they are known by their size, and by a header or a file.
pub fn parse(image: &[u8]) -> Option<Volume> {
    let shapes = (35..=42).map(|tracks| DiskShape(DiskDrive::Cbm1541, tracks));
    let fits = |shape: &DiskShape| {
        [SECTOR, SECTOR + 1]
            .map(|each| each * shape.sectors())
            .contains(&image.len())
    };
    let long_d81s = (81..=83).map(|tracks| DiskShape(DiskDrive::Cbm1581, tracks));
    let shape = shapes.chain([D71, D81]).chain(long_d81s).find(fits)?;
    let volume = shape.read(image);
    let is_named_program =
        |file: &crate::media::File| file.name.0.len() < 16 && file.program().is_some();
    (shape.marks(image) > 0
        || volume.files.iter().any(is_named_program)
        || starts_like_a_disk(image))
    .then_some(volume)
}

/// Knows an image of the wrong size by its header.
pub fn wrong_size(image: &[u8]) -> Option<DiskError> {
    let is_double_sided = image.get(0x1_6503) == Some(&0x80);
    let shapes = [if is_double_sided { D71 } else { D64 }, D81];
    let shape = shapes.into_iter().find(|shape| shape.marks(image) > 1)?;
    Some(shape.misfit(image.len()))
}

/// Knows a D64 that ends before its header. A disk fills from the middle, so its start is often
/// blank, and then only the file's name can tell.
pub fn cut_early(image: &[u8], is_named_d64: bool) -> Option<DiskError> {
    let is_blank = matches!(image, [0, 0, ..] | [0] | [0x4B, 1, ..] | [1, ..=20, ..]);
    let is_short = image.len() < D64.sectors() * SECTOR;
    (is_short && (starts_like_a_disk(image) || is_named_d64 && is_blank))
        .then(|| D64.misfit(image.len()))
}

/// Most sectors of some track link within that track, or hold what a 1541 formats them with.
fn starts_like_a_disk(image: &[u8]) -> bool {
    image.chunks(21 * SECTOR).zip(1..=17).any(|(bytes, track)| {
        let sectors = bytes.as_chunks::<SECTOR>().0;
        let is_formatted =
            |sector: &[u8; SECTOR]| sector[0] == 0x4B && sector[1..] == [1; SECTOR - 1];
        let mut links: Vec<_> = sectors
            .iter()
            .filter(|sector| sector[0] == track && sector[1] < 21)
            .map(|sector| sector[1])
            .collect();
        links.sort_unstable();
        links.dedup();
        sectors.iter().any(is_formatted) || links.len() > (sectors.len() / 2).max(3)
    })
}
