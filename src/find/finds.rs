//! What the search made of one input, and its form in a cache.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::search::Nothing;
use crate::hardware::map::MEMORY_SIZE;
use crate::profile::{MemoryImage, Profile, Way};
use crate::recipe::Launch;

/// What the search made of one input.
#[derive(Default, Serialize, Deserialize)]
pub struct Finds {
    /// Its parts have no ids yet.
    pub(super) profile: Profile,
    /// The memory of each part, in their order.
    #[serde(skip)]
    pub(super) images: Vec<MemoryImage>,
    /// Why it has no driver, if it has none.
    pub nothing: Option<Nothing>,
    pub obstacle: Option<Obstacle>,
    /// How many programs were left unexplored for want of budget.
    pub unexplored: usize,
    /// Why each candidate was kept or rejected, a line each.
    #[serde(skip)]
    pub explanation: Vec<String>,
}

/// What stopped the first program on the way to its game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Obstacle {
    /// Whether only the music of an intro or a loader was found.
    pub lacks_game: bool,
    pub fault: Option<String>,
    /// The words on the screen there.
    pub screen: Option<String>,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self.lacks_game {
            true => "the game was not reached, so only the music before it is listed",
            false => "some of the game was not reached, so tunes may be missing",
        })?;
        if let Some(fault) = &self.fault {
            write!(formatter, ": {fault}")?;
        }
        self.screen
            .iter()
            .try_for_each(|screen| write!(formatter, "; the screen says \"{screen}\""))
    }
}

impl Finds {
    /// Whether a profile can be written of it.
    pub fn is_worth_keeping(&self) -> bool {
        !self.profile.parts.is_empty()
    }

    /// Whether its list has any of the tunes that the input gives with no search.
    pub fn needs_own_tunes(&self) -> bool {
        let mut kept = self
            .profile
            .parts
            .iter()
            .flat_map(|part| part.keep.iter().flatten());
        !self.is_worth_keeping() || kept.next().is_some()
    }

    /// The images of memory that took a run to come by, and the ways that give them.
    pub fn images(&self) -> impl Iterator<Item = (Way, MemoryImage)> {
        let images = self.ways().cloned().zip(self.images.iter().cloned());
        images.filter(|(way, _)| matches!(way, Way::Run { .. }))
    }

    fn ways(&self) -> impl Iterator<Item = &Way> {
        self.profile
            .parts
            .iter()
            .flat_map(|part| &part.from)
            .map(|origin| &origin.way)
    }

    /// A line of JSON, then the memory of each part that takes a run, and a checksum of all that.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        let mut bytes = serde_json::to_vec(self).ok()?;
        bytes.push(b'\n');
        self.images()
            .for_each(|(_, image)| bytes.extend_from_slice(&image.ram));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Some(bytes)
    }

    /// `None` if the bytes are damaged, or are not of an input with these programs.
    pub fn from_bytes(bytes: &[u8], launches: &[&Launch]) -> Option<Self> {
        let (bytes, checksum) = bytes.split_last_chunk()?;
        (crc32fast::hash(bytes) == u32::from_le_bytes(*checksum)).then_some(())?;
        let (text, memories) = bytes.split_at(memchr::memchr(b'\n', bytes)? + 1);
        let mut finds: Self = serde_json::from_slice(text).ok()?;
        let mut memories = memories.chunks_exact(MEMORY_SIZE);
        let image = |way: &Way| match way {
            Way::Run { program, route } => {
                let launch = launches
                    .iter()
                    .find(|launch| Some(launch.checksum()) == *program)?;
                Some(route.image(launch, memories.next()?.to_vec()))
            }
            // The others take no time to load, and are never asked for.
            _ => Some(MemoryImage::of([].into())),
        };
        finds.images = finds.ways().map(image).collect::<Option<_>>()?;
        Some(finds)
    }
}
