//! Where each part of a round goes, on a screen of any size.

use kit::{Rect, Screen};

use super::wheel;

/// From this width the whole alphabet has one row.
const ONE_ROW_OF_LETTERS: usize = 78;
/// The widths from which the news needs one row, and the question shares one with its buttons.
pub const ONE_ROW_OF_NEWS: usize = 70;
const ONE_ROW_OF_QUESTION: usize = 80;

/// The parts of a stacked plan whose heights vary.
const TILES: usize = 0;
const STATUS: usize = 1;
const WHEEL: usize = 2;
const LETTERS: usize = 3;
const FOOT: usize = 4;

pub struct Plan {
    pub tiles: Rect,
    /// The row under the tiles, with the category.
    pub ledge: Rect,
    /// The player's money, or a match's podiums.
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
            Self::compact(body)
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

    /// The plan of a match, and the place for a large clock, which only a standard screen has.
    /// The podiums take a row of tiles, which no practice puzzle needs.
    pub fn for_three(screen: &Screen) -> (Self, Rect) {
        let body = screen.area().split_top(1).1;
        if screen.is_compact() {
            return (Self::compact_for_three(body), Rect::default());
        }
        let (tiles, rest) = body.split_top(6);
        let (ledge, rest) = rest.split_top(1);
        let (rest, foot) = rest.split_bottom(2);
        let (stage, status) = rest.split_bottom(4);
        let (clock, rest) = stage.split_left(15);
        let (wheel, letters) = rest.split_left(wheel::WIDTH);
        let plan = Self {
            tiles,
            ledge,
            status,
            wheel,
            letters,
            foot,
        };
        (plan, clock)
    }

    fn compact(body: Rect) -> Self {
        let (letters, foot) = rows_of_letters_and_foot(body.width);
        let growth = [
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
        ];
        Self::stacked(body, [3, 1, 0, letters, foot], &growth)
    }

    fn compact_for_three(body: Rect) -> Self {
        let (letters, foot) = rows_of_letters_and_foot(body.width);
        let growth = [
            (TILES, 3),
            (FOOT, foot),
            (WHEEL, 2),
            (STATUS, 4),
            (WHEEL, 3),
            (TILES, 5),
            (WHEEL, wheel::LEAST_ROUND),
            (TILES, 6),
            (LETTERS, 2 * letters),
            (FOOT, foot + 2),
            (TILES, 7),
            (WHEEL, wheel::LEAST_ROUND + 1),
        ];
        Self::stacked(body, [2, 3, 0, letters, foot.min(3)], &growth)
    }

    /// Each part has the whole width. They start with their least `rows`, and grow in turn.
    fn stacked(body: Rect, mut rows: [usize; 5], growth: &[(usize, usize)]) -> Self {
        const LEDGE: usize = 1;
        for &(part, wanted) in growth {
            let others = LEDGE + rows.iter().sum::<usize>() - rows[part];
            if others + wanted <= body.height {
                rows[part] = wanted;
            }
        }
        let (rest, foot) = body.split_bottom(rows[FOOT]);
        let (rest, letters) = rest.split_bottom(rows[LETTERS]);
        let (rest, wheel) = rest.split_bottom(rows[WHEEL]);
        let (rest, status) = rest.split_bottom(rows[STATUS]);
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

fn rows_of_letters_and_foot(width: usize) -> (usize, usize) {
    let rows_under = |enough| 1 + usize::from(width < enough);
    let foot = rows_under(ONE_ROW_OF_NEWS) + rows_under(ONE_ROW_OF_QUESTION);
    (rows_under(ONE_ROW_OF_LETTERS), foot)
}
