//! Many players at once, and what they see.

use std::ops::{Add, Range};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use futures_util::TryFutureExt;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use crate::caller::player::{Player, ServerKind};
use crate::caller::{PATIENCE, Port};
use crate::figures::{Timings, worst_second};
use crate::process::{Server, own_cpu};
use crate::report::row;

/// How many callers may be on their way in. The server queues only so many passwords.
const AT_ONCE: usize = 50;
/// The least time between two players' arrivals, which spreads their timers.
const ARRIVALS: Duration = Duration::from_millis(1);
pub const SETTLE: Duration = Duration::from_secs(3);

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
struct Notes {
    /// Once it is not, only keys that were sent in time are still noted.
    is_open: bool,
    keys: usize,
    frames: usize,
    falls: usize,
    /// Timed keys that have yet to show.
    awaited: usize,
    /// When each key was sent, and how long it took to show.
    key_to_screen: Vec<(Instant, Duration)>,
}

/// What the players saw who were told to quit together.
#[derive(Default)]
struct Rush {
    quit_to_rank: Vec<Duration>,
    /// Games that had no points yet, and so got no rank.
    unranked: usize,
}

/// The games that the server has to store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scores {
    pub games: i64,
    pub points: i64,
}

impl Add for Scores {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            games: self.games + other.games,
            points: self.points + other.points,
        }
    }
}

/// What passes between the players and whoever measures them.
#[derive(Default)]
pub struct Shared {
    notes: Mutex<Notes>,
    scores: Mutex<Scores>,
    rush: Mutex<Rush>,
    /// How many players have been told to quit their games.
    quitting: OnceLock<usize>,
    leaving: AtomicBool,
    /// Why the first player was dropped.
    trouble: OnceLock<String>,
}

impl Shared {
    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn scores(&self) -> MutexGuard<'_, Scores> {
        self.scores.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn stored(&self, points: i64) {
        let mut scores = self.scores();
        scores.games += 1;
        scores.points += points;
    }

    fn rush(&self) -> MutexGuard<'_, Rush> {
        self.rush.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts a key. If its clock starts, [`Self::note_shown`] has to stop it.
    pub fn note_key(&self, can_be_timed: bool) -> Option<Instant> {
        let mut notes = self.notes();
        notes.keys += usize::from(notes.is_open);
        drop(notes);
        can_be_timed.then(|| self.start_clock())?
    }

    /// Starts a key's clock without counting the key, if a measurement is under way.
    pub fn start_clock(&self) -> Option<Instant> {
        let mut notes = self.notes();
        notes.awaited += usize::from(notes.is_open);
        notes.is_open.then(Instant::now)
    }

    pub fn note_shown(&self, sent: Instant) {
        let mut notes = self.notes();
        notes.awaited -= 1;
        notes.key_to_screen.push((sent, sent.elapsed()));
    }

    pub fn note_frame(&self, is_fall: bool) {
        let mut notes = self.notes();
        if notes.is_open {
            notes.frames += 1;
            notes.falls += usize::from(is_fall);
        }
    }

    pub fn note_result(&self, waited: Duration, is_ranked: bool) {
        let mut rush = self.rush();
        rush.quit_to_rank.push(waited);
        rush.unranked += usize::from(!is_ranked);
    }

    /// Whether this player is among those who have been told to quit a game.
    pub fn is_in_rush(&self, number: usize) -> bool {
        self.quitting.get().is_some_and(|&count| number < count)
    }

    /// Waits for what the players will do, unless one of them is dropped.
    async fn until(&self, is_done: impl Fn() -> bool) -> Result<()> {
        let waiting = async {
            while !is_done() {
                if let Some(trouble) = self.trouble.get() {
                    bail!("a caller was dropped: {trouble}");
                }
                sleep(Duration::from_millis(5)).await;
            }
            Ok(())
        };
        timeout(PATIENCE, waiting).await?
    }

    pub fn is_leaving(&self) -> bool {
        self.leaving.load(Ordering::Relaxed)
    }
}

/// One measurement of a playing crowd.
pub struct Measured {
    pub size: usize,
    /// The server's CPU time over the time that passed.
    pub cores: f64,
    /// The same for the callers, who compete with it.
    pub callers_cores: f64,
    /// For each player in each second.
    pub keys: f64,
    /// Likewise, the times that a player saw the piece somewhere new.
    pub frames: f64,
    /// Those of the frames in which it was on another row.
    pub falls: f64,
    pub key_to_screen: Timings,
    /// The same for the keys of the second in which the p99 was highest.
    pub worst_second: Timings,
}

impl Measured {
    /// The server's CPU time for each frame that a player saw, in seconds. A server gains nothing
    /// in this by sending fewer.
    pub fn cpu_per_frame(&self) -> f64 {
        self.cores / (self.frames * self.size as f64)
    }

    pub fn describe(&self, server: &str) {
        let (keys, frames, falls) = (self.keys, self.frames, self.falls);
        let cpu = self.cores * 1e6 / self.size as f64;
        row(
            &format!("{server}: each caller, each second"),
            format!("{cpu:.0} µs of CPU, {frames:.2} frames ({falls:.2} falls), {keys:.2} keys"),
        );
        row(
            &format!("{server}: cores in use"),
            format!(
                "{:.2}, and {:.2} by the callers",
                self.cores, self.callers_cores
            ),
        );
        row(
            &format!("{server}: key to screen"),
            self.key_to_screen.summary(),
        );
    }
}

pub struct Crowd<'a> {
    server: &'a Server,
    shared: Arc<Shared>,
    players: JoinSet<Result<()>>,
}

impl<'a> Crowd<'a> {
    /// Returns once `size` players have called by telnet, and been playing for a moment.
    pub async fn gather(server: &'a Server, kind: ServerKind, size: usize) -> Result<Self> {
        Self::gather_at(server, server.address.into(), kind, 0..size).await
    }

    /// The same at any port, for the players who have these numbers.
    pub async fn gather_at(
        server: &'a Server,
        port: Port,
        kind: ServerKind,
        numbers: Range<usize>,
    ) -> Result<Self> {
        let (mut crowd, began, first) = (Self::empty(server), Instant::now(), numbers.start);
        let arrive = |number| async move {
            sleep_until(began + ARRIVALS * (number - first) as u32).await;
            Player::arrive(port, number, kind).await
        };
        let seat = |player: Player| crowd.add(|shared| async move { player.play(&shared).await });
        for_each(numbers, arrive, seat).await?;
        sleep(SETTLE).await;
        Ok(crowd)
    }

    pub fn empty(server: &'a Server) -> Self {
        Self {
            server,
            shared: Arc::default(),
            players: JoinSet::new(),
        }
    }

    /// Adds a task that plays for one caller until the crowd leaves.
    pub fn add<F>(&mut self, play: impl FnOnce(Arc<Shared>) -> F)
    where
        F: Future<Output = Result<()>> + Send + 'static,
    {
        let (shared, playing) = (self.shared.clone(), play(self.shared.clone()));
        self.players.spawn(playing.inspect_err(move |error| {
            shared.trouble.get_or_init(|| format!("{error:#}"));
        }));
    }

    /// Measures for as long as `meanwhile` takes. Then it waits for the keys that are still on
    /// their way, since those are the slowest.
    pub async fn measure(&self, meanwhile: impl Future<Output = Result<()>>) -> Result<Measured> {
        self.shared.notes().is_open = true;
        let (began, cpu, own) = (Instant::now(), self.server.cpu()?, own_cpu()?);
        meanwhile.await?;
        let (lasted, cpu, own) = (began.elapsed(), self.server.cpu()? - cpu, own_cpu()? - own);
        self.shared.notes().is_open = false;
        let all_shown = self.shared.until(|| self.shared.notes().awaited == 0).await;
        all_shown.context("some keys never showed")?;
        let notes = std::mem::take(&mut *self.shared.notes());
        let player_seconds = self.players.len() as f64 * lasted.as_secs_f64();
        let keys = notes.key_to_screen.iter();
        Ok(Measured {
            size: self.players.len(),
            cores: cpu.div_duration_f64(lasted),
            callers_cores: own.div_duration_f64(lasted),
            keys: notes.keys as f64 / player_seconds,
            frames: notes.frames as f64 / player_seconds,
            falls: notes.falls as f64 / player_seconds,
            worst_second: worst_second(keys.clone().map(|&(sent, took)| (sent - began, took))),
            key_to_screen: Timings::new(keys.map(|&(_, took)| took).collect()),
        })
    }

    pub async fn measure_for(&self, time: Duration) -> Result<Measured> {
        let waiting = async {
            sleep(time).await;
            Ok(())
        };
        self.measure(waiting).await
    }

    /// Has `count` players quit at their next key and start again, and waits until every one of
    /// them has seen the result. It works once.
    pub async fn end_games(&self, count: usize) -> Result<()> {
        self.shared.quitting.set(count).ok();
        let all_told = self.shared.until(|| {
            let rush = self.shared.rush();
            rush.quit_to_rank.len() == count
        });
        all_told.await.context("some players never saw their rank")
    }

    /// How long each of those waited for a rank, and how many had no points to rank.
    pub fn quit_to_rank(&self) -> (Timings, usize) {
        let rush = self.shared.rush();
        (Timings::new(rush.quit_to_rank.clone()), rush.unranked)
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
