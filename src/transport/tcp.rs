//! A link over a TCP socket, which keeps no backlog in the socket's own buffer.

use std::io;
use std::os::fd::AsFd;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use socket2::{SockRef, TcpKeepalive};
use term::link::{Incoming, Link, StreamLink};
use tokio::io::{AsyncReadExt, AsyncWriteExt, Interest};
use tokio::net::TcpStream;
use tokio::time::timeout;

/// The most that may wait unsent in the kernel before frames are skipped.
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

pub(super) struct TcpLink {
    inner: StreamLink<TcpStream>,
    /// Bytes sent since the kernel was last asked whether it keeps up.
    unchecked: usize,
    shut_down: bool,
}

impl TcpLink {
    pub(super) fn new(stream: TcpStream) -> Self {
        Self {
            inner: StreamLink::new(stream),
            unchecked: 0,
            shut_down: false,
        }
    }
}

impl Link for TcpLink {
    fn poll_receive(&mut self, cx: &mut Context<'_>, data: &mut Vec<u8>) -> Poll<Incoming> {
        self.inner.poll_receive(cx, data)
    }

    fn send(&mut self, bytes: &[u8]) {
        self.unchecked += bytes.len();
        self.inner.send(bytes);
    }

    fn backlog(&self) -> usize {
        self.inner.backlog()
    }

    fn poll_flush(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        ready!(self.inner.poll_flush(cx))?;
        // The kernel goes on taking small writes long after the low-water mark; only poll(2)
        // tells the truth.
        let stream = self.inner.stream();
        while self.unchecked >= UNSENT {
            ready!(stream.poll_write_ready(cx))?;
            match stream.try_io(Interest::WRITABLE, || keeps_up(stream)) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                _ => self.unchecked = 0,
            }
        }
        Poll::Ready(Ok(()))
    }

    /// Closing with input unread would reset the connection and lose our last words.
    fn poll_close(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        if !self.shut_down {
            ready!(self.inner.poll_close(cx));
            self.shut_down = true;
        }
        while ready!(self.inner.poll_receive(cx, &mut Vec::new())) != Incoming::Closed {}
        Poll::Ready(())
    }
}

fn keeps_up(stream: &TcpStream) -> io::Result<()> {
    match poll(
        &mut [PollFd::new(stream.as_fd(), PollFlags::POLLOUT)],
        PollTimeout::ZERO,
    )? {
        0 => Err(io::ErrorKind::WouldBlock.into()),
        _ => Ok(()),
    }
}
