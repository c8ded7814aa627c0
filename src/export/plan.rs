//! What is settled before a tune is written: its files, and how long it runs.

use super::naming::{Folders, file_stem};
use super::target::{Inputs, Target};
use super::{Destination, ExportError, Format, Job, Settings, wav};
use crate::analysis::{self, Ending, Span};
use crate::time::Seconds;

/// The most that any export may last.
pub const LONGEST: Seconds = Seconds(24.0 * 3600.0);

/// Long enough to show what a silent tune is doing instead.
const SHORTEST_SILENT_LOG: Seconds = Seconds(10.0);

/// One of the files that a job makes.
pub struct Product {
    pub format: Format,
    pub target: Target,
}

/// Refuses settings that cannot suit these jobs, without running any tune.
pub fn check(jobs: &[Job], settings: &Settings) -> Result<(), ExportError> {
    jobs.iter().try_for_each(|job| admit(job, jobs, settings))
}

fn admit(job: &Job, batch: &[Job], settings: &Settings) -> Result<(), ExportError> {
    if !matches!(settings.destination, Destination::Folder(_)) {
        if batch.len() > 1 {
            return Err(ExportError::SeveralTunes(batch.len()));
        }
        if settings.formats.len() > 1 {
            return Err(ExportError::SeveralFormats);
        }
    }
    Span::exact(settings.wishes).map_or(Ok(()), |span| check_length(job, settings, span.length))
}

fn check_length(job: &Job, settings: &Settings, length: Seconds) -> Result<(), ExportError> {
    let stereo = job.tune.chips.len() > 1 && !settings.output.mono;
    let wav_limit = wav::longest(settings.output.rate, if stereo { 2 } else { 1 });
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

/// Each job's files, or why it may not write them.
pub fn products(jobs: &[Job], settings: &Settings) -> Vec<Result<Vec<Product>, ExportError>> {
    let sources = jobs.iter().flat_map(|job| &job.album.files);
    let inputs = Inputs::new(sources.chain(&settings.inputs));
    let mut folders = Folders::default();
    let mut product = |job: &Job, format: Format| {
        let target = match &settings.destination {
            Destination::Folder(root) => {
                let name = format!("{}.{}", file_stem(job), format.extension());
                Target::File(root.join(folders.name(job.album)).join(name))
            }
            Destination::File(path) => Target::File(path.clone()),
            Destination::Stdout => Target::Stdout,
        };
        target.check(&inputs, settings.force)?;
        Ok(Product { format, target })
    };
    jobs.iter()
        .map(|job| {
            admit(job, jobs, settings)?;
            let formats = settings.formats.iter();
            formats.map(|&format| product(job, format)).collect()
        })
        .collect()
}

/// How long a job runs, and why.
#[derive(Clone, Copy)]
pub struct Timing {
    pub span: Span,
    /// Not measured when the user gave the length.
    pub ending: Option<Ending>,
}

impl Timing {
    pub fn of(job: &Job, settings: &Settings) -> Result<Self, ExportError> {
        let mut timing = Self::on_one_machine(job, settings)?;
        if let Some(alternation) = settings.alternation.filter(|it| it.tempo) {
            let rendition = alternation.counterpart(job.rendition);
            let other = Self::on_one_machine(&Job { rendition, ..*job }, settings)?;
            timing.span = alternation.span(timing.span, other.span);
        }
        Ok(timing)
    }

    fn on_one_machine(job: &Job, settings: &Settings) -> Result<Self, ExportError> {
        if let Some(span) = Span::exact(settings.wishes) {
            return Ok(Self { span, ending: None });
        }
        let ending = analysis::measure(job.tune, job.rendition.standard)?;
        let mut span = Span::of(job.tune.kind, ending, settings.wishes);
        if matches!(ending, Ending::Silent(_)) {
            span.length = span.length.max(SHORTEST_SILENT_LOG);
        }
        check_length(job, settings, span.length)?;
        Ok(Self {
            span,
            ending: Some(ending),
        })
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
