//! Adds the finds to the albums of the inputs that no profile knows.

use std::ptr;
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use super::{Haul, Ripper, writing};
use crate::album::{Album, Source};
use crate::open::input::{Cause, Content, Input};
use crate::open::{Found, OpenError, Options, Progress, Search};
use crate::profile::Profile;
use crate::profile::matching::{self as recognise, Game};

/// What an input gives with no profile and no search.
pub struct Own<'a> {
    /// Among all the inputs.
    pub place: usize,
    pub input: &'a Input,
    pub album: Result<Album, Cause>,
}

/// Each album comes with the place of its first input.
pub fn albums(
    owns: Vec<Own>,
    options: &Options,
    cancel: &AtomicBool,
    report: &(dyn Fn(Progress) + Sync),
    found: &mut Found,
) -> Vec<(usize, Album)> {
    let is_wanted = |own: &Own| match (&own.input.content, options.search) {
        (_, Search::None) | (Content::Sid(_), Search::Usual) => false,
        _ => !options.raw,
    };
    let hauls: Vec<Option<Haul>> = if owns.iter().any(is_wanted) {
        Ripper::conduct(options, cancel, report, |ripper| {
            let search = |own: &Own| ripper.search(own.input, own.album.as_ref().ok());
            (owns
                .par_iter()
                .map(|own| is_wanted(own).then(|| search(own))?))
            .collect()
        })
    } else {
        owns.iter().map(|_| None).collect()
    };

    let worthy: Vec<(&Own, &Haul)> = (owns.iter().zip(&hauls))
        .filter_map(|(own, haul)| Some((own, haul.as_ref().filter(|it| it.is_worth_keeping())?)))
        .collect();
    let size = if options.as_one_game { usize::MAX } else { 1 };
    let games: Vec<_> = worthy.chunks(size).collect();
    let games: Vec<_> = (games.into_par_iter())
        .filter_map(|game| Some((game, album_of(game, options.all)?)))
        .collect();
    let done: Vec<_> = (games.iter().flat_map(|(game, _)| *game))
        .map(|(own, _)| own.place)
        .collect();
    let mut albums: Vec<_> = games.into_iter().map(|(_, album)| album).collect();

    for (own, haul) in owns.into_iter().zip(&hauls) {
        let path = &own.input.path;
        if let Some(haul) = haul.as_ref().filter(|haul| haul.unwatched > 0) {
            let limit = OpenError::new(path, Cause::TooManyPrograms(haul.unwatched));
            found.warnings.push(limit.to_string());
        }
        let nothing = haul.as_ref().and_then(|haul| haul.nothing);
        if let (Some(nothing), Ok(_)) = (nothing, &own.album) {
            let cause = match own.input.content {
                Content::Sid(_) => Cause::NothingHidden,
                _ => Cause::NoDriver(nothing),
            };
            found.fruitless.push(OpenError::new(path, cause));
        }
        match own.album {
            _ if done.contains(&own.place) => {}
            Ok(album) => albums.push((own.place, album)),
            Err(cause) => found.errors.push(OpenError::new(path, cause)),
        }
    }
    albums
}

/// Goes by way of a profile's text, so that the saved profile gives just the same.
fn album_of(inputs: &[(&Own, &Haul)], with_silent: bool) -> Option<(usize, Album)> {
    let hauls: Vec<_> = inputs.iter().map(|&(_, haul)| haul).collect();
    let profiles = [Profile::parse(&writing::profile(&hauls)).ok()?];
    let mut game = Game::new(&profiles[0]);
    for (own, _) in inputs {
        let (_, parts) = recognise::first_match(&profiles, own.input)?;
        game.add(own.place, own.input, parts);
    }
    let own_album = |input: &Input| {
        let (own, _) = inputs.iter().find(|(own, _)| ptr::eq(own.input, input))?;
        own.album.as_ref().ok().cloned()
    };
    let (place, mut album) = game.into_album(with_silent, own_album, &mut Vec::new())?;
    album.key = Some(inputs[0].0.input.key.clone());
    for tune in (album.tunes.iter_mut()).filter(|tune| tune.source == Source::Profile) {
        tune.source = Source::Finder;
    }
    Some((place, album))
}
