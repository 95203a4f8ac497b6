//! Conversions to and from the formats that only memory holds.

use super::context::{C1, Context, Format, INEXACT, INVALID};
use super::real::{Class, INTEGER_BIT, Real};

const DECIMAL_DIGITS: u32 = 18;
const DECIMAL_INDEFINITE: u128 = 0xFFFF_C000 << 48;

impl Format {
    fn fraction_bits(self) -> u32 {
        self.precision - 1
    }

    /// The biased exponent of infinities and NaNs, which is all ones.
    fn special(self) -> u64 {
        2 * self.bias as u64 + 1
    }

    fn sign_bit(self) -> u64 {
        (self.special() + 1) << self.fraction_bits()
    }
}

impl Context {
    /// Widens a single or a double, which is always exact. A signalling NaN stays so.
    #[inline(always)]
    pub fn widen(&mut self, bits: u64, format: Format) -> Real {
        let negative = bits & format.sign_bit() != 0;
        let exponent = bits >> format.fraction_bits() & format.special();
        let fraction = bits << (64 - format.precision) & !INTEGER_BIT;
        if exponent == 0 {
            self.denormal_source = fraction != 0;
            return Real::from_magnitude(negative, fraction, 1 - format.bias - 63);
        }
        if exponent == format.special() {
            return Real {
                significand: INTEGER_BIT | fraction,
                ..Real::infinity(negative)
            };
        }
        let rebiased = exponent as i32 - format.bias + Format::EXTENDED.bias;
        Real::new(negative, rebiased as u16, INTEGER_BIT | fraction)
    }

    /// Rounds to a single or a double.
    #[inline(always)]
    pub fn narrow(&mut self, value: Real, format: Format) -> u64 {
        let value = match value.class() {
            Class::Normal | Class::Denormal => self.round(value.exact(), format),
            _ => self.propagate(value, value).unwrap_or(value),
        };
        let sign = if value.negative() {
            format.sign_bit()
        } else {
            0
        };
        let exponent = u64::from(value.biased_exponent()) & format.special();
        sign | exponent << format.fraction_bits()
            | (value.significand & !INTEGER_BIT) >> (64 - format.precision)
    }

    /// Rounds to an integer of so many bits. What does not fit becomes the lowest one.
    pub fn integer(&mut self, value: Real, bits: u32) -> u64 {
        let lowest = 1 << (bits - 1);
        match self.magnitude_below(value, lowest + u64::from(value.negative())) {
            Some(magnitude) if value.negative() => magnitude.wrapping_neg(),
            Some(magnitude) => magnitude,
            None => lowest,
        }
    }

    /// Rounds to packed decimal.
    pub fn decimal(&mut self, value: Real) -> u128 {
        let Some(magnitude) = self.magnitude_below(value, 10u64.pow(DECIMAL_DIGITS)) else {
            return DECIMAL_INDEFINITE;
        };
        let digit = |place: u32| u128::from(magnitude / 10u64.pow(place) % 10) << (4 * place);
        u128::from(value.negative()) << 79 | (0..DECIMAL_DIGITS).map(digit).sum::<u128>()
    }

    fn magnitude_below(&mut self, value: Real, limit: u64) -> Option<u64> {
        let magnitude = self
            .whole_magnitude(value)
            .filter(|&magnitude| magnitude < limit);
        if magnitude.is_none() {
            self.raised = self.raised & !(INEXACT | C1) | INVALID;
        }
        magnitude
    }
}

impl Real {
    pub fn from_decimal(bits: u128) -> Self {
        let digit = |place: u32| ((bits >> (4 * place)) as u64 & 15) * 10u64.pow(place);
        Self::from_magnitude(bits >> 79 & 1 != 0, (0..DECIMAL_DIGITS).map(digit).sum(), 0)
    }

    pub fn from_bits(bits: u128) -> Self {
        Self {
            significand: bits as u64,
            top: (bits >> 64) as u16,
        }
    }

    pub fn to_bits(self) -> u128 {
        u128::from(self.top) << 64 | u128::from(self.significand)
    }
}
