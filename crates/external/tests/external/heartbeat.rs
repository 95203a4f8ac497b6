//! The line stays up while a door saves, since a browser takes a long silence for a dead line.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::{Context, Poll};
use std::time::Duration;

use doorsrv_external::Channel;
use term::link::{Incoming, Link, StreamLink};
use term::{Ended, Session, Signal};
use tokio::io::{AsyncWriteExt, DuplexStream};
use tokio::time::{Interval, interval};

use crate::support::{Setup, outcome, until};

/// Like a WebSocket's link, it beats only while it is being flushed.
struct BeatingLink {
    inner: StreamLink<DuplexStream>,
    periods: Interval,
    beats: Arc<AtomicUsize>,
}

impl Link for BeatingLink {
    fn poll_receive(&mut self, cx: &mut Context<'_>, data: &mut Vec<u8>) -> Poll<Incoming> {
        self.inner.poll_receive(cx, data)
    }

    fn send(&mut self, bytes: &[u8]) {
        self.inner.send(bytes);
    }

    fn backlog(&self) -> usize {
        self.inner.backlog()
    }

    fn poll_flush(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        while self.periods.poll_tick(cx).is_ready() {
            self.beats.fetch_add(1, Ordering::Relaxed);
        }
        self.inner.poll_flush(cx)
    }
}

#[tokio::test]
async fn the_line_beats_while_a_door_saves_whether_or_not_the_call_has_ended() {
    let script = "touch ready; cat; touch saving; until [ -e saved ]; do sleep 0.05; done";
    for ending in [None, Some(Ended::TimeUp)] {
        let mut door = Setup::script(Channel::Pipes, script);
        door.program.hangup_time = Duration::from_secs(600);
        let ((mut line, far_end), beats) = (tokio::io::duplex(4096), Arc::default());
        let term = Session::new(Box::new(BeatingLink {
            inner: StreamLink::new(far_end),
            periods: interval(Duration::from_millis(20)),
            beats: Arc::clone(&beats),
        }));
        let (call, visit) = (term.signals(), door.start(term));
        until(|| door.file("ready").exists()).await;
        match ending {
            Some(why) => assert!(call.send(Signal::End(why))),
            None => line.write_all(b"\x18\x18\x18").await.unwrap(),
        }
        until(|| door.file("saving").exists()).await;
        let before = beats.load(Ordering::Relaxed);
        until(|| beats.load(Ordering::Relaxed) > before + 3).await;
        std::fs::write(door.file("saved"), "").unwrap();
        assert_eq!(outcome(visit).await, ending.map_or(Ok(Ok(())), Err));
    }
}
