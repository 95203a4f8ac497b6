//! TCP connections: setting one up, refusing one, and the link that telnet and RLogin run over.

mod link;
mod outbox;
mod socket;

use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

pub(super) use link::TcpLink;

/// Frames are skipped soon after this many bytes are waiting unsent in the kernel.
const UNSENT: usize = 256;
/// A quiet line is probed, and is dead after 45 s with no answer.
const QUIET_TIME: Duration = Duration::from_secs(15);
const PROBE_EVERY: Duration = Duration::from_secs(10);
const PROBES: u32 = 3;
const REFUSAL_TIME: Duration = Duration::from_millis(250);

/// Sets a new connection up for keys and small frames. It works without any of this.
pub fn tune(stream: &TcpStream) {
    let socket = SockRef::from(stream);
    socket.set_tcp_nodelay(true).ok();
    let probes = TcpKeepalive::new()
        .with_time(QUIET_TIME)
        .with_interval(PROBE_EVERY);
    socket.set_tcp_keepalive(&probes.with_retries(PROBES)).ok();
    // Probes are not sent while output is unacknowledged, and then only this ends the wait.
    #[cfg(target_os = "linux")]
    socket
        .set_tcp_user_timeout(Some(QUIET_TIME + PROBES * PROBE_EVERY))
        .ok();
    #[cfg(target_os = "linux")]
    socket.set_tcp_notsent_lowat(UNSENT as u32).ok();
}

/// Says one line and closes, briefly reading on so that no reset wipes the line out.
pub async fn refuse(mut stream: TcpStream, line: &str) {
    let closing = async {
        stream.write_all(format!("{line}\r\n").as_bytes()).await?;
        stream.shutdown().await?;
        tokio::io::copy(&mut (&mut stream).take(4096), &mut tokio::io::sink()).await
    };
    timeout(REFUSAL_TIME, closing).await.ok();
}

#[cfg(test)]
mod tests;
