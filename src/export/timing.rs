//! How long an export runs.

use super::{ExportError, Format, Job, Settings, verdict, wav};
use crate::analysis::{self, Ending, Span};
use crate::machine::Fault;
use crate::time::Seconds;

/// The most that any export may last.
pub const LONGEST: Seconds = Seconds(24.0 * 3600.0);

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
    pub fn of(job: &Job, settings: &Settings) -> Result<Self, ExportError> {
        let mut timing = Self::on_one_machine(job, settings)?;
        if let Some(alternation) = settings.alternation.filter(|it| it.tempo) {
            let rendition = alternation.counterpart(job.rendition);
            let other = Self::on_one_machine(&Job { rendition, ..*job }, settings)?;
            timing.span = alternation.span(timing.span, other.span);
        }
        timing
            .closing_pass
            .take_if(|_| settings.alternation.is_some());
        Ok(timing)
    }

    fn on_one_machine(job: &Job, settings: &Settings) -> Result<Self, ExportError> {
        if let Some(span) = Span::exact(settings.wishes) {
            return Ok(Self {
                span,
                ending: None,
                closing_pass: None,
            });
        }
        let ending = analysis::measure_sound(job.tune, job.rendition.standard)?;
        let mut span = Span::of(job.tune.kind, ending, settings.wishes);
        match ending {
            Ending::Silent(_) => span.length = span.length.max(SHORTEST_SILENT_LOG),
            Ending::Ends { .. } => span.length += AFTER_THE_END,
            _ => {}
        }
        if settings.formats == [Format::Log]
            && let Some(length) = verdict::covering_length(job)
        {
            span.length = span.length.max(length);
        }
        check_length(job, settings, span.length)?;
        Ok(Self {
            span,
            ending: Some(ending),
            closing_pass: span.closing_pass(ending),
        })
    }

    /// The error in a BASIC program that ends the job's tune.
    pub fn stoppage(&self, job: &Job) -> Option<Fault> {
        let (tune, standard) = (job.tune, job.rendition.standard);
        let error = match self.ending {
            Some(ending) => analysis::error_behind(tune, standard, ending),
            None => analysis::error_within(tune, standard, self.span.length),
        };
        error.map(Fault::Basic)
    }

    /// What to tell the user about a length that is not the tune's own.
    pub fn note(&self) -> Option<String> {
        let length = self.span.length;
        match self.ending? {
            Ending::Unknown => Some(format!(
                "no end and no loop was found, so it gets the default length of {length}; \
                 --length sets another"
            )),
            Ending::Silent(cause) => Some(format!(
                "the tune is silent: {cause}; its log covers {length}"
            )),
            _ => None,
        }
    }
}

/// Refuses a length that the formats cannot hold.
pub fn check_length(job: &Job, settings: &Settings, length: Seconds) -> Result<(), ExportError> {
    let stereo = job.tune.hardware.chip_count() > 1 && !settings.output.mono;
    let wav_limit = wav::longest(
        settings.output.rate,
        settings.bits,
        if stereo { 2 } else { 1 },
    );
    let (holder, limit) = if settings.formats.contains(&Format::Wav) && wav_limit < LONGEST {
        ("at this rate, the 4 GiB of a WAV file", wav_limit)
    } else {
        ("an export", LONGEST)
    };
    if length <= limit {
        return Ok(());
    }
    Err(ExportError::TooLong {
        length,
        holder,
        limit,
    })
}
