//! Notes what code touches while it is tried, and stops it when it runs wild.

use std::cell::OnceCell;

use super::instruction::may_be_code;
use super::{Play, SearchImage};
use crate::chips::cpu::Cpu;
use crate::chips::cpu::opcode::{Access, Mode, OPCODES};
use crate::chips::sid::register::CUTOFF_LOW;
use crate::hardware::map::{CIA_1_TA_HI, CIA_1_TA_LO, MEMORY_SIZE, SID};
use crate::listen::hash;
use crate::machine::{Machine, Memory, Observer};
use crate::time::Cycle;

/// The part of the stack's page that calls really use.
pub const CALL_STACK: std::ops::Range<u16> = 0x01C0..0x0200;

/// Where a byte's value came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrigin {
    Nowhere,
    Loaded,
    /// Put in place by a call that moved much memory.
    Moved,
    /// Written while the driver was set up, and since.
    SetUp,
    Written,
}

/// How an instruction came by an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addressing {
    /// It names a variable.
    Direct,
    /// It indexes the zero page.
    SmallTable,
    Table,
    Pointer,
}

/// The first time that code read an address, unless it had written there before.
#[derive(Clone, Copy, Debug)]
pub struct DataRead {
    pub address: u16,
    /// The instruction's operand: a table's base, or where the pointer is.
    pub through: u16,
    pub addressing: Addressing,
    pub origin: ByteOrigin,
    pub value: u8,
}

/// What code outside the ROMs has touched, each address once and in order.
#[derive(Clone, Default)]
pub struct CodeTrace {
    pub code: Vec<u16>,
    pub reads: Vec<DataRead>,
    /// The instructions that wrote to the SID's voices.
    pub sid_stores: Vec<u16>,
    /// A bit for each of the voices' registers that was written.
    pub sid_registers: u32,
    sorted_code: OnceCell<Vec<u16>>,
}

impl CodeTrace {
    pub fn sorted_code(&self) -> &[u16] {
        self.sorted_code.get_or_init(|| {
            let mut code = self.code.clone();
            code.sort_unstable();
            code
        })
    }

    pub fn has_run(&self, address: u16) -> bool {
        self.sorted_code().binary_search(&address).is_ok()
    }

    /// How many of these instructions it has run too.
    pub fn shared_with(&self, code: &[u16]) -> usize {
        code.iter()
            .filter(|&&address| self.has_run(address))
            .count()
    }
}

/// For one address, the trace in which it was last run, read, and seen to write to the SID.
#[derive(Clone, Copy, Default)]
struct Stamps {
    run: u32,
    read: u32,
    stored: u32,
}

pub struct TrialObserver {
    origin: Vec<ByteOrigin>,
    /// Each write outside the stack that changed an origin, with the one before.
    journal: Vec<(u16, ByteOrigin)>,
    /// A checksum of RAM, for telling whether a call has left it as it was.
    pub state: u64,
    /// The latch of CIA 1's timer A, if it has been written.
    pub timer: u16,
    pub has_crashed: bool,
    /// Whether code was run where only a ROM has any.
    pub missed_rom: bool,
    trace: CodeTrace,
    stamps: Vec<Stamps>,
    stamp: u32,
    instruction: u16,
    /// That of the present instruction, if it reads data.
    reading_mode: Option<Mode>,
    last_read: (u16, u8),
}

impl TrialObserver {
    pub fn new(image: &SearchImage) -> Self {
        let origin = |&loaded| {
            if loaded {
                ByteOrigin::Loaded
            } else {
                ByteOrigin::Nowhere
            }
        };
        Self {
            origin: image.loaded.iter().map(origin).collect(),
            journal: Vec::new(),
            state: 0,
            timer: 0,
            has_crashed: false,
            missed_rom: false,
            trace: CodeTrace::default(),
            stamps: vec![Stamps::default(); MEMORY_SIZE],
            stamp: 1,
            instruction: 0,
            reading_mode: None,
            last_read: (0, 0),
        }
    }

    /// A place in the journal, to wind back to.
    pub fn position(&self) -> usize {
        self.journal.len()
    }

    pub fn rewind(&mut self, position: usize) {
        for (address, origin) in self.journal.drain(position..).rev() {
            self.origin[usize::from(address)] = origin;
        }
        self.take_trace();
    }

    #[inline(always)]
    pub fn set_origin(&mut self, address: u16, origin: ByteOrigin) {
        let old = std::mem::replace(&mut self.origin[usize::from(address)], origin);
        if old != origin {
            self.journal.push((address, old));
        }
    }

    /// The addresses that have been written since a place in the journal, in order.
    pub fn written_since(&self, position: usize) -> Vec<u16> {
        let journal = self.journal[position..].iter().map(|(address, _)| *address);
        let mut written: Vec<_> = journal
            .filter(|&at| self.origin[usize::from(at)] == ByteOrigin::Written)
            .collect();
        written.sort_unstable();
        written
    }

    /// Takes what has been written since a place in the journal for part of the set-up.
    pub fn settle(&mut self, position: usize) {
        for address in self.written_since(position) {
            self.set_origin(address, ByteOrigin::SetUp);
        }
    }

    /// Ends a trace, and begins the next.
    pub fn take_trace(&mut self) -> CodeTrace {
        self.stamp += 1;
        std::mem::take(&mut self.trace)
    }

    #[cold]
    fn first_run(&mut self, address: u16) {
        if !Play::is_adapter(address) {
            self.trace.code.push(address);
            self.has_crashed |= self.origin[usize::from(address)] == ByteOrigin::Nowhere;
            self.missed_rom |= is_kernal_entry(address);
        }
    }

    #[cold]
    fn first_read(&mut self, mode: Mode, memory: &Memory) {
        let (address, value) = self.last_read;
        if memory.is_io(address) {
            return;
        }
        let operand = |offset| {
            memory
                .peek(self.instruction.wrapping_add(offset))
                .unwrap_or(0)
        };
        let place = self.instruction.wrapping_add(1);
        let (low, word) = (
            operand(1).into(),
            u16::from_le_bytes([operand(1), operand(2)]),
        );
        let is_rewritten = self.origin[usize::from(place)] == ByteOrigin::Written;
        let (addressing, through) = match mode {
            // Code that rewrites its operand uses that as a pointer.
            Mode::Absolute | Mode::AbsoluteX | Mode::AbsoluteY if is_rewritten => {
                (Addressing::Pointer, place)
            }
            Mode::AbsoluteX | Mode::AbsoluteY => (Addressing::Table, word),
            Mode::ZeroPageX | Mode::ZeroPageY => (Addressing::SmallTable, low),
            Mode::IndirectX | Mode::IndirectY => (Addressing::Pointer, low),
            Mode::ZeroPage => (Addressing::Direct, low),
            _ => (Addressing::Direct, word),
        };
        self.trace.reads.push(DataRead {
            address,
            through,
            addressing,
            origin: if memory.is_rom(address) {
                ByteOrigin::Nowhere
            } else {
                self.origin[usize::from(address)]
            },
            value,
        });
    }

    fn write_chip(&mut self, address: u16, value: u8) {
        match address {
            SID..0xD800 if address % 32 < u16::from(CUTOFF_LOW) => {
                self.trace.sid_registers |= 1 << (address % 32);
                let stamp = &mut self.stamps[usize::from(self.instruction)].stored;
                if std::mem::replace(stamp, self.stamp) != self.stamp {
                    self.trace.sid_stores.push(self.instruction);
                }
            }
            CIA_1_TA_LO => self.timer = self.timer & 0xFF00 | u16::from(value),
            CIA_1_TA_HI => self.timer = self.timer & 0x00FF | u16::from(value) << 8,
            _ => {}
        }
    }
}

/// Whether an address is in the KERNAL's table of jumps.
fn is_kernal_entry(address: u16) -> bool {
    (0xFF81..=0xFFF3).contains(&address) && (address - 0xFF81).is_multiple_of(3)
}

impl Observer for TrialObserver {
    #[inline(always)]
    fn before_step(&mut self, cpu: &Cpu, memory: &Memory, _: Cycle) {
        (self.instruction, self.reading_mode) = (cpu.pc, None);
        self.has_crashed |= cpu.s > Machine::STACK_AT_SYS;
        if cpu.pc >= 0xA000 && memory.is_rom(cpu.pc) {
            return;
        }
        let byte = memory.peek(cpu.pc).unwrap_or(0);
        if std::mem::replace(&mut self.stamps[usize::from(cpu.pc)].run, self.stamp) != self.stamp {
            self.first_run(cpu.pc);
        }
        self.has_crashed |= !may_be_code(byte);
        let opcode = &OPCODES[usize::from(byte)];
        if matches!(opcode.access, Access::Read | Access::Modify) {
            self.reading_mode = Some(opcode.mode);
        }
    }

    /// Any dummy reads come before the real one.
    #[inline(always)]
    fn read(&mut self, address: u16, value: u8, _: &Memory) {
        self.last_read = (address, value);
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8, memory: &Memory) {
        if address >= 0xD000 && memory.is_io(address) {
            self.write_chip(address, value);
        } else if !CALL_STACK.contains(&address) {
            let change = u64::from(value).wrapping_sub(memory.ram()[usize::from(address)].into());
            self.state = (self.state).wrapping_add(change.wrapping_mul(hash([address.into()])));
            self.set_origin(address, ByteOrigin::Written);
            // What is written before it is read is only scratch.
            if self.reading_mode.is_none() {
                self.stamps[usize::from(address)].read = self.stamp;
            }
        }
    }

    #[inline(always)]
    fn after_step(&mut self, _: &Cpu, memory: &Memory) {
        if let Some(mode) = self.reading_mode {
            let stamp = &mut self.stamps[usize::from(self.last_read.0)].read;
            if std::mem::replace(stamp, self.stamp) != self.stamp {
                self.first_read(mode, memory);
            }
        }
    }

    #[inline(always)]
    fn is_done(&self) -> bool {
        self.has_crashed
    }
}
