//! How fast a tune goes on each machine, from when its notes start.
//!
//! Ticks cannot say: a tune may keep time by a timer, or skip frames on the faster machine.
//! But it plays the same notes in the same order on both.

use super::follower::Follower;
use crate::album::{Hardware, Tune};
use crate::log::{Log, Write};
use crate::machine::{Fault, Performance};
use crate::time::{Seconds, Standard, Tick};

/// How much a survey runs at a time.
const STRETCH: Seconds = Seconds(0.25);
/// The tempo is taken from the notes of at most this much of the tune,
const SAMPLE: Seconds = Seconds(30.0);
/// if they span at least this long.
const SHORTEST_SAMPLE: Seconds = Seconds(0.25);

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
pub struct Survey {
    performance: Performance,
    counter: NoteCounter,
    starts: Vec<(Tick, Seconds)>,
    has_failed: bool,
}

impl Survey {
    pub fn start(tune: &Tune, standard: Standard) -> Result<Self, Fault> {
        let mut performance = tune.perform(standard)?;
        performance.take_set_up();
        Ok(Self {
            performance,
            counter: NoteCounter::new(&tune.hardware),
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
        let outcome = (self.performance).run_until(now + clock.cycles(STRETCH), &mut log);
        self.has_failed = outcome.is_err();
        let starts = log.writes.iter().filter(|write| self.counter.hear(write));
        (self.starts).extend(starts.map(|write| (write.tick, clock.seconds(write.cycle))));
        true
    }

    /// When a note started, counting from 1, if the survey has met it.
    pub fn tick_of(&self, note: usize) -> Option<Tick> {
        Some(self.starts.get(note.checked_sub(1)?)?.0)
    }

    fn time_for(&self, notes: usize) -> Option<Seconds> {
        let (first, last) = (self.starts.first()?, self.starts[..notes].last()?);
        Some(last.1 - first.1).filter(|&time| time >= SHORTEST_SAMPLE)
    }
}

/// The tempo on PAL as a share of that on NTSC, if there are notes enough to tell.
/// A known `length` saves running the tune past its end.
pub fn tempo_ratio(tune: &Tune, length: Option<Seconds>) -> Option<f64> {
    let sample = length.map_or(SAMPLE, |length| length.min(SAMPLE));
    let [pal, ntsc] = [Standard::Pal, Standard::Ntsc].map(|standard| {
        let mut survey = Survey::start(tune, standard).ok()?;
        while survey.extend(sample) {}
        Some(survey)
    });
    let (pal, ntsc) = (pal?, ntsc?);
    let notes = pal.starts.len().min(ntsc.starts.len());
    Some(ntsc.time_for(notes)?.0 / pal.time_for(notes)?.0)
}
