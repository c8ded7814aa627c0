//! Bringing a machine to READY, with our ROMs or the user's, and starting a program there.

use std::ops::Range;

use super::serial::END_OF_FILE;
use super::{Fault, Machine, kernal};
use crate::chips::cpu::Cpu;
use crate::chips::cpu::opcode::JAM;
use crate::hardware::{Computer, Roms, map};
use crate::machine::drive::{DATA, DEVICE};
use crate::media::Program;
use crate::recipe::Registers;
use crate::time::Seconds;

const CHRIN: u16 = 0xFFCF;
const LOAD: u16 = 0xFFD5;
const STOP: u16 = 0xFFE1;
const CLALL: u16 = 0xFFE7;

/// The jump table's entries for the serial bus, and the service behind each.
const BUS_ENTRIES: [(u16, u16); 8] = [
    (0xFF93, kernal::SECOND),
    (0xFF96, kernal::TKSA),
    (0xFFA5, kernal::ACPTR),
    (0xFFA8, kernal::CIOUT),
    (0xFFAB, kernal::UNTALK),
    (0xFFAE, kernal::UNLISTEN),
    (0xFFB1, kernal::LISTEN),
    (0xFFB4, kernal::TALK),
];

/// Twice what Commodore's memory test takes.
const BOOT_BUDGET: Seconds = Seconds(6.0);

/// A file that changes anything here starts by itself: the top of the stack, and the vectors.
const HOOKS: [Range<usize>; 3] = [0x01F9..0x01FB, 0x0300..0x030C, 0x0314..0x0334];
/// The system's variables, but for the port, the jiffy clock and the stack.
const VARIABLES: [Range<usize>; 3] = [0x0002..0x00A0, 0x00A3..0x0100, 0x0200..0x0400];
const STACK_AT_PROMPT: u8 = 0xFA;

impl Machine {
    /// Swaps in the user's ROMs, just after booting. Their KERNAL is run as far as READY, and its
    /// serial bus leads to our drive. Interrupts are left masked.
    pub fn fit_roms(&mut self, roms: &Roms) -> Result<(), Fault> {
        let mut roms = roms.for_machine(self.computer, self.standard).clone();
        if let Some(image) = &mut roms.kernal {
            self.firmware.patches = Some(patch(std::sync::Arc::make_mut(image)));
        }
        self.memory.fit(&roms);
        if roms.kernal.is_some() {
            self.boot_to_prompt()?;
            self.backplane.sound.writes.clear();
        }
        Ok(())
    }

    /// Gives the system's variables and the screen what they hold at READY, with the clock at 0.
    pub(in crate::machine) fn take_on_ready_state(&mut self) {
        const UP_TO_BASIC: usize = 0x0803;
        let mut booted = self.clone();
        if self.firmware.patches.is_none() && booted.boot_to_prompt().is_ok() {
            booted.load(kernal::JIFFIES, &[0; 3]);
            self.load(0, &booted.ram()[..UP_TO_BASIC]);
        }
    }

    fn boot_to_prompt(&mut self) -> Result<(), Fault> {
        let reset = [Cpu::RESET_VECTOR, Cpu::RESET_VECTOR + 1].map(|address| self.peek(address));
        self.run_to_prompt(u16::from_le_bytes(reset))
    }

    /// Brings the built-in KERNAL to READY. On a C64 that always takes the same time, whatever its
    /// reset has to do, since stored profiles count cycles from there.
    fn start_up(&mut self) -> Result<(), Fault> {
        if self.computer != Computer::C64 {
            return self.boot_to_prompt();
        }
        let mut reset = self.clone();
        reset.boot_to_prompt()?;
        self.run_to_prompt(kernal::START_UP)?;
        for variables in VARIABLES {
            self.load(variables.start as u16, &reset.ram()[variables]);
        }
        Ok(())
    }

    fn run_to_prompt(&mut self, entry: u16) -> Result<(), Fault> {
        self.jump(entry, Registers::default());
        self.run(self.now() + self.clock.cycles(BOOT_BUDGET), Some(CHRIN))?;
        self.cpu.flags.interrupts_masked = true;
        Ok(())
    }

    /// Loads a program into a machine that has just booted, as `LOAD"NAME",8,1` would, and types RUN.
    /// For a program outside BASIC's text it types SYS and the load address. The machine acts on
    /// that when it next runs.
    pub fn start(&mut self, program: &Program) -> Result<(), Fault> {
        if self.firmware.patches.is_none() {
            self.start_up()?;
        }
        if self.type_tape_load(program) {
            return Ok(());
        }
        self.note_load(program);
        // LOAD tests the STOP key and goes back to READY.
        self.jump(STOP, Registers::default());
        self.cpu.s = STACK_AT_PROMPT;
        self.cpu.flags.interrupts_masked = false;
        self.push_word(self.entry(kernal::PROMPT) - 1);

        let hooks = |machine: &Self| HOOKS.map(|range| machine.ram()[range].to_vec());
        let (before, text) = (hooks(self), self.pointer(kernal::PROGRAM_START));
        match self.pause_load(program.address, &program.bytes) {
            Some(_) => self.cpu.pc = kernal::LOAD_REST,
            None => self.load(program.address, &program.bytes),
        }
        let is_hooked = hooks(self) != before;
        if is_hooked {
            // BASIC closes all files after a LOAD, through a vector that may now be the program's.
            self.push_word(CLALL - 1);
        }
        if is_hooked || self.variable(kernal::KEYS_WAITING) != 0 {
            return Ok(());
        }
        let offset = text.checked_sub(program.address).map(usize::from);
        let command = if offset.is_some_and(|offset| offset < program.bytes.len()) {
            self.relink();
            "RUN\r".into()
        } else if program.starts_by_reset() {
            "SYS64738\r".into()
        } else {
            format!("SYS{}\r", program.address)
        };
        self.type_ahead(&command);
        Ok(())
    }

    /// Types LOAD for a program that a tape's pulses hold, and RUN if it has BASIC. Says whether it did.
    fn type_tape_load(&mut self, program: &Program) -> bool {
        let start = usize::from(program.address);
        let covers = |address: usize| (start..start + program.bytes.len()).contains(&address);
        let has_basic = covers(self.pointer(kernal::PROGRAM_START).into());
        let has_hook = HOOKS
            .into_iter()
            .flatten()
            .chain([kernal::SAVED_IRQ.into()])
            .any(covers);
        let loads = self.cue_tape(program, has_basic || has_hook);
        if loads {
            self.cpu.flags.interrupts_masked = false;
            self.type_ahead(if has_basic { "LOAD\rRUN\r" } else { "LOAD\r" });
        }
        loads
    }

    fn type_ahead(&mut self, text: &str) {
        self.load(kernal::KEY_BUFFER, text.as_bytes());
        self.store(kernal::KEYS_WAITING, text.len() as u8);
    }

    /// Leaves the variables as LOAD does.
    fn note_load(&mut self, program: &Program) {
        let end = program.address.wrapping_add(program.bytes.len() as u16);
        let name = &program.name.0[..program.name.0.len().min(16)];
        // BASIC keeps a name that was typed at the top of its memory.
        let name_start = self
            .pointer(kernal::BASIC_TOP)
            .wrapping_sub(name.len() as u16);
        self.load(name_start, name);
        self.set_pointer(kernal::NAME_POINTER, name_start);
        self.load(kernal::NAME_LENGTH, &[name.len() as u8, 1, DATA, DEVICE]);
        self.store(kernal::IO_STATUS, END_OF_FILE);
        self.set_pointer(kernal::LOAD_START, self.pointer(kernal::PROGRAM_START));
        self.set_pointer(kernal::LOAD_END, end);
        self.set_pointer(kernal::PROGRAM_END, end);
        self.release_lines();
        self.backplane.drive.note_load(program);
    }
}

/// Puts a JAM at the head of each routine that we serve, and lists them.
fn patch(image: &mut [u8; 0x2000]) -> Vec<(u16, u16)> {
    let target = |entry: u16| {
        let at = usize::from(entry - map::KERNAL);
        u16::from_le_bytes([image[at + 1], image[at + 2]])
    };
    let mut patches = BUS_ENTRIES
        .map(|(entry, service)| (target(entry), service))
        .to_vec();
    // Where LOAD is laid out as Commodore's, serving it whole is quicker, and works for tapes.
    if target(LOAD) == kernal::LOAD_THROUGH_VECTOR {
        patches.push((kernal::DEFAULT_LOAD, kernal::LOAD));
    }
    for offset in patches
        .iter()
        .filter_map(|patch| patch.0.checked_sub(map::KERNAL))
    {
        image[usize::from(offset)] = JAM;
    }
    patches
}
