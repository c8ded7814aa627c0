//! The progress of a whole batch, shared by its threads.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::{ExportError, Progress};

/// Progress is summed in whole steps, so that threads can share one counter.
const STEPS: f64 = 1e15;

pub struct Tally<'a> {
    cancel: &'a AtomicBool,
    report: &'a (dyn Fn(Progress) + Sync),
    steps: AtomicU64,
    finished: AtomicUsize,
}

impl<'a> Tally<'a> {
    pub fn new(cancel: &'a AtomicBool, report: &'a (dyn Fn(Progress) + Sync)) -> Self {
        Self {
            cancel,
            report,
            steps: AtomicU64::new(0),
            finished: AtomicUsize::new(0),
        }
    }

    pub fn advance(&self, share: f64) -> Result<(), ExportError> {
        if self.cancel.load(Relaxed) {
            return Err(ExportError::Cancelled);
        }
        self.steps.fetch_add((share * STEPS).ceil() as u64, Relaxed);
        self.publish();
        Ok(())
    }

    pub fn finish_job(&self) {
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
