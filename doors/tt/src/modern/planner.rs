//! Choosing where a piece goes, for the computer's seats in a battle.
//!
//! It tries each turn and column of the piece in play and of the one that a hold would bring,
//! and judges the pile that each would leave. It looks no further ahead.

use kit::Dice;

use super::rules::{Action, FULL, Piece, Pile};
use crate::rules::{DEPTH, Kind, Spin, WIDTH};

/// Above this height, staying alive matters more than clearing four rows at once.
const SAFE_HEIGHT: i8 = 11;
const LAST_COLUMN: u16 = 1 << (WIDTH - 1);

/// How somebody plays.
#[derive(Clone, Copy, Debug)]
pub struct Taste {
    /// Whether to keep the last column free for an I.
    pub builds: bool,
    /// The most by which the cost of a place is misjudged. A hole costs about 150.
    pub error: usize,
}

/// The way to a place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    holds: bool,
    /// Quarter turns clockwise, from -1 to 2.
    turns: i8,
    right: i8,
}

impl Plan {
    /// The best that can be done with `piece`, or with the `spare` one that a hold would bring.
    pub fn new(
        pile: &Pile,
        piece: Piece,
        spare: Option<Kind>,
        taste: Taste,
        dice: &mut Dice,
    ) -> Self {
        let builds = taste.builds && pile.height() <= SAFE_HEIGHT && holes(pile) == 0;
        let spare = spare.map(|kind| Piece::new(kind).moved(0, 1));
        let spare = spare.filter(|&spare| spare.kind != piece.kind && pile.fits(spare));
        let mut best = (i32::MAX, Self::default());
        for (holds, piece) in [(false, Some(piece)), (true, spare)] {
            for turns in [0, 1, -1, 2] {
                let Some(turned) = piece.and_then(|piece| turned(pile, piece, turns)) else {
                    continue;
                };
                let reach = |step: i8| {
                    let slides = (1..WIDTH).map(|count| count * step);
                    let free = slides.take_while(|&by| pile.fits(turned.moved(by, 0)));
                    free.last().unwrap_or(0)
                };
                for right in reach(-1)..=reach(1) {
                    let keys = i32::from(turns.abs() + right.abs()) + i32::from(holds);
                    let cost = cost(pile, pile.landing(turned.moved(right, 0)), builds)
                        + keys
                        + dice.below(taste.error) as i32;
                    if cost < best.0 {
                        let plan = Self {
                            holds,
                            turns,
                            right,
                        };
                        best = (cost, plan);
                    }
                }
            }
        }
        best.1
    }

    /// Takes the next action off the plan. The last is a hard drop.
    pub fn next_action(&mut self) -> Action {
        let step = |count: &mut i8, [less, more]: [Action; 2]| {
            let sign = count.signum();
            *count -= sign;
            (sign != 0).then_some(if sign < 0 { less } else { more })
        };
        (std::mem::take(&mut self.holds).then_some(Action::Hold))
            .or_else(|| step(&mut self.turns, [Action::Anticlockwise, Action::Clockwise]))
            .or_else(|| step(&mut self.right, [Action::Left, Action::Right]))
            .unwrap_or(Action::HardDrop)
    }
}

/// `None` if it cannot turn so, or if fewer turns give the same shape.
fn turned(pile: &Pile, piece: Piece, turns: i8) -> Option<Piece> {
    let spin = match (piece.kind, turns) {
        (Kind::O, -1 | 1 | 2) | (Kind::I | Kind::S | Kind::Z, -1 | 2) => return None,
        (_, -1) => Spin::Anticlockwise,
        _ => Spin::Clockwise,
    };
    (0..turns.abs()).try_fold(piece, |piece, _| Some(pile.turn(piece, spin)?.1))
}

/// The free squares that have a taken one somewhere above them.
fn holes(pile: &Pile) -> i32 {
    let (mut covered, mut holes) = (0u16, 0);
    for y in DEPTH - pile.height()..pile.floor() {
        holes += (covered & !pile.row(y)).count_ones() as i32;
        covered |= pile.row(y);
    }
    holes
}

/// How bad it is to leave a piece where it has `landed`: for lying high, and for the edges, holes
/// and shafts of the pile afterwards.
fn cost(pile: &Pile, landed: Piece, builds: bool) -> i32 {
    let mut after = *pile;
    let rows = i32::from(after.settle(landed).count());
    let squares = landed.squares();
    let lying: i32 = squares.iter().map(|&(_, y)| i32::from(DEPTH - y)).sum();
    let mut cost = 11 * lying - 34 * rows + 80 * holes(&after);
    let mut kept = 0;
    if builds {
        kept = LAST_COLUMN;
        cost += match rows {
            4 => -1000,
            _ if squares.iter().any(|&(x, _)| x == WIDTH - 1) => 260,
            _ => 0,
        };
    }
    let (mut above, mut shafts) = (kept, [0u16; 3]);
    for y in DEPTH - after.height()..=after.floor() {
        let row = after.row(y) | kept;
        let walled = row << 1 | 1 | 1 << (WIDTH + 1);
        let across =
            ((walled ^ walled >> 1) & (FULL << 1 | 1)).count_ones() - 2 * u32::from(row != FULL);
        // A shaft costs more with each row of its depth.
        let shaft = !row & walled & walled >> 2 & FULL;
        shafts = [shaft, shaft & shafts[0], shaft & shafts[1]];
        let depth: u32 = shafts.iter().map(|shaft| shaft.count_ones()).sum();
        cost += (32 * across + 45 * (row ^ above).count_ones() + 30 * depth) as i32;
        above = row;
    }
    cost
}
