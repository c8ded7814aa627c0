//! Every opcode's result and time, against a model that knows nothing of the emulator's table.
//!
//! The model decodes by the bit fields `aaabbbcc`, as the chip does, and counts cycles by the rules
//! of MOS's programming manual. An undocumented opcode with `cc` = 3 does what its two neighbours do.

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use sidetrack::internals::chips::cpu::opcode::OPCODES;
use sidetrack::internals::chips::cpu::{Bus, Cpu, Flags, Next};

use crate::seeded;

const CARRY: u8 = 0x01;
const ZERO: u8 = 0x02;
const MASK: u8 = 0x04;
const DECIMAL: u8 = 0x08;
const OVERFLOW: u8 = 0x40;
const NEGATIVE: u8 = 0x80;
/// Set in the copy of the status that PHP and BRK push.
const PUSHED: u8 = 0x30;

/// Memory full of noise, with the last write to each address on top.
#[derive(Clone, Debug, PartialEq)]
struct Noise {
    seed: u32,
    written: std::collections::BTreeMap<u16, u8>,
    cycles: u8,
}

impl Noise {
    fn get(&self, address: u16) -> u8 {
        let noise = crc32fast::hash(&(self.seed ^ u32::from(address)).to_le_bytes());
        *self
            .written
            .get(&address)
            .unwrap_or(&((noise.wrapping_mul(0x9E37_79B9) >> 24) as u8))
    }

    /// The second byte comes from the same page as the first.
    fn pointer(&self, address: u16) -> u16 {
        let second = address & 0xFF00 | address.wrapping_add(1) & 0x00FF;
        u16::from_le_bytes([self.get(address), self.get(second)])
    }
}

impl Bus for Noise {
    fn read(&mut self, address: u16) -> u8 {
        self.cycles += 1;
        self.get(address)
    }

    fn write(&mut self, address: u16, value: u8) {
        self.cycles += 1;
        self.written.insert(address, value);
    }
}

/// Where an instruction's operand is.
struct Operand {
    address: u16,
    /// The address before a 16-bit index was added, if one was.
    base: Option<u16>,
    /// What a load takes that crosses no page.
    cycles: u8,
}

impl Operand {
    fn crosses_page(&self) -> bool {
        self.base.is_some_and(|base| base >> 8 != self.address >> 8)
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Model {
    pc: u16,
    a: u8,
    x: u8,
    y: u8,
    s: u8,
    p: u8,
    memory: Noise,
}

impl Model {
    fn fetch(&mut self) -> u8 {
        self.pc = self.pc.wrapping_add(1);
        self.memory.get(self.pc.wrapping_sub(1))
    }

    fn fetch_word(&mut self) -> u16 {
        u16::from_le_bytes([self.fetch(), self.fetch()])
    }

    fn set(&mut self, flag: u8, is_set: bool) {
        self.p = self.p & !flag | if is_set { flag } else { 0 };
    }

    fn result(&mut self, value: u8) -> u8 {
        self.set(ZERO, value == 0);
        self.set(NEGATIVE, value >= 0x80);
        value
    }

    fn push(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.memory.written.insert(0x100 + u16::from(self.s), byte);
            self.s = self.s.wrapping_sub(1);
        }
    }

    fn pull(&mut self) -> u8 {
        self.s = self.s.wrapping_add(1);
        self.memory.get(0x100 + u16::from(self.s))
    }

    fn operand(&mut self, opcode: u8) -> Operand {
        let plain = |address, cycles| Operand {
            address,
            base: None,
            cycles,
        };
        let indexed = |base: u16, index: u8, cycles| Operand {
            address: base.wrapping_add(index.into()),
            base: Some(base),
            cycles,
        };
        // Those that load or store X index by Y.
        let index = if opcode & 0xC2 == 0x82 {
            self.y
        } else {
            self.x
        };
        match (opcode >> 2 & 7, opcode & 1) {
            (0, 0) | (2, _) => {
                self.fetch();
                plain(self.pc.wrapping_sub(1), 2)
            }
            (0, _) => {
                let pointer = self.fetch().wrapping_add(self.x);
                plain(self.memory.pointer(pointer.into()), 6)
            }
            (1, _) => plain(self.fetch().into(), 3),
            (3, _) => plain(self.fetch_word(), 4),
            (4, _) => {
                let pointer = self.fetch();
                indexed(self.memory.pointer(pointer.into()), self.y, 5)
            }
            (5, _) => plain(self.fetch().wrapping_add(index).into(), 4),
            (6, _) => indexed(self.fetch_word(), self.y, 4),
            _ => indexed(self.fetch_word(), index, 4),
        }
    }

    fn compare(&mut self, register: u8, value: u8) -> u8 {
        self.set(CARRY, register >= value);
        self.result(register.wrapping_sub(value))
    }

    fn add(&mut self, value: u8) {
        let carry = i16::from(self.p & CARRY);
        let signed = i16::from(self.a as i8) + i16::from(value as i8) + carry;
        let sum = i16::from(self.a) + i16::from(value) + carry;
        self.set(OVERFLOW, i8::try_from(signed).is_err());
        self.set(CARRY, sum > 0xFF);
        self.a = self.result(sum as u8);
    }

    /// ORA, AND, EOR, ADC, nothing, LDA, CMP and SBC.
    fn accumulate(&mut self, operation: u8, value: u8) {
        match operation {
            0 => self.a = self.result(self.a | value),
            1 => self.a = self.result(self.a & value),
            2 => self.a = self.result(self.a ^ value),
            3 => self.add(value),
            4 => {}
            5 => self.a = self.result(value),
            6 => drop(self.compare(self.a, value)),
            _ => self.add(!value),
        }
    }

    /// ASL, ROL, LSR and ROR, then as 6 and 7 DEC and INC.
    fn modify(&mut self, operation: u8, value: u8) -> u8 {
        let carry = self.p & CARRY & operation;
        if operation < 4 {
            self.set(CARRY, value & if operation < 2 { 0x80 } else { 1 } != 0);
        }
        self.result(match operation {
            0 | 1 => value << 1 | carry,
            2 | 3 => value >> 1 | carry << 7,
            6 => value.wrapping_sub(1),
            _ => value.wrapping_add(1),
        })
    }

    /// Runs an instruction with no operand, or one that jumps, and gives its cycles.
    fn control(&mut self, opcode: u8) -> Option<u8> {
        match opcode {
            0x00 => {
                self.push(&self.pc.wrapping_add(1).to_be_bytes());
                self.push(&[self.p | PUSHED]);
                (self.pc, self.p) = (self.memory.pointer(0xFFFE), self.p | MASK);
            }
            0x20 => {
                let target = self.fetch_word();
                self.push(&self.pc.wrapping_sub(1).to_be_bytes());
                self.pc = target;
            }
            0x40 => {
                self.p = self.pull() & !PUSHED;
                self.pc = u16::from_le_bytes([self.pull(), self.pull()]);
            }
            0x60 => self.pc = u16::from_le_bytes([self.pull(), self.pull()]).wrapping_add(1),
            0x4C => self.pc = self.fetch_word(),
            0x6C => {
                let pointer = self.fetch_word();
                self.pc = self.memory.pointer(pointer);
            }
            0x08 => self.push(&[self.p | PUSHED]),
            0x48 => self.push(&[self.a]),
            0x28 => self.p = self.pull() & !PUSHED,
            0x68 => {
                let value = self.pull();
                self.a = self.result(value);
            }
            0x18 | 0x38 => self.set(CARRY, opcode == 0x38),
            0x58 | 0x78 => self.set(MASK, opcode == 0x78),
            0xD8 | 0xF8 => self.set(DECIMAL, opcode == 0xF8),
            0xB8 => self.set(OVERFLOW, false),
            0x0A | 0x2A | 0x4A | 0x6A => self.a = self.modify(opcode >> 5, self.a),
            0x88 => self.y = self.modify(6, self.y),
            0xC8 => self.y = self.modify(7, self.y),
            0xCA => self.x = self.modify(6, self.x),
            0xE8 => self.x = self.modify(7, self.x),
            0x8A => self.a = self.result(self.x),
            0x98 => self.a = self.result(self.y),
            0xA8 => self.y = self.result(self.a),
            0xAA => self.x = self.result(self.a),
            0xBA => self.x = self.result(self.s),
            0x9A => self.s = self.x,
            _ if opcode == 0xEA || opcode & 0x1F == 0x1A => {}
            _ => return None,
        }
        Some(match opcode {
            0x00 => 7,
            0x20 | 0x40 | 0x60 => 6,
            0x6C => 5,
            0x28 | 0x68 => 4,
            0x08 | 0x48 | 0x4C => 3,
            _ => 2,
        })
    }

    fn branch(&mut self, opcode: u8) -> u8 {
        let offset = self.fetch() as i8;
        let flag = [NEGATIVE, OVERFLOW, CARRY, ZERO][usize::from(opcode >> 6)];
        if (self.p & flag != 0) != (opcode & 0x20 != 0) {
            return 2;
        }
        let from = self.pc;
        self.pc = from.wrapping_add_signed(offset.into());
        3 + u8::from(from >> 8 != self.pc >> 8)
    }

    fn load(&mut self, opcode: u8, value: u8) {
        let operation = opcode >> 5;
        match opcode {
            0x0B | 0x2B => {
                self.accumulate(1, value);
                self.set(CARRY, self.a >= 0x80);
            }
            0x4B => self.a = self.modify(2, self.a & value),
            0x6B => {
                self.a = self.modify(3, self.a & value);
                self.set(CARRY, self.a & 0x40 != 0);
                self.set(OVERFLOW, (self.a >> 6 ^ self.a >> 5) & 1 != 0);
            }
            // ANE and LXA mix in a constant that varies between chips. With A = $FF it cannot show.
            0x8B => self.a = self.result(self.x & value),
            0xCB => self.x = self.compare(self.a & self.x, value),
            0xBB => {
                self.s = self.result(self.s & value);
                (self.a, self.x) = (self.s, self.s);
            }
            0x24 | 0x2C => {
                self.p = self.p & !(NEGATIVE | OVERFLOW) | value & (NEGATIVE | OVERFLOW);
                self.set(ZERO, self.a & value == 0);
            }
            0xC0 | 0xC4 | 0xCC => drop(self.compare(self.y, value)),
            0xE0 | 0xE4 | 0xEC => drop(self.compare(self.x, value)),
            _ => {
                if opcode & 1 != 0 {
                    self.accumulate(operation, value);
                }
                match (operation, opcode & 3) {
                    (5, 0) => self.y = self.result(value),
                    (5, 2 | 3) => self.x = self.result(value),
                    _ => {}
                }
            }
        }
    }

    fn store(&mut self, opcode: u8, operand: &Operand) {
        let mut value = [self.y, self.a, self.x, self.a & self.x][usize::from(opcode & 3)];
        let mut address = operand.address;
        if opcode == 0x9B {
            self.s = value;
        }
        // SHY, SHX, SHA and TAS: the value meets the high byte of the address, plus one.
        if let Some(base) = operand.base.filter(|_| opcode & 3 != 1) {
            value &= ((base >> 8) as u8).wrapping_add(1);
            if operand.crosses_page() {
                address = u16::from_le_bytes([address as u8, value]);
            }
        }
        self.memory.written.insert(address, value);
    }

    /// Runs an instruction, and gives its cycles.
    fn step(&mut self) -> u8 {
        let opcode = self.fetch();
        if let Some(cycles) = self.control(opcode) {
            return cycles;
        } else if opcode & 0x1F == 0x10 {
            return self.branch(opcode);
        }
        let (operation, operand) = (opcode >> 5, self.operand(opcode));
        let value = self.memory.get(operand.address);
        let (is_immediate, fix_up) = (operand.cycles == 2, u8::from(operand.base.is_some()));
        if operation == 4 && !is_immediate {
            self.store(opcode, &operand);
            operand.cycles + fix_up
        } else if opcode & 2 != 0 && operation != 5 && !is_immediate {
            let value = self.modify(operation, value);
            self.memory.written.insert(operand.address, value);
            if opcode & 1 != 0 {
                self.accumulate(operation, value);
            }
            operand.cycles + fix_up + 2
        } else {
            self.load(opcode, value);
            operand.cycles + u8::from(operand.crosses_page())
        }
    }

    /// The same step on the emulator.
    fn emulated(&self) -> (Self, Next) {
        let Self {
            pc, a, x, y, s, p, ..
        } = *self;
        let (flags, next, mut memory) =
            (Flags::from_byte(p), Next::Instruction, self.memory.clone());
        let mut cpu = Cpu {
            pc,
            a,
            x,
            y,
            s,
            flags,
            next,
        };
        cpu.step(&mut memory);
        let (
            Cpu {
                pc,
                a,
                x,
                y,
                s,
                next,
                ..
            },
            p,
        ) = (cpu, cpu.flags.to_byte() & !PUSHED);
        (
            Self {
                pc,
                a,
                x,
                y,
                s,
                p,
                memory,
            },
            next,
        )
    }
}

fn about_to_run(code: &[u8], [a, x, y, s, p]: [u8; 5], pc: u16, seed: u32) -> Model {
    let written = (pc..).zip(code.iter().copied()).collect();
    let memory = Noise {
        seed,
        written,
        cycles: 0,
    };
    Model {
        pc,
        a,
        x,
        y,
        s,
        p: p & !PUSHED,
        memory,
    }
}

fn is_jam(opcode: u8) -> bool {
    opcode & 0x1F == 0x12 || opcode & 0x9F == 0x02
}

#[test]
fn every_opcode_gives_the_result_and_takes_the_time_that_the_manual_says() {
    let states = (any::<[u8; 5]>(), 0x200..0xFFF0_u16, any::<u32>());
    let outcome = TestRunner::new(seeded()).run(&states, |(registers, pc, seed)| {
        for opcode in (0..=0xFF).filter(|&opcode| !is_jam(opcode)) {
            let mut model = about_to_run(&[opcode], registers, pc, seed);
            let adds_or_subtracts = opcode & 0x61 == 0x61;
            model.set(DECIMAL, model.p & DECIMAL != 0 && !adds_or_subtracts);
            if matches!(opcode, 0x8B | 0xAB) {
                model.a = 0xFF;
            }
            let emulated = model.emulated();
            model.memory.cycles = model.step();
            prop_assert_eq!(
                emulated,
                (model, Next::Instruction),
                "opcode {:02X}",
                opcode
            );
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn the_twelve_jams_halt_the_processor() {
    let halts = |opcode| about_to_run(&[opcode], [0; 5], 0x1000, 0).emulated().1 == Next::Jammed;
    assert_eq!(
        (0..=0xFF)
            .filter(|&opcode| is_jam(opcode) && halts(opcode))
            .count(),
        12
    );
}

#[test]
fn decimal_mode_adds_and_subtracts_every_pair_of_numbers() {
    let packed = |number: i32| (number / 10 * 16 + number % 10) as u8;
    for (left, right) in (0..10_000).map(|pair| (pair / 100, pair % 100)) {
        for carry in [0, 1] {
            let run = |opcode| {
                let registers = [packed(left), 0, 0, 0, DECIMAL | carry as u8];
                let (after, _) =
                    about_to_run(&[opcode, packed(right)], registers, 0x1000, 0).emulated();
                (after.a, after.p & CARRY != 0)
            };
            let (sum, difference) = (left + right + carry, left - right - (1 - carry));
            assert_eq!(run(0x69), (packed(sum % 100), sum > 99));
            assert_eq!(
                run(0xE9),
                (packed(difference.rem_euclid(100)), difference >= 0)
            );
        }
    }
}

#[test]
fn the_table_has_the_151_documented_opcodes_and_the_length_of_each() {
    assert_eq!(
        OPCODES.iter().filter(|opcode| opcode.is_documented).count(),
        151
    );
    let jumps = [0x00, 0x20, 0x40, 0x4C, 0x60, 0x6C];
    for opcode in (0..=0xFF).filter(|opcode| !is_jam(*opcode) && !jumps.contains(opcode)) {
        let mut model = about_to_run(&[opcode, 0], [0; 5], 0x1000, 0);
        model.step();
        assert_eq!(
            OPCODES[usize::from(opcode)].length(),
            model.pc - 0x1000,
            "{opcode:02X}"
        );
    }
}
