//! The sound chip's registers as a program has left them, and the pokes that end its sounds.

use crate::chips::sid::register::{self, CONTROL, GATE, PER_VOICE, SUSTAIN_RELEASE};
use crate::chips::vic20;
use crate::hardware::{Hardware, map};
use crate::listen::{Follower, RegisterUse};
use crate::log::Write;
use crate::recipe::Step;
use crate::time::Seconds;

/// The SID's fastest release, and the longest that its rate counter can delay that.
const DYING_AWAY: Seconds = Seconds(0.05);
/// 750 ms. A program that never lets go often sets the slowest, which takes 24 s.
const SLOWEST_RELEASE: u8 = 9;

/// A program's sound chip, followed through its pokes.
#[derive(Clone)]
pub struct PokedChip {
    chip: Follower,
    /// The volume register at its highest so far.
    loudest: u8,
}

impl PokedChip {
    pub fn new(hardware: &Hardware) -> Self {
        Self {
            chip: Follower::new(hardware),
            loudest: 0,
        }
    }

    /// Says whether the register changed.
    pub fn write(&mut self, write: &Write) -> bool {
        let outcome = self.chip.set_register(write);
        if outcome.role == RegisterUse::Volume
            && self.chip.volume() > self.loudest & register::VOLUME
        {
            self.loudest = write.value;
        }
        outcome.changes
    }

    fn is_vic(&self) -> bool {
        matches!(self.chip, Follower::Vic { .. })
    }

    /// Lets go of each voice that is on.
    pub fn release(&self) -> Vec<Step> {
        if self.is_vic() {
            let voices = (vic20::FIRST_REGISTER..vic20::VOLUME_REGISTER)
                .filter(|&at| self.value(at) & vic20::ENABLE != 0);
            return voices.map(|voice| self.poke(voice, 0)).collect();
        }
        self.controls()
            .filter(|&at| self.value(at) & GATE != 0)
            .flat_map(|control| {
                let envelope = control - CONTROL + SUSTAIN_RELEASE;
                let value = self.value(envelope);
                let sooner = (value & 0x0F > SLOWEST_RELEASE)
                    .then(|| self.poke(envelope, value & 0xF0 | SLOWEST_RELEASE));
                sooner
                    .into_iter()
                    .chain([self.poke(control, self.value(control) & !GATE)])
            })
            .collect()
    }

    /// Ends every sound at once, and changes nothing that the next one relies on.
    pub fn hush(&self) -> Vec<Step> {
        if self.is_vic() {
            return self.release();
        }
        let releases = || {
            self.controls()
                .map(|control| control - CONTROL + SUSTAIN_RELEASE)
                .filter(|&at| self.value(at) != 0)
        };
        self.release()
            .into_iter()
            .chain(releases().map(|at| self.poke(at, 0)))
            .chain([Step::Pause(DYING_AWAY)])
            .chain(releases().map(|at| self.poke(at, self.value(at))))
            .collect()
    }

    /// Puts back the program's own volume, if something has since turned it off.
    pub fn turn_up(&self) -> Option<Step> {
        (self.chip.volume() == 0 && self.loudest != 0)
            .then(|| self.poke(self.volume(), self.loudest))
    }

    fn controls(&self) -> impl Iterator<Item = u8> {
        (0..register::VOICES as u8).map(|voice| voice * PER_VOICE + CONTROL)
    }

    fn volume(&self) -> u8 {
        if self.is_vic() {
            vic20::VOLUME_REGISTER
        } else {
            register::MODE_VOLUME
        }
    }

    fn value(&self, register: u8) -> u8 {
        self.chip.register(register)
    }

    fn poke(&self, register: u8, value: u8) -> Step {
        let base = if self.is_vic() { 0x9000 } else { map::SID };
        Step::Poke {
            address: base + u16::from(register),
            value,
        }
    }
}
