//! Random numbers that are the same in every release.

use serde::{Deserialize, Serialize};

/// SplitMix64. A stored game is played again from its seed, so neither the stream nor any way of
/// drawing from it may ever change. `rand` promises that for neither.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A number from 0 to just under `sides`; 0 if there are none.
    pub fn below(&mut self, sides: usize) -> usize {
        ((u128::from(self.next()) * sides as u128) >> 64) as usize
    }

    /// Any one of `items`.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    /// Another stream, so that drawing more or less often for one purpose changes no other.
    #[must_use]
    pub fn split(&mut self) -> Self {
        Self(self.next())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stream_and_the_ways_of_drawing_from_it_never_change() {
        let mut dice = Dice::new(0);
        let stream = [
            0xe220_a839_7b1d_cdaf,
            0x6e78_9e6a_a1b9_65f4,
            0x06c4_5d18_8009_454f,
        ];
        assert_eq!([(); 3].map(|()| dice.next()), stream);
        let mut dice = Dice::new(0);
        assert_eq!(dice.below(1000), 883);
        assert_eq!(dice.pick(&['a', 'b', 'c', 'd', 'e']), Some(&'c'));
        assert_eq!(dice.split(), Dice::new(stream[2]));
        assert_eq!(dice.pick::<u8>(&[]), None);
    }
}
