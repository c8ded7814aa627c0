//! One line of text being edited: a name, a filter or a search.

/// In characters.
const LONGEST: usize = 200;

/// A change to a [`LineEditor`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TextEdit {
    Insert(char),
    Backspace,
    Delete,
    Left,
    Right,
    Home,
    End,
    EraseWord,
    EraseToStart,
}

/// The text on either side of a caret.
#[derive(Default)]
pub struct LineEditor {
    pub before: String,
    pub after: String,
    /// The text is as it came, so typing replaces it.
    pub is_selected: bool,
}

impl LineEditor {
    pub fn with_selected(text: &str) -> Self {
        Self {
            before: text.into(),
            after: String::new(),
            is_selected: true,
        }
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.before, self.after)
    }

    /// Types a text, with a space for each line end.
    pub fn paste(&mut self, text: &str) {
        let letters = text
            .trim()
            .chars()
            .map(|letter| if letter.is_control() { ' ' } else { letter });
        letters
            .take(LONGEST)
            .for_each(|letter| self.apply(TextEdit::Insert(letter)));
    }

    pub fn apply(&mut self, edit: TextEdit) {
        let was_selected = std::mem::take(&mut self.is_selected);
        match edit {
            TextEdit::Insert(letter) if was_selected => self.before = letter.into(),
            TextEdit::Insert(_) if self.text().chars().count() >= LONGEST => {}
            TextEdit::Insert(letter) => self.before.push(letter),
            TextEdit::Backspace => _ = self.before.pop(),
            TextEdit::Delete => _ = self.take_next(),
            TextEdit::Left => {
                if let Some(letter) = self.before.pop() {
                    self.after.insert(0, letter);
                }
            }
            TextEdit::Right => {
                let next = self.take_next();
                self.before.extend(next);
            }
            TextEdit::Home => (self.before, self.after) = (String::new(), self.text()),
            TextEdit::End => (self.before, self.after) = (self.text(), String::new()),
            TextEdit::EraseWord => {
                let kept = self
                    .before
                    .trim_end()
                    .trim_end_matches(|letter| letter != ' ');
                self.before.truncate(kept.len());
            }
            TextEdit::EraseToStart => self.before.clear(),
        }
    }

    fn take_next(&mut self) -> Option<char> {
        (!self.after.is_empty()).then(|| self.after.remove(0))
    }
}
