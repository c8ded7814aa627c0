//! Keeps what searches have found in the user's cache, so that a game opens at once the next time.

use std::fs;
use std::path::PathBuf;

use super::user::UserFolders;
use super::{read_limited, replace_durably};
use crate::open::SearchCache;

/// Beyond so many searches, the oldest are forgotten.
const MOST_ENTRIES: usize = 400;

/// A folder with a file for each search. Any of them may be deleted at any time.
#[derive(Debug)]
pub struct CacheFolder(pub PathBuf);

impl CacheFolder {
    /// That of the system's conventions, if the user has a home.
    pub fn of_user() -> Option<Self> {
        Some(Self(UserFolders::find()?.cache.join("searches")))
    }

    fn path(&self, key: &str) -> PathBuf {
        // Two builds of one version may search differently.
        let build = std::env::current_exe()
            .and_then(fs::metadata)
            .map(|file| (file.len(), file.modified().ok()));
        let digest = md5::compute(format!("{key} {:?}", build.ok()));
        self.0.join(format!("{digest:x}.finds"))
    }

    fn forget_oldest(&self) -> Option<()> {
        let paths = fs::read_dir(&self.0)
            .ok()?
            .flatten()
            .map(|entry| entry.path());
        let mut paths: Vec<_> = paths
            .filter(|path| path.extension().is_some_and(|end| end == "finds"))
            .collect();
        let surplus = paths.len().checked_sub(MOST_ENTRIES)?;
        paths.sort_by_cached_key(|path| fs::metadata(path).and_then(|file| file.modified()).ok());
        paths[..surplus].iter().try_for_each(fs::remove_file).ok()
    }
}

impl SearchCache for CacheFolder {
    fn get(&self, key: &str) -> Option<Vec<u8>> {
        read_limited(&self.path(key)).ok()
    }

    /// A cache that cannot be written costs only time.
    fn put(&self, key: &str, bytes: &[u8]) {
        if fs::create_dir_all(&self.0)
            .and_then(|()| replace_durably(&self.path(key), bytes))
            .is_ok()
        {
            self.forget_oldest();
        }
    }
}
