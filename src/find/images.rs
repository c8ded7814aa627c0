//! Searches one input's images of memory in turn, and passes over what has been searched before.

use std::collections::HashSet;
use std::sync::Arc;

use super::family;
use super::part::FoundPart;
use super::role::MemorySample;
use super::search::{self, FoundDriver, Hints, IMAGE_BUDGET, Nothing, SearchImage};
use super::source::ImageSource;
use crate::control::Control;
use crate::time::Cycle;

/// With fewer new stores to the SID, an image has no new driver.
const NEW_STORES: usize = 2;
/// A routine so near to the play routine of a family's driver belongs to that driver.
const FAMILY_SIZE: u16 = 0x400;

/// A driver that has been found, and how to know it in another image.
#[derive(Clone)]
struct KnownDriver {
    code: MemorySample,
    data: MemorySample,
    driver: FoundDriver,
}

/// The search of an input's images, so far.
#[derive(Clone)]
pub struct ImageSearches<'a> {
    control: &'a Control,
    uses_families: bool,
    known: Vec<KnownDriver>,
    /// The stores to the SID in all images that were searched, each with its register.
    seen: HashSet<(u16, u8)>,
    /// The emulated cycles that may still be spent.
    pub left: Cycle,
    /// Whether a game's own music has been found.
    pub has_music: bool,
    pub causes: Vec<Nothing>,
    pub explanation: Vec<String>,
}

impl<'a> ImageSearches<'a> {
    pub fn new(budget: Cycle, uses_families: bool, control: &'a Control) -> Self {
        Self {
            control,
            uses_families,
            known: Vec::new(),
            seen: HashSet::new(),
            left: budget,
            has_music: false,
            causes: Vec::new(),
            explanation: Vec::new(),
        }
    }

    /// A copy that knows only the drivers, with a budget of its own, for work on another thread.
    pub fn fork(&self, budget: Cycle) -> Self {
        let (seen, causes, explanation) = Default::default();
        Self {
            left: budget,
            seen,
            causes,
            explanation,
            ..self.clone()
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.control.is_cancelled()
    }

    /// The SID stores of the known drivers that are in this memory, with the tunes that they had.
    pub fn known_stores(&self, ram: &[u8]) -> Vec<u16> {
        let is_same =
            |known: &&KnownDriver| !known.code.is_gone(ram) && !known.data.has_other_tunes(ram);
        self.known
            .iter()
            .filter(is_same)
            .flat_map(|known| known.driver.sid_stores.clone())
            .collect()
    }

    /// The hints for the known drivers that are in this memory with other tunes.
    pub fn refilled(&self, ram: &[u8]) -> Hints {
        let mut hints = Hints::default();
        let same = self.known_stores(ram);
        for KnownDriver { code, driver, .. } in &self.known {
            let is_hinted = hints
                .plays
                .iter()
                .any(|(play, _)| Some(play) == driver.play.as_ref());
            if !code.is_gone(ram)
                && !is_hinted
                && !driver.sid_stores.iter().any(|store| same.contains(store))
            {
                hints.plays.extend(
                    driver
                        .play
                        .clone()
                        .zip(driver.tunes.first().map(|tune| tune.rate)),
                );
            }
        }
        hints
    }

    /// Searches an image for the hinted play code, and for any other if it has new stores to the SID.
    pub fn search(
        &mut self,
        source: &Arc<ImageSource>,
        mut hints: Hints,
    ) -> Vec<(FoundPart, FoundDriver)> {
        let memory = source.memory();
        let stores = search::sid_stores(&memory).map(|store| (store, memory.byte(store + 1)));
        let is_first = self.seen.is_empty();
        let new_stores = stores.filter(|&store| self.seen.insert(store)).count();
        hints.is_complete = new_stores < NEW_STORES && !is_first;
        hints.is_last_resort = !self.has_music;
        hints.known_stores = self.known_stores(&source.image.ram);
        if hints.is_complete && hints.plays.is_empty() || self.control.is_cancelled() {
            return Vec::new();
        }
        if self.left == Cycle(0) {
            self.causes.push(Nothing::OutOfBudget);
            self.explanation.push(format!(
                "{}: not searched, since the budget has run out",
                source.place
            ));
            return Vec::new();
        }
        let drivers = self.drivers_in(source, &memory, hints);
        for driver in &drivers {
            driver.tunes.iter().for_each(|_| self.control.finish_item());
            self.known.push(KnownDriver {
                code: MemorySample::of_stores(&driver.sid_stores, &source.image.ram),
                data: MemorySample::of(driver.data.iter().copied(), &source.image.ram),
                driver: driver.clone(),
            });
        }
        drivers
            .into_iter()
            .map(|driver| (FoundPart::of(source, &driver), driver))
            .collect()
    }

    /// A family's rule knows its driver better than the search can.
    fn drivers_in(
        &mut self,
        source: &ImageSource,
        memory: &SearchImage,
        mut hints: Hints,
    ) -> Vec<FoundDriver> {
        let mut drivers = if self.uses_families {
            family::drivers(memory)
        } else {
            Vec::new()
        };
        hints
            .known_stores
            .extend(drivers.iter().flat_map(|driver| &driver.sid_stores));
        let report = search::search(memory, &hints, self.left.min(IMAGE_BUDGET), self.control);
        self.left = Cycle(self.left.0.saturating_sub(report.spent.0));
        if !report.explanation.is_empty() {
            let millions = report.spent.0.div_ceil(1_000_000);
            self.explanation
                .push(format!("{} ({millions} million cycles):", source.place));
            self.explanation
                .extend(report.explanation.iter().map(|line| format!("  {line}")));
        }
        self.causes.push(report.cause);
        let plays: Vec<_> = drivers.iter().map(|driver| *driver.code.end()).collect();
        let is_other = |other: &FoundDriver| {
            plays
                .iter()
                .all(|play| play.abs_diff(*other.code.start()) > FAMILY_SIZE)
        };
        drivers.extend(report.drivers.into_iter().filter(is_other));
        drivers
    }
}

/// Whether an image has enough stores to the SID for a driver.
pub fn may_sound(source: &ImageSource) -> bool {
    search::sid_stores(&source.memory()).count() >= NEW_STORES
}
