//! A SID's registers and envelopes, followed through a log.

use crate::chips::sid::register::VOICES;
use crate::chips::sid::{Envelope, Frequency, register};
use crate::log::Write;
use crate::time::Cycle;

#[derive(Clone, Default)]
pub struct SidState {
    registers: [u8; 32],
    envelopes: [Envelope; VOICES],
    /// How far each envelope has been run.
    reached: [Cycle; VOICES],
    /// Whether each gate has opened lately. A click can rise and die away between two looks at its level.
    struck: [bool; VOICES],
}

impl SidState {
    /// A chip whose registers hold these values, from the first on. Its envelopes are at rest.
    pub fn holding(values: &[u8]) -> Self {
        let mut state = Self::default();
        for (register, &value) in state.registers.iter_mut().zip(values) {
            *register = value;
        }
        state
    }

    pub fn register(&self, register: u8) -> u8 {
        self.registers[usize::from(register % 32)]
    }

    /// Stores a write without running the envelopes, and returns the bits that it changed.
    pub fn set_register(&mut self, write: &Write) -> u8 {
        std::mem::replace(
            &mut self.registers[usize::from(write.register % 32)],
            write.value,
        ) ^ write.value
    }

    /// Stores a write, and returns the bits that it changed.
    pub fn write(&mut self, write: &Write) -> u8 {
        let changed = self.set_register(write);
        if changed != 0
            && let Some((voice, offset @ register::CONTROL..)) = register::of_voice(write.register)
        {
            self.advance_voice(voice, write.cycle);
            self.struck[voice] |=
                offset == register::CONTROL && changed & write.value & register::GATE != 0;
            let envelope = &mut self.envelopes[voice];
            match offset {
                register::CONTROL => envelope.set_gate(write.value & register::GATE != 0),
                register::ATTACK_DECAY => envelope.set_attack_decay(write.value),
                _ => envelope.set_sustain_release(write.value),
            }
        }
        changed
    }

    pub fn advance_to(&mut self, now: Cycle) {
        (0..VOICES).for_each(|voice| self.advance_voice(voice, now));
    }

    fn advance_voice(&mut self, voice: usize, now: Cycle) {
        if now > self.reached[voice] {
            self.envelopes[voice].advance(now - self.reached[voice]);
            self.reached[voice] = now;
        }
    }

    pub fn of_voice(&self, voice: usize, offset: u8) -> u8 {
        self.registers[voice * usize::from(register::PER_VOICE) + usize::from(offset)]
    }

    pub fn control(&self, voice: usize) -> u8 {
        self.of_voice(voice, register::CONTROL)
    }

    pub fn frequency(&self, voice: usize) -> Frequency {
        Frequency(u16::from_le_bytes(
            [register::FREQUENCY_LOW, register::FREQUENCY_HIGH].map(|at| self.of_voice(voice, at)),
        ))
    }

    pub fn pulse_width(&self, voice: usize) -> u16 {
        let bytes = [register::PULSE_WIDTH_LOW, register::PULSE_WIDTH_HIGH];
        u16::from_le_bytes(bytes.map(|offset| self.of_voice(voice, offset))) & 0x0FFF
    }

    pub fn level(&self, voice: usize) -> u8 {
        self.envelopes[voice].level()
    }

    pub fn has_note(&self, voice: usize) -> bool {
        self.envelopes[voice].level() > 0 || self.struck[voice]
    }

    pub fn forget_strikes(&mut self) {
        self.struck = [false; VOICES];
    }

    pub fn volume(&self) -> u8 {
        self.registers[usize::from(register::MODE_VOLUME)] & register::VOLUME
    }

    pub fn is_audible(&self) -> bool {
        self.volume() > 0
            && (0..VOICES).any(|voice| {
                self.has_note(voice) && self.oscillates(voice) && self.reaches_output(voice)
            })
    }

    /// Whether it plays a pulse of no width.
    pub fn is_flat(&self, voice: usize) -> bool {
        self.control(voice) & register::WAVEFORM == register::PULSE && self.pulse_width(voice) == 0
    }

    pub fn oscillates(&self, voice: usize) -> bool {
        let control = self.control(voice);
        let source = (voice + VOICES - 1) % VOICES;
        // A standing triangle still moves when its neighbour ring-modulates it.
        let rung = control & register::RING != 0
            && control & register::TRIANGLE != 0
            && self.frequency(source).0 != 0;
        control & register::WAVEFORM != 0
            && control & register::TEST == 0
            && (self.frequency(voice).0 != 0 || rung)
    }

    pub fn reaches_output(&self, voice: usize) -> bool {
        let mode = self.registers[usize::from(register::MODE_VOLUME)];
        let filtered = self.registers[usize::from(register::RESONANCE_ROUTING)] >> voice & 1 != 0;
        let filter_outputs = register::LOW_PASS | register::BAND_PASS | register::HIGH_PASS;
        if filtered {
            mode & filter_outputs != 0
        } else {
            voice != 2 || mode & register::VOICE_3_OFF == 0
        }
    }
}
