//! The 1541: fast loaders, the job queue, writing, and changing sides.

use std::path::Path;

use proptest::prelude::*;
use sidetrack::internals::formats::disk::gcr::{self, Ring};
use sidetrack::internals::formats::{self, Content};
use sidetrack::internals::machine::{Fault, Machine};
use sidetrack::internals::media::{Name, ReadError, Sector, Volume};
use sidetrack::internals::recipe::{Registers, Step};
use sidetrack::internals::time::{Cycle, Seconds, Standard};

use crate::common::fast_loader;
use crate::common::images::{D64, prg};
use crate::seeded;

const OPEN: u16 = 0xFFC0;
const CLOSE: u16 = 0xFFC3;
const LOAD: u16 = 0xFFD5;
const SAVE: u16 = 0xFFD8;

pub fn volume_of(image: &[u8]) -> Volume {
    match formats::parse(image, Path::new("disk")) {
        Ok(Some(Content::Volume(volume))) => volume,
        _ => panic!("not a disk"),
    }
}

/// A machine with the first of some disks in its drive.
fn with_disks(standard: Standard, images: &[&[u8]]) -> Machine {
    let mut machine = Machine::boot(standard, &[]).unwrap();
    for image in images.iter().chain(images.first()) {
        machine.insert(&volume_of(image));
    }
    machine
}

fn call(machine: &mut Machine, address: u16, [a, x, y]: [u8; 3]) -> Result<u8, Fault> {
    let registers = Registers { a, x, y };
    machine.apply(&Step::Call { address, registers })?;
    Ok(machine.cpu.a)
}

fn name_file(machine: &mut Machine, name: &[u8], channel: u8) {
    machine.load(0x2000, name);
    call(machine, 0xFFBD, [name.len() as u8, 0x00, 0x20]).unwrap();
    call(machine, 0xFFBA, [channel, 8, channel]).unwrap();
}

/// Loads a file to its own address, and says whether it was found.
fn load(machine: &mut Machine, name: &[u8]) -> bool {
    name_file(machine, name, 1);
    call(machine, LOAD, [0; 3]).unwrap();
    !machine.cpu.flags.carry
}

fn send(machine: &mut Machine, channel: u8, bytes: &[u8]) -> Result<(), Fault> {
    call(machine, 0xFFB1, [8, 0, 0])?;
    call(machine, 0xFF93, [0x60 | channel, 0, 0])?;
    for &byte in bytes {
        call(machine, 0xFFA8, [byte, 0, 0])?;
    }
    call(machine, 0xFFAE, [0; 3]).map(drop)
}

fn receive(machine: &mut Machine, channel: u8, count: usize) -> Result<Vec<u8>, Fault> {
    call(machine, 0xFFB4, [8, 0, 0])?;
    call(machine, 0xFF96, [0x60 | channel, 0, 0])?;
    let bytes = (0..count).map(|_| call(machine, 0xFFA5, [0; 3])).collect();
    call(machine, 0xFFAB, [0; 3])?;
    bytes
}

fn write_memory(machine: &mut Machine, address: u16, bytes: &[u8]) {
    let command = [
        b"M-W",
        &address.to_le_bytes()[..],
        &[bytes.len() as u8],
        bytes,
    ];
    send(machine, 15, &command.concat()).unwrap();
}

fn read_memory(machine: &mut Machine, address: u16, count: u8) -> Result<Vec<u8>, Fault> {
    send(
        machine,
        15,
        &[b"M-R", &address.to_le_bytes()[..], &[count]].concat(),
    )?;
    receive(machine, 15, count.into())
}

/// Does a job on buffer 0, and gives its result.
fn job(machine: &mut Machine, code: u8, track: u8, sector: u8) -> u8 {
    write_memory(machine, 0x06, &[track, sector]);
    write_memory(machine, 0x00, &[code]);
    read_memory(machine, 0x00, 1).unwrap()[0]
}

/// Bytes with every value and no short period.
fn noise(length: usize) -> Vec<u8> {
    (0..length)
        .map(|index| crc32fast::hash(&index.to_le_bytes()) as u8)
        .collect()
}

#[test]
fn a_fast_loader_gets_every_byte_from_a_d64_and_a_g64_under_both_standards() {
    let payload = noise(3000);
    let disk = fast_loader::disk(b"GAME", &prg(0x4000, &payload));
    for image in [&disk.bytes, &disk.g64_turned(1234)] {
        for standard in [Standard::Pal, Standard::Ntsc] {
            let mut machine = with_disks(standard, &[image]);
            machine
                .start(&volume_of(image).files[0].program().unwrap())
                .unwrap();
            machine.run(Cycle(8_000_000), Some(0x4000)).unwrap();
            assert_eq!(machine.cpu.pc, 0x4000);
            assert!(machine.ram()[0x4000..].starts_with(&payload), "{standard}");
            assert!(machine.loading_time().0 > machine.now().0 / 2);
        }
    }
}

#[test]
fn a_file_that_replaces_the_stop_vector_reads_its_own_rest() {
    let payload = noise(256);
    let mut file = Machine::boot(Standard::Pal, &[]).unwrap().ram()[0x02ED..0x032A].to_vec();
    let hook = [
        0xA2, 0x00, // LDX #0
        0x20, 0xA5, 0xFF, // JSR ACPTR
        0x9D, 0x00, 0x40, // STA $4000,X
        0xE8, 0xD0, 0xF7, // INX, BNE
        0x4C, 0x00, 0x40,
    ];
    file[..hook.len()].copy_from_slice(&hook);
    file[0x0328 - 0x02ED..].copy_from_slice(&[0xED, 0x02]);
    file.extend(&payload);
    let image = D64::of(b"GAME", &[(b"BOOT", &prg(0x02ED, &file))]).bytes;

    let mut started = with_disks(Standard::Pal, &[&image]);
    let mut loaded = started.clone();
    let program = volume_of(&image).files[0].program().unwrap();
    started.start(&program).unwrap();
    name_file(&mut loaded, b"BOOT", 1);
    loaded.jump(LOAD, Registers::default());
    for mut machine in [started, loaded] {
        machine.run(Cycle(1_000_000), Some(0x4000)).unwrap();
        assert_eq!(machine.cpu.pc, 0x4000);
        assert!(machine.ram()[0x4000..].starts_with(&payload));
        assert!(!machine.ram()[0x032A..].starts_with(&payload[..8]));
    }
}

#[test]
fn only_a_whole_reset_forgets_the_disks_id() {
    const ID_MISMATCH: u8 = 0x0B;
    let image = D64::of(b"GAME", &[(b"ONE", &prg(0x4000, &[1]))]).bytes;
    for (entry, result) in [([0x22, 0xEB], 1), ([0xA0, 0xEA], ID_MISMATCH)] {
        let mut machine = with_disks(Standard::Pal, &[&image]);
        assert!(load(&mut machine, b"ONE"));
        send(&mut machine, 15, &[&b"M-E"[..], &entry].concat()).unwrap();
        assert_eq!(job(&mut machine, 0x80, 18, 0), result);
    }
}

#[test]
fn drive_code_finds_a_name_in_its_command_and_repeats_a_job() {
    let image = D64::of(b"GAME", &[(b"ONE", &prg(0x4000, &[1]))]).bytes;
    let code = [
        0xA9, 5, 0x20, 0x3C, 0xC3, // skip the drive's number from index 5
        0x8D, 0x00, 0x06, // STA $0600
        0xA9, 0x80, 0x8D, 0x5B, 0x02, // buffer 0's last job is a read
        0xA2, 0, 0x20, 0xC6, 0xD5, // do it
        0x8D, 0x01, 0x06, // STA $0601
        0x60,
    ];
    for (name, index) in [(&b"ONE"[..], 5), (b":ONE", 6), (b"0:ONE", 7)] {
        let mut machine = with_disks(Standard::Pal, &[&image]);
        assert!(load(&mut machine, b"ONE"));
        write_memory(&mut machine, 0x06, &[18, 0]);
        write_memory(&mut machine, 0x0500, &code);
        send(&mut machine, 15, &[b"M-E\x00\x05", name].concat()).unwrap();
        assert_eq!(read_memory(&mut machine, 0x0600, 2).unwrap(), [index, 1]);
        assert_eq!(read_memory(&mut machine, 0x0300, 2).unwrap(), [18, 1]);
    }
}

#[test]
fn drive_code_steps_the_head_a_half_track_at_a_time() {
    let image = D64::of(b"GAME", &[(b"ONE", &prg(0x4000, &[1]))]).bytes;
    let code = [
        0x78, 0x20, 0x2E, 0xFA, // SEI, and a step
        0xA5, 0x4A, 0xD0, 0xF9, // until none is left
        0xAD, 0x00, 0x1C, 0x8D, 0x00, 0x06, // the port goes to $0600
        0x58, 0x60,
    ];
    for steps in [1, 3, -1i8, -6].map(i8::cast_unsigned) {
        let mut machine = with_disks(Standard::Pal, &[&image]);
        assert!(load(&mut machine, b"ONE"));
        let before = read_memory(&mut machine, 0x1C00, 1).unwrap()[0];
        write_memory(&mut machine, 0x4A, &[steps]);
        write_memory(&mut machine, 0x0500, &code);
        send(&mut machine, 15, b"M-E\x00\x05").unwrap();
        let after = read_memory(&mut machine, 0x0600, 1).unwrap()[0];
        assert_eq!(after & 3, before.wrapping_add(steps) & 3);
    }
}

#[test]
fn a_lone_star_loads_the_first_file_and_later_the_last_program() {
    let [one, two] = [1, 2].map(|byte| prg(0x4000, &[byte]));
    let image = D64::of(b"GAME", &[(b"ONE", &one), (b"TWO", &two)]).bytes;
    let mut machine = with_disks(Standard::Pal, &[&image]);
    let first_byte = |name: &[u8]| {
        assert!(load(&mut machine, name));
        machine.ram()[0x4000]
    };
    assert_eq!(
        [&b"*"[..], b"TWO", b"*", b"0:*"].map(first_byte),
        [1, 2, 2, 1]
    );
}

#[test]
fn a_run_with_a_busy_drive_is_the_same_however_it_is_cut() {
    let image = fast_loader::disk(b"GAME", &prg(0x4000, &noise(600))).bytes;
    let arrival = |piece| {
        let mut machine = with_disks(Standard::Pal, &[&image]);
        machine
            .start(&volume_of(&image).files[0].program().unwrap())
            .unwrap();
        while machine.cpu.pc != 0x4000 && machine.now() < Cycle(4_000_000) {
            machine
                .run(machine.now() + Cycle(piece), Some(0x4000))
                .unwrap();
        }
        (machine.cpu.pc, machine.now())
    };
    assert_eq!(arrival(997), arrival(4_000_000));
}

#[test]
fn the_drive_says_that_it_is_a_1541_with_no_disk_in_it() {
    let mut machine = with_disks(Standard::Pal, &[]);
    assert_eq!(read_memory(&mut machine, 0xE5C4, 4).unwrap(), b"154\xB1");
    let no_sync = 3;
    assert_eq!(job(&mut machine, 0x80, 18, 0), no_sync);
}

#[test]
fn a_job_gives_the_error_that_the_image_has_for_its_sector() {
    let errors = [2, 4, 5, 9, 11];
    let places = errors.map(|code| (3, code, code));
    let mut machine = with_disks(Standard::Pal, &[&D64::new(b"DISK").with_errors(&places)]);
    for code in errors.into_iter().chain([1]) {
        assert_eq!(job(&mut machine, 0x80, 3, code), code);
    }
}

#[test]
fn what_is_written_lasts_for_the_run_and_leaves_the_disk_as_it_was() {
    let disk = D64::of(b"DISK", &[(b"SCORES", &prg(0xC000, &[1, 2, 3]))]);
    for image in [disk.bytes.clone(), disk.g64_turned(77)] {
        let [track, sector] = volume_of(&image).files[0].first_sector.unwrap();
        let mut machine = with_disks(Standard::Pal, &[&image]);
        let mut untouched = machine.clone();
        assert_eq!(job(&mut machine, 0x80, track, sector), 1);
        write_memory(&mut machine, 0x0304, &[7, 8]);
        assert_eq!(job(&mut machine, 0x90, track, sector), 1);
        assert!(load(&mut machine, b"SCORES") && load(&mut untouched, b"SCORES"));
        assert_eq!(machine.ram()[0xC000..0xC003], [7, 8, 3]);
        assert_eq!(untouched.ram()[0xC000..0xC003], [1, 2, 3]);
    }
}

#[test]
fn a_saved_file_and_a_written_block_can_be_read_back() {
    let mut machine = with_disks(Standard::Pal, &[&D64::new(b"DISK").bytes]);
    machine.load(0xFB, &[0x00, 0xC0]);
    machine.load(0xC000, b"HIGH");
    name_file(&mut machine, b"@0:SCORES", 1);
    call(&mut machine, SAVE, [0xFB, 0x04, 0xC0]).unwrap();
    machine.load(0xC000, b"lower");
    assert!(load(&mut machine, b"SCORES"));
    assert_eq!(&machine.ram()[0xC000..0xC005], b"HIGHr");

    name_file(&mut machine, b"#", 2);
    call(&mut machine, OPEN, [0; 3]).unwrap();
    for (channel, bytes) in [(15, &b"B-P 2 0"[..]), (2, b"BLOCK"), (15, b"U2 2 0 5 6")] {
        send(&mut machine, channel, bytes).unwrap();
    }
    call(&mut machine, CLOSE, [2, 0, 0]).unwrap();
    assert_eq!(job(&mut machine, 0x80, 5, 6), 1);
    assert_eq!(read_memory(&mut machine, 0x0300, 5).unwrap(), b"BLOCK");
}

#[test]
fn chrin_gives_returns_past_the_end_of_an_answer() {
    let mut machine = with_disks(Standard::Pal, &[]);
    name_file(&mut machine, b"M-R\xC4\xE5\x02", 15);
    call(&mut machine, OPEN, [0; 3]).unwrap();
    call(&mut machine, 0xFFC6, [0, 15, 0]).unwrap();
    let bytes = [(); 4].map(|()| call(&mut machine, 0xFFCF, [0; 3]).unwrap());
    assert_eq!(&bytes, b"15\r\r");
}

#[test]
fn an_entry_that_the_rom_lacks_is_a_fault_that_names_it() {
    let mut machine = with_disks(Standard::Pal, &[]);
    write_memory(&mut machine, 0x0500, &[0x20, 0x34, 0xCD]);
    send(&mut machine, 15, b"M-E\x00\x05").unwrap();
    // BIT $DD00, until the drive pulls DATA low.
    machine.load(0xC000, &[0x2C, 0x00, 0xDD, 0x30, 0xFB]);
    let fault = call(&mut machine, 0xC000, [0; 3]).unwrap_err();
    assert!(fault.to_string().contains("1541's ROM at $CD34"), "{fault}");
}

/// The computer's end of the standard protocol, as Commodore's manual times it.
struct BitBanger<'a>(&'a mut Machine);

impl BitBanger<'_> {
    const ATN: u8 = 0x08;
    const CLOCK: u8 = 0x10;
    const DATA: u8 = 0x20;

    fn pull(&mut self, lines: u8, cycles: u64) {
        self.0.poke(0xDD00, 0x03 | lines);
        self.0.wait_until(self.0.now() + Cycle(cycles));
    }

    /// Waits for a line to have a level, and says whether DATA is high then.
    fn wait(&mut self, line: u8, is_high: bool) -> bool {
        // LDA $DD00, RTS.
        self.0.load(0xC000, &[0xAD, 0x00, 0xDD, 0x60]);
        let mut ports = (0..1000).map(|_| call(self.0, 0xC000, [0; 3]).unwrap());
        ports
            .find(|port| (port & line << 2 != 0) == is_high)
            .expect("no answer")
            >= 0x80
    }

    fn send(&mut self, atn: u8, byte: u8) {
        self.pull(atn | Self::CLOCK, 200);
        self.wait(Self::DATA, false);
        self.pull(atn, 0);
        self.wait(Self::DATA, true);
        for bit in 0..8 {
            let data = if byte >> bit & 1 == 0 { Self::DATA } else { 0 };
            self.pull(atn | Self::CLOCK | data, 70);
            self.pull(atn | data, 20);
        }
        self.pull(atn | Self::CLOCK, 0);
        self.wait(Self::DATA, false);
    }

    fn receive(&mut self) -> u8 {
        self.wait(Self::CLOCK, true);
        self.pull(0, 0);
        self.wait(Self::CLOCK, false);
        let byte = (0..8).fold(0, |byte, bit| {
            let is_set = self.wait(Self::CLOCK, true);
            self.wait(Self::CLOCK, false);
            byte | u8::from(is_set) << bit
        });
        self.pull(Self::DATA, 0);
        byte
    }
}

#[test]
fn a_program_that_works_the_lines_itself_can_read_a_file() {
    let disk = D64::of(b"DISK", &[(b"AB", &[0x12, 0xC5, 0x7E, 0x00])]);
    let mut machine = with_disks(Standard::Pal, &[&disk.bytes]);
    let mut bus = BitBanger(&mut machine);
    let atn = BitBanger::ATN;
    for (atn, byte) in [(atn, 0x28), (atn, 0xF2), (0, b'A'), (0, b'B'), (atn, 0x3F)] {
        bus.send(atn, byte);
    }
    bus.pull(0, 1000);
    bus.send(atn, 0x48);
    bus.send(atn, 0x62);
    bus.pull(BitBanger::DATA, 0);
    bus.wait(BitBanger::CLOCK, false);
    assert_eq!([(); 3].map(|()| bus.receive()), [0x12, 0xC5, 0x7E]);
}

/// Two sides, which differ in the file `SIDE` and of which only the second has `LEVEL`.
fn two_sides() -> Machine {
    let first = D64::of(b"ONE", &[(b"SIDE", &prg(0xC000, &[1]))]);
    let second = D64::of(
        b"TWO",
        &[
            (b"SIDE", &prg(0xC000, &[2])),
            (b"LEVEL", &prg(0xC100, &[9])),
        ],
    );
    with_disks(Standard::Pal, &[&first.bytes, &second.bytes])
}

fn side_in(machine: &mut Machine) -> u8 {
    assert!(load(machine, b"SIDE"));
    machine.ram()[0xC000]
}

#[test]
fn the_side_that_has_a_file_is_put_in() {
    let mut machine = two_sides();
    assert_eq!(side_in(&mut machine), 1);
    assert!(load(&mut machine, b"LEVEL"));
    assert_eq!(side_in(&mut machine), 2);
    assert_eq!(machine.files_read()[1], Name(b"LEVEL".to_vec()));
}

#[test]
fn the_side_that_the_screen_asks_for_is_put_in() {
    let mut machine = two_sides();
    for &letter in b"INSERT SIDE B" {
        call(&mut machine, 0xFFD2, [letter, 0, 0]).unwrap();
    }
    for step in [Step::Rest { masked: true }, Step::Wait(Seconds(1.0).into())] {
        machine.apply(&step).unwrap();
    }
    assert_eq!(side_in(&mut machine), 2);
}

#[test]
fn a_loader_that_keeps_reading_the_header_is_given_the_next_side() {
    let mut machine = two_sides();
    let is_second = |machine: &mut Machine| {
        job(machine, 0x80, 18, 0);
        read_memory(machine, 0x0390, 3).unwrap() == b"TWO"
    };
    assert!(!is_second(&mut machine));
    assert!((0..100).any(|_| is_second(&mut machine)));
}

#[test]
fn four_zeros_are_recorded_as_commodores_table_says() {
    assert_eq!(gcr::encode(&[0; 4]), [0x52, 0x94, 0xA5, 0x29, 0x4A]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..seeded() })]

    #[test]
    fn a_recorded_track_gives_its_sectors_back_from_any_angle(
        track in 1..=42_u8,
        bytes in prop::collection::vec(any::<u8>(), 256),
        error in prop::sample::select(vec![20, 22, 23, 27]),
        angle in 0..6000_usize,
    ) {
        let count = [(17, 21), (24, 19), (30, 18), (42, 17)].into_iter().find(|&(last, _)| track <= last);
        let mut sectors = vec![Sector { bytes: bytes.try_into().unwrap(), error: None }; count.unwrap().1];
        sectors[3].error = Some(ReadError(error));
        let mut ring = gcr::record(track, &sectors, *b"ID");
        ring.rotate_left(angle);
        let read = Ring(&ring).sectors(track);
        prop_assert_eq!(read[3].error, sectors[3].error);
        sectors[3] = read[3].clone();
        prop_assert_eq!(read, sectors);
    }

    /// Code that is noise may do anything to the drive and its disk, but not to the host.
    #[test]
    fn any_code_on_any_g64_runs_without_a_panic(
        code in prop::collection::vec(
            prop_oneof![
                (any::<u8>(), 0..16_u8, prop::sample::select(vec![0x00, 0x18, 0x1C]))
                    .prop_map(|(value, low, high)| vec![0xA9, value, 0x8D, low, high]),
                prop::sample::select(vec![0xF24B_u16, 0xF2B0, 0xF497, 0xF50A, 0xF5F2, 0xF6D0, 0xF78F, 0xF7E6, 0xF8E0, 0xFEF3])
                    .prop_map(|entry| [&[0x20][..], &entry.to_le_bytes()].concat()),
                (any::<u8>(), 0..0x50_u8).prop_map(|(value, address)| vec![0xA9, value, 0x85, address]),
            ],
            40,
        ),
        damage in prop::collection::vec((9..2000_usize, any::<u8>()), 0..20),
    ) {
        let mut image = D64::new(b"DISK").g64();
        for (place, byte) in damage {
            image[place] = byte;
        }
        if let Ok(Some(Content::Volume(volume))) = formats::parse(&image, Path::new("disk")) {
            let mut machine = with_disks(Standard::Pal, &[]);
            machine.insert(&volume);
            let code = [code.concat(), vec![0x4C, 0x00, 0x05]].concat();
            for (address, piece) in (0x0500..).step_by(32).zip(code.chunks(32)) {
                write_memory(&mut machine, address, piece);
            }
            send(&mut machine, 15, b"M-E\x00\x05").unwrap();
            machine.apply(&Step::Rest { masked: true }).unwrap();
            prop_assert_eq!(machine.apply(&Step::Wait(Seconds(0.3).into())), Ok(()));
        }
    }
}
