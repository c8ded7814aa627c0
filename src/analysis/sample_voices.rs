//! Which voices play samples themselves.

use std::ops::ControlFlow;

use crate::album::Tune;
use crate::chips::sid::register::VOICES;
use crate::control::Control;
use crate::listen::SampleDetector;
use crate::time::Seconds;

/// For each SID, whether each voice plays a sample within a length, by its pulse width, pitch or test bit.
pub fn sample_voices(tune: &Tune, length: Seconds) -> Vec<[bool; VOICES]> {
    let mut detectors = vec![SampleDetector::default(); tune.hardware.sids().len()];
    // A fault is reported by whatever plays the tune.
    if let Ok(mut performance) = tune.perform(tune.standard) {
        let _ = performance.play(length, &Control::default(), |_, log| {
            for write in &log.writes {
                if let Some(detector) = detectors.get_mut(usize::from(write.chip)) {
                    detector.write(write);
                }
            }
            ControlFlow::<()>::Continue(())
        });
    }
    detectors
        .iter()
        .map(SampleDetector::sampled_voices)
        .collect()
}
