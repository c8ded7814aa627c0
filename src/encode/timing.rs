//! How long an export runs.

use std::sync::Arc;

use super::{EncodeError, EncodeSettings, FileNote, Job, Preset};
use crate::album::Kind;
use crate::analysis::{self, Ending, Endings, OWN_SOUND, Span, SpanOptions};
use crate::control::Control;
use crate::hardware::Rendition;
use crate::log::PackedLog;
use crate::machine::Fault;
use crate::time::Seconds;

/// Long enough to show what a silent tune is doing instead.
const SHORTEST_SILENT_LOG: Seconds = Seconds(10.0);

/// A voice that has lost its waveform can still thump as its envelope closes.
const AFTER_THE_END: Seconds = Seconds(0.1);

/// How long a job runs, and why.
#[derive(Clone)]
pub struct Timing {
    /// Where the file begins, in the tune.
    pub start: Seconds,
    /// From the start of the tune to the end of the file.
    pub span: Span,
    /// Not measured when the user gave the length.
    pub ending: Option<Ending>,
    /// The last pass of a loop, where the span ends with it unfaded.
    pub closing_pass: Option<Seconds>,
    /// The user's own length, which subtracting the start could round.
    exact_length: Option<Seconds>,
    /// What measuring it logged, if that covers the span.
    pub(super) log: Option<Arc<PackedLog>>,
}

impl Timing {
    /// Measures the tune, unless the settings give a length. Its log is kept for the sound, if it
    /// takes no more than `room` bytes.
    pub fn of(
        job: &Job,
        settings: &EncodeSettings,
        room: usize,
        control: &Control,
    ) -> Result<Self, EncodeError> {
        let mut timing = Self::on_one_machine(job, settings, room, control)?;
        if let Some(alternation) = settings.alternation.filter(|turns| turns.tempo) {
            let other = Self::on_one_machine(&alternation.counterpart(job), settings, 0, control)?;
            timing.span = alternation.span(timing.span, other.span);
        }
        timing
            .closing_pass
            .take_if(|_| settings.alternation.is_some());
        if timing.length().0 <= 0.0 {
            let (start, length) = (timing.start, timing.span.length);
            return Err(EncodeError::StartsTooLate { start, length });
        }
        Ok(timing)
    }

    /// How long the file lasts, before any trimming, seam or pause.
    pub fn length(&self) -> Seconds {
        self.exact_length.unwrap_or(self.span.length - self.start)
    }

    fn on_one_machine(
        job: &Job,
        settings: &EncodeSettings,
        room: usize,
        control: &Control,
    ) -> Result<Self, EncodeError> {
        let (start, exact_length) = (settings.start, settings.span_options.length);
        if let Some(mut span) = Span::exact(settings.span_options) {
            span.length += start;
            return Ok(Self {
                start,
                exact_length,
                span,
                ending: None,
                closing_pass: None,
                log: None,
            });
        }
        let (
            tune,
            Rendition {
                standard, model, ..
            },
        ) = (job.tune, job.rendition());
        // A tune is measured on its own model of SID, and a program can tell another.
        let is_same = tune.hardware.with_model(model) == tune.hardware;
        let mut log = PackedLog::with_room(if is_same { room } else { 0 });
        let ending = Endings::measure_keeping(tune, standard, &mut log, control)?.written;
        let mut span = Span::of(
            job.tune.kind,
            ending,
            span_options(job.tune.kind, ending, settings),
        );
        match ending {
            Ending::Silent(_) => span.length = span.length.max(SHORTEST_SILENT_LOG),
            Ending::Ends { .. } => span.length += AFTER_THE_END,
            _ => {}
        }
        Ok(Self {
            start,
            exact_length,
            span,
            ending: Some(ending),
            closing_pass: span.closing_pass(ending),
            log: (tune.clock(standard).seconds(log.end()) > span.length).then(|| Arc::new(log)),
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

/// The options for one tune. A pack's loops are not faded, but for a background that an effect
/// merely runs on into.
fn span_options(kind: Kind, ending: Ending, settings: &EncodeSettings) -> SpanOptions {
    let is_loop = match ending {
        Ending::Loops { intro, .. } => kind != Kind::Effect || intro < OWN_SOUND,
        Ending::Listed { repeat, .. } => repeat.is_some(),
        _ => false,
    };
    let unfaded = (is_loop && settings.preset == Some(Preset::Pack)).then_some(Seconds(0.0));
    SpanOptions {
        fade: settings.span_options.fade.or(unfaded),
        ..settings.span_options
    }
}
