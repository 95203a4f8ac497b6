//! A recorded game: to watch, or to play against.

use std::time::Duration;

use kit::replay::{Figures, Playback, Recording, Rerun};
use kit::{Screen, Unreadable};

use crate::options::Options;
use crate::rules::{Action, Cleared, Event, Game, Step};
use crate::view::View;

/// How long a key stays lit after it was obeyed.
const KEY_GLOW: Duration = Duration::from_millis(160);

pub fn open(recording: &Recording) -> Result<Box<dyn Playback>, Unreadable> {
    let (game, setup) = Game::rerun(recording)?;
    Ok(Box::new(Watched {
        game,
        options: Options {
            level: setup.level,
            preview: setup.preview,
            ghost: setup.ghost,
            ..Options::default()
        },
        cleared: Cleared::default(),
        pressed: None,
    }))
}

struct Watched {
    game: Rerun<Game>,
    options: Options,
    /// The rows that the last step filled.
    cleared: Cleared,
    pressed: Option<(Action, Duration)>,
}

impl Playback for Watched {
    fn advance(&mut self, to: Duration) {
        self.game.advance(to, &mut |_, event| {
            let (Event::Fell(step) | Event::Acted(_, step)) = event;
            self.cleared = match step {
                Step::Locked(_, cleared) => cleared,
                _ => Cleared::default(),
            };
            if let Event::Acted(action, _) = event {
                self.pressed = Some((action, to));
            }
        });
    }

    fn figures(&self) -> Figures {
        self.game.figures()
    }

    fn draw(&mut self, screen: &mut Screen) {
        let goes_on = self.game.next_change().is_some();
        let glows = |&(_, at): &(_, Duration)| goes_on && self.game.now() < at + KEY_GLOW;
        let pressed = self.pressed.filter(glows).map(|(action, _)| action);
        let cleared = Some(self.cleared).filter(|_| goes_on).unwrap_or_default();
        View::recorded(&self.game, self.options, cleared, pressed).draw(screen);
    }
}

/// Somebody's game with the same pieces. It waits whenever it has placed one more than the player
/// has, or it would show what comes next.
pub struct Rival {
    pub game: Rerun<Game>,
    waited: Duration,
}

impl Rival {
    pub fn new(recording: &Recording) -> Option<Self> {
        Some(Self {
            game: Game::rerun(recording).ok()?.0,
            waited: Duration::ZERO,
        })
    }

    /// When it next moves, on the clock of a player who has placed so many `pieces`.
    pub fn due(&self, pieces: u32) -> Option<Duration> {
        let next = self.game.next_change();
        Some(next.filter(|_| self.game.pieces() <= pieces)? + self.waited)
    }

    pub fn catch_up(&mut self, now: Duration, pieces: u32) {
        while let Some(due) = self.due(pieces).filter(|&due| due <= now) {
            self.game.advance(due - self.waited, &mut |_, _| {});
        }
        if self.game.pieces() > pieces {
            self.waited = now.saturating_sub(self.game.now());
        }
    }
}
