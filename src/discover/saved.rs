//! The profiles that renaming a tune leaves in the user's data folder.
//!
//! Each file's name ends in its game's key, so only those of the open games are ever read.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use etcetera::BaseStrategy;
use toml_edit::{DocumentMut, Item, TableLike, Value};

use super::input::{self, Cause, Input};
use super::profile::{BUILT_IN, FORMAT, Profile};
use super::{Found, OpenError, Options, is_named_by};
use crate::album::{Album, GameKey, Source, Tune};
use crate::export::{lock_folder, replace_durably};

/// The characters of a title that go into a file's name.
const LONGEST_TITLE: usize = 48;

/// Where this user's profiles are kept, if there is a home to keep them in.
pub fn folder() -> Option<PathBuf> {
    let base = etcetera::choose_base_strategy().ok()?;
    Some(base.data_dir().join("sidetrack").join("profiles"))
}

/// The key of a game that only its file's content identifies.
pub(super) fn key_of_bytes(bytes: &[u8]) -> GameKey {
    GameKey(format!("{:08x}{:x}", crc32fast::hash(bytes), bytes.len()))
}

pub(super) fn key_of_built_in(file_name: &str) -> GameKey {
    GameKey(file_name.trim_end_matches(".toml").into())
}

fn built_in_keys() -> impl Iterator<Item = GameKey> {
    BUILT_IN.iter().map(|(name, _)| key_of_built_in(name))
}

/// One saved for a single input is not tried on others: games can share a driver's code.
pub(super) fn bears_on(profile: &Profile, input: &Input) -> bool {
    (profile.key.as_ref()).is_none_or(|key| *key == input.key || is_built_in(key))
}

fn is_built_in(key: &GameKey) -> bool {
    built_in_keys().any(|built_in| built_in == *key)
}

pub(super) fn has_only_names(profile: &Profile) -> bool {
    profile.parts.is_empty() && profile.listing.is_none()
}

/// What is left to say of the saved profiles, once the albums are known.
#[derive(Default)]
pub(super) struct Saved {
    damaged: Vec<(GameKey, OpenError)>,
    /// Those that have parts, with their text.
    expected: Vec<(GameKey, PathBuf, Arc<str>)>,
}

impl Saved {
    /// Puts those that may bear on the inputs after the user's own profile.
    pub fn join(profiles: &mut Vec<Profile>, inputs: &[Input], options: &Options) -> Self {
        let mut saved = Self::default();
        let Some(folder) = options.saved.as_ref().filter(|_| !options.raw) else {
            return saved;
        };
        let mut files = files_in(folder);
        let built_in = profiles.split_off(options.profile.iter().len());
        for key in (inputs.iter().map(|input| input.key.clone())).chain(built_in_keys()) {
            let Some(path) = files.remove(&key) else {
                continue;
            };
            match text_of(&path).and_then(|text| Ok(Profile::parse(&text)?)) {
                Ok(mut profile) => {
                    if !profile.parts.is_empty() && !is_built_in(&key) {
                        (saved.expected).push((key.clone(), path, profile.text.clone()));
                    }
                    profile.key = Some(key);
                    profiles.push(profile);
                }
                Err(cause) => saved.damaged.push((key, OpenError::new(&path, cause))),
            }
        }
        profiles.extend(built_in);
        saved
    }

    /// Gives the albums the profiles' `[names]`, and warns of those whose saved one is of no use.
    pub fn apply(&self, profiles: &[Profile], found: &mut Found) {
        for album in &mut found.albums {
            // A BASIC game is the same game in any container.
            let is_its = |it: &&Profile| it.listing.is_some() && it.title == album.title;
            if let Some(listing) = profiles
                .iter()
                .find(|it| is_its(it) && is_named_by(it, album))
            {
                album.key.clone_from(&listing.key);
            }
            let bears =
                |it: &&Profile| it.key == album.key || it.key.is_none() && has_only_names(it);
            for profile in profiles.iter().rev().filter(bears) {
                for tune in &mut album.tunes {
                    if let Some(name) = profile.names.get(&tune.id) {
                        tune.name.clone_from(name);
                    }
                }
            }
        }
        for (key, path, text) in &self.expected {
            let albums = (found.albums.iter()).filter(|album| album.key.as_ref() == Some(key));
            if (albums.map(|album| album.profile.as_ref() == Some(text))).max() == Some(false) {
                let unused = OpenError::new(path, Cause::ProfileUnused(None));
                found.warnings.push(unused.to_string());
            }
        }
        for (key, error) in &self.damaged {
            if (found.albums.iter()).any(|album| album.key.as_ref() == Some(key)) {
                (found.warnings).push(format!("{error}; this saved profile is not used"));
            }
        }
    }
}

/// Of two files with one key, the later by name is used.
fn files_in(folder: &Path) -> HashMap<GameKey, PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    let keyed = |path: PathBuf| {
        let stem = path.file_name()?.to_str()?.strip_suffix(".toml")?;
        let key = GameKey(stem.rsplit('.').next()?.into());
        // Hidden files are editors' locks and the like.
        (!stem.starts_with('.')).then(|| (key, path.clone()))
    };
    paths.into_iter().filter_map(keyed).collect()
}

fn text_of(path: &Path) -> Result<String, Cause> {
    String::from_utf8(input::read_limited(path)?).map_err(|error| {
        let good = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + good.iter().filter(|&&byte| byte == b'\n').count();
        io::Error::other(format!("line {line}: the text is not UTF-8")).into()
    })
}

#[derive(Debug, thiserror::Error)]
pub enum RenameError {
    #[error("--raw uses no profile")]
    Raw,
    #[error("this game's names come from --profile, so change them in that file")]
    OwnProfile,
    #[error("there is no home folder to keep it in")]
    NoFolder,
    #[error(transparent)]
    File(#[from] OpenError),
}

/// Saves a tune's new name, and says where. Everything else in the file stays as it is.
pub fn rename(
    album: &Album,
    tune: &Tune,
    name: &str,
    options: &Options,
) -> Result<PathBuf, RenameError> {
    if options.raw {
        return Err(RenameError::Raw);
    }
    let key = album.key.as_ref().ok_or(RenameError::OwnProfile)?;
    let folder = options.saved.as_ref().ok_or(RenameError::NoFolder)?;
    fs::create_dir_all(folder).map_err(|error| OpenError::new(folder, error))?;
    // Keeps a second player's rename from undoing this one.
    let _lock = lock_folder(folder);
    let existing = files_in(folder).remove(key);
    let path = (existing.clone()).unwrap_or_else(|| folder.join(file_name(album, key)));
    let save = || {
        let mut document = match &existing {
            Some(path) => document_of(&text_of(path)?)?,
            None => DocumentMut::new(),
        };
        complete(&mut document, album)?;
        set_name(&mut document, &tune.id, name);
        let text = document.to_string();
        Profile::parse(&text)?;
        Ok::<_, Cause>(replace_durably(&path, text.as_bytes())?)
    };
    save().map_err(|cause| OpenError::new(&path, cause))?;
    Ok(path)
}

/// `last-ninja.1a2b3c4d2ab00.toml`, or a built-in profile's own name.
fn file_name(album: &Album, key: &GameKey) -> String {
    if is_built_in(key) {
        return format!("{}.toml", key.0);
    }
    let title = album.title.to_ascii_lowercase();
    let words = title.split(|letter: char| !letter.is_ascii_alphanumeric());
    let mut title = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    title.truncate(LONGEST_TITLE);
    // Windows takes `con.anything` for a device, and none has a longer name.
    if title.len() <= 4 {
        title.insert_str(0, "game-");
    }
    format!("{title}.{}.toml", key.0)
}

fn document_of(text: &str) -> Result<DocumentMut, Cause> {
    Profile::parse(text)?;
    Ok(text.parse().map_err(io::Error::other)?)
}

/// Adds what the file lacks. Finds are kept with their recipes, so that they need no second search.
fn complete(document: &mut DocumentMut, album: &Album) -> Result<(), Cause> {
    if album.tunes.iter().any(|tune| tune.source == Source::Finder)
        && !document.contains_key("part")
        && let Some(found) = album.profile.as_deref().map(document_of).transpose()?
        && found.contains_key("part")
    {
        if document.is_empty() {
            *document = found;
        } else {
            for (key, item) in found.iter() {
                document.entry(key).or_insert_with(|| item.clone());
            }
        }
    }
    let (format, title) = (i64::from(FORMAT), album.title.as_str());
    document.entry("format").or_insert(toml_edit::value(format));
    document.entry("title").or_insert(toml_edit::value(title));
    Ok(())
}

/// In the tune's own entry if the file has one, and otherwise under `[names]`.
fn set_name(document: &mut DocumentMut, id: &str, name: &str) {
    let is_named = (document.get("names")).is_some_and(|names| names.get(id).is_some());
    let slot = match entry_of(document, id).filter(|_| !is_named) {
        Some(entry) => entry.entry("name").or_insert(Item::None),
        None => &mut document.entry("names").or_insert_with(toml_edit::table)[id],
    };
    let mut value = Value::from(name);
    if let Some(old) = slot.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *slot = Item::Value(value);
}

/// A part with variants may list the tune more than once, so it has no one entry.
fn entry_of<'a>(document: &'a mut DocumentMut, id: &str) -> Option<&'a mut dyn TableLike> {
    let (part_id, number) = id.split_once('/')?;
    let number: i64 = number.parse().ok()?;
    let part = (tables(document.get_mut("part")?).into_iter())
        .find(|part| part.get("id").and_then(Item::as_str) == Some(part_id))
        .filter(|part| !part.contains_key("variant"))?;
    (tables(part.get_mut("tunes")?).into_iter())
        .find(|tune| tune.get("number").and_then(Item::as_integer) == Some(number))
}

/// TOML has two ways to write a list of tables.
fn tables(list: &mut Item) -> Vec<&mut dyn TableLike> {
    match list {
        Item::ArrayOfTables(tables) => tables.iter_mut().map(|table| table as _).collect(),
        Item::Value(Value::Array(values)) => (values.iter_mut())
            .filter_map(|value| Some(value.as_inline_table_mut()? as _))
            .collect(),
        _ => Vec::new(),
    }
}
