//! The inputs of stand-ins. A caller's keys are the numbers of [`Action`], and these come after.

use kit::replay::Input;

use crate::modern::rules::{Action, Millis, Piece, Pile, Well};

/// The bits of an input that say what kind it is. Kind 0 is a caller's key.
const KIND: std::ops::Range<u32> = 3..6;

/// A place for the piece in play. Its row counts from the floor, so stone does not change it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    turn: u8,
    x: i8,
    above_floor: i8,
    kick: Option<u8>,
}

impl Spot {
    pub fn of(piece: Piece, kick: Option<u8>, pile: &Pile) -> Self {
        Self {
            turn: piece.turn,
            x: piece.x,
            above_floor: pile.floor() - piece.y,
            kick,
        }
    }

    /// Puts the well's piece here, and says whether it fits.
    pub fn take(self, well: &mut Well, now: Millis) -> bool {
        let (turn, x, y) = (self.turn, self.x, well.pile.floor() - self.above_floor);
        (well.piece()).is_some_and(|piece| {
            well.put(
                Piece {
                    turn,
                    x,
                    y,
                    ..piece
                },
                self.kick,
                now,
            )
        })
    }

    /// As [`Spot::take`], for a move on the way down. The piece stays at its own height if that is
    /// lower and has room, because stone may have lifted the recorded place above the well.
    pub fn pass(self, well: &mut Well, now: Millis) -> bool {
        let own = well.piece().map(|piece| well.pile.floor() - piece.y);
        let above_floor = own.map_or(self.above_floor, |own| own.min(self.above_floor));
        Self {
            above_floor,
            ..self
        }
        .take(well, now)
            || self.take(well, now)
    }

    fn number(self) -> u32 {
        let kick = self.kick.map_or(0, |kick| u32::from(kick) + 1);
        u32::from(self.turn)
            | ((self.x + 2) as u32) << 2
            | (self.above_floor as u32) << 6
            | kick << 11
    }

    fn read(number: u32) -> Self {
        Self {
            turn: (number & 3) as u8,
            x: (number >> 2 & 15) as i8 - 2,
            above_floor: (number >> 6 & 31) as i8,
            kick: ((number >> 11 & 7) as u8).checked_sub(1),
        }
    }
}

/// Replays hold these as numbers. All but the first are for a recorded seat alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// An action that is no key, so it is never taken for a repeat.
    Act(Action),
    Put(Spot),
    Lock(Spot),
    /// A row of the garbage that it got that day, with its hole.
    Rise(u8),
    TopOut,
    /// Its recording is over, and it is an ordinary seat from now on.
    PlayOn,
}

impl Cue {
    pub fn input(self) -> Input {
        let (kind, rest) = match self {
            Self::Act(action) => (1, action as u32),
            Self::Put(spot) => (2, spot.number()),
            Self::Lock(spot) => (3, spot.number()),
            Self::Rise(hole) => (4, hole.into()),
            Self::TopOut => (5, 0),
            Self::PlayOn => (6, 0),
        };
        // The lowest bits stay lowest, so that an action is a small number.
        rest & 7 | kind << KIND.start | (rest >> 3) << KIND.end
    }

    pub fn read(input: Input) -> Option<Self> {
        let rest = input & 7 | (input >> KIND.end) << 3;
        Some(match input >> KIND.start & 7 {
            1 => Self::Act(Action::of(rest)?),
            2 => Self::Put(Spot::read(rest)),
            3 => Self::Lock(Spot::read(rest)),
            4 => Self::Rise(rest.try_into().ok()?),
            5 => Self::TopOut,
            6 => Self::PlayOn,
            _ => return None,
        })
    }
}
