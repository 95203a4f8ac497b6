//! One round: plain data, and the moves that change it. Recorded matches depend on the moves.

use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::puzzle::{Puzzle, is_vowel, letter_of};
use crate::wedge::{Money, WEDGES, Wedge};

pub const VOWEL_PRICE: Money = 250;
/// The least that a solved round pays.
const MINIMUM_PRIZE: Money = 500;

/// What the round waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// A spin, a vowel or a solution.
    Choosing,
    /// A consonant for the wedge under the pointer.
    Calling,
    /// One solution, with no CHANCES left.
    LastTry,
    Won,
    Lost,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Move {
    Spin,
    /// A consonant, from A to Z.
    Call(char),
    /// A vowel, from A to Z.
    Buy(char),
    Solve(String),
}

/// Why a move is not allowed. A refused move costs nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    OutOfTurn,
    NoConsonantsLeft,
    NoVowelsLeft,
    TooPoor,
    NotAConsonant(char),
    NotAVowel(char),
    AlreadyCalled(char),
}

/// What a mistake or a bad spin cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Penalty {
    Chance,
    FreeSpin,
}

/// What came of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveResult {
    /// The wheel stopped on a wedge that pays.
    Landed,
    BadSpin(Penalty),
    Found {
        letter: char,
        count: usize,
        earned: Money,
    },
    Missed(char, Penalty),
    WrongAnswer(Penalty),
    /// The round is won or lost.
    Over,
}

/// This is stored as JSON: never rename a field, and give a new one a default.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Round {
    pub puzzle: Puzzle,
    pub phase: Phase,
    /// The letters called or bought so far.
    pub called: String,
    pub money: Money,
    pub chances: u8,
    pub starting_chances: u8,
    pub free_spins: u8,
    pub has_time: bool,
    /// The index of the wedge under the pointer.
    pub pointer: usize,
}

impl Round {
    pub fn new(puzzle: Puzzle, chances: u8) -> Self {
        Self {
            puzzle,
            phase: Phase::Choosing,
            called: String::new(),
            money: 0,
            chances,
            starting_chances: chances,
            free_spins: 0,
            has_time: false,
            pointer: 0,
        }
    }

    pub fn wedge(&self) -> Wedge {
        Wedge::at(self.pointer)
    }

    /// The pointer starts on a wedge that pays, so a spin that ends there leads to a letter.
    pub fn has_spun(&self) -> bool {
        self.pointer != 0 || self.phase == Phase::Calling || !self.called.is_empty()
    }

    pub fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Won | Phase::Lost)
    }

    /// Whether the tiles still hide this character of the phrase.
    pub fn hides(&self, ch: char) -> bool {
        !self.is_over() && letter_of(ch).is_some_and(|letter| !self.called.contains(letter))
    }

    /// What solving the puzzle pays.
    pub fn prize(&self) -> Money {
        self.money.max(MINIMUM_PRIZE)
    }

    pub fn may_spin(&self) -> Result<(), Refusal> {
        self.expect(Phase::Choosing)?;
        require(!self.hidden().all(is_vowel), Refusal::NoConsonantsLeft)
    }

    pub fn may_buy(&self) -> Result<(), Refusal> {
        self.expect(Phase::Choosing)?;
        require(self.hidden().any(is_vowel), Refusal::NoVowelsLeft)?;
        require(self.money >= VOWEL_PRICE, Refusal::TooPoor)
    }

    pub fn may_buy_letter(&self, letter: char) -> Result<(), Refusal> {
        self.may_buy()?;
        require(is_vowel(letter), Refusal::NotAVowel(letter))?;
        self.expect_uncalled(letter)
    }

    pub fn may_name_consonant(&self, letter: char) -> Result<(), Refusal> {
        require(!is_vowel(letter), Refusal::NotAConsonant(letter))?;
        self.expect_uncalled(letter)
    }

    /// Makes a move. One that is refused changes nothing.
    pub fn play(&mut self, action: &Move, rng: &mut impl Rng) -> Result<MoveResult, Refusal> {
        match action {
            Move::Spin => {
                self.may_spin()?;
                Ok(self.land(rng.random_range(0..WEDGES.len())))
            }
            Move::Call(letter) => self.call(*letter),
            Move::Buy(letter) => self.buy(*letter),
            Move::Solve(answer) => self.solve(answer),
        }
    }

    /// Stops the wheel on the wedge at `pointer`.
    pub fn land(&mut self, pointer: usize) -> MoveResult {
        self.pointer = pointer;
        if self.wedge().pays().is_some() {
            self.phase = Phase::Calling;
            return MoveResult::Landed;
        }
        if self.wedge() == Wedge::Bankrupt {
            self.money = 0;
        }
        MoveResult::BadSpin(self.penalize())
    }

    pub fn call(&mut self, letter: char) -> Result<MoveResult, Refusal> {
        self.expect(Phase::Calling)?;
        self.may_name_consonant(letter)?;
        let result = self.uncover(letter, self.wedge().pays().unwrap_or(0));
        match (result, self.wedge()) {
            (MoveResult::Found { .. }, Wedge::Time) => self.has_time = true,
            (MoveResult::Found { .. }, Wedge::FreeSpin) => {
                self.free_spins = self.free_spins.saturating_add(1);
            }
            _ => {}
        }
        Ok(result)
    }

    pub fn buy(&mut self, letter: char) -> Result<MoveResult, Refusal> {
        self.may_buy_letter(letter)?;
        self.money -= VOWEL_PRICE;
        Ok(self.uncover(letter, 0))
    }

    fn uncover(&mut self, letter: char, pays: Money) -> MoveResult {
        let count = self.hidden().filter(|&hidden| hidden == letter).count();
        self.called.push(letter);
        self.phase = Phase::Choosing;
        if count == 0 {
            return MoveResult::Missed(letter, self.penalize());
        }
        let earned = pays * count as Money;
        self.money = self.money.saturating_add(earned);
        if self.hidden().next().is_none() {
            self.phase = Phase::Won;
        }
        MoveResult::Found {
            letter,
            count,
            earned,
        }
    }

    fn solve(&mut self, answer: &str) -> Result<MoveResult, Refusal> {
        self.phase = match (self.phase, self.puzzle.is_solved_by(answer)) {
            (Phase::Choosing | Phase::LastTry, true) => Phase::Won,
            (Phase::Choosing, false) => return Ok(MoveResult::WrongAnswer(self.penalize())),
            (Phase::LastTry, false) if self.is_solved_after_key(answer) => Phase::Won,
            (Phase::LastTry, false) => Phase::Lost,
            _ => return Err(Refusal::OutOfTurn),
        };
        Ok(MoveResult::Over)
    }

    /// The last try opens unasked, and a player who presses P from habit should not lose by it.
    fn is_solved_after_key(&self, answer: &str) -> bool {
        let rest = answer.strip_prefix(['P', 'p']);
        rest.is_some_and(|rest| self.puzzle.is_solved_by(rest))
    }

    pub fn penalize(&mut self) -> Penalty {
        if self.free_spins > 0 {
            self.free_spins -= 1;
            return Penalty::FreeSpin;
        }
        self.chances = self.chances.saturating_sub(1);
        if self.chances == 0 {
            self.phase = Phase::LastTry;
        }
        Penalty::Chance
    }

    /// The letter behind each blank, in order.
    pub fn hidden(&self) -> impl Iterator<Item = char> {
        let letters = self.puzzle.letters();
        letters.filter(|&letter| !self.called.contains(letter))
    }

    fn expect_uncalled(&self, letter: char) -> Result<(), Refusal> {
        let is_new = !self.called.contains(letter);
        require(is_new, Refusal::AlreadyCalled(letter))
    }

    fn expect(&self, phase: Phase) -> Result<(), Refusal> {
        require(self.phase == phase, Refusal::OutOfTurn)
    }
}

fn require(allowed: bool, otherwise: Refusal) -> Result<(), Refusal> {
    if allowed { Ok(()) } else { Err(otherwise) }
}

#[cfg(test)]
mod tests;
