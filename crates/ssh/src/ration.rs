//! Keeping one connection from taking much of the thread that serves every caller.
//!
//! A client may renew its keys whenever it likes, and each exchange can compute for tens of
//! milliseconds. russh does not tell us of one, so an exchange is known by the time that it takes.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::ready;
use std::time::Duration;

use nix::time::ClockId;
use tokio::time::{Instant, Sleep, sleep_until};

/// Carrying keys and frames never computes for this long at a time.
const SLOW: Duration = Duration::from_millis(1);
/// Slow work is paid for with so many times as long a rest.
const REST_FOR_WORK: u32 = 100;
/// A connection may owe this much rest without taking it, so a renewal now and then costs no wait.
const CREDIT: Duration = Duration::from_secs(20);
/// No rest is longer, or the client would be taken for dead.
const LONGEST_REST: Duration = Duration::from_secs(10);

/// Runs `connection`, but not while it owes too much rest for slow work.
pub(crate) fn rationed<F: Future + Unpin>(mut connection: F) -> impl Future<Output = F::Output> {
    let mut ration = Ration::default();
    let mut rest: Option<Pin<Box<Sleep>>> = None;
    poll_fn(move |cx| {
        if let Some(rest) = &mut rest {
            ready!(rest.as_mut().poll(cx));
        }
        let (outcome, work) = ration.measure(|| Pin::new(&mut connection).poll(cx));
        // Whatever the connection is waiting for wakes it, and then it finds that it has to rest.
        rest = ration.charge(work).map(|end| Box::pin(sleep_until(end)));
        outcome
    })
}

#[derive(Debug, Default)]
struct Ration {
    /// When the slow work so far will have been paid for. `None` if there has been none.
    paid_at: Option<Instant>,
}

impl Ration {
    /// Runs `work`, and says for how long it computed.
    ///
    /// The ordinary clock also runs while another program has the processor, so it only tells which
    /// connections to watch. The thread's own clock is exact, but costs two system calls.
    fn measure<T>(&mut self, work: impl FnOnce() -> T) -> (T, Duration) {
        if self.paid_at.is_some() {
            let before = thread_time();
            return (work(), thread_time().saturating_sub(before));
        }
        let began = std::time::Instant::now();
        let outcome = work();
        self.paid_at = (began.elapsed() >= SLOW).then(Instant::now);
        (outcome, Duration::ZERO)
    }

    /// Notes so much work. If the connection now has to rest, says until when.
    fn charge(&mut self, work: Duration) -> Option<Instant> {
        let paid_at = self.paid_at.as_mut().filter(|_| work >= SLOW)?;
        let now = Instant::now();
        let owed = paid_at.saturating_duration_since(now) + work * REST_FOR_WORK;
        let owed = owed.min(CREDIT + LONGEST_REST);
        *paid_at = now + owed;
        owed.checked_sub(CREDIT).map(|rest| now + rest)
    }
}

/// For how long this thread has computed.
fn thread_time() -> Duration {
    let time = ClockId::CLOCK_THREAD_CPUTIME_ID.now();
    time.map_or(Duration::ZERO, Duration::from)
}

#[cfg(test)]
mod tests {
    use std::task::Poll;

    use tokio::time::advance;

    use super::*;

    const EXCHANGE: Duration = Duration::from_millis(20);

    fn watched() -> Ration {
        let paid_at = Some(Instant::now());
        Ration { paid_at }
    }

    #[tokio::test(start_paused = true)]
    async fn quick_work_and_a_renewal_now_and_then_cost_no_rest() {
        let mut ration = watched();
        for _ in 0..1000 {
            assert_eq!(ration.charge(EXCHANGE), None);
            (0..1000).for_each(|_| assert_eq!(ration.charge(SLOW / 2), None));
            advance(Duration::from_secs(5)).await;
        }
    }

    #[tokio::test(start_paused = true)]
    async fn renewals_in_a_row_get_a_hundredth_of_the_time_and_no_rest_is_long() {
        let (mut ration, began) = (watched(), Instant::now());
        for _ in 0..100 {
            sleep_until(ration.charge(EXCHANGE).unwrap_or(began)).await;
        }
        assert_eq!(began.elapsed() + CREDIT, 100 * EXCHANGE * REST_FOR_WORK);
        let end = ration.charge(Duration::from_secs(60));
        assert_eq!(end, Some(Instant::now() + LONGEST_REST));
    }

    #[tokio::test(start_paused = true)]
    async fn a_connection_that_keeps_computing_is_made_to_rest_and_then_goes_on() {
        let (began, mut exchanges) = (Instant::now(), 0);
        let connection = poll_fn(|cx| {
            let done = thread_time() + EXCHANGE;
            while thread_time() < done {}
            exchanges += 1;
            if exchanges == 15 {
                return Poll::Ready(());
            }
            cx.waker().wake_by_ref();
            Poll::Pending
        });
        rationed(connection).await;
        // The first is not charged, and nothing comes after the last.
        assert!(began.elapsed() + CREDIT >= 13 * EXCHANGE * REST_FOR_WORK);
    }
}
