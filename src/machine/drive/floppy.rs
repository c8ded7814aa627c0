//! A disk as one run has it: as files, as sectors and as bits, with all that the run has written.

use std::sync::Arc;

use crate::formats::disk::directory;
use crate::formats::disk::gcr::{self, Ring};
use crate::media::{Disk, DiskDrive, File, HALF_TRACKS, Volume};

/// The track of a 1541's directory.
pub const DIRECTORY_TRACK: u8 = 18;

/// The half track that a track lies on. They count from 0, and tracks from 1.
pub fn half_track_of(track: u8) -> u8 {
    track.clamp(1, HALF_TRACKS as u8 / 2) * 2 - 2
}

/// A disk, or a tape image whose files are served as a disk's are.
#[derive(Clone)]
pub struct Floppy {
    /// As it came, which tells it from the other sides.
    pub original: Arc<Volume>,
    /// Shared with the original until something is written.
    pub volume: Arc<Volume>,
    /// The ID in its sectors' headers, which the directory may contradict.
    pub id: [u8; 2],
}

impl Floppy {
    pub fn new(volume: &Arc<Volume>) -> Self {
        let disk = volume.disk.as_ref();
        let recorded = || {
            let rings = disk?.half_tracks.as_ref()?;
            let ring = rings.get(usize::from(half_track_of(DIRECTORY_TRACK)))?;
            Some(Ring(ring).headers().ok()?.first()?.header.id)
        };
        Self {
            original: volume.clone(),
            volume: volume.clone(),
            id: recorded().or(disk.map(|disk| disk.id)).unwrap_or_default(),
        }
    }

    pub fn disk(&self) -> Option<&Disk> {
        self.volume.disk.as_ref()
    }

    /// Whether a 1541 can read all of it.
    pub fn is_1541(&self) -> bool {
        self.disk()
            .is_some_and(|disk| disk.drive == DiskDrive::Cbm1541)
    }

    /// The bits of a half track. There are none where nothing was ever recorded.
    pub fn ring(&self, half_track: u8) -> Arc<[u8]> {
        let ring = self.disk().and_then(|disk| match &disk.half_tracks {
            Some(rings) => rings.get(usize::from(half_track)).cloned(),
            None if half_track.is_multiple_of(2) => {
                let sectors = disk.tracks.get(usize::from(half_track / 2))?;
                Some(gcr::record(half_track / 2 + 1, sectors, self.id).into())
            }
            None => None,
        });
        ring.unwrap_or_default()
    }

    /// Takes a half track that the head has written on.
    pub fn set_ring(&mut self, half_track: u8, ring: Arc<[u8]>) {
        let all = || (0..HALF_TRACKS as u8).map(|slot| self.ring(slot)).collect();
        let rings = self.disk().and_then(|disk| disk.half_tracks.clone());
        let mut rings: Arc<[Arc<[u8]>]> = rings.unwrap_or_else(all);
        self.change(|disk| {
            let sectors = Arc::make_mut(&mut disk.tracks).get_mut(usize::from(half_track / 2));
            if let Some(sectors) = sectors.filter(|_| half_track.is_multiple_of(2)) {
                *sectors = Ring(&ring).sectors(half_track / 2 + 1);
            }
            Arc::make_mut(&mut rings)[usize::from(half_track)] = ring;
            disk.half_tracks = Some(rings);
        });
    }

    /// Writes a sector, and says whether the disk has it.
    pub fn write_sector(&mut self, track: u8, sector: u8, bytes: &[u8; 256]) -> bool {
        let Some(disk) = self
            .disk()
            .filter(|disk| disk.sector(track, sector).is_some())
        else {
            return false;
        };
        if disk.half_tracks.is_none() {
            self.change(|disk| {
                let sectors = &mut Arc::make_mut(&mut disk.tracks)[usize::from(track) - 1];
                sectors[usize::from(sector)].bytes = *bytes;
            });
            return true;
        }
        let mut ring = self.ring(half_track_of(track));
        let mut headers = Ring(&ring).headers().unwrap_or_default().into_iter();
        let Some(located) = headers.find(|located| located.header.sector == sector) else {
            return false;
        };
        gcr::overwrite(Arc::make_mut(&mut ring), located.data, bytes);
        self.set_ring(half_track_of(track), ring);
        true
    }

    /// Changes the sectors, and reads the files from them again. Those that were saved stay.
    fn change(&mut self, edit: impl FnOnce(&mut Disk)) {
        let volume = Arc::make_mut(&mut self.volume);
        if let Some(disk) = &mut volume.disk {
            edit(disk);
            volume.files.retain(|file| file.first_sector.is_none());
            let mut files = directory::read(disk.drive, disk.tracks.clone()).files;
            files.retain(|file| volume.files.iter().all(|saved| saved.name != file.name));
            volume.files.splice(..0, files);
        }
    }

    /// Keeps a file in place of any of its name. It takes no sectors, so only DOS can find it.
    pub fn save(&mut self, file: File) {
        let files = &mut Arc::make_mut(&mut self.volume).files;
        match files.iter_mut().find(|old| old.name == file.name) {
            Some(old) => *old = file,
            None => files.push(file),
        }
    }
}
