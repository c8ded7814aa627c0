//! Exports folders album by album, into the same layout, and leaves finished work alone.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use indicatif::ProgressBar;

use super::tree::{self, Problems, Shelf};
use super::{Arguments, Summary};
use crate::album::Album;
use crate::cli::report::{self, Failure};
use crate::cli::{interrupt, select};
use crate::export::rerun::{self, Request};
use crate::export::{self, Destination, Folders, Job, Settings};

/// With more albums under way than threads, no thread waits for another to finish an album.
const ALBUMS_PER_THREAD: usize = 2;

struct Collection<'a> {
    arguments: &'a Arguments,
    settings: &'a Settings,
    root: &'a Path,
    request: Request,
    summary: Mutex<Summary>,
    /// Counts files, most of which are an album each.
    bar: ProgressBar,
}

/// An album, and the folder that it goes into.
struct Order {
    album: Album,
    folder: PathBuf,
    /// For the album's receipt.
    searched: Arc<HashMap<PathBuf, usize>>,
}

pub fn export(arguments: &Arguments, settings: &Settings, root: &Path) -> Result<(), Failure> {
    let mut problems = Problems::default();
    let shelves = tree::shelves(&arguments.tunes.inputs, root, &mut problems);
    let files: usize = shelves.iter().map(|shelf| shelf.files.len()).sum();
    let found = shelves.iter().flat_map(|shelf| &shelf.files);
    let settings = &Settings {
        inputs: settings.inputs.clone().with_found(found),
        ..settings.clone()
    };
    let collection = Collection {
        request: arguments.request(settings),
        summary: Mutex::default(),
        arguments,
        settings,
        root,
        bar: report::progress_bar("Exporting", files as u64),
    };
    let pool = arguments.workers.pool(usize::MAX)?;
    let work = |cancel: &AtomicBool| {
        let (sender, receiver) = mpsc::sync_channel(pool.current_num_threads());
        let receiver = Mutex::new(receiver);
        let next = || -> Option<Order> { receiver.lock().ok()?.recv().ok() };
        let write_albums = || {
            while let Some(Order {
                album,
                folder,
                searched,
            }) = next()
            {
                let settings = Settings {
                    destination: Destination::Album(folder),
                    ..settings.clone()
                };
                let jobs = collection.jobs(&album);
                let report = pool.install(|| export::run(&jobs, &settings, cancel, &|_| {}));
                collection.request.record(&jobs, &report, &searched);
                let mut summary = collection.summary();
                collection.bar.suspend(|| summary.add(&jobs, &report));
                collection.bar.inc(1);
            }
        };
        thread::scope(|scope| {
            for _ in 0..pool.current_num_threads() * ALBUMS_PER_THREAD {
                (thread::Builder::new().spawn_scoped(scope, write_albums))
                    .map_err(|cause| anyhow::anyhow!("cannot start the worker threads: {cause}"))?;
            }
            collection.order(shelves, &mut problems, sender, cancel)
        })
    };
    let bar = collection.bar.clone();
    let albums = interrupt::guard(work, move || bar.finish_and_clear());
    collection.bar.finish_and_clear();
    let albums = albums??;

    let mut summary = std::mem::take(&mut *collection.summary());
    if albums == 0 && summary.tunes == 0 && problems.errors.is_empty() {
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
    fn summary(&self) -> MutexGuard<'_, Summary> {
        self.summary.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn jobs<'a>(&self, album: &'a Album) -> Vec<Job<'a>> {
        let selected = select::in_one_of_many(album, &self.arguments.tunes.tune);
        (selected.map(|tune| self.arguments.job(album, tune))).collect()
    }

    /// Opens the files no faster than their albums are taken, and counts the albums.
    fn order(
        &self,
        shelves: Vec<Shelf>,
        problems: &mut Problems,
        sender: SyncSender<Order>,
        cancel: &AtomicBool,
    ) -> Result<usize, Failure> {
        let options = self.arguments.tunes.discovery();
        let mut folders = Folders::default();
        let mut count = 0;
        for mut shelf in shelves {
            let parent = self.root.join(&shelf.place);
            let all = shelf.files.len();
            let finished = self.request.drop_finished(&parent, &mut shelf.files);
            self.summary().add_finished(finished);
            self.bar.inc((all - shelf.files.len()) as u64);
            shelf.open(&options, problems, |mut albums, errors, files| {
                self.bar.inc(files.saturating_sub(albums.len()) as u64);
                count += albums.len();
                albums.retain(|album| !self.jobs(album).is_empty());
                let searched = Arc::new(rerun::searched_inputs(albums.iter(), errors));
                for album in albums {
                    export::check(&self.jobs(&album), self.settings).map_err(Failure::usage)?;
                    let folder = if tree::is_known_game(&album) {
                        folders.by_title(&parent, &album)
                    } else {
                        folders.by_title_and_file(&parent, &album)
                    };
                    let searched = Arc::clone(&searched);
                    let order = Order {
                        album,
                        folder,
                        searched,
                    };
                    if cancel.load(Relaxed) || sender.send(order).is_err() {
                        return Err(Failure::Reported);
                    }
                }
                Ok(())
            })?;
        }
        Ok(count)
    }
}
