//! The operations whose results are correctly rounded.
//!
//! These are worked out here and not by `rustc_apfloat`, which has no precision control and no
//! square root, and does not say which way it rounded.

use std::cmp::Ordering;

use super::context::{C0, C1, C2, C3, Context, Format, INVALID, shift_sticky};
use super::real::Class::{Denormal, Infinite, Nan, Normal, Unsupported, Zero};
use super::real::{Exact, Real};

impl Context {
    pub fn add(&mut self, a: Real, b: Real, subtract: bool) -> Real {
        let signed_b = if subtract { -b } else { b };
        if !(a.is_normal() && b.is_normal()) || self.denormal_source {
            if let Some(nan) = self.propagate(a, b) {
                return nan;
            }
            if let Some(sum) = self.add_special(a, signed_b) {
                return sum;
            }
        }
        let (large, small) = if a.size() >= b.size() {
            (a, signed_b)
        } else {
            (signed_b, a)
        };
        let (large, small) = (large.exact(), small.exact());
        // One bit is left free for the carry.
        let aligned = shift_sticky(
            small.significand >> 1,
            (large.exponent - small.exponent) as u32,
        );
        let sum = if large.negative == small.negative {
            (large.significand >> 1) + aligned
        } else {
            (large.significand >> 1) - aligned
        };
        if sum == 0 {
            return Real::zero(self.rounds_down());
        }
        self.round_to_precision(Exact::new(large.negative, sum, large.exponent - 126))
    }

    fn add_special(&mut self, a: Real, b: Real) -> Option<Real> {
        self.note_denormals(a, b);
        let opposite = a.negative() != b.negative();
        Some(match (a.class(), b.class()) {
            (Infinite, Infinite) if opposite => self.invalid(),
            (Zero, Zero) if opposite => Real::zero(self.rounds_down()),
            (Infinite, _) | (Zero, Zero) => a,
            (_, Infinite) => b,
            (Zero, _) => self.round_to_precision(b.exact()),
            (_, Zero) => self.round_to_precision(a.exact()),
            _ => return None,
        })
    }

    pub fn multiply(&mut self, a: Real, b: Real) -> Real {
        let negative = a.negative() != b.negative();
        if !(a.is_normal() && b.is_normal()) || self.denormal_source {
            if let Some(nan) = self.propagate(a, b) {
                return nan;
            }
            self.note_denormals(a, b);
            match (a.class(), b.class()) {
                (Zero, Infinite) | (Infinite, Zero) => return self.invalid(),
                (Infinite, _) | (_, Infinite) => return Real::infinity(negative),
                (Zero, _) | (_, Zero) => return Real::zero(negative),
                _ => {}
            }
        }
        let (a, b) = (a.exact(), b.exact());
        let product = u128::from(a.high()) * u128::from(b.high());
        let carried = product >> 127 != 0;
        self.round_to_precision(Exact {
            negative,
            exponent: a.exponent + b.exponent + i32::from(carried),
            significand: if carried { product } else { product << 1 },
        })
    }

    pub fn divide(&mut self, a: Real, b: Real) -> Real {
        let negative = a.negative() != b.negative();
        if !(a.is_normal() && b.is_normal()) || self.denormal_source {
            if let Some(nan) = self.propagate(a, b) {
                return nan;
            }
            if matches!((a.class(), b.class()), (Normal | Denormal, Zero)) {
                return self.divided_by_zero(negative);
            }
            self.note_denormals(a, b);
            match (a.class(), b.class()) {
                (Zero, Zero) | (Infinite, Infinite) => return self.invalid(),
                (Infinite, _) => return Real::infinity(negative),
                (Zero, _) | (_, Infinite) => return Real::zero(negative),
                _ => {}
            }
        }
        let (a, b) = (a.exact(), b.exact());
        // This makes the quotient exactly 64 bits long.
        let shift = i32::from(a.high() >= b.high());
        let (dividend, divisor) = (a.significand >> shift, u128::from(b.high()));
        let quotient = dividend / divisor;
        let remainder = dividend - quotient * divisor;
        let significand = quotient << 64 | fraction(remainder != 0, 2 * remainder > divisor);
        self.round_to_precision(Exact {
            negative,
            exponent: a.exponent - b.exponent - 1 + shift,
            significand,
        })
    }

    pub fn square_root(&mut self, a: Real) -> Real {
        if let Some(nan) = self.propagate(a, a) {
            return nan;
        }
        match (a.class(), a.negative()) {
            (Zero, _) | (Infinite, false) => return a,
            (_, true) => return self.invalid(),
            _ => self.note_denormals(a, a),
        }
        let a = a.exact();
        let square = a.significand >> (1 - (a.exponent & 1));
        let root = square.isqrt();
        let remainder = square - root * root;
        let significand = root << 64 | fraction(remainder != 0, remainder > root);
        self.round_to_precision(Exact {
            negative: false,
            exponent: a.exponent >> 1,
            significand,
        })
    }

    /// There is no order if either is not a number. A quiet comparison allows quiet NaNs.
    pub fn compare(&mut self, a: Real, b: Real, quiet: bool) -> Option<Ordering> {
        if self.propagate(a, b).is_some() {
            self.raised |= if quiet { 0 } else { INVALID };
            return None;
        }
        self.note_denormals(a, b);
        let key = |value: Real| {
            if value.negative() {
                -(value.size() as i128)
            } else {
                value.size() as i128
            }
        };
        Some(key(a).cmp(&key(b)))
    }

    /// The size of a finite number when it is rounded to a whole one, if that fits in 64 bits.
    pub fn whole_magnitude(&mut self, a: Real) -> Option<u64> {
        match a.class() {
            Zero => Some(0),
            Infinite | Nan | Unsupported => None,
            Normal | Denormal => {
                let a = a.exact();
                let shift = u32::try_from(63 - a.exponent).ok()?;
                self.cut(a.negative, shift_sticky(a.significand, shift), 64)
                    .try_into()
                    .ok()
            }
        }
    }

    pub fn round_to_integer(&mut self, a: Real) -> Real {
        if let Some(nan) = self.propagate(a, a) {
            return nan;
        }
        self.note_denormals(a, a);
        self.whole_magnitude(a).map_or(a, |magnitude| {
            Real::from_magnitude(a.negative(), magnitude, 0)
        })
    }

    /// FSCALE: `a` times two to the whole part of `b`.
    pub fn scale(&mut self, a: Real, b: Real) -> Real {
        if let Some(nan) = self.propagate(a, b) {
            return nan;
        }
        self.note_denormals(a, b);
        let power = match (a.class(), b.class(), b.negative()) {
            (Zero, Infinite, false) | (Infinite, Infinite, true) => return self.invalid(),
            (Zero | Infinite, ..) => return a,
            (_, Infinite, false) => return Real::infinity(a.negative()),
            (_, Infinite, true) => return Real::zero(a.negative()),
            (_, Zero, _) => 0,
            // Any power above 2^20 is as far out of range as another.
            _ => b
                .exact()
                .high()
                .unbounded_shr((63 - b.exact().exponent.min(20)) as u32) as i32,
        };
        let a = a.exact();
        let exponent = a.exponent + if b.negative() { -power } else { power };
        self.round(Exact { exponent, ..a }, Format::EXTENDED)
    }

    /// FXTRACT: the exponent and the significand.
    pub fn extract(&mut self, a: Real) -> (Real, Real) {
        if let Some(nan) = self.propagate(a, a) {
            return (nan, nan);
        }
        self.note_denormals(a, a);
        match a.class() {
            Zero => (self.divided_by_zero(true), a),
            Infinite => (Real::infinity(false), a),
            _ => {
                let a = a.exact();
                (
                    Real::from_integer(a.exponent.into()),
                    Real::from_magnitude(a.negative, a.high(), -63),
                )
            }
        }
    }

    /// FPREM, or FPREM1 if the quotient is to be the `nearest`. If there is a remainder, this also
    /// gives the condition codes: the quotient's low bits, or C2 if another round is needed.
    pub fn remainder(&mut self, a: Real, b: Real, nearest: bool) -> (Real, Option<u32>) {
        if let Some(nan) = self.propagate(a, b) {
            return (nan, None);
        }
        if a.class() == Infinite || b.class() == Zero {
            return (self.invalid(), None);
        }
        self.note_denormals(a, b);
        if a.class() == Zero {
            return (a, Some(0));
        }
        let (x, y) = (a.exact(), b.exact());
        let gap = x.exponent - y.exponent;
        if b.class() == Infinite || gap < -1 {
            return (self.round(x, Format::EXTENDED), Some(0));
        }
        let partial = gap >= 64;
        let reach = if partial { gap & 31 | 32 } else { gap };
        // Both are doubled, so that a dividend of half the divisor is a whole number too.
        let (dividend, divisor) = (
            u128::from(x.high()) << (reach + 1),
            u128::from(y.high()) << 1,
        );
        let (mut quotient, mut remainder) = (dividend / divisor, dividend % divisor);
        let mut negative = x.negative;
        if nearest && !partial && 2 * remainder + (quotient & 1) > divisor {
            (quotient, remainder, negative) = (quotient + 1, divisor - remainder, !negative);
        }
        let bit = |number: u32, code: u32| if quotient >> number & 1 != 0 { code } else { 0 };
        let codes = if partial {
            C2
        } else {
            bit(0, C1) | bit(1, C3) | bit(2, C0)
        };
        if remainder == 0 {
            return (Real::zero(negative), Some(codes));
        }
        (
            self.round(
                Exact::new(negative, remainder, x.exponent - reach - 64),
                Format::EXTENDED,
            ),
            Some(codes),
        )
    }
}

/// Bits that round as the rest of a quotient or a root would. That is never exactly a half.
fn fraction(inexact: bool, above_half: bool) -> u128 {
    u128::from(above_half) << 63 | u128::from(inexact)
}
