//! The leader's well, beside the player's.

use kit::widgets::arcade::Leader;
use kit::{Screen, tagged};

use super::shaft::{Shaft, Squares};
use super::tile::Tile;
use crate::rules::Tetris;

const FINISHED: &str = " Finished ";

#[derive(Clone)]
pub struct RivalWell {
    name: String,
    tag: Option<String>,
    squares: Squares,
    score: u32,
    is_finished: bool,
}

impl RivalWell {
    pub fn new(leader: &Leader) -> Self {
        Self {
            name: leader.name.clone(),
            tag: leader.tag.clone(),
            squares: Squares::EMPTY,
            score: 0,
            is_finished: false,
        }
    }

    pub fn follow(&mut self, game: &Tetris, with_piece: bool, is_finished: bool) {
        (self.squares, self.score) = (Squares::of(&game.well), game.score);
        self.is_finished = is_finished;
        for at in game.piece.squares().into_iter().filter(|_| with_piece) {
            self.squares.set(at, Tile::Falling(game.piece.kind));
        }
    }

    pub fn hide(&mut self) {
        self.squares = Squares::EMPTY;
    }

    /// The name and the score are on a plate across the mouth of the well.
    pub fn draw(&self, screen: &mut Screen, shaft: &Shaft) {
        let (theme, inside) = (screen.theme(), shaft.inside);
        shaft.draw_squares(screen, &self.squares);
        let mut plate = inside.row(0);
        (plate.x, plate.width) = (plate.x - 1, plate.width + 2);
        screen.fill(plate, ' ', theme.bar);
        let score = self.score.to_string();
        let margin = plate.width / 20;
        let (left, right) = plate.inset(margin, 0).split_right(score.len());
        let name = tagged(&self.name, self.tag.as_deref(), left.width - 1);
        screen.text(left.x, plate.y, &name, theme.bar);
        screen.text(right.x, plate.y, &score, theme.bar_key());
        if self.is_finished {
            let place = inside.middle(FINISHED.len(), 1);
            screen.text(place.x, place.y, FINISHED, theme.bar);
        }
    }
}
