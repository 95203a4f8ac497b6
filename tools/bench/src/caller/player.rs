//! A caller who plays tt, or the floor, at two keys a second.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tokio::time::{Instant, interval_at, sleep};

use super::screen::HEIGHT;
use super::timed::TimedKey;
use super::well::Piece;
use super::{Caller, Port, TT_TITLE};
use crate::crowd::Shared;
use crate::figures::{scatter, spread};
use crate::floor::FALL;

const KEY_PERIOD: Duration = Duration::from_millis(500);
/// A game is given up after this long. First games are shorter, so that the endings are spread.
const GAME: Duration = Duration::from_secs(60);
/// Starts a game, and skips its countdown.
const START: &str = "\r\r";
const IN_GAME: &str = "Tally";
const RESULT: &str = "Play again";
const SAVED: &str = "Score saved";
const RANK: &str = "rank ";

/// Which server a player calls: doorsrv, or the bare one that it is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ServerKind {
    Doorsrv,
    /// It has no login, and its game never ends.
    Floor,
}

/// What shows that a key has had its effect.
struct Move {
    /// The piece's top row when the key was sent.
    top: usize,
    /// The left column that it will move to.
    left: usize,
}

pub struct Player {
    caller: Caller,
    number: usize,
    kind: ServerKind,
    timed: Option<TimedKey<Move>>,
    /// Where the piece last showed.
    piece: Option<Piece>,
    /// Whether the player has ended a game together with the others.
    has_joined_rush: bool,
}

impl Player {
    /// Calls, and goes as far as the page from which a key starts a game.
    pub async fn arrive(port: impl Into<Port>, number: usize, kind: ServerKind) -> Result<Self> {
        let port = port.into();
        let mut caller;
        if kind == ServerKind::Floor {
            caller = Caller::connect(port.address).await?;
        } else {
            caller = Caller::log_in(port, number).await?;
            caller.ask("t", TT_TITLE).await?;
        }
        Ok(Self {
            caller,
            number,
            kind,
            timed: None,
            piece: None,
            has_joined_rush: false,
        })
    }

    /// Starts the first game, and waits for its piece.
    pub async fn start(&mut self) -> Result<()> {
        match self.kind {
            ServerKind::Floor => self.caller.send(START).await?,
            ServerKind::Doorsrv => self.caller.ask(START, IN_GAME).await?,
        }
        let has_piece = |screen: &_| Piece::find(screen).is_some();
        self.caller.wait_until(has_piece).await
    }

    /// Plays one game after another until the crowd leaves.
    pub async fn play(mut self, shared: &Shared) -> Result<()> {
        // Without this pause, pieces would fall in the order in which their callers connected. That is
        // also the order of their sockets in memory, which makes a server quicker than it would be
        // with real callers.
        sleep(scatter(self.number, FALL)).await;
        self.start().await?;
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
        self.piece = Piece::find(&self.caller.screen);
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
                    let told = shared.is_leaving() || self.is_told_to_quit(shared);
                    if told || began.elapsed() >= length || self.is_over() {
                        return Ok(());
                    }
                    self.press(shared).await?;
                }
            }
        }
    }

    fn is_told_to_quit(&self, shared: &Shared) -> bool {
        !self.has_joined_rush && shared.is_in_rush(self.number)
    }

    fn is_over(&self) -> bool {
        let last_row = self.caller.screen.row(HEIGHT - 1);
        last_row.contains("Game over") || last_row.contains(RESULT)
    }

    async fn press(&mut self, shared: &Shared) -> Result<()> {
        let screen = &self.caller.screen;
        let Some(piece) = self.piece else {
            return Ok(());
        };
        let side = piece.steer(screen);
        let left = piece.after(side, screen);
        match (shared.note_key(left.is_some()).zip(left), &mut self.timed) {
            (Some((sent, _)), Some(first)) => first.hold_up(sent),
            (Some((sent, left)), timed) => {
                let top = piece.top;
                *timed = Some(TimedKey::new(sent, Move { top, left }));
            }
            (None, _) => {}
        }
        self.caller.send(side.key()).await
    }

    /// Counts a frame if the piece is somewhere new. Frames that arrive together show as one,
    /// and count as one.
    ///
    /// The clock stops at the frame in which the piece has moved sideways, and not at one in which
    /// it has only fallen. A key so late that the next piece comes first counts up to then.
    fn watch(&mut self, shared: &Shared) {
        let screen = &self.caller.screen;
        let before = self.piece;
        self.piece = before.map_or_else(|| Piece::find(screen), |piece| piece.follow(screen));
        let Some(piece) = self.piece.filter(|_| self.piece != before) else {
            return;
        };
        shared.note_frame(before.is_none_or(|before| before.top != piece.top));
        let has_shown =
            |key: &mut TimedKey<Move>| piece.left == key.effect.left || piece.top < key.effect.top;
        if let Some(key) = self.timed.take_if(has_shown) {
            key.note_shown(shared);
        }
    }

    /// Quits the game if it is still on, and notes the score on the page that follows.
    async fn finish(&mut self, shared: &Shared) -> Result<()> {
        let (asked, is_rush) = (Instant::now(), self.is_told_to_quit(shared));
        if let Some(key) = self.timed.take() {
            key.note_shown(shared);
        }
        let keys = if self.is_over() { "" } else { "q" };
        self.caller.ask(keys, RESULT).await?;
        let screen = &self.caller.screen;
        let points = screen.number_after("  Score ");
        let points = points.with_context(|| format!("no score shows on:\n{screen}"))?;
        ensure!(
            points == 0 || screen.shows(SAVED) && screen.shows(RANK),
            "no score was saved and ranked on:\n{screen}"
        );
        if points > 0 {
            shared.stored(points);
        }
        if is_rush {
            self.has_joined_rush = true;
            shared.note_result(asked.elapsed(), points > 0);
        }
        Ok(())
    }
}
