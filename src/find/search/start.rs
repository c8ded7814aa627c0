//! The ways to start a tune, and to keep it going.

use std::fmt;
use std::sync::Arc;

use crate::chips::cpu::opcode::{
    BNE, DEY, JMP, JSR, LDA_IMMEDIATE, LDX_IMMEDIATE, LDY_IMMEDIATE, PHA, PHP, RTS, STA, STX, TSX,
    TXS, TYA,
};
use crate::hardware::map::PORT;
use crate::recipe::{Registers, Step};

/// RAM and the chips, with no ROM.
pub const NO_ROM: u8 = 0x35;
/// The same with the KERNAL.
pub const KERNAL_ONLY: u8 = 0x36;
/// Where the code goes that makes play code callable: in the stack's page, far below its top.
const ADAPTER: u16 = 0x0150;
/// The calls that fit there.
pub const LONGEST_SEQUENCE: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum CpuRegister {
    A,
    X,
    Y,
}

impl CpuRegister {
    pub const ALL: [Self; 3] = [Self::A, Self::X, Self::Y];

    /// Registers of 0, but for this one.
    pub fn holding(self, value: u8) -> Registers {
        let [a, x, y] = Self::ALL.map(|register| if register == self { value } else { 0 });
        Registers { a, x, y }
    }
}

/// A call of a routine with its registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RoutineCall {
    pub address: u16,
    pub registers: Registers,
}

/// Code to run: a routine, or with `until` some instructions from the middle of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Snippet {
    pub address: u16,
    pub until: Option<u16>,
}

impl Snippet {
    pub fn routine(address: u16) -> Self {
        Self {
            address,
            until: None,
        }
    }

    fn step(self, registers: Registers) -> Step {
        let address = self.address;
        match self.until {
            Some(until) => Step::RunTo {
                address,
                registers,
                until,
            },
            None => Step::Call { address, registers },
        }
    }
}

/// How a driver is asked for a tune.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StartMethod {
    /// Code that takes the argument in one register, and 0 in the others.
    Numbered {
        code: Snippet,
        register: CpuRegister,
    },
    /// Code that starts one tune only.
    Fixed { code: Snippet, registers: Registers },
    /// The argument is poked into a byte that the play routine reads.
    Poke { address: u16 },
}

impl StartMethod {
    /// The address of its code, or of the byte that it pokes.
    pub fn address(self) -> u16 {
        match self {
            Self::Numbered { code, .. } | Self::Fixed { code, .. } => code.address,
            Self::Poke { address } => address,
        }
    }

    pub fn is_fixed(self) -> bool {
        matches!(self, Self::Fixed { .. })
    }

    pub fn is_numbered(self) -> bool {
        matches!(self, Self::Numbered { .. })
    }

    pub fn is_poke(self) -> bool {
        matches!(self, Self::Poke { .. })
    }

    pub fn with(self, argument: u8) -> Start {
        Start {
            method: self,
            argument,
        }
    }
}

impl fmt::Display for StartMethod {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Numbered { code, .. } | Self::Fixed { code, .. }) = self else {
            return write!(formatter, "a poke to ${:04X}", self.address());
        };
        match code.until {
            Some(until) => write!(formatter, "running ${:04X} to ${until:04X}", code.address)?,
            None => write!(formatter, "a call to ${:04X}", code.address)?,
        }
        match self {
            Self::Numbered { register, .. } => write!(formatter, " with {register:?}"),
            _ => Ok(()),
        }
    }
}

/// A way to start tunes, with its argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Start {
    pub method: StartMethod,
    pub argument: u8,
}

impl Start {
    /// Runs the code with registers of 0.
    pub fn plain(code: Snippet) -> Self {
        let registers = Registers::default();
        StartMethod::Fixed { code, registers }.with(0)
    }

    /// A call as a numbered start, if it sets only one register.
    pub fn of(RoutineCall { address, registers }: RoutineCall) -> Self {
        let code = Snippet::routine(address);
        let mut values = CpuRegister::ALL
            .into_iter()
            .zip([registers.a, registers.x, registers.y]);
        match values.find(|&(register, value)| register.holding(value) == registers) {
            Some((register, value)) => StartMethod::Numbered { code, register }.with(value),
            None => StartMethod::Fixed { code, registers }.with(0),
        }
    }

    pub fn step(self) -> Step {
        match self.method {
            StartMethod::Numbered { code, register } => code.step(register.holding(self.argument)),
            StartMethod::Fixed { code, registers } => code.step(registers),
            StartMethod::Poke { address } => Step::Poke {
                address,
                value: self.argument,
            },
        }
    }
}

impl fmt::Display for Start {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.method {
            StartMethod::Fixed { .. } => self.method.fmt(formatter),
            method => write!(formatter, "{method} = {}", self.argument),
        }
    }
}

/// The code that a driver needs run at each tick.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Play {
    Routine(u16),
    /// Several routines in turn, as for a driver with one for each voice.
    Sequence(Arc<[RoutineCall]>),
    /// An interrupt handler, which may leave by way of the KERNAL.
    Handler {
        address: u16,
        needs_kernal: bool,
    },
}

impl Play {
    /// The first of the game's instructions that it runs.
    pub fn address(&self) -> u16 {
        match self {
            Self::Routine(address) | Self::Handler { address, .. } => *address,
            Self::Sequence(calls) => calls.first().map_or(ADAPTER, |call| call.address),
        }
    }

    /// The address to call, once [`Self::adapter`] is in place.
    pub fn entry(&self) -> u16 {
        match self {
            Self::Routine(address) => *address,
            _ => ADAPTER,
        }
    }

    pub fn is_handler(&self) -> bool {
        matches!(self, Self::Handler { .. })
    }

    /// Whether an address is in the adapter, and so not the game's.
    pub fn is_adapter(address: u16) -> bool {
        (ADAPTER..ADAPTER + 0x70).contains(&address)
    }

    /// The step that loads a routine of ours to run this code, unless it is a routine itself.
    pub fn adapter(&self) -> Option<Step> {
        let bytes = match *self {
            Self::Routine(_) => return None,
            Self::Sequence(ref calls) => calls.iter().flat_map(call_code).chain([RTS]).collect(),
            Self::Handler {
                address,
                needs_kernal,
            } => interrupt_code(address, needs_kernal),
        };
        Some(Step::Load {
            address: ADAPTER,
            bytes: bytes.into(),
        })
    }
}

fn call_code(&RoutineCall { address, registers }: &RoutineCall) -> [u8; 9] {
    let (Registers { a, x, y }, [low, high]) = (registers, address.to_le_bytes());
    [
        LDA_IMMEDIATE,
        a,
        LDX_IMMEDIATE,
        x,
        LDY_IMMEDIATE,
        y,
        JSR,
        low,
        high,
    ]
}

/// Stacks two interrupt frames, since a handler behind the KERNAL's vector pulls three bytes more.
#[rustfmt::skip]
fn interrupt_code(handler: u16, needs_kernal: bool) -> Vec<u8> {
    let [port_low, port_high] = PORT.to_le_bytes();
    let mut code = if needs_kernal { vec![LDA_IMMEDIATE, KERNAL_ONLY, STA, port_low, port_high] } else { Vec::new() };
    let back = ADAPTER + code.len() as u16 + 20;
    let ([back_low, back_high], [low, high]) = (back.to_le_bytes(), handler.to_le_bytes());
    code.extend([
        TSX, STX, back_low + 1, back_high,
        LDY_IMMEDIATE, 2,
        LDA_IMMEDIATE, back_high, PHA, LDA_IMMEDIATE, back_low, PHA, PHP, DEY, BNE, -10i8 as u8,
        // The KERNAL leaves 0 in A.
        TYA, JMP, low, high,
        LDX_IMMEDIATE, 0, TXS, RTS,
    ]);
    code
}

impl fmt::Display for Play {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Routine(address) => write!(formatter, "the routine at ${address:04X}"),
            Self::Handler { address, .. } => write!(formatter, "the handler at ${address:04X}"),
            Self::Sequence(calls) => {
                write!(
                    formatter,
                    "the {} routines from ${:04X} on",
                    calls.len(),
                    self.address()
                )
            }
        }
    }
}
