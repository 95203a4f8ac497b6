//! A contestant that plays by habits. It picks letters from what shows, spins the same wheel as
//! everyone, and knows the answer only when as much shows as its habits need.

use std::time::Duration;

use kit::Dice;
use kit::matches::{Move, StandIn};

use super::act::Act;
use super::habits::Habits;
use super::hunch::{self, Sight};
use super::rules::{ROUNDS, Show, Step};
use crate::puzzle::is_vowel;

/// How often it looks whether its turn has come.
const GLANCE: Duration = Duration::from_millis(400);
/// It moves at least this long before its clock runs out.
const MARGIN: Duration = Duration::from_secs(1);
/// By how many percent one puzzle is easier or harder for it than usual.
const VARIETY: usize = 10;

pub struct Understudy {
    seat: usize,
    habits: Habits,
    dice: Dice,
    /// The percentage of each round's letters that it must see.
    needs: [usize; ROUNDS],
    /// The beat that it is thinking about, and when it will have decided.
    thinking: Option<(u32, Duration)>,
}

impl Understudy {
    pub fn new(seat: usize, habits: Habits, seed: u64) -> Self {
        hunch::prepare();
        // Seats that are given one seed must not think alike, nor in step with the wheel.
        let mut dice = Dice::new(seed.wrapping_add(1 + seat as u64)).split();
        let least = habits.needs.saturating_sub(VARIETY);
        Self {
            seat,
            needs: [(); ROUNDS].map(|()| least + dice.below(2 * VARIETY + 1)),
            habits,
            dice,
            thinking: None,
        }
    }

    fn happens(&mut self, percent: usize) -> bool {
        self.dice.below(100) < percent
    }

    fn ready_at(&mut self, show: &Show) -> Duration {
        let (from, usual) = match show.step {
            Step::Choosing { is_solving: true } => {
                let blanks = Sight::of(&show.board).blanks() as u32;
                (show.news.at, MARGIN + self.habits.typing * blanks)
            }
            _ => (show.since, self.habits.pace),
        };
        let time = usual * (70 + self.dice.below(61) as u32) / 100;
        (from + time).min(show.until.saturating_sub(MARGIN))
    }

    fn decide(&mut self, show: &Show) -> Option<Act> {
        let (board, sight) = (&show.board, Sight::of(&show.board));
        let knows = sight.percent_shown() >= self.needs[show.round] || sight.blanks() == 1;
        let (may_spin, may_buy) = (board.may_spin().is_ok(), board.may_buy().is_ok());
        match show.step {
            Step::Calling => self.letter(&sight, false),
            Step::Choosing { is_solving: true } => {
                // With no move left but to answer, it has to guess.
                let odds = match knows {
                    true => 100 - self.habits.blunders,
                    false => sight.percent_shown(),
                };
                let is_right = self.happens(odds);
                Some(Act::Answer { is_right })
            }
            _ if knows || !(may_spin || may_buy) => Some(Act::Solve),
            _ if may_buy && (!may_spin || self.happens(self.habits.buying)) => {
                self.letter(&sight, true)
            }
            _ => Some(Act::Spin),
        }
    }

    fn letter(&mut self, sight: &Sight, wants_vowel: bool) -> Option<Act> {
        let serves = |&it: &char| is_vowel(it) == wants_vowel && !sight.called.contains(it);
        if let Some(favourite) = self.habits.favourites.iter().copied().find(serves) {
            return Some(Act::Letter(favourite));
        }
        let letters = match self.happens(self.habits.insight) {
            true => sight.likeliest(),
            false => sight.commonest(),
        };
        let best = Vec::from_iter(letters.into_iter().filter(serves).take(self.habits.spread));
        self.dice.pick(&best).copied().map(Act::Letter)
    }
}

impl StandIn<Show> for Understudy {
    fn act(&mut self, now: Duration, show: &Show) -> Move {
        let is_asked = matches!(show.step, Step::Choosing { .. } | Step::Calling);
        let (mut input, mut again) = (None, now + GLANCE);
        if is_asked && show.turn == self.seat {
            let ready = match self.thinking {
                Some((beat, ready)) if beat == show.beat => ready,
                _ => self.ready_at(show),
            };
            self.thinking = Some((show.beat, ready));
            if now < ready {
                again = ready;
            } else {
                input = self.decide(show).map(Act::input);
            }
        }
        Move { input, again }
    }
}
