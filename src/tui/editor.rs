//! One line of text being edited.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

/// In characters.
pub const LONGEST: usize = 200;

pub struct Editor {
    pub before: String,
    pub after: String,
    /// The text is as it came, so typing replaces it.
    pub is_selected: bool,
}

impl Editor {
    pub fn new(text: &str) -> Self {
        Self {
            before: text.into(),
            after: String::new(),
            is_selected: true,
        }
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.before, self.after)
    }

    pub fn press(&mut self, key: KeyEvent) {
        let was_selected = std::mem::take(&mut self.is_selected);
        let is_command = key.modifiers == KeyModifiers::CONTROL;
        match key.code {
            KeyCode::Char('u') if is_command => self.before.clear(),
            KeyCode::Char(_) if is_command => {}
            KeyCode::Char(letter) if was_selected => self.before = letter.into(),
            KeyCode::Char(letter) if self.text().chars().count() < LONGEST => {
                self.before.push(letter);
            }
            KeyCode::Backspace => _ = self.before.pop(),
            KeyCode::Delete => _ = self.take_next(),
            KeyCode::Left => {
                if let Some(letter) = self.before.pop() {
                    self.after.insert(0, letter);
                }
            }
            KeyCode::Right => {
                let next = self.take_next();
                self.before.extend(next);
            }
            KeyCode::Home => (self.before, self.after) = (String::new(), self.text()),
            KeyCode::End => (self.before, self.after) = (self.text(), String::new()),
            _ => {}
        }
    }

    fn take_next(&mut self) -> Option<char> {
        (!self.after.is_empty()).then(|| self.after.remove(0))
    }
}
