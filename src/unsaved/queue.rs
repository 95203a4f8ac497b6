//! The changes that wait in this process, and the files that hold them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use kit::DoorInfo;

use super::Entry;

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
    pub waiting: BTreeMap<u64, Waiting>,
    next_number: u64,
    /// The files that hold nothing but what is waiting here or has been stored.
    pub files: BTreeSet<PathBuf>,
    /// Whether the last try at writing a file failed, which has then been logged.
    pub cannot_write: bool,
}

impl Queue {
    /// Drops the values that `new` replaces, so that a long fault does not pile them up.
    pub fn add(&mut self, mut new: Waiting) -> u64 {
        let is_replaced = |key: &String| new.entry.values.iter().any(|(own, _)| own == key);
        if !new.entry.values.is_empty() {
            self.waiting.retain(
                |_,
                 Waiting {
                     entry: old, files, ..
                 }| {
                    if old.is_of(new.entry.player.id, &new.entry.door) && old.made <= new.entry.made
                    {
                        old.values.retain(|(key, _)| !is_replaced(key));
                    }
                    let is_left =
                        old.score.is_some() || old.best.is_some() || !old.values.is_empty();
                    if !is_left && !new.is_put_aside {
                        new.files.append(files);
                    }
                    is_left
                },
            );
        }
        self.next_number += 1;
        self.waiting.insert(self.next_number, new);
        self.next_number
    }

    pub fn failed(&self) -> impl Iterator<Item = (&u64, &Waiting)> {
        self.waiting
            .iter()
            .filter(|(_, waiting)| waiting.has_failed)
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
