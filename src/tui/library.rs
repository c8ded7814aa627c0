//! The open albums, and what has been measured of their tunes.

use std::collections::HashMap;
use std::sync::Arc;

use super::Measurement;
use crate::album::{Album, Tune};
use crate::analysis::Ending;
use crate::machine::Fault;
use crate::time::Standard;

/// A tune's place: indices into the albums, and into that album's tunes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TuneKey {
    pub album: usize,
    pub tune: usize,
}

pub struct Library {
    albums: Vec<Arc<Album>>,
    endings: HashMap<(TuneKey, Standard), Result<Ending, Fault>>,
}

impl Library {
    pub fn new(albums: Vec<Album>) -> Self {
        Self {
            albums: albums.into_iter().map(Arc::new).collect(),
            endings: HashMap::new(),
        }
    }

    pub fn albums(&self) -> &[Arc<Album>] {
        &self.albums
    }

    /// Keys come only from [`Self::keys`], and albums are never removed.
    pub fn album(&self, key: TuneKey) -> &Arc<Album> {
        &self.albums[key.album]
    }

    pub fn tune(&self, key: TuneKey) -> &Tune {
        &self.album(key).tunes[key.tune]
    }

    pub fn keys(&self) -> impl Iterator<Item = TuneKey> {
        let albums = self.albums.iter().enumerate();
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

    /// The work that would find a length, unless it is known.
    pub fn measurement(&self, key: TuneKey, standard: Standard) -> Option<Measurement> {
        self.ending(key, standard).is_none().then(|| Measurement {
            album: Arc::clone(self.album(key)),
            key,
            standard,
        })
    }
}
