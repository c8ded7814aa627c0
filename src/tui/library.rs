//! The open albums, and what has been measured of their tunes.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Measurement, Renaming};
use crate::album::{Album, GameKey, Source, Tune};
use crate::analysis::Ending;
use crate::analysis::score::Beat;
use crate::machine::Fault;
use crate::time::Standard;

/// A tune's place: indices into the albums, and into that album's tunes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TuneKey {
    pub album: usize,
    pub tune: usize,
}

#[derive(Default)]
pub struct Library {
    albums: Vec<Arc<Album>>,
    /// The albums at the front that are no longer open. Work under way may still hold their keys.
    closed: usize,
    has_notes: bool,
    endings: HashMap<(TuneKey, Standard), Result<Ending, Fault>>,
    beats: HashMap<(TuneKey, Standard), Option<Beat>>,
    /// The latest beat that was asked for. Earlier ones may have been passed over.
    asked: Option<(TuneKey, Standard)>,
    searched: HashSet<PathBuf>,
    /// By game and id: the names saved since a search that is running may have read them.
    renamed: HashMap<(Option<GameKey>, String), String>,
}

impl Library {
    pub fn new(albums: Vec<Album>) -> Self {
        let mut library = Self::default();
        library.replace(albums);
        library
    }

    pub fn replace(&mut self, albums: Vec<Album>) {
        self.searched.clear();
        self.renamed.clear();
        self.show(albums.into_iter().map(Arc::new).collect());
    }

    fn show(&mut self, albums: Vec<Arc<Album>>) {
        let mut notes = (albums.iter().flat_map(|album| &album.tunes)).map(|tune| &tune.documented);
        self.has_notes = notes.any(|notes| !notes.covers.is_empty() || !notes.comments.is_empty());
        self.closed = self.albums.len();
        self.albums.extend(albums);
    }

    /// Puts what a search found in a file in place of what was known of it. Every open tune gets
    /// a new key, so that work under way is never taken for another tune's. Returns old to new.
    pub fn revise(&mut self, file: &Path, found: Vec<Album>) -> HashMap<TuneKey, TuneKey> {
        let is_its = |album: &Arc<Album>| album.files.iter().all(|it| it == file);
        let mut albums = self.albums().to_vec();
        let place = albums.iter().position(is_its).unwrap_or(albums.len());
        albums.retain(|album| !is_its(album));
        let is_shared = |album: &Album| {
            (albums.iter()).any(|it| it.key == album.key && it.files.iter().any(|it| it == file))
        };
        let found = found.into_iter().filter(|album| !is_shared(album));
        let found: Vec<_> = found.map(|album| self.with_new_names(album)).collect();
        albums.splice(place..place, found);

        let old: Vec<_> = self.keys().collect();
        self.show(albums);
        self.searched.insert(file.to_owned());
        let identity = |key| {
            (
                &self.album(key).files,
                &self.album(key).key,
                &self.tune(key).id,
            )
        };
        let new: HashMap<_, _> = self.keys().map(|key| (identity(key), key)).collect();
        let moves: HashMap<_, _> = (old.into_iter())
            .filter_map(|key| Some((key, *new.get(&identity(key))?)))
            .filter(|&(old, new)| {
                Arc::ptr_eq(self.album(old), self.album(new))
                    || self.tune(old).recipe == self.tune(new).recipe
            })
            .collect();
        move_keys(&mut self.endings, &moves);
        move_keys(&mut self.beats, &moves);
        moves
    }

    fn with_new_names(&self, mut album: Album) -> Arc<Album> {
        for tune in &mut album.tunes {
            if let Some(name) = self.renamed.get(&(album.key.clone(), tune.id.clone())) {
                tune.name.clone_from(name);
            }
        }
        Arc::new(album)
    }

    pub fn rename(&mut self, Renaming { album, tune, name }: Renaming) {
        let id = album.tunes[tune].id.clone();
        self.renamed.insert((album.key.clone(), id), name);
        for index in 0..self.albums.len() {
            if self.albums[index].key == album.key {
                self.albums[index] = self.with_new_names(Album::clone(&self.albums[index]));
            }
        }
    }

    /// Whether the file holds some of a game whose other parts are in other files.
    pub fn is_one_of_several(&self, file: &Path) -> bool {
        (self.albums().iter().map(|album| &album.files))
            .any(|files| files.iter().any(|it| it == file) && files.iter().any(|it| it != file))
    }

    /// The tune's file, if nothing but a header describes it.
    pub fn unsearched_file(&self, key: TuneKey) -> Option<&PathBuf> {
        let album = self.album(key);
        let is_bare = album.tunes.iter().all(|tune| tune.source == Source::Header);
        (album.files.first()).filter(|file| is_bare && !self.searched.contains(*file))
    }

    pub fn has_notes(&self) -> bool {
        self.has_notes
    }

    /// The tune to offer first.
    pub fn first(&self) -> Option<TuneKey> {
        let album = self.albums().first()?;
        (album.first < album.tunes.len()).then_some(TuneKey {
            album: self.closed,
            tune: album.first,
        })
    }

    pub fn albums(&self) -> &[Arc<Album>] {
        &self.albums[self.closed..]
    }

    /// Keys come only from [`Self::keys`], and albums are never removed.
    pub fn album(&self, key: TuneKey) -> &Arc<Album> {
        &self.albums[key.album]
    }

    pub fn tune(&self, key: TuneKey) -> &Tune {
        &self.album(key).tunes[key.tune]
    }

    pub fn keys(&self) -> impl Iterator<Item = TuneKey> {
        let albums = self.albums.iter().enumerate().skip(self.closed);
        albums.flat_map(|(album, contents)| {
            (0..contents.tunes.len()).map(move |tune| TuneKey { album, tune })
        })
    }

    pub fn ending(&self, key: TuneKey, standard: Standard) -> Option<&Result<Ending, Fault>> {
        self.endings.get(&(key, standard))
    }

    pub fn record(&mut self, key: TuneKey, standard: Standard, ending: Result<Ending, Fault>) {
        self.endings.insert((key, standard), ending);
    }

    pub fn beat(&self, key: TuneKey, standard: Standard) -> Option<Beat> {
        *self.beats.get(&(key, standard))?
    }

    pub fn record_beat(&mut self, key: TuneKey, standard: Standard, beat: Option<Beat>) {
        self.beats.insert((key, standard), beat);
    }

    /// The work that would find a beat, once the length is known and unless it is under way.
    pub fn ask_beat(&mut self, key: TuneKey, standard: Standard) -> Option<(Measurement, Ending)> {
        let ending = *self.ending(key, standard)?.as_ref().ok()?;
        let wanted = (key, standard);
        let is_new =
            !self.beats.contains_key(&wanted) && self.asked.replace(wanted) != Some(wanted);
        is_new.then(|| (self.work(key, standard), ending))
    }

    /// The work that would find a length, unless it is known.
    pub fn measurement(&self, key: TuneKey, standard: Standard) -> Option<Measurement> {
        (self.ending(key, standard).is_none()).then(|| self.work(key, standard))
    }

    fn work(&self, key: TuneKey, standard: Standard) -> Measurement {
        Measurement {
            album: Arc::clone(self.album(key)),
            key,
            standard,
            closed: self.closed,
        }
    }
}

fn move_keys<T>(facts: &mut HashMap<(TuneKey, Standard), T>, moves: &HashMap<TuneKey, TuneKey>) {
    let moved = |((key, standard), fact)| ((*moves.get(&key).unwrap_or(&key), standard), fact);
    *facts = facts.drain().map(moved).collect();
}
