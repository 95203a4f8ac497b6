//! Which program is calling, and the ways in which some have to be treated differently.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use term::link::Meter;
use tokio::time::{Instant, sleep_until};

const VERSION: &[u8] = b"SSH-2.0-";
/// Enough of the client's first line to hold its name.
const KEPT: usize = 32;
/// The clients that are known to answer a request that they do not support. Others get none:
/// one that ignored it, or took it for an error, would lose a live call.
const ANSWER_PINGS: [&str; 3] = ["OpenSSH", "PuTTY", "paramiko"];
/// A second try that russh has not passed on after this long never will be.
const RETRY_TIME: Duration = Duration::from_secs(1);

/// Its clones are one client.
#[derive(Clone)]
pub(crate) struct Client {
    meter: Meter,
    state: Arc<Mutex<State>>,
}

struct State {
    greeting: Vec<u8>,
    /// When the client was last answered; `None` while it is waiting for us.
    its_turn_since: Option<Instant>,
    /// The meter's total when a try was refused, until the next try reaches us.
    refused_at: Option<u64>,
}

impl Client {
    pub fn new(meter: Meter) -> Self {
        let state = State {
            greeting: Vec::new(),
            its_turn_since: Some(Instant::now()),
            refused_at: None,
        };
        Self {
            meter,
            state: Arc::new(Mutex::new(state)),
        }
    }

    /// Takes the name from the first bytes. russh tells it only after the login.
    pub fn hear(&self, bytes: &[u8]) {
        let greeting = &mut self.state().greeting;
        greeting.extend(bytes.iter().take(KEPT - greeting.len()));
    }

    pub fn answers_pings(&self) -> bool {
        ANSWER_PINGS.iter().any(|name| self.is(name))
    }

    pub fn began_try(&self) {
        let mut state = self.state();
        (state.its_turn_since, state.refused_at) = (None, None);
    }

    pub fn was_answered(&self, is_refused: bool) {
        let mut state = self.state();
        state.its_turn_since = Some(Instant::now());
        state.refused_at = is_refused.then(|| self.meter.total());
    }

    /// Resolves once the client has taken `patience` over one step of logging in.
    pub async fn dawdles(&self, patience: Duration) {
        loop {
            let since = self.state().its_turn_since;
            sleep_until(since.unwrap_or_else(Instant::now) + patience).await;
            if since.is_some() && self.state().its_turn_since == since {
                return;
            }
        }
    }

    /// Resolves if the client is waiting for an answer that will never come.
    ///
    /// paramiko asks for the login service anew before each try. russh drops every such request
    /// but the first without telling us, and has no way for us to answer it.
    pub async fn stuck(&self) {
        if !self.is("paramiko") {
            return std::future::pending().await;
        }
        loop {
            let before = self.unanswered_since();
            tokio::time::sleep(RETRY_TIME).await;
            if before.is_some() && self.unanswered_since() == before {
                return;
            }
        }
    }

    fn unanswered_since(&self) -> Option<u64> {
        let refused_at = self.state().refused_at;
        refused_at.filter(|&total| self.meter.total() > total)
    }

    fn is(&self, name: &str) -> bool {
        let state = self.state();
        let software = state.greeting.strip_prefix(VERSION);
        software.is_some_and(|software| software.starts_with(name.as_bytes()))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
