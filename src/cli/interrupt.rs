//! Stops long work on Ctrl-C, a closed terminal or another signal that asks the process to end.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{process, thread};

use anyhow::Context;
use indicatif::ProgressBar;
use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;

use super::report::{self, Failure};
use crate::control::{Control, Progress};

const POLL: Duration = Duration::from_millis(25);

/// How long cancelled work gets to return. Only a wait on a pipe cannot be cancelled.
const GRACE: Duration = Duration::from_secs(2);

/// Runs `work` with a control that a signal cancels, and shows its progress on `bar` with a `label`.
pub fn watch<T>(
    bar: &ProgressBar,
    label: impl Fn(Progress) -> String + Send + Sync + 'static,
    work: impl FnOnce(&Control) -> T,
) -> Result<T, Failure> {
    let (control, caught) = (report::shown_on(bar, label), Arc::new(OnceLock::new()));
    let (cancelled, first) = (control.clone(), Arc::clone(&caught));
    on_signal(move |signal| {
        first.get_or_init(|| signal);
        cancelled.cancel();
        thread::sleep(GRACE);
        process::exit(128 + signal);
    })?;
    // Handled, the limit on a file's size is an error from `write` instead of sudden death.
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default())
        .context("cannot watch for the limit on a file's size")?;

    let result = work(&control);
    bar.finish_and_clear();
    let Some(&signal) = caught.get() else {
        return Ok(result);
    };
    report::error("interrupted; no unfinished file is kept");
    Err(Failure::Signal(signal))
}

/// Calls `handle`, on a thread of its own, with each signal that asks the process to end.
pub fn on_signal(handle: impl Fn(i32) + Send + 'static) -> anyhow::Result<()> {
    let caught = Arc::new(AtomicUsize::new(0));
    for signal in stop_signals() {
        flag::register_usize(signal, caught.clone(), signal as usize)
            .context("cannot watch for Ctrl-C")?;
    }
    // Windows has no way to wait for a signal.
    let watch = move || loop {
        match caught.swap(0, SeqCst) {
            0 => thread::sleep(POLL),
            signal => handle(signal as i32),
        }
    };
    thread::Builder::new()
        .spawn(watch)
        .context("cannot watch for Ctrl-C")?;
    Ok(())
}

fn stop_signals() -> Vec<i32> {
    let signals = TERM_SIGNALS.iter().copied();
    #[cfg(unix)]
    let signals = signals.chain((!ignores_hangup()).then_some(signal_hook::consts::SIGHUP));
    signals.collect()
}

/// Whether the process was started with SIGHUP ignored, as by `nohup`. A handler would undo that.
#[cfg(unix)]
fn ignores_hangup() -> bool {
    use std::io::IsTerminal;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match ignored.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => mask & 1 << (signal_hook::consts::SIGHUP - 1) != 0,
        // Only Linux tells. Elsewhere `nohup` shows by taking standard error off the terminal.
        None => !std::io::stderr().is_terminal(),
    }
}
