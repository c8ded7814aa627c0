//! How a batch went, file by file.

use std::path::PathBuf;

use super::stem::Stem;
use super::{ExportError, Format};
use crate::machine::Fault;

#[derive(Debug)]
pub struct Report {
    /// In the order of their jobs.
    pub files: Vec<FileReport>,
    pub albums: Vec<AlbumReport>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Written,
    /// It was there already, just as it is wanted.
    Skipped,
}

#[derive(Debug)]
pub struct FileReport {
    /// The indices of its jobs. Only a `.sid` file has more than one.
    pub jobs: Vec<usize>,
    pub format: Format,
    pub stem: Option<Stem>,
    /// `None` for standard output.
    pub path: Option<PathBuf>,
    pub result: Result<Status, ExportError>,
    /// What the user should know of a file that was written.
    pub notes: Vec<String>,
    /// What ended a tune that was written all the same.
    pub warning: Option<Fault>,
}

#[derive(Debug)]
pub struct AlbumReport {
    /// The indices of its jobs.
    pub jobs: Vec<usize>,
    pub folder: Option<PathBuf>,
    pub playlist: Option<PathBuf>,
    pub playlist_result: Result<Status, ExportError>,
}

/// Something to tell the user about a job.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Remark {
    pub job: usize,
    pub severity: Severity,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl FileReport {
    /// A reader of standard output that has had enough is no failure.
    pub fn error(&self) -> Option<&ExportError> {
        self.result
            .as_ref()
            .err()
            .filter(|error| !error.is_closed_pipe())
    }

    pub fn is(&self, status: Status) -> bool {
        self.result.as_ref().is_ok_and(|&own| own == status)
    }
}

impl Report {
    /// The tunes' files that were written.
    pub fn written(&self) -> impl Iterator<Item = &PathBuf> {
        let files = self.files.iter().filter(|file| file.is(Status::Written));
        files.flat_map(|file| &file.path)
    }

    pub fn written_playlists(&self) -> impl Iterator<Item = &PathBuf> {
        let albums = self.albums.iter();
        let albums = albums.filter(|album| matches!(album.playlist_result, Ok(Status::Written)));
        albums.flat_map(|album| &album.playlist)
    }

    /// The notes, warnings and errors, in the order of the jobs. What several files share comes once.
    pub fn remarks(&self) -> Vec<Remark> {
        let mut remarks = Vec::new();
        let mut add = |job, severity, text| {
            remarks.push(Remark {
                job,
                severity,
                text,
            })
        };
        for file in &self.files {
            for note in &file.notes {
                add(file.jobs[0], Severity::Note, note.clone());
            }
            if let Some(fault) = &file.warning {
                add(file.jobs[0], Severity::Warning, fault.to_string());
            }
            if let Some(error) = file.error() {
                for &job in &file.jobs {
                    add(job, Severity::Error, error.to_string());
                }
            }
        }
        for album in &self.albums {
            match &album.playlist_result {
                Ok(_) => {}
                // A playlist of the user's own is no reason to fail the tunes.
                Err(ExportError::Exists(path)) => {
                    let path = super::error::shown(path);
                    let kept = "is not as Sidetrack wrote it, so it is kept; --force replaces it";
                    add(album.jobs[0], Severity::Note, format!("{path} {kept}"));
                }
                Err(error) => add(album.jobs[0], Severity::Error, error.to_string()),
            }
        }
        remarks.sort();
        remarks.dedup();
        remarks
    }
}
