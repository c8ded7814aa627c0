//! Settles which computer a BASIC program is for, and moves it to where that one keeps BASIC.

use super::Content;
use crate::basic::clues::Clues;
use crate::basic::token;
use crate::hardware::{Computer, Expansion};
use crate::media::{Program, Volume};

/// A computer as the user names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComputerKind {
    C64,
    Vic20,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Misplaced {
    #[error("this is a program for the {0}, not for the C64 or VIC-20")]
    OtherComputer(&'static str),
    #[error("the program takes {size} bytes, and a {computer} has room for {}", computer.basic_room())]
    TooLarge { size: usize, computer: Computer },
}

/// A disk or tape is refused only if none of its BASIC programs can be placed.
pub fn place(content: &mut Content, machine: Option<ComputerKind>) -> Result<(), Misplaced> {
    match content {
        Content::Program(program) if program.is_basic() => *program = placed(program, machine)?,
        Content::Volume(volume) => place_files(volume, machine)?,
        _ => {}
    }
    Ok(())
}

fn place_files(volume: &mut Volume, machine: Option<ComputerKind>) -> Result<(), Misplaced> {
    let mut outcomes = Vec::new();
    for file in &mut volume.files {
        let Some(program) = file.program() else {
            continue;
        };
        outcomes.push(if program.is_basic() {
            placed(&program, machine).map(|moved| {
                if moved.address != program.address {
                    file.bytes = Ok([&moved.address.to_le_bytes(), &*moved.bytes]
                        .concat()
                        .into());
                }
                true
            })
        } else {
            Ok(false)
        });
    }
    match outcomes.first() {
        Some(&Err(error)) if !outcomes.contains(&Ok(true)) => Err(error),
        _ => Ok(()),
    }
}

fn placed(program: &Program, machine: Option<ComputerKind>) -> Result<Program, Misplaced> {
    let clues = Clues::of(&program.bytes);
    let saved_on = Computer::with_basic_at(program.address);
    let other = other_computer(program, &clues);
    // LOAD moves a program to the start of BASIC, so one can have been saved on another computer than its own.
    let evident = clues
        .computer()
        .filter(|_| !clues.has_code && !clues.is_extended);
    let wanted = match (machine, evident, other) {
        _ if saved_on.is_none() && other.is_none() => return Ok(program.clone()),
        (Some(ComputerKind::C64), ..) => Computer::C64,
        (Some(ComputerKind::Vic20), ..) => Computer::Vic20(clues.expansion()),
        (None, Some(computer), _) => computer,
        (None, None, Some(name)) => return Err(Misplaced::OtherComputer(name)),
        (None, None, None) => return Ok(program.clone()),
    };
    let size = program.bytes.len();
    let is_at_home = |home: Computer| {
        (home == Computer::C64) == (wanted == Computer::C64)
            && (clues.has_code || size <= home.basic_room() || home == wanted)
    };
    if saved_on.is_some_and(is_at_home) {
        return Ok(program.clone());
    } else if size > wanted.basic_room() {
        return Err(Misplaced::TooLarge {
            size,
            computer: wanted,
        });
    }
    let (address, mut bytes) = (wanted.basic_start(), program.bytes.to_vec());
    token::relink(&mut bytes, address);
    Ok(Program {
        name: program.name.clone(),
        address,
        bytes: bytes.into(),
    })
}

/// The PET and the Plus/4 start BASIC where a VIC-20 can, and are told by their chips, keywords and size.
fn other_computer(program: &Program, clues: &Clues) -> Option<&'static str> {
    let outweighs = |count: usize, expansion| {
        let overflows = program.bytes.len() > Computer::Vic20(expansion).basic_room();
        count > clues.of_vic20() || clues.of_vic20() == 0 && (clues.is_extended || overflows)
    };
    match program.address {
        0x0401 if outweighs(clues.of_pet(), Expansion::ThreeK) => Some("PET"),
        0x1001 if outweighs(clues.of_plus4(), Expansion::None) => Some("Plus/4 or C16"),
        0x1C01 | 0x4001 => Some("C128"),
        0x0003 => Some("CBM-II"),
        0x2001 => Some("C65 or MEGA65"),
        _ => None,
    }
}
