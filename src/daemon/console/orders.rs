//! The sysop's word to calls, in whichever process they are.

use term::Ended;

use super::Reply;
use crate::ids::NodeId;
use crate::inbox::Calls;
use crate::nodes::NodeTable;

/// Shows `text` on one node, or on all.
pub fn message(nodes: &NodeTable, node: Option<NodeId>, text: &str) -> Reply {
    let (calls, done) = match node {
        Some(node) => (
            call_on(nodes, node)?,
            format!("Node {node} got the message."),
        ),
        None => (
            Calls::All,
            format!("Callers who got the message: {}.", nodes.everyone().len()),
        ),
    };
    nodes.notify(calls, format!("From the sysop: {}", text::clean(text)));
    Ok(done)
}

pub fn kick(nodes: &NodeTable, node: NodeId) -> Reply {
    nodes.end(call_on(nodes, node)?, Ended::Kicked);
    Ok(format!("Node {node} is being disconnected."))
}

pub(super) fn call_on(nodes: &NodeTable, node: NodeId) -> Result<Calls, String> {
    let nobody = || format!("nobody is on node {node}; `doorsrv who` lists the nodes");
    nodes.on(node).map(|on| on.call()).ok_or_else(nobody)
}
