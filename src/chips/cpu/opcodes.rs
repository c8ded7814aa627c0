//! The opcode table.

use super::addressing::Mode;
use super::{Bus, Cpu, Flags};

/// Builds one flat `match`, so that each opcode compiles to straight-line code.
macro_rules! decode {
    (
        $cpu:ident, $bus:ident, $opcode:ident,
        addressed { $($access:ident $operation:ident: $($code:pat => $mode:ident),+;)* }
        implied { $($implied:pat => $effect:expr,)* }
        other { $($other:pat => $body:expr,)* }
    ) => {
        match $opcode {
            $($($code => $cpu.$access($bus, Mode::$mode, Cpu::$operation),)+)*
            $($implied => {
                $cpu.idle($bus);
                $effect
            })*
            $($other => $body,)*
        }
    };
}

impl Cpu {
    #[inline(always)]
    pub(super) fn execute(&mut self, opcode: u8, bus: &mut impl Bus) {
        decode! {
            self, bus, opcode,
            addressed {
                load ora: 0x09 => Immediate, 0x05 => ZeroPage, 0x15 => ZeroPageX,
                          0x0D => Absolute, 0x1D => AbsoluteX, 0x19 => AbsoluteY,
                          0x01 => IndirectX, 0x11 => IndirectY;
                load and: 0x29 => Immediate, 0x25 => ZeroPage, 0x35 => ZeroPageX,
                          0x2D => Absolute, 0x3D => AbsoluteX, 0x39 => AbsoluteY,
                          0x21 => IndirectX, 0x31 => IndirectY;
                load eor: 0x49 => Immediate, 0x45 => ZeroPage, 0x55 => ZeroPageX,
                          0x4D => Absolute, 0x5D => AbsoluteX, 0x59 => AbsoluteY,
                          0x41 => IndirectX, 0x51 => IndirectY;
                load adc: 0x69 => Immediate, 0x65 => ZeroPage, 0x75 => ZeroPageX,
                          0x6D => Absolute, 0x7D => AbsoluteX, 0x79 => AbsoluteY,
                          0x61 => IndirectX, 0x71 => IndirectY;
                store sta: 0x85 => ZeroPage, 0x95 => ZeroPageX, 0x8D => Absolute,
                           0x9D => AbsoluteX, 0x99 => AbsoluteY, 0x81 => IndirectX,
                           0x91 => IndirectY;
                load lda: 0xA9 => Immediate, 0xA5 => ZeroPage, 0xB5 => ZeroPageX,
                          0xAD => Absolute, 0xBD => AbsoluteX, 0xB9 => AbsoluteY,
                          0xA1 => IndirectX, 0xB1 => IndirectY;
                load cmp: 0xC9 => Immediate, 0xC5 => ZeroPage, 0xD5 => ZeroPageX,
                          0xCD => Absolute, 0xDD => AbsoluteX, 0xD9 => AbsoluteY,
                          0xC1 => IndirectX, 0xD1 => IndirectY;
                load sbc: 0xE9 => Immediate, 0xE5 => ZeroPage, 0xF5 => ZeroPageX,
                          0xED => Absolute, 0xFD => AbsoluteX, 0xF9 => AbsoluteY,
                          0xE1 => IndirectX, 0xF1 => IndirectY;
                load ldx: 0xA2 => Immediate, 0xA6 => ZeroPage, 0xB6 => ZeroPageY,
                          0xAE => Absolute, 0xBE => AbsoluteY;
                load ldy: 0xA0 => Immediate, 0xA4 => ZeroPage, 0xB4 => ZeroPageX,
                          0xAC => Absolute, 0xBC => AbsoluteX;
                store stx: 0x86 => ZeroPage, 0x96 => ZeroPageY, 0x8E => Absolute;
                store sty: 0x84 => ZeroPage, 0x94 => ZeroPageX, 0x8C => Absolute;
                load cpx: 0xE0 => Immediate, 0xE4 => ZeroPage, 0xEC => Absolute;
                load cpy: 0xC0 => Immediate, 0xC4 => ZeroPage, 0xCC => Absolute;
                load bit: 0x24 => ZeroPage, 0x2C => Absolute;
                modify asl: 0x06 => ZeroPage, 0x16 => ZeroPageX, 0x0E => Absolute,
                            0x1E => AbsoluteX;
                modify rol: 0x26 => ZeroPage, 0x36 => ZeroPageX, 0x2E => Absolute,
                            0x3E => AbsoluteX;
                modify lsr: 0x46 => ZeroPage, 0x56 => ZeroPageX, 0x4E => Absolute,
                            0x5E => AbsoluteX;
                modify ror: 0x66 => ZeroPage, 0x76 => ZeroPageX, 0x6E => Absolute,
                            0x7E => AbsoluteX;
                modify dec: 0xC6 => ZeroPage, 0xD6 => ZeroPageX, 0xCE => Absolute,
                            0xDE => AbsoluteX;
                modify inc: 0xE6 => ZeroPage, 0xF6 => ZeroPageX, 0xEE => Absolute,
                            0xFE => AbsoluteX;

                // Undocumented.
                modify slo: 0x07 => ZeroPage, 0x17 => ZeroPageX, 0x0F => Absolute,
                            0x1F => AbsoluteX, 0x1B => AbsoluteY, 0x03 => IndirectX,
                            0x13 => IndirectY;
                modify rla: 0x27 => ZeroPage, 0x37 => ZeroPageX, 0x2F => Absolute,
                            0x3F => AbsoluteX, 0x3B => AbsoluteY, 0x23 => IndirectX,
                            0x33 => IndirectY;
                modify sre: 0x47 => ZeroPage, 0x57 => ZeroPageX, 0x4F => Absolute,
                            0x5F => AbsoluteX, 0x5B => AbsoluteY, 0x43 => IndirectX,
                            0x53 => IndirectY;
                modify rra: 0x67 => ZeroPage, 0x77 => ZeroPageX, 0x6F => Absolute,
                            0x7F => AbsoluteX, 0x7B => AbsoluteY, 0x63 => IndirectX,
                            0x73 => IndirectY;
                modify dcp: 0xC7 => ZeroPage, 0xD7 => ZeroPageX, 0xCF => Absolute,
                            0xDF => AbsoluteX, 0xDB => AbsoluteY, 0xC3 => IndirectX,
                            0xD3 => IndirectY;
                modify isc: 0xE7 => ZeroPage, 0xF7 => ZeroPageX, 0xEF => Absolute,
                            0xFF => AbsoluteX, 0xFB => AbsoluteY, 0xE3 => IndirectX,
                            0xF3 => IndirectY;
                load lax: 0xA7 => ZeroPage, 0xB7 => ZeroPageY, 0xAF => Absolute,
                          0xBF => AbsoluteY, 0xA3 => IndirectX, 0xB3 => IndirectY;
                store sax: 0x87 => ZeroPage, 0x97 => ZeroPageY, 0x8F => Absolute,
                           0x83 => IndirectX;
                load anc: 0x0B | 0x2B => Immediate;
                load alr: 0x4B => Immediate;
                load arr: 0x6B => Immediate;
                load lxa: 0xAB => Immediate;
                load sbx: 0xCB => Immediate;
                load sbc: 0xEB => Immediate;
                load las: 0xBB => AbsoluteY;
                load nop: 0x80 | 0x82 | 0x89 | 0xC2 | 0xE2 => Immediate, 0x04 | 0x44 | 0x64 => ZeroPage, 0x0C => Absolute;
                load nop: 0x14 | 0x34 | 0x54 | 0x74 | 0xD4 | 0xF4 => ZeroPageX;
                load nop: 0x1C | 0x3C | 0x5C | 0x7C | 0xDC | 0xFC => AbsoluteX;
                store_unstable sax: 0x9F => AbsoluteY, 0x93 => IndirectY;
                store_unstable stx: 0x9E => AbsoluteY;
                store_unstable sty: 0x9C => AbsoluteX;
                store_unstable tas: 0x9B => AbsoluteY;
            }
            implied {
                0x0A => self.a = self.asl(self.a),
                0x2A => self.a = self.rol(self.a),
                0x4A => self.a = self.lsr(self.a),
                0x6A => self.a = self.ror(self.a),
                0xE8 => self.x = self.inc(self.x),
                0xC8 => self.y = self.inc(self.y),
                0xCA => self.x = self.dec(self.x),
                0x88 => self.y = self.dec(self.y),
                0xAA => self.ldx(self.a),
                0xA8 => self.ldy(self.a),
                0x8A => self.lda(self.x),
                0x98 => self.lda(self.y),
                0xBA => self.ldx(self.s),
                0x9A => self.s = self.x,
                0x18 => self.flags.carry = false,
                0x38 => self.flags.carry = true,
                0xD8 => self.flags.decimal = false,
                0xF8 => self.flags.decimal = true,
                0xB8 => self.flags.overflow = false,
                0xEA | 0x1A | 0x3A | 0x5A | 0x7A | 0xDA | 0xFA => {},
            }
            other {
                0x4C => self.pc = self.fetch_word(bus),
                0x6C => self.jump_indirect(bus),
                0x20 => self.jsr(bus),
                0x60 => self.rts(bus),
                0x40 => self.rti(bus),
                0x48 => self.push_register(bus, self.a),
                0x08 => self.push_register(bus, self.flags.to_byte() | Flags::BREAK),
                0x68 => {
                    let value = self.first_pull(bus);
                    self.lda(value);
                },
                0x8B => self.ane(bus),

                // These poll for interrupts in their own way, or not at all.
                0x10 => return self.branch(bus, !self.flags.negative),
                0x30 => return self.branch(bus, self.flags.negative),
                0x50 => return self.branch(bus, !self.flags.overflow),
                0x70 => return self.branch(bus, self.flags.overflow),
                0x90 => return self.branch(bus, !self.flags.carry),
                0xB0 => return self.branch(bus, self.flags.carry),
                0xD0 => return self.branch(bus, !self.flags.zero),
                0xF0 => return self.branch(bus, self.flags.zero),
                0x28 => return self.plp(bus),
                0x58 => return self.cli(bus),
                0x78 => return self.sei(bus),
                0x00 => return self.brk(bus),
                0x02 | 0x12 | 0x22 | 0x32 | 0x42 | 0x52 => return self.jam(),
                0x62 | 0x72 | 0x92 | 0xB2 | 0xD2 | 0xF2 => return self.jam(),
            }
        }
        self.poll(bus);
    }
}
