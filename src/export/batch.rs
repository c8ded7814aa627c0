//! Runs a batch: checks every name, measures every tune, then writes the longest first.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::folder::Occupant;
use super::loudness::{Gain, Reading};
use super::manifest::Extent;
use super::plan::{self, AlbumPlan, Product};
use super::report::{AlbumReport, FileReport, Report, Status};
use super::tally::Tally;
use super::target::{Inputs, Sink};
use super::task::Task;
use super::timing::Timing;
use super::{ExportError, Format, Job, Progress, Settings};
use super::{flac, log, midi, playlist, sid, wav};

/// The shares of a batch's time that measuring lengths and loudness usually take.
const MEASURING_SHARE: f64 = 0.2;
const LOUDNESS_SHARE: f64 = 0.45;

/// A rip costs about as much as rendering this many seconds of each of its tunes.
const RIP_WORK: f64 = 120.0;

/// Exports on rayon's current pool.
///
/// A file that fails does not stop the others. Once `cancel` is set, unfinished files are removed.
pub fn run(
    jobs: &[Job],
    settings: &Settings,
    cancel: &AtomicBool,
    progress: &(dyn Fn(Progress) + Sync),
) -> Report {
    let sources = jobs.iter().flat_map(|job| &job.album.files);
    let inputs = settings.inputs.clone().with_named(sources);
    let albums = plan::albums(jobs, settings, &inputs);
    let mut batch = Batch {
        jobs,
        settings,
        inputs,
        tally: Tally::new(cancel, progress),
        gains: HashMap::new(),
        timings: HashMap::new(),
    };
    let products = albums.par_iter();
    let products = products.flat_map_iter(|album| album.products(jobs, settings));
    let checked: Vec<_> = products.map(|product| batch.check(product)).collect();
    let (mut wanted, mut files) = (Vec::new(), Vec::new());
    for product in checked {
        match product {
            Checked::Wanted(product) => wanted.push(product),
            Checked::Settled(report) => files.push(report),
        }
    }
    let writing_share = 1.0 - batch.measure(&wanted) - batch.measure_loudness(&albums, &wanted);
    files.extend(batch.write_longest_first(wanted, writing_share));
    files.sort_by_key(|file| (file.jobs[0], file.format, file.stem));
    let albums = albums.iter().map(|album| batch.finish(album)).collect();
    Report { files, albums }
}

struct Batch<'a> {
    jobs: &'a [Job<'a>],
    settings: &'a Settings,
    inputs: Inputs,
    tally: Tally<'a>,
    /// By each album's first job.
    gains: HashMap<usize, Gain>,
    /// By job.
    timings: HashMap<usize, Result<Timing, ExportError>>,
}

enum Checked<'a> {
    Wanted(Product<'a>),
    /// Finished by an earlier run, or refused.
    Settled(FileReport),
}

impl Batch<'_> {
    fn check<'p>(&self, product: Product<'p>) -> Checked<'p> {
        match product.check(self.jobs, self.settings, &self.inputs) {
            Ok(Occupant::Finished) => Checked::Settled(product.report(Ok(Status::Skipped))),
            Ok(_) => Checked::Wanted(product),
            Err(error) => Checked::Settled(product.report(Err(error))),
        }
    }

    /// Finds the lengths, and gives the share of the batch that this was.
    fn measure(&mut self, wanted: &[Product]) -> f64 {
        let timed = wanted.iter().filter(|file| file.format != Format::Sid);
        let indices = Vec::from_iter(timed.map(|file| file.jobs[0]).collect::<BTreeSet<_>>());
        let is_measured = self.settings.wishes.length.is_none() && !indices.is_empty();
        let share = if is_measured { MEASURING_SHARE } else { 0.0 };
        let timing = |index: usize| {
            self.tally.advance(0.0)?;
            let timing = Timing::of(&self.jobs[index], self.settings);
            self.tally.advance(share / indices.len() as f64)?;
            timing
        };
        let each = indices.par_iter().with_max_len(1);
        self.timings = each.map(|&index| (index, timing(index))).collect();
        share
    }

    /// Finds the albums' gains, and gives the share of the batch that this was.
    fn measure_loudness(&mut self, albums: &[AlbumPlan], wanted: &[Product]) -> f64 {
        let sounds = wanted.iter().filter(|file| file.format.is_sound());
        let heard: BTreeSet<_> = sounds.map(|file| file.album.jobs[0]).collect();
        if !self.settings.normalize || heard.is_empty() {
            return 0.0;
        }
        let share = LOUDNESS_SHARE / heard.len() as f64;
        let each = albums.par_iter().with_max_len(1);
        self.gains = each
            .filter(|album| heard.contains(&album.jobs[0]))
            .map(|album| (album.jobs[0], self.gain(album.typical(self.jobs), share)))
            .collect();
        LOUDNESS_SHARE
    }

    /// Listens to the tunes that are not selected too, so that any selection gets the same gain.
    fn gain(&self, job: &Job, share: f64) -> Gain {
        let jobs: Vec<_> = job.whole_album().collect();
        let share = share / jobs.len() as f64;
        let read = |job| {
            self.tally.advance(0.0).ok()?;
            let timing = Timing::of(job, self.settings).ok()?;
            Reading::take(&mut Task::new(
                job,
                self.settings,
                timing,
                &self.tally,
                share,
            ))
        };
        let readings: Vec<_> = jobs.par_iter().with_max_len(1).filter_map(read).collect();
        Gain::for_album(&readings)
    }

    fn work(&self, product: &Product) -> f64 {
        let chips = self.jobs[product.jobs[0]].tune.hardware.chip_count() as f64;
        match self.timings.get(&product.jobs[0]) {
            _ if product.format == Format::Sid => RIP_WORK * product.jobs.len() as f64,
            Some(Ok(timing)) => timing.span.length.0 * chips,
            _ => 0.0,
        }
    }

    /// A long tune started last would keep one core busy while the others stand idle.
    fn write_longest_first(&self, mut queue: Vec<Product>, share: f64) -> Vec<FileReport> {
        let all_work = queue.iter().map(|file| self.work(file)).sum::<f64>();
        queue.sort_by(|a, b| self.work(b).total_cmp(&self.work(a)));
        // Each job's files that are still to come.
        let mut open = vec![0; self.jobs.len()];
        for &job in queue.iter().flat_map(|file| &file.jobs) {
            open[job] += 1;
        }
        (0..open.iter().filter(|&&count| count == 0).count()).for_each(|_| self.tally.finish_job());
        let open: Vec<_> = open.into_iter().map(AtomicUsize::new).collect();

        // A bridge hands the files out in order, where a parallel vector would be split in halves.
        let files = queue.into_iter().par_bridge().flat_map_iter(|product| {
            let share = share * self.work(&product) / all_work.max(f64::EPSILON);
            let reports = self.write_or_split(&product, share);
            for &job in &product.jobs {
                if open[job].fetch_sub(1, Relaxed) == 1 {
                    self.tally.finish_job();
                }
            }
            reports
        });
        files.collect()
    }

    /// One tune that cannot be ripped should not cost a part the others.
    fn write_or_split(&self, product: &Product, share: f64) -> Vec<FileReport> {
        let report = self.write(product, share);
        let is_unfit = matches!(
            report.result,
            Err(ExportError::Unfit(_) | ExportError::Fault(_))
        );
        if !is_unfit || product.jobs.len() == 1 || product.album.folder.is_none() {
            return vec![report];
        }
        let write_alone = |&job: &usize| match self.check(product.album.product(
            vec![job],
            Format::Sid,
            self.jobs,
            self.settings,
        )) {
            Checked::Wanted(single) => self.write(&single, 0.0),
            Checked::Settled(report) => report,
        };
        product.jobs.iter().map(write_alone).collect()
    }

    fn write(&self, product: &Product, share: f64) -> FileReport {
        let mut report = product.report(Ok(Status::Written));
        let mut write = || {
            self.tally.advance(0.0)?;
            let mut sink = product.target.open(product.format == Format::Flac)?;
            let extent = self.encode(product, &mut sink, share, &mut report);
            let extent = extent.map_err(|error| product.target.blame(error))?;
            product.finish(sink, extent, self.jobs, self.settings)
        };
        match write() {
            Ok(Status::Written) => report,
            other => product.report(other),
        }
    }

    fn encode(
        &self,
        product: &Product,
        sink: &mut Sink,
        share: f64,
        report: &mut FileReport,
    ) -> Result<Extent, ExportError> {
        let write = match product.format {
            Format::Wav => wav::write,
            Format::Flac => flac::write,
            Format::Midi => midi::write,
            Format::Log => log::write,
            Format::Sid => {
                report.notes = sid::write(&product.members(self.jobs), &self.tally, sink)?;
                self.tally.advance(share).ok();
                return Ok(Extent::default());
            }
        };
        let job = &self.jobs[product.jobs[0]];
        let timing = self.timings[&product.jobs[0]].clone()?;
        let mut task = Task::new(job, self.settings, timing, &self.tally, share);
        task.gain = *self
            .gains
            .get(&product.album.jobs[0])
            .unwrap_or(&Gain::UNITY);
        task.stem = product.stem;
        task.notes.extend(timing.note());
        write(&mut task, sink)?;
        // Too late to cancel: the file is whole.
        task.reach(1.0).ok();
        report.warning = timing.stoppage(job);
        let is_sound = product.format.is_sound();
        let extent = Extent {
            seconds: Some((timing.span.length.0 * 1e3).round() / 1e3),
            rate: is_sound.then_some(self.settings.output.rate.0),
            r#loop: task.loop_points().filter(|_| is_sound),
        };
        report.notes = task.notes;
        Ok(extent)
    }

    fn finish(&self, album: &AlbumPlan) -> AlbumReport {
        let mut report = AlbumReport {
            jobs: album.jobs.clone(),
            folder: None,
            playlist: None,
            playlist_result: Ok(Status::Skipped),
        };
        if let Some(Ok(folder)) = &album.folder {
            let job = album.typical(self.jobs);
            if self.settings.has_sound() && !self.settings.stems {
                report.playlist = Some(playlist::path(job, &folder.path));
                report.playlist_result = playlist::update(job, folder, self.settings, &self.inputs);
            }
            report.folder = Some(folder.path.clone());
            folder.tidy();
        }
        report
    }
}
