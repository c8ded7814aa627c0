//! Adds to a game's saved profile what a search finds where some keys lead.

use std::path::Path;

use toml_edit::{DocumentMut, Item};

use super::edit::{SaveError, change, document_of};
use crate::album::{Album, Source, Tune};
use crate::control::Control;
use crate::files::{InputOptions, open};
use crate::find::{Hearing, PART_ID};
use crate::hardware::keys::Script;
use crate::open::{Cause, SearchDepth};
use crate::profile::{PartProfile, Profile, is_built_in};
use crate::recipe::Launch;

/// Searches a game with these keys pressed, saves the tunes that it did not have, and counts them.
/// The saved parts replay the keys, so they need neither playing nor a search the next time.
pub fn keep_finds_after(
    file: &Path,
    launch: &Launch,
    keys: Script,
    options: &InputOptions,
    control: &Control,
) -> Result<usize, SaveError> {
    let album = |options: &InputOptions| {
        let albums = open(&[file.into()], options, control).albums;
        let its = albums
            .iter()
            .position(|album| album.launch.as_ref() == Some(launch));
        albums.into_iter().nth(its.unwrap_or(0))
    };
    let mut options = options.clone();
    options.open.all = true;
    let old = album(&options);
    if old
        .as_ref()
        .and_then(|old| old.key.as_ref())
        .is_some_and(is_built_in)
    {
        return Err(SaveError::BuiltIn);
    }
    let mut searching = options.clone();
    (
        searching.open.keys,
        searching.open.search,
        searching.open.all,
    ) = (Some(keys), SearchDepth::Afresh, false);
    let Some(new) = album(&searching) else {
        return Ok(0);
    };
    let old_tunes = old.as_ref().map_or(&[][..], |old| &old.tunes);
    let parts = new_parts(&new, old_tunes, control);
    let count = parts.iter().map(|part| part.tunes.len()).sum();
    if count > 0 && !control.is_cancelled() {
        // With no tunes before, there is nothing for the profile to start from but the game's name.
        let bare = Album {
            tunes: Vec::new(),
            ..new
        };
        change(old.as_ref().unwrap_or(&bare), &options, |document| {
            append(document, parts, old_tunes)
        })?;
    }
    Ok(count)
}

/// The parts of a search's profile, with only the tunes that sound like none of the `known` ones.
fn new_parts(found: &Album, known: &[Tune], control: &Control) -> Vec<PartProfile> {
    let known: Vec<_> = known
        .iter()
        .filter_map(|tune| Hearing::of_opening(tune, control))
        .collect();
    let is_new = |tune: &Tune| {
        Hearing::of_opening(tune, control)
            .is_some_and(|new| !known.iter().any(|old| old.opens_like(&new)))
    };
    let finds = found
        .tunes
        .iter()
        .filter(|tune| tune.source == Source::Finder);
    let ids: Vec<_> = finds
        .filter(|tune| is_new(tune))
        .map(|tune| &tune.id)
        .collect();
    let profile = found
        .profile
        .as_deref()
        .and_then(|text| Profile::parse(text).ok());
    let mut parts = profile.unwrap_or_default().parts;
    for part in &mut parts {
        let tunes = part
            .tunes
            .iter()
            .filter(|tune| ids.contains(&&part.id_of(tune)));
        (part.tunes, part.keep) = (tunes.cloned().collect(), None);
    }
    parts.retain(|part| !part.tunes.is_empty());
    parts
}

/// Adds parts under ids and names that are free. The first parts of a profile keep the game's recordings.
fn append(
    document: &mut DocumentMut,
    mut parts: Vec<PartProfile>,
    old_tunes: &[Tune],
) -> Result<(), Cause> {
    let saved = Profile::parse(&document.to_string()).unwrap_or_default();
    let (mut ids, mut names): (Vec<_>, Vec<_>) = saved
        .parts
        .iter()
        .map(|part| (part.id.clone(), part.name.clone()))
        .unzip();
    for part in &mut parts {
        part.id = first_free(&mut ids, |number| format!("{PART_ID}{number}"));
        part.name = first_free(&mut names, |number| match number {
            1 => part.name.clone(),
            _ => format!("{} ({number})", part.name),
        });
    }
    if let Some(first) = parts.first_mut().filter(|_| saved.parts.is_empty()) {
        first.keep = Some(old_tunes.iter().map(|tune| tune.id.clone()).collect());
    }
    let text = Profile {
        parts,
        ..Profile::default()
    }
    .to_toml()?;
    let added = document_of(&text)?
        .remove("part")
        .and_then(|parts| parts.into_array_of_tables().ok());
    let mut all = document
        .remove("part")
        .and_then(|parts| parts.into_array_of_tables().ok())
        .unwrap_or_default();
    for mut table in added.into_iter().flatten() {
        // Its place in the text that it came from means nothing here.
        table.set_position(None);
        all.push(table);
    }
    document.insert("part", Item::ArrayOfTables(all));
    Ok(())
}

fn first_free(taken: &mut Vec<String>, candidate: impl Fn(usize) -> String) -> String {
    let free = (1..)
        .map(candidate)
        .find(|name| !taken.contains(name))
        .unwrap_or_default();
    taken.push(free.clone());
    free
}
