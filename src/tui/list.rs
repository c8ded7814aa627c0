//! The rows of the tune list, its cursor and how far it has scrolled.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::TuneKey;
use super::library::Library;
use crate::album::Tune;
use crate::text::printable;

/// Rows kept in sight beyond the cursor.
const MARGIN: usize = 2;

/// A tune's name, with a mark if its game never starts it.
pub fn listed_name(tune: &Tune) -> String {
    let mark = if tune.unused { " (unused)" } else { "" };
    format!("{}{mark}", tune.name)
}

/// A heading holds the key of the first tune under it.
#[derive(Clone, Copy, PartialEq)]
pub enum Row {
    Album(TuneKey),
    Part(TuneKey),
    Tune(TuneKey),
    /// The rest of a name that is too long for one row.
    Overflow(TuneKey),
}

#[derive(Default)]
pub struct TuneList {
    rows: Vec<Row>,
    /// Each tune and the index of its row, in order.
    tunes: Vec<(TuneKey, usize)>,
    /// An index into `tunes`.
    cursor: usize,
    top: usize,
    /// Where a click put the cursor. That row must stay under the mouse for a second click.
    clicked: Option<usize>,
}

impl TuneList {
    pub fn new(library: &Library, keys: impl Iterator<Item = TuneKey>, name_width: usize) -> Self {
        let mut list = Self::default();
        for key in keys {
            let previous = list.tunes.last().map(|&(previous, _)| previous);
            let previous = previous.filter(|previous| previous.album == key.album);
            if previous.is_none() && library.albums().len() > 1 {
                list.rows.push(Row::Album(key));
            }
            let part = &library.tune(key).part;
            if !part.name.is_empty() && previous.is_none_or(|key| library.tune(key).part != *part) {
                list.rows.push(Row::Part(key));
            }
            list.tunes.push((key, list.rows.len()));
            list.rows.push(Row::Tune(key));
            if printable(&listed_name(library.tune(key))).width() > name_width {
                list.rows.push(Row::Overflow(key));
            }
        }
        list
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn in_sight(&self, height: usize) -> Range<usize> {
        self.top..self.rows.len().min(self.top + height)
    }

    /// Lines count from the first in sight.
    pub fn tune_on_line(&self, line: usize) -> Option<TuneKey> {
        match *self.rows.get(self.top + line)? {
            Row::Tune(key) | Row::Overflow(key) => Some(key),
            Row::Album(_) | Row::Part(_) => None,
        }
    }

    pub fn count(&self) -> usize {
        self.tunes.len()
    }

    pub fn cursor(&self) -> usize {
        self.cursor
    }

    pub fn selected(&self) -> Option<TuneKey> {
        self.tunes.get(self.cursor).map(|&(key, _)| key)
    }

    pub fn select(&mut self, key: TuneKey) {
        self.cursor = self.index_from(key).min(self.last());
    }

    /// The cursor, and how far the list has scrolled.
    pub fn place(&self) -> (usize, usize) {
        (self.cursor, self.top)
    }

    pub fn restore(&mut self, (cursor, top): (usize, usize)) {
        self.cursor = cursor.min(self.last());
        self.top = top.min(self.rows.len());
    }

    pub fn click(&mut self, key: TuneKey) {
        self.select(key);
        self.clicked = Some(self.cursor);
    }

    pub fn move_by(&mut self, tunes: isize) {
        self.cursor = self.cursor.saturating_add_signed(tunes).min(self.last());
    }

    pub fn before(&self, key: TuneKey) -> Option<TuneKey> {
        let index = self.index_from(key).checked_sub(1)?;
        self.tunes.get(index).map(|&(key, _)| key)
    }

    pub fn after(&self, key: TuneKey) -> impl Iterator<Item = TuneKey> {
        let later = self.tunes.iter().skip(self.index_from(key));
        later
            .map(|&(later, _)| later)
            .filter(move |&later| later != key)
    }

    /// Scrolls no more than it takes to show the cursor and its neighbours.
    pub fn follow_cursor(&mut self, height: usize) {
        let Some(&(_, row)) = self.tunes.get(self.cursor) else {
            return;
        };
        let height = height.max(1);
        self.clicked.take_if(|clicked| *clicked != self.cursor);
        let margin = self.clicked.map_or(MARGIN.min((height - 1) / 2), |_| 0);
        self.top = self
            .top
            .min(row.saturating_sub(margin))
            .max((row + margin + 1).saturating_sub(height))
            .min(self.rows.len().saturating_sub(height));
    }

    fn index_from(&self, key: TuneKey) -> usize {
        self.tunes.partition_point(|&(earlier, _)| earlier < key)
    }

    fn last(&self) -> usize {
        self.tunes.len().saturating_sub(1)
    }
}
