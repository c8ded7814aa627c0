//! Runs a performance ahead of its sound, and deals out its writes in blocks of the chips' cycles.

use super::BLOCK;
use crate::hardware::Hardware;
use crate::listen::{NoteCount, NoteCounter};
use crate::log::{Log, Replay, Write};
use crate::machine::{Fault, Performance};
use crate::time::{Clock, Cycle, Tick};

/// How far the machine runs ahead at a time: long enough for it to skip idle loops well.
const RUN_AHEAD: Cycle = Cycle(20_000);

/// Turns the machine's cycles into the chips', whose clock may differ.
#[derive(Clone, Copy)]
struct CycleScale {
    /// One moment, by each clock.
    machine: Cycle,
    chip: Cycle,
    machine_rate: u64,
    chip_rate: u64,
}

impl CycleScale {
    fn to_chip(self, cycle: Cycle) -> Cycle {
        let since = cycle.0.saturating_sub(self.machine.0);
        if self.chip_rate == self.machine_rate {
            return self.chip + Cycle(since);
        }
        self.chip + Cycle(since * self.chip_rate / self.machine_rate)
    }

    /// The first of the machine's cycles that is not before one of the chips'.
    fn to_machine(self, cycle: Cycle) -> Cycle {
        self.machine + Cycle(((cycle - self.chip).0 * self.machine_rate).div_ceil(self.chip_rate))
    }
}

/// Some blocks that are rendered together, and their writes in the chips' cycles.
#[derive(Clone, Default)]
pub struct WriteBatch {
    pub blocks: usize,
    pub writes: Vec<Write>,
}

/// A performance, and the part of its log that has not been rendered.
#[derive(Clone)]
pub struct WriteFeed {
    pub performance: Performance,
    /// Stands in for the performance, which waits at its origin until this is over.
    replay: Option<Replay>,
    /// Met while running ahead, and reported once the sound gets there.
    fault: Option<Fault>,
    log: Log,
    /// How many of the log's writes and ticks have been dealt out.
    writes_done: usize,
    ticks_done: usize,
    tick: Tick,
    note_counter: NoteCounter,
    scale: CycleScale,
    /// The start of the next block, in the chips' cycles.
    now: Cycle,
}

impl WriteFeed {
    /// `clock` is the chips'.
    pub fn new(performance: Performance, hardware: &Hardware, clock: Clock) -> Self {
        let origin = performance.origin();
        Self {
            scale: CycleScale {
                machine: origin,
                chip: origin,
                machine_rate: performance.clock().cycles_per_second.into(),
                chip_rate: clock.cycles_per_second.into(),
            },
            performance,
            replay: None,
            fault: None,
            log: Log::default(),
            writes_done: 0,
            ticks_done: 0,
            tick: Tick(0),
            note_counter: NoteCounter::new(hardware),
            now: origin,
        }
    }

    /// Takes the log from an earlier run. Its set-up has been heard already.
    pub fn replay(&mut self, mut replay: Replay) {
        replay.read_until(self.performance.origin(), &mut Log::default());
        self.replay = Some(replay);
    }

    /// The last tick that has been dealt out.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// The notes up to [`Self::tick`].
    pub fn note_count(&self) -> NoteCount {
        self.note_counter.count
    }

    /// Changes the chips' clock from the next block on, and keeps the times of the writes.
    pub fn set_clock(&mut self, clock: Clock) {
        self.scale = CycleScale {
            machine: self.scale.to_machine(self.now),
            chip: self.now,
            chip_rate: clock.cycles_per_second.into(),
            ..self.scale
        };
    }

    /// How far the log reaches.
    fn logged(&self) -> Cycle {
        let replay = self.replay.as_ref();
        replay.map_or(self.performance.now(), Replay::now)
    }

    fn log_until(&mut self, until: Cycle) -> Result<(), Fault> {
        if let Some(replay) = &mut self.replay
            && replay.read_until(until, &mut self.log)
        {
            return Ok(());
        }
        let replayed = self.replay.take().map_or(Cycle(0), |replay| replay.now());
        while self.performance.now() < replayed {
            let stop = replayed.min(self.performance.now() + RUN_AHEAD);
            self.performance.run_until(stop, &mut Log::default())?;
        }
        self.performance.run_until(until, &mut self.log)
    }

    /// Fills `batch` with the next blocks, or with as many of them as come before a fault.
    pub fn next(&mut self, mut blocks: usize, batch: &mut WriteBatch) -> Result<(), Fault> {
        let (scale, start) = (self.scale, self.now);
        let end_of = |blocks: usize| start + Cycle((blocks * BLOCK) as u64);
        let mut end = scale.to_machine(end_of(blocks));
        if self.logged() < end && self.fault.is_none() {
            self.log.writes.drain(..self.writes_done);
            self.log.ticks.drain(..self.ticks_done);
            (self.writes_done, self.ticks_done) = (0, 0);
            self.fault = self.log_until(end + RUN_AHEAD).err();
        }
        while let Some(fault) = self.fault.as_ref().filter(|_| self.logged() < end) {
            if blocks == 1 {
                return Err(fault.clone());
            }
            blocks -= 1;
            end = scale.to_machine(end_of(blocks));
        }
        batch.writes.clear();
        let writes = self.log.writes[self.writes_done..].iter();
        for write in writes.take_while(|write| write.cycle < end) {
            let cycle = scale.to_chip(write.cycle).max(start);
            batch.writes.push(Write { cycle, ..*write });
            self.note_counter.hear(write);
        }
        self.writes_done += batch.writes.len();
        let ticks = self.log.ticks[self.ticks_done..].iter();
        for start in ticks.take_while(|start| start.cycle < end) {
            self.tick = start.tick;
            self.ticks_done += 1;
        }
        (batch.blocks, self.now) = (blocks, end_of(blocks));
        Ok(())
    }
}
