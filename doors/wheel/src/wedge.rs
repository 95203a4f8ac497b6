//! The wheel's wedges.

use Wedge::{Bankrupt, Cash, FreeSpin, LoseATurn, Time};

/// Whole dollars.
pub type Money = u32;

/// What a letter pays on TIME and FREE SPIN.
const PRIZE_WEDGE_PAYS: Money = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wedge {
    Cash(Money),
    Bankrupt,
    LoseATurn,
    FreeSpin,
    Time,
}

/// Clockwise, and all equally likely. A stored round holds an index into this.
pub const WEDGES: [Wedge; 24] = [
    Cash(5000),
    Bankrupt,
    Cash(300),
    Cash(600),
    Cash(450),
    Cash(800),
    Cash(500),
    LoseATurn,
    Cash(700),
    Cash(350),
    FreeSpin,
    Cash(650),
    Cash(500),
    Bankrupt,
    Cash(900),
    Cash(400),
    Cash(550),
    Cash(800),
    Cash(300),
    Cash(700),
    Cash(500),
    Cash(900),
    Time,
    Cash(500),
];

impl Wedge {
    /// The wedge at `index`, counting round and round.
    pub fn at(index: usize) -> Self {
        WEDGES[index % WEDGES.len()]
    }

    /// What each right letter pays; `None` if no letter is called.
    pub fn pays(self) -> Option<Money> {
        match self {
            Cash(money) => Some(money),
            FreeSpin | Time => Some(PRIZE_WEDGE_PAYS),
            Bankrupt | LoseATurn => None,
        }
    }
}
