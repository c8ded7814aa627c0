//! Opens the files and folders that a user names, with HVSC's documents and the saved profiles.

use std::path::{Path, PathBuf};

use super::inputs::{InputOptions, read_all, read_beside, read_limited, read_profile};
use super::saved::SavedProfiles;
use super::{hvsc, rips};
use crate::album::{Input, Tune, header_album};
use crate::control::Control;
use crate::formats::psid::{self, Flavour, SidFile};
use crate::formats::{Content, FormatError};
use crate::open::{Cause, Diagnostic, Found, open_contents};

/// Opens files and folders, or with none the built-in game. See [`crate::open::open`].
pub fn open(paths: &[PathBuf], options: &InputOptions, control: &Control) -> Found {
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
    let mut contents = read_all(paths);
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
    input.hvsc.lengths = lengths.get(&file.fingerprint).cloned().unwrap_or_default();
    let mut album = header_album(&input, &file);
    Ok((file.flavour, album.tunes.swap_remove(album.first)))
}
