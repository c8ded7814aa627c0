//! The filter and the volume stage, which follow their registers once in eight cycles.

use std::collections::VecDeque;

use super::analogue::Analogue;
use super::filter::{Filter, Setting};
use super::{DECIMATION, STEPS, decimator};
use crate::chips::sid::register::{
    CUTOFF_HIGH, CUTOFF_LOW, MODE_VOLUME, RESONANCE_ROUTING, VOLUME, WRITABLE,
};
use crate::time::Clock;

/// The volume register's effect: the output is the voices times `gain`, plus `offset`.
#[derive(Clone, Copy, Default)]
struct Level {
    gain: f32,
    offset: f32,
}

#[derive(Clone, Copy)]
struct Change {
    /// Cycles from the start of the block, delayed as the voices are by their decimator.
    at: usize,
    setting: Setting,
    level: Level,
}

#[derive(Clone)]
pub struct Mixer {
    analogue: Analogue,
    steps_per_second: f32,
    filter: Filter,
    setting: Setting,
    level: Level,
    changes: VecDeque<Change>,
    /// The volume after all the changes.
    volume: u8,
    /// The sum of the steps in the chip's own offset that were to be heard. It starts at zero
    /// whatever the volume is, so there is no pop, and leaving a step out makes no click.
    offset: f64,
}

impl Mixer {
    pub fn new(analogue: Analogue, clock: Clock) -> Self {
        let mut mixer = Self {
            analogue,
            steps_per_second: 0.0,
            filter: Filter::default(),
            setting: Setting::default(),
            level: Level::default(),
            changes: VecDeque::new(),
            volume: 0,
            offset: 0.0,
        };
        mixer.set_clock(clock);
        mixer
    }

    pub fn set_clock(&mut self, clock: Clock) {
        self.steps_per_second = clock.hertz().0 as f32 / DECIMATION as f32;
        self.set_analogue(self.analogue);
    }

    pub fn set_analogue(&mut self, analogue: Analogue) {
        self.analogue = analogue;
        self.level.gain =
            analogue.volume(self.volume) * analogue.mixer_gain(self.setting.mixer_inputs());
        self.filter
            .set(self.setting, &analogue, self.steps_per_second);
    }

    pub fn volume(&self) -> u8 {
        self.volume
    }

    /// Follows the registers from a cycle of this block on. `clicks` says whether a change of
    /// volume is heard by itself, as a sample is.
    pub fn change(&mut self, cycle: usize, registers: &[u8; WRITABLE], clicks: bool) {
        let register = |number: u8| registers[usize::from(number)];
        let setting = Setting {
            cutoff: u16::from(register(CUTOFF_HIGH)) << 3 | u16::from(register(CUTOFF_LOW) & 7),
            resonance: register(RESONANCE_ROUTING) >> 4,
            routing: register(RESONANCE_ROUTING) & 0x0F,
            mode: register(MODE_VOLUME) & !VOLUME,
        };
        let before = self.analogue.volume(self.volume);
        self.volume = register(MODE_VOLUME) & VOLUME;
        let gain = self.analogue.volume(self.volume);
        if clicks {
            let step = f64::from(gain) - f64::from(before);
            self.offset += step * f64::from(self.analogue.mixer_offset);
        }
        self.changes.push_back(Change {
            at: cycle + decimator::DELAY + DECIMATION / 2,
            setting,
            level: Level {
                gain: gain * self.analogue.mixer_gain(setting.mixer_inputs()),
                offset: self.offset as f32,
            },
        });
    }

    /// Takes on the changes at once, with no output.
    pub fn skip(&mut self) {
        if let Some(last) = self.changes.pop_back() {
            self.changes.clear();
            self.apply(last);
        }
    }

    fn apply(&mut self, change: Change) {
        self.level = change.level;
        if change.setting != self.setting {
            self.setting = change.setting;
            self.filter
                .set(self.setting, &self.analogue, self.steps_per_second);
        }
    }

    /// Turns a block of the direct bus into the chip's output. `filtered` is `None` if silent.
    #[inline(always)]
    pub fn run(&mut self, steps: &mut [f32; STEPS], filtered: Option<&[f32; STEPS]>) {
        let at_rest = self.filter.settle() && filtered.is_none();
        let filtered = filtered.unwrap_or(&[0.0; STEPS]);
        // What a step's offset gains from changes that come part of the way through it.
        let (mut done, mut partial) = (0, 0.0);
        while done < STEPS {
            let end = self
                .changes
                .front()
                .map_or(STEPS, |next| STEPS.min(next.at / DECIMATION));
            if end > done {
                let (out, Level { gain, offset }) = (&mut steps[done..end], self.level);
                if !at_rest {
                    self.filter.run(&filtered[done..end], out);
                }
                out.iter_mut()
                    .for_each(|step| *step = *step * gain + offset);
                out[0] += partial;
                (done, partial) = (end, 0.0);
            } else if let Some(change) = self.changes.pop_front() {
                let late = (change.at % DECIMATION) as f32 / DECIMATION as f32;
                partial += (self.level.offset - change.level.offset) * late;
                self.apply(change);
            }
        }
        self.changes
            .iter_mut()
            .for_each(|change| change.at -= STEPS * DECIMATION);
    }
}
