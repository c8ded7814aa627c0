//! Tells how an export went: files and notes as they come, and the failures last.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use super::advised;
use crate::cli::report::{self, Failure, counted, subject};
use crate::encode::Job;
use crate::files::export::{BatchReport, FileStatus, FinishedWork, RemarkKind};
use crate::text::printable;

#[derive(Default)]
pub struct Summary {
    pub tunes: usize,
    pub failures: Vec<String>,
    /// These three count files.
    written: usize,
    skipped: usize,
    failed: usize,
    /// Why the files could not be listed.
    unlisted: Option<Failure>,
}

impl Summary {
    /// Lists the files on standard output, and the notes on standard error.
    pub fn add(&mut self, jobs: &[Job], done: &BatchReport) {
        let listed = report::print(|out| {
            let mut files = done.written().chain(done.written_playlists());
            files.try_for_each(|path| write_path(out, path))
        });
        self.unlisted = self.unlisted.take().or(listed.err());
        self.tunes += jobs.len();
        for file in &done.files {
            match file.error() {
                Some(_) => self.failed += 1,
                None if file.is(FileStatus::Skipped) => self.skipped += 1,
                None => self.written += 1,
            }
        }
        for remark in done.remarks() {
            let job = &jobs[remark.job];
            let text = format!("{}: {}", subject(job.album, job.tune), advised(remark.kind));
            match remark.kind {
                RemarkKind::Note(_) | RemarkKind::KeptPlaylist(_) => {
                    report::say(format_args!("note: {text}"))
                }
                RemarkKind::Warning(_) => report::warning(text),
                RemarkKind::Error(_) => self.failures.push(text),
            }
        }
    }

    /// Counts inputs that were not opened, because all their files are there.
    pub fn add_finished(&mut self, finished: FinishedWork) {
        self.tunes += finished.tunes;
        self.skipped += finished.files;
    }

    pub fn conclude(self) -> Result<(), Failure> {
        self.failures.iter().for_each(report::error);
        if self.tunes > 1 || self.skipped > 0 || self.written > 0 && self.failed > 0 {
            report::say(self.line());
        }
        if !self.failures.is_empty() {
            return Err(Failure::Reported);
        }
        self.unlisted.map_or(Ok(()), Err)
    }

    /// Counts in tunes where each has one file, and otherwise in files.
    fn line(&self) -> String {
        let files = self.written + self.skipped + self.failed;
        let tunes = counted(self.tunes, "tune");
        let mut line = match (self.written == files, files == self.tunes) {
            (true, true) => format!("Exported {tunes}"),
            (true, false) => format!("Exported {tunes} as {}", counted(files, "file")),
            (false, true) => format!("Exported {} of {tunes}", self.written),
            (false, false) => {
                let files = counted(files, "file");
                format!("Exported {} of {files} for {tunes}", self.written)
            }
        };
        if self.skipped > 0 {
            line += &format!("; {} already there", self.skipped);
        }
        if self.failed > 0 {
            line += &format!("; {} failed", self.failed);
        }
        line + "."
    }
}

/// Writes a path on a line. A script gets bytes that are not UTF-8 as they are, and can open it.
fn write_path(out: &mut dyn Write, path: &Path) -> io::Result<()> {
    if io::stdout().is_terminal() {
        return writeln!(out, "{}", printable(&path.to_string_lossy()));
    }
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        out.write_all(printable(chunk.valid()).as_bytes())?;
        out.write_all(chunk.invalid())?;
    }
    writeln!(out)
}
