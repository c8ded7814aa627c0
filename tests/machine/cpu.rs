//! Every opcode but the JAMs, bus cycle by bus cycle, against the SingleStepTests cases.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use sidetrack::internals::chips::cpu::{Bus, Cpu, Flags, Next};

#[derive(Deserialize)]
struct Case {
    opcode: u8,
    initial: State,
    r#final: State,
    cycles: Vec<(u16, u8, Access)>,
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Access {
    Read,
    Write,
}

#[derive(Deserialize)]
struct State {
    pc: u16,
    s: u8,
    a: u8,
    x: u8,
    y: u8,
    p: u8,
    ram: Vec<(u16, u8)>,
}

impl State {
    fn cpu(&self) -> Cpu {
        let Self {
            pc, s, a, x, y, p, ..
        } = *self;
        Cpu {
            pc,
            s,
            a,
            x,
            y,
            flags: Flags::from_byte(p),
            ..Cpu::default()
        }
    }
}

struct Recorder {
    ram: BTreeMap<u16, u8>,
    cycles: Vec<(u16, u8, Access)>,
}

impl Bus for Recorder {
    fn read(&mut self, address: u16) -> u8 {
        let value = self.ram.get(&address).copied().unwrap_or(0);
        self.cycles.push((address, value, Access::Read));
        value
    }

    fn write(&mut self, address: u16, value: u8) {
        self.ram.insert(address, value);
        self.cycles.push((address, value, Access::Write));
    }
}

fn run(state: &State) -> (Cpu, Recorder) {
    let mut cpu = state.cpu();
    let mut bus = Recorder {
        ram: state.ram.iter().copied().collect(),
        cycles: Vec::new(),
    };
    cpu.step(&mut bus);
    (cpu, bus)
}

/// Mends the three kinds of case in which the 2022 data differs from real chips, and says whether
/// it did. Programs that pass on a real C64 are the source for each.
fn bring_up_to_date(case: &mut Case) -> bool {
    let State { a, x, y, .. } = case.initial;
    let byte = |cycle: usize| case.cycles[cycle].1;
    match case.opcode {
        // NOP with an absolute address lacks its last read (`cputiming`).
        0x0C | 0x1C | 0x3C | 0x5C | 0x7C | 0xDC | 0xFC => {
            let index = if case.opcode == 0x0C { 0 } else { x };
            let address = u16::from_le_bytes([byte(1), byte(2)]).wrapping_add(index.into());
            let lacks_read = case.cycles.last().unwrap().0 != address;
            if lacks_read {
                let held = case.initial.ram.iter().find(|cell| cell.0 == address);
                let value = held.map_or(0, |cell| cell.1);
                case.cycles.push((address, value, Access::Read));
            }
            lacks_read
        }
        // Across a page, SHA, SHX, SHY and TAS spoil the address (`shaay`, `shaiy`, `shxay`,
        // `shyax`, `shsay`).
        0x93 | 0x9B | 0x9C | 0x9E | 0x9F => {
            let source = match case.opcode {
                0x9C => y,
                0x9E => x,
                _ => a & x,
            };
            let [.., (uncorrected, ..), (address, value, _)] = &mut case.cycles[..] else {
                unreachable!()
            };
            let crosses = uncorrected != address;
            if crosses {
                *value = source & (*address >> 8) as u8;
                *address = u16::from_le_bytes([*address as u8, *value]);
            }
            crosses
        }
        // ANE sees bit 0 of A as set (VICE's `ane`).
        0x8B => {
            let gains_bit = !a & x & byte(1) & 1 != 0;
            if gains_bit {
                case.r#final.a |= 1;
                case.r#final.p &= !0x02;
            }
            gains_bit
        }
        _ => false,
    }
}

#[test]
#[ignore = "needs ../shared"]
fn shared_single_step_cases_match_on_every_bus_cycle() {
    let text = std::fs::read_to_string(crate::common::shared("data/cpu-cycles.jsonl")).unwrap();
    let mut mended = 0;
    for json in text.lines() {
        let mut case: Case = serde_json::from_str(json).unwrap();
        mended += usize::from(bring_up_to_date(&mut case));
        let (cpu, bus) = run(&case.initial);
        assert_eq!(
            (cpu, bus.cycles),
            (case.r#final.cpu(), case.cycles),
            "{json}"
        );
    }
    assert_eq!((text.lines().count(), mended), (12_200, 348));
}

/// Reads the packed form of the cases, whose words are big-endian.
struct Packed<'a>(std::slice::Iter<'a, u8>);

impl Packed<'_> {
    fn byte(&mut self) -> u8 {
        *self.0.next().unwrap()
    }

    fn word(&mut self) -> u16 {
        u16::from_be_bytes([self.byte(), self.byte()])
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> T) -> Vec<T> {
        (0..self.byte()).map(|_| item(self)).collect()
    }

    fn state(&mut self) -> State {
        State {
            pc: self.word(),
            s: self.byte(),
            a: self.byte(),
            x: self.byte(),
            y: self.byte(),
            p: self.byte(),
            ram: self.list(|it| (it.word(), it.byte())),
        }
    }

    fn case(&mut self, opcode: u8) -> Case {
        const NAME_LENGTH: usize = 10;
        self.0.nth(NAME_LENGTH - 1);
        Case {
            opcode,
            initial: self.state(),
            r#final: self.state(),
            cycles: self.list(|it| {
                let (address, value) = (it.word(), it.byte());
                let access = if it.byte() == b'r' {
                    Access::Read
                } else {
                    Access::Write
                };
                (address, value, access)
            }),
        }
    }
}

fn outside_file(variable: &str, relative: &str) -> Vec<u8> {
    let folder = PathBuf::from(std::env::var_os(variable).expect(variable));
    std::fs::read(folder.join(relative)).unwrap()
}

#[test]
#[ignore = "needs jepebe/ProcessorTestsBinaries in SIDETRACK_SINGLE_STEP"]
fn the_complete_single_step_set_matches_on_every_bus_cycle() {
    let (mut jams, mut mended) = (0, 0);
    for opcode in 0..=u8::MAX {
        let bytes = outside_file("SIDETRACK_SINGLE_STEP", &format!("6502/{opcode:02x}.bin"));
        let mut packed = Packed(bytes.iter());
        for number in 0..10_000 {
            let mut case = packed.case(opcode);
            mended += usize::from(bring_up_to_date(&mut case));
            let (cpu, bus) = run(&case.initial);
            // The set cuts a JAM's endless reads off at an arbitrary point.
            if cpu.next == Next::Jammed {
                jams += 1;
                continue;
            }
            assert_eq!(
                (cpu, bus.cycles),
                (case.r#final.cpu(), case.cycles),
                "case {number} of ${opcode:02X}"
            );
        }
        assert_eq!(packed.0.len(), 0);
    }
    println!("{mended} cases were mended");
    assert_eq!(jams, 12 * 10_000);
}

struct FlatRam {
    bytes: Vec<u8>,
    stall: u64,
}

impl Bus for FlatRam {
    fn read(&mut self, address: u16) -> u8 {
        self.bytes[usize::from(address)]
    }

    fn write(&mut self, address: u16, value: u8) {
        self.bytes[usize::from(address)] = value;
    }

    fn stall(&self) -> u64 {
        self.stall
    }
}

#[test]
#[ignore = "needs Klaus2m5/6502_65C02_functional_tests in SIDETRACK_DORMANN"]
fn dormanns_functional_test_ends_in_its_loop_of_success() {
    let bytes = outside_file("SIDETRACK_DORMANN", "bin_files/6502_functional_test.bin");
    let mut ram = FlatRam { bytes, stall: 0 };
    let mut cpu = Cpu {
        pc: 0x0400,
        ..Cpu::default()
    };
    let trap = (0..100_000_000).find_map(|_| {
        let from = cpu.pc;
        cpu.step(&mut ram);
        (cpu.pc == from).then_some(from)
    });
    assert_eq!(trap, Some(0x3469));
}

#[test]
fn ane_sees_bit_0_as_set_unless_it_is_stalled() {
    let result = |stall| {
        let mut cpu = Cpu {
            x: 0xFF,
            ..Cpu::default()
        };
        let bytes = vec![0x8B, 0xFF];
        cpu.step(&mut FlatRam { bytes, stall });
        cpu.a
    };
    assert_eq!([0, 43].map(result), [0xEF, 0xEE]);
}

#[test]
fn shx_across_a_page_puts_its_value_in_the_high_byte_of_the_address() {
    let ram = vec![(0, 0x9E), (1, 0xFF), (2, 0x12)];
    let (_, bus) = run(&State {
        pc: 0,
        s: 0,
        a: 0,
        x: 0x0F,
        y: 2,
        p: 0,
        ram,
    });
    assert_eq!(bus.cycles[4], (0x0301, 0x03, Access::Write));
}

#[test]
fn decimal_addition_carries_at_a_hundred() {
    let ram = vec![(0, 0x69), (1, 0x46)];
    let (cpu, _) = run(&State {
        pc: 0,
        s: 0,
        a: 0x58,
        x: 0,
        y: 0,
        p: 0x09,
        ram,
    });
    assert_eq!((cpu.a, cpu.flags.carry), (0x05, true));
}
