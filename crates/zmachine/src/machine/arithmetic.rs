//! Sums on the machine's 16-bit numbers, for the inner loop.

/// The address of an array's element. A negative index reaches back.
#[inline(always)]
pub fn element(array: u16, index: u16, size: u16) -> usize {
    array.wrapping_add(index.wrapping_mul(size)).into()
}

#[inline(always)]
pub fn is_less(a: u16, b: u16) -> bool {
    a.cast_signed() < b.cast_signed()
}

/// Halves a signed number so many times, rounding toward zero.
#[inline(always)]
pub fn halve(value: u16, times: u16) -> u16 {
    let (value, times) = (i32::from(value.cast_signed()), times & 15);
    let rounding = if value < 0 { (1 << times) - 1 } else { 0 };
    ((value + rounding) >> times) as u16
}

/// Shifts left, or right if `places` is negative.
#[inline(always)]
pub fn shift(value: i32, places: u16) -> u16 {
    match (places as i16).clamp(-16, 16) {
        right @ ..0 => (value >> -right) as u16,
        left => (value << left) as u16,
    }
}
