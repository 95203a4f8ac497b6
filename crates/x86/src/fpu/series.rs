//! Power series in quadruple precision, whose extra bits absorb the errors of summing them.

use std::ops::{Add, Div, Mul, Neg, Sub};
use std::sync::LazyLock;

use rustc_apfloat::Float;
use rustc_apfloat::ieee::Quad;

use super::real::Exact;

/// A number with 113 bits of significand, rounded to the nearest at each step.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Wide(Quad);

macro_rules! operators {
    ($($trait:ident $method:ident,)*) => {$(
        impl $trait for Wide {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0).value)
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div,);

impl Neg for Wide {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl From<Exact> for Wide {
    fn from(value: Exact) -> Self {
        Self(Quad::from_u128(value.significand).value)
            .scaled(value.exponent - 127)
            .negated_if(value.negative)
    }
}

impl Wide {
    pub fn whole(integer: i128) -> Self {
        Self(Quad::from_i128(integer).value)
    }

    /// The number with its exponent taken as zero. Results are worked out from this and scaled
    /// afterwards, so that nothing overflows or underflows on the way.
    pub fn significand(value: Exact) -> Self {
        Exact {
            exponent: 0,
            ..value
        }
        .into()
    }

    pub fn scaled(self, power: i32) -> Self {
        Self(self.0.scalbn(power))
    }

    pub fn negated_if(self, negate: bool) -> Self {
        if negate { -self } else { self }
    }

    /// The number times `2^scale`, unless it is zero.
    pub fn exact(self, scale: i32) -> Option<Exact> {
        let power = self.0.is_finite_non_zero().then(|| self.0.ilogb() - 112)?;
        let integer = self.0.abs().scalbn(-power).to_u128(128).value;
        Some(Exact::new(self.0.is_negative(), integer, power + scale))
    }
}

/// One over each factorial, from that of zero.
static INVERSE_FACTORIALS: LazyLock<[Wide; 24]> = LazyLock::new(|| {
    std::array::from_fn(|n| Wide::whole(1) / Wide::whole((1..=n as i128).product()))
});

/// One over each odd number.
static INVERSE_ODDS: LazyLock<[Wide; 29]> =
    LazyLock::new(|| std::array::from_fn(|n| Wide::whole(1) / Wide::whole(2 * n as i128 + 1)));

/// Each series below has enough terms for 72 bits over the range that it states.
fn polynomial<'a>(x: Wide, coefficients: impl DoubleEndedIterator<Item = &'a Wide>) -> Wide {
    coefficients.rfold(Wide(Quad::ZERO), |sum, &coefficient| sum * x + coefficient)
}

/// `sin(x) / x`, within an eighth of a turn of zero.
pub fn sine_ratio(x: Wide) -> Wide {
    polynomial(-(x * x), INVERSE_FACTORIALS[1..22].iter().step_by(2))
}

/// `cos(x)`, within an eighth of a turn of zero.
pub fn cosine(x: Wide) -> Wide {
    polynomial(-(x * x), INVERSE_FACTORIALS.iter().step_by(2))
}

/// `(exp(x) - 1) / x`, within `ln(2)` of zero.
pub fn exponential_ratio(x: Wide) -> Wide {
    polynomial(x, INVERSE_FACTORIALS[1..22].iter())
}

/// `atanh(x) / x`, within 0.2 of zero.
pub fn hyperbolic_arctangent_ratio(x: Wide) -> Wide {
    polynomial(x * x, INVERSE_ODDS[..16].iter())
}

/// `atan(x) / x`, within 0.43 of zero.
pub fn arctangent_ratio(x: Wide) -> Wide {
    polynomial(-(x * x), INVERSE_ODDS.iter())
}
