//! The constants that the coprocessor knows, to 128 bits.

use super::real::Exact;

const fn constant(exponent: i32, significand: u128) -> Exact {
    Exact {
        negative: false,
        exponent,
        significand,
    }
}

pub const LOG2_10: Exact = constant(1, 0xD49A784B_CD1B8AFE_492BF6FF_4DAFDB4C);
pub const LOG2_E: Exact = constant(0, 0xB8AA3B29_5C17F0BB_BE87FED0_691D3E88);
pub const PI: Exact = constant(1, 0xC90FDAA2_2168C234_C4C6628B_80DC1CD1);
pub const LOG10_2: Exact = constant(-2, 0x9A209A84_FBCFF798_8F8959AC_0B7C9178);
pub const LN_2: Exact = constant(-1, 0xB17217F7_D1CF79AB_C9E3B398_03F2F6AF);
