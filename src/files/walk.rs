//! Walks folders, for every command and for the browser.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// A folder and all that is `wanted` below it, in order of name, through links.
pub fn walk(
    folder: &Path,
    wanted: impl Fn(&Path) -> bool,
) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> {
    let mut visited = HashSet::new();
    // Links can reach one folder by a number of routes that doubles with each level.
    let mut is_new = move |path: &Path| path.canonicalize().is_ok_and(|real| visited.insert(real));
    WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(move |entry| {
            wanted(entry.path()) && (!entry.file_type().is_dir() || is_new(entry.path()))
        })
}

/// The ordinary files of such a walk. Pipes and devices are left out, since reading one may never end.
pub fn files_below(
    folder: &Path,
    wanted: impl Fn(&Path) -> bool,
) -> impl Iterator<Item = Result<PathBuf, walkdir::Error>> {
    walk(folder, wanted).filter_map(|entry| match entry {
        Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
        Err(error) => Some(Err(error)),
    })
}
