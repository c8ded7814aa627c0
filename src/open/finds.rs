//! Makes albums of what the search has found, by way of a profile, so that a saved one gives the same.

use super::examination::Examined;
use super::{Cause, Diagnostic, Found, OpenOptions, SearchDepth};
use crate::album::{Album, Source};
use crate::find::{self, Finds};
use crate::formats::Content;
use crate::profile::Profile;
use crate::profile::matching::{self, Game, Loader};

/// An input with finds.
struct Searched<'a> {
    /// Among all the inputs.
    place: usize,
    examined: &'a Examined<'a>,
    finds: &'a Finds,
}

/// Each album comes with the place of its first input, and takes over from its inputs' own albums.
pub fn albums(
    examined: &mut [Examined],
    options: &OpenOptions,
    found: &mut Found,
) -> Vec<(usize, Album)> {
    let mut searched = Vec::new();
    for (place, examined) in examined.iter().enumerate() {
        let Some(finds) = &examined.finds else {
            continue;
        };
        remark_on(examined, finds, found);
        if finds.is_worth_keeping() {
            searched.push(Searched {
                place,
                examined,
                finds,
            });
        }
    }
    let (mut albums, mut covered) = (Vec::new(), Vec::new());
    for game in searched.chunks(if options.as_one_game { usize::MAX } else { 1 }) {
        let input = &game[0].examined.input;
        let is_its =
            |saved: &&Profile| saved.has_saved_finds() && saved.key.as_ref() == Some(&input.key);
        let saved = options.profiles.iter().find(is_its);
        let saved = saved.filter(|_| options.search == SearchDepth::Afresh);
        let note = saved.map(|saved| Cause::SavedSetAside(saved.path.clone()));
        found
            .notes
            .extend(note.map(|note| Diagnostic::new(&input.path, note)));
        match album_of(game, saved, options.all) {
            Ok(album) => {
                albums.push((game[0].place, album));
                covered.extend(game.iter().map(|searched| searched.place));
            }
            Err(cause) => found.warnings.push(Diagnostic::new(&input.path, cause)),
        }
    }
    for place in covered {
        (examined[place].own, examined[place].error) = (None, None);
    }
    albums
}

fn remark_on(examined: &Examined, finds: &Finds, found: &mut Found) {
    let about_it = |cause| Diagnostic::new(&examined.input.path, cause);
    if finds.unwatched > 0 {
        found
            .warnings
            .push(about_it(Cause::TooManyPrograms(finds.unwatched)));
    }
    if let Some(nothing) = finds.nothing.filter(|_| examined.own.is_some()) {
        found.notes.push(about_it(match examined.input.content {
            Content::Sid(_) => Cause::NothingHidden,
            _ => Cause::NoDriver(nothing),
        }));
    }
}

/// `saved` has the finds of an earlier search, and lends them their names.
fn album_of(game: &[Searched], saved: Option<&Profile>, with_silent: bool) -> Result<Album, Cause> {
    let mut profile = find::profile_of(&Vec::from_iter(game.iter().map(|one| one.finds)))?;
    if let Some(saved) = saved {
        profile.take_names_from(saved);
    }
    profile.text = profile.to_toml()?.into();
    let profiles = [profile];
    let mut matches = Vec::new();
    for Searched {
        examined, finds, ..
    } in game
    {
        let mut loader = Loader::new(&examined.input, &Vec::new).knowing(finds.images());
        matches.push(matching::first_match(&profiles, &mut loader).ok_or(Cause::FindsLost)?);
    }
    let mut whole = Game::new(&profiles[0]);
    for (
        Searched {
            place, examined, ..
        },
        matched,
    ) in game.iter().zip(&matches)
    {
        whole.add(*place, &examined.input, matched, examined.own.as_ref());
    }
    let (_, mut album) = whole.into_album(with_silent).ok_or(Cause::FindsLost)?;
    album.key = Some(game[0].examined.input.key.clone());
    profiles[0].rename_tunes(&mut album);
    for tune in &mut album.tunes {
        if tune.source == Source::Profile {
            tune.source = Source::Finder;
        }
    }
    Ok(album)
}
