//! Browser calls and the score board pages.

use std::net::IpAddr;
use std::sync::Arc;

use tokio::net::TcpStream;

use crate::server::Server;

/// `address` has passed the bans and lists. It has no ticket: a browser opens many connections.
pub(super) async fn answer(_server: Arc<Server>, _stream: TcpStream, _address: IpAddr) {}
