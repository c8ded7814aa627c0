//! Tells how an export went: files and notes as they come, and the failures last.

use crate::cli::report::{self, Failure, counted, subject};
use crate::export::{Job, Outcome};
use crate::text::printable;

#[derive(Default)]
pub struct Summary {
    pub tunes: usize,
    pub failures: Vec<String>,
    /// The tunes that an earlier run had finished.
    kept: usize,
    /// Why the files could not be listed.
    unlisted: Option<Failure>,
}

impl Summary {
    /// Lists the files on standard output, and the notes on standard error.
    pub fn add(&mut self, jobs: &[Job], outcomes: &[Outcome]) {
        let listed = report::print(|out| {
            let tunes = outcomes.iter().flat_map(|outcome| &outcome.result);
            let playlists = outcomes.iter().flat_map(|outcome| &outcome.playlist);
            let mut files = tunes.flatten().chain(playlists);
            files.try_for_each(|file| writeln!(out, "{}", printable(&file.to_string_lossy())))
        });
        self.unlisted = self.unlisted.take().or(listed.err());
        self.tunes += jobs.len();
        for (job, outcome) in jobs.iter().zip(outcomes) {
            let subject = subject(job.album, job.tune);
            for note in &outcome.notes {
                report::say(format_args!("note: {subject}: {note}"));
            }
            if let Some(fault) = &outcome.warning {
                report::warning(format_args!("{subject}: {fault}"));
            }
            match &outcome.result {
                Err(error) if !error.is_closed_pipe() => {
                    self.failures.push(format!("{subject}: {error}"));
                }
                _ => self.kept += usize::from(outcome.was_finished),
            }
        }
    }

    pub fn conclude(self) -> Result<(), Failure> {
        self.failures.iter().for_each(report::error);
        let (kept, failed) = (self.kept, self.failures.len());
        let all = counted(self.tunes, "tune");
        let mut line = match self.tunes - kept - failed {
            written if written == self.tunes => format!("Exported {all}"),
            written => format!("Exported {written} of {all}"),
        };
        if kept > 0 {
            line += &format!("; {kept} already there (--force writes them again)");
        }
        if failed > 0 {
            line += &format!("; {failed} failed");
        }
        if self.tunes > 1 || kept > 0 {
            report::say(format_args!("{line}."));
        }
        if failed > 0 {
            return Err(Failure::Reported);
        }
        self.unlisted.map_or(Ok(()), Err)
    }
}
