//! Where an output goes, and which files it may not replace.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::ExportError;
use super::draft::Draft;

/// Where one file's bytes go.
#[derive(Clone)]
pub enum Target {
    File(PathBuf),
    Stdout,
}

/// The files that must survive an export, by their real paths.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// Named by the user, or known to have been opened.
    named: HashSet<PathBuf>,
    /// Found in a folder. Only the games among them are inputs.
    found: Arc<HashSet<PathBuf>>,
}

impl Inputs {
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
            self.named.contains(&real)
                || self.found.contains(&real) && crate::discover::is_game(&real)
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

    /// Writes bytes that are all at hand.
    pub fn save(&self, bytes: &[u8], force: bool) -> Result<(), ExportError> {
        let mut sink = self.open(false)?;
        sink.write_all(bytes).map_err(|cause| self.failure(cause))?;
        self.finish(sink, force)
    }

    /// Starts the output. For a writer that `seeks`, standard output waits for the final bytes.
    pub(super) fn open(&self, seeks: bool) -> Result<Sink, ExportError> {
        match self {
            Self::File(path) => Draft::new(path).map(Sink::File),
            Self::Stdout if seeks => tempfile::tempfile().map(Sink::Spool),
            Self::Stdout => Ok(Sink::Stdout),
        }
        .map_err(|cause| self.failure(cause))
    }

    /// Gives the file its name. Without `force`, one that has taken the name meanwhile stays.
    pub(super) fn finish(&self, sink: Sink, force: bool) -> Result<(), ExportError> {
        match sink {
            Sink::File(draft) if force => draft.replace(),
            Sink::File(draft) => draft.create(),
            Sink::Spool(mut spool) => spool
                .rewind()
                .and_then(|()| io::copy(&mut spool, &mut Sink::Stdout).map(drop)),
            Sink::Stdout => Ok(()),
        }
        .map_err(|cause| match self {
            Self::File(path) if cause.kind() == ErrorKind::AlreadyExists => {
                ExportError::Exists(path.clone())
            }
            _ => self.failure(cause),
        })
    }

    pub(super) fn failure(&self, cause: io::Error) -> ExportError {
        self.blame(cause.into())
    }

    /// Adds this target's name to an error of the writer.
    pub(super) fn blame(&self, error: ExportError) -> ExportError {
        match (error, self) {
            (ExportError::Io(cause), Self::File(path)) => ExportError::Write {
                path: path.clone(),
                cause,
            },
            (ExportError::Io(cause), Self::Stdout) => ExportError::Stdout(cause),
            (other, _) => other,
        }
    }
}

/// An output being written. Dropped unfinished, it leaves no file.
pub enum Sink {
    File(Draft),
    /// A temporary file that stands in for standard output.
    Spool(File),
    Stdout,
}

impl Sink {
    pub fn file(&mut self) -> Option<&mut File> {
        match self {
            Self::File(draft) => Some(draft.file()),
            Self::Spool(file) => Some(file),
            Self::Stdout => None,
        }
    }
}

impl Write for Sink {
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

impl Seek for Sink {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.file().ok_or(ErrorKind::NotSeekable)?.seek(to)
    }
}
