//! Which album a profile is for, and the names that it gives to that album's tunes.

use std::path::Path;

use super::{Profile, is_built_in};
use crate::album::{Album, GameKey, Input};
use crate::hardware::Hardware;

impl Profile {
    /// Whether it is tried on an input. One saved for another is not: games can share a driver's code.
    pub fn bears_on(&self, input: &Input) -> bool {
        let key = self.key.as_ref();
        key.is_none_or(|key| *key == input.key || is_built_in(key))
    }

    pub fn has_only_names(&self) -> bool {
        self.parts.is_empty() && self.listing.is_none()
    }

    /// Whether it was saved for one input, with what a search found there.
    pub fn has_saved_finds(&self) -> bool {
        !self.parts.is_empty() && self.key.as_ref().is_some_and(|key| !is_built_in(key))
    }

    /// Whether its `[names]` are an album's. With nothing else to go by, a user's profile is known
    /// by its title, or by a key in its file's name.
    pub fn has_names_for(&self, album: &Album) -> bool {
        if self.key.is_some() || !self.has_only_names() {
            return self.key == album.key;
        }
        let letters = |text: &str| {
            text.to_lowercase()
                .replace(|sign: char| !sign.is_alphanumeric(), "")
        };
        let has_key = |key: &GameKey| {
            key_in(&self.path).is_some_and(|own| own == key.game || own == key.file)
        };
        self.title == album.title
            || self.curation.title.as_ref() == Some(&album.title)
            || (!letters(&album.title).is_empty() && letters(&self.title) == letters(&album.title))
            || album.key.as_ref().is_some_and(has_key)
    }

    /// Gives an album the names, aliases, filter curve and other changes that the profile has for it.
    pub fn curate(&self, album: &mut Album) {
        for tune in &mut album.tunes {
            if let Some(name) = self.names.get(&tune.id) {
                tune.name.clone_from(name);
            }
            if let (Hardware::C64(sids) | Hardware::RareC64(sids, _), Some(filter)) =
                (&mut tune.hardware, self.filter)
            {
                sids.iter_mut().for_each(|sid| sid.filter = filter);
            }
            let aliases = self.aliases.get(&tune.id).into_iter().flatten();
            tune.documented.aliases.extend(aliases.cloned());
        }
        self.curation
            .clone()
            .edits()
            .for_each(|edit| album.edit(&edit));
    }

    /// Gives a new search's finds the names that the same sounds have in a saved profile.
    pub fn take_names_from(&mut self, saved: &Self) {
        self.names = saved.names.clone();
        self.filter = saved.filter;
        for old_part in &saved.parts {
            for old in &old_part.tunes {
                let name = self.names.remove(&old_part.id_of(old));
                let sound = (old_part.playback(old), old_part.start_of(old));
                // A part may have had another name in an earlier release.
                let has_namesake = self.parts.iter().any(|part| part.name == old_part.name);
                for part in self
                    .parts
                    .iter_mut()
                    .filter(|part| part.name == old_part.name || !has_namesake)
                {
                    let is_same = |new| (part.playback(new), part.start_of(new)) == sound;
                    if let Some(place) = part.tunes.iter().position(is_same) {
                        part.tunes[place].name = name.clone().unwrap_or(old.name.clone());
                    }
                }
            }
        }
    }
}

/// The key that ends a saved profile's file name, as in `last-ninja.1a2b3c4d2ab00.toml`.
pub fn key_in(path: &Path) -> Option<&str> {
    let stem = path.file_name()?.to_str()?.strip_suffix(".toml")?;
    // Hidden files are editors' locks and the like.
    stem.rsplit('.').next().filter(|_| !stem.starts_with('.'))
}
