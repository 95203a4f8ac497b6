//! The map of opcodes that start with 0F.
//!
//! Those that real mode refuses, such as LAR, are invalid, and so are those that came with the
//! 486, since programs try them to learn which processor they have.

use super::{Decoder, SERVICE};
use crate::cpu::Model;
use crate::exec::bits::{self, BT, BTC, BTR, BTS};
use crate::exec::{multiply, shift, system, transfer};
use crate::op::{Handler, handler, leave};
use crate::operand::{Cl, Imm, Mem, Reg, Rm, Source};
use crate::registers::{FS, GS, SS};

impl Decoder<'_> {
    pub(super) fn two_byte(&mut self) -> Option<Handler> {
        let (opcode, width) = (self.byte(), self.width);
        Some(match opcode {
            SERVICE => {
                self.immediate(1);
                self.last(leave!(Service))
            }
            0x01 => self.system_group()?,
            0x06 => handler!(system::clts),
            _ if self.model == Model::I286 => return None,
            0x20..=0x24 | 0x26 => {
                // The operand is a register whatever the mode says.
                let modrm = self.byte();
                self.operands(modrm | 0xC0);
                self.op.immediate = opcode.into();
                handler!(system::move_special)
            }
            0x80..=0x8F => self.jump_if(opcode, width),
            0x90..=0x9F => {
                self.op.immediate = opcode.into();
                place!(P = self.modrm(), handler!(bits::set_if::<P>))
            }
            0xA0 | 0xA8 => self.push_segment(opcode >> 3 & 7),
            0xA1 | 0xA9 => self.pop_segment(opcode >> 3 & 7),
            0xA3 | 0xAB | 0xB3 | 0xBB => {
                pick!(KIND: u8 = opcode >> 3 & 3, [BT, BTS, BTR; BTC], full_width!(N = width,
                if self.modrm() {
                    handler!(bits::test_far_bit::<KIND, N, Mem>)
                } else {
                    handler!(bits::test_bit::<KIND, N, Rm, Reg>)
                }))
            }
            0xA4 | 0xAC => {
                let in_memory = self.modrm();
                self.immediate(1);
                shift_double::<Imm>(opcode == 0xA4, width, in_memory)
            }
            0xA5 | 0xAD => shift_double::<Cl>(opcode == 0xA5, width, self.modrm()),
            0xAF => full_width!(
                N = width,
                place!(
                    P = self.modrm(),
                    handler!(multiply::multiply_into::<N, P, Reg>)
                )
            ),
            0xB2 => self.load_pointer(SS)?,
            0xB4 => self.load_pointer(FS)?,
            0xB5 => self.load_pointer(GS)?,
            0xB6 | 0xBE => extend::<1>(opcode == 0xBE, width, self.modrm()),
            0xB7 | 0xBF => extend::<2>(opcode == 0xBF, width, self.modrm()),
            0xBA => {
                let in_memory = self.modrm();
                self.immediate(1);
                pick!(KIND: u8 = self.op.register.checked_sub(4)?, [BT, BTS, BTR; BTC],
                    full_width!(N = width, place!(P = in_memory, handler!(bits::test_bit::<KIND, N, P, Imm>))))
            }
            0xBC | 0xBD => pick!(FORWARD: bool = opcode == 0xBC, [true; false],
                full_width!(N = width, place!(P = self.modrm(), handler!(bits::scan::<FORWARD, N, P>)))),
            _ => return None,
        })
    }

    fn system_group(&mut self) -> Option<Handler> {
        let in_memory = self.modrm();
        Some(match (self.op.register, in_memory) {
            (0 | 1, true) => handler!(system::store_table),
            (2 | 3, true) => full_width!(N = self.width, handler!(system::load_table::<N>)),
            (4, true) => handler!(system::smsw::<2, Mem>),
            (4, false) => full_width!(N = self.width, handler!(system::smsw::<N, Rm>)),
            (6, _) => place!(P = in_memory, handler!(system::lmsw::<P>)),
            _ => return None,
        })
    }
}

fn shift_double<C: Source>(left: bool, width: usize, in_memory: bool) -> Handler {
    pick!(LEFT: bool = left, [true; false], full_width!(N = width,
        place!(P = in_memory, handler!(shift::shift_double::<LEFT, N, P, C>))))
}

fn extend<const M: usize>(signed: bool, width: usize, in_memory: bool) -> Handler {
    pick!(SIGNED: bool = signed, [true; false], full_width!(N = width,
        place!(P = in_memory, handler!(transfer::extend::<SIGNED, M, N, P>, writes: false))))
}
