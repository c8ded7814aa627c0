//! The 1541's circuit board: RAM, ROM, and two VIAs that work the serial bus and the head.

use super::head::Head;
use super::rom;
use super::serial_bus::{SerialLines, TimedLines};
use crate::chips::cpu::Bus;
use crate::chips::via::{self, Via};
use crate::time::Cycle;

pub const RAM_SIZE: usize = 0x800;
pub const SERIAL_VIA: u16 = 0x1800;
pub const DISK_VIA: u16 = 0x1C00;
/// The ROM shows twice in the upper half of memory.
pub const ROM_START: u16 = 0x8000;
/// The lower half repeats at this interval.
const MIRROR: u16 = 0x2000;

// The bits of VIA 1's port B. A 1 is a line that is low.
const DATA_IN: u8 = 0x01;
const DATA_OUT: u8 = 0x02;
const CLOCK_IN: u8 = 0x04;
const CLOCK_OUT: u8 = 0x08;
const ATN_ACKNOWLEDGE: u8 = 0x10;
/// Both jumpers are closed on device 8.
const DEVICE_JUMPERS: u8 = 0x60;
const ATN_IN: u8 = 0x80;

/// What the drive's processor is wired to. Times are in its own cycles.
#[derive(Clone)]
pub struct DriveBoard {
    /// The cycle of the next access.
    pub now: u64,
    /// What an idle loop is known by, as in the computer.
    pub changes: u8,
    pub steady_until: u64,
    /// From when IRQ is low, or will be.
    pub irq_from: u64,
    /// The first cycle in which the head may signal a byte.
    pub next_byte: u64,
    /// The last value on the data bus, which is what an open address reads.
    data_bus: u8,
    pub ram: [u8; RAM_SIZE],
    serial_via: Via,
    disk_via: Via,
    pub head: Head,
    /// What the computer pulls low.
    pub computer: TimedLines,
    /// What the drive pulls low. In place of ATN, it has the level that it acknowledges.
    pub own: TimedLines,
    /// Counts of the edges that the drive has put on the bus, and of the bytes that it has read.
    pub edges: u32,
    pub bytes_read: u32,
}

impl DriveBoard {
    pub fn new() -> Self {
        Self {
            now: 0,
            changes: 0,
            steady_until: u64::MAX,
            irq_from: u64::MAX,
            next_byte: u64::MAX,
            data_bus: 0,
            ram: [0; RAM_SIZE],
            serial_via: Via::default(),
            disk_via: Via::default(),
            head: Head::new(),
            computer: TimedLines::default(),
            own: TimedLines::default(),
            edges: 0,
            bytes_read: 0,
        }
    }

    /// Takes the edge that ATN has just made. The VIA sees it inverted.
    pub fn move_atn(&mut self, at: u64, is_low: bool) {
        self.serial_via.move_ca1(is_low);
        self.follow_interrupts(at);
    }

    /// Says whether the head has signalled a byte, which sets the processor's overflow flag.
    pub fn take_byte_signal(&mut self) -> bool {
        self.head.run_to(self.now);
        self.changes = 1;
        let is_ready = std::mem::take(&mut self.head.is_byte_ready);
        if is_ready {
            self.disk_via.move_ca1(false);
        }
        self.next_byte = self.head.next_byte();
        is_ready
    }

    fn follow_interrupts(&mut self, at: u64) {
        let vias = [&self.serial_via, &self.disk_via];
        self.irq_from = match vias.iter().any(|via| via.is_interrupting()) {
            true => self.irq_from.min(at),
            false => vias[0].next_event().min(vias[1].next_event()).0,
        };
    }

    /// Reads in no time, as DOS does here.
    #[inline(never)]
    pub fn peek(&mut self, address: u16) -> u8 {
        let (now, register) = (self.now, address as u8 & 0x0F);
        let (value, steady_until) = match address % MIRROR {
            _ if address >= ROM_START => {
                return rom::BYTES[usize::from(address) % rom::BYTES.len()];
            }
            place if usize::from(place) < RAM_SIZE => return self.ram[usize::from(place)],
            ..SERIAL_VIA => return self.data_bus,
            SERIAL_VIA..DISK_VIA => {
                let lines = self.computer.at(now).joined_with_drive(self.own.latest());
                let bits = [
                    (lines.data, DATA_IN),
                    (lines.clock, CLOCK_IN),
                    (lines.atn, ATN_IN),
                ];
                let high = bits.map(|(is_low, bit)| if is_low { 0 } else { bit });
                let pins = !(DEVICE_JUMPERS | high[0] | high[1] | high[2]);
                let pins = [pins, self.serial_via.output(via::ORA)];
                let (value, steady_until) = self.serial_via.read(Cycle(now), register, pins);
                (value, steady_until.0.min(self.computer.steady_until(now)))
            }
            _ => {
                if matches!(register, via::ORB | via::ORA) {
                    self.head.run_to(now);
                }
                self.bytes_read += u32::from(register == via::ORA);
                let pins = [self.head.sensors(now), self.head.byte];
                let (value, steady_until) = self.disk_via.read(Cycle(now), register, pins);
                (value, steady_until.0.min(self.head.steady_until(now)))
            }
        };
        self.steady_until = self.steady_until.min(steady_until);
        if register != via::ORB {
            self.follow_interrupts(now);
        }
        value
    }

    /// Writes in no time, as DOS does here.
    #[inline(never)]
    pub fn poke(&mut self, address: u16, value: u8) {
        let (now, register) = (self.now, address as u8 & 0x0F);
        self.changes = 1;
        match address % MIRROR {
            _ if address >= ROM_START => {}
            place if usize::from(place) < RAM_SIZE => self.ram[usize::from(place)] = value,
            ..SERIAL_VIA => {}
            SERIAL_VIA..DISK_VIA => {
                self.serial_via.write(Cycle(now), register, value);
                let port = self.serial_via.output(via::ORB);
                let lines = SerialLines {
                    atn: port & ATN_ACKNOWLEDGE != 0,
                    clock: port & CLOCK_OUT != 0,
                    data: port & DATA_OUT != 0,
                };
                self.edges += u32::from(self.own.set(now, lines));
            }
            _ => {
                let via = &mut self.disk_via;
                let was_signalling = via.is_ca2_high();
                via.write(Cycle(now), register, value);
                let output = (!via.is_cb2_high()).then(|| via.output(via::ORA));
                self.head.control(now, via.output(via::ORB), output);
                self.head.is_byte_ready &= was_signalling;
                self.next_byte = match via.is_ca2_high() {
                    true if self.head.is_byte_ready => now,
                    true => self.head.next_byte(),
                    false => u64::MAX,
                };
            }
        }
        self.follow_interrupts(now);
    }
}

impl Bus for DriveBoard {
    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        self.data_bus = match self.ram.get(usize::from(address)) {
            Some(&value) => value,
            None => self.peek(address),
        };
        self.now = self.now.wrapping_add(1);
        self.data_bus
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        match self.ram.get_mut(usize::from(address)) {
            Some(byte) => self.changes |= std::mem::replace(byte, value) ^ value,
            None => self.poke(address, value),
        }
        self.now = self.now.wrapping_add(1);
    }

    /// A VIA pulls IRQ low late in the cycle in which it sets a flag.
    #[inline(always)]
    fn irq(&self, cycles_ago: u64) -> bool {
        self.now.wrapping_sub(cycles_ago + 1) > self.irq_from
    }
}
