//! Opens the files and folders that a user names, with HVSC's documents and the saved profiles.

use std::path::{Path, PathBuf};
use std::{iter, mem};

use super::inputs::{InputOptions, read_all, read_beside, read_limited, read_profile};
use super::saved::SavedProfiles;
use super::{hvsc, rips};
use crate::album::{Album, Input, Tune, header_album};
use crate::control::Control;
use crate::formats::psid::{self, Flavour, SidFile};
use crate::formats::{Content, FormatError};
use crate::open::{Cause, Contents, Diagnostic, Found, open_contents, pair_sides};

/// Opens files and folders, or with none the built-in game. See [`crate::open::open`].
pub fn open(paths: &[PathBuf], options: &InputOptions, control: &Control) -> Found {
    open_read(read_all(paths), options, control)
}

/// As [`open`], but a few programs at a time, so that the first albums need not wait for the search of the last.
pub fn open_in_turn(
    paths: &[PathBuf],
    options: &InputOptions,
    control: &Control,
) -> impl Iterator<Item = Found> {
    let mut left = read_all(paths);
    pair_sides(&mut left.inputs, |_, _| None);
    let mut programs = 1;
    iter::from_fn(move || {
        let mut lot = take_lot(&mut left, programs)?;
        programs = rayon::current_num_threads();
        let inputs = lot.inputs.clone();
        let mut found = open_read(
            Contents {
                inputs,
                ..Contents::default()
            },
            options,
            control,
        );
        // Any later input may hold more of a game that a profile knows.
        if !left.inputs.is_empty() && found.albums.iter().any(Album::is_from_profile) {
            lot.inputs.append(&mut left.inputs);
            return Some(open_read(lot, options, control));
        }
        found.errors.splice(..0, lot.errors);
        found.warnings.splice(..0, lot.warnings);
        Some(found)
    })
}

/// Takes the first so many programs with their other sides, the `.sid` files around them, and any problems.
fn take_lot(left: &mut Contents, programs: usize) -> Option<Contents> {
    let mut lot = mem::take(left);
    let mut slow = (0..lot.inputs.len())
        .filter(|&index| !matches!(lot.inputs[index].content, Content::Sid(_)));
    left.inputs = lot
        .inputs
        .split_off(slow.nth(programs).unwrap_or(lot.inputs.len()));
    let is_side = |input: &mut Input| {
        !input.sides.is_empty() && lot.inputs.iter().any(|own| own.sides == input.sides)
    };
    let sides = Vec::from_iter(left.inputs.extract_if(.., is_side));
    lot.inputs.extend(sides);
    let is_empty = lot.inputs.is_empty() && lot.errors.is_empty() && lot.warnings.is_empty();
    (!is_empty).then_some(lot)
}

fn open_read(mut contents: Contents, options: &InputOptions, control: &Control) -> Found {
    let mut open = options.open.clone();
    if let Some(path) = options.profile.as_ref().filter(|_| !open.raw) {
        match read_profile(path) {
            Ok(profile) => open.profiles.push(profile),
            Err(cause) => {
                return Found {
                    errors: vec![Diagnostic::new(path, cause)],
                    ..Found::default()
                };
            }
        }
    }
    hvsc::consult(&mut contents, options);
    let saved = SavedProfiles::read(&contents.inputs, options, &mut open.profiles);
    let beside = |input: &Input, name: &str| {
        let mut contents = read_beside(&input.path, name)?;
        hvsc::consult(&mut contents, options);
        contents.inputs.pop()
    };
    let mut found = open_contents(contents, &open, beside, control);
    saved.warn(&mut found);
    rips::name_finds(&mut found.albums, options, control);
    found
}

/// The subtune that a `.sid` file starts with, as its header has it.
pub fn default_subtune(
    path: &Path,
    lengths: &hvsc::ListedLengths,
) -> Result<(Flavour, Tune), Cause> {
    let bytes = read_limited(path)?;
    if !psid::is_sid(&bytes) {
        return Err(Cause::NotSid);
    }
    let file = SidFile::parse(&bytes).map_err(FormatError::from)?;
    let mut input = Input::new(path, path, &bytes, Content::Sid(file.clone()));
    input.hvsc.lengths = lengths.get(&file.digest).cloned().unwrap_or_default();
    let mut album = header_album(&input, &file);
    Ok((file.flavour, album.tunes.swap_remove(album.first)))
}
