//! Opens the files below folders a few at a time, so that no collection is ever in memory whole.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::folder::drop_exported;
use crate::album::Album;
use crate::control::Control;
use crate::files::{self, InputOptions, files_below, is_game, with_advice};
use crate::formats::FormatError;
use crate::open::{Cause, Diagnostic, Found};

/// Each opening reads HVSC's documents through, and holds all its files in memory.
const FILES_AT_ONCE: usize = 200;

/// The files of one folder, or those that were named one by one.
pub struct InputFolder {
    /// Its path from the folder that was named.
    pub relative: PathBuf,
    pub files: Vec<PathBuf>,
    /// A folder holds other things beside games, but a file that is named should be one.
    is_named: bool,
}

/// What went wrong on the way, each thing once.
#[derive(Default)]
pub struct InputProblems {
    pub warnings: BTreeSet<String>,
    pub errors: BTreeSet<String>,
    is_profile_used: bool,
    /// What was said of the profile while no lot had used it.
    profile_warnings: Vec<String>,
}

/// Lists all that is in or below the inputs, but for what earlier exports left in `output`.
pub fn input_folders(
    inputs: &[PathBuf],
    output: &Path,
    problems: &mut InputProblems,
) -> Vec<InputFolder> {
    let (folders, files): (Vec<_>, _) = inputs.iter().cloned().partition(|path| path.is_dir());
    let mut input_folders = vec![InputFolder {
        relative: PathBuf::new(),
        files,
        is_named: true,
    }];
    let output = output.canonicalize().ok();
    let is_output =
        |path: &Path| output.is_some() && path.is_dir() && path.canonicalize().ok() == output;
    let is_in_output = |folder: &Path| match (&output, folder.canonicalize()) {
        (Some(output), Ok(real)) => real.starts_with(output),
        _ => false,
    };
    let mut seen = BTreeSet::new();
    for root in &folders {
        let mut by_folder: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
        for file in files_below(root, |path| path == root || !is_output(path)) {
            match file {
                Ok(file) => {
                    let folder = file.parent().unwrap_or(root).to_owned();
                    by_folder.entry(folder).or_default().push(file);
                }
                Err(error) => problems.warnings.extend([format!("skipped: {error}")]),
            }
        }
        if by_folder.is_empty() {
            problems.errors.insert(bare(root));
        }
        // Where an export's own files are all that there is, they are what the user means.
        let mut originals = by_folder.clone();
        for (folder, files) in &mut originals {
            if is_in_output(folder) {
                drop_exported(folder, files);
            }
        }
        if originals.values().flatten().any(|file| is_game(file)) {
            by_folder = originals;
        }
        by_folder.retain(|folder, _| seen.insert(folder.canonicalize().unwrap_or(folder.clone())));
        input_folders.extend(by_folder.into_iter().map(|(folder, files)| InputFolder {
            relative: folder.strip_prefix(root).unwrap_or(Path::new("")).into(),
            files,
            is_named: false,
        }));
    }
    input_folders
}

pub fn bare(folder: &Path) -> String {
    let (path, cause) = (folder.to_owned(), Cause::BareFolder);
    Diagnostic { path, cause }.to_string()
}

impl InputFolder {
    /// Gives each lot of albums, with its errors and its number of files, to `take` until that fails.
    pub fn open<E>(
        &self,
        options: &InputOptions,
        control: &Control,
        problems: &mut InputProblems,
        mut take: impl FnMut(Vec<Album>, &[Diagnostic], usize) -> Result<(), E>,
    ) -> Result<(), E> {
        // No path at all would open the built-in game.
        let open = |files: &[PathBuf]| match files {
            [] => Found::default(),
            _ => files::open(files, options, &control.stage(|_| {})),
        };
        // A game's files may fall into different lots, so they wait to be opened together.
        let mut waiting = BTreeSet::new();
        for lot in self.files.chunks(FILES_AT_ONCE) {
            let (mut files, mut found) = (lot.to_vec(), open(lot));
            if lot.len() < self.files.len() && found.albums.iter().any(Album::is_from_profile) {
                let games = found.albums.iter().filter(|album| album.is_from_profile());
                waiting.extend(games.flat_map(|game| game.files.clone()));
                files.retain(|file| !waiting.contains(file));
                found = open(&files);
            }
            problems.sift(&found, self.is_named);
            take(found.albums, &found.errors, files.len())?;
        }
        let files = Vec::from_iter(waiting);
        let found = open(&files);
        problems.sift(&found, self.is_named);
        take(found.albums, &found.errors, files.len())
    }
}

impl InputProblems {
    fn sift(&mut self, found: &Found, is_named: bool) {
        for error in &found.errors {
            match error.cause {
                ref cause if !is_named && cause.is_other_type() => false,
                Cause::Format(FormatError::Unsupported(_)) if !is_named => {
                    self.warnings.insert(format!("skipped: {error}"))
                }
                _ => self.errors.insert(with_advice(error)),
            };
        }
        // A profile need only fit the files of one lot.
        let says_unused = |warning: &&Diagnostic| matches!(warning.cause, Cause::ProfileUnused(_));
        let unused = found.warnings.iter().find(says_unused);
        self.is_profile_used |= !found.albums.is_empty() && unused.is_none();
        self.profile_warnings.extend(unused.map(with_advice));
        self.warnings.extend(found.warnings.iter().map(with_advice));
        if self.is_profile_used {
            for warning in self.profile_warnings.drain(..) {
                self.warnings.remove(&warning);
            }
        }
    }
}
