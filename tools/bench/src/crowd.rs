//! Many players at once, and what they see.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};

use crate::caller::player::{Player, ServerKind};
use crate::figures::Timings;
use crate::process::Server;

/// How many callers may be on their way in. The server queues only so many passwords.
const AT_ONCE: usize = 50;
/// The least time between two players' arrivals, which spreads their timers.
const ARRIVALS: Duration = Duration::from_millis(1);
const SETTLE: Duration = Duration::from_secs(3);

/// Runs `call` for each number, a few at a time, and hands each outcome to `done`.
pub async fn for_each<T: Send + 'static, F: Future<Output = Result<T>> + Send + 'static>(
    mut numbers: Range<usize>,
    call: impl Fn(usize) -> F,
    mut done: impl FnMut(T),
) -> Result<()> {
    let mut calls: JoinSet<_> = numbers.by_ref().take(AT_ONCE).map(&call).collect();
    while let Some(outcome) = calls.join_next().await {
        done(outcome?.context("a call failed")?);
        calls.extend(numbers.next().map(&call));
    }
    Ok(())
}

/// What the players have seen since a measurement began.
#[derive(Default)]
pub struct Notes {
    pub keys: usize,
    pub frames: usize,
    pub key_to_screen: Vec<Duration>,
    pub quit_to_result: Vec<Duration>,
}

/// Games with any points, which are those that the server has to store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scores {
    pub games: i64,
    pub points: i64,
}

/// What passes between the players and whoever measures them.
#[derive(Default)]
pub struct Shared {
    notes: Mutex<Notes>,
    scores: Mutex<Scores>,
    /// When some players were told to quit their games, and how many.
    quitting: OnceLock<(Instant, usize)>,
    leaving: AtomicBool,
}

impl Shared {
    pub fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn scores(&self) -> MutexGuard<'_, Scores> {
        self.scores.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn scored(&self, points: i64) {
        let mut scores = self.scores();
        scores.games += i64::from(points > 0);
        scores.points += points;
    }

    /// Whether this player has been told to quit the game that `began` then.
    pub fn must_quit(&self, number: usize, began: Instant) -> bool {
        let applies = |&(told, count): &(Instant, usize)| number < count && began < told;
        self.quitting.get().is_some_and(applies)
    }

    pub fn is_leaving(&self) -> bool {
        self.leaving.load(Ordering::Relaxed)
    }
}

/// One measurement of a playing crowd.
pub struct Measured {
    /// The server's CPU time over the time that passed.
    pub cores: f64,
    /// For each player in each second.
    pub keys: f64,
    pub frames: f64,
    pub key_to_screen: Timings,
    pub quit_to_result: Timings,
}

pub struct Crowd<'a> {
    server: &'a Server,
    shared: Arc<Shared>,
    players: JoinSet<Result<()>>,
}

impl<'a> Crowd<'a> {
    /// Returns once `size` players have been playing for a moment.
    pub async fn gather(server: &'a Server, kind: ServerKind, size: usize) -> Result<Self> {
        let (shared, mut players) = (Arc::<Shared>::default(), JoinSet::new());
        let (address, began) = (server.address, Instant::now());
        let arrive = |number| async move {
            sleep_until(began + ARRIVALS * number as u32).await;
            Player::arrive(address, number, kind).await
        };
        let seat = |player: Player| {
            let shared = shared.clone();
            players.spawn(async move { player.play(&shared).await });
        };
        for_each(0..size, arrive, seat).await?;
        sleep(SETTLE).await;
        Ok(Self {
            server,
            shared,
            players,
        })
    }

    /// Measures for as long as `meanwhile` takes.
    pub async fn measure(&self, meanwhile: impl Future<Output = Result<()>>) -> Result<Measured> {
        *self.shared.notes() = Notes::default();
        let (began, cpu) = (Instant::now(), self.server.cpu()?);
        meanwhile.await?;
        let (lasted, cpu) = (began.elapsed(), self.server.cpu()? - cpu);
        let notes = std::mem::take(&mut *self.shared.notes());
        let player_seconds = self.players.len() as f64 * lasted.as_secs_f64();
        Ok(Measured {
            cores: cpu.div_duration_f64(lasted),
            keys: notes.keys as f64 / player_seconds,
            frames: notes.frames as f64 / player_seconds,
            key_to_screen: Timings::new(notes.key_to_screen),
            quit_to_result: Timings::new(notes.quit_to_result),
        })
    }

    pub async fn measure_for(&self, time: Duration) -> Result<Measured> {
        let waiting = async {
            sleep(time).await;
            Ok(())
        };
        self.measure(waiting).await
    }

    /// Has `count` players quit at their next key, and start again. It works once.
    pub fn end_games(&self, count: usize) {
        self.shared.quitting.set((Instant::now(), count)).ok();
    }

    /// Has everyone quit and hang up, and returns the scores that they were shown.
    /// It fails if anyone was dropped.
    pub async fn leave(self) -> Result<Scores> {
        self.shared.leaving.store(true, Ordering::Relaxed);
        let outcomes = self.players.join_all().await;
        let dropped = outcomes.iter().filter(|outcome| outcome.is_err()).count();
        let outcome: Result<()> = outcomes.into_iter().collect();
        outcome.with_context(|| format!("{dropped} callers were dropped"))?;
        Ok(*self.shared.scores())
    }
}
