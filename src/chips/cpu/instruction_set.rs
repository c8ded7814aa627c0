//! The list of instructions, from which come both their execution and [`OPCODES`].

use super::opcode::{Access, Mnemonic, Mode, Opcode};
use super::{Bus, Cpu, Flags};

/// Builds the table, and one flat `match` in which each opcode compiles to straight-line code.
macro_rules! instruction_set {
    (
        $cpu:ident, $bus:ident,
        addressed {
            $($name:ident $access:ident $operation:ident: $($($code:literal)|+ => $mode:ident),+;)*
        }
        implied { $($implied_name:ident $($implied:literal)|+ => $effect:expr,)* }
        other { $($other_name:ident $other_mode:ident $($other:literal)|+ => $body:expr,)* }
    ) => {
        #[inline(always)]
        pub(super) fn execute($cpu: &mut Cpu, opcode: u8, $bus: &mut impl Bus) {
            match opcode {
                $($($($code)|+ => $cpu.$access($bus, Mode::$mode, Cpu::$operation),)+)*
                $($($implied)|+ => {
                    $cpu.idle($bus);
                    $effect
                })*
                $($($other)|+ => $body,)*
            }
            $cpu.poll($bus);
        }

        /// Every opcode, by its byte.
        pub static OPCODES: [Opcode; 256] = {
            let mut table = [Opcode::new(0, Mnemonic::Brk, Mode::Implied, Access::None); 256];
            $($($(
                table[$code] = Opcode::new($code, Mnemonic::$name, Mode::$mode, access!($access));
            )+)+)*
            $($(
                table[$implied] =
                    Opcode::new($implied, Mnemonic::$implied_name, Mode::Implied, Access::None);
            )+)*
            $($(
                table[$other] =
                    Opcode::new($other, Mnemonic::$other_name, Mode::$other_mode, Access::None);
            )+)*
            table
        };
    };
}

macro_rules! access {
    (load) => {
        Access::Read
    };
    (modify) => {
        Access::Modify
    };
    ($store:ident) => {
        Access::Write
    };
}

instruction_set! {
    cpu, bus,
    addressed {
        Ora load ora: 0x09 => Immediate, 0x05 => ZeroPage, 0x15 => ZeroPageX, 0x0D => Absolute,
            0x1D => AbsoluteX, 0x19 => AbsoluteY, 0x01 => IndirectX, 0x11 => IndirectY;
        And load and: 0x29 => Immediate, 0x25 => ZeroPage, 0x35 => ZeroPageX, 0x2D => Absolute,
            0x3D => AbsoluteX, 0x39 => AbsoluteY, 0x21 => IndirectX, 0x31 => IndirectY;
        Eor load eor: 0x49 => Immediate, 0x45 => ZeroPage, 0x55 => ZeroPageX, 0x4D => Absolute,
            0x5D => AbsoluteX, 0x59 => AbsoluteY, 0x41 => IndirectX, 0x51 => IndirectY;
        Adc load adc: 0x69 => Immediate, 0x65 => ZeroPage, 0x75 => ZeroPageX, 0x6D => Absolute,
            0x7D => AbsoluteX, 0x79 => AbsoluteY, 0x61 => IndirectX, 0x71 => IndirectY;
        Sta store sta: 0x85 => ZeroPage, 0x95 => ZeroPageX, 0x8D => Absolute, 0x9D => AbsoluteX,
            0x99 => AbsoluteY, 0x81 => IndirectX, 0x91 => IndirectY;
        Lda load lda: 0xA9 => Immediate, 0xA5 => ZeroPage, 0xB5 => ZeroPageX, 0xAD => Absolute,
            0xBD => AbsoluteX, 0xB9 => AbsoluteY, 0xA1 => IndirectX, 0xB1 => IndirectY;
        Cmp load cmp: 0xC9 => Immediate, 0xC5 => ZeroPage, 0xD5 => ZeroPageX, 0xCD => Absolute,
            0xDD => AbsoluteX, 0xD9 => AbsoluteY, 0xC1 => IndirectX, 0xD1 => IndirectY;
        Sbc load sbc: 0xE9 => Immediate, 0xE5 => ZeroPage, 0xF5 => ZeroPageX, 0xED => Absolute,
            0xFD => AbsoluteX, 0xF9 => AbsoluteY, 0xE1 => IndirectX, 0xF1 => IndirectY;
        Ldx load ldx: 0xA2 => Immediate, 0xA6 => ZeroPage, 0xB6 => ZeroPageY, 0xAE => Absolute,
            0xBE => AbsoluteY;
        Ldy load ldy: 0xA0 => Immediate, 0xA4 => ZeroPage, 0xB4 => ZeroPageX, 0xAC => Absolute,
            0xBC => AbsoluteX;
        Stx store stx: 0x86 => ZeroPage, 0x96 => ZeroPageY, 0x8E => Absolute;
        Sty store sty: 0x84 => ZeroPage, 0x94 => ZeroPageX, 0x8C => Absolute;
        Cpx load cpx: 0xE0 => Immediate, 0xE4 => ZeroPage, 0xEC => Absolute;
        Cpy load cpy: 0xC0 => Immediate, 0xC4 => ZeroPage, 0xCC => Absolute;
        Bit load bit: 0x24 => ZeroPage, 0x2C => Absolute;
        Asl modify asl: 0x06 => ZeroPage, 0x16 => ZeroPageX, 0x0E => Absolute, 0x1E => AbsoluteX;
        Rol modify rol: 0x26 => ZeroPage, 0x36 => ZeroPageX, 0x2E => Absolute, 0x3E => AbsoluteX;
        Lsr modify lsr: 0x46 => ZeroPage, 0x56 => ZeroPageX, 0x4E => Absolute, 0x5E => AbsoluteX;
        Ror modify ror: 0x66 => ZeroPage, 0x76 => ZeroPageX, 0x6E => Absolute, 0x7E => AbsoluteX;
        Dec modify dec: 0xC6 => ZeroPage, 0xD6 => ZeroPageX, 0xCE => Absolute, 0xDE => AbsoluteX;
        Inc modify inc: 0xE6 => ZeroPage, 0xF6 => ZeroPageX, 0xEE => Absolute, 0xFE => AbsoluteX;

        // Undocumented.
        Slo modify slo: 0x07 => ZeroPage, 0x17 => ZeroPageX, 0x0F => Absolute, 0x1F => AbsoluteX,
            0x1B => AbsoluteY, 0x03 => IndirectX, 0x13 => IndirectY;
        Rla modify rla: 0x27 => ZeroPage, 0x37 => ZeroPageX, 0x2F => Absolute, 0x3F => AbsoluteX,
            0x3B => AbsoluteY, 0x23 => IndirectX, 0x33 => IndirectY;
        Sre modify sre: 0x47 => ZeroPage, 0x57 => ZeroPageX, 0x4F => Absolute, 0x5F => AbsoluteX,
            0x5B => AbsoluteY, 0x43 => IndirectX, 0x53 => IndirectY;
        Rra modify rra: 0x67 => ZeroPage, 0x77 => ZeroPageX, 0x6F => Absolute, 0x7F => AbsoluteX,
            0x7B => AbsoluteY, 0x63 => IndirectX, 0x73 => IndirectY;
        Dcp modify dcp: 0xC7 => ZeroPage, 0xD7 => ZeroPageX, 0xCF => Absolute, 0xDF => AbsoluteX,
            0xDB => AbsoluteY, 0xC3 => IndirectX, 0xD3 => IndirectY;
        Isc modify isc: 0xE7 => ZeroPage, 0xF7 => ZeroPageX, 0xEF => Absolute, 0xFF => AbsoluteX,
            0xFB => AbsoluteY, 0xE3 => IndirectX, 0xF3 => IndirectY;
        Lax load lax: 0xA7 => ZeroPage, 0xB7 => ZeroPageY, 0xAF => Absolute, 0xBF => AbsoluteY,
            0xA3 => IndirectX, 0xB3 => IndirectY;
        Sax store sax: 0x87 => ZeroPage, 0x97 => ZeroPageY, 0x8F => Absolute, 0x83 => IndirectX;
        Anc load anc: 0x0B | 0x2B => Immediate;
        Alr load alr: 0x4B => Immediate;
        Arr load arr: 0x6B => Immediate;
        Lxa load lxa: 0xAB => Immediate;
        Sbx load sbx: 0xCB => Immediate;
        Sbc load sbc: 0xEB => Immediate;
        Las load las: 0xBB => AbsoluteY;
        Nop load nop: 0x80 | 0x82 | 0x89 | 0xC2 | 0xE2 => Immediate, 0x04 | 0x44 | 0x64 => ZeroPage,
            0x0C => Absolute;
        Nop load nop: 0x14 | 0x34 | 0x54 | 0x74 | 0xD4 | 0xF4 => ZeroPageX;
        Nop load nop: 0x1C | 0x3C | 0x5C | 0x7C | 0xDC | 0xFC => AbsoluteX;
        Sha store_unstable sax: 0x9F => AbsoluteY, 0x93 => IndirectY;
        Shx store_unstable stx: 0x9E => AbsoluteY;
        Shy store_unstable sty: 0x9C => AbsoluteX;
        Tas store_unstable tas: 0x9B => AbsoluteY;
    }
    implied {
        Asl 0x0A => cpu.a = cpu.asl(cpu.a),
        Rol 0x2A => cpu.a = cpu.rol(cpu.a),
        Lsr 0x4A => cpu.a = cpu.lsr(cpu.a),
        Ror 0x6A => cpu.a = cpu.ror(cpu.a),
        Inx 0xE8 => cpu.x = cpu.inc(cpu.x),
        Iny 0xC8 => cpu.y = cpu.inc(cpu.y),
        Dex 0xCA => cpu.x = cpu.dec(cpu.x),
        Dey 0x88 => cpu.y = cpu.dec(cpu.y),
        Tax 0xAA => cpu.ldx(cpu.a),
        Tay 0xA8 => cpu.ldy(cpu.a),
        Txa 0x8A => cpu.lda(cpu.x),
        Tya 0x98 => cpu.lda(cpu.y),
        Tsx 0xBA => cpu.ldx(cpu.s),
        Txs 0x9A => cpu.s = cpu.x,
        Clc 0x18 => cpu.flags.carry = false,
        Sec 0x38 => cpu.flags.carry = true,
        Cld 0xD8 => cpu.flags.decimal = false,
        Sed 0xF8 => cpu.flags.decimal = true,
        Clv 0xB8 => cpu.flags.overflow = false,
        Nop 0xEA | 0x1A | 0x3A | 0x5A | 0x7A | 0xDA | 0xFA => {},
    }
    other {
        Jmp Absolute 0x4C => cpu.pc = cpu.fetch_word(bus),
        Jmp Indirect 0x6C => cpu.jump_indirect(bus),
        Jsr Absolute 0x20 => cpu.jsr(bus),
        Rts Implied 0x60 => cpu.rts(bus),
        Rti Implied 0x40 => cpu.rti(bus),
        Pha Implied 0x48 => cpu.push_register(bus, cpu.a),
        Php Implied 0x08 => cpu.push_register(bus, cpu.flags.to_byte() | Flags::BREAK),
        Pla Implied 0x68 => {
            let value = cpu.first_pull(bus);
            cpu.lda(value);
        },
        Ane Immediate 0x8B => cpu.ane(bus),

        // These poll for interrupts in their own way, or not at all.
        Bpl Relative 0x10 => return cpu.branch(bus, !cpu.flags.negative),
        Bmi Relative 0x30 => return cpu.branch(bus, cpu.flags.negative),
        Bvc Relative 0x50 => return cpu.branch(bus, !cpu.flags.overflow),
        Bvs Relative 0x70 => return cpu.branch(bus, cpu.flags.overflow),
        Bcc Relative 0x90 => return cpu.branch(bus, !cpu.flags.carry),
        Bcs Relative 0xB0 => return cpu.branch(bus, cpu.flags.carry),
        Bne Relative 0xD0 => return cpu.branch(bus, !cpu.flags.zero),
        Beq Relative 0xF0 => return cpu.branch(bus, cpu.flags.zero),
        Plp Implied 0x28 => return cpu.plp(bus),
        Cli Implied 0x58 => return cpu.cli(bus),
        Sei Implied 0x78 => return cpu.sei(bus),
        Brk Implied 0x00 => return cpu.brk(bus),
        Jam Implied 0x02 | 0x12 | 0x22 | 0x32 | 0x42 | 0x52 => return cpu.jam(),
        Jam Implied 0x62 | 0x72 | 0x92 | 0xB2 | 0xD2 | 0xF2 => return cpu.jam(),
    }
}
