//! The ways to get an input running, as its owner would.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Playback, Recipe, Step};
use crate::basic::token;
use crate::chips::cpu::Cpu;
use crate::formats::Content;
use crate::hardware::keys::Script;
use crate::hardware::{Computer, Hardware, SidModel, map};
use crate::media::{File, FileFault, FileKind, Name, Program, Volume};
use crate::time::Standard;

/// The stack, and the vectors of BASIC and the KERNAL: a file that loads over them starts itself.
const TAKEN_OVER: [usize; 4] = [0x01F8, 0x0302, 0x0326, map::STOP_VECTOR as usize];
/// `SEI`, and then `LDA #` or `LDX #`, as most machine code begins.
const ENTRIES: [[u8; 2]; 2] = [[0x78, 0xA9], [0x78, 0xA2]];
const MOST_GUESSES: usize = 4;

/// Steps that leave a freshly booted machine about to run a program.
#[derive(Clone, Debug, PartialEq)]
pub struct Launch {
    /// The program's name on its disk or tape.
    pub name: Option<Name>,
    pub steps: Vec<Step>,
    /// A snapshot's or a tape's own. Nothing else says, and most programs that people have are for PAL.
    pub standard: Standard,
    pub hardware: Hardware,
}

/// A program on a disk or tape that cannot be read.
#[derive(Clone, Debug, thiserror::Error)]
#[error("\"{name}\" cannot be read: {fault}")]
pub struct Unreadable {
    name: Name,
    fault: FileFault,
}

/// The programs that an input can start, in the order that a user would try them. A `.sid` file has none.
pub fn launches(content: &Content) -> Vec<Result<Launch, Unreadable>> {
    let launch = match content {
        Content::Sid(_) => return Vec::new(),
        Content::Volume(volume) => return programs(volume),
        Content::Program(program) => Launch::of(vec![Step::Start(program.clone())]),
        Content::Cartridge(cartridge) => Launch::of(vec![Step::Plug(cartridge.clone())]),
        Content::Snapshot(snapshot) => Launch {
            standard: snapshot.standard,
            hardware: Hardware::stock(Computer::C64, snapshot.sid_model.unwrap_or_default())
                .with_vic(snapshot.rare_vic),
            ..Launch::of(vec![Step::Resume(Arc::new((**snapshot).clone()))])
        },
    };
    vec![Ok(launch)]
}

/// Where a program that does not say how it is started might be entered, the likeliest first.
pub fn guesses(content: &Content) -> Vec<(u16, Launch)> {
    let Content::Program(program) = content else {
        return Vec::new();
    };
    let Program {
        address, ref bytes, ..
    } = *program;
    let basic_start = Computer::C64.basic_start();
    let first_line = basic_start
        .checked_sub(address)
        .and_then(|at| bytes.get(usize::from(at) + 4..));
    let mut tokens = first_line
        .unwrap_or_default()
        .iter()
        .take_while(|&&byte| byte != 0);
    if address == basic_start
        || program.computer() != Computer::C64
        || tokens.any(|&byte| byte == token::SYS)
    {
        return Vec::new();
    }
    let mut entries: Vec<u16> = (address..=u16::MAX)
        .zip(bytes.windows(2))
        .filter(|&(entry, code)| entry != address && ENTRIES.iter().any(|start| start == code))
        .map(|(entry, _)| entry)
        .collect();
    entries.sort_by_key(|entry| entry % 0x100 != 0);
    let launch = |entry: u16| {
        let rest = Program {
            address: entry,
            bytes: bytes[usize::from(entry - address)..].into(),
            ..program.clone()
        };
        let whole = Step::Load {
            address,
            bytes: bytes.clone(),
        };
        (entry, Launch::of(vec![whole, Step::Start(rest)]))
    };
    entries.into_iter().take(MOST_GUESSES).map(launch).collect()
}

impl Launch {
    /// The program left running from its start, with these keys being pressed.
    pub fn recipe(&self, keys: Option<&Script>) -> Recipe {
        let steps = self.steps.iter().cloned();
        Recipe::new(
            Arc::from_iter(steps.chain(keys.cloned().map(Step::Keys))),
            Playback::Free,
        )
    }

    /// The disk or tape that it is started from.
    pub fn volume(&self) -> Option<&Volume> {
        self.volumes().next()
    }

    /// That, and then the game's other sides.
    pub fn volumes(&self) -> impl Iterator<Item = &Volume> {
        self.steps.iter().rev().filter_map(|step| match step {
            Step::Insert(volume) => Some(&**volume),
            _ => None,
        })
    }

    /// The files of all its volumes, in order.
    pub fn files(&self) -> Vec<&File> {
        self.volumes().flat_map(|volume| &volume.files).collect()
    }

    /// Whether its standard is only a guess. A snapshot and a tape's recording say theirs.
    pub fn is_clock_assumed(&self) -> bool {
        !self.is_resumed() && self.volume().is_none_or(|volume| volume.tape.is_none())
    }

    /// Whether it is a snapshot, which is past its loading and unpacking.
    pub fn is_resumed(&self) -> bool {
        matches!(self.steps.last(), Some(Step::Resume(_)))
    }

    /// The CRC-32 of what it starts: a program from its entry on, a cartridge's banks, or RAM.
    pub fn checksum(&self) -> u32 {
        match self.steps.last() {
            Some(Step::Start(program)) => crc32fast::hash(&program.bytes),
            Some(Step::Resume(snapshot)) => crc32fast::hash(&snapshot.ram[..]),
            Some(Step::Plug(cartridge)) => {
                let mut hasher = crc32fast::Hasher::new();
                let chips = cartridge
                    .banks
                    .iter()
                    .flat_map(|bank| [&bank.low, &bank.high]);
                chips.flatten().for_each(|chip| hasher.update(&chip[..]));
                hasher.finalize()
            }
            _ => 0,
        }
    }

    fn of(steps: Vec<Step>) -> Self {
        let computer = match steps.last() {
            Some(Step::Start(program)) => program.computer(),
            _ => Computer::C64,
        };
        Self {
            name: None,
            steps,
            standard: Standard::Pal,
            hardware: Hardware::stock(computer, SidModel::default()),
        }
    }
}

/// What `LOAD"*",8,1` loads, and then each other program that can start without help. No load
/// outlives its own pointers, so a file that claims the zero page is only data.
fn programs(volume: &Volume) -> Vec<Result<Launch, Unreadable>> {
    let inserted = Step::Insert(Arc::new(volume.clone()));
    let (mut launches, mut seen) = (Vec::new(), HashSet::new());
    let is_program = |file: &&File| file.kind == FileKind::Program;
    for file in volume.files.iter().filter(is_program) {
        // Lines of art may all lead to the sectors of one real file.
        let shared = file.bytes.as_ref().map(|bytes| bytes.as_ptr());
        if shared.is_ok_and(|bytes| !seen.insert(bytes)) {
            continue;
        }
        let name = file.name.clone();
        if let Err(fault) = file.bytes {
            launches.push(Err(Unreadable { name, fault }));
        } else if let Some(program) = file.program()
            && (launches.is_empty() || is_runnable(&program) && program.address >= Cpu::STACK)
        {
            launches.push(Ok(Launch {
                name: Some(name),
                standard: volume
                    .tape
                    .as_ref()
                    .map_or(Standard::Pal, |tape| tape.standard),
                ..Launch::of(vec![inserted.clone(), Step::Start(program)])
            }));
        }
    }
    launches
}

/// Whether it can start without help.
pub fn is_runnable(program: &Program) -> bool {
    let start = usize::from(program.address);
    let covers = |address: &usize| (start..start + program.bytes.len()).contains(address);
    program.computer() != Computer::C64
        || covers(&Computer::C64.basic_start().into())
        || TAKEN_OVER.iter().any(covers)
}
