//! Playing a game in a small task of its own.
//!
//! Each time that a call wakes, its task goes down through every stage of the call to reach the
//! game, and on a busy board each stage has to be fetched from memory. A game's own task holds only
//! the game and the terminal, side by side.

use std::panic::{AssertUnwindSafe, resume_unwind};

use futures_util::FutureExt;
use tokio_util::task::AbortOnDropHandle;

use super::{Ended, Terminal};
use crate::Prefetching;
use crate::link::StreamLink;

/// A game that borrows nothing, so that [`Terminal::run_apart`] can take it.
pub trait RunsApart: Send + 'static {
    /// Plays until the game ends or the player quits.
    fn run(&mut self, term: &mut Terminal) -> impl Future<Output = Result<(), Ended>> + Send;
}

impl Terminal {
    /// Runs `game` as [`RunsApart::run`] does, at less cost for each frame, and gives it back.
    /// This is not cancel safe: dropping the future hangs up.
    pub fn run_apart<G: RunsApart>(
        &mut self,
        mut game: G,
    ) -> impl Future<Output = (Box<G>, Result<(), Ended>)> {
        let hung_up = Self::new(Box::new(StreamLink::new(tokio::io::empty()))).0;
        let mut term = std::mem::replace(self, hung_up);
        let playing = Prefetching::new(async move {
            let outcome = AssertUnwindSafe(game.run(&mut term)).catch_unwind().await;
            (Box::new(term), Box::new(game), outcome)
        });
        let task = AbortOnDropHandle::new(tokio::spawn(playing));
        async move {
            let (term, game, outcome) = match task.await {
                Ok(returned) => returned,
                Err(failure) if failure.is_panic() => resume_unwind(failure.into_panic()),
                // Only the end of the runtime cancels the task, and that cancels this one too.
                Err(_) => std::future::pending().await,
            };
            *self = *term;
            (game, outcome.unwrap_or_else(|panic| resume_unwind(panic)))
        }
    }
}
