//! Finds a profile's parts in the inputs, by loading them and checking their code.

mod game;
mod images;
mod loader;
mod pieces;
pub mod trial;
mod tunes;

use crate::album::Tune;
use crate::files::hvsc::Record;
use crate::media::Name;
use crate::open::input::{Content, Input};
use crate::profile::{Check, Origin, PartProfile, Profile, Way, are_loose};
pub use game::Game;
pub use images::{Image, as_ripped, as_stored};
use loader::Loader;

/// A part that an input holds.
pub struct Match<'a> {
    /// The part's place in its profile.
    index: usize,
    /// The place of its variant, then of its way of loading. The lowest is preferred.
    rank: (usize, usize),
    origin: &'a Origin,
    /// No checksum vouches for it.
    is_loose: bool,
    /// See [`Image::file`].
    file: Option<Name>,
    /// See [`PartProfile::keep`].
    keep: Option<&'a [String]>,
    tunes: Vec<Tune>,
    silent_tunes: Vec<Tune>,
}

/// The first of the profiles that knows this input, and the parts that it finds there.
pub fn first_match<'a>(profiles: &'a [Profile], input: &Input) -> Option<(usize, Vec<Match<'a>>)> {
    let mut loader = Loader::new(&input.content);
    let parts_of = |profile: &'a Profile| -> Vec<Match<'a>> {
        let is_for_it = crate::files::saved::bears_on(profile, input);
        (0..profile.parts.len())
            .take_while(|_| is_for_it)
            .filter_map(|index| find(&mut loader, profile, index, input))
            .collect()
    };
    profiles
        .iter()
        .map(parts_of)
        .enumerate()
        .find(|(_, parts)| parts.iter().any(|part| !part.is_loose))
}

/// The parts that the game's own rip lacks, each with the name of the file that has it.
pub fn parts_beside<'a>(profile: &'a Profile, found: &[&Match]) -> Vec<(&'a str, &'a str)> {
    let is_own_rip =
        |part: &&Match| matches!(part.origin.way, Way::Sid { .. }) && part.origin.beside.is_none();
    let parts = profile.parts.iter().enumerate();
    parts
        .filter(|(index, _)| found.iter().all(|part| part.index != *index))
        .filter(|_| found.iter().any(is_own_rip))
        .filter_map(|(_, part)| {
            let mut origins = part.builds().flat_map(|build| &build.from);
            let file = origins.find_map(|origin| origin.beside.as_deref())?;
            Some((part.name.as_str(), file))
        })
        .collect()
}

/// What else a disk or tape holds, where the game's parts were only files among others.
pub fn remainder(input: &Input, parts: &[Match]) -> Option<Input> {
    let Content::Volume(volume) = &input.content else {
        return None;
    };
    let taken: Vec<_> = parts
        .iter()
        .map(|part| part.file.as_ref().filter(|_| part.keep.is_none()))
        .collect::<Option<_>>()?;
    let mut volume = volume.clone();
    volume.files.retain(|file| !taken.contains(&&file.name));
    Some(Input {
        path: input.path.clone(),
        file: input.file.clone(),
        id: input.id.clone(),
        content: Content::Volume(volume),
        record: Record::default(),
        key: input.key.clone(),
    })
}

fn find<'a>(
    loader: &mut Loader,
    profile: &'a Profile,
    index: usize,
    input: &Input,
) -> Option<Match<'a>> {
    (profile.parts[index].builds().enumerate()).find_map(|(variant, part)| {
        part.from.iter().enumerate().find_map(|(place, origin)| {
            let is_there =
                |image: &Image| checks(part, origin).all(|check| check.holds(&image.ram));
            let image = loader.find(profile, &origin.way, is_there)?;
            let [tunes, silent_tunes] = tunes::of_part(profile, part, &image, input);
            (tunes.len() + silent_tunes.len() > 0 || part.keep.is_some()).then(|| Match {
                index,
                rank: (variant, place),
                origin,
                is_loose: are_loose(&part.code),
                file: image.file,
                keep: part.keep.as_deref(),
                tunes,
                silent_tunes,
            })
        })
    })
}

fn checks<'a>(part: &'a PartProfile, origin: &Origin) -> impl Iterator<Item = &'a Check> + use<'a> {
    let is_image = matches!(origin.way, Way::Memory);
    (part.code.iter()).chain(part.data.iter().filter(move |_| is_image))
}

/// Tells the writer of a profile what the first part's checksum really is.
fn mismatch(profile: &Profile, input: &Input) -> Option<String> {
    let part = profile.parts.first()?;
    let mut loader = Loader::new(&input.content);
    part.from.iter().find_map(|origin| {
        let is_filled = |image: &Image| part.code.iter().all(|check| check.is_filled(&image.ram));
        let ram = (loader.find(profile, &origin.way, is_filled))
            .or_else(|| loader.find(profile, &origin.way, |_| true))?
            .ram;
        let check = checks(part, origin).find(|check| !check.holds(&ram))?;
        let (file, found) = (input.path.display(), check.found_in(&ram));
        Some(format!(
            "in {file}, ${:04X}-${:04X} of part \"{}\" has crc32 0x{found:08X}",
            check.from, check.to, part.id
        ))
    })
}
