//! Which nodes are taken, and by whom, across every process that uses the home.
//!
//! A node is held by a lock on one byte of `run/nodes`, and described by a record in the same
//! file. A record counts only while its lock is held, so a crash leaves no node taken.

use std::net::IpAddr;
use std::ops::RangeInclusive;
use std::os::unix::fs::FileExt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};
use term::{Ended, Signal, Signals, View, Visibility, Watcher};
use tokio::sync::watch;

use crate::clock;
use crate::home::Home;
use crate::ids::{NodeId, Speaker, Via, Who};
use crate::inbox::{self, Calls, Order};
use crate::locks::{LockFile, NamedLock, await_handover};

const RECORD: usize = 1024;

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
    /// Tells this call from others on the same node.
    #[serde(default)]
    serial: u32,
    /// Whether other callers' messages reach this call.
    #[serde(default)]
    pub takes_messages: bool,
    #[serde(default)]
    pub talking: Option<Talking>,
}

/// The page of the talk menu that a caller is on, as far as others may know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Talking {
    InRoom,
    /// With the reason that the caller gave.
    Paging(Box<str>),
    WithSysop,
}

impl Talking {
    /// With as much of `reason` as leaves room for the rest of the node's record.
    pub fn paging(reason: &str) -> Self {
        Self::Paging(reason[..reason.floor_char_boundary(RECORD / 5)].into())
    }
}

#[derive(Debug)]
struct Taken {
    presence: Presence,
    signals: Signals,
}

#[derive(Debug)]
struct Shared {
    home: Home,
    file: LockFile,
    /// This process's nodes, by number.
    taken: Mutex<Vec<Option<Box<Taken>>>>,
}

#[derive(Clone, Debug)]
pub struct NodeTable(Arc<Shared>);

/// Where a call comes from, and the way to reach it.
#[derive(Clone, Debug)]
pub struct Connection {
    pub via: Via,
    pub address: Option<IpAddr>,
    pub signals: Signals,
}

/// A taken node. Dropping it frees the node, however the call ends.
#[derive(Debug)]
pub struct Node {
    table: NodeTable,
    id: NodeId,
    /// A lock that is given up only once the node is free.
    _lock: Option<NamedLock>,
}

impl NodeTable {
    /// Open it once in a process.
    pub fn open(home: &Home) -> anyhow::Result<Self> {
        Ok(Self(Arc::new(Shared {
            home: home.clone(),
            file: LockFile(home.run_file("nodes")?),
            taken: Mutex::default(),
        })))
    }

    fn taken(&self) -> MutexGuard<'_, Vec<Option<Box<Taken>>>> {
        self.0.taken.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes the node with this number, if it is free.
    pub fn take(&self, id: NodeId, connection: &Connection) -> Option<Node> {
        self.take_first(id.get()..=id.get(), |_| true, connection)
    }

    /// Whether this process leaves any such node free. Another process may still have it.
    pub fn has_room(
        &self,
        numbers: RangeInclusive<u16>,
        eligible: impl Fn(NodeId) -> bool,
    ) -> bool {
        let taken = self.taken();
        numbers
            .filter_map(NodeId::new)
            .any(|id| is_free(&taken, id) && eligible(id))
    }

    /// Takes the lowest free node among `numbers` that is `eligible`.
    pub fn take_first(
        &self,
        numbers: RangeInclusive<u16>,
        eligible: impl Fn(NodeId) -> bool,
        connection: &Connection,
    ) -> Option<Node> {
        let mut taken = self.taken();
        let id = numbers.filter_map(NodeId::new).find(|&id| {
            is_free(&taken, id)
                && eligible(id)
                && self.0.file.try_lock(id.get().into()).unwrap_or(false)
        })?;
        let presence = Presence {
            node: id,
            who: Who::LoggingIn,
            door: None,
            watchable: false,
            via: connection.via,
            address: connection.address,
            since: clock::now().timestamp(),
            serial: rand::random(),
            takes_messages: false,
            talking: None,
        };
        if taken.len() <= id.index() {
            taken.resize_with(id.index() + 1, || None);
        }
        taken[id.index()] = Some(Box::new(Taken {
            presence: presence.clone(),
            signals: connection.signals.clone(),
        }));
        drop(taken);
        self.publish(&presence);
        Some(Node {
            table: self.clone(),
            id,
            _lock: None,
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
        self.here_where(|_| true)
    }

    /// Those of them that `is_wanted` accepts. It runs under the table's lock, so it has to be quick
    /// and take no lock.
    pub fn here_where(&self, is_wanted: impl Fn(&Presence) -> bool) -> Vec<Presence> {
        let taken = self.taken();
        let all = taken.iter().flatten().map(|node| &node.presence);
        all.filter(|on| is_wanted(on)).cloned().collect()
    }

    /// The callers of every process, by node. This reads a file, so a call uses [`Self::list`].
    pub fn everyone(&self) -> Vec<Presence> {
        self.everyone_where(|_| true)
    }

    fn everyone_where(&self, is_wanted: impl Fn(&Presence) -> bool) -> Vec<Presence> {
        let others = self.0.file.held_by_others(1..u64::from(u16::MAX) + 1);
        let others = (others.into_iter()).filter_map(|number| self.read(NodeId::new(number)?));
        let mut everyone = self.here_where(&is_wanted);
        everyone.extend(others.filter(is_wanted));
        everyone.sort_by_key(|presence| presence.node);
        everyone
    }

    pub async fn list(&self) -> Vec<Presence> {
        self.list_where(|_| true).await
    }

    /// The callers of every process that `is_wanted` accepts, as in [`Self::here_where`].
    pub async fn list_where(
        &self,
        is_wanted: impl Fn(&Presence) -> bool + Send + 'static,
    ) -> Vec<Presence> {
        let nodes = self.clone();
        let listing = tokio::task::spawn_blocking(move || nodes.everyone_where(is_wanted));
        listing.await.unwrap_or_default()
    }

    /// The screens of one of this process's nodes, as far as they are as open as `needs`.
    pub fn watch(&self, id: NodeId, needs: Visibility) -> watch::Receiver<View> {
        let (watcher, views) = Watcher::new(needs);
        if let Some(Some(node)) = self.taken().get(id.index()) {
            node.signals.send(Signal::Watch(watcher));
        }
        views
    }

    /// Sends a signal to those of this process's calls that are meant.
    pub fn signal(&self, calls: Calls, signal: impl Fn() -> Signal) {
        let taken = self.taken();
        // A ban may end thousands of calls one by one, so one call is not searched for.
        let nodes = match calls {
            Calls::One { node, .. } => taken.get(node.index()..=node.index()).unwrap_or_default(),
            Calls::All | Calls::Player { .. } => &taken[..],
        };
        let nodes = nodes.iter().flatten();
        for node in nodes.filter(|node| node.presence.is_among(calls)) {
            node.signals.send(signal());
        }
    }

    /// Shows a message to calls in any process.
    pub fn notify(&self, calls: Calls, text: String) {
        self.signal(calls, || Signal::Notice(text.clone()));
        inbox::post(&self.0.home, &Order::Notice(calls, text));
    }

    /// Ends calls in any process.
    pub fn end(&self, calls: Calls, why: Ended) {
        self.signal(calls, || Signal::End(why));
        inbox::post(&self.0.home, &Order::End(calls, why));
    }

    /// Takes a node, in any process, from the call that has it: that one saves and ends.
    pub async fn take_over(&self, id: NodeId, connection: &Connection) -> Option<Node> {
        if let Some(node) = self.take(id, connection) {
            return Some(node);
        }
        if let Some(old) = self.on(id) {
            tracing::info!(
                "node {id} has a new caller, so the call of {} ends",
                old.who.name()
            );
            self.end(old.call(), Ended::Replaced);
        }
        await_handover(&connection.signals, || self.take(id, connection)).await
    }

    /// The call on a node, in any process.
    pub fn on(&self, id: NodeId) -> Option<Presence> {
        let own = self
            .taken()
            .get(id.index())
            .and_then(|node| Some(node.as_ref()?.presence.clone()));
        let byte = u64::from(id.get());
        own.or_else(|| {
            self.0
                .file
                .held_by_others(byte..byte + 1)
                .first()
                .and(self.read(id))
        })
    }
}

impl Presence {
    /// This very call, and not a later one on its node.
    pub fn call(&self) -> Calls {
        Calls::One {
            node: self.node,
            serial: self.serial,
        }
    }

    /// `None` while the caller is logging in.
    pub fn speaker(&self) -> Option<Speaker> {
        let (node, serial) = (self.node, self.serial);
        match &self.who {
            Who::LoggingIn => None,
            Who::Guest => Some(Speaker::Guest { node, serial }),
            Who::Player(player) => Some(Speaker::Player(player.clone())),
        }
    }

    /// Whether this is a call of that speaker's. It agrees with comparing [`Self::speaker`], but
    /// copies no name.
    pub fn is_of(&self, speaker: &Speaker) -> bool {
        match (&self.who, speaker) {
            (Who::Player(own), Speaker::Player(other)) => own.id == other.id,
            (Who::Guest, Speaker::Guest { serial, .. }) => self.serial == *serial,
            _ => false,
        }
    }

    pub fn is_among(&self, calls: Calls) -> bool {
        match calls {
            Calls::All => true,
            Calls::One { .. } => calls == self.call(),
            Calls::Player { id, except } => {
                except != Some(self.node) && self.who.player().is_some_and(|player| player.id == id)
            }
        }
    }
}

fn is_free(taken: &[Option<Box<Taken>>], id: NodeId) -> bool {
    taken.get(id.index()).is_none_or(Option::is_none)
}

impl Node {
    pub fn id(&self) -> NodeId {
        self.id
    }

    /// The same node, which keeps `lock` for as long as it is taken.
    pub fn holding(mut self, lock: Option<NamedLock>) -> Self {
        self._lock = lock;
        self
    }

    /// Changes what others see of this node.
    pub fn update(&self, change: impl FnOnce(&mut Presence)) {
        let changed = self.table.taken()[self.id.index()].as_mut().map(|node| {
            change(&mut node.presence);
            node.presence.clone()
        });
        if let Some(presence) = changed {
            self.table.publish(&presence);
        }
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        let mut taken = self.table.taken();
        self.table.0.file.unlock(self.id.get().into());
        taken[self.id.index()] = None;
    }
}
