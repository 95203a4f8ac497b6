//! The memory of a crowd: making it quick to reach, and giving it back once the crowd has left.
//!
//! glibc's allocator keeps a heap for each thread, and returns only what is free at a heap's end.
//! Left alone, each of those heaps grows to the size of the largest crowd and stays so.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod huge_pages;

use std::time::Duration;

use tokio::task::spawn_blocking;

use crate::shutdown::Shutdown;

const LOOK_EVERY: Duration = Duration::from_secs(5);
/// Fewer calls than this leave too little behind to look for.
const CROWD: usize = 20;
/// With fewer calls than this, huge pages would save too little time to be worth their gaps.
const LARGE_CROWD: usize = 2000;
/// Starting a hosted door can split huge pages, so a crowd is moved again after this many looks.
const LOOKS_BETWEEN_MOVES: usize = 12;

/// The most calls that have been on since memory was last given back.
#[derive(Default)]
struct Peak(usize);

impl Peak {
    /// Whether a quarter of them have left. The allocator is held up while it looks for free
    /// pages, so a board that stays busy is left alone.
    fn has_passed(&mut self, calls: usize) -> bool {
        let has_passed = self.0.saturating_sub(calls) >= CROWD.max(self.0 / 4);
        if has_passed || calls > self.0 {
            self.0 = calls;
        }
        has_passed
    }
}

/// When the heaps were last moved onto huge pages.
#[derive(Default)]
struct LastMove {
    calls: usize,
    looks_since: usize,
}

impl LastMove {
    /// Whether a large crowd has grown by a sixteenth since then, or a minute has passed. The kernel
    /// may work hard to find huge pages, so it is not asked at every look.
    fn is_outdated(&mut self, calls: usize) -> bool {
        self.looks_since += 1;
        let has_grown = calls > self.calls + self.calls / 16;
        let is_outdated =
            calls >= LARGE_CROWD && (has_grown || self.looks_since >= LOOKS_BETWEEN_MOVES);
        if is_outdated {
            (self.calls, self.looks_since) = (calls, 0);
        }
        is_outdated
    }
}

pub(super) async fn tend(shutdown: Shutdown) {
    let (mut peak, mut last_move) = (Peak::default(), LastMove::default());
    while !shutdown.has_begun() {
        tokio::time::sleep(LOOK_EVERY).await;
        let calls = shutdown.running();
        if peak.has_passed(calls) {
            spawn_blocking(trim).await.ok();
        } else if last_move.is_outdated(calls) {
            #[cfg(all(target_os = "linux", target_env = "gnu"))]
            spawn_blocking(huge_pages::join).await.ok();
        }
    }
}

#[allow(unsafe_code)]
fn trim() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        huge_pages::split();
        // SAFETY: It takes the allocator's own locks, and touches only memory that is free.
        unsafe { nix::libc::malloc_trim(0) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_is_given_back_once_for_each_crowd_and_not_while_a_board_stays_busy() {
        let mut peak = Peak::default();
        let calls = [10, 0, 1000, 900, 1000, 800, 700, 700, 0, 0];
        let trimmed = calls.into_iter().filter(|&calls| peak.has_passed(calls));
        assert_eq!(Vec::from_iter(trimmed), [700, 0]);
    }

    #[test]
    fn a_large_crowd_is_moved_to_huge_pages_as_it_grows_and_then_once_a_minute() {
        let mut last = LastMove::default();
        let mut moves = |calls: &[usize]| {
            let calls = calls.iter().copied();
            Vec::from_iter(calls.filter(|&calls| last.is_outdated(calls)))
        };
        assert_eq!(moves(&[1999; 30]), [0; 0]);
        assert_eq!(moves(&[2000, 2100, 3000, 3100, 3200]), [2000, 3000, 3200]);
        assert_eq!(moves(&[3200; 30]), [3200; 2]);
    }
}
