//! What a player sees in tt's well, and where to steer.

use super::screen::{BLOCK, Screen};

/// The screen's column and row of the first square. A square is two cells wide.
pub const LEFT: usize = 30;
pub const TOP: usize = 1;
pub const COLUMNS: usize = 10;
/// With the two rows through which a piece enters.
pub const ROWS: usize = 22;
/// The rules hold keys back until the piece is in the well, as it surely is from this row on.
const STEERABLE: usize = 3;
/// A piece with this many free rows below it will not come to rest before a key reaches it.
const CLEARANCE: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub fn key(self) -> &'static str {
        match self {
            Self::Left => "\x1b[D",
            Self::Right => "\x1b[C",
        }
    }
}

/// The box around the falling piece, in squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub left: usize,
    right: usize,
    pub top: usize,
    bottom: usize,
}

fn square(screen: &Screen, x: usize, y: usize) -> u8 {
    screen.cell(LEFT + 2 * x, TOP + y)
}

/// How many rows of a column are above the pile.
fn depth(screen: &Screen, x: usize) -> usize {
    let is_free = |&y: &usize| matches!(square(screen, x, y), b' ' | BLOCK);
    (0..ROWS).take_while(is_free).count()
}

impl Piece {
    /// `None` unless all four of its squares show.
    pub fn find(screen: &Screen) -> Option<Self> {
        Self::find_from(0, screen)
    }

    /// Where it is now. Looking where it was spares the caller most of the well.
    pub fn follow(self, screen: &Screen) -> Option<Self> {
        Self::find_from(self.top, screen).or_else(|| Self::find(screen))
    }

    fn find_from(row: usize, screen: &Screen) -> Option<Self> {
        let places = (row..ROWS).flat_map(|y| (0..COLUMNS).map(move |x| (x, y)));
        let mut squares = places.filter(|&(x, y)| square(screen, x, y) == BLOCK);
        let (x, top) = squares.next()?;
        let (mut left, mut right, mut bottom) = (x, x, top);
        for _ in 1..4 {
            let (x, y) = squares.next()?;
            (left, right, bottom) = (left.min(x), right.max(x), y);
        }
        Some(Self {
            left,
            right,
            top,
            bottom,
        })
    }

    /// Towards the deepest place. From there it steps aside, so that every key moves the piece.
    pub fn steer(self, screen: &Screen) -> Side {
        let depths: [usize; COLUMNS] = std::array::from_fn(|x| depth(screen, x));
        let places = depths.windows(self.right - self.left + 1).enumerate();
        let deepest = places.max_by_key(|(_, depths)| depths.iter().min());
        match deepest {
            Some((x, _)) if x > self.left || self.left == 0 => Side::Right,
            _ => Side::Left,
        }
    }

    /// Its left column after a move, if the rules are sure to make that move at once.
    pub fn after(self, side: Side, screen: &Screen) -> Option<usize> {
        let (left, right) = match side {
            Side::Left => (self.left.checked_sub(1)?, self.right - 1),
            Side::Right => (self.left + 1, self.right + 1),
        };
        let is_clear = |x| x < COLUMNS && depth(screen, x) > self.bottom + CLEARANCE;
        let mut swept = left.min(self.left)..=right.max(self.right);
        (self.top >= STEERABLE && swept.all(is_clear)).then_some(left)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A screen with these rows of squares, from row `top` of the well.
    fn well(top: usize, rows: &[&str]) -> (Piece, Screen) {
        let mut screen = Screen::default();
        for (y, row) in (TOP + top + 1..).zip(rows) {
            let row = row.replace('.', "  ").replace('F', "█▓").replace('P', "▓▀");
            let output = format!("\x1b[{y};{}H{row}", LEFT + 1);
            vte::Parser::new().advance(&mut screen, output.as_bytes());
        }
        (Piece::find(&screen).unwrap(), screen)
    }

    #[test]
    fn a_key_is_timed_only_if_the_rules_will_obey_it_at_once() {
        let moves = |top, rows| {
            let (piece, screen) = well(top, rows);
            [Side::Left, Side::Right].map(|side| piece.after(side, &screen))
        };
        assert_eq!(moves(5, &["...FF", "..FF"]), [Some(1), Some(3)]);
        assert_eq!(moves(1, &["...FF", "..FF"]), [None, None]);
        assert_eq!(moves(5, &["FFFF"]), [None, Some(1)]);
        assert_eq!(moves(5, &["......FFFF"]), [Some(5), None]);
        assert_eq!(moves(5, &["..FFFF", "", "......P"]), [Some(1), None]);
        assert_eq!(moves(20, &["..FFFF"]), [None, None]);
    }

    #[test]
    fn a_piece_is_steered_to_the_deepest_place() {
        let (piece, screen) = well(18, &["....FF", "....FF", "", "..PPPPPPPP"]);
        assert_eq!(piece.steer(&screen), Side::Left);
        let (piece, screen) = well(18, &["....FF", "....FF", "", "PPPPPPPP"]);
        assert_eq!(piece.steer(&screen), Side::Right);
    }
}
