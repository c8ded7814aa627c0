//! A tune, and what running it showed.

use crate::album::{Album, Tune};
use crate::analysis::{self, Ending};
use crate::cli::options::HardwareOptions;
use crate::control::{Cancelled, Control};
use crate::hardware::Rendition;
use crate::machine::{BasicError, Fault, PlayError};
use crate::time::Seconds;

pub struct MeasuredTune<'a> {
    pub album: &'a Album,
    pub tune: &'a Tune,
    pub rendition: Rendition,
    pub ending: Result<Ending, Fault>,
    error: Option<BasicError>,
}

impl<'a> MeasuredTune<'a> {
    pub fn fault(&self) -> Option<Fault> {
        (self.ending.clone().err()).or(self.error.map(Fault::Basic))
    }

    pub fn seconds(&self) -> Option<Seconds> {
        self.ending.as_ref().ok()?.seconds()
    }

    pub fn models(&self) -> Vec<String> {
        self.tune.hardware.chip_names(self.rendition)
    }

    pub fn measure(
        album: &'a Album,
        tune: &'a Tune,
        hardware: &HardwareOptions,
        control: &Control,
    ) -> Result<Self, Cancelled> {
        let rendition = hardware.rendition(tune);
        let ending = PlayError::apart(analysis::measure(tune, rendition.standard, control))?;
        let error = (ending.as_ref().ok())
            .and_then(|&ending| analysis::error_behind(tune, rendition.standard, ending));
        Ok(Self {
            album,
            tune,
            rendition,
            ending,
            error,
        })
    }
}
