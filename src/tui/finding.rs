//! The work of opening programs and searching them, which goes on behind the list.

use std::path::{Path, PathBuf};

use crate::control::{Control, Progress};
use crate::files::InputOptions;
use crate::open::{Cause, Found, SearchDepth};

pub struct Quest {
    /// Opened together first, without the finder. With none, the files are open already.
    pub(super) inputs: Vec<PathBuf>,
    /// Then searched one by one.
    pub(super) files: Vec<PathBuf>,
    pub(super) depth: SearchDepth,
    pub(super) cancel: Control,
}

/// Each comes with its quest's flag, so that those of a cancelled one can be told apart.
pub struct Finding {
    pub(super) cancel: Control,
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
    pub fn for_inputs(inputs: &[PathBuf], options: &InputOptions) -> Option<Self> {
        if options.open.raw || inputs.iter().any(|path| is_stream(path)) {
            return None;
        }
        let files = crate::files::files_with_programs(inputs);
        (!files.is_empty()).then(|| Self {
            inputs: inputs.to_vec(),
            files,
            depth: options.open.search,
            cancel: Control::default(),
        })
    }

    pub(super) fn deeper(file: PathBuf) -> Self {
        Self {
            inputs: Vec::new(),
            files: vec![file],
            depth: SearchDepth::Deep,
            cancel: Control::default(),
        }
    }

    pub fn perform(
        self,
        options: &InputOptions,
        report: impl Fn(Finding) + Clone + Send + Sync + 'static,
    ) {
        let tell = |news| {
            let cancel = self.cancel.clone();
            report(Finding { cancel, news });
        };
        let open = |paths: &[PathBuf], search| {
            let options = InputOptions {
                open: crate::open::OpenOptions {
                    search,
                    ..options.open.clone()
                },
                ..options.clone()
            };
            let (report, cancel) = (report.clone(), self.cancel.clone());
            let control = self.cancel.stage(move |progress| {
                let (cancel, news) = (cancel.clone(), News::Progress(progress));
                report(Finding { cancel, news });
            });
            crate::files::open(paths, &options, &control)
        };
        if !self.inputs.is_empty() {
            let mut found = open(&self.inputs, SearchDepth::None);
            // A silent program may yet give tunes, and if not the search will say why.
            (found.errors).retain(|error| !matches!(error.cause, Cause::Unplayed(_)));
            if self.inputs.len() > 1 {
                found.errors.retain(|error| !error.cause.is_other_type());
            }
            tell(News::Known(found));
        }
        for file in &self.files {
            if self.cancel.is_cancelled() {
                return;
            }
            let mut found = open(std::slice::from_ref(file), self.depth);
            // A profile that this file has no use for may be another's.
            found
                .warnings
                .retain(|warning| !matches!(warning.cause, Cause::ProfileUnused(_)));
            tell(News::Searched(file.clone(), found));
        }
    }
}

fn is_stream(path: &Path) -> bool {
    (path.metadata()).is_ok_and(|it| !it.is_file() && !it.is_dir())
}
