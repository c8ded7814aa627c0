//! What is known about one game, as its TOML file says it. `docs/reference/profiles.md` is the manual.

mod check;
mod curation;
mod layout;
mod listing;
pub mod matching;
mod memory;
mod naming;
mod origin;
mod part;
mod route;
mod step;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::album::GameKey;
use crate::hardware::{FilterCurve, SidModel};
use crate::time::Standard;
pub use check::{Check, are_loose};
pub use curation::Curation;
pub use listing::{LineCheck, Listing, ListingStep, SoundProfile};
pub use memory::{MemoryImage, as_ripped, as_stored};
pub use naming::key_in;
pub use origin::{LoadPiece, Origin, PiecePlace, SectorOrder, Way};
pub use part::{DriveName, PartProfile, TunePlayback, TuneProfile};
pub use route::{FileSwap, Route, RunImage, visible_memory};
pub use step::{StepPattern, steps_for};

/// The newest version of the format that this release reads.
pub const FORMAT: u32 = 1;

/// The profiles that come with Sidetrack, by their keys.
pub const BUILT_IN: [(&str, &str); 6] = [
    ("world-games", include_str!("../../tunes/world-games.toml")),
    (
        "skate-or-die",
        include_str!("../../tunes/skate-or-die.toml"),
    ),
    (
        "jupiter-lander",
        include_str!("../../tunes/jupiter-lander.toml"),
    ),
    ("stuntman", include_str!("../../tunes/stuntman.toml")),
    ("speedski", include_str!("../../tunes/speedski.toml")),
    ("demo", include_str!("../../tunes/demo/demo.toml")),
];

/// The built-in profiles, parsed.
pub fn built_in() -> impl Iterator<Item = Profile> {
    BUILT_IN.iter().filter_map(|(name, text)| {
        Some(Profile {
            key: Some(GameKey::named(name)),
            ..Profile::parse(text).ok()?
        })
    })
}

pub fn built_in_keys() -> impl Iterator<Item = GameKey> {
    BUILT_IN.iter().map(|(name, _)| GameKey::named(name))
}

pub fn is_built_in(key: &GameKey) -> bool {
    BUILT_IN.iter().any(|(name, _)| *name == key.game)
}

/// What is known about one game: how to load its parts, what to call, and its tunes' names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    pub format: u32,
    pub title: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub author: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub released: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub clock: Standard,
    #[serde(default)]
    pub chip: SidModel,
    /// For every tune of its album.
    pub filter: Option<FilterCurve>,
    /// The SID frequency value of the highest C in the driver's note table.
    pub top_c: Option<u16>,
    /// The init addresses of the game's rips. With none, every `.sid` is tried.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rip_inits: Vec<u16>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sectors: SectorOrder,
    /// What the game does to a packed file once it is loaded.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unpacker: Vec<StepPattern>,
    #[serde(default, rename = "part", skip_serializing_if = "is_default")]
    pub parts: Vec<PartProfile>,
    /// Where the game is a BASIC program.
    pub listing: Option<Listing>,
    /// By id, for tunes of any source.
    #[serde(default, skip_serializing_if = "is_default")]
    pub names: BTreeMap<String, String>,
    /// By id, other names that a tune can be asked for by.
    #[serde(default, skip_serializing_if = "is_default")]
    pub aliases: BTreeMap<String, Vec<String>>,
    #[serde(default, rename = "album", skip_serializing_if = "is_default")]
    pub curation: Curation,
    /// That of the albums that it gives. A user's own profile has none.
    #[serde(skip)]
    pub key: Option<GameKey>,
    /// What diagnostics call it.
    #[serde(skip)]
    pub path: PathBuf,
    /// What it was read from.
    #[serde(skip)]
    pub text: Arc<str>,
}

/// Why a profile cannot be used.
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
    #[error("the profile needs a `[[part]]`, a `[listing]`, `[names]`, `[album]` or a `filter`")]
    Empty,
    #[error("the profile cannot be written: {0}")]
    Unwritable(String),
}

impl Profile {
    /// Parses a file, which is UTF-8 unless a byte order mark says that it is UTF-16.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ProfileError> {
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        if is_malformed {
            let good = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            return Err(ProfileError::Syntax {
                line: 1 + good.matches('\n').count(),
                message: "the text is not UTF-8".into(),
            });
        }
        Self::parse(&text)
    }

    /// Parses and checks a profile's text.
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
        profile.checked()
    }

    /// Refuses a profile whose keys do not go together, and works out its variants.
    pub fn checked(mut self) -> Result<Self, ProfileError> {
        let changes_nothing = self.names.is_empty()
            && self.aliases.is_empty()
            && self.filter.is_none()
            && is_default(&self.curation);
        // A saved profile whose last change has been undone keeps its empty `[album]`.
        if self.has_only_names() && changes_nothing && !self.text.contains("[album]") {
            return Err(ProfileError::Empty);
        }
        if let Some(problem) = self.listing.as_ref().and_then(Listing::problem) {
            return Err(ProfileError::Listing(problem));
        }
        self.parts.iter_mut().for_each(PartProfile::make_variants);
        let mut ids = HashSet::new();
        for part in &self.parts {
            let repeated = (!ids.insert(&part.id)).then_some("another part has the same id");
            let problem_of = |build: &PartProfile| build.problem(!self.unpacker.is_empty());
            if let Some(problem) = repeated.or_else(|| part.builds().find_map(problem_of)) {
                return Err(ProfileError::Part {
                    part: part.id.clone(),
                    problem,
                });
            }
        }
        Ok(self)
    }
}

/// Whether a key can be left out of a file.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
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
    fn every_built_in_profile_is_written_and_read_back_the_same() {
        for (name, text) in BUILT_IN {
            let profile = Profile::parse(text).unwrap();
            let again = Profile::parse(&profile.to_toml().unwrap()).unwrap();
            let text = profile.text.clone();
            assert_eq!(Profile { text, ..again }, profile, "{name}");
        }
    }

    #[test]
    fn a_profile_is_written_as_a_person_would() {
        let from = "{ run = 9000, program = 0x00C0FFEE, keys = \"{space}\" }";
        let small = SMALL.replace("{ sid = 1 }", from);
        let text = Profile::parse(&small).unwrap().to_toml().unwrap();
        for line in [
            "[[part]]",
            "code = [{ from = 0x1000, to = 0x1001, crc32 = 0x00000000 }]",
            &format!("from = [{from}]"),
            "start = [{ call = 0x1000, a = \"tune\" }]",
            "play = 0x1003",
            "    { number = 1, name = \"Beep\", kind = \"effect\" },",
        ] {
            assert!(
                text.lines().any(|written| written == line),
                "{line}\n{text}"
            );
        }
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
