//! The digital half of the SID: oscillators, envelopes and registers, exact to the cycle.
//!
//! Nothing here ticks. Between writes, each voice runs from one event to the next (an envelope
//! step, a noise shift, a sync) and describes the stretch between as a [`Wave`] at one level.

mod combined;
mod envelope;
mod noise;
mod oscillator;
pub mod register;
mod wave;
mod words;

#[cfg(feature = "internals")]
pub use combined::table as combined_waveform;
pub use envelope::Envelope;
pub use wave::{PEAK, Wave};
pub use words::Words;

use std::array;
use std::ops::Range;

use crate::hardware::SidModel;
use crate::time::{Clock, Cycle, Hertz};
use oscillator::Oscillator;
use register::{VOICES, WRITABLE};
use wave::Ramp;

/// The value of a voice's two frequency registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Frequency(pub u16);

impl Frequency {
    pub fn hertz(self, clock: Clock) -> Hertz {
        Hertz(f64::from(self.0) * clock.hertz().0 / f64::from(1 << 24))
    }
}

/// How many cycles charge lasts on lines that nothing drives. Real chips vary, also with heat.
struct Leakage {
    bus_hold: u64,
    output_hold: u64,
    output_halving: u64,
    noise_fill: u64,
}

impl Leakage {
    fn of(model: SidModel) -> Self {
        match model {
            SidModel::Mos6581 => Self {
                bus_hold: 0x1D00,
                output_hold: 60_000,
                output_halving: 1_500,
                noise_fill: 0x1_0000,
            },
            SidModel::Mos8580 => Self {
                bus_hold: 0xA_2000,
                output_hold: 900_000,
                output_halving: 40_000,
                noise_fill: 0x95_0000,
            },
        }
    }
}

/// Receives the voices' output.
pub trait VoiceListener {
    /// A voice that is not heard is run much faster.
    fn hears(&self, voice: usize) -> bool;

    /// A stretch of one voice at one envelope level, in cycles from a given start.
    /// Stretches at level 0 may be left out.
    fn hear(&mut self, voice: usize, cycles: Range<usize>, wave: &Wave, level: u8);
}

struct Nobody;

impl VoiceListener for Nobody {
    fn hears(&self, _: usize) -> bool {
        false
    }

    fn hear(&mut self, _: usize, _: Range<usize>, _: &Wave, _: u8) {}
}

/// What is left on a SID's data bus, which is what its write-only registers read as.
#[derive(Clone, Copy)]
pub struct DataBus {
    hold: Cycle,
    value: u8,
    fades_at: Cycle,
}

impl DataBus {
    pub fn new(model: SidModel) -> Self {
        Self {
            hold: Cycle(Leakage::of(model).bus_hold),
            value: 0,
            fades_at: Cycle(0),
        }
    }

    /// Takes a value that is written, or read from a register that can be.
    pub fn drive(&mut self, at: Cycle, value: u8) {
        (self.value, self.fades_at) = (value, at + self.hold);
    }

    pub fn read(self, at: Cycle) -> u8 {
        if at < self.fades_at { self.value } else { 0 }
    }
}

/// A SID's registers, oscillators and envelopes.
#[derive(Clone, Debug)]
pub struct DigitalSid {
    model: SidModel,
    now: Cycle,
    registers: [u8; WRITABLE],
    oscillators: [Oscillator; VOICES],
    envelopes: [Envelope; VOICES],
}

/// The voice that syncs and ring-modulates another.
fn source_of(voice: usize) -> usize {
    (voice + VOICES - 1) % VOICES
}

impl DigitalSid {
    pub fn new(model: SidModel) -> Self {
        Self {
            model,
            now: Cycle(0),
            registers: [0; WRITABLE],
            oscillators: array::from_fn(|_| Oscillator::new(model)),
            envelopes: Default::default(),
        }
    }

    pub fn set_model(&mut self, model: SidModel) {
        self.model = model;
        for oscillator in &mut self.oscillators {
            oscillator.model = model;
        }
    }

    pub fn now(&self) -> Cycle {
        self.now
    }

    /// The values last written.
    pub fn registers(&self) -> &[u8; WRITABLE] {
        &self.registers
    }

    pub fn levels(&self) -> [u8; VOICES] {
        self.envelopes.each_ref().map(Envelope::level)
    }

    /// Roughly the mean of a voice's waveform, as it is set now.
    pub fn mean_output(&self, voice: usize) -> u32 {
        self.oscillators[voice].mean_output()
    }

    /// Writes once `at` cycles have run. A time in the past counts as now.
    /// The chip is run up to then only if the write changes a voice.
    pub fn write(&mut self, at: Cycle, register: u8, value: u8) {
        let stored = self.registers.get_mut(usize::from(register));
        let changes = stored.is_some_and(|stored| std::mem::replace(stored, value) != value);
        let Some((voice, offset)) = register::of_voice(register).filter(|_| changes) else {
            return;
        };
        self.skip_to(at);
        let (oscillator, envelope) = (&mut self.oscillators[voice], &mut self.envelopes[voice]);
        let pair = usize::from(register - offset % 2);
        let word = u16::from_le_bytes([self.registers[pair], self.registers[pair + 1]]);
        match offset {
            register::FREQUENCY_LOW | register::FREQUENCY_HIGH => oscillator.frequency = word,
            register::PULSE_WIDTH_LOW | register::PULSE_WIDTH_HIGH => {
                oscillator.pulse_width = word & 0xFFF;
            }
            register::CONTROL => {
                oscillator.set_control(value);
                envelope.set_gate(value & register::GATE != 0);
            }
            register::ATTACK_DECAY => envelope.set_attack_decay(value),
            _ => envelope.set_sustain_release(value),
        }
    }

    /// Reads one of the [`register::READABLE`] registers. No paddle is plugged in.
    pub fn read(&mut self, at: Cycle, register: u8) -> u8 {
        self.skip_to(at);
        match register {
            register::OSC3 => self.oscillators[2].read(self.oscillators[source_of(2)].ramp()),
            register::ENV3 => self.envelopes[2].level(),
            _ => 0xFF,
        }
    }

    /// Runs with no output.
    #[inline]
    pub fn skip_to(&mut self, until: Cycle) {
        if until > self.now {
            self.run_unheard(until);
        }
    }

    #[inline(never)]
    fn run_unheard(&mut self, until: Cycle) {
        self.run_to(self.now, until, &mut Nobody);
    }

    /// The listener's cycles count from `start`, which is not after the present.
    ///
    /// Inlined, so that the listener's loops get the caller's vector instructions.
    #[inline(always)]
    pub fn run_to(&mut self, start: Cycle, until: Cycle, listener: &mut impl VoiceListener) {
        while self.now < until {
            let offset = (self.now - start).0 as usize;
            let cycles = (until - self.now).0.min(self.until_sync() - 1);
            if cycles == 0 {
                self.run_sync_cycle(offset, listener);
            } else {
                let ramps = self.ramps();
                for voice in 0..VOICES {
                    self.run_voice(voice, offset, cycles, ramps[source_of(voice)], listener);
                }
            }
            self.now += Cycle(cycles.max(1));
        }
    }

    #[inline(always)]
    fn ramps(&self) -> [Ramp; VOICES] {
        array::from_fn(|voice| self.oscillators[voice].ramp())
    }

    fn until_sync(&self) -> u64 {
        (0..VOICES)
            .filter(|&voice| self.oscillators[voice].is_synced())
            .map(|voice| self.oscillators[source_of(voice)].until_top_rises())
            .fold(u64::MAX, u64::min)
    }

    fn run_sync_cycle(&mut self, offset: usize, listener: &mut impl VoiceListener) {
        let struck: [bool; VOICES] = array::from_fn(|voice| {
            self.oscillators[voice].is_synced()
                && self.oscillators[source_of(voice)].until_top_rises() == 1
        });
        for (voice, oscillator) in self.oscillators.iter_mut().enumerate() {
            // A source that is itself restarted in this cycle never shows its top bit.
            oscillator.step_phase(struck[voice] && !struck[source_of(voice)]);
        }
        let ramps = self.ramps();
        for (voice, envelope) in self.envelopes.iter_mut().enumerate() {
            let wave = self.oscillators[voice].latch(ramps[source_of(voice)]);
            envelope.hold(1);
            if listener.hears(voice) {
                listener.hear(voice, offset..offset + 1, &wave, envelope.level());
            }
        }
    }

    #[inline(always)]
    fn run_voice(
        &mut self,
        voice: usize,
        offset: usize,
        cycles: u64,
        source: Ramp,
        listener: &mut impl VoiceListener,
    ) {
        let (oscillator, envelope) = (&mut self.oscillators[voice], &mut self.envelopes[voice]);
        if !listener.hears(voice) || envelope.is_silent() {
            oscillator.skip(cycles, source);
            envelope.advance(Cycle(cycles));
            return;
        }
        let (mut done, mut level_ends) = (0, 0);
        while done < cycles {
            let (mut wave, length) = oscillator.run(cycles - done, source.after(done as u32));
            let wave_ends = done + length;
            while done < wave_ends {
                if done == level_ends {
                    level_ends += envelope.hold(cycles - done);
                }
                let end = level_ends.min(wave_ends);
                let stretch = offset + done as usize..offset + end as usize;
                listener.hear(voice, stretch, &wave, envelope.level());
                wave = wave.after((end - done) as u32);
                done = end;
            }
        }
    }
}
