//! Standard MIDI files.

mod arrangement;
mod channel;
mod file;
mod instruments;
mod options;
mod performance;
mod score;

pub use options::{Meter, Options, Style};

use std::io;

use super::sound::Blocks;
use super::tags::Tags;
use super::task::EncodeTask;
use super::{EncodeError, FileNote};
use crate::analysis::{Ending, notes};
use arrangement::Marker;

pub fn write(task: &mut EncodeTask, out: &mut impl io::Write) -> Result<(), EncodeError> {
    if let Some(Ending::Silent(cause)) = task.timing.ending {
        return Err(EncodeError::Silent(cause.to_string()));
    }
    let (job, span) = (task.job, task.timing.span);
    let transcript = notes::transcribe_watched(job.tune, job.rendition(), span.length, |done| {
        task.reach(done)
    })?;
    if transcript.events().next().is_none() {
        // Only the sound can tell silence from what has no notes, such as clicks.
        Blocks::open(task)?;
        task.note(FileNote::NoNotes);
    }
    let markers = markers(task);
    let mut arrangement = match task.settings.midi.style {
        Style::Performance => performance::arrange(&transcript, &markers, span.fade),
        Style::Score => {
            let (ending, options) = (task.timing.ending, task.settings.midi);
            let (arrangement, doubt) =
                score::arrange(&transcript, &markers, span.fade, ending, options);
            if let Some(doubt) = doubt {
                task.note(FileNote::Bars(doubt));
            }
            arrangement
        }
    };
    // Muted voices are left out last, so that they still help to find the beat.
    let mutes = task.settings.output.mutes;
    (arrangement.parts).retain(|part| !mutes.is_muted(part.track.channel));

    Ok(out.write_all(&file::encode(&arrangement, &Tags::of(job))?)?)
}

/// The names are those that game engines and looping players look for.
fn markers(task: &EncodeTask) -> Vec<Marker> {
    let (intro, period) = match task.timing.ending {
        Some(Ending::Loops { intro, period }) => (intro, period),
        Some(Ending::Listed {
            repeat: Some(repeat),
            ..
        }) => repeat,
        _ => return Vec::new(),
    };
    if intro + period > task.timing.span.length {
        return Vec::new();
    }
    let marks = [(intro, "loopStart"), (intro + period, "loopEnd")];
    marks.map(|(at, text)| Marker { at, text }).into()
}
