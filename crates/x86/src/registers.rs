//! The general and segment registers, by number and by name.

use crate::cpu::Cpu;

pub const AX: u8 = 0;
pub const CX: u8 = 1;
pub const DX: u8 = 2;
pub const BX: u8 = 3;
pub const SP: u8 = 4;
pub const BP: u8 = 5;
pub const SI: u8 = 6;
pub const DI: u8 = 7;
/// A register that is always zero, for the parts that an address leaves out.
pub const NONE: u8 = 8;
/// The number of AH among the byte registers.
pub const AH: u8 = 4;

pub const ES: u8 = 0;
pub const CS: u8 = 1;
pub const SS: u8 = 2;
pub const DS: u8 = 3;
pub const FS: u8 = 4;
pub const GS: u8 = 5;

/// The host stalls when it reads more of a value than it has just written, and nearly all code
/// works in words, so a register is stored as two. The low one comes second because the compiler
/// reads a word as a whole doubleword if it is aligned like one.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(4))]
struct Halves {
    high: u16,
    low: u16,
}

#[derive(Clone, Debug, Default)]
pub struct Registers([Halves; 16]);

impl Registers {
    /// The register of `N` bytes that instructions know by `number`.
    #[inline(always)]
    pub fn get<const N: usize>(&self, number: u8) -> u32 {
        let index = usize::from(number & 15);
        match N {
            1 => u32::from(self.0[index & 3].low) >> ((index & 4) * 2) & 0xFF,
            2 => self.0[index].low.into(),
            _ => u32::from(self.0[index].high) << 16 | u32::from(self.0[index].low),
        }
    }

    #[inline(always)]
    pub fn set<const N: usize>(&mut self, number: u8, value: u32) {
        let index = usize::from(number & 15);
        if N == 1 {
            let shift = (index & 4) * 2;
            let word = &mut self.0[index & 3].low;
            *word = (u32::from(*word) & 0xFF00 >> shift | (value & 0xFF) << shift) as u16;
        } else {
            self.0[index].low = value as u16;
        }
        if N == 4 {
            self.0[index].high = (value >> 16) as u16;
        }
    }
}

macro_rules! general {
    ($type:ty: $($get:ident $set:ident $number:expr,)*) => {$(
        #[inline(always)]
        pub fn $get(&self) -> $type {
            self.registers.get::<{ size_of::<$type>() }>($number) as $type
        }

        #[inline(always)]
        pub fn $set(&mut self, value: $type) {
            self.registers.set::<{ size_of::<$type>() }>($number, value.into());
        }
    )*};
}

macro_rules! segment {
    ($($get:ident $set:ident $number:expr,)*) => {$(
        #[inline(always)]
        pub fn $get(&self) -> u16 {
            self.segment($number)
        }

        #[inline(always)]
        pub fn $set(&mut self, value: u16) {
            self.set_segment($number, value);
        }
    )*};
}

impl Cpu {
    general! { u8:
        al set_al 0, cl set_cl 1, dl set_dl 2, bl set_bl 3,
        ah set_ah 4, ch set_ch 5, dh set_dh 6, bh set_bh 7,
    }
    general! { u16:
        ax set_ax AX, cx set_cx CX, dx set_dx DX, bx set_bx BX,
        sp set_sp SP, bp set_bp BP, si set_si SI, di set_di DI,
    }
    general! { u32:
        eax set_eax AX, ecx set_ecx CX, edx set_edx DX, ebx set_ebx BX,
        esp set_esp SP, ebp set_ebp BP, esi set_esi SI, edi set_edi DI,
    }
    segment! {
        es set_es ES, cs set_cs CS, ss set_ss SS, ds set_ds DS,
        fs set_fs FS, gs set_gs GS,
    }

    #[inline(always)]
    pub(crate) fn segment(&self, number: u8) -> u16 {
        self.segments[usize::from(number & 7)]
    }

    #[inline(always)]
    pub(crate) fn set_segment(&mut self, number: u8, value: u16) {
        self.segments[usize::from(number & 7)] = value;
    }
}
