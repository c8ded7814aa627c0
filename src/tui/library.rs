//! The open albums, and what has been measured of their tunes.

use std::collections::HashMap;
use std::sync::Arc;

use super::Measurement;
use crate::album::{Album, Tune};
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
}

impl Library {
    pub fn new(albums: Vec<Album>) -> Self {
        let mut library = Self::default();
        library.replace(albums);
        library
    }

    pub fn replace(&mut self, albums: Vec<Album>) {
        let mut notes = (albums.iter().flat_map(|album| &album.tunes)).map(|tune| &tune.documented);
        self.has_notes = notes.any(|notes| !notes.covers.is_empty() || !notes.comments.is_empty());
        self.closed = self.albums.len();
        self.albums.extend(albums.into_iter().map(Arc::new));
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
