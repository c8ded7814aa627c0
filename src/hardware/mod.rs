//! The computers and their sound chips as plain descriptions: what a tune is played on.

mod computer;
mod filter_curve;
pub mod keys;
pub mod map;
pub mod petscii;
mod roms;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::time::{Clock, Standard};
pub use computer::{Computer, Expansion, RareVic};
pub use filter_curve::FilterCurve;
pub use roms::{IMAGE_SIZES, RomError, RomSet, Roms};

/// A computer with its sound chips.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hardware {
    /// With one to three SIDs, the first at `$D400`.
    C64(Vec<SidChip>),
    /// A C64 whose video chip gives one of the two standards another clock.
    RareC64(Vec<SidChip>, RareVic),
    /// Its video chip makes the sound: chip 0 of the log, registers 10 to 14.
    Vic20(Expansion),
}

impl Hardware {
    /// A computer as it was sold. The model matters only if it has a SID.
    pub fn stock(computer: Computer, model: SidModel) -> Self {
        match computer {
            Computer::C64 => Self::C64(vec![SidChip::built_in(model)]),
            Computer::Vic20(expansion) => Self::Vic20(expansion),
        }
    }

    /// The same computer with every SID of one model, if one is given.
    pub fn with_model(&self, model: Option<SidModel>) -> Self {
        let mut hardware = self.clone();
        if let (Self::C64(sids) | Self::RareC64(sids, _), Some(model)) = (&mut hardware, model) {
            sids.iter_mut().for_each(|sid| sid.model = model);
        }
        hardware
    }

    /// The same computer with further SIDs at these addresses, in place of any that it had.
    pub fn with_further_sids(&self, addresses: &[u16]) -> Self {
        let Some(&first) = self.sids().first() else {
            return self.clone();
        };
        let further = addresses
            .iter()
            .map(|&address| SidChip { address, ..first });
        let sids = [first].into_iter().chain(further).collect();
        match self {
            Self::RareC64(_, vic) => Self::RareC64(sids, *vic),
            _ => Self::C64(sids),
        }
    }

    /// The same C64 with a rare video chip, if one is given.
    pub fn with_vic(self, vic: Option<RareVic>) -> Self {
        match (self, vic) {
            (Self::C64(sids), Some(vic)) => Self::RareC64(sids, vic),
            (hardware, _) => hardware,
        }
    }

    /// Its clock under a standard.
    pub fn clock(&self, standard: Standard) -> Clock {
        match self {
            Self::RareC64(_, vic) if vic.standard() == standard => vic.clock(),
            _ => self.computer().clock(standard),
        }
    }

    /// The computer without its sound chips.
    pub fn computer(&self) -> Computer {
        match self {
            Self::C64(_) | Self::RareC64(..) => Computer::C64,
            Self::Vic20(expansion) => Computer::Vic20(*expansion),
        }
    }

    /// Its SIDs, of which a VIC-20 has none.
    pub fn sids(&self) -> &[SidChip] {
        match self {
            Self::C64(sids) | Self::RareC64(sids, _) => sids,
            Self::Vic20(_) => &[],
        }
    }

    /// The part number of each chip that is heard.
    pub fn chip_names(&self, rendition: Rendition) -> Vec<String> {
        let model = |sid: &SidChip| rendition.model.unwrap_or(sid.model).to_string();
        match (self, rendition.pitch) {
            (Self::C64(sids) | Self::RareC64(sids, _), _) => sids.iter().map(model).collect(),
            (Self::Vic20(_), Standard::Pal) => vec!["6561".into()],
            (Self::Vic20(_), Standard::Ntsc) => vec!["6560".into()],
        }
    }

    /// What the chips' makers called them.
    pub fn chip_family(&self) -> &'static str {
        match self {
            Self::C64(_) | Self::RareC64(..) => "SID",
            Self::Vic20(_) => "VIC",
        }
    }

    /// Why the model of SID cannot be chosen, if it cannot.
    pub fn why_no_model(&self) -> Option<&'static str> {
        matches!(self, Self::Vic20(_))
            .then_some("the VIC-20 has no SID, so there is no model to choose")
    }

    /// How many sound chips there are, of whatever kind.
    pub fn chip_count(&self) -> usize {
        self.sids().len().max(1)
    }
}

/// A SID, and where the processor finds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SidChip {
    /// The address of its first register.
    pub address: u16,
    /// Which revision of the chip it is.
    pub model: SidModel,
    /// How dark or bright its filter is.
    pub filter: FilterCurve,
}

impl SidChip {
    /// How many chips a C64 can have beside its own.
    pub const MOST_FURTHER: usize = 2;

    /// Whether a further chip can be fitted at an address.
    pub fn fits_at(address: u16) -> bool {
        address.is_multiple_of(0x20) && matches!(address, 0xD420..0xD800 | 0xDE00..0xE000)
    }

    /// The chip that every C64 has.
    pub fn built_in(model: SidModel) -> Self {
        Self {
            address: map::SID,
            model,
            filter: FilterCurve::default(),
        }
    }
}

/// A revision of the SID. They differ in their filters and combined waveforms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum SidModel {
    /// The first, sold until about 1987.
    #[default]
    #[serde(rename = "6581")]
    Mos6581,
    /// That of the later C64C and C128.
    #[serde(rename = "8580")]
    Mos8580,
}

impl fmt::Display for SidModel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Mos6581 => "6581",
            Self::Mos8580 => "8580",
        })
    }
}

/// The hardware that a tune is played on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rendition {
    /// The machine's standard, which sets the tempo.
    pub standard: Standard,
    /// The standard of the sound chip's clock, which sets the pitch.
    pub pitch: Standard,
    /// A model for every SID, in place of the tune's own.
    pub model: Option<SidModel>,
}

/// The hardware that a listener asks for. What is `None` follows each tune.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct HardwareChoice {
    /// The machine's standard.
    pub clock: Option<Standard>,
    /// The standard of the sound chip's clock. With none, it is the machine's.
    pub pitch: Option<Standard>,
    /// A model for every SID.
    pub model: Option<SidModel>,
}

impl HardwareChoice {
    /// What the choice comes to for a tune that was written for the standard `own`.
    pub fn rendition(self, own: Standard) -> Rendition {
        let standard = self.clock.unwrap_or(own);
        Rendition {
            standard,
            pitch: self.pitch.unwrap_or(standard),
            model: self.model,
        }
    }
}
