//! A disk as tracks of sectors.

use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disk {
    pub drive: DiskDrive,
    pub id: [u8; 2],
    /// Track 1 comes first.
    pub tracks: Arc<[Vec<Sector>]>,
    /// The bits of each half track, where the image has them. One with none is blank.
    pub half_tracks: Option<Arc<[Arc<[u8]>]>>,
}

/// The places that a 1541's head can reach: 42 tracks, and as many between them.
pub const HALF_TRACKS: usize = 84;

impl Disk {
    /// The sectors of the file that begins at one, as far as they are on the disk and do not loop.
    pub(super) fn chain(&self, mut place: [u8; 2]) -> Vec<[u8; 2]> {
        let mut places = Vec::new();
        while let Some(sector) = self.sector(place[0], place[1])
            && !places.contains(&place)
        {
            places.push(place);
            place = [sector.bytes[0], sector.bytes[1]];
        }
        places
    }

    /// Writes as much of a file as these sectors hold. The last one's link gives its length.
    pub(super) fn write_chain(&mut self, places: impl Iterator<Item = [u8; 2]>, bytes: &[u8]) {
        let tracks = Arc::make_mut(&mut self.tracks);
        let mut blocks = bytes.chunks(254).zip(places).peekable();
        while let Some((block, [track, sector])) = blocks.next() {
            let link = (blocks.peek()).map_or([0, block.len() as u8 + 1], |&(_, next)| next);
            let sector = &mut tracks[usize::from(track) - 1][usize::from(sector)].bytes;
            sector[..2].copy_from_slice(&link);
            sector[2..][..block.len()].copy_from_slice(block);
        }
    }

    /// Exchanges two sectors, if the disk has both.
    pub(super) fn swap_sectors(&mut self, [track, sector]: [u8; 2], other: [u8; 2]) {
        let Some((one, two)) = self
            .sector(track, sector)
            .cloned()
            .zip(self.sector(other[0], other[1]).cloned())
        else {
            return;
        };
        let tracks = Arc::make_mut(&mut self.tracks);
        tracks[usize::from(track) - 1][usize::from(sector)] = two;
        tracks[usize::from(other[0]) - 1][usize::from(other[1])] = one;
    }

    /// Tracks count from 1 and sectors from 0.
    pub fn sector(&self, track: u8, sector: u8) -> Option<&Sector> {
        let track = self.tracks.get(usize::from(track).checked_sub(1)?)?;
        track.get(usize::from(sector))
    }
}

/// The drive that a disk was formatted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiskDrive {
    Cbm1541,
    Cbm1571,
    Cbm1581,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sector {
    pub bytes: [u8; 256],
    pub error: Option<ReadError>,
}

/// The number that the drive reports on its command channel, such as 23 for a bad checksum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("read error {0}")]
pub struct ReadError(pub u8);
