//! The rows of the tune list, its cursor and how far it has scrolled.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::library::{TuneId, TuneRef};
use crate::album::Tune;
use crate::text::printable;

/// Rows kept in sight beyond the cursor.
const MARGIN: usize = 2;

/// A tune's name, with any marks after it.
pub fn listed_name(tune: &Tune) -> String {
    match Vec::from_iter(tune.remarks()).join(", ") {
        marks if marks.is_empty() => tune.name.clone(),
        marks => format!("{} ({marks})", tune.name),
    }
}

/// A row of the list, with the index of its tune, or of the first tune under it.
#[derive(Clone, Copy, PartialEq)]
pub enum ListRow {
    Album(usize),
    Part(usize),
    Tune(usize),
    /// The rest of a name that is too long for one row.
    Overflow(usize),
}

/// The tunes that pass the filter, laid out in rows.
#[derive(Default)]
pub struct TuneList {
    tunes: Vec<TuneRef>,
    rows: Vec<ListRow>,
    /// For each tune, the index of its row.
    tune_rows: Vec<usize>,
    /// An index into `tunes`.
    cursor: usize,
    top: usize,
    /// Where a click put the cursor. That row must stay under the mouse for a second click.
    clicked: Option<usize>,
}

impl TuneList {
    /// Shows other tunes. The cursor stays with its tune if that is among them, and else near its place.
    pub fn show(&mut self, tunes: Vec<TuneRef>, heads_albums: bool, name_width: usize) {
        let selected = self.selected().map(|tune| tune.key);
        (self.rows, self.tune_rows) = (Vec::new(), Vec::new());
        for (index, tune) in tunes.iter().enumerate() {
            let previous = tunes[..index]
                .last()
                .filter(|previous| previous.shares_album(tune));
            // A file of one tune is its own heading.
            let is_single = tune.album.tunes.len() == 1 && tune.name == tune.album.title;
            let follows_heading =
                index > 0 && tunes[index - 1].name != tunes[index - 1].album.title;
            if previous.is_none() && heads_albums && (!is_single || follows_heading) {
                self.rows.push(ListRow::Album(index));
            }
            if !tune.part.name.is_empty()
                && previous.is_none_or(|previous| previous.part != tune.part)
            {
                self.rows.push(ListRow::Part(index));
            }
            self.tune_rows.push(self.rows.len());
            self.rows.push(ListRow::Tune(index));
            if printable(&listed_name(tune)).width() > name_width {
                self.rows.push(ListRow::Overflow(index));
            }
        }
        self.tunes = tunes;
        self.set_cursor(
            selected
                .and_then(|key| self.position(key))
                .unwrap_or(self.cursor),
        );
        self.top = self.top.min(self.rows.len());
    }

    pub fn tunes(&self) -> &[TuneRef] {
        &self.tunes
    }

    pub fn rows(&self) -> &[ListRow] {
        &self.rows
    }

    pub fn rows_in_sight(&self, height: usize) -> Range<usize> {
        self.top..self.rows.len().min(self.top + height)
    }

    /// The index of the first tune in sight.
    pub fn first_in_sight(&self) -> usize {
        self.tune_rows.partition_point(|&row| row < self.top)
    }

    pub fn cursor(&self) -> usize {
        self.cursor
    }

    pub fn selected(&self) -> Option<&TuneRef> {
        self.tunes.get(self.cursor)
    }

    pub fn position(&self, key: TuneId) -> Option<usize> {
        self.tunes.iter().position(|tune| tune.key == key)
    }

    /// Moves the cursor to a tune, if it is listed.
    pub fn select(&mut self, key: TuneId) {
        self.cursor = self.position(key).unwrap_or(self.cursor);
    }

    pub fn set_cursor(&mut self, index: usize) {
        self.cursor = index.min(self.tunes.len().saturating_sub(1));
    }

    /// Selects the tune on a line, counted from the first in sight. Says whether it was selected already.
    pub fn click(&mut self, line: usize) -> Option<bool> {
        let (ListRow::Tune(index) | ListRow::Overflow(index)) = *self.rows.get(self.top + line)?
        else {
            return None;
        };
        self.clicked = Some(index);
        Some(std::mem::replace(&mut self.cursor, index) == index)
    }

    /// The first tune of the part or album after the cursor's, or of the one before it.
    pub fn neighbouring_part(&self, is_later: bool) -> Option<usize> {
        let is_start = |index: &usize| match &self.tunes[..=*index] {
            [.., previous, tune] => !previous.shares_album(tune) || previous.part != tune.part,
            _ => true,
        };
        let mut later = self.cursor + 1..self.tunes.len();
        let earlier = (0..self.tunes.len().min(self.cursor + 1)).rev();
        if is_later {
            later.find(is_start)
        } else {
            earlier.filter(is_start).nth(1)
        }
    }

    /// Scrolls no more than it takes to show the cursor and its neighbours.
    pub fn follow_cursor(&mut self, height: usize) {
        let Some(&row) = self.tune_rows.get(self.cursor) else {
            return;
        };
        self.clicked.take_if(|clicked| *clicked != self.cursor);
        let margin = self.clicked.map_or(MARGIN, |_| 0);
        self.top =
            scrolled_to(row, self.top, height, margin).min(self.rows.len().saturating_sub(height));
    }
}

/// The top row nearest to `top` that shows `row`, with `margin` rows beyond it if there is room.
pub fn scrolled_to(row: usize, top: usize, height: usize, margin: usize) -> usize {
    let height = height.max(1);
    let margin = margin.min((height - 1) / 2);
    top.min(row.saturating_sub(margin))
        .max((row + margin + 1).saturating_sub(height))
}
