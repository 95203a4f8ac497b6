//! Which nodes are taken, and by whom, across every process that uses the home.
//!
//! A node is held by a lock on one byte of `run/nodes`, and described by a record in the same
//! file. A record counts only while its lock is held, so a crash leaves no ghost.

use std::fmt;
use std::net::IpAddr;
use std::num::NonZeroU16;
use std::ops::RangeInclusive;
use std::os::unix::fs::FileExt;
use std::str::FromStr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use kit::Signal;
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;

use super::Via;
use crate::clock;
use crate::home::Home;
use crate::locks::LockFile;
use crate::store::players::Player;

const RECORD: usize = 1024;

/// From 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NodeId(NonZeroU16);

impl NodeId {
    pub fn new(number: impl TryInto<u16>) -> Option<Self> {
        NonZeroU16::new(number.try_into().ok()?).map(Self)
    }

    pub fn get(self) -> u16 {
        self.0.get()
    }

    fn index(self) -> usize {
        usize::from(self.get() - 1)
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for NodeId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse()
            .map(Self)
            .map_err(|_| "a node is a number from 1 to 65535")
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Who {
    LoggingIn,
    Guest,
    Player(Player),
}

impl Who {
    pub fn name(&self) -> &str {
        match self {
            Self::LoggingIn => "(logging in)",
            Self::Guest => "Guest",
            Self::Player(player) => &player.name,
        }
    }

    pub fn player(&self) -> Option<&Player> {
        match self {
            Self::Player(player) => Some(player),
            _ => None,
        }
    }
}

/// One taken node.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Presence {
    pub node: NodeId,
    pub who: Who,
    /// The door's name; `None` in the lobby.
    pub door: Option<String>,
    /// Whether other callers may ask to watch.
    pub watchable: bool,
    pub via: Via,
    pub address: Option<IpAddr>,
    /// Unix seconds.
    pub since: i64,
}

#[derive(Debug)]
struct Seat {
    presence: Presence,
    signals: mpsc::Sender<Signal>,
}

#[derive(Debug)]
struct Shared {
    file: LockFile,
    /// This process's nodes, by number.
    seats: Mutex<Vec<Option<Box<Seat>>>>,
}

#[derive(Clone, Debug)]
pub struct NodeTable(Arc<Shared>);

/// A caller who wants a node.
#[derive(Clone, Debug)]
pub struct Applicant {
    pub via: Via,
    pub address: Option<IpAddr>,
    pub signals: mpsc::Sender<Signal>,
}

/// A taken node. Dropping it frees the node, however the call ends.
#[derive(Debug)]
pub struct Node {
    table: NodeTable,
    id: NodeId,
}

impl NodeTable {
    /// Open it once in a process.
    pub fn open(home: &Home) -> anyhow::Result<Self> {
        Ok(Self(Arc::new(Shared {
            file: LockFile(home.run_file("nodes")?),
            seats: Mutex::default(),
        })))
    }

    fn seats(&self) -> MutexGuard<'_, Vec<Option<Box<Seat>>>> {
        self.0.seats.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes the node with this number, if it is free.
    pub fn take(&self, id: NodeId, applicant: &Applicant) -> Option<Node> {
        self.take_first(id.get()..=id.get(), |_| true, applicant)
    }

    /// Whether this process leaves any such node free. Another process may still have it.
    pub fn has_room(
        &self,
        numbers: RangeInclusive<u16>,
        eligible: impl Fn(NodeId) -> bool,
    ) -> bool {
        let seats = self.seats();
        numbers
            .filter_map(NodeId::new)
            .any(|id| is_free(&seats, id) && eligible(id))
    }

    /// Takes the lowest free node among `numbers` that is `eligible`.
    pub fn take_first(
        &self,
        numbers: RangeInclusive<u16>,
        eligible: impl Fn(NodeId) -> bool,
        applicant: &Applicant,
    ) -> Option<Node> {
        let mut seats = self.seats();
        let id = numbers.filter_map(NodeId::new).find(|&id| {
            is_free(&seats, id)
                && eligible(id)
                && self.0.file.try_lock(id.get().into()).unwrap_or(false)
        })?;
        let presence = Presence {
            node: id,
            who: Who::LoggingIn,
            door: None,
            watchable: false,
            via: applicant.via,
            address: applicant.address,
            since: clock::now().timestamp(),
        };
        if seats.len() <= id.index() {
            seats.resize_with(id.index() + 1, || None);
        }
        seats[id.index()] = Some(Box::new(Seat {
            presence: presence.clone(),
            signals: applicant.signals.clone(),
        }));
        drop(seats);
        self.publish(&presence);
        Some(Node {
            table: self.clone(),
            id,
        })
    }

    /// Never synced, and a failure costs only a line in another process's list.
    fn publish(&self, presence: &Presence) {
        let mut record = serde_json::to_vec(presence).unwrap_or_default();
        record.push(b'\n');
        record.truncate(RECORD);
        self.0
            .file
            .0
            .write_all_at(&record, (presence.node.index() * RECORD) as u64)
            .ok();
    }

    fn read(&self, id: NodeId) -> Option<Presence> {
        let mut record = [0; RECORD];
        self.0
            .file
            .0
            .read_at(&mut record, (id.index() * RECORD) as u64)
            .ok()?;
        serde_json::from_slice(record.split(|&byte| byte == b'\n').next()?).ok()
    }

    /// This process's callers.
    pub fn here(&self) -> Vec<Presence> {
        self.seats()
            .iter()
            .flatten()
            .map(|seat| seat.presence.clone())
            .collect()
    }

    /// The callers of every process, by node. This reads a file.
    pub fn everyone(&self) -> Vec<Presence> {
        let others = self.0.file.held_by_others(1..u64::from(u16::MAX) + 1);
        let mut everyone = self.here();
        everyone.extend(
            others
                .into_iter()
                .filter_map(|number| self.read(NodeId::new(number)?)),
        );
        everyone.sort_by_key(|presence| presence.node);
        everyone
    }

    /// Says whether the node is this process's, and took the signal.
    pub fn signal(&self, id: NodeId, signal: Signal) -> bool {
        let seats = self.seats();
        let seat = seats.get(id.index()).and_then(Option::as_ref);
        seat.is_some_and(|seat| seat.signals.try_send(signal).is_ok())
    }

    /// Returns how many callers took it.
    pub fn signal_all(&self, signal: impl Fn() -> Signal) -> usize {
        let seats = self.seats();
        seats
            .iter()
            .flatten()
            .filter(|seat| seat.signals.try_send(signal()).is_ok())
            .count()
    }
}

fn is_free(seats: &[Option<Box<Seat>>], id: NodeId) -> bool {
    seats.get(id.index()).is_none_or(Option::is_none)
}

impl Node {
    pub fn id(&self) -> NodeId {
        self.id
    }

    /// Changes what others see of this node.
    pub fn update(&self, change: impl FnOnce(&mut Presence)) {
        let changed = self.table.seats()[self.id.index()].as_mut().map(|seat| {
            change(&mut seat.presence);
            seat.presence.clone()
        });
        if let Some(presence) = changed {
            self.table.publish(&presence);
        }
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        let mut seats = self.table.seats();
        self.table.0.file.unlock(self.id.get().into());
        seats[self.id.index()] = None;
    }
}
