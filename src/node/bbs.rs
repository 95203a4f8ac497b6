//! Taking a caller from a node's drop file. It counts only from an allowed address, only while
//! fresh, and only once for each time that it is written.

use std::path::Path;
use std::time::Duration;

use dropfile::DropFile;

use super::{Applicant, Node, NodeId, Stop};
use crate::config::NodeConfig;
use crate::server::{Server, Settings};
use crate::store::drop_files::Writing;

const USED: &str = "its drop file has already been used";

/// What a node's drop file offers a connection.
enum Offer {
    Caller(Box<DropFile>, Writing),
    /// Someone is on the way, and we cannot tell who.
    Damaged(dropfile::Error),
    /// Nobody is, which is normal for a node that shares the main port.
    Nobody(String),
}

pub(super) fn node_busy(id: NodeId) -> Stop {
    Stop::Refused(format!(
        "Node {id} is busy. Please call again in a few minutes."
    ))
}

/// The port picks the node, and a call with no valid drop file is refused with the reason.
pub(super) async fn on_node_port(
    server: &Server,
    settings: &Settings,
    id: NodeId,
    applicant: &Applicant,
) -> Result<(Node, DropFile), Stop> {
    let offer = match settings.node(id).filter(|config| allows(config, applicant)) {
        Some(config) => look(server, config).await?,
        None => Offer::Nobody("this address is not on its allow list".into()),
    };
    accept(server, id, applicant, offer).await
}

/// The one node that shares the main port and has a drop file waiting, if any has.
pub(super) async fn on_main_port(
    server: &Server,
    settings: &Settings,
    applicant: &Applicant,
) -> Result<Option<(Node, DropFile)>, Stop> {
    let mut found = Vec::new();
    for (&id, config) in &settings.config.nodes {
        if config.share_main_port && allows(config, applicant) {
            match look(server, config).await? {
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
        log(server, applicant, &why);
        return Err(Stop::Refused(why));
    }
    match found.pop() {
        Some((id, offer)) => accept(server, id, applicant, offer).await.map(Some),
        None => Ok(None),
    }
}

fn allows(config: &NodeConfig, applicant: &Applicant) -> bool {
    applicant
        .address
        .is_some_and(|address| config.allow.contains(address))
}

fn log(server: &Server, applicant: &Applicant, why: &str) {
    if let Some(address) = applicant.address {
        server.guard.log_refusal(address, why);
    }
}

async fn look(server: &Server, config: &NodeConfig) -> Result<Offer, Stop> {
    let (path, fresh) = (config.drop_file.clone().unwrap_or_default(), config.fresh);
    let reading = tokio::task::spawn_blocking(move || read(&path, fresh)).await;
    let offer = reading.unwrap_or_else(|_| Offer::Nobody("its drop file cannot be read".into()));
    if let Offer::Caller(_, writing) = &offer {
        let writing = writing.clone();
        if server.store.read(move |db| writing.is_used(db)).await? {
            return Ok(Offer::Nobody(USED.into()));
        }
    }
    Ok(offer)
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
            let writing = Writing::of(&file);
            Offer::Caller(Box::new(file), writing)
        }
    }
}

/// Lets the offered caller in, or says why there is none.
async fn accept(
    server: &Server,
    id: NodeId,
    applicant: &Applicant,
    offer: Offer,
) -> Result<(Node, DropFile), Stop> {
    let (told, logged) = match offer {
        Offer::Caller(file, writing) => {
            // The node comes first, so that a busy one does not use the file up.
            let node = server
                .nodes
                .take(id, applicant)
                .ok_or_else(|| node_busy(id))?;
            if server.store.write(move |db| writing.use_up(db)).await? {
                return Ok((node, *file));
            }
            (USED.to_owned(), USED.to_owned())
        }
        Offer::Damaged(error) => (error.reason(), error.to_string()),
        Offer::Nobody(why) => (why.clone(), why),
    };
    log(server, applicant, &format!("node={id}: {logged}"));
    let told = told.trim_end_matches('.');
    Err(Stop::Refused(format!(
        "Node {id} cannot take this call: {told}."
    )))
}

/// Keeps the drop file of a door that the BBS launched from also letting someone in by a port.
pub(super) async fn disarm(server: &Server, settings: &Settings, file: &DropFile) {
    if settings
        .config
        .nodes
        .values()
        .any(NodeConfig::answers_for_a_bbs)
    {
        let writing = Writing::of(file);
        server.store.write(move |db| writing.use_up(db)).await.ok();
    }
}
