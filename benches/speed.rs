//! The speed of the processor, the SID and the whole path, on our own material.

#[path = "../tests/common/mod.rs"]
mod common;

use std::hint::black_box;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use common::tape::{TURBO_PAGE, Tap};
use common::{Psid, sid_writes};
use sidetrack::Control;
use sidetrack::internals::album::Tune;
use sidetrack::internals::analysis;
use sidetrack::internals::audio::Output;
use sidetrack::internals::chips::cpu::{Bus, Cpu};
use sidetrack::internals::files::InputOptions;
use sidetrack::internals::formats::disk::g64;
use sidetrack::internals::formats::tap;
use sidetrack::internals::log::Log;
use sidetrack::internals::machine::Machine;
use sidetrack::internals::time::{Seconds, Standard};

const SPAN: Seconds = Seconds(5.0);
const INSTRUCTIONS: u32 = 1_000_000;
const RUNS: usize = 20;

fn main() {
    let show = |name: &str, time: Duration| println!("{name:<40}{time:>10.2?}");
    show("CPU, a million instructions", cpu());
    show("Machine, 5 s with no sound", machine());
    show("SID, 5 s of held notes", sid());
    show("Whole path, 5 s", whole_path());
    show("Measuring a length", measuring());
    show("Loading a five-minute turbo tape", tape());
    show("A busy drive, for each second of loading", drive());
}

/// Other work on the computer can only add time.
fn fastest<T>(mut work: impl FnMut() -> T) -> Duration {
    let time = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    };
    (0..RUNS).map(time).min().unwrap_or_default()
}

fn first_tune(paths: &[PathBuf]) -> Tune {
    let mut found =
        sidetrack::internals::files::open(paths, &InputOptions::default(), &Default::default());
    found.albums.remove(0).tunes.remove(0)
}

/// The built-in game's.
fn theme() -> Tune {
    first_tune(&[])
}

struct Ram(Box<[u8; 0x1_0000]>);

impl Bus for Ram {
    fn read(&mut self, address: u16) -> u8 {
        self.0[usize::from(address)]
    }

    fn write(&mut self, address: u16, value: u8) {
        self.0[usize::from(address)] = value;
    }
}

/// Instructions, with nothing but memory on the bus.
fn cpu() -> Duration {
    // loop: LDA $2000,X; ADC ($FB),Y; STA $2000,X; INX; BNE loop; INY; JMP loop
    const PROGRAM: [u8; 15] = [
        0xBD, 0x00, 0x20, 0x71, 0xFB, 0x9D, 0x00, 0x20, 0xE8, 0xD0, 0xF5, 0xC8, 0x4C, 0x00, 0x00,
    ];
    let mut ram = Ram(Box::new([0; 0x1_0000]));
    ram.0[..PROGRAM.len()].copy_from_slice(&PROGRAM);
    let mut cpu = Cpu::default();
    fastest(|| {
        (0..INSTRUCTIONS).for_each(|_| cpu.step(&mut ram));
        black_box(&mut ram);
    })
}

/// The driver on the whole computer, with no sound.
fn machine() -> Duration {
    let tune = theme();
    let cycles = tune.clock(tune.standard).cycles(SPAN);
    fastest(|| {
        let mut log = Log::default();
        let mut performance = tune.perform(tune.standard).unwrap();
        let end = performance.origin() + cycles;
        performance.run_until(end, &mut log).unwrap();
        log
    })
}

fn render(tune: &Tune) -> Duration {
    let output = Output::default();
    let mut samples = vec![0.0; (SPAN.0 * f64::from(output.rate.0)) as usize];
    fastest(|| {
        let mut stream = tune.stream(tune.own_rendition(), output).unwrap();
        stream.read(black_box(&mut samples)).unwrap();
    })
}

/// A filtered sawtooth, a pulse and noise, all held while the processor idles.
fn sid() -> Duration {
    let voices = [(0, 0x21), (7, 0x41), (14, 0x81)].map(|(voice, control)| {
        let registers = [(1, 0x11 + voice), (3, 8), (6, 0xF0), (4, control)];
        sid_writes(&registers.map(|(register, value)| (voice + register, value)))
    });
    let filter = sid_writes(&[(22, 0x60), (23, 0xC1), (24, 0x1F)]);
    let psid = Psid::new(&[voices.concat(), filter].concat(), &[]);
    let folder = tempfile::tempdir().unwrap();
    render(&first_tune(&[psid.save(folder.path(), "held.sid")]))
}

fn whole_path() -> Duration {
    render(&theme())
}

fn measuring() -> Duration {
    let tune = theme();
    fastest(|| analysis::measure(&tune, tune.standard, &Control::default()).unwrap())
}

/// From the file's bytes to the first instruction of what it loads.
fn tape() -> Duration {
    let image = Tap::turbo(0x0302, 352, &[]).bytes();
    fastest(|| {
        let volume = tap::parse(&image).unwrap();
        let mut machine = Machine::boot(Standard::Pal, &[]).unwrap();
        machine.insert(&volume);
        machine.start(&volume.files[0].program().unwrap()).unwrap();
        let clock = machine.clock();
        machine
            .run(clock.cycles(Seconds(310.0)), Some(TURBO_PAGE))
            .unwrap();
        assert_eq!(machine.cpu.pc, TURBO_PAGE);
        assert!(clock.seconds(machine.loading_time()) >= Seconds(300.0));
    })
}

/// Our own fast loader, which keeps both processors and the head at work, on 32 KB from a G64.
fn drive() -> Duration {
    const START: u16 = 0x1000;
    let file = common::images::prg(START, &[0xEA; 0x8000]);
    let volume = g64::parse(&common::fast_loader::disk(b"GAME", &file).g64()).unwrap();
    let mut emulated = Seconds(0.0);
    let time = fastest(|| {
        let mut machine = Machine::boot(Standard::Pal, &[]).unwrap();
        machine.insert(&volume);
        machine.start(&volume.files[0].program().unwrap()).unwrap();
        let clock = machine.clock();
        machine
            .run(clock.cycles(Seconds(60.0)), Some(START))
            .unwrap();
        assert_eq!(machine.cpu.pc, START);
        emulated = clock.seconds(machine.now());
    });
    time.div_f64(emulated.0)
}
