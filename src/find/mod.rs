//! Takes the finder through an input, and makes a profile of what it finds.

mod albums;
pub mod basic;
mod notes;
mod rip;
pub mod search;
mod sifting;
mod sites;
mod writing;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use rayon::prelude::*;

use crate::album::{Album, Hardware, Source, Tune};
use crate::find::search::{self as finder, Driver, Nothing, Watch};
use crate::hardware::Computer;
use crate::open::input::{Content, Input};
use crate::open::{Options, Progress};
use crate::record as played;
pub use albums::{Own, albums};
use rip::Rip;
pub use sites::MOST_WATCHED;
use sites::{Run, Site};

const POLL: Duration = Duration::from_millis(25);
/// A routine so near to the play routine of a family's driver belongs to that driver.
const FAMILY_SIZE: u16 = 0x400;

/// What the search made of one input.
struct Haul {
    title: String,
    /// Gives the author and the hardware.
    model: Tune,
    rips: Vec<Rip>,
    /// The ids of the input's own tunes that no find repeats.
    kept: Vec<String>,
    /// What a profile knows the input by, if it has no driver.
    identity: Option<Site>,
    /// Why it has none.
    nothing: Option<Nothing>,
    /// How many programs lie past [`MOST_WATCHED`].
    unwatched: usize,
}

impl Haul {
    /// Whether a profile can be written of it.
    fn is_worth_keeping(&self) -> bool {
        !self.rips.is_empty() || (!self.kept.is_empty() && self.identity.is_some())
    }
}

/// The search of some inputs.
struct Ripper<'a> {
    options: &'a Options,
    watch: Watch,
    progress: Mutex<Progress>,
    report: &'a (dyn Fn(Progress) + Sync),
}

impl<'a> Ripper<'a> {
    /// Lends `work` a ripper that stops when `cancel` is set.
    fn conduct<T>(
        options: &'a Options,
        cancel: &AtomicBool,
        report: &'a (dyn Fn(Progress) + Sync),
        work: impl FnOnce(&Self) -> T,
    ) -> T {
        let ripper = Self {
            options,
            watch: Watch::default(),
            progress: Mutex::default(),
            report,
        };
        let (working, ended) = mpsc::channel::<()>();
        let watch = ripper.watch.clone();
        thread::scope(|scope| {
            let relay = move || {
                while !cancel.load(Relaxed) {
                    if ended.recv_timeout(POLL) != Err(mpsc::RecvTimeoutError::Timeout) {
                        return;
                    }
                }
                watch.cancel();
            };
            // With no thread to be had, the search only runs to its end.
            thread::Builder::new().spawn_scoped(scope, relay).ok();
            let _working = working;
            work(&ripper)
        })
    }

    fn advance(&self, change: impl FnOnce(&mut Progress)) {
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut progress);
        (self.report)(*progress);
    }

    /// `own` has what the input gives with no search. `None` if it is not for a C64, or is known.
    fn search(&self, input: &Input, own: Option<&Album>) -> Option<Haul> {
        let own_tunes = own.map_or(&[][..], |album| &album.tunes);
        let is_foreign = |tune: &Tune| tune.hardware.computer() != Computer::C64;
        if own_tunes
            .iter()
            .any(|it| it.source == Source::Profile || is_foreign(it))
        {
            return None;
        }
        let first = own.and_then(|album| album.tunes.get(album.first));
        let model = first.cloned().or_else(|| played::model(&input.content))?;
        let model = Tune {
            hardware: Hardware::C64(model.hardware.sids().first().copied().into_iter().collect()),
            ..model
        };
        (!model.hardware.sids().is_empty()).then_some(())?;

        let stored = || match &input.content {
            Content::Sid(file) => sites::ripped(file, first.unwrap_or(&model)),
            content => sites::bare(content, model.standard),
        };
        let mut runs = sites::runs(&input.content, own);
        let unwatched = runs.len().saturating_sub(MOST_WATCHED);
        runs.truncate(MOST_WATCHED);
        let outcomes = self.search_everywhere(input, &runs, stored());
        let (mut rips, mut poised, mut causes) = (Vec::new(), Vec::new(), Vec::new());
        for (site, outcome) in outcomes {
            poised.extend(Rip::poised(&site));
            match outcome {
                Ok(drivers) => rips.extend(drivers.into_iter().map(|it| Rip::of(&site, it))),
                Err(cause) => causes.push(cause),
            }
        }
        let kept = sifting::sift(&mut rips, poised, own_tunes, &model);
        let cause = (causes.iter().copied())
            .find(|&cause| cause != Nothing::NoSoundCode)
            .or(causes.first().copied());
        let stem = || {
            input
                .path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into()
        };
        Some(Haul {
            title: own.map_or_else(stem, |album| album.title.clone()),
            nothing: rips.is_empty().then(|| cause.unwrap_or(Nothing::NoTune)),
            identity: rips
                .is_empty()
                .then(|| stored().into_iter().next())
                .flatten(),
            model,
            rips,
            kept,
            unwatched,
        })
    }

    /// The running programs first, and then the files in which they showed no driver.
    fn search_everywhere(&self, input: &Input, runs: &[Run], stored: Vec<Site>) -> Vec<Outcome> {
        self.advance(|progress| progress.total += runs.len() + stored.len());
        let mut outcomes: Vec<Outcome> = (runs.par_iter())
            .flat_map_iter(|run| {
                let sites =
                    (!self.watch.is_cancelled()).then(|| run.sites(self.options.keys.as_ref()));
                let searched = sites
                    .into_iter()
                    .flatten()
                    .map(|site| self.search_site(site));
                let outcomes: Vec<_> = searched.collect();
                self.advance(|progress| progress.done += 1);
                outcomes
            })
            .collect();
        let is_covered = |site: &Site| match input.content {
            Content::Cartridge(_) => false,
            // Its cartridge's banks are apart from its RAM.
            Content::Snapshot(_) => !outcomes.is_empty() && site.extent == Some(0..=u16::MAX),
            _ => (outcomes.iter()).any(|(run, drivers)| drivers.is_ok() && run.name == site.name),
        };
        let bare: Vec<_> = (stored.into_par_iter())
            .filter_map(|site| {
                let outcome = (!is_covered(&site)).then(|| self.search_site(site));
                self.advance(|progress| progress.done += 1);
                outcome
            })
            .collect();
        outcomes.extend(bare);
        outcomes
    }

    fn search_site(&self, site: Site) -> Outcome {
        let outcome = if self.watch.is_cancelled() {
            Err(Nothing::Cancelled)
        } else {
            self.drivers_in(&site)
        };
        let sounds: usize = outcome.iter().flatten().map(|it| it.tunes.len()).sum();
        self.advance(|progress| progress.sounds += sounds);
        (Arc::new(site), outcome)
    }

    /// A family's rule knows its driver better than the search can.
    fn drivers_in(&self, site: &Site) -> Result<Vec<Driver>, Nothing> {
        let image = site.for_finder();
        let mut known = if self.options.finder_only {
            Vec::new()
        } else {
            finder::family::drivers(&image)
        };
        let others = finder::search(&image, &site.hints, &self.watch);
        if known.is_empty() {
            return others;
        }
        let is_other = |other: &Driver| {
            (known.iter()).all(|driver| driver.play.abs_diff(other.play) > FAMILY_SIZE)
        };
        let others: Vec<_> = others.into_iter().flatten().filter(is_other).collect();
        known.extend(others);
        Ok(known)
    }
}

type Outcome = (Arc<Site>, Result<Vec<Driver>, Nothing>);
