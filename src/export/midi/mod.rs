//! Standard MIDI files.

mod options;

pub use options::{Meter, Options, Style};

use super::ExportError;
use super::batch::Task;
use super::target::Target;

pub fn write(_task: &mut Task, target: &Target) -> Result<(), ExportError> {
    Err(ExportError::Write {
        path: target.path().unwrap_or("-".as_ref()).into(),
        cause: std::io::ErrorKind::Unsupported.into(),
    })
}
