//! Searches an input for its drivers, and makes a profile of what it finds.

pub mod basic;
mod notes;
mod rip;
pub mod search;
mod sifting;
mod sites;
mod writing;

use std::sync::Arc;

use rayon::prelude::*;

use crate::album::{Album, Hardware, Input, Source, Tune};
use crate::control::Control;
use crate::formats::Content;
use crate::hardware::{Computer, Roms};
use crate::profile::{MemoryImage, Way};
use crate::record::{Boot, running};
use rip::Rip;
use search::{Driver, Nothing};
pub use sites::MOST_WATCHED;
use sites::Site;
pub use writing::profile_of;

/// A routine so near to the play routine of a family's driver belongs to that driver.
const FAMILY_SIZE: u16 = 0x400;

/// An input to search.
pub struct SearchInput<'a> {
    pub input: &'a Input,
    /// What it gives with no search.
    pub own: Option<&'a Album>,
    /// The runs of its programs.
    pub boots: &'a [&'a Boot],
    pub uses_families: bool,
}

/// What the search made of one input.
pub struct Finds {
    title: String,
    /// Gives the author and the hardware.
    model: Tune,
    rips: Vec<Rip>,
    /// The ids of the input's own tunes that no find repeats.
    kept: Vec<String>,
    /// What a profile knows the input by, if it has no driver.
    identity: Option<Site>,
    /// Why it has none.
    pub nothing: Option<Nothing>,
    /// How many programs lie past [`MOST_WATCHED`].
    pub unwatched: usize,
}

impl Finds {
    /// Whether a profile can be written of it.
    pub fn is_worth_keeping(&self) -> bool {
        !self.rips.is_empty() || (!self.kept.is_empty() && self.identity.is_some())
    }

    /// The images of memory that the drivers were found in, and the ways that give them.
    pub fn images(&self) -> impl Iterator<Item = (Way, MemoryImage)> {
        let sites = self.rips.iter().map(|rip| &rip.site);
        sites.map(|site| (site.way.clone(), site.image.clone()))
    }
}

type SiteOutcome = (Arc<Site>, Result<Vec<Driver>, Nothing>);

/// Searches an input, unless it is not for a C64, or is a listing that a profile knows.
pub fn search_input(search: &SearchInput, control: &Control) -> Option<Finds> {
    let SearchInput {
        input, own, boots, ..
    } = *search;
    let own_tunes = own.map_or(&[][..], |album| &album.tunes);
    let is_ours =
        |tune: &Tune| tune.source != Source::Profile && tune.hardware.computer() == Computer::C64;
    own_tunes.iter().all(is_ours).then_some(())?;
    let first = own.and_then(|album| album.tunes.get(album.first));
    let unplayed = || Some(running(&boots.first()?.launch, None, &Roms::default()));
    let mut model = first.cloned().or_else(unplayed)?;
    model.hardware = Hardware::C64(vec![*model.hardware.sids().first()?]);

    let stored = || match &input.content {
        Content::Sid(file) => sites::ripped(file, first.unwrap_or(&model)),
        content => sites::bare(content, model.standard),
    };
    let mut boots = boots.to_vec();
    boots.retain(|boot| boot.launch.hardware.computer() == Computer::C64);
    let unwatched = boots.len().saturating_sub(MOST_WATCHED);
    boots.truncate(MOST_WATCHED);
    let (mut rips, mut poised, mut causes) = (Vec::new(), Vec::new(), Vec::new());
    for (site, outcome) in search_everywhere(search, &boots, stored(), control) {
        poised.extend(Rip::poised(&site));
        match outcome {
            Ok(drivers) => rips.extend(drivers.into_iter().map(|driver| Rip::of(&site, driver))),
            Err(cause) => causes.push(cause),
        }
    }
    let kept = sifting::sift(&mut rips, poised, own_tunes, &model);
    let telling = causes.iter().find(|&&cause| cause != Nothing::NoSoundCode);
    let cause = telling.or(causes.first()).copied();
    Some(Finds {
        title: own.map_or_else(|| input.stem(), |album| album.title.clone()),
        nothing: rips.is_empty().then(|| cause.unwrap_or(Nothing::NoTune)),
        identity: rips.is_empty().then(stored).into_iter().flatten().next(),
        model,
        rips,
        kept,
        unwatched,
    })
}

/// Searches the running programs, and then the files in which they showed no driver.
fn search_everywhere(
    search: &SearchInput,
    boots: &[&Boot],
    stored: Vec<Site>,
    control: &Control,
) -> Vec<SiteOutcome> {
    let search_site = |site: Site| {
        let outcome = drivers_in(&site, search.uses_families, control);
        let finds = outcome.iter().flatten().flat_map(|driver| &driver.tunes);
        finds.for_each(|_| control.finish_item());
        (Arc::new(site), outcome)
    };
    control.add_work((boots.len() + stored.len()) as u64);
    let search_run = |boot: &&Boot| {
        let sites = (!control.is_cancelled()).then(|| sites::running(boot));
        let outcomes: Vec<_> = sites.into_iter().flatten().map(search_site).collect();
        control.advance(1);
        outcomes
    };
    let mut outcomes: Vec<SiteOutcome> = boots.par_iter().flat_map_iter(search_run).collect();
    let is_covered = |site: &Site| match search.input.content {
        Content::Cartridge(_) => false,
        // Its cartridge's banks are apart from its RAM.
        Content::Snapshot(_) => !outcomes.is_empty() && site.extent == Some(0..=u16::MAX),
        _ => outcomes
            .iter()
            .any(|(run, drivers)| drivers.is_ok() && run.name == site.name),
    };
    let search_file = |site| {
        let outcome = (!is_covered(&site)).then(|| search_site(site));
        control.advance(1);
        outcome
    };
    let bare: Vec<_> = stored.into_par_iter().filter_map(search_file).collect();
    outcomes.extend(bare);
    outcomes
}

/// The drivers at a site. A family's rule knows its driver better than the search can.
fn drivers_in(site: &Site, uses_families: bool, control: &Control) -> Result<Vec<Driver>, Nothing> {
    control.check().map_err(|_| Nothing::Cancelled)?;
    let image = site.for_finder();
    let known = uses_families.then(|| search::family::drivers(&image));
    let mut known = known.unwrap_or_default();
    let others = search::search(&image, &site.hints, control);
    if known.is_empty() {
        return others;
    }
    let is_other = |other: &Driver| {
        known
            .iter()
            .all(|driver| driver.play.abs_diff(other.play) > FAMILY_SIZE)
    };
    let others: Vec<_> = others.into_iter().flatten().filter(is_other).collect();
    known.extend(others);
    Ok(known)
}
