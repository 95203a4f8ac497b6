//! Families of instructions that several opcodes share.

use super::{Decoder, Role};
use crate::cpu::Model;
use crate::exec::arithmetic::{self, ADC, ADD, AND, CMP, OR, SBB, SUB, TEST, XOR};
use crate::exec::shift::{self, One, RCL, RCR, ROL, ROR, SAR, SHL, SHR};
use crate::exec::string::{self, CMPS, LODS, MOVS, SCAS, STOS};
use crate::exec::{control, stack, transfer};
use crate::fpu;
use crate::op::{Handler, handler, leave};
use crate::operand::{Cl, Imm, Mem, Place, Reg, Rm, Source};
use crate::registers::{AX, CS, DS, GS};

impl Decoder<'_> {
    /// Arithmetic or logic between a register and the ModR/M operand.
    pub(super) fn binary(&mut self, kind: u8, width: usize, to_register: bool) -> Handler {
        match (self.modrm(), to_register) {
            (true, true) => binary::<Reg, Mem>(kind, width),
            (true, false) => binary::<Mem, Reg>(kind, width),
            (false, _) => {
                self.make_register_the_destination(to_register);
                binary::<Reg, Rm>(kind, width)
            }
        }
    }

    /// Lets one handler serve both of the encodings that name two registers.
    fn make_register_the_destination(&mut self, already: bool) {
        if !already {
            std::mem::swap(&mut self.op.register, &mut self.op.base);
        }
    }

    pub(super) fn binary_with_immediate(&self, kind: u8, width: usize, in_memory: bool) -> Handler {
        place!(P = in_memory, binary::<P, Imm>(kind, width))
    }

    pub(super) fn binary_with_accumulator(&mut self, kind: u8, width: usize) -> Handler {
        self.op.base = AX;
        self.immediate(width);
        self.binary_with_immediate(kind, width, false)
    }

    pub(super) fn step(&self, up: bool, width: usize, in_memory: bool) -> Handler {
        pick!(UP: bool = up, [true; false], any_width!(N = width, place!(P = in_memory,
            handler!(arithmetic::step::<UP, N, P>, writes: P::IN_MEMORY))))
    }

    pub(super) fn mov(&mut self, width: usize, in_memory: bool, to_register: bool) -> Handler {
        any_width!(
            N = width,
            match (in_memory, to_register) {
                (true, true) => handler!(transfer::mov::<N, Reg, Mem>, writes: false),
                (true, false) => handler!(transfer::mov::<N, Mem, Reg>),
                (false, _) => {
                    self.make_register_the_destination(to_register);
                    handler!(transfer::mov::<N, Reg, Rm>, writes: false)
                }
            }
        )
    }

    pub(super) fn move_segment(&mut self, load: bool) -> Option<Handler> {
        let in_memory = self.modrm();
        let highest = if self.model == Model::I286 { DS } else { GS };
        if self.op.register > highest || (load && self.op.register == CS) {
            return None;
        }
        Some(match (load, in_memory) {
            (true, _) => place!(
                P = in_memory,
                handler!(transfer::load_segment::<P>, writes: false)
            ),
            (false, true) => handler!(transfer::store_segment::<2, Mem>),
            (false, false) => full_width!(
                N = self.width,
                handler!(transfer::store_segment::<N, Rm>, writes: false)
            ),
        })
    }

    pub(super) fn push_segment(&mut self, segment: u8) -> Handler {
        self.op.register = segment;
        full_width!(N = self.width, handler!(stack::push_segment::<N>))
    }

    pub(super) fn pop_segment(&mut self, segment: u8) -> Handler {
        self.op.register = segment;
        full_width!(
            N = self.width,
            handler!(stack::pop_segment::<N>, writes: false)
        )
    }

    pub(super) fn load_pointer(&mut self, segment: u8) -> Option<Handler> {
        self.memory_operand()?;
        self.op.immediate = segment.into();
        Some(full_width!(
            N = self.width,
            handler!(transfer::load_pointer::<N>, writes: false)
        ))
    }

    pub(super) fn jump_if(&mut self, opcode: u8, width: usize) -> Handler {
        self.relative(width);
        self.role = Role::Fork;
        pick!(CONDITION: u8 = opcode & 15, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14; 15],
            handler!(control::jump_if::<CONDITION>, writes: false))
    }

    pub(super) fn shift(&mut self, opcode: u8) -> Handler {
        let (in_memory, width) = (self.modrm(), self.width_of(opcode));
        match opcode & !1 {
            0xD0 => shift::<One>(self.op.register, width, in_memory),
            0xD2 => shift::<Cl>(self.op.register, width, in_memory),
            _ => {
                self.immediate(1);
                shift::<Imm>(self.op.register, width, in_memory)
            }
        }
    }

    pub(super) fn string(&mut self, opcode: u8) -> Handler {
        if let Some(prefix) = self.repeat {
            self.op.immediate = prefix.into();
            self.role = Role::Alone;
        }
        pick!(KIND: u8 = opcode & !1, [MOVS, CMPS, STOS, LODS; SCAS], any_width!(N = self.width_of(opcode),
        match self.repeat {
            Some(_) => handler!(string::repeat::<KIND, N>),
            None => handler!(string::single::<KIND, N>),
        }))
    }

    pub(super) fn port(&mut self, opcode: u8) -> Handler {
        if matches!(opcode, 0xE4..=0xE7) {
            self.immediate(1);
        }
        self.op.register = opcode;
        self.op.index = self.width_of(opcode) as u8;
        self.op.base = self.repeat.is_some().into();
        self.last(leave!(Port))
    }

    pub(super) fn escape(&mut self, opcode: u8) -> Handler {
        let modrm = self.byte();
        let in_memory = self.operands(modrm);
        self.op.immediate = u16::from_be_bytes([opcode & 7, modrm]).into();
        pick!(ESCAPE: u8 = opcode & 7, [0, 1, 2, 3, 4, 5, 6; 7], if in_memory {
            full_width!(N = self.width, handler!(fpu::memory_form::<ESCAPE, N>))
        } else {
            handler!(fpu::register_form::<ESCAPE>, writes: false)
        })
    }
}

fn binary<D: Place, S: Source>(kind: u8, width: usize) -> Handler {
    pick!(KIND: u8 = kind, [ADD, OR, ADC, SBB, AND, SUB, XOR, CMP; TEST], any_width!(N = width,
        handler!(arithmetic::binary::<KIND, N, D, S>, writes: D::IN_MEMORY && KIND < CMP)))
}

fn shift<C: Source>(kind: u8, width: usize, in_memory: bool) -> Handler {
    pick!(KIND: u8 = kind, [ROL, ROR, RCL, RCR, SHR, SAR; SHL], any_width!(N = width, place!(P = in_memory,
        handler!(shift::shift::<KIND, N, P, C>, writes: P::IN_MEMORY))))
}
