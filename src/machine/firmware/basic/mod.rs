//! BASIC V2, behind the statement loop in `basic.asm`.
//!
//! A statement is carried out at once, on the program, variables and stack in the machine's memory.
//! Then the time that it costs passes, and then the processor goes on.

mod arrays;
mod cost;
mod entries;
mod error;
mod expression;
mod files;
mod flow;
mod functions;
mod helpers;
mod input;
mod output;
mod program;
mod statements;
mod steering;
mod strings;
mod text;
mod variables;
mod waiting;

pub(super) use entries::STATEMENTS;
pub use error::{BasicError, Message};

use super::{BRIEF, Fault, Machine, kernal};
use crate::time::Cycle;
use error::{Exit, Outcome};
use functions::UserCalls;
use waiting::DelayedAccess;

/// The high byte of the line number while a typed line runs.
const TYPED: u8 = 0xFF;
/// The stack pointer between statements, outside any loop or subroutine.
const EMPTY_STACK: u8 = 0xFA;

/// The little that is not kept in the machine's memory.
#[derive(Clone, Default)]
pub(super) struct Basic {
    /// The cycles that the last statement has yet to take, what it does then, and where it goes on.
    debt: u64,
    effect: Option<DelayedAccess>,
    resume: u16,
    user_calls: UserCalls,
    error: Option<BasicError>,
    is_at_prompt: bool,
}

/// The work of one service.
struct Interpreter<'a> {
    machine: &'a mut Machine,
    /// The text pointer, at the next byte to be read.
    at: u16,
    cost: u64,
    /// How deep in an expression it is.
    depth: u8,
    effect: Option<DelayedAccess>,
}

impl Machine {
    /// Gives nothing if the entry is none of BASIC's.
    pub(super) fn serve_basic(&mut self, entry: u16) -> Result<Option<Cycle>, Fault> {
        let work: fn(&mut Interpreter) -> Outcome = match entry {
            kernal::PASS_TIME => {
                self.pass_time();
                return Ok(Some(BRIEF));
            }
            kernal::AT_PROMPT => {
                self.firmware.basic.is_at_prompt = true;
                return self.loading_trouble().map_or(Ok(Some(BRIEF)), Err);
            }
            kernal::RELINK => return Ok(Some(self.relink())),
            kernal::NEXT_STATEMENT => |basic| basic.next_statement(),
            kernal::STATEMENT => |basic| basic.called_statement(),
            kernal::ENTER_LINE => |basic| basic.enter_line(),
            kernal::REPORT_ERROR => |basic| basic.report_error(),
            kernal::INPUT_TYPED => |basic| basic.take_typed_input(),
            kernal::LOADED => |basic| basic.finish_load(),
            kernal::USER_RETURNED => |basic| basic.resume_after_user_call(),
            _ => match entries::statement_at(entry) {
                Some(keyword) => return self.interpret(|basic| basic.called_command(keyword)),
                None => return self.serve_helper(entry),
            },
        };
        self.interpret(work)
    }

    fn interpret(
        &mut self,
        work: impl FnOnce(&mut Interpreter) -> Outcome,
    ) -> Result<Option<Cycle>, Fault> {
        let mut interpreter = Interpreter::new(self);
        let outcome = work(&mut interpreter);
        interpreter.finish(outcome)?;
        let Interpreter { cost, effect, .. } = interpreter;
        self.owe(cost, effect);
        Ok(Some(BRIEF))
    }
}

impl<'a> Interpreter<'a> {
    fn new(machine: &'a mut Machine) -> Self {
        Self {
            at: machine.pointer(kernal::TEXT_POINTER),
            machine,
            cost: 0,
            depth: 0,
            effect: None,
        }
    }

    fn finish(&mut self, outcome: Outcome) -> Result<(), Fault> {
        self.set_word(kernal::TEXT_POINTER, self.at);
        match outcome {
            Ok(()) => {}
            Err(Exit::Error(message)) => {
                self.machine.cpu.x = message as u8;
                self.jump(kernal::ERROR);
            }
            Err(Exit::UserCall) => self.jump(kernal::CALL_USER),
            Err(Exit::Fault(fault)) => return Err(*fault),
        }
        Ok(())
    }

    /// Chooses where the processor goes on.
    fn jump(&mut self, label: u16) {
        self.machine.cpu.pc = self.machine.entry(label);
    }

    fn charge(&mut self, cycles: u64) {
        self.cost += cycles;
    }

    /// Ends a statement that would never end, as on lines that are linked in a ring.
    fn check_time(&self) -> Outcome {
        match self.cost {
            ..cost::LONGEST_STATEMENT => Ok(()),
            _ => Err(Message::FormulaTooComplex.into()),
        }
    }

    /// Calls a service of the KERNAL with a byte in A and X, and gives what it leaves in A.
    fn call_kernal(&mut self, entry: u16, byte: u8) -> Outcome<u8> {
        let cpu = &mut self.machine.cpu;
        (cpu.a, cpu.x, cpu.flags.carry) = (byte, byte, false);
        let time = self.machine.serve(entry)?.unwrap_or(BRIEF);
        self.charge(time.0);
        self.kernal_outcome()
    }

    fn kernal_outcome(&self) -> Outcome<u8> {
        let cpu = &self.machine.cpu;
        match cpu.flags.carry {
            true => Err(Message::numbered(cpu.a).into()),
            false => Ok(cpu.a),
        }
    }

    fn byte(&self, address: u16) -> u8 {
        self.machine.variable(address)
    }

    fn word(&self, address: u16) -> u16 {
        self.machine.pointer(address)
    }

    fn bytes<const N: usize>(&self, address: u16) -> [u8; N] {
        std::array::from_fn(|offset| self.byte(address.wrapping_add(offset as u16)))
    }

    fn set_bytes(&mut self, address: u16, bytes: &[u8]) {
        self.machine.load(address, bytes);
    }

    fn set_word(&mut self, address: u16, word: u16) {
        self.machine.set_pointer(address, word);
    }

    /// Nothing while a typed line runs.
    fn line(&self) -> Option<u16> {
        self.machine.basic_line()
    }
}
