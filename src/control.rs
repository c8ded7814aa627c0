//! Following long work from another thread, and cancelling it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

/// A handle on some work, shared by its threads and by whoever waits for it. Clones share one state.
///
/// The default reports to nobody, and runs until it is cancelled.
#[derive(Clone, Default)]
pub struct Control {
    is_cancelled: Arc<AtomicBool>,
    counters: Arc<Counters>,
}

/// The counts behind a [`Progress`], and who is told when they change.
#[derive(Default)]
struct Counters {
    done: AtomicU64,
    total: AtomicU64,
    items: AtomicUsize,
    report: Option<Box<dyn Fn(Progress) + Send + Sync>>,
}

/// How far some work has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// The steps that are done, in a unit of the work's own choosing.
    pub done: u64,
    /// The steps that are known of so far. More may be added.
    pub total: u64,
    /// The results so far, such as tunes written or sounds found.
    pub items: usize,
}

impl Progress {
    /// The share that is done, from 0 to 1.
    pub fn share(self) -> f64 {
        (self.done as f64 / self.total.max(1) as f64).min(1.0)
    }
}

/// The error of work that stopped because its [`Control`] was cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

impl Control {
    /// A control that calls `report`, on the working thread, whenever the progress changes.
    pub fn reporting(report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self::default().stage(report)
    }

    /// A control for one stage of this work. The two are cancelled together, and count apart.
    pub fn stage(&self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self {
            is_cancelled: self.is_cancelled.clone(),
            counters: Arc::new(Counters {
                report: Some(Box::new(report)),
                ..Counters::default()
            }),
        }
    }

    /// Asks the work to stop at its next [`Self::check`].
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Whether the work has been asked to stop.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    /// Fails once the work has been asked to stop.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() {
            return Err(Cancelled);
        }
        Ok(())
    }

    /// Adds steps that are still to do.
    pub fn add_work(&self, steps: u64) {
        self.counters.total.fetch_add(steps, Relaxed);
        self.publish();
    }

    /// Counts steps as done.
    pub fn advance(&self, steps: u64) {
        self.counters.done.fetch_add(steps, Relaxed);
        self.publish();
    }

    /// Counts one more result.
    pub fn finish_item(&self) {
        self.counters.items.fetch_add(1, Relaxed);
        self.publish();
    }

    /// How far the work has come.
    pub fn progress(&self) -> Progress {
        Progress {
            done: self.counters.done.load(Relaxed),
            total: self.counters.total.load(Relaxed),
            items: self.counters.items.load(Relaxed),
        }
    }

    fn publish(&self) {
        if let Some(report) = &self.counters.report {
            report(self.progress());
        }
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Control")
            .field("is_cancelled", &self.is_cancelled())
            .field("progress", &self.progress())
            .finish()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn a_stage_counts_by_itself_and_is_cancelled_with_the_whole() {
        let (sender, reports) = mpsc::channel();
        let whole = Control::default();
        let stage = whole.stage(move |progress| sender.send(progress.share()).unwrap());
        stage.add_work(4);
        stage.advance(1);
        assert_eq!(reports.try_iter().collect::<Vec<_>>(), [0.0, 0.25]);
        assert_eq!(whole.progress(), Progress::default());
        assert_eq!(stage.check(), Ok(()));
        whole.cancel();
        assert_eq!(stage.check(), Err(Cancelled));
    }
}
