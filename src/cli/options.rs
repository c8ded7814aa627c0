//! The groups of options that several commands take.

use std::num::NonZero;
use std::path::PathBuf;
use std::{env, thread};

use anyhow::Context;
use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::report::{self, Failure};
use super::values::{self, ChipChoice, ClockChoice};
use crate::album::select::{self, SelectionError, TuneIndex};
use crate::album::{Album, Tune};
use crate::analysis::SpanOptions;
use crate::analysis::score::{Given, Meter};
use crate::audio::{Mutes, Output, StereoWidth};
use crate::control::Control;
use crate::encode::{Bits, EncodeSettings, Lufs, midi};
use crate::files::ProtectedFiles;
use crate::files::export::ExportSettings;
use crate::files::queue::{OpenQueue, Queue};
use crate::files::{InputOptions, hvsc, with_advice};
use crate::formats::placing::ComputerKind;
use crate::hardware::keys::Script;
use crate::hardware::{FilterCurve, HardwareChoice, Rendition, Roms};
use crate::open::{Found, OpenOptions, SearchDepth};
use crate::time::{SampleRate, Seconds, Standard};

/// Which tunes.
#[derive(Args, Clone)]
#[group(skip)]
pub struct Tunes {
    /// The files or folders to open. Those of one game make one album [default: the built-in game]
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Numbers, ranges, ids, parts, kinds or pieces of a name, as in 1,5-8,slalom/14,anthem
    #[arg(short, long, value_name = "SEL", allow_negative_numbers = true)]
    pub tune: Vec<String>,
    /// Use no profile and none of HVSC's documents: take a .sid file as its header says
    #[arg(long, conflicts_with = "profile")]
    raw: bool,
    /// Search for no drivers: list a program only as it plays
    #[arg(long)]
    no_search: bool,
    /// Use no built-in profile and no family's rule, to measure the finder
    #[arg(long, hide = true)]
    finder_only: bool,
    /// Use a profile of your own
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,
    #[command(flatten)]
    hvsc: HvscOption,
    /// Include hidden tunes, and the entries that a profile knows to be silent
    #[arg(long)]
    all: bool,
    /// Keys to press in a running program, as in "{wait 2}{f1}{fire}yes{return}"
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    keys: Option<Script>,
    /// The computer that a BASIC program is for [default: from its load address, or what it pokes]
    #[arg(long, ignore_case = true)]
    machine: Option<ComputerKind>,
    /// Where a program's further SIDs are, as in D420,D440, or none [default: found from its writes]
    #[arg(long, value_name = "LIST", value_parser = values::sids)]
    sids: Option<values::SidAddresses>,
    #[command(flatten)]
    roms: RomsOption,
}

/// The user's own ROMs.
#[derive(Args, Clone)]
#[group(skip)]
pub struct RomsOption {
    /// A folder with your own KERNAL, BASIC and character ROMs [default: built-in replacements]
    #[arg(long, value_name = "DIR")]
    #[arg(value_parser = PathBufValueParser::new().try_map(|folder| crate::files::roms::read(&folder)))]
    roms: Option<Roms>,
}

impl RomsOption {
    pub fn roms(&self) -> Roms {
        self.roms.clone().unwrap_or_default()
    }
}

/// Whether a table of tunes is wanted as JSON.
#[derive(Args)]
#[group(skip)]
pub struct JsonOption {
    /// Print one JSON array, with an object for each tune
    #[arg(long = "json", id = "json")]
    pub is_wanted: bool,
}

/// Where HVSC is.
#[derive(Args, Clone)]
#[group(skip)]
pub struct HvscOption {
    /// HVSC's root, for its names, comments and lengths [default: HVSC_BASE, or found above the file]
    #[arg(long, value_name = "DIR")]
    hvsc: Option<PathBuf>,
}

impl HvscOption {
    pub fn options(&self) -> InputOptions {
        let base = env::var_os("HVSC_BASE").filter(|base| !base.is_empty());
        InputOptions {
            hvsc: self.hvsc.clone(),
            hvsc_base: base.map(PathBuf::from),
            ..InputOptions::default()
        }
    }

    /// The root that is named, or else the one that the working folder is in.
    pub fn root(&self) -> anyhow::Result<Option<PathBuf>> {
        let named = hvsc::named_root(&self.options())?;
        Ok(named.or_else(|| hvsc::root_above(&env::current_dir().ok()?)))
    }
}

impl Tunes {
    pub fn discovery(&self) -> InputOptions {
        InputOptions {
            open: OpenOptions {
                raw: self.raw,
                all: self.all,
                keys: self.keys.clone(),
                machine: self.machine,
                sids: self.sids.clone().map(|addresses| addresses.0),
                roms: self.roms.roms(),
                search: if self.no_search {
                    SearchDepth::None
                } else {
                    SearchDepth::Usual
                },
                finder_only: self.finder_only,
                cache: crate::files::CacheFolder::of_user()
                    .map(|folder| std::sync::Arc::new(folder) as _),
                ..OpenOptions::default()
            },
            profile: self.profile.clone(),
            saved: crate::files::saved::folder(),
            ..self.hvsc.options()
        }
    }

    /// The only input, if it is a folder and no tune is asked for.
    pub fn folder_to_browse(&self) -> Option<PathBuf> {
        match self.inputs.as_slice() {
            [folder] if folder.is_dir() && self.tune.is_empty() => Some(folder.clone()),
            _ => None,
        }
    }

    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// Every file that the user named for reading.
    pub fn files(&self) -> Vec<PathBuf> {
        let listed = Queue::of_paths(&self.inputs).paths();
        self.inputs
            .iter()
            .chain(&listed)
            .chain(&self.profile)
            .cloned()
            .collect()
    }

    /// Opens the inputs, and fails only if none of them holds a tune.
    pub fn open_quietly(&self) -> Result<OpenQueue, Failure> {
        let open =
            |paths: &[PathBuf]| crate::files::open(paths, &self.discovery(), &Control::default());
        let queue = Queue::of_paths(&self.inputs).open(open);
        if queue
            .found
            .albums
            .iter()
            .any(|album| !album.tunes.is_empty())
        {
            return Ok(queue);
        }
        let found = queue.found;
        report_problems(&found);
        if found.errors.is_empty() {
            report::error("the inputs hold no tunes; --all includes hidden and silent ones");
        }
        Err(Failure::Reported)
    }

    /// Runs a command on the selected tunes. An input that cannot be opened fails the command,
    /// but only once the others have had their turn.
    pub fn with_selected(
        &self,
        command: impl FnOnce(&[(&Album, &Tune)]) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let found = self.open_quietly()?.found;
        report_problems(&found);
        self.with_selected_of(&found, command)
    }

    /// As [`Self::with_selected`], with inputs that are open and whose problems have been told.
    pub fn with_selected_of(
        &self,
        found: &Found,
        command: impl FnOnce(&[(&Album, &Tune)]) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let places = match self.selected(found) {
            // The tune may well be in the file that did not open.
            Err(Failure::Usage(message)) if !found.errors.is_empty() => {
                Err(anyhow::anyhow!(message).into())
            }
            other => other,
        }?;
        let tunes: Vec<_> = places
            .iter()
            .filter_map(|&(album, tune)| {
                let album = found.albums.get(album)?;
                Some((album, album.tunes.get(tune)?))
            })
            .collect();
        command(&tunes)?;
        if found.errors.is_empty() {
            Ok(())
        } else {
            Err(Failure::Reported)
        }
    }

    fn selected(&self, found: &Found) -> Result<Vec<TuneIndex>, Failure> {
        select::select(&found.albums, &self.tune).map_err(|error| match error {
            SelectionError::NoMatch(..) => {
                Failure::usage(format_args!("{error}, and `sidetrack list` names them"))
            }
            _ => Failure::usage(error),
        })
    }

    /// The index among all the albums' tunes of the first that `--tune` names, if it is given.
    pub fn first_named(&self, found: &Found) -> Result<Option<usize>, Failure> {
        let first = self
            .selected(found)?
            .first()
            .copied()
            .filter(|_| !self.tune.is_empty());
        let before = |album| {
            found.albums[..album]
                .iter()
                .map(|album| album.tunes.len())
                .sum::<usize>()
        };
        Ok(first.map(|(album, tune)| before(album) + tune))
    }
}

pub fn report_problems(found: &Found) {
    found
        .warnings
        .iter()
        .map(with_advice)
        .for_each(report::warning);
    found.errors.iter().map(with_advice).for_each(report::error);
}

/// What to play them on.
#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "Hardware")]
pub struct HardwareOptions {
    /// The machine, which sets pitch and tempo; auto is what the tune was written for
    #[arg(long, default_value = "auto", ignore_case = true)]
    clock: ClockChoice,
    /// The sound chip's clock alone: the tempo stays [default: follows --clock]
    #[arg(long, ignore_case = true)]
    pitch: Option<Standard>,
    /// The SID model; auto is the tune's own, or else the 6581
    #[arg(long, default_value = "auto", ignore_case = true)]
    chip: ChipChoice,
}

impl HardwareOptions {
    pub fn choice(&self) -> HardwareChoice {
        HardwareChoice {
            clock: self.clock.forced(),
            pitch: self.pitch,
            model: self.chip.forced(),
        }
    }

    pub fn rendition(&self, tune: &Tune) -> Rendition {
        self.choice().rendition(tune.standard)
    }

    /// Says once if `--chip` means nothing to some of the tunes.
    pub fn note_unused(&self, tunes: &[(&Album, &Tune)]) {
        let reason = tunes
            .iter()
            .find_map(|(_, tune)| tune.hardware.why_no_model());
        if let (Some(_), Some(reason)) = (self.chip.forced(), reason) {
            super::report::say(format_args!("note: --chip: {reason}"));
        }
    }
}

/// How long they last, and what is heard of them.
#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "Length and mix")]
pub struct MixOptions {
    /// Exactly this long (30, 1:30, 2.5), unfaded unless --fade is given [default: measured]
    #[arg(long, value_name = "T", value_parser = values::length, allow_negative_numbers = true)]
    length: Option<Seconds>,
    /// Begin so far into each tune. --length counts from there
    #[arg(long, value_name = "T", value_parser = values::fade, allow_negative_numbers = true)]
    start: Option<Seconds>,
    /// The passes of a tune that loops
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = values::loops, allow_negative_numbers = true)]
    loops: u32,
    /// The fade after the last pass [default: 8, or 1 for an effect]
    #[arg(long, value_name = "T", value_parser = values::fade, allow_negative_numbers = true)]
    fade: Option<Seconds>,
    /// Mix two or three SIDs to one channel
    #[arg(long)]
    pub mono: bool,
    /// Spread a chip's voices, or set the width of several chips, from 0 to 1
    #[arg(
        long,
        value_name = "N",
        conflicts_with = "mono",
        allow_negative_numbers = true
    )]
    stereo: Option<StereoWidth>,
    /// The filter's curve, from -1 (dark) to 1 (bright), or median, the middle of real chips [default: 0, or the profile's]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    filter: Option<FilterCurve>,
    /// Silence voices 1, 2 or 3, or 4 for samples or a VIC-20's noise
    #[arg(long, value_name = "1,2,3,4", value_delimiter = ',', value_parser = values::channel)]
    mute: Vec<usize>,
}

impl MixOptions {
    pub fn span_options(&self) -> SpanOptions {
        SpanOptions {
            length: self.length,
            loops: self.loops,
            fade: self.fade,
        }
    }

    pub fn start(&self) -> Seconds {
        self.start.unwrap_or_default()
    }

    /// What is heard, at the default rate.
    pub fn output(&self) -> Output {
        let mute = |mutes: Mutes, &channel| mutes.with(channel, true);
        Output {
            mono: self.mono,
            mutes: self.mute.iter().fold(Mutes::default(), mute),
            stereo: self.stereo,
            filter: self.filter,
            ..Output::default()
        }
    }
}

/// How files are written.
#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "Exports")]
pub struct Writing {
    /// Samples a second
    #[arg(long, value_name = "HZ", value_parser = values::rate, allow_negative_numbers = true)]
    #[arg(default_value = "48000")]
    rate: SampleRate,
    /// The size of a sample
    #[arg(long, default_value = "16")]
    bits: Bits,
    /// Bring each album as a whole to a loudness by EBU R128, as in --normalize=-16 [default: -23]
    #[arg(long, value_name = "LUFS", value_parser = values::loudness)]
    #[arg(num_args = 0..=1, require_equals = true)]
    normalize: Option<Option<Lufs>>,
    /// Replace files that exist. An input is never replaced
    #[arg(long)]
    force: bool,
}

impl Writing {
    /// Settings for the default format and destination.
    pub fn settings(&self, tunes: &Tunes, mix: &MixOptions) -> ExportSettings {
        let output = Output {
            rate: self.rate,
            ..mix.output()
        };
        ExportSettings {
            encoding: EncodeSettings {
                output,
                bits: self.bits,
                span_options: mix.span_options(),
                start: mix.start(),
                ..EncodeSettings::default()
            },
            normalize: self
                .normalize
                .map(|target| target.unwrap_or(Lufs::BROADCAST)),
            force: self.force,
            inputs: ProtectedFiles::new(tunes.files().iter()),
            ..ExportSettings::default()
        }
    }
}

/// How notes are written down.
#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "MIDI and MusicXML")]
pub struct Midi {
    /// Notes on a grid for reading, or exact times and bends that line up with the sound
    #[arg(
        long,
        value_name = "STYLE",
        default_value = "score",
        ignore_case = true
    )]
    midi_style: midi::MidiStyle,
    /// Beats a minute [default: found]
    #[arg(long, value_name = "N", value_parser = values::bpm, allow_negative_numbers = true)]
    bpm: Option<f64>,
    /// The time signature, as in 3/4 [default: found]
    #[arg(long, alias = "metre", value_name = "N/D", value_parser = values::meter)]
    meter: Option<Meter>,
    /// The beats before the first barline, as in 1 or 0.5 [default: found]
    #[arg(long, value_name = "BEATS", value_parser = values::pickup)]
    #[arg(allow_negative_numbers = true)]
    pickup: Option<f64>,
}

impl Midi {
    pub fn options(&self) -> Result<midi::NotationOptions, Failure> {
        if let (Some(pickup), Some(Meter { beats, unit })) = (self.pickup, self.meter)
            && pickup >= f64::from(beats)
        {
            return Err(Failure::Usage(format!(
                "--pickup must be from 0 to less than {beats}, the beats in a bar of {beats}/{unit}"
            )));
        }
        Ok(midi::NotationOptions {
            style: self.midi_style,
            given: Given {
                bpm: self.bpm,
                meter: self.meter,
                pickup: self.pickup,
            },
        })
    }
}

/// How many cores to use.
#[derive(Args)]
#[group(skip)]
pub struct Workers {
    /// The tunes to work on at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = values::jobs)]
    #[arg(allow_negative_numbers = true)]
    jobs: Option<usize>,
}

impl Workers {
    /// A pool with no more threads than there are tunes.
    pub fn pool(&self, tunes: usize) -> anyhow::Result<ThreadPool> {
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        let threads = self.jobs.unwrap_or_else(cores).min(tunes).max(1);
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        pool.context("cannot start the worker threads")
    }
}
