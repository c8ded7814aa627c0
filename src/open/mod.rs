//! From the files that a user names to the albums that they hold.

pub(crate) mod header;
pub(crate) mod input;
mod survey;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use crate::album::{Album, Source};
use crate::files::{hvsc, saved};
use crate::formats::placing::Machine;
use crate::hardware::Roms;
use crate::hardware::keys::Script;
use crate::profile::{self, Profile, matching as recognise};
use crate::recipe::Step;
use crate::text::printable;
use crate::{find as ripping, record as played};
pub use header::{default_subtune, subtune_recipe};
pub use input::{Cause, DEMO, LARGEST_FILE, is_game, read_limited};
use input::{Content, Input};
use recognise::{Game, Match};
use ripping::Own;
use saved::Saved;
pub use survey::files_with_programs;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Take each file as it describes itself, with no profile and none of HVSC's documents.
    pub raw: bool,
    /// Also list the entries that a profile knows to be silent.
    pub all: bool,
    /// A user's profile, which is tried before the built-in ones.
    pub profile: Option<PathBuf>,
    /// The folder of saved profiles, which come between that and the built-in ones.
    pub saved: Option<PathBuf>,
    /// HVSC's root, as the user named it.
    pub hvsc: Option<PathBuf>,
    /// HVSC's root, as the environment names it. With neither, it is looked for above each file.
    pub hvsc_base: Option<PathBuf>,
    /// Pressed from a program's start, in place of the keys that are tried on a silent one.
    pub keys: Option<Script>,
    /// The computer that BASIC programs are for, in place of the guess.
    pub machine: Option<Machine>,
    pub roms: Roms,
    pub search: Search,
    /// Use no built-in profile and no family's rule, so that the finder can be measured alone.
    pub finder_only: bool,
    /// Make one album, and so one profile, of all that the search finds.
    pub as_one_game: bool,
}

/// Which inputs are searched for drivers, where no profile knows them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Search {
    None,
    /// All but `.sid` files.
    #[default]
    Usual,
    /// `.sid` files too, for what their headers leave out.
    Deep,
    /// As `Deep`, and also where a saved profile has the finds of an earlier search.
    Afresh,
}

/// How far a search has come. The total may grow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
    /// The sounds found so far, some of which may prove to be repeats.
    pub sounds: usize,
}

#[derive(Debug, Default)]
pub struct Found {
    /// In the order of each one's first input.
    pub albums: Vec<Album>,
    /// What is wrong with inputs that opened all the same.
    pub warnings: Vec<String>,
    pub errors: Vec<OpenError>,
    /// The inputs that opened, but to which the search added nothing.
    pub fruitless: Vec<OpenError>,
}

/// A file that cannot be used, and why.
#[derive(Debug, thiserror::Error)]
#[error("{}", printable(&format!("{}: {cause}", path.display())))]
pub struct OpenError {
    pub path: PathBuf,
    pub cause: Cause,
}

impl OpenError {
    pub(crate) fn new(path: &Path, cause: impl Into<Cause>) -> Self {
        Self {
            path: path.to_owned(),
            cause: cause.into(),
        }
    }
}

/// Opens files and folders, or with none the built-in game. The inputs of one game make one album.
pub fn open(paths: &[PathBuf], options: &Options) -> Found {
    open_watched(paths, options, &AtomicBool::new(false), &|_| {})
}

/// As [`open`]. Once `cancel` is set the search stops, and the albums lack what it had not reached.
pub fn open_watched(
    paths: &[PathBuf],
    options: &Options,
    cancel: &AtomicBool,
    report: &(dyn Fn(Progress) + Sync),
) -> Found {
    let mut found = Found::default();
    let mut profiles = match profiles(options) {
        Ok(profiles) => profiles,
        Err(error) => {
            return Found {
                errors: vec![error],
                ..found
            };
        }
    };
    let mut inputs = input::read_all(paths, options.machine, &mut found);
    let saved = Saved::join(&mut profiles, &inputs, options);
    hvsc::consult(&mut inputs, options, &mut found);
    let mut matches: Vec<_> = inputs
        .par_iter()
        .map(|input| recognise::first_match(&profiles, input))
        .collect();
    take_along(&profiles, &mut inputs, &mut matches, options, &mut found);

    let mut games: Vec<Game> = profiles.iter().map(Game::new).collect();
    let (mut unknown, mut beside_games) = (Vec::new(), Vec::new());
    for (place, (input, matched)) in inputs.iter().zip(matches).enumerate() {
        match matched {
            Some((profile, parts)) => {
                // Files that play nothing are taken for the game's own.
                let others = recognise::remainder(input, &parts)
                    .and_then(|rest| played::album(&rest, &profiles, options).ok());
                beside_games.extend(others.map(|(album, _)| (place, album)));
                games[profile].add(place, input, parts);
            }
            None => unknown.push((place, input)),
        }
    }
    let owns = own_albums(&unknown, &profiles, options, &mut found);
    let mut albums = ripping::albums(owns, options, cancel, report, &mut found);
    if let (Some(path), Some(game)) = (&options.profile, games.first())
        && game.is_empty()
        && !saved::has_only_names(&profiles[0])
        && !albums
            .iter()
            .any(|(_, album)| is_named_by(&profiles[0], album))
    {
        let why = (game.mismatch(&inputs))
            .or_else(|| played::mismatch(inputs.first()?, &profiles[0], options));
        found
            .warnings
            .push(OpenError::new(path, Cause::ProfileUnused(why)).to_string());
    }
    let own = |input: &Input| Some(own_album(input, &profiles, options).ok()?.0);
    albums.extend(
        games
            .into_iter()
            .filter_map(|game| game.into_album(options.all, own, &mut found.warnings)),
    );
    albums.append(&mut beside_games);
    albums.sort_by_key(|(place, _)| *place);
    found.albums = albums.into_iter().map(|(_, album)| album).collect();
    saved.apply(&profiles, options, &mut found);
    for tune in found.albums.iter_mut().flat_map(|album| &mut album.tunes) {
        // Only our own BASIC can be sent to a line.
        if !(tune.recipe.start.iter()).any(|step| matches!(step, Step::Lines(_))) {
            tune.recipe.roms = options.roms.clone();
        }
    }
    found
}

/// Adds the files that hold a game's other parts, from beside its rip, or says where they are.
fn take_along<'a>(
    profiles: &'a [Profile],
    inputs: &mut Vec<Input>,
    matches: &mut Vec<Option<(usize, Vec<Match<'a>>)>>,
    options: &Options,
    found: &mut Found,
) {
    for (index, profile) in profiles.iter().enumerate() {
        let of_game = |matched: &&(usize, Vec<Match>)| matched.0 == index;
        let is_its = |matched: &Option<_>| matched.as_ref().filter(of_game).is_some();
        let Some(rip) = matches.iter().position(is_its) else {
            continue;
        };
        let parts = matches.iter().flatten().filter(of_game);
        let parts: Vec<_> = parts.flat_map(|(_, parts)| parts).collect();
        for (part, file) in recognise::parts_beside(profile, &parts) {
            let rip = inputs[rip].path.clone();
            let taken = input::read_beside(&rip, file).and_then(|mut input| {
                hvsc::consult(
                    std::slice::from_mut(&mut input),
                    options,
                    &mut Found::default(),
                );
                let matched = recognise::first_match(profiles, &input);
                is_its(&matched).then_some((input, matched))
            });
            if let Some((input, matched)) = taken {
                inputs.push(input);
                matches.push(matched);
            } else {
                let (part, file) = (part.into(), file.into());
                let elsewhere = OpenError::new(&rip, Cause::PartElsewhere { part, file });
                found.warnings.push(elsewhere.to_string());
            }
        }
    }
}

pub(crate) fn is_named_by(profile: &Profile, album: &Album) -> bool {
    (album.tunes.iter())
        .any(|tune| tune.source == Source::Profile && tune.part.name == profile.title)
}

fn profiles(options: &Options) -> Result<Vec<Profile>, OpenError> {
    if options.raw {
        return Ok(Vec::new());
    }
    let users = options.profile.iter().map(|path| {
        let parse = || Ok::<_, Cause>(Profile::parse(&saved::text_of(path)?)?);
        parse().map_err(|cause| OpenError::new(path, cause))
    });
    let built_in = profile::BUILT_IN.iter().map(|(name, text)| {
        let key = Some(saved::key_of_built_in(name));
        (Profile::parse(text).map(|profile| Profile { key, ..profile }))
            .map_err(|error| OpenError::new(Path::new(name), error))
    });
    users
        .chain(built_in.filter(|_| !options.finder_only))
        .collect()
}

/// What an input gives with no search and no profile of its drivers, and what is wrong with it.
fn own_album(
    input: &Input,
    profiles: &[Profile],
    options: &Options,
) -> Result<(Album, Vec<played::Unplayed>), Cause> {
    match &input.content {
        Content::Sid(file) => Ok((header::album(input, file), Vec::new())),
        _ => Ok(played::album(input, profiles, options)?),
    }
}

fn own_albums<'a>(
    inputs: &[(usize, &'a Input)],
    profiles: &[Profile],
    options: &Options,
    found: &mut Found,
) -> Vec<Own<'a>> {
    let outcomes: Vec<_> = (inputs.par_iter())
        .map(|(_, input)| own_album(input, profiles, options))
        .collect();
    let own = |(&(place, input), outcome): (&(usize, &'a Input), Result<(Album, Vec<_>), _>)| {
        let album = outcome.map(|(album, troubles)| {
            let warning = |trouble| OpenError::new(&input.path, trouble).to_string();
            found.warnings.extend(troubles.into_iter().map(warning));
            album
        });
        Own {
            place,
            input,
            album,
        }
    };
    inputs.iter().zip(outcomes).map(own).collect()
}
