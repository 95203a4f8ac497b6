//! Where each part of a round goes, on a screen of any size.

use kit::{Rect, Screen};

use super::wheel;

/// From this width the whole alphabet has one row.
const ONE_ROW_OF_LETTERS: usize = 78;
/// The widths from which the news needs one row, and the question shares one with its buttons.
const ONE_ROW_OF_NEWS: usize = 70;
const ONE_ROW_OF_QUESTION: usize = 80;

pub struct Plan {
    pub tiles: Rect,
    /// The row under the tiles, with the category.
    pub ledge: Rect,
    pub status: Rect,
    /// It has no rows in the lowest windows, where the wheel turns in place of the letters.
    pub wheel: Rect,
    pub letters: Rect,
    /// The news, the question and its buttons.
    pub foot: Rect,
}

impl Plan {
    pub fn of(screen: &Screen) -> Self {
        let body = screen.area().split_top(1).1;
        if screen.is_compact() {
            Self::stacked(body)
        } else {
            Self::standard(body)
        }
    }

    /// The wheel stands between two panels.
    fn standard(body: Rect) -> Self {
        let (tiles, rest) = body.split_top(9);
        let (ledge, rest) = rest.split_top(1);
        let (stage, foot) = rest.split_bottom(2);
        let (status, rest) = stage.split_left(15);
        let (wheel, letters) = rest.split_left(wheel::WIDTH);
        Self {
            tiles,
            ledge,
            status: status.split_top(1).1.split_left(2).1,
            wheel,
            letters: letters.split_top(1).1,
            foot,
        }
    }

    /// Each part has the whole width. They start as low as they can be, and grow in turn.
    fn stacked(body: Rect) -> Self {
        const TILES: usize = 0;
        const WHEEL: usize = 1;
        const LETTERS: usize = 2;
        const FOOT: usize = 3;
        const LEDGE_AND_STATUS: usize = 2;
        let rows_under = |width| 1 + usize::from(body.width < width);
        let letters = rows_under(ONE_ROW_OF_LETTERS);
        let foot = rows_under(ONE_ROW_OF_NEWS) + rows_under(ONE_ROW_OF_QUESTION);
        let mut rows = [3, 0, letters, foot];
        for (part, wanted) in [
            (WHEEL, 2),
            (TILES, 5),
            (TILES, 6),
            (WHEEL, 3),
            (WHEEL, wheel::LEAST_ROUND),
            (TILES, 7),
            (LETTERS, 2 * letters),
            (FOOT, foot + 2),
            (TILES, 9),
            (WHEEL, wheel::LEAST_ROUND + 1),
            (WHEEL, wheel::HEIGHT),
        ] {
            let others = LEDGE_AND_STATUS + rows.iter().sum::<usize>() - rows[part];
            if others + wanted <= body.height {
                rows[part] = wanted;
            }
        }
        let (rest, foot) = body.split_bottom(rows[FOOT]);
        let (rest, letters) = rest.split_bottom(rows[LETTERS]);
        let (rest, wheel) = rest.split_bottom(rows[WHEEL]);
        let (rest, status) = rest.split_bottom(1);
        let (tiles, ledge) = rest.split_bottom(1);
        Self {
            tiles,
            ledge,
            status,
            wheel,
            letters,
            foot,
        }
    }
}
