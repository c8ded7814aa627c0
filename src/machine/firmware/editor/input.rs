//! Reading a typed line back from the screen.

use super::{RETURN, ScreenEditor, kernal};

impl ScreenEditor<'_> {
    /// Return has been pressed. A prompt on the same line is not part of the answer.
    pub fn begin_line(&mut self) {
        let places = 0..=self.get(kernal::LAST_COLUMN);
        let last = places
            .rev()
            .find(|&place| self.get(self.cell(place)) != b' ');
        let (row, asked_in) = (self.get(kernal::ROW), self.get(kernal::INPUT_ROW));
        let first_row = row.saturating_sub(self.get(kernal::COLUMN) / self.geometry.columns);
        let follows_prompt = (first_row..=row).contains(&asked_in);
        let start = if follows_prompt {
            self.get(kernal::INPUT_COLUMN)
        } else {
            0
        };
        self.set(kernal::COLUMN, start);
        self.set(
            kernal::INPUT_END,
            last.map_or(0, |last| last.saturating_add(1)),
        );
        self.set(kernal::QUOTED, 0);
        self.set(kernal::READING_LINE, 1);
    }

    /// The next character of the line, or Return after the last.
    pub fn read(&mut self) -> u8 {
        if self.get(kernal::READING_LINE) == 0 {
            self.set(
                kernal::INPUT_END,
                self.get(kernal::LAST_COLUMN).saturating_add(1),
            );
            self.set(kernal::READING_LINE, 1);
        }
        let place = self.get(kernal::COLUMN);
        if place >= self.get(kernal::INPUT_END) {
            self.set(kernal::READING_LINE, 0);
            return RETURN;
        }
        self.set(kernal::COLUMN, place + 1);
        let quoted = self.get(kernal::QUOTED) != 0;
        let code = petscii(self.get(self.cell(place)), quoted);
        self.set(kernal::QUOTED, u8::from(quoted ^ (code == b'"')));
        code
    }
}

/// Between quotes, a reversed character stands for a control code.
fn petscii(screen_code: u8, quoted: bool) -> u8 {
    let is_control = quoted && screen_code >= 0x80;
    match screen_code & 0x7F {
        code @ ..0x20 if is_control => code,
        code @ 0x40..0x60 if is_control => code + 0x40,
        code @ (..0x20 | 0x60..) => code + 0x40,
        code @ 0x40.. => code + 0x80,
        code => code,
    }
}
