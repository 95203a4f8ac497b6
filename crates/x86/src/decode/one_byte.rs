//! The map of opcodes that take one byte.

use super::Decoder;
use crate::exec::arithmetic::{self, TEST};
use crate::exec::{control, decimal, multiply, stack, system, transfer};
use crate::op::{Handler, handler, leave};
use crate::operand::{Imm, Reg, Rm};
use crate::registers::{AX, DS, ES};

impl Decoder<'_> {
    /// Decodes what follows the opcode. There is no handler if the instruction is invalid.
    pub(super) fn one_byte(&mut self, opcode: u8) -> Option<Handler> {
        let (full, width) = (self.width, self.width_of(opcode));
        Some(match opcode {
            0x0F => self.two_byte()?,
            0x06 | 0x0E | 0x16 | 0x1E => self.push_segment(opcode >> 3),
            0x07 | 0x17 | 0x1F => self.pop_segment(opcode >> 3),
            0x27 => handler!(decimal::adjust_packed::<true>),
            0x2F => handler!(decimal::adjust_packed::<false>),
            0x37 => handler!(decimal::adjust_unpacked::<true>),
            0x3F => handler!(decimal::adjust_unpacked::<false>),
            0x00..=0x3F if opcode & 4 == 0 => self.binary(opcode >> 3, width, opcode & 2 != 0),
            0x00..=0x3F => self.binary_with_accumulator(opcode >> 3, width),
            0x40..=0x4F => {
                self.op.base = opcode & 7;
                self.step(opcode < 0x48, full, false)
            }
            0x50..=0x57 => {
                self.op.base = opcode & 7;
                full_width!(N = full, handler!(stack::push::<N, Rm>))
            }
            0x58..=0x5F => {
                self.op.base = opcode & 7;
                full_width!(N = full, handler!(stack::pop::<N, Rm>, writes: false))
            }
            0x60 => full_width!(N = full, handler!(stack::pusha::<N>)),
            0x61 => full_width!(N = full, handler!(stack::popa::<N>)),
            0x62 => {
                self.memory_operand()?;
                full_width!(N = full, handler!(control::bound::<N>))
            }
            0x68 | 0x6A => {
                self.immediate_or_signed_byte(full, opcode == 0x6A);
                full_width!(N = full, handler!(stack::push::<N, Imm>))
            }
            0x69 | 0x6B => {
                let in_memory = self.modrm();
                self.immediate_or_signed_byte(full, opcode == 0x6B);
                full_width!(
                    N = full,
                    place!(
                        P = in_memory,
                        handler!(multiply::multiply_into::<N, P, Imm>)
                    )
                )
            }
            0x6C..=0x6F | 0xE4..=0xE7 | 0xEC..=0xEF => self.port(opcode),
            0x70..=0x7F => self.jump_if(opcode, 1),
            0x80..=0x83 => {
                let in_memory = self.modrm();
                self.immediate_or_signed_byte(width, opcode == 0x83);
                self.binary_with_immediate(self.op.register, width, in_memory)
            }
            0x84 | 0x85 => self.binary(TEST, width, false),
            0x86 | 0x87 => any_width!(
                N = width,
                place!(P = self.modrm(), handler!(transfer::xchg::<N, P>))
            ),
            0x88..=0x8B => {
                let in_memory = self.modrm();
                self.mov(width, in_memory, opcode & 2 != 0)
            }
            0x8C | 0x8E => self.move_segment(opcode == 0x8E)?,
            0x8D => {
                self.memory_operand()?;
                full_width!(N = full, handler!(transfer::lea::<N>, writes: false))
            }
            0x8F => {
                let in_memory = self.modrm();
                (self.op.register == 0).then_some(())?;
                full_width!(
                    N = full,
                    place!(P = in_memory, handler!(stack::pop::<N, P>))
                )
            }
            0x90 => handler!(transfer::nop, writes: false),
            0x91..=0x97 => {
                (self.op.register, self.op.base) = (AX, opcode & 7);
                full_width!(N = full, handler!(transfer::xchg::<N, Rm>, writes: false))
            }
            0x98 => {
                (self.op.register, self.op.base) = (AX, AX);
                full_width!(
                    N = full,
                    handler!(transfer::extend::<true, { N / 2 }, N, Rm>, writes: false)
                )
            }
            0x99 => full_width!(
                N = full,
                handler!(transfer::spread_sign::<N>, writes: false)
            ),
            0x9A | 0xEA => {
                self.immediate(full);
                self.op.displacement = self.number(2);
                self.far::<true>(opcode == 0x9A)
            }
            0x9B => handler!(system::wait, writes: false),
            0x9C => full_width!(N = full, handler!(stack::pushf::<N>)),
            0x9D => self.last(full_width!(N = full, handler!(stack::popf::<N>))),
            0x9E => handler!(transfer::sahf),
            0x9F => handler!(transfer::lahf),
            0xA0..=0xA3 => {
                self.op.register = AX;
                self.direct_address();
                self.mov(width, true, opcode & 2 == 0)
            }
            0xA8 | 0xA9 => self.binary_with_accumulator(TEST, width),
            0xA4..=0xAF => self.string(opcode),
            0xB0..=0xBF => {
                let width = if opcode < 0xB8 { 1 } else { full };
                self.op.register = opcode & 7;
                self.immediate(width);
                any_width!(
                    N = width,
                    handler!(transfer::mov::<N, Reg, Imm>, writes: false)
                )
            }
            0xC0 | 0xC1 | 0xD0..=0xD3 => self.shift(opcode),
            0xC2 | 0xC3 | 0xCA | 0xCB => {
                self.immediate(if opcode & 1 == 0 { 2 } else { 0 });
                self.last(pick!(FAR: bool = opcode >= 0xCA, [true; false],
                    full_width!(N = full, handler!(control::ret::<FAR, N>))))
            }
            0xC4 => self.load_pointer(ES)?,
            0xC5 => self.load_pointer(DS)?,
            0xC6 | 0xC7 => {
                let in_memory = self.modrm();
                self.immediate(width);
                (self.op.register == 0).then_some(())?;
                any_width!(
                    N = width,
                    place!(P = in_memory, handler!(transfer::mov::<N, P, Imm>))
                )
            }
            0xC8 => {
                self.immediate(2);
                self.op.displacement = self.number(1);
                full_width!(N = full, handler!(stack::enter::<N>))
            }
            0xC9 => full_width!(N = full, handler!(stack::leave::<N>, writes: false)),
            0xCC => self.interrupt(3),
            0xCD => {
                let vector = self.byte();
                self.interrupt(vector)
            }
            0xCE => {
                self.op.immediate = 4;
                handler!(control::interrupt_on_overflow)
            }
            0xCF => self.last(full_width!(N = full, handler!(control::iret::<N>))),
            0xD4 | 0xD5 => {
                self.immediate(1);
                if opcode == 0xD4 {
                    handler!(decimal::aam)
                } else {
                    handler!(decimal::aad)
                }
            }
            0xD6 => handler!(transfer::salc),
            0xD7 => handler!(transfer::xlat, writes: false),
            0xD8..=0xDF => self.escape(opcode),
            0xE0..=0xE3 => {
                self.relative(1);
                pick!(OPCODE: u8 = opcode, [0xE0, 0xE1, 0xE2; 0xE3], handler!(control::jump_on_count::<OPCODE>, writes: false))
            }
            0xE8 => {
                self.relative(full);
                self.last(full_width!(N = full, handler!(control::call::<N, Imm>)))
            }
            0xE9 | 0xEB => {
                self.relative(if opcode == 0xEB { 1 } else { full });
                self.last(full_width!(N = full, handler!(control::jump::<N, Imm>)))
            }
            0xF1 => self.interrupt(1),
            0xF4 => self.last(leave!(Halt)),
            0xF6 | 0xF7 => self.unary(width),
            0xF5 | 0xF8..=0xFD => {
                pick!(OPCODE: u8 = opcode, [0xF5, 0xF8, 0xF9, 0xFA, 0xFB, 0xFC; 0xFD],
                handler!(transfer::change_flag::<OPCODE>, writes: false))
            }
            0xFE | 0xFF => self.step_jump_or_push(width)?,
            _ => return None,
        })
    }

    fn immediate_or_signed_byte(&mut self, width: usize, short: bool) {
        self.op.immediate = if short {
            self.signed_byte()
        } else {
            self.number(width)
        };
    }

    fn interrupt(&mut self, vector: u8) -> Handler {
        self.op.immediate = vector.into();
        self.last(leave!(Interrupt))
    }

    /// The group of F6 and F7.
    fn unary(&mut self, width: usize) -> Handler {
        let in_memory = self.modrm();
        if self.op.register < 2 {
            self.immediate(width);
            return self.binary_with_immediate(TEST, width, in_memory);
        }
        any_width!(
            N = width,
            place!(
                P = in_memory,
                match self.op.register {
                    2 => handler!(arithmetic::not::<N, P>),
                    3 => handler!(arithmetic::neg::<N, P>),
                    4 => handler!(multiply::multiply::<false, N, P>, writes: false),
                    5 => handler!(multiply::multiply::<true, N, P>, writes: false),
                    6 => handler!(multiply::divide::<false, N, P>, writes: false),
                    _ => handler!(multiply::divide::<true, N, P>, writes: false),
                }
            )
        )
    }

    /// The group of FE and FF.
    fn step_jump_or_push(&mut self, width: usize) -> Option<Handler> {
        let in_memory = self.modrm();
        Some(match self.op.register {
            0 | 1 => self.step(self.op.register == 0, width, in_memory),
            _ if width == 1 => return None,
            2 => self.last(full_width!(
                N = width,
                place!(P = in_memory, handler!(control::call::<N, P>))
            )),
            4 => self.last(full_width!(
                N = width,
                place!(P = in_memory, handler!(control::jump::<N, P>))
            )),
            3 | 5 if in_memory => self.far::<false>(self.op.register == 3),
            6 => full_width!(
                N = width,
                place!(P = in_memory, handler!(stack::push::<N, P>))
            ),
            _ => return None,
        })
    }

    fn far<const DIRECT: bool>(&mut self, call: bool) -> Handler {
        self.last(pick!(CALL: bool = call, [true; false],
            full_width!(N = self.width, handler!(control::far::<CALL, DIRECT, N>))))
    }
}
