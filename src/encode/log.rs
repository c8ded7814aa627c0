//! The log of writes to the sound chips, as tab-separated decimal numbers.

use std::fmt::Write as _;
use std::io;
use std::ops::ControlFlow;

use super::{EncodeError, EncodeTask, verdict};
use crate::log::Write;
use crate::time::Cycle;

const HEADER: &str = "tick\tcycle\tchip\tregister\tvalue\n";

/// The bytes that are gathered for one write.
const PIECE: usize = 32 << 10;

/// Writes the log. It covers the set-up, then the same span as the audio, or a hardware test up
/// to its verdict. A log that begins later has no set-up.
pub fn write(task: &mut EncodeTask, out: &mut impl io::Write) -> Result<(), EncodeError> {
    let (job, control) = (task.job, task.control);
    let mut length = task.timing.span.length;
    if let Some(verdict) = task
        .timing
        .ending
        .and_then(|_| verdict::covering_length(job, control))
    {
        length = length.max(verdict);
    }
    let mut performance = job.tune.perform_as(job.rendition())?;
    // The last instruction may run a few cycles over.
    let end = performance.origin() + performance.clock().cycles(length);
    let first = match performance.clock().cycles(task.timing.start) {
        Cycle(0) => Cycle(0),
        start => performance.origin() + start,
    };
    let mut text = String::from(HEADER);
    let failure = performance.play(length, control, |performance, log| {
        for write in log
            .writes
            .iter()
            .filter(|write| (first..end).contains(&write.cycle))
        {
            push_line(&mut text, write);
        }
        if text.len() >= PIECE {
            if let Err(cause) = out.write_all(text.as_bytes()) {
                return ControlFlow::Break(cause);
            }
            text.clear();
            task.reach(performance.elapsed().0 / length.0).ok();
        }
        ControlFlow::Continue(())
    })?;
    Ok(failure.map_or_else(|| out.write_all(text.as_bytes()), Err)?)
}

fn push_line(text: &mut String, write: &Write) {
    let (tick, cycle) = (write.tick.0, write.cycle.0);
    let (chip, register, value) = (write.chip, write.register, write.value);
    // Writing to a string cannot fail.
    writeln!(text, "{tick}\t{cycle}\t{chip}\t{register}\t{value}").ok();
}
