//! The circuit board: the processor's bus, and the chips that sleep on it between events.

mod vic20;

use super::cartridge::Slot;
use super::controls::Controls;
use super::firmware::LineWatch;
use super::memory::Memory;
use super::sound::Sound;
use crate::album::SidChip;
use crate::chips::cia::{self, Cia};
use crate::chips::cpu::Bus;
use crate::chips::vic::Vic;
use crate::media::{Snapshot, VicState};
use crate::time::{Clock, Cycle, Standard};

const NEVER: u64 = u64::MAX;

/// When the interrupt lines moved, since the processor acts on how they stood a little earlier.
#[derive(Clone)]
struct Lines {
    /// IRQ was last low from the first of these cycles until just before the second.
    irq_fell: u64,
    irq_rose: u64,
    is_nmi_low: bool,
    /// The edge that the processor has yet to serve.
    nmi_fell: u64,
}

impl Lines {
    fn set(&mut self, at: u64, irq: bool, nmi: bool) {
        if irq != (self.irq_rose == NEVER) {
            if irq && at > self.irq_rose {
                self.irq_fell = at;
            }
            self.irq_rose = if irq { NEVER } else { at };
        }
        if nmi && !self.is_nmi_low {
            self.nmi_fell = self.nmi_fell.min(at);
        }
        self.is_nmi_low = nmi;
    }
}

#[derive(Clone)]
pub(super) struct Board {
    /// The cycle of the next access.
    pub now: u64,
    /// The first cycle in which a chip needs attention: the least of the times below.
    pub next_event: u64,
    vic_due: u64,
    cias_due: [u64; 2],
    /// Not 0 once anything has happened that a loop could tell from its last time round.
    pub changes: u8,
    /// Until when the registers that were read will read the same.
    pub steady_until: u64,
    /// The latest read that was held up: the cycle after it, and for how long.
    stalled: (u64, u64),
    lines: Lines,
    pub interrupts_connected: bool,
    pub memory: Memory,
    pub sound: Sound,
    pub controls: Controls,
    pub serial_lines: LineWatch,
    pub colours: Box<[u8; 0x400]>,
    vic: Vic,
    cias: [Cia; 2],
    slot: Option<Box<Slot>>,
    /// Where these are fitted, the C64's chips are never reached or run.
    vic20: Option<Box<vic20::Chips>>,
}

impl Board {
    pub fn new(standard: Standard, chips: &[SidChip]) -> Self {
        Self {
            now: 0,
            next_event: 0,
            vic_due: 0,
            cias_due: [0; 2],
            changes: 0,
            steady_until: NEVER,
            stalled: (0, 0),
            lines: Lines {
                irq_fell: 0,
                irq_rose: 0,
                is_nmi_low: false,
                nmi_fell: NEVER,
            },
            interrupts_connected: true,
            memory: Memory::new(),
            sound: Sound::new(chips),
            controls: Controls::default(),
            serial_lines: LineWatch::default(),
            colours: Box::new([0; 0x400]),
            vic: Vic::new(Clock::c64(standard)),
            cias: [Cia::new(standard), Cia::new(standard)],
            slot: None,
            vic20: None,
        }
    }

    pub fn connect(&mut self, slot: Option<Slot>) {
        self.slot = slot.map(Box::new);
        self.map_cartridge();
    }

    fn map_cartridge(&mut self) {
        let shown = self.slot.as_ref().map(|slot| (slot.selected(), slot.lines));
        self.memory.show_cartridge(shown);
    }

    /// Leaves the port, the CIAs and the VIC as they are at power-on.
    pub fn reset_chips(&mut self, standard: Standard) {
        self.serve_events();
        self.memory.write_port(Cycle(self.now), 0, 0);
        self.cias = [Cia::new(standard), Cia::new(standard)];
        self.vic.set_registers(Cycle(self.now), &[0; 0x40], 0);
        self.adopt_chips();
    }

    pub fn set_up_vic(&mut self, state: &VicState) {
        self.serve_events();
        self.vic
            .set_registers(Cycle(self.now), &state.registers, state.raster_compare);
        self.adopt_chips();
    }

    /// Takes on a snapshot's CIAs, and the interrupts that were pending.
    pub fn restore_interrupts(&mut self, snapshot: &Snapshot, standard: Standard) {
        let now = Cycle(self.now);
        self.serve_events();
        self.vic
            .set_interrupt_flags(now, snapshot.vic.interrupt_flags);
        self.cias = snapshot
            .cias
            .map(|state| Cia::restored(&state, standard, now));
        self.adopt_chips();
    }

    /// Follows chips that were changed behind the bus's back. An NMI that is low was served long ago.
    fn adopt_chips(&mut self) {
        (self.vic_due, self.cias_due) = (self.now, [self.now; 2]);
        self.sample_lines(self.now);
        self.lines.nmi_fell = NEVER;
        self.schedule();
    }

    /// Serves, in order, every event up to and including the present cycle.
    #[cold]
    fn serve_events(&mut self) {
        self.changes = 1;
        while self.next_event <= self.now {
            let at = Cycle(self.next_event);
            if self.vic_due <= at.0 {
                self.vic.run_to(at);
                self.vic_due = self.vic.next_event().0;
                if self.vic_due < self.now {
                    // Cycles stolen while the processor was halted cost it nothing.
                    self.vic_due = self.vic.next_match().0.min(self.now);
                }
            }
            for (cia, due) in self.cias.iter_mut().zip(&mut self.cias_due) {
                if *due <= at.0 {
                    // A VIC-20's CIAs are always due. Asking only here spares the C64's many video events.
                    if self.vic20.is_some() {
                        return self.serve_vias();
                    }
                    cia.run_to(at);
                    *due = cia.next_event().0;
                }
            }
            if self.memory.discharge <= at {
                self.memory.discharge_port();
            }
            self.sample_lines(at.0);
            self.schedule();
        }
    }

    fn sample_lines(&mut self, at: u64) {
        let irq = self.vic.is_interrupting() || self.cias[0].is_interrupting();
        self.lines.set(at, irq, self.cias[1].is_interrupting());
    }

    fn schedule(&mut self) {
        let [first, second] = self.cias_due;
        self.next_event = self
            .vic_due
            .min(first)
            .min(second)
            .min(self.memory.discharge.0);
    }

    /// Serves events, and waits for as long as the VIC has the bus.
    #[cold]
    #[inline(never)]
    fn wait_for_bus(&mut self) {
        let start = self.now;
        loop {
            let may_be_stolen = self.vic_due <= self.now;
            self.serve_events();
            if !may_be_stolen {
                break;
            }
            self.vic.run_to(Cycle(self.now));
            let stall = self.vic.stall().0;
            if stall == 0 {
                break;
            }
            // The VIC has nothing to do in the cycles that it has just claimed.
            self.now += stall;
            self.vic_due = self.now;
            self.schedule();
        }
        self.stalled = (self.now + 1, self.now - start);
    }

    /// With nothing driving it, the bus holds what the VIC last fetched.
    fn floating_bus(&self) -> u8 {
        let bank = usize::from(!self.cias[1].port_a() & 3);
        self.memory.ram()[bank << 14 | usize::from(self.vic.fetched_address(Cycle(self.now)))]
    }

    #[inline(never)]
    fn read_register(&mut self, address: u16) -> u8 {
        let (at, register) = (Cycle(self.now), address as u8);
        let (value, steady_until) = match address {
            ..0xD000 => self
                .read_vic20(address)
                .unwrap_or_else(|| (self.floating_bus(), at)),
            0xD000..0xD400 => (self.vic.read(at, register), self.vic.steady_until(register)),
            0xD800..0xDC00 => {
                let colour = self.colours[usize::from(address & 0x3FF)];
                (colour | self.floating_bus() & 0xF0, at)
            }
            0xDC00..0xDE00 => {
                let index = usize::from(address >> 8 & 1);
                let cia = &mut self.cias[index];
                let mut read = (cia.read(at, register), cia.steady_until(register));
                if index == 0 {
                    read = self.controls.overlay(at, cia, register, read);
                } else if register & 0x0F == cia::PORT_A {
                    self.serial_lines.read(at);
                    read.1 = at;
                }
                self.cias_due[index] = cia.next_event().0;
                self.schedule();
                read
            }
            _ => (
                self.sound
                    .read(at, address)
                    .or_else(|| self.slot.as_ref()?.read(address))
                    .unwrap_or_else(|| self.floating_bus()),
                at,
            ),
        };
        self.steady_until = self.steady_until.min(steady_until.0);
        value
    }

    #[inline(never)]
    fn write_register(&mut self, address: u16, value: u8) {
        if self.vic20.is_some() {
            return self.write_vic20(address, value);
        }
        let (at, register) = (Cycle(self.now), address as u8);
        self.changes = 1;
        match address {
            ..2 => self.memory.write_port(at, address, value),
            0xD000..0xD400 => {
                self.vic.write(at, register, value);
                self.vic_due = self.vic.next_event().0;
                self.sample_lines(self.now + 1);
            }
            0xD800..0xDC00 => self.colours[usize::from(address & 0x3FF)] = value & 0x0F,
            0xDC00..0xDE00 => {
                let index = usize::from(address >> 8 & 1);
                if address & 0x10F == 0x100 {
                    self.serial_lines.written();
                }
                self.cias[index].write(at, register, value);
                self.cias_due[index] = self.cias[index].next_event().0;
                let is_pen_low = self.cias[0].port_b() & 0x10 == 0;
                if self.vic.pull_light_pen(at + Cycle(1), is_pen_low) {
                    self.sample_lines(self.now + 1);
                }
            }
            0xD400..0xD800 => self.sound.write(at, address, value),
            0xDE00..0xE000 => {
                self.sound.write(at, address, value);
                if self
                    .slot
                    .as_mut()
                    .is_some_and(|slot| slot.write(address, value))
                {
                    self.map_cartridge();
                }
            }
            _ => {}
        }
        self.schedule();
    }
}

// A count of cycles cannot overflow, and checking it would slow every access in a debug build.
impl Bus for Board {
    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        if self.now >= self.next_event {
            self.wait_for_bus();
        }
        let value = match self.memory.read(address) {
            Some(value) => value,
            None => self.read_register(address),
        };
        self.now = self.now.wrapping_add(1);
        value
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        if self.now >= self.next_event {
            self.serve_events();
        }
        if self.memory.is_register(address) {
            self.write_register(address, value);
        } else {
            self.changes |= std::mem::replace(self.memory.ram_mut(address), value) ^ value;
        }
        self.now = self.now.wrapping_add(1);
    }

    #[inline(always)]
    fn stall(&self) -> u64 {
        if self.stalled.0 == self.now {
            self.stalled.1
        } else {
            0
        }
    }

    #[inline(always)]
    fn irq(&self, cycles_ago: u64) -> bool {
        let at = self.now.wrapping_sub(cycles_ago + 1);
        at < self.lines.irq_rose && at >= self.lines.irq_fell && self.interrupts_connected
    }

    #[inline(always)]
    fn nmi(&self, cycles_ago: u64) -> bool {
        self.lines.nmi_fell < self.now.wrapping_sub(cycles_ago) && self.interrupts_connected
    }

    fn acknowledge_nmi(&mut self) {
        self.lines.nmi_fell = NEVER;
    }
}
