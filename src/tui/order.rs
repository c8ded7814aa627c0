//! Which tune plays after which.

use std::collections::HashSet;

use super::library::{Library, TuneId, TuneRef};
use super::list::TuneList;
use crate::album::{Kind, Source};

/// The listener's choices of what plays next, and what shuffling has played.
#[derive(Default)]
pub struct PlayOrder {
    /// Whether a tune starts again when it ends.
    pub repeats: bool,
    /// Whether tunes play as the cursor reaches them.
    pub follows_cursor: bool,
    pub shuffles: bool,
    /// Whether a collection plays every subtune of a `.sid` file, and not only its main one.
    pub plays_subtunes: bool,
    /// What has played in this round of shuffling, the latest last.
    played: Vec<TuneId>,
    random: fastrand::Rng,
}

impl PlayOrder {
    pub fn note_playing(&mut self, key: TuneId) {
        self.played.retain(|&played| played != key);
        self.played.push(key);
    }

    /// Turns shuffling on or off. It starts a new round, from the tune that is playing.
    pub fn toggle_shuffle(&mut self) {
        self.shuffles = !self.shuffles;
        self.played.drain(..self.played.len().saturating_sub(1));
    }

    /// Whether a tune is played without being asked for.
    pub fn includes(&self, tune: &TuneRef, library: &Library) -> bool {
        let is_main = tune.index == tune.album.first;
        let is_in_collection = library.album_count() > 1 && tune.source == Source::Header;
        let is_music = library.kind(tune) != Kind::Effect;
        let is_due = is_music && (is_main || self.plays_subtunes || !is_in_collection);
        !tune.hidden && (tune.is_picked || is_due)
    }

    /// The tune that follows one that has ended.
    pub fn after(
        &mut self,
        ended: &TuneRef,
        list: &TuneList,
        library: &Library,
    ) -> Option<TuneRef> {
        if self.shuffles {
            return self.draw(list, library);
        }
        let later = later_than(ended, list, library);
        later
            .iter()
            .find(|tune| self.includes(tune, library))
            .cloned()
    }

    /// The tune that the listener skips to. Out of shuffle, that is the next row, whatever it is.
    pub fn next(&mut self, from: &TuneRef, list: &TuneList, library: &Library) -> Option<TuneRef> {
        if !self.shuffles {
            return later_than(from, list, library).first().cloned();
        }
        self.draw(list, library).or_else(|| {
            self.played = vec![from.key];
            self.draw(list, library)
        })
    }

    pub fn previous(
        &mut self,
        from: &TuneRef,
        list: &TuneList,
        library: &Library,
    ) -> Option<TuneRef> {
        if self.shuffles && self.played.len() > 1 {
            self.played.pop();
            return library.find(*self.played.last()?).cloned();
        }
        let earlier = list.tunes().len() - later_than(from, list, library).len();
        list.tunes()[..earlier]
            .iter()
            .rfind(|tune| tune.key != from.key)
            .cloned()
    }

    /// One of the listed tunes that has not played in this round.
    fn draw(&mut self, list: &TuneList, library: &Library) -> Option<TuneRef> {
        let played: HashSet<_> = self.played.iter().collect();
        let is_left = |tune: &&TuneRef| !played.contains(&tune.key) && self.includes(tune, library);
        let left: Vec<_> = list.tunes().iter().filter(is_left).collect();
        self.random.choice(left).cloned()
    }
}

/// The listed tunes that come after one, which the filter may have left out. After a closed one, all.
fn later_than<'a>(tune: &TuneRef, list: &'a TuneList, library: &Library) -> &'a [TuneRef] {
    let mut later = list.tunes();
    for passed in library.tunes() {
        if later.first().is_some_and(|first| first.key == passed.key) {
            later = &later[1..];
        }
        if passed.key == tune.key {
            return later;
        }
    }
    list.tunes()
}
