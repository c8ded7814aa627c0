//! Loads parts from one input, and remembers what each way of loading left.

use std::cell::OnceCell;

use super::pieces;
use crate::album::Input;
use crate::formats::Content;
use crate::formats::psid::SidFile;
use crate::hardware::Roms;
use crate::profile::{MemoryImage, Profile, Way, as_ripped, as_stored, steps_for};
use crate::recipe::{Launch, guesses};
use crate::time::Cycle;

const UNPACKER_BUDGET: Cycle = Cycle(30_000_000);

/// An input, and the images of memory that it has given so far.
pub struct Loader<'a> {
    pub(super) input: &'a Input,
    /// Those of the ways that run code and need no profile.
    known: Vec<(Way, Option<MemoryImage>)>,
    roms: Roms,
    stored: OnceCell<Vec<MemoryImage>>,
    unpacked: OnceCell<Vec<MemoryImage>>,
    unpack: &'a dyn Fn() -> Vec<MemoryImage>,
}

impl<'a> Loader<'a> {
    /// `unpack` gives the images that the input's programs leave when they are started.
    pub fn new(input: &'a Input, unpack: &'a dyn Fn() -> Vec<MemoryImage>) -> Self {
        Self {
            input,
            known: Vec::new(),
            roms: Roms::default(),
            stored: OnceCell::new(),
            unpacked: OnceCell::new(),
            unpack,
        }
    }

    /// Takes the user's ROMs, for the runs that ask for them.
    pub fn with_roms(self, roms: &Roms) -> Self {
        Self {
            roms: roms.clone(),
            ..self
        }
    }

    /// Takes images that some ways are known to give, so that nothing is run for them again.
    pub fn knowing(mut self, images: impl Iterator<Item = (Way, MemoryImage)>) -> Self {
        self.known
            .extend(images.map(|(way, image)| (way, Some(image))));
        self
    }

    /// The first image that this way of loading gives and that is `wanted`.
    pub(super) fn find(
        &mut self,
        profile: &Profile,
        way: &Way,
        wanted: impl Fn(&MemoryImage) -> bool,
    ) -> Option<MemoryImage> {
        let input = self.input;
        let image = match (way, &input.content) {
            (&Way::Sid { subtune, .. }, Content::Sid(file)) if may_be_rip(profile, file) => {
                self.once(way, || as_ripped(file, subtune))
            }
            (Way::Load { pieces, unpacks }, Content::Volume(volume)) => {
                let load = |piece| pieces::load(volume, piece, &profile.sectors);
                let mut steps: Vec<_> = pieces.iter().map(load).collect::<Option<_>>()?;
                if *unpacks {
                    steps.extend(steps_for(&profile.unpacker, 0));
                    Some(MemoryImage::of(
                        MemoryImage::after(steps, UNPACKER_BUDGET)?.ram,
                    ))
                } else {
                    MemoryImage::loaded(steps)
                }
            }
            (Way::Memory, content) => {
                let find =
                    |images: &[MemoryImage]| images.iter().find(|image| wanted(image)).cloned();
                return find(self.stored.get_or_init(|| as_stored(content)))
                    .or_else(|| find(self.unpacked.get_or_init(self.unpack)));
            }
            (Way::Run { program, route }, _) => {
                let roms = self.roms.clone();
                self.once(way, || {
                    launch_of(input, *program).and_then(|launch| route.follow(&launch, &roms))
                })
            }
            _ => None,
        };
        image.filter(wanted)
    }

    fn once(
        &mut self,
        way: &Way,
        load: impl FnOnce() -> Option<MemoryImage>,
    ) -> Option<MemoryImage> {
        if let Some((_, image)) = self.known.iter().find(|(known, _)| known == way) {
            return image.clone();
        }
        let image = load();
        self.known.push((way.clone(), image.clone()));
        image
    }
}

/// The launch of the program with this checksum, or else of the first.
fn launch_of(input: &Input, program: Option<u32>) -> Option<Launch> {
    let guessed = guesses(&input.content)
        .into_iter()
        .map(|(_, launch)| launch);
    let mut launches = input.launches().into_iter().flatten().chain(guessed);
    launches.find(|launch| program.is_none_or(|crc32| launch.checksum() == crc32))
}

/// Whether a `.sid` may be the game's rip. It is not run, so other games' tunes cost a profile nothing.
fn may_be_rip(profile: &Profile, file: &SidFile) -> bool {
    let bare_title = profile
        .title
        .trim_end_matches(|last: char| !last.is_alphanumeric());
    let is_likely = profile.rip_inits.is_empty()
        || profile.rip_inits.contains(&file.init)
        || file.title.contains(bare_title);
    is_likely && !file.is_written_by_sidetrack()
}
