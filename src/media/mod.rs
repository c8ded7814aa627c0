//! Programs, disks, tapes, cartridges and snapshots as plain data, whatever file held them.

mod tape;

use std::fmt;
use std::sync::Arc;

use crate::basic::token;
use crate::hardware::{Computer, RareVic, SidModel};
use crate::time::Standard;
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
        let length = bytes.len().min(0x1_0000 - usize::from(address));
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
    /// Tracks count from 1 and sectors from 0.
    fn swap_sectors(&mut self, [track, sector]: [u8; 2], other: [u8; 2]) {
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

    pub fn sector(&self, track: u8, sector: u8) -> Option<&Sector> {
        let track = self.tracks.get(usize::from(track).checked_sub(1)?)?;
        track.get(usize::from(sector))
    }
}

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

/// At `$8004`, this asks the KERNAL to hand over at a reset, through the vector at `$8000`.
pub const CBM80: [u8; 5] = *b"\xC3\xC2\xCD80";

/// The size of ROML and of ROMH.
pub const ROM_SIZE: usize = 0x2000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cartridge {
    /// Empty for a raw dump.
    pub name: String,
    pub kind: CartridgeKind,
    /// The lines at power-on.
    pub lines: CartridgeLines,
    /// By bank number. There is at least one.
    pub banks: Arc<[Bank]>,
}

/// How a cartridge switches its banks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CartridgeKind {
    /// One bank: 8K, 16K or Ultimax, as the lines say.
    Plain,
    /// Every bank is in `low`. With GAME pulled low, ROMH shows the same bank.
    Ocean,
    MagicDesk,
    MagicDesk16,
    EasyFlash,
    GMod2,
    Dinamic,
    /// The C64 Game System's, which System 3 also used.
    GameSystem,
    FunPlay,
    /// Only the first bank has a `low`, which is always shown.
    Zaxxon,
    SuperGames,
    Rgcd,
    /// RGCD's board with its banks in reverse.
    Hucky,
    Silverrock,
    Megabyter,
    Westermann,
}

impl CartridgeKind {
    /// The bank that a value selects on a Fun Play board. A CRT file numbers them by that value.
    pub fn fun_play_bank(value: u8) -> u8 {
        (value >> 3 & 7) | (value & 1) << 3
    }
}

/// `true` where the cartridge pulls the line low, which asserts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CartridgeLines {
    pub exrom: bool,
    pub game: bool,
}

impl CartridgeLines {
    pub const NONE: Self = Self {
        exrom: false,
        game: false,
    };
    pub const ROM_8K: Self = Self {
        exrom: true,
        game: false,
    };
    pub const ROM_16K: Self = Self {
        exrom: true,
        game: true,
    };
    pub const ULTIMAX: Self = Self {
        exrom: false,
        game: true,
    };
}

/// A smaller chip is already repeated to fill its 8K.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bank {
    /// ROML, at `$8000`.
    pub low: Option<Arc<[u8; ROM_SIZE]>>,
    /// ROMH, at `$A000`, or at `$E000` in Ultimax mode.
    pub high: Option<Arc<[u8; ROM_SIZE]>>,
}

/// A machine stopped between two instructions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    pub cpu: CpuState,
    /// As written to `$00`.
    pub port_direction: u8,
    /// As written to `$01`.
    pub port_data: u8,
    pub ram: Arc<[u8; 0x1_0000]>,
    pub colour_ram: Arc<[u8; 0x400]>,
    pub standard: Standard,
    /// Its video chip, if that is not the usual one for the standard.
    pub rare_vic: Option<RareVic>,
    /// As last written, from `$D400`.
    pub sid_registers: [u8; 0x20],
    /// Old snapshots do not say.
    pub sid_model: Option<SidModel>,
    pub cias: [CiaState; 2],
    pub vic: VicState,
    pub cartridge: Option<CartridgeState>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CpuState {
    pub a: u8,
    pub x: u8,
    pub y: u8,
    pub sp: u8,
    pub pc: u16,
    pub status: u8,
}

/// In each pair, A comes before B.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CiaState {
    pub ports: [u8; 2],
    pub directions: [u8; 2],
    pub counters: [u16; 2],
    pub latches: [u16; 2],
    pub controls: [u8; 2],
    /// Tenths, seconds, minutes and hours, as the registers hold them.
    pub time_of_day: [u8; 4],
    pub serial: u8,
    pub interrupt_mask: u8,
    /// The sources that have fired and not been read.
    pub interrupt_flags: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VicState {
    /// As last written, from `$D000`. `$D01A` is the interrupt mask.
    pub registers: [u8; 0x40],
    pub raster_line: u16,
    /// Within the line, from 0.
    pub raster_cycle: u8,
    pub raster_compare: u16,
    /// The low four bits of `$D019`.
    pub interrupt_flags: u8,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CartridgeState {
    pub cartridge: Cartridge,
    pub bank: u8,
    /// The lines as they are now.
    pub lines: CartridgeLines,
    /// An EasyFlash's 256 bytes at `$DF00`; otherwise empty.
    pub ram: Vec<u8>,
}
