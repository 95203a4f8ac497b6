//! Power series in quadruple precision, whose extra bits absorb the errors of summing them.

use std::ops::{Add, Div, Mul, Neg, Sub};
use std::sync::LazyLock;

use rustc_apfloat::Float;
use rustc_apfloat::ieee::Quad;

use super::real::{BIAS, Exact};

const FRACTION_BITS: u32 = 112;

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
    /// Drops the bits that do not fit. A number below the normal range becomes zero, which is no
    /// loss, since so small a number is only ever added to a far larger one.
    fn from(value: Exact) -> Self {
        let exponent = u128::try_from(value.exponent + BIAS).unwrap_or(0);
        let fraction = if exponent == 0 {
            0
        } else {
            value.significand << 1 >> 16
        };
        Self(Quad::from_bits(
            u128::from(value.negative) << 127 | exponent << FRACTION_BITS | fraction,
        ))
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
        self.exact(power).map_or(self, Self::from)
    }

    pub fn negated_if(self, negate: bool) -> Self {
        if negate { -self } else { self }
    }

    /// The number times `2^scale`, unless it is zero.
    pub fn exact(self, scale: i32) -> Option<Exact> {
        let bits = self.0.to_bits();
        let exponent = (bits << 1 >> 1 >> FRACTION_BITS) as i32;
        (exponent != 0).then(|| Exact {
            negative: self.0.is_negative(),
            exponent: exponent - BIAS + scale,
            significand: bits << 15 | 1 << 127,
        })
    }
}

/// The series are summed in fixed point, which is many times faster. Each sum is below two.
const FIXED_ONE: u128 = 1 << 127;

/// One over each factorial, from that of zero.
static INVERSE_FACTORIALS: LazyLock<[u128; 24]> =
    LazyLock::new(|| std::array::from_fn(|n| FIXED_ONE / (1..=n as u128).product::<u128>()));

/// One over each odd number.
static INVERSE_ODDS: LazyLock<[u128; 29]> =
    LazyLock::new(|| std::array::from_fn(|n| FIXED_ONE / (2 * n as u128 + 1)));

/// The top half of a product, to within two units.
fn high_product(a: u128, b: u128) -> u128 {
    let halves = |value: u128| (value >> 64, value & u128::from(u64::MAX));
    let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
    a_high * b_high + ((a_high * b_low) >> 64) + ((a_low * b_high) >> 64)
}

/// The size of `x` must be below one, and the coefficients must not grow. Each series below has
/// enough of them for 72 bits over the range that it states.
fn polynomial<'a>(x: Wide, coefficients: impl DoubleEndedIterator<Item = &'a u128>) -> Wide {
    let size = x
        .exact(0)
        .map_or(0, |x| x.significand.unbounded_shr((-1 - x.exponent) as u32));
    let sum = coefficients.rfold(0, |sum, coefficient| {
        let term = high_product(sum, size);
        if x.0.is_negative() {
            coefficient - term
        } else {
            coefficient + term
        }
    });
    Exact::new(false, sum, -127).into()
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
