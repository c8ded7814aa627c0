//! The third stage of opening: what one input holds, by a profile or else by its own run and a search.

use rayon::prelude::*;

use super::examiner::{Bootable, Examiner};
use super::{Cause, OpenOptions, SearchDepth, program};
use crate::album::{Album, Input, header_album};
use crate::find::{self, Finds, SearchInput};
use crate::formats::Content;
use crate::hardware::keys::Script;
use crate::hardware::{Computer, Roms};
use crate::profile::matching::{self, Loader, ProfileMatch};
use crate::profile::{self, MemoryImage, Profile};
use crate::recipe::Launch;
use crate::record::Boot;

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

impl<'a> Examiner<'a> {
    pub fn examine(&self, input: Input) -> Examined<'a> {
        let mut boots = self.boots(&input);
        let key = self.cache_key(&input);
        let cached = key.as_ref().and_then(|key| self.cached(key, &boots));
        // A search is made only where no built-in profile fits, so only the user's are left to try.
        let is_built_in =
            |profile: &Profile| profile.key.as_ref().is_some_and(profile::is_built_in);
        let users = self
            .profiles
            .iter()
            .rposition(|profile| !is_built_in(profile))
            .map_or(0, |last| last + 1);
        let profiles = if cached.is_some() {
            &self.profiles[..users]
        } else {
            self.profiles
        };
        let unpack = || self.unpacked(&boots);
        let matched = matching::first_match(
            profiles,
            &mut Loader::new(&input, &unpack).with_roms(&self.options.roms),
        );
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
        if cached
            .as_ref()
            .is_some_and(|finds| !finds.needs_own_tunes())
        {
            return Examined {
                finds: cached,
                ..examined
            };
        }
        match self.own_album(input, &mut boots, &mut examined.warnings) {
            Ok(album) => examined.own = Some(album),
            // Its files are loaded by the game, and need not play by themselves.
            Err(_) if input.is_later_side() => {}
            Err(cause) => examined.error = Some(cause),
        }
        if input.is_later_side() {
            examined.warnings.clear();
        }
        if cached.is_some() {
            examined.finds = cached;
        } else if self.is_searched(input) {
            let search = SearchInput {
                input,
                own: examined.own.as_ref(),
                // A profile has no place for further SIDs.
                launches: &Vec::from_iter(
                    boots
                        .iter()
                        .flatten()
                        .filter(|boot| boot.hardware().chip_count() == 1)
                        .map(|boot| &boot.launch),
                ),
                keys: self.options.keys.as_ref(),
                roms: &self.options.roms,
                uses_families: !self.options.finder_only,
            };
            examined.finds = find::search_input(&search, self.control);
            // The warnings come from the input's own run, which a cached search can spare.
            let is_whole = |finds: &&Finds| {
                !self.control.is_cancelled()
                    && (examined.warnings.is_empty() || finds.needs_own_tunes())
            };
            let bytes = examined
                .finds
                .as_ref()
                .filter(is_whole)
                .and_then(Finds::to_bytes);
            if let (Some(cache), Some(key), Some(bytes)) = (&self.options.cache, key, bytes) {
                cache.put(&key, &bytes);
            }
        }
        examined
    }

    /// All that a search of the input depends on, unless it is not to be cached.
    fn cache_key(&self, input: &Input) -> Option<String> {
        let OpenOptions {
            keys,
            machine,
            roms,
            finder_only,
            sids,
            ..
        } = self.options;
        let is_cached = self.is_searched(input)
            && *roms == Roms::default()
            && !matches!(input.content, Content::Sid(_));
        let (version, keys) = (env!("CARGO_PKG_VERSION"), keys.as_ref().map(Script::text));
        let (id, sides) = (&input.id, input.sides.iter().map(|side| &side.id.md5));
        let sides: Vec<_> = sides.collect();
        is_cached.then(|| {
            format!("{version} {id:?} {sides:?} {keys:?} {machine:?} {sids:?} {finder_only}")
        })
    }

    fn cached(&self, key: &str, boots: &[Bootable]) -> Option<Finds> {
        let cache = self
            .options
            .cache
            .as_ref()
            .filter(|_| self.options.search != SearchDepth::Afresh)?;
        Finds::from_bytes(&cache.get(key)?, &launches_of(boots))
    }

    /// Why a profile does not match an input, if a checksum is the cause.
    pub fn mismatch(&self, profile: &Profile, input: &Input) -> Option<String> {
        let boots = self.boots(input);
        let unpack = || self.unpacked(&boots);
        matching::mismatch(
            profile,
            &mut Loader::new(input, &unpack).with_roms(&self.options.roms),
        )
        .or_else(|| program::mismatch(&boots.first()?.as_ref().ok()?.launch, profile))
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
            boot.checkpoints().iter().cloned().map(image).collect()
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

fn launches_of(boots: &[Bootable]) -> Vec<&Launch> {
    boots.iter().flatten().map(|boot| &boot.launch).collect()
}
