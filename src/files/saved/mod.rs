//! The profiles that renaming a tune leaves in the user's data folder.
//!
//! Each file's name ends in its game's key, so only those of the open games are ever read.

mod edit;
mod finds;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::inputs::{InputOptions, read_profile};
use crate::album::{GameKey, Input};
use crate::formats::Content;
use crate::open::{Cause, Diagnostic, Found};
use crate::profile::{self, Profile, key_in};
pub use edit::{SaveError, save_edit};
pub use finds::keep_finds_after;

/// The characters of a title that go into a file's name.
const LONGEST_TITLE: usize = 48;

/// What is left to say of the saved profiles, once the albums are known.
#[derive(Default)]
pub(super) struct SavedProfiles {
    damaged: Vec<(GameKey, Diagnostic)>,
    /// The programs and disks that have none.
    unsaved: Vec<(GameKey, PathBuf)>,
    /// Those that no input has the key of.
    others: Vec<PathBuf>,
}

impl SavedProfiles {
    /// Adds those that may bear on the inputs to `profiles`.
    pub fn read(inputs: &[Input], options: &InputOptions, profiles: &mut Vec<Profile>) -> Self {
        let mut saved = Self::default();
        let Some(folder) = options.saved.as_ref().filter(|_| !options.open.raw) else {
            return saved;
        };
        let files = files_in(folder);
        let (mut seen, mut others) = (HashSet::new(), files.clone());
        let keys = inputs.iter().map(|input| input.key.clone());
        for key in keys
            .chain(profile::built_in_keys())
            .filter(|key| seen.insert(key.clone()))
        {
            others.remove(&key.game);
            others.remove(&key.file);
            let Some(path) = file_of(&key, &files) else {
                continue;
            };
            match read_profile(&path) {
                Ok(profile) => profiles.push(Profile {
                    key: Some(key),
                    ..profile
                }),
                Err(cause) => {
                    let cause = Cause::SavedDamaged(cause.into());
                    saved.damaged.push((key, Diagnostic { path, cause }));
                }
            }
        }
        saved.others = others.into_values().collect();
        for input in inputs.iter().filter(|_| options.profile.is_none()) {
            let gets_edited = matches!(input.content, Content::Program(_) | Content::Volume(_));
            if gets_edited && file_of(&input.key, &files).is_none() {
                saved.unsaved.push((input.key.clone(), input.path.clone()));
            }
        }
        saved
    }

    /// Warns of the albums whose saved profile is damaged, or was saved before an edit.
    pub fn warn(self, found: &mut Found) {
        let album_of = |key: &GameKey| {
            found
                .albums
                .iter()
                .find(|album| album.key.as_ref() == Some(key))
        };
        for (key, damage) in self.damaged {
            found.warnings.extend(album_of(&key).map(|_| damage));
        }
        for (key, path) in self.unsaved.into_iter().filter(|_| !self.others.is_empty()) {
            let prefix = album_of(&key).map(|album| format!("{}.", file_title(&album.title)));
            let is_namesake = |other: &&PathBuf| {
                let name = other.file_name().unwrap_or_default().to_string_lossy();
                prefix
                    .as_ref()
                    .is_some_and(|prefix| name.starts_with(prefix))
            };
            if let Some(other) = self.others.iter().find(is_namesake) {
                let cause = Cause::SavedForAnother(other.clone());
                found.warnings.push(Diagnostic { path, cause });
            }
        }
    }
}

/// The profiles in a folder, by the keys in their names. Of two with one key, the later by name is used.
fn files_in(folder: &Path) -> BTreeMap<String, PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    let keyed = |path: PathBuf| Some((key_in(&path)?.to_owned(), path));
    paths.into_iter().filter_map(keyed).collect()
}

fn file_of(key: &GameKey, files: &BTreeMap<String, PathBuf>) -> Option<PathBuf> {
    files.get(&key.file).or(files.get(&key.game)).cloned()
}

/// `last-ninja.1a2b3c4d2ab00.toml`, or a built-in profile's own name.
fn file_name(title: &str, key: &GameKey) -> String {
    if profile::is_built_in(key) {
        return format!("{}.toml", key.game);
    }
    format!("{}.{}.toml", file_title(title), key.game)
}

/// A title as it begins a saved profile's name. Files are looked for by it, so it must not change.
fn file_title(title: &str) -> String {
    let title = title.to_ascii_lowercase();
    let words = title.split(|letter: char| !letter.is_ascii_alphanumeric());
    let mut title = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    title.truncate(LONGEST_TITLE);
    // Windows takes `con.anything` for a device, and none has a longer name.
    if title.len() <= 4 {
        title.insert_str(0, "game-");
    }
    title
}
