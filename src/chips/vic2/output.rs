//! What the VIC-II gives out only when it is asked: collisions, a picture and the screen's text.
//!
//! The sequencer runs while a picture is drawn, and while sprites are on once a program has read
//! a collision register or enabled a collision interrupt.

use super::Vic2;
use super::graphics::COLUMNS;
use super::register::*;
use super::sequencer::{Collisions, Exposure, Scanline, Sequencer};
use crate::chips::video_memory::VideoMemory;
use crate::picture::{Palette, Picture, TextScreen};
use crate::time::{Clock, Cycle, Standard};

const ROWS: usize = 25;

/// For how many pixels after its cycle a write leaves the old value in force.
pub(super) fn latency(register: usize) -> u64 {
    match register {
        EC.. => 1,
        CONTROL_1 | CONTROL_2 => 4,
        MDP | MMC | MXE => 6,
        ..=MX8 => 8,
        _ => 0,
    }
}

impl Vic2 {
    /// Whether pixels are being worked out, so that a read too may move the next event.
    pub fn is_sequencing(&self) -> bool {
        self.sequencer.is_some()
    }

    /// Begins a picture of the next frame, and gives the cycle by which it is whole.
    pub fn begin_picture(&mut self, at: Cycle, memory: &VideoMemory) -> Cycle {
        self.catch_up(at, memory);
        self.start_sequencer(memory);
        let (standard, first_line) = if self.lines == u64::from(Clock::c64(Standard::Pal).lines) {
            (Standard::Pal, 16)
        } else {
            (Standard::Ntsc, 28)
        };
        let picture = Picture::blank(Picture::WIDTH, standard, Palette::C64);
        // A whole line goes by first, in which the border's flip-flop finds its place.
        let start = self.next_start(first_line - 1) + self.line_length;
        let end = start + picture.height() as u64 * self.line_length;
        if let Some(sequencer) = &mut self.sequencer {
            sequencer.exposure = Some(Exposure { picture, start });
        }
        Cycle(end)
    }

    /// Ends the picture that was begun.
    pub fn take_picture(&mut self, at: Cycle, memory: &VideoMemory) -> Option<Picture> {
        self.catch_up(at, memory);
        Some(self.sequencer.as_mut()?.exposure.take()?.picture)
    }

    /// The screen's characters, unless it is blank or shows a bitmap.
    pub fn text_screen(&self, memory: &VideoMemory) -> Option<TextScreen> {
        let (registers, control) = (&self.registers, self.registers[CONTROL_1]);
        if control & (DEN | BMM) != DEN {
            return None;
        }
        let base = character_base(registers);
        let codes = if control & ECM == 0 { 0xFF } else { 0x3F };
        let cells = (0..(ROWS * COLUMNS) as u16).map(|cell| {
            let code = memory.fetch(video_matrix(registers) | cell) & codes;
            (code, memory.colour(cell))
        });
        Some(TextScreen {
            background: registers[B0C] & 0x0F,
            border: registers[EC] & 0x0F,
            ..TextScreen::read(Palette::C64, COLUMNS, cells, |row| memory.fetch(base + row))
        })
    }

    /// Runs through a cycle, pixels and all. It is due before the chip's view of memory changes.
    pub fn catch_up(&mut self, at: Cycle, memory: &VideoMemory) {
        self.run_to(at, memory);
        self.sequence(0, memory);
    }

    /// Reads MM or MD, which clears it for the next 12 pixels too.
    pub(super) fn read_collisions(&mut self, register: usize, memory: &VideoMemory) -> u8 {
        self.watch_collisions(memory);
        self.sequence(0, memory);
        let sprites = self.registers[register];
        self.sequence(12, memory);
        self.registers[register] = 0;
        sprites
    }

    /// Whether the program has ever looked for a collision.
    pub fn watches_collisions(&self) -> bool {
        self.watches_collisions
    }

    /// Follows collisions from now on. Sprites that the beam has passed have had theirs already.
    pub(super) fn watch_collisions(&mut self, memory: &VideoMemory) {
        let is_first_look = !std::mem::replace(&mut self.watches_collisions, true);
        if self.has_collisions && self.has_sprites() && self.sequencer.is_none() {
            let collisions = self.start_sequencer(memory);
            if is_first_look {
                let shown = self.sprites_shown();
                self.note(Collisions {
                    with_sprites: collisions.with_sprites & shown,
                    with_graphics: collisions.with_graphics & shown,
                });
            }
        }
    }

    /// A bit for each sprite whose first line has been drawn since any sprite last moved.
    fn sprites_shown(&self) -> u8 {
        let is_shown = |&sprite: &usize| {
            let second_line = u64::from(self.registers[M0Y + 2 * sprite]) + 2;
            let lines_ago = (self.line + self.lines - second_line) % self.lines + 1;
            self.now - self.sprites_moved >= lines_ago * self.line_length
        };
        (0..8).filter(is_shown).map(|sprite| 1 << sprite).sum()
    }

    /// Puts the sequencer where frames like the present one would have left it, and gives their
    /// collisions.
    #[cold]
    fn start_sequencer(&mut self, memory: &VideoMemory) -> Collisions {
        let mut ahead = self.clone();
        if self.sequencer.is_none() {
            ahead.sequencer = Some(Box::new(Sequencer::new()));
            ahead.sprites_moved = u64::MAX;
            ahead.catch_up(Cycle(self.now + 2 * self.lines * self.line_length), memory);
            self.sequencer = ahead.sequencer;
            if let Some(sequencer) = &mut self.sequencer {
                sequencer.sprites.keep_only(self.sprites.fetching);
            }
        }
        Collisions {
            with_sprites: ahead.registers[MM],
            with_graphics: ahead.registers[MD],
        }
    }

    /// Runs the sequencer through the present cycle, and so many pixels more.
    #[inline]
    pub(super) fn sequence(&mut self, more: u64, memory: &VideoMemory) {
        if self.sequencer.is_some() {
            self.run_sequencer(more, memory);
        }
    }

    fn run_sequencer(&mut self, more: u64, memory: &VideoMemory) {
        let cycle = self.line_length.min(self.cycle() + 1);
        let scanline = Scanline {
            registers: &self.registers,
            memory,
            dma: &self.sprites,
            number: self.line,
            start: self.line_start,
            length: self.line_length,
            is_bad: self.is_bad_line(),
        };
        if let Some(sequencer) = &mut self.sequencer {
            let collisions = sequencer.run(cycle, more, &scanline);
            self.note(collisions);
        }
    }

    /// Finishes the sequencer's line. It is stopped once sprites have been off for a frame.
    pub(super) fn end_sequencer_line(&mut self, memory: &VideoMemory) {
        self.run_sequencer(0, memory);
        let is_needed = self.has_sprites()
            || self.now.saturating_sub(self.sprites_moved) < self.lines * self.line_length;
        let length = self.line_length;
        self.sequencer.take_if(|sequencer| {
            sequencer.end_line(length);
            !is_needed && sequencer.exposure.is_none() && !sequencer.sprites.is_active()
        });
    }

    /// Only the first collision since a register was read raises its interrupt.
    fn note(&mut self, collisions: Collisions) {
        let mut latch = |register: usize, flag: u8, sprites: u8| {
            if sprites != 0 && self.registers[register] == 0 {
                self.registers[INTERRUPT] |= flag;
            }
            self.registers[register] |= sprites;
        };
        latch(MM, IMMC, collisions.with_sprites);
        latch(MD, IMBC, collisions.with_graphics);
    }

    /// Whether a collision would interrupt the processor, so that it must be found in its own cycle.
    pub(super) fn awaits_collision(&self) -> bool {
        let awaited = self.registers[INTERRUPT_ENABLE] & !self.registers[INTERRUPT];
        (awaited & IMMC != 0 && self.registers[MM] == 0)
            || (awaited & IMBC != 0 && self.registers[MD] == 0)
    }

    /// The next cycle in which the sequencer must run: it reads memory a line at a time at least.
    pub(super) fn next_sequencer_event(&self, sequencer: &Sequencer) -> u64 {
        let collision = self.awaits_collision().then(|| {
            let shifters = &sequencer.sprites;
            shifters.next_pixel(sequencer.pixel, &self.registers, self.line_length)
        });
        let cycle = collision.flatten().map(|pixel| pixel / 8);
        (self.line_start + cycle.unwrap_or(self.line_length)).max(self.now + 1)
    }
}
