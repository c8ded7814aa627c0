//! The services behind the built-in KERNAL and BASIC.

use super::{Fault, Machine};
use crate::media::{Program, Volume};
use crate::recipe::Registers;

#[derive(Clone, Default)]
pub(super) struct Firmware {
    volume: Option<Volume>,
}

impl Machine {
    /// Puts a disk in drive 8, or a tape in the recorder.
    pub fn insert(&mut self, volume: &Volume) {
        self.firmware.volume = Some(volume.clone());
    }

    /// Loads a program into a machine that has just booted. It starts when the machine next runs.
    pub fn start(&mut self, program: &Program) -> Result<(), Fault> {
        self.load(program.address, &program.bytes);
        let end = program.address.wrapping_add(program.bytes.len() as u16);
        self.load(0x2D, &end.to_le_bytes());
        let line = self.ram()[0x0805..0x0840].iter();
        let digits = (line.skip_while(|&&byte| byte != 0x9E))
            .skip_while(|byte| !byte.is_ascii_digit())
            .take_while(|byte| byte.is_ascii_digit());
        let address = digits.fold(0_u16, |sum, digit| {
            sum.wrapping_mul(10).wrapping_add(u16::from(digit - b'0'))
        });
        self.jump(address, Registers::default());
        self.cpu.flags.interrupts_masked = false;
        Ok(())
    }

    /// Call once a snapshot is restored: it may have stopped inside Commodore's KERNAL.
    pub fn resume_in_firmware(&mut self) {
        if self.board.memory.is_rom(self.cpu.pc) && (0xEA31..0xEA7E).contains(&self.cpu.pc) {
            self.cpu.pc = 0xEA7E;
        }
    }
}
