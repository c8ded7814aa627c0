//! What came of trying one start with one piece of play code.

use super::tracer::{Addressing, ByteOrigin, CodeTrace, DataRead};
use super::weights::{
    DOUBTFUL_WILD_READS, LOOK_UPS, MOST_EFFECT_DATA, MOST_REQUEST_CHANGES, SHORTEST_FRAGMENT,
};
use crate::listen::Kind;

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
    /// Whether the sound stopped changing before the trial was over.
    pub has_ended: bool,
    /// In how many calls the play code changed the byte that the start had poked.
    pub request_changes: u32,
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

    /// Whether it goes on, in several voices, through more data than an effect has. Drums and
    /// arpeggios may hide its melody.
    pub fn reads_like_music(&self) -> bool {
        !self.has_ended && self.voices > 1 && self.data().count() >= MOST_EFFECT_DATA
    }

    /// Whether the poked byte is a place in a track or a count, and not a request.
    pub fn is_from_position(&self) -> bool {
        self.request_changes > MOST_REQUEST_CHANGES
    }

    pub fn has_run(&self, address: u16) -> bool {
        self.start.has_run(address) || self.play.has_run(address)
    }

    pub fn has_written(&self, address: u16) -> bool {
        self.written.binary_search(&address).is_ok()
    }

    /// What it reads, less what a start that moves memory only copies.
    fn reads(&self) -> impl Iterator<Item = &DataRead> {
        let start = self.start.reads.iter().filter(|_| !self.has_moved);
        start.chain(&self.play.reads)
    }

    /// The reads that fetch tables and tracks.
    pub fn data(&self) -> impl Iterator<Item = &DataRead> {
        self.reads().filter(|read| {
            matches!(read.origin, ByteOrigin::Loaded | ByteOrigin::Moved)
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
        !calls_play && shared * 3 > all * 2 && all >= SHORTEST_FRAGMENT
    }

    /// How many bytes were fetched through pointers from where no data can be.
    pub fn wild_reads(&self) -> usize {
        let is_wild = |read: &&DataRead| {
            let is_void = read.origin == ByteOrigin::Nowhere
                || read.address < 0x200 && read.origin == ByteOrigin::Loaded;
            read.addressing == Addressing::Pointer && is_void
        };
        self.reads().filter(is_wild).count()
    }

    pub fn is_wild(&self) -> bool {
        self.wild_reads() > DOUBTFUL_WILD_READS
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
