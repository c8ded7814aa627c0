//! Runs a batch: checks every name, measures every tune, then writes the longest first.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::plan::{self, Product, Timing};
use super::{Destination, ExportError, Format, Job, Outcome, Progress, Settings, log, midi, wav};

/// The share of a batch's time that measuring usually takes.
const MEASURING_SHARE: f64 = 0.2;

/// Progress is summed in whole steps, so that threads can share one counter.
const STEPS: f64 = 1e15;

/// Exports on rayon's current pool, and gives an outcome for each job in order.
///
/// A job that fails does not stop the others. Once `cancel` is set, unfinished files are removed.
pub fn run(
    jobs: &[Job],
    settings: &Settings,
    cancel: &AtomicBool,
    progress: &(dyn Fn(Progress) + Sync),
) -> Vec<Outcome> {
    let tally = Tally {
        cancel,
        report: progress,
        steps: AtomicU64::new(0),
        finished: AtomicUsize::new(0),
    };
    let products = plan::products(jobs, settings);
    let new_folders = new_album_folders(&products, settings);
    let measuring_share = match settings.wishes.length {
        Some(_) => 0.0,
        None => MEASURING_SHARE,
    };

    let plans: Vec<_> = (jobs, products)
        .into_par_iter()
        .with_max_len(1)
        .map(|(job, products)| {
            let products = products?;
            tally.advance(0.0)?;
            let timing = Timing::of(job, settings);
            tally.advance(measuring_share / jobs.len() as f64)?;
            Ok(Plan {
                job,
                products,
                timing: timing?,
            })
        })
        .collect();
    let outcomes = write_longest_first(plans, settings, &tally, 1.0 - measuring_share);

    for folder in new_folders {
        // Succeeds only where every tune failed and left the folder empty.
        fs::remove_dir(folder).ok();
    }
    outcomes
}

fn new_album_folders(
    products: &[Result<Vec<Product>, ExportError>],
    settings: &Settings,
) -> HashSet<PathBuf> {
    (products.iter().flatten().flatten())
        .filter(|_| matches!(settings.destination, Destination::Folder(_)))
        .filter_map(|product| product.target.path()?.parent())
        .filter(|folder| !folder.exists())
        .map(Path::to_owned)
        .collect()
}

/// A long tune started last would keep one core busy while the others stand idle.
fn write_longest_first(
    plans: Vec<Result<Plan, ExportError>>,
    settings: &Settings,
    tally: &Tally,
    share: f64,
) -> Vec<Outcome> {
    let work = |plan: &Result<Plan, _>| plan.as_ref().map_or(0.0, Plan::work);
    let all_work = plans.iter().map(work).sum::<f64>().max(f64::EPSILON);
    let mut queue: Vec<_> = plans.into_iter().enumerate().collect();
    queue.sort_by(|(_, a), (_, b)| work(b).total_cmp(&work(a)));

    // A bridge hands the jobs out in order, where a parallel vector would be split in halves.
    let mut outcomes: Vec<_> = (queue.into_iter().par_bridge())
        .map(|(index, plan)| {
            let outcome = match plan {
                Ok(plan) => plan.write(settings, tally, share * plan.work() / all_work),
                Err(error) => Outcome {
                    result: Err(error),
                    notes: Vec::new(),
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
    timing: Timing,
}

impl Plan<'_> {
    fn work(&self) -> f64 {
        self.timing.span.length.0 * self.job.tune.chips.len() as f64
    }

    /// Tries every format, so that a tune too silent for a WAV still gets its log.
    fn write(&self, settings: &Settings, tally: &Tally, share: f64) -> Outcome {
        let mut written = Vec::new();
        let mut first_error = None;
        let mut any_succeeded = false;
        let mut remarks = Vec::new();
        for product in &self.products {
            let mut task = Task {
                job: self.job,
                settings,
                timing: self.timing,
                tally,
                share: share / self.products.len() as f64,
                done: 0.0,
                notes: Vec::new(),
            };
            match task.make(product) {
                Ok(()) => {
                    any_succeeded = true;
                    remarks.append(&mut task.notes);
                    written.extend(product.target.path().map(Path::to_owned));
                }
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        let mut notes = Vec::from_iter(self.timing.note().filter(|_| any_succeeded));
        notes.append(&mut remarks);
        if first_error.is_some() {
            let kept = |path: &PathBuf| format!("wrote only {}", super::error::shown(path));
            notes.extend(written.iter().map(kept));
        }
        Outcome {
            result: first_error.map_or(Ok(written), Err),
            notes,
        }
    }
}

/// The writing of one file: all that a format needs to know.
pub struct Task<'a> {
    pub job: &'a Job<'a>,
    pub settings: &'a Settings,
    pub timing: Timing,
    tally: &'a Tally<'a>,
    /// This file's part of the batch.
    share: f64,
    done: f64,
    notes: Vec<String>,
}

impl Task<'_> {
    fn make(&mut self, Product { format, target }: &Product) -> Result<(), ExportError> {
        self.reach(0.0)?;
        let result = match format {
            Format::Wav | Format::Flac => wav::write(self, target),
            Format::Midi => midi::write(self, target),
            Format::Log => log::write(self, target),
        };
        // Too late to cancel: the file is there, or never will be.
        self.reach(1.0).ok();
        result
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

/// The progress of a whole batch.
struct Tally<'a> {
    cancel: &'a AtomicBool,
    report: &'a (dyn Fn(Progress) + Sync),
    steps: AtomicU64,
    finished: AtomicUsize,
}

impl Tally<'_> {
    fn advance(&self, share: f64) -> Result<(), ExportError> {
        if self.cancel.load(Relaxed) {
            return Err(ExportError::Cancelled);
        }
        self.steps.fetch_add((share * STEPS).ceil() as u64, Relaxed);
        self.publish();
        Ok(())
    }

    fn finish_job(&self) {
        self.finished.fetch_add(1, Relaxed);
        self.publish();
    }

    fn publish(&self) {
        (self.report)(Progress {
            done: (self.steps.load(Relaxed) as f64 / STEPS).min(1.0),
            finished: self.finished.load(Relaxed),
        });
    }
}
