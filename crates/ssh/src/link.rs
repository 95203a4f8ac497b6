//! The session channel as a link. Polling the link is what runs the connection.

use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use russh::ChannelId;
use russh::server::Handle;
use term::link::{Incoming, Link};
use tokio::sync::mpsc;

/// How long a client gets to read its exit status and hang up.
const PARTING_TIME: Duration = Duration::from_secs(1);
const STANDARD_ERROR: u32 = 1;

type Task<T> = Pin<Box<dyn Future<Output = T> + Send>>;

/// What the handler passes to the link, in the order in which it came.
pub(crate) enum Input {
    Bytes(Vec<u8>),
    News(Incoming),
}

/// The line to an SSH caller.
pub struct SshLink {
    /// The connection, until it ends.
    session: Option<Task<Result<(), russh::Error>>>,
    handle: Handle,
    channel: ChannelId,
    input: mpsc::Receiver<Input>,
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
        input: mpsc::Receiver<Input>,
    ) -> Self {
        Self {
            session: Some(session),
            handle,
            channel,
            input,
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
        let farewell = async move {
            if let Some(complaint) = complaint {
                handle
                    .extended_data(channel, STANDARD_ERROR, complaint)
                    .await
                    .ok();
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
    fn run(&mut self, cx: &mut Context<'_>) -> bool {
        if let Some(session) = &mut self.session
            && let Poll::Ready(outcome) = session.as_mut().poll(cx)
        {
            tracing::debug!(?outcome, "SSH connection ended");
            self.session = None;
        }
        self.session.is_some()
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
        if self.input.is_empty() {
            self.run(cx);
        }
        let incoming = match ready!(self.input.poll_recv(cx)) {
            Some(Input::Bytes(bytes)) => {
                data.extend(bytes);
                Incoming::Data
            }
            Some(Input::News(news)) => news,
            None => Incoming::Closed,
        };
        self.input_ended = incoming == Incoming::Closed;
        Poll::Ready(incoming)
    }

    fn send(&mut self, bytes: &[u8]) {
        self.queue.extend_from_slice(bytes);
    }

    fn backlog(&self) -> usize {
        self.queue.len() + self.sending.as_ref().map_or(0, |&(_, count)| count)
    }

    fn poll_flush(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        let queued = self.poll_queue(cx);
        self.run(cx);
        queued
    }

    fn poll_close(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        // Keys that nobody will read must not hold up the connection.
        while let Poll::Ready(Some(_)) = self.input.poll_recv(cx) {}
        let mut parting = self.parting.take().unwrap_or_else(|| self.part(0, None));
        if parting.as_mut().poll(cx).is_ready() || !self.run(cx) {
            self.session = None;
            return Poll::Ready(());
        }
        self.parting = Some(parting);
        Poll::Pending
    }
}
