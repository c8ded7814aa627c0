//! The work of opening programs and searching them, which goes on behind the list.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::open::{self, Cause, Found, Options, Progress, Search};

pub struct Quest {
    /// Opened together first, without the finder. With none, the files are open already.
    pub(super) inputs: Vec<PathBuf>,
    /// Then searched one by one.
    pub(super) files: Vec<PathBuf>,
    pub(super) depth: Search,
    pub(super) cancel: Arc<AtomicBool>,
}

/// Each comes with its quest's flag, so that those of a cancelled one can be told apart.
pub struct Finding {
    pub(super) cancel: Arc<AtomicBool>,
    pub(super) news: News,
}

pub(super) enum News {
    /// What the inputs give without the finder.
    Known(Found),
    /// Of the first file that has not been searched yet.
    Progress(Progress),
    Searched(PathBuf, Found),
}

impl Quest {
    /// `None` if the inputs open at once, or cannot be read a second time, as a pipe cannot.
    pub fn for_inputs(inputs: &[PathBuf], options: &Options) -> Option<Self> {
        if options.raw || inputs.iter().any(|path| is_stream(path)) {
            return None;
        }
        let files = open::files_with_programs(inputs, options);
        (!files.is_empty()).then(|| Self {
            inputs: inputs.to_vec(),
            files,
            depth: options.search,
            cancel: Arc::default(),
        })
    }

    pub(super) fn deeper(file: PathBuf) -> Self {
        Self {
            inputs: Vec::new(),
            files: vec![file],
            depth: Search::Deep,
            cancel: Arc::default(),
        }
    }

    pub fn perform(self, options: &Options, report: impl Fn(Finding) + Sync) {
        let tell = |news| {
            let cancel = Arc::clone(&self.cancel);
            report(Finding { cancel, news });
        };
        let open = |paths: &[PathBuf], search| {
            let options = Options {
                search,
                ..options.clone()
            };
            let watch = |progress| tell(News::Progress(progress));
            open::open_watched(paths, &options, &self.cancel, &watch)
        };
        if !self.inputs.is_empty() {
            let mut found = open(&self.inputs, Search::None);
            // A silent program may yet give tunes, and if not the search will say why.
            (found.errors).retain(|error| !matches!(error.cause, Cause::Unplayed(_)));
            if self.inputs.len() > 1 {
                found.errors.retain(|error| !error.cause.is_other_type());
            }
            tell(News::Known(found));
        }
        for file in &self.files {
            if self.cancel.load(Ordering::Relaxed) {
                return;
            }
            let mut found = open(std::slice::from_ref(file), self.depth);
            // A profile that this file has no use for may be another's.
            if let Some(profile) = &options.profile {
                let about_it = format!("{}: ", profile.display());
                (found.warnings).retain(|warning| !warning.starts_with(&about_it));
            }
            tell(News::Searched(file.clone(), found));
        }
    }
}

fn is_stream(path: &Path) -> bool {
    (path.metadata()).is_ok_and(|it| !it.is_file() && !it.is_dir())
}
