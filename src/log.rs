//! What a performance leaves behind: cycle-stamped writes to the sound chips, and ticks.

use std::sync::Arc;

use crate::time::{Cycle, Tick};

/// One write to a sound chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Write {
    pub cycle: Cycle,
    pub tick: Tick,
    /// Counted from 0.
    pub chip: u8,
    /// 0 to 31: mirrors are folded.
    pub register: u8,
    pub value: u8,
}

/// The moment at which a tick begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TickStart {
    pub tick: Tick,
    pub cycle: Cycle,
}

/// A stretch of a performance, in order of time.
///
/// Sample tunes write 16,000 times a second, so a reader that never looks back
/// clears the log each time it has read it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Log {
    pub writes: Vec<Write>,
    pub ticks: Vec<TickStart>,
}

impl Log {
    pub fn clear(&mut self) {
        self.writes.clear();
        self.ticks.clear();
    }
}

/// A write in four bytes.
#[derive(Clone, Copy, Debug)]
struct PackedWrite {
    /// The cycles since the one before.
    wait: u16,
    /// The chip in the top three bits, and the register in the rest.
    place: u8,
    value: u8,
}

impl PackedWrite {
    /// No write, but only a part of a long wait.
    const PAUSE: Self = Self {
        wait: u16::MAX,
        place: u8::MAX,
        value: 0,
    };
}

/// The start of a performance's log, kept so that its machine need not be run again.
///
/// It ends where it runs out of room, and the default has none.
#[derive(Debug, Default)]
pub struct PackedLog {
    /// In bytes.
    room: usize,
    writes: Vec<PackedWrite>,
    ticks: Vec<TickStart>,
    last_write: Cycle,
    end: Cycle,
}

impl PackedLog {
    pub fn with_room(bytes: usize) -> Self {
        Self {
            room: bytes,
            ..Self::default()
        }
    }

    /// The moment that the performance had reached with the last piece that was kept.
    pub fn end(&self) -> Cycle {
        self.end
    }

    /// Takes the next piece of the log, which reaches to `now`.
    pub fn append(&mut self, log: &Log, now: Cycle) {
        if size_of_val(&*self.writes) + size_of_val(&*self.ticks) >= self.room {
            return;
        }
        for write in &log.writes {
            let mut wait = (write.cycle - self.last_write).0;
            while wait > u16::MAX.into() {
                self.writes.push(PackedWrite::PAUSE);
                wait -= u64::from(PackedWrite::PAUSE.wait);
            }
            self.writes.push(PackedWrite {
                wait: wait as u16,
                place: write.chip << 5 | write.register,
                value: write.value,
            });
            self.last_write = write.cycle;
        }
        self.ticks.extend(&log.ticks);
        self.end = now;
    }
}

/// Reads a [`PackedLog`] from its start.
#[derive(Clone)]
pub struct Replay {
    packed: Arc<PackedLog>,
    writes_done: usize,
    ticks_done: usize,
    last_write: Cycle,
    tick: Tick,
    now: Cycle,
}

impl Replay {
    pub fn new(packed: Arc<PackedLog>) -> Self {
        Self {
            packed,
            writes_done: 0,
            ticks_done: 0,
            last_write: Cycle(0),
            tick: Tick(0),
            now: Cycle(0),
        }
    }

    /// How far it has been read.
    pub fn now(&self) -> Cycle {
        self.now
    }

    /// Adds all that comes before `until` to a log, and says whether there may be more.
    pub fn read_until(&mut self, until: Cycle, log: &mut Log) -> bool {
        let has_more = until < self.packed.end;
        self.now = until.min(self.packed.end);
        let ticks = &self.packed.ticks[self.ticks_done..];
        let begun = ticks.partition_point(|start| start.cycle < until || !has_more);
        log.ticks.extend(&ticks[..begun]);
        self.ticks_done += begun;
        let mut ticks = ticks[..begun].iter().peekable();
        for &PackedWrite { wait, place, value } in &self.packed.writes[self.writes_done..] {
            let cycle = self.last_write + Cycle(wait.into());
            if cycle >= until {
                break;
            }
            while let Some(start) = ticks.next_if(|start| start.cycle <= cycle) {
                self.tick = start.tick;
            }
            (self.last_write, self.writes_done) = (cycle, self.writes_done + 1);
            if place != PackedWrite::PAUSE.place {
                log.writes.push(Write {
                    cycle,
                    tick: self.tick,
                    chip: place >> 5,
                    register: place & 0x1F,
                    value,
                });
            }
        }
        self.tick = ticks.last().map_or(self.tick, |start| start.tick);
        has_more
    }
}
