//! The C64's further entries into BASIC, for machine code and BASIC's extensions.
//!
//! The firmware has no code at these addresses. The host serves the JAM there, and returns.

use super::expression::Value;
use super::strings::Text;
use super::variables::VariableKind;
use super::{Interpreter, Message, Outcome, cost, kernal};
use crate::basic::number::Float;
use crate::basic::token;

/// Where each statement is carried out, in the order of their tokens from END.
pub const STATEMENTS: [u16; 35] = [
    0xA831, 0xA742, 0xAD1E, 0xA8F8, 0xABA5, 0xABBF, 0xB081, 0xAC06, 0xA9A5, 0xA8A0, 0xA871, 0xA928,
    0xA81D, 0xA883, 0xA8D2, 0xA93B, 0xA82F, 0xA94B, 0xB82D, 0xE168, 0xE156, 0xE165, 0xB3B3, 0xB824,
    0xAA80, 0xAAA0, 0xA857, 0xA69C, 0xA65E, 0xAA86, 0xE12A, 0xE1BE, 0xE1C7, 0xAB7B, 0xA642,
];

/// The functions of the number in the accumulator.
const FUNCTIONS: [(u16, u8); 9] = [
    (0xB9EA, token::LOG),
    (0xBC39, token::SGN),
    (0xBC58, token::ABS),
    (0xBF71, token::SQR),
    (0xBFED, token::EXP),
    (0xE264, token::COS),
    (0xE26B, token::SIN),
    (0xE2B4, token::TAN),
    (0xE30E, token::ATN),
];

// The variables that these routines leave their results in, by the names that memory maps give them.
/// `$FF` after a string and 0 after a number, and then `$80` after an integer variable.
const VALTYP: u16 = 0x0D;
/// Where a string that is no variable's is described.
const TEMPST: u16 = 0x19;
const VARPNT: u16 = 0x47;
const FORPNT: u16 = 0x49;
const TEMPF1: u16 = 0x57;
const TEMPF2: u16 = 0x5C;
const LOWTR: u16 = 0x5F;
/// After a string, the end of the accumulator's mantissa points at its description.
const DESCRIPTOR: u16 = kernal::ACCUMULATOR + 3;

/// The exponent of a number whose mantissa is all after the point.
const EXPONENT_BIAS: i32 = 0x80;

type BasicRoutine = fn(&mut Interpreter) -> Outcome;

/// The routine at an address, if it is one that returns to its caller. Each is named as in the memory maps.
pub(super) fn routine_at(entry: u16) -> Option<BasicRoutine> {
    Some(match entry {
        0xA3FB => |basic| basic.check_stack(basic.machine.cpu.a.saturating_mul(2)), // GETSTK
        0xA408 => |basic| basic.check_room(),                                       // REASON
        0xA57C => |basic| basic.crunch(),                                           // CRUNCH
        0xA613 => |basic| basic.locate_line().map(drop),                            // FNDLIN
        0xA8A3 | 0xA8BC => |basic| basic.go_to_noted_line(),                        // within GOTO
        0xA8FB => |basic| basic.skip(basic.machine.cpu.y),                          // ADDON
        0xA906 => |basic| basic.measure(Interpreter::skip_statement),               // DATAN
        0xA909 => |basic| basic.measure(Interpreter::skip_line),                    // REMN
        0xA96B => |basic| basic.read_line_number(),                                 // LINGET
        0xAB21 => |basic| basic.take_string().and_then(|text| basic.write(&text)),  // STRPRT
        0xAB24 => |basic| basic.print_indexed(basic.machine.cpu.a),                 // within STRPRT
        0xAB25 => |basic| basic.print_indexed(basic.machine.cpu.x),
        0xAB3B => |basic| basic.move_right(1),      // OUTSPC
        0xAD8D => |basic| basic.expect_kind(false), // CHKNUM
        0xAD8F => |basic| basic.expect_kind(true),  // CHKSTR
        0xAD9E => |basic| basic.evaluate(Interpreter::expression), // FRMEVL
        0xAE83 | 0xAE86 => |basic| basic.evaluate(Interpreter::next_operand), // EVAL
        0xAEF1 => |basic| basic.evaluate(Interpreter::bracketed), // PARCHK
        0xB08B => |basic| basic.locate_variable(),  // PTRGET
        0xB487 => |basic| basic.describe_literal(), // STRLIT
        0xB526 => |basic| basic.collect_garbage(),  // GARBAG
        0xB6A3 | 0xB6A6 => |basic| basic.take_string().map(drop), // FRESTR
        0xB782 => |basic| basic.take_length(),      // LEN1
        0xB7B5 => |basic| basic.value_of_text(),    // within VAL
        0xB8F7 => |basic| basic.change(|_| Ok(Float::ZERO)), // ZEROFC
        0xBAE2 => |basic| basic.change(|number| Ok(number.times(Float::TEN)?)), // MUL10
        0xBAFE => |basic| basic.change(|number| Ok(number.abs().over(Float::TEN)?)), // DIV10
        0xBBC7 => |basic| basic.store_at(TEMPF2),   // MOV2F
        0xBBCA => |basic| basic.store_at(TEMPF1),   // MOV1F
        0xBBD0 => |basic| basic.store_at(basic.word(FORPNT)), // MOVVF
        0xBC0F => |basic| basic.set_accumulator(kernal::OPERAND, basic.number()), // MOVEF
        0xBC2B => |basic| basic.give_sign(basic.number().sign()), // SIGN
        0xBC3C => |basic| {
            basic
                .change(|_| Ok(Float::ZERO))
                .and_then(|()| basic.add_byte())
        }, // FLOAT
        0xBC44 => |basic| basic.float_word(true),   // FLOATS
        0xBC49 => |basic| basic.float_word(!basic.machine.cpu.flags.carry), // FLOATC
        0xBC5B => |basic| basic.compare_with_memory(), // FCOMP
        0xBCF3 => |basic| basic.evaluate(|basic| Ok(Value::Number(basic.number_literal()?))), // FIN
        0xBD7E => |basic| basic.add_byte(),         // FINLOG
        0xBDC2 => |basic| basic.print_line_number(), // INPRT
        0xBDDF => |basic| basic.spell_number(),     // within FOUT
        0xBF7B => |basic| basic.combine(Float::power, cost::POWER), // FPWRT
        0xBFB4 => |basic| basic.change(|number| Ok(-number)), // NEGOP
        0xE09A => |basic| basic.random_by(Float::from_int(basic.machine.cpu.a as i8 as i32)), // within RND
        0xE0BE => |basic| basic.random_by(Float::ONE), // RND(1)
        0xE1D4 => |basic| basic.name_program(),        // SLPARA
        0xE219 => |basic| basic.name_channel().map(drop), // OCPARA
        _ => return None,
    })
}

/// The token of the statement that is carried out at an address.
pub(super) fn statement_at(entry: u16) -> Option<u8> {
    let place = STATEMENTS.iter().position(|&known| known == entry)?;
    Some(token::END + place as u8)
}

/// The token of the function that is worked out at an address.
pub(super) fn function_at(entry: u16) -> Option<u8> {
    let (_, name) = FUNCTIONS.iter().find(|(known, _)| *known == entry)?;
    Some(*name)
}

impl Interpreter<'_> {
    /// Applies a function to the accumulator.
    pub(super) fn apply_function(&mut self, name: u8) -> Outcome {
        let result = self.calculate(name, self.number())?;
        self.set_accumulator(kernal::ACCUMULATOR, result)
    }

    fn number(&self) -> Float {
        self.accumulator(kernal::ACCUMULATOR)
    }

    fn change(&mut self, change: impl FnOnce(Float) -> Outcome<Float>) -> Outcome {
        self.charge(cost::ADD);
        self.set_accumulator(kernal::ACCUMULATOR, change(self.number())?)
    }

    fn store_at(&mut self, address: u16) -> Outcome {
        self.set_float(address, self.number())
    }

    fn pointed(&self) -> u16 {
        u16::from_le_bytes([self.machine.cpu.a, self.machine.cpu.y])
    }

    fn give_sign(&mut self, sign: i32) -> Outcome {
        self.machine.give(sign as u8);
        Ok(())
    }

    fn compare_with_memory(&mut self) -> Outcome {
        self.give_sign(self.number().compare(self.float(self.pointed())) as i32)
    }

    /// Makes a number of the first two bytes of the mantissa, with the exponent in X.
    fn float_word(&mut self, is_signed: bool) -> Outcome {
        let bytes = self.bytes(kernal::ACCUMULATOR + 1);
        let word = match is_signed {
            true => f64::from(i16::from_be_bytes(bytes)),
            false => f64::from(u16::from_be_bytes(bytes)),
        };
        let scale = 2_f64.powi(i32::from(self.machine.cpu.x) - EXPONENT_BIAS - 16);
        self.change(|_| Ok(Float::from_f64(word * scale)?))
    }

    fn add_byte(&mut self) -> Outcome {
        let byte = Float::from_int((self.machine.cpu.a as i8).into());
        self.change(|number| Ok(number.plus(byte)?))
    }

    fn random_by(&mut self, argument: Float) -> Outcome {
        let random = self.random(argument)?;
        self.set_accumulator(kernal::ACCUMULATOR, random)
    }

    fn spell_number(&mut self) -> Outcome {
        self.spell(self.number().to_string().trim_start());
        Ok(())
    }

    fn print_line_number(&mut self) -> Outcome {
        self.write(format!(" IN {}", self.word(kernal::LINE_NUMBER)).as_bytes())
    }

    /// Fails unless the arrays may grow to the address in A and Y.
    fn check_room(&mut self) -> Outcome {
        self.make_room(self.pointed().saturating_sub(self.word(kernal::ARRAYS_END)))
    }

    fn collect_garbage(&mut self) -> Outcome {
        self.free_bytes();
        Ok(())
    }

    /// Tokenises the text in the input buffer, and leaves the length of its line in Y.
    fn crunch(&mut self) -> Outcome {
        let tokens = self.tokenise_typed()?;
        self.set_bytes(kernal::INPUT_BUFFER, &[&tokens[..], &[0, 0]].concat());
        self.at = kernal::INPUT_BUFFER - 1;
        self.machine.cpu.y = tokens.len() as u8 + 4;
        Ok(())
    }

    fn read_line_number(&mut self) -> Outcome {
        let number = self.line_number()?;
        self.set_word(kernal::SYS_ADDRESS, number);
        self.give_next_character();
        Ok(())
    }

    /// Finds the line whose number has been read. Carry says whether it is there.
    fn locate_line(&mut self) -> Outcome<u16> {
        let (start, wanted) = (
            self.word(kernal::PROGRAM_START),
            self.word(kernal::SYS_ADDRESS),
        );
        let (line, is_there) = self.find_line(start, wanted)?;
        self.set_word(LOWTR, line);
        self.machine.cpu.flags.carry = is_there;
        Ok(line)
    }

    fn go_to_noted_line(&mut self) -> Outcome {
        self.at = self.locate_line()?.wrapping_sub(1);
        let is_there = self.machine.cpu.flags.carry;
        is_there
            .then_some(())
            .ok_or(Message::UndefinedStatement.into())
    }

    fn skip(&mut self, bytes: u8) -> Outcome {
        self.at = self.at.wrapping_add(bytes.into());
        Ok(())
    }

    /// Leaves in Y how far the text pointer would move.
    fn measure(&mut self, skip: fn(&mut Self)) -> Outcome {
        let start = self.at;
        skip(self);
        self.machine.cpu.y = std::mem::replace(&mut self.at, start).wrapping_sub(start) as u8;
        Ok(())
    }

    fn next_operand(&mut self) -> Outcome<Value> {
        self.advance();
        self.operand()
    }

    /// Leaves a number in the accumulator, or there the address of a string's description.
    fn evaluate(&mut self, read: fn(&mut Self) -> Outcome<Value>) -> Outcome {
        match read(self)? {
            Value::Number(number) => {
                self.set_bytes(VALTYP, &[0]);
                self.set_accumulator(kernal::ACCUMULATOR, number)?;
            }
            Value::Text(text) => self.give_string(&text)?,
        }
        self.give_next_character();
        Ok(())
    }

    fn give_string(&mut self, text: &Text) -> Outcome {
        self.set_bytes(VALTYP, &[u8::MAX]);
        self.set_word(DESCRIPTOR, TEMPST);
        self.set_text(TEMPST, text)
    }

    /// Makes a string of the text at A and Y, up to a 0 or a quote.
    fn describe_literal(&mut self) -> Outcome {
        let literal = self.pointed();
        let place = std::mem::replace(&mut self.at, literal);
        let text = self.quoted_text();
        self.at = place;
        self.give_string(&text?)
    }

    fn expect_kind(&mut self, is_text: bool) -> Outcome {
        let is_right = (self.byte(VALTYP) != 0) == is_text;
        is_right.then_some(()).ok_or(Message::TypeMismatch.into())
    }

    /// Gives the string that was evaluated: its length in A, and its address in X and Y and at `$22`.
    fn take_string(&mut self) -> Outcome<Vec<u8>> {
        self.expect_kind(true)?;
        let descriptor = self.word(DESCRIPTOR);
        let [length, low, high] = self.bytes(descriptor);
        self.set_bytes(kernal::TEXT_INDEX, &[low, high]);
        self.machine.give(length);
        (self.machine.cpu.x, self.machine.cpu.y) = (low, high);
        let Text { bytes, .. } = self.text_at(descriptor);
        Ok(bytes)
    }

    fn take_length(&mut self) -> Outcome {
        self.machine.cpu.y = self.take_string()?.len() as u8;
        self.set_bytes(VALTYP, &[0]);
        Ok(())
    }

    /// Prints so many of the characters that `$22` points at.
    fn print_indexed(&mut self, length: u8) -> Outcome {
        let text = self.text_in_memory(self.word(kernal::TEXT_INDEX), length);
        self.write(&text.bytes)
    }

    /// Reads a number from the A bytes that `$22` points at.
    fn value_of_text(&mut self) -> Outcome {
        let text = self.text_in_memory(self.word(kernal::TEXT_INDEX), self.machine.cpu.a);
        self.change(|_| Ok(Float::parse(&text.bytes)?.0))
    }

    /// Reads a variable's name, and leaves the address of its value in A and Y.
    fn locate_variable(&mut self) -> Outcome {
        let place = self.place()?;
        let address = place.address.ok_or(Message::Syntax)?;
        let kinds = match place.kind {
            VariableKind::Float => [0, 0],
            VariableKind::Integer => [0, 0x80],
            VariableKind::Text => [0xFF, 0],
        };
        self.set_bytes(VALTYP, &kinds);
        self.set_word(VARPNT, address);
        self.peek();
        [self.machine.cpu.a, self.machine.cpu.y] = address.to_le_bytes();
        Ok(())
    }
}
