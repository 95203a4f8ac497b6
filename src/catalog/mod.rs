//! The one list of doors, built in and external alike.

mod directory;
mod door;
mod folder;
mod keys;

use std::collections::{BTreeMap, HashSet};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use kit::{BuiltIn, DoorInfo};

pub use directory::{Category, Directory, Entry, Listed};
pub use door::{Door, Runner};

use crate::config::{Config, LobbyConfig};
use crate::home::Home;
use crate::ids::NodeId;
use crate::problem::Problem;
use crate::store::Store;
use crate::store::lobby_keys::{self, ChosenKey};

/// How many doors a complaint about a wrong name suggests.
const MOST_SUGGESTED: usize = 12;

/// In the lobby's order. A new door is one more line here.
pub static BUILT_IN: &[&BuiltIn] = &[
    &wheel::BUILT_IN,
    &letters::BUILT_IN,
    &tt::BUILT_IN,
    &fiction::BUILT_IN,
];

pub struct Catalog {
    /// Every door, enabled or not, with the board's settings.
    pub all: Doors,
    /// Those that are enabled.
    pub open: Doors,
    /// The enabled doors of each node that changes any.
    by_node: BTreeMap<NodeId, Doors>,
    lobby: LobbyConfig,
    /// Of the doors that any node has. It is filled when first needed, from the database's keys.
    directory: OnceLock<Directory>,
}

impl Catalog {
    pub fn new(home: &Home, config: &Config) -> Self {
        let all = Doors(
            config
                .doors
                .iter()
                .map(|door| Door::new(home, door))
                .collect(),
        );
        let changing = config
            .nodes
            .iter()
            .filter(|(_, node)| !node.doors.is_empty());
        let by_node = changing.map(|(&id, node)| {
            let doors = all.iter().map(|door| {
                let changed = node
                    .doors
                    .iter()
                    .find(|own| own.info.name == door.info.name);
                changed.map_or_else(|| door.clone(), |own| door.with(own))
            });
            (id, Doors(doors.collect()).only(|door| door.enabled))
        });
        Self {
            by_node: by_node.collect(),
            open: all.only(|door| door.enabled),
            all,
            lobby: config.lobby.clone(),
            directory: OnceLock::new(),
        }
    }

    /// The doors that a node's callers may enter.
    pub fn on(&self, node: NodeId) -> &Doors {
        self.by_node.get(&node).unwrap_or(&self.open)
    }

    /// What a node's lobby lists.
    pub async fn directory(&self, store: &Store, node: NodeId) -> Directory {
        let open = self.on(node);
        match self.settle_keys(store).await {
            Some(directory) => directory.of(open),
            None => self.directory_with(&[]).0.of(open),
        }
    }

    /// Chooses and stores a key for each new door. `None` if the database cannot be read.
    pub async fn settle_keys(&self, store: &Store) -> Option<&Directory> {
        if let Some(directory) = self.directory.get() {
            return Some(directory);
        }
        let (directory, chosen) = self.directory_with(&store.read(lobby_keys::all).await.ok()?);
        if !chosen.is_empty() {
            // Any process with this config and these stored keys chooses the same.
            store.post(move |db| chosen.iter().try_for_each(|key| lobby_keys::set(db, key)));
        }
        Some(self.directory.get_or_init(|| directory))
    }

    /// The directory of the doors that any node has, and the keys that are not among `stored`.
    pub fn directory_with(&self, stored: &[ChosenKey]) -> (Directory, Vec<ChosenKey>) {
        let open = self
            .all
            .only(|door| door.enabled || self.check_open(&door.info.name).is_ok());
        Directory::new(&open, &self.lobby, stored)
    }

    /// Whether any node's callers may enter the door called `name`.
    pub fn check_open(&self, name: &str) -> Result<(), NoSuchDoor> {
        if self.by_node.values().any(|doors| doors.find(name).is_ok()) {
            return Ok(());
        }
        self.open.find(name).map(drop)
    }

    /// What callers call the place where a node is: a door, or with `None` the lobby.
    pub fn location_title<'a>(&'a self, door: Option<&'a str>) -> &'a str {
        let title = |name| {
            self.all
                .find(name)
                .map_or(name, |door| &door.info.short_title)
        };
        door.map_or("Lobby", title)
    }

    /// Loads every enabled door, and returns what is wrong in their files, each thing once.
    pub fn load(&self) -> Vec<Problem> {
        let of_nodes = self.by_node.values().flat_map(|doors| doors.iter());
        let warnings = (self.open.iter().chain(of_nodes)).flat_map(|door| door.warnings());
        let mut seen = HashSet::new();
        Vec::from_iter(warnings.filter(|&warning| seen.insert(warning)).cloned())
    }
}

/// Some of the catalogue's doors, in the lobby's order.
#[derive(Clone)]
pub struct Doors(Arc<[Arc<Door>]>);

/// A name that is none of the doors', and the names that there are.
#[derive(Debug, thiserror::Error)]
#[error("there is no door called {name:?}; the doors are {known}")]
pub struct NoSuchDoor {
    pub name: String,
    pub known: String,
}

impl Doors {
    /// The door called `name`, in any letter case.
    pub fn find(&self, name: &str) -> Result<&Arc<Door>, NoSuchDoor> {
        let found = self
            .iter()
            .find(|door| door.info.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| NoSuchDoor {
            name: text::clean(text::fit(name, 40)),
            known: self.names_like(text::fit(name, 40)),
        })
    }

    /// All the names, or of a long list those that are most like `name`.
    fn names_like(&self, name: &str) -> String {
        if self.len() <= MOST_SUGGESTED {
            return self.names();
        }
        let (mut names, name) = (
            Vec::from_iter(self.iter().map(|door| &*door.info.name)),
            name.to_lowercase(),
        );
        names.sort_by_cached_key(|own| strsim::osa_distance(own, &name));
        let others = names.split_off(MOST_SUGGESTED).len();
        format!("{} and {others} more", names.join(", "))
    }

    /// With commas between them.
    pub fn names(&self) -> String {
        Vec::from_iter(self.iter().map(|door| &*door.info.name)).join(", ")
    }

    pub fn only(&self, wanted: impl Fn(&Door) -> bool) -> Self {
        Self(self.iter().filter(|door| wanted(door)).cloned().collect())
    }

    /// Those that have leaderboards.
    pub fn ranked(&self) -> Self {
        self.only(|door| door.ranked)
    }

    /// Each door's own table, and after it those of its modes.
    pub fn tables(&self) -> Vec<Arc<DoorInfo>> {
        let tables = self.iter().flat_map(|door| door.info.tables());
        tables.cloned().map(Arc::new).collect()
    }

    pub fn infos(&self) -> Vec<Arc<DoorInfo>> {
        self.iter().map(|door| door.info.clone()).collect()
    }
}

impl Deref for Doors {
    type Target = [Arc<Door>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::settings::Settings;

    #[test]
    fn nodes_that_change_a_door_share_its_content_and_its_warnings_come_once() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::find(Some(folder.path())).unwrap();
        for (path, text) in [
            ("config/nodes/1.toml", "[doors.wheel]\nchances = 2"),
            ("config/nodes/2.toml", "[doors.wheel]\nchances = 4"),
            ("doors/wheel/puzzles.txt", "GOOD MORNING;Phrase"),
        ] {
            fs::create_dir_all(home.join(path).parent().unwrap()).unwrap();
            fs::write(home.join(path), text).unwrap();
        }
        let catalog = Settings::load(&home).unwrap().catalog;
        let cards = |doors: &Doors| doors.find("wheel").unwrap().deck().unwrap().cards;
        for doors in catalog.by_node.values() {
            assert!(Arc::ptr_eq(&cards(doors), &cards(&catalog.open)));
        }
        // The one puzzle is too few for a week.
        assert_eq!((catalog.by_node.len(), catalog.load().len()), (2, 1));
    }
}
