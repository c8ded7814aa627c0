//! The screen's work on files. Each job reports back with events that carry its id.

mod folder;
mod opening;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::library::TuneRef;
use crate::control::{Control, Progress};
use crate::files::InputOptions;
use crate::files::index::{FolderIndex, IndexEntry};
use crate::files::m3u::{M3u, M3uEntry};
use crate::files::queue::OpenQueue;
use crate::files::saved;
use crate::files::user::{UserFileError, UserFolders};
use crate::open::{Found, SearchDepth};

pub use opening::opens_slowly;

/// Ties reports to their job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JobId(pub(super) u64);

/// The screen's handle on a long job. Dropping it cancels the job.
pub struct RunningJob {
    pub id: JobId,
    pub progress: Progress,
    control: Control,
}

impl RunningJob {
    pub fn new(id: JobId, control: Control) -> Self {
        Self {
            id,
            progress: Progress::default(),
            control,
        }
    }
}

impl Drop for RunningJob {
    fn drop(&mut self) {
        self.control.cancel();
    }
}

/// What jobs need to know of the command line and the user.
#[derive(Clone, Default)]
pub struct JobContext {
    pub options: InputOptions,
    /// With none, nothing is remembered.
    pub user: Option<UserFolders>,
}

/// A piece of work on files.
pub enum FileJob {
    ListFolder(PathBuf),
    /// Indexes the HVSC that a folder is in. Failing that, the user's HVSC if `wants_hvsc`, or else the folder.
    Index {
        folder: PathBuf,
        wants_hvsc: bool,
        control: Control,
    },
    Open(OpenSource, Control),
    /// Searches an open file for what its header leaves out.
    SearchFile(PathBuf, Control),
    Rename(TuneRef, String),
    ReadFavourites,
    SetFavourite(M3uEntry, bool),
    SavePlaylist {
        path: PathBuf,
        list: M3u,
        replaces: bool,
    },
}

/// What to open.
pub enum OpenSource {
    Paths(Vec<PathBuf>),
    Entries(Vec<M3uEntry>),
}

/// News of a [`FileJob`].
pub enum JobReport {
    Progress(Progress),
    Listed(PathBuf, io::Result<Vec<IndexEntry>>),
    IndexBegun(PathBuf),
    Indexed(Arc<FolderIndex>),
    /// The files that will be searched, one by one, after [`Self::Opened`].
    WillSearch(Vec<PathBuf>),
    /// What the inputs give before that search.
    Opened(OpenQueue),
    Searched(PathBuf, Found),
    /// With where it was saved.
    Renamed(TuneRef, String, Result<PathBuf, saved::RenameError>),
    Favourites(Result<Vec<M3uEntry>, UserFileError>),
    PlaylistSaved(PathBuf, io::Result<()>),
}

/// Where a job sends its reports.
type Reporter = Arc<dyn Fn(JobReport) + Send + Sync>;

impl FileJob {
    /// Whether it may take long. The others write the user's data, and are done before anything else can happen.
    pub fn is_slow(&self) -> bool {
        matches!(
            self,
            Self::ListFolder(_) | Self::Index { .. } | Self::Open(..) | Self::SearchFile(..)
        )
    }

    pub fn perform(self, context: &JobContext, report: impl Fn(JobReport) + Send + Sync + 'static) {
        let report: Reporter = Arc::new(report);
        let JobContext { options, user } = context;
        match self {
            Self::ListFolder(path) => report(folder::list(path)),
            Self::Index {
                folder,
                wants_hvsc,
                control,
            } => folder::index(folder, wants_hvsc, context, &control, &report),
            Self::Open(source, control) => opening::open(source, options, &control, &report),
            Self::SearchFile(file, control) => {
                opening::search(file, SearchDepth::Deep, options, &control, &report)
            }
            Self::Rename(tune, name) => {
                let saved = saved::rename(&tune.album, &tune, &name, options);
                report(JobReport::Renamed(tune, name, saved));
            }
            Self::ReadFavourites => {
                report(JobReport::Favourites(
                    user.as_ref()
                        .map_or(Ok(Vec::new()), UserFolders::favourites),
                ));
            }
            Self::SetFavourite(entry, is_favourite) => report(JobReport::Favourites(match user {
                Some(user) => user.set_favourite(entry, is_favourite),
                None => Err(UserFileError {
                    path: "favourites".into(),
                    cause: io::Error::other("there is no home folder to keep them in"),
                }),
            })),
            Self::SavePlaylist {
                path,
                list,
                replaces,
            } => {
                let saved = list.save(&path, replaces);
                report(JobReport::PlaylistSaved(path, saved));
            }
        }
    }
}

/// A stage of a job that sends its progress to the screen.
fn reporting(control: &Control, report: &Reporter) -> Control {
    let report = Arc::clone(report);
    control.stage(move |progress| report(JobReport::Progress(progress)))
}
