//! The session channel as a link. Polling the link is what runs the connection.

use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use russh::ChannelId;
use russh::server::Handle;
use term::link::{Incoming, Link, Meter, Pulse};

use crate::inbox::{Inbox, Input};

/// How long a client gets to read its exit status and hang up.
const PARTING_TIME: Duration = Duration::from_secs(1);
const STANDARD_ERROR: u32 = 1;
/// With more input than this waiting, the connection is not read.
const READ_AHEAD: usize = 16 * 1024;
/// The same while output waits for the client to make room, since its word that it has done so
/// comes behind whatever it has pasted.
const MAX_READ_AHEAD: usize = 512 * 1024;
/// For every so many bytes of output, one byte of the client's acknowledgements is no overhead.
const OUTPUT_PER_ACKNOWLEDGEMENT: usize = 64;

type Task<T> = Pin<Box<dyn Future<Output = T> + Send>>;

/// The line to an SSH caller.
pub struct SshLink {
    /// The connection, until it ends.
    session: Option<Task<Result<(), russh::Error>>>,
    handle: Handle,
    channel: ChannelId,
    has_terminal: bool,
    inbox: Inbox,
    meter: Meter,
    /// `None` for a client that is not known to answer.
    pulse: Option<Pulse>,
    /// The ping that is still to be answered.
    ping: Option<Task<()>>,
    input_ended: bool,
    queue: Vec<u8>,
    /// Bytes that wait for the session to take them, and how many.
    sending: Option<(Task<bool>, usize)>,
    parting: Option<Task<()>>,
}

impl SshLink {
    pub(crate) fn new(
        session: Task<Result<(), russh::Error>>,
        handle: Handle,
        channel: ChannelId,
        has_terminal: bool,
        inbox: Inbox,
        meter: Meter,
        answers_pings: bool,
    ) -> Self {
        meter.begin_call();
        Self {
            session: Some(session),
            handle,
            channel,
            has_terminal,
            inbox,
            pulse: answers_pings.then(|| Pulse::new(meter.clone())),
            meter,
            ping: None,
            input_ended: false,
            queue: Vec::new(),
            sending: None,
            parting: None,
        }
    }

    /// Ends the call before it began: the client prints `reason` and exits with status 1.
    pub async fn refuse(mut self, reason: &str) {
        self.parting = Some(self.part(1, Some(format!("{reason}\r\n"))));
        poll_fn(|cx| self.poll_close(cx)).await;
    }

    /// Sends the exit status, and then only passes the time that the client has to leave.
    fn part(&self, status: u32, complaint: Option<String>) -> Task<()> {
        let (handle, channel) = (self.handle.clone(), self.channel);
        let has_terminal = self.has_terminal;
        let farewell = async move {
            match complaint {
                // A terminal has only one stream, and a BBS client may show no other.
                Some(text) if has_terminal => drop(handle.data(channel, text).await),
                Some(text) => drop(handle.extended_data(channel, STANDARD_ERROR, text).await),
                None => {}
            }
            handle.exit_status_request(channel, status).await.ok();
            handle.eof(channel).await.ok();
            handle.close(channel).await.ok();
            std::future::pending::<()>().await;
        };
        Box::pin(async move {
            tokio::time::timeout(PARTING_TIME, farewell).await.ok();
        })
    }

    /// Lets the connection do what it can, and says whether it is still up.
    fn run(&mut self, cx: &mut Context<'_>, read_ahead: usize) -> bool {
        self.poll_ping(cx);
        self.inbox.set_limit(read_ahead);
        if let Some(session) = &mut self.session
            && let Poll::Ready(outcome) = session.as_mut().poll(cx)
        {
            tracing::debug!(?outcome, "SSH connection ended");
            self.session = None;
        }
        self.session.is_some()
    }

    /// russh's own keepalives would also go out during the login, where clients take them for
    /// errors. The one harmless request that it lets us send is to end a forwarding that does not
    /// exist. The client refuses, and that is the answer.
    fn poll_ping(&mut self, cx: &mut Context<'_>) {
        let Some(pulse) = &mut self.pulse else {
            return;
        };
        pulse.poll(cx);
        if let Some(ping) = &mut self.ping
            && ping.as_mut().poll(cx).is_pending()
        {
            return;
        }
        self.ping = pulse.take_ping().then(|| -> Task<()> {
            let handle = self.handle.clone();
            cx.waker().wake_by_ref();
            Box::pin(async move {
                handle.cancel_forward_tcpip(String::new(), 0).await.ok();
            })
        });
    }

    fn poll_queue(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        loop {
            if let Some((sending, _)) = &mut self.sending {
                let taken = ready!(sending.as_mut().poll(cx));
                self.sending = None;
                if !taken {
                    return Poll::Ready(Err(io::ErrorKind::BrokenPipe.into()));
                }
            }
            if self.queue.is_empty() {
                return Poll::Ready(Ok(()));
            }
            let (handle, channel) = (self.handle.clone(), self.channel);
            let bytes = std::mem::take(&mut self.queue);
            let count = bytes.len();
            let sending = async move { handle.data(channel, bytes).await.is_ok() };
            self.sending = Some((Box::pin(sending), count));
        }
    }
}

impl Link for SshLink {
    fn poll_receive(&mut self, cx: &mut Context<'_>, data: &mut Vec<u8>) -> Poll<Incoming> {
        if self.input_ended {
            return Poll::Ready(Incoming::Closed);
        }
        if self.inbox.size() == 0 {
            self.run(cx, READ_AHEAD);
        }
        if let Some(overhead) = self.meter.report() {
            return Poll::Ready(overhead);
        }
        let incoming = match self.inbox.pop() {
            Some(Input::Bytes(bytes)) => {
                data.extend(bytes);
                Incoming::Data
            }
            Some(Input::News(news)) => news,
            None if self.session.is_none() => Incoming::Closed,
            None if self.pulse.as_ref().is_some_and(Pulse::is_dead) => Incoming::Closed,
            None => return Poll::Pending,
        };
        self.input_ended = incoming == Incoming::Closed;
        Poll::Ready(incoming)
    }

    fn send(&mut self, bytes: &[u8]) {
        self.meter.excuse(bytes.len() / OUTPUT_PER_ACKNOWLEDGEMENT);
        self.queue.extend_from_slice(bytes);
    }

    fn backlog(&self) -> usize {
        self.queue.len() + self.sending.as_ref().map_or(0, |&(_, count)| count)
    }

    fn poll_flush(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        let mut queued = self.poll_queue(cx);
        self.run(cx, READ_AHEAD);
        let mut last_size = 0;
        while queued.is_pending() {
            queued = self.poll_queue(cx);
            let size = self.inbox.size();
            if queued.is_ready() || size == last_size || size > MAX_READ_AHEAD {
                break;
            }
            // Only one more packet of input is taken before we look again.
            self.run(cx, size);
            last_size = size;
        }
        queued
    }

    fn poll_close(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        // Keys that nobody will read must not hold up the connection.
        while self.inbox.pop().is_some() {}
        self.pulse = None;
        self.ping = None;
        let mut parting = self.parting.take().unwrap_or_else(|| self.part(0, None));
        if parting.as_mut().poll(cx).is_ready() || !self.run(cx, READ_AHEAD) {
            self.session = None;
            return Poll::Ready(());
        }
        self.parting = Some(parting);
        if self.inbox.is_full() {
            cx.waker().wake_by_ref();
        }
        Poll::Pending
    }
}
