//! Turns recipes into the 6502 code that starts them and keeps them going.

use super::Unfit;
use super::code::Assembler;
use super::footprint::{ChipSetUp, NeededMemory};
use super::layout::{Addresses, PIECE_ENTRY};
use crate::chips::cpu::opcode::*;
use crate::formats::psid::write::MARK;
use crate::formats::psid::{Flavour, Speeds};
use crate::hardware::map::{
    CIA_1_CRA, CIA_1_ICR, CIA_1_TA_LO, PORT, VIC_INTERRUPT, VIC_INTERRUPT_ENABLE,
};
use crate::recipe::{Playback, Rate, Recipe, Registers, Speed, Step};
use crate::time::{Clock, Seconds, Standard};

mod fixed {
    include!(concat!(env!("OUT_DIR"), "/rip_driver.rs"));
}

const USUAL_DIRECTIONS: u8 = 0x2F;
/// The subtune, from 0, whose speed bit stands for all after it.
const LAST_SPEED_BIT: usize = 31;
/// A copy is unrolled.
const LONGEST_COPY: u16 = 256;

/// How much of the machine the driver takes over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DriverStyle {
    /// A PSID that leaves interrupts to the player.
    Plain,
    /// A PSID for a tune whose start sets up interrupts of its own, which are then undone.
    Guarded,
    /// An RSID.
    Real,
}

impl DriverStyle {
    pub fn suits(self, recipe: &Recipe) -> bool {
        self == Self::Real
            || matches!(
                recipe.playback,
                Playback::Play {
                    takes_nmi: false,
                    ..
                }
            )
    }
}

/// One subtune, as the driver starts it.
pub struct DriverEntry<'a> {
    pub recipe: &'a Recipe,
    pub set_up: &'a ChipSetUp,
}

/// The code that a rip gets in place of its game.
pub struct RipDriver<'a> {
    pub style: DriverStyle,
    pub standard: Standard,
    pub subtunes: &'a [DriverEntry<'a>],
    pub memory: &'a NeededMemory,
    pub pieces: &'a [Addresses],
}

/// Where a label of the fixed part has been moved to.
fn label(code: &Assembler, assembled: u16) -> u16 {
    code.base.wrapping_add(assembled - fixed::ORIGIN)
}

impl RipDriver<'_> {
    /// Its init is at `base`. Its length does not depend on that.
    pub fn assemble(&self, base: u16) -> Result<(Vec<u8>, Flavour), Unfit> {
        let mut code = fixed_part(base);
        let mut set_ups: Vec<(&ChipSetUp, u16)> = Vec::new();
        let mut starts = Vec::new();
        for (index, subtune) in self.subtunes.iter().enumerate() {
            let known = set_ups
                .iter()
                .find(|(other, _)| *other == subtune.set_up)
                .copied();
            let (_, set_up) = known.unwrap_or_else(|| {
                let written = (subtune.set_up, self.set_up(&mut code, subtune.set_up));
                set_ups.push(written);
                written
            });
            starts.push(code.here().to_le_bytes());
            self.start(&mut code, subtune.recipe, set_up, self.speed(index))?;
        }
        for (half, operand) in [fixed::STARTS_LOW, fixed::STARTS_HIGH]
            .into_iter()
            .enumerate()
        {
            code.fill(label(&code, operand), &code.here().to_le_bytes());
            code.bytes.extend(starts.iter().map(|start| start[half]));
        }
        self.pack(&mut code);
        code.put(MARK);
        let flavour = match self.style {
            DriverStyle::Real => Flavour::Rsid,
            _ => Flavour::Psid {
                play: Some(label(&code, fixed::PLAY)),
                speeds: Speeds::new((0..self.subtunes.len()).map(|index| self.speed(index))),
            },
        };
        Ok((code.bytes, flavour))
    }

    fn speed(&self, index: usize) -> Speed {
        let sharing = match index {
            ..LAST_SPEED_BIT => &self.subtunes[index..=index],
            _ => &self.subtunes[LAST_SPEED_BIT..],
        };
        let is_once_a_frame = |subtune: &DriverEntry| {
            matches!(
                subtune.recipe.playback,
                Playback::Play {
                    rate: Rate::PerFrame(..=1),
                    ..
                }
            )
        };
        if self.style == DriverStyle::Plain && sharing.iter().all(is_once_a_frame) {
            Speed::Frame
        } else {
            Speed::Timer
        }
    }

    fn pack(&self, code: &mut Assembler) {
        let [low, high] = code.here().to_le_bytes();
        code.fill(label(code, fixed::PIECES_LOW), &[low]);
        code.fill(label(code, fixed::PIECES_HIGH), &[high]);
        // The list's closing 0 is just below the first piece.
        let mut below = code
            .here()
            .wrapping_add((self.pieces.len() * PIECE_ENTRY) as u16);
        for piece in self.pieces {
            code.put(&[piece.len() as u8]);
            code.put(&below.to_le_bytes());
            code.put(&(piece.start as u16).wrapping_sub(1).to_le_bytes());
            below = below.wrapping_add(piece.len() as u16);
        }
        code.put(&[0]);
        for piece in self.pieces {
            code.put(&self.memory.bytes[piece.clone()]);
        }
    }

    /// Writes a routine that sets up the chips and the port, and gives its address.
    fn set_up(&self, code: &mut Assembler, set_up: &ChipSetUp) -> u16 {
        let address = code.here();
        let others = set_up
            .other_chips
            .iter()
            .filter(|_| self.style == DriverStyle::Real);
        for &(register, value) in set_up.sids.iter().chain(others) {
            code.poke(register, value);
        }
        let [directions, port] = set_up.port;
        if directions != USUAL_DIRECTIONS {
            code.poke(0, directions);
        }
        code.poke(PORT, port);
        code.put(&[RTS]);
        address
    }

    fn start(
        &self,
        code: &mut Assembler,
        recipe: &Recipe,
        set_up: u16,
        speed: Speed,
    ) -> Result<(), Unfit> {
        code.poke(PORT, 0x35);
        if self.style != DriverStyle::Plain && recipe.playback != Playback::Free {
            stop_interrupts(code);
        }
        code.absolute(JSR, set_up);
        let steps = match (recipe.playback, recipe.start.as_slice()) {
            (
                Playback::Free,
                [
                    steps @ ..,
                    Step::RunTo {
                        address, registers, ..
                    },
                ],
            ) => {
                steps.iter().try_for_each(|step| self.step(code, step))?;
                enter(code, JMP, *address, *registers);
                return Ok(());
            }
            (_, steps) => steps,
        };
        steps.iter().try_for_each(|step| self.step(code, step))?;
        match recipe.playback {
            Playback::Play { address, rate, .. } => {
                return self.keep_playing(code, address, rate, speed);
            }
            Playback::Halt => code.put(&[SEI]),
            Playback::Free | Playback::Sid(_) => {}
        }
        code.absolute(JMP, code.here());
        Ok(())
    }

    fn keep_playing(
        &self,
        code: &mut Assembler,
        play: u16,
        rate: Rate,
        speed: Speed,
    ) -> Result<(), Unfit> {
        code.put(&[SEI]);
        code.poke_word(label(code, fixed::PLAY_ROUTINE), play);
        if self.style != DriverStyle::Real {
            code.absolute(JSR, label(code, fixed::LEAVE));
        }
        if self.style != DriverStyle::Plain {
            stop_interrupts(code);
        }
        if speed == Speed::Timer {
            let period = match rate {
                Rate::PerFrame(calls) => {
                    Clock::c64(self.standard).frame().0 / u64::from(calls.max(1))
                }
                Rate::Every(period) => period.0,
            };
            let latch = u16::try_from(period.saturating_sub(1)).map_err(|_| Unfit::Rate)?;
            code.poke_word(CIA_1_TA_LO, latch);
            code.poke(CIA_1_CRA, 0x11);
        }
        match self.style {
            DriverStyle::Plain => {}
            DriverStyle::Guarded => code.poke(CIA_1_ICR, 0x81),
            DriverStyle::Real => code.absolute(JMP, label(code, fixed::PLAY_FOR_EVER)),
        }
        code.put(&[RTS]);
        Ok(())
    }

    fn step(&self, code: &mut Assembler, step: &Step) -> Result<(), Unfit> {
        match *step {
            Step::Poke { address, value } => code.poke(address, value),
            Step::Call { address, registers } => enter(code, JSR, address, registers),
            Step::Copy { from, to, length } if length <= LONGEST_COPY => {
                in_plain_ram(code, |code| code.copy(from, to, length));
            }
            Step::RunTo {
                address,
                registers,
                until,
            } => run_to(code, address, registers, until),
            Step::Rest { masked } => code.put(&[if masked { SEI } else { CLI }]),
            Step::Wait(delay) => self.wait(code, delay.under(self.standard)),
            Step::Pause(span) => self.wait(code, span),
            _ => return Err(Unfit::Step),
        }
        Ok(())
    }

    fn wait(&self, code: &mut Assembler, span: Seconds) {
        let clock = Clock::c64(self.standard);
        let mut frames = clock.cycles(span).0.div_ceil(clock.frame().0);
        while frames > 0 {
            let some = frames.min(u8::MAX.into());
            code.put(&[LDX_IMMEDIATE, some as u8]);
            code.absolute(JSR, label(code, fixed::WAIT_FRAMES));
            frames -= some;
        }
    }
}

fn fixed_part(base: u16) -> Assembler {
    let mut code = Assembler::at(base);
    code.put(fixed::BYTES);
    let own = fixed::ORIGIN..fixed::ORIGIN + fixed::BYTES.len() as u16;
    let mut at = usize::from(fixed::INIT - fixed::ORIGIN);
    while at < usize::from(fixed::VARIABLES - fixed::ORIGIN) {
        let length = usize::from(OPCODES[usize::from(fixed::BYTES[at])].length());
        if let [_, low, high] = fixed::BYTES[at..at + length]
            && let operand = u16::from_le_bytes([low, high])
            && own.contains(&operand)
        {
            let moved = label(&code, operand).to_le_bytes();
            code.bytes[at + 1..at + 3].copy_from_slice(&moved);
        }
        at += length;
    }
    code
}

fn stop_interrupts(code: &mut Assembler) {
    code.poke(CIA_1_ICR, 0x7F);
    code.absolute(LDA, CIA_1_ICR);
    code.poke(VIC_INTERRUPT_ENABLE, 0);
    code.poke(VIC_INTERRUPT, 0xFF);
}

fn enter(code: &mut Assembler, opcode: u8, address: u16, Registers { a, x, y }: Registers) {
    code.put(&[LDA_IMMEDIATE, a, LDX_IMMEDIATE, x, LDY_IMMEDIATE, y]);
    code.absolute(JSR, label(code, fixed::CLEAR_FLAGS));
    code.absolute(opcode, address);
}

fn in_plain_ram(code: &mut Assembler, write: impl FnOnce(&mut Assembler)) {
    code.absolute(LDA, PORT);
    code.put(&[PHA]);
    code.poke(PORT, 0x34);
    write(code);
    code.put(&[PLA]);
    code.absolute(STA, PORT);
}

/// Code that never returns is brought back by a jump, which is laid over it while it runs.
fn run_to(code: &mut Assembler, address: u16, registers: Registers, until: u16) {
    let stack = label(code, fixed::SAVED);
    let hidden = stack.wrapping_add(1);
    let lay_jump = |code: &mut Assembler, back: u16| {
        in_plain_ram(code, |code| {
            code.copy(until, hidden, 3);
            code.poke(until, JMP);
            code.poke_word(until.wrapping_add(1), back);
        });
        code.put(&[TSX]);
        code.absolute(STX, stack);
        enter(code, JSR, address, registers);
    };
    let mut dry_run = Assembler::at(code.here());
    lay_jump(&mut dry_run, 0);
    lay_jump(code, dry_run.here());
    code.absolute(LDX, stack);
    code.put(&[TXS]);
    in_plain_ram(code, |code| code.copy(hidden, until, 3));
}
