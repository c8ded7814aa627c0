//! The open albums in their order, and what has been measured of their tunes.

use std::collections::{HashMap, HashSet};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Measurement;
use crate::album::{Album, AlbumEdit, GameKey, Kind, Source, Tune};
use crate::analysis::Ending;
use crate::analysis::score::Beat;
use crate::files::m3u::M3uEntry;
use crate::files::queue::OpenQueue;
use crate::machine::Fault;
use crate::player::credits;
use crate::time::{Seconds, Standard};

/// A header calls every subtune music. One that is shorter than this is taken for an effect.
const SHORTEST_MUSIC: Seconds = Seconds(4.0);

/// Names a listed tune for as long as it sounds the same, through searches, edits and moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TuneId(pub u64);

/// A tune with its album. It stays valid when the album is closed.
#[derive(Clone)]
pub struct TuneRef {
    pub key: TuneId,
    pub album: Arc<Album>,
    /// An index into the album's tunes.
    pub index: usize,
    /// Whether the album has only the tunes that a playlist picked.
    pub is_picked: bool,
}

impl Deref for TuneRef {
    type Target = Tune;

    fn deref(&self) -> &Tune {
        &self.album.tunes[self.index]
    }
}

impl TuneRef {
    pub fn shares_album(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.album, &other.album)
    }

    pub fn entry(&self) -> M3uEntry {
        M3uEntry::of_album(&self.album, Some(self))
    }

    pub fn measurement(&self, standard: Standard) -> Measurement {
        Measurement {
            id: self.key,
            album: Arc::downgrade(&self.album),
            index: self.index,
            standard,
        }
    }
}

/// The queue: every open tune, whatever the filter.
#[derive(Default)]
pub struct Library {
    /// Each album's tunes together.
    tunes: Vec<TuneRef>,
    album_count: usize,
    has_notes: bool,
    last_id: u64,
    endings: HashMap<(TuneId, Standard), Result<Ending, Fault>>,
    beats: HashMap<(TuneId, Standard), Option<Beat>>,
    /// The latest beat that was asked for. Earlier ones may have been passed over.
    beat_asked: Option<(TuneId, Standard)>,
    searched: HashSet<PathBuf>,
}

impl Library {
    pub fn tunes(&self) -> &[TuneRef] {
        &self.tunes
    }

    /// The tunes of each album.
    pub fn albums(&self) -> impl Iterator<Item = &[TuneRef]> {
        self.tunes.chunk_by(TuneRef::shares_album)
    }

    pub fn album_count(&self) -> usize {
        self.album_count
    }

    pub fn has_notes(&self) -> bool {
        self.has_notes
    }

    pub fn find(&self, key: TuneId) -> Option<&TuneRef> {
        self.tunes.iter().find(|tune| tune.key == key)
    }

    /// Lists other albums in place of the open ones, and gives the tune to offer first.
    pub fn replace(&mut self, queue: OpenQueue) -> Option<TuneRef> {
        let old = std::mem::take(&mut self.tunes);
        self.searched.clear();
        self.insert(0, queue, &old)
    }

    /// Lists albums before that of a tune, or else after all, and gives the first of their tunes to offer.
    pub fn add(&mut self, queue: OpenQueue, before: Option<TuneId>) -> Option<TuneRef> {
        let later = before.and_then(|key| self.find(key));
        let place =
            later.and_then(|later| self.tunes.iter().position(|tune| tune.shares_album(later)));
        self.insert(place.unwrap_or(self.tunes.len()), queue, &[])
    }

    /// Puts what a search found in a file in place of what was known of it.
    pub fn revise(&mut self, file: &Path, mut albums: Vec<Album>) -> Option<TuneRef> {
        let file = real_path(file);
        let is_its = |tune: &mut TuneRef| tune.album.files == [file.as_path()] && !tune.is_picked;
        let place = self.tunes.iter_mut().position(is_its);
        let old: Vec<_> = self.tunes.extract_if(.., is_its).collect();
        // By itself, the file lacks the parts that its game's other files hold.
        albums.retain(|album| !self.sharers(&file).any(|listed| listed.key == album.key));
        self.searched.insert(file);
        self.insert(place.unwrap_or(self.tunes.len()), albums.into(), &old)
    }

    /// Changes each album of a game, keeping its tunes' ids.
    pub fn edit(&mut self, game: &Option<GameKey>, edit: &AlbumEdit) {
        for tunes in self.tunes.chunk_by_mut(TuneRef::shares_album) {
            if tunes[0].album.key != *game {
                continue;
            }
            let mut album = Album::clone(&tunes[0].album);
            album.edit(edit);
            tunes.sort_by_cached_key(|listed| {
                album.tunes.iter().position(|tune| tune.id == listed.id)
            });
            let album = Arc::new(album);
            for (index, listed) in tunes.iter_mut().enumerate() {
                (listed.album, listed.index) = (Arc::clone(&album), index);
            }
        }
    }

    /// Closes albums, which `is_meant` knows by any of their tunes.
    pub fn remove_albums(&mut self, is_meant: impl Fn(&TuneRef) -> bool) {
        self.tunes.retain(|tune| !is_meant(tune));
        self.take_stock();
    }

    /// A tune that is among the `old` ones, and sounds as it did, keeps its id.
    fn insert(&mut self, place: usize, queue: OpenQueue, old: &[TuneRef]) -> Option<TuneRef> {
        let mut known: HashMap<_, _> = old.iter().map(|tune| (tune.entry(), tune)).collect();
        let (mut new, mut first) = (Vec::new(), None);
        for (number, mut album) in queue.found.albums.into_iter().enumerate() {
            album
                .files
                .iter_mut()
                .for_each(|file| *file = real_path(file));
            let (album, is_picked) = (Arc::new(album), queue.excerpts.contains(&number));
            for (index, tune) in album.tunes.iter().enumerate() {
                let same = known.remove(&M3uEntry::of_album(&album, Some(tune)));
                let key = same
                    .filter(|same| same.recipe == tune.recipe)
                    .map_or_else(|| self.new_id(), |same| same.key);
                new.push(TuneRef {
                    key,
                    album: Arc::clone(&album),
                    index,
                    is_picked,
                });
                if index == album.first && first.is_none() {
                    first = new.last().cloned();
                }
            }
        }
        self.tunes.splice(place..place, new);
        self.take_stock();
        first
    }

    fn new_id(&mut self) -> TuneId {
        self.last_id += 1;
        TuneId(self.last_id)
    }

    fn take_stock(&mut self) {
        self.album_count = self.albums().count();
        let mut notes = self.tunes.iter().map(|tune| &tune.documented);
        self.has_notes = notes
            .any(|notes| !notes.covers.is_empty() || credits::comments(notes).next().is_some());
    }

    /// The albums that come from this file and others.
    fn sharers(&self, file: &Path) -> impl Iterator<Item = &Album> {
        let albums = self.albums().map(|tunes| &*tunes[0].album);
        albums
            .filter(move |album| album.files.len() > 1 && album.files.iter().any(|own| own == file))
    }

    /// Whether the file holds some of a game whose other parts are in other files.
    pub fn is_one_of_several(&self, file: &Path) -> bool {
        self.sharers(&real_path(file)).next().is_some()
    }

    /// The tune's file, if nothing but a header describes it.
    pub fn unsearched_file<'a>(&self, tune: &'a TuneRef) -> Option<&'a PathBuf> {
        let is_bare = tune
            .album
            .tunes
            .iter()
            .all(|tune| tune.source == Source::Header);
        let file = tune.album.files.first();
        file.filter(|file| is_bare && !self.searched.contains(*file))
    }

    /// A tune's kind, as far as its length shows it too.
    pub fn kind(&self, tune: &TuneRef) -> Kind {
        let measured = match self.ending(tune.key, tune.standard) {
            Some(Ok(Ending::Ends { length })) => Some(*length),
            _ => None,
        };
        match tune.documented.length.or(measured) {
            Some(length)
                if tune.source == Source::Header
                    && tune.kind == Kind::Music
                    && length < SHORTEST_MUSIC =>
            {
                Kind::Effect
            }
            _ => tune.kind,
        }
    }

    pub fn ending(&self, key: TuneId, standard: Standard) -> Option<&Result<Ending, Fault>> {
        self.endings.get(&(key, standard))
    }

    pub fn record_ending(
        &mut self,
        key: TuneId,
        standard: Standard,
        ending: Result<Ending, Fault>,
    ) {
        self.endings.insert((key, standard), ending);
    }

    /// The work that would find a length, unless it is known.
    pub fn missing_length(&self, tune: &TuneRef, standard: Standard) -> Option<Measurement> {
        self.ending(tune.key, standard)
            .is_none()
            .then(|| tune.measurement(standard))
    }

    pub fn beat(&self, key: TuneId, standard: Standard) -> Option<Beat> {
        *self.beats.get(&(key, standard))?
    }

    pub fn record_beat(&mut self, key: TuneId, standard: Standard, beat: Option<Beat>) {
        self.beats.insert((key, standard), beat);
    }

    /// The work that would find the next missing beat, once the length is known and unless it is under way.
    pub fn ask_beat(&mut self, tune: &TuneRef, first: Standard) -> Option<(Measurement, Ending)> {
        let mut wanted = [first, first.other()]
            .map(|standard| (tune.key, standard))
            .into_iter();
        let wanted = wanted.find(|wanted| !self.beats.contains_key(wanted))?;
        let ending = *self.endings.get(&wanted)?.as_ref().ok()?;
        (self.beat_asked.replace(wanted) != Some(wanted))
            .then(|| (tune.measurement(wanted.1), ending))
    }
}

/// The path that favourites and sessions keep, which is the same from any working folder.
fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

/// The playlist that gives some tunes again. An album that is all there is one entry.
pub fn entries_of(tunes: &[TuneRef]) -> Vec<M3uEntry> {
    let of_album = |tunes: &[TuneRef]| match &tunes[0] {
        first if !first.is_picked && tunes.len() == first.album.tunes.len() => {
            vec![M3uEntry::of_album(&first.album, None)]
        }
        _ => tunes.iter().map(TuneRef::entry).collect(),
    };
    tunes
        .chunk_by(TuneRef::shares_album)
        .flat_map(of_album)
        .collect()
}
