//! How a batch went, file by file.

use std::fmt;
use std::path::PathBuf;

use super::ExportError;
use crate::encode::{FileNote, Format, Stem};
use crate::files::{WriteError, shown};
use crate::machine::Fault;

/// How a batch went.
#[derive(Debug)]
pub struct BatchReport {
    /// In the order of their jobs.
    pub files: Vec<FileReport>,
    pub albums: Vec<AlbumReport>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileStatus {
    Written,
    /// It was there already, just as it is wanted.
    Skipped,
}

/// How one file of a batch went.
#[derive(Debug)]
pub struct FileReport {
    /// The indices of its jobs. Only a `.sid` file has more than one.
    pub jobs: Vec<usize>,
    pub format: Format,
    pub stem: Option<Stem>,
    /// `None` for standard output.
    pub path: Option<PathBuf>,
    pub result: Result<FileStatus, ExportError>,
    /// What the user should know of a file that was written.
    pub notes: Vec<FileNote>,
    /// What ended a tune that was written all the same.
    pub warning: Option<Fault>,
}

/// Where an album's files went, and how those of no one tune fared.
#[derive(Debug)]
pub struct AlbumReport {
    /// The indices of its jobs.
    pub jobs: Vec<usize>,
    pub folder: Option<PathBuf>,
    /// Its playlist and its cover, where it should have them.
    pub companions: Vec<(PathBuf, Result<FileStatus, ExportError>)>,
}

/// Something to tell the user about a job.
pub struct Remark<'a> {
    pub job: usize,
    pub kind: RemarkKind<'a>,
}

#[derive(Clone, Copy)]
pub enum RemarkKind<'a> {
    Note(&'a FileNote),
    /// A playlist or cover of the user's own is no reason to fail the tunes.
    Kept(&'a PathBuf),
    Warning(&'a Fault),
    Error(&'a ExportError),
}

impl fmt::Display for RemarkKind<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Note(note) => note.fmt(formatter),
            Self::Kept(path) => {
                let path = shown(path);
                write!(
                    formatter,
                    "{path} is not as Sidetrack wrote it, so it is kept"
                )
            }
            Self::Warning(fault) => fault.fmt(formatter),
            Self::Error(error) => error.fmt(formatter),
        }
    }
}

impl FileReport {
    /// A reader of standard output that has had enough is no failure.
    pub fn error(&self) -> Option<&ExportError> {
        self.result
            .as_ref()
            .err()
            .filter(|error| !error.is_closed_pipe())
    }

    pub fn is(&self, status: FileStatus) -> bool {
        self.result.as_ref().is_ok_and(|&own| own == status)
    }
}

impl BatchReport {
    /// The tunes' files that were written.
    pub fn written(&self) -> impl Iterator<Item = &PathBuf> {
        let files = self
            .files
            .iter()
            .filter(|file| file.is(FileStatus::Written));
        files.flat_map(|file| &file.path)
    }

    /// The playlists and covers that were written.
    pub fn written_companions(&self) -> impl Iterator<Item = &PathBuf> {
        let companions = self.albums.iter().flat_map(|album| &album.companions);
        companions
            .filter_map(|(path, result)| matches!(result, Ok(FileStatus::Written)).then_some(path))
    }

    /// The notes, warnings and errors, in the order of the jobs. What several files share comes once.
    pub fn remarks(&self) -> Vec<Remark<'_>> {
        let mut remarks = Vec::new();
        let mut add = |job, kind| remarks.push(Remark { job, kind });
        for file in &self.files {
            let notes = file.notes.iter().map(RemarkKind::Note);
            for kind in notes.chain(file.warning.iter().map(RemarkKind::Warning)) {
                add(file.jobs[0], kind);
            }
            if let Some(error) = file.error() {
                file.jobs
                    .iter()
                    .for_each(|&job| add(job, RemarkKind::Error(error)));
            }
        }
        for album in &self.albums {
            for (_, result) in &album.companions {
                match result {
                    Ok(_) => {}
                    Err(ExportError::Write(WriteError::Exists(path))) => {
                        add(album.jobs[0], RemarkKind::Kept(path));
                    }
                    Err(error) => add(album.jobs[0], RemarkKind::Error(error)),
                }
            }
        }
        let key = |remark: &Remark| (remark.job, remark.kind.to_string());
        remarks.sort_by_cached_key(key);
        remarks.dedup_by_key(|remark| key(remark));
        remarks
    }
}
