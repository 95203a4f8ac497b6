//! Taking a caller from a node's drop file. It counts only from an allowed address, only while
//! fresh, and only once for each time that it is written.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use dropfile::DropFile;

use crate::config::{Config, NodeConfig};
use crate::guard::Guard;
use crate::ids::NodeId;
use crate::lobby::Stop;
use crate::locks::NamedLocks;
use crate::nodes::{Connection, Node, NodeTable};
use crate::store::Store;
use crate::store::drop_files::DropFileVersion;

const USED: &str = "its drop file has already been used";

/// What a node's drop file offers a connection.
enum Offer {
    Caller(Box<DropFile>, DropFileVersion),
    /// Someone is on the way, and we cannot tell who.
    Damaged(dropfile::Error),
    /// Nobody is, which is normal for a node that shares the main port.
    Nobody(String),
}

pub(super) fn all_busy() -> Stop {
    Stop::Refused("All nodes are busy. Please call again in a few minutes.".into())
}

pub(super) fn node_busy(id: NodeId) -> Stop {
    Stop::Refused(format!(
        "Node {id} is busy. Please call again in a few minutes."
    ))
}

/// The nodes' drop files, as one connection may use them.
pub(super) struct DropFiles<'a> {
    pub store: &'a Store,
    pub nodes: &'a NodeTable,
    pub locks: &'a Arc<NamedLocks>,
    pub guard: &'a Guard,
    pub config: &'a Config,
    pub connection: &'a Connection,
}

impl DropFiles<'_> {
    /// The port picks the node, and a call with no valid drop file is refused with the reason.
    pub async fn on_node_port(&self, id: NodeId) -> Result<(Node, DropFile), Stop> {
        let offer = match self
            .config
            .nodes
            .get(&id)
            .filter(|node| self.is_allowed(node))
        {
            Some(node) => self.look(node).await?,
            None => Offer::Nobody("this address is not on its allow list".into()),
        };
        self.accept(id, offer).await
    }

    /// The one node that shares the main port and has a drop file waiting, if any has.
    pub async fn on_main_port(&self) -> Result<Option<(Node, DropFile)>, Stop> {
        let mut found = Vec::new();
        for (&id, node) in &self.config.nodes {
            if node.share_main_port && self.is_allowed(node) {
                match self.look(node).await? {
                    Offer::Nobody(_) => {}
                    offer => found.push((id, offer)),
                }
            }
        }
        if found.len() > 1 {
            let nodes: Vec<String> = found.iter().map(|(id, ..)| id.to_string()).collect();
            let why = format!(
                "Nodes {} all have a drop file waiting, so this call cannot be told from the others. \
                 The sysop should give each node a listen port of its own.",
                nodes.join(", ")
            );
            self.log(&why);
            return Err(Stop::Refused(why));
        }
        match found.pop() {
            Some((id, offer)) => self.accept(id, offer).await.map(Some),
            None => Ok(None),
        }
    }

    /// The BBS limits its own callers, so one that it launches always gets a node: the one that
    /// was asked for, else the drop file's, else any.
    pub async fn on_launch(&self, asked: Option<NodeId>, file: &DropFile) -> Result<Node, Stop> {
        let (nodes, connection) = (self.nodes, self.connection);
        self.use_up(file).await;
        let is_kept_for_bbs = |id: &_| {
            self.config
                .nodes
                .get(id)
                .is_some_and(|node| node.drop_file.is_some())
        };
        if let Some(id) = asked.filter(is_kept_for_bbs) {
            return self.take_over(id).await;
        }
        // Direct callers share this number, so the BBS's older call may be on any node.
        let line = asked.zip(file.path.canonicalize().ok());
        let line = line.map(|(id, path)| format!("launch/{id}/{}", path.display()));
        let held = match line {
            Some(line) => self.locks.take_over(&line, &connection.signals).await,
            None => Ok(None),
        };
        let unconfigured = |id| !self.config.nodes.contains_key(&id);
        let in_file = file.caller.node.and_then(NodeId::new);
        let stated = asked.or(in_file.filter(|&id| unconfigured(id)));
        let node = stated.and_then(|id| nodes.take(id, connection));
        let node = node.or_else(|| nodes.take_first(1..=u16::MAX, unconfigured, connection));
        Ok(node.ok_or_else(all_busy)?.holding(held.ok().flatten()))
    }

    /// Takes a node that is kept for the BBS. It has one caller on each of its nodes, so the
    /// node's older call is over, and so is any that still waits for it.
    async fn take_over(&self, id: NodeId) -> Result<Node, Stop> {
        let queue = format!("node/{id}");
        let turn = self.locks.take_over(&queue, &self.connection.signals).await;
        let node = match turn {
            Ok(None) => None,
            _ => self.nodes.take_over(id, self.connection).await,
        };
        node.ok_or_else(|| {
            self.log(&format!("node={id}: another call has it"));
            node_busy(id)
        })
    }

    /// Keeps the drop file of a door that the BBS launched from also letting someone in by a port.
    async fn use_up(&self, file: &DropFile) {
        if self
            .config
            .nodes
            .values()
            .any(NodeConfig::answers_for_a_bbs)
        {
            let version = DropFileVersion::of(file);
            self.store.write(move |db| version.use_up(db)).await.ok();
        }
    }

    fn is_allowed(&self, node: &NodeConfig) -> bool {
        (self.connection.address).is_some_and(|address| node.allow.contains(address))
    }

    fn log(&self, why: &str) {
        if let Some(address) = self.connection.address {
            self.guard.log_refusal(address, why);
        }
    }

    async fn look(&self, node: &NodeConfig) -> Result<Offer, Stop> {
        let (path, fresh) = (node.drop_file.clone().unwrap_or_default(), node.fresh);
        let reading = tokio::task::spawn_blocking(move || read(&path, fresh)).await;
        let offer =
            reading.unwrap_or_else(|_| Offer::Nobody("its drop file cannot be read".into()));
        if let Offer::Caller(_, version) = &offer {
            let version = version.clone();
            if self.store.read(move |db| version.is_used(db)).await? {
                return Ok(Offer::Nobody(USED.into()));
            }
        }
        Ok(offer)
    }

    /// Lets the offered caller in, or says why there is none.
    async fn accept(&self, id: NodeId, offer: Offer) -> Result<(Node, DropFile), Stop> {
        let (told, logged) = match offer {
            Offer::Caller(file, version) => {
                // Only the connection that uses the file up may end the node's old call.
                if self.store.write(move |db| version.use_up(db)).await? {
                    return Ok((self.take_over(id).await?, *file));
                }
                (USED.to_owned(), USED.to_owned())
            }
            Offer::Damaged(error) => (error.reason(), error.to_string()),
            Offer::Nobody(why) => (why.clone(), why),
        };
        self.log(&format!("node={id}: {logged}"));
        let told = told.trim_end_matches('.');
        Err(Stop::Refused(format!(
            "Node {id} cannot take this call: {told}."
        )))
    }
}

fn read(path: &Path, fresh: Duration) -> Offer {
    let read = dropfile::read(path);
    let modified = match &read {
        Ok(file) => Ok(file.modified),
        Err(error) => error.path().metadata().and_then(|file| file.modified()),
    };
    // A time far ahead is no fresher than one far behind.
    let age = modified.map(|time| time.elapsed().unwrap_or_else(|ahead| ahead.duration()));
    match (read, age) {
        (Err(error), _) if error.is_missing() => Offer::Nobody(error.reason()),
        (_, Ok(age)) if age > fresh => Offer::Nobody(format!(
            "its drop file is stale ({} s off the clock; the limit is {})",
            age.as_secs(),
            fresh.as_secs()
        )),
        (Err(error), _) => Offer::Damaged(error),
        (Ok(file), _) => {
            let version = DropFileVersion::of(&file);
            Offer::Caller(Box::new(file), version)
        }
    }
}
