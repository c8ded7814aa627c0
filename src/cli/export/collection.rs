//! `sidetrack export` where an input is a folder.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::{ExportArguments, Summary, advised_error};
use crate::album::{Album, select};
use crate::cli::interrupt;
use crate::cli::report::{self, Failure};
use crate::files::export::{Collection, CollectionError, CollectionEvent, ExportSettings};

pub fn export(
    arguments: &ExportArguments,
    settings: &ExportSettings,
    root: &Path,
    summary: &mut Summary,
) -> Result<(), Failure> {
    let bar = arguments.progress_bar();
    let summary = Mutex::new(summary);
    let collection = Collection {
        inputs: &arguments.tunes.inputs,
        options: &arguments.tunes.discovery(),
        select: &|album: &Album| {
            let mut selected = select::in_one_of_many(album, &arguments.tunes.tune);
            selected.retain(|&index| arguments.takes(&album.tunes[index]));
            selected
        },
        hardware: arguments.hardware.choice(),
        settings,
        request: &arguments.request(settings),
        root,
        tell: &|event| {
            let mut summary = summary.lock().unwrap_or_else(PoisonError::into_inner);
            match event {
                CollectionEvent::Exported(jobs, done) => bar.suspend(|| summary.add(jobs, done)),
                CollectionEvent::Skipped(finished) => summary.add_finished(&finished),
            }
        },
    };
    let pool = arguments.workers.pool(usize::MAX)?;
    let work = |control: &_| collection.export(&pool, control);
    let problems =
        interrupt::watch(&bar, |_| String::new(), work)?.map_err(|error| match error {
            CollectionError::Refused(error) => Failure::Usage(advised_error(error)),
            other => Failure::Error(other.into()),
        })?;

    let summary = summary.into_inner().unwrap_or_else(PoisonError::into_inner);
    if !arguments.quiet {
        problems.warnings.iter().for_each(report::warning);
    }
    problems.errors.iter().for_each(report::error);
    if summary.tunes == 0 && problems.errors.is_empty() {
        return Err(arguments.nothing_selected());
    }
    summary.failures.sort();
    if problems.errors.is_empty() {
        Ok(())
    } else {
        Err(Failure::Reported)
    }
}
