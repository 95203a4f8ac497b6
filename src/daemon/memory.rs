//! Giving the memory of a crowd that has left back to the system.
//!
//! glibc's allocator keeps a heap for each thread, and returns only what is free at a heap's end.
//! Left alone, each of those heaps grows to the size of the largest crowd and stays so.

use std::time::Duration;

use crate::shutdown::Shutdown;

const LOOK_EVERY: Duration = Duration::from_secs(5);
/// Fewer calls than this leave too little behind to look for.
const CROWD: usize = 20;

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

pub(super) async fn give_back(shutdown: Shutdown) {
    let mut peak = Peak::default();
    while !shutdown.has_begun() {
        tokio::time::sleep(LOOK_EVERY).await;
        if peak.has_passed(shutdown.running()) {
            tokio::task::spawn_blocking(trim).await.ok();
        }
    }
}

#[allow(unsafe_code)]
fn trim() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: It takes the allocator's own locks, and touches only memory that is free.
    unsafe {
        nix::libc::malloc_trim(0);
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
}
