//! A user's changes to an album.

use super::{Album, Kind};
use crate::time::Standard;

/// One change. Making it twice is the same as making it once. Tunes are named by their ids.
#[derive(Clone, Debug, PartialEq)]
pub enum AlbumEdit {
    Name {
        id: String,
        name: String,
    },
    Kind {
        id: String,
        kind: Kind,
    },
    Hidden {
        id: String,
        is_hidden: bool,
    },
    /// These tunes, in this order, take the places that they hold in their parts.
    Order(Vec<String>),
    Title(String),
    Author(String),
    /// The standard that the tunes were written for.
    Clock(Standard),
}

impl Album {
    /// Makes a change. A hidden tune stays among the others, for the caller to list or to drop.
    pub fn edit(&mut self, edit: &AlbumEdit) {
        for tune in &mut self.tunes {
            match edit {
                AlbumEdit::Name { id, name } if *id == tune.id => tune.name.clone_from(name),
                AlbumEdit::Kind { id, kind } if *id == tune.id => tune.kind = *kind,
                AlbumEdit::Hidden { id, is_hidden } if *id == tune.id => tune.hidden = *is_hidden,
                AlbumEdit::Author(author) => tune.author.clone_from(author),
                AlbumEdit::Clock(standard) => {
                    // A listed length holds only for the standard that it was listed with.
                    tune.documented
                        .length
                        .take_if(|_| tune.standard != *standard);
                    (tune.standard, tune.clock_assumed) = (*standard, false);
                }
                _ => {}
            }
        }
        match edit {
            AlbumEdit::Title(title) => self.title.clone_from(title),
            AlbumEdit::Hidden { .. } => self.renumber(),
            AlbumEdit::Order(ids) => self.rearrange(|album| album.sort_by_ids(ids)),
            _ => {}
        }
    }

    /// Takes out the tunes that the user has hidden.
    pub fn drop_hidden(&mut self) {
        if self.tunes.iter().any(|tune| tune.hidden) {
            self.rearrange(|album| album.tunes.retain(|tune| !tune.hidden));
        }
    }

    /// Moves or drops tunes, and keeps the one to offer first if it is still there.
    fn rearrange(&mut self, change: impl FnOnce(&mut Self)) {
        let first = self.tunes.get(self.first).map(|tune| tune.id.clone());
        change(self);
        self.first = self
            .tunes
            .iter()
            .position(|tune| Some(&tune.id) == first.as_ref())
            .unwrap_or(0);
        self.renumber();
    }

    fn sort_by_ids(&mut self, ids: &[String]) {
        for part in self.tunes.chunk_by_mut(|one, other| one.part == other.part) {
            let rank = |place: usize| ids.iter().position(|id| *id == part[place].id);
            let places: Vec<_> = (0..part.len())
                .filter(|&place| rank(place).is_some())
                .collect();
            let mut sorted = places.clone();
            sorted.sort_by_cached_key(|&place| rank(place));
            let tunes: Vec<_> = sorted
                .into_iter()
                .map(|place| part[place].clone())
                .collect();
            for (place, tune) in places.into_iter().zip(tunes) {
                part[place] = tune;
            }
        }
    }
}
