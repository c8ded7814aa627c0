//! From the bytes of files to the albums that they hold, in stages:
//!
//! 1. `contents` unpacks archives and parses each game file.
//! 2. `sides` gives each disk or tape the other sides of its game.
//! 3. `examination` takes each through the profiles, its own run and the search.
//! 4. `gathering` joins the files of one game into an album.

mod contents;
mod diagnostic;
mod examination;
mod examiner;
mod finds;
mod gathering;
mod program;
mod sides;
mod unplayed;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use crate::album::{Album, Input};
use crate::control::Control;
use crate::formats::Content;
use crate::formats::placing::{self, ComputerKind};
use crate::hardware::Roms;
use crate::hardware::keys::Script;
use crate::profile::{self, Profile};
use crate::recipe::Step;
pub use contents::{Contents, LARGEST_FILE};
pub use diagnostic::{Cause, Diagnostic};
use examiner::Examiner;
pub use sides::pair_sides;
pub use unplayed::Unplayed;

/// The built-in game, as a `.sid` file.
pub const DEMO: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/demo.bin"));

/// A file to open. Its type is told from its bytes.
#[derive(Clone, Copy, Debug)]
pub struct NamedBytes<'a> {
    /// What diagnostics call it, and its title where it has no other. Nothing is read from there.
    pub name: &'a Path,
    /// The whole file.
    pub bytes: &'a [u8],
}

/// How files are opened. The default suits a player.
#[derive(Clone, Debug, Default)]
pub struct OpenOptions {
    /// Take each file as it describes itself, with no profile and no search.
    pub raw: bool,
    /// Also list the entries that a profile knows to be silent, and the finds that are doubtful.
    pub all: bool,
    /// Profiles that are tried before the built-in ones, in this order.
    #[doc(hidden)]
    pub profiles: Vec<Profile>,
    /// Pressed from a program's start, in place of the keys that are tried on a silent one.
    #[doc(hidden)]
    pub keys: Option<Script>,
    /// The computer that BASIC programs are for, in place of the guess.
    #[doc(hidden)]
    pub machine: Option<ComputerKind>,
    /// The addresses of a program's further SIDs, in place of those that its writes show.
    pub sids: Option<Vec<u16>>,
    /// The user's own ROMs, in place of the built-in replacements.
    #[doc(hidden)]
    pub roms: Roms,
    /// Which inputs are searched for drivers.
    pub search: SearchDepth,
    /// Use no built-in profile and no family's rule, so that the search can be measured alone.
    #[doc(hidden)]
    pub finder_only: bool,
    /// Make one album, and so one profile, of all that the search finds.
    #[doc(hidden)]
    pub as_one_game: bool,
    /// Where the results of searches are kept for the next time.
    pub cache: Option<Arc<dyn SearchCache>>,
}

/// A store for the results of searches. It may forget or damage any of them.
pub trait SearchCache: fmt::Debug + Send + Sync {
    /// What was last put under a key.
    fn get(&self, key: &str) -> Option<Vec<u8>>;

    /// Keeps bytes under a key, which may be any text.
    fn put(&self, key: &str, bytes: &[u8]);
}

/// Which inputs are searched for drivers, where no profile knows them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SearchDepth {
    /// None: a program is listed only as it plays.
    None,
    /// All but `.sid` files.
    #[default]
    Usual,
    /// `.sid` files too, for what their headers leave out.
    Deep,
    /// As `Deep`, and also where a saved profile has the finds of an earlier search.
    Afresh,
}

/// What opening gave.
#[derive(Debug, Default)]
pub struct Found {
    /// In the order of each one's first input.
    pub albums: Vec<Album>,
    /// The files that cannot be used.
    pub errors: Vec<Diagnostic>,
    /// What is wrong with inputs that opened all the same.
    pub warnings: Vec<Diagnostic>,
    /// What only someone who asked for a search needs to know, such as that it added nothing.
    pub notes: Vec<Diagnostic>,
    /// Why the search kept or rejected each candidate, a line each.
    pub explanation: Vec<String>,
}

/// Opens files. Those of one game make one album.
///
/// `control` counts the search's steps, with the sounds found as its items. Once it is cancelled,
/// the albums lack what had not been reached.
pub fn open(files: &[NamedBytes], options: &OpenOptions, control: &Control) -> Found {
    let mut contents = Contents::default();
    for file in files {
        contents.add(file.name, Contents::of(file.name, file.bytes));
    }
    open_contents(contents, options, |_, _| None, control)
}

/// As [`open`], from the second stage on. `beside` fetches the file of some name that lies beside
/// an input, for a game whose parts are in several.
pub fn open_contents(
    contents: Contents,
    options: &OpenOptions,
    beside: impl Fn(&Input, &str) -> Option<Input>,
    control: &Control,
) -> Found {
    let mut found = Found {
        errors: contents.errors,
        warnings: contents.warnings,
        ..Found::default()
    };
    let mut inputs = contents.inputs;
    inputs.retain_mut(|input| {
        let error = placing::place(&mut input.content, options.machine).err();
        found
            .errors
            .extend(error.map(|error| Diagnostic::new(&input.path, error)));
        error.is_none()
    });
    for input in &inputs {
        if let Content::Volume(volume) = &input.content
            && volume.tape.as_ref().is_some_and(|tape| tape.is_cut)
        {
            found
                .warnings
                .push(Diagnostic::new(&input.path, Cause::CutTape));
        }
    }
    pair_sides(&mut inputs, &beside);
    let profiles = profiles_to_try(options);
    let examiner = Examiner {
        profiles: &profiles,
        options,
        control,
    };
    let examine = |input| examiner.examine(input);
    let mut examined: Vec<_> = inputs.into_par_iter().map(examine).collect();
    gathering::take_along(&mut examined, &examiner, beside, &mut found);
    gathering::gather(&mut examined, &examiner, &mut found);
    found.albums.iter_mut().for_each(finds::finish);
    for tune in found.albums.iter_mut().flat_map(|album| &mut album.tunes) {
        // Only our own BASIC can be sent to a line.
        let is_passage = |step: &Step| matches!(step, Step::Lines(_));
        if !tune.recipe.start.iter().any(is_passage) {
            tune.recipe.roms = options.roms.clone();
        }
    }
    found
}

fn profiles_to_try(options: &OpenOptions) -> Vec<Profile> {
    if options.raw {
        return Vec::new();
    }
    let is_set_aside =
        |own: &Profile| options.search == SearchDepth::Afresh && own.has_saved_finds();
    let own = options.profiles.iter().filter(|own| !is_set_aside(own));
    let built_in = profile::built_in().filter(|_| !options.finder_only);
    own.cloned().chain(built_in).collect()
}
