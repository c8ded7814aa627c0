//! Standard MIDI files.

mod arrangement;
mod channel;
mod file;
mod options;
mod performance;
mod score;
mod tracks;

pub use options::{MidiStyle, NotationOptions};

use std::io;

use super::{EncodeError, EncodeTask, notation};
use arrangement::Landmarks;

pub fn write(task: &mut EncodeTask, out: &mut impl io::Write) -> Result<(), EncodeError> {
    let (style, span) = (task.settings.midi.style, task.timing.span);
    let mut tune = notation::hear(task, style == MidiStyle::Score)?;
    tune.cut(tune.length);
    let landmarks = Landmarks {
        caveat: notation::caveat(task, &tune),
        first_pass: notation::first_pass(task),
        fade: tune.length - span.fade..tune.length,
    };
    let arrangement = match style {
        MidiStyle::Performance => performance::arrange(&tune, &landmarks),
        MidiStyle::Score => score::arrange(&tune, &landmarks),
    };
    let tracks = tracks::of(&tune.transcript, &arrangement);
    Ok(out.write_all(&file::encode(&arrangement, &tracks, &task.tags())?)?)
}
