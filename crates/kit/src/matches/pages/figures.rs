//! The little figures that sit at a table.

use crate::art::Canvas;
use crate::matches::{SeatKind, Skill};
use crate::{Color, Screen};

pub const COLUMNS: usize = 9;
pub const ROWS: usize = 4;

/// In these pictures `S` and `s` stand for the seat's own colour, bright and dim.
const CALLER: &str = "\
..yyyyy..
.yyyyyyy.
.yWWWWWy.
.WWbWbWW.
..WWWWW..
...WrW...
.SSSSSSs.
SSSSSSSss";

const COMPUTER: &str = "\
....S....
....w....
.Wwwwwww.
KwkSkSkwK
.wkkkkkw.
.wwSSSww.
...KKK...
.wwwwwwK.";

const GHOST: &str = "\
...CCC...
..CCCCc..
.CCCCCCc.
.CkCCkCc.
.CCCCCCc.
CCCCkCCcc
.CCCCCCc.
.C.CC.Cc.";

const EMPTY_CHAIR: &str = "\
.........
.........
.........
..KKKKK..
..K...K..
..KKKKK..
..K...K..
..K...K..";

/// As [`Canvas::from_picture`] names them.
const SEAT_COLORS: [(Color, &str); 6] = [
    (Color::LightRed, "r"),
    (Color::Yellow, "y"),
    (Color::LightBlue, "b"),
    (Color::LightGreen, "g"),
    (Color::LightMagenta, "m"),
    (Color::LightCyan, "c"),
];

/// The colour that a seat's name is written in.
pub fn color(seat: usize) -> Color {
    SEAT_COLORS[seat % SEAT_COLORS.len()].0
}

/// It needs a terminal with coloured blocks. A computer's lights show its skill.
pub fn draw(screen: &mut Screen, left: usize, top: usize, seat: usize, kind: Option<SeatKind>) {
    let (picture, dim) = match kind {
        None => (EMPTY_CHAIR, ""),
        Some(SeatKind::Recorded) => (GHOST, ""),
        Some(SeatKind::Computer(Skill::Easy)) => (COMPUTER, "g"),
        Some(SeatKind::Computer(Skill::Fair)) => (COMPUTER, "y"),
        Some(SeatKind::Computer(Skill::Hard)) => (COMPUTER, "r"),
        Some(SeatKind::Player | SeatKind::Guest) => {
            (CALLER, SEAT_COLORS[seat % SEAT_COLORS.len()].1)
        }
    };
    let picture = picture.replace('s', dim).replace('S', &dim.to_uppercase());
    Canvas::from_picture(&picture).draw(screen, left, top);
}
