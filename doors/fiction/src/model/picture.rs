//! Pictures, drawn as numbered outlines.

use kit::Rect;
use zmachine::Picture;

use super::window::from_one;
use super::{Cell, Model};

impl Model {
    pub(super) fn draw_picture(&mut self, picture: Picture) {
        let (area, pen) = (self.place_of(picture), self.pen().for_picture());
        if area.width == 0 || area.height == 0 {
            return;
        }
        let (right, bottom) = (area.x + area.width - 1, area.y + area.height - 1);
        self.grid.fill(area, Cell::new('─', pen));
        self.grid.fill(area.inset(0, 1), Cell::new('│', pen));
        self.grid.fill(area.inset(1, 1), Cell::new('░', pen));
        let corners = [
            (area.x, bottom, '└'),
            (right, bottom, '┘'),
            (area.x, area.y, '┌'),
            (right, area.y, '┐'),
        ];
        for (x, y, corner) in corners {
            self.grid.set(x, y, Cell::new(corner, pen));
        }
        if area.height >= 3 {
            let number = picture.number.to_string();
            for (x, digit) in (area.x + 1..right).rev().zip(number.chars().rev()) {
                self.grid.set(x, bottom - 1, Cell::new(digit, pen));
            }
        }
    }

    pub(super) fn erase_picture(&mut self, picture: Picture) {
        self.grid
            .fill(self.place_of(picture), Cell::blank(self.pen()));
    }

    /// Where a picture goes. It is clipped only to a window whose height was cut down (see
    /// `Window::folded`): sizes are rounded to cells, so otherwise a border would lose a side.
    fn place_of(&self, picture: Picture) -> Rect {
        let window = self.window();
        let row = window.unfold(from_one(picture.row));
        let room = if window.folded > 0 {
            window.height.saturating_sub(row)
        } else {
            u16::MAX
        };
        Rect::new(
            window.area().x + usize::from(from_one(picture.column)),
            window.area().y + usize::from(row),
            picture.size.width.into(),
            picture.size.height.min(room).into(),
        )
    }
}
