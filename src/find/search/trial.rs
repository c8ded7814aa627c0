//! What came of trying one start with one piece of play code.

use super::tracer::{Addressing, ByteOrigin, CodeTrace, DataRead};
use super::weights::WEIGHTS;
use crate::listen::Kind;

/// A tune is looked up within its first few reads of tables.
const LOOK_UPS: usize = 8;

#[derive(Clone)]
pub struct Trial {
    pub start: CodeTrace,
    pub play: CodeTrace,
    /// The addresses that it wrote to, in order, if it sounded.
    pub written: Vec<u16>,
    pub has_crashed: bool,
    /// The start moved code or data into place.
    pub has_moved: bool,
    /// The start returned without writing anything.
    pub is_ignored: bool,
    /// The latch that it gave to CIA 1's timer A, or 0.
    pub timer: u16,
    pub is_audible: bool,
    pub voices: usize,
    /// Whether any gate was open, heard or not.
    pub has_gate: bool,
    /// In how many calls the sound changed.
    pub changes: u32,
    /// Equal for two trials of one sound.
    pub digest: u64,
    pub kind: Kind,
}

impl Trial {
    pub fn sounds(&self) -> bool {
        self.is_audible && !self.has_crashed
    }

    pub fn is_music(&self) -> bool {
        self.kind == Kind::Music
    }

    pub fn has_run(&self, address: u16) -> bool {
        self.start.has_run(address) || self.play.has_run(address)
    }

    pub fn has_written(&self, address: u16) -> bool {
        self.written.binary_search(&address).is_ok()
    }

    pub fn reads(&self) -> impl Iterator<Item = &DataRead> {
        self.start.reads.iter().chain(&self.play.reads)
    }

    /// The reads that fetch tables and tracks.
    pub fn data(&self) -> impl Iterator<Item = &DataRead> {
        let start = if self.has_moved {
            &[]
        } else {
            &self.start.reads[..]
        };
        start.iter().chain(&self.play.reads).filter(|read| {
            matches!(read.provenance, ByteOrigin::Loaded | ByteOrigin::Moved)
                && matches!(read.addressing, Addressing::Table | Addressing::Pointer)
        })
    }

    /// The first reads of tables, among which is the tune's entry.
    pub fn look_ups(&self) -> impl Iterator<Item = &DataRead> {
        self.data()
            .filter(|read| read.addressing == Addressing::Table)
            .take(LOOK_UPS)
    }

    /// Whether the start is mostly the play code itself, entered in the middle.
    pub fn starts_with_fragment(&self) -> bool {
        let calls_play = self
            .play
            .code
            .iter()
            .take(3)
            .any(|&at| self.start.has_run(at));
        let (shared, all) = (
            self.play.shared_with(&self.start.code),
            self.start.code.len(),
        );
        !calls_play && shared * 3 > all * 2 && all > 12
    }

    /// How many bytes were fetched through pointers from where no data can be.
    pub fn wild_reads(&self) -> usize {
        let is_wild = |read: &&DataRead| {
            let is_void = read.provenance == ByteOrigin::Nowhere
                || read.address < 0x200 && read.provenance == ByteOrigin::Loaded;
            read.addressing == Addressing::Pointer && is_void
        };
        self.reads().filter(is_wild).count()
    }

    pub fn is_wild(&self) -> bool {
        self.wild_reads() > WEIGHTS.doubtful_wild_reads
    }

    /// Whether it takes any data from nowhere, or from its own code.
    pub fn is_suspect(&self) -> bool {
        let is_code = |read: &DataRead| is_within_code(read.address, |at| self.has_run(at));
        self.wild_reads() > 0 || self.look_ups().any(is_code)
    }
}

/// Whether an address is an instruction that has run, or lies between two.
pub fn is_within_code(address: u16, has_run: impl Fn(u16) -> bool) -> bool {
    let ran = |offset| has_run(address.wrapping_add_signed(offset));
    ran(0) || ran(-1) && (ran(1) || ran(2)) || ran(-2) && ran(1)
}
