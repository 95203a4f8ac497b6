//! What doors store for a guest, which lasts only as long as the call.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use kit::{Change, HostError};

pub const MOST_BYTES: usize = 1 << 20;

/// By door and key.
type Map = BTreeMap<(String, String), Vec<u8>>;

#[derive(Debug, Default)]
pub struct GuestValues(Mutex<Map>);

impl GuestValues {
    fn map(&self) -> MutexGuard<'_, Map> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, door: &str, key: &str) -> Option<Vec<u8>> {
        self.map().get(&(door.into(), key.into())).cloned()
    }

    /// The key and length of each of the door's values whose key begins with `prefix`.
    pub fn list(&self, door: &str, prefix: &str) -> Vec<(String, u32)> {
        let map = self.map();
        let own = map
            .iter()
            .filter(|((of, key), _)| of == door && key.starts_with(prefix));
        own.map(|((_, key), value)| (key.clone(), value.len() as u32))
            .collect()
    }

    /// Empties it, into a change for each door.
    pub fn take(&self) -> BTreeMap<String, Change> {
        let mut changes = BTreeMap::<_, Change>::new();
        for ((door, key), value) in std::mem::take(&mut *self.map()) {
            changes
                .entry(door)
                .or_default()
                .values
                .push((key, Some(value)));
        }
        changes
    }

    pub fn commit(&self, door: &str, change: Change) -> Result<(), HostError> {
        let mut map = self.map();
        let mut changed = map.clone();
        for (key, value) in change.values {
            match value {
                Some(value) => changed.insert((door.into(), key), value),
                None => changed.remove(&(door.into(), key)),
            };
        }
        if changed.values().map(Vec::len).sum::<usize>() > MOST_BYTES {
            let full = "a guest has no room for more; sign up to keep things";
            return Err(HostError(full.into()));
        }
        *map = changed;
        Ok(())
    }
}
