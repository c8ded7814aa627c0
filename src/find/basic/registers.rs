//! The sound chip's registers as a program has left them, and the pokes that end its sounds.

use crate::chips::sid::register::{self, CONTROL, GATE, PER_VOICE, SUSTAIN_RELEASE};
use crate::chips::vic20;
use crate::hardware::Computer;
use crate::log::Write;
use crate::recipe::Step;
use crate::time::Seconds;

/// The SID's fastest release, and the longest that its rate counter can delay that.
const DYING_AWAY: Seconds = Seconds(0.05);
/// 750 ms. A program that never lets go often sets the slowest, which takes 24 s.
const SLOWEST_RELEASE: u8 = 9;

#[derive(Clone)]
pub struct Registers {
    is_vic: bool,
    values: [u8; 32],
    /// The volume register at its highest so far.
    loudest: u8,
}

impl Registers {
    pub fn new(computer: Computer) -> Self {
        Self {
            is_vic: computer != Computer::C64,
            values: [0; 32],
            loudest: 0,
        }
    }

    /// Says whether the register changed.
    pub fn write(&mut self, write: &Write) -> bool {
        let volume = |value: u8| value & register::VOLUME;
        if write.register == self.volume() && volume(write.value) > volume(self.loudest) {
            self.loudest = write.value;
        }
        std::mem::replace(
            &mut self.values[usize::from(write.register % 32)],
            write.value,
        ) != write.value
    }

    /// Each voice's pitch, in the chip's own terms, if it is playing a tone.
    pub fn tones(&self) -> [Option<u16>; 3] {
        [0, 1, 2].map(|voice: u8| {
            if self.is_vic {
                let value = self.value(vic20::FIRST_REGISTER + voice);
                return (value & vic20::ENABLE != 0).then_some(value.into());
            }
            let base = voice * PER_VOICE;
            let control = self.value(base + CONTROL);
            (control & GATE != 0 && control & register::NOISE == 0)
                .then(|| u16::from_le_bytes([self.value(base), self.value(base + 1)]))
        })
    }

    /// Lets go of each voice that is on.
    pub fn release(&self) -> Vec<Step> {
        if self.is_vic {
            let voices = (vic20::FIRST_REGISTER..vic20::VOLUME_REGISTER)
                .filter(|&it| self.value(it) & vic20::ENABLE != 0);
            return voices.map(|voice| self.poke(voice, 0)).collect();
        }
        (self.controls().filter(|&it| self.value(it) & GATE != 0))
            .flat_map(|control| {
                let envelope = control - CONTROL + SUSTAIN_RELEASE;
                let value = self.value(envelope);
                let sooner = (value & 0x0F > SLOWEST_RELEASE)
                    .then(|| self.poke(envelope, value & 0xF0 | SLOWEST_RELEASE));
                (sooner.into_iter()).chain([self.poke(control, self.value(control) & !GATE)])
            })
            .collect()
    }

    /// Ends every sound at once, and changes nothing that the next one relies on.
    pub fn hush(&self) -> Vec<Step> {
        if self.is_vic {
            return self.release();
        }
        let releases = || {
            (self
                .controls()
                .map(|control| control - CONTROL + SUSTAIN_RELEASE))
            .filter(|&it| self.value(it) != 0)
        };
        (self.release().into_iter())
            .chain(releases().map(|it| self.poke(it, 0)))
            .chain([Step::Pause(DYING_AWAY)])
            .chain(releases().map(|it| self.poke(it, self.value(it))))
            .collect()
    }

    /// Puts back the program's own volume, if something has since turned it off.
    pub fn turn_up(&self) -> Option<Step> {
        (self.value(self.volume()) & register::VOLUME == 0 && self.loudest != 0)
            .then(|| self.poke(self.volume(), self.loudest))
    }

    fn controls(&self) -> impl Iterator<Item = u8> {
        (0..register::VOICES as u8).map(|voice| voice * PER_VOICE + CONTROL)
    }

    fn volume(&self) -> u8 {
        if self.is_vic {
            vic20::VOLUME_REGISTER
        } else {
            register::MODE_VOLUME
        }
    }

    fn value(&self, register: u8) -> u8 {
        self.values[usize::from(register)]
    }

    fn poke(&self, register: u8, value: u8) -> Step {
        let base = if self.is_vic { 0x9000 } else { 0xD400 };
        Step::Poke {
            address: base + u16::from(register),
            value,
        }
    }
}
