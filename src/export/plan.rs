//! What is settled before a tune is written: its files, and how long it runs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::ptr;

use super::naming::{Folders, file_stem, stem_path};
use super::stem::Stem;
use super::target::{Inputs, Target};
use super::{Destination, ExportError, Format, Job, Settings, sid, verdict, wav};
use crate::album::Source;
use crate::analysis::{self, Ending, Span};
use crate::machine::Fault;
use crate::time::Seconds;

/// The most that any export may last.
pub const LONGEST: Seconds = Seconds(24.0 * 3600.0);

/// Long enough to show what a silent tune is doing instead.
const SHORTEST_SILENT_LOG: Seconds = Seconds(10.0);

/// A voice that has lost its waveform can still thump as its envelope closes.
const AFTER_THE_END: Seconds = Seconds(0.1);

/// One of the files that a job makes.
pub struct Product {
    pub format: Format,
    pub stem: Option<Stem>,
    pub target: Target,
}

/// Refuses settings that cannot suit these jobs, without running any tune.
pub fn check(jobs: &[Job], settings: &Settings) -> Result<(), ExportError> {
    jobs.iter().try_for_each(|job| admit(job, jobs, settings))
}

fn admit(job: &Job, batch: &[Job], settings: &Settings) -> Result<(), ExportError> {
    if let Destination::File(_) | Destination::Stdout = settings.destination {
        if settings.formats == [Format::Sid] {
            sid::check_together(batch)?;
        } else if batch.len() > 1 {
            return Err(ExportError::SeveralTunes(batch.len()));
        }
        if settings.formats.len() > 1 {
            return Err(ExportError::SeveralFormats);
        }
    }
    if settings.stems && settings.has_sound() && settings.destination == Destination::Stdout {
        return Err(ExportError::SeveralStems);
    }
    Span::exact(settings.wishes).map_or(Ok(()), |span| check_length(job, settings, span.length))
}

fn check_length(job: &Job, settings: &Settings, length: Seconds) -> Result<(), ExportError> {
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

pub fn inputs(jobs: &[Job], settings: &Settings) -> Inputs {
    let sources = jobs.iter().flat_map(|job| &job.album.files);
    Inputs::new(sources.chain(&settings.inputs))
}

/// What a job is to write.
pub struct Files {
    /// Its album's, unless the user named a file.
    pub folder: Option<PathBuf>,
    pub products: Vec<Product>,
    /// Why the first of the files that it may not write is left out.
    pub refusal: Option<ExportError>,
}

pub fn files(jobs: &[Job], settings: &Settings, inputs: &Inputs) -> Vec<Files> {
    let (mut folders, mut by_album) = (Folders::default(), HashMap::new());
    let resumes = matches!(settings.destination, Destination::Album(_));
    let files_of = |job: &Job| {
        let folder = match &settings.destination {
            Destination::Folder(root) => Some(
                (by_album.entry(ptr::from_ref(job.album)))
                    .or_insert_with(|| folders.by_title(root, job.album))
                    .clone(),
            ),
            Destination::Album(folder) => Some(folder.clone()),
            _ => None,
        };
        let mut products = Vec::new();
        let mut refusal = admit(job, jobs, settings).err();
        if refusal.is_none() {
            for product in wanted(job, settings, folder.as_deref()) {
                match product.target.check(inputs, settings.force) {
                    Ok(()) => products.push(product),
                    Err(ExportError::Exists(_)) if resumes => {}
                    Err(error) => refusal = refusal.or(Some(error)),
                }
            }
        }
        Files {
            folder,
            products,
            refusal,
        }
    };
    jobs.iter().map(files_of).collect()
}

fn wanted(job: &Job, settings: &Settings, folder: Option<&Path>) -> Vec<Product> {
    let mut products = Vec::new();
    // A .sid file is not one job's.
    for &format in settings
        .formats
        .iter()
        .filter(|&&format| format != Format::Sid)
    {
        let path = match &settings.destination {
            Destination::File(path) => Some(path.clone()),
            _ => folder.map(|it| it.join(format!("{}.{}", file_stem(job), format.extension()))),
        };
        match path {
            Some(mix) if settings.stems && format.is_sound() => {
                products.extend(Stem::all_of(job.tune).map(|stem| Product {
                    format,
                    stem: Some(stem),
                    target: Target::File(stem_path(&mix, stem)),
                }));
            }
            path => products.push(Product {
                format,
                stem: None,
                target: path.map_or(Target::Stdout, Target::File),
            }),
        }
    }
    products
}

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
        if settings.awaits_verdict
            && settings.formats == [Format::Log]
            && job.tune.source == Source::Played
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
