//! A VIC-20's sound chip, with the filter on its board.

use std::f64::consts::TAU;
use std::ops::Range;

use pulp::Simd;

use super::decimator::VoiceBus;
use super::monitor::{ChipState, SCOPE_STRIDE, Scope};
use super::synth::{SET_UP_CHANGES, SignalBuffers, take_before};
use super::{BLOCK, CHANNELS, DECIMATION, Mutes};
use crate::chips::vic20::{DigitalVic, FIRST_REGISTER, NOISE, VOICES, VOLUME};
use crate::log::Write;
use crate::time::{Clock, Cycle, Hertz};

/// What a voice spans at full volume. After the filter, that is about as much as one of a SID's.
const LOUDNESS: f32 = 0.24;
/// The level that the volume scales even with no voice sounding, in voices.
const OFFSET: f32 = 0.22;
/// 1 kΩ with 100 nF, and with 1 µF.
const LOW_PASS: Hertz = Hertz(1592.0);
const HIGH_PASS: Hertz = Hertz(159.2);

/// The digital chip, and the low-pass and high-pass that follow it.
#[derive(Clone)]
pub struct Vic20Synth {
    pub mutes: Mutes,
    digital: DigitalVic,
    bus: VoiceBus,
    low_pass: Lag,
    /// What the high-pass takes away.
    drift: Lag,
    scope: Option<Box<Scope>>,
    /// How many more changes of volume may count as setting up.
    set_up_changes: u8,
    /// The sum of the steps of volume that were to be heard. It starts at zero, so there is no pop.
    clicks: i32,
}

impl Vic20Synth {
    pub fn new(clock: Clock) -> Self {
        let mut vic = Self {
            mutes: Mutes::default(),
            digital: DigitalVic::default(),
            bus: VoiceBus::default(),
            low_pass: Lag::default(),
            drift: Lag::default(),
            scope: None,
            set_up_changes: SET_UP_CHANGES,
            clicks: 0,
        };
        vic.set_clock(clock);
        vic
    }

    pub fn set_clock(&mut self, clock: Clock) {
        self.low_pass.tune(LOW_PASS, clock);
        self.drift.tune(HIGH_PASS, clock);
    }

    pub fn set_monitoring(&mut self, on: bool) {
        self.scope = on.then(|| Box::new([[0.0; CHANNELS]; _]));
    }

    pub fn scope(&self) -> Option<&Scope> {
        self.scope.as_deref()
    }

    pub fn state(&self) -> ChipState {
        let (mut state, own) = (ChipState::default(), self.digital.registers().0);
        state.registers[FIRST_REGISTER.into()..][..own.len()].copy_from_slice(&own);
        state
    }

    pub fn prepare(&mut self, writes: &[Write], until: Cycle) {
        self.skip(writes, until);
        (self.set_up_changes, self.clicks) = (SET_UP_CHANGES, 0);
    }

    pub fn skip(&mut self, writes: &[Write], until: Cycle) {
        for write in writes {
            self.digital.run_to(write.cycle, |_, _| {});
            self.write(write);
        }
        self.digital.run_to(until, |_, _| {});
    }

    pub fn render<S: Simd>(&mut self, simd: S, mut writes: &[Write], signals: &mut SignalBuffers) {
        for steps in &mut signals.output {
            let start = self.digital.now();
            let end = start + Cycle(BLOCK as u64);
            for write in take_before(&mut writes, end) {
                self.paint(start, write.cycle);
                self.write(write);
            }
            self.paint(start, end);
            self.bus.decimate(simd, steps);
            for step in steps {
                let smooth = self.low_pass.follow(f64::from(*step));
                *step = (smooth - self.drift.follow(smooth)) as f32;
            }
            self.low_pass.settle();
            self.drift.settle();
        }
    }

    /// As on a SID, the click of a change of volume belongs to the fourth channel.
    fn write(&mut self, write: &Write) {
        let before = self.digital.registers();
        self.digital.write(write.register, write.value);
        let step = i32::from(self.digital.registers().volume()) - i32::from(before.volume());
        if before.is_audible() {
            self.set_up_changes = 0;
        }
        if self.set_up_changes > 0 {
            self.set_up_changes -= u8::from(step != 0);
        } else if !self.mutes.is_muted(NOISE) {
            self.clicks += step;
        }
    }

    /// Runs on within the block that begins at `start`.
    fn paint(&mut self, start: Cycle, until: Cycle) {
        let within =
            |span: Range<Cycle>| (span.start - start).0 as usize..(span.end - start).0 as usize;
        let now = self.digital.now();
        let (all, registers) = (within(now..until.max(now)), self.digital.registers());
        let share = |steps: f32| steps / f32::from(VOLUME);
        let volume = share(registers.volume().into());
        if self.clicks != 0 {
            let offset = LOUDNESS * OFFSET * share(self.clicks as f32);
            self.bus.slots(all.clone()).fill(offset);
        }
        for voice in 0..VOICES {
            let low = if registers.is_on(voice) { -volume } else { 0.0 };
            trace(&mut self.scope, voice, all.clone(), low);
        }
        self.digital.run_to(until, |voice, span| {
            let cycles = within(span);
            trace(&mut self.scope, voice, cycles.clone(), volume);
            if !self.mutes.is_muted(voice) {
                for slot in self.bus.slots(cycles) {
                    *slot += LOUDNESS * volume;
                }
            }
        });
    }
}

fn trace(scope: &mut Option<Box<Scope>>, voice: usize, cycles: Range<usize>, level: f32) {
    if let Some(scope) = scope {
        let points = cycles.start.div_ceil(SCOPE_STRIDE)..cycles.end.div_ceil(SCOPE_STRIDE);
        for point in &mut scope[points] {
            point[voice] = level;
        }
    }
}

/// A capacitor that charges through a resistor.
#[derive(Clone, Copy, Default)]
struct Lag {
    /// The share of the way that it goes in a step.
    pace: f64,
    level: f64,
}

impl Lag {
    fn tune(&mut self, corner: Hertz, clock: Clock) {
        self.pace = 1.0 - (-TAU * corner.0 * DECIMATION as f64 / clock.hertz().0).exp();
    }

    #[inline(always)]
    fn follow(&mut self, input: f64) -> f64 {
        self.level += (input - self.level) * self.pace;
        self.level
    }

    /// Ends a decay before it reaches the subnormal numbers, which are slow.
    fn settle(&mut self) {
        if self.level.abs() < 1e-12 {
            self.level = 0.0;
        }
    }
}
