//! `sidetrack export`.

mod advice;
mod collection;
mod notes;
mod summary;

use std::collections::HashMap;
use std::io::{self, IsTerminal};
use std::path::{self, Path, PathBuf};
use std::ptr;

use clap::Args;
use indicatif::ProgressBar;

use super::interrupt;
use super::opening::report_problems;
use super::options::{HardwareOptions, Midi, MixOptions, Tunes, Workers, Writing};
use super::report::{self, Failure};
use crate::album::{Album, Source, Tune};
use crate::control::Progress;
use crate::encode::{Format, Job, Preset, TrackList};
use crate::files::export::{self, BatchReport, Destination, ExportSettings, RequestDigest};
pub use advice::{advised, advised_error};
use summary::Summary;

/// An ending of up to so many letters and digits asks for a type of file, and not for a folder.
const LONGEST_EXTENSION: usize = 8;

#[derive(Args)]
pub struct ExportArguments {
    #[command(flatten)]
    tunes: Tunes,
    /// What to write [default: wav, or flac for a soundtrack]
    #[arg(short, long, value_delimiter = ',', ignore_case = true)]
    format: Vec<Format>,
    /// A folder for the albums' folders, a .wav, .flac, .ogg, .mid, .musicxml, .sid or .tsv file, or - for standard output
    #[arg(short, long, value_name = "DIR|FILE|-", default_value = export::DEFAULT_FOLDER)]
    output: PathBuf,
    /// Write a file for each voice and for the samples, in place of the mix
    #[arg(long)]
    stems: bool,
    /// Make the export ready for a purpose. Other options override what it sets
    #[arg(long, ignore_case = true)]
    preset: Option<Preset>,
    /// Print one JSON array, with an object for each file, in place of the paths
    #[arg(long)]
    json: bool,
    /// Print no paths, notes, warnings or progress: only errors
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    hardware: HardwareOptions,
    #[command(flatten)]
    mix: MixOptions,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    midi: Midi,
}

pub fn run(arguments: &ExportArguments) -> Result<(), Failure> {
    let settings = arguments.settings()?;
    let mut summary = Summary::new(arguments.quiet, arguments.json);
    let has_folder = arguments.tunes.inputs.iter().any(|path| path.is_dir());
    let result = match &settings.destination {
        Destination::Folder(root) if has_folder => {
            collection::export(arguments, &settings, root, &mut summary)
        }
        _ => export_named(arguments, settings, &mut summary),
    };
    // What was done before a failure is still told, and its JSON is closed.
    let told = if summary.tunes > 0 {
        summary.conclude()
    } else {
        Ok(())
    };
    result.and(told)
}

/// Exports inputs that are opened all together.
fn export_named(
    arguments: &ExportArguments,
    mut settings: ExportSettings,
    summary: &mut Summary,
) -> Result<(), Failure> {
    let mut remaining = arguments.tunes.clone();
    let request = arguments.request(&settings);
    // A selection is judged against all the inputs together.
    if let Destination::Folder(root) = &settings.destination
        && (remaining.tune.is_empty() || remaining.inputs.len() == 1)
    {
        summary.add_finished(&request.drop_finished(root, &mut remaining.inputs));
        if remaining.inputs.is_empty() && summary.tunes > 0 {
            return Ok(());
        }
    }
    let found = remaining.open_quietly()?.found;
    match arguments.quiet {
        true => found.errors.iter().for_each(report::error),
        false => report_problems(&found),
    }
    let sources = found.albums.iter().flat_map(|album| &album.files);
    settings.inputs = settings.inputs.with_named(sources);
    remaining.with_selected_of(&found, |tunes| {
        if !arguments.quiet {
            arguments.hardware.note_unused(tunes);
        }
        let lists = arguments.track_lists(tunes, &settings);
        let hardware = arguments.hardware.choice();
        let jobs: Vec<_> = lists.iter().flat_map(|list| list.jobs(hardware)).collect();
        if jobs.is_empty() {
            return Err(arguments.nothing_selected());
        }
        let report = write(
            &jobs,
            &settings,
            &arguments.workers,
            arguments.progress_bar(),
        )?;
        let albums = report.albums.iter().map(|album| jobs[album.jobs[0]].album);
        request.record(
            &jobs,
            &report,
            &export::searched_inputs(albums, &found.errors),
        );
        summary.add(&jobs, &report);
        Ok(())
    })
}

impl ExportArguments {
    /// Whether a tune that the selection allows is exported.
    fn takes(&self, tune: &Tune) -> bool {
        !self.tunes.tune.is_empty() || self.preset.is_none_or(|preset| preset.takes(tune))
    }

    fn nothing_selected(&self) -> Failure {
        Failure::usage(match self.tunes.tune.is_empty() {
            true => "the inputs hold no music for a soundtrack; --tune picks other tunes",
            false => "no tune matches --tune; `sidetrack list` names them",
        })
    }

    /// The selected tunes, album by album.
    fn track_lists(&self, tunes: &[(&Album, &Tune)], settings: &ExportSettings) -> Vec<TrackList> {
        let (mut albums, mut positions) = (Vec::<(&Album, Vec<usize>)>::new(), HashMap::new());
        for &(album, tune) in tunes.iter().filter(|(_, tune)| self.takes(tune)) {
            let position = *positions.entry(ptr::from_ref(album)).or_insert_with(|| {
                albums.push((album, Vec::new()));
                albums.len() - 1
            });
            albums[position].1.extend(album.tunes.element_offset(tune));
        }
        let holds_one = matches!(
            settings.destination,
            Destination::File(_) | Destination::Stdout
        ) && settings.formats != [Format::Sid];
        if let [(album, selected)] = albums.as_mut_slice()
            && holds_one
            && self.tunes.tune.is_empty()
            && album.tunes.iter().all(|tune| tune.source == Source::Header)
        {
            *selected = vec![album.first];
        }
        let list =
            |(album, selected): (&Album, _)| TrackList::new(album.clone(), selected, self.preset);
        albums.into_iter().map(list).collect()
    }

    fn progress_bar(&self) -> ProgressBar {
        // Whatever reads a pipe may be drawing on the same terminal.
        match self.quiet || self.output.as_os_str() == "-" {
            true => ProgressBar::hidden(),
            false => report::progress_bar("Exporting", 1),
        }
    }

    fn request(&self, settings: &ExportSettings) -> RequestDigest {
        let choices = (&self.tunes.tune, self.hardware.choice());
        RequestDigest::new(&self.tunes.discovery(), settings, choices)
    }

    fn settings(&self) -> Result<ExportSettings, Failure> {
        let mut settings = self.writing.settings(&self.tunes, &self.mix);
        settings.encoding.midi = self.midi.options()?;
        settings.stems = self.stems;
        settings.encoding.preset = self.preset;
        if let Some(preset) = self.preset {
            settings.formats = vec![preset.format()];
        }
        if !self.format.is_empty() {
            let named = |format: &Format| self.format.contains(format);
            settings.formats = Format::ALL.iter().copied().filter(named).collect();
        }
        settings.destination = if self.output.as_os_str() == "-" {
            if self.json {
                return Err(Failure::usage("--json and -o - both need standard output"));
            }
            if settings.formats != [Format::Log] && io::stdout().is_terminal() {
                return Err(Failure::usage(
                    "-o - would write binary data to the terminal: pipe it to a program or a file",
                ));
            }
            Destination::Stdout
        } else if let Some(format) = format_of(&self.output)? {
            if let Some(other) = self.format.iter().find(|&&other| other != format) {
                return Err(Failure::Usage(format!(
                    "{} is a name for {format}, but --format asks for {other}",
                    self.output.display()
                )));
            }
            settings.formats = vec![format];
            Destination::File(self.output.clone())
        } else {
            Destination::Folder(self.output.clone())
        };
        Ok(settings)
    }
}

/// The format that a path's extension stands for. A path with none names a folder.
fn format_of(path: &Path) -> Result<Option<Format>, Failure> {
    if path.to_string_lossy().ends_with(path::is_separator) {
        return Ok(None);
    }
    let extension = path.extension().unwrap_or_default().as_encoded_bytes();
    let is_its = |format: &Format| extension.eq_ignore_ascii_case(format.extension().as_bytes());
    let format = Format::ALL.iter().copied().find(is_its);
    let names_a_type = extension.len() <= LONGEST_EXTENSION
        && extension.iter().all(u8::is_ascii_alphanumeric)
        && extension.iter().any(u8::is_ascii_alphabetic);
    if format.is_none() && names_a_type && !path.is_dir() {
        let known = Format::ALL
            .iter()
            .map(|format| format!(".{}", format.extension()));
        return Err(Failure::Usage(format!(
            "cannot write {}: a file's name must end in one of {}, and a folder's may end in {}",
            path.display(),
            Vec::from_iter(known).join(", "),
            path::MAIN_SEPARATOR
        )));
    }
    Ok(format)
}

/// Runs a batch, with a progress bar and a watch for Ctrl-C.
pub fn write(
    jobs: &[Job],
    settings: &ExportSettings,
    workers: &Workers,
    bar: ProgressBar,
) -> Result<BatchReport, Failure> {
    export::check(jobs, settings).map_err(|error| Failure::Usage(advised_error(error)))?;
    // One tune can keep several threads busy.
    let pool = workers.pool(usize::MAX)?;
    let count = jobs.len();
    let label = move |progress: Progress| format!("{}/{count}", progress.items);
    let work = |control: &_| pool.install(|| export::run(jobs, settings, control));
    interrupt::watch(&bar, label, work)
}
