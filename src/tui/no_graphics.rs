//! Stands in for a terminal's graphics in a build that has none.

use ratatui::Frame;
use ratatui::layout::Rect;

use crate::picture::Picture;

#[derive(Default)]
pub struct TerminalGraphics {}

impl TerminalGraphics {
    pub fn call() -> bool {
        false
    }

    pub fn detect() -> Self {
        Self {}
    }

    pub fn is_available(&self) -> bool {
        false
    }

    pub fn draw(&self, _: &Picture, _: &mut Frame, _: Rect) {}

    pub fn finish_frame(&mut self) {}
}
