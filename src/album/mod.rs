//! What a game holds, as plain data.

mod edit;
mod header;
mod input;
pub mod select;

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::audio::{Output, Stream};
use crate::chips::sid::Frequency;
pub use crate::formats::hvsc::stil::Cover;
use crate::hardware::{Hardware, HardwareChoice, Rendition};
pub use crate::listen::Kind;
use crate::machine::{Fault, Performance};
use crate::recipe::{Launch, Recipe};
use crate::time::{Clock, Cycle, Seconds, Standard};
pub use edit::AlbumEdit;
pub use header::{HvscEntry, header_album};
pub use input::{GameKey, Input, InputId, Side};

/// The tunes of one game, or of one file that no profile knows.
#[derive(Clone, Debug, PartialEq)]
pub struct Album {
    /// The game's name, or else the file's.
    pub title: String,
    /// The inputs that it came from.
    pub files: Vec<PathBuf>,
    /// Their content, which for a zip is that of the members used.
    #[doc(hidden)]
    pub inputs: Vec<InputId>,
    /// In playing order, each part's tunes together.
    pub tunes: Vec<Tune>,
    /// The index of the tune to offer first.
    pub first: usize,
    /// How the game itself is started, where an input is more than a rip of its music.
    #[doc(hidden)]
    pub launch: Option<Launch>,
    /// The text of a profile that gives this album again, with the same ids.
    pub profile: Option<Arc<str>>,
    /// What its saved profile is found by. `None` if it comes from the user's own, which none overrules.
    #[doc(hidden)]
    pub key: Option<GameKey>,
}

impl Album {
    /// Whether a tune of this album is the one that its `.sid` file's header starts with.
    pub fn is_start_song(&self, tune: &Tune) -> bool {
        let first = self.tunes.get(self.first);
        tune.source == Source::Header && first.is_some_and(|first| first.id == tune.id)
    }

    /// Whether a profile made it, of as many files as the game has.
    #[doc(hidden)]
    pub fn is_from_profile(&self) -> bool {
        self.tunes.iter().any(|tune| tune.source == Source::Profile)
    }

    /// Numbers the tunes from 1, in their order. Hidden ones count last, so that listing them changes no other number.
    #[doc(hidden)]
    pub fn renumber(&mut self) {
        let (hidden, shown): (Vec<_>, Vec<_>) = self.tunes.iter_mut().partition(|tune| tune.hidden);
        for (number, tune) in (1..).zip(shown.into_iter().chain(hidden)) {
            tune.number = number;
        }
    }
}

/// One piece of music or one sound effect, and how to play it.
#[derive(Clone, Debug, PartialEq)]
pub struct Tune {
    /// Counted from 1 within the album.
    pub number: usize,
    /// `slalom/14` for a part's tune, `3` for a header's subtune.
    pub id: String,
    /// The piece of the game that it is in.
    pub part: Part,
    /// Its title.
    pub name: String,
    /// Who wrote it. Empty if that is not known.
    pub author: String,
    /// The year and publisher, as in `1986 Epyx`.
    pub released: String,
    /// Whether it is music or an effect.
    pub kind: Kind,
    /// How it is known.
    pub source: Source,
    /// It is known that the game never starts it.
    pub unused: bool,
    /// Whose music it is.
    pub role: Role,
    /// It is a find that may be false.
    pub doubtful: bool,
    /// Nothing says which standard it was written for.
    pub clock_assumed: bool,
    /// The emulated cycles that measuring it may take, where its album has a budget to share.
    #[doc(hidden)]
    pub measuring_budget: Option<Cycle>,
    /// The user has hidden it, so it is listed only on request.
    pub hidden: bool,
    /// What it was written for.
    pub standard: Standard,
    /// The computer and its sound chips.
    #[doc(hidden)]
    pub hardware: Hardware,
    /// How to make that machine play it.
    #[doc(hidden)]
    pub recipe: Recipe,
    /// What HVSC or a profile says of it.
    pub documented: Documented,
}

impl Tune {
    /// A piece of music that has no id, name or credits yet.
    #[doc(hidden)]
    pub fn new(source: Source, recipe: Recipe, hardware: &Hardware, standard: Standard) -> Self {
        Self {
            number: 1,
            id: String::new(),
            part: Part::default(),
            name: String::new(),
            author: String::new(),
            released: String::new(),
            kind: Kind::Music,
            source,
            unused: false,
            role: Role::Game,
            doubtful: false,
            clock_assumed: false,
            measuring_budget: None,
            hidden: false,
            standard,
            hardware: hardware.clone(),
            recipe,
            documented: Documented::default(),
        }
    }

    /// The words that set it apart in a list: `intro`, `loader`, `doubtful`, `unused` and `hidden`.
    pub fn remarks(&self) -> impl Iterator<Item = &'static str> {
        let remarks = [
            (self.role == Role::Intro, "intro"),
            (self.role == Role::Loader, "loader"),
            (self.doubtful, "doubtful"),
            (self.unused, "unused"),
            (self.hidden, "hidden"),
        ];
        remarks
            .into_iter()
            .filter_map(|(holds, word)| holds.then_some(word))
    }

    /// The clock of this tune's machine under a standard.
    #[doc(hidden)]
    pub fn clock(&self, standard: Standard) -> Clock {
        self.hardware.clock(standard)
    }

    /// The tune as it was meant to be heard.
    pub fn own_rendition(&self) -> Rendition {
        HardwareChoice::default().rendition(self.standard)
    }

    /// Prepares the tune on its own hardware.
    #[doc(hidden)]
    pub fn perform(&self, standard: Standard) -> Result<Performance, Fault> {
        Performance::start(&self.recipe, &self.hardware, standard)
    }

    /// Prepares the tune on the hardware of a rendition, whose model of SID a program can tell.
    #[doc(hidden)]
    pub fn perform_as(&self, rendition: Rendition) -> Result<Performance, Fault> {
        let hardware = self.hardware.with_model(rendition.model);
        Performance::start(&self.recipe, &hardware, rendition.standard)
    }

    /// Prepares the tune, to be read as samples.
    pub fn stream(&self, rendition: Rendition, output: Output) -> Result<Stream, Fault> {
        Stream::open(&self.recipe, &self.hardware, rendition, output)
    }
}

/// What HVSC's documents say of a tune, beside its name and author.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Documented {
    /// Under the tune's own standard.
    pub length: Option<Seconds>,
    /// Whether that length is a profile's own word, and not HVSC's measurement.
    pub is_length_stated: bool,
    /// Whether it is a `.sid` file in BASIC, whose listed length counts from its first sound.
    pub is_in_basic: bool,
    /// The other works that it plays.
    pub covers: Vec<Cover>,
    /// Those on the tune, then on its file, then on its folder.
    pub comments: Vec<Arc<str>>,
    /// The highest C in its driver's note table, where a profile gives it.
    #[doc(hidden)]
    pub top_c: Option<Frequency>,
    /// Other names that it can be asked for by, where a profile gives them.
    pub aliases: Vec<String>,
}

/// A piece of a game that is loaded by itself. A plain `.sid` has one, with no id or name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Part {
    /// The first half of its tunes' ids.
    pub id: String,
    /// Its heading in lists.
    pub name: String,
}

/// Whose music a tune is. Lists have them in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The game's own.
    #[default]
    Game,
    /// It plays while the game loads.
    Loader,
    /// It was put in front of the game, as by a cracker.
    Intro,
}

/// How a tune is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    /// A `.sid` file's header lists it.
    Header,
    /// Its game's profile lists it.
    Profile,
    /// A search found its driver, or the lines of a BASIC program that poke the sound chip.
    Finder,
    /// It is what a program plays when it is left running.
    Played,
}
