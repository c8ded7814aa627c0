//! Opening inputs behind the list: first what is known at once, then each program's finds.

use std::path::{Path, PathBuf};

use super::{JobReport, OpenSource, Reporter, reporting};
use crate::control::Control;
use crate::files::queue::Queue;
use crate::files::{self, InputOptions, saved};
use crate::hardware::keys::Script;
use crate::open::{Cause, SearchDepth};
use crate::tui::game::GameProgram;

/// Whether inputs hold programs, which take time to open, and can be read again, as a pipe cannot.
pub fn opens_slowly(inputs: &[PathBuf], options: &InputOptions) -> bool {
    !programs(&Queue::of_paths(inputs).paths(), options).is_empty()
}

fn programs(paths: &[PathBuf], options: &InputOptions) -> Vec<PathBuf> {
    let is_stream = |path: &Path| {
        path.metadata()
            .is_ok_and(|found| !found.is_file() && !found.is_dir())
    };
    if options.open.raw || paths.iter().any(|path| is_stream(path)) {
        return Vec::new();
    }
    files::files_with_programs(paths)
}

pub fn open(source: OpenSource, options: &InputOptions, control: &Control, report: &Reporter) {
    let queue = match source {
        OpenSource::Paths(paths) => Queue::of_paths(&paths),
        OpenSource::Entries(entries) => Queue::of_entries(entries),
    };
    let paths = queue.paths();
    // A tune that is picked may be a find, so then the search cannot wait.
    let later = if queue.picks_tunes() {
        Vec::new()
    } else {
        programs(&paths, options)
    };
    let mut first = options.clone();
    if !later.is_empty() {
        first.open.search = SearchDepth::None;
        report(JobReport::WillSearch(later.clone()));
    }
    let mut opened = queue.open(|paths| files::open(paths, &first, &reporting(control, report)));
    let (errors, has_tunes) = (&mut opened.found.errors, !opened.found.albums.is_empty());
    if !later.is_empty() {
        // A silent program may yet give tunes, and if not the search will say why.
        errors.retain(|error| !matches!(error.cause, Cause::Unplayed(_)));
    }
    if paths.len() > 1 && (has_tunes || !later.is_empty()) {
        errors.retain(|error| !error.cause.is_other_type());
    }
    report(JobReport::Opened(opened));
    for file in later.into_iter().take_while(|_| !control.is_cancelled()) {
        search(file, options.open.search, options, control, report);
    }
}

pub fn search(
    file: PathBuf,
    search: SearchDepth,
    options: &InputOptions,
    control: &Control,
    report: &Reporter,
) {
    let mut options = options.clone();
    options.open.search = search;
    let mut found = files::open(
        std::slice::from_ref(&file),
        &options,
        &reporting(control, report),
    );
    // A profile that this file has no use for may be another's.
    found
        .warnings
        .retain(|warning| Some(&warning.path) != options.profile.as_ref());
    report(JobReport::Searched(file, found));
}

pub fn search_moment(
    program: GameProgram,
    keys: Script,
    options: &InputOptions,
    control: &Control,
    report: &Reporter,
) {
    let GameProgram { file, launch } = program;
    let kept = saved::keep_finds_after(&file, &launch, keys, options, &reporting(control, report));
    if matches!(kept, Ok(1..)) {
        let found = files::open(std::slice::from_ref(&file), options, control);
        report(JobReport::Revised(file, found));
    }
    report(JobReport::MomentSearched(kept));
}
