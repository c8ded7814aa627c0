//! The NMOS 6502, with every bus cycle and the undocumented opcodes.
//!
//! An instruction runs whole, and its timing follows from the accesses that it makes.

mod addressing;
mod arithmetic;
mod flow;
mod instruction_set;
pub mod opcode;

/// All that the processor is wired to. Each read or write is one cycle.
pub trait Bus {
    fn read(&mut self, address: u16) -> u8;

    /// Reads the first byte of an instruction, as the SYNC pin says.
    #[inline(always)]
    fn read_opcode(&mut self, address: u16) -> u8 {
        self.read(address)
    }

    fn write(&mut self, address: u16, value: u8);

    /// For how many cycles the latest access was held up by the RDY line.
    fn stall(&self) -> u64 {
        0
    }

    /// Whether IRQ was low so many cycles before the latest access.
    fn irq(&self, _cycles_ago: u64) -> bool {
        false
    }

    /// Whether NMI had fallen by so many cycles before the latest access, and is still unserved.
    fn nmi(&self, _cycles_ago: u64) -> bool {
        false
    }

    fn acknowledge_nmi(&mut self) {}
}

/// The status register. Bits 4 and 5 exist only in its copies on the stack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    pub carry: bool,
    pub zero: bool,
    pub interrupts_masked: bool,
    pub decimal: bool,
    pub overflow: bool,
    pub negative: bool,
}

impl Flags {
    const BREAK: u8 = 0x10;

    #[inline(always)]
    pub fn from_byte(byte: u8) -> Self {
        Self {
            carry: byte & 0x01 != 0,
            zero: byte & 0x02 != 0,
            interrupts_masked: byte & 0x04 != 0,
            decimal: byte & 0x08 != 0,
            overflow: byte & 0x40 != 0,
            negative: byte & 0x80 != 0,
        }
    }

    /// As an interrupt pushes it: bit 5 set and bit 4 clear.
    #[inline(always)]
    pub fn to_byte(self) -> u8 {
        u8::from(self.carry)
            | u8::from(self.zero) << 1
            | u8::from(self.interrupts_masked) << 2
            | u8::from(self.decimal) << 3
            | 0x20
            | u8::from(self.overflow) << 6
            | u8::from(self.negative) << 7
    }
}

/// What the processor does at the next instruction boundary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Next {
    #[default]
    Instruction,
    Interrupt,
    /// It has met a JAM opcode, at which `pc` points, and does nothing more.
    Jammed,
}

/// The processor's registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cpu {
    pub pc: u16,
    pub a: u8,
    pub x: u8,
    pub y: u8,
    pub s: u8,
    pub flags: Flags,
    pub next: Next,
}

impl Cpu {
    pub const STACK: u16 = 0x0100;
    pub const NMI_VECTOR: u16 = 0xFFFA;
    pub const RESET_VECTOR: u16 = 0xFFFC;
    pub const IRQ_VECTOR: u16 = 0xFFFE;

    /// Runs one instruction, or the seven cycles that enter an interrupt handler.
    #[inline(always)]
    pub fn step(&mut self, bus: &mut impl Bus) {
        if self.next == Next::Instruction {
            let opcode = bus.read_opcode(self.pc);
            self.pc = self.pc.wrapping_add(1);
            instruction_set::execute(self, opcode, bus);
        } else if self.next == Next::Interrupt {
            std::hint::cold_path();
            self.idle(bus);
            self.idle(bus);
            self.enter_handler(bus, 0);
        }
    }

    /// An instruction's last cycle acts on the interrupt lines as they were one cycle earlier.
    #[inline(always)]
    fn poll(&mut self, bus: &impl Bus) {
        if bus.nmi(1) || (!self.flags.interrupts_masked && bus.irq(1)) {
            std::hint::cold_path();
            self.next = Next::Interrupt;
        }
    }

    #[inline(always)]
    fn fetch(&mut self, bus: &mut impl Bus) -> u8 {
        let byte = bus.read(self.pc);
        self.pc = self.pc.wrapping_add(1);
        byte
    }

    #[inline(always)]
    fn fetch_word(&mut self, bus: &mut impl Bus) -> u16 {
        u16::from_le_bytes([self.fetch(bus), self.fetch(bus)])
    }

    /// A cycle with nothing to fetch reads the next opcode and drops it.
    #[inline(always)]
    fn idle(&self, bus: &mut impl Bus) {
        bus.read(self.pc);
    }

    #[inline(always)]
    fn peek_stack(&self, bus: &mut impl Bus) -> u8 {
        bus.read(Self::STACK | u16::from(self.s))
    }

    #[inline(always)]
    fn push(&mut self, bus: &mut impl Bus, value: u8) {
        bus.write(Self::STACK | u16::from(self.s), value);
        self.s = self.s.wrapping_sub(1);
    }

    #[inline(always)]
    fn pull(&mut self, bus: &mut impl Bus) -> u8 {
        self.s = self.s.wrapping_add(1);
        self.peek_stack(bus)
    }
}
