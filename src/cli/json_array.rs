//! Prints one JSON array a few objects at a time, so that a reader sees each as it is ready.

use std::io::{self, Write};

use serde::Serialize;

/// An array under way. Its text is what pretty-printing the whole at once would give.
#[derive(Default)]
pub struct JsonArray {
    is_open: bool,
}

impl JsonArray {
    pub fn push(&mut self, out: &mut dyn Write, object: &impl Serialize) -> io::Result<()> {
        let text = serde_json::to_string_pretty(object)?.replace('\n', "\n  ");
        let before = if self.is_open { ',' } else { '[' };
        self.is_open = true;
        write!(out, "{before}\n  {text}")
    }

    pub fn close(self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}]", if self.is_open { "\n" } else { "[" })
    }
}
