//! A part of a game, its variants and its tunes.

use std::collections::HashSet;
use std::iter;

use serde::{Deserialize, Serialize};

use super::is_default;
use super::{Check, Origin, StepPattern, Way, steps_for};
use crate::album::{Kind, Role};
use crate::recipe::{Playback, Rate, Step};
use crate::time::{Cycle, Seconds, Standard};

const LONGEST_TUNE: Seconds = Seconds(3600.0);
const SHORTEST_PERIOD: u32 = 100;

/// A piece of a game that is loaded by itself, with its driver and tunes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PartProfile {
    pub id: String,
    pub name: String,
    pub author: Option<String>,
    pub clock: Option<Standard>,
    /// Nothing vouches for the clock.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clock_assumed: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: Role,
    pub note: Option<String>,
    /// What must be in memory, once the part is loaded, for it to be this part.
    pub code: Vec<Check>,
    /// What an image of memory must hold too, since code can outlive its tunes there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub data: Vec<Check>,
    pub from: Vec<Origin>,
    /// The ids of the tunes that the input has with no profile, and that are listed too.
    pub keep: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub prepare: Vec<StepPattern>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: Vec<StepPattern>,
    pub play: Option<u16>,
    pub drive: Option<DriveName>,
    pub calls_per_frame: Option<u8>,
    pub cycles_per_call: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub nmi: bool,
    pub tunes: Vec<TuneProfile>,
    #[serde(default, rename = "variant", skip_serializing_if = "is_default")]
    pub changes: Vec<Variant>,
    /// The part as each of its `changes` leaves it. [`super::Profile::checked`] fills this.
    #[serde(skip)]
    pub variants: Vec<PartProfile>,
}

/// Another build of a part. Each key stands in place of the part's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    note: Option<String>,
    code: Option<Vec<Check>>,
    data: Option<Vec<Check>>,
    from: Option<Vec<Origin>>,
    prepare: Option<Vec<StepPattern>>,
    start: Option<Vec<StepPattern>>,
    play: Option<u16>,
    drive: Option<DriveName>,
    calls_per_frame: Option<u8>,
    cycles_per_call: Option<u32>,
    nmi: Option<bool>,
    tunes: Option<Vec<TuneProfile>>,
}

/// What keeps a tune going, where no play routine does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DriveName {
    Steps,
    Interrupts,
    Program,
    Sid,
}

/// How one tune is kept going.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TunePlayback {
    Given(Playback),
    /// The handlers that the steps have installed.
    Interrupts,
    /// The tune is a subtune of the rip.
    Rip,
}

/// An entry of a part's `tunes`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TuneProfile {
    /// The driver's own number for it.
    pub number: u8,
    pub name: String,
    pub kind: Kind,
    /// What the steps get as `"tune"`, where that is not the number.
    pub argument: Option<u8>,
    /// The rip's subtune that plays the same, and lends it STIL's covers and comments.
    pub subtune: Option<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub silent: bool,
    /// It is a find that may be false, and is listed as a silent one is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub doubtful: bool,
    /// The game never starts it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unused: bool,
    /// In seconds.
    pub length: Option<f64>,
    pub note: Option<String>,
    /// What only some copies of the part hold.
    #[serde(default, skip_serializing_if = "is_default")]
    pub needs: Vec<Check>,
    pub start: Option<Vec<StepPattern>>,
    pub play: Option<u16>,
    pub drive: Option<DriveName>,
    pub calls_per_frame: Option<u8>,
    pub cycles_per_call: Option<u32>,
}

impl TuneProfile {
    pub fn argument(&self) -> u8 {
        self.argument.unwrap_or(self.number)
    }
}

impl PartProfile {
    /// The part and then its variants, in order of preference.
    pub fn builds(&self) -> impl Iterator<Item = &Self> {
        iter::once(self).chain(&self.variants)
    }

    /// A tune's id, as in `slalom/14`.
    pub fn id_of(&self, tune: &TuneProfile) -> String {
        format!("{}/{}", self.id, tune.number)
    }

    /// The steps that start a tune.
    pub fn start_of(&self, tune: &TuneProfile) -> Vec<Step> {
        steps_for(tune.start.as_ref().unwrap_or(&self.start), tune.argument()).collect()
    }

    pub(super) fn make_variants(&mut self) {
        let plain = Self {
            changes: Vec::new(),
            variants: Vec::new(),
            ..self.clone()
        };
        let changes = self.changes.iter().cloned();
        self.variants = changes
            .map(|variant| plain.clone().changed(variant))
            .collect();
    }

    fn changed(mut self, variant: Variant) -> Self {
        if variant.play.is_some() || variant.drive.is_some() {
            (self.play, self.drive) = (variant.play, variant.drive);
        }
        if variant.calls_per_frame.is_some() || variant.cycles_per_call.is_some() {
            self.calls_per_frame = variant.calls_per_frame;
            self.cycles_per_call = variant.cycles_per_call;
        }
        Self {
            note: variant.note.or(self.note),
            code: variant.code.unwrap_or(self.code),
            data: variant.data.unwrap_or(self.data),
            from: variant.from.unwrap_or(self.from),
            prepare: variant.prepare.unwrap_or(self.prepare),
            start: variant.start.unwrap_or(self.start),
            nmi: variant.nmi.unwrap_or(self.nmi),
            tunes: variant.tunes.unwrap_or(self.tunes),
            ..self
        }
    }

    /// How a tune is kept going. `None` unless there is just one of `play` and `drive` to go by.
    pub fn playback(&self, tune: &TuneProfile) -> Option<TunePlayback> {
        let keys = match (tune.play, tune.drive) {
            (None, None) => (self.play, self.drive),
            own => own,
        };
        let rate_keys = match (tune.calls_per_frame, tune.cycles_per_call) {
            (None, None) => (self.calls_per_frame, self.cycles_per_call),
            own => own,
        };
        let rate = match rate_keys {
            (_, Some(cycles)) => Rate::Every(Cycle(cycles.into())),
            (calls, None) => Rate::PerFrame(calls.unwrap_or(1)),
        };
        Some(match keys {
            (Some(address), None) => TunePlayback::Given(Playback::Play {
                address,
                rate,
                takes_nmi: self.nmi,
            }),
            (None, Some(DriveName::Steps)) => TunePlayback::Given(Playback::Halt),
            (None, Some(DriveName::Program)) => TunePlayback::Given(Playback::Free),
            (None, Some(DriveName::Interrupts)) => TunePlayback::Interrupts,
            (None, Some(DriveName::Sid)) => TunePlayback::Rip,
            _ => return None,
        })
    }

    pub(super) fn problem(&self, has_unpacker: bool) -> Option<&'static str> {
        let mut numbers = HashSet::new();
        let tunes = || self.tunes.iter();
        let ways = || self.from.iter().map(|origin| &origin.way);
        let mut checks = self
            .code
            .iter()
            .chain(&self.data)
            .chain(tunes().flat_map(|tune| &tune.needs));
        let mut lengths = tunes().filter_map(|tune| tune.length);
        let rates = || {
            iter::once((self.calls_per_frame, self.cycles_per_call))
                .chain(tunes().map(|tune| (tune.calls_per_frame, tune.cycles_per_call)))
        };
        let problems = [
            (
                self.id.is_empty() || self.id.contains(['/', ',']),
                "an id needs a name with no slash or comma",
            ),
            (self.code.is_empty(), "`code` needs at least one checksum"),
            (
                checks.any(|range| range.from > range.to),
                "a checksum's range ends before it starts",
            ),
            (
                rates().any(|(calls, _)| calls == Some(0)),
                "`calls_per_frame` must be at least 1",
            ),
            (
                rates().any(|(_, cycles)| cycles.is_some_and(|period| period < SHORTEST_PERIOD)),
                "`cycles_per_call` must be at least 100",
            ),
            (
                rates().any(|(calls, cycles)| calls.is_some() && cycles.is_some()),
                "give `calls_per_frame` or `cycles_per_call`, not both",
            ),
            (
                self.prepare.iter().any(StepPattern::needs_tune),
                "only `start` steps can use \"tune\"",
            ),
            (
                self.tunes.is_empty() && self.keep.is_none(),
                "it has no tunes",
            ),
            (
                !tunes().all(|tune| numbers.insert(tune.number)),
                "two tunes have the same number",
            ),
            (
                tunes().any(|tune| self.playback(tune).is_none()),
                "it needs `play` or `drive`, and not both",
            ),
            (
                tunes().any(|tune| self.playback(tune) == Some(TunePlayback::Rip))
                    && !ways().all(|way| matches!(way, Way::Sid { .. })),
                "`drive = \"sid\"` can only be loaded from `sid`",
            ),
            (
                !has_unpacker && ways().any(|way| matches!(way, Way::Load { unpacks: true, .. })),
                "`unpack` needs the game's `unpacker` steps",
            ),
            (
                !lengths.all(|length| length > 0.0 && length <= LONGEST_TUNE.0),
                "a `length` must be above 0 and at most 3600 seconds",
            ),
        ];
        problems
            .into_iter()
            .find_map(|(present, problem)| present.then_some(problem))
    }
}
