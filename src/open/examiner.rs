//! The profiles, options and control that every input is opened with.

use super::OpenOptions;
use crate::album::Input;
use crate::control::Control;
use crate::profile::Profile;
use crate::recipe::{Launch, Unreadable};
use crate::record::Boot;

/// What all inputs are examined with.
pub struct Examiner<'a> {
    pub profiles: &'a [Profile],
    pub options: &'a OpenOptions,
    pub control: &'a Control,
}

/// A program of an input: its run, or why it cannot be read.
pub type Bootable = Result<Boot, Unreadable>;

impl Examiner<'_> {
    /// The run of a program, with the user's keys, ROMs and SIDs.
    pub fn boot(&self, launch: Launch) -> Boot {
        Boot::new(
            launch,
            self.options.keys.as_ref(),
            &self.options.roms,
            self.control,
        )
        .with_further_sids(self.options.sids.as_deref())
    }

    /// The runs of an input's programs, none of them begun.
    pub fn boots(&self, input: &Input) -> Vec<Bootable> {
        let launches = input.launches().into_iter();
        launches.map(|launch| Ok(self.boot(launch?))).collect()
    }
}
