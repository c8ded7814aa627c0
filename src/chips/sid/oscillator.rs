//! A voice's phase accumulator and waveform selector, run from one event to the next.

use super::Leakage;
use super::combined;
use super::noise::{Noise, NoiseRun};
use super::register::{NOISE, PULSE, RING, SAWTOOTH, SYNC, TEST, TRIANGLE, WAVEFORM};
use super::wave::{PEAK, Ramp, TOP_BIT, Wave, WaveShape};
use crate::hardware::SidModel;

const PHASE_BITS: u32 = 0xFF_FFFF;
/// A rise of this bit of the phase shifts the noise register, two cycles later.
const NOISE_CLOCK: u32 = 0x08_0000;
const NEVER: u64 = u64::MAX;

/// One voice's phase, noise register and selected waveform.
#[derive(Clone, Debug)]
pub struct Oscillator {
    pub model: SidModel,
    pub frequency: u16,
    pub pulse_width: u16,
    control: u8,
    phase: u32,
    /// The pulse comparator's verdict, which reaches the output a cycle late.
    pulse_high: bool,
    noise: Noise,
    /// Cycles until a shift that is under way, or 0.
    shift_in: u64,
    /// Cycles until the test bit has let the noise register fill with ones, or 0.
    fill_in: u64,
    /// With no waveform selected, cycles until the floating output next halves.
    fade_in: u64,
    output: u32,
}

impl Oscillator {
    pub fn new(model: SidModel) -> Self {
        Self {
            model,
            frequency: 0,
            pulse_width: 0,
            control: 0,
            // The accumulator powers up with alternate bits set, and reset leaves it alone.
            phase: 0x55_5555,
            pulse_high: true,
            noise: Noise::AFTER_RESET,
            shift_in: 0,
            fill_in: 0,
            fade_in: 0,
            output: 0,
        }
    }

    pub fn set_control(&mut self, control: u8) {
        let leakage = Leakage::of(self.model);
        if self.has(WAVEFORM) && control & WAVEFORM == 0 {
            self.fade_in = leakage.output_hold;
        }
        match (self.has(TEST), control & TEST != 0) {
            (false, true) => {
                self.noise.start_test(self.model, control);
                (self.phase, self.pulse_high) = (0, true);
                (self.shift_in, self.fill_in) = (0, leakage.noise_fill);
            }
            (true, false) => {
                self.noise.finish_test(self.model, self.control, control);
                self.fill_in = 0;
            }
            _ => {}
        }
        self.control = control;
        self.phase &= self.ramp().mask;
    }

    #[inline(always)]
    fn has(&self, bits: u8) -> bool {
        self.control & bits != 0
    }

    #[inline(always)]
    fn is_rung(&self) -> bool {
        self.has(RING) && !self.has(SAWTOOTH)
    }

    pub fn is_synced(&self) -> bool {
        self.has(SYNC)
    }

    #[inline(always)]
    pub fn ramp(&self) -> Ramp {
        // The 6581 has no buffer between its top bit and the sawtooth, so a waveform that is
        // combined with it pulls that bit of the phase low.
        let pulled = self.model == SidModel::Mos6581
            && self.has(SAWTOOTH)
            && self.has(TRIANGLE | PULSE | NOISE);
        Ramp {
            phase: self.phase,
            step: if self.has(TEST) {
                0
            } else {
                self.frequency.into()
            },
            mask: PHASE_BITS >> u32::from(pulled),
        }
    }

    /// Cycles up to and including the one in which the phase's top bit next rises.
    pub fn until_top_rises(&self) -> u64 {
        self.until_rise(TOP_BIT)
    }

    #[inline(always)]
    fn until_rise(&self, bit: u32) -> u64 {
        let distance = (bit - 1).wrapping_sub(self.phase) & (2 * bit - 1);
        distance
            .checked_div(self.ramp().step)
            .map_or(NEVER, |cycles| u64::from(cycles) + 1)
    }

    /// What OSC3 shows. The 8580 latches its triangle and sawtooth a cycle late.
    pub fn read(&self, source: Ramp) -> u8 {
        let late = self.model == SidModel::Mos8580 && self.has(TRIANGLE | SAWTOOTH);
        let output = if late && !self.has(NOISE) {
            self.periodic(source).at(u32::MAX)
        } else {
            self.output
        };
        (output >> 4) as u8
    }

    /// Roughly the mean of the waveform. Combined ones are mostly low.
    pub fn mean_output(&self) -> u32 {
        match self.control & WAVEFORM {
            _ if self.ramp().step == 0 => self.output,
            0 => self.output,
            PULSE => PEAK - u32::from(self.pulse_width),
            TRIANGLE | SAWTOOTH | NOISE => PEAK / 2,
            _ => PEAK / 8,
        }
    }

    /// Runs for 1 to `limit` cycles, and returns their output and how many they were.
    /// `source` is the phase of the voice that ring-modulates this one.
    #[inline(always)]
    pub fn run(&mut self, limit: u64, source: Ramp) -> (Wave, u64) {
        let is_periodic = self.has(WAVEFORM) && !self.has(NOISE);
        if is_periodic && self.pulse_high == self.compare() {
            let wave = self.periodic(source).after(1);
            self.advance(limit);
            self.pulse_high = self.compare();
            self.output = wave.at((limit - 1) as u32);
            return (wave, limit);
        }
        if self.control & (WAVEFORM | TEST) == NOISE && self.shift_in == 0 {
            return self.run_noise(limit);
        }
        self.advance(1);
        let wave = self.latch(source.after(1));
        let more = (self.until_change() - 1).min(limit - 1);
        self.advance(more);
        self.pulse_high = self.compare();
        (wave, 1 + more)
    }

    /// Runs plain noise through as many shifts as one wave can hold. None may be under way.
    #[inline(always)]
    fn run_noise(&mut self, limit: u64) -> (Wave, u64) {
        let (start, step) = (self.since_noise_clock(), u32::from(self.frequency));
        let room = (NoiseRun::SHIFTS + 1) * 2 * NOISE_CLOCK - 1 - start;
        let cycles = limit.min(room.checked_div(step).map_or(NEVER, u64::from));
        let wave = Wave {
            shape: WaveShape::Noise(self.noise.run()),
            ramp: Ramp {
                phase: start.wrapping_sub(step),
                step,
                mask: u32::MAX,
            },
            ..Wave::constant(0)
        };
        self.advance(cycles);
        self.pulse_high = self.compare();
        self.output = self.noise.output();
        (wave, cycles)
    }

    /// How far the phase has gone since the bit that shifts the noise last rose.
    #[inline(always)]
    fn since_noise_clock(&self) -> u32 {
        (self.phase + NOISE_CLOCK) % (2 * NOISE_CLOCK)
    }

    /// Runs for `cycles` with nobody listening.
    pub fn skip(&mut self, cycles: u64, source: Ramp) {
        let mut done = 0;
        if self.control & WAVEFORM == NOISE {
            done = cycles - 1;
            self.advance(done);
        }
        while done < cycles {
            done += self.run(cycles - done, source.after(done as u32)).1;
        }
    }

    /// The first half of a cycle in which sync may restart the phase.
    pub fn step_phase(&mut self, restart: bool) {
        self.advance(1);
        if restart {
            self.phase = 0;
        }
    }

    /// The second half of a single cycle: works out the output.
    #[inline(always)]
    pub fn latch(&mut self, source: Ramp) -> Wave {
        match self.control & WAVEFORM {
            0 => {}
            NOISE => self.output = self.noise.output(),
            _ => self.latch_periodic(source),
        }
        self.pulse_high = self.compare();
        Wave::constant(self.output)
    }

    fn latch_periodic(&mut self, source: Ramp) {
        let low = self.has(PULSE) && !self.pulse_high;
        if self.control & WAVEFORM == NOISE | PULSE && !low {
            self.output = self.noise.output_with_pulse(self.model);
            if !self.has(TEST) {
                self.noise.meet_pulse(self.model, self.shift_in == 1);
            }
            return;
        }
        let ungated = Wave {
            threshold: 0,
            ..self.periodic(source)
        };
        self.output = if low { 0 } else { ungated.at(0) };
        if self.has(NOISE) {
            self.output &= self.noise.output();
            if !self.has(TEST) {
                self.noise.write_back(self.output);
            }
        }
    }

    #[inline(always)]
    fn threshold(&self) -> u32 {
        if self.has(TEST) {
            0
        } else {
            u32::from(self.pulse_width) << 12
        }
    }

    #[inline(always)]
    fn compare(&self) -> bool {
        self.phase >= self.threshold()
    }

    /// The selected waveforms other than noise, starting with the present cycle.
    #[inline(always)]
    fn periodic(&self, source: Ramp) -> Wave {
        let shape = match self.control & (TRIANGLE | SAWTOOTH | PULSE) {
            TRIANGLE => WaveShape::Triangle,
            SAWTOOTH => WaveShape::Sawtooth,
            PULSE => WaveShape::Pulse,
            _ => WaveShape::Combined(combined::table(self.model, self.control)),
        };
        // Ring modulation turns the triangle over while the source's top bit is clear.
        let ring = if self.is_rung() {
            Ramp {
                phase: source.phase ^ TOP_BIT,
                ..source
            }
        } else {
            Ramp::STILL
        };
        // A source whose top bit is pulled low never sets it.
        let ring = if ring.mask == PHASE_BITS >> 1 {
            Ramp {
                phase: TOP_BIT,
                step: 0,
                mask: TOP_BIT,
            }
        } else {
            ring
        };
        let threshold = if self.has(PULSE) { self.threshold() } else { 0 };
        Wave {
            shape,
            ramp: self.ramp(),
            ring,
            threshold,
        }
    }

    /// Cycles up to and including the first that may have another output than the latched one.
    #[inline(always)]
    fn until_change(&self) -> u64 {
        let or_never = |cycles| if cycles == 0 { NEVER } else { cycles };
        let waveform = self.control & WAVEFORM;
        let is_held = self.has(TEST) && !self.is_rung();
        if waveform == 0 {
            if self.output == 0 {
                NEVER
            } else {
                self.fade_in
            }
        } else if !self.has(NOISE) || waveform != NOISE && self.noise.output() != 0 && !is_held {
            1
        } else if self.has(TEST) {
            or_never(self.fill_in)
        } else if self.shift_in != 0 {
            self.shift_in
        } else {
            self.until_rise(NOISE_CLOCK).saturating_add(2)
        }
    }

    /// Moves the phase and the timers on. Must not pass a fade of the floating output.
    #[inline(always)]
    fn advance(&mut self, cycles: u64) {
        if !self.has(WAVEFORM) && self.output != 0 {
            self.fade_in -= cycles;
            if self.fade_in == 0 {
                self.output >>= 1;
                self.fade_in = Leakage::of(self.model).output_halving;
            }
        }
        if self.has(TEST) {
            if (1..=cycles).contains(&self.fill_in) {
                self.noise = Noise::FULL;
            }
            self.fill_in = self.fill_in.saturating_sub(cycles);
            return;
        }
        let ramp = self.ramp();
        let start = u64::from(self.since_noise_clock());
        let rises = |ago: u64| {
            (start + cycles.saturating_sub(ago) * u64::from(ramp.step)) / u64::from(2 * NOISE_CLOCK)
        };
        self.noise
            .shift(rises(2) + u64::from((1..=cycles).contains(&self.shift_in)));
        self.shift_in = if rises(0) > rises(1) {
            2
        } else if rises(1) > rises(2) {
            1
        } else {
            self.shift_in.saturating_sub(cycles)
        };
        self.phase = ramp.at(cycles as u32);
    }
}
