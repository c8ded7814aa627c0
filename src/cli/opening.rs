//! Opens a command's inputs, tells their problems, and picks the tunes that `--tune` names.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::options::Tunes;
use super::report::{self, Failure};
use crate::album::select::{self, SelectionError, TuneIndex};
use crate::album::{Album, Tune};
use crate::control::Control;
use crate::files::queue::{OpenQueue, Queue};
use crate::files::{self, m3u, with_advice};
use crate::open::Found;

impl Tunes {
    /// Opens the inputs, and fails only if none of them holds a tune.
    pub fn open_quietly(&self) -> Result<OpenQueue, Failure> {
        let open = |paths: &[PathBuf]| files::open(paths, &self.discovery(), &Control::default());
        let queue = Queue::of_paths(&self.inputs).open(open);
        if has_tunes(&queue.found) {
            return Ok(queue);
        }
        report_problems(&queue.found);
        Err(no_tunes(!queue.found.errors.is_empty()))
    }

    /// Runs a command on the selected tunes. An input that cannot be opened fails the command,
    /// but only once the others have had their turn.
    pub fn with_selected(
        &self,
        command: impl FnOnce(&[(&Album, &Tune)]) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let found = self.open_quietly()?.found;
        report_problems(&found);
        self.with_selected_of(&found, command)
    }

    /// As [`Self::with_selected`], but gives the command each few albums as soon as they are open, until it breaks off.
    pub fn with_selected_in_turn(
        &self,
        mut command: impl FnMut(&[(&Album, &Tune)]) -> Result<ControlFlow<()>, Failure>,
    ) -> Result<(), Failure> {
        let options = self.discovery();
        // These are judged against all the inputs together.
        if !self.tune.is_empty()
            || options.profile.is_some()
            || self.inputs.iter().any(|path| m3u::is_m3u(path))
        {
            return self.with_selected(|tunes| command(tunes).map(drop));
        }
        let (mut has_any, mut has_errors) = (false, false);
        // Each opening says again what is wrong with the options.
        let mut told = HashSet::new();
        for mut found in files::open_in_turn(&self.inputs, &options, &Control::default()) {
            for problems in [&mut found.warnings, &mut found.errors] {
                problems.retain(|problem| told.insert(problem.to_string()));
            }
            report_problems(&found);
            has_any |= has_tunes(&found);
            has_errors |= !found.errors.is_empty();
            let tunes = found
                .albums
                .iter()
                .flat_map(|album| album.tunes.iter().map(move |tune| (album, tune)));
            if has_tunes(&found) && command(&Vec::from_iter(tunes))?.is_break() {
                break;
            }
        }
        match (has_any, has_errors) {
            (true, false) => Ok(()),
            (true, true) => Err(Failure::Reported),
            (false, _) => Err(no_tunes(has_errors)),
        }
    }

    /// As [`Self::with_selected`], with inputs that are open and whose problems have been told.
    pub fn with_selected_of(
        &self,
        found: &Found,
        command: impl FnOnce(&[(&Album, &Tune)]) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let places = match self.selected(found) {
            // The tune may well be in the file that did not open.
            Err(Failure::Usage(message)) if !found.errors.is_empty() => {
                Err(anyhow::anyhow!(message).into())
            }
            other => other,
        }?;
        let tunes: Vec<_> = places
            .iter()
            .filter_map(|&(album, tune)| {
                let album = found.albums.get(album)?;
                Some((album, album.tunes.get(tune)?))
            })
            .collect();
        command(&tunes)?;
        if found.errors.is_empty() {
            Ok(())
        } else {
            Err(Failure::Reported)
        }
    }

    fn selected(&self, found: &Found) -> Result<Vec<TuneIndex>, Failure> {
        select::select(&found.albums, &self.tune).map_err(|error| match error {
            SelectionError::NoMatch(..) => {
                Failure::usage(format_args!("{error}, and `sidetrack list` names them"))
            }
            _ => Failure::usage(error),
        })
    }

    /// The index among all the albums' tunes of the first that `--tune` names, if it is given.
    pub fn first_named(&self, found: &Found) -> Result<Option<usize>, Failure> {
        let first = self
            .selected(found)?
            .first()
            .copied()
            .filter(|_| !self.tune.is_empty());
        let before = |album| {
            found.albums[..album]
                .iter()
                .map(|album| album.tunes.len())
                .sum::<usize>()
        };
        Ok(first.map(|(album, tune)| before(album) + tune))
    }
}

fn has_tunes(found: &Found) -> bool {
    found.albums.iter().any(|album| !album.tunes.is_empty())
}

/// Says that there are none, unless errors have said why.
fn no_tunes(has_errors: bool) -> Failure {
    if !has_errors {
        report::error("the inputs hold no tunes; --all includes hidden and silent ones");
    }
    Failure::Reported
}

pub fn report_problems(found: &Found) {
    found
        .warnings
        .iter()
        .map(with_advice)
        .for_each(report::warning);
    found.errors.iter().map(with_advice).for_each(report::error);
}
