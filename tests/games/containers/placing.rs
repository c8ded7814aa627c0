//! Which computer a BASIC program is for.

use sidetrack::internals::formats::Content;
use sidetrack::internals::formats::placing::{ComputerKind, place};
use sidetrack::internals::hardware::Computer::{self, C64, Vic20};
use sidetrack::internals::hardware::Expansion;
use sidetrack::internals::media::{File, FileKind, Name, Program, Volume};

use super::open;
use crate::common::images::{p00, prg};

const PRINT: &[u8] = b"\x99";
const POKE_SID: &[u8] = b"\x9754296,15";
const POKE_VIC: &[u8] = b"\x9736878,15";

/// A program of one line.
fn saved(start: u16, tokens: &[u8]) -> Vec<u8> {
    let link = (start + 5 + tokens.len() as u16).to_le_bytes();
    prg(start, &[&link, &[10, 0], tokens, &[0; 3]].concat())
}

fn placed(file: &[u8], machine: Option<ComputerKind>) -> Result<Program, String> {
    let mut content = open(file);
    place(&mut content, machine).map_err(|error| error.to_string())?;
    let Content::Program(program) = content else {
        panic!("not a program")
    };
    Ok(program)
}

fn computer(file: &[u8]) -> Computer {
    placed(file, None).unwrap().computer()
}

#[test]
fn the_load_address_tells_the_computer_and_its_memory() {
    for (start, expected) in [
        (0x0801, C64),
        (0x1001, Vic20(Expansion::None)),
        (0x0401, Vic20(Expansion::ThreeK)),
        (0x1201, Vic20(Expansion::Large)),
    ] {
        assert_eq!(computer(&saved(start, PRINT)), expected);
        assert_eq!(computer(&p00(b"GAME", &saved(start, PRINT))), expected);
    }
    assert_eq!(computer(&prg(0x1001, super::CODE)), C64);
}

#[test]
fn a_listing_is_for_the_computer_that_it_pokes() {
    let padding = |lines| {
        (100..100 + lines)
            .map(|number| format!("{number} ?\"{{92 spaces}}\n"))
            .collect::<String>()
    };
    for (text, lines, expected) in [
        ("1 ?\"36878\":rem 36878", 0, C64),
        ("1 poke 54296,15:poke 36878,0", 0, C64),
        ("1 v=36878", 0, Vic20(Expansion::None)),
        ("1 v=36878:s=7680", 40, Vic20(Expansion::ThreeK)),
        ("1 v=36878:c=37888", 0, Vic20(Expansion::Large)),
        ("1 v=36878", 80, Vic20(Expansion::Large)),
        (";a.prg ==1201==\n1 v=36878", 0, Vic20(Expansion::Large)),
    ] {
        assert_eq!(
            computer(format!("{text}\n2 goto 1\n{}", padding(lines)).as_bytes()),
            expected,
            "{text}"
        );
    }
}

#[test]
fn a_program_is_moved_and_relinked_as_load_does() {
    for (from, tokens, machine, to) in [
        (0x1001, POKE_VIC, Some(ComputerKind::C64), 0x0801),
        (0x0801, POKE_SID, Some(ComputerKind::Vic20), 0x1001),
        (0x1201, POKE_VIC, Some(ComputerKind::Vic20), 0x1201),
        (0x1C01, PRINT, Some(ComputerKind::C64), 0x0801),
        (0x1C01, POKE_SID, None, 0x0801),
    ] {
        let program = placed(&saved(from, tokens), machine).unwrap();
        assert_eq!(prg(program.address, &program.bytes), saved(to, tokens));
    }
}

#[test]
fn another_computers_program_says_which() {
    for (start, tokens, name) in [
        (0x0401, &b"\x9759467,16"[..], "the PET"),
        (0x1001, b"\xDA1,500,30", "the Plus/4"),
        (0x1001, b"\x9765297,8", "the Plus/4"),
        (0x1C01, PRINT, "the C128"),
    ] {
        assert!(
            placed(&saved(start, tokens), None)
                .unwrap_err()
                .contains(name)
        );
    }
}

#[test]
fn a_disk_is_refused_only_if_all_its_basic_is_for_another_computer() {
    let disk = |starts: &[u16]| {
        let file = |&start| File {
            name: Name::default(),
            kind: FileKind::Program,
            bytes: Ok(saved(start, PRINT).into()),
            first_sector: None,
        };
        Content::Volume(Volume {
            name: Name::default(),
            files: starts.iter().map(file).collect(),
            disk: None,
            tape: None,
        })
    };
    assert!(place(&mut disk(&[0x1C01]), None).is_err());
    let mut mixed = disk(&[0x1C01, 0x0801]);
    assert!(place(&mut mixed, None).is_ok());
    place(&mut mixed, Some(ComputerKind::Vic20)).unwrap();
    let Content::Volume(volume) = mixed else {
        panic!("not a volume")
    };
    assert_eq!(
        volume.files[1].bytes.as_deref(),
        Ok(&saved(0x1001, PRINT)[..])
    );
}
