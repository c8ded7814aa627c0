//! Gathers the parts of one game from all the inputs into an album.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Match;
use crate::album::Album;
use crate::open::header;
use crate::open::input::{Content, Input};
use crate::profile::{Origin, PartProfile, Profile};
use crate::text::printable;

pub struct Game<'a> {
    profile: &'a Profile,
    /// The place of its first input among all inputs.
    place: Option<usize>,
    /// With the ways in which each gave its parts.
    inputs: Vec<(&'a Input, Vec<&'a Origin>)>,
    parts: BTreeMap<usize, (&'a Input, Match<'a>)>,
}

impl<'a> Game<'a> {
    pub fn new(profile: &'a Profile) -> Self {
        Self {
            profile,
            place: None,
            inputs: Vec::new(),
            parts: BTreeMap::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// Of two copies of a part, the one with more tunes is kept, or else the profile's favourite.
    pub fn add(&mut self, place: usize, input: &'a Input, parts: Vec<Match<'a>>) {
        self.place.get_or_insert(place);
        self.inputs
            .push((input, parts.iter().map(|part| part.origin).collect()));
        let merit = |part: &Match| (part.tunes.len(), Reverse(part.rank));
        for part in parts {
            if (self.parts.get(&part.index)).is_none_or(|(_, kept)| merit(&part) > merit(kept)) {
                self.parts.insert(part.index, (input, part));
            }
        }
    }

    /// Why the profile does not match the first input, if a checksum is the cause.
    pub fn mismatch(&self, inputs: &[Input]) -> Option<String> {
        super::mismatch(self.profile, inputs.first()?)
    }

    /// The album, with the place of its first input. `own_album` opens an input with no profile.
    pub fn into_album(
        self,
        with_silent: bool,
        own_album: impl Fn(&Input) -> Option<Album>,
        warnings: &mut Vec<String>,
    ) -> Option<(usize, Album)> {
        let place = self.place?;
        warnings.extend(self.missing_parts());
        let host = self.host_album();
        let (title, mut tunes) = host.map_or_else(
            || (self.profile.title.clone(), Vec::new()),
            |host| (host.title, host.tunes),
        );
        let (mut silent, mut first) = (Vec::new(), None);
        for (input, part) in self.parts.into_values() {
            let keep = part.keep.unwrap_or_default();
            if let Some(own) = (!keep.is_empty()).then(|| own_album(input)).flatten() {
                for (place, mut tune) in own.tunes.into_iter().enumerate() {
                    if !keep.contains(&tune.id) {
                        continue;
                    }
                    first = first.or((place == own.first).then_some(tunes.len()));
                    // Each of several inputs counts its own from 1.
                    if tunes.iter().any(|other| other.id == tune.id) {
                        tune.id = format!("{}/{}", self.profile.parts[part.index].id, tune.id);
                    }
                    tunes.push(tune);
                }
            }
            tunes.extend(part.tunes);
            silent.extend(part.silent_tunes);
        }
        // These come last, so that a tune's number is the same with and without them.
        if with_silent {
            tunes.append(&mut silent);
        }
        (tunes.iter_mut().zip(1..)).for_each(|(tune, number)| tune.number = number);
        let files = self
            .inputs
            .iter()
            .map(|(input, _)| input.file.clone())
            .collect();
        (!tunes.is_empty()).then_some((
            place,
            Album {
                title,
                files,
                inputs: self
                    .inputs
                    .iter()
                    .map(|(input, _)| input.id.clone())
                    .collect(),
                tunes,
                first: first.unwrap_or(0),
                profile: Some(self.profile.text.clone()),
                key: self.profile.key.clone(),
            },
        ))
    }

    /// Where all the parts came from another game's rip: what that rip keeps of its own.
    fn host_album(&self) -> Option<Album> {
        let mut hosts =
            (self.parts.values()).map(|(input, part)| Some((*input, part.origin.own_subtunes()?)));
        let (input, own_subtunes) = hosts.next()??;
        let Content::Sid(file) = &input.content else {
            return None;
        };
        let mut album = (hosts.all(|host| host.is_some())).then(|| header::album(input, file))?;
        album
            .tunes
            .retain(|tune| own_subtunes.contains(&tune.number));
        Some(album)
    }

    fn missing_parts(&self) -> impl Iterator<Item = String> {
        (self.profile.parts.iter().enumerate())
            .filter(|(index, _)| !self.parts.contains_key(index))
            .filter_map(|(_, part)| {
                let (file, name) = (self.expected_home(part)?.path.display(), &part.name);
                Some(printable(&format!(
                    "{file}: the part \"{name}\" is missing or damaged, so it is left out"
                )))
            })
    }

    /// An input that should have held the part, to go by what else it holds.
    fn expected_home(&self, part: &PartProfile) -> Option<&Input> {
        let is_beside = |found: &&Origin| {
            (part.builds().flat_map(|build| &build.from))
                .any(|origin| origin.is_expected_beside(found))
        };
        let (input, _) = self
            .inputs
            .iter()
            .find(|(_, origins)| origins.iter().any(is_beside))?;
        Some(input)
    }
}
