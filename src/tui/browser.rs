//! The file browser: one folder at a time, or the results of a search.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::editor::LineEditor;
use super::jobs::{JobId, RunningJob};
use super::list::scrolled_to;
use crate::files::index::{FolderIndex, IndexEntry};

/// The name of the row that leads up.
pub const PARENT: &str = "..";

/// The state of the file browser, which lasts while it is closed.
#[derive(Default)]
pub struct Browser {
    pub is_visible: bool,
    /// The folder to show first, if not the one beside the open file.
    pub home: Option<PathBuf>,
    /// `None` until a folder has been read.
    pub folder: Option<PathBuf>,
    entries: Vec<IndexEntry>,
    pub search: Option<BrowserSearch>,
    /// The latest index, which a new search uses while it is brought up to date.
    index: Option<Arc<FolderIndex>>,
    pub marked: BTreeSet<PathBuf>,
    pub cursor: usize,
    pub top: usize,
    /// The latest listing that was asked for. Answers to earlier ones are dropped.
    pub awaited: Option<JobId>,
}

/// A query, and what the index has for it.
pub struct BrowserSearch {
    pub editor: LineEditor,
    /// The building of the index, until it is done.
    pub indexing: Option<RunningJob>,
    pub index: Option<Arc<FolderIndex>>,
    /// Whether it was begun from the list of tunes, to which it then goes back.
    pub is_from_list: bool,
    /// Indices into the index's entries, the best first.
    hits: Vec<usize>,
}

impl Browser {
    pub fn count(&self) -> usize {
        self.search
            .as_ref()
            .map_or(self.entries.len(), |search| search.hits.len())
    }

    pub fn row(&self, row: usize) -> Option<&IndexEntry> {
        match &self.search {
            Some(search) => search.index.as_ref()?.entries.get(*search.hits.get(row)?),
            None => self.entries.get(row),
        }
    }

    /// The whole path of a row.
    pub fn path(&self, row: usize) -> Option<PathBuf> {
        let entry = self.row(row)?;
        match &self.search {
            Some(search) => Some(search.index.as_ref()?.root.join(&entry.path)),
            None if entry.path.as_os_str() == PARENT => {
                Some(self.folder.as_ref()?.parent()?.into())
            }
            None => Some(self.folder.as_ref()?.join(&entry.path)),
        }
    }

    /// The paths of the rows that are not folders.
    pub fn files(&self) -> Vec<PathBuf> {
        let is_file = |&row: &usize| self.row(row).is_some_and(|entry| !entry.is_folder);
        (0..self.count())
            .filter(is_file)
            .filter_map(|row| self.path(row))
            .collect()
    }

    /// The marked paths, or else the cursor's. The marks are used up.
    pub fn take_choice(&mut self) -> Vec<PathBuf> {
        match std::mem::take(&mut self.marked) {
            marked if marked.is_empty() => Vec::from_iter(self.path(self.cursor)),
            marked => Vec::from_iter(marked),
        }
    }

    pub fn move_by(&mut self, rows: isize) {
        self.cursor = self
            .cursor
            .saturating_add_signed(rows)
            .min(self.count().saturating_sub(1));
    }

    pub fn follow_cursor(&mut self, height: usize) {
        self.top =
            scrolled_to(self.cursor, self.top, height, 0).min(self.count().saturating_sub(height));
    }

    pub fn is_on_parent(&self) -> bool {
        self.row(self.cursor)
            .is_some_and(|entry| entry.path.as_os_str() == PARENT)
    }

    pub fn toggle_mark(&mut self) {
        if let Some(path) = self.path(self.cursor).filter(|_| !self.is_on_parent())
            && !self.marked.remove(&path)
        {
            self.marked.insert(path);
        }
        self.move_by(1);
    }

    /// Shows a folder's entries. On the way up, the cursor lands on the folder that was left.
    pub fn enter(&mut self, folder: PathBuf, entries: Vec<IndexEntry>) {
        let back = entries
            .iter()
            .position(|entry| Some(folder.join(&entry.path)) == self.folder);
        let first = entries
            .iter()
            .position(|entry| entry.path.as_os_str() != PARENT);
        (self.cursor, self.top) = (back.or(first).unwrap_or(0), 0);
        (self.folder, self.entries, self.search) = (Some(folder), entries, None);
    }

    pub fn begin_search(&mut self, indexing: RunningJob) {
        self.search = Some(BrowserSearch {
            editor: LineEditor::default(),
            indexing: Some(indexing),
            index: None,
            is_from_list: !self.is_visible,
            hits: Vec::new(),
        });
        (self.is_visible, self.cursor, self.awaited) = (true, 0, None);
    }

    /// Searches the earlier index for the time being, if it is of this root.
    pub fn reuse_index(&mut self, root: &PathBuf) {
        if let Some(index) = self.index.clone().filter(|index| index.root == *root) {
            self.use_index(index);
        }
    }

    /// Searches another index, with the cursor on the same file.
    pub fn use_index(&mut self, index: Arc<FolderIndex>) {
        let selected = self.row(self.cursor).map(|entry| entry.path.clone());
        self.index = Some(index);
        if let Some(search) = &mut self.search {
            search.index.clone_from(&self.index);
        }
        self.run_search();
        let is_selected =
            |&row: &usize| self.row(row).map(|entry| &entry.path) == selected.as_ref();
        self.cursor = (0..self.count()).find(is_selected).unwrap_or(0);
    }

    pub fn run_search(&mut self) {
        if let Some(BrowserSearch {
            editor,
            index: Some(index),
            hits,
            ..
        }) = &mut self.search
        {
            *hits = index.search(&editor.text());
        }
        self.cursor = 0;
    }
}
