//! Exports folders album by album, into the same layout, and leaves finished work alone.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::thread;

use indicatif::ProgressBar;

use super::tree::{self, Problems, Shelf};
use super::{Arguments, Summary};
use crate::album::Album;
use crate::cli::report::{self, Failure};
use crate::cli::{interrupt, select};
use crate::export::{self, Destination, Folders, Job, Settings};

/// With more albums under way than threads, no thread waits for another to finish an album.
const ALBUMS_PER_THREAD: usize = 2;

struct Collection<'a> {
    arguments: &'a Arguments,
    settings: &'a Settings,
    root: &'a Path,
    /// Counts files, most of which are an album each.
    bar: ProgressBar,
}

/// An album, and the folder that it goes into.
type Order = (Album, PathBuf);

pub fn export(arguments: &Arguments, settings: &Settings, root: &Path) -> Result<(), Failure> {
    let mut problems = Problems::default();
    let shelves = tree::shelves(&arguments.tunes.inputs, root, &mut problems);
    let files: usize = shelves.iter().map(|shelf| shelf.files.len()).sum();
    let collection = Collection {
        arguments,
        settings,
        root,
        bar: report::progress_bar("Exporting", files as u64),
    };
    let pool = arguments.workers.pool(usize::MAX)?;
    let summary = Mutex::new(Summary::default());
    let work = |cancel: &AtomicBool| {
        let (sender, receiver) = mpsc::sync_channel(pool.current_num_threads());
        let receiver = Mutex::new(receiver);
        let next = || -> Option<Order> { receiver.lock().ok()?.recv().ok() };
        let write_albums = || {
            while let Some((album, folder)) = next() {
                let settings = Settings {
                    destination: Destination::Album(folder),
                    ..settings.clone()
                };
                let jobs = collection.jobs(&album);
                let outcomes = pool.install(|| export::run(&jobs, &settings, cancel, &|_| {}));
                let mut summary = summary.lock().unwrap_or_else(PoisonError::into_inner);
                collection.bar.suspend(|| summary.add(&jobs, &outcomes));
                collection.bar.inc(1);
            }
        };
        thread::scope(|scope| {
            for _ in 0..pool.current_num_threads() * ALBUMS_PER_THREAD {
                (thread::Builder::new().spawn_scoped(scope, write_albums))
                    .map_err(|cause| anyhow::anyhow!("cannot start the worker threads: {cause}"))?;
            }
            collection.order(&shelves, &mut problems, sender, cancel)
        })
    };
    let bar = collection.bar.clone();
    let albums = interrupt::guard(work, move || bar.finish_and_clear());
    collection.bar.finish_and_clear();
    let albums = albums??;

    let mut summary = summary.into_inner().unwrap_or_else(PoisonError::into_inner);
    if albums == 0 && problems.errors.is_empty() {
        let folders = arguments.tunes.inputs.iter().filter(|path| path.is_dir());
        problems.errors.extend(folders.map(|path| tree::bare(path)));
    }
    problems.warnings.iter().for_each(report::warning);
    problems.errors.iter().for_each(report::error);
    if summary.tunes == 0 && problems.errors.is_empty() {
        return Err(Failure::usage(
            "no tune matches --tune; `sidetrack list` names them",
        ));
    }
    summary.failures.sort();
    summary.conclude()?;
    if problems.errors.is_empty() {
        Ok(())
    } else {
        Err(Failure::Reported)
    }
}

impl Collection<'_> {
    fn jobs<'a>(&self, album: &'a Album) -> Vec<Job<'a>> {
        let selected = select::in_one_of_many(album, &self.arguments.tunes.tune);
        (selected.map(|tune| self.arguments.job(album, tune))).collect()
    }

    /// Opens the files no faster than their albums are taken, and counts the albums.
    fn order(
        &self,
        shelves: &[Shelf],
        problems: &mut Problems,
        sender: SyncSender<Order>,
        cancel: &AtomicBool,
    ) -> Result<usize, Failure> {
        let options = self.arguments.tunes.discovery();
        let mut folders = Folders::default();
        let mut count = 0;
        for shelf in shelves {
            let parent = self.root.join(&shelf.place);
            shelf.open(&options, problems, |albums, files| {
                self.bar.inc(files.saturating_sub(albums.len()) as u64);
                count += albums.len();
                for album in albums {
                    export::check(&self.jobs(&album), self.settings).map_err(Failure::usage)?;
                    let folder = if tree::is_known_game(&album) {
                        folders.by_title(&parent, &album)
                    } else {
                        folders.by_title_and_file(&parent, &album)
                    };
                    if cancel.load(Relaxed) || sender.send((album, folder)).is_err() {
                        return Err(Failure::Reported);
                    }
                }
                Ok(())
            })?;
        }
        Ok(count)
    }
}
