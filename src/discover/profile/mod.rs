//! What is known about one game, as its TOML file says it. `docs/profiles.md` is the manual.

mod step;

use std::collections::HashSet;

use serde::Deserialize;

use crate::album::{Kind, SidModel};
use crate::time::Standard;
pub use step::StepPattern;

/// The newest version of the format that this release reads.
pub const FORMAT: u32 = 1;

pub const BUILT_IN: &[(&str, &str)] = &[
    (
        "world-games.toml",
        include_str!("../../../tunes/world-games.toml"),
    ),
    ("demo.toml", include_str!("../../../tunes/demo/demo.toml")),
];

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    pub format: u32,
    pub title: String,
    #[serde(default)]
    pub author: String,
    #[serde(default)]
    pub released: String,
    #[serde(default)]
    pub clock: Standard,
    #[serde(default)]
    pub chip: SidModel,
    #[serde(rename = "part")]
    pub parts: Vec<PartProfile>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PartProfile {
    pub id: String,
    pub name: String,
    pub author: Option<String>,
    /// What must be in memory, once the part is loaded, for it to be this part.
    pub code: Vec<Checksum>,
    pub from: Vec<Origin>,
    #[serde(default)]
    pub prepare: Vec<StepPattern>,
    #[serde(default)]
    pub start: Vec<StepPattern>,
    pub play: u16,
    #[serde(default = "once")]
    pub calls_per_frame: u8,
    pub tunes: Vec<TuneProfile>,
}

fn once() -> u8 {
    1
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Checksum {
    pub from: u16,
    /// The last byte.
    pub to: u16,
    pub crc32: u32,
}

impl Checksum {
    /// The CRC-32 that this range has in `ram`.
    pub fn found_in(&self, ram: &[u8]) -> u32 {
        crc32fast::hash(
            ram.get(usize::from(self.from)..=usize::from(self.to))
                .unwrap_or_default(),
        )
    }
}

/// A way to get a part into memory.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Origin {
    /// The subtune of a rip whose init puts the part in place.
    pub sid: u16,
    /// Marks the rip of another game. Opened alone, it keeps its title and these subtunes.
    pub own_subtunes: Option<Vec<usize>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TuneProfile {
    /// The driver's own number for it.
    pub number: u8,
    pub name: String,
    pub kind: Kind,
    /// What the steps get as `"tune"`, where that is not the number.
    pub argument: Option<u8>,
    #[serde(default)]
    pub silent: bool,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProfileError {
    #[error("line {line}: {message}")]
    Syntax { line: usize, message: String },
    #[error(
        "the profile has format {0}, and this release of Sidetrack reads formats up to {FORMAT}"
    )]
    Format(u32),
    #[error("part \"{part}\": {problem}")]
    Part { part: String, problem: &'static str },
}

impl Profile {
    pub fn parse(text: &str) -> Result<Self, ProfileError> {
        /// Read first, so that a later format is not reported as a misspelt key.
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let syntax = |error: toml::de::Error| {
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            let line = 1 + before.filter(|&byte| byte == b'\n').count();
            ProfileError::Syntax {
                line,
                message: error.message().replace('\n', "; "),
            }
        };
        let Version { format } = toml::from_str(text).map_err(syntax)?;
        if !(1..=FORMAT).contains(&format) {
            return Err(ProfileError::Format(format));
        }
        let profile: Self = toml::from_str(text).map_err(syntax)?;
        let mut ids = HashSet::new();
        for part in &profile.parts {
            let repeated = (!ids.insert(&part.id)).then_some("another part has the same id");
            if let Some(problem) = repeated.or_else(|| part.problem()) {
                return Err(ProfileError::Part {
                    part: part.id.clone(),
                    problem,
                });
            }
        }
        Ok(profile)
    }
}

impl PartProfile {
    fn problem(&self) -> Option<&'static str> {
        let mut numbers = HashSet::new();
        let problems = [
            (
                self.id.is_empty() || self.id.contains(['/', ',']),
                "an id needs a name with no slash or comma",
            ),
            (self.code.is_empty(), "`code` needs at least one checksum"),
            (
                self.code.iter().any(|range| range.from > range.to),
                "a checksum's range ends before it starts",
            ),
            (
                self.calls_per_frame == 0,
                "`calls_per_frame` must be at least 1",
            ),
            (
                self.prepare.iter().any(StepPattern::needs_tune),
                "only `start` steps can use \"tune\"",
            ),
            (self.tunes.is_empty(), "it has no tunes"),
            (
                !self.tunes.iter().all(|tune| numbers.insert(tune.number)),
                "two tunes have the same number",
            ),
        ];
        problems
            .into_iter()
            .find_map(|(present, problem)| present.then_some(problem))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SMALL: &str = r#"format = 1
title = "Game"
[[part]]
id = "one"
name = "One"
code = [{ from = 0x1000, to = 0x1001, crc32 = 0 }]
from = [{ sid = 1 }]
start = [{ call = 0x1000, a = "tune" }]
play = 0x1003
tunes = [{ number = 1, name = "Beep", kind = "effect" }]
"#;

    fn error(from: &str, to: &str) -> String {
        Profile::parse(&SMALL.replace(from, to))
            .unwrap_err()
            .to_string()
    }

    #[test]
    fn world_games_has_97_audible_tunes_and_9_silent() {
        let profile = Profile::parse(BUILT_IN[0].1).unwrap();
        let tunes = || profile.parts.iter().flat_map(|part| &part.tunes);
        let audible = |kind| {
            tunes()
                .filter(|tune| tune.kind == kind && !tune.silent)
                .count()
        };
        assert_eq!(
            [Kind::Music, Kind::Effect, Kind::Anthem].map(audible),
            [10, 67, 20]
        );
        assert_eq!(tunes().filter(|tune| tune.silent).count(), 9);
    }

    #[test]
    fn a_mistake_is_reported_with_its_line() {
        assert!(error("play =", "plya =").starts_with("line 9: unknown field `plya`"));
        assert!(error("0x1003", "0x10003").starts_with("line 9: "));
        assert!(error("\"tune\"", "\"song\"").starts_with("line 8: "));
        assert!(error("call = 0x1000", "poke = 0x1000").starts_with("line 8: "));
    }

    #[test]
    fn a_later_format_is_named_before_its_new_keys() {
        assert!(error("format = 1", "format = 2\nnew = true").contains("has format 2"));
    }
}
