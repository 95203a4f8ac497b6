//! The one list of doors, built in and external alike.

mod door;
mod folder;

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use kit::{BuiltIn, DoorInfo};

pub use door::{Door, Runner};

use crate::config::Config;
use crate::home::Home;
use crate::ids::NodeId;
use crate::problem::Problem;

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
                changed.map_or_else(|| door.clone(), |own| Door::new(home, own))
            });
            (id, Doors(doors.collect()).only(|door| door.enabled))
        });
        Self {
            by_node: by_node.collect(),
            open: all.only(|door| door.enabled),
            all,
        }
    }

    /// The doors that a node's callers may enter.
    pub fn on(&self, node: NodeId) -> &Doors {
        self.by_node.get(&node).unwrap_or(&self.open)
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
        let mut warnings = Vec::new();
        for door in self
            .open
            .iter()
            .chain(self.by_node.values().flat_map(|doors| doors.iter()))
        {
            let mut own = door.warnings().to_vec();
            own.retain(|warning| !warnings.contains(warning));
            warnings.extend(own);
        }
        warnings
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
            known: self.names(),
        })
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
