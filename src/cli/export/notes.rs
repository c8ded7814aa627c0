//! Sums up an export's notes, so that each kind takes one line.

use std::mem::discriminant;

use super::advice::{advice, advised};
use crate::cli::report::subject;
use crate::encode::{FileNote, Job};
use crate::files::export::RemarkKind;

/// How many of a kind's tunes are named.
const NAMED: usize = 3;

#[derive(Default)]
pub struct NoteDigest(Vec<NoteKind>);

/// The notes of one kind.
struct NoteKind {
    first: FileNote,
    /// The first few tunes that have one.
    subjects: Vec<String>,
    count: usize,
}

impl NoteDigest {
    pub fn add(&mut self, job: &Job, note: &FileNote) {
        let subject = subject(job.album, job.tune);
        let is_its = |kind: &&mut NoteKind| discriminant(&kind.first) == discriminant(note);
        match self.0.iter_mut().find(is_its) {
            // A tune's stems can each have a note.
            Some(kind) if kind.subjects.last() == Some(&subject) => {}
            Some(kind) => {
                kind.subjects.truncate(NAMED);
                kind.subjects.push(subject);
                kind.count += 1;
            }
            None => self.0.push(NoteKind {
                first: note.clone(),
                subjects: vec![subject],
                count: 1,
            }),
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(NoteKind::line)
    }
}

impl NoteKind {
    fn line(&self) -> String {
        let remark = RemarkKind::Note(&self.first);
        if self.count == 1 {
            return format!("{}: {}", self.subjects[0], advised(remark));
        }
        let mut named = self.subjects[..self.count.min(NAMED)].join("; ");
        if self.count > NAMED {
            named += &format!("; {} more", self.count - NAMED);
        }
        let advice = advice(remark).unwrap_or("--json gives the details");
        format!(
            "{} tunes {} ({named}); {advice}",
            self.count,
            self.first.in_general()
        )
    }
}
