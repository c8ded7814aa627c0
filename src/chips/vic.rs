//! The VIC-II as a program feels it: the raster, its interrupt, and the cycles that it steals.
//!
//! Nothing is drawn, so sprites never collide. Cycles of a line are counted from 0.

use super::light_pen::LightPen;
use crate::time::{Clock, Cycle};

const CONTROL: usize = 0x11;
const RASTER: usize = 0x12;
const SPRITES_ENABLED: usize = 0x15;
const SPRITES_TALL: usize = 0x17;
const INTERRUPT_FLAGS: usize = 0x19;
const INTERRUPT_MASK: usize = 0x1A;

const LIGHT_PEN_FLAG: u8 = 0x08;
const DISPLAY_ENABLED: u8 = 0x10;
const FIRST_TEXT_LINE: u64 = 0x30;
const LAST_TEXT_LINE: u64 = 0xF7;

/// A bad line takes 40 cycles, and stops reads three cycles ahead of them.
const BAD_LINE_START: u64 = 11;
const BAD_LINE_CYCLES: u128 = ((1 << 43) - 1) << BAD_LINE_START;
/// A sprite takes 2 cycles, with the same warning.
const SPRITE_CYCLES: u128 = 0b1_1111;
const SPRITE_ROWS: u8 = 21;
const SPRITE_ROW_ENDS: u64 = 15;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vic {
    registers: [u8; 0x40],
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
    /// A bit for each sprite that is being fetched.
    fetching: u8,
    /// A bit for each sprite that moves on a row after this line: a tall one does every other time.
    advancing: u8,
    rows_left: [u8; 8],
    light_pen: LightPen,
}

impl Vic {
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
            fetching: 0,
            advancing: 0xFF,
            rows_left: [0; 8],
            light_pen: LightPen::new(clock),
        }
    }

    pub fn is_interrupting(&self) -> bool {
        self.registers[INTERRUPT_FLAGS] & self.registers[INTERRUPT_MASK] & 0x0F != 0
    }

    /// For how many cycles, from the present one, the processor is sure to be kept from reading.
    pub fn stall(&self) -> Cycle {
        let stolen = (self.stolen >> self.cycle()).trailing_ones();
        Cycle(u64::from(stolen).min(self.next_moment() - self.now))
    }

    /// The next cycle that may be stolen or may raise the raster interrupt.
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
        Cycle(stolen.min(other))
    }

    /// The next cycle that may raise the raster interrupt.
    pub fn next_match(&self) -> Cycle {
        Cycle(self.next_showing(self.wanted_raster()))
    }

    /// The first cycle in which a register may read differently, short of the next event.
    pub fn steady_until(&self, register: u8) -> Cycle {
        Cycle(match usize::from(register & 0x3F) {
            RASTER => self.next_moment(),
            CONTROL => self.next_showing(0).min(self.next_showing(0x100)),
            _ => u64::MAX,
        })
    }

    /// Runs up to and including a cycle.
    pub fn run_to(&mut self, Cycle(end): Cycle) {
        loop {
            let moment = self.next_moment();
            if moment > end {
                self.now = self.now.max(end);
                return;
            }
            self.now = moment;
            if self.cycle() == self.line_length {
                let passed = self.uneventful_lines(end);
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

    pub fn read(&mut self, at: Cycle, register: u8) -> u8 {
        self.run_to(at);
        self.follow_light_pen(at);
        let register = usize::from(register & 0x3F);
        let stored = self.registers[register];
        // Bits that are not wired read as 1.
        match register {
            CONTROL => stored & 0x7F | (self.raster() >> 1) as u8 & 0x80,
            RASTER => self.raster() as u8,
            0x13 | 0x14 => self.light_pen.position[register - 0x13],
            0x1E | 0x1F => 0,
            0x16 => stored | 0xC0,
            0x18 => stored | 0x01,
            INTERRUPT_FLAGS => stored | 0x70 | u8::from(self.is_interrupting()) << 7,
            INTERRUPT_MASK | 0x20..=0x2E => stored | 0xF0,
            0x2F.. => 0xFF,
            _ => stored,
        }
    }

    pub fn write(&mut self, at: Cycle, register: u8, value: u8) {
        self.run_to(at);
        self.follow_light_pen(at);
        match usize::from(register & 0x3F) {
            INTERRUPT_FLAGS => self.registers[INTERRUPT_FLAGS] &= !value,
            register => self.registers[register] = value,
        }
        self.advancing |= !self.registers[SPRITES_TALL];
        self.refresh();
    }

    /// Sets the light pen's pin from a cycle on, and says whether that may have raised an interrupt.
    pub fn pull_light_pen(&mut self, at: Cycle, is_low: bool) -> bool {
        let latched = is_low != self.light_pen.is_low && self.light_pen.toggle(at);
        self.registers[INTERRUPT_FLAGS] |= u8::from(latched) * LIGHT_PEN_FLAG;
        latched
    }

    fn follow_light_pen(&mut self, at: Cycle) {
        if self.light_pen.run_to(at) {
            self.registers[INTERRUPT_FLAGS] |= LIGHT_PEN_FLAG;
        }
    }

    /// What it fetches in its own half of a cycle, in its bank. Graphics count as idle fetches.
    pub fn fetched_address(&self, Cycle(at): Cycle) -> u16 {
        let from_sprites =
            (at + self.line_length - self.first_sprite_cycle() - 3) % self.line_length;
        if from_sprites < 16 && from_sprites.is_multiple_of(2) {
            u16::from(self.registers[0x18] & 0xF0) << 6 | 0x3F8 | (from_sprites / 2) as u16
        } else {
            0x3FFF
        }
    }

    /// Takes on a snapshot's registers.
    pub fn set_registers(&mut self, at: Cycle, registers: &[u8; 0x40], wanted_raster: u16) {
        self.run_to(at);
        self.registers = *registers;
        self.registers[RASTER] = wanted_raster as u8;
        self.registers[CONTROL] = registers[CONTROL] & 0x7F | (wanted_raster >> 1) as u8 & 0x80;
        self.refresh();
        self.set_interrupt_flags(at, 0);
    }

    pub fn set_interrupt_flags(&mut self, at: Cycle, flags: u8) {
        self.run_to(at);
        self.registers[INTERRUPT_FLAGS] = flags & 0x0F;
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
        u64::from(self.registers[CONTROL] & 0x80) << 1 | u64::from(self.registers[RASTER])
    }

    fn has_sprites(&self) -> bool {
        self.registers[SPRITES_ENABLED] | self.fetching != 0
    }

    /// The cycle in which sprite 0 stops the processor: 54 on PAL, 55 on NTSC.
    fn first_sprite_cycle(&self) -> u64 {
        if self.line_length == 63 { 54 } else { 55 }
    }

    /// The next cycle in which the chip's state moves on.
    fn next_moment(&self) -> u64 {
        let (cycle, sprites) = (self.cycle(), self.first_sprite_cycle());
        let next = match cycle {
            0 if self.line == 0 => 1,
            _ if !self.has_sprites() || cycle > sprites => self.line_length,
            ..SPRITE_ROW_ENDS => SPRITE_ROW_ENDS,
            _ => sprites.max(cycle + 1),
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
        let control = self.registers[CONTROL];
        if !self.has_bad_lines && control & DISPLAY_ENABLED == 0 {
            return u64::MAX;
        }
        let scroll = u64::from(control & 7);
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
        self.registers[INTERRUPT_FLAGS] |= u8::from(matches && !self.raster_matches);
        self.raster_matches = matches;

        let control = self.registers[CONTROL];
        self.has_bad_lines |= self.line == FIRST_TEXT_LINE && control & DISPLAY_ENABLED != 0;
        let is_bad = self.has_bad_lines
            && self.line <= LAST_TEXT_LINE
            && self.line & 7 == u64::from(control & 7);
        self.stolen = if is_bad { BAD_LINE_CYCLES } else { 0 };
        if self.fetching != 0 {
            self.stolen |= self.sprite_cycles();
        }
    }

    /// The later sprites' fetches run over into the start of a line.
    fn sprite_cycles(&self) -> u128 {
        let cycles = (0..8)
            .filter(|sprite| self.fetching >> sprite & 1 != 0)
            .fold(0, |all, sprite| {
                all | SPRITE_CYCLES << (self.first_sprite_cycle() + 2 * sprite)
            });
        (cycles | cycles >> self.line_length) & ((1 << self.line_length) - 1)
    }

    fn move_sprites(&mut self) {
        let (cycle, first) = (self.cycle(), self.first_sprite_cycle());
        for (sprite, rows_left) in self.rows_left.iter_mut().enumerate() {
            let bit = 1 << sprite;
            if cycle == SPRITE_ROW_ENDS && self.fetching & self.advancing & bit != 0 {
                *rows_left -= 1;
                if *rows_left == 0 {
                    self.fetching &= !bit;
                }
            }
            let is_waiting = self.registers[SPRITES_ENABLED] & !self.fetching & bit != 0;
            if cycle >= first && is_waiting && self.registers[2 * sprite + 1] == self.line as u8 {
                self.fetching |= bit;
                self.advancing |= bit;
                *rows_left = SPRITE_ROWS;
            }
        }
        if cycle == first + 1 {
            self.advancing ^= self.fetching & self.registers[SPRITES_TALL];
        }
    }
}
