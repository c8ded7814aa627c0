//! Safe writing: a file appears whole under its name, or not at all.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::ExportError;

/// Where one tune goes in one format.
pub enum Target {
    File(PathBuf),
    Stdout,
}

/// The files that must survive an export, by their real paths.
pub struct Inputs(HashSet<PathBuf>);

impl Inputs {
    pub fn new<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Self {
        let distinct: HashSet<_> = paths.collect();
        let real = distinct.into_iter().flat_map(fs::canonicalize);
        Self(real.collect())
    }

    fn contains(&self, path: &Path) -> bool {
        fs::canonicalize(path).is_ok_and(|real| self.0.contains(&real))
    }
}

impl Target {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Stdout => None,
        }
    }

    /// Refuses a name that is taken, before any work is spent on it.
    pub fn check(&self, inputs: &Inputs, force: bool) -> Result<(), ExportError> {
        let Some(path) = self.path().filter(|path| path.symlink_metadata().is_ok()) else {
            return Ok(());
        };
        if inputs.contains(path) {
            Err(ExportError::IsInput(path.into()))
        } else if path.metadata().is_ok_and(|found| !found.is_file()) {
            Err(ExportError::NotAFile(path.into()))
        } else if force {
            Ok(())
        } else {
            Err(ExportError::Exists(path.into()))
        }
    }

    pub fn open(&self) -> Result<Sink<'_>, ExportError> {
        Ok(match self {
            Self::File(path) => Sink::File {
                draft: draft_beside(path).map_err(|cause| failure(path, cause))?,
                path,
            },
            Self::Stdout => Sink::Stdout,
        })
    }

    /// For a writer that goes back over its bytes. Standard output gets them once they are final.
    pub fn write_seeking(
        &self,
        force: bool,
        write: impl FnOnce(&mut File) -> Result<(), ExportError>,
    ) -> Result<(), ExportError> {
        let mut sink = self.open()?;
        if let Sink::File { draft, .. } = &mut sink {
            write(draft.as_file_mut())?;
        } else {
            let mut spool = tempfile::tempfile().map_err(|cause| self.failure(cause))?;
            write(&mut spool)?;
            spool.rewind().map_err(|cause| self.failure(cause))?;
            let mut out = io::stdout().lock();
            let sent = io::copy(&mut spool, &mut out).and_then(|_| out.flush());
            sent.map_err(ExportError::Stdout)?;
        }
        sink.finish(force)
    }

    /// A failure of the file that [`Self::write_seeking`] lends.
    pub fn failure(&self, cause: io::Error) -> ExportError {
        failure(self.path().unwrap_or(&tempfile::env::temp_dir()), cause)
    }
}

fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder)?;
    // Opened here because the crate's own files are private to their owner.
    tempfile::Builder::new()
        .prefix(".sidetrack-")
        .suffix(".part")
        .make_in(folder, |name| File::create_new(name))
}

/// An output being written, a block at a time. Dropped unfinished, it leaves no file.
pub enum Sink<'a> {
    File {
        draft: NamedTempFile,
        path: &'a Path,
    },
    Stdout,
}

impl Sink<'_> {
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), ExportError> {
        match self {
            Self::File { draft, path } => {
                let written = draft.as_file_mut().write_all(bytes);
                written.map_err(|cause| failure(path, cause))
            }
            Self::Stdout => {
                // Bytes left in the buffer could hold up the exit after Ctrl-C.
                let mut out = io::stdout().lock();
                let written = out.write_all(bytes).and_then(|()| out.flush());
                written.map_err(ExportError::Stdout)
            }
        }
    }

    /// Gives the file its name. Without `force`, one that has taken the name meanwhile stays.
    pub fn finish(self, force: bool) -> Result<(), ExportError> {
        let Self::File { draft, path } = self else {
            return Ok(());
        };
        let moved = if force {
            draft.persist(path)
        } else {
            draft.persist_noclobber(path)
        };
        match moved {
            Ok(_) => Ok(()),
            Err(refusal) if refusal.error.kind() == io::ErrorKind::AlreadyExists => {
                Err(ExportError::Exists(path.into()))
            }
            Err(refusal) => Err(failure(path, refusal.error)),
        }
    }
}

fn failure(path: &Path, cause: io::Error) -> ExportError {
    ExportError::Write {
        path: path.into(),
        cause,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_takes_the_name_during_the_export_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tune.wav");
        let target = Target::File(path.clone());
        let mut sink = target.open().unwrap();
        sink.write(b"ours").unwrap();
        fs::write(&path, "theirs").unwrap();

        assert!(matches!(sink.finish(false), Err(ExportError::Exists(_))));
        assert_eq!(fs::read_to_string(&path).unwrap(), "theirs");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
