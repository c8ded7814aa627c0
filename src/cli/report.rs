//! What commands tell the user, and the status that they exit with.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};

use crate::album::{Album, Tune};
use crate::control::{Control, Progress};
pub use crate::text::counted;
use crate::text::printable;

/// Why a command did not succeed.
pub enum Failure {
    /// The command line is wrong.
    Usage(String),
    Error(anyhow::Error),
    /// The causes have been printed already.
    Reported,
    /// A signal, by its number, asked the process to end.
    Signal(i32),
}

impl Failure {
    pub fn usage(message: impl Display) -> Self {
        Self::Usage(message.to_string())
    }

    pub fn report(self) -> ExitCode {
        match self {
            Self::Usage(message) => {
                error(message);
                return ExitCode::from(2);
            }
            Self::Error(cause) => error(format_args!("{cause:#}")),
            // The status that shells give to a command that a signal has ended.
            Self::Signal(signal) => return ExitCode::from(128 + signal as u8),
            Self::Reported => {}
        }
        ExitCode::FAILURE
    }
}

impl From<anyhow::Error> for Failure {
    fn from(cause: anyhow::Error) -> Self {
        Self::Error(cause)
    }
}

/// One line on standard error. If that is closed, there is nobody left to tell.
pub fn say(message: impl Display) {
    writeln!(io::stderr(), "{}", printable(&message.to_string())).ok();
}

pub fn warning(message: impl Display) {
    say(format_args!("warning: {message}"));
}

pub fn error(message: impl Display) {
    say(format_args!("error: {message}"));
}

/// Writes a command's result to standard output. A reader that leaves early is no failure.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(anyhow::anyhow!("cannot write to standard output: {cause}").into())
        }
        _ => Ok(()),
    }
}

/// Names a tune in a message: `Commando.sid, tune 2`.
pub fn subject(album: &Album, tune: &Tune) -> String {
    let origin = match album.files.as_slice() {
        [file] => file.display().to_string(),
        _ => album.title.clone(),
    };
    format!("{origin}, tune {}", tune.id)
}

/// A bar on standard error, drawn only on a terminal and gone when dropped.
pub fn progress_bar(activity: &'static str, steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar:.cyan/blue} {percent:>3}% {msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(steps).with_style(style.progress_chars("━╸─"));
    bar.with_prefix(activity)
}

/// A control whose progress is shown on a bar, with a `label`.
pub fn shown_on(
    bar: &ProgressBar,
    label: impl Fn(Progress) -> String + Send + Sync + 'static,
) -> Control {
    let bar = bar.clone();
    Control::reporting(move |progress| {
        if !bar.is_hidden() {
            bar.set_length(progress.total);
            bar.set_position(progress.done);
            bar.set_message(label(progress));
        }
    })
}

pub fn write_json(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}
