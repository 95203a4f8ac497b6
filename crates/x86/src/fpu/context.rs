//! Rounding, and the exceptions that one instruction raises.

use super::real::{BIAS, Class, Exact, INTEGER_BIT, Real};

// These are bits of the status word. The first six are also the masks in the control word.
pub const INVALID: u32 = 1;
pub const DENORMAL: u32 = 2;
pub const ZERO_DIVIDE: u32 = 4;
pub const OVERFLOW: u32 = 8;
pub const UNDERFLOW: u32 = 0x10;
pub const INEXACT: u32 = 0x20;
pub const EXCEPTIONS: u32 = 0x3F;
pub const STACK_FAULT: u32 = 0x40;
pub const C0: u32 = 0x100;
/// After arithmetic, this says that the result was rounded away from zero.
pub const C1: u32 = 0x200;
pub const C2: u32 = 0x400;
pub const C3: u32 = 0x4000;

/// An unmasked overflow or underflow leaves its result scaled by this power of two.
const REBIAS: i32 = 24576;

/// What a result must fit.
#[derive(Clone, Copy)]
pub struct Format {
    /// The bits of the significand, with the integer bit.
    pub precision: u32,
    /// This is also the highest exponent.
    pub bias: i32,
}

impl Format {
    pub const SINGLE: Self = Self {
        precision: 24,
        bias: 127,
    };
    pub const DOUBLE: Self = Self {
        precision: 53,
        bias: 1023,
    };
    pub const EXTENDED: Self = Self {
        precision: 64,
        bias: BIAS,
    };
}

/// Shifts right, and sets the lowest bit if any that were set are lost.
#[inline]
pub fn shift_sticky(value: u128, count: u32) -> u128 {
    match count {
        0 => value,
        1..128 => value >> count | u128::from(value << (128 - count) != 0),
        _ => (value != 0).into(),
    }
}

pub struct Context {
    control: u32,
    /// The bits that the instruction sets in the status word.
    pub raised: u32,
    /// An operand in memory was a denormal, although it is a normal number in 80 bits.
    pub denormal_source: bool,
}

impl Context {
    pub fn new(control: u32) -> Self {
        Self {
            control,
            raised: 0,
            denormal_source: false,
        }
    }

    pub fn unmasked(&self) -> u32 {
        self.raised & !self.control & EXCEPTIONS
    }

    /// Whether the instruction must leave the registers as they were, for a handler to see.
    pub fn abandoned(&self) -> bool {
        self.unmasked() & (INVALID | DENORMAL | ZERO_DIVIDE) != 0
    }

    pub fn rounds_down(&self) -> bool {
        self.control >> 10 & 3 == 1
    }

    pub fn invalid(&mut self) -> Real {
        self.raised |= INVALID;
        Real::INDEFINITE
    }

    pub fn divided_by_zero(&mut self, negative: bool) -> Real {
        self.raised |= ZERO_DIVIDE;
        Real::infinity(negative)
    }

    /// The result of any operation on these operands, if either is not a number.
    #[inline]
    pub fn propagate(&mut self, a: Real, b: Real) -> Option<Real> {
        let nan = match (a.class(), b.class()) {
            (Class::Unsupported, _) | (_, Class::Unsupported) => return Some(self.invalid()),
            (Class::Nan, Class::Nan) => {
                std::cmp::max_by_key(a, b, |nan| (nan.significand, !nan.negative()))
            }
            (Class::Nan, _) => a,
            (_, Class::Nan) => b,
            _ => return None,
        };
        if a.is_signalling() || b.is_signalling() {
            self.raised |= INVALID;
        }
        Some(nan.quieted())
    }

    /// This comes after the tests for invalid operands and division by zero, which outrank it.
    #[inline]
    pub fn note_denormals(&mut self, a: Real, b: Real) {
        if self.denormal_source || a.class() == Class::Denormal || b.class() == Class::Denormal {
            self.raised |= DENORMAL;
        }
    }

    /// Whether to add one to a magnitude, given the fraction that was cut from it.
    #[inline]
    pub fn rounds_away(&self, negative: bool, odd: bool, fraction: u64) -> bool {
        let mode = self.control >> 10 & 3;
        if mode == 0 {
            return fraction > INTEGER_BIT - u64::from(odd);
        }
        // The other modes are down, up and towards zero.
        fraction != 0 && mode == if negative { 1 } else { 2 }
    }

    /// Keeps the top `precision` bits, as an integer that rounding may have made one bit longer.
    #[inline(always)]
    pub fn cut(&mut self, negative: bool, significand: u128, precision: u32) -> u128 {
        let kept = (significand >> 64) as u64 >> (64 - precision);
        let rest = significand << precision;
        let fraction = (rest >> 64) as u64 | u64::from(rest as u64 != 0);
        let away = self.rounds_away(negative, kept & 1 != 0, fraction);
        self.raised |= (u32::from(fraction != 0) * INEXACT) | (u32::from(away) * C1);
        u128::from(kept) + u128::from(away)
    }

    /// Rounds a sum, a product, a quotient or a root, which alone obey the precision control.
    #[inline(always)]
    pub fn round_to_precision(&mut self, value: Exact) -> Real {
        match self.control >> 8 & 3 {
            0 => self.round(
                value,
                Format {
                    precision: 24,
                    bias: BIAS,
                },
            ),
            2 => self.round(
                value,
                Format {
                    precision: 53,
                    bias: BIAS,
                },
            ),
            _ => self.round(value, Format::EXTENDED),
        }
    }

    /// Rounds to a format. The result's exponent has that format's bias.
    #[inline(always)]
    pub fn round(&mut self, value: Exact, format: Format) -> Real {
        let before = self.raised;
        let kept = self.cut(value.negative, value.significand, format.precision);
        let carried = kept >> format.precision != 0;
        let significand = (kept as u64) << (64 - format.precision) | INTEGER_BIT;
        let exponent = value.exponent + i32::from(carried) + format.bias;
        if (1..=2 * format.bias).contains(&exponent) {
            return Real::new(value.negative, exponent as u16, significand);
        }
        self.out_of_range(value, format, before, exponent, significand)
    }

    /// Deals with a number whose rounded exponent does not fit. `before` is what had been raised
    /// before it was rounded.
    #[cold]
    fn out_of_range(
        &mut self,
        value: Exact,
        format: Format,
        before: u32,
        exponent: i32,
        significand: u64,
    ) -> Real {
        let Exact { negative, .. } = value;
        let highest = 2 * format.bias;
        let (exception, rebiased) = if exponent > 0 {
            (OVERFLOW, exponent - REBIAS)
        } else {
            (UNDERFLOW, exponent + REBIAS)
        };
        if self.control & exception == 0 {
            self.raised |= exception;
            if format.bias != BIAS {
                // Nothing will be stored, so nothing has been rounded.
                self.raised = before | exception;
            } else if (1..=highest).contains(&rebiased) {
                return Real::new(negative, rebiased as u16, significand);
            } else if exception == OVERFLOW {
                self.raised |= INEXACT | C1;
                return Real::infinity(negative);
            } else {
                self.raised = before | UNDERFLOW | INEXACT;
            }
            return Real::zero(negative);
        }
        self.raised = before;
        if exception == OVERFLOW {
            self.raised |= OVERFLOW | INEXACT;
            if self.rounds_away(negative, true, u64::MAX) {
                self.raised |= C1;
                return Real::new(negative, highest as u16 + 1, INTEGER_BIT);
            }
            return Real::new(
                negative,
                highest as u16,
                u64::MAX << (64 - format.precision),
            );
        }
        let shifted = shift_sticky(value.significand, (1 - format.bias - value.exponent) as u32);
        let significand =
            (self.cut(negative, shifted, format.precision) as u64) << (64 - format.precision);
        if self.raised & INEXACT != 0 {
            self.raised |= UNDERFLOW;
        }
        Real::new(negative, (significand >> 63) as u16, significand)
    }
}
