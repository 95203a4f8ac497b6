//! The rules of the match. Each move is the solo game's, and what costs a CHANCE there passes
//! the turn here. Recorded matches depend on every number in this file.

use std::time::Duration;

use kit::Dice;
use serde::{Deserialize, Serialize};

use super::act::Act;
use super::news::{Event, Failure, News};
use crate::puzzle::{Puzzle, is_vowel};
use crate::rules::{MoveResult, Penalty, Phase, Round};
use crate::wedge::{Money, WEDGES};

pub const SEATS: usize = 3;
pub const ROUNDS: usize = 3;
/// The least that the solver banks.
pub const HOUSE_MINIMUM: Money = 1000;

pub const CLOCK: Duration = Duration::from_secs(15);
/// For a seat whose clock ran out, until it moves or wakes.
pub const SHORT_CLOCK: Duration = Duration::from_secs(4);
/// What the TIME wedge adds to its holder's clocks for the rest of the round.
pub const EXTRA_TIME: Duration = Duration::from_secs(10);
/// What is added, once in a move, for typing an answer.
pub const TYPING_TIME: Duration = Duration::from_secs(25);
pub const SPIN: Duration = Duration::from_millis(1500);
/// How long the end of a round shows.
pub const APPLAUSE: Duration = Duration::from_secs(3);
/// No move begins after this, which keeps three rounds within the limit of any match.
pub const LONGEST_ROUND: Duration = Duration::from_secs(8 * 60);
/// A round is given up when every seat has been stumped this often since the last letter.
const MOST_STUMPED: u8 = 2;

/// What the match waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Step {
    /// A spin, a vowel or an answer.
    Choosing { is_solving: bool },
    /// The wheel, to stop on the wedge `to`. The consonant may have been called `early`.
    Spinning { to: usize, early: Option<char> },
    /// A consonant.
    Calling,
    /// The next round, or the end of the match.
    Applause,
}

/// What a seat holds for one round only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Purse {
    pub money: Money,
    pub free_spins: u8,
    pub has_time: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Podium {
    pub purse: Purse,
    pub banked: Money,
    pub solved: u8,
    pub is_stalled: bool,
    /// How many had left before it, once it has left.
    pub left: Option<usize>,
    /// Its wrong answers and spent clocks since anyone last called a letter.
    stumped: u8,
}

impl Podium {
    /// The greater is placed higher.
    pub fn merit(&self) -> (usize, Money) {
        (self.left.unwrap_or(SEATS), self.banked)
    }
}

/// The whole match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Show {
    puzzles: [Puzzle; ROUNDS],
    dice: Dice,
    /// From 0.
    pub round: usize,
    round_began: Duration,
    /// The puzzle and the wheel, with the purse of the seat whose turn it is.
    pub board: Round,
    pub podiums: [Podium; SEATS],
    pub turn: usize,
    pub step: Step,
    /// When the step began, and when it runs out.
    pub since: Duration,
    pub until: Duration,
    /// How many steps have begun.
    pub beat: u32,
    pub news: News,
    pub is_over: bool,
}

impl Show {
    pub fn begin(seed: u64, puzzles: [Puzzle; ROUNDS]) -> Self {
        let mut show = Self {
            board: Round::new(puzzles[0].clone(), 0),
            puzzles,
            dice: Dice::new(seed),
            round: 0,
            round_began: Duration::ZERO,
            podiums: Default::default(),
            turn: 0,
            step: Step::Applause,
            since: Duration::ZERO,
            until: Duration::ZERO,
            beat: 0,
            news: News {
                event: Event::Begins,
                seat: 0,
                at: Duration::ZERO,
            },
            is_over: false,
        };
        show.begin_round(Duration::ZERO, 0);
        show
    }

    /// Whether nothing can change the places any more.
    pub fn is_decided(&self) -> bool {
        self.step == Step::Applause && (self.round + 1 == ROUNDS || self.present().count() < 2)
    }

    /// Whether the ordinary clock is spent, so that only the time for typing an answer is left.
    pub fn must_answer(&self, now: Duration) -> bool {
        self.step == (Step::Choosing { is_solving: true }) && now + TYPING_TIME >= self.until
    }

    /// Makes a move, and says whether it was allowed.
    pub fn act(&mut self, now: Duration, seat: usize, act: Act) -> bool {
        if act == Act::Wake {
            return self.wake(seat);
        }
        if seat != self.turn {
            return false;
        }
        match (self.step, act) {
            (_, Act::Spin | Act::Letter(_)) if self.must_answer(now) => return false,
            (Step::Choosing { .. }, Act::Spin) if self.board.may_spin().is_ok() => {
                let to = self.dice.below(WEDGES.len());
                self.podiums[seat].is_stalled = false;
                self.tell(now, Event::Spins);
                self.enter(now, Step::Spinning { to, early: None }, SPIN);
            }
            (Step::Choosing { is_solving: false }, Act::Solve) => {
                self.step = Step::Choosing { is_solving: true };
                self.until += TYPING_TIME;
                self.beat += 1;
                self.tell(now, Event::WouldSolve);
            }
            (Step::Choosing { is_solving: true }, Act::Answer { is_right }) => {
                let result = if is_right {
                    self.board.phase = Phase::Won;
                    MoveResult::Over
                } else {
                    self.podiums[seat].stumped = self.podiums[seat].stumped.saturating_add(1);
                    MoveResult::WrongAnswer(self.board.penalize())
                };
                self.settle(now, result);
            }
            (Step::Spinning { to, early: None }, Act::Letter(letter))
                if self.board.may_name_consonant(letter).is_ok() =>
            {
                let early = Some(letter);
                self.step = Step::Spinning { to, early };
                self.beat += 1;
            }
            (Step::Choosing { .. } | Step::Calling, Act::Letter(letter)) => {
                let result = if is_vowel(letter) {
                    self.board.buy(letter)
                } else {
                    self.board.call(letter)
                };
                let Ok(result) = result else { return false };
                self.podiums.iter_mut().for_each(|it| it.stumped = 0);
                self.settle(now, result);
            }
            _ => return false,
        }
        true
    }

    /// Gives a stalled seat its full clock back, in this move too if it has the turn.
    fn wake(&mut self, seat: usize) -> bool {
        if !self.podiums.get(seat).is_some_and(|it| it.is_stalled) {
            return false;
        }
        self.podiums[seat].is_stalled = false;
        if seat == self.turn && matches!(self.step, Step::Choosing { .. }) {
            self.until += self.clock() - SHORT_CLOCK;
        }
        true
    }

    /// Ends the step whose time is up.
    pub fn run_out(&mut self) {
        let now = self.until;
        match self.step {
            Step::Choosing { .. } | Step::Calling => {
                let podium = &mut self.podiums[self.turn];
                podium.is_stalled = true;
                podium.stumped = podium.stumped.saturating_add(1);
                self.tell(now, Event::RunsOut);
                self.offer(now, self.turn + 1);
            }
            Step::Spinning { to, early } => {
                let result = self.board.land(to);
                self.settle(now, result);
                if let (MoveResult::Landed, Some(letter)) = (result, early) {
                    self.act(now, self.turn, Act::Letter(letter));
                }
            }
            Step::Applause if self.is_decided() => self.is_over = true,
            Step::Applause => self.begin_round(now, self.round + 1),
        }
    }

    /// The seat gives up, unless the match is already decided. One that is left alone has won.
    pub fn leave(&mut self, now: Duration, seat: usize) {
        if self.is_decided() {
            return;
        }
        let gone = SEATS - self.present().count();
        let Some(podium) = self.podiums.get_mut(seat) else {
            return;
        };
        (podium.left, podium.purse) = (Some(gone), Purse::default());
        if self.present().count() < 2 {
            self.turn = self.first_present_from(seat);
            self.end_round(now, Event::Remains);
        } else if self.step != Step::Applause {
            let (event, at) = (Event::Leaves, now);
            self.news = News { event, seat, at };
            if seat == self.turn {
                self.offer(now, seat);
            }
        }
    }

    fn present(&self) -> impl Iterator<Item = &Podium> {
        self.podiums.iter().filter(|podium| podium.left.is_none())
    }

    fn first_present_from(&self, seat: usize) -> usize {
        let mut seats = (seat..seat + SEATS).map(|seat| seat % SEATS);
        (seats.find(|&seat| self.podiums[seat].left.is_none())).unwrap_or(self.turn)
    }

    fn begin_round(&mut self, now: Duration, round: usize) {
        (self.round, self.round_began) = (round, now);
        self.board = Round::new(self.puzzles[round].clone(), 0);
        for podium in &mut self.podiums {
            (podium.purse, podium.stumped) = (Purse::default(), 0);
        }
        self.offer(now, round);
        self.tell(now, Event::Begins);
    }

    /// Begins a move of `seat`, or of the next that has not left.
    fn offer(&mut self, now: Duration, seat: usize) {
        let is_hopeless = self.present().all(|it| it.stumped >= MOST_STUMPED);
        if is_hopeless || now >= self.round_began + LONGEST_ROUND {
            return self.end_round(now, Event::NobodySolves);
        }
        self.turn = self.first_present_from(seat);
        let (purse, board) = (self.podiums[self.turn].purse, &mut self.board);
        (board.money, board.free_spins) = (purse.money, purse.free_spins);
        board.has_time = purse.has_time;
        // One move cannot use these up, so the solo game's last try never comes.
        (board.chances, board.phase) = (u8::MAX, Phase::Choosing);
        self.enter(now, Step::Choosing { is_solving: false }, self.clock());
    }

    /// How long the seat whose turn it is has for a move.
    pub fn clock(&self) -> Duration {
        match self.podiums[self.turn] {
            podium if podium.is_stalled => SHORT_CLOCK,
            podium if podium.purse.has_time => CLOCK + EXTRA_TIME,
            _ => CLOCK,
        }
    }

    /// Goes on from what a move did to the board.
    fn settle(&mut self, now: Duration, result: MoveResult) {
        let (podium, board) = (&mut self.podiums[self.turn], &self.board);
        podium.is_stalled = false;
        podium.purse = Purse {
            money: board.money,
            free_spins: board.free_spins,
            has_time: board.has_time,
        };
        let (how, penalty) = match result {
            MoveResult::Landed => {
                self.tell(now, Event::Lands);
                return self.enter(now, Step::Calling, self.clock());
            }
            MoveResult::Found { letter, earned, .. } if !board.is_over() => {
                self.tell(now, Event::Finds { letter, earned });
                return self.offer(now, self.turn);
            }
            MoveResult::Found { .. } | MoveResult::Over => {
                let prize = board.money.max(HOUSE_MINIMUM);
                podium.purse.money = prize;
                podium.banked += prize;
                podium.solved += 1;
                return self.end_round(now, Event::Solves { prize });
            }
            MoveResult::BadSpin(penalty) => (Failure::BadSpin, penalty),
            MoveResult::Missed(letter, penalty) => (Failure::Miss(letter), penalty),
            MoveResult::WrongAnswer(penalty) => (Failure::WrongAnswer, penalty),
        };
        let is_saved = penalty == Penalty::FreeSpin;
        self.tell(now, Event::Fails { how, is_saved });
        self.offer(now, self.turn + usize::from(!is_saved));
    }

    fn end_round(&mut self, now: Duration, event: Event) {
        if self.board.phase != Phase::Won {
            self.board.phase = Phase::Lost;
        }
        self.tell(now, event);
        self.enter(now, Step::Applause, APPLAUSE);
    }

    fn enter(&mut self, now: Duration, step: Step, time: Duration) {
        (self.step, self.since, self.until) = (step, now, now + time);
        self.beat += 1;
    }

    fn tell(&mut self, at: Duration, event: Event) {
        let seat = self.turn;
        self.news = News { event, seat, at };
    }
}
