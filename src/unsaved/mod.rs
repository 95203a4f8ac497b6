//! Storing what doors commit, and keeping what must last while the database cannot take it.
//!
//! Such a change is noted before it is tried, so no way of stopping can overlook it. If it waits,
//! it is also put aside in a file, which this process or the next one takes in.

mod claim;
mod entry;
mod folder;
mod queue;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use kit::matches::Share;
use kit::{Change, DoorInfo};
use tokio::task::spawn_blocking;

use crate::bulletins::Bulletins;
use crate::home::Home;
use crate::ids::{Player, PlayerId};
use crate::settings::CurrentSettings;
use crate::store::{Store, StoreError};
pub use claim::Claim;
use entry::Entry;
use queue::{Queue, Waiting};

const MOST_WAITING: usize = 50_000;
/// A first try that takes longer than this is held up by something.
const SLOW: Duration = Duration::from_secs(1);

/// Whether any process has put changes aside that are not yet stored.
pub fn any_in(home: &Home) -> bool {
    !folder::list(home).is_empty()
}

pub struct Unsaved {
    home: Home,
    settings: CurrentSettings,
    store: Store,
    bulletins: Arc<Bulletins>,
    queue: Mutex<Queue>,
    /// Held while files are read or written, so that none of our own is taken in.
    using_files: Mutex<()>,
    /// Held while entries are tried again, so that an old value never follows a newer one.
    catching_up: tokio::sync::Mutex<()>,
}

impl Unsaved {
    pub fn new(
        home: Home,
        settings: CurrentSettings,
        store: Store,
        bulletins: Arc<Bulletins>,
    ) -> Arc<Self> {
        let (queue, using_files, catching_up) = Default::default();
        Arc::new(Self {
            home,
            settings,
            store,
            bulletins,
            queue,
            using_files,
            catching_up,
        })
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn files_turn(&self) -> MutexGuard<'_, ()> {
        self.using_files
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// Stores a change, after any of this player's in this door that are waiting. If it must last
    /// and fails, it is in a file by the time that this returns, for whichever process comes next.
    pub async fn commit(
        self: &Arc<Self>,
        player: &Player,
        door: &Arc<DoorInfo>,
        change: Change,
    ) -> Result<(), StoreError> {
        let (must_last, entry) = (change.must_last, Entry::new(player, &door.name, change));
        self.commit_entry(entry, door, must_last).await
    }

    /// The same for the result of a match, which must last, for all its players at once.
    pub async fn commit_match(
        self: &Arc<Self>,
        door: &Arc<DoorInfo>,
        shares: Vec<Share>,
    ) -> Result<(), StoreError> {
        match Entry::of_match(&door.name, shares) {
            Some(entry) => self.commit_entry(entry, door, true).await,
            None => Ok(()),
        }
    }

    async fn commit_entry(
        self: &Arc<Self>,
        entry: Entry,
        door: &Arc<DoorInfo>,
        must_last: bool,
    ) -> Result<(), StoreError> {
        let (is_behind, number) = {
            let (mut queue, player) = (self.queue(), entry.player.id);
            let is_behind = queue.of(player, &door.name).any(|(_, old)| old.has_failed);
            let is_kept = must_last && queue.all().len() < MOST_WAITING;
            let number = is_kept.then(|| queue.add(Waiting::new(entry.clone(), door.clone())));
            (is_behind, number)
        };
        let entry = Arc::new(entry);
        let storing = async {
            if is_behind {
                self.catch_up().await?;
            }
            let (own, info) = (entry.clone(), door.clone());
            let work = move |db: &_| own.store(db, &info, false);
            // Only a game that has ended has a replay. Other scores may come with every move.
            let is_stored = match entry.has_replay() {
                true => self.store.write_gathered(work).await?,
                false => self.store.write(work).await?,
            };
            is_stored.then_some(()).ok_or(StoreError::Conflict)
        };
        let outcome = storing.await;
        if outcome.is_ok() && entry.score.is_some() {
            self.bulletins.mark(&door.name);
        }
        match (number, &outcome) {
            (Some(number), Ok(())) => drop(self.queue().remove(number)),
            (Some(number), Err(_)) => {
                if let Some(own) = self.queue().get_mut(number) {
                    own.has_failed = true;
                }
                self.put_aside_slow().await;
            }
            (None, Err(_)) if must_last => entry.log_as_lost(),
            (None, _) => {}
        }
        outcome
    }

    /// The player's values that are newer than the database's, and when each was made.
    /// `None` is a value that has been deleted.
    pub fn values(&self, player: PlayerId, door: &str) -> BTreeMap<String, Option<(Vec<u8>, i64)>> {
        let queue = self.queue();
        let own = (queue.of(player, door))
            .filter(|(_, waiting)| waiting.has_failed)
            .map(|(_, waiting)| &waiting.entry);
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
        let copy = |(number, waiting): (_, &Waiting)| {
            (number, waiting.entry.clone(), waiting.door.clone())
        };
        let failed: Vec<(u64, _, _)> = self.queue().failed().map(copy).collect();
        if !failed.is_empty() {
            let storing = self.store.write(move |db| {
                let store = |(number, entry, door): (_, Entry, _)| {
                    Ok((number, entry.store_late(db, &door)?))
                };
                failed.into_iter().map(store).collect::<Result<Vec<_>, _>>()
            });
            for (number, is_stored) in storing.await? {
                match self.queue().remove(number) {
                    Some(stored) if is_stored => self.bulletins.mark(&stored.door.name),
                    Some(hopeless) => hopeless.entry.log_as_lost(),
                    None => {}
                }
            }
        }
        self.remove_spent_files();
        Ok(())
    }

    fn remove_spent_files(&self) {
        // The queue stays locked, or `take_in` could find such a file and take it for a new one.
        let mut queue = self.queue();
        for path in queue.take_spent_files() {
            std::fs::remove_file(path).ok();
        }
    }

    /// Takes in the files that other processes have put aside, earlier ones included, and the
    /// scores of the doors that they were hosting when they died.
    pub async fn take_in(self: &Arc<Self>) {
        let this = self.clone();
        let taking = spawn_blocking(move || {
            claim::rescue_all(&this.home, &this.settings.get().catalog.all);
            let _turn = this.files_turn();
            for path in folder::list(&this.home) {
                let is_known = this.queue().files.contains(&path);
                if !is_known && let Some(entries) = folder::read(&path) {
                    this.adopt(path, entries);
                }
            }
        });
        taking.await.ok();
    }

    fn adopt(&self, path: PathBuf, entries: Vec<Entry>) {
        let (settings, mut queue) = (self.settings.get(), self.queue());
        tracing::info!("taking in {}", path.display());
        for entry in entries {
            let Ok(door) = settings.catalog.all.find(&entry.door) else {
                entry.log_as_lost();
                continue;
            };
            let same = (queue.of(entry.player.id, &entry.door))
                .find_map(|(number, known)| (known.entry.token == entry.token).then_some(number));
            if let Some(known) = same.and_then(|number| queue.get_mut(number)) {
                known.files.push(path.clone());
                continue;
            }
            let mut waiting = Waiting::new(entry, door.info.clone());
            waiting.has_failed = true;
            waiting.is_now_in(path.clone());
            queue.add(waiting);
        }
        queue.files.insert(path);
    }

    /// Writes what has failed, or has waited for a while, to a file, in case the process is killed.
    pub async fn put_aside_slow(self: &Arc<Self>) {
        let is_slow = |waiting: &Waiting| waiting.has_failed || waiting.since.elapsed() > SLOW;
        let is_due = |waiting: &Waiting| is_slow(waiting) && !waiting.is_put_aside;
        if self.queue().all().any(|(_, waiting)| is_due(waiting)) {
            let this = self.clone();
            spawn_blocking(move || this.put_aside(is_slow)).await.ok();
        }
    }

    /// Keeps room on the disk for putting changes aside, unless it is needed now. This blocks.
    pub fn reserve_room(&self) {
        if self.queue().failed().next().is_none() {
            folder::reserve_room(&self.home).ok();
        }
    }

    /// Puts aside all that is still waiting, as the process ends. Returns how many changes could
    /// not be, which are then only in the log. This blocks.
    pub fn close(&self) -> usize {
        self.put_aside(|_| true);
        let queue = self.queue();
        let lost = queue.all().filter(|(_, waiting)| !waiting.is_put_aside);
        lost.inspect(|(_, waiting)| waiting.entry.log_as_lost())
            .count()
    }

    /// Scores come first, since there may be no room for all the saved games.
    fn put_aside(&self, wanted: impl Fn(&Waiting) -> bool) {
        let _turn = self.files_turn();
        self.write_file(|waiting| wanted(waiting) && waiting.entry.score.is_some());
        self.write_file(wanted);
        self.remove_spent_files();
    }

    fn write_file(&self, wanted: impl Fn(&Waiting) -> bool) {
        let (numbers, entries): (Vec<u64>, Vec<Entry>) = (self.queue().all())
            .filter(|(_, waiting)| !waiting.is_put_aside && wanted(waiting))
            .map(|(number, waiting)| (number, waiting.entry.clone()))
            .unzip();
        if entries.is_empty() {
            return;
        }
        let (written, mut queue) = (folder::write(&self.home, &entries), self.queue());
        let could_not = std::mem::replace(&mut queue.cannot_write, written.is_err());
        let path = match written {
            Ok(path) => path,
            Err(_) if could_not => return,
            Err(error) => return tracing::error!("cannot put unsaved games aside either: {error}"),
        };
        tracing::warn!(
            "what cannot be stored yet is put aside in {}",
            path.display()
        );
        for number in numbers {
            if let Some(waiting) = queue.get_mut(number) {
                waiting.is_now_in(path.clone());
            }
        }
        queue.files.insert(path);
    }
}
