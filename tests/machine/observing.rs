//! Observers, marks, and playing in pieces.

use std::ops::ControlFlow;

use proptest::prelude::*;
use sidetrack::internals::chips::cpu::Cpu;
use sidetrack::internals::control::{Cancelled, Control};
use sidetrack::internals::hardware::{SidChip, SidModel};
use sidetrack::internals::log::Log;
use sidetrack::internals::machine::{Fault, Machine, Memory, Observer, Overwritten, PlayError};
use sidetrack::internals::recipe::{Playback, Registers, Step};
use sidetrack::internals::time::{Cycle, Seconds, Standard};

use crate::{perform, seeded, tune};

const START: Step = Step::Call {
    address: 0x1000,
    registers: Registers { a: 0, x: 0, y: 0 },
};

fn machine_with(code: &[u8]) -> Machine {
    let sids = [SidChip::built_in(SidModel::Mos6581)];
    let mut machine = Machine::boot(Standard::Pal, &sids).unwrap();
    machine.load(0x1000, code);
    machine
}

/// Notes where each step begins and what is written, and stops before one address.
#[derive(Default)]
struct Tracer {
    steps: Vec<u16>,
    writes: Vec<(u16, u8)>,
    last: Option<u16>,
}

impl Observer for Tracer {
    fn before_step(&mut self, cpu: &Cpu, _: &Memory, _: Cycle) {
        self.steps.push(cpu.pc);
    }

    fn write(&mut self, address: u16, value: u8, _: &Memory) {
        self.writes.push((address, value));
    }

    fn is_done(&self) -> bool {
        self.last.is_some() && self.steps.last() == self.last.as_ref()
    }
}

#[test]
fn an_observer_sees_each_step_and_write_and_can_stop_the_run() {
    // LDA #7, STA $40, INC $40, RTS.
    let code = [0xA9, 0x07, 0x85, 0x40, 0xE6, 0x40, 0x60];
    let call = |last| {
        let (mut machine, mut tracer) = (machine_with(&code), Tracer::default());
        tracer.last = last;
        let call = Step::Call {
            address: 0x1000,
            registers: Registers::default(),
        };
        let returned = machine.apply_observed(&call, machine.now() + Cycle(100), &mut tracer);
        (returned.unwrap(), tracer)
    };
    let (returned, whole) = call(None);
    assert!(returned);
    assert_eq!(whole.steps, [0x1000, 0x1002, 0x1004, 0x1006]);
    assert_eq!(whole.writes, [(0x40, 7), (0x40, 7), (0x40, 8)]);
    let (returned, stopped) = call(Some(0x1004));
    assert!(!returned);
    assert_eq!(stopped.writes, [(0x40, 7)]);
}

#[test]
fn marks_nest_and_list_what_was_overwritten() {
    let mut machine = machine_with(&[1, 2]);
    let outer = machine.mark();
    machine.poke(0x1000, 10);
    let inner = machine.mark();
    machine.load(0x1000, &[20, 30]);
    machine.poke(1, 0x34);
    let overwritten =
        [(0x1000, 10), (0x1001, 2)].map(|(address, old)| Overwritten { address, old });
    assert_eq!(machine.written_since(&inner), overwritten);
    machine.rewind(&inner);
    assert_eq!(machine.ram()[0x1000..0x1002], [10, 2]);
    assert!(machine.memory().is_rom(0xE000));
    machine.rewind(&outer);
    assert_eq!(machine.ram()[0x1000..0x1002], [1, 2]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_machine_that_is_wound_back_runs_as_its_clone_does(
        pokes in prop::collection::vec((0xD000..0xDE00_u16, any::<u8>()), 0..12),
        code in prop::collection::vec(any::<u8>().prop_filter("a JAM", |byte| byte & 0x0F != 2), 200),
    ) {
        let run = |machine: &mut Machine| {
            machine.jump(0x1000, Registers::default());
            let outcome = machine.run(machine.now() + Cycle(30_000), None);
            let writes: Vec<_> = machine.take_writes().collect();
            (outcome, (machine.now(), machine.cpu), (writes, machine.ram().to_vec()))
        };
        let mut machine = machine_with(&code);
        let expected = run(&mut machine.clone());
        let mark = machine.mark();
        for (address, value) in pokes {
            machine.poke(address, value);
        }
        drop(run(&mut machine));
        machine.rewind(&mark);
        prop_assert!(run(&mut machine) == expected);
    }
}

/// Writes to the SID for ever: `INC $D400`, `JMP $1000`.
const WRITER: [u8; 6] = [0xEE, 0x00, 0xD4, 0x4C, 0x00, 0x10];

#[test]
fn playing_gives_the_listener_the_whole_log() {
    let tune = tune(&[(0x1000, &WRITER)], vec![START], Playback::Free);
    let mut heard = Log::default();
    let mut performance = tune.perform(Standard::Pal).unwrap();
    let outcome = performance.play(Seconds(0.1), &Control::default(), |_, log| {
        heard.writes.extend(&log.writes);
        heard.ticks.extend(&log.ticks);
        ControlFlow::<()>::Continue(())
    });
    assert_eq!(outcome, Ok(None));
    assert_eq!(heard, perform(&tune, 0.1).unwrap());
}

#[test]
fn playing_stops_within_a_frame_of_being_cancelled() {
    let tune = tune(&[(0x1000, &WRITER)], vec![START], Playback::Free);
    let (mut performance, control) = (tune.perform(Standard::Pal).unwrap(), Control::default());
    let outcome = performance.play(Seconds(10.0), &control, |_, _| {
        control.cancel();
        ControlFlow::<()>::Continue(())
    });
    assert_eq!(outcome, Err(PlayError::Cancelled(Cancelled)));
    assert!(performance.elapsed() < Seconds(0.021));
}

#[test]
fn a_write_to_d7ff_hides_a_crash_only_where_a_verdict_is_awaited() {
    // STA $D7FF, JAM.
    let code: &[u8] = &[0x8D, 0xFF, 0xD7, 0x02];
    let enter = Step::RunTo {
        address: 0x1000,
        registers: Registers::default(),
        until: 0x1003,
    };
    let run = |start| perform(&tune(&[(0x1000, code)], start, Playback::Free), 0.1);
    assert!(matches!(
        run(vec![enter.clone()]),
        Err(Fault::Jammed {
            address: 0x1003,
            ..
        })
    ));
    assert!(run(vec![Step::AwaitVerdict, enter]).is_ok());
}
