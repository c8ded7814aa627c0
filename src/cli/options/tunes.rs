//! The options that say what to open, and how.

use std::env;
use std::path::PathBuf;

use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};

use crate::cli::values;
use crate::files::queue::Queue;
use crate::files::user::UserFolders;
use crate::files::{InputOptions, hvsc};
use crate::formats::placing::ComputerKind;
use crate::hardware::Roms;
use crate::hardware::keys::Script;
use crate::open::{OpenOptions, SearchDepth};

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
            saved: UserFolders::find().map(|user| user.profiles()),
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
}
