//! Programs, disks, tapes, cartridges and snapshots as plain data, whatever file held them.

mod cartridge;
mod disk;
mod snapshot;
mod tape;

use std::fmt;
use std::sync::Arc;

use crate::basic::token;
use crate::hardware::Computer;
use crate::hardware::map::MEMORY_SIZE;
pub use cartridge::{Bank, CBM80, Cartridge, CartridgeKind, CartridgeLines, ROM_SIZE};
pub use disk::{Disk, DiskDrive, HALF_TRACKS, ReadError, Sector};
pub use snapshot::{CartridgeState, CiaState, CpuState, Snapshot, VicState};
pub use tape::{HeaderKind, Tape, TapeBlock, TapeHeader};

/// The name of a file, disk or tape in PETSCII, without its padding.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Name(pub Vec<u8>);

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&crate::text::from_petscii(&self.0))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// Empty for a bare PRG, which stores none.
    pub name: Name,
    pub address: u16,
    /// Without the load address. They end at `$FFFF` or before.
    pub bytes: Arc<[u8]>,
}

impl Program {
    /// Whether it begins with a line of BASIC.
    pub fn is_basic(&self) -> bool {
        token::is_basic(&self.bytes, self.address)
    }

    /// Whether it has a cartridge's header in RAM, so that a reset starts it.
    pub fn starts_by_reset(&self) -> bool {
        self.address == 0x8000 && self.bytes.get(4..9) == Some(&CBM80)
    }

    /// Known by where its BASIC starts.
    pub fn computer(&self) -> Computer {
        let computer = Computer::with_basic_at(self.address).filter(|_| self.is_basic());
        computer.unwrap_or_default()
    }
}

/// A disk or a tape.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Volume {
    pub name: Name,
    /// In the directory's order. Names can repeat.
    pub files: Vec<File>,
    /// `None` for a tape.
    pub disk: Option<Disk>,
    /// The recording, if it is a tape of which more than the files is known.
    pub tape: Option<Arc<Tape>>,
}

impl Volume {
    /// Exchanges the contents of the files at two places in the directory.
    pub fn swap_files(&mut self, places: [usize; 2]) {
        let Ok([one, other]) = self.files.get_disjoint_mut(places) else {
            return;
        };
        std::mem::swap(&mut one.bytes, &mut other.bytes);
        // Drive code finds a file by its first sector, so those change places on the disk.
        if let (Some(disk), Some(first), Some(second)) =
            (&mut self.disk, one.first_sector, other.first_sector)
        {
            disk.swap_sectors(first, second);
        }
    }

    /// Gives the files at some places in the directory new contents, on their sectors too. One that
    /// grows takes sectors from the last of the files that are not `spared`.
    pub fn overwrite_files(&mut self, contents: &[(usize, Arc<[u8]>)], spared: &[usize]) {
        let sectors_of = |file: &File| match (&self.disk, file.first_sector) {
            (Some(disk), Some(first)) => disk.chain(first),
            _ => Vec::new(),
        };
        let chains: Vec<_> = self.files.iter().map(sectors_of).collect();
        let others = (0..chains.len())
            .rev()
            .filter(|place| !spared.contains(place));
        let mut spare = others.flat_map(|place| &chains[place]);
        for (place, bytes) in contents {
            let Some(file) = self.files.get_mut(*place) else {
                continue;
            };
            file.bytes = Ok(bytes.clone());
            if let Some(disk) = &mut self.disk {
                disk.write_chain(chains[*place].iter().chain(&mut spare).copied(), bytes);
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub name: Name,
    pub kind: FileKind,
    /// A program's begin with its load address.
    pub bytes: Result<Arc<[u8]>, FileFault>,
    /// The track and sector at which it begins, if it is on a disk.
    pub first_sector: Option<[u8; 2]>,
}

impl File {
    /// `None` unless this is a readable program. As on a real machine, memory ends at `$FFFF`.
    pub fn program(&self) -> Option<Program> {
        let (address, bytes) = self.bytes.as_ref().ok()?.split_first_chunk()?;
        let address = u16::from_le_bytes(*address);
        let length = bytes.len().min(MEMORY_SIZE - usize::from(address));
        (self.kind == FileKind::Program && length > 0).then(|| Program {
            name: self.name.clone(),
            address,
            bytes: bytes[..length].into(),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Mostly a line of art in the directory.
    Deleted,
    Sequential,
    Program,
    User,
    Relative,
    /// A 1581's partition, or a type that no drive knows.
    Other,
}

/// Why one file of a volume cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileFault {
    #[error("its chain of sectors loops at track {track}, sector {sector}")]
    Loops { track: u8, sector: u8 },
    #[error("it leads to track {track}, sector {sector}, which the disk does not have")]
    OffDisk { track: u8, sector: u8 },
    #[error("track {track}, sector {sector} has {error}")]
    Unreadable {
        track: u8,
        sector: u8,
        error: ReadError,
    },
    #[error("it shares its sectors with too many other files")]
    Overlaps,
    #[error("the tape image ends before it")]
    Missing,
    #[error("it is an emulator's memory freeze, not a program")]
    Freeze,
    #[error("the tape has a dropout in it, and no second copy makes up for that")]
    Dropout,
    #[error("its recording on the tape breaks off")]
    BreaksOff,
}

/// The XOR of some bytes, which is how the blocks of a disk or tape are checked.
pub fn checksum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, byte| sum ^ byte)
}
