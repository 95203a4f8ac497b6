//! The game's screen: a bar of keys, the sky, and the status line as its ground.

mod bars;
mod battle;
mod notices;
mod projection;
pub mod race;
mod radar;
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
pub use battle::BLAST_TIME;
use battle::Battle;
pub use notices::{Banner, Dialog};
pub use radar::Radar;

/// A moment of a game, which can be drawn at any size.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    pub battle: Battle,
    pub banner: Option<Banner>,
    pub dialog: Option<Dialog>,
    /// A line for the dialog.
    pub warning: Option<&'static str>,
    pub radar: Option<Radar>,
    status: Status,
}

impl Picture {
    /// Catches up with `game`. New words take their columns in the player's `page`.
    pub fn follow(&mut self, game: &Invaders, page: Rect) {
        self.battle.follow(game, self.divide(page).0);
        self.status = Status::of(game);
    }

    /// A copy that asks no questions, and has all its pictures whatever the player's line.
    pub fn for_watchers(&self) -> Self {
        let mut copy = self.clone();
        copy.dialog = self.dialog.map(|_| Dialog::Waiting);
        (copy.battle.bare, copy.warning) = (false, None);
        copy
    }

    /// Draws on a blank screen. Row 0 has only keys, so a watcher's page can take it over.
    pub fn draw(&self, screen: &mut Screen) {
        let (page, (sky, beside)) = (screen.area(), self.divide(screen.area()));
        scenery::draw(screen, sky);
        // The words are hidden, so that a pause is no time to read them in.
        if self.dialog.is_none() {
            self.battle.draw(screen, sky);
        }
        if let Some(radar) = &self.radar {
            radar.draw(screen, beside, self.status.score(), !self.battle.bare);
        }
        bars::keys(screen, page.row(0));
        self.status.draw(screen, page.split_bottom(1).1);
        if let Some(banner) = self.banner {
            banner.draw(screen, sky);
        }
        if let Some(dialog) = self.dialog {
            dialog.draw(screen, self.warning);
        }
    }

    /// The sky, and the place for the radar.
    fn divide(&self, page: Rect) -> (Rect, Rect) {
        let radar = self.radar.as_ref().map_or(0, |_| Radar::width(page));
        page.inset(0, 1).split_right(radar)
    }
}
