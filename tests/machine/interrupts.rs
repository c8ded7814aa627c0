//! On which cycle the processor notices its interrupt lines.

use sidetrack::internals::chips::cpu::{Bus, Cpu, Flags};

const IRQ_HANDLER: u16 = 0x8000;
const NMI_HANDLER: u16 = 0x9000;
const NOP: u8 = 0xEA;
const NEVER: u64 = 1000;

struct Wires {
    ram: Vec<u8>,
    cycles: u64,
    irq_from: u64,
    nmi_from: u64,
}

impl Bus for Wires {
    fn read(&mut self, address: u16) -> u8 {
        self.cycles += 1;
        self.ram[usize::from(address)]
    }

    fn write(&mut self, address: u16, value: u8) {
        self.cycles += 1;
        self.ram[usize::from(address)] = value;
    }

    fn irq(&self, cycles_ago: u64) -> bool {
        self.irq_from + cycles_ago < self.cycles
    }

    fn nmi(&self, cycles_ago: u64) -> bool {
        self.nmi_from + cycles_ago < self.cycles
    }
}

/// Runs code from address 0 into a handler. Gives the handler, and the address and status pushed.
fn interrupted(code: &[u8], masked: bool, irq_from: u64, nmi_from: u64) -> (u16, u8, u8) {
    let mut ram = vec![NOP; 0x1_0000];
    ram[..code.len()].copy_from_slice(code);
    ram[0xFFFA..0xFFFC].copy_from_slice(&NMI_HANDLER.to_le_bytes());
    ram[0xFFFE..].copy_from_slice(&IRQ_HANDLER.to_le_bytes());
    let mut bus = Wires {
        ram,
        cycles: 0,
        irq_from,
        nmi_from,
    };
    let flags = Flags {
        interrupts_masked: masked,
        ..Flags::default()
    };
    let mut cpu = Cpu {
        s: 0xFF,
        flags,
        ..Cpu::default()
    };
    while cpu.pc < IRQ_HANDLER {
        cpu.step(&mut bus);
    }
    (cpu.pc, bus.ram[0x1FE], bus.ram[0x1FD])
}

#[test]
fn an_irq_in_the_last_cycle_waits_for_the_next_instruction() {
    assert_eq!(interrupted(&[NOP], false, 0, NEVER).1, 1);
    assert_eq!(interrupted(&[NOP], false, 1, NEVER).1, 2);
}

#[test]
fn a_taken_branch_delays_an_irq_that_a_load_of_the_same_length_takes() {
    assert_eq!(interrupted(&[0xA5, 0], false, 1, NEVER).1, 2);
    assert_eq!(interrupted(&[0xD0, 0], false, 1, NEVER).1, 3);
}

#[test]
fn cli_and_sei_take_effect_an_instruction_late() {
    assert_eq!(interrupted(&[0x58], true, 0, NEVER).1, 2);
    assert_eq!(
        interrupted(&[0x78], false, 0, NEVER),
        (IRQ_HANDLER, 1, 0x24)
    );
}

#[test]
fn an_nmi_in_the_first_four_cycles_takes_over_a_brk() {
    assert_eq!(
        interrupted(&[0x00], false, NEVER, 3),
        (NMI_HANDLER, 2, 0x30)
    );
    assert_eq!(interrupted(&[0x00], false, NEVER, 4).0, IRQ_HANDLER);
}
