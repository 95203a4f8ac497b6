//! The commentary on a match.

use kit::{Line, Style, Theme};

use super::{dollars, wedge_name};
use crate::puzzle::is_vowel;
use crate::rules::Refusal;
use crate::three::news::{Event, Failure};
use crate::three::rules::{ROUNDS, Show, Step};
use crate::wedge::Wedge;

pub const SOLVING: &str = "Type the missing letters.";
pub const MUST_ANSWER: &str = "Too late to spin or buy. Press P to solve.";

pub fn heading(show: &Show) -> String {
    format!("Round {} of {ROUNDS}", show.round + 1)
}

/// What has just happened, which begins with a contestant's `name`, and what may follow that if
/// there is room.
pub fn commentary(theme: Theme, show: &Show, name: Line) -> (Line, &'static str) {
    let (board, wedge) = (&show.board, show.board.wedge());
    let says = |style: Style, words: &str| name.clone().then(style, format!(" {words}"));
    match show.news.event {
        Event::Begins => {
            let words = format!("starts round {}.", show.round + 1);
            (says(theme.strong, &words), "")
        }
        Event::Spins => (says(theme.strong, "spins the wheel..."), ""),
        Event::Lands => {
            let more = match wedge {
                Wedge::Time | Wedge::FreeSpin => " A right letter earns it.",
                Wedge::Cash(1000..) => " The big one!",
                _ => "",
            };
            let line = says(theme.strong, "lands on ").then(theme.key, wedge_name(wedge));
            (line.then(theme.strong, "."), more)
        }
        Event::Finds { letter, earned } => {
            let letters = match board.puzzle.letters().filter(|&it| it == letter).count() {
                1 => format!("one {letter}"),
                count => format!("{count} {letter}'s"),
            };
            let money = dollars(earned);
            let words = match wedge {
                _ if is_vowel(letter) => format!("buys {letters}."),
                Wedge::FreeSpin => format!("finds {letters}: {money} and a FREE SPIN!"),
                Wedge::Time => format!("finds {letters}: {money} and TIME!"),
                _ => format!("finds {letters}, for {money}!"),
            };
            let more = match (board.may_spin(), board.may_buy()) {
                (Err(Refusal::NoConsonantsLeft), _) => " Only vowels are left.",
                (_, Err(Refusal::NoVowelsLeft)) => " No vowels are left.",
                _ => "",
            };
            (says(theme.key, &words), more)
        }
        Event::Fails { how, is_saved } => {
            let words = match how {
                Failure::BadSpin => format!("hits {}!", wedge_name(wedge)),
                Failure::Miss(letter) => format!("tries {letter}. Sorry, no {letter}."),
                Failure::WrongAnswer => "has the wrong answer.".into(),
            };
            let more = if is_saved {
                " A FREE SPIN saves it."
            } else {
                ""
            };
            (says(theme.error, &words), more)
        }
        Event::WouldSolve => (says(theme.strong, "would like to solve."), ""),
        Event::RunsOut => (says(theme.error, "runs out of time."), ""),
        Event::Leaves => (says(theme.error, "has left the show."), ""),
        Event::Solves { prize } => {
            let words = format!("solves it, and banks {}!", dollars(prize));
            (says(theme.key, &words), "")
        }
        Event::NobodySolves => (Line::new(theme.error, "Nobody solves this one."), ""),
        Event::Remains => (says(theme.key, "is the last one here!"), ""),
    }
}

/// What someone who is asked nothing is waiting for. `name` is whose turn it is.
pub fn waiting(theme: Theme, show: &Show, name: Line, is_own_turn: bool) -> Line {
    let plain = |words: &str| Line::marked(words, theme.text, theme.key);
    match show.step {
        Step::Applause if show.is_decided() => plain("That is the show!"),
        Step::Applause => plain("The next round is coming..."),
        Step::Spinning { early, .. } => match early {
            _ if !is_own_turn => plain("Round it goes..."),
            Some(letter) => plain(&format!("Your call is {{{letter}}}.")),
            None => plain("You may call a letter now."),
        },
        Step::Calling => name.then(theme.text, " is to call."),
        Step::Choosing { .. } => name.then(theme.text, " is to play."),
    }
}
