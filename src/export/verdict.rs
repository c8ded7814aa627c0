//! How long a hardware test program takes to give its verdict, which it writes to `$D7FF`.

use super::Job;
use crate::log::{Log, Write};
use crate::machine::Performance;
use crate::time::Seconds;

/// `$D7FF` is a mirror of this SID register, which does nothing.
const REGISTER: u8 = 31;
/// The slowest known test programs take 7 minutes.
const PATIENCE: Seconds = Seconds(600.0);
const STRETCH: Seconds = Seconds(0.25);

/// A length of log that includes the verdict, if the program gives one.
pub fn covering_length(job: &Job) -> Option<Seconds> {
    let mut log = Log::default();
    let mut performance = Performance::start_as(job.tune, job.rendition, &mut log).ok()?;
    let mut length = Seconds(0.0);
    while !holds_verdict(&log.writes) {
        length += STRETCH;
        if length > PATIENCE {
            return None;
        }
        log.clear();
        let end = performance.origin() + performance.clock().cycles(length);
        performance.run_until(end, &mut log).ok()?;
    }
    Some(length)
}

/// A loop that fills all the registers writes to the one below just before or after.
fn holds_verdict(writes: &[Write]) -> bool {
    (0..writes.len()).any(|place| {
        let around = &writes[place.saturating_sub(1)..writes.len().min(place + 2)];
        writes[place].register == REGISTER && around.iter().all(|it| it.register != REGISTER - 1)
    })
}
