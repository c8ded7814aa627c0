//! The profiles that renaming a tune leaves in the user's data folder.
//!
//! Each file's name ends in its game's key, so only those of the open games are ever read.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use etcetera::BaseStrategy;
use toml_edit::{DocumentMut, Item, TableLike, Value};

use crate::album::{Album, GameKey, Source, Tune};
use crate::files::{lock_folder, replace_durably};
use crate::media::{File as VolumeFile, Program};
use crate::open::input::{self, Cause, Content, Input};
use crate::open::{Found, OpenError, Options, Search, is_named_by};
use crate::profile::{BUILT_IN, FORMAT, Motor, Profile, steps_for};
use crate::record::launch::is_runnable;

/// The characters of a title that go into a file's name.
const LONGEST_TITLE: usize = 48;
/// A file of a disk that is no larger, and cannot be run, may be a high score or a saved game.
const LARGEST_SCORES: usize = 2048;

/// Where this user's profiles are kept, if there is a home to keep them in.
pub fn folder() -> Option<PathBuf> {
    let base = etcetera::choose_base_strategy().ok()?;
    Some(base.data_dir().join("sidetrack").join("profiles"))
}

/// The key of a game that only its file's content identifies.
pub(crate) fn key_of(content: &Content, file: &[u8]) -> GameKey {
    let digest = |bytes: &[u8]| format!("{:08x}{:x}", crc32fast::hash(bytes), bytes.len());
    let as_saved = |program: &Program| [&program.address.to_le_bytes(), &*program.bytes].concat();
    let lasting = match content {
        Content::Program(program) => as_saved(program),
        Content::Volume(volume) => {
            let programs = volume.files.iter().filter_map(VolumeFile::program);
            let lasts = |(place, program): &(usize, Program)| {
                *place == 0 || program.bytes.len() > LARGEST_SCORES || is_runnable(program)
            };
            let mut bytes: Vec<u8> = (programs.enumerate().filter(lasts))
                .flat_map(|(_, program)| as_saved(&program))
                .collect();
            if !bytes.is_empty() {
                bytes.extend(&volume.name.0);
                bytes.extend(volume.disk.iter().flat_map(|disk| disk.id));
            }
            bytes
        }
        _ => Vec::new(),
    };
    GameKey {
        game: digest(if lasting.is_empty() { file } else { &lasting }),
        file: digest(file),
    }
}

pub(crate) fn key_of_built_in(file_name: &str) -> GameKey {
    let name = file_name.trim_end_matches(".toml");
    GameKey {
        game: name.into(),
        file: name.into(),
    }
}

fn built_in_keys() -> impl Iterator<Item = GameKey> {
    BUILT_IN.iter().map(|(name, _)| key_of_built_in(name))
}

/// One saved for a single input is not tried on others: games can share a driver's code.
pub(crate) fn bears_on(profile: &Profile, input: &Input) -> bool {
    (profile.key.as_ref()).is_none_or(|key| *key == input.key || is_built_in(key))
}

fn is_built_in(key: &GameKey) -> bool {
    built_in_keys().any(|built_in| built_in == *key)
}

pub(crate) fn has_only_names(profile: &Profile) -> bool {
    profile.parts.is_empty() && profile.listing.is_none()
}

/// What is left to say of the saved profiles, once the albums are known.
#[derive(Default)]
pub(crate) struct Saved {
    damaged: Vec<(GameKey, OpenError)>,
    /// Those that have parts, with their text.
    expected: Vec<(GameKey, PathBuf, Arc<str>)>,
    /// Those whose finds give way to a new search.
    set_aside: Vec<(PathBuf, Profile)>,
    /// Those that no input has the key of, and the keys of the programs and disks that have none.
    others: Vec<PathBuf>,
    unsaved: Vec<(GameKey, PathBuf)>,
}

impl Saved {
    /// Puts those that may bear on the inputs after the user's own profile.
    pub fn join(profiles: &mut Vec<Profile>, inputs: &[Input], options: &Options) -> Self {
        let mut saved = Self::default();
        let Some(folder) = options.saved.as_ref().filter(|_| !options.raw) else {
            return saved;
        };
        let files = files_in(folder);
        let built_in = profiles.split_off(options.profile.iter().len());
        let keys = (inputs.iter().map(|input| input.key.clone())).chain(built_in_keys());
        let (mut seen, mut others) = (HashSet::new(), files.clone());
        for key in keys.filter(|key| seen.insert(key.clone())) {
            others.remove(&key.game);
            others.remove(&key.file);
            let Some(path) = file_of(&key, &files) else {
                continue;
            };
            match text_of(&path).and_then(|text| Ok(Profile::parse(&text)?)) {
                Ok(mut profile) => {
                    profile.key = Some(key.clone());
                    let has_finds = !profile.parts.is_empty() && !is_built_in(&key);
                    if has_finds && options.search == Search::Afresh {
                        saved.set_aside.push((path, profile));
                        continue;
                    } else if has_finds {
                        saved.expected.push((key, path, profile.text.clone()));
                    }
                    profiles.push(profile);
                }
                Err(cause) => saved.damaged.push((key, OpenError::new(&path, cause))),
            }
        }
        profiles.extend(built_in);
        saved.others = others.into_values().collect();
        saved.others.sort();
        saved.unsaved = (inputs.iter())
            .filter(|input| matches!(input.content, Content::Program(_) | Content::Volume(_)))
            .filter(|input| options.profile.is_none() && file_of(&input.key, &files).is_none())
            .map(|input| (input.key.clone(), input.path.clone()))
            .collect();
        saved
    }

    /// Gives the albums the profiles' `[names]`, and warns of those whose saved one is of no use.
    pub fn apply(&self, profiles: &[Profile], options: &Options, found: &mut Found) {
        let given = options.profile.as_deref().zip(profiles.first());
        let given = given.filter(|(_, profile)| has_only_names(profile));
        let mut is_given_used = false;
        for album in &mut found.albums {
            // A BASIC game is the same game in any container.
            let is_its = |it: &&Profile| it.listing.is_some() && it.title == album.title;
            if let Some(listing) = profiles
                .iter()
                .find(|it| is_its(it) && is_named_by(it, album))
            {
                album.key.clone_from(&listing.key);
            }
            if let Some((path, profile)) = self
                .set_aside
                .iter()
                .find(|(_, saved)| saved.key == album.key)
            {
                carry_names(profile, album);
                let note = Cause::SavedSetAside(path.clone());
                let file = album.files.first().unwrap_or(path);
                found.fruitless.push(OpenError::new(file, note));
            }
            let given = given.filter(|(path, profile)| is_for(path, profile, album));
            is_given_used |= given.is_some();
            let own = profiles
                .iter()
                .rev()
                .filter(|profile| profile.key == album.key);
            let naming: Vec<_> = own.chain(given.map(|(_, profile)| profile)).collect();
            for profile in naming {
                for tune in &mut album.tunes {
                    if let Some(name) = profile.names.get(&tune.id) {
                        tune.name.clone_from(name);
                    }
                }
            }
            let unsaved = (self.unsaved.iter()).find(|(key, _)| album.key.as_ref() == Some(key));
            let prefix = format!("{}.", file_title(&album.title));
            let is_namesake = |path: &&PathBuf| file_name_of(path).starts_with(&prefix);
            if let Some(((_, input), other)) = unsaved.zip(self.others.iter().find(is_namesake)) {
                let other = OpenError::new(input, Cause::SavedForAnother(other.clone()));
                found.warnings.push(other.to_string());
            }
        }
        if let Some((path, profile)) = given.filter(|_| !is_given_used && !found.albums.is_empty())
        {
            let why = format!("its names are for the game titled \"{}\"", profile.title);
            let unused = OpenError::new(path, Cause::ProfileUnused(Some(why)));
            found.warnings.push(unused.to_string());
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

/// Whether a profile with only names is the album's: by its title, or by a key in its file's name.
fn is_for(path: &Path, profile: &Profile, album: &Album) -> bool {
    let letters = |text: &str| {
        text.to_lowercase()
            .replace(|sign: char| !sign.is_alphanumeric(), "")
    };
    let has_key =
        |key: &GameKey| key_in(path).is_some_and(|own| own == key.game || own == key.file);
    profile.title == album.title
        || (!letters(&album.title).is_empty() && letters(&profile.title) == letters(&album.title))
        || album.key.as_ref().is_some_and(has_key)
}

/// Gives a new search's finds the names that the same sounds have in a saved profile.
fn carry_names(saved: &Profile, album: &mut Album) {
    let mut document = (album.profile.as_deref()).and_then(|text| document_of(text).ok());
    for tune in &mut album.tunes {
        let mut entries =
            (saved.parts.iter()).flat_map(|part| part.tunes.iter().map(move |entry| (part, entry)));
        let same = entries.find(|(part, entry)| {
            let start = steps_for(
                entry.start.as_ref().unwrap_or(&part.start),
                entry.argument(),
            );
            part.name == tune.part.name
                && part.motor(entry) == Some(Motor::Drive(tune.recipe.playback))
                && start.eq(tune.recipe.start.iter().cloned())
        });
        let name = match same {
            Some((part, entry)) => {
                let id = format!("{}/{}", part.id, entry.number);
                Some(saved.names.get(&id).unwrap_or(&entry.name))
            }
            None => saved.names.get(&tune.id),
        };
        if let Some(name) = name {
            tune.name.clone_from(name);
            if let Some(document) = &mut document {
                set_name(document, &tune.id, name);
            }
        }
    }
    album.profile = document.map(|document| document.to_string().into());
}

/// By the key in their names. Of two files with one key, the later by name is used.
fn files_in(folder: &Path) -> HashMap<String, PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    let keyed = |path: PathBuf| Some((key_in(&path)?.to_owned(), path));
    paths.into_iter().filter_map(keyed).collect()
}

fn file_name_of(path: &Path) -> &str {
    (path.file_name().and_then(|name| name.to_str())).unwrap_or_default()
}

fn key_in(path: &Path) -> Option<&str> {
    let stem = file_name_of(path).strip_suffix(".toml")?;
    // Hidden files are editors' locks and the like.
    stem.rsplit('.').next().filter(|_| !stem.starts_with('.'))
}

fn file_of(key: &GameKey, files: &HashMap<String, PathBuf>) -> Option<PathBuf> {
    files.get(&key.file).or(files.get(&key.game)).cloned()
}

/// A profile's text, which is UTF-8 unless a byte order mark says that it is UTF-16.
pub(crate) fn text_of(path: &Path) -> Result<String, Cause> {
    let bytes = input::read_limited(path)?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => {
            let good = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            let line = 1 + good.matches('\n').count();
            Err(io::Error::other(format!("line {line}: the text is not UTF-8")).into())
        }
    }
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
    let existing = file_of(key, &files_in(folder));
    let lasting = folder.join(file_name(album, key));
    let path = existing.clone().unwrap_or_else(|| lasting.clone());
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
    // One that is named after the whole file would be lost with the file's next change.
    let is_moved = key_in(&path) != Some(&key.game)
        && !files_in(folder).contains_key(&key.game)
        && fs::rename(&path, &lasting).is_ok();
    Ok(if is_moved { lasting } else { path })
}

/// `last-ninja.1a2b3c4d2ab00.toml`, or a built-in profile's own name.
fn file_name(album: &Album, key: &GameKey) -> String {
    if is_built_in(key) {
        return format!("{}.toml", key.game);
    }
    format!("{}.{}.toml", file_title(&album.title), key.game)
}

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
