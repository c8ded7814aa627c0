//! Where things go in a file's one stretch of memory.

use std::ops::Range;

use super::footprint::NeededMemory;
use crate::hardware::map::{MEMORY_SIZE, is_always_ram};
use crate::machine::Use;

pub type Addresses = Range<usize>;

/// No file of ours loads lower, so that it suits a real machine and an RSID.
const LOWEST: usize = 0x0800;
const IO: usize = crate::hardware::map::VIC as usize;
/// With nothing to be near, a driver goes where rips usually do.
const USUAL: usize = 0x1000;
/// A wider gap is not worth filling with zeros.
const WIDEST_GAP: usize = 0x400;
/// What a piece costs in the driver's list, and the most that it holds.
pub const PIECE_ENTRY: usize = 5;
const LONGEST_PIECE: usize = 255;

/// The stretches of addresses that pass a test, joined across gaps of up to `gap`.
fn runs(within: Addresses, gap: usize, test: impl Fn(usize) -> bool) -> Vec<Addresses> {
    let mut runs: Vec<Addresses> = Vec::new();
    for address in within.filter(|&address| test(address)) {
        match runs.last_mut() {
            Some(run) if address - run.end <= gap => run.end = address + 1,
            _ => runs.push(address..address + 1),
        }
    }
    runs
}

fn hull(first: &Addresses, second: &Addresses) -> Addresses {
    if first.is_empty() {
        return second.clone();
    }
    first.start.min(second.start)..first.end.max(second.end)
}

impl NeededMemory {
    fn needed(&self, within: Addresses, gap: usize) -> Vec<Addresses> {
        runs(within, gap, |address| self.uses[address] == Use::Needed)
    }

    /// From the first needed byte to the last.
    pub fn extent(&self, within: Addresses) -> Addresses {
        self.needed(within, MEMORY_SIZE).pop().unwrap_or_default()
    }

    /// What might be loaded at its own address, best first: the largest cluster, all, or nothing.
    pub fn cores(&self) -> [Addresses; 3] {
        let clusters = self.needed(LOWEST..IO, WIDEST_GAP).into_iter();
        [
            clusters.max_by_key(Addresses::len).unwrap_or_default(),
            self.extent(LOWEST..MEMORY_SIZE),
            0..0,
        ]
    }

    /// What the driver must copy into place.
    pub fn pieces_outside(&self, core: &Addresses) -> Vec<Addresses> {
        let cut = |run: Addresses| {
            let starts = run.clone().step_by(LONGEST_PIECE);
            starts.map(move |at| at..run.end.min(at + LONGEST_PIECE))
        };
        [0..core.start, core.end..MEMORY_SIZE]
            .into_iter()
            .flat_map(|side| self.needed(side, PIECE_ENTRY))
            .flat_map(cut)
            .collect()
    }

    /// The place for `size` bytes that makes the shortest file with `core`.
    pub fn room(
        &self,
        size: usize,
        core: &Addresses,
        suits: impl Fn(usize, Use) -> bool,
    ) -> Option<usize> {
        let near = if core.is_empty() {
            USUAL..USUAL + 1
        } else {
            core.clone()
        };
        let is_suitable = |address| suits(address, self.uses[address]);
        runs(LOWEST..MEMORY_SIZE, 0, is_suitable)
            .into_iter()
            .filter(|run| run.len() >= size)
            .map(|run| near.start.clamp(run.start, run.end - size))
            .min_by_key(|&at| hull(&near, &(at..at + size)).len())
    }

    /// The span of a file that holds `core` and a driver, and its bytes.
    pub fn data(&self, core: &Addresses, base: usize, driver: &[u8]) -> (Addresses, Vec<u8>) {
        let span = hull(core, &(base..base + driver.len()));
        let mut data = self.bytes[span.clone()].to_vec();
        data[base - span.start..][..driver.len()].copy_from_slice(driver);
        (span, data)
    }

    /// The first page and the length of the longest run that a player may take for itself.
    pub fn free_pages(&self, file: &Addresses) -> Option<(u8, u8)> {
        let is_free = |page: usize| {
            (page << 8..(page + 1) << 8).all(|at| {
                is_always_ram(at) && self.uses[at] == Use::Untouched && !file.contains(&at)
            })
        };
        let longest = runs(0..0x100, 0, is_free)
            .into_iter()
            .max_by_key(Addresses::len)?;
        Some((longest.start as u8, longest.len() as u8))
    }
}
