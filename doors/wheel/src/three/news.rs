//! What the rules tell the commentary.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::wedge::Money;

/// Something to comment on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Event {
    Begins,
    Spins,
    Lands,
    Finds {
        letter: char,
        earned: Money,
    },
    /// It passes the turn, unless a FREE SPIN has saved that.
    Fails {
        how: Failure,
        is_saved: bool,
    },
    WouldSolve,
    RunsOut,
    Leaves,
    Solves {
        prize: Money,
    },
    NobodySolves,
    /// The others have left.
    Remains,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Failure {
    BadSpin,
    Miss(char),
    WrongAnswer,
}

/// The latest event, and whose it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct News {
    pub event: Event,
    pub seat: usize,
    pub at: Duration,
}
