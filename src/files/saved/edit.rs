//! Changes a saved profile, and leaves the user's comments and layout as they are.

use std::path::PathBuf;
use std::{fs, io};

use toml_edit::{DocumentMut, Item, TableLike, Value};

use super::{file_name, file_of, files_in};
use crate::album::{Album, AlbumEdit, Source};
use crate::files::inputs::{InputOptions, read_profile};
use crate::files::{lock_folder, replace_durably};
use crate::open::{Cause, Diagnostic};
use crate::profile::{FORMAT, Profile, key_in};

/// Why a change was not saved.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("files that are opened raw have no profile")]
    Raw,
    #[error("this game is described by a profile of your own, so change that file")]
    OwnProfile,
    #[error("a built-in profile describes this game whole")]
    BuiltIn,
    #[error("there is no home folder to keep it in")]
    NoFolder,
    #[error(transparent)]
    File(#[from] Diagnostic),
}

/// Saves a change to an album, and says where.
pub fn save_edit(
    album: &Album,
    edit: &AlbumEdit,
    options: &InputOptions,
) -> Result<PathBuf, SaveError> {
    change(album, options, |document| {
        write_edit(document, edit);
        Ok(())
    })
}

/// Changes an album's saved profile, or starts one. Everything else in the file stays as it is.
pub(super) fn change(
    album: &Album,
    options: &InputOptions,
    edit: impl FnOnce(&mut DocumentMut) -> Result<(), Cause>,
) -> Result<PathBuf, SaveError> {
    if options.open.raw {
        return Err(SaveError::Raw);
    }
    let key = album.key.as_ref().ok_or(SaveError::OwnProfile)?;
    let folder = options.saved.as_ref().ok_or(SaveError::NoFolder)?;
    fs::create_dir_all(folder).map_err(|error| Diagnostic::new(folder, error))?;
    // Keeps a second player's change from undoing this one.
    let _lock = lock_folder(folder);
    let existing = file_of(key, &files_in(folder));
    let lasting = folder.join(file_name(&album.title, key));
    let path = existing.clone().unwrap_or_else(|| lasting.clone());
    let save = || {
        let mut document = match &existing {
            Some(path) => document_of(&read_profile(path)?.text)?,
            None => DocumentMut::new(),
        };
        complete(&mut document, album)?;
        edit(&mut document)?;
        let text = document.to_string();
        Profile::parse(&text)?;
        Ok::<_, Cause>(replace_durably(&path, text.as_bytes())?)
    };
    save().map_err(|cause| Diagnostic::new(&path, cause))?;
    // One that is named after the whole file would be lost with the file's next change.
    let is_moved = key_in(&path) != Some(&key.game)
        && !files_in(folder).contains_key(&key.game)
        && fs::rename(&path, &lasting).is_ok();
    Ok(if is_moved { lasting } else { path })
}

pub(super) fn document_of(text: &str) -> Result<DocumentMut, Cause> {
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

fn write_edit(document: &mut DocumentMut, edit: &AlbumEdit) {
    let (key, value) = match edit {
        AlbumEdit::Name { id, name } => return set_name(document, id, name),
        AlbumEdit::Kind { id, kind } => {
            return set(
                &mut curation(document)["kinds"][id],
                kind.to_string().into(),
            );
        }
        AlbumEdit::Hidden { id, is_hidden } => {
            let hidden = curation(document).get("hidden").and_then(Item::as_array);
            let others = hidden
                .into_iter()
                .flatten()
                .filter_map(Value::as_str)
                .filter(|other| other != id);
            (
                "hidden",
                others.chain(is_hidden.then_some(id.as_str())).collect(),
            )
        }
        AlbumEdit::Order(ids) => ("order", ids.iter().collect()),
        AlbumEdit::Title(title) => ("title", title.into()),
        AlbumEdit::Author(author) => ("author", author.into()),
        AlbumEdit::Clock(standard) => ("clock", standard.to_string().to_lowercase().into()),
    };
    set(&mut curation(document)[key], value);
}

fn curation(document: &mut DocumentMut) -> &mut Item {
    document.entry("album").or_insert_with(toml_edit::table)
}

/// In the tune's own entry if the file has one, and otherwise under `[names]`.
fn set_name(document: &mut DocumentMut, id: &str, name: &str) {
    let is_named = (document.get("names")).is_some_and(|names| names.get(id).is_some());
    let slot = match entry_of(document, id).filter(|_| !is_named) {
        Some(entry) => entry.entry("name").or_insert(Item::None),
        None => &mut document.entry("names").or_insert_with(toml_edit::table)[id],
    };
    set(slot, name.into());
}

/// Replaces a value, and keeps any comment beside it.
fn set(slot: &mut Item, mut value: Value) {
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
