//! SSH calls.

use std::sync::Arc;

use tokio::net::TcpStream;

use crate::guard::Ticket;
use crate::server::Server;

/// What the daemon keeps for SSH.
#[derive(Debug, Default)]
pub(crate) struct State {}

/// Gets ready before the port opens, and returns lines for the start-up message.
pub(super) async fn prepare(_server: &Server) -> anyhow::Result<Vec<String>> {
    anyhow::bail!("SSH is not built in")
}

pub(super) async fn answer(_server: Arc<Server>, _stream: TcpStream, _ticket: Ticket) {}
