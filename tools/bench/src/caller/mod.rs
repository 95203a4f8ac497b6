//! A caller: a client with a terminal, who reads the screen and types.

pub mod battler;
mod line;
pub mod player;
mod screen;
mod stack;
mod telnet;
mod timed;
pub mod well;

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tokio::time::timeout;

use line::Line;
pub use line::{Port, Transport};
pub use screen::Screen;

use crate::seed;

/// A caller who waits for longer than this counts as dropped.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Words that only the welcome screen has.
pub const WELCOME: &str = "New account";
/// Words that only the lobby has.
const GREETING: &str = "Welcome back";
pub const LOBBY: &str = "Who is on";
/// Words that only tt's title page has.
pub const TT_TITLE: &str = "All-time scores";

pub struct Caller {
    line: Line,
    parser: vte::Parser,
    pub screen: Screen,
}

impl Caller {
    /// Calls by telnet.
    pub async fn connect(address: SocketAddr) -> Result<Self> {
        Self::dial(address.into(), 0).await
    }

    async fn dial(port: Port, account: usize) -> Result<Self> {
        Ok(Self {
            line: timeout(PATIENCE, Line::open(port, account)).await??,
            parser: vte::Parser::new(),
            screen: Screen::default(),
        })
    }

    /// Calls, logs in to the account with this number, and stops in the lobby.
    pub async fn log_in(port: impl Into<Port>, number: usize) -> Result<Self> {
        let port = port.into();
        let mut caller = Self::dial(port, number).await?;
        if port.transport != Transport::Ssh {
            caller.wait_for(WELCOME).await?;
            caller.ask("l", "Password:").await?;
            let login = format!("{}\r{}\r", seed::handle(number), seed::PASSWORD);
            caller.send(&login).await?;
        }
        caller
            .wait_until(|screen| screen.shows(LOBBY) || screen.shows(GREETING))
            .await?;
        if caller.screen.shows(GREETING) {
            caller.ask("\r", LOBBY).await?;
        }
        Ok(caller)
    }

    /// Reads once. This is cancel safe.
    pub async fn receive(&mut self) -> Result<()> {
        let show = |text: &[u8], replies: &[u8]| {
            self.screen.replies.extend_from_slice(replies);
            self.parser.advance(&mut self.screen, text);
        };
        let is_open = self.line.receive(show).await?;
        ensure!(is_open, "the server hung up on:\n{}", self.screen);
        Ok(())
    }

    /// Answers the negotiation and the cursor requests that have been read.
    pub async fn answer(&mut self) -> Result<()> {
        self.line.send(&self.screen.replies).await?;
        self.screen.replies.clear();
        Ok(())
    }

    pub async fn send(&mut self, keys: &str) -> Result<()> {
        self.line.send(keys.as_bytes()).await
    }

    /// Reads and answers until the screen is `ready`.
    pub async fn wait_until(&mut self, ready: impl Fn(&Screen) -> bool) -> Result<()> {
        let waiting = async {
            while !ready(&self.screen) {
                self.receive().await?;
                self.answer().await?;
            }
            Ok(())
        };
        let outcome = timeout(PATIENCE, waiting).await;
        outcome.with_context(|| format!("the screen stayed at:\n{}", self.screen))?
    }

    pub async fn wait_for(&mut self, words: &str) -> Result<()> {
        self.wait_until(|screen| screen.shows(words)).await
    }

    /// Types `keys`, and waits for `words` to show.
    pub async fn ask(&mut self, keys: &str, words: &str) -> Result<()> {
        self.send(keys).await?;
        self.wait_for(words).await
    }
}
