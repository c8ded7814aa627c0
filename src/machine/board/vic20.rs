//! The VIC-20's board, whose chips answer at `$9000-$9FFF`: the VIC, two VIAs and the colour RAM.

use std::ops::RangeInclusive;

use super::{Backplane, Wiring};
use crate::chips::via::{self, Via};
use crate::chips::vic20_video::Vic20Video;
use crate::hardware::keys::Pressed;
use crate::machine::controls::pulled_down;
use crate::machine::memory::Memory;
use crate::time::{Clock, Cycle, Standard};

/// Bit 7 is the raster line's lowest bit.
const ROWS: u8 = 3;
const RASTER: u8 = 4;
const LIGHT_PEN: RangeInclusive<u8> = 6..=7;
const PADDLES: RangeInclusive<u8> = 8..=9;
const SOUND: RangeInclusive<u8> = 10..=14;

/// The address line that selects each VIA. The first raises NMI, and the second IRQ.
const SELECTS: [u16; 2] = [0x10, 0x20];
/// On VIA 1's port A. The KERNAL holds it low while the serial bus is idle.
const SERIAL_CLOCK: u8 = 0x01;

#[derive(Clone)]
pub struct Vic20Board {
    clock: Clock,
    vic: [u8; 16],
    vias: [Via; 2],
}

impl Vic20Board {
    pub fn new(standard: Standard) -> Self {
        Self {
            clock: Clock::vic20(standard),
            vic: [0; 16],
            vias: Default::default(),
        }
    }

    /// What the VIC makes its picture of.
    pub fn video<'a>(&self, backplane: &'a Backplane, memory: &'a Memory) -> Vic20Video<'a> {
        Vic20Video {
            registers: self.vic,
            ram: memory.ram(),
            characters: memory.characters(),
            colours: &backplane.colours,
        }
    }

    /// Brings the VIAs to a cycle, and takes their interrupt lines from it.
    fn follow_vias(&mut self, backplane: &mut Backplane, at: u64) {
        let [nmi, irq] = self.vias.each_mut().map(|via| {
            via.run_to(Cycle(at));
            via.is_interrupting()
        });
        backplane.interrupts.set(at, irq, nmi);
        let [first, second] = self.vias.each_ref().map(Via::next_event);
        backplane.next_event = first.min(second).0;
    }

    fn read_vic(&self, at: Cycle, register: u8) -> (u8, Cycle) {
        let length = u64::from(self.clock.cycles_per_line);
        let line = at.0 / length % u64::from(self.clock.lines);
        let next_line = Cycle((at.0 + 1).next_multiple_of(length));
        let written = self.vic[usize::from(register)];
        match register {
            ROWS => (written & 0x7F | (line as u8) << 7, next_line),
            RASTER => ((line / 2) as u8, next_line),
            _ if LIGHT_PEN.contains(&register) => (0, Cycle::NEVER),
            _ if PADDLES.contains(&register) => (0xFF, Cycle::NEVER),
            _ => (written, Cycle::NEVER),
        }
    }

    /// The levels of a VIA's ports B and A. There is one joystick, which answers for either port.
    fn pins(&self, index: usize, pressed: Pressed) -> [u8; 2] {
        let [b, a] = [via::ORB, via::ORA].map(|port| self.vias[index].output(port));
        let moves = pressed.joysticks[0] | pressed.joysticks[1];
        let (up_down_left, right, fire) = (moves & 7, moves >> 3 & 1, moves >> 4);
        if index == 0 {
            [b, a & !(SERIAL_CLOCK | up_down_left << 2 | fire << 5)]
        } else {
            pulled_down(pressed.keys, b & !(right << 7), a)
        }
    }
}

fn selected(address: u16) -> impl Iterator<Item = usize> {
    (0..2).filter(move |&index| address & SELECTS[index] != 0)
}

impl Wiring for Vic20Board {
    fn serve_events(&mut self, backplane: &mut Backplane, _: &mut Memory) {
        while backplane.next_event <= backplane.now {
            self.follow_vias(backplane, backplane.next_event);
        }
    }

    /// The VIC has its own half of each cycle, and never holds the processor up.
    fn wait_for_bus(&mut self, backplane: &mut Backplane, memory: &mut Memory) {
        self.serve_events(backplane, memory);
    }

    fn read(&mut self, backplane: &mut Backplane, _: &mut Memory, address: u16) -> (u8, Cycle) {
        let at = Cycle(backplane.now);
        match (address, selected(address).next()) {
            (0x9000..0x9100, _) => self.read_vic(at, address as u8 & 0x0F),
            (0x9100..0x9400, Some(index)) => {
                let (pressed, held_until) = backplane.controls.pressed(at);
                let pins = self.pins(index, pressed);
                let (value, steady_until) = self.vias[index].read(at, address as u8, pins);
                self.follow_vias(backplane, at.0);
                (value, steady_until.min(held_until))
            }
            (0x9400..0x9800, _) => (
                backplane.colours[usize::from(address & 0x3FF)],
                Cycle::NEVER,
            ),
            // Where nothing answers, the bus still holds the address's high byte.
            _ => ((address >> 8) as u8, Cycle::NEVER),
        }
    }

    fn write(&mut self, backplane: &mut Backplane, _: &mut Memory, address: u16, value: u8) {
        let (at, register) = (Cycle(backplane.now), address as u8 & 0x0F);
        match address {
            0x9000..0x9100 => {
                self.vic[usize::from(register)] = value;
                if SOUND.contains(&register) {
                    backplane.sound.write_vic(at, register, value);
                }
            }
            0x9100..0x9400 => {
                for index in selected(address) {
                    self.vias[index].write(at, register, value);
                }
                self.follow_vias(backplane, at.0);
            }
            0x9400..0x9800 => backplane.colours[usize::from(address & 0x3FF)] = value & 0x0F,
            _ => {}
        }
    }
}
