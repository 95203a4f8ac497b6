//! From a new connection to a known caller on a node, with a known terminal.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use dropfile::DropFile;
use term::{Charset, Ended, Look, Probe, Session};

use super::Credentials;
use super::drop_files::{DropFiles, all_busy, node_busy};
use super::login::Login;
use crate::config::Config;
use crate::guard::Guard;
use crate::ids::{NodeId, Origin, Who};
use crate::lobby::Stop;
use crate::locks::NamedLocks;
use crate::nodes::{Connection, Node, NodeTable};
use crate::store::{Store, players};

/// The time for logging in starts again at each key, up to this many times its length in all.
const TYPING_ALLOWANCE: u32 = 5;
const NODE_WAIT: &str = "One moment: getting your node ready...";

/// What it takes to let one connection in.
pub(super) struct Admission<'a> {
    pub store: &'a Store,
    pub nodes: &'a NodeTable,
    pub locks: &'a Arc<NamedLocks>,
    pub guard: &'a Guard,
    pub config: &'a Config,
    pub login: Login<'a>,
    pub connection: &'a Connection,
    pub term: &'a mut Session,
}

/// A known caller on a node.
pub(super) struct Admitted {
    pub node: Node,
    pub who: Who,
    /// What the terminal was found to be, before any choice of the caller's.
    pub detected: Look,
    pub drop_file: Option<Box<DropFile>>,
}

impl Admission<'_> {
    pub async fn admit(mut self, credentials: Credentials) -> Result<Admitted, Stop> {
        let longest = self.config.limits.login * TYPING_ALLOWANCE;
        let admitted = match tokio::time::timeout(longest, self.identify(credentials)).await {
            Err(_) | Ok(Err(Stop::Ended(Ended::Idle))) => Err(Stop::Refused(
                "You took too long to log in. Please call again.".into(),
            )),
            Ok(outcome) => outcome,
        }?;
        // A ban that came before this call had its node did not reach it.
        let is_banned = |address| self.guard.is_banned(address);
        if self.connection.address.is_some_and(is_banned) {
            return Err(Ended::Kicked.into());
        }
        Ok(admitted)
    }

    async fn identify(&mut self, credentials: Credentials) -> Result<Admitted, Stop> {
        let (store, nodes) = (self.store, &self.config.nodes);
        let drop_files = DropFiles {
            store,
            nodes: self.nodes,
            locks: self.locks,
            guard: self.guard,
            config: self.config,
            connection: self.connection,
        };
        match credentials {
            Credentials::Spectator(_) if self.config.access.guests => {
                let node = self.take(None)?;
                self.detect(Some(node.id()), Look::PLAIN).await?;
                Ok(self.admitted(node, Who::Guest))
            }
            Credentials::None | Credentials::Spectator(_) => self.stranger(None, None).await,
            Credentials::NewName(name) => self.stranger(None, Some(name)).await,
            Credentials::MainPort => {
                match await_node(self.term, drop_files.on_main_port()).await? {
                    Some((node, file)) => self.bbs_caller(node, file, None).await,
                    None => self.stranger(None, None).await,
                }
            }
            Credentials::NodePort(id)
                if nodes.get(&id).is_some_and(|node| node.drop_file.is_some()) =>
            {
                let (node, file) = await_node(self.term, drop_files.on_node_port(id)).await?;
                self.bbs_caller(node, file, None).await
            }
            Credentials::NodePort(id) => self.stranger(Some(id), None).await,
            Credentials::Launched {
                file,
                node,
                charset,
            } => {
                let node = await_node(self.term, drop_files.on_launch(node, &file)).await?;
                self.bbs_caller(node, *file, charset).await
            }
            Credentials::Account(player) => {
                let node = self.take(None)?;
                self.detect(Some(node.id()), Look::PLAIN).await?;
                Ok(self.admitted(node, Who::Player(player)))
            }
            Credentials::Remote { tag, name } => {
                let node = self.take(None)?;
                let who = vouched_for(store, Origin::Remote(tag), name);
                let (who, _) = tokio::try_join!(who, self.detect(Some(node.id()), Look::PLAIN))?;
                Ok(self.admitted(node, who))
            }
        }
    }

    /// A terminal that does not answer may be a port scanner, and gets no node until it is known.
    async fn stranger(
        &mut self,
        port: Option<NodeId>,
        handle: Option<String>,
    ) -> Result<Admitted, Stop> {
        let answered = matches!(self.detect(port, Look::PLAIN).await?, Probe::Answered(_));
        let detected = self.term.look();
        let held = if answered {
            Some(self.take(port)?)
        } else {
            // A busy board says so before anyone types a password.
            let (numbers, eligible) = self.choices(port);
            if !self.nodes.has_room(numbers, eligible) {
                return Err(self.busy(port));
            }
            None
        };
        let who = self.login.welcome(self.term, handle, !answered).await?;
        let node = held.map_or_else(|| self.take(port), Ok)?;
        let mut admitted = self.admitted(node, who);
        admitted.detected = detected;
        Ok(admitted)
    }

    /// A drop file that says no graphics gets no probe, nor any other escape code.
    async fn bbs_caller(
        &mut self,
        node: Node,
        file: DropFile,
        charset: Option<Charset>,
    ) -> Result<Admitted, Stop> {
        let caller = &file.caller;
        let who = vouched_for(self.store, Origin::Bbs, caller.player_name().to_owned()).await?;
        if caller.ansi {
            self.detect(Some(node.id()), Look::ANSI).await?;
            self.force(caller.seven_bit.then_some(Charset::Ascii));
        }
        self.force(charset);
        let mut admitted = self.admitted(node, who);
        admitted.drop_file = Some(Box::new(file));
        Ok(admitted)
    }

    async fn detect(&mut self, node: Option<NodeId>, if_silent: Look) -> Result<Probe, Stop> {
        let probe = self.term.probe().await?;
        self.term.set_look(match probe {
            Probe::Answered(look) => look,
            Probe::Named(look) if if_silent.is_plain() => look,
            _ => if_silent,
        });
        self.force(node.and_then(|id| self.config.nodes.get(&id)?.charset));
        Ok(probe)
    }

    fn force(&mut self, charset: Option<Charset>) {
        let look = self.term.look();
        self.term
            .set_look(Look::new(look.display, charset.unwrap_or(look.charset)));
    }

    /// The node of this port, or any that is not kept for one.
    fn choices(&self, port: Option<NodeId>) -> (RangeInclusive<u16>, impl Fn(NodeId) -> bool) {
        let all = 1..=self.config.limits.nodes;
        let numbers = port.map_or(all, |id| id.get()..=id.get());
        (numbers, move |id| port.is_some() || self.config.is_open(id))
    }

    fn take(&self, port: Option<NodeId>) -> Result<Node, Stop> {
        let (numbers, eligible) = self.choices(port);
        let node = self.nodes.take_first(numbers, eligible, self.connection);
        node.ok_or_else(|| self.busy(port))
    }

    fn busy(&self, port: Option<NodeId>) -> Stop {
        if let Some((id, address)) = port.zip(self.connection.address) {
            self.guard
                .log_refusal(address, &format!("node={id}: it is busy"));
        }
        port.map_or_else(all_busy, node_busy)
    }

    fn admitted(&self, node: Node, who: Who) -> Admitted {
        Admitted {
            node,
            who,
            detected: self.term.look(),
            drop_file: None,
        }
    }
}

/// Waits for a node whose older call may have a door to save, with a word if that takes a while.
async fn await_node<T>(term: &mut Session, taking: impl Future<Output = T>) -> T {
    // Until then the line is left alone, so that the telnet opening goes out with the probe.
    let mut taking = std::pin::pin!(taking);
    match tokio::time::timeout(Duration::from_secs(1), &mut taking).await {
        Ok(outcome) => outcome,
        Err(_) => term.wait_for(NODE_WAIT, taking).await,
    }
}

/// Reads first, so that a known player can come in while the database cannot be written.
async fn vouched_for(store: &Store, origin: Origin, name: String) -> Result<Who, Stop> {
    let (login, from) = (name.clone(), origin.clone());
    // A name in CP437 can look like Windows-1252, and a player who is known by it stays so.
    let known = store.read(move |db| match players::login(db, &from, &login)? {
        None if from == Origin::Bbs => {
            players::login(db, &from, &text::windows1252::misread(&login))
        }
        known => Ok(known),
    });
    let adding = store.write(move |db| players::find_or_add(db, &origin, &name));
    Ok(Who::Player(match known.await? {
        Some((player, _)) => player,
        None => adding.await?,
    }))
}
