//! What MIDI and MusicXML share: a task's notes and score, and the doubts about its bars.

use std::fmt;
use std::ops::Range;

use super::sound::Blocks;
use super::{EncodeError, EncodeTask, FileNote};
use crate::album::Kind;
use crate::analysis::Ending;
use crate::analysis::score::{Certainty, Counting, ScoredTune};
use crate::time::Seconds;

/// Why a score's bars may be wrong.
#[derive(Clone, Debug, PartialEq)]
pub enum BarDoubt {
    /// Other bars fit nearly as well.
    Guess {
        /// What was written.
        chosen: Counting,
        /// The next likeliest, best first.
        runners_up: Vec<Counting>,
    },
    /// No beat was found, so the notes stand on this grid.
    NoBeat(Counting),
    /// The notes do not keep to the tempo that the user gave.
    OffTempo(Counting),
}

impl fmt::Display for BarDoubt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Guess {
                chosen: Counting { bpm, meter, pickup },
                ..
            } => {
                let upbeat = match pickup {
                    0.0 => "no upbeat".into(),
                    _ => format!("an upbeat of {pickup}"),
                };
                write!(formatter, "{meter} at {bpm} BPM with {upbeat} is a guess")
            }
            Self::NoBeat(Counting { bpm, meter, .. }) => {
                write!(
                    formatter,
                    "no beat was found, so {meter} at {bpm} BPM is a guess"
                )
            }
            Self::OffTempo(Counting { bpm, .. }) => write!(
                formatter,
                "the notes do not keep to {bpm} BPM, and were moved to its nearest sixteenths"
            ),
        }
    }
}

/// Runs the task's tune, and notes what is in doubt. `moves_notes` is whether the file puts them on the grid.
pub fn hear(task: &mut EncodeTask, moves_notes: bool) -> Result<ScoredTune, EncodeError> {
    if let Some(Ending::Silent(cause)) = task.timing.ending {
        return Err(EncodeError::Silent(cause.to_string()));
    }
    let (job, control, length) = (task.job, task.control, task.timing.span.length);
    let given = task.settings.midi.given;
    let progress = |done| drop(task.reach(done));
    let mut tune = ScoredTune::hear(job.tune, job.rendition(), length, given, control, progress)?;
    let score = &tune.score;
    let chosen = Counting::new(score.main_tempo(length).bpm(), score.meter(), score.pickup);
    let doubt = match score.certainty {
        // Nobody expects an effect to have bars.
        _ if job.tune.kind == Kind::Effect => None,
        Certainty::Guess => Some(BarDoubt::Guess {
            chosen,
            runners_up: score.runners_up.clone(),
        }),
        Certainty::NoBeat if moves_notes && given.bpm.is_some() => Some(BarDoubt::OffTempo(chosen)),
        Certainty::NoBeat if moves_notes => Some(BarDoubt::NoBeat(chosen)),
        _ => None,
    };
    if tune
        .transcript
        .events()
        .all(|event| event.start.seconds >= length)
    {
        // Only the sound can tell silence from what has no notes, such as clicks.
        Blocks::open(task)?;
        task.note(FileNote::NoNotes);
    } else if let Some(doubt) = doubt {
        task.note(FileNote::Bars(doubt));
    }
    if task.timing.start > Seconds(0.0) {
        tune.skip(task.timing.start);
    }
    tune.mute(|channel| task.settings.output.mutes.is_muted(channel));
    Ok(tune)
}

/// The first pass of the tune's loop, in the file's time, if the file holds all of it.
pub fn first_pass(task: &EncodeTask) -> Option<Range<Seconds>> {
    let (Ending::Loops { intro, period }
    | Ending::Listed {
        repeat: Some((intro, period)),
        ..
    }) = task.timing.ending?
    else {
        return None;
    };
    let intro = intro.max(task.timing.start) - task.timing.start;
    (task.timing.start + intro + period <= task.timing.span.length).then_some(intro..intro + period)
}

/// What the file should say of its bars. An effect's says nothing.
pub fn caveat(task: &EncodeTask, tune: &ScoredTune) -> Option<&'static str> {
    match tune.score.certainty {
        _ if task.job.tune.kind == Kind::Effect => None,
        Certainty::Clear => None,
        Certainty::Guess => Some("The metre and upbeat are a guess"),
        Certainty::NoBeat => Some("The notes do not keep to this beat: the bars are a guess"),
    }
}
