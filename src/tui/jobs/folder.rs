//! Reading a folder for the browser, and indexing one for a search.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::{JobContext, JobReport, Reporter, reporting};
use crate::control::Control;
use crate::files::hvsc;
use crate::files::index::{FolderIndex, IndexEntry, MOST_PATHS};
use crate::tui::browser::PARENT;

/// A larger folder is listed by its names alone.
const MOST_HEADERS: usize = 2000;

pub fn list(folder: PathBuf) -> JobReport {
    let folder = climbable(folder);
    let entries = entries(&folder);
    JobReport::Listed(folder, entries)
}

/// A path whose parent is the folder above. Links stay, so that the way up is the way down.
fn climbable(folder: PathBuf) -> PathBuf {
    if folder.is_absolute() && folder.components().all(|step| step != Component::ParentDir) {
        return folder;
    }
    Path::new(".")
        .join(&folder)
        .canonicalize()
        .unwrap_or(folder)
}

fn entries(folder: &Path) -> io::Result<Vec<IndexEntry>> {
    let entry = |found: fs::DirEntry| {
        let kind = fs::metadata(found.path()).ok()?;
        IndexEntry::new(found.file_name().into(), kind.is_dir(), kind.is_file())
    };
    let found = fs::read_dir(folder)?.take(MOST_PATHS).flatten();
    let mut entries: Vec<_> = found
        .filter_map(entry)
        .filter(|entry| !IndexEntry::is_hidden(&entry.path))
        .collect();
    if entries.len() <= MOST_HEADERS {
        entries
            .iter_mut()
            .for_each(|entry| entry.read_header(folder, None));
    }
    entries.sort_by_cached_key(|entry| {
        (
            !entry.is_folder,
            entry.path.to_string_lossy().to_lowercase(),
        )
    });
    let parent = folder.parent().map(|_| IndexEntry {
        path: PARENT.into(),
        is_folder: true,
        ..IndexEntry::default()
    });
    Ok(parent.into_iter().chain(entries).collect())
}

pub fn index(
    folder: PathBuf,
    wants_hvsc: bool,
    context: &JobContext,
    control: &Control,
    report: &Reporter,
) {
    let folder = climbable(folder);
    let named = || {
        hvsc::named_root(&context.options)
            .ok()
            .flatten()
            .filter(|_| wants_hvsc)
    };
    let hvsc = hvsc::root_above(&folder).or_else(named);
    let cache = context
        .user
        .as_ref()
        .filter(|_| hvsc.is_some())
        .map(|user| &*user.cache);
    let root = hvsc.unwrap_or(folder);
    report(JobReport::IndexBegun(root.clone()));
    if let Ok(index) = FolderIndex::build(&root, cache, &reporting(control, report)) {
        report(JobReport::Indexed(Arc::new(index)));
    }
}
