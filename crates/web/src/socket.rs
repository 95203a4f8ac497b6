//! Turning a request into a call. Any path will do, since fTelnet and VTX choose their own.

use std::net::IpAddr;
use std::sync::Arc;

use axum::Extension;
use axum::extract::{FromRequestParts, Query, Request, State, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use term::link::Meter;
use tokio::sync::mpsc;

use crate::gate::Gate;
use crate::{Site, WebLink};

/// The subprotocol of our own page.
const PAGE: &str = "doorsrv";
/// Ours, fTelnet's and VTX's, in the order of choice.
const SUBPROTOCOLS: [&str; 3] = [PAGE, "binary", "telnet"];
/// Room for a long paste.
const MAX_MESSAGE: usize = 64 * 1024;
/// Only answers to pings can pile up here: the link flushes each message of its own.
const MAX_UNSENT: usize = 128 * 1024;
const READ_BUFFER: usize = 1024;

/// What is inside the socket's messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framing {
    /// From our page: binary messages are the caller's bytes, and text is JSON about the screen.
    Page,
    /// From any other client: telnet, which the host has to speak over the link.
    Telnet,
}

/// A caller who has opened a WebSocket.
pub struct Call {
    pub link: WebLink,
    pub framing: Framing,
    /// The caller's own address, even behind one of the sysop's proxies.
    pub address: IpAddr,
    /// The door named by `?door=`. It is the caller's own text.
    pub door: Option<String>,
    /// The game of that door which `?replay=` asks to watch.
    pub replay: Option<i64>,
}

/// The connection that a request came on.
#[derive(Clone)]
pub(crate) struct Peer {
    pub address: IpAddr,
    pub site: Arc<dyn Site>,
    pub calls: mpsc::Sender<Call>,
    pub meter: Meter,
}

#[derive(Default, Deserialize)]
struct Wish {
    door: Option<String>,
    replay: Option<String>,
}

/// Takes the requests that ask for a WebSocket, and passes the others on.
pub(crate) async fn upgrade(
    State(gate): State<Arc<Gate>>,
    Extension(peer): Extension<Peer>,
    request: Request,
    next: Next,
) -> Response {
    let (mut head, body) = request.into_parts();
    let Ok(upgrade) = WebSocketUpgrade::from_request_parts(&mut head, &()).await else {
        return next.run(Request::from_parts(head, body)).await;
    };
    let Some(address) = gate.admit_call(peer.address, &head.headers) else {
        return (
            StatusCode::FORBIDDEN,
            "That site may not call this board.\n",
        )
            .into_response();
    };
    let Wish { door, replay } = Query::try_from_uri(&head.uri).unwrap_or_default().0;
    // No game has the number 0, so a link that was mangled is told that there is no such replay.
    let replay = replay.map(|game| game.parse().unwrap_or(0));
    let upgrade = upgrade
        .protocols(SUBPROTOCOLS)
        .read_buffer_size(READ_BUFFER)
        .write_buffer_size(0)
        .max_write_buffer_size(MAX_UNSENT)
        .max_message_size(MAX_MESSAGE)
        .max_frame_size(MAX_MESSAGE);
    upgrade.on_upgrade(move |socket| async move {
        let framing = match socket.protocol() {
            Some(chosen) if chosen == PAGE => Framing::Page,
            _ => Framing::Telnet,
        };
        let link = WebLink::new(socket, framing, peer.meter);
        peer.calls
            .send(Call {
                link,
                framing,
                address,
                door,
                replay,
            })
            .await
            .ok();
    })
}
