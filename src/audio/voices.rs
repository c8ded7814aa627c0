//! Converts the voices and sums them on two buses: one for the filter, one that goes round it.

use std::ops::Range;

use super::Mutes;
use super::analogue::{Analogue, WaveConverter};
use super::decimator::Bus;
use super::monitor::{SCOPE_STRIDE, Scope};
use crate::chips::sid::register::{MODE_VOLUME, RESONANCE_ROUTING, VOICE_3_OFF, WRITABLE};
use crate::chips::sid::{Listener, PEAK, Wave};

#[derive(Clone)]
pub struct Voices {
    pub direct: Bus,
    pub filtered: Bus,
    pub mutes: Mutes,
    pub scope: Option<Box<Scope>>,
    converter: WaveConverter,
    /// The envelope converter's output for each level.
    gains: [f32; 256],
    routing: u8,
    third_is_off: bool,
}

impl Voices {
    pub fn new(analogue: &Analogue) -> Self {
        Self {
            direct: Bus::default(),
            filtered: Bus::default(),
            mutes: Mutes::default(),
            scope: None,
            converter: WaveConverter::new(analogue),
            gains: envelope_gains(analogue),
            routing: 0,
            third_is_off: false,
        }
    }

    pub fn set_analogue(&mut self, analogue: &Analogue) {
        (self.converter, self.gains) = (WaveConverter::new(analogue), envelope_gains(analogue));
    }

    pub fn route(&mut self, registers: &[u8; WRITABLE]) {
        self.routing = registers[usize::from(RESONANCE_ROUTING)];
        self.third_is_off = registers[usize::from(MODE_VOLUME)] & VOICE_3_OFF != 0;
    }

    fn is_filtered(&self, voice: usize) -> bool {
        self.routing >> voice & 1 != 0
    }

    fn is_connected(&self, voice: usize) -> bool {
        voice != 2 || !self.third_is_off || self.is_filtered(voice)
    }
}

fn envelope_gains(analogue: &Analogue) -> [f32; 256] {
    std::array::from_fn(|level| analogue.convert(level as u32, 8))
}

impl Listener for Voices {
    #[inline(always)]
    fn hears(&self, voice: usize) -> bool {
        self.is_connected(voice) && (!self.mutes.is_muted(voice) || self.scope.is_some())
    }

    #[inline(always)]
    fn hear(&mut self, voice: usize, cycles: Range<usize>, wave: &Wave, level: u8) {
        if level == 0 {
            return;
        }
        let (converter, gain) = (self.converter, self.gains[usize::from(level)]);
        if let Some(scope) = &mut self.scope {
            trace(scope, voice, cycles.clone(), wave, gain);
            if self.mutes.is_muted(voice) {
                return;
            }
        }
        let bus = if self.is_filtered(voice) {
            &mut self.filtered
        } else {
            &mut self.direct
        };
        let (slots, add) = (bus.slots(cycles), |slot: &mut f32, value: f32| {
            *slot += value
        });
        if converter.is_linear() {
            wave.paint(slots, |bits| converter.convert_linear(bits) * gain, add);
        } else {
            wave.paint(slots, |bits| converter.convert(bits) * gain, add);
        }
    }
}

#[inline(never)]
fn trace(scope: &mut Scope, voice: usize, cycles: Range<usize>, wave: &Wave, gain: f32) {
    for cycle in (cycles.start.next_multiple_of(SCOPE_STRIDE)..cycles.end).step_by(SCOPE_STRIDE) {
        let bits = wave.at((cycle - cycles.start) as u32);
        scope[cycle / SCOPE_STRIDE][voice] = (2.0 * bits as f32 / PEAK as f32 - 1.0) * gain;
    }
}
