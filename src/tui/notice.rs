//! What the player tells its user: news, and the list of problems.

use std::collections::HashSet;

use super::App;
use crate::open::Found;

/// A message at the foot of the screen.
pub enum Notice {
    News(String),
    Trouble(String),
}

impl App {
    pub(super) fn announce(&mut self, news: impl Into<String>) {
        self.notice = Some(Notice::News(news.into()));
    }

    /// Says why a key did nothing.
    pub(super) fn refuse(&mut self, reason: impl Into<String>) {
        self.notice = Some(Notice::Trouble(reason.into()));
    }

    /// Shows a problem now, and keeps it for the list of them.
    pub(super) fn report(&mut self, problem: String) {
        self.report_all([problem]);
    }

    /// Shows the first of some problems, and keeps them all.
    pub(super) fn report_all(&mut self, problems: impl IntoIterator<Item = String>) {
        let mut problems = Vec::from_iter(problems);
        match problems.as_slice() {
            [] => return,
            [only] => self.refuse(only),
            [first, rest @ ..] => self.refuse(format!("{first} (! shows {} more)", rest.len())),
        }
        problems.append(&mut self.problems);
        let mut seen = HashSet::new();
        problems.retain(|problem| seen.insert(problem.clone()));
        self.problems = problems;
    }

    /// Reports what went wrong in opening: errors, and then warnings.
    pub(super) fn report_opening(&mut self, found: &Found) {
        let errors = found.errors.iter().map(ToString::to_string);
        self.report_all(errors.chain(found.warnings.iter().map(ToString::to_string)));
    }
}
