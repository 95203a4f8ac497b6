//! A caller: a telnet client with a terminal, who reads the screen and types.

pub mod player;
mod screen;
mod telnet;
pub mod well;

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

pub use screen::Screen;
use telnet::Telnet;

use crate::seed;

/// A caller who waits for longer than this counts as dropped.
const PATIENCE: Duration = Duration::from_secs(60);

/// Words that only the welcome screen has.
pub const WELCOME: &str = "New account";
/// Words that only the lobby has.
const GREETING: &str = "Welcome back";
pub const LOBBY: &str = "Who is on";
/// Words that only tt's title page has.
pub const TT_TITLE: &str = "All-time scores";

pub struct Caller {
    stream: TcpStream,
    telnet: Telnet,
    parser: vte::Parser,
    input: Box<[u8; 2048]>,
    pub screen: Screen,
}

impl Caller {
    pub async fn connect(address: SocketAddr) -> Result<Self> {
        let stream = timeout(PATIENCE, TcpStream::connect(address)).await??;
        stream.set_nodelay(true)?;
        Ok(Self {
            stream,
            telnet: Telnet::default(),
            parser: vte::Parser::new(),
            input: Box::new([0; _]),
            screen: Screen::default(),
        })
    }

    /// Calls, logs in to the account with this number, and stops in the lobby.
    pub async fn log_in(address: SocketAddr, number: usize) -> Result<Self> {
        let mut caller = Self::connect(address).await?;
        caller.wait_for(WELCOME).await?;
        caller.ask("l", "Password:").await?;
        let login = format!("{}\r{}\r", seed::handle(number), seed::PASSWORD);
        caller.send(&login).await?;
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
        let length = self.stream.read(&mut self.input[..]).await?;
        ensure!(length > 0, "the server hung up on:\n{}", self.screen);
        let input = &mut self.input[..length];
        let text = self.telnet.take_commands(input, &mut self.screen.replies);
        self.parser.advance(&mut self.screen, text);
        Ok(())
    }

    /// Answers the negotiation and the cursor requests that have been read.
    pub async fn answer(&mut self) -> Result<()> {
        self.stream.write_all(&self.screen.replies).await?;
        self.screen.replies.clear();
        Ok(())
    }

    pub async fn send(&mut self, keys: &str) -> Result<()> {
        Ok(self.stream.write_all(keys.as_bytes()).await?)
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
