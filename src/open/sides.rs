//! The second stage of opening: knows the sides of one game by their names.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::album::{Input, Side};
use crate::formats::Content;

/// What a side's number or letter follows, as in `Side A`, `disk2` or `s1`.
const WORDS: [&str; 6] = ["side", "disk", "disc", "s", "d", "seite"];
/// More disks than this under one name are a collection.
const MOST_SIDES: usize = 8;

/// Gives each disk or tape the sides of its game: those among the inputs, or else those beside it.
pub fn pair_sides(inputs: &mut [Input], beside: impl Fn(&Input, &str) -> Option<Input>) {
    let mut games: BTreeMap<PathBuf, BTreeMap<String, usize>> = BTreeMap::new();
    for (place, input) in inputs.iter().enumerate() {
        if let (Some(_), Some(name)) = (side(input), SideName::of(input)) {
            let game = games
                .entry(input.path.with_file_name(name.game()))
                .or_default();
            game.insert(name.text, place);
        }
    }
    for game in games.into_values() {
        let places: Vec<usize> = game.into_values().collect();
        let sides: Vec<_> = match places[..] {
            [only] => with_neighbours(&inputs[only], &beside),
            _ => places
                .iter()
                .filter_map(|&place| side(&inputs[place]))
                .collect(),
        };
        if (2..=MOST_SIDES).contains(&sides.len()) {
            places
                .into_iter()
                .for_each(|place| inputs[place].sides.clone_from(&sides));
        }
    }
}

/// An archive of a tape's files has no sides.
fn side(input: &Input) -> Option<Side> {
    match &input.content {
        Content::Volume(volume) if volume.disk.is_some() || volume.tape.is_some() => Some(Side {
            id: input.id.clone(),
            volume: Arc::new(volume.clone()),
        }),
        _ => None,
    }
}

/// A side between the sides that count down and up from it in its folder.
fn with_neighbours(input: &Input, beside: impl Fn(&Input, &str) -> Option<Input>) -> Vec<Side> {
    let name = SideName::of(input);
    let run = |direction: i8| -> Vec<_> {
        let names =
            (1..=MOST_SIDES as i8).map_while(|step| name.as_ref()?.stepped(direction * step));
        names
            .map_while(|name| side(&beside(input, &name)?))
            .collect()
    };
    let earlier = run(-1).into_iter().rev();
    earlier.chain(side(input)).chain(run(1)).collect()
}

/// A file's name in lower case, and where in it a side is named by one digit or letter.
struct SideName {
    text: String,
    marks: Vec<usize>,
}

impl SideName {
    fn of(input: &Input) -> Option<Self> {
        Self::parse(input.path.file_name()?.to_str()?)
    }

    fn parse(name: &str) -> Option<Self> {
        let text = name.to_ascii_lowercase();
        let stem = text.rsplit_once('.').map_or(&*text, |(stem, _)| stem);
        let is_mark = |&(at, mark): &(usize, &str)| {
            let (before, after) = (&stem[..at], &stem[at + 1..]);
            let is_digit = mark < "a";
            let runs_on = |sign: char| match is_digit {
                true => sign.is_ascii_digit(),
                false => sign.is_alphabetic(),
            };
            let trimmed = before.trim_end_matches([' ', '_', '-', '.']);
            let word = trimmed.rsplit(|sign: char| !sign.is_alphabetic()).next();
            let is_named =
                word.is_some_and(|word| WORDS.contains(&word) && (is_digit || word.len() > 1));
            let is_last = !after.contains(char::is_alphanumeric) && !before.ends_with(runs_on);
            !after.starts_with(char::is_alphanumeric) && (is_named || is_last)
        };
        let candidates = stem.match_indices(|sign| matches!(sign, '0'..='9' | 'a'..='h'));
        let marks: Vec<usize> = candidates.filter(is_mark).map(|(at, _)| at).collect();
        (!marks.is_empty()).then_some(Self { text, marks })
    }

    /// The name that all sides of the game share.
    fn game(&self) -> String {
        let mut game = self.text.clone();
        self.marks
            .iter()
            .for_each(|&at| game.replace_range(at..=at, "?"));
        game
    }

    /// The name of the side so many further on.
    fn stepped(&self, steps: i8) -> Option<String> {
        let (at, mut name) = (*self.marks.last()?, self.text.clone());
        let mark = char::from(name.as_bytes()[at].checked_add_signed(steps)?);
        name.replace_range(at..=at, &mark.to_string());
        mark.is_ascii_alphanumeric().then_some(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_side_is_named_by_a_word_or_by_the_last_digit_or_letter() {
        for (name, game) in [
            ("dofc-1.d64", Some("dofc-?.d64")),
            ("lninja2-2.d64", Some("lninja2-?.d64")),
            ("WORLD2.D64", Some("world?.d64")),
            (
                "Game (Disk 1 of 2)(Side B).g64",
                Some("game (disk ? of 2)(side ?).g64"),
            ),
            (
                "game_s1[epyx_1986](pal).g64",
                Some("game_s?[epyx_1986](pal).g64"),
            ),
            ("game sideA.d64", Some("game side?.d64")),
            ("Zaxxon (1984).d64", None),
            ("Pirates.d64", None),
            ("Über Panda.d64", None),
        ] {
            let parsed = SideName::parse(name).map(|name| name.game());
            assert_eq!(parsed.as_deref(), game, "{name}");
        }
    }
}
