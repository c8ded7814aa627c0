//! Gathers the parts of one game from all the inputs into an album.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{PartMatch, ProfileMatch};
use crate::album::{Album, Input, Role, header_album};
use crate::formats::Content;
use crate::profile::{PartProfile, Profile};

/// The inputs that one profile knows.
pub struct Game<'a> {
    profile: &'a Profile,
    /// The place of its first input among all inputs.
    place: Option<usize>,
    inputs: Vec<(&'a Input, &'a ProfileMatch<'a>)>,
    /// The best copy of each part, by its place in the profile.
    parts: BTreeMap<usize, PartCopy<'a>>,
}

struct PartCopy<'a> {
    part: &'a PartMatch<'a>,
    input: &'a Input,
    /// What the input gives with no profile.
    own: Option<&'a Album>,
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

    /// Adds an input. Of two copies of a part, the one with more tunes is kept, or else the
    /// profile's favourite.
    pub fn add(
        &mut self,
        place: usize,
        input: &'a Input,
        matched: &'a ProfileMatch<'a>,
        own: Option<&'a Album>,
    ) {
        self.place.get_or_insert(place);
        self.inputs.push((input, matched));
        let merit = |part: &PartMatch| (part.tunes.len(), Reverse(part.rank));
        for part in &matched.parts {
            let kept = self.parts.get(&part.index);
            if kept.is_none_or(|kept| merit(part) > merit(kept.part)) {
                self.parts.insert(part.index, PartCopy { part, input, own });
            }
        }
    }

    /// The album, with the place of its first input.
    pub fn into_album(self, with_silent: bool) -> Option<(usize, Album)> {
        let inputs = || self.inputs.iter().map(|(input, _)| input);
        let (title, tunes) = match self.host_album() {
            Some(host) => (host.title, host.tunes),
            None => (self.profile.title.clone(), Vec::new()),
        };
        let mut album = Album {
            files: inputs().map(|input| input.file.clone()).collect(),
            inputs: inputs().map(|input| input.id.clone()).collect(),
            launch: inputs().find_map(|input| input.first_launch()),
            profile: Some(self.profile.text.clone()),
            key: self.profile.key.clone(),
            ..inputs().next()?.album(title, tunes)
        };
        let mut first = None;
        for PartCopy { part, own, .. } in self.parts.values() {
            let is_kept = |id: &String| part.build.keep.iter().flatten().any(|kept| kept == id);
            let own_tunes = own.iter().flat_map(|own| own.tunes.iter().enumerate());
            for (place, tune) in own_tunes.filter(|(_, tune)| is_kept(&tune.id)) {
                if own.is_some_and(|own| own.first == place) && part.build.role == Role::Game {
                    first.get_or_insert(album.tunes.len());
                }
                let mut tune = tune.clone();
                tune.role = part.build.role;
                // Each of several inputs counts its own from 1.
                if album.tunes.iter().any(|other| other.id == tune.id) {
                    tune.id = format!("{}/{}", part.build.id, tune.id);
                }
                album.tunes.push(tune);
            }
            album.tunes.extend_from_slice(&part.tunes);
        }
        // These come last, so that a tune's number is the same with and without them.
        for copy in self.parts.values().filter(|_| with_silent) {
            album.tunes.extend_from_slice(&copy.part.silent_tunes);
        }
        album.first = first.unwrap_or(0);
        album.renumber();
        (!album.tunes.is_empty()).then_some((self.place?, album))
    }

    /// The names of the parts that are missing, each with an input that should have held it.
    pub fn missing_parts(&self) -> impl Iterator<Item = (&Input, &str)> {
        let parts = self.profile.parts.iter().enumerate();
        parts
            .filter(|(index, _)| !self.parts.contains_key(index))
            .filter_map(|(_, part)| Some((self.expected_home(part)?, part.name.as_str())))
    }

    /// What another game's rip keeps of its own, where all the parts came from that.
    fn host_album(&self) -> Option<Album> {
        let mut copies = self.parts.values();
        let PartCopy { part, input, .. } = copies.next()?;
        let (own_subtunes, Content::Sid(file)) = (part.origin.own_subtunes()?, &input.content)
        else {
            return None;
        };
        let is_all = copies.all(|copy| copy.part.origin.own_subtunes().is_some());
        let mut album = is_all.then(|| header_album(input, file))?;
        album
            .tunes
            .retain(|tune| own_subtunes.contains(&tune.number));
        Some(album)
    }

    /// An input that should have held the part, to go by what else it holds.
    fn expected_home(&self, part: &PartProfile) -> Option<&Input> {
        let is_beside = |found: &PartMatch| {
            let mut origins = part.builds().flat_map(|build| &build.from);
            origins.any(|origin| origin.is_expected_beside(found.origin))
        };
        let mut inputs = self.inputs.iter();
        let (input, _) = inputs.find(|(_, matched)| matched.parts.iter().any(is_beside))?;
        Some(input)
    }
}
