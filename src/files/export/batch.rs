//! Runs a batch: checks every name, measures every tune, then writes the longest first.

use std::collections::{BTreeSet, HashMap};
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::folder::Occupant;
use super::manifest::Extent;
use super::plan::{self, AlbumPlan, PlannedFile};
use super::report::{AlbumReport, BatchReport, FileReport, FileStatus};
use super::{Destination, ExportError, ExportSettings};
use super::{cover, playlist};
use crate::control::Control;
use crate::encode::{
    CoverArt, EncodeError, EncodeTask, Format, Job, LoudnessReading, Lufs, Preset, Timing,
    TrackLevel, psid,
};
use crate::files::{OutputWriter, ProtectedFiles};

/// The shares of a batch's time that measuring lengths and loudness usually take.
const MEASURING_SHARE: f64 = 0.2;
const LOUDNESS_SHARE: f64 = 0.45;

/// The steps of progress in a batch.
const STEPS: u64 = 1 << 40;

/// A rip costs about as much as rendering this many seconds of each of its tunes.
const RIP_WORK: f64 = 120.0;

/// The bytes that a batch's tunes share for their logs, from measuring until writing.
const LOG_ROOM: usize = 24 << 20;

/// Exports on rayon's current pool.
///
/// A file that fails does not stop the others. Once it is cancelled, unfinished files are removed.
/// The control's items count the jobs that are over.
pub fn run(jobs: &[Job], settings: &ExportSettings, control: &Control) -> BatchReport {
    control.add_work(STEPS);
    let sources = jobs.iter().flat_map(|job| &job.album.files);
    let inputs = settings.inputs.clone().with_named(sources);
    let albums = plan::albums(jobs, settings, &inputs);
    let mut batch = Batch {
        jobs,
        settings,
        inputs,
        control,
        levels: HashMap::new(),
        timings: HashMap::new(),
        covers: HashMap::new(),
        has_spare_cores: false,
    };
    let planned_files = albums.par_iter();
    let planned_files = planned_files.flat_map_iter(|album| album.planned_files(jobs, settings));
    let checked: Vec<_> = planned_files.map(|planned| batch.check(planned)).collect();
    let (mut wanted, mut files) = (Vec::new(), Vec::new());
    for planned in checked {
        match planned {
            Checked::Wanted(planned) => wanted.push(planned),
            Checked::Settled(report) => files.push(report),
        }
    }
    // A collection has other albums for the other cores.
    batch.has_spare_cores = wanted.len() < rayon::current_num_threads()
        && !matches!(settings.destination, Destination::Album(_));
    batch.draw_covers(&albums, &wanted);
    let writing_share = 1.0 - batch.measure(&wanted) - batch.measure_loudness(&albums, &wanted);
    files.extend(batch.write_longest_first(wanted, writing_share));
    files.sort_by_key(|file| (file.jobs[0], file.format, file.stem));
    let albums = albums.iter().map(|album| batch.finish(album)).collect();
    BatchReport { files, albums }
}

fn steps(share: f64) -> u64 {
    (share * STEPS as f64).ceil() as u64
}

/// A batch under way.
struct Batch<'a> {
    jobs: &'a [Job<'a>],
    settings: &'a ExportSettings,
    inputs: ProtectedFiles,
    control: &'a Control,
    /// By job and format.
    levels: HashMap<(usize, Format), TrackLevel>,
    /// By each album's first job.
    covers: HashMap<usize, CoverArt>,
    has_spare_cores: bool,
    /// By job.
    timings: HashMap<usize, Result<Timing, EncodeError>>,
}

/// A planned file, once what stands under its name is known.
enum Checked<'a> {
    Wanted(PlannedFile<'a>),
    /// Finished by an earlier run, or refused.
    Settled(FileReport),
}

impl Batch<'_> {
    fn check<'p>(&self, planned: PlannedFile<'p>) -> Checked<'p> {
        match planned.check(self.jobs, self.settings, &self.inputs) {
            Ok(Occupant::Finished) => Checked::Settled(planned.report(Ok(FileStatus::Skipped))),
            Ok(_) => Checked::Wanted(planned),
            Err(error) => Checked::Settled(planned.report(Err(error))),
        }
    }

    /// Finds the lengths, and gives the share of the batch that this was.
    fn measure(&mut self, wanted: &[PlannedFile]) -> f64 {
        let timed = wanted.iter().filter(|file| file.format != Format::Sid);
        let indices = Vec::from_iter(timed.map(|file| file.jobs[0]).collect::<BTreeSet<_>>());
        let is_measured =
            self.settings.encoding.span_options.length.is_none() && !indices.is_empty();
        let share = if is_measured { MEASURING_SHARE } else { 0.0 };
        let room = usize::from(self.settings.has_sound()) * LOG_ROOM / indices.len().max(1);
        let timing = |index: usize| {
            self.control.check()?;
            let timing = Timing::of(
                &self.jobs[index],
                &self.settings.encoding,
                room,
                self.control,
            );
            self.control.advance(steps(share / indices.len() as f64));
            timing
        };
        let each = indices.par_iter().with_max_len(1);
        self.timings = each.map(|&index| (index, timing(index))).collect();
        share
    }

    /// Finds the levels, and gives the share of the batch that this was.
    fn measure_loudness(&mut self, albums: &[AlbumPlan], wanted: &[PlannedFile]) -> f64 {
        let sounds = wanted.iter().filter(|file| file.format.is_sound());
        let heard: BTreeSet<_> = sounds.map(|file| file.album.jobs[0]).collect();
        let Some(target) = self.settings.loudness().filter(|_| !heard.is_empty()) else {
            return 0.0;
        };
        let share = LOUDNESS_SHARE / heard.len() as f64;
        let each = albums.par_iter().with_max_len(1);
        self.levels = each
            .filter(|album| heard.contains(&album.jobs[0]))
            .flat_map_iter(|album| self.levels_of(album, target, share))
            .collect();
        LOUDNESS_SHARE
    }

    /// The levels of an album's jobs. Tunes that are not selected are heard too, so that any
    /// selection gets the same gain; but not in a pack, whose tunes owe nothing to each other.
    fn levels_of(
        &self,
        album: &AlbumPlan,
        target: Lufs,
        share: f64,
    ) -> HashMap<(usize, Format), TrackLevel> {
        let (encoding, jobs) = (&self.settings.encoding, album.jobs.iter());
        let selected: HashMap<_, _> = jobs
            .map(|&index| (self.jobs[index].tune.number, index))
            .collect();
        let index_of = |job: &Job| selected.get(&job.tune.number).copied();
        let mut heard: Vec<_> = self.jobs[album.jobs[0]].whole_album().collect();
        heard.retain(|job| encoding.preset != Some(Preset::Pack) || index_of(job).is_some());
        let read = |job: &Job| {
            self.control.check().ok()?;
            let known = index_of(job).and_then(|index| self.timings.get(&index).cloned());
            let timing = known
                .unwrap_or_else(|| Timing::of(job, encoding, 0, self.control))
                .ok()?;
            let mut task = self.task(job, timing, share / heard.len() as f64);
            Some((index_of(job), LoudnessReading::take(&mut task)?))
        };
        let (indices, readings): (Vec<_>, Vec<_>) =
            heard.par_iter().with_max_len(1).filter_map(read).unzip();
        let mut levels = HashMap::new();
        for &format in self
            .settings
            .formats
            .iter()
            .filter(|format| format.is_sound())
        {
            let found = TrackLevel::of_album(&readings, target, encoding.preset, format);
            let keyed = |(index, level): (&Option<usize>, _)| Some((((*index)?, format), level));
            levels.extend(indices.iter().zip(found).filter_map(keyed));
        }
        levels
    }

    /// Runs the games of the soundtracks that lack some sound or their cover's file.
    fn draw_covers(&mut self, albums: &[AlbumPlan], wanted: &[PlannedFile]) {
        if self.settings.encoding.preset != Some(Preset::Soundtrack) || !self.settings.has_sound() {
            return;
        }
        let is_needed = |album: &&AlbumPlan| {
            matches!(&album.folder, Some(Ok(folder)) if !folder.path.join(cover::COVER).exists())
                || wanted
                    .iter()
                    .any(|file| ptr::eq(file.album, *album) && file.format.is_sound())
        };
        let draw = |album: &AlbumPlan| {
            let first = album.jobs[0];
            Some((first, cover::draw(&self.jobs[first], self.control)?))
        };
        self.covers = albums
            .par_iter()
            .filter(is_needed)
            .filter_map(draw)
            .collect();
    }

    fn task<'t>(&'t self, job: &'t Job, timing: Timing, share: f64) -> EncodeTask<'t> {
        let mut task = EncodeTask::new(job, &self.settings.encoding, timing, self.control);
        task.has_spare_cores = self.has_spare_cores;
        task.steps = steps(share);
        task
    }

    /// What a file costs, in seconds of one chip.
    fn work(&self, planned: &PlannedFile) -> f64 {
        let chips = self.jobs[planned.jobs[0]].tune.hardware.chip_count() as f64;
        match self.timings.get(&planned.jobs[0]) {
            _ if planned.format == Format::Sid => RIP_WORK * planned.jobs.len() as f64,
            Some(Ok(timing)) => timing.length().0 * chips,
            _ => 0.0,
        }
    }

    /// Writes the files. A long tune started last would keep one core busy while the others idle.
    fn write_longest_first(&self, mut queue: Vec<PlannedFile>, share: f64) -> Vec<FileReport> {
        let all_work = queue.iter().map(|file| self.work(file)).sum::<f64>();
        queue.sort_by(|a, b| self.work(b).total_cmp(&self.work(a)));
        // Each job's files that are still to come.
        let mut open = vec![0; self.jobs.len()];
        for &job in queue.iter().flat_map(|file| &file.jobs) {
            open[job] += 1;
        }
        (0..open.iter().filter(|&&count| count == 0).count())
            .for_each(|_| self.control.finish_item());
        let open: Vec<_> = open.into_iter().map(AtomicUsize::new).collect();

        // A bridge hands the files out in order, where a parallel vector would be split in halves.
        let files = queue.into_iter().par_bridge().flat_map_iter(|planned| {
            let share = share * self.work(&planned) / all_work.max(f64::EPSILON);
            let reports = self.write_or_split(&planned, share);
            for &job in &planned.jobs {
                if open[job].fetch_sub(1, Relaxed) == 1 {
                    self.control.finish_item();
                }
            }
            reports
        });
        files.collect()
    }

    /// Writes a file. A part that cannot be ripped whole is tried again a tune to a file.
    fn write_or_split(&self, planned: &PlannedFile, share: f64) -> Vec<FileReport> {
        let report = self.write(planned, share);
        let is_unfit = matches!(
            report.result,
            Err(ExportError::Encode(
                EncodeError::Unfit(_) | EncodeError::Fault(_)
            ))
        );
        if !is_unfit || planned.jobs.len() == 1 || planned.album.folder.is_none() {
            return vec![report];
        }
        let write_alone = |&job: &usize| match self.check(planned.album.planned_file(
            vec![job],
            Format::Sid,
            self.jobs,
            self.settings,
        )) {
            Checked::Wanted(single) => self.write(&single, 0.0),
            Checked::Settled(report) => report,
        };
        planned.jobs.iter().map(write_alone).collect()
    }

    fn write(&self, planned: &PlannedFile, share: f64) -> FileReport {
        let mut report = planned.report(Ok(FileStatus::Written));
        let mut write = || {
            self.control.check().map_err(EncodeError::from)?;
            let mut sink = planned.target.open(planned.format.seeks())?;
            let extent = self.encode(planned, &mut sink, share, &mut report);
            let extent = extent.map_err(|error| match error {
                EncodeError::Io(cause) => planned.target.failure(cause).into(),
                other => ExportError::from(other),
            })?;
            planned.finish(sink, extent, self.jobs, self.settings)
        };
        match write() {
            Ok(FileStatus::Written) => report,
            other => planned.report(other),
        }
    }

    fn encode(
        &self,
        planned: &PlannedFile,
        sink: &mut OutputWriter,
        share: f64,
        report: &mut FileReport,
    ) -> Result<Extent, EncodeError> {
        // A rip has no length, and may hold several jobs.
        if planned.format == Format::Sid {
            report.notes = psid::write(&planned.members(self.jobs), self.control, sink)?;
            self.control.advance(steps(share));
            return Ok(Extent::default());
        }
        let job = &self.jobs[planned.jobs[0]];
        let timing = self.timings[&planned.jobs[0]].clone()?;
        let mut task = self.task(job, timing, share);
        task.level = self.levels.get(&(planned.jobs[0], planned.format)).copied();
        task.cover = self.covers.get(&planned.album.jobs[0]);
        task.stem = planned.stem;
        task.write(planned.format, sink)?;
        report.warning = task.timing.basic_error(job);
        let is_sound = planned.format.is_sound();
        let extent = Extent {
            seconds: Some((task.length().0 * 1e3).round() / 1e3),
            rate: is_sound.then_some(self.settings.encoding.output.rate.0),
            r#loop: task.loop_points(),
        };
        report.notes = task.notes;
        Ok(extent)
    }

    /// Writes an album's playlist and cover.
    fn finish(&self, album: &AlbumPlan) -> AlbumReport {
        let (job, mut companions) = (&self.jobs[album.jobs[0]], Vec::new());
        let folder = album
            .folder
            .as_ref()
            .and_then(|folder| folder.as_ref().ok());
        // A new folder is gone again if every tune failed.
        if let Some(folder) = folder.filter(|folder| folder.tidy()) {
            if self.settings.has_sound() && !self.settings.stems {
                let result = playlist::update(job, folder, self.settings, &self.inputs);
                companions.push((playlist::path(job, &folder.path), result));
            }
            if let Some(art) = self.covers.get(&album.jobs[0]) {
                let path = folder.path.join(cover::COVER);
                let result = cover::save(art, &path, &self.inputs, self.settings.force);
                companions.push((path, result));
            }
        }
        AlbumReport {
            jobs: album.jobs.clone(),
            folder: folder.map(|folder| folder.path.clone()),
            companions,
        }
    }
}
