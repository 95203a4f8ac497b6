//! Waking a call at a time, by a timer of its own or by one that a crowd shares.
//!
//! With a timer each, thousands of games wake the process every millisecond, and the runtime walks
//! lists of timers that have left the processor's cache. A shared timer ticks far less often, and
//! keeps its sleepers side by side. That adds up to one [`TICK`] to a wait, which is less than a
//! display takes for one picture. A game's own clock is not affected.

use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use tokio::time::{Instant, Sleep, sleep_until};

use super::turns::PageTurns;
use crate::footprint;

const TICK: Duration = Duration::from_millis(8);
/// With fewer calls than this, few are due in the same tick, and each keeps its exact times.
const CROWD: usize = 200;
/// A place in the shared timer cannot be given up, and keeps a call's memory until its tick. So
/// only waits that are shorter than this go there.
const LONGEST: Duration = Duration::from_secs(1);

/// One timer for the calls of a process. Its clones are the same timer.
#[derive(Clone, Debug, Default)]
pub struct SharedTimer(Arc<Schedule>);

#[derive(Debug, Default)]
struct Schedule {
    ticks: Mutex<Option<Ticks>>,
    turns: PageTurns,
}

/// The ticks to come. One task runs through them for as long as anyone is waiting.
#[derive(Debug)]
struct Ticks {
    next: Instant,
    /// Whom to wake at each tick, from the next on.
    sleepers: VecDeque<Vec<Waker>>,
}

impl SharedTimer {
    /// The queue of the calls that share it.
    pub(super) fn turns(&self) -> &PageTurns {
        &self.0.turns
    }

    fn ticks(&self) -> MutexGuard<'_, Option<Ticks>> {
        self.0.ticks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Every call holds a clone, so their number is that of the calls, give or take two.
    fn has_crowd(&self) -> bool {
        Arc::strong_count(&self.0) >= CROWD
    }

    /// Has `waker` woken at the first tick that is not before `time`, and says when that is.
    fn join(&self, time: Instant, now: Instant, waker: Waker) -> Instant {
        let mut ticks = self.ticks();
        let is_stopped = ticks.is_none();
        let Ticks { next, sleepers } = ticks.get_or_insert_with(|| Ticks {
            next: now + TICK,
            sleepers: VecDeque::new(),
        });
        let ahead = time.saturating_duration_since(*next).as_nanos() as u64;
        let index = ahead.div_ceil(TICK.as_nanos() as u64) as usize;
        if sleepers.len() <= index {
            sleepers.resize_with(index + 1, Vec::new);
        }
        sleepers[index].push(waker);
        let (first, own) = (*next, *next + TICK * index as u32);
        drop(ticks);
        if is_stopped {
            tokio::spawn(self.clone().tick(first));
        }
        own
    }

    async fn tick(self, first: Instant) {
        let mut next = Some(first);
        while let Some(time) = next {
            sleep_until(time).await;
            let due;
            (due, next) = self.take_due(Instant::now());
            // Waking a task writes to the runtime's record of it.
            let records = due.iter().flatten().map(|waker| waker.data().addr());
            records.for_each(footprint::prefetch);
            due.into_iter().flatten().for_each(Waker::wake);
        }
    }

    /// The sleepers of the ticks up to `now`, and the time of the next if anyone is left.
    fn take_due(&self, now: Instant) -> (Vec<Vec<Waker>>, Option<Instant>) {
        let (mut ticks, mut due) = (self.ticks(), Vec::new());
        while let Some(Ticks { next, sleepers }) = ticks.as_mut().filter(|it| it.next <= now) {
            due.extend(sleepers.pop_front());
            *next += TICK;
            ticks.take_if(|ticks| ticks.sleepers.is_empty());
        }
        (due, ticks.as_ref().map(|ticks| ticks.next))
    }
}

/// What wakes one call.
#[derive(Debug)]
pub(super) struct Alarm {
    own: Pin<Box<Sleep>>,
    shared: Option<SharedTimer>,
    /// The tick of the shared timer that was last asked for, and whom it wakes.
    joined: Option<(Instant, Waker)>,
}

impl Alarm {
    pub(super) fn new(now: Instant) -> Self {
        Self {
            own: Box::pin(sleep_until(now)),
            shared: None,
            joined: None,
        }
    }

    pub(super) fn share(&mut self, timer: SharedTimer) {
        self.shared = Some(timer);
    }

    /// The shared timer, if a crowd is using it.
    pub(super) fn crowd(&self) -> Option<&SharedTimer> {
        self.shared.as_ref().filter(|shared| shared.has_crowd())
    }

    /// Ready if `time` has come. Otherwise the call is woken by then, or by the tick that follows if
    /// it shares a timer. It may also be woken too early, and then has to ask again.
    pub(super) fn poll(&mut self, cx: &mut Context<'_>, time: Instant, now: Instant) -> Poll<()> {
        if let Some(shared) = &self.shared
            && now < time
            && time < now + LONGEST
        {
            let will_do = |(tick, waker): &(Instant, Waker)| {
                now < *tick && *tick < time + TICK && waker.will_wake(cx.waker())
            };
            if self.joined.as_ref().is_some_and(will_do) {
                return Poll::Pending;
            }
            if shared.has_crowd() {
                let tick = shared.join(time, now, cx.waker().clone());
                self.joined = Some((tick, cx.waker().clone()));
                return Poll::Pending;
            }
        }
        if self.own.deadline() != time {
            self.own.as_mut().reset(time);
        }
        self.own.as_mut().poll(cx)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::future::poll_fn;

    use tokio::task::JoinSet;
    use tokio::time::sleep;

    use super::*;

    const MILLI: Duration = Duration::from_millis(1);

    fn alarm_on(timer: &SharedTimer) -> Alarm {
        let mut alarm = Alarm::new(Instant::now());
        alarm.share(timer.clone());
        alarm
    }

    async fn wait(alarm: &mut Alarm, time: Instant) {
        poll_fn(|cx| alarm.poll(cx, time, Instant::now())).await;
    }

    /// So many calls each wait five times. Returns when each wait was to end, and when it did.
    async fn wakes(calls: usize) -> Vec<(Instant, Instant)> {
        let timer = SharedTimer::default();
        let _staying = vec![timer.clone(); calls / 2];
        let call = |number: u32| {
            let mut alarm = alarm_on(&timer);
            async move {
                let mut wakes = Vec::new();
                for round in 0..5 {
                    let time = Instant::now() + MILLI * (1 + (number * 7 + round * 131) % 400);
                    wait(&mut alarm, time).await;
                    wakes.push((time, Instant::now()));
                }
                wakes
            }
        };
        let calls = JoinSet::from_iter((0..calls as u32).map(call));
        calls.join_all().await.concat()
    }

    #[tokio::test(start_paused = true)]
    async fn a_few_calls_wake_exactly_on_time() {
        assert!(wakes(CROWD / 2).await.iter().all(|(due, woke)| woke == due));
    }

    #[tokio::test(start_paused = true)]
    async fn a_crowd_wakes_together_never_early_and_less_than_a_tick_late() {
        let (began, wakes) = (Instant::now(), wakes(2 * CROWD).await);
        let is_in_time = |&(due, woke): &(Instant, Instant)| due <= woke && woke < due + TICK;
        assert!(wakes.iter().all(is_in_time));
        let moments = BTreeSet::from_iter(wakes.iter().map(|&(_, woke)| woke));
        assert!(TICK * moments.len() as u32 <= began.elapsed());
    }

    #[tokio::test(start_paused = true)]
    async fn a_wait_that_is_moved_or_goes_to_another_task_still_ends_in_time() {
        let timer = SharedTimer::default();
        let _crowd = vec![timer.clone(); CROWD];
        for (first, second) in [(500, 100), (100, 500), (300, 300), (100, 5000), (5000, 100)] {
            for other_task in [false, true] {
                let (mut alarm, began) = (alarm_on(&timer), Instant::now());
                let ask = |cx: &mut Context<'_>| alarm.poll(cx, began + MILLI * first, began);
                assert!(poll_once(ask).await.is_pending());
                let due = began + MILLI * second;
                let waiting = async move { wait(&mut alarm, due).await };
                match other_task {
                    true => tokio::spawn(waiting).await.unwrap(),
                    false => waiting.await,
                }
                assert!((due..due + TICK).contains(&Instant::now()));
            }
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_call_that_keeps_asking_takes_one_place_and_the_timer_then_stops() {
        let timer = SharedTimer::default();
        let _crowd = vec![timer.clone(); CROWD];
        let (mut alarm, now) = (alarm_on(&timer), Instant::now());
        for later in 100..900 {
            let ask = |cx: &mut Context<'_>| alarm.poll(cx, now + MILLI * later, now);
            assert!(poll_once(ask).await.is_pending());
        }
        let places = |ticks: &Ticks| ticks.sleepers.iter().flatten().count();
        assert_eq!(timer.ticks().as_ref().map(places), Some(1));
        sleep(LONGEST).await;
        assert_eq!(timer.ticks().as_ref().map(places), None);
    }

    async fn poll_once(mut ask: impl FnMut(&mut Context<'_>) -> Poll<()>) -> Poll<()> {
        poll_fn(|cx| Poll::Ready(ask(cx))).await
    }
}
