//! Where a story keeps its translated routines, for all who play it.

use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use super::Routine;
use super::inline::{Inline, looks_small};
use crate::memory::Memory;

/// No more is kept for one story, however its routines overlap.
const MAX_STORY_STEPS: usize = 1 << 19;
/// A chain can then have no more than 32 routines.
const CHAINS: usize = 2048;
/// For the sake of one routine, no more of those that it calls are looked at.
const MOST_LOOKS: usize = 48;
/// Nor are any more translated, once they have made so many steps between them.
const MOST_CALLEE_STEPS: usize = 4000;

type Chain = OnceLock<Box<Link>>;

struct Link {
    routine: Routine,
    later: Chain,
}

/// A story's translated routines, in chains by the low bits of their packed addresses. Those that
/// run on every turn are translated early, and so come first.
pub struct Routines([Chain; CHAINS]);

impl Routines {
    pub const fn new() -> Self {
        Self([const { OnceLock::new() }; _])
    }

    /// The routine at a packed address, if it has been translated.
    #[inline(always)]
    pub fn get(&self, packed: u16) -> Option<&Routine> {
        let mut link = self.0[usize::from(packed) % CHAINS].get()?;
        while link.routine.packed != packed {
            std::hint::cold_path();
            link = link.later.get()?;
        }
        Some(&link.routine)
    }

    /// Says whether there was none yet.
    fn insert(&self, routine: Routine) -> bool {
        let (packed, later) = (routine.packed, Chain::new());
        let mut chain = &self.0[usize::from(packed) % CHAINS];
        let mut new = Box::new(Link { routine, later });
        while let Err(refused) = chain.set(new) {
            match chain.get() {
                Some(link) if link.routine.packed != packed => {
                    (chain, new) = (&link.later, refused)
                }
                _ => return false,
            }
        }
        true
    }
}

/// What a translation took, for the slice's budget.
#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    /// How many bytes of the story were decoded, whether or not steps came of them.
    pub bytes: usize,
    pub steps: usize,
}

/// It takes no memory until the story is played.
#[derive(Default)]
pub struct Cache {
    routines: OnceLock<Box<Routines>>,
    /// A bit for each packed address whose routine has been looked at for the sake of a caller.
    looked_at: OnceLock<Box<[AtomicU64; 1024]>>,
    steps: AtomicUsize,
}

impl Cache {
    pub fn routines(&self) -> &Routines {
        self.routines.get_or_init(|| Box::new(Routines::new()))
    }

    /// Translates a routine, if it can be kept.
    pub fn add(&self, memory: &Memory, packed: u16) -> Work {
        let translation = Translation {
            cache: self,
            memory,
            looks: Cell::new(0),
            bytes: Cell::new(0),
            steps: Cell::new(0),
        };
        translation.add(packed);
        Work {
            bytes: translation.bytes.get(),
            steps: translation.steps.get(),
        }
    }

    /// Notes a look at a routine, and says whether it is the first.
    fn look_at(&self, packed: u16) -> bool {
        let bits = (self.looked_at).get_or_init(|| Box::new([const { AtomicU64::new(0) }; _]));
        let bit = 1 << (packed % 64);
        bits[usize::from(packed / 64)].fetch_or(bit, Ordering::Relaxed) & bit == 0
    }
}

/// The work of translating one routine, and the small ones that it calls.
pub struct Translation<'a> {
    cache: &'a Cache,
    pub memory: &'a Memory,
    looks: Cell<usize>,
    bytes: Cell<usize>,
    /// Those of the routines that are finished. The one that was asked for is finished last.
    steps: Cell<usize>,
}

impl<'a> Translation<'a> {
    fn add(&self, packed: u16) {
        let (cache, memory) = (self.cache, self.memory);
        let is_wanted = packed != 0
            && cache.routines().get(packed).is_none()
            && memory.routine_address(packed) as usize >= memory.dynamic().len()
            && cache.steps.load(Ordering::Relaxed) < MAX_STORY_STEPS;
        if is_wanted && let Some(routine) = Routine::whole(self, packed) {
            let steps = routine.steps.len();
            self.steps.update(|made| made + steps);
            if cache.routines().insert(routine) {
                cache.steps.fetch_add(steps, Ordering::Relaxed);
            }
        }
    }

    pub fn count_bytes(&self, decoded: u32) {
        self.bytes.update(|bytes| bytes + decoded as usize);
    }

    /// What may be copied in place of a call to this routine.
    pub fn inline(&self, packed: u16) -> Option<&'a Inline> {
        let routines = self.cache.routines();
        let may_translate = || self.steps.get() < MOST_CALLEE_STEPS;
        if routines.get(packed).is_none()
            && may_translate()
            && self.looks.get() < MOST_LOOKS
            && self.cache.look_at(packed)
        {
            self.looks.update(|looks| looks + 1);
            let start = self.memory.routine_address(packed);
            let mut cursor = self.memory.cursor(start);
            let is_small = looks_small(&mut cursor, |callee| self.inline(callee).is_some());
            self.count_bytes(cursor.address - start);
            // The look may have translated the routines that this one calls.
            if is_small && may_translate() {
                self.add(packed);
            }
        }
        routines.get(packed)?.inline.as_deref()
    }
}
