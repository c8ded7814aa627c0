//! Narrows the paths below a folder to those that hold every typed word, while they come in.

use std::sync::Arc;

use super::{Entry, Ticket};

pub struct Search {
    pub(super) ticket: Ticket,
    /// The walk that feeds this search stops once it is dropped.
    pub(super) alive: Arc<()>,
    pub query: String,
    pub complete: bool,
    /// Each with its name in lower case.
    index: Vec<(Entry, String)>,
    /// Places in the index.
    hits: Vec<usize>,
}

impl Search {
    pub fn new(ticket: Ticket) -> Self {
        Self {
            ticket,
            alive: Arc::default(),
            query: String::new(),
            complete: false,
            index: Vec::new(),
            hits: Vec::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.hits.len()
    }

    pub fn total(&self) -> usize {
        self.index.len()
    }

    pub fn hit(&self, index: usize) -> Option<&Entry> {
        Some(&self.index.get(*self.hits.get(index)?)?.0)
    }

    pub fn extend(&mut self, entries: Vec<Entry>) {
        let known = self.index.len();
        self.index.extend(entries.into_iter().map(|entry| {
            let folded = entry.name.to_lowercase();
            (entry, folded)
        }));
        self.match_from(known);
    }

    pub fn edit(&mut self, change: impl FnOnce(&mut String)) {
        change(&mut self.query);
        self.hits.clear();
        self.match_from(0);
    }

    fn match_from(&mut self, first: usize) {
        let query = self.query.to_lowercase();
        let words: Vec<_> = query.split_whitespace().collect();
        let matches = |&place: &usize| words.iter().all(|word| self.index[place].1.contains(word));
        self.hits.extend((first..self.index.len()).filter(matches));
    }
}
