//! G64: each half track of a 1541's disk as a ring of bits.

use std::sync::Arc;

use super::gcr::Ring;
use super::{DiskError, directory};
use crate::formats::fields::{size, word};
use crate::media::{DiskDrive, HALF_TRACKS, Volume};

pub const SIGNATURE: &[u8] = b"GCR-1541";

/// Twice what the densest track holds. Bits past this are dropped.
const LONGEST_TRACK: usize = 16_000;

/// What is left of an image that is cut short can be read, if its directory's track is whole.
pub fn parse(image: &[u8]) -> Result<Volume, DiskError> {
    const DIRECTORY_SLOT: usize = 34;
    let slots = usize::from(*image.get(9).ok_or(DiskError::CutG64)?);
    let ring = |slot| {
        if slot < slots {
            ring_in(image, slot)
        } else {
            Some(&[][..])
        }
    };
    ring(DIRECTORY_SLOT).ok_or(DiskError::CutG64)?;
    let rings = (0..HALF_TRACKS).map(|slot| ring(slot).unwrap_or_default().into());
    let rings: Arc<[Arc<[u8]>]> = rings.collect();
    // Odd slots lie between the tracks, where DOS never reads.
    let whole = || rings.iter().step_by(2);
    let present = whole().rposition(|ring| !ring.is_empty());
    let count = present.map_or(0, |last| last + 1).max(35);
    let tracks = whole()
        .take(count)
        .zip(1..)
        .map(|(ring, track)| Ring(ring).sectors(track));
    let mut volume = directory::read(DiskDrive::Cbm1541, tracks.collect());
    if let Some(disk) = &mut volume.disk {
        disk.half_tracks = Some(rings);
    }
    Ok(volume)
}

fn ring_in(image: &[u8], slot: usize) -> Option<&[u8]> {
    match size(image, 12 + 4 * slot)? {
        0 => Some(&[]),
        at => {
            let length = usize::from(word(image, at)?);
            image[at + 2..].get(..length.min(LONGEST_TRACK))
        }
    }
}
