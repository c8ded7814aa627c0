//! The log of writes to the sound chips, as tab-separated decimal numbers.

use std::fmt::Write as _;
use std::io;

use super::ExportError;
use super::task::Task;
use crate::log::{Log, Write};
use crate::time::Cycle;

const HEADER: &str = "tick\tcycle\tchip\tregister\tvalue\n";

/// Run between two looks at the cancel flag.
const STRETCH: Cycle = Cycle(500_000);

/// Covers the set-up, then the same span as the audio.
pub fn write(task: &mut Task, out: &mut impl io::Write) -> Result<(), ExportError> {
    let mut log = Log::default();
    let mut performance = task.job.tune.perform_as(task.job.rendition)?;
    let length = performance.clock().cycles(task.timing.span.length);
    let mut text = String::from(HEADER);
    let mut covered = Cycle(0);
    loop {
        covered = (covered + STRETCH).min(length);
        performance.run_until(performance.origin() + covered, &mut log)?;
        // The last instruction may run a few cycles over.
        let end = performance.origin() + length;
        for write in log.writes.iter().filter(|write| write.cycle < end) {
            push_line(&mut text, write);
        }
        out.write_all(text.as_bytes())?;
        if covered == length {
            return Ok(());
        }
        text.clear();
        log.clear();
        task.reach(covered.0 as f64 / length.0 as f64)?;
    }
}

fn push_line(text: &mut String, write: &Write) {
    let (tick, cycle) = (write.tick.0, write.cycle.0);
    let (chip, register, value) = (write.chip, write.register, write.value);
    // Writing to a string cannot fail.
    writeln!(text, "{tick}\t{cycle}\t{chip}\t{register}\t{value}").ok();
}
