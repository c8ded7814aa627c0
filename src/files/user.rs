//! What the player remembers for its user: favourites, and the last session. Both are playlists.

use std::path::{Path, PathBuf};
use std::{fs, io};

use etcetera::BaseStrategy;

use super::m3u::{M3u, M3uEntry};
use super::write::{lock_folder, replace_durably};

/// Sidetrack's folders among the user's own.
#[derive(Clone, Debug)]
pub struct UserFolders {
    pub config: PathBuf,
    pub data: PathBuf,
    pub cache: PathBuf,
}

/// A file of the user's that cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct UserFileError {
    pub path: PathBuf,
    pub cause: io::Error,
}

impl UserFolders {
    /// Those of the system's conventions, if the user has a home.
    pub fn find() -> Option<Self> {
        let base = etcetera::choose_base_strategy().ok()?;
        Some(Self {
            config: base.config_dir().join("sidetrack"),
            data: base.data_dir().join("sidetrack"),
            cache: base.cache_dir().join("sidetrack"),
        })
    }

    /// Where the saved profiles are kept.
    pub fn profiles(&self) -> PathBuf {
        self.data.join("profiles")
    }

    fn favourites_file(&self) -> PathBuf {
        self.data.join("favourites.m3u8")
    }

    fn session_file(&self) -> PathBuf {
        self.data.join("session.m3u8")
    }

    pub fn favourites(&self) -> Result<Vec<M3uEntry>, UserFileError> {
        Ok(read(&self.favourites_file())?.unwrap_or_default().entries)
    }

    /// Adds or removes one favourite, and gives them all. What another player has added stays.
    pub fn set_favourite(
        &self,
        entry: M3uEntry,
        is_favourite: bool,
    ) -> Result<Vec<M3uEntry>, UserFileError> {
        let id = entry.tune.clone().unwrap_or_default();
        let list = self.change(&self.favourites_file(), |list| {
            list.entries.retain(|known| !known.picks(&entry.paths, &id));
            list.entries.extend(is_favourite.then_some(entry));
        })?;
        Ok(list.entries)
    }

    pub fn session(&self) -> Result<Option<M3u>, UserFileError> {
        read(&self.session_file())
    }

    pub fn save_session(&self, session: M3u) -> Result<(), UserFileError> {
        self.change(&self.session_file(), |list| *list = session)
            .map(drop)
    }

    /// Reads, edits and replaces a list under a lock. One that cannot be read is left alone.
    fn change(&self, path: &Path, edit: impl FnOnce(&mut M3u)) -> Result<M3u, UserFileError> {
        fs::create_dir_all(&self.data).map_err(at(&self.data))?;
        let _lock = lock_folder(&self.data);
        let mut list = read(path)?.unwrap_or_default();
        edit(&mut list);
        let text = list.to_text(None).map_err(at(path))?;
        replace_durably(path, text.as_bytes()).map_err(at(path))?;
        Ok(list)
    }
}

fn read(path: &Path) -> Result<Option<M3u>, UserFileError> {
    match M3u::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(at(path)),
    }
}

fn at(path: &Path) -> impl Fn(io::Error) -> UserFileError {
    move |cause| UserFileError {
        path: path.into(),
        cause,
    }
}
