//! A searchable index of a folder: each path, with what headers and HVSC's documents say of it.

mod scan;
mod words;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::control::{Cancelled, Control};
use crate::time::Seconds;
use words::WordIndex;

pub use scan::MOST_PATHS;
pub use words::fold;

/// Everything below one folder, ready to be searched.
pub struct FolderIndex {
    pub root: PathBuf,
    pub entries: Vec<IndexEntry>,
    words: WordIndex,
}

/// A file or folder of an index.
#[derive(Clone, Debug, Default)]
pub struct IndexEntry {
    /// From the root.
    pub path: PathBuf,
    pub is_folder: bool,
    /// Only a `.sid` file has one.
    pub header: Option<IndexedHeader>,
    /// Of the default subtune, by HVSC.
    pub length: Option<Seconds>,
    /// From STIL: the subtunes' names and authors, and the works that they cover.
    pub mentions: Vec<String>,
}

/// What is kept of a `.sid` file, so that it is read only once.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct IndexedHeader {
    pub title: String,
    pub author: String,
    pub released: String,
    pub subtunes: u16,
    /// Counted from 1.
    first_subtune: u16,
    /// The key of its song lengths.
    md5: String,
    /// The file's size, and when it was changed, in nanoseconds.
    stamp: (u64, u64),
}

impl FolderIndex {
    /// Indexes a folder as it is now. With a cache, only new and changed files are read.
    pub fn build(root: &Path, cache: Option<&Path>, control: &Control) -> Result<Self, Cancelled> {
        let entries = scan::scan(root, cache, control)?;
        Ok(Self {
            root: root.into(),
            words: WordIndex::of(&entries),
            entries,
        })
    }

    /// The indices of the entries that have every word of the query, the best first.
    pub fn search(&self, query: &str) -> Vec<usize> {
        self.words.search(query)
    }
}
