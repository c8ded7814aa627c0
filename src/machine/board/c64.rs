//! The C64's board: the VIC-II, two CIAs, the SIDs and the expansion port.

mod restore;
mod serial_bus;

use super::{Backplane, NEVER, Wiring};
use crate::chips::cia::{self, Cia};
use crate::chips::vic2::{Lull, Vic2};
use crate::chips::video_memory::VideoMemory;
use crate::hardware::map::{CIA_1, CIA_2, COLOUR_RAM, IO_1, KERNAL, SID, VIC};
use crate::machine::cartridge::Slot;
use crate::machine::memory::Memory;
use crate::picture::{Picture, TextScreen};
use crate::time::{Clock, Cycle, Standard};
use serial_bus::LineWatch;

/// A device that acts by itself at times which it can foretell, and sleeps in between.
#[derive(Clone, Copy)]
enum Device {
    Vic,
    Datasette,
    Cia1,
    Cia2,
    /// The floating pins of the processor's port.
    Port,
    Drive,
}

/// In the order in which they are served within a cycle.
const DEVICES: [Device; 6] = [
    Device::Vic,
    Device::Datasette,
    Device::Cia1,
    Device::Cia2,
    Device::Port,
    Device::Drive,
];
const CIAS: [Device; 2] = [Device::Cia1, Device::Cia2];

/// On CIA 1's port B.
const LIGHT_PEN: u8 = 0x10;

#[derive(Clone)]
pub struct C64Board {
    standard: Standard,
    clock: Clock,
    /// When each device next needs attention.
    due: [u64; DEVICES.len()],
    vic: Vic2,
    cias: [Cia; 2],
    slot: Option<Box<Slot>>,
    pub serial_lines: LineWatch,
}

fn cias_at_power_on(standard: Standard, clock: Clock) -> [Cia; 2] {
    [(); 2].map(|()| Cia::new(standard).clocked_by(clock))
}

impl C64Board {
    pub fn new(standard: Standard, clock: Clock) -> Self {
        Self {
            standard,
            clock,
            due: [0; DEVICES.len()],
            vic: Vic2::new(clock),
            cias: cias_at_power_on(standard, clock),
            slot: None,
            serial_lines: LineWatch::default(),
        }
    }

    /// Runs a device if it is due, and says when it next is.
    #[inline(always)]
    fn serve_if_due(
        &mut self,
        device: Device,
        at: Cycle,
        backplane: &mut Backplane,
        memory: &mut Memory,
    ) -> u64 {
        if self.due[device as usize] <= at.0 {
            self.due[device as usize] = self.run_device(device, at, backplane, memory).0;
        }
        self.due[device as usize]
    }

    /// Brings a device to a cycle at which it is due, and says when it next is.
    #[inline(always)]
    fn run_device(
        &mut self,
        device: Device,
        at: Cycle,
        backplane: &mut Backplane,
        memory: &mut Memory,
    ) -> Cycle {
        match device {
            Device::Vic => {
                self.vic.run_to(at, &self.video_memory(backplane, memory));
                match self.vic.next_event() {
                    // Cycles stolen while the processor was halted cost it nothing.
                    due if due.0 < backplane.now => self.vic.next_match().min(Cycle(backplane.now)),
                    due => due,
                }
            }
            Device::Datasette => self.run_datasette(at, backplane, memory),
            Device::Cia1 | Device::Cia2 => {
                let cia = &mut self.cias[device as usize - Device::Cia1 as usize];
                cia.run_to(at);
                cia.next_event()
            }
            Device::Drive => self.look_at_drive(at, backplane, memory),
            Device::Port => {
                if memory.next_discharge() <= at {
                    memory.discharge_port();
                }
                memory.next_discharge()
            }
        }
    }

    /// Each edge goes to CIA 1's FLAG. The tape is being loaded while the program reads them all.
    #[inline(never)]
    fn run_datasette(
        &mut self,
        at: Cycle,
        backplane: &mut Backplane,
        memory: &mut Memory,
    ) -> Cycle {
        let Some(datasette) = &mut backplane.datasette else {
            return Cycle::NEVER;
        };
        let (moved, has_edge) = datasette.run_to(at);
        let is_heard = !self.cias[0].has_unread_flag();
        backplane.loading_time += u64::from(is_heard) * moved.0;
        if has_edge {
            datasette.is_heard = is_heard;
            self.cias[0].pull_flag(at);
            self.due[Device::Cia1 as usize] = at.0 + 1;
            memory.set_tape_sense(datasette.is_playing());
        }
        datasette.next_event()
    }

    /// Passes the port's motor line to the datasette, and its PLAY key to the port.
    pub fn follow_datasette(&mut self, backplane: &mut Backplane, memory: &mut Memory) {
        if let Some(datasette) = &mut backplane.datasette {
            datasette.set_motor(Cycle(backplane.now), memory.runs_tape_motor());
            memory.set_tape_sense(datasette.is_playing());
            let due = datasette.next_event();
            self.schedule(backplane, Device::Datasette, due);
        }
    }

    /// Sets when a device next needs attention.
    #[inline(always)]
    fn schedule(&mut self, backplane: &mut Backplane, device: Device, due: Cycle) {
        let before = std::mem::replace(&mut self.due[device as usize], due.0);
        if due.0 <= backplane.next_event {
            backplane.next_event = due.0;
        } else if before <= backplane.next_event {
            backplane.next_event = self.due.into_iter().fold(NEVER, u64::min);
        }
    }

    /// The time up to `until` in which nothing but bad lines happens, if it has one.
    #[inline(never)]
    pub fn only_bad_lines(&self, now: Cycle, until: Cycle) -> Option<Lull> {
        let [vic, others @ ..] = self.due;
        let end = others.into_iter().fold(until.0, u64::min);
        let is_next = (now.0..end).contains(&vic);
        is_next.then(|| self.vic.lull(Cycle(vic), Cycle(end)))?
    }

    fn sample_interrupts(&self, backplane: &mut Backplane, at: u64) {
        let irq = self.vic.is_interrupting() || self.cias[0].is_interrupting();
        backplane
            .interrupts
            .set(at, irq, self.cias[1].is_interrupting());
    }

    /// Plugs a cartridge in, or with none pulls it out.
    pub fn connect(&mut self, memory: &mut Memory, slot: Option<Slot>) {
        self.slot = slot.map(Box::new);
        self.map_cartridge(memory);
    }

    pub fn ignore_collisions(&mut self) {
        self.vic.has_collisions = false;
    }

    pub fn watches_collisions(&self) -> bool {
        self.vic.watches_collisions()
    }

    pub fn has_cartridge(&self) -> bool {
        self.slot.is_some()
    }

    fn map_cartridge(&self, memory: &mut Memory) {
        let slot = self.slot.as_deref();
        memory.show_cartridge(
            slot.map(|slot| (slot.selected(), slot.lines)),
            slot.and_then(Slot::switching_block),
        );
    }

    /// Passes an access on to the cartridge, if there is one, and follows its banks.
    fn access_slot<T>(
        &mut self,
        backplane: &mut Backplane,
        memory: &mut Memory,
        access: impl FnOnce(&mut Slot) -> T,
    ) -> Option<T> {
        let slot = self.slot.as_mut()?;
        let before = slot.mapping();
        let result = access(slot);
        if slot.mapping() != before {
            backplane.changes = 1;
            self.map_cartridge(memory);
        }
        Some(result)
    }

    fn video_bank(&self) -> u8 {
        !self.cias[1].port_a() & 3
    }

    /// What the VIC sees, in the bank that CIA 2 selects.
    pub fn video_memory<'a>(
        &self,
        backplane: &'a Backplane,
        memory: &'a Memory,
    ) -> VideoMemory<'a> {
        memory.video_bank(self.video_bank(), &backplane.colours)
    }

    /// With nothing driving it, the bus holds what the VIC last fetched.
    fn floating_bus(&self, memory: &Memory, at: Cycle) -> u8 {
        memory.ram()
            [usize::from(self.video_bank()) << 14 | usize::from(self.vic.fetched_address(at))]
    }

    /// Has the VIC begin a picture of the next frame, and gives the cycle by which it is whole.
    pub fn begin_picture(&mut self, backplane: &mut Backplane, memory: &mut Memory) -> Cycle {
        self.serve_events(backplane, memory);
        let video = self.video_memory(backplane, memory);
        let end = self.vic.begin_picture(Cycle(backplane.now), &video);
        self.schedule(backplane, Device::Vic, Cycle(backplane.now));
        end
    }

    pub fn take_picture(&mut self, backplane: &Backplane, memory: &Memory) -> Option<Picture> {
        let video = self.video_memory(backplane, memory);
        self.vic.take_picture(Cycle(backplane.now), &video)
    }

    pub fn text_screen(&self, backplane: &Backplane, memory: &Memory) -> Option<TextScreen> {
        self.vic.text_screen(&self.video_memory(backplane, memory))
    }

    /// Takes the VIC's next event and its interrupt line from it, after an access.
    fn follow_vic(&mut self, backplane: &mut Backplane) {
        self.schedule(backplane, Device::Vic, self.vic.next_event());
        self.sample_interrupts(backplane, backplane.now + 1);
    }

    fn read_vic(
        &mut self,
        backplane: &mut Backplane,
        memory: &Memory,
        register: u8,
    ) -> (u8, Cycle) {
        let video = self.video_memory(backplane, memory);
        let value = self.vic.read(Cycle(backplane.now), register, &video);
        if self.vic.is_sequencing() {
            self.follow_vic(backplane);
        }
        (value, self.vic.steady_until(register))
    }

    fn read_cia(&mut self, backplane: &mut Backplane, address: u16) -> (u8, Cycle) {
        let (at, register) = (Cycle(backplane.now), address as u8 & 0x0F);
        let index = usize::from(address >= CIA_2);
        if index == 1 && register == cia::PRA {
            return self.read_serial_port(backplane);
        }
        let cia = &mut self.cias[index];
        let mut read = (cia.read(at, register), cia.steady_until(register));
        if index == 0 {
            read = backplane.controls.overlay(at, cia, register, read);
        }
        self.schedule(backplane, CIAS[index], self.cias[index].next_event());
        read
    }

    fn write_cia(&mut self, backplane: &mut Backplane, address: u16, value: u8) {
        let (at, register) = (Cycle(backplane.now), address as u8 & 0x0F);
        let index = usize::from(address >= CIA_2);
        if index == 1 && register == cia::PRA {
            self.cias[1].set_port_a(!0, value);
            return self.write_serial_lines(backplane);
        }
        self.cias[index].write(at, register, value);
        if index == 1 && register == cia::DDRA {
            self.write_serial_lines(backplane);
        }
        self.schedule(backplane, CIAS[index], self.cias[index].next_event());
        let is_pen_low = self.cias[0].port_b() & LIGHT_PEN == 0;
        if self.vic.pull_light_pen(at + Cycle(1), is_pen_low) {
            self.sample_interrupts(backplane, at.0 + 1);
        }
    }
}

impl Wiring for C64Board {
    fn serve_events(&mut self, backplane: &mut Backplane, memory: &mut Memory) {
        while backplane.next_event <= backplane.now {
            let at = Cycle(backplane.next_event);
            // Written out, since the compiler would not unroll a loop, and this is often run.
            let [a, b, c, d, e, f] = DEVICES;
            let next = self
                .serve_if_due(a, at, backplane, memory)
                .min(self.serve_if_due(b, at, backplane, memory))
                .min(self.serve_if_due(c, at, backplane, memory))
                .min(self.serve_if_due(d, at, backplane, memory))
                .min(self.serve_if_due(e, at, backplane, memory))
                .min(self.serve_if_due(f, at, backplane, memory));
            self.sample_interrupts(backplane, at.0);
            backplane.next_event = next;
        }
    }

    fn wait_for_bus(&mut self, backplane: &mut Backplane, memory: &mut Memory) {
        loop {
            let may_be_stolen = self.due[Device::Vic as usize] <= backplane.now;
            self.serve_events(backplane, memory);
            if !may_be_stolen {
                return;
            }
            self.vic
                .run_to(Cycle(backplane.now), &self.video_memory(backplane, memory));
            let stall = self.vic.stall().0;
            if stall == 0 {
                return;
            }
            // The VIC has nothing to do in the cycles that it has just claimed.
            backplane.now += stall;
            self.schedule(backplane, Device::Vic, Cycle(backplane.now));
        }
    }

    fn read(
        &mut self,
        backplane: &mut Backplane,
        memory: &mut Memory,
        address: u16,
    ) -> (u8, Cycle) {
        let (at, register) = (Cycle(backplane.now), address as u8);
        let value = match address {
            VIC..SID => return self.read_vic(backplane, memory, register),
            CIA_1..IO_1 => return self.read_cia(backplane, address),
            COLOUR_RAM..CIA_1 => {
                let colour = backplane.colours[usize::from(address & 0x3FF)];
                Some(colour | self.floating_bus(memory, at) & 0xF0)
            }
            SID..COLOUR_RAM => backplane.sound.read(at, address),
            _ => backplane.sound.read(at, address).or_else(|| {
                let floating = self.floating_bus(memory, at);
                self.access_slot(backplane, memory, |slot| slot.read(address, floating))
            }),
        };
        (value.unwrap_or_else(|| self.floating_bus(memory, at)), at)
    }

    fn write(&mut self, backplane: &mut Backplane, memory: &mut Memory, address: u16, value: u8) {
        let at = Cycle(backplane.now);
        match address {
            ..2 => {
                memory.write_port(at, address, value);
                self.schedule(backplane, Device::Port, memory.next_discharge());
                self.follow_datasette(backplane, memory);
            }
            VIC..SID => {
                self.vic.write(
                    at,
                    address as u8,
                    value,
                    &self.video_memory(backplane, memory),
                );
                self.follow_vic(backplane);
            }
            SID..COLOUR_RAM => backplane.sound.write(at, address, value),
            COLOUR_RAM..CIA_1 => backplane.colours[usize::from(address & 0x3FF)] = value & 0x0F,
            CIA_1..IO_1 => {
                if address >= CIA_2 && self.vic.is_sequencing() {
                    self.vic.catch_up(at, &self.video_memory(backplane, memory));
                    self.follow_vic(backplane);
                }
                self.write_cia(backplane, address, value);
            }
            IO_1..KERNAL => {
                if self.slot.is_none() || backplane.sound.has_chip_at(address) {
                    backplane.sound.write(at, address, value);
                }
                self.access_slot(backplane, memory, |slot| slot.write(address, value));
            }
            _ => {}
        }
    }
}
