//! The screen's work on files. Each job reports back with events that carry its id.

mod folder;
mod opening;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::game::GameProgram;
use crate::album::{Album, AlbumEdit};
use crate::control::{Control, Progress};
use crate::files::index::{FolderIndex, IndexEntry};
use crate::files::m3u::{M3u, M3uEntry};
use crate::files::queue::OpenQueue;
use crate::files::saved;
use crate::files::user::{UserFileError, UserFolders};
use crate::files::{self, InputOptions};
use crate::hardware::Roms;
use crate::hardware::keys::Script;
use crate::open::{Diagnostic, Found, SearchDepth};
use crate::picture::Picture;
use crate::recipe::Launch;
use crate::record;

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
    Open {
        source: OpenSource,
        all: bool,
        control: Control,
    },
    /// Searches an open file for what its header leaves out.
    SearchFile(PathBuf, Control),
    /// Searches a game where some keys lead, and saves what is new.
    SearchMoment {
        program: GameProgram,
        keys: Script,
        all: bool,
        control: Control,
    },
    /// Gets a file's game ready to be played. With no launch, it is the file's first program.
    StartGame(PathBuf, Option<Launch>),
    TitlePicture(Launch, Control),
    Edit(Arc<Album>, AlbumEdit),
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
    /// The file as its new profile gives it. [`Self::MomentSearched`] follows.
    Revised(PathBuf, Found),
    /// With the number of new tunes.
    MomentSearched(Result<usize, saved::SaveError>),
    GameReady(Result<(GameProgram, Roms), Diagnostic>),
    TitlePicture(Option<Picture>),
    /// With where it was saved.
    Edited(Arc<Album>, AlbumEdit, Result<PathBuf, saved::SaveError>),
    Favourites(Result<Vec<M3uEntry>, UserFileError>),
    PlaylistSaved(PathBuf, io::Result<()>),
}

/// Where a job sends its reports.
type Reporter = Arc<dyn Fn(JobReport) + Send + Sync>;

impl FileJob {
    /// Whether it may take long. The others, which write the user's data or change the mode, are done before anything else can happen.
    pub fn is_slow(&self) -> bool {
        !matches!(
            self,
            Self::Edit(..)
                | Self::StartGame(..)
                | Self::ReadFavourites
                | Self::SetFavourite(..)
                | Self::SavePlaylist { .. }
        )
    }

    pub fn perform(self, context: &JobContext, report: impl Fn(JobReport) + Send + Sync + 'static) {
        let report: Reporter = Arc::new(report);
        let JobContext { options, user } = context;
        let with_all = |all| {
            let mut options = options.clone();
            options.open.all = all;
            options
        };
        match self {
            Self::ListFolder(path) => report(folder::list(path)),
            Self::Index {
                folder,
                wants_hvsc,
                control,
            } => folder::index(folder, wants_hvsc, context, &control, &report),
            Self::Open {
                source,
                all,
                control,
            } => opening::open(source, &with_all(all), &control, &report),
            Self::SearchFile(file, control) => {
                opening::search(file, SearchDepth::Deep, options, &control, &report)
            }
            Self::SearchMoment {
                program,
                keys,
                all,
                control,
            } => {
                opening::search_moment(program, keys, &with_all(all), &control, &report);
            }
            Self::StartGame(file, launch) => {
                let first =
                    || files::first_launch(&file, options.open.machine).map(|(_, launch)| launch);
                let program = launch
                    .map_or_else(first, Ok)
                    .map(|launch| GameProgram { file, launch });
                report(JobReport::GameReady(
                    program.map(|program| (program, options.open.roms.clone())),
                ));
            }
            Self::TitlePicture(launch, control) => {
                let picture = record::title_picture(&launch, &options.open.roms, &control);
                report(JobReport::TitlePicture(picture.ok().flatten()));
            }
            Self::Edit(album, edit) => {
                let saved = saved::save_edit(&album, &edit, options);
                report(JobReport::Edited(album, edit, saved));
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
