//! The machine's screen, which is drawn only when it is asked for.

use super::Machine;
use super::board::{Board, Vic20Board};
use crate::picture::{Palette, Picture, TextScreen};
use crate::time::Cycle;

impl Machine {
    /// The next whole frame. A clone runs on to draw it, so this machine stays as it is.
    pub fn picture(&self) -> Picture {
        let mut clone = self.clone();
        let picture = match &self.board {
            Board::C64(_) => clone.draw_c64(),
            Board::Vic20(board) => clone.draw_vic20(board),
        };
        picture.unwrap_or_else(|| Picture::blank(Picture::WIDTH, self.standard, Palette::C64))
    }

    /// The characters on the screen at this moment, unless it is blank or shows a bitmap.
    pub fn text_screen(&self) -> Option<TextScreen> {
        match &self.board {
            Board::C64(board) => board.text_screen(&self.backplane, &self.memory),
            Board::Vic20(board) => board.video(&self.backplane, &self.memory).text_screen(),
        }
    }

    fn draw_c64(&mut self) -> Option<Picture> {
        let board = self.board.c64_mut()?;
        let end = board.begin_picture(&mut self.backplane, &mut self.memory);
        self.run_or_wait(end);
        let board = self.board.c64_mut()?;
        board.take_picture(&self.backplane, &self.memory)
    }

    /// Each line is drawn as the registers are in its middle.
    fn draw_vic20(&mut self, board: &Vic20Board) -> Option<Picture> {
        let video = board.video(&self.backplane, &self.memory);
        let mut frame = video.begin_frame(self.standard);
        let length = u64::from(self.clock.cycles_per_line);
        let start = self.now().0.next_multiple_of(self.clock.frame().0);
        for y in 0..frame.picture.height() {
            self.run_or_wait(Cycle(
                start + (frame.first_line + y as u64) * length + length / 2,
            ));
            let Board::Vic20(board) = &self.board else {
                return None;
            };
            board
                .video(&self.backplane, &self.memory)
                .draw(&mut frame, y);
        }
        Some(frame.picture)
    }

    /// A machine that has crashed still has a picture.
    fn run_or_wait(&mut self, until: Cycle) {
        if self.run(until, None).is_err() {
            self.wait_until(until);
        }
    }
}
