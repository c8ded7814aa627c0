//! The sound half of the VIC-20's video chip, the 6560 (NTSC) or 6561 (PAL).

use std::ops::Range;

use crate::time::{Clock, Cycle, Hertz};

pub const VOICES: usize = 4;
pub const NOISE: usize = 3;
pub const VOICE_NAMES: [&str; VOICES] = ["bass", "alto", "soprano", "noise"];

/// The registers of the voices begin here, and that of the volume follows them.
pub const FIRST_REGISTER: u8 = 10;
pub const VOLUME_REGISTER: u8 = 14;
/// In a voice's register.
pub const ENABLE: u8 = 0x80;
/// The rest of its register is a colour.
pub const VOLUME: u8 = 0x0F;

/// Cycles between the ticks of each voice's counter.
const PRESCALERS: [u64; VOICES] = [16, 8, 4, 2];
/// The bass voice at its lowest.
pub const LONGEST_INTERVAL: Cycle = Cycle(128 * PRESCALERS[0]);
/// Shifts in a period of a square wave.
const SQUARE_SHIFTS: u64 = 16;
/// On average, the noise generator rises once in so many steps.
const STEPS_TO_AN_EDGE: u64 = 4;
/// Bits 3, 12, 14 and 15.
const NOISE_TAPS: u16 = 0xD008;

/// The voice that a register belongs to.
pub fn voice_of(register: u8) -> Option<usize> {
    let voice = usize::from(register.checked_sub(FIRST_REGISTER)?);
    (voice < VOICES).then_some(voice)
}

/// The five sound registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SoundRegisters(pub [u8; VOICES + 1]);

impl SoundRegisters {
    /// Returns the bits that changed. The registers of the picture are ignored.
    pub fn set(&mut self, register: u8, value: u8) -> u8 {
        let slot = self
            .0
            .get_mut(usize::from(register.wrapping_sub(FIRST_REGISTER)));
        slot.map_or(0, |slot| std::mem::replace(slot, value) ^ value)
    }

    pub fn volume(self) -> u8 {
        self.0[VOICES] & VOLUME
    }

    pub fn is_on(self, voice: usize) -> bool {
        self.0[voice] & ENABLE != 0
    }

    pub fn any_on(self) -> bool {
        (0..VOICES).any(|voice| self.is_on(voice))
    }

    pub fn is_audible(self) -> bool {
        self.volume() > 0 && self.any_on()
    }

    /// The pitch of a square wave, or the middle of the noise.
    pub fn hertz(self, voice: usize, clock: Clock) -> Hertz {
        let steps = if voice == NOISE { STEPS_TO_AN_EDGE } else { 1 };
        Hertz(clock.hertz().0 / (self.interval(voice).0 * steps * SQUARE_SHIFTS) as f64)
    }

    /// From one expiry of a counter to the next. It counts up to 127, so from there it goes all
    /// the way round.
    pub fn interval(self, voice: usize) -> Cycle {
        let ticks = match !self.0[voice] & !ENABLE {
            0 => 128,
            ticks => u64::from(ticks),
        };
        Cycle(ticks * PRESCALERS[voice])
    }
}

/// Runs from one expiry of a counter to the next. All four first expire at cycle 0.
#[derive(Clone)]
pub struct DigitalVic {
    registers: SoundRegisters,
    expiries: [Cycle; VOICES],
    /// Bit 0 of each is its voice's output.
    shifters: [u8; VOICES],
    noise: u16,
    now: Cycle,
}

impl Default for DigitalVic {
    fn default() -> Self {
        Self {
            registers: SoundRegisters::default(),
            expiries: [Cycle(0); VOICES],
            shifters: [0; VOICES],
            noise: u16::MAX,
            now: Cycle(0),
        }
    }
}

impl DigitalVic {
    pub fn now(&self) -> Cycle {
        self.now
    }

    pub fn registers(&self) -> SoundRegisters {
        self.registers
    }

    /// Writes at [`Self::now`], and returns the bits that changed.
    pub fn write(&mut self, register: u8, value: u8) -> u8 {
        self.registers.set(register, value)
    }

    /// Tells `high` each stretch in which a voice's output is high.
    #[inline(always)]
    pub fn run_to(&mut self, until: Cycle, mut high: impl FnMut(usize, Range<Cycle>)) {
        for voice in 0..VOICES {
            let (interval, is_on) = (self.registers.interval(voice), self.registers.is_on(voice));
            let mut from = self.now;
            while from < until {
                if self.expiries[voice] == from {
                    self.expire(voice, is_on);
                    self.expiries[voice] += interval;
                }
                let to = self.expiries[voice].min(until);
                // A tone drains out of its register when it is switched off. Noise is cut at once.
                if self.shifters[voice] & 1 != 0 && (is_on || voice != NOISE) {
                    high(voice, from..to);
                }
                from = to;
            }
        }
        self.now = self.now.max(until);
    }

    #[inline(always)]
    fn expire(&mut self, voice: usize, is_on: bool) {
        if voice == NOISE {
            let bit = !is_on || (self.noise & NOISE_TAPS).count_ones() % 2 == 1;
            self.noise = self.noise << 1 | u16::from(bit);
            if self.noise & 0b11 != 0b01 {
                return;
            }
        }
        let shifter = &mut self.shifters[voice];
        *shifter = *shifter << 1 | u8::from(is_on && *shifter & 0x80 == 0);
    }
}
