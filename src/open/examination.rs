//! The second stage of opening: what one input holds, by a profile or else by its own run and a search.

use rayon::prelude::*;

use super::{Cause, OpenOptions, SearchDepth, program};
use crate::album::{Album, Input, header_album};
use crate::control::Control;
use crate::find::{self, Finds, SearchInput};
use crate::formats::Content;
use crate::hardware::Computer;
use crate::profile::matching::{self, Loader, ProfileMatch};
use crate::profile::{MemoryImage, Profile};
use crate::recipe::{Launch, Unreadable, launches};
use crate::record::Boot;

/// What all inputs are examined with.
pub struct Examiner<'a> {
    pub profiles: &'a [Profile],
    pub options: &'a OpenOptions,
    pub control: &'a Control,
}

/// An input, and what it was seen to hold.
pub struct Examined<'a> {
    pub input: Input,
    /// The first profile that knows it.
    pub matched: Option<ProfileMatch<'a>>,
    /// What it gives by itself. Beside a profile's parts, that is what the profile keeps or lacks.
    pub own: Option<Album>,
    /// Why it gives nothing by itself.
    pub error: Option<Cause>,
    pub warnings: Vec<Cause>,
    pub finds: Option<Finds>,
}

/// A program of an input: its run, or why it cannot be read.
pub type Bootable = Result<Boot, Unreadable>;

impl<'a> Examiner<'a> {
    pub fn examine(&self, input: Input) -> Examined<'a> {
        let mut boots = self.boots(&input);
        let unpack = || self.unpacked(&boots);
        let matched = matching::first_match(self.profiles, &mut Loader::new(&input, &unpack));
        let mut examined = Examined {
            input,
            matched,
            own: None,
            error: None,
            warnings: Vec::new(),
            finds: None,
        };
        let input = &examined.input;
        if let Some(matched) = &examined.matched {
            if matched.keeps_own_tunes() {
                examined.own = self.own_album(input, &mut boots, &mut Vec::new()).ok();
            } else if let Some(taken) = matched.files() {
                // Of the other files, those that play nothing are taken for the game's own.
                let is_other = |boot: &Boot| {
                    !taken
                        .iter()
                        .any(|&name| boot.launch.name.as_ref() == Some(name))
                };
                boots.retain(|boot| boot.as_ref().is_ok_and(is_other));
                examined.own = program::album(input, &mut boots, self, &mut Vec::new()).ok();
            }
            return examined;
        }
        match self.own_album(input, &mut boots, &mut examined.warnings) {
            Ok(album) => examined.own = Some(album),
            Err(cause) => examined.error = Some(cause),
        }
        if self.is_searched(input) {
            let search = SearchInput {
                input,
                own: examined.own.as_ref(),
                // A profile has no place for further SIDs.
                boots: &Vec::from_iter(
                    boots
                        .iter()
                        .flatten()
                        .filter(|boot| boot.hardware().chip_count() == 1),
                ),
                uses_families: !self.options.finder_only,
            };
            examined.finds = find::search_input(&search, self.control);
        }
        examined
    }

    pub fn boot(&self, launch: Launch) -> Boot {
        Boot::new(launch, self.options.keys.as_ref(), &self.options.roms)
            .with_further_sids(self.options.sids.as_deref())
    }

    /// Why a profile does not match an input, if a checksum is the cause.
    pub fn mismatch(&self, profile: &Profile, input: &Input) -> Option<String> {
        let boots = self.boots(input);
        let unpack = || self.unpacked(&boots);
        matching::mismatch(profile, &mut Loader::new(input, &unpack))
            .or_else(|| program::mismatch(&boots.first()?.as_ref().ok()?.launch, profile))
    }

    fn boots(&self, input: &Input) -> Vec<Bootable> {
        let launches = launches(&input.content).into_iter();
        launches.map(|launch| Ok(self.boot(launch?))).collect()
    }

    /// The images of memory that a C64's programs leave when they are started.
    fn unpacked(&self, boots: &[Bootable]) -> Vec<MemoryImage> {
        let is_wanted = |boot: &&Boot| {
            let is_c64 = boot.launch.hardware.computer() == Computer::C64;
            is_c64 && !boot.launch.is_resumed() && !self.control.is_cancelled()
        };
        let images = |boot: &'_ Boot| -> Vec<_> {
            let image = |ram| MemoryImage {
                file: boot.launch.name.clone(),
                ..MemoryImage::of(ram)
            };
            let checkpoints = boot.checkpoints().iter();
            checkpoints
                .map(|checkpoint| image(checkpoint.ram.clone()))
                .collect()
        };
        let boots = boots.par_iter().filter_map(|boot| boot.as_ref().ok());
        boots.filter(is_wanted).flat_map_iter(images).collect()
    }

    /// What an input gives with no search and no profile of its drivers.
    fn own_album(
        &self,
        input: &Input,
        boots: &mut Vec<Bootable>,
        warnings: &mut Vec<Cause>,
    ) -> Result<Album, Cause> {
        match &input.content {
            Content::Sid(file) => Ok(header_album(input, file)),
            _ => Ok(program::album(input, boots, self, warnings)?),
        }
    }

    fn is_searched(&self, input: &Input) -> bool {
        match (&input.content, self.options.search) {
            (_, SearchDepth::None) | (Content::Sid(_), SearchDepth::Usual) => false,
            _ => !self.options.raw,
        }
    }
}
