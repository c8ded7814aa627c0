//! Puts a machine in the state that a snapshot holds.

use super::Machine;
use super::cartridge::Slot;
use crate::chips::cpu::{Cpu, Flags, Next};
use crate::chips::sid::register::{self, PER_VOICE};
use crate::hardware::map::{COLOUR_RAM, SID};
use crate::media::{Snapshot, VicState};
use crate::time::Cycle;

impl Machine {
    /// Takes on the state of a snapshot. That takes a few frames,
    /// in which the processor is halted and the sound is off.
    pub fn resume(&mut self, snapshot: &Snapshot) {
        self.on_c64(|board, backplane, memory| {
            board.connect(memory, None);
            board.reset_chips(backplane, memory);
        });
        self.load(0, snapshot.ram.as_slice());
        for (address, &colour) in (COLOUR_RAM..).zip(snapshot.colour_ram.iter()) {
            self.poke(address, colour);
        }
        self.hold_notes(&snapshot.sid_registers);
        self.on_c64(|board, backplane, memory| board.set_up_vic(backplane, memory, &snapshot.vic));
        // In a whole frame the VIC finds its bad lines and sprites again.
        self.wait_until(self.now() + self.clock.frame());
        self.restore_rates_and_volume(&snapshot.sid_registers);
        self.poke(1, snapshot.port_data);
        self.poke(0, snapshot.port_direction);
        let slot = snapshot.cartridge.as_ref().map(Slot::restored);
        self.on_c64(|board, _, memory| board.connect(memory, slot));
        self.wait_until(self.next_raster_position(&snapshot.vic));
        self.on_c64(|board, backplane, memory| {
            board.restore_interrupts(backplane, memory, snapshot)
        });

        let cpu = snapshot.cpu;
        self.cpu = Cpu {
            pc: cpu.pc,
            a: cpu.a,
            x: cpu.x,
            y: cpu.y,
            s: cpu.sp,
            flags: Flags::from_byte(cpu.status),
            next: Next::Instruction,
        };
        self.resume_in_firmware();
    }

    /// With the fastest attack and decay, a held note is soon at its sustain level, and is not
    /// heard to be struck again.
    fn hold_notes(&mut self, registers: &[u8; 0x20]) {
        for number in (0..register::MODE_VOLUME)
            .rev()
            .filter(|&number| !is_attack_decay(number))
        {
            self.poke(SID + u16::from(number), registers[usize::from(number)]);
        }
    }

    fn restore_rates_and_volume(&mut self, registers: &[u8; 0x20]) {
        let rates = (0..register::MODE_VOLUME).filter(|&number| is_attack_decay(number));
        for number in rates.chain([register::MODE_VOLUME]) {
            self.poke(SID + u16::from(number), registers[usize::from(number)]);
        }
    }

    /// Under another standard than the snapshot's, the nearest position that there is.
    fn next_raster_position(&self, vic: &VicState) -> Cycle {
        let line = u32::from(vic.raster_line).min(self.clock.lines - 1);
        let cycle = u32::from(vic.raster_cycle).min(self.clock.cycles_per_line - 1);
        let position = u64::from(line * self.clock.cycles_per_line + cycle);
        let frame = self.clock.frame().0;
        Cycle(
            self.now()
                .0
                .saturating_sub(position)
                .next_multiple_of(frame)
                + position,
        )
    }
}

fn is_attack_decay(number: u8) -> bool {
    number < register::CUTOFF_LOW && number % PER_VOICE == register::ATTACK_DECAY
}
