//! Stops long work on Ctrl-C or SIGTERM.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;
use std::{process, thread};

use anyhow::Context;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::report;

const POLL: Duration = Duration::from_millis(25);

/// How long work gets to remove its unfinished files. What takes longer is measuring a tune
/// or waiting on a pipe, and has no file open.
const GRACE: Duration = Duration::from_millis(600);

/// Runs `work` with a flag that a signal sets. After a signal, calls `tidy` and ends the process.
pub fn guard<T>(
    work: impl FnOnce(&AtomicBool) -> T,
    tidy: impl Fn() + Clone + Send + 'static,
) -> anyhow::Result<T> {
    let cancel = Arc::new(AtomicBool::new(false));
    let caught = Arc::new(AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM] {
        flag::register_usize(signal, caught.clone(), signal as usize)
            .and_then(|_| flag::register(signal, cancel.clone()))
            .context("cannot watch for Ctrl-C")?;
    }
    // Handled, the limit on a file's size is an error from `write` instead of sudden death.
    #[cfg(unix)]
    flag::register(
        signal_hook::consts::SIGXFSZ,
        Arc::new(AtomicBool::new(false)),
    )
    .context("cannot watch for the limit on a file's size")?;

    let leave = move || {
        tidy();
        report::error("interrupted; no unfinished file is kept");
        // The status that shells give to a command that a signal has ended.
        process::exit(128 + caught.load(SeqCst) as i32)
    };
    let watch = {
        let (cancel, leave) = (cancel.clone(), leave.clone());
        move || {
            while !cancel.load(SeqCst) {
                thread::sleep(POLL);
            }
            thread::sleep(GRACE);
            leave()
        }
    };
    (thread::Builder::new().spawn(watch)).context("cannot watch for Ctrl-C")?;

    let result = work(&cancel);
    if cancel.load(SeqCst) {
        leave()
    }
    Ok(result)
}
