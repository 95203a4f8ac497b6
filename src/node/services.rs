//! The host's services to a door: [`kit::Host`] over the database.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU16, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use kit::{
    Board, Change, DoorInfo, Host, HostError, Lock, Moment, PlayerKind, Query, Score, Signal,
    Standing, Standings, Stored, Week, async_trait,
};
use tokio::sync::{Semaphore, mpsc};

use super::Who;
use crate::doors::LoadedDoor;
use crate::server::{Server, Settings};
use crate::store::players::{Origin, Player};
use crate::store::shelves::Shelf;
use crate::store::{StoreError, calls, cards, scores, standings};

/// What the doors may keep for one guest.
const GUEST_BYTES: usize = 1 << 20;
const RETRY: Duration = Duration::from_secs(2);
/// Bounds the scores that wait for the database to come back.
static UNSAVED: Semaphore = Semaphore::const_new(50_000);

type GuestValues = BTreeMap<(&'static str, String), Vec<u8>>;

/// A caller, and what the doors leave with the call.
#[derive(Debug)]
pub struct Visitor {
    pub who: Who,
    signals: Option<mpsc::Sender<Signal>>,
    minutes_won: AtomicU16,
    guest_values: Mutex<GuestValues>,
}

impl Visitor {
    /// `signals` reach the caller's terminal, if its time is limited.
    pub fn new(who: Who, signals: Option<mpsc::Sender<Signal>>) -> Self {
        Self {
            who,
            signals,
            minutes_won: AtomicU16::new(0),
            guest_values: Mutex::default(),
        }
    }

    pub fn minutes_won(&self) -> u16 {
        self.minutes_won.load(Ordering::Relaxed)
    }

    fn win(&self, minutes: u16) {
        if let Some(signals) = self.signals.as_ref().filter(|_| minutes > 0) {
            self.minutes_won.store(
                self.minutes_won().saturating_add(minutes),
                Ordering::Relaxed,
            );
            signals
                .try_send(Signal::AddTime(Duration::from_secs(
                    60 * u64::from(minutes),
                )))
                .ok();
        }
    }

    fn guest_values(&self) -> MutexGuard<'_, GuestValues> {
        self.guest_values
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

/// For one door and one visitor.
pub struct Services<'a> {
    server: &'a Arc<Server>,
    settings: Arc<Settings>,
    visitor: &'a Visitor,
    door: &'a LoadedDoor,
    player: kit::Player,
}

impl<'a> Services<'a> {
    pub fn new(server: &'a Arc<Server>, visitor: &'a Visitor, door: &'a LoadedDoor) -> Self {
        let kind = match visitor.who.player() {
            Some(player) if player.origin == Origin::Play => PlayerKind::Local,
            Some(_) => PlayerKind::Caller,
            None => PlayerKind::Guest,
        };
        Self {
            server,
            settings: server.settings(),
            visitor,
            door,
            player: kit::Player {
                name: visitor.who.name().to_owned(),
                kind,
            },
        }
    }

    /// `None` for a guest.
    fn shelf(&self) -> Option<Shelf> {
        Some(Shelf {
            player: self.visitor.who.player()?.id,
            door: self.door.info.name,
        })
    }

    fn keep_for_guest(&self, change: Change) -> Result<(), HostError> {
        let mut values = self.visitor.guest_values();
        let mut changed = values.clone();
        for (key, value) in change.values {
            let key = (self.door.info.name, key);
            match value {
                Some(value) => changed.insert(key, value),
                None => changed.remove(&key),
            };
        }
        if changed.values().map(Vec::len).sum::<usize>() > GUEST_BYTES {
            return Err(HostError(
                "a guest has no room for more; sign up to keep things".into(),
            ));
        }
        *values = changed;
        Ok(())
    }
}

#[async_trait]
impl Host for Services<'_> {
    fn board(&self) -> &Board {
        &self.settings.config.board
    }

    fn player(&self) -> &kit::Player {
        &self.player
    }

    fn now(&self) -> Moment {
        self.settings.config.calendar.now()
    }

    fn seed(&self) -> u64 {
        #[cfg(feature = "test-hooks")]
        match std::env::var("DOORSRV_TEST_SEED").as_deref() {
            Ok("panic") => panic!("a test asked for this"),
            Ok(seed) => return seed.parse().unwrap_or(0),
            Err(_) => {}
        }
        rand::random()
    }

    fn top_scores(&self) -> usize {
        self.door.top_scores
    }

    async fn load(&self, key: &str) -> Result<Option<Vec<u8>>, HostError> {
        let key = key.to_owned();
        match self.shelf() {
            Some(shelf) => Ok(self
                .server
                .store
                .read(move |db| shelf.get(db, &key))
                .await?),
            None => Ok(self
                .visitor
                .guest_values()
                .get(&(self.door.info.name, key))
                .cloned()),
        }
    }

    async fn list(&self, prefix: &str) -> Result<Vec<Stored>, HostError> {
        let prefix = prefix.to_owned();
        let listed = if let Some(shelf) = self.shelf() {
            self.server
                .store
                .read(move |db| shelf.list(db, &prefix))
                .await?
        } else {
            let (values, now) = (self.visitor.guest_values(), self.now().timestamp());
            let own = values.iter().filter(|((door, key), _)| {
                *door == self.door.info.name && key.starts_with(&prefix)
            });
            own.map(|((_, key), value)| (key.clone(), value.len() as u32, now))
                .collect()
        };
        let stored = listed.into_iter().map(|(key, bytes, saved)| Stored {
            key,
            bytes: bytes as usize,
            saved: self.settings.config.calendar.at_second(saved),
        });
        Ok(stored.collect())
    }

    async fn commit(&self, change: Change) -> Result<(), HostError> {
        let (Some(shelf), Some(player)) = (self.shelf(), self.visitor.who.player()) else {
            return self.keep_for_guest(change);
        };
        let (door, today) = (self.door.info, self.now().date_naive());
        let (score, minutes, only_score) = (
            change.score.clone(),
            change.minutes,
            change.values.is_empty(),
        );
        let writing = self.server.store.write(move |db| {
            for (key, value) in &change.values {
                shelf.set(db, key, value.as_deref())?;
            }
            if minutes > 0 {
                calls::charge(db, shelf.player, today, -60 * i64::from(minutes))?;
            }
            change
                .score
                .map_or(Ok(()), |score| scores::add(db, door, shelf.player, &score))
        });
        let written = writing.await;
        match (&written, score) {
            (Ok(()), Some(_)) => self.server.bulletins.mark(door.name),
            (Err(_), Some(score)) if only_score => {
                self.server.tasks.spawn(keep_trying(
                    self.server.clone(),
                    door,
                    player.clone(),
                    score,
                ));
            }
            _ => {}
        }
        Ok(written.map(|()| self.visitor.win(minutes))?)
    }

    async fn lock(&self, name: &str) -> Result<Option<Lock>, HostError> {
        let Some(shelf) = self.shelf() else {
            return Ok(Some(Box::new(())));
        };
        let lock = self
            .server
            .locks
            .try_lock(&format!("player/{}/{}/{name}", shelf.player.0, shelf.door));
        let lock = lock.map_err(|error| HostError(format!("a lock failed ({error})")))?;
        Ok(lock.map(|lock| Box::new(lock) as Lock))
    }

    async fn card(&self, week: Week, slot: usize) -> Result<String, HostError> {
        let none = || HostError("this door has no puzzles".into());
        let (door, deck) = (self.door.info.name, self.door.door.deck().ok_or_else(none)?);
        self.server
            .store
            .write(move |db| cards::play(db, door, week, slot, &deck))
            .await?
            .ok_or_else(none)
    }

    async fn cards(&self, week: Week) -> Result<Vec<String>, HostError> {
        let door = self.door.info.name;
        Ok(self
            .server
            .store
            .read(move |db| cards::all(db, door, week))
            .await?)
    }

    async fn standings(&self, query: Query) -> Result<Standings, HostError> {
        let (door, asker) = (self.door.info, self.shelf().map(|shelf| shelf.player));
        Ok(self
            .server
            .store
            .read(move |db| standings::standings(db, door, &query, asker))
            .await?)
    }

    async fn winners(&self, week: Week) -> Result<Vec<Standing>, HostError> {
        let door = self.door.info;
        Ok(self
            .server
            .store
            .read(move |db| standings::winners(db, door, week))
            .await?)
    }
}

/// Saves a finished game's score once the database is back. If that never happens, the log has it.
async fn keep_trying(server: Arc<Server>, door: &'static DoorInfo, player: Player, score: Score) {
    if let Ok(_place) = UNSAVED.try_acquire() {
        loop {
            let stopping = server
                .stopping
                .run_until_cancelled(tokio::time::sleep(RETRY))
                .await
                .is_none();
            let score = score.clone();
            match server
                .store
                .write(move |db| scores::add(db, door, player.id, &score))
                .await
            {
                Ok(()) => return server.bulletins.mark(door.name),
                Err(error) if stopping || error == StoreError::Conflict => break,
                Err(_) => {}
            }
        }
    }
    let (name, origin) = (player.name, player.origin);
    tracing::error!(
        "a {} score was never saved: {name} ({origin}), {score:?}",
        door.name
    );
}
