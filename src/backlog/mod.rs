//! Storing what doors commit, and keeping what must last while the database cannot take it.
//!
//! Such a change is noted before it is tried, so no way of stopping can overlook it. If it waits,
//! it is also put aside in a file, which this process or the next one takes in.

mod entry;
mod folder;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use kit::{Change, DoorInfo};
use tokio::task::spawn_blocking;

use crate::bulletins::Bulletins;
use crate::home::Home;
use crate::ids::{Player, PlayerId};
use crate::settings::CurrentSettings;
use crate::store::{Store, StoreError};
use entry::Entry;

const MOST_WAITING: usize = 50_000;
/// A first try that takes longer than this is held up by something.
const SLOW: Duration = Duration::from_secs(1);

struct Waiting {
    entry: Entry,
    door: Arc<DoorInfo>,
    since: Instant,
    /// Whether the first try is over. Until then, only the door's own commit may store it.
    has_failed: bool,
    is_put_aside: bool,
}

#[derive(Default)]
struct State {
    /// By the order of their coming.
    waiting: BTreeMap<u64, Waiting>,
    next_number: u64,
    /// The files that hold nothing but what is waiting here or has been stored.
    files: BTreeSet<PathBuf>,
}

impl State {
    /// Drops the values that `waiting` replaces, so that a long fault does not pile them up.
    fn add(&mut self, waiting: Waiting) -> u64 {
        let new = &waiting.entry;
        let is_replaced = |key: &String| new.values.iter().any(|(own, _)| own == key);
        if !new.values.is_empty() {
            self.waiting.retain(|_, Waiting { entry: old, .. }| {
                if old.is_of(new.player.id, &new.door) && old.made <= new.made {
                    old.values.retain(|(key, _)| !is_replaced(key));
                }
                old.score.is_some() || !old.values.is_empty()
            });
        }
        self.next_number += 1;
        self.waiting.insert(self.next_number, waiting);
        self.next_number
    }

    fn failed(&self) -> impl DoubleEndedIterator<Item = (&u64, &Waiting)> {
        self.waiting
            .iter()
            .filter(|(_, waiting)| waiting.has_failed)
    }
}

pub struct Backlog {
    home: Home,
    settings: CurrentSettings,
    store: Store,
    bulletins: Arc<Bulletins>,
    state: Mutex<State>,
    /// Held while entries are tried again, so that an old value never follows a newer one.
    catching_up: tokio::sync::Mutex<()>,
}

impl Backlog {
    pub fn new(
        home: Home,
        settings: CurrentSettings,
        store: Store,
        bulletins: Arc<Bulletins>,
    ) -> Arc<Self> {
        let (state, catching_up) = Default::default();
        Arc::new(Self {
            home,
            settings,
            store,
            bulletins,
            state,
            catching_up,
        })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Stores a change, after any of this player's in this door that are waiting.
    pub async fn commit(
        &self,
        player: &Player,
        door: &Arc<DoorInfo>,
        change: Change,
    ) -> Result<(), StoreError> {
        let (must_last, entry) = (change.must_last, Entry::new(player, &door.name, change));
        let (is_behind, number) = {
            let mut state = self.state();
            let is_behind = state
                .failed()
                .any(|(_, old)| old.entry.is_of(player.id, &door.name));
            let has_room = state.waiting.len() < MOST_WAITING;
            let waiting = (must_last && has_room).then(|| Waiting {
                entry: entry.clone(),
                door: door.clone(),
                since: Instant::now(),
                has_failed: false,
                is_put_aside: false,
            });
            (is_behind, waiting.map(|waiting| state.add(waiting)))
        };
        let entry = Arc::new(entry);
        let storing = async {
            if is_behind {
                self.catch_up().await?;
            }
            let (entry, info) = (entry.clone(), door.clone());
            let has_player = self
                .store
                .write(move |db| entry.store(db, &info, false))
                .await?;
            has_player.then_some(()).ok_or(StoreError::Conflict)
        };
        let outcome = storing.await;
        if outcome.is_ok() && entry.score.is_some() {
            self.bulletins.mark(&door.name);
        }
        let waiting = &mut self.state().waiting;
        match (number, &outcome) {
            (Some(number), Ok(())) => drop(waiting.remove(&number)),
            (Some(number), Err(_)) => drop(
                waiting
                    .entry(number)
                    .and_modify(|own| own.has_failed = true),
            ),
            (None, Err(_)) if must_last => entry.log_as_lost(),
            (None, _) => {}
        }
        outcome
    }

    /// The player's values that are newer than the database's, and when each was made.
    /// `None` is a value that has been deleted.
    pub fn values(&self, player: PlayerId, door: &str) -> BTreeMap<String, Option<(Vec<u8>, i64)>> {
        let state = self.state();
        let own = state
            .failed()
            .map(|(_, waiting)| &waiting.entry)
            .filter(|entry| entry.is_of(player, door));
        let values = own.flat_map(|entry| {
            let dated =
                |(key, value): (_, Option<_>)| (key, value.map(|value| (value, entry.made)));
            entry.values.iter().cloned().map(dated)
        });
        values.collect()
    }

    /// Tries all that has failed again, in one transaction.
    pub async fn catch_up(&self) -> Result<(), StoreError> {
        let _turn = self.catching_up.lock().await;
        let copy = |(&number, waiting): (_, &Waiting)| {
            (number, waiting.entry.clone(), waiting.door.clone())
        };
        let failed: Vec<(u64, _, _)> = self.state().failed().map(copy).collect();
        if !failed.is_empty() {
            let storing = self.store.write(move |db| {
                let store = |(number, entry, door): (_, Entry, _)| {
                    Ok((number, entry.store(db, &door, true)?))
                };
                failed.into_iter().map(store).collect::<Result<Vec<_>, _>>()
            });
            for (number, has_player) in storing.await? {
                match self.state().waiting.remove(&number) {
                    Some(stored) if has_player => self.bulletins.mark(&stored.door.name),
                    Some(orphan) => orphan.entry.log_as_lost(),
                    None => {}
                }
            }
        }
        let mut state = self.state();
        if !state.waiting.values().any(|waiting| waiting.is_put_aside) {
            for path in std::mem::take(&mut state.files) {
                std::fs::remove_file(path).ok();
            }
        }
        Ok(())
    }

    /// Takes in the files that other processes have put aside, earlier ones included.
    pub async fn take_in(self: &Arc<Self>) {
        let this = self.clone();
        let taking = spawn_blocking(move || {
            for path in folder::list(&this.home) {
                let is_known = this.state().files.contains(&path);
                if !is_known && let Some(entries) = folder::read(&path) {
                    this.adopt(path, entries);
                }
            }
        });
        taking.await.ok();
    }

    fn adopt(&self, path: PathBuf, entries: Vec<Entry>) {
        let (settings, mut state) = (self.settings.get(), self.state());
        if !state.files.insert(path.clone()) {
            return;
        }
        tracing::info!("taking in {}", path.display());
        for entry in entries {
            let Ok(door) = settings.catalog.all.find(&entry.door) else {
                entry.log_as_lost();
                continue;
            };
            if state
                .waiting
                .values()
                .all(|known| known.entry.token != entry.token)
            {
                let (door, since) = (door.info.clone(), Instant::now());
                state.add(Waiting {
                    entry,
                    door,
                    since,
                    has_failed: true,
                    is_put_aside: true,
                });
            }
        }
    }

    /// Writes what has waited for a while to a file, in case the process is killed.
    pub async fn put_aside_slow(self: &Arc<Self>) {
        let is_slow = |waiting: &Waiting| waiting.has_failed || waiting.since.elapsed() > SLOW;
        if self
            .state()
            .waiting
            .values()
            .any(|waiting| is_slow(waiting) && !waiting.is_put_aside)
        {
            let this = self.clone();
            spawn_blocking(move || this.put_aside(is_slow)).await.ok();
        }
    }

    /// Keeps room on the disk for [`Backlog::close`]. This blocks.
    pub fn reserve_room(&self) {
        folder::reserve_room(&self.home).ok();
    }

    /// Puts aside all that is still waiting, as the process ends. Returns how many changes could
    /// not be, which are then only in the log. This blocks.
    pub fn close(&self) -> usize {
        if self.put_aside(|_| true) {
            return 0;
        }
        folder::give_up_reserve(&self.home);
        // Scores come first, since there may be no room for all the saved games.
        self.put_aside(|waiting| waiting.entry.score.is_some());
        self.put_aside(|_| true);
        let state = self.state();
        let lost = state
            .waiting
            .values()
            .filter(|waiting| !waiting.is_put_aside);
        lost.inspect(|waiting| waiting.entry.log_as_lost()).count()
    }

    /// Says whether all that is `wanted` is now in a file.
    fn put_aside(&self, wanted: impl Fn(&Waiting) -> bool) -> bool {
        let (numbers, entries): (Vec<u64>, Vec<Entry>) = (self.state().waiting.iter())
            .filter(|(_, waiting)| !waiting.is_put_aside && wanted(waiting))
            .map(|(&number, waiting)| (number, waiting.entry.clone()))
            .unzip();
        if entries.is_empty() {
            return true;
        }
        let Ok(path) = folder::write(&self.home, &entries) else {
            return false;
        };
        tracing::warn!(
            "what cannot be stored yet is put aside in {}",
            path.display()
        );
        let mut state = self.state();
        state.files.insert(path);
        for number in numbers {
            state
                .waiting
                .entry(number)
                .and_modify(|waiting| waiting.is_put_aside = true);
        }
        true
    }
}
