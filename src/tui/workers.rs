//! The threads that measure and export, so that neither holds up the screen or the sound.

use std::collections::HashSet;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use anyhow::Result;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{ExportOrder, ExportSummary, Measurement, UiEvent};
use crate::analysis::score::Beat;
use crate::analysis::{self, Ending};
use crate::control::Control;
use crate::encode::Job;
use crate::files::export::{self, ExportSettings, FileStatus, RemarkKind};
use crate::machine::PlayError;

/// Starts the thread that measures lengths. It writes nothing, so nobody waits for it to end.
pub fn start_measurer(events: Sender<UiEvent>) -> Result<Sender<Vec<Measurement>>> {
    let (sender, batches) = mpsc::channel();
    thread::Builder::new()
        .name("lengths".into())
        .spawn(move || measure(&batches, &events))?;
    Ok(sender)
}

fn measure(batches: &Receiver<Vec<Measurement>>, events: &Sender<UiEvent>) -> Option<()> {
    let (mut stack, mut done) = (Vec::new(), HashSet::new());
    loop {
        stack.extend(batches.try_iter().flat_map(|batch| batch.into_iter().rev()));
        let Some(Measurement {
            id,
            album,
            index,
            standard,
        }) = stack.pop()
        else {
            stack.extend(batches.recv().ok()?.into_iter().rev());
            continue;
        };
        if let Some(album) = album.upgrade().filter(|_| done.insert((id, standard))) {
            let ending = analysis::measure(&album.tunes[index], standard, &Control::default());
            let ending = PlayError::apart(ending).ok()?;
            events.send(UiEvent::Measured(id, standard, ending)).ok()?;
        }
    }
}

/// Starts the thread that finds the beat of the tune that was last asked for.
pub fn start_beat_finder(events: Sender<UiEvent>) -> Result<Sender<(Measurement, Ending)>> {
    let (sender, orders) = mpsc::channel::<(Measurement, Ending)>();
    thread::Builder::new().name("beats".into()).spawn(move || {
        for order in &orders {
            let (
                Measurement {
                    id,
                    album,
                    index,
                    standard,
                },
                ending,
            ) = orders.try_iter().last().unwrap_or(order);
            if let Some(album) = album.upgrade() {
                let beat = Beat::of(&album.tunes[index], standard, ending);
                events.send(UiEvent::BeatFound(id, standard, beat)).ok();
            }
        }
    })?;
    Ok(sender)
}

/// Threads for one long job. One core is left for the sound.
pub fn pool() -> Result<ThreadPool> {
    let threads = thread::available_parallelism().map_or(1, |cores| cores.get() - 1);
    Ok(ThreadPoolBuilder::new()
        .num_threads(threads.max(1))
        .build()?)
}

/// Runs orders one after another. Dropping it cancels them, and waits for the tidying up.
pub struct Exporter {
    worker: Option<(Sender<ExportOrder>, JoinHandle<()>)>,
    control: Control,
}

impl Exporter {
    pub fn start(settings: ExportSettings, events: Sender<UiEvent>) -> Result<Self> {
        let (pool, control) = (pool()?, Control::default());
        let (sender, orders) = mpsc::channel();
        let whole = control.clone();
        let thread = thread::Builder::new()
            .name("exports".into())
            .spawn(move || {
                for order in orders.iter().take_while(|_| !whole.is_cancelled()) {
                    let progress = events.clone();
                    let stage =
                        whole.stage(move |done| drop(progress.send(UiEvent::ExportProgress(done))));
                    let summary = pool.install(|| export(&order, &settings, &stage));
                    events.send(UiEvent::Exported(summary)).ok();
                }
            })?;
        Ok(Self {
            worker: Some((sender, thread)),
            control,
        })
    }

    pub fn order(&self, order: ExportOrder) {
        if let Some((orders, _)) = &self.worker {
            orders.send(order).ok();
        }
    }
}

impl Drop for Exporter {
    fn drop(&mut self) {
        self.control.cancel();
        if let Some((orders, thread)) = self.worker.take() {
            drop(orders);
            thread.join().ok();
        }
    }
}

fn export(order: &ExportOrder, settings: &ExportSettings, control: &Control) -> ExportSummary {
    let mut settings = ExportSettings {
        formats: vec![order.format],
        ..settings.clone()
    };
    settings.encoding.output.filter = order.filter;
    let jobs = order.tunes.iter().map(|tune| Job {
        album: &tune.album,
        tune,
        hardware: order.hardware,
    });
    let jobs: Vec<_> = jobs.collect();
    let done = export::run(&jobs, &settings, control);
    let mut summary = ExportSummary {
        written: done.written().cloned().collect(),
        skipped: done
            .files
            .iter()
            .filter(|file| file.is(FileStatus::Skipped))
            .count(),
        ..ExportSummary::default()
    };
    for remark in done.remarks() {
        let text = format!("{}: {}", jobs[remark.job].tune.name, remark.kind);
        match remark.kind {
            RemarkKind::Error(_) => summary.errors.push(text),
            _ => summary.notes.push(text),
        }
    }
    summary
}
