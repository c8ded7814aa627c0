//! Finds a profile's parts in the inputs, by loading them and checking their code.

mod game;
mod loader;
mod pieces;
mod tunes;

use super::{Check, MemoryImage, Origin, PartProfile, Profile, Way, are_loose};
use crate::album::Tune;
use crate::media::Name;
pub use game::Game;
pub use loader::Loader;

/// The parts of one profile that an input holds.
pub struct ProfileMatch<'a> {
    pub profile: &'a Profile,
    parts: Vec<PartMatch<'a>>,
}

/// A part that an input holds.
struct PartMatch<'a> {
    /// The part's place in its profile.
    index: usize,
    /// The place of its variant, then of its way of loading. The lowest is preferred.
    rank: (usize, usize),
    /// The part, or its variant.
    build: &'a PartProfile,
    origin: &'a Origin,
    /// See [`MemoryImage::file`].
    file: Option<Name>,
    tunes: Vec<Tune>,
    silent_tunes: Vec<Tune>,
}

impl ProfileMatch<'_> {
    /// Whether the profile lists some of the tunes that the input has with no profile.
    pub fn keeps_own_tunes(&self) -> bool {
        let mut kept = self.parts.iter().flat_map(|part| &part.build.keep);
        kept.any(|ids| !ids.is_empty())
    }

    /// The files that the parts were found in, where they were only files among others on a disk or tape.
    pub fn files(&self) -> Option<Vec<&Name>> {
        let parts = self.parts.iter();
        parts
            .map(|part| part.file.as_ref().filter(|_| part.build.keep.is_none()))
            .collect()
    }
}

/// The first of the profiles that knows the loader's input.
pub fn first_match<'a>(profiles: &'a [Profile], loader: &mut Loader) -> Option<ProfileMatch<'a>> {
    let input = loader.input;
    let mut profiles = profiles.iter().filter(|profile| profile.bears_on(input));
    profiles.find_map(|profile| {
        let indices = 0..profile.parts.len();
        let parts: Vec<_> = indices
            .filter_map(|index| find(loader, profile, index))
            .collect();
        let is_vouched_for = parts.iter().any(|part| !are_loose(&part.build.code));
        is_vouched_for.then_some(ProfileMatch { profile, parts })
    })
}

/// The parts that the game's own rip lacks, each with the name of the file that has it.
pub fn parts_beside<'a>(
    profile: &'a Profile,
    matches: &[&ProfileMatch],
) -> Vec<(&'a str, &'a str)> {
    let found = || matches.iter().flat_map(|matched| &matched.parts);
    let is_own_rip =
        |origin: &Origin| matches!(origin.way, Way::Sid { .. }) && origin.beside.is_none();
    if !found().any(|part| is_own_rip(part.origin)) {
        return Vec::new();
    }
    let parts = profile.parts.iter().enumerate();
    parts
        .filter(|(index, _)| found().all(|part| part.index != *index))
        .filter_map(|(_, part)| {
            let mut origins = part.builds().flat_map(|build| &build.from);
            let file = origins.find_map(|origin| origin.beside.as_deref())?;
            Some((part.name.as_str(), file))
        })
        .collect()
}

/// What the first part's checksum really is, for the writer of a profile that does not match.
pub fn mismatch(profile: &Profile, loader: &mut Loader) -> Option<String> {
    let (part, file) = (profile.parts.first()?, loader.input.path.display());
    part.from.iter().find_map(|origin| {
        let is_filled =
            |image: &MemoryImage| part.code.iter().all(|check| check.is_filled(&image.ram));
        let image = loader.find(profile, &origin.way, is_filled);
        let ram = image
            .or_else(|| loader.find(profile, &origin.way, |_| true))?
            .ram;
        let check = checks(part, origin).find(|check| !check.holds(&ram))?;
        Some(format!(
            "in {file}, ${:04X}-${:04X} of part \"{}\" has crc32 0x{:08X}",
            check.from,
            check.to,
            part.id,
            check.found_in(&ram)
        ))
    })
}

fn find<'a>(loader: &mut Loader, profile: &'a Profile, index: usize) -> Option<PartMatch<'a>> {
    let mut builds = profile.parts[index].builds().enumerate();
    builds.find_map(|(variant, build)| {
        build.from.iter().enumerate().find_map(|(place, origin)| {
            let is_there =
                |image: &MemoryImage| checks(build, origin).all(|check| check.holds(&image.ram));
            let image = loader.find(profile, &origin.way, is_there)?;
            let [tunes, silent_tunes] = tunes::of_part(profile, build, &image, loader.input);
            let is_empty = tunes.is_empty() && silent_tunes.is_empty() && build.keep.is_none();
            (!is_empty).then_some(PartMatch {
                index,
                rank: (variant, place),
                build,
                origin,
                file: image.file,
                tunes,
                silent_tunes,
            })
        })
    })
}

fn checks<'a>(part: &'a PartProfile, origin: &Origin) -> impl Iterator<Item = &'a Check> + use<'a> {
    let is_image = matches!(origin.way, Way::Memory);
    let data = part.data.iter().filter(move |_| is_image);
    part.code.iter().chain(data)
}
