//! The game's screen: a bar of keys, the sky, and the status line as its ground.

mod bars;
mod battle;
mod notices;
mod projection;
pub mod result;
mod scenery;
mod sprites;
#[cfg(test)]
mod tests;
pub mod title;

use kit::{Rect, Screen};

use crate::rules::Invaders;
use bars::Status;
pub use bars::{FASTER, PAUSE};
use battle::Battle;
pub use notices::{Banner, Dialog};

/// A moment of a game, which can be drawn at any size.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    pub battle: Battle,
    pub banner: Option<Banner>,
    pub dialog: Option<Dialog>,
    status: Status,
}

impl Picture {
    /// Catches up with `game`. New words take their columns in the player's `page`.
    pub fn follow(&mut self, game: &Invaders, page: Rect) {
        self.battle.follow(game, sky(page));
        self.status = Status::of(game);
    }

    /// A copy that asks no questions, and has all its pictures whatever the player's line.
    pub fn for_watchers(&self) -> Self {
        let mut copy = self.clone();
        copy.dialog = self.dialog.map(|_| Dialog::Waiting);
        copy.battle.bare = false;
        copy
    }

    /// Draws on a blank screen. Row 0 has only keys, so a watcher's page can take it over.
    pub fn draw(&self, screen: &mut Screen) {
        let (page, sky) = (screen.area(), sky(screen.area()));
        scenery::draw(screen, sky);
        self.battle.draw(screen, sky);
        bars::keys(screen, page.row(0));
        self.status.draw(screen, page.split_bottom(1).1);
        if let Some(banner) = self.banner {
            banner.draw(screen, sky);
        }
        if let Some(dialog) = self.dialog {
            dialog.draw(screen);
        }
    }
}

fn sky(page: Rect) -> Rect {
    page.inset(0, 1)
}
