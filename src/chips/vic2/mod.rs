//! The VIC-II as a program feels it: the raster, its interrupts, and the cycles that it steals.
//!
//! Cycles of a line are counted from 0. Pixels are worked out only on demand: see `output`.

mod graphics;
mod light_pen;
mod output;
mod register;
mod sequencer;
mod sprites;

use super::video_memory::VideoMemory;
use crate::time::{Clock, Cycle};
use light_pen::LightPen;
use register::*;
use sequencer::Sequencer;
use sprites::SpriteDma;

const FIRST_TEXT_LINE: u64 = 0x30;
const LAST_TEXT_LINE: u64 = 0xF7;

/// A bad line takes 40 cycles, and stops reads three cycles ahead of them.
const BAD_LINE_START: u64 = 11;
const BAD_LINE_LENGTH: u64 = 43;
const BAD_LINE_CYCLES: u128 = ((1 << BAD_LINE_LENGTH) - 1) << BAD_LINE_START;

/// A time in which the chip does nothing but steal cycles.
#[derive(Clone, Copy)]
pub struct Lull {
    /// It is more than an instruction away from any stolen cycle before it.
    pub end: Cycle,
    pub stolen: Cycle,
}

impl Lull {
    /// One in which nothing is stolen.
    pub fn until(end: Cycle) -> Self {
        let stolen = Cycle(0);
        Self { end, stolen }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vic2 {
    registers: RegisterFile,
    line_length: u64,
    lines: u64,
    /// The latest cycle that has been run.
    now: u64,
    line: u64,
    line_start: u64,
    raster_matches: bool,
    /// Whether the display was on at some time in this frame's first text line.
    has_bad_lines: bool,
    /// A bit for each cycle of this line in which the processor cannot read.
    stolen: u128,
    sprites: SpriteDma,
    /// When a sprite was last placed, or switched on or off.
    sprites_moved: u64,
    light_pen: LightPen,
    watches_collisions: bool,
    /// Without them, their registers always read 0.
    pub has_collisions: bool,
    sequencer: Option<Box<Sequencer>>,
}

impl Vic2 {
    pub fn new(clock: Clock) -> Self {
        Self {
            registers: [0; 0x40],
            line_length: clock.cycles_per_line.into(),
            lines: clock.lines.into(),
            now: 0,
            line: 0,
            line_start: 0,
            raster_matches: false,
            has_bad_lines: false,
            stolen: 0,
            sprites: SpriteDma::IDLE,
            sprites_moved: 0,
            light_pen: LightPen::new(clock),
            watches_collisions: false,
            has_collisions: true,
            sequencer: None,
        }
    }

    pub fn is_interrupting(&self) -> bool {
        self.registers[INTERRUPT] & self.registers[INTERRUPT_ENABLE] & 0x0F != 0
    }

    /// For how many cycles, from the present one, the processor is sure to be kept from reading.
    pub fn stall(&self) -> Cycle {
        let stolen = (self.stolen >> self.cycle()).trailing_ones();
        Cycle(u64::from(stolen).min(self.next_moment() - self.now))
    }

    /// The next cycle that may be stolen, may raise an interrupt or must see memory as it is.
    pub fn next_event(&self) -> Cycle {
        let ahead = self.stolen >> (self.cycle() + 1);
        let stolen = if ahead != 0 {
            self.now + 1 + u64::from(ahead.trailing_zeros())
        } else {
            self.next_bad_line()
        };
        let other = if self.has_sprites() {
            self.next_moment()
        } else {
            self.next_match().0
        };
        let next = stolen.min(other);
        Cycle(match &self.sequencer {
            Some(sequencer) => next.min(self.next_sequencer_event(sequencer)),
            None => next,
        })
    }

    /// The lull that begins with a bad line at `start`, and ends by `limit` and with the frame.
    pub fn lull(&self, start: Cycle, limit: Cycle) -> Option<Lull> {
        let is_shown = self.registers[CONTROL_1] & DEN != 0
            && (self.has_bad_lines || self.line < FIRST_TEXT_LINE);
        let is_plain = !self.has_sprites() && self.sequencer.is_none();
        if !is_shown || !is_plain || start.0 != self.next_bad_line() {
            return None;
        }
        let first = (self.line + (start.0 - self.line_start) / self.line_length) % self.lines;
        let (row, rows) = (
            8 * self.line_length,
            LAST_TEXT_LINE.checked_sub(first)? / 8 + 1,
        );
        let limit = limit.min(self.next_match()).0;
        // Each row that is passed is over with a line to spare.
        let passed = rows.min(limit.checked_sub(start.0 + 2 * self.line_length)? / row + 1);
        let next = start.0 + passed * row;
        let in_next_frame = start.0 + (self.lines - first + FIRST_TEXT_LINE) * self.line_length;
        let end = if passed < rows { next } else { in_next_frame };
        Some(Lull {
            end: Cycle(end.min(limit)),
            stolen: Cycle(passed * BAD_LINE_LENGTH),
        })
    }

    /// The next cycle that may raise the raster interrupt.
    pub fn next_match(&self) -> Cycle {
        Cycle(self.next_showing(self.wanted_raster()))
    }

    /// The first cycle in which a register may read differently, short of the next event.
    pub fn steady_until(&self, register: u8) -> Cycle {
        Cycle(match usize::from(register & 0x3F) {
            RASTER => self.next_moment(),
            CONTROL_1 => self.next_showing(0).min(self.next_showing(0x100)),
            INTERRUPT | MM | MD if self.sequencer.is_some() => self.now,
            _ => u64::MAX,
        })
    }

    /// Runs up to and including a cycle.
    pub fn run_to(&mut self, Cycle(end): Cycle, memory: &VideoMemory) {
        loop {
            let moment = self.next_moment();
            if moment > end {
                self.now = self.now.max(end);
                if self.sequencer.is_some() && self.awaits_collision() {
                    self.sequence(0, memory);
                }
                return;
            }
            self.now = moment;
            if self.cycle() == self.line_length {
                let passed = if self.sequencer.is_some() {
                    self.end_sequencer_line(memory);
                    0
                } else {
                    self.uneventful_lines(end)
                };
                self.now += passed * self.line_length;
                self.line_start = self.now;
                self.line += passed + 1;
                if self.line == self.lines {
                    self.line = 0;
                }
                self.has_bad_lines &= self.line != 0;
            } else {
                self.move_sprites();
            }
            self.refresh();
        }
    }

    /// At the end of a line: how many of those that follow are over by `end`, and leave no trace.
    fn uneventful_lines(&self, end: u64) -> u64 {
        if self.has_sprites() || end - self.now < self.line_length {
            return 0;
        }
        let eventful = [FIRST_TEXT_LINE, self.wanted_raster()]
            .into_iter()
            .filter(|&line| line > self.line)
            .fold(self.lines, u64::min);
        ((end - self.now) / self.line_length).min(eventful - self.line - 1)
    }

    pub fn read(&mut self, at: Cycle, register: u8, memory: &VideoMemory) -> u8 {
        self.run_to(at, memory);
        self.follow_light_pen(at);
        let register = usize::from(register & 0x3F);
        if register == INTERRUPT {
            self.sequence(0, memory);
        }
        let stored = self.registers[register];
        // Bits that are not wired read as 1.
        match register {
            CONTROL_1 => stored & !RST8 | (self.raster() >> 1) as u8 & RST8,
            RASTER => self.raster() as u8,
            LPX | LPY => self.light_pen.position[register - LPX],
            MM | MD => self.read_collisions(register, memory),
            CONTROL_2 => stored | 0xC0,
            MEMORY_POINTERS => stored | 0x01,
            INTERRUPT => stored | 0x70 | u8::from(self.is_interrupting()) << 7,
            INTERRUPT_ENABLE | EC..=M7C => stored | 0xF0,
            0x2F.. => 0xFF,
            _ => stored,
        }
    }

    pub fn write(&mut self, at: Cycle, register: u8, value: u8, memory: &VideoMemory) {
        self.run_to(at, memory);
        self.follow_light_pen(at);
        let register = usize::from(register & 0x3F);
        self.sequence(output::latency(register), memory);
        if (register <= MX8 || register == ME) && value != self.registers[register] {
            self.sprites_moved = self.now;
        }
        match register {
            INTERRUPT => self.registers[INTERRUPT] &= !value,
            MM | MD => {}
            _ => self.registers[register] = value,
        }
        self.sprites.advancing |= !self.registers[MYE];
        self.refresh();
        if self.watches_collisions || self.registers[INTERRUPT_ENABLE] & (IMMC | IMBC) != 0 {
            self.watch_collisions(memory);
        }
    }

    /// Sets the light pen's pin from a cycle on, and says whether that may have raised an interrupt.
    pub fn pull_light_pen(&mut self, at: Cycle, is_low: bool) -> bool {
        let latched = is_low != self.light_pen.is_low && self.light_pen.toggle(at);
        self.registers[INTERRUPT] |= u8::from(latched) * ILP;
        latched
    }

    fn follow_light_pen(&mut self, at: Cycle) {
        if self.light_pen.run_to(at) {
            self.registers[INTERRUPT] |= ILP;
        }
    }

    /// What it fetches in its own half of a cycle, in its bank. Graphics count as idle fetches.
    pub fn fetched_address(&self, Cycle(at): Cycle) -> u16 {
        let from_sprites =
            (at + self.line_length - sprites::first_cycle(self.line_length) - 3) % self.line_length;
        if from_sprites < 16 && from_sprites.is_multiple_of(2) {
            sprite_pointer(&self.registers, from_sprites as usize / 2)
        } else {
            0x3FFF
        }
    }

    /// Takes on a snapshot's registers, with no collision and no interrupt pending.
    pub fn set_registers(
        &mut self,
        at: Cycle,
        registers: &[u8; 0x40],
        wanted_raster: u16,
        memory: &VideoMemory,
    ) {
        self.catch_up(at, memory);
        self.registers = *registers;
        self.registers[RASTER] = wanted_raster as u8;
        self.registers[CONTROL_1] =
            registers[CONTROL_1] & !RST8 | (wanted_raster >> 1) as u8 & RST8;
        (self.registers[MM], self.registers[MD], self.sprites_moved) = (0, 0, self.now);
        self.refresh();
        self.write(at, INTERRUPT as u8, 0xFF, memory);
    }

    pub fn set_interrupt_flags(&mut self, at: Cycle, flags: u8, memory: &VideoMemory) {
        self.catch_up(at, memory);
        self.registers[INTERRUPT] = flags & 0x0F;
    }

    fn cycle(&self) -> u64 {
        self.now - self.line_start
    }

    /// The counter goes back to 0 one cycle into the first line.
    fn raster(&self) -> u64 {
        if self.line == 0 && self.cycle() == 0 {
            self.lines - 1
        } else {
            self.line
        }
    }

    fn wanted_raster(&self) -> u64 {
        u64::from(self.registers[CONTROL_1] & RST8) << 1 | u64::from(self.registers[RASTER])
    }

    fn has_sprites(&self) -> bool {
        self.registers[ME] | self.sprites.fetching != 0
    }

    /// The next cycle in which the chip's state moves on.
    fn next_moment(&self) -> u64 {
        let (cycle, first) = (self.cycle(), sprites::first_cycle(self.line_length));
        let next = match cycle {
            0 if self.line == 0 => 1,
            _ if !self.has_sprites() || cycle > first => self.line_length,
            ..sprites::ROW_END => sprites::ROW_END,
            _ => first.max(cycle + 1),
        };
        self.line_start + next
    }

    /// When a line next begins.
    fn next_start(&self, line: u64) -> u64 {
        let frame = if line > self.line { 0 } else { self.lines };
        self.line_start + (line + frame - self.line) * self.line_length
    }

    /// When the raster counter next changes to a value.
    fn next_showing(&self, raster: u64) -> u64 {
        match raster {
            0 if self.line == 0 && self.cycle() == 0 => self.now + 1,
            0 => self.next_start(0) + 1,
            _ if raster < self.lines => self.next_start(raster),
            _ => u64::MAX,
        }
    }

    fn next_bad_line(&self) -> u64 {
        let control = self.registers[CONTROL_1];
        if !self.has_bad_lines && control & DEN == 0 {
            return u64::MAX;
        }
        let scroll = u64::from(control & YSCROLL);
        let next = self.line + 1 + (scroll.wrapping_sub(self.line + 1) & 7);
        let in_text = (FIRST_TEXT_LINE..=LAST_TEXT_LINE).contains(&next);
        self.next_start(if in_text {
            next
        } else {
            FIRST_TEXT_LINE + scroll
        }) + BAD_LINE_START
    }

    /// Works out what follows from the registers and the raster's position.
    fn refresh(&mut self) {
        let matches = self.raster() == self.wanted_raster();
        self.registers[INTERRUPT] |= u8::from(matches && !self.raster_matches) * IRST;
        self.raster_matches = matches;

        let control = self.registers[CONTROL_1];
        self.has_bad_lines |= self.line == FIRST_TEXT_LINE && control & DEN != 0;
        self.stolen = if self.is_bad_line() {
            BAD_LINE_CYCLES
        } else {
            0
        };
        if self.sprites.fetching != 0 {
            self.stolen |= self.sprites.stolen(self.line_length);
        }
    }

    fn is_bad_line(&self) -> bool {
        self.has_bad_lines
            && self.line <= LAST_TEXT_LINE
            && self.line & 7 == u64::from(self.registers[CONTROL_1] & YSCROLL)
    }

    fn move_sprites(&mut self) {
        let (cycle, first) = (self.cycle(), sprites::first_cycle(self.line_length));
        if cycle == sprites::ROW_END {
            self.sprites.end_row();
        } else if cycle >= first {
            self.sprites
                .begin(self.line, cycle > first, &self.registers);
        }
    }
}
