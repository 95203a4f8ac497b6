//! The changes that wait in this process, and the files that hold them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use kit::DoorInfo;

use super::Entry;
use crate::ids::PlayerId;

pub struct Waiting {
    pub entry: Entry,
    pub door: Arc<DoorInfo>,
    pub since: Instant,
    /// Whether the first try is over. Until then, only the door's own commit may store it.
    pub has_failed: bool,
    pub is_put_aside: bool,
    /// The file that holds it, or else those that hold the values which it replaces.
    pub files: Vec<PathBuf>,
}

impl Waiting {
    pub fn new(entry: Entry, door: Arc<DoorInfo>) -> Self {
        Self {
            entry,
            door,
            since: Instant::now(),
            has_failed: false,
            is_put_aside: false,
            files: Vec::new(),
        }
    }

    pub fn is_now_in(&mut self, file: PathBuf) {
        (self.is_put_aside, self.files) = (true, vec![file]);
    }
}

#[derive(Default)]
pub struct Queue {
    /// By the order of their coming.
    waiting: BTreeMap<u64, Waiting>,
    /// The same by player, so that one commit in a crowd does not go through all the others.
    by_player: BTreeSet<(PlayerId, u64)>,
    next_number: u64,
    /// The files that hold nothing but what is waiting here or has been stored.
    pub files: BTreeSet<PathBuf>,
    /// Whether the last try at writing a file failed, which has then been logged.
    pub cannot_write: bool,
}

impl Queue {
    /// Adds a change in place of any older values under its keys, and returns its number.
    pub fn add(&mut self, mut new: Waiting) -> u64 {
        if !new.entry.values.is_empty() {
            self.drop_replaced(&mut new);
        }
        self.next_number += 1;
        (self.by_player).insert((new.entry.player.id, self.next_number));
        self.waiting.insert(self.next_number, new);
        self.next_number
    }

    /// Drops the values that `new` replaces, so that a long fault does not pile them up.
    fn drop_replaced(&mut self, new: &mut Waiting) {
        let entry = &new.entry;
        let is_replaced = |key: &String| entry.values.iter().any(|(own, _)| own == key);
        let older = (self.of(entry.player.id, &entry.door))
            .filter(|(_, old)| old.entry.made <= entry.made)
            .map(|(number, _)| number);
        for number in Vec::from_iter(older) {
            let Some(Waiting { entry: old, .. }) = self.get_mut(number) else {
                continue;
            };
            old.values.retain(|(key, _)| !is_replaced(key));
            let is_empty = old.score.is_none() && old.best.is_none() && old.values.is_empty();
            if is_empty
                && let Some(emptied) = self.remove(number)
                && !new.is_put_aside
            {
                new.files.extend(emptied.files);
            }
        }
    }

    pub fn remove(&mut self, number: u64) -> Option<Waiting> {
        let removed = self.waiting.remove(&number)?;
        self.by_player.remove(&(removed.entry.player.id, number));
        Some(removed)
    }

    pub fn get_mut(&mut self, number: u64) -> Option<&mut Waiting> {
        self.waiting.get_mut(&number)
    }

    /// With their numbers, oldest first.
    pub fn all(&self) -> impl ExactSizeIterator<Item = (u64, &Waiting)> {
        (self.waiting.iter()).map(|(&number, waiting)| (number, waiting))
    }

    /// The same, for one player in one door.
    pub fn of(&self, player: PlayerId, door: &str) -> impl Iterator<Item = (u64, &Waiting)> {
        (self.by_player.range((player, 0)..=(player, u64::MAX)))
            .filter_map(|&(_, number)| Some((number, self.waiting.get(&number)?)))
            .filter(move |(_, waiting)| waiting.entry.door == door)
    }

    pub fn failed(&self) -> impl Iterator<Item = (u64, &Waiting)> {
        self.all().filter(|(_, waiting)| waiting.has_failed)
    }

    /// Forgets the files that nothing needs any more, and returns them.
    pub fn take_spent_files(&mut self) -> Vec<PathBuf> {
        let needed = self.waiting.values().flat_map(|waiting| &waiting.files);
        let needed: BTreeSet<&PathBuf> = needed.collect();
        self.files
            .extract_if(.., |file| !needed.contains(file))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use kit::Change;

    use super::*;
    use crate::ids::{Origin, Player};

    fn putting(player: i64, door: &DoorInfo, keys: &[&str]) -> Waiting {
        let player = Player {
            id: PlayerId(player),
            name: String::new(),
            origin: Origin::Play,
        };
        let put = |change: Change, key: &&str| change.put(*key, Vec::new());
        let change = keys.iter().fold(Change::default(), put);
        let entry = Entry {
            made: 0,
            ..Entry::new(&player, &door.name, change)
        };
        Waiting::new(entry, Arc::new(door.clone()))
    }

    fn keys<'a>(queue: &'a Queue, player: i64, door: &'a DoorInfo) -> Vec<&'a str> {
        let own = queue.of(PlayerId(player), &door.name);
        let values = own.flat_map(|(_, waiting)| &waiting.entry.values);
        values.map(|(key, _)| key.as_str()).collect()
    }

    #[test]
    fn a_value_replaces_only_the_same_players_in_the_same_door() {
        let mut queue = Queue::default();
        queue.add(putting(1, &tt::DOOR, &["a", "b"]));
        queue.add(putting(2, &tt::DOOR, &["a"]));
        queue.add(putting(1, &fiction::DOOR, &["a"]));
        queue.add(putting(1, &tt::DOOR, &["a"]));
        assert_eq!(keys(&queue, 1, &tt::DOOR), ["b", "a"]);
        assert_eq!(keys(&queue, 2, &tt::DOOR), ["a"]);
        assert_eq!(keys(&queue, 1, &fiction::DOOR), ["a"]);
    }

    #[test]
    fn the_file_of_a_replaced_change_is_kept_until_the_newer_one_is_stored() {
        let (mut queue, file) = (Queue::default(), PathBuf::from("old.json"));
        let mut old = putting(1, &tt::DOOR, &["a"]);
        old.is_now_in(file.clone());
        queue.add(old);
        queue.files.insert(file.clone());
        let newer = queue.add(putting(1, &tt::DOOR, &["a"]));
        assert_eq!(queue.all().len(), 1);
        assert!(queue.take_spent_files().is_empty());
        queue.remove(newer);
        assert_eq!(queue.take_spent_files(), [file]);
        assert!(queue.by_player.is_empty());
    }
}
