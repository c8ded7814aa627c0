//! Opens what playlists name, in their order.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use super::m3u::{M3u, M3uEntry, is_m3u};
use crate::album::Album;
use crate::open::{Diagnostic, Found};

/// Inputs in the order in which to list them, with each playlist replaced by its entries.
#[derive(Default)]
pub struct Queue {
    pub entries: Vec<M3uEntry>,
    /// The playlists that cannot be read.
    errors: Vec<Diagnostic>,
    /// Whether the albums follow the entries one by one, as those of a playlist do.
    is_ordered: bool,
}

/// The albums of a [`Queue`].
#[derive(Default)]
pub struct OpenQueue {
    pub found: Found,
    /// The indices of the albums that have only the tunes that were picked.
    pub excerpts: HashSet<usize>,
}

impl Queue {
    /// Reads any playlists among the paths. No path at all stands for the built-in game.
    pub fn of_paths(paths: &[PathBuf]) -> Self {
        let mut queue = Self::default();
        for path in paths {
            if !is_m3u(path) {
                queue.entries.push(M3uEntry::of_path(path.clone()));
                continue;
            }
            queue.is_ordered = true;
            match M3u::read(path) {
                Ok(list) if !list.entries.is_empty() => queue.entries.extend(list.entries),
                Ok(_) => queue
                    .errors
                    .push(failure(path, "the playlist is empty".into())),
                Err(error) => queue.errors.push(failure(path, error.to_string())),
            }
        }
        queue
    }

    pub fn of_entries(entries: Vec<M3uEntry>) -> Self {
        Self {
            entries,
            errors: Vec::new(),
            is_ordered: true,
        }
    }

    pub fn picks_tunes(&self) -> bool {
        self.entries.iter().any(|entry| entry.tune.is_some())
    }

    /// Each file and folder once.
    pub fn paths(&self) -> Vec<PathBuf> {
        let mut seen = HashSet::new();
        let paths = self.entries.iter().flat_map(|entry| &entry.paths);
        paths.filter(|path| seen.insert(*path)).cloned().collect()
    }

    /// Has `open` open all the paths together, and arranges the albums.
    pub fn open(self, open: impl Fn(&[PathBuf]) -> Found) -> OpenQueue {
        let paths = self.paths();
        let mut queue = OpenQueue::default();
        if !self.is_ordered || !paths.is_empty() {
            queue.found = open(&paths);
        }
        if self.is_ordered {
            queue.arrange(&self.entries);
        }
        queue.found.errors.splice(..0, self.errors);
        queue
    }
}

impl OpenQueue {
    /// Picks that follow one another in an album make one excerpt of it.
    fn arrange(&mut self, entries: &[M3uEntry]) {
        let opened = std::mem::take(&mut self.found.albums);
        let mut by_path: HashMap<&Path, Vec<usize>> = HashMap::new();
        for (index, album) in opened.iter().enumerate() {
            for path in album.files.iter().flat_map(|file| file.ancestors()) {
                by_path.entry(path).or_default().push(index);
            }
        }
        let (mut listed_whole, mut growing) = (HashSet::new(), None);
        let albums = &mut self.found.albums;
        for entry in entries {
            let path = entry.paths.first().map_or(Path::new(""), PathBuf::as_path);
            let candidates = by_path.get(path).map_or(&[][..], Vec::as_slice);
            let Some(id) = &entry.tune else {
                let new = candidates
                    .iter()
                    .filter(|&&index| listed_whole.insert(index));
                albums.extend(new.map(|&index| opened[index].clone()));
                growing = None;
                continue;
            };
            let picked = candidates.iter().find_map(|&index| {
                let mut tunes = opened[index].tunes.iter();
                Some((index, tunes.find(|tune| tune.id.eq_ignore_ascii_case(id))?))
            });
            match (picked, albums.last_mut()) {
                (Some((index, tune)), Some(last)) if growing == Some(index) => {
                    last.tunes.push(tune.clone())
                }
                (Some((index, tune)), _) => {
                    growing = Some(index);
                    self.excerpts.insert(albums.len());
                    albums.push(Album {
                        tunes: vec![tune.clone()],
                        first: 0,
                        ..opened[index].clone()
                    });
                }
                // Why the file did not open has been said.
                (None, _) if candidates.is_empty() => {}
                (None, _) => {
                    self.found
                        .errors
                        .push(failure(path, format!("it has no tune {id}")));
                }
            }
        }
    }
}

fn failure(path: &Path, cause: String) -> Diagnostic {
    Diagnostic::new(path, io::Error::other(cause))
}

impl From<Vec<Album>> for OpenQueue {
    fn from(albums: Vec<Album>) -> Self {
        let found = Found {
            albums,
            ..Found::default()
        };
        Self {
            found,
            excerpts: HashSet::new(),
        }
    }
}
