//! The 80-bit format.

use std::ops::Neg;

pub const BIAS: i32 = 16383;
pub const INTEGER_BIT: u64 = 1 << 63;
const QUIET_BIT: u64 = 1 << 62;
const SPECIAL: u16 = 0x7FFF;

/// The contents of a register, which may be any 80 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Real {
    pub significand: u64,
    /// The sign and the biased exponent.
    pub top: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Zero,
    Denormal,
    Normal,
    Infinite,
    Nan,
    /// The integer bit is missing. A 287 took some of these as numbers, and a 387 refuses them all.
    Unsupported,
}

/// A number that is not zero, before it is rounded. Its size is `significand * 2^(exponent - 127)`.
#[derive(Clone, Copy, Debug)]
pub struct Exact {
    pub negative: bool,
    pub exponent: i32,
    /// The top bit is set. The lowest is set as well if any bits have been lost below it.
    pub significand: u128,
}

impl Exact {
    /// The number `integer * 2^scale`. The integer must not be zero.
    #[inline]
    pub fn new(negative: bool, integer: u128, scale: i32) -> Self {
        let shift = integer.leading_zeros() & 127;
        Self {
            negative,
            exponent: scale + 127 - shift as i32,
            significand: integer << shift,
        }
    }

    /// The top half of the significand, which is all of it if it came from a register.
    #[inline]
    pub fn high(self) -> u64 {
        (self.significand >> 64) as u64
    }
}

impl Real {
    pub const ONE: Self = Self::new(false, BIAS as u16, INTEGER_BIT);
    /// The NaN that an invalid operation gives.
    pub const INDEFINITE: Self = Self::new(true, SPECIAL, INTEGER_BIT | QUIET_BIT);
    /// An operand that makes any operation invalid, even if the other one is a NaN.
    pub const UNSUPPORTED: Self = Self::new(false, SPECIAL, 0);

    pub const fn new(negative: bool, biased_exponent: u16, significand: u64) -> Self {
        Self {
            significand,
            top: (negative as u16) << 15 | biased_exponent,
        }
    }

    pub const fn zero(negative: bool) -> Self {
        Self::new(negative, 0, 0)
    }

    pub const fn infinity(negative: bool) -> Self {
        Self::new(negative, SPECIAL, INTEGER_BIT)
    }

    pub fn from_integer(integer: i64) -> Self {
        Self::from_magnitude(integer < 0, integer.unsigned_abs(), 0)
    }

    /// The number `magnitude * 2^scale`, which must be zero or within the normal range.
    pub fn from_magnitude(negative: bool, magnitude: u64, scale: i32) -> Self {
        match magnitude.leading_zeros() {
            64 => Self::zero(negative),
            shift => Self::new(
                negative,
                (BIAS + 63 + scale - shift as i32) as u16,
                magnitude << shift,
            ),
        }
    }

    pub fn negative(self) -> bool {
        self.top >> 15 != 0
    }

    pub fn biased_exponent(self) -> u16 {
        self.top & SPECIAL
    }

    pub fn with_sign(self, negative: bool) -> Self {
        Self::new(negative, self.biased_exponent(), self.significand)
    }

    #[inline]
    pub fn is_normal(self) -> bool {
        (1..SPECIAL).contains(&self.biased_exponent()) && self.significand >= INTEGER_BIT
    }

    #[inline]
    pub fn class(self) -> Class {
        match (self.biased_exponent(), self.significand) {
            _ if self.is_normal() => Class::Normal,
            (0, 0) => Class::Zero,
            (0, _) => Class::Denormal,
            (_, ..INTEGER_BIT) => Class::Unsupported,
            (_, INTEGER_BIT) => Class::Infinite,
            _ => Class::Nan,
        }
    }

    pub fn is_signalling(self) -> bool {
        self.class() == Class::Nan && self.significand & QUIET_BIT == 0
    }

    pub fn quieted(self) -> Self {
        Self {
            significand: self.significand | QUIET_BIT,
            ..self
        }
    }

    /// The value of a normal or a denormal number.
    #[inline]
    pub fn exact(self) -> Exact {
        // Counting zeros is slow on some hosts, and only a denormal needs it.
        let shift = if self.significand >= INTEGER_BIT {
            0
        } else {
            std::hint::cold_path();
            self.significand.leading_zeros() & 63
        };
        Exact {
            negative: self.negative(),
            exponent: i32::from(self.biased_exponent().max(1)) - BIAS - shift as i32,
            significand: u128::from(self.significand << shift) << 64,
        }
    }

    /// A key that orders the sizes of zeros, numbers and infinities.
    #[inline]
    pub fn size(self) -> u128 {
        u128::from(self.biased_exponent().max(1) - 1) << 64 | u128::from(self.significand)
    }
}

impl Neg for Real {
    type Output = Self;

    fn neg(self) -> Self {
        self.with_sign(!self.negative())
    }
}
