//! Commodore DOS: the directory, and the chain of sectors that makes a file.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::SHIFTED_SPACE;
use crate::formats::fields::{array, padded_name, up_to};
use crate::media::{Disk, DiskDrive, File, FileFault, FileKind, Name, Sector, Volume};

const ENTRY: usize = 32;
/// Files can share sectors. Together they may come to this many times the disk.
const MOST_OVERLAP: usize = 4;

/// Where a drive keeps things. The header is sector 0 of the directory's track.
pub struct Layout {
    pub track: u8,
    /// A drive starts here whatever the header's link says.
    pub first_sector: u8,
    pub dos: u8,
    /// The offset of the disk's name in the header.
    pub name: usize,
}

impl Layout {
    pub fn of(drive: DiskDrive) -> Self {
        match drive {
            DiskDrive::Cbm1581 => Self {
                track: 40,
                first_sector: 3,
                dos: b'D',
                name: 4,
            },
            _ => Self {
                track: 18,
                first_sector: 1,
                dos: b'A',
                name: 0x90,
            },
        }
    }
}

pub fn read(drive: DiskDrive, tracks: Arc<[Vec<Sector>]>) -> Volume {
    let layout = Layout::of(drive);
    let mut disk = Disk {
        drive,
        id: [0; 2],
        tracks,
        half_tracks: None,
    };
    let header = disk
        .sector(layout.track, 0)
        .map_or([0; 256], |sector| sector.bytes);
    disk.id = array(&header, layout.name + 18).unwrap_or_default();

    let mut allowance = MOST_OVERLAP * disk.tracks.iter().map(Vec::len).sum::<usize>();
    let mut by_start = HashMap::new();
    let directory = chain(&disk, [layout.track, layout.first_sector]).map_while(Result::ok);
    let directory: Vec<_> = directory.collect();
    // A line of art is an entry that leads nowhere, or back into the directory. It holds nothing.
    let is_art = |start: [u8; 2]| {
        let is_directory = directory.iter().any(|(place, _)| *place == start);
        is_directory || start == [layout.track, 0] || start[0] == 0
    };
    let files = directory
        .iter()
        .flat_map(|(_, sector)| sector.bytes.as_chunks::<ENTRY>().0)
        // A scratched file's type is 0.
        .filter(|entry| entry[2] != 0)
        .map(|entry| {
            let start = [entry[3], entry[4]];
            let bytes = by_start
                .entry(start)
                .or_insert_with(|| match is_art(start) {
                    true => Ok([].into()),
                    false => contents(&disk, start, &mut allowance),
                });
            File {
                name: Name(up_to(SHIFTED_SPACE, &entry[5..21]).to_vec()),
                kind: kind(entry[2]),
                bytes: bytes.clone(),
                first_sector: Some(start),
            }
        })
        .collect();
    Volume {
        name: padded_name(&header[layout.name..][..16]),
        files,
        disk: Some(disk),
        tape: None,
    }
}

fn kind(byte: u8) -> FileKind {
    match byte & 7 {
        0 => FileKind::Deleted,
        1 => FileKind::Sequential,
        2 => FileKind::Program,
        3 => FileKind::User,
        4 => FileKind::Relative,
        _ => FileKind::Other,
    }
}

/// A file's sectors. Each begins with the track and sector of the next, and track 0 ends the chain.
pub fn chain(
    disk: &Disk,
    start: [u8; 2],
) -> impl Iterator<Item = Result<([u8; 2], &Sector), FileFault>> {
    let mut next = Some(start);
    let mut visited = HashSet::new();
    std::iter::from_fn(move || {
        let place @ [track, sector] = next.take()?;
        let Some(found) = disk.sector(track, sector) else {
            return Some(Err(FileFault::OffDisk { track, sector }));
        };
        if !visited.insert(place) {
            return Some(Err(FileFault::Loops { track, sector }));
        }
        next = array(&found.bytes, 0).filter(|[track, _]| *track != 0);
        Some(Ok((place, found)))
    })
}

/// The bytes of the file that begins at a sector. Each sector takes one from `allowance`.
pub fn contents(
    disk: &Disk,
    start: [u8; 2],
    allowance: &mut usize,
) -> Result<Arc<[u8]>, FileFault> {
    let mut bytes = Vec::new();
    for link in chain(disk, start) {
        let ([track, sector], found) = link?;
        *allowance = allowance.checked_sub(1).ok_or(FileFault::Overlaps)?;
        if let Some(error) = found.error {
            return Err(FileFault::Unreadable {
                track,
                sector,
                error,
            });
        }
        // The last sector gives the offset of its last byte.
        let last = if found.bytes[0] == 0 {
            found.bytes[1].max(1)
        } else {
            0xFF
        };
        bytes.extend(&found.bytes[2..usize::from(last) + 1]);
    }
    Ok(bytes.into())
}
