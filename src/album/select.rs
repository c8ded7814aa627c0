//! Picks tunes by number, range, id, part, kind or a piece of a name.

use std::collections::HashSet;

use super::{Album, Tune};

/// The index of an album, and of a tune in it.
pub type TuneIndex = (usize, usize);

/// A term that picks no tune. Each variant has the highest number that a tune has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SelectionError {
    #[error("the selection is empty: {}", numbering(*.0))]
    Empty(usize),
    #[error("there is no tune {0}: {all}", all = numbering(*.1))]
    NoNumber(String, usize),
    #[error("no tune matches \"{0}\": {all}", all = numbering(*.1))]
    NoMatch(String, usize),
}

/// The tunes that comma-separated lists name, in the order named and each once.
/// With no list, every tune. A term that names nothing is an error.
pub fn select(albums: &[Album], lists: &[String]) -> Result<Vec<TuneIndex>, SelectionError> {
    if lists.is_empty() {
        return Ok(matching(albums, &|_| true));
    }
    let mut places = Vec::new();
    for term in terms(lists) {
        places.extend(match numbers(term) {
            Some(range) => by_number(albums, term, range)?,
            None => by_words(albums, term)?,
        });
    }
    if places.is_empty() {
        return Err(SelectionError::Empty(highest_number(albums)));
    }
    let mut seen = HashSet::new();
    places.retain(|&place| seen.insert(place));
    Ok(places)
}

/// The indices of the tunes that [`select`] would give, where other albums may have what this one lacks.
pub fn in_one_of_many(album: &Album, lists: &[String]) -> Vec<usize> {
    let albums = std::slice::from_ref(album);
    let named = |term| match numbers(term) {
        Some((first, last)) => matching(albums, &|tune| {
            (first..=last.unwrap_or(usize::MAX)).contains(&tune.number)
        }),
        None => by_words(albums, term).unwrap_or_default(),
    };
    let places: HashSet<_> = terms(lists).flat_map(named).collect();
    let is_wanted = |&index: &usize| lists.is_empty() || places.contains(&(0, index));
    (0..album.tunes.len()).filter(is_wanted).collect()
}

fn terms(lists: &[String]) -> impl Iterator<Item = &str> {
    let terms = lists.iter().flat_map(|list| list.split(',')).map(str::trim);
    terms.filter(|term| !term.is_empty())
}

/// `5`, `5-8`, or `5-` for the fifth and all after it.
fn numbers(term: &str) -> Option<(usize, Option<usize>)> {
    let number = |text: &str| {
        let text = text.trim();
        let is_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| text.parse().unwrap_or(usize::MAX))
    };
    match term.split_once('-') {
        None => number(term).map(|only| (only, Some(only))),
        Some((first, "")) => Some((number(first)?, None)),
        Some((first, last)) => Some((number(first)?, Some(number(last)?))),
    }
}

fn by_number(
    albums: &[Album],
    term: &str,
    (first, last): (usize, Option<usize>),
) -> Result<Vec<TuneIndex>, SelectionError> {
    let highest = highest_number(albums);
    let last = last.unwrap_or(highest);
    let places = matching(albums, &|tune| (first..=last).contains(&tune.number));
    if first == 0 || last > highest || places.is_empty() {
        return Err(SelectionError::NoNumber(term.into(), highest));
    }
    Ok(places)
}

/// The most exact reading that fits any tune wins, so `slalom/1` is not also `slalom/14`.
fn by_words(albums: &[Album], term: &str) -> Result<Vec<TuneIndex>, SelectionError> {
    let words = folded(term);
    let singular = words.strip_suffix('s').unwrap_or(&words);
    let part_names = |tune: &Tune| [folded(&tune.part.id), folded(&tune.part.name)];
    let readings: [&dyn Fn(&Tune) -> bool; 5] = [
        &|tune| folded(&tune.id) == words,
        &|tune| part_names(tune).contains(&words) || tune.kind.to_string() == singular,
        &|tune| {
            tune.documented
                .aliases
                .iter()
                .any(|alias| folded(alias) == words)
                || tune.unused && words == "unused"
        },
        &|tune| folded(&tune.name).contains(&words),
        &|tune| part_names(tune).iter().any(|name| name.contains(&words)),
    ];
    readings
        .into_iter()
        .map(|reading| matching(albums, reading))
        .find(|places| !places.is_empty())
        .ok_or_else(|| SelectionError::NoMatch(term.into(), highest_number(albums)))
}

/// Makes `Log rolling`, `log-rolling` and `LOG_ROLLING` the same.
fn folded(text: &str) -> String {
    text.to_lowercase().replace([' ', '_'], "-")
}

fn matching(albums: &[Album], fits: &dyn Fn(&Tune) -> bool) -> Vec<TuneIndex> {
    let mut places = Vec::new();
    for (album, Album { tunes, .. }) in albums.iter().enumerate() {
        let fitting = tunes.iter().enumerate().filter(|(_, tune)| fits(tune));
        places.extend(fitting.map(|(tune, _)| (album, tune)));
    }
    places
}

fn highest_number(albums: &[Album]) -> usize {
    let tunes = albums.iter().flat_map(|album| &album.tunes);
    tunes.map(|tune| tune.number).max().unwrap_or(0)
}

fn numbering(highest: usize) -> String {
    match highest {
        1 => "there is only tune 1".into(),
        highest => format!("the tunes are numbered 1 to {highest}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::album::{Kind, Part, Source};
    use crate::hardware::Hardware;
    use crate::recipe::{Playback, Recipe};

    fn game() -> Album {
        let rows = [
            ("title/1", "Title", "Title theme", Kind::Music),
            ("log-rolling/1", "Canada", "Lumberjack theme", Kind::Music),
            ("log-rolling/14", "Canada", "Splash 2", Kind::Effect),
            ("sumo/2", "Japan", "Title bout", Kind::Effect),
            ("anthem/0", "Anthems", "Österreich", Kind::Anthem),
        ];
        let tune = |(number, (id, part, name, kind)): (usize, (&str, &str, &str, Kind))| Tune {
            number,
            id: id.into(),
            part: Part {
                id: id.split('/').next().unwrap().into(),
                name: part.into(),
            },
            name: name.into(),
            kind,
            ..Tune::new(
                Source::Profile,
                Recipe::new([], Playback::Halt),
                &Hardware::C64(Vec::new()),
                Default::default(),
            )
        };
        Album {
            title: "Game".into(),
            files: Vec::new(),
            inputs: Vec::new(),
            tunes: (1..).zip(rows).map(tune).collect(),
            first: 0,
            launch: None,
            profile: None,
            key: None,
        }
    }

    fn picked(list: &str) -> Result<Vec<usize>, String> {
        let places = select(&[game()], &[list.into()]).map_err(|error| error.to_string())?;
        Ok(places.iter().map(|(_, tune)| tune + 1).collect())
    }

    #[test]
    fn each_kind_of_term_picks_its_tunes() {
        for (list, numbers) in [
            ("2", &[2][..]),
            ("02", &[2]),
            ("2-4", &[2, 3, 4]),
            ("4-", &[4, 5]),
            ("Log-Rolling/1", &[2]),
            ("log rolling", &[2, 3]),
            ("CANADA", &[2, 3]),
            ("title", &[1]),
            ("effects", &[3, 4]),
            ("music", &[1, 2]),
            ("THEME", &[1, 2]),
            ("öster", &[5]),
            ("rolling", &[2, 3]),
            ("5, 1,music,", &[5, 1, 2]),
        ] {
            assert_eq!(picked(list).unwrap(), numbers, "{list}");
        }
    }

    #[test]
    fn a_term_that_names_nothing_gives_the_range() {
        for list in "0|6|4-6|4-2|6-|99999999999999999999999|1,polka|sumo/1|,".split('|') {
            assert!(picked(list).unwrap_err().contains("1 to 5"), "{list}");
        }
    }

    #[test]
    fn a_number_counts_in_every_album_that_has_it() {
        let mut short = game();
        short.tunes.truncate(1);
        let places = select(&[short, game()], &["1-2".into()]);
        assert_eq!(places.unwrap(), [(0, 0), (1, 0), (1, 1)]);
    }
}
