//! Where an output goes, and which files it may not replace.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::write::PendingFile;
use crate::text::printable;

/// Why an output was not written.
#[derive(Clone, Debug, thiserror::Error)]
pub enum WriteError {
    #[error("{} exists already", shown(.0))]
    Exists(PathBuf),
    #[error("{} is an input, and inputs are never overwritten", shown(.0))]
    IsInput(PathBuf),
    #[error("{} exists and is not an ordinary file", shown(.0))]
    NotAFile(PathBuf),
    #[error("cannot write {}: {cause}", shown(.path))]
    File {
        path: PathBuf,
        cause: Arc<io::Error>,
    },
    #[error("cannot write to standard output: {0}")]
    Stdout(Arc<io::Error>),
}

/// A path as a message shows it.
pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// Where one file's bytes go.
#[derive(Clone)]
pub enum Target {
    File(PathBuf),
    Stdout,
}

/// The files that must survive an export, by their real paths.
#[derive(Clone, Debug, Default)]
pub struct ProtectedFiles {
    /// Named by the user, or known to have been opened.
    named: HashSet<PathBuf>,
    /// Found in a folder. Only the games among them are inputs.
    found: Arc<HashSet<PathBuf>>,
}

impl ProtectedFiles {
    pub fn new<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Self {
        Self::default().with_named(paths)
    }

    #[must_use]
    pub fn with_named<'a>(mut self, paths: impl Iterator<Item = &'a PathBuf>) -> Self {
        self.named.extend(real_paths(paths));
        self
    }

    #[must_use]
    pub fn with_found<'a>(mut self, paths: impl Iterator<Item = &'a PathBuf>) -> Self {
        Arc::make_mut(&mut self.found).extend(real_paths(paths));
        self
    }

    fn contains(&self, path: &Path) -> bool {
        fs::canonicalize(path).is_ok_and(|real| {
            self.named.contains(&real) || self.found.contains(&real) && super::is_game(&real)
        })
    }
}

fn real_paths<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> impl Iterator<Item = PathBuf> {
    let distinct: HashSet<_> = paths.collect();
    distinct.into_iter().flat_map(fs::canonicalize)
}

impl Target {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Stdout => None,
        }
    }

    /// Refuses a name that is taken, before any work is spent on it.
    pub fn check(&self, inputs: &ProtectedFiles, force: bool) -> Result<(), WriteError> {
        let Some(path) = self.path().filter(|path| path.symlink_metadata().is_ok()) else {
            return Ok(());
        };
        if inputs.contains(path) {
            Err(WriteError::IsInput(path.into()))
        } else if path.metadata().is_ok_and(|found| !found.is_file()) {
            Err(WriteError::NotAFile(path.into()))
        } else if force {
            Ok(())
        } else {
            Err(WriteError::Exists(path.into()))
        }
    }

    /// Writes bytes that are all at hand.
    pub fn save(&self, bytes: &[u8], force: bool) -> Result<(), WriteError> {
        let mut sink = self.open(false)?;
        sink.write_all(bytes).map_err(|cause| self.failure(cause))?;
        self.finish(sink, force)
    }

    /// Starts the output. For a writer that `seeks`, standard output waits for the final bytes.
    pub(super) fn open(&self, seeks: bool) -> Result<OutputWriter, WriteError> {
        match self {
            Self::File(path) => PendingFile::new(path).map(OutputWriter::File),
            Self::Stdout if seeks => tempfile::tempfile().map(OutputWriter::Spool),
            Self::Stdout => Ok(OutputWriter::Stdout),
        }
        .map_err(|cause| self.failure(cause))
    }

    /// Gives the file its name. Without `force`, one that has taken the name meanwhile stays.
    pub(super) fn finish(&self, sink: OutputWriter, force: bool) -> Result<(), WriteError> {
        match sink {
            OutputWriter::File(draft) if force => draft.replace(),
            OutputWriter::File(draft) => draft.create(),
            OutputWriter::Spool(mut spool) => spool
                .rewind()
                .and_then(|()| io::copy(&mut spool, &mut OutputWriter::Stdout).map(drop)),
            OutputWriter::Stdout => Ok(()),
        }
        .map_err(|cause| match self {
            Self::File(path) if cause.kind() == ErrorKind::AlreadyExists => {
                WriteError::Exists(path.clone())
            }
            _ => self.failure(cause),
        })
    }

    /// Adds this target's name to an error of its writer.
    pub(super) fn failure(&self, cause: impl Into<Arc<io::Error>>) -> WriteError {
        match (self.clone(), cause.into()) {
            (Self::File(path), cause) => WriteError::File { path, cause },
            (Self::Stdout, cause) => WriteError::Stdout(cause),
        }
    }
}

/// An output being written. Dropped unfinished, it leaves no file.
pub enum OutputWriter {
    File(PendingFile),
    /// A temporary file that stands in for standard output.
    Spool(File),
    Stdout,
}

impl OutputWriter {
    pub fn file(&mut self) -> Option<&mut File> {
        match self {
            Self::File(draft) => Some(draft.file()),
            Self::Spool(file) => Some(file),
            Self::Stdout => None,
        }
    }
}

impl Write for OutputWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(file) = self.file() {
            return file.write(bytes);
        }
        // Bytes left in the buffer could hold up the exit after Ctrl-C.
        let mut out = io::stdout().lock();
        out.write_all(bytes)?;
        out.flush().map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for OutputWriter {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.file().ok_or(ErrorKind::NotSeekable)?.seek(to)
    }
}
