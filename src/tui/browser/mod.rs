//! The file browser: one folder at a time, or the paths below it that match a search.

mod input;
mod reader;
mod search;

use crate::files::InputOptions;
use std::collections::BTreeSet;
use std::path::PathBuf;

pub use input::{Outcome, handle, hints, show};
pub use reader::{Entry, Reader, Report, Task, Ticket};
use search::Search;

use super::Quest;

pub struct Browsing {
    /// How the files that are picked get opened.
    pub options: InputOptions,
    /// A folder to show at the start.
    pub folder: Option<PathBuf>,
    /// Inputs to open once the screen is up.
    pub quest: Option<Quest>,
}

#[derive(Default)]
pub struct Browser {
    pub visible: bool,
    /// `None` until a folder has been read.
    pub folder: Option<PathBuf>,
    entries: Vec<Entry>,
    pub search: Option<Search>,
    pub marked: BTreeSet<PathBuf>,
    pub cursor: usize,
    pub top: usize,
    /// The latest listing or opening that was asked for. Answers to earlier ones are dropped.
    awaited: Option<Ticket>,
    tickets: u64,
}

impl Browser {
    pub fn count(&self) -> usize {
        (self.search.as_ref()).map_or(self.entries.len(), Search::count)
    }

    pub fn row(&self, index: usize) -> Option<&Entry> {
        match &self.search {
            Some(search) => search.hit(index),
            None => self.entries.get(index),
        }
    }

    pub fn is_waiting(&self) -> bool {
        self.awaited.is_some()
    }

    fn selected(&self) -> Option<&Entry> {
        self.row(self.cursor)
    }

    fn move_by(&mut self, rows: isize) {
        let last = self.count().saturating_sub(1);
        self.cursor = self.cursor.saturating_add_signed(rows).min(last);
    }

    /// Scrolls no more than it takes to show the cursor.
    pub fn follow_cursor(&mut self, height: usize) {
        let height = height.max(1);
        self.top = (self.top.min(self.cursor))
            .max((self.cursor + 1).saturating_sub(height))
            .min(self.count().saturating_sub(height));
    }

    fn ticket(&mut self) -> Ticket {
        self.tickets += 1;
        Ticket(self.tickets)
    }

    fn list(&mut self, folder: PathBuf) -> Task {
        let ticket = self.ticket();
        self.awaited = Some(ticket);
        Task::List(ticket, folder)
    }

    fn open(&mut self, files: Vec<PathBuf>) -> Task {
        let ticket = self.ticket();
        self.awaited = Some(ticket);
        Task::Open(ticket, files)
    }

    /// On the way up, the cursor lands on the folder that was left.
    fn enter(&mut self, folder: PathBuf, entries: Vec<Entry>) {
        let left = self.folder.replace(folder);
        let is_left = |entry: &Entry| Some(&entry.path) == left.as_ref();
        let first = || {
            entries
                .iter()
                .position(|entry| entry.name != reader::PARENT)
        };
        let back =
            (entries.iter()).position(|entry| entry.name != reader::PARENT && is_left(entry));
        self.cursor = back.or_else(first).unwrap_or(0);
        self.top = 0;
        self.entries = entries;
        self.search = None;
    }

    fn toggle_mark(&mut self) {
        let file = self.selected().filter(|entry| !entry.is_folder);
        if let Some(path) = file.map(|entry| entry.path.clone())
            && !self.marked.remove(&path)
        {
            self.marked.insert(path);
        }
        self.move_by(1);
    }

    fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let rows = (0..self.count()).filter_map(|index| self.row(index));
        let files = rows.filter(|entry| !entry.is_folder);
        files.map(|entry| &entry.path)
    }
}
