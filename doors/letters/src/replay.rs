//! A recorded game, to watch.

use std::time::Duration;

use kit::replay::{Figures, Playback, Recording, Rerun};
use kit::{Screen, Unreadable};

use crate::rules::Game;
use crate::view::{BLAST_TIME, Banner, Picture};

pub fn open(recording: &Recording) -> Result<Box<dyn Playback>, Unreadable> {
    Ok(Box::new(Watched {
        game: Game::rerun(recording)?,
        picture: Picture::default(),
    }))
}

struct Watched {
    game: Rerun<Game<'static>>,
    picture: Picture,
}

impl Playback for Watched {
    fn advance(&mut self, to: Duration) {
        let stage = |time: Duration| time.as_millis() / BLAST_TIME.as_millis();
        let (battle, before) = (&mut self.picture.battle, self.game.now());
        // What a skip passes over has long gone out.
        let shown_from = to.saturating_sub(4 * BLAST_TIME);
        self.game
            .advance(shown_from, &mut |_, event| battle.note(event));
        let stages = stage(to).saturating_sub(stage(before));
        (0..stages.min(8)).for_each(|_| battle.age_blasts());
        self.game.advance(to, &mut |_, event| battle.note(event));
    }

    fn figures(&self) -> Figures {
        self.game.figures(self.game.now())
    }

    fn draw(&mut self, screen: &mut Screen) {
        self.picture.banner = Banner::of(&self.game);
        self.picture.follow(&self.game, screen.area());
        self.picture.draw(screen);
    }
}
