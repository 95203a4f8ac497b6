//! Waking a call at a time, by a timer of its own or by one that a crowd shares.
//!
//! With a timer each, thousands of games wake the process every millisecond, and the runtime walks
//! lists of timers that have left the processor's cache. A shared timer ticks far less often, and
//! keeps its sleepers side by side. That adds less than one tick to a wait, and a tick is shorter
//! than a display takes for one picture. A game's own clock is not affected.

use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use tokio::time::{Instant, Sleep, sleep_until};

use super::turns::PageTurns;
use crate::footprint;

/// Waits are rounded up to whole steps. The timer ticks at every step, or at every few.
const STEP: Duration = Duration::from_millis(2);
const MOST_STEPS: usize = 4;
/// A key may wait behind all the calls that a tick wakes, so a larger crowd has shorter ticks. This
/// makes them 8 ms long for up to 4,000 calls, and 2 ms for more than 8,000.
const STEPS_TIMES_CALLS: usize = 16_000;
/// With fewer calls than this, few are due in the same tick, and each keeps its exact times.
const CROWD: usize = 200;
/// A place in the shared timer cannot be given up, and keeps a call's memory until its tick. So
/// only waits that are shorter than this go there.
const LONGEST: Duration = Duration::from_secs(1);
/// Threads beyond this many share their lists.
const LISTS: usize = 8;

thread_local! {
    /// Which list this thread adds its sleepers to.
    static OWN_LIST: usize = {
        static THREADS: AtomicUsize = AtomicUsize::new(0);
        THREADS.fetch_add(1, Ordering::Relaxed) % LISTS
    };
}

/// One timer for the calls of a process. Its clones are the same timer.
#[derive(Clone, Debug, Default)]
pub struct SharedTimer(Arc<Schedule>);

#[derive(Debug, Default)]
struct Schedule {
    /// The time from which steps are counted, so that all the lists tick together.
    began: OnceLock<Instant>,
    lists: [List; LISTS],
    turns: PageTurns,
}

/// One thread's sleepers, if it has any. Passing memory from core to core is slow, so no two lists
/// share a line of the processor's cache.
#[derive(Debug, Default)]
#[repr(align(128))]
struct List(Mutex<Option<Steps>>);

/// The steps to come. One task runs through them for as long as anyone is waiting.
#[derive(Debug)]
struct Steps {
    next: Instant,
    /// Whose wait ends at each step, from the next on.
    sleepers: VecDeque<Vec<Waker>>,
    /// A new step starts with room for this many sleepers: enough for those of the latest one.
    room: usize,
}

impl SharedTimer {
    /// The queue of the calls that share it.
    pub(super) fn turns(&self) -> &PageTurns {
        &self.0.turns
    }

    fn steps(&self, list: usize) -> MutexGuard<'_, Option<Steps>> {
        (self.0.lists[list].0.lock()).unwrap_or_else(PoisonError::into_inner)
    }

    /// How many calls share it, give or take a few. Each holds a clone.
    fn calls(&self) -> usize {
        Arc::strong_count(&self.0)
    }

    /// The first moment from `time` on that ends a whole number of such periods.
    fn round_up(&self, time: Instant, period: Duration) -> Instant {
        let began = *self.0.began.get_or_init(|| time);
        let passed = time.saturating_duration_since(began).as_nanos();
        began + Duration::from_nanos_u128(passed.next_multiple_of(period.as_nanos()))
    }

    /// Rounds `time` up to a step, which it returns, and has `waker` woken by the tick that ends it.
    fn join(&self, time: Instant, now: Instant, waker: Waker) -> Instant {
        let list = OWN_LIST.with(|&list| list);
        let mut steps = self.steps(list);
        let is_stopped = steps.is_none();
        let Steps {
            next,
            sleepers,
            room,
        } = steps.get_or_insert_with(|| Steps {
            next: self.round_up(now, STEP),
            sleepers: VecDeque::new(),
            room: 0,
        });
        let ahead = time.saturating_duration_since(*next).as_nanos() as u64;
        let index = ahead.div_ceil(STEP.as_nanos() as u64) as usize;
        if sleepers.len() <= index {
            sleepers.resize_with(index + 1, Vec::new);
        }
        if sleepers[index].is_empty() {
            sleepers[index].reserve_exact(*room);
        }
        sleepers[index].push(waker);
        let (first, own) = (*next, *next + STEP * index as u32);
        drop(steps);
        if is_stopped {
            tokio::spawn(self.clone().tick(list, first));
        }
        own
    }

    async fn tick(self, list: usize, first: Instant) {
        let mut next = Some(first);
        while let Some(step) = next {
            let steps = (STEPS_TIMES_CALLS / self.calls()).clamp(1, MOST_STEPS);
            sleep_until(self.round_up(step, STEP * steps as u32)).await;
            let due;
            (due, next) = self.take_due(list, Instant::now());
            // Waking a task writes to the runtime's record of it.
            let records = due.iter().flatten().map(|waker| waker.data().addr());
            records.for_each(footprint::prefetch);
            due.into_iter().flatten().for_each(Waker::wake);
        }
    }

    /// The sleepers of the steps up to `now`, and the time of the next if anyone is left.
    fn take_due(&self, list: usize, now: Instant) -> (Vec<Vec<Waker>>, Option<Instant>) {
        let (mut steps, mut due) = (self.steps(list), Vec::new());
        while let Some(Steps {
            next,
            sleepers,
            room,
        }) = steps.as_mut().filter(|it| it.next <= now)
        {
            *room = sleepers
                .front()
                .map_or(0, |ended| ended.len().next_power_of_two());
            due.extend(sleepers.pop_front());
            *next += STEP;
            steps.take_if(|steps| steps.sleepers.is_empty());
        }
        (due, steps.as_ref().map(|steps| steps.next))
    }
}

/// What wakes one call.
#[derive(Debug, Default)]
pub(super) struct Alarm {
    /// There is none while the call uses the shared timer.
    own: Option<Pin<Box<Sleep>>>,
    shared: Option<SharedTimer>,
    /// The step of the shared timer that was last asked for, and whom it wakes.
    joined: Option<(Instant, Waker)>,
}

impl Alarm {
    pub(super) fn share(&mut self, timer: SharedTimer) {
        self.shared = Some(timer);
    }

    /// The shared timer, if a crowd is using it.
    pub(super) fn crowd(&self) -> Option<&SharedTimer> {
        self.shared
            .as_ref()
            .filter(|shared| shared.calls() >= CROWD)
    }

    /// Ready if `time` has come. Otherwise the call is woken by then, or by the tick that follows if
    /// it shares a timer. It may also be woken too early, and then has to ask again.
    pub(super) fn poll(&mut self, cx: &mut Context<'_>, time: Instant, now: Instant) -> Poll<()> {
        if now < time && time < now + LONGEST {
            let will_do = |(step, waker): &(Instant, Waker)| {
                now < *step && *step < time + STEP && waker.will_wake(cx.waker())
            };
            if self.joined.as_ref().is_some_and(will_do) {
                return Poll::Pending;
            }
            if let Some(shared) = self.crowd() {
                let step = shared.join(time, now, cx.waker().clone());
                let kept = self.joined.take().map(|(_, waker)| waker);
                let kept = kept.filter(|waker| waker.will_wake(cx.waker()));
                self.joined = Some((step, kept.unwrap_or_else(|| cx.waker().clone())));
                self.own = None;
                return Poll::Pending;
            }
        }
        let own = self.own.get_or_insert_with(|| Box::pin(sleep_until(time)));
        if own.deadline() != time {
            own.as_mut().reset(time);
        }
        own.as_mut().poll(cx)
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
    const TICK: Duration = Duration::from_millis(8);

    fn alarm_on(timer: &SharedTimer) -> Alarm {
        let mut alarm = Alarm::default();
        alarm.share(timer.clone());
        alarm
    }

    async fn wait(alarm: &mut Alarm, time: Instant) {
        poll_fn(|cx| alarm.poll(cx, time, Instant::now())).await;
    }

    /// So many calls each wait five times, while `others` do nothing. Returns when each wait was to
    /// end, and when it did.
    async fn wakes(calls: usize, others: usize) -> Vec<(Instant, Instant)> {
        let timer = SharedTimer::default();
        let _staying = vec![timer.clone(); others];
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
        assert!(
            wakes(CROWD / 2, 0)
                .await
                .iter()
                .all(|(due, woke)| woke == due)
        );
    }

    #[tokio::test(start_paused = true)]
    async fn a_crowd_wakes_together_never_early_and_less_than_a_tick_late() {
        let (began, wakes) = (Instant::now(), wakes(2 * CROWD, CROWD).await);
        let is_in_time = |&(due, woke): &(Instant, Instant)| due <= woke && woke < due + TICK;
        assert!(wakes.iter().all(is_in_time));
        let moments = BTreeSet::from_iter(wakes.iter().map(|&(_, woke)| woke));
        assert!(TICK * moments.len() as u32 <= began.elapsed());
    }

    #[tokio::test(start_paused = true)]
    async fn a_larger_crowd_has_shorter_ticks() {
        for (others, latest) in [(1000, 7), (5000, 5), (7000, 3), (20_000, 1)] {
            let late = wakes(100, others)
                .await
                .into_iter()
                .map(|(due, woke)| woke - due);
            assert_eq!(late.max(), Some(MILLI * latest), "{others}");
        }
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
        let list = OWN_LIST.with(|&list| list);
        let places = |steps: &Steps| steps.sleepers.iter().flatten().count();
        assert_eq!(timer.steps(list).as_ref().map(places), Some(1));
        sleep(LONGEST).await;
        assert_eq!(timer.steps(list).as_ref().map(places), None);
    }

    async fn poll_once(mut ask: impl FnMut(&mut Context<'_>) -> Poll<()>) -> Poll<()> {
        poll_fn(|cx| Poll::Ready(ask(cx))).await
    }
}
