//! The time that a caller has, the minutes that doors add to it, and charging it as it passes.
//!
//! All of one player's calls share a meter, which runs while any of them is on. If the player is
//! on in several processes, only the one that has the player's lock stores the time that passes.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU16, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use chrono::NaiveDate;
use term::TimeLimit;
use tokio::time::Instant;

use crate::ids::PlayerId;
use crate::locks::{NamedLock, TimeLocks};
use crate::store::{Store, StoreError, calls};

/// One call's time. Won minutes come here and nowhere else.
pub struct Allowance {
    pub limit: TimeLimit,
    won: AtomicU16,
    /// Present if the time is the player's daily time.
    meter: Option<(DailyTime, PlayerId)>,
}

impl Allowance {
    /// Time that is nobody's daily time: a guest's, or what the BBS gave.
    pub fn new(time: Duration) -> Self {
        Self {
            limit: TimeLimit::after(time),
            won: AtomicU16::new(0),
            meter: None,
        }
    }

    /// Lengthens the call, and the player's day.
    pub async fn win(&self, minutes: u16) {
        self.won.store(
            self.minutes_won().saturating_add(minutes),
            Ordering::Relaxed,
        );
        self.limit.extend(Duration::from_mins(minutes.into()));
        if let Some((daily, player)) = &self.meter {
            let credit = |meter: &mut Meter| meter.used -= 60.0 * f64::from(minutes);
            daily.meters().entry(*player).and_modify(credit);
            daily.charge(vec![*player]).await;
        }
    }

    /// What the BBS should be told of.
    pub fn minutes_won(&self) -> u16 {
        self.won.load(Ordering::Relaxed)
    }

    /// Stops the clock for this call, and charges what it has not yet been charged.
    pub async fn close(self) {
        let meter = self.meter.clone();
        drop(self);
        if let Some((daily, player)) = meter {
            daily.charge(vec![player]).await;
        }
    }
}

impl Drop for Allowance {
    fn drop(&mut self) {
        if let Some((daily, player)) = &self.meter {
            daily.meters().entry(*player).and_modify(|meter| {
                meter.advance();
                meter.calls -= 1;
                if meter.calls == 0 {
                    meter.duty = Duty::Elsewhere;
                }
            });
        }
    }
}

/// Which process stores the time that a player spends.
enum Duty {
    /// This one. It has no lock if locks do not work.
    Here {
        _lock: Option<NamedLock>,
    },
    Elsewhere,
}

struct Meter {
    calls: usize,
    duty: Duty,
    limit: TimeLimit,
    day: NaiveDate,
    advanced: Instant,
    /// The seconds used on that day, less those won.
    used: f64,
    /// How many of them have been sent to the database, by any process.
    charged: i64,
    /// The charges that are on their way there. The meter stays until they have arrived.
    in_flight: usize,
}

impl Meter {
    fn advance(&mut self) {
        let passed = std::mem::replace(&mut self.advanced, Instant::now()).elapsed();
        if self.calls > 0 {
            let owed = self.owed();
            self.used += passed.as_secs_f64();
            if let Duty::Elsewhere = self.duty {
                self.charged += self.owed() - owed;
            }
        }
    }

    /// Takes on the storing of the player's time, unless another process has it.
    fn seek_duty(&mut self, locks: &TimeLocks, player: PlayerId) {
        if self.calls > 0 && matches!(self.duty, Duty::Elsewhere) {
            self.advance();
            self.duty = match locks.try_lock(player) {
                Ok(None) => Duty::Elsewhere,
                lock => Duty::Here {
                    _lock: lock.ok().flatten(),
                },
            };
        }
    }

    fn begin_day(&mut self, day: NaiveDate, used: i64) {
        (self.day, self.used, self.charged) = (day, used as f64, used);
    }

    fn owed(&self) -> i64 {
        self.used.round() as i64 - self.charged
    }
}

/// The meters of the players who are on in this process, or whose time is not yet stored.
#[derive(Clone)]
pub struct DailyTime {
    store: Store,
    locks: TimeLocks,
    meters: Arc<Mutex<HashMap<PlayerId, Meter>>>,
}

impl DailyTime {
    pub fn new(store: Store, locks: TimeLocks) -> Self {
        Self {
            store,
            locks,
            meters: Arc::default(),
        }
    }

    fn meters(&self) -> MutexGuard<'_, HashMap<PlayerId, Meter>> {
        self.meters.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts the clock for a call, with what is left of the player's `daily` time on `day`.
    pub async fn open(
        &self,
        player: PlayerId,
        day: NaiveDate,
        daily: Duration,
    ) -> Result<Allowance, StoreError> {
        let stored = self
            .store
            .read(move |db| calls::seconds_used(db, player, day))
            .await?;
        let mut meters = self.meters();
        let meter = meters.entry(player).or_insert_with(|| Meter {
            calls: 0,
            duty: Duty::Elsewhere,
            limit: TimeLimit::after(daily),
            day,
            advanced: Instant::now(),
            used: stored as f64,
            charged: stored,
            in_flight: 0,
        });
        meter.advance();
        if meter.day != day {
            meter.begin_day(day, stored);
        }
        let left = (daily.as_secs_f64() - meter.used).max(0.0);
        meter.limit.set_left(Duration::from_secs_f64(left));
        meter.calls += 1;
        meter.seek_duty(&self.locks, player);
        Ok(Allowance {
            limit: meter.limit.clone(),
            won: AtomicU16::new(0),
            meter: Some((self.clone(), player)),
        })
    }

    /// Takes over from other processes that their players have left. Until then, nobody charges.
    pub fn seek_duties(&self) {
        for (&player, meter) in self.meters().iter_mut() {
            meter.seek_duty(&self.locks, player);
        }
    }

    /// Stores the time that everyone has used. From now on, time counts towards `today`.
    pub async fn charge_all(&self, today: NaiveDate) {
        let mut players = Vec::new();
        for (&player, meter) in self.meters().iter_mut() {
            meter.advance();
            if meter.day != today {
                meter.begin_day(today, 0);
            }
            players.push(player);
        }
        self.charge(players).await;
    }

    /// What fails to be stored stays owed. This goes on even if nobody waits for it.
    async fn charge(&self, players: Vec<PlayerId>) {
        let mut charges = Vec::new();
        for player in players {
            if let Some(meter) = self.meters().get_mut(&player) {
                meter.advance();
                charges.push((player, meter.day, meter.owed()));
                (meter.charged, meter.in_flight) =
                    (meter.charged + meter.owed(), meter.in_flight + 1);
            }
        }
        if !charges.is_empty() {
            tokio::spawn(self.clone().store_charges(charges)).await.ok();
        }
    }

    async fn store_charges(self, charges: Vec<(PlayerId, NaiveDate, i64)>) {
        let sent = charges.clone();
        let writing = self.store.write(move |db| calls::charge(db, &sent));
        let failed = writing.await.is_err();
        let mut meters = self.meters();
        for (player, day, seconds) in charges {
            let Some(meter) = meters.get_mut(&player) else {
                continue;
            };
            meter.in_flight -= 1;
            if failed && meter.day == day {
                meter.charged -= seconds;
            }
            if (meter.calls, meter.in_flight, meter.owed()) == (0, 0, 0) {
                meters.remove(&player);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::advance;

    use super::*;
    use crate::home::Home;
    use crate::ids::Origin;
    use crate::store::players;

    const MINUTE: Duration = Duration::from_secs(60);

    /// A database with one player.
    async fn open(folder: &tempfile::TempDir) -> (Store, TimeLocks, PlayerId) {
        let home = Home::find(Some(folder.path())).unwrap();
        let store = Store::open(&home).unwrap();
        let adding = store.write(|db| players::find_or_add(db, &Origin::Bbs, "Owl"));
        let player = adding.await.unwrap().id;
        (store, TimeLocks::open(&home).unwrap(), player)
    }

    #[tokio::test(start_paused = true)]
    async fn calls_in_two_processes_spend_time_once_whichever_ends_first() {
        for first_to_end in [0, 1] {
            let folder = tempfile::tempdir().unwrap();
            let ((store, locks, player), day) = (open(&folder).await, NaiveDate::default());
            let processes = [(); 2].map(|()| DailyTime::new(store.clone(), locks.clone()));
            let mut calls = Vec::new();
            for process in &processes {
                calls.push(process.open(player, day, MINUTE).await.unwrap());
                advance(MINUTE / 4).await;
            }
            calls.remove(first_to_end).close().await;
            processes.iter().for_each(DailyTime::seek_duties);
            advance(MINUTE / 4).await;
            calls.remove(0).close().await;
            let stored = store.read(move |db| calls::seconds_used(db, player, day));
            assert_eq!(stored.await, Ok(45));
            assert!(processes.iter().all(|process| process.meters().is_empty()));
        }
    }

    #[tokio::test(start_paused = true)]
    async fn overlapping_calls_spend_time_once_and_it_is_stored_as_it_passes() {
        let folder = tempfile::tempdir().unwrap();
        let ((store, locks, player), day) = (open(&folder).await, NaiveDate::default());
        let stored = async |day| {
            store
                .read(move |db| calls::seconds_used(db, player, day))
                .await
        };
        let daily = DailyTime::new(store.clone(), locks);

        let first = daily.open(player, day, MINUTE).await.unwrap();
        advance(MINUTE / 4).await;
        let second = daily.open(player, day, MINUTE).await.unwrap();
        assert_eq!(second.limit.left(), 3 * MINUTE / 4);
        advance(MINUTE / 4).await;
        daily.charge_all(day).await;
        assert_eq!(stored(day).await, Ok(30));

        second.win(2).await;
        assert_eq!(
            (first.limit.left(), stored(day).await),
            (5 * MINUTE / 2, Ok(-90))
        );
        second.close().await;
        let tomorrow = day.succ_opt().unwrap();
        daily.charge_all(tomorrow).await;
        advance(MINUTE / 4).await;
        first.close().await;
        assert_eq!(stored(tomorrow).await, Ok(15));
        assert!(daily.meters().is_empty());
    }
}
