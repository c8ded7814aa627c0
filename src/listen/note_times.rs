//! When each note of a tune starts.
//!
//! Ticks cannot match one machine's run with another's: a tune may keep time by a timer, or skip
//! frames on the faster machine. But it plays the same notes in the same order on both.

use super::Follower;
use crate::hardware::Hardware;
use crate::log::{Log, Write};
use crate::machine::{Fault, Performance};
use crate::recipe::Recipe;
use crate::time::{Seconds, Standard, Tick};

/// How much is run at a time.
const STRETCH: Seconds = Seconds(0.25);

/// The notes that have started on the first chip since set-up.
#[derive(Clone, Copy, Default)]
pub struct NoteCount {
    pub notes: usize,
    /// When the latest one started.
    pub latest: Tick,
}

#[derive(Clone)]
pub struct NoteCounter {
    chip: Follower,
    pub count: NoteCount,
}

impl NoteCounter {
    pub fn new(hardware: &Hardware) -> Self {
        Self {
            chip: Follower::new(hardware),
            count: NoteCount::default(),
        }
    }

    /// Says whether the write starts a note.
    pub fn hear(&mut self, write: &Write) -> bool {
        let starts = write.chip == 0 && self.chip.set_register(write).strikes.is_some();
        if starts {
            self.count.notes += 1;
            self.count.latest = write.tick;
        }
        starts
    }
}

/// A run of a tune with no sound, to find when each note starts.
pub struct NoteTimes {
    performance: Performance,
    counter: NoteCounter,
    starts: Vec<(Tick, Seconds)>,
    has_failed: bool,
}

impl NoteTimes {
    pub fn start(recipe: &Recipe, hardware: &Hardware, standard: Standard) -> Result<Self, Fault> {
        let mut performance = Performance::start(recipe, hardware, standard)?;
        performance.take_set_up();
        Ok(Self {
            performance,
            counter: NoteCounter::new(hardware),
            starts: Vec::new(),
            has_failed: false,
        })
    }

    /// Runs a little further, unless it has got to `limit`. Says whether it did.
    pub fn extend(&mut self, limit: Seconds) -> bool {
        let (clock, origin) = (self.performance.clock(), self.performance.origin());
        let now = self.performance.now();
        if self.has_failed || now >= origin + clock.cycles(limit) {
            return false;
        }
        let mut log = Log::default();
        let outcome = self
            .performance
            .run_until(now + clock.cycles(STRETCH), &mut log);
        self.has_failed = outcome.is_err();
        let starts = log.writes.iter().filter(|write| self.counter.hear(write));
        self.starts
            .extend(starts.map(|write| (write.tick, clock.seconds(write.cycle))));
        true
    }

    /// When a note started, counting from 1, if the run has come to it.
    pub fn tick_of(&self, note: usize) -> Option<Tick> {
        Some(self.starts.get(note.checked_sub(1)?)?.0)
    }

    /// How many notes have started.
    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// The time from the first note to the last of so many.
    pub fn time_for(&self, notes: usize) -> Option<Seconds> {
        let (first, last) = (self.starts.first()?, self.starts.get(..notes)?.last()?);
        Some(last.1 - first.1)
    }
}
