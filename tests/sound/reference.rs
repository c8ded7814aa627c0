//! The digital SID, one cycle at a time and with no short cuts.

use sidetrack::internals::chips::sid::combined_waveform;
use sidetrack::internals::chips::sid::register::*;
use sidetrack::internals::hardware::SidModel;

const PERIODS: [u32; 16] = [
    9, 32, 63, 95, 149, 220, 267, 313, 392, 977, 1954, 3126, 3907, 11720, 19532, 31251,
];
/// Each line of the noise output, and the bit of the shift register that drives it.
const NOISE_LINES: [(u32, u32); 8] = [
    (11, 20),
    (10, 18),
    (9, 14),
    (8, 11),
    (7, 9),
    (6, 5),
    (5, 2),
    (4, 0),
];

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    Attack,
    Decay,
    #[default]
    Release,
}

/// Counts a timer down, and says whether it has just run out.
fn expires(timer: &mut u32) -> bool {
    let expires = *timer == 1;
    *timer = timer.saturating_sub(1);
    expires
}

#[derive(Clone, Copy, Default)]
pub struct Voice {
    pub output: u32,
    pub level: u8,
    registers: [u8; 7],
    phase: u32,
    pulse_high: bool,
    noise: u32,
    shift_timer: u32,
    fill_timer: u32,
    fade_timer: u32,
    stage: Stage,
    moving: bool,
    rate_count: u32,
    divisor: u32,
    pulses: u32,
    gate_timer: u32,
    pulse_timer: u32,
    step_timer: u32,
}

impl Voice {
    fn has(&self, bits: u8) -> bool {
        self.registers[4] & bits != 0
    }

    fn word(&self, low: usize) -> u32 {
        u32::from(self.registers[low]) | u32::from(self.registers[low + 1]) << 8
    }

    fn shift_noise(&mut self, top: u32) {
        self.noise = (self.noise << 1 | (top ^ self.noise >> 17) & 1) & 0x7F_FFFF;
    }

    fn write_back(&mut self, lines: u32) {
        for (line, bit) in NOISE_LINES {
            if lines >> line & 1 == 0 {
                self.noise &= !(1 << bit);
            }
        }
    }

    fn noise_lines(&self) -> u32 {
        let line = |(line, bit): &(u32, u32)| (self.noise >> bit & 1) << line;
        NOISE_LINES.iter().map(line).sum()
    }

    fn noise_with_pulse(&self, model: SidModel) -> u32 {
        match (model, self.noise_lines()) {
            (_, 0xFF0) => 0xFC0,
            (SidModel::Mos6581, _) => 0,
            (SidModel::Mos8580, lines) => lines & (lines * 2) & 0xFC0,
        }
    }

    fn pull_top_bit(&mut self, model: SidModel) {
        if model == SidModel::Mos6581 && self.has(SAWTOOTH) && self.has(TRIANGLE | PULSE | NOISE) {
            self.phase &= 0x7F_FFFF;
        }
    }

    fn set_control(&mut self, value: u8, model: SidModel) {
        let (hold, fill) = [(60_000, 0x1_0000), (900_000, 0x95_0000)][model as usize];
        let changed = self.registers[4] ^ value;
        let waveforms = (self.registers[4] >> 4, value >> 4);
        if self.has(WAVEFORM) {
            self.fade_timer = hold;
        }
        self.registers[4] = value;
        if changed & GATE != 0 {
            self.gate_timer = 4;
        }
        if changed & value & TEST != 0 {
            (
                self.phase,
                self.pulse_high,
                self.shift_timer,
                self.fill_timer,
            ) = (0, true, 0, fill);
            if self.has(NOISE) && self.has(TRIANGLE | SAWTOOTH) {
                self.write_back(0);
            } else if self.has(NOISE) && self.has(PULSE) {
                self.write_back([self.noise_with_pulse(model), 0xFC0][model as usize]);
            }
        } else if changed & TEST != 0 {
            self.write_back(match (model, waveforms) {
                (_, (..=8, _) | (_, ..=8)) => 0xFFF,
                (SidModel::Mos6581, (from, to)) if from & to & 3 != 0 => 0,
                (SidModel::Mos6581, (0xD.., 0xC..)) => 0xF80,
                (SidModel::Mos6581, _) | (_, (_, 0xC)) => 0xFFF,
                (SidModel::Mos8580, (0xC, 0xA)) => 0xFFF,
                (SidModel::Mos8580, (0xC, ..0xF)) => 0xFC0,
                (SidModel::Mos8580, _) => 0,
            });
            self.shift_noise(1);
        }
        self.pull_top_bit(model);
    }

    /// Returns whether the top bit rose.
    fn clock_phase(&mut self, model: SidModel) -> bool {
        if self.has(TEST) {
            if expires(&mut self.fill_timer) {
                self.noise = 0x7F_FFFF;
            }
            return false;
        }
        if expires(&mut self.shift_timer) {
            self.shift_noise(self.noise >> 22);
        }
        let before = self.phase;
        self.phase = (before + self.word(0)) & 0xFF_FFFF;
        let risen = !before & self.phase;
        if risen & 1 << 19 != 0 {
            self.shift_timer = 2;
        }
        self.pull_top_bit(model);
        risen & 1 << 23 != 0
    }

    fn clock_output(&mut self, source_phase: u32, model: SidModel) {
        let turned = self.has(RING) && !self.has(SAWTOOTH) && source_phase >> 23 == 0;
        let top = self.phase >> 12 ^ if turned { 0x800 } else { 0 };
        let mut lines = match self.registers[4] & (TRIANGLE | SAWTOOTH | PULSE) {
            0 | PULSE => 0xFFF,
            TRIANGLE if top < 0x800 => top * 2,
            TRIANGLE => (0xFFF - top) * 2,
            SAWTOOTH => top,
            mix => combined_waveform(model, mix)[top as usize].into(),
        };
        if self.has(PULSE) && !self.pulse_high {
            lines = 0;
        }
        if self.registers[4] >> 4 == 0xC && self.pulse_high {
            lines = self.noise_with_pulse(model);
            match model {
                _ if self.has(TEST) => {}
                SidModel::Mos6581 if self.shift_timer == 1 => self.write_back(lines),
                SidModel::Mos6581 => {}
                SidModel::Mos8580 => self.write_back(0xFC0),
            }
        } else if self.has(NOISE) {
            lines &= self.noise_lines();
            if !self.has(TEST) {
                self.write_back(lines);
            }
        }
        if self.has(WAVEFORM) {
            self.output = lines;
        } else if expires(&mut self.fade_timer) {
            self.output /= 2;
            self.fade_timer = [1_500, 40_000][model as usize];
        }
        self.pulse_high = self.has(TEST) || self.phase >> 12 >= self.word(2) & 0xFFF;
    }

    fn clock_envelope(&mut self) {
        if expires(&mut self.gate_timer) {
            self.stage = if self.has(GATE) {
                Stage::Attack
            } else {
                Stage::Release
            };
            self.moving |= self.has(GATE);
        }
        if expires(&mut self.step_timer) && self.moving {
            self.step_level();
        }
        let [.., attack_decay, sustain_release] = self.registers;
        let rate = match (self.has(GATE), self.gate_timer, self.stage) {
            (true, 3, _) | (true, 0, Stage::Decay) => attack_decay & 15,
            (true, ..) | (false, 3, Stage::Attack) => attack_decay >> 4,
            (false, ..) => sustain_release & 15,
        };
        let pulse = expires(&mut self.pulse_timer);
        self.rate_count += 1;
        if self.rate_count == PERIODS[usize::from(rate)] {
            (self.rate_count, self.pulse_timer) = (0, 3);
        }
        self.rate_count %= 0x7FFF;
        if !pulse {
            return;
        }
        self.pulses += 1;
        if self.stage == Stage::Attack || self.pulses >= self.divisor {
            self.pulses = 0;
            let sustained = self.stage == Stage::Decay && self.level == (sustain_release >> 4) * 17;
            if !sustained {
                self.step_timer = 1 + u32::from(self.stage != Stage::Attack && self.divisor > 1);
            }
        }
    }

    fn step_level(&mut self) {
        self.level = self
            .level
            .wrapping_add_signed(if self.stage == Stage::Attack { 1 } else { -1 });
        if self.stage == Stage::Attack && self.level == 255 {
            self.stage = Stage::Decay;
        }
        self.moving = self.level != 0;
        for (level, divisor) in [
            (255, 1),
            (93, 2),
            (54, 4),
            (26, 8),
            (14, 16),
            (6, 30),
            (0, 1),
        ] {
            if self.level == level {
                self.divisor = divisor;
            }
        }
    }
}

pub struct Reference {
    model: SidModel,
    pub voices: [Voice; 3],
}

impl Reference {
    pub fn new(model: SidModel) -> Self {
        let voice = Voice {
            phase: 0x55_5555,
            pulse_high: true,
            noise: 0x7F_FFFE,
            divisor: 1,
            ..Voice::default()
        };
        Self {
            model,
            voices: [voice; 3],
        }
    }

    pub fn write(&mut self, register: u8, value: u8) {
        let voice = &mut self.voices[usize::from(register / 7)];
        match register % 7 {
            CONTROL => voice.set_control(value, self.model),
            offset => voice.registers[usize::from(offset)] = value,
        }
    }

    pub fn clock(&mut self) {
        const SOURCE: [usize; 3] = [2, 0, 1];
        let rose = self
            .voices
            .each_mut()
            .map(|voice| voice.clock_phase(self.model));
        let struck = [0, 1, 2].map(|voice| self.voices[voice].has(SYNC) && rose[SOURCE[voice]]);
        for (index, voice) in self.voices.iter_mut().enumerate() {
            if struck[index] && !struck[SOURCE[index]] {
                voice.phase = 0;
            }
        }
        let phases = self.voices.map(|voice| voice.phase);
        for (voice, source) in self.voices.iter_mut().zip(SOURCE) {
            voice.clock_output(phases[source], self.model);
            voice.clock_envelope();
        }
    }
}
