//! Stops long work on Ctrl-C, a closed terminal or another signal that asks the process to end.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;
use std::{process, thread};

use anyhow::Context;
use indicatif::ProgressBar;
use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;

use super::report;
use crate::control::{Control, Progress};

const POLL: Duration = Duration::from_millis(25);

/// How long work gets to remove its unfinished files. What takes longer is measuring a tune
/// or waiting on a pipe, and has no file open.
const GRACE: Duration = Duration::from_millis(600);

/// Runs `work` with a control that a signal cancels, and shows its progress on `bar` with a `label`.
pub fn watch<T>(
    bar: &ProgressBar,
    label: impl Fn(Progress) -> String + Send + Sync + 'static,
    work: impl FnOnce(&Control) -> T,
) -> anyhow::Result<T> {
    let (control, cleared) = (report::shown_on(bar, label), bar.clone());
    let result = guard(
        control.clone(),
        || work(&control),
        move || cleared.finish_and_clear(),
    );
    bar.finish_and_clear();
    result
}

/// Runs `work`. After a signal, cancels `control`, calls `tidy` and
/// ends the process.
fn guard<T>(
    control: Control,
    work: impl FnOnce() -> T,
    tidy: impl Fn() + Clone + Send + 'static,
) -> anyhow::Result<T> {
    let cancel = Arc::new(AtomicBool::new(false));
    let caught = Arc::new(AtomicUsize::new(0));
    for signal in stop_signals() {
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
            control.cancel();
            thread::sleep(GRACE);
            leave()
        }
    };
    (thread::Builder::new().spawn(watch)).context("cannot watch for Ctrl-C")?;

    let result = work();
    if cancel.load(SeqCst) {
        leave()
    }
    Ok(result)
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
    let mut signals = TERM_SIGNALS.to_vec();
    #[cfg(unix)]
    signals.extend((!ignores_hangup()).then_some(signal_hook::consts::SIGHUP));
    signals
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
