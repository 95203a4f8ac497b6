//! Keeping one address from taking much of a thread that serves other callers.
//!
//! A client may renew its keys whenever it likes, and each exchange can compute for tens of
//! milliseconds. russh does not tell us of one, so an exchange is known by the time that it takes.

use std::cell::Cell;
use std::future::poll_fn;
use std::hash::{BuildHasher, Hash, RandomState};
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::ready;
use std::time::Duration;

use tokio::time::{Instant, Sleep, sleep_until};

use clocks::{thread_time, wall_time};

/// Carrying keys and frames does not compute for this long at a time.
const SLOW: Duration = Duration::from_millis(1);
/// Slow work is paid for with so many times as long a rest.
const REST_FOR_WORK: u32 = 100;
/// An address may owe this much rest without taking it, so a renewal now and then costs no wait.
const CREDIT: Duration = Duration::from_secs(20);
/// No rest is longer, or the client would be taken for dead.
const LONGEST_REST: Duration = Duration::from_secs(10);
const RATIONS: usize = 256;
/// Reading a thread's own clock takes a system call, so a reading serves for this long.
const FRESH: Duration = Duration::from_micros(250);

thread_local! {
    /// When this thread's own clock was last read, and what it showed.
    static READING: Cell<Option<(std::time::Instant, Duration)>> = const { Cell::new(None) };
}

/// A fixed number of rations, of which each address always gets the same. Two addresses may share
/// one, but a connection rests only when it begins and after slow work of its own.
#[derive(Debug)]
pub struct Rations {
    hasher: RandomState,
    rations: [Ration; RATIONS],
}

impl Default for Rations {
    fn default() -> Self {
        Self {
            hasher: RandomState::new(),
            rations: std::array::from_fn(|_| Ration::default()),
        }
    }
}

impl Rations {
    pub fn of(&self, address: impl Hash) -> Ration {
        self.rations[self.hasher.hash_one(address) as usize % RATIONS].clone()
    }
}

/// When the slow work of an address will have been paid for, if it has done any. It outlasts a
/// connection, so that calling again escapes no rest. Its clones are one ration.
#[derive(Clone, Debug, Default)]
pub struct Ration(Arc<Mutex<Option<Instant>>>);

impl Ration {
    /// Waits until the address is within its credit, or for the longest rest.
    pub(crate) async fn rest(&self) {
        let paid_at = *self.paid_at();
        if let Some(end) = paid_at.and_then(|paid_at| rest_ends(paid_at, Instant::now())) {
            sleep_until(end).await;
        }
    }

    /// Runs `connection`, and has it rest after slow work if the address then owes too much.
    pub(crate) fn apply<F: Future + Unpin>(
        self,
        mut connection: F,
    ) -> impl Future<Output = F::Output> {
        let mut rest: Option<Pin<Box<Sleep>>> = None;
        poll_fn(move |cx| {
            // A rest is taken up at the next wake, since until then the connection is idle anyway.
            if let Some(rest) = &mut rest {
                ready!(rest.as_mut().poll(cx));
            }
            let (outcome, work) = measure(|| Pin::new(&mut connection).poll(cx));
            rest = self.charge(work).map(|end| Box::pin(sleep_until(end)));
            outcome
        })
    }

    fn paid_at(&self) -> MutexGuard<'_, Option<Instant>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes so much work. If its connection now has to rest, says until when.
    fn charge(&self, work: Duration) -> Option<Instant> {
        if work < SLOW {
            return None;
        }
        let (now, mut paid_at) = (Instant::now(), self.paid_at());
        let owed = paid_at.map_or(Duration::ZERO, |paid_at| paid_at - now) + work * REST_FOR_WORK;
        rest_ends(*paid_at.insert(now + owed.min(CREDIT + LONGEST_REST)), now)
    }
}

/// When an address whose work is paid for at `paid_at` will be within its credit, unless it is now.
fn rest_ends(paid_at: Instant, now: Instant) -> Option<Instant> {
    (paid_at > now + CREDIT).then(|| paid_at - CREDIT)
}

/// Runs `work`, and says for how long it computed, to within [`FRESH`]. The ordinary clock would not
/// do, because it also runs while another program has the processor.
fn measure<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let began = wall_time();
    let fresh = READING.get().filter(|&(at, _)| began - at < FRESH);
    let (at, before) = fresh.unwrap_or_else(|| (began, thread_time()));
    READING.set(Some((at, before)));
    let outcome = work();
    match wall_time() - began {
        quick if quick < SLOW => (outcome, quick),
        _ => (outcome, thread_time().saturating_sub(before)),
    }
}

#[cfg(not(test))]
mod clocks {
    use std::time::{Duration, Instant};

    use nix::time::ClockId;

    pub fn wall_time() -> Instant {
        Instant::now()
    }

    /// For how long this thread has computed.
    pub fn thread_time() -> Duration {
        let time = ClockId::CLOCK_THREAD_CPUTIME_ID.now();
        time.map_or(Duration::ZERO, Duration::from)
    }
}

/// Clocks that move only when a test moves them. The tests in `tests/` use the real ones.
#[cfg(test)]
mod clocks {
    use std::cell::Cell;
    use std::time::{Duration, Instant};

    thread_local! {
        static NOW: Cell<(Instant, Duration)> = Cell::new((Instant::now(), Duration::ZERO));
    }

    pub fn wall_time() -> Instant {
        NOW.get().0
    }

    pub fn thread_time() -> Duration {
        NOW.get().1
    }

    /// Lets `time` pass, of which the thread spends `computing` on the processor.
    pub fn pass(time: Duration, computing: Duration) {
        NOW.set((wall_time() + time, thread_time() + computing));
    }
}

#[cfg(test)]
mod tests {
    use std::task::Poll;

    use tokio::time::advance;

    use super::*;

    const EXCHANGE: Duration = Duration::from_millis(20);

    /// A connection that makes so many exchanges, and ends.
    fn renewing(mut exchanges: u32) -> impl Future<Output = ()> + Unpin {
        poll_fn(move |cx| {
            clocks::pass(EXCHANGE, EXCHANGE);
            exchanges -= 1;
            if exchanges == 0 {
                return Poll::Ready(());
            }
            cx.waker().wake_by_ref();
            Poll::Pending
        })
    }

    #[tokio::test(start_paused = true)]
    async fn quick_work_and_a_renewal_now_and_then_cost_no_rest() {
        let ration = Ration::default();
        for _ in 0..1000 {
            assert_eq!(ration.charge(EXCHANGE), None);
            (0..1000).for_each(|_| assert_eq!(ration.charge(SLOW / 2), None));
            advance(Duration::from_secs(5)).await;
        }
    }

    #[tokio::test(start_paused = true)]
    async fn renewals_in_a_row_get_a_hundredth_of_the_time_and_no_rest_is_long() {
        let (ration, began) = (Ration::default(), Instant::now());
        for _ in 0..100 {
            sleep_until(ration.charge(EXCHANGE).unwrap_or(began)).await;
        }
        assert_eq!(began.elapsed() + CREDIT, 100 * EXCHANGE * REST_FOR_WORK);
        let end = ration.charge(Duration::from_secs(60));
        assert_eq!(end, Some(Instant::now() + LONGEST_REST));
    }

    #[tokio::test(start_paused = true)]
    async fn an_address_that_keeps_computing_rests_whether_in_one_connection_or_in_many() {
        for (connections, exchanges) in [(1, 15), (15, 1)] {
            let (rations, began) = (Rations::default(), Instant::now());
            for _ in 0..connections {
                let ration = rations.of("192.0.2.1");
                ration.rest().await;
                ration.apply(renewing(exchanges)).await;
            }
            // No rest comes after the last.
            assert_eq!(began.elapsed() + CREDIT, 14 * EXCHANGE * REST_FOR_WORK);
        }
    }

    #[test]
    fn time_for_which_the_thread_had_no_processor_is_not_work() {
        let ((), work) = measure(|| clocks::pass(EXCHANGE, SLOW / 2));
        assert_eq!(work, SLOW / 2);
    }

    #[tokio::test(start_paused = true)]
    async fn a_connection_that_has_begun_does_not_rest_for_the_work_of_another() {
        let (ration, began) = (Ration::default(), Instant::now());
        let honest = ration.clone().apply(Box::pin(tokio::task::yield_now()));
        assert!(ration.charge(Duration::from_secs(60)).is_some());
        honest.await;
        assert_eq!(Instant::now(), began);
    }
}
