//! Reads a profile's files and runs of sectors from a disk or tape.

use std::sync::Arc;

use crate::media::{Disk, Volume};
use crate::profile::{LoadPiece, PiecePlace, SectorOrder};
use crate::recipe::Step;

/// The step that loads a piece, if all of it can be read.
pub fn load(volume: &Volume, piece: &LoadPiece, order: &SectorOrder) -> Option<Step> {
    let skip = usize::from(piece.skip);
    let end = piece.length.map(|length| skip + usize::from(length));
    let bytes = match piece.place {
        PiecePlace::File(ref name) => file(volume, name)?.to_vec(),
        PiecePlace::Sectors { track, sector } => {
            sectors(volume.disk.as_ref()?, (track, sector), end?, order)?
        }
    };
    Some(Step::Load {
        address: piece.at,
        bytes: Arc::from(bytes.get(skip..end.unwrap_or(bytes.len()))?),
    })
}

/// A file's bytes, without its load address.
fn file<'a>(volume: &'a Volume, name: &str) -> Option<&'a [u8]> {
    volume
        .files
        .iter()
        .filter(|file| file.name.to_string().eq_ignore_ascii_case(name))
        .find_map(|file| file.bytes.as_ref().ok()?.get(2..))
}

/// The bytes of whole sectors, with no links. A track is done when the steps come round to sector 0.
fn sectors(
    disk: &Disk,
    (mut track, mut sector): (u8, u8),
    length: usize,
    order: &SectorOrder,
) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    while bytes.len() < length {
        let read = disk
            .sector(track, sector)
            .filter(|read| read.error.is_none())?;
        bytes.extend(read.bytes);
        let step = if order.plain_tracks.contains(&track) {
            1
        } else {
            order.step
        };
        let count = disk.tracks[usize::from(track) - 1].len();
        sector = u8::try_from((usize::from(sector) + usize::from(step)) % count).ok()?;
        if sector == 0 {
            track = (track.checked_add(1)?..=u8::MAX)
                .find(|next| !order.skipped_tracks.contains(next))?;
        }
    }
    Some(bytes)
}
