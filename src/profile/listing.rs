//! How to recognise a BASIC program, and the lines that make its sounds.

use std::ops::RangeInclusive;

use serde::Deserialize;

use crate::album::Kind;
use crate::hardware::keys::{Script, ScriptError};

const LONGEST_HOLD: f64 = 60.0;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Listing {
    pub checks: Vec<LineCheck>,
    /// How many of the checks may fail.
    #[serde(default)]
    pub may_fail: usize,
    #[serde(rename = "sound")]
    pub sounds: Vec<SoundProfile>,
}

/// What some lines must hold.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LineCheck {
    pub lines: Lines,
    /// Of their POKEs to the sound chip.
    pub crc32: Option<u32>,
    /// Registers, of which they poke at least one.
    pub pokes: Option<Vec<u16>>,
    #[serde(default)]
    pub numbers: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "a line number, or a first and a last as in [1200, 1230]"
)]
pub enum Lines {
    One(u16),
    Between([u16; 2]),
}

impl Lines {
    pub fn range(self) -> RangeInclusive<u16> {
        match self {
            Self::One(line) => line..=line,
            Self::Between([first, last]) => first..=last,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SoundProfile {
    pub lines: Lines,
    pub name: String,
    pub kind: Kind,
    /// The game never comes to its lines.
    #[serde(default)]
    pub unused: bool,
    pub note: Option<String>,
    /// Seconds for which it goes on, if its lines leave it on.
    pub hold: Option<f64>,
    /// From the program's start. With none, set-up is got through as for any program.
    #[serde(default)]
    pub prepare: Vec<Cue>,
    /// The program runs on, wherever it goes, until it comes to this line.
    pub until: Option<u16>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cue {
    Reach(u16),
    Keys(Keys),
    Run(Lines),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Keys(pub Script);

impl TryFrom<String> for Keys {
    type Error = ScriptError;

    fn try_from(text: String) -> Result<Self, ScriptError> {
        text.parse().map(Self)
    }
}

impl Listing {
    pub(super) fn problem(&self) -> Option<&'static str> {
        let sounds = || self.sounds.iter();
        let mut lines = (self.checks.iter().map(|it| it.lines)).chain(sounds().map(|it| it.lines));
        let mut holds = sounds().filter_map(|it| it.hold);
        let problems = [
            (
                self.checks.len() <= self.may_fail,
                "it needs more `checks` than may fail",
            ),
            (
                lines.any(|it| it.range().is_empty()),
                "a range of lines ends before it starts",
            ),
            (
                !holds.all(|it| (0.0..=LONGEST_HOLD).contains(&it)),
                "a `hold` must be 0 to 60 seconds",
            ),
            (
                sounds().any(|it| it.until.is_some() && it.prepare.is_empty()),
                "`until` needs `prepare`",
            ),
        ];
        (problems.into_iter()).find_map(|(present, problem)| present.then_some(problem))
    }
}
