//! Whether there is anything to hear in rendered sound.

use super::Stream;
use crate::control::Control;
use crate::machine::PlayError;
use crate::time::{Frames, Seconds};

/// Sound is judged in pieces of this length.
const PIECE: Seconds = Seconds(0.1);
/// A piece with no sample above this, -66 dBFS, is silent.
const FAINTEST: f32 = 0.0005;
/// One that moves by so much of full scale a second, for less than this share of it, holds a click at most.
const SLOWEST_SLOPE: f32 = 16.0;
const LONGEST_CLICK: f32 = 0.05;

/// What a piece of sound holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sounding {
    Nothing,
    /// A click or a thump, as a change of volume or a note with no waveform makes; or a faint hum.
    Barely,
    Clearly,
}

impl Stream {
    /// Reads up to `until`, and gives the start of the first piece that sounds at least so much.
    #[doc(hidden)]
    pub fn first_sound(
        &mut self,
        least: Sounding,
        until: Frames,
        control: &Control,
    ) -> Result<Option<Frames>, PlayError> {
        let mut piece = Vec::new();
        while self.position() < until {
            control.check()?;
            let start = self.position();
            let frames = self.rate().frames(PIECE).min(until - start);
            piece.resize(frames.0 as usize * self.channels(), 0.0);
            self.read(&mut piece)?;
            if self.judge(&piece) >= least {
                return Ok(Some(start));
            }
        }
        Ok(None)
    }

    fn judge(&self, piece: &[f32]) -> Sounding {
        if piece.iter().all(|sample| sample.abs() <= FAINTEST) {
            return Sounding::Nothing;
        }
        let least_step = SLOWEST_SLOPE / self.rate().0 as f32;
        let pairs = piece.iter().zip(&piece[self.channels()..]);
        let steps = pairs.filter(|&(early, late)| (late - early).abs() >= least_step);
        if (steps.count() as f32) < LONGEST_CLICK * piece.len() as f32 {
            Sounding::Barely
        } else {
            Sounding::Clearly
        }
    }
}
