//! Runs a batch: checks every name, measures every tune, then writes the longest first.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::{fs, ptr};

use rayon::prelude::*;

use super::error::shown;
use super::loudness::{Gain, Reading};
use super::plan::{self, Files, Product, Timing};
use super::stem::Stem;
use super::tally::Tally;
use super::{ExportError, Format, Job, Outcome, Progress, Settings, Tags};
use super::{flac, log, midi, naming, playlist, sid, wav};
use crate::album::Album;

/// The shares of a batch's time that measuring lengths and loudness usually take.
const MEASURING_SHARE: f64 = 0.2;
const LOUDNESS_SHARE: f64 = 0.45;

/// Exports on rayon's current pool, and gives an outcome for each job in order.
///
/// A job that fails does not stop the others. Once `cancel` is set, unfinished files are removed.
pub fn run(
    jobs: &[Job],
    settings: &Settings,
    cancel: &AtomicBool,
    progress: &(dyn Fn(Progress) + Sync),
) -> Vec<Outcome> {
    let tally = Tally::new(cancel, progress);
    let inputs = plan::inputs(jobs, settings);
    let files = plan::files(jobs, settings, &inputs);
    let albums = albums(jobs, &files);
    let folders: Vec<_> = files.iter().map(|files| files.folder.clone()).collect();
    let share_if = |is_done, share| if is_done { share } else { 0.0 };
    let measuring_share = share_if(settings.wishes.length.is_none(), MEASURING_SHARE);
    let loudness_share = share_if(settings.normalize, LOUDNESS_SHARE);

    let gains: HashMap<_, _> = (albums.par_iter().with_max_len(1))
        .filter(|album| settings.normalize && album.has_sound_to_write)
        .map(|album| {
            let (job, share) = (&jobs[album.job], loudness_share / albums.len() as f64);
            (address(job.album), album_gain(job, settings, &tally, share))
        })
        .collect();
    let plans: Vec<_> = (jobs, files)
        .into_par_iter()
        .with_max_len(1)
        .map(|(job, files)| {
            let Files {
                products, refusal, ..
            } = files;
            if products.is_empty() {
                return Err(refusal);
            }
            tally.advance(0.0)?;
            let timing = Timing::of(job, settings);
            tally.advance(measuring_share / jobs.len() as f64)?;
            Ok(Plan {
                job,
                products,
                refusal,
                timing: timing?,
                gain: *gains.get(&address(job.album)).unwrap_or(&Gain::UNITY),
            })
        })
        .collect();
    let writing_share = 1.0 - measuring_share - loudness_share;
    let mut outcomes = write_longest_first(plans, settings, &tally, writing_share);
    if settings.formats.contains(&Format::Sid) {
        // Beside other formats, the whole of the progress has been shared out.
        let share = share_if(settings.formats.len() == 1, 1.0);
        let writer = sid::Writer {
            settings,
            inputs: &inputs,
            tally: &tally,
            share,
        };
        sid::write_all(jobs, &folders, &writer, &mut outcomes);
    }

    for album in albums {
        let Some(folder) = album.folder else { continue };
        if settings.has_sound() && !settings.stems {
            let updated = playlist::update(&jobs[album.job], &folder, settings, &inputs);
            add_playlist(&mut outcomes[album.job], updated);
        }
        if album.is_folder_new {
            // Succeeds only where every tune failed and left the folder empty.
            fs::remove_dir(folder).ok();
        }
    }
    outcomes
}

/// What the jobs of one album have in common.
struct AlbumWork {
    /// The last job of those that show most of the hardware that the user chose.
    job: usize,
    folder: Option<PathBuf>,
    is_folder_new: bool,
    has_sound_to_write: bool,
}

fn address(album: &Album) -> usize {
    ptr::from_ref(album).addr()
}

fn albums(jobs: &[Job], files: &[Files]) -> Vec<AlbumWork> {
    let departures = |index: usize| naming::departures(&jobs[index]).len();
    let mut albums = HashMap::new();
    for (index, (job, files)) in jobs.iter().zip(files).enumerate() {
        let album = albums
            .entry(address(job.album))
            .or_insert_with(|| AlbumWork {
                job: index,
                folder: files.folder.clone(),
                is_folder_new: files.folder.as_ref().is_some_and(|it| !it.exists()),
                has_sound_to_write: false,
            });
        album.has_sound_to_write |= files.products.iter().any(|it| it.format.is_sound());
        if departures(index) >= departures(album.job) {
            album.job = index;
        }
    }
    albums.into_values().collect()
}

/// Listens to the tunes that are not selected too, so that any selection gets the same gain.
fn album_gain(job: &Job, settings: &Settings, tally: &Tally, share: f64) -> Gain {
    let jobs: Vec<_> = job.whole_album().collect();
    let share = share / jobs.len() as f64;
    let read = |job| {
        tally.advance(0.0).ok()?;
        let timing = Timing::of(job, settings).ok()?;
        Reading::take(&mut Task::new(job, settings, timing, tally, share))
    };
    let readings: Vec<_> = jobs.par_iter().with_max_len(1).filter_map(read).collect();
    Gain::for_album(&readings)
}

/// A playlist of the user's own is no reason to fail the tunes.
fn add_playlist(outcome: &mut Outcome, updated: Result<Option<PathBuf>, ExportError>) {
    match updated {
        Ok(path) => outcome.playlist = path,
        Err(ExportError::Exists(path)) => outcome.notes.push(format!(
            "{} is not as Sidetrack wrote it, so it is kept; --force replaces it",
            shown(&path)
        )),
        Err(error) => outcome.fail(error),
    }
}

impl Outcome {
    /// An earlier failure keeps its place.
    pub(super) fn fail(&mut self, error: ExportError) {
        match &self.result {
            Ok(written) => {
                self.notes.extend(wrote_only(written));
                self.result = Err(error);
            }
            Err(_) => self.notes.push(error.to_string()),
        }
    }
}

fn wrote_only(paths: &[PathBuf]) -> impl Iterator<Item = String> {
    paths
        .iter()
        .map(|path| format!("wrote only {}", shown(path)))
}

/// With nothing to write, the cause: none if the work is finished.
type Planned<'a> = Result<Plan<'a>, Option<ExportError>>;

/// A long tune started last would keep one core busy while the others stand idle.
fn write_longest_first(
    plans: Vec<Planned>,
    settings: &Settings,
    tally: &Tally,
    share: f64,
) -> Vec<Outcome> {
    let work = |plan: &Planned| plan.as_ref().map_or(0.0, Plan::work);
    let all_work = plans.iter().map(work).sum::<f64>().max(f64::EPSILON);
    let mut queue: Vec<_> = plans.into_iter().enumerate().collect();
    queue.sort_by(|(_, a), (_, b)| work(b).total_cmp(&work(a)));

    // A bridge hands the jobs out in order, where a parallel vector would be split in halves.
    let mut outcomes: Vec<_> = (queue.into_iter().par_bridge())
        .map(|(index, plan)| {
            let share = share * work(&plan) / all_work;
            let outcome = match plan {
                Ok(plan) => plan.write(settings, tally, share),
                Err(cause) => Outcome {
                    was_finished: cause.is_none(),
                    result: cause.map_or(Ok(Vec::new()), Err),
                    playlist: None,
                    notes: Vec::new(),
                    warning: None,
                },
            };
            tally.finish_job();
            (index, outcome)
        })
        .collect();
    outcomes.sort_by_key(|&(index, _)| index);
    outcomes.into_iter().map(|(_, outcome)| outcome).collect()
}

struct Plan<'a> {
    job: &'a Job<'a>,
    products: Vec<Product>,
    /// Why some of the job's files are not among the products.
    refusal: Option<ExportError>,
    timing: Timing,
    gain: Gain,
}

impl Plan<'_> {
    fn work(&self) -> f64 {
        self.timing.span.length.0 * self.job.tune.hardware.chip_count() as f64
    }

    /// Tries every format, so that a tune too silent for a WAV still gets its log.
    fn write(self, settings: &Settings, tally: &Tally, share: f64) -> Outcome {
        let share = share / self.products.len() as f64;
        let mut written = Vec::new();
        let mut notes = Vec::new();
        let mut first_error = self.refusal;
        for product in &self.products {
            let mut task = Task {
                gain: self.gain,
                stem: product.stem,
                notes: Vec::from_iter(self.timing.note()),
                ..Task::new(self.job, settings, self.timing, tally, share)
            };
            match task.make(product) {
                Ok(()) => {
                    task.notes.retain(|note| !notes.contains(note));
                    notes.append(&mut task.notes);
                    written.extend(product.target.path().map(Path::to_owned));
                }
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        if first_error.is_some() {
            notes.extend(wrote_only(&written));
        }
        Outcome {
            warning: (first_error
                .is_none()
                .then(|| self.timing.stoppage(self.job)))
            .flatten(),
            result: first_error.map_or(Ok(written), Err),
            was_finished: false,
            playlist: None,
            notes,
        }
    }
}

/// The writing of one file: all that a format needs to know.
pub struct Task<'a> {
    pub job: &'a Job<'a>,
    pub settings: &'a Settings,
    pub timing: Timing,
    pub gain: Gain,
    pub stem: Option<Stem>,
    tally: &'a Tally<'a>,
    /// This file's part of the batch.
    share: f64,
    done: f64,
    notes: Vec<String>,
}

impl<'a> Task<'a> {
    fn new(
        job: &'a Job,
        settings: &'a Settings,
        timing: Timing,
        tally: &'a Tally,
        share: f64,
    ) -> Self {
        Self {
            job,
            settings,
            timing,
            gain: Gain::UNITY,
            stem: None,
            tally,
            share,
            done: 0.0,
            notes: Vec::new(),
        }
    }

    fn make(&mut self, Product { format, target, .. }: &Product) -> Result<(), ExportError> {
        self.reach(0.0)?;
        let result = match format {
            Format::Wav => wav::write(self, target),
            Format::Flac => flac::write(self, target),
            Format::Midi => midi::write(self, target),
            // Never a product: `sid::write_all` makes it.
            Format::Sid => Ok(()),
            Format::Log => log::write(self, target),
        };
        // Too late to cancel: the file is there, or never will be.
        self.reach(1.0).ok();
        result
    }

    /// The tune's tags, with what sets this file apart.
    pub fn tags(&self) -> Tags {
        let mut tags = Tags::of(self.job);
        if let Some(stem) = self.stem {
            tags.title = format!("{} ({})", tags.title, stem.name());
        }
        if let Some(alternation) = self.settings.alternation {
            let rendition = alternation.counterpart(self.job.rendition);
            let other = Tags::of(&Job {
                rendition,
                ..*self.job
            });
            tags.comment = format!("{}; in turns with {}", tags.comment, other.comment);
        }
        tags
    }

    /// Tells the user something about the file, once it has been written.
    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// Reports how much of the file is done, from 0 to 1. Fails once the batch is cancelled.
    pub fn reach(&mut self, done: f64) -> Result<(), ExportError> {
        let gain = done - self.done;
        self.done = done;
        self.tally.advance(gain * self.share)
    }
}
