//! The last stage of opening: joins the inputs of one game into an album, and names its tunes.

use std::collections::BTreeMap;

use super::examination::Examined;
use super::examiner::Examiner;
use super::{Cause, Diagnostic, Found, finds};
use crate::album::{Album, Input, Source};
use crate::profile::Profile;
use crate::profile::matching::{self, Game, ProfileMatch};

/// Adds the files that hold a game's other parts, from beside its rip, or says where they are.
pub fn take_along<'a>(
    examined: &mut Vec<Examined<'a>>,
    examiner: &Examiner<'a>,
    beside: impl Fn(&Input, &str) -> Option<Input>,
    found: &mut Found,
) {
    for profile in examiner.profiles {
        let is_its = |one: &Examined| match_of(one, profile).is_some();
        let Some(rip) = examined.iter().position(is_its) else {
            continue;
        };
        let matches = examined.iter().filter_map(|one| match_of(one, profile));
        for (part, file) in matching::parts_beside(profile, &Vec::from_iter(matches)) {
            let rip = &examined[rip].input;
            match beside(rip, file).map(|input| examiner.examine(input)) {
                Some(other) if is_its(&other) => examined.push(other),
                _ => {
                    let (part, file) = (part.into(), file.into());
                    let elsewhere = Cause::PartElsewhere { part, file };
                    found.warnings.push(Diagnostic::new(&rip.path, elsewhere));
                }
            }
        }
    }
}

fn match_of<'a, 'b>(one: &'b Examined<'a>, profile: &Profile) -> Option<&'b ProfileMatch<'a>> {
    let matched = one.matched.as_ref();
    matched.filter(|matched| std::ptr::eq(matched.profile, profile))
}

/// Puts the albums in `found`, in the order of their first inputs, with all that is to be said of them.
pub fn gather(examined: &mut [Examined], examiner: &Examiner, found: &mut Found) {
    let mut albums: BTreeMap<usize, Vec<Album>> = BTreeMap::new();
    for one in examined.iter_mut() {
        let warning = |cause| Diagnostic::new(&one.input.path, cause);
        found.warnings.extend(one.warnings.drain(..).map(warning));
    }
    for profile in examiner.profiles {
        let mut game = Game::new(profile);
        for (place, one) in examined.iter().enumerate() {
            if let Some(matched) = match_of(one, profile) {
                game.add(place, &one.input, matched, one.own.as_ref());
            }
        }
        let missing = game
            .missing_parts()
            .map(|(input, part)| Diagnostic::new(&input.path, Cause::PartMissing(part.into())));
        found.warnings.extend(missing);
        if let Some((place, album)) = game.into_album(examiner.options.all) {
            albums.entry(place).or_default().push(album);
        }
    }
    for (place, album) in finds::albums(examined, examiner.options, found) {
        albums.entry(place).or_default().push(album);
    }
    for (place, one) in examined.iter_mut().enumerate() {
        if !one
            .matched
            .as_ref()
            .is_some_and(ProfileMatch::keeps_own_tunes)
        {
            albums.entry(place).or_default().extend(one.own.take());
        }
        let error = |cause| Diagnostic::new(&one.input.path, cause);
        found.errors.extend(one.error.take().map(error));
    }
    found.albums = albums.into_values().flatten().collect();
    if found.albums.is_empty() && found.errors.is_empty() {
        let alone = examined.iter().filter(|one| one.input.is_later_side());
        found
            .errors
            .extend(alone.map(|one| Diagnostic::new(&one.input.path, Cause::LaterSide)));
    }
    for album in &mut found.albums {
        name_tunes(album, examiner.profiles);
        if !examiner.options.all {
            album.drop_hidden();
        }
    }
    for profile in examiner.profiles {
        let cause = why_unused(profile, examined, examiner, &found.albums);
        let warning = cause.map(|cause| Diagnostic::new(&profile.path, cause));
        found.warnings.extend(warning);
    }
}

/// Gives an album the names of its profiles. Those of an earlier one win.
fn name_tunes(album: &mut Album, profiles: &[Profile]) {
    // A BASIC game is the same game in any container.
    let is_its_listing =
        |profile: &&Profile| is_listing_of(profile, album) && profile.title == album.title;
    if let Some(listing) = profiles.iter().find(is_its_listing) {
        album.key.clone_from(&listing.key);
    }
    for profile in profiles.iter().rev() {
        if profile.has_names_for(album) {
            profile.curate(album);
        }
    }
}

fn is_listing_of(profile: &Profile, album: &Album) -> bool {
    let mut tunes = album.tunes.iter();
    profile.listing.is_some()
        && tunes.any(|tune| tune.source == Source::Profile && tune.part.name == profile.title)
}

/// What to say of a user's profile that has had no effect.
fn why_unused(
    profile: &Profile,
    examined: &[Examined],
    examiner: &Examiner,
    albums: &[Album],
) -> Option<Cause> {
    let is_used = examined.iter().any(|one| match_of(one, profile).is_some())
        || albums.iter().any(|album| is_listing_of(profile, album));
    let has_album = || albums.iter().any(|album| profile.has_names_for(album));
    match profile.key {
        _ if is_used => None,
        Some(_) => (profile.has_saved_finds() && has_album()).then_some(Cause::SavedUnused),
        None if profile.has_only_names() => (!albums.is_empty() && !has_album()).then(|| {
            let why = format!("its names are for the game titled \"{}\"", profile.title);
            Cause::ProfileUnused(Some(why))
        }),
        None => {
            let first = examined.first();
            let why = first.and_then(|one| examiner.mismatch(profile, &one.input));
            Some(Cause::ProfileUnused(why))
        }
    }
}
