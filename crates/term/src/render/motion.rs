//! Cursor codes: the shortest way from one cell to another.
//!
//! A bare line feed is never used, because some BBSes add a carriage return to it.

use std::hint::select_unpredictable;
use std::sync::LazyLock;

use super::Snippet;

type Code = Snippet<8>;

const NOTHING: Code = Snippet::new(b"");
const RETURN: Code = Snippet::new(b"\r");
const NEW_LINE: Code = Snippet::new(b"\r\n");

/// The codes for every row, column and distance that a terminal can have.
struct Codes {
    /// The first half of a move to a place.
    row: Table,
    /// The second half.
    column: Table,
    up_or_down: [Table; 2],
    left_or_right: [Table; 2],
}

static CODES: LazyLock<Codes> = LazyLock::new(|| {
    let steps = |letter: char| {
        Table::new(|distance| match distance {
            0 => String::new(),
            1 => format!("\x1b[{letter}"),
            _ => format!("\x1b[{distance}{letter}"),
        })
    };
    Codes {
        row: Table::new(|y| format!("\x1b[{}", y + 1)),
        column: Table::new(|x| match x {
            0 => "H".to_owned(),
            _ => format!(";{}H", x + 1),
        }),
        up_or_down: ['A', 'B'].map(steps),
        left_or_right: ['D', 'C'].map(steps),
    }
});

/// A code for each number that a byte holds. No terminal that we drive has more rows or columns.
struct Table([Code; 256]);

impl Table {
    fn new(code: impl Fn(usize) -> String) -> Self {
        Self(std::array::from_fn(|n| Snippet::new(code(n).as_bytes())))
    }

    #[inline]
    fn get(&self, number: usize) -> Code {
        self.0[number.min(u8::MAX.into())]
    }
}

/// Moves to a cell, from a place that may be unknown.
#[inline]
pub(super) fn travel(from: Option<(usize, usize)>, (x, y): (usize, usize), out: &mut Vec<u8>) {
    let codes = &*CODES;
    let absolute = [codes.row.get(y), codes.column.get(x)];
    let [first, second] = from.map_or(absolute, |(from_x, from_y)| {
        let down = step(from_y, y, &codes.up_or_down);
        let relative = match x {
            0 if y == from_y + 1 => [NEW_LINE, NOTHING],
            0 if from_x > 0 => [down, RETURN],
            _ => [down, step(from_x, x, &codes.left_or_right)],
        };
        let length = |[first, second]: [Code; 2]| first.len() + second.len();
        select_unpredictable(length(relative) <= length(absolute), relative, absolute)
    });
    first.push(out);
    second.push(out);
}

#[inline]
fn step(from: usize, to: usize, back_or_forward: &[Table; 2]) -> Code {
    back_or_forward[usize::from(to > from)].get(from.abs_diff(to))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_move_takes_the_shortest_codes() {
        for (from, to, codes) in [
            (None, (0, 0), "^1H"),
            (None, (254, 127), "^128;255H"),
            (Some((30, 12)), (30, 12), ""),
            (Some((30, 12)), (31, 12), "^C"),
            (Some((30, 12)), (30, 2), "^10A"),
            (Some((30, 12)), (26, 13), "^B^4D"),
            (Some((30, 12)), (0, 13), "\r\n"),
            (Some((30, 12)), (0, 12), "\r"),
            (Some((30, 12)), (0, 14), "^2B\r"),
            (Some((0, 12)), (0, 11), "^A"),
            (Some((30, 12)), (4, 2), "^3;5H"),
        ] {
            let mut out = Vec::new();
            travel(from, to, &mut out);
            assert_eq!(out, codes.replace('^', "\x1b[").as_bytes(), "to {to:?}");
        }
    }
}
