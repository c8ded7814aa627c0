//! The groups of options that several commands take.

mod sound;
mod tunes;
mod writing;

use std::num::NonZero;
use std::thread;

use anyhow::Context;
use clap::Args;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::values;
pub use sound::{HardwareOptions, MixOptions};
pub use tunes::{HvscOption, RomsOption, Tunes};
pub use writing::{Midi, Writing};

/// Whether a table of tunes is wanted as JSON.
#[derive(Args)]
#[group(skip)]
pub struct JsonOption {
    /// Print one JSON array, with an object for each tune
    #[arg(long = "json", id = "json")]
    pub is_wanted: bool,
}

/// How many cores to use.
#[derive(Args)]
#[group(skip)]
pub struct Workers {
    /// The tunes to work on at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = values::jobs)]
    #[arg(allow_negative_numbers = true)]
    jobs: Option<usize>,
}

impl Workers {
    /// A pool with no more threads than there are tunes.
    pub fn pool(&self, tunes: usize) -> anyhow::Result<ThreadPool> {
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        let threads = self.jobs.unwrap_or_else(cores).min(tunes).max(1);
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        pool.context("cannot start the worker threads")
    }
}
