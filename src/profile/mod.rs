//! What is known about one game, as its TOML file says it. `docs/profiles.md` is the manual.

mod check;
mod listing;
pub mod matching;
mod origin;
mod part;
mod step;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::Deserialize;

use crate::album::{GameKey, SidModel};
use crate::time::Standard;
pub use check::{Check, are_loose};
pub use listing::{Cue, LineCheck, Listing, SoundProfile};
pub use origin::{Origin, Piece, Place, SectorOrder, Way};
pub use part::{Motor, PartProfile, TuneProfile};
pub use step::{StepPattern, steps_for};

/// The newest version of the format that this release reads.
pub const FORMAT: u32 = 1;

pub const BUILT_IN: &[(&str, &str)] = &[
    (
        "world-games.toml",
        include_str!("../../tunes/world-games.toml"),
    ),
    (
        "skate-or-die.toml",
        include_str!("../../tunes/skate-or-die.toml"),
    ),
    (
        "jupiter-lander.toml",
        include_str!("../../tunes/jupiter-lander.toml"),
    ),
    ("stuntman.toml", include_str!("../../tunes/stuntman.toml")),
    ("speedski.toml", include_str!("../../tunes/speedski.toml")),
    ("demo.toml", include_str!("../../tunes/demo/demo.toml")),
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
    /// The SID frequency value of the highest C in the driver's note table.
    pub top_c: Option<u16>,
    /// The init addresses of the game's rips. With none, every `.sid` is tried.
    #[serde(default)]
    pub rip_inits: Vec<u16>,
    #[serde(default)]
    pub sectors: SectorOrder,
    /// What the game does to a packed file once it is loaded.
    #[serde(default)]
    pub unpacker: Vec<StepPattern>,
    #[serde(default, rename = "part")]
    pub parts: Vec<PartProfile>,
    /// Where the game is a BASIC program.
    pub listing: Option<Listing>,
    /// By id, for tunes of any source.
    #[serde(default)]
    pub names: HashMap<String, String>,
    /// That of the albums that it gives.
    #[serde(skip)]
    pub key: Option<GameKey>,
    /// What it was read from.
    #[serde(skip)]
    pub text: Arc<str>,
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
    #[error("listing: {0}")]
    Listing(&'static str),
    #[error("the profile needs a `[[part]]`, a `[listing]` or `[names]`")]
    Empty,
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
        let mut profile: Self = toml::from_str(text).map_err(syntax)?;
        profile.text = text.into();
        if profile.parts.is_empty() && profile.listing.is_none() && profile.names.is_empty() {
            return Err(ProfileError::Empty);
        }
        if let Some(problem) = profile.listing.as_ref().and_then(Listing::problem) {
            return Err(ProfileError::Listing(problem));
        }
        profile
            .parts
            .iter_mut()
            .for_each(PartProfile::make_variants);
        let mut ids = HashSet::new();
        for part in &profile.parts {
            let repeated = (!ids.insert(&part.id)).then_some("another part has the same id");
            let problem_of = |build: &PartProfile| build.problem(!profile.unpacker.is_empty());
            if let Some(problem) = repeated.or_else(|| part.builds().find_map(problem_of)) {
                return Err(ProfileError::Part {
                    part: part.id.clone(),
                    problem,
                });
            }
        }
        Ok(profile)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::album::Kind;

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
