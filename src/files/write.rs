//! Safe writing: a file appears whole under its name, or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tempfile::NamedTempFile;

const PREFIX: &str = ".sidetrack-";
const SUFFIX: &str = ".part";

/// A file being written under a hidden name beside its own. Dropped unfinished, it is removed.
pub struct PendingFile {
    file: NamedTempFile,
    path: PathBuf,
}

impl PendingFile {
    /// Starts the file for `path`, and makes any missing folder.
    pub fn new(path: &Path) -> io::Result<Self> {
        let folder = path.parent().unwrap_or(Path::new(""));
        fs::create_dir_all(folder)?;
        remove_abandoned(folder);
        let mut builder = tempfile::Builder::new();
        let file = builder.prefix(PREFIX).suffix(SUFFIX);
        Ok(Self {
            file: file.make_in(folder, create_locked)?,
            path: path.into(),
        })
    }

    pub fn file(&mut self) -> &mut File {
        self.file.as_file_mut()
    }

    /// Gives the file its name, with the permissions of the one that it replaces.
    pub fn replace(self) -> io::Result<()> {
        if let Ok(old) = self.path.metadata() {
            // Some file systems have no permissions to set.
            self.file.as_file().set_permissions(old.permissions()).ok();
        }
        self.file.persist(&self.path)?;
        Ok(())
    }

    /// Gives the file its name, or fails with [`ErrorKind::AlreadyExists`].
    pub fn create(self) -> io::Result<()> {
        let Err(refusal) = self.file.persist_noclobber(&self.path) else {
            return Ok(());
        };
        if self.path.symlink_metadata().is_ok() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        // Network shares and memory cards may have neither an exclusive rename nor hard links.
        refusal.file.persist(&self.path)?;
        Ok(())
    }
}

/// Writes a small file that the user cannot make again. It is on the disk before it replaces the
/// old one, and a link to the old one stays a link.
pub fn replace_durably(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = PendingFile::new(&path.canonicalize().unwrap_or_else(|_| path.into()))?;
    io::Write::write_all(draft.file(), bytes)?;
    draft.file().sync_all()?;
    draft.replace()
}

/// Keeps other processes out of a folder's files until it is dropped, where folders can be locked.
pub fn lock_folder(folder: &Path) -> Option<File> {
    let folder = File::open(folder).ok()?;
    folder.lock().ok().map(|()| folder)
}

/// Creates a draft, with the umask's permissions. Its lock shows that its writer is alive.
fn create_locked(path: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !path.exists() {
        // Another process has just taken it for abandoned. This error asks for a new name.
        return Err(ErrorKind::AlreadyExists.into());
    }
    Ok(file)
}

/// Removes the drafts that killed processes have left, the first time that a folder is written to.
fn remove_abandoned(folder: &Path) {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    let mut swept = SWEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if !swept.insert(folder.into()) {
        return;
    }
    let entries = fs::read_dir(Path::new(".").join(folder));
    for entry in entries.into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        if name.starts_with(PREFIX)
            && name.ends_with(SUFFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::open(entry.path())
            && file.try_lock().is_ok()
        {
            fs::remove_file(entry.path()).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_file_that_takes_the_name_meanwhile_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tune.wav");
        let mut draft = PendingFile::new(&path).unwrap();
        draft.file().write_all(b"ours").unwrap();
        fs::write(&path, "theirs").unwrap();

        assert_eq!(draft.create().unwrap_err().kind(), ErrorKind::AlreadyExists);
        assert_eq!(fs::read_to_string(&path).unwrap(), "theirs");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
