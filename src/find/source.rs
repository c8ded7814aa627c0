//! The images of memory that are searched, and how a profile comes by each again.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use super::search::SearchImage;
use crate::profile::{MemoryImage, Way};
use crate::recipe::Step;
use crate::time::Standard;

/// RAM is taken for loaded in blocks, since any one byte may equal a fresh machine's.
const BLOCK: usize = 64;

/// An image of memory, and where it came from.
pub struct ImageSource {
    pub way: Way,
    pub image: MemoryImage,
    pub standard: Standard,
    /// The file of a disk or tape that it is best known by.
    pub name: Option<String>,
    /// Where it was found, to begin a sentence.
    pub place: String,
}

impl ImageSource {
    /// A file or a bank as it is stored.
    pub fn stored(image: MemoryImage, standard: Standard) -> Self {
        let name = image.file.as_ref().map(ToString::to_string);
        Self {
            place: match &name {
                Some(name) => format!("In \"{name}\" as it is stored"),
                None => "In the code as it is stored".into(),
            },
            way: Way::Memory,
            image,
            standard,
            name,
        }
    }

    /// Where all that was loaded lies, if it is one file.
    pub fn extent(&self) -> Option<RangeInclusive<u16>> {
        match (&self.way, self.image.steps.first()?) {
            (Way::Memory | Way::Sid { .. }, Step::Load { address, bytes }) => {
                let last = usize::from(*address) + bytes.len().saturating_sub(1);
                Some(*address..=u16::try_from(last).unwrap_or(u16::MAX))
            }
            _ => None,
        }
    }

    pub fn memory(&self) -> SearchImage {
        static FRESH: LazyLock<Option<Arc<[u8]>>> =
            LazyLock::new(|| Some(MemoryImage::loaded(Vec::new())?.ram));
        let ram = &self.image.ram;
        let mut memory = SearchImage::of(0, ram, self.standard);
        let is_as_stored = matches!(self.way, Way::Memory | Way::Sid { subtune: 0, .. });
        match FRESH.as_ref().filter(|_| !is_as_stored) {
            Some(fresh) => {
                let blocks = ram.chunks(BLOCK).zip(fresh.chunks(BLOCK));
                for (loaded, (now, before)) in memory.loaded.chunks_mut(BLOCK).zip(blocks) {
                    loaded.fill(now != before);
                }
            }
            None => memory.loaded.fill(false),
        }
        for step in self.image.steps.iter().filter(|_| self.extent().is_some()) {
            if let Step::Load { address, bytes } = step {
                let loaded = memory.loaded[usize::from(*address)..].iter_mut();
                loaded.take(bytes.len()).for_each(|byte| *byte = true);
            }
        }
        memory
    }
}
