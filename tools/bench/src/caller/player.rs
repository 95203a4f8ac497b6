//! A caller who plays tt, or the floor, at two keys a second.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::time::{Instant, interval_at};

use super::screen::HEIGHT;
use super::well::Piece;
use super::{Caller, TT_TITLE};
use crate::crowd::Shared;
use crate::figures::spread;

const KEY_PERIOD: Duration = Duration::from_millis(500);
/// A game is given up after this long. First games are shorter, so that the endings are spread.
const GAME: Duration = Duration::from_secs(60);
/// Starts a game, and skips its countdown.
const START: &str = "\r\r";
const IN_GAME: &str = "Tally";
const RESULT: &str = "Play again";

/// Which server a player calls: doorsrv, or the bare one that it is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ServerKind {
    Doorsrv,
    /// It has no login, and its game never ends.
    Floor,
}

/// A key whose effect has not shown yet.
struct TimedKey {
    sent: Instant,
    /// The piece's top row when the key was sent.
    top: usize,
    /// The left column that it will move to.
    left: usize,
}

pub struct Player {
    caller: Caller,
    number: usize,
    kind: ServerKind,
    timed: Option<TimedKey>,
}

impl Player {
    /// Calls, and starts a game.
    pub async fn arrive(address: SocketAddr, number: usize, kind: ServerKind) -> Result<Self> {
        let mut caller;
        if kind == ServerKind::Floor {
            caller = Caller::connect(address).await?;
        } else {
            caller = Caller::log_in(address, number).await?;
            caller.ask("t", TT_TITLE).await?;
            caller.ask(START, IN_GAME).await?;
        }
        let has_piece = |screen: &_| Piece::find(screen).is_some();
        caller.wait_until(has_piece).await?;
        Ok(Self {
            caller,
            number,
            kind,
            timed: None,
        })
    }

    /// Plays one game after another until the crowd leaves.
    pub async fn play(mut self, shared: &Shared) -> Result<()> {
        if self.kind == ServerKind::Floor {
            return self.steer(shared, Duration::MAX).await;
        }
        let mut length = spread(self.number / 2, GAME);
        loop {
            self.steer(shared, length).await?;
            self.finish(shared).await?;
            if shared.is_leaving() {
                return Ok(());
            }
            self.caller.ask(START, IN_GAME).await?;
            length = GAME;
        }
    }

    /// Presses keys until the game is over, or it is time to give it up.
    async fn steer(&mut self, shared: &Shared, length: Duration) -> Result<()> {
        let began = Instant::now();
        let mut keys = interval_at(began + spread(self.number, KEY_PERIOD), KEY_PERIOD);
        loop {
            tokio::select! {
                biased;
                received = self.caller.receive() => {
                    received?;
                    self.watch(shared);
                    self.caller.answer().await?;
                }
                _ = keys.tick() => {
                    let told = shared.is_leaving() || shared.must_quit(self.number, began);
                    if told || began.elapsed() >= length || self.is_over() {
                        return Ok(());
                    }
                    self.press(shared).await?;
                }
            }
        }
    }

    fn is_over(&self) -> bool {
        let last_row = self.caller.screen.row(HEIGHT - 1);
        last_row.contains("Game over") || last_row.contains(RESULT)
    }

    async fn press(&mut self, shared: &Shared) -> Result<()> {
        let screen = &self.caller.screen;
        let Some(piece) = Piece::find(screen) else {
            return Ok(());
        };
        let side = piece.steer(screen);
        if self.timed.is_none() {
            self.timed = piece.after(side, screen).map(|left| TimedKey {
                sent: Instant::now(),
                top: piece.top,
                left,
            });
        }
        shared.notes().keys += 1;
        self.caller.send(side.key()).await
    }

    /// Stops the clock at the frame in which the piece has moved, and not at one in which it has
    /// only fallen. A key so late that the next piece comes first counts up to then.
    fn watch(&mut self, shared: &Shared) {
        let has_shown = |key: &mut TimedKey| {
            let piece = Piece::find(&self.caller.screen);
            piece.is_some_and(|piece| piece.left == key.left || piece.top < key.top)
        };
        let mut notes = shared.notes();
        notes.frames += 1;
        if let Some(key) = self.timed.take_if(has_shown) {
            notes.key_to_screen.push(key.sent.elapsed());
        }
    }

    /// Quits the game if it is still on, and notes the score on the page that follows.
    async fn finish(&mut self, shared: &Shared) -> Result<()> {
        let (asked, quitting) = (Instant::now(), !self.is_over());
        if let Some(key) = self.timed.take() {
            shared.notes().key_to_screen.push(key.sent.elapsed());
        }
        let keys = if quitting { "q" } else { "" };
        self.caller.ask(keys, RESULT).await?;
        if quitting {
            shared.notes().quit_to_result.push(asked.elapsed());
        }
        let screen = &self.caller.screen;
        let points = screen.number_after("  Score ");
        shared.scored(points.with_context(|| format!("no score shows on:\n{screen}"))?);
        Ok(())
    }
}
