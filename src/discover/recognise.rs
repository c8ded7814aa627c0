//! Finds a profile's parts in the inputs, by loading them and checking their code.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use super::header;
use super::input::{Content, Input};
use super::profile::{Origin, PartProfile, Profile, TuneProfile};
use crate::album::{Album, Documented, Part, SidChip, Source, Tune};
use crate::machine;
use crate::recipe::{Drive, Recipe, Step};
use crate::text::printable;
use crate::time::Cycle;

/// Enough for an init that copies all of memory. Every `.sid` that is opened may cost this much.
const INIT_BUDGET: Cycle = Cycle(1_500_000);

/// A part that an input holds.
pub struct Match<'a> {
    /// The part's place in its profile.
    index: usize,
    origin: &'a Origin,
    /// The steps that put it in memory.
    loading: Vec<Step>,
}

/// The first of the profiles that knows this input, and the parts that it finds there.
pub fn first_match<'a>(profiles: &'a [Profile], input: &Input) -> Option<(usize, Vec<Match<'a>>)> {
    let mut loader = Loader::new(input);
    let mut parts_of = |profile: &'a Profile| -> Vec<Match<'a>> {
        profile
            .parts
            .iter()
            .enumerate()
            .filter_map(|(index, part)| loader.find(index, part))
            .collect()
    };
    profiles
        .iter()
        .map(&mut parts_of)
        .enumerate()
        .find(|(_, parts)| !parts.is_empty())
}

/// Loads parts from one input, and remembers the memory that each way of loading left.
struct Loader<'a> {
    input: &'a Input,
    loaded: HashMap<u16, Option<Loaded>>,
}

struct Loaded {
    steps: Vec<Step>,
    ram: Vec<u8>,
}

impl<'a> Loader<'a> {
    fn new(input: &'a Input) -> Self {
        Self {
            input,
            loaded: HashMap::new(),
        }
    }

    fn load(&mut self, origin: &Origin) -> Option<&Loaded> {
        let Content::Sid(file) = &self.input.content else {
            return None;
        };
        let load = || {
            let steps = header::init_steps(file, origin.sid)?;
            let ram = machine::memory_after(&steps, INIT_BUDGET)?;
            Some(Loaded { steps, ram })
        };
        self.loaded.entry(origin.sid).or_insert_with(load).as_ref()
    }

    fn find<'p>(&mut self, index: usize, part: &'p PartProfile) -> Option<Match<'p>> {
        part.from.iter().find_map(|origin| {
            let loaded = self.load(origin)?;
            let is_there = part
                .code
                .iter()
                .all(|code| code.found_in(&loaded.ram) == code.crc32);
            is_there.then(|| Match {
                index,
                origin,
                loading: loaded.steps.clone(),
            })
        })
    }
}

/// The parts of one game, gathered from all the inputs.
pub struct Game<'a> {
    profile: &'a Profile,
    /// The place of its first input among all inputs.
    place: Option<usize>,
    files: Vec<PathBuf>,
    parts: BTreeMap<usize, (&'a Input, Match<'a>)>,
}

impl<'a> Game<'a> {
    pub fn new(profile: &'a Profile) -> Self {
        Self {
            profile,
            place: None,
            files: Vec::new(),
            parts: BTreeMap::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub fn add(&mut self, place: usize, input: &'a Input, parts: Vec<Match<'a>>) {
        self.place.get_or_insert(place);
        self.files.push(input.path.clone());
        for part in parts {
            self.parts.entry(part.index).or_insert((input, part));
        }
    }

    /// Tells the writer of a profile what the first part's checksum really is.
    pub fn mismatch(&self, inputs: &[Input]) -> Option<String> {
        let (part, input) = (self.profile.parts.first()?, inputs.first()?);
        let mut loader = Loader::new(input);
        let ram = &loader.load(part.from.first()?)?.ram;
        let code = part
            .code
            .iter()
            .find(|code| code.found_in(ram) != code.crc32)?;
        let (file, found) = (input.path.display(), code.found_in(ram));
        Some(format!(
            "in {file}, ${:04X}-${:04X} of part \"{}\" has crc32 0x{found:08X}",
            code.from, code.to, part.id
        ))
    }

    /// The album, with the place of its first input.
    pub fn into_album(
        self,
        with_silent: bool,
        warnings: &mut Vec<String>,
    ) -> Option<(usize, Album)> {
        let place = self.place?;
        let mut album = self.host_album().unwrap_or_else(|| Album {
            title: self.profile.title.clone(),
            files: self.files.clone(),
            tunes: Vec::new(),
            first: 0,
        });
        album.tunes.extend(self.tunes(false));
        // These come last, so that a tune's number is the same with and without them.
        if with_silent {
            album.tunes.extend(self.tunes(true));
        }
        album
            .tunes
            .iter_mut()
            .zip(1..)
            .for_each(|(tune, number)| tune.number = number);
        warnings.extend(self.missing_parts());
        (!album.tunes.is_empty()).then_some((place, album))
    }

    /// Where all the parts came from another game's rip: what that rip keeps of its own.
    fn host_album(&self) -> Option<Album> {
        let mut hosts = self
            .parts
            .values()
            .map(|(input, part)| Some((*input, part.origin.own_subtunes.as_ref()?)));
        let (input, own_subtunes) = hosts.next()??;
        let Content::Sid(file) = &input.content else {
            return None;
        };
        let mut album = header::album(input, file)
            .ok()
            .filter(|_| hosts.all(|host| host.is_some()))?;
        album
            .tunes
            .retain(|tune| own_subtunes.contains(&tune.number));
        Some(Album {
            first: 0,
            files: self.files.clone(),
            ..album
        })
    }

    /// A rip that holds one of the game's own parts should hold them all.
    fn missing_parts(&self) -> impl Iterator<Item = String> {
        let is_own = |origin: &Origin| origin.own_subtunes.is_none();
        let rip = self
            .parts
            .values()
            .find(|(_, part)| is_own(part.origin))
            .map(|(input, _)| input.path.display());
        let absent = self
            .profile
            .parts
            .iter()
            .enumerate()
            .filter(|(index, _)| !self.parts.contains_key(index));
        absent
            .filter(move |(_, part)| part.from.iter().any(is_own))
            .filter_map(move |(_, part)| {
                let rip = rip.as_ref()?;
                Some(printable(&format!(
                    "{rip}: the part \"{}\" is missing or damaged, so it is left out",
                    part.name
                )))
            })
    }

    fn tunes(&self, silent: bool) -> impl Iterator<Item = Tune> {
        self.parts.values().flat_map(move |(_, matched)| {
            let part = &self.profile.parts[matched.index];
            let prepare = part.prepare.iter().map(|step| step.for_tune(0));
            let prepare: Arc<[Step]> = matched.loading.iter().cloned().chain(prepare).collect();
            let entries = part
                .tunes
                .iter()
                .filter(move |entry| entry.silent == silent);
            entries.map(move |entry| self.tune(part, entry, prepare.clone()))
        })
    }

    fn tune(&self, part: &PartProfile, entry: &TuneProfile, prepare: Arc<[Step]>) -> Tune {
        let argument = entry.argument.unwrap_or(entry.number);
        Tune {
            number: 0,
            id: format!("{}/{}", part.id, entry.number),
            part: Part {
                id: part.id.clone(),
                name: part.name.clone(),
            },
            name: entry.name.clone(),
            author: part.author.as_ref().unwrap_or(&self.profile.author).clone(),
            released: self.profile.released.clone(),
            kind: entry.kind,
            source: Source::Profile,
            standard: self.profile.clock,
            chips: vec![SidChip::built_in(self.profile.chip)],
            documented: Documented::default(),
            recipe: Recipe {
                roms: Default::default(),
                prepare,
                start: part
                    .start
                    .iter()
                    .map(|step| step.for_tune(argument))
                    .collect(),
                drive: Drive::Play {
                    address: part.play,
                    rate: crate::recipe::Rate::PerFrame(part.calls_per_frame),
                    takes_nmi: false,
                },
            },
        }
    }
}
