//! Every opcode but the JAMs, bus cycle by bus cycle, against the SingleStepTests cases.

use std::collections::BTreeMap;

use serde::Deserialize;
use sidetrack::chips::cpu::{Bus, Cpu, Flags};

#[derive(Deserialize)]
struct Case {
    opcode: u8,
    initial: State,
    r#final: State,
    cycles: Vec<(u16, u8, String)>,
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
    cycles: Vec<(u16, u8, String)>,
}

impl Bus for Recorder {
    fn read(&mut self, address: u16) -> u8 {
        let value = self.ram.get(&address).copied().unwrap_or(0);
        self.cycles.push((address, value, "read".into()));
        value
    }

    fn write(&mut self, address: u16, value: u8) {
        self.ram.insert(address, value);
        self.cycles.push((address, value, "write".into()));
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

/// Mends the two kinds of case in which the 2022 data differs from real chips, and says whether
/// it did. Wolfgang Lorenz's programs, which pass on a real C64, are the source for both.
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
                case.cycles.push((address, 0, "read".into()));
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
    assert_eq!((text.lines().count(), mended), (12_200, 342));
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
    assert_eq!(bus.cycles[4], (0x0301, 0x03, "write".into()));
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
