//! RLogin, by which another BBS sends a caller here and vouches for the name.

mod handshake;
mod stream;

use std::time::Duration;

use socket2::SockRef;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

pub use handshake::Handshake;
pub use stream::Rlogin;

use super::tcp::{self, TcpLink};
use crate::call::{Arrival, Credentials};
use crate::config::RemoteBoard;
use crate::guard::{Guard, Ticket};
use crate::ids::Via;

const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
/// A 1 in place of the 0 says that a reason follows. The return hides it where it is shown.
const REFUSAL: &str = "\x01\r";
/// Sent as urgent data, it asks for the window's size.
const ASK_WINDOW_SIZE: u8 = 0x80;

/// Takes the handshake, or turns the connection away.
pub(crate) async fn greet(
    mut stream: TcpStream,
    ticket: Ticket,
    boards: &[RemoteBoard],
    guard: &Guard,
) -> Option<Arrival> {
    let address = ticket.address();
    if !boards.iter().any(|board| board.allow.contains(address)) {
        guard.log_refusal(address, "no RLogin board allows this address");
        refuse(stream, "This address may not call by RLogin.").await;
        return None;
    }
    let handshake = tokio::time::timeout(HANDSHAKE_TIME, Handshake::read(&mut stream));
    let handshake = handshake.await.ok()?.ok()?;
    let (board, name) = match handshake.identify(boards, address) {
        Ok(caller) => caller,
        Err(denial) => {
            guard.log_refusal(address, &format!("RLogin: {denial}"));
            // Slows the guessing of secrets.
            tokio::time::sleep(Duration::from_secs(1)).await;
            refuse(stream, &format!("Refused: {denial}.")).await;
            return None;
        }
    };
    stream.write_all(&[0]).await.ok()?;
    SockRef::from(&stream)
        .send_out_of_band(&[ASK_WINDOW_SIZE])
        .ok();
    Some(Arrival {
        link: Box::new(Rlogin::new(TcpLink::new(stream)?, handshake.terminal())),
        via: Via::Rlogin,
        ticket: Some(ticket),
        credentials: Credentials::Remote {
            tag: board.tag.clone(),
            name,
        },
        door: handshake.door().or(board.door.clone()),
    })
}

pub(crate) async fn refuse(stream: TcpStream, why: &str) {
    tcp::refuse(stream, &format!("{REFUSAL}{why}")).await;
}
