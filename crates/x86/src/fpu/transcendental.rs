//! Exponentials, logarithms and trigonometry.

use super::constants::{LN_2, LOG2_E, PI};
use super::context::{Context, Format, INEXACT};
use super::real::Class::{Denormal, Infinite, Normal, Zero};
use super::real::{BIAS, Exact, INTEGER_BIT, Real};
use super::series::{self, Wide};

/// A quarter turn in units of 2^-65. The coprocessor reduces angles with these 66 bits of pi and
/// no more, so its sine of a large angle is not the true one.
const QUARTER_TURN: u128 = PI.significand >> 62;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Circular {
    Sine,
    Cosine,
    Tangent,
}

/// Whether an angle is too large for the coprocessor to reduce.
pub fn beyond_reach(angle: Real) -> bool {
    angle.is_normal() && angle.exact().exponent >= 63
}

impl Context {
    /// Rounds `value * 2^scale`, which is taken to be inexact.
    fn approximate(&mut self, value: Wide, scale: i32) -> Real {
        self.raised |= INEXACT;
        value.exact(scale).map_or(Real::zero(false), |exact| {
            self.round(exact, Format::EXTENDED)
        })
    }

    /// F2XM1. Beyond one the result is undefined, and is the operand itself.
    pub fn power_of_two_less_one(&mut self, x: Real) -> Real {
        if let Some(nan) = self.propagate(x, x) {
            return nan;
        }
        self.note_denormals(x, x);
        match x.class() {
            Infinite if x.negative() => -Real::ONE,
            Infinite | Zero => x,
            _ if x.size() >= Real::ONE.size() => {
                self.raised |= INEXACT;
                if x == -Real::ONE {
                    Real::new(true, BIAS as u16 - 1, INTEGER_BIT)
                } else {
                    x
                }
            }
            _ => {
                let x = x.exact();
                let power = Wide::significand(x) * LN_2.into();
                self.approximate(
                    power * series::exponential_ratio(power.scaled(x.exponent)),
                    x.exponent,
                )
            }
        }
    }

    /// FYL2X: `y * log2(x)`.
    pub fn logarithm(&mut self, x: Real, y: Real) -> Real {
        if let Some(nan) = self.propagate(x, y) {
            return nan;
        }
        let negative = y.negative() != (x.size() < Real::ONE.size());
        match (x.class(), y.class()) {
            (Zero | Infinite, Zero) => return self.invalid(),
            (Zero, Infinite) => return Real::infinity(negative),
            (Zero, _) => return self.divided_by_zero(negative),
            _ if x.negative() => return self.invalid(),
            (_, Infinite) if x == Real::ONE => return self.invalid(),
            _ => self.note_denormals(x, y),
        }
        match (x.class(), y.class()) {
            (Infinite, _) | (_, Infinite) => Real::infinity(negative),
            _ if y.class() == Zero || x == Real::ONE => Real::zero(negative),
            _ => self.times(y, log2(x.exact()), 0),
        }
    }

    /// FYL2XP1: `y * log2(1 + x)`. From minus one down the result is undefined, and is `x`.
    pub fn logarithm_near_one(&mut self, x: Real, y: Real) -> Real {
        if let Some(nan) = self.propagate(x, y) {
            return nan;
        }
        let negative = x.negative() != y.negative();
        match (x.class(), y.class()) {
            (Zero, Infinite) | (Infinite, Zero) => return self.invalid(),
            (Infinite, _) if x.negative() => return self.invalid(),
            _ => self.note_denormals(x, y),
        }
        match (x.class(), y.class()) {
            (Infinite, _) | (_, Infinite) => return Real::infinity(negative),
            (Zero, _) | (_, Zero) => return Real::zero(negative),
            _ => {}
        }
        let exact = x.exact();
        if exact.exponent < -2 {
            let ratio = Wide::significand(exact) / (Wide::whole(2) + exact.into());
            return self.times(
                y,
                ratio * log2_ratio(ratio.scaled(exact.exponent)),
                exact.exponent,
            );
        }
        match (Wide::whole(1) + exact.into()).exact(0) {
            Some(sum) if !sum.negative => self.times(y, log2(sum), 0),
            _ => {
                self.raised |= INEXACT;
                x
            }
        }
    }

    fn times(&mut self, y: Real, factor: Wide, scale: i32) -> Real {
        let y = y.exact();
        self.approximate(Wide::significand(y) * factor, y.exponent + scale)
    }

    /// FPATAN: the angle of the point `(x, y)`.
    pub fn arctangent(&mut self, x: Real, y: Real) -> Real {
        if let Some(nan) = self.propagate(x, y) {
            return nan;
        }
        self.note_denormals(x, y);
        let steep = y.size() > x.size();
        let (near, far) = if steep { (x, y) } else { (y, x) };
        let pi = Wide::from(PI);
        // This is the angle from the nearer axis.
        let (angle, scale) = match (near.class(), far.class()) {
            (Infinite, _) => (pi, -2),
            (Normal | Denormal, Normal | Denormal) => shallow_arctangent(near.exact(), far.exact()),
            _ if !steep && !x.negative() => return Real::zero(y.negative()),
            _ => (Wide::whole(0), 0),
        };
        let (angle, scale) = match (steep, x.negative()) {
            (false, false) => (angle, scale),
            (false, true) => (pi - angle.scaled(scale), 0),
            (true, left) => (pi.scaled(-1) - angle.scaled(scale).negated_if(left), 0),
        };
        self.approximate(angle.negated_if(y.negative()), scale)
    }

    /// The angle must not be [`beyond_reach`].
    pub fn circular(&mut self, function: Circular, angle: Real) -> Real {
        if let Some(nan) = self.propagate(angle, angle) {
            return nan;
        }
        match angle.class() {
            Infinite => return self.invalid(),
            Zero if function == Circular::Cosine => return Real::ONE,
            Zero => return angle,
            _ => self.note_denormals(angle, angle),
        }
        let (quarters, rest, scale) = reduce(angle.exact());
        // Both series round alike for all tiny angles. With one that is not too tiny to count, they
        // fall just short of one, which matters unless rounding is to the nearest.
        let x = match rest.exact(scale) {
            Some(x) if x.exponent > -50 => x.into(),
            _ => Wide::whole(1).scaled(-50),
        };
        let sine = || rest * series::sine_ratio(x);
        let cosine = || series::cosine(x);
        let quarters = quarters + u8::from(function == Circular::Cosine);
        let (value, scale) = match (function, quarters & 1) {
            (Circular::Tangent, 0) => (sine() / cosine(), scale),
            (Circular::Tangent, _) => (-(cosine() / sine()), -scale),
            (_, 0) => (sine().negated_if(quarters & 2 != 0), scale),
            _ => (cosine().negated_if(quarters & 2 != 0), 0),
        };
        self.approximate(
            value.negated_if(angle.negative() && function != Circular::Cosine),
            scale,
        )
    }
}

/// Splits the size of an angle into quarter turns, modulo four, and a rest with its scale.
fn reduce(angle: Exact) -> (u8, Wide, i32) {
    if angle.exponent < -1 {
        return (
            0,
            Wide::significand(Exact {
                negative: false,
                ..angle
            }),
            angle.exponent,
        );
    }
    let units = u128::from(angle.high()) << (angle.exponent + 2);
    let (quarters, rest) = (units / QUARTER_TURN, units % QUARTER_TURN);
    let next_is_nearer = rest > QUARTER_TURN / 2;
    let rest = rest as i128
        - if next_is_nearer {
            QUARTER_TURN as i128
        } else {
            0
        };
    (
        (quarters + u128::from(next_is_nearer)) as u8 & 3,
        Wide::whole(rest),
        -65,
    )
}

/// `log2((1 + s) / (1 - s)) / s`.
fn log2_ratio(s: Wide) -> Wide {
    series::hyperbolic_arctangent_ratio(s) * Wide::from(LOG2_E).scaled(1)
}

fn log2(x: Exact) -> Wide {
    // The series wants a number between three quarters and one and a half.
    let halved = (x.significand >> 126 & 1) as i32;
    let near_one = Wide::significand(x).scaled(-halved);
    let s = (near_one - Wide::whole(1)) / (near_one + Wide::whole(1));
    Wide::whole((x.exponent + halved).into()) + s * log2_ratio(s)
}

/// The arctangent of the size of `near / far`, which is at most one, and its scale.
fn shallow_arctangent(near: Exact, far: Exact) -> (Wide, i32) {
    let ratio = (Wide::significand(near) / Wide::significand(far))
        .negated_if(near.negative != far.negative);
    let scale = near.exponent - far.exponent;
    let slope = ratio.scaled(scale);
    if slope < Wide::whole(53).scaled(-7) {
        return (ratio * series::arctangent_ratio(slope), scale);
    }
    // Past the tangent of 22.5 degrees, the diagonal is the nearer place to measure from.
    let turned = (slope - Wide::whole(1)) / (slope + Wide::whole(1));
    (
        Wide::from(PI).scaled(-2) + turned * series::arctangent_ratio(turned),
        0,
    )
}
