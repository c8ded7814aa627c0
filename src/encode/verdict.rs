//! How long a hardware test program takes to give its verdict, which it writes to `$D7FF`.

use std::ops::ControlFlow;

use super::Job;
use crate::control::Control;
use crate::recipe::Step;
use crate::time::Seconds;

/// The slowest known test programs take 7 minutes.
const PATIENCE: Seconds = Seconds(600.0);

/// A length of log that includes the verdict, if one is awaited and the program gives it.
pub fn covering_length(job: &Job, control: &Control) -> Option<Seconds> {
    if !job.tune.recipe.prepare.contains(&Step::AwaitVerdict) {
        return None;
    }
    let mut performance = job.tune.perform_as(job.rendition()).ok()?;
    let mut had_verdict = false;
    let outcome = performance.play(PATIENCE, control, |performance, _| {
        // A frame more shows that it was not the start of a loop that fills the registers.
        let has_verdict = performance.machine().has_verdict();
        match std::mem::replace(&mut had_verdict, has_verdict) && has_verdict {
            true => ControlFlow::Break(performance.elapsed()),
            false => ControlFlow::Continue(()),
        }
    });
    outcome.ok().flatten()
}
