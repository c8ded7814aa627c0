//! How to recognise a BASIC program, and the lines that make its sounds.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::is_default;
use crate::album::Kind;
use crate::hardware::keys::{Script, ScriptError};

const LONGEST_HOLD: f64 = 60.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Listing {
    pub checks: Vec<LineCheck>,
    /// How many of the checks may fail.
    #[serde(default, skip_serializing_if = "is_default")]
    pub may_fail: usize,
    #[serde(rename = "sound")]
    pub sounds: Vec<SoundProfile>,
}

/// What some lines must hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LineCheck {
    pub lines: LineRange,
    /// Of their POKEs to the sound chip.
    pub crc32: Option<u32>,
    /// Registers, of which they poke at least one.
    pub pokes: Option<Vec<u16>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub numbers: Vec<u32>,
}

/// One line of BASIC, or a first and a last.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "a line number, or a first and a last as in [1200, 1230]"
)]
pub enum LineRange {
    One(u16),
    Between([u16; 2]),
}

impl LineRange {
    pub fn range(self) -> RangeInclusive<u16> {
        match self {
            Self::One(line) => line..=line,
            Self::Between([first, last]) => first..=last,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SoundProfile {
    pub lines: LineRange,
    pub name: String,
    pub kind: Kind,
    /// The game never comes to its lines.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unused: bool,
    pub note: Option<String>,
    /// Seconds for which it goes on, if its lines leave it on.
    pub hold: Option<f64>,
    /// From the program's start. With none, set-up is got through as for any program.
    #[serde(default, skip_serializing_if = "is_default")]
    pub prepare: Vec<ListingStep>,
    /// The program runs on, wherever it goes, until it comes to this line.
    pub until: Option<u16>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ListingStep {
    Reach(u16),
    Keys(KeyScript),
    Run(LineRange),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct KeyScript(pub Script);

impl TryFrom<String> for KeyScript {
    type Error = ScriptError;

    fn try_from(text: String) -> Result<Self, ScriptError> {
        text.parse().map(Self)
    }
}

impl From<KeyScript> for String {
    fn from(keys: KeyScript) -> Self {
        keys.0.text().into()
    }
}

impl Listing {
    pub(super) fn problem(&self) -> Option<&'static str> {
        let sounds = || self.sounds.iter();
        let mut lines = self
            .checks
            .iter()
            .map(|check| check.lines)
            .chain(sounds().map(|sound| sound.lines));
        let mut holds = sounds().filter_map(|sound| sound.hold);
        let problems = [
            (
                self.checks.len() <= self.may_fail,
                "it needs more `checks` than may fail",
            ),
            (
                lines.any(|lines| lines.range().is_empty()),
                "a range of lines ends before it starts",
            ),
            (
                !holds.all(|hold| (0.0..=LONGEST_HOLD).contains(&hold)),
                "a `hold` must be 0 to 60 seconds",
            ),
            (
                sounds().any(|sound| sound.until.is_some() && sound.prepare.is_empty()),
                "`until` needs `prepare`",
            ),
        ];
        problems
            .into_iter()
            .find_map(|(present, problem)| present.then_some(problem))
    }
}
