//! How long an export runs.

use super::{EncodeError, EncodeSettings, FileNote, Job};
use crate::analysis::{self, Ending, Span};
use crate::machine::Fault;
use crate::time::Seconds;

/// Long enough to show what a silent tune is doing instead.
const SHORTEST_SILENT_LOG: Seconds = Seconds(10.0);

/// A voice that has lost its waveform can still thump as its envelope closes.
const AFTER_THE_END: Seconds = Seconds(0.1);

/// How long a job runs, and why.
#[derive(Clone, Copy)]
pub struct Timing {
    pub span: Span,
    /// Not measured when the user gave the length.
    pub ending: Option<Ending>,
    /// The last pass of a loop, where the span ends with it unfaded.
    pub closing_pass: Option<Seconds>,
}

impl Timing {
    pub fn of(job: &Job, settings: &EncodeSettings) -> Result<Self, EncodeError> {
        let mut timing = Self::on_one_machine(job, settings)?;
        if let Some(alternation) = settings.alternation.filter(|turns| turns.tempo) {
            let other = Self::on_one_machine(&alternation.counterpart(job), settings)?;
            timing.span = alternation.span(timing.span, other.span);
        }
        timing
            .closing_pass
            .take_if(|_| settings.alternation.is_some());
        Ok(timing)
    }

    fn on_one_machine(job: &Job, settings: &EncodeSettings) -> Result<Self, EncodeError> {
        if let Some(span) = Span::exact(settings.wishes) {
            return Ok(Self {
                span,
                ending: None,
                closing_pass: None,
            });
        }
        let ending = analysis::measure_sound(job.tune, job.rendition().standard)?;
        let mut span = Span::of(job.tune.kind, ending, settings.wishes);
        match ending {
            Ending::Silent(_) => span.length = span.length.max(SHORTEST_SILENT_LOG),
            Ending::Ends { .. } => span.length += AFTER_THE_END,
            _ => {}
        }
        Ok(Self {
            span,
            ending: Some(ending),
            closing_pass: span.closing_pass(ending),
        })
    }

    /// The error in a BASIC program that ends the job's tune.
    pub fn basic_error(&self, job: &Job) -> Option<Fault> {
        let (tune, standard) = (job.tune, job.rendition().standard);
        let error = match self.ending {
            Some(ending) => analysis::error_behind(tune, standard, ending),
            None => analysis::error_within(tune, standard, self.span.length),
        };
        error.map(Fault::Basic)
    }

    /// What to tell the user about a length that is not the tune's own.
    pub fn note(&self) -> Option<FileNote> {
        match self.ending? {
            Ending::Unknown => Some(FileNote::NoEnd(self.span.length)),
            Ending::Silent(cause) => Some(FileNote::SilentLog(cause, self.span.length)),
            _ => None,
        }
    }
}
