//! The datasette: a tape that moves while its motor runs, and gives an edge at each pulse.

use std::sync::Arc;

use super::NEVER;
use crate::media::Tape;
use crate::time::Cycle;

/// In cycles: how long the tape runs on, so that a program can bank memory between two pulses.
const RUN_ON: u64 = 32_000;
/// In cycles: a pause is played in parts no longer than this, so that its time is counted as it goes.
const LONGEST_STEP: u64 = 20_000;

#[derive(Clone)]
pub struct Datasette {
    pub tape: Arc<Tape>,
    /// The pulse under the head, and the cycles of it that are left.
    position: usize,
    left: u64,
    /// The cycle up to which the tape has been moved, and that at which it comes to rest.
    now: u64,
    rests_at: u64,
    /// The cycles for which it has moved since the last event.
    moved: u64,
    /// Whether the program took notice of the latest edge.
    pub is_heard: bool,
}

impl Datasette {
    pub fn new(tape: Arc<Tape>) -> Self {
        let mut datasette = Self {
            tape,
            position: 0,
            left: 0,
            now: 0,
            rests_at: 0,
            moved: 0,
            is_heard: false,
        };
        datasette.wind_to(Cycle(0), 0);
        datasette
    }

    /// The number of the next block that the KERNAL could read.
    pub fn next_block(&self) -> usize {
        let blocks = &self.tape.blocks;
        blocks.partition_point(|block| block.start < self.position)
    }

    /// Whether PLAY is down. It comes up at the end of the tape.
    pub fn is_playing(&self) -> bool {
        self.position < self.tape.pulses.len()
    }

    /// Whether the tape has ended under a loader that still wants more.
    pub fn has_run_out(&self) -> bool {
        !self.is_playing() && self.is_heard && self.rests_at == NEVER
    }

    /// Puts the head at the start of a pulse, in no time.
    pub fn wind_to(&mut self, at: Cycle, position: usize) {
        (self.now, self.position) = (at.0, position);
        self.left = self
            .tape
            .pulses
            .get(position)
            .map_or(0, |&pulse| pulse.into());
    }

    pub fn set_motor(&mut self, at: Cycle, is_on: bool) {
        self.move_to(at);
        self.rests_at = if is_on {
            NEVER
        } else {
            self.rests_at.min(at.0 + RUN_ON)
        };
    }

    pub fn next_event(&self) -> Cycle {
        let due = self.now + self.left.min(LONGEST_STEP);
        if self.is_playing() && due <= self.rests_at {
            Cycle(due)
        } else {
            Cycle::NEVER
        }
    }

    /// Runs to an event. Says for how long the tape has moved since the last, and if a pulse ends.
    pub fn run_to(&mut self, at: Cycle) -> (Cycle, bool) {
        self.move_to(at);
        let has_edge = self.left == 0 && self.is_playing();
        if has_edge {
            self.wind_to(at, self.position + 1);
        }
        (Cycle(std::mem::take(&mut self.moved)), has_edge)
    }

    fn move_to(&mut self, Cycle(at): Cycle) {
        let moved = at
            .min(self.rests_at)
            .saturating_sub(self.now)
            .min(self.left);
        (self.now, self.left, self.moved) =
            (at.max(self.now), self.left - moved, self.moved + moved);
    }
}
