//! Makes albums of what the search has found, by way of a profile, so that a saved one gives the same.

use super::examination::Examined;
use super::{Cause, Diagnostic, Found, OpenOptions, SearchDepth};
use crate::album::{Album, Kind, Source, Tune};
use crate::find::{self, Finds};
use crate::formats::Content;
use crate::profile::Profile;
use crate::profile::matching::{self, Game, Loader};
use crate::recipe::Playback;
use crate::time::{Cycle, Standard};

/// The emulated cycles for measuring all that was found in one game, and the least and most for a tune.
const MEASURING_BUDGET: u64 = 900_000_000;
const TUNE_BUDGET: [u64; 2] = [40_000_000, 400_000_000];
/// So many effects count as one piece of music.
const EFFECTS_TO_A_TUNE: u64 = 8;
/// The words in a file's name that tell its standard in brackets. The first of each needs none.
const NTSC_WORDS: [&str; 5] = ["ntsc", "usa", "us", "japan", "canada"];
const PAL_WORDS: [&str; 5] = ["pal", "europe", "uk", "germany", "australia"];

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
    if finds.unexplored > 0 {
        found
            .warnings
            .push(about_it(Cause::TooManyPrograms(finds.unexplored)));
    }
    found.warnings.extend(
        finds
            .obstacle
            .clone()
            .map(|obstacle| about_it(Cause::Obstacle(obstacle))),
    );
    if !finds.explanation.is_empty() {
        found
            .explanation
            .push(format!("{}:", examined.input.path.display()));
        found
            .explanation
            .extend(finds.explanation.iter().map(|line| format!("  {line}")));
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
    profiles[0].curate(&mut album);
    for tune in &mut album.tunes {
        if tune.source == Source::Profile {
            tune.source = Source::Finder;
        }
    }
    Ok(album)
}

/// Gives an album's finds and recordings their shares of its budget for measuring, and the standard
/// that its file's name tells, where nothing else does.
pub fn finish(album: &mut Album) {
    let is_find = |tune: &Tune| tune.part.id.starts_with(find::PART_ID);
    let is_budgeted = |tune: &Tune| is_find(tune) || tune.source == Source::Played;
    let weight = |tune: &Tune| {
        if tune.kind == Kind::Effect {
            1
        } else {
            EFFECTS_TO_A_TUNE
        }
    };
    let listed = album
        .tunes
        .iter()
        .filter(|tune| is_budgeted(tune) && !tune.doubtful);
    let shares = listed.map(weight).sum::<u64>().div_ceil(EFFECTS_TO_A_TUNE);
    let budget = (MEASURING_BUDGET / shares.max(1)).clamp(TUNE_BUDGET[0], TUNE_BUDGET[1]);
    let told = album
        .inputs
        .iter()
        .find_map(|input| standard_in(&input.name));
    for tune in &mut album.tunes {
        if is_budgeted(tune) && shares > 1 {
            tune.measuring_budget = Some(Cycle(budget));
        }
        // A program that runs on comes to its music only on the machine that it was recorded on.
        let is_fixed = is_find(tune) && tune.recipe.playback == Playback::Free;
        if let Some(told) =
            told.filter(|&told| tune.clock_assumed && (!is_fixed || told == tune.standard))
        {
            (tune.standard, tune.clock_assumed) = (told, false);
        }
    }
}

/// The one standard that a name such as `Game (USA).d64` tells.
fn standard_in(name: &str) -> Option<Standard> {
    let name = name.to_lowercase();
    let words = |text: &'_ str| {
        text.split(|sign: char| !sign.is_alphanumeric())
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let tags = name
        .find(['(', '['])
        .map_or_else(Vec::new, |start| words(&name[start..]));
    // The name of a standard needs no brackets, unless it may be the game's first word.
    let has = |list: &[&str]| {
        tags.iter().any(|tag| list.contains(&tag.as_str()))
            || words(&name).iter().skip(1).any(|word| word == list[0])
    };
    match (has(&PAL_WORDS), has(&NTSC_WORDS)) {
        (true, false) => Some(Standard::Pal),
        (false, true) => Some(Standard::Ntsc),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_tells_the_standard_only_by_its_tags() {
        let names = [
            "Archon (USA).d64",
            "archon_ntsc.prg",
            "Elite [Europe].g64",
            "Pong (USA, Europe).crt",
            "US Gold Hits.d64",
            "Pal Joey.prg",
        ];
        let (pal, ntsc) = (Some(Standard::Pal), Some(Standard::Ntsc));
        assert_eq!(names.map(standard_in), [ntsc, ntsc, pal, None, None, None]);
    }
}
