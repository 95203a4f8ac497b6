//! A simulated caller.

use std::ops::Deref;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, timeout_at};

use super::Emulator;
use super::window::WindowLink;
use crate::link::{Hints, Incoming, StreamLink};
use crate::{Look, Session, Signal, Signals, Size};

const PATIENCE: Duration = Duration::from_secs(120);

/// Types keys and reads the screen. Dropping it hangs up.
pub struct TestCaller {
    line: DuplexStream,
    emulator: Emulator,
    signals: Signals,
    news: mpsc::UnboundedSender<Incoming>,
    hints: watch::Receiver<Hints>,
}

impl TestCaller {
    /// A caller with an 80x24 terminal, and the host's end of the call.
    pub fn connect(look: Look) -> (Self, Session) {
        Self::with_window(look, Size::STANDARD)
    }

    /// The same with a window of any size.
    pub fn with_window(look: Look, window: Size) -> (Self, Session) {
        let (line, far_end) = tokio::io::duplex(1 << 16);
        let (news, told) = (mpsc::unbounded_channel(), watch::channel(Hints::default()));
        let mut session = Session::new(Box::new(WindowLink {
            stream: StreamLink::new(far_end),
            news: news.1,
            hints: told.0,
        }));
        session.set_size(window);
        session.set_look(look);
        let caller = Self {
            line,
            emulator: Emulator::new(look.charset, window),
            news: news.0,
            hints: told.1,
            signals: session.signals(),
        };
        (caller, session)
    }

    /// Sends keys, and lets the door react for a millisecond.
    pub async fn send(&mut self, keys: impl AsRef<[u8]>) {
        self.line
            .write_all(keys.as_ref())
            .await
            .expect("the call is open");
        self.wait(Duration::from_millis(1)).await;
    }

    /// Changes the window, and lets the door react for a millisecond.
    pub async fn resize(&mut self, window: Size) {
        self.emulator.resize(window);
        self.tell(Incoming::Resize(window)).await;
    }

    /// Clicks on a cell of the window.
    pub async fn click_at(&mut self, x: usize, y: usize) {
        self.tell(Incoming::Click { x, y }).await;
    }

    /// Waits for `text`, and clicks where it last appears.
    pub async fn click(&mut self, text: &str) {
        self.expect(text).await;
        let (x, y) = self.find(text).expect("the text is on one row");
        self.click_at(x, y).await;
    }

    async fn tell(&mut self, news: Incoming) {
        self.news.send(news).expect("the call is open");
        self.wait(Duration::from_millis(1)).await;
    }

    /// What a browser would last have been told.
    pub fn hints(&self) -> Hints {
        self.hints.borrow().clone()
    }

    /// Waits for a page, and checks that it shows all of `words` and can be read.
    pub async fn expect_page(&mut self, words: &[&str]) {
        for word in words {
            self.expect(word).await;
        }
        self.wait(Duration::from_millis(1)).await;
        self.assert_page(words);
    }

    /// Sends what the host would, such as the end of the caller's time.
    pub async fn signal(&mut self, signal: Signal) {
        assert!(self.signals.send(signal), "the call is open");
        self.wait(Duration::from_millis(1)).await;
    }

    /// Watches the screen for `time`, or until the call ends.
    pub async fn wait(&mut self, time: Duration) {
        let deadline = Instant::now() + time;
        while self.read(deadline, usize::MAX).await {}
    }

    /// The same over a link that carries only so many bytes a second.
    pub async fn wait_slowly(&mut self, time: Duration, bytes_per_second: usize) {
        for _ in 0..time.as_millis() / 100 {
            let tenth = Instant::now() + Duration::from_millis(100);
            self.read(tenth, bytes_per_second / 10).await;
            tokio::time::sleep_until(tenth).await;
        }
    }

    /// Watches until `text` is on the screen. Panics, with the screen, if it never is.
    pub async fn expect(&mut self, text: &str) {
        let deadline = Instant::now() + PATIENCE;
        while !self.text().contains(text) {
            let more = self.read(deadline, usize::MAX).await;
            assert!(more, "never saw {text:?} on:\n{}", self.text());
        }
    }

    async fn read(&mut self, deadline: Instant, most: usize) -> bool {
        let mut bytes = vec![0; most.min(1 << 14)];
        let Ok(Ok(count @ 1..)) = timeout_at(deadline, self.line.read(&mut bytes)).await else {
            return false;
        };
        let answers = self.emulator.feed(&bytes[..count]);
        self.line.write_all(&answers).await.ok();
        true
    }
}

impl Deref for TestCaller {
    type Target = Emulator;

    fn deref(&self) -> &Emulator {
        &self.emulator
    }
}
