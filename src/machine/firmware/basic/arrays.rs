//! Arrays. Each has its name, its size in bytes, the number of dimensions and their lengths from
//! the last to the first, and then its elements, among which the first subscript varies fastest.

use super::variables::VariableName;
use super::{Interpreter, Message, Outcome, cost, kernal};

const HEADER_SIZE: u16 = 5;
const HIGHEST_WITHOUT_DIM: u16 = 10;
/// Each takes four bytes of Commodore's stack.
const MOST_DIMENSIONS: usize = 48;

#[derive(Clone, Copy)]
pub(super) struct Array {
    pub name: VariableName,
    start: u16,
    pub elements: u16,
    pub end: u16,
}

impl Interpreter<'_> {
    pub(super) fn arrays(&self) -> impl Iterator<Item = Array> {
        let array_at = |start: u16| {
            let size = self.word(start.wrapping_add(2));
            let dimensions = u16::from(self.byte(start.wrapping_add(4)));
            let array = Array {
                name: VariableName(self.bytes(start)),
                start,
                elements: start.checked_add(HEADER_SIZE + 2 * dimensions)?,
                end: start.checked_add(size)?,
            };
            (start < self.word(kernal::ARRAYS_END) && size >= HEADER_SIZE).then_some(array)
        };
        let first = array_at(self.word(kernal::ARRAYS_START));
        std::iter::successors(first, move |array| array_at(array.end))
    }

    pub(super) fn dimension(&mut self) -> Outcome {
        loop {
            let name = self.name()?;
            if self.peek() == b'(' {
                let highest = self.subscripts()?;
                if self.find_array(name).is_some() {
                    return Err(Message::RedimensionedArray.into());
                }
                self.create_array(name, &highest)?;
            } else {
                self.find_or_create(name)?;
            }
            self.check_time()?;
            if !self.take(b',') {
                return Ok(());
            }
        }
    }

    /// Reads subscripts, and gives the address of their element.
    pub(super) fn element(&mut self, name: VariableName) -> Outcome<u16> {
        let subscripts = self.subscripts()?;
        let array = match self.find_array(name) {
            Some(array) => array,
            None => self.create_array(name, &vec![HIGHEST_WITHOUT_DIM; subscripts.len()])?,
        };
        let lengths = (array.start + HEADER_SIZE..array.elements).step_by(2);
        if lengths.len() != subscripts.len() {
            return Err(Message::BadSubscript.into());
        }
        let mut index = 0u16;
        for (&subscript, address) in subscripts.iter().rev().zip(lengths) {
            let length = u16::from_be_bytes(self.bytes(address));
            if subscript >= length {
                return Err(Message::BadSubscript.into());
            }
            index = index.wrapping_mul(length).wrapping_add(subscript);
        }
        Ok(array
            .elements
            .wrapping_add(index.wrapping_mul(name.kind().size())))
    }

    fn subscripts(&mut self) -> Outcome<Vec<u16>> {
        self.expect(b'(')?;
        let mut subscripts = Vec::new();
        while subscripts.is_empty() || self.take(b',') {
            self.charge(cost::SUBSCRIPT);
            let subscript = u16::try_from(self.expression()?.integer()?);
            subscripts.push(subscript.map_err(|_| Message::IllegalQuantity)?);
            if subscripts.len() > MOST_DIMENSIONS {
                return Err(Message::OutOfMemory.into());
            }
        }
        self.expect(b')')?;
        Ok(subscripts)
    }

    fn find_array(&mut self, name: VariableName) -> Option<Array> {
        let mut passed = 0;
        let found = self.arrays().find(|array| {
            passed += u64::from(array.name != name);
            array.name == name
        });
        self.charge(passed * cost::ARRAY_PASSED);
        found
    }

    fn create_array(&mut self, name: VariableName, highest: &[u16]) -> Outcome<Array> {
        let header = HEADER_SIZE + 2 * highest.len() as u16;
        let size = highest
            .iter()
            .try_fold(name.kind().size(), |size, last| size.checked_mul(last + 1))
            .and_then(|size| size.checked_add(header))
            .ok_or(Message::OutOfMemory)?;
        let start = self.extend_arrays(size)?;
        let mut bytes = [&name.0[..], &size.to_le_bytes(), &[highest.len() as u8]].concat();
        bytes.extend(
            highest
                .iter()
                .rev()
                .flat_map(|last| (last + 1).to_be_bytes()),
        );
        bytes.resize(size.into(), 0);
        self.set_bytes(start, &bytes);
        self.charge(u64::from(size) * cost::ARRAY_BYTE_CLEARED);
        Ok(Array {
            name,
            start,
            elements: start + header,
            end: start + size,
        })
    }

    /// Gives where the arrays ended before.
    pub(super) fn extend_arrays(&mut self, size: u16) -> Outcome<u16> {
        self.make_room(size)?;
        let end = self.word(kernal::ARRAYS_END);
        let extended = end.checked_add(size).ok_or(Message::OutOfMemory)?;
        self.set_word(kernal::ARRAYS_END, extended);
        Ok(end)
    }
}
