//! Strings. A variable holds a length and an address, in the program's text or in the space that
//! grows down from the top of memory. Only strings that are assigned take any of that space.

use super::text::QUOTE;
use super::variables::{VARIABLE_SIZE, VariableKind, VariableName};
use super::{Interpreter, Message, Outcome, cost, kernal};

#[derive(Default)]
pub(super) struct Text {
    pub bytes: Vec<u8>,
    /// Where it stands in the program, if it does and so need not be copied.
    home: Option<u16>,
}

impl Text {
    pub fn new(bytes: Vec<u8>) -> Outcome<Self> {
        u8::try_from(bytes.len()).map_err(|_| Message::StringTooLong)?;
        Ok(Self { bytes, home: None })
    }
}

impl Interpreter<'_> {
    /// After the opening quote. The closing one may be left out at the end of a line.
    pub(super) fn quoted_text(&mut self) -> Outcome<Text> {
        let text = self.text_up_to(&[QUOTE])?;
        self.take(QUOTE);
        Ok(text)
    }

    pub(super) fn text_up_to(&mut self, ends: &[u8]) -> Outcome<Text> {
        let start = self.at;
        let length = self.scan(|byte| ends.contains(&byte));
        let length = u8::try_from(length).map_err(|_| Message::StringTooLong)?;
        Ok(self.text_in_memory(start, length))
    }

    pub(super) fn text_at(&self, descriptor: u16) -> Text {
        self.text_in_memory(self.word(descriptor.wrapping_add(1)), self.byte(descriptor))
    }

    pub(super) fn text_in_memory(&self, start: u16, length: u8) -> Text {
        let program = self.word(kernal::PROGRAM_START)..self.word(kernal::PROGRAM_END);
        let bytes = (0..length).map(|offset| self.byte(start.wrapping_add(offset.into())));
        Text {
            bytes: bytes.collect(),
            home: program.contains(&start).then_some(start),
        }
    }

    pub(super) fn set_text(&mut self, descriptor: u16, text: &Text) -> Outcome {
        let address = match text.home {
            Some(address) => address,
            None => self.allocate(&text.bytes)?,
        };
        let [low, high] = address.to_le_bytes();
        self.set_bytes(descriptor, &[text.bytes.len() as u8, low, high]);
        Ok(())
    }

    pub(super) fn allocate(&mut self, bytes: &[u8]) -> Outcome<u16> {
        self.make_room(bytes.len() as u16)?;
        Ok(self.push_text(bytes))
    }

    fn push_text(&mut self, bytes: &[u8]) -> u16 {
        let start = self
            .word(kernal::STRINGS_START)
            .wrapping_sub(bytes.len() as u16);
        self.set_bytes(start, bytes);
        self.set_word(kernal::STRINGS_START, start);
        start
    }

    fn gap(&self) -> u16 {
        self.word(kernal::STRINGS_START)
            .saturating_sub(self.word(kernal::ARRAYS_END))
    }

    pub(super) fn make_room(&mut self, size: u16) -> Outcome {
        if self.gap() < size && self.free_bytes() < size {
            return Err(Message::OutOfMemory.into());
        }
        Ok(())
    }

    /// Collects the garbage first: the strings in use move to the top of memory, in their order.
    pub(super) fn free_bytes(&mut self) -> u16 {
        let mut descriptors = self.descriptors();
        let (count, top) = (descriptors.len(), self.word(kernal::BASIC_TOP));
        let space = self.word(kernal::ARRAYS_END)..top;
        let address = |descriptor: u16| self.word(descriptor.wrapping_add(1));
        descriptors.retain(|&descriptor| {
            self.byte(descriptor) > 0 && space.contains(&address(descriptor))
        });
        descriptors.sort_by_key(|&descriptor| std::cmp::Reverse(address(descriptor)));
        let time = (count * (descriptors.len() + 1)) as u64 * cost::STRING_EXAMINED;
        self.charge(time.min(cost::LONGEST_COLLECTION));
        self.set_word(kernal::STRINGS_START, top);
        for descriptor in descriptors {
            let moved = self.push_text(&self.text_at(descriptor).bytes);
            self.set_word(descriptor.wrapping_add(1), moved);
        }
        self.gap()
    }

    fn descriptors(&self) -> Vec<u16> {
        let variables = (self.word(kernal::PROGRAM_END)..self.word(kernal::ARRAYS_START))
            .step_by(VARIABLE_SIZE.into())
            .filter(|&entry| VariableName(self.bytes(entry)).kind() == VariableKind::Text)
            .map(|entry| entry.wrapping_add(2));
        let elements = self
            .arrays()
            .filter(|array| array.name.kind() == VariableKind::Text)
            .flat_map(|array| {
                (array.elements..array.end).step_by(VariableKind::Text.size().into())
            });
        variables.chain(elements).collect()
    }
}
