//! From a new connection to a known caller on a node, with a known terminal.

use std::ops::RangeInclusive;
use std::sync::Arc;

use dropfile::DropFile;
use kit::{Charset, Look, Probe, Terminal};

use super::{Applicant, Call, Claim, Node, NodeId, Stop, Who, bbs};
use crate::lobby::welcome::FrontDoor;
use crate::server::{Server, Settings};
use crate::store::players::{self, Origin};

const BUSY: &str = "All nodes are busy. Please call again in a few minutes.";

pub(super) async fn admit(
    server: &Arc<Server>,
    term: &mut Terminal,
    applicant: Applicant,
    claim: Claim,
) -> Result<Call, Stop> {
    let settings = server.settings();
    let mut admission = Admission {
        server,
        settings: &settings,
        term,
        applicant,
    };
    let too_slow = |_| Stop::Refused("You took too long to log in. Please call again.".into());
    tokio::time::timeout(settings.config.limits.login, admission.identify(claim))
        .await
        .map_err(too_slow)?
}

struct Admission<'a> {
    server: &'a Arc<Server>,
    settings: &'a Settings,
    term: &'a mut Terminal,
    applicant: Applicant,
}

impl Admission<'_> {
    async fn identify(&mut self, claim: Claim) -> Result<Call, Stop> {
        let (server, settings) = (self.server, self.settings);
        match claim {
            Claim::Stranger => self.stranger(None, None).await,
            Claim::Newcomer(name) => self.stranger(None, Some(name)).await,
            Claim::MainPort => match bbs::on_main_port(server, settings, &self.applicant).await? {
                Some((node, file)) => self.bbs_caller(node, file, None).await,
                None => self.stranger(None, None).await,
            },
            Claim::NodePort(id)
                if settings
                    .node(id)
                    .is_some_and(|node| node.drop_file.is_some()) =>
            {
                let (node, file) = bbs::on_node_port(server, settings, id, &self.applicant).await?;
                self.bbs_caller(node, file, None).await
            }
            Claim::NodePort(id) => self.stranger(Some(id), None).await,
            Claim::Launched {
                file,
                node,
                charset,
            } => {
                let node = self.take_for_bbs(node, &file)?;
                bbs::disarm(server, settings, &file).await;
                self.bbs_caller(node, *file, charset).await
            }
            Claim::Account(player) => {
                let node = self.take(None)?;
                self.detect(Some(node.id()), Look::PLAIN).await?;
                Ok(self.call(node, Who::Player(player)))
            }
            Claim::Remote { tag, name } => {
                let node = self.take(None)?;
                let who = vouched_for(server, Origin::Remote(tag), name);
                let (who, _) = tokio::try_join!(who, self.detect(Some(node.id()), Look::PLAIN))?;
                Ok(self.call(node, who))
            }
        }
    }

    /// A terminal that does not answer may be a port scanner, and gets no node until it is known.
    async fn stranger(
        &mut self,
        port: Option<NodeId>,
        handle: Option<String>,
    ) -> Result<Call, Stop> {
        let answered = matches!(self.detect(port, Look::PLAIN).await?, Probe::Answered(_));
        let detected = self.term.look();
        let held = if answered {
            Some(self.take(port)?)
        } else {
            // A busy board says so before anyone types a password.
            let (numbers, eligible) = self.choices(port);
            if !self.server.nodes.has_room(numbers, eligible) {
                return Err(busy(port));
            }
            None
        };
        let door = FrontDoor {
            server: self.server,
            address: self.applicant.address,
            suspect: !answered,
        };
        let who = door.open(self.term, handle).await?;
        let node = held.map_or_else(|| self.take(port), Ok)?;
        let mut call = self.call(node, who);
        call.detected = detected;
        Ok(call)
    }

    /// A drop file that says no graphics gets no probe, nor any other escape code.
    async fn bbs_caller(
        &mut self,
        node: Node,
        file: DropFile,
        charset: Option<Charset>,
    ) -> Result<Call, Stop> {
        let caller = &file.caller;
        let who = vouched_for(self.server, Origin::Bbs, caller.player_name().to_owned()).await?;
        if caller.ansi {
            self.detect(Some(node.id()), Look::ANSI).await?;
            self.force(caller.seven_bit.then_some(Charset::Ascii));
        }
        self.force(charset);
        let mut call = self.call(node, who);
        call.drop_file = Some(Box::new(file));
        Ok(call)
    }

    async fn detect(&mut self, node: Option<NodeId>, if_silent: Look) -> Result<Probe, Stop> {
        let probe = self.term.probe().await?;
        self.term.set_look(match probe {
            Probe::Answered(look) => look,
            Probe::Named(look) if if_silent.is_plain() => look,
            _ => if_silent,
        });
        self.force(node.and_then(|id| self.settings.node(id)?.charset));
        Ok(probe)
    }

    fn force(&mut self, charset: Option<Charset>) {
        let look = self.term.look();
        self.term
            .set_look(Look::new(look.display, charset.unwrap_or(look.charset)));
    }

    /// The node of this port, or any that is not kept for one.
    fn choices(&self, port: Option<NodeId>) -> (RangeInclusive<u16>, impl Fn(NodeId) -> bool) {
        let all = 1..=self.settings.config.limits.nodes;
        let numbers = port.map_or(all, |id| id.get()..=id.get());
        (numbers, move |id| {
            port.is_some() || self.settings.is_open(id)
        })
    }

    fn take(&self, port: Option<NodeId>) -> Result<Node, Stop> {
        let (numbers, eligible) = self.choices(port);
        let node = self
            .server
            .nodes
            .take_first(numbers, eligible, &self.applicant);
        node.ok_or_else(|| busy(port))
    }

    /// The BBS limits its own callers, so one that it launches always gets a node: the one that
    /// was asked for, else the drop file's, else any.
    fn take_for_bbs(&self, asked: Option<NodeId>, file: &DropFile) -> Result<Node, Stop> {
        let unconfigured = |id| self.settings.node(id).is_none();
        if asked.is_some_and(|id| !self.settings.is_open(id)) {
            return self.take(asked);
        }
        let stated = asked.or(file
            .caller
            .node
            .and_then(NodeId::new)
            .filter(|&id| unconfigured(id)));
        let node = stated.and_then(|id| self.server.nodes.take(id, &self.applicant));
        let node = node.or_else(|| {
            self.server
                .nodes
                .take_first(1..=u16::MAX, unconfigured, &self.applicant)
        });
        node.ok_or_else(|| busy(None))
    }

    fn call(&self, node: Node, who: Who) -> Call {
        Call::new(
            self.server.clone(),
            self.applicant.clone(),
            node,
            who,
            self.term.look(),
        )
    }
}

fn busy(port: Option<NodeId>) -> Stop {
    port.map_or_else(|| Stop::Refused(BUSY.into()), bbs::node_busy)
}

/// Reads first, so that a known player can come in while the database cannot be written.
async fn vouched_for(server: &Server, origin: Origin, name: String) -> Result<Who, Stop> {
    let login = (origin.clone(), name.clone());
    let player = match server
        .store
        .read(move |db| players::login(db, &login.0, &login.1))
        .await?
    {
        Some((player, _)) => player,
        None => {
            server
                .store
                .write(move |db| players::find_or_add(db, &origin, &name))
                .await?
        }
    };
    Ok(Who::Player(player))
}
