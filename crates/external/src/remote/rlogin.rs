//! The client's side of RLogin (RFC 1282), with the three fields as BBSes use them.

use term::{Charset, Size};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::connection::{Connection, Fault, Protocol};
use super::{Remote, encode};

/// The server's first byte, if a reason for refusing follows.
const REFUSAL: u8 = 1;
const TELNET_COMMAND: u8 = 255;
const MAX_REASON: usize = 1000;
/// Sent as urgent data, it asks for the window's size.
const ASK_WINDOW_SIZE: u8 = 0x80;
const WINDOW_SIZE: &[u8] = b"\xff\xffss";

pub(super) fn handshake(remote: &Remote, user: &str, terminal: &str, charset: Charset) -> Vec<u8> {
    let user = encode(user, charset);
    // Some servers refuse an empty field.
    let secret = (remote.secret.as_ref()).map_or(&user[..], String::as_bytes);
    let [first, second] = match remote.user_first {
        true => [&user[..], secret],
        false => [secret, &user[..]],
    };
    let third = match (&remote.terminal, &remote.code) {
        (Some(terminal), _) => terminal.clone(),
        (None, Some(code)) => format!("xtrn={code}"),
        (None, None) => format!("{terminal}/115200"),
    };
    [b"", first, second, third.as_bytes(), b""].join(&0)
}

/// Sends the handshake, in one write as DoorParty's connector needs, and waits to be accepted.
pub(super) async fn open(connection: &mut Connection, handshake: &[u8]) -> Result<(), Fault> {
    let (stream, mut first) = (&mut connection.stream, [0]);
    let sent = stream.write_all(handshake).await;
    match (stream.peek(&mut first).await, first) {
        (Ok(1..), [REFUSAL]) => {
            let mut reason = Vec::new();
            while let Ok(byte) = stream.read_u8().await
                && byte != b'\n'
                && reason.len() < MAX_REASON
            {
                reason.push(byte);
            }
            Err(Fault::Refused(String::from_utf8_lossy(&reason).into()))
        }
        (Ok(1..), [TELNET_COMMAND]) => Err(Fault::SpeaksTelnet),
        (Ok(1..), _) if sent.is_ok() => Ok(()),
        _ => Err(Fault::HungUp),
    }
}

#[derive(Default)]
pub(super) struct Client {
    /// Whether the zeros that accept the call are past. DoorParty's connector sends two.
    has_begun: bool,
    wants_size: bool,
}

impl Protocol for Client {
    fn receive(&mut self, bytes: &[u8], _: &mut Vec<u8>) -> Vec<u8> {
        let is_opening = |byte: &u8| !self.has_begun && *byte == 0;
        let data: Vec<u8> = bytes.iter().copied().skip_while(is_opening).collect();
        self.has_begun |= !data.is_empty();
        data
    }

    /// The other urgent bytes are about flow control, which we never take upon ourselves.
    fn receive_urgent(&mut self, byte: u8, _: &mut Vec<u8>) -> Vec<u8> {
        self.wants_size |= byte & ASK_WINDOW_SIZE != 0;
        Vec::new()
    }

    fn send(&mut self, keys: &[u8], out: &mut Vec<u8>) {
        out.extend(keys);
    }

    fn wants_size(&self) -> bool {
        self.wants_size
    }

    fn send_size(&self, size: Size, out: &mut Vec<u8>) {
        let words = [size.height as u16, size.width as u16, 0, 0];
        out.extend(WINDOW_SIZE);
        out.extend(words.iter().flat_map(|word| word.to_be_bytes()));
    }
}
