//! A tune's tempo and metre in brief.

use super::{Certainty, Given, Meter, ScoredTune};
use crate::album::Tune;
use crate::analysis::{Ending, Span, SpanOptions};
use crate::control::Control;
use crate::hardware::Rendition;
use crate::time::Standard;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Beat {
    /// Quarter notes a minute, for the greater part of the tune.
    pub bpm: f64,
    pub meter: Meter,
    pub is_guess: bool,
}

impl Beat {
    /// What a score of the default length would have, unless there is no beat.
    pub fn of(tune: &Tune, standard: Standard, ending: Ending) -> Option<Self> {
        let length = Span::of(tune.kind, ending, SpanOptions::default()).length;
        let rendition = Rendition {
            standard,
            pitch: standard,
            model: None,
        };
        let ScoredTune { score, .. } = ScoredTune::hear(
            tune,
            rendition,
            length,
            Given::default(),
            &Control::default(),
            drop,
        )
        .ok()?;
        (score.certainty != Certainty::NoBeat).then(|| Self {
            bpm: score.main_tempo(length).bpm(),
            meter: score.meter(),
            is_guess: score.certainty == Certainty::Guess,
        })
    }
}
