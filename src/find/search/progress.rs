//! Lets another thread follow a search, and stop it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

/// Its clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Watch {
    cancelled: Arc<AtomicBool>,
    thousandths: Arc<AtomicU32>,
}

impl Watch {
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// How far the latest search has come, from 0 to 1.
    pub fn progress(&self) -> f64 {
        f64::from(self.thousandths.load(Ordering::Relaxed)) / 1000.0
    }

    pub fn report(&self, progress: f64) {
        self.thousandths
            .store((progress * 1000.0) as u32, Ordering::Relaxed);
    }
}
