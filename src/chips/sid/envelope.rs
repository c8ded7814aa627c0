//! A voice's envelope generator, run from one event to the next.

use crate::time::Cycle;

/// Cycles between pulses of the rate counter, for each rate setting.
const PERIODS: [u16; 16] = [
    9, 32, 63, 95, 149, 220, 267, 313, 392, 977, 1954, 3126, 3907, 11720, 19532, 31251,
];

/// The rate counter has this many states and is only compared for equality. A period that
/// is set below its count is met only after a full lap: the delay bug.
const LAP: u64 = 0x7FFF;
/// Cycles from the rate counter meeting its period to the pulse that follows.
const PULSE_DELAY: u64 = 3;
/// Cycles from a change of the gate to the change of stage. The rate changes sooner.
const TURN_DELAY: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum EnvelopeStage {
    Attack,
    Decay,
    Release,
}

/// One voice's attack, decay, sustain and release, with the counters that time them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Envelope {
    attack_decay: u8,
    sustain_release: u8,
    gate: bool,
    stage: EnvelopeStage,
    level: u8,
    /// Reaching zero stops the level until the next attack.
    frozen: bool,
    rate_count: u16,
    /// The count has just restarted by meeting its period, and the pulse is yet to come.
    pulse_due: bool,
    /// Falling levels take one step in `divisor` pulses, which makes them roughly exponential.
    divisor: u8,
    pulses: u8,
    /// Cycles until a change of the gate sets the stage, or 0.
    turn_in: u8,
    /// Cycles until the level takes a step that is under way, or 0.
    step_in: u8,
}

impl Default for Envelope {
    fn default() -> Self {
        Self {
            attack_decay: 0,
            sustain_release: 0,
            gate: false,
            stage: EnvelopeStage::Release,
            level: 0,
            frozen: true,
            rate_count: 0,
            pulse_due: false,
            divisor: 1,
            pulses: 0,
            turn_in: 0,
            step_in: 0,
        }
    }
}

impl Envelope {
    pub fn set_gate(&mut self, gate: bool) {
        if gate != self.gate {
            self.gate = gate;
            self.turn_in = TURN_DELAY;
        }
    }

    pub fn set_attack_decay(&mut self, value: u8) {
        self.attack_decay = value;
    }

    pub fn set_sustain_release(&mut self, value: u8) {
        self.sustain_release = value;
    }

    pub fn level(&self) -> u8 {
        self.level
    }

    /// Whether the level will stay at zero until the gate next opens.
    pub fn is_silent(&self) -> bool {
        self.frozen && self.turn_in == 0
    }

    pub fn advance(&mut self, span: Cycle) {
        let mut left = span.0;
        while left > 0 {
            left -= self.take_even_steps(u8::MAX, left);
            if left > 0 {
                left -= self.run_to_step(left);
            }
        }
    }

    /// Runs for 1 to `limit` cycles, all at the level that it is left with. Returns how many.
    #[inline(always)]
    pub(super) fn hold(&mut self, limit: u64) -> u64 {
        match self.take_even_steps(1, limit) {
            0 => self.run_to_step(limit),
            cycles => cycles,
        }
    }

    /// Takes up to `most` whole steps within `limit` cycles, if one is about to be taken and they
    /// change nothing but the level. Returns the cycles.
    #[inline(always)]
    fn take_even_steps(&mut self, most: u8, limit: u64) -> u64 {
        let attacking = self.stage == EnvelopeStage::Attack;
        let divisor = if attacking { 1 } else { self.divisor };
        let is_in_step = self.step_in == 1
            && u64::from(self.rate_count) == PULSE_DELAY + u64::from(divisor > 1)
            && self.turn_in == 0
            && self.pulses == 0;
        if !is_in_step || self.frozen {
            return 0;
        }
        let (level, sustain) = (self.level, self.sustain_level());
        let mut steps = most.min(EVEN_STEPS[usize::from(attacking)][usize::from(level)]);
        if self.stage == EnvelopeStage::Decay && level > sustain {
            steps = steps.min(level - sustain - 1);
        }
        let interval = u64::from(self.period()) * u64::from(divisor);
        if u64::from(steps) * interval > limit {
            steps = if most == 1 {
                0
            } else {
                (limit / interval) as u8
            };
        }
        self.level = if attacking {
            level + steps
        } else {
            level - steps
        };
        u64::from(steps) * interval
    }

    /// Runs for 1 to `limit` cycles, and stops before any step but in the first. Returns how many.
    fn run_to_step(&mut self, limit: u64) -> u64 {
        self.clock();
        let mut left = limit - 1;
        while left > 0 && self.step_in != 1 {
            if self.turn_in != 0 || self.step_in != 0 {
                self.clock();
                left -= 1;
            } else {
                left -= self.count_to_pulse(left);
            }
        }
        limit - left
    }

    /// Runs to the next pulse that can move the level, or for `limit` cycles. Returns how many.
    #[inline]
    fn count_to_pulse(&mut self, limit: u64) -> u64 {
        let (period, count) = (u64::from(self.period()), u64::from(self.rate_count));
        let wait = if self.pulse_due {
            PULSE_DELAY - count
        } else if count < period {
            PULSE_DELAY + period - count
        } else {
            PULSE_DELAY + LAP + period - count
        };
        let idle_pulses = match self.stage {
            EnvelopeStage::Attack => 0,
            _ => self.divisor.saturating_sub(self.pulses + 1),
        };
        let arrival = wait + u64::from(idle_pulses) * period;
        if limit >= arrival && !self.is_resting() {
            self.rate_count = PULSE_DELAY as u16;
            self.pulses += idle_pulses;
            self.pulse();
            return arrival;
        }
        let (ahead, count) = if limit < wait {
            (wait - limit, (count + limit) % LAP)
        } else {
            let pulses = u64::from(self.pulses) + 1 + (limit - wait) / period;
            self.pulses = (pulses % u64::from(self.divisor)) as u8;
            let since = (limit - wait) % period;
            (period - since, PULSE_DELAY + since)
        };
        self.pulse_due = ahead <= PULSE_DELAY;
        self.rate_count = PULSE_DELAY.checked_sub(ahead).unwrap_or(count) as u16;
        limit
    }

    #[inline(always)]
    fn clock(&mut self) {
        if self.turn_in != 0 {
            self.turn_in -= 1;
            if self.turn_in == 0 {
                self.stage = if self.gate {
                    EnvelopeStage::Attack
                } else {
                    EnvelopeStage::Release
                };
                self.frozen &= !self.gate;
            }
        }
        if self.step_in != 0 {
            self.step_in -= 1;
            if self.step_in == 0 && !self.frozen {
                self.step();
            }
        }
        self.rate_count += 1;
        if self.rate_count == self.period() {
            (self.rate_count, self.pulse_due) = (0, true);
        } else if self.pulse_due && u64::from(self.rate_count) == PULSE_DELAY {
            self.pulse();
        } else if u64::from(self.rate_count) == LAP {
            self.rate_count = 0;
        }
    }

    #[inline]
    fn period(&self) -> u16 {
        let (attack, decay) = (self.attack_decay >> 4, self.attack_decay);
        let just_turned = self.turn_in == TURN_DELAY - 1;
        let rate = match (self.gate, self.stage) {
            // On its way into the attack, the chip selects the decay rate for one cycle.
            (true, _) if just_turned => decay,
            (true, EnvelopeStage::Decay) if self.turn_in == 0 => decay,
            (true, _) => attack,
            (false, EnvelopeStage::Attack) if just_turned => attack,
            (false, _) => self.sustain_release,
        };
        PERIODS[usize::from(rate & 0x0F)]
    }

    fn sustain_level(&self) -> u8 {
        (self.sustain_release >> 4) * 0x11
    }

    fn is_resting(&self) -> bool {
        self.is_silent()
            || (self.stage == EnvelopeStage::Decay && self.level == self.sustain_level())
    }

    #[inline]
    fn pulse(&mut self) {
        self.pulse_due = false;
        self.pulses += 1;
        let attacking = self.stage == EnvelopeStage::Attack;
        if attacking || self.pulses >= self.divisor {
            self.pulses = 0;
            if !self.is_resting() {
                self.step_in = if attacking || self.divisor == 1 { 1 } else { 2 };
            }
        }
    }

    fn step(&mut self) {
        if self.stage == EnvelopeStage::Attack {
            self.level = self.level.wrapping_add(1);
            if self.level == u8::MAX {
                self.stage = EnvelopeStage::Decay;
            }
        } else {
            self.level = self.level.wrapping_sub(1);
        }
        self.frozen = self.level == 0;
        self.divisor = divisor_at(self.level).unwrap_or(self.divisor);
    }
}

/// The divisor that is latched as a level goes by, in either direction.
const fn divisor_at(level: u8) -> Option<u8> {
    Some(match level {
        255 | 0 => 1,
        93 => 2,
        54 => 4,
        26 => 8,
        14 => 16,
        6 => 30,
        _ => return None,
    })
}

/// For a falling and a rising level, how many steps it can take before one that latches a divisor.
const EVEN_STEPS: [[u8; 256]; 2] = {
    let mut steps = [[0; 256]; 2];
    let mut low = 1;
    while low < 255 {
        let high = 255 - low;
        if divisor_at(low as u8).is_none() {
            steps[0][low + 1] = steps[0][low] + 1;
        }
        if divisor_at(high as u8).is_none() {
            steps[1][high - 1] = steps[1][high] + 1;
        }
        low += 1;
    }
    steps
};
