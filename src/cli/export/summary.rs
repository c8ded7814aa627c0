//! Tells how an export went: files as they come, then notes, and the failures last.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use serde::Serialize;

use super::notes::NoteDigest;
use super::{advised, advised_error};
use crate::cli::json_array::JsonArray;
use crate::cli::report::{self, Failure, counted, subject};
use crate::encode::{Format, Job};
use crate::files::export::{BatchReport, FileReport, FileStatus, FinishedWork, RemarkKind};
use crate::text::printable;

#[derive(Default)]
pub struct Summary {
    pub tunes: usize,
    pub failures: Vec<String>,
    /// Whether only errors are told.
    is_quiet: bool,
    /// In place of the list of paths.
    json: Option<JsonArray>,
    notes: NoteDigest,
    /// These three count files.
    written: usize,
    skipped: usize,
    failed: usize,
    /// Why the files could not be listed.
    unlisted: Option<Failure>,
}

/// One file, as `--json` gives it.
#[derive(Serialize)]
struct FileObject<'a> {
    path: String,
    id: &'a str,
    name: &'a str,
    format: Format,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

impl<'a> FileObject<'a> {
    fn of(file: &FileReport, jobs: &[Job<'a>]) -> Self {
        let tune = jobs[file.jobs[0]].tune;
        let notes = file.notes.iter().map(RemarkKind::Note);
        Self {
            path: file.path.clone().unwrap_or_default().display().to_string(),
            id: &tune.id,
            name: &tune.name,
            format: file.format,
            status: match file.result {
                Ok(FileStatus::Written) => "written",
                Ok(FileStatus::Skipped) => "skipped",
                Err(_) => "failed",
            },
            error: file.error().cloned().map(advised_error),
            notes: notes
                .chain(file.warning.iter().map(RemarkKind::Warning))
                .map(advised)
                .collect(),
        }
    }
}

impl Summary {
    pub fn new(is_quiet: bool, as_json: bool) -> Self {
        Self {
            is_quiet,
            json: as_json.then(JsonArray::default),
            ..Self::default()
        }
    }

    /// Lists a batch's files on standard output, and keeps its notes and failures for the end.
    pub fn add(&mut self, jobs: &[Job], done: &BatchReport) {
        self.print_json(done.files.iter().map(|file| FileObject::of(file, jobs)));
        if self.json.is_none() && !self.is_quiet {
            let mut files = done.written().chain(done.written_companions());
            let listed = report::print(|out| files.try_for_each(|path| write_path(out, path)));
            self.unlisted = self.unlisted.take().or(listed.err());
        }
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
                RemarkKind::Error(_) => self.failures.push(text),
                _ if self.is_quiet => {}
                RemarkKind::Note(note) => self.notes.add(job, note),
                RemarkKind::Kept(_) => report::say(format_args!("note: {text}")),
                RemarkKind::Warning(_) => report::warning(text),
            }
        }
    }

    /// Counts inputs that were not opened, because all their files are there.
    pub fn add_finished(&mut self, finished: &FinishedWork) {
        self.tunes += finished.tunes;
        self.skipped += finished.files.len();
        self.print_json(finished.files.iter().map(|(path, file)| FileObject {
            path: path.display().to_string(),
            id: &file.provenance.id,
            name: &file.name,
            format: file.format,
            status: "skipped",
            error: None,
            notes: Vec::new(),
        }));
    }

    fn print_json<'a>(&mut self, mut objects: impl Iterator<Item = FileObject<'a>>) {
        if let Some(array) = &mut self.json {
            let listed =
                report::print(|out| objects.try_for_each(|object| array.push(out, &object)));
            self.unlisted = self.unlisted.take().or(listed.err());
        }
    }

    pub fn conclude(mut self) -> Result<(), Failure> {
        let closed = self
            .json
            .take()
            .map_or(Ok(()), |array| report::print(|out| array.close(out)));
        for line in self.notes.lines() {
            report::say(format_args!("note: {line}"));
        }
        self.failures.iter().for_each(report::error);
        let is_news = self.tunes > 1 || self.skipped > 0 || self.written > 0 && self.failed > 0;
        if is_news && !self.is_quiet {
            report::say(self.line());
        }
        if !self.failures.is_empty() {
            return Err(Failure::Reported);
        }
        self.unlisted.map_or(closed, Err)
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
