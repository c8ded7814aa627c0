//! Exports folders album by album, into the same layout, and leaves finished work alone.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex};
use std::{io, thread};

use rayon::ThreadPool;

use super::naming::Folders;
use super::tree::{self, InputFolder, InputProblems};
use super::{BatchReport, Destination, ExportError, ExportSettings, FinishedWork};
use super::{RequestDigest, searched_inputs};
use crate::album::Album;
use crate::control::{Cancelled, Control};
use crate::encode::{Job, TrackList};
use crate::files::InputOptions;
use crate::hardware::HardwareChoice;

/// With more albums under way than threads, no thread waits for another to finish an album.
const ALBUMS_PER_THREAD: usize = 2;

/// An export of inputs among which are folders.
pub struct Collection<'a> {
    pub inputs: &'a [PathBuf],
    pub options: &'a InputOptions,
    /// Gives the indices of the tunes that are wanted of an album.
    pub select: &'a (dyn Fn(&Album) -> Vec<usize> + Sync),
    pub hardware: HardwareChoice,
    pub settings: &'a ExportSettings,
    pub request: &'a RequestDigest,
    /// The folder that gets the inputs' layout.
    pub root: &'a Path,
    /// Called from several threads.
    pub tell: &'a (dyn Fn(CollectionEvent) + Sync),
}

/// A step in the export of a collection.
pub enum CollectionEvent<'a> {
    /// An album's batch is over.
    Exported(&'a [Job<'a>], &'a BatchReport),
    /// Some inputs were not opened, because all their files are there.
    Skipped(FinishedWork),
}

/// Why the export of a collection stopped.
#[derive(Debug, thiserror::Error)]
pub enum CollectionError {
    /// The settings cannot suit an album.
    #[error(transparent)]
    Refused(#[from] ExportError),
    #[error("cannot start the worker threads: {0}")]
    Threads(#[from] io::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// An album that waits for a thread.
struct QueuedAlbum {
    tracks: TrackList,
    folder: PathBuf,
    /// For the album's receipt.
    searched: Arc<HashMap<PathBuf, usize>>,
}

impl Collection<'_> {
    /// Exports everything. The control's steps are files, most of which are an album each.
    pub fn export(
        &self,
        pool: &ThreadPool,
        control: &Control,
    ) -> Result<InputProblems, CollectionError> {
        let mut problems = InputProblems::default();
        let folders = tree::input_folders(self.inputs, self.root, &mut problems);
        let files = || folders.iter().flat_map(|folder| &folder.files);
        control.add_work(files().count() as u64);
        let settings = ExportSettings {
            inputs: self.settings.inputs.clone().with_found(files()),
            ..self.settings.clone()
        };
        let (sender, receiver) = mpsc::sync_channel(pool.current_num_threads());
        let receiver = Mutex::new(receiver);
        let next = || receiver.lock().ok()?.recv().ok();
        let write_albums = || {
            while let Some(queued) = next() {
                self.write(queued, &settings, pool, control);
            }
        };
        let has_games = thread::scope(|scope| {
            for _ in 0..pool.current_num_threads() * ALBUMS_PER_THREAD {
                thread::Builder::new().spawn_scoped(scope, write_albums)?;
            }
            self.queue(folders, &mut problems, sender, control)
        })?;
        if !has_games && problems.errors.is_empty() {
            let folders = self.inputs.iter().filter(|path| path.is_dir());
            problems.errors.extend(folders.map(|path| tree::bare(path)));
        }
        Ok(problems)
    }

    fn write(
        &self,
        queued: QueuedAlbum,
        settings: &ExportSettings,
        pool: &ThreadPool,
        control: &Control,
    ) {
        let settings = ExportSettings {
            destination: Destination::Album(queued.folder),
            ..settings.clone()
        };
        let jobs = Vec::from_iter(queued.tracks.jobs(self.hardware));
        let report = pool.install(|| super::run(&jobs, &settings, &control.stage(|_| {})));
        self.request.record(&jobs, &report, &queued.searched);
        (self.tell)(CollectionEvent::Exported(&jobs, &report));
        control.advance(1);
    }

    /// Opens the files no faster than their albums are taken, and says whether any held a game.
    fn queue(
        &self,
        folders: Vec<InputFolder>,
        problems: &mut InputProblems,
        sender: SyncSender<QueuedAlbum>,
        control: &Control,
    ) -> Result<bool, CollectionError> {
        let (mut names, mut has_games) = (Folders::default(), false);
        for mut input in folders {
            let (parent, all) = (self.root.join(&input.relative), input.files.len());
            let finished = self.request.drop_finished(&parent, &mut input.files);
            has_games |= input.files.len() < all;
            (self.tell)(CollectionEvent::Skipped(finished));
            control.advance((all - input.files.len()) as u64);
            input.open(
                self.options,
                control,
                problems,
                |mut albums, errors, files| {
                    has_games |= !albums.is_empty();
                    albums.retain(|album| !(self.select)(album).is_empty());
                    control.advance(files.saturating_sub(albums.len()) as u64);
                    let searched = Arc::new(searched_inputs(albums.iter(), errors));
                    for album in albums {
                        control.check()?;
                        let selected = (self.select)(&album);
                        let tracks = TrackList::new(album, selected, self.settings.encoding.preset);
                        super::check(&Vec::from_iter(tracks.jobs(self.hardware)), self.settings)?;
                        let album = &tracks.album;
                        let folder = if album.is_from_profile() {
                            names.by_title(&parent, album)
                        } else {
                            names.by_title_and_file(&parent, album)
                        };
                        let searched = Arc::clone(&searched);
                        let queued = QueuedAlbum {
                            tracks,
                            folder,
                            searched,
                        };
                        sender.send(queued).map_err(|_| Cancelled)?;
                    }
                    Ok::<_, CollectionError>(())
                },
            )?;
        }
        Ok(has_games)
    }
}
