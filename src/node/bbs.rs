//! Taking a caller from a node's drop file. It counts only from an allowed address, only while
//! fresh, and only once for each time that it is written.

use std::time::SystemTime;

use dropfile::DropFile;

use super::{Applicant, Node, NodeId, Stop};
use crate::config::NodeConfig;
use crate::server::{Server, Settings};
use crate::store::drop_files::Writing;

const USED: &str = "its drop file has already been used";

/// Why a node's drop file lets nobody in.
enum NoCaller {
    /// Nothing is waiting, which is normal for a node that shares the main port.
    Absent(String),
    Unreadable(dropfile::Error),
}

pub(super) fn node_busy(id: NodeId) -> Stop {
    Stop::Refused(format!(
        "Node {id} is busy. Please call again in a few minutes."
    ))
}

fn refusal(id: NodeId, why: &str) -> Stop {
    Stop::Refused(format!(
        "Node {id} cannot take this call: {}.",
        why.trim_end_matches('.')
    ))
}

/// The port picks the node, and a call with no valid drop file is refused with the reason.
pub(super) async fn on_node_port(
    server: &Server,
    settings: &Settings,
    id: NodeId,
    applicant: &Applicant,
) -> Result<(Node, DropFile), Stop> {
    let found = match settings.node(id).filter(|config| allows(config, applicant)) {
        Some(config) => waiting(server, config).await?,
        None => Err(NoCaller::Absent(
            "this address is not on its allow list".into(),
        )),
    };
    let (told, logged) = match found {
        Ok((file, writing)) => return claim(server, id, applicant, file, writing).await,
        Err(NoCaller::Absent(why)) => (why.clone(), why),
        Err(NoCaller::Unreadable(error)) => (error.reason(), error.to_string()),
    };
    log(server, applicant, &format!("node={id}: {logged}"));
    Err(refusal(id, &told))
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
            match waiting(server, config).await? {
                Ok((file, writing)) => found.push((id, file, writing)),
                Err(NoCaller::Unreadable(error)) if !error.is_missing() => {
                    log(server, applicant, &format!("node={id}: {error}"))
                }
                Err(_) => {}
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
        Some((id, file, writing)) => claim(server, id, applicant, file, writing).await.map(Some),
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

async fn waiting(
    server: &Server,
    config: &NodeConfig,
) -> Result<Result<(DropFile, Writing), NoCaller>, Stop> {
    let (path, fresh) = (config.drop_file.clone().unwrap_or_default(), config.fresh);
    let reading = tokio::task::spawn_blocking(move || {
        let file = dropfile::read(&path).map_err(NoCaller::Unreadable)?;
        // A time far ahead is no fresher than one far behind.
        let age = SystemTime::now()
            .duration_since(file.modified)
            .unwrap_or_else(|ahead| ahead.duration());
        if age > fresh {
            let (age, fresh) = (age.as_secs(), fresh.as_secs());
            let why =
                format!("its drop file is stale ({age} s off the clock; the limit is {fresh})");
            return Err(NoCaller::Absent(why));
        }
        let writing = Writing::of(&file);
        Ok((file, writing))
    });
    let read = reading
        .await
        .unwrap_or_else(|_| Err(NoCaller::Absent("its drop file cannot be read".into())));
    if let Ok((_, writing)) = &read {
        let writing = writing.clone();
        if server.store.read(move |db| writing.is_used(db)).await? {
            return Ok(Err(NoCaller::Absent(USED.into())));
        }
    }
    Ok(read)
}

/// The node comes first, so that a busy one does not use the file up.
async fn claim(
    server: &Server,
    id: NodeId,
    applicant: &Applicant,
    file: DropFile,
    writing: Writing,
) -> Result<(Node, DropFile), Stop> {
    let node = server
        .nodes
        .take(id, applicant)
        .ok_or_else(|| node_busy(id))?;
    if !server.store.write(move |db| writing.use_up(db)).await? {
        return Err(refusal(id, USED));
    }
    Ok((node, file))
}
