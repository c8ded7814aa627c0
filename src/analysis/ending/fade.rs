//! Notices a tune that is turning its volume down, since its notes may go on repeating meanwhile.

use crate::time::Seconds;

/// Longer than the silence that ends a tune, and than a step of the slowest fade.
const LONGEST_STEP: Seconds = Seconds(25.0);

/// The range of the volume so far, and when it last fell to a new low.
#[derive(Default)]
pub struct FadeWatch {
    loudest: u8,
    /// Since the volume was first at its loudest.
    softest: u8,
    last_step: Option<Seconds>,
}

impl FadeWatch {
    /// Only a new low is a step, so samples and tremolo soon cease to count.
    pub fn follow(&mut self, volume: u8, now: Seconds) {
        if volume > self.loudest {
            (self.loudest, self.softest) = (volume, volume);
        } else if volume < self.softest {
            (self.softest, self.last_step) = (volume, Some(now));
        }
    }

    pub fn is_under_way(&self, now: Seconds) -> bool {
        self.last_step.is_some_and(|step| now < step + LONGEST_STEP)
    }
}
