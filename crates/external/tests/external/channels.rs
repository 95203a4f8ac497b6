//! Bytes going both ways over each channel.

use std::io;
use std::os::fd::AsRawFd;
use std::task::{Context, Poll};
use std::time::Duration;

use doorsrv_external::Channel;
use term::link::{Incoming, Link, StreamLink};
use term::{Charset, Display, Look, Session, Size};
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio::sync::mpsc;

use crate::support::{NATIVE_CHANNELS, Setup, outcome, until};

#[tokio::test]
async fn a_cp437_door_talks_with_a_utf8_caller() {
    for channel in NATIVE_CHANNELS {
        let door = Setup::script(channel, r"printf '\311\315\273'; head -c 2 > typed");
        let (mut caller, visit) = door.call(Look::new(Display::Color, Charset::Utf8));
        caller.expect("╔═╗").await;
        caller.send(b"\xc3").await;
        caller.send(b"\xa9\n").await;
        assert_eq!(outcome(visit).await, Ok(Ok(())));
        assert_eq!(std::fs::read(door.file("typed")).unwrap(), b"\x82\n");
    }
}

#[tokio::test]
async fn a_plain_caller_gets_no_escape_code() {
    let door = Setup::script(Channel::Pty, r"printf '\033[2J\033[1m%s\033[0m.' $TERM");
    let (mut caller, _visit) = door.call(Look::PLAIN);
    caller.wait(Duration::from_secs(60)).await;
    assert!(caller.text().contains("dumb."));
    assert!(!caller.received.contains(&0x1b));
}

#[tokio::test]
async fn a_pty_edits_lines_with_the_callers_backspace() {
    let door = Setup::script(
        Channel::Pty,
        "echo Name:; read name </dev/tty; echo \"<$name>\"",
    );
    let (mut caller, _visit) = door.call(Look::ANSI);
    caller.expect("Name:").await;
    caller.send("Anx\x08n\r\n").await;
    caller.expect("<Ann>").await;
}

#[tokio::test]
async fn a_door_gets_none_of_our_descriptors() {
    let inheritable = rustix::io::fcntl_dupfd_cloexec(io::stderr(), 50).unwrap();
    rustix::io::fcntl_setfd(&inheritable, rustix::io::FdFlags::empty()).unwrap();
    let script = format!("test -e /dev/fd/{} || echo closed", inheritable.as_raw_fd());
    for channel in NATIVE_CHANNELS {
        let (caller, _) = Setup::script(channel, &script).watch().await;
        assert!(caller.text().contains("closed"), "{channel:?}");
    }
}

#[tokio::test]
async fn all_of_a_doors_last_output_reaches_a_slow_caller() {
    for channel in NATIVE_CHANNELS {
        let door = Setup::script(channel, "head -c 100000 /dev/zero | tr '\\0' '#'");
        let (mut line, far_end) = tokio::io::duplex(64);
        let visit = door.start(Session::new(Box::new(StreamLink::new(far_end))));
        let mut received = Vec::new();
        line.read_to_end(&mut received).await.unwrap();
        assert_eq!(
            received.iter().filter(|&&byte| byte == b'#').count(),
            100_000
        );
        assert_eq!(outcome(visit).await, Ok(Ok(())));
    }
}

#[tokio::test]
async fn a_long_paste_reaches_the_door_whole() {
    let door = Setup::script(Channel::Pipes, "head -c 200000 | wc -c");
    let (mut caller, _visit) = door.call(Look::ANSI);
    caller.expect("Opening").await;
    caller.send(vec![b'x'; 200_000]).await;
    caller.expect("200000").await;
}

#[tokio::test]
async fn a_slow_caller_holds_the_door_back() {
    const TOTAL: usize = 8_000_000;
    /// More than a pipe holds, even on a system with large pages.
    const MOST_AHEAD: usize = 2_000_000;
    let script = format!("head -c {TOTAL} /dev/zero | tr '\\0' '#'; touch finished");
    let door = Setup::script(Channel::Pipes, &script);
    let (mut line, far_end) = tokio::io::duplex(256);
    let visit = door.start(Session::new(Box::new(StreamLink::new(far_end))));
    // The caller takes far less at a turn than the relay reads, so a relay that did not wait
    // would let the door finish long before this is done.
    let mut early = vec![0; TOTAL - MOST_AHEAD];
    line.read_exact(&mut early).await.unwrap();
    assert!(!door.file("finished").exists());

    line.read_to_end(&mut Vec::new()).await.unwrap();
    assert_eq!(outcome(visit).await, Ok(Ok(())));
    assert!(door.file("finished").exists());
}

/// A line whose window can be resized.
struct Window(StreamLink<DuplexStream>, mpsc::Receiver<Size>);

impl Link for Window {
    fn poll_receive(&mut self, cx: &mut Context<'_>, data: &mut Vec<u8>) -> Poll<Incoming> {
        match self.1.poll_recv(cx) {
            Poll::Ready(Some(size)) => Poll::Ready(Incoming::Resize(size)),
            _ => self.0.poll_receive(cx, data),
        }
    }

    fn send(&mut self, bytes: &[u8]) {
        self.0.send(bytes);
    }

    fn backlog(&self) -> usize {
        self.0.backlog()
    }

    fn poll_flush(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.0.poll_flush(cx)
    }
}

#[tokio::test]
async fn a_pty_follows_the_callers_window() {
    let door = Setup::script(Channel::Pty, "stty size; touch began; read key; stty size");
    let (mut line, far_end) = tokio::io::duplex(4096);
    let (sizes, resizes) = mpsc::channel(1);
    let _visit = door.start(Session::new(Box::new(Window(
        StreamLink::new(far_end),
        resizes,
    ))));
    until(|| door.file("began").exists()).await;
    sizes.send(Size::reported(132, 50).unwrap()).await.unwrap();
    line.write_all(b"\r").await.unwrap();
    let mut shown = String::new();
    line.read_to_string(&mut shown).await.unwrap();
    assert!(shown.ends_with("24 80\r\n\r\n50 132\r\n"), "{shown:?}");
}
