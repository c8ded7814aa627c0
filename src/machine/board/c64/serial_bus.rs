//! The C64's end of the serial bus, on CIA 2's port A.

use super::{Backplane, C64Board, Device, Memory};
use crate::machine::drive::{Drive, SerialLines};
use crate::time::Cycle;

// An inverter lets each 1 pull a line low.
const ATN_OUT: u8 = 0x08;
const CLOCK_OUT: u8 = 0x10;
const DATA_OUT: u8 = 0x20;
const OUTPUTS: u8 = ATN_OUT | CLOCK_OUT | DATA_OUT;
// These read the lines as they are.
const CLOCK_IN: u8 = 0x40;
const DATA_IN: u8 = 0x80;

/// The lines that the port pulls low.
fn pulled_by(port: u8) -> SerialLines {
    SerialLines {
        atn: port & ATN_OUT != 0,
        clock: port & CLOCK_OUT != 0,
        data: port & DATA_OUT != 0,
    }
}

/// The port's bits that pull these lines low.
fn outputs_for(lines: SerialLines) -> u8 {
    u8::from(lines.atn) * ATN_OUT
        + u8::from(lines.clock) * CLOCK_OUT
        + u8::from(lines.data) * DATA_OUT
}

/// The port's pins that read as 0 when these lines are low.
fn inputs_for(lines: SerialLines) -> u8 {
    u8::from(lines.clock) * CLOCK_IN + u8::from(lines.data) * DATA_IN
}

impl C64Board {
    /// Reads the port, and says until when it will read the same. The CIA's timers have no say
    /// in it, so they are not caught up: a fast loader does little else than this.
    pub(super) fn read_serial_port(&mut self, backplane: &mut Backplane) -> (u8, Cycle) {
        let at = Cycle(backplane.now);
        let (lines, mut settled_until) = backplane.drive.read_lines(at);
        if backplane.drive.is_deaf() {
            self.serial_lines.read(at);
            settled_until = at;
        }
        (self.cias[1].port_a() & !inputs_for(lines), settled_until)
    }

    /// Passes what a program has written to the port on to the drive.
    pub(super) fn write_serial_lines(&mut self, backplane: &mut Backplane) {
        let at = Cycle(backplane.now);
        self.serial_lines.reads = 0;
        backplane
            .drive
            .write_lines(at, pulled_by(self.cias[1].port_a()));
        if self.due[Device::Drive as usize] == Cycle::NEVER.0 {
            self.schedule(backplane, Device::Drive, backplane.drive.next_look(at));
        }
    }

    /// Pulls lines low for the built-in KERNAL, in no time.
    pub fn pull_serial_lines(&mut self, backplane: &mut Backplane, lines: SerialLines) {
        self.cias[1].set_port_a(OUTPUTS, outputs_for(lines));
        backplane
            .drive
            .set_lines(Cycle(backplane.now), pulled_by(self.cias[1].port_a()));
        self.watch_drive(backplane);
    }

    /// Has the drive looked at soon, since the host may have woken it or given it a disk.
    pub fn watch_drive(&mut self, backplane: &mut Backplane) {
        self.schedule(
            backplane,
            Device::Drive,
            Drive::look_after(Cycle(backplane.now)),
        );
    }

    /// Catches the drive up, and shows it the screen in case that asks for another disk.
    #[inline(never)]
    pub(super) fn look_at_drive(
        &mut self,
        at: Cycle,
        backplane: &mut Backplane,
        memory: &Memory,
    ) -> Cycle {
        backplane.loading_time += backplane.drive.look(at).0;
        if backplane.drive.wants_screen(at) {
            let screen = self.text_screen(backplane, memory);
            let rows = screen.iter().flat_map(|screen| screen.rows());
            let text = rows.flat_map(|row| row.iter().map(|cell| cell.character).chain([' ']));
            backplane.drive.see_screen(&text.collect::<String>());
        }
        backplane.drive.next_look(at)
    }
}

/// Notices a program that waits on the bus's lines, when the drive will never answer.
#[derive(Clone, Default)]
pub struct LineWatch {
    reads: u32,
    latest: Cycle,
}

impl LineWatch {
    /// A few seconds of a tight loop.
    const PATIENCE: u32 = 300_000;
    /// Longer than an interrupt handler, and shorter than a frame.
    const LONGEST_PAUSE: Cycle = Cycle(12_000);

    fn read(&mut self, at: Cycle) {
        let is_polling = at - self.latest < Self::LONGEST_PAUSE;
        self.reads = if is_polling {
            self.reads.saturating_add(1)
        } else {
            0
        };
        self.latest = at;
    }

    pub fn is_waiting_in_vain(&self) -> bool {
        self.reads >= Self::PATIENCE
    }
}
