//! The ways to get a part into memory.

use serde::{Deserialize, Serialize};

use super::{FileSwap, Route, RunImage, is_default};
use crate::time::Cycle;

/// About an hour.
const LONGEST_RUN: u64 = 3_600_000_000;

/// An entry of a part's `from`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "OriginKeys", into = "OriginKeys")]
pub struct Origin {
    pub way: Way,
    /// The writer's name for the disk side or rip. Parts that share one are expected together.
    pub on: Option<String>,
    /// The name of the rip, which is taken along if it lies beside another rip of the game.
    pub beside: Option<String>,
}

/// A way to get a part into memory.
#[derive(Clone, Debug, PartialEq)]
pub enum Way {
    Sid {
        /// The subtune whose init puts the part in place, or 0 to run nothing.
        subtune: u16,
        /// Marks the rip of another game. Opened alone, it keeps its title and these subtunes.
        own_subtunes: Option<Vec<usize>>,
    },
    /// From a disk or tape.
    Load {
        pieces: Vec<LoadPiece>,
        unpacks: bool,
    },
    /// Any image of memory.
    Memory,
    /// RAM once a program, cartridge or snapshot has run for so long.
    Run {
        /// The checksum that tells it from the input's others. With none, it is the first.
        program: Option<u32>,
        route: Route,
    },
}

/// How a game's own loader steps through a disk's sectors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct SectorOrder {
    pub step: u8,
    /// Tracks on which the step is 1.
    pub plain_tracks: Vec<u8>,
    pub skipped_tracks: Vec<u8>,
}

impl Default for SectorOrder {
    fn default() -> Self {
        Self {
            step: 1,
            plain_tracks: Vec::new(),
            skipped_tracks: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "PieceKeys", into = "PieceKeys")]
pub struct LoadPiece {
    pub place: PiecePlace,
    pub at: u16,
    pub skip: u16,
    /// Or else all the rest.
    pub length: Option<u16>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PiecePlace {
    File(String),
    Sectors { track: u8, sector: u8 },
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct OriginKeys {
    sid: Option<u16>,
    own_subtunes: Option<Vec<usize>>,
    load: Option<Vec<LoadPiece>>,
    #[serde(default, skip_serializing_if = "is_default")]
    unpack: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    memory: bool,
    run: Option<u64>,
    program: Option<u32>,
    keys: Option<String>,
    swap: Option<Vec<[usize; 2]>>,
    swap_at: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    roms: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    drive_code: bool,
    image: Option<RunImage>,
    on: Option<String>,
    beside: Option<String>,
}

impl TryFrom<OriginKeys> for Origin {
    type Error = &'static str;

    fn try_from(keys: OriginKeys) -> Result<Self, Self::Error> {
        if (keys.own_subtunes.is_some() || keys.beside.is_some()) && keys.sid.is_none() {
            return Err("`own_subtunes` and `beside` go with `sid`");
        }
        if keys.unpack && keys.load.is_none() {
            return Err("`unpack` goes with `load`");
        }
        if (keys.program.is_some() || keys.keys.is_some()) && keys.run.is_none() {
            return Err("`program` and `keys` go with `run`");
        }
        if (keys.swap.is_some() || keys.roms || keys.drive_code || keys.image.is_some())
            && keys.run.is_none()
        {
            return Err("`swap`, `roms`, `drive_code` and `image` go with `run`");
        }
        if keys.swap_at.is_some() && keys.swap.is_none()
            || keys.swap.is_some() && keys.image == Some(RunImage::Machine)
        {
            return Err("`swap_at` goes with `swap`, and `swap` not with `image = \"machine\"`");
        }
        if keys.run > Some(LONGEST_RUN) {
            return Err("`run` takes at most 3,600,000,000 cycles");
        }
        let way = match (keys.sid, keys.load, keys.memory, keys.run) {
            (Some(subtune), None, false, None) => Way::Sid {
                subtune,
                own_subtunes: keys.own_subtunes,
            },
            (None, Some(pieces), false, None) => Way::Load {
                pieces,
                unpacks: keys.unpack,
            },
            (None, None, true, None) => Way::Memory,
            (None, None, false, Some(cycles)) => Way::Run {
                program: keys.program,
                route: Route {
                    keys: keys
                        .keys
                        .map(|text| text.parse())
                        .transpose()
                        .map_err(|_| "`keys` is not written as a script of keys")?,
                    swap: keys.swap.map(|files| FileSwap {
                        at: Cycle(keys.swap_at.unwrap_or(0)),
                        files,
                    }),
                    uses_roms: keys.roms,
                    runs_drive_code: keys.drive_code,
                    cycles: Cycle(cycles),
                    kept: keys.image.unwrap_or_default(),
                },
            },
            _ => return Err("a way to load needs just one of `sid`, `load`, `memory` and `run`"),
        };
        Ok(Self {
            way,
            on: keys.on,
            beside: keys.beside,
        })
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PieceKeys {
    file: Option<String>,
    track: Option<u8>,
    sector: Option<u8>,
    at: u16,
    #[serde(default, skip_serializing_if = "is_default")]
    skip: u16,
    length: Option<u16>,
}

impl TryFrom<PieceKeys> for LoadPiece {
    type Error = &'static str;

    fn try_from(keys: PieceKeys) -> Result<Self, Self::Error> {
        let place = match (keys.file, keys.track, keys.sector, keys.length) {
            (Some(name), None, None, _) => PiecePlace::File(name),
            (None, Some(track), Some(sector), Some(_)) => PiecePlace::Sectors { track, sector },
            _ => return Err("a piece needs a `file`, or else `track`, `sector` and `length`"),
        };
        Ok(Self {
            place,
            at: keys.at,
            skip: keys.skip,
            length: keys.length,
        })
    }
}

impl From<Origin> for OriginKeys {
    fn from(Origin { way, on, beside }: Origin) -> Self {
        let mut written = Self {
            on,
            beside,
            ..Self::default()
        };
        match way {
            Way::Sid {
                subtune,
                own_subtunes,
            } => (written.sid, written.own_subtunes) = (Some(subtune), own_subtunes),
            Way::Load { pieces, unpacks } => {
                (written.load, written.unpack) = (Some(pieces), unpacks)
            }
            Way::Memory => written.memory = true,
            Way::Run { program, route } => {
                (written.run, written.program) = (Some(route.cycles.0), program);
                written.keys = route.keys.map(|keys| keys.text().into());
                (written.swap_at, written.swap) =
                    route.swap.map(|swap| (swap.at.0, swap.files)).unzip();
                (written.roms, written.drive_code) = (route.uses_roms, route.runs_drive_code);
                written.image = Some(route.kept).filter(|kept| !is_default(kept));
            }
        }
        written
    }
}

impl From<LoadPiece> for PieceKeys {
    fn from(
        LoadPiece {
            place,
            at,
            skip,
            length,
        }: LoadPiece,
    ) -> Self {
        let mut written = Self {
            at,
            skip,
            length,
            ..Self::default()
        };
        match place {
            PiecePlace::File(name) => written.file = Some(name),
            PiecePlace::Sectors { track, sector } => {
                (written.track, written.sector) = (Some(track), Some(sector))
            }
        }
        written
    }
}

impl From<Way> for Origin {
    fn from(way: Way) -> Self {
        Self {
            way,
            on: None,
            beside: None,
        }
    }
}

impl Origin {
    /// The subtunes that another game's rip keeps, if that is where this loads from.
    pub fn own_subtunes(&self) -> Option<&[usize]> {
        match &self.way {
            Way::Sid { own_subtunes, .. } => own_subtunes.as_deref(),
            _ => None,
        }
    }

    /// Whether an input that gave a part by way of `found` should give one this way too.
    pub fn is_expected_beside(&self, found: &Self) -> bool {
        let are_alike = matches!(
            (&self.way, &found.way),
            (
                Way::Sid {
                    own_subtunes: None,
                    ..
                },
                Way::Sid {
                    own_subtunes: None,
                    ..
                }
            ) | (Way::Load { .. }, Way::Load { .. })
        );
        are_alike && (self.on.is_none() || self.on == found.on)
    }
}
