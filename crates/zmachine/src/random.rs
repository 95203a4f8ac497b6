//! Random numbers, the same as Frotz's, so that games with one seed can be compared.

use crate::Seed;
use crate::iff::{CutShort, Reader, Writer};

/// A story's seed below this asks for plain counting.
const COUNTING_BELOW: u16 = 1000;

#[derive(Clone)]
pub struct Random {
    source: Seed,
    state: u32,
    /// If not 0, `state` just counts round this many values.
    cycle: u16,
    story_seeded: bool,
}

impl Random {
    pub fn new(source: Seed) -> Self {
        Self {
            source,
            state: 0,
            cycle: 0,
            story_seeded: false,
        }
    }

    pub fn seed(&mut self, seed: u16) {
        self.story_seeded = seed != 0;
        (self.state, self.cycle) = match seed {
            0 => (self.draw_seed(), 0),
            1..COUNTING_BELOW => (0, seed),
            _ => (seed.into(), 0),
        };
    }

    fn draw_seed(&mut self) -> u32 {
        match &mut self.source {
            Seed::Fixed(seed) => *seed,
            Seed::Entropy(pool) => {
                // The 64-bit linear congruential generator of Knuth's MMIX.
                *pool = pool
                    .wrapping_mul(6_364_136_223_846_793_005)
                    .wrapping_add(1_442_695_040_888_963_407);
                (*pool >> 32) as u32
            }
        }
    }

    /// A number from 1 to `range`, which is not 0.
    pub fn next(&mut self, range: u16) -> u16 {
        let raw = if self.cycle == 0 {
            self.state = self.state.wrapping_mul(0x015a_4e35).wrapping_add(1);
            (self.state >> 16) as u16 & 0x7fff
        } else {
            let count = self.state as u16;
            self.state = (u32::from(count) + 1) % u32::from(self.cycle);
            count & 0x7fff
        };
        raw % range + 1
    }

    pub fn is_seeded(&self) -> bool {
        self.story_seeded || matches!(self.source, Seed::Fixed(_))
    }

    pub fn write(&self, out: &mut Writer) {
        out.u32(self.state);
        out.u16(self.cycle);
        out.u8(self.is_seeded().into());
    }

    /// Carries on the sequence that was written. Later seeds come from `source`.
    pub fn read(input: &mut Reader, source: Seed) -> Result<Self, CutShort> {
        Ok(Self {
            source,
            state: input.u32()?,
            cycle: input.u16()?,
            story_seeded: input.u8()? != 0,
        })
    }
}
