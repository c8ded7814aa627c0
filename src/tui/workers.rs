//! The threads that measure and export, so that neither holds up the screen or the sound.

use std::collections::HashSet;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use anyhow::Result;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Event, ExportOrder, ExportReport, Measurement, Quest};
use crate::analysis;
use crate::analysis::Ending;
use crate::analysis::score::Beat;
use crate::control::Control;
use crate::encode::Job;
use crate::files::InputOptions;
use crate::files::export;

/// The thread ends after the sender is dropped. It writes nothing, so nobody waits for it.
pub fn start_measurer(events: Sender<Event>) -> Result<Sender<Vec<Measurement>>> {
    let (sender, batches) = mpsc::channel();
    thread::Builder::new()
        .name("lengths".into())
        .spawn(move || measure(&batches, &events))?;
    Ok(sender)
}

fn measure(batches: &Receiver<Vec<Measurement>>, events: &Sender<Event>) -> Option<()> {
    let mut stack = Vec::new();
    let mut first_open = 0;
    let mut done = HashSet::new();
    loop {
        stack.extend(batches.try_iter().flat_map(|batch| batch.into_iter().rev()));
        let Some(Measurement {
            album,
            key,
            standard,
            closed,
        }) = stack.pop()
        else {
            stack.extend(batches.recv().ok()?.into_iter().rev());
            continue;
        };
        first_open = closed.max(first_open);
        // A tune can play on after its album has closed, and is then asked for again.
        if (key.album >= first_open || closed == first_open) && done.insert((key, standard)) {
            let ending = analysis::measure(&album.tunes[key.tune], standard);
            events.send(Event::Measured(key, standard, ending)).ok()?;
        }
    }
}

/// Finds the beat of the tune that was last asked for. It ends as the measurer does.
pub fn start_counter(events: Sender<Event>) -> Result<Sender<(Measurement, Ending)>> {
    let (sender, orders) = mpsc::channel::<(Measurement, Ending)>();
    thread::Builder::new().name("beats".into()).spawn(move || {
        for order in &orders {
            let (
                Measurement {
                    album,
                    key,
                    standard,
                    ..
                },
                ending,
            ) = orders.try_iter().last().unwrap_or(order);
            let beat = Beat::of(&album.tunes[key.tune], standard, ending);
            let _ = events.send(Event::Counted(key, standard, beat));
        }
    })?;
    Ok(sender)
}

/// One core is left for the sound.
fn pool() -> Result<ThreadPool> {
    let threads = thread::available_parallelism().map_or(1, |cores| cores.get() - 1);
    Ok(ThreadPoolBuilder::new()
        .num_threads(threads.max(1))
        .build()?)
}

/// It has threads of its own, so that it holds up neither the browser nor a later search. They
/// write nothing, so nobody waits for them.
pub fn start_search(quest: Quest, options: InputOptions, events: Sender<Event>) -> Result<()> {
    let report = move |finding| drop(events.send(Event::Found(finding)));
    let pool = pool()?;
    thread::Builder::new()
        .name("search".into())
        .spawn(move || pool.install(|| quest.perform(&options, report)))?;
    Ok(())
}

/// Runs orders one after another. Dropping it cancels them, and waits for the tidying up.
pub struct Exporter {
    worker: Option<(Sender<ExportOrder>, JoinHandle<()>)>,
    cancel: Control,
}

impl Exporter {
    pub fn start(settings: export::ExportSettings, events: Sender<Event>) -> Result<Self> {
        let pool = pool()?;
        let (sender, orders) = mpsc::channel();
        let cancel = Control::default();
        let cancelled = cancel.clone();
        let thread = thread::Builder::new()
            .name("exports".into())
            .spawn(move || {
                for order in orders.iter().take_while(|_| !cancelled.is_cancelled()) {
                    let report = pool.install(|| fulfil(&order, &settings, &cancelled, &events));
                    let _ = events.send(Event::Exported(report));
                }
            })?;
        Ok(Self {
            worker: Some((sender, thread)),
            cancel,
        })
    }

    pub fn order(&self, order: ExportOrder) {
        if let Some((orders, _)) = &self.worker {
            let _ = orders.send(order);
        }
    }
}

impl Drop for Exporter {
    fn drop(&mut self) {
        self.cancel.cancel();
        if let Some((orders, thread)) = self.worker.take() {
            drop(orders);
            let _ = thread.join();
        }
    }
}

fn fulfil(
    order: &ExportOrder,
    settings: &export::ExportSettings,
    cancel: &Control,
    events: &Sender<Event>,
) -> ExportReport {
    let album = &*order.album;
    let mut settings = settings.clone();
    if let Some(format) = order.format {
        settings.formats = vec![format];
    }
    let jobs: Vec<_> = (order.tunes.iter())
        .map(|&(index, hardware)| Job {
            album,
            tune: &album.tunes[index],
            hardware,
        })
        .collect();
    let events = events.clone();
    let control = cancel.stage(move |progress| {
        let _ = events.send(Event::ExportProgress(progress.share()));
    });
    let done = export::run(&jobs, &settings, &control);
    let mut report = ExportReport {
        written: done.written().cloned().collect(),
        ..ExportReport::default()
    };
    for remark in done.remarks() {
        let text = format!("{}: {}", jobs[remark.job].tune.name, remark.kind);
        match remark.kind {
            export::RemarkKind::Error(_) => report.errors.push(text),
            _ => report.notes.push(text),
        }
    }
    let skipped = done
        .files
        .iter()
        .filter(|file| file.is(export::FileStatus::Skipped));
    report.notes.extend(match skipped.count() {
        0 => None,
        1 => Some("One file had been exported already".into()),
        count => Some(format!("{count} files had been exported already")),
    });
    report
}
