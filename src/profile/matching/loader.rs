//! Loads parts from one input, and remembers what each way of loading left.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::images::{self, Image};
use super::pieces;
use crate::formats::psid::SidFile;
use crate::open::input::Content;
use crate::profile::{Profile, Way, steps_for};
use crate::time::Cycle;

const UNPACKER_BUDGET: Cycle = Cycle(30_000_000);

pub struct Loader<'a> {
    content: &'a Content,
    subtunes: HashMap<u16, Option<Image>>,
    runs: HashMap<(Option<u32>, String, u64), Option<Image>>,
    stored: OnceCell<Vec<Image>>,
    unpacked: OnceCell<Vec<Image>>,
}

impl<'a> Loader<'a> {
    pub fn new(content: &'a Content) -> Self {
        Self {
            content,
            subtunes: HashMap::new(),
            runs: HashMap::new(),
            stored: OnceCell::new(),
            unpacked: OnceCell::new(),
        }
    }

    /// The first image that this way of loading gives and that is `wanted`.
    pub fn find(
        &mut self,
        profile: &Profile,
        way: &Way,
        wanted: impl Fn(&Image) -> bool,
    ) -> Option<Image> {
        match (way, self.content) {
            (&Way::Sid { subtune, .. }, Content::Sid(file)) if may_be_rip(profile, file) => {
                let load = || images::as_ripped(file, subtune);
                let image = self.subtunes.entry(subtune).or_insert_with(load);
                image.as_ref().filter(|image| wanted(image)).cloned()
            }
            (Way::Load { pieces, unpacks }, Content::Volume(volume)) => {
                let loads = pieces
                    .iter()
                    .map(|piece| pieces::load(volume, piece, &profile.sectors));
                let mut steps: Vec<_> = loads.collect::<Option<_>>()?;
                let image = if *unpacks {
                    steps.extend(steps_for(&profile.unpacker, 0));
                    Image::of(Image::after(steps, UNPACKER_BUDGET)?.ram)
                } else {
                    Image::loaded(steps)?
                };
                Some(image).filter(wanted)
            }
            (Way::Memory, content) => {
                let find = |images: &[Image]| images.iter().find(|image| wanted(image)).cloned();
                find(self.stored.get_or_init(|| images::as_stored(content)))
                    .or_else(|| find(self.unpacked.get_or_init(|| images::unpacked(content))))
            }
            (
                Way::Run {
                    program,
                    keys,
                    cycles,
                },
                content,
            ) => {
                let typed = keys.as_ref().map_or("", |keys| keys.text()).to_owned();
                let run = || images::once_run(content, *program, keys.as_ref(), *cycles);
                let image = self
                    .runs
                    .entry((*program, typed, cycles.0))
                    .or_insert_with(run);
                image.as_ref().filter(|image| wanted(image)).cloned()
            }
            _ => None,
        }
    }
}

/// Tells without running it, so that the tunes of other games cost a profile nothing.
fn may_be_rip(profile: &Profile, file: &SidFile) -> bool {
    let bare_title = || {
        profile
            .title
            .trim_end_matches(|last: char| !last.is_alphanumeric())
    };
    (profile.rip_inits.is_empty()
        || profile.rip_inits.contains(&file.init)
        || file.title.contains(bare_title()))
        && !file.is_written_by_sidetrack()
}
