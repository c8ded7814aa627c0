//! BASIC's errors, and how it reports them.

use std::fmt;

use super::{EMPTY_STACK, Fault, Interpreter, kernal};
use crate::basic::number::NumberError;

macro_rules! messages {
    ($($number:literal $name:ident $text:literal,)*) => {
        /// By the number that machine code gives in X.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Message {
            $($name = $number,)*
        }

        impl Message {
            pub(super) fn numbered(number: u8) -> Self {
                match number {
                    $($number => Self::$name,)*
                    _ => Self::Break,
                }
            }

            fn text(self) -> &'static str {
                match self {
                    $(Self::$name => $text,)*
                }
            }
        }
    };
}

messages! {
    1 TooManyFiles "TOO MANY FILES",
    2 FileOpen "FILE OPEN",
    3 FileNotOpen "FILE NOT OPEN",
    4 FileNotFound "FILE NOT FOUND",
    5 DeviceNotPresent "DEVICE NOT PRESENT",
    6 NotInputFile "NOT INPUT FILE",
    7 NotOutputFile "NOT OUTPUT FILE",
    8 MissingFileName "MISSING FILE NAME",
    9 IllegalDeviceNumber "ILLEGAL DEVICE NUMBER",
    10 NextWithoutFor "NEXT WITHOUT FOR",
    11 Syntax "SYNTAX",
    12 ReturnWithoutGosub "RETURN WITHOUT GOSUB",
    13 OutOfData "OUT OF DATA",
    14 IllegalQuantity "ILLEGAL QUANTITY",
    15 Overflow "OVERFLOW",
    16 OutOfMemory "OUT OF MEMORY",
    17 UndefinedStatement "UNDEF'D STATEMENT",
    18 BadSubscript "BAD SUBSCRIPT",
    19 RedimensionedArray "REDIM'D ARRAY",
    20 DivisionByZero "DIVISION BY ZERO",
    21 IllegalDirect "ILLEGAL DIRECT",
    22 TypeMismatch "TYPE MISMATCH",
    23 StringTooLong "STRING TOO LONG",
    24 FileData "FILE DATA",
    25 FormulaTooComplex "FORMULA TOO COMPLEX",
    26 CannotContinue "CAN'T CONTINUE",
    27 UndefinedFunction "UNDEF'D FUNCTION",
    28 Verify "VERIFY",
    29 Load "LOAD",
    30 Break "BREAK",
}

/// The error that stopped a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BasicError {
    pub message: Message,
    pub line: u16,
}

impl fmt::Display for BasicError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "?{} ERROR IN {}", self.message.text(), self.line)
    }
}

/// Why a statement was left unfinished.
pub(super) enum Exit {
    Error(Message),
    /// The processor has to run USR's routine first.
    UserCall,
    Fault(Box<Fault>),
}

pub(super) type Outcome<T = ()> = Result<T, Exit>;

impl From<Message> for Exit {
    fn from(message: Message) -> Self {
        Self::Error(message)
    }
}

impl From<Fault> for Exit {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault.into())
    }
}

impl From<NumberError> for Exit {
    fn from(error: NumberError) -> Self {
        Self::Error(match error {
            NumberError::Overflow => Message::Overflow,
            NumberError::DivisionByZero => Message::DivisionByZero,
            NumberError::IllegalQuantity => Message::IllegalQuantity,
        })
    }
}

impl Interpreter<'_> {
    /// Where the error vector leads. A number from 128 up is no error.
    pub(super) fn report_error(&mut self) -> Outcome {
        self.jump(kernal::PROMPT);
        let number @ ..0x80 = self.machine.cpu.x else {
            return Ok(());
        };
        let message = Message::numbered(number);
        if let Some(line) = self.line() {
            self.machine.firmware.basic.error = Some(BasicError { message, line });
        }
        self.machine.cpu.s = EMPTY_STACK;
        self.forbid_continuing();
        self.release_channel()?;
        self.announce(&format!("?{}  ERROR", message.text()))
    }

    pub(super) fn announce(&mut self, text: &str) -> Outcome {
        let place = self.line().map(|line| format!(" IN {line}"));
        self.write(format!("\r{text}{}", place.unwrap_or_default()).as_bytes())
    }
}
