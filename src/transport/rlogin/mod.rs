//! RLogin, by which another BBS sends a caller here and vouches for the name.

mod handshake;
mod stream;

use std::sync::Arc;
use std::time::Duration;

use socket2::SockRef;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

pub use handshake::Handshake;
pub use stream::Rlogin;

use super::listeners::refuse;
use super::tcp::TcpLink;
use crate::guard::Ticket;
use crate::node::{Arrival, Claim, Via};
use crate::server::Server;

const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
/// A 1 in place of the 0 says that a reason follows. The return hides it where it is shown.
pub(super) const REFUSAL: &str = "\x01\r";
/// Sent as urgent data, it asks for the window's size.
const ASK_WINDOW_SIZE: u8 = 0x80;

/// Takes the handshake, or turns the connection away.
pub(super) async fn greet(
    server: &Arc<Server>,
    mut stream: TcpStream,
    ticket: Ticket,
) -> Option<Arrival> {
    let (settings, address) = (server.settings(), ticket.address());
    let boards = &settings.config.rlogin.as_ref()?.boards;
    if !boards.iter().any(|board| board.allow.contains(address)) {
        server
            .guard
            .log_refusal(address, "no RLogin board allows this address");
        refuse(
            stream,
            &format!("{REFUSAL}This address may not call by RLogin."),
        )
        .await;
        return None;
    }
    let handshake = tokio::time::timeout(HANDSHAKE_TIME, Handshake::read(&mut stream));
    let handshake = handshake.await.ok()?.ok()?;
    let (board, name) = match handshake.identify(boards, address) {
        Ok(caller) => caller,
        Err(denial) => {
            server
                .guard
                .log_refusal(address, &format!("RLogin: {denial}"));
            // Slows the guessing of secrets.
            tokio::time::sleep(Duration::from_secs(1)).await;
            refuse(stream, &format!("{REFUSAL}Refused: {denial}.")).await;
            return None;
        }
    };
    stream.write_all(&[0]).await.ok()?;
    SockRef::from(&stream)
        .send_out_of_band(&[ASK_WINDOW_SIZE])
        .ok();
    Some(Arrival {
        link: Box::new(Rlogin::new(TcpLink::new(stream), handshake.terminal())),
        via: Via::Rlogin,
        ticket: Some(ticket),
        claim: Claim::Remote {
            tag: board.tag.clone(),
            name,
        },
        door: handshake.door(),
    })
}
