//! Notices when a driver last did something new. One that has come round does nothing new again.

use std::ops::RangeInclusive;

use crate::chips::cpu::Cpu;
use crate::hardware::map::MEMORY_SIZE;
use crate::machine::{Memory, Observer};
use crate::time::Cycle;

/// After this long with no new read, so few are strays, such as a dummy read after a late interrupt.
const STRAY_AFTER: Cycle = Cycle(45_000_000);
const MOST_STRAYS: u32 = 3;
/// The KERNAL's interrupt counts the time here, whatever the music does.
const JIFFY_CLOCK: RangeInclusive<u16> = 0xA0..=0xA2;

/// When a driver last did each kind of new thing.
#[derive(Clone, Copy)]
pub struct Novelty {
    /// It read an address for the first time. Mostly that ends with the last byte of its song.
    pub last_read: Cycle,
    /// It gave a variable a new value, as it does while it counts the repeats of a verse.
    pub last_write: Cycle,
}

impl Novelty {
    pub fn last(self) -> Cycle {
        self.last_read.max(self.last_write)
    }
}

/// Keeps a [`Novelty`] up to date.
pub struct NoveltyObserver {
    was_read: [bool; MEMORY_SIZE],
    /// For each address, a bit for each value that it has been given. Little of it is ever touched.
    values: Vec<[u64; 4]>,
    /// Those that have not been dated.
    new_reads: u32,
    has_new_write: bool,
}

impl Default for NoveltyObserver {
    fn default() -> Self {
        Self {
            was_read: [false; _],
            values: vec![[0; 4]; MEMORY_SIZE],
            new_reads: 0,
            has_new_write: false,
        }
    }
}

impl NoveltyObserver {
    /// Dates what was new since the last call.
    pub fn update(&mut self, novelty: &mut Novelty, now: Cycle) {
        let is_late = now > novelty.last_read + STRAY_AFTER;
        if self.new_reads > if is_late { MOST_STRAYS } else { 0 } {
            (novelty.last_read, self.new_reads) = (now, 0);
        }
        if std::mem::take(&mut self.has_new_write) {
            novelty.last_write = now;
        }
    }
}

impl Observer for NoveltyObserver {
    #[inline(always)]
    fn read(&mut self, address: u16, _: u8, _: &Memory) {
        let was_read = &mut self.was_read[usize::from(address)];
        if !*was_read {
            std::hint::cold_path();
            *was_read = true;
            self.new_reads += 1;
        }
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8, memory: &Memory) {
        let word = &mut self.values[usize::from(address)][usize::from(value / 64)];
        let bit = 1 << (value % 64);
        if *word & bit == 0 {
            std::hint::cold_path();
            *word |= bit;
            // What an interrupt pushes depends on when it comes, and the chips hold no variables.
            self.has_new_write |= address & 0xFF00 != Cpu::STACK
                && !memory.is_io(address)
                && !JIFFY_CLOCK.contains(&address);
        }
    }
}
