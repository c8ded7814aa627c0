//! The KERNAL as programs call it, starting a program, and the keyboard.

use sidetrack::internals::files::roms::RomFolderError;
use sidetrack::internals::hardware::keys::{Script, ScriptError};
use sidetrack::internals::hardware::{RomError, SidChip, SidModel};
use sidetrack::internals::machine::{Fault, Machine};
use sidetrack::internals::media::{File, FileKind, Name, Program, Volume};
use sidetrack::internals::recipe::{Registers, Step};
use sidetrack::internals::time::{Seconds, Standard};

const CHROUT: u16 = 0xFFD2;
const SCREEN: usize = 0x0400;

pub fn run(machine: &mut Machine, seconds: f64) -> Result<(), Fault> {
    let until = machine.now() + machine.clock().cycles(Seconds(seconds));
    machine.run(until, None).map(drop)
}

/// One line of BASIC at `$0801`, and machine code at `$0900`, which is 2304.
pub fn started(line: &[u8], code: &[u8]) -> Machine {
    let mut bytes = [&[1, 8, 10, 0], line].concat();
    bytes.resize(0xFF, 0);
    bytes.extend(code);
    let chips = [SidChip::built_in(SidModel::Mos6581)];
    let mut machine = Machine::boot(Standard::Pal, &chips).unwrap();
    let program = Program {
        name: Name::default(),
        address: 0x0801,
        bytes: bytes.into(),
    };
    machine.start(&program).unwrap();
    machine
}

pub fn running(code: &[u8]) -> Machine {
    let mut machine = started(b"\x9E2304", code);
    run(&mut machine, 0.1).unwrap();
    machine
}

/// At READY, with a disk that holds one file of three bytes for `$C000`.
pub fn with_disk() -> Machine {
    let mut machine = running(&[0x60]);
    let file = File {
        name: Name(b"LEVEL1".to_vec()),
        kind: FileKind::Program,
        bytes: Ok([0x00, 0xC0, 7, 8, 9].into()),
        first_sector: None,
    };
    machine.insert(&Volume {
        name: Name::default(),
        files: vec![file],
        disk: None,
        tape: None,
    });
    machine
}

pub fn call(machine: &mut Machine, address: u16, [a, x, y]: [u8; 3]) -> Result<u8, Fault> {
    machine.apply(&Step::Call {
        address,
        registers: Registers { a, x, y },
    })?;
    Ok(machine.cpu.a)
}

fn print(machine: &mut Machine, text: &[u8]) {
    for &code in text {
        call(machine, CHROUT, [code, 0, 0]).unwrap();
    }
}

pub fn name_file(machine: &mut Machine, name: &[u8], secondary: u8) {
    machine.load(0x2000, name);
    call(machine, 0xFFBD, [name.len() as u8, 0x00, 0x20]).unwrap();
    call(machine, 0xFFBA, [2, 8, secondary]).unwrap();
}

fn read_file(machine: &mut Machine, name: &[u8], secondary: u8) -> Vec<u8> {
    name_file(machine, name, secondary);
    call(machine, 0xFFC0, [0; 3]).unwrap();
    call(machine, 0xFFC6, [0, 2, 0]).unwrap();
    let mut bytes = Vec::new();
    while call(machine, 0xFFB7, [0; 3]) == Ok(0) {
        bytes.push(call(machine, 0xFFCF, [0; 3]).unwrap());
    }
    call(machine, 0xFFCC, [0; 3]).unwrap();
    call(machine, 0xFFC3, [2, 0, 0]).unwrap();
    bytes
}

#[test]
fn run_follows_a_sys_line_and_leaves_the_stack_as_basic_does() {
    // TSX, STX $C000, and a loop.
    let code = [0xBA, 0x8E, 0x00, 0xC0, 0x4C, 0x04, 0x09];
    for line in [
        &b"\x9E 2304 HELLO"[..],
        b"\x9E(2304)",
        b"\x9E\xC2(44)\xAC256\xAA256",
    ] {
        let mut machine = started(line, &code);
        run(&mut machine, 0.1).unwrap();
        assert_eq!(machine.ram()[0xC000], 0xF6, "{line:?}");
        assert_eq!(machine.ram()[0x01F7..0x01FB], [0x46, 0xE1, 0xE9, 0xA7]);
        assert_eq!((machine.ram()[0xBA], machine.ram()[0x39]), (8, 10));
    }
}

#[test]
fn an_unpacker_can_run_the_program_again_through_basic() {
    // INC $C000, JSR $A659, JMP $A7AE.
    let mut machine = started(
        b"\x9E2304",
        &[0xEE, 0x00, 0xC0, 0x20, 0x59, 0xA6, 0x4C, 0xAE, 0xA7],
    );
    machine.load(0xC000, &[0]);
    for count in 0..3 {
        let until = machine.now() + machine.clock().cycles(Seconds(1.0));
        machine.run(until, Some(0x0900)).unwrap();
        assert_eq!((machine.ram()[0xC000], machine.cpu.s), (count, 0xF6));
    }
}

#[test]
fn ready_idles_with_the_clock_running() {
    let mut machine = running(&[0x60]);
    let (jiffies, busy) = (machine.ram()[0xA2], machine.busy());
    run(&mut machine, 1.0).unwrap();
    assert!((59..=61).contains(&(machine.ram()[0xA2] - jiffies)));
    assert!((machine.busy() - busy).0 < 200_000);
}

#[test]
fn printing_obeys_control_codes_and_scrolls() {
    let mut machine = running(&[0x60]);
    print(&mut machine, b"\x93A\x12B\x92\x11\x9DC");
    assert_eq!(machine.ram()[SCREEN..][..3], [1, 0x82, b' ']);
    assert_eq!(machine.ram()[SCREEN + 41], 3);
    print(&mut machine, &[b'\r'; 24]);
    assert_eq!(machine.ram()[SCREEN..][..2], [b' ', 3]);
    call(&mut machine, 0xFFF0, [0, 5, 7]).unwrap();
    call(&mut machine, 0xBDCD, [0x04, 0xD2, 0]).unwrap();
    assert_eq!(&machine.ram()[SCREEN + 207..][..4], b"1234");
}

#[test]
fn typed_keys_reach_the_buffer_in_petscii() {
    let mut machine = running(&[0x4C, 0x00, 0x09]);
    machine.type_keys(&"y!{wait 0.5}{F2}{return}".parse().unwrap());
    run(&mut machine, 2.0).unwrap();
    let keys = [0; 5].map(|_| call(&mut machine, 0xFFE4, [0; 3]).unwrap());
    assert_eq!(keys, [b'Y', b'!', 137, 13, 0]);
}

#[test]
fn a_loop_that_polls_the_joystick_is_not_skipped_past_the_press() {
    // SEI; wait for bit 4 of $DC00 to fall.
    let mut machine = running(&[0x78, 0xAD, 0x00, 0xDC, 0x29, 0x10, 0xD0, 0xF9]);
    let (start, clock) = (machine.now(), machine.clock());
    machine.type_keys(&"{fire1}{wait 0.8}{up+fire}".parse().unwrap());
    machine
        .run(start + clock.cycles(Seconds(3.0)), Some(0x0908))
        .unwrap();
    assert!((clock.seconds(machine.now() - start).0 - 1.0).abs() < 0.001);
}

#[test]
fn a_bad_script_names_its_mistake() {
    let error = |text: &str| text.parse::<Script>().unwrap_err();
    assert_eq!(error("{fire"), ScriptError::Unclosed);
    assert_eq!(error("{fier}"), ScriptError::Name("fier".into()));
    assert_eq!(error("{wait -1}"), ScriptError::Time("wait -1".into()));
    assert_eq!(error("é"), ScriptError::Character('é'));
}

#[test]
fn load_takes_wildcards_and_either_address() {
    let mut machine = with_disk();
    for (name, secondary, address) in [(&b"0:L?V*"[..], 1, 0xC000), (b"LEVEL1,P", 0, 0x3000)] {
        name_file(&mut machine, name, secondary);
        call(&mut machine, 0xFFD5, [0, 0x00, 0x30]).unwrap();
        assert_eq!(machine.ram()[address..][..3], [7, 8, 9]);
        assert_eq!(
            [machine.cpu.x, machine.cpu.y],
            (address as u16 + 3).to_le_bytes()
        );
        assert!(!machine.cpu.flags.carry);
    }
}

#[test]
fn files_the_directory_and_the_status_are_read_through_channels() {
    let mut machine = with_disk();
    assert_eq!(
        read_file(&mut machine, b"LEVEL1,P,R", 2),
        [0x00, 0xC0, 7, 8, 9]
    );
    let directory = read_file(&mut machine, b"$", 0);
    assert_eq!(
        (&directory[39..47], directory.len()),
        (&b"\"LEVEL1\""[..], 96)
    );
    assert_eq!(read_file(&mut machine, b"", 15), b"00, OK,00,00\r");
    read_file(&mut machine, b"SCORES", 2);
    assert_eq!(
        read_file(&mut machine, b"", 15),
        b"62,FILE NOT FOUND,00,00\r"
    );
}

#[test]
fn a_missing_file_is_the_programs_to_handle_and_explains_a_crash() {
    let mut machine = with_disk();
    name_file(&mut machine, b"LEVEL2", 1);
    assert_eq!(call(&mut machine, 0xFFD5, [0; 3]), Ok(4));
    assert!(machine.cpu.flags.carry);
    machine.load(0xC000, &[0x02]);
    let fault = call(&mut machine, 0xC000, [0; 3]).unwrap_err();
    assert!(
        fault.to_string().contains("needs the file \"LEVEL2\""),
        "{fault}"
    );
}

#[test]
fn a_fast_loader_is_told_that_a_snapshot_will_work() {
    let mut machine = with_disk();
    name_file(&mut machine, b"M-E\x00\x05", 15);
    let fault = call(&mut machine, 0xFFC0, [0; 3]).unwrap_err();
    assert!(
        fault.to_string().contains("snapshot taken after loading"),
        "{fault}"
    );

    // BIT $DD00, until the drive pulls DATA low.
    let mut machine = with_disk();
    machine.load(0xC000, &[0x2C, 0x00, 0xDD, 0x30, 0xFB]);
    let fault = call(&mut machine, 0xC000, [0; 3]);
    assert!(
        matches!(fault, Err(Fault::NeedsDriveCode { .. })),
        "{fault:?}"
    );
}

#[test]
fn a_snapshot_leaves_commodores_keyboard_scan_by_way_of_its_stack() {
    let mut machine = running(&[0x4C, 0x00, 0x09]);
    // A saved byte, the way back to $EA7E, then Y, X, A, the status and the interrupted address.
    machine.load(0x01ED, &[0x55, 0x7D, 0xEA, 3, 2, 1, 0x20, 0x00, 0x09]);
    machine.jump(0xEAB3, Registers::default());
    machine.cpu.s = 0xEC;
    machine.resume_in_firmware();
    machine
        .run(machine.now() + machine.clock().frame(), Some(0x0900))
        .unwrap();
    let cpu = machine.cpu;
    assert_eq!(
        (cpu.pc, cpu.a, cpu.x, cpu.y, cpu.s),
        (0x0900, 1, 2, 3, 0xF5)
    );
}

#[test]
fn roms_are_known_by_content_and_booted() {
    let folder = tempfile::tempdir().unwrap();
    assert!(matches!(
        sidetrack::internals::files::roms::read(folder.path()),
        Err(RomFolderError::Unusable(RomError::Empty))
    ));
    // From reset: it writes to a CIA, stores 42, and asks for input.
    let mut kernal = [0; 0x2000];
    kernal[..10].copy_from_slice(&[0x8D, 0x0D, 0xDC, 0xA9, 42, 0x85, 0x02, 0x20, 0xCF, 0xFF]);
    kernal[0x1FD2..][..3].copy_from_slice(&[0x6C, 0x26, 0x03]);
    kernal[0x1FFC..][..2].copy_from_slice(&[0x00, 0xE0]);
    std::fs::write(folder.path().join("a"), kernal).unwrap();
    assert!(matches!(
        sidetrack::internals::files::roms::read(folder.path()),
        Err(RomFolderError::Unusable(RomError::Unpaired { .. }))
    ));

    let mut basic = [0; 0x2000];
    basic[..2].copy_from_slice(&[0x94, 0xE3]);
    std::fs::write(folder.path().join("b"), basic).unwrap();
    let mut machine =
        Machine::boot(Standard::Pal, &[SidChip::built_in(SidModel::Mos6581)]).unwrap();
    machine
        .fit_roms(&sidetrack::internals::files::roms::read(folder.path()).unwrap())
        .unwrap();
    assert_eq!(machine.ram()[2], 42);
}
