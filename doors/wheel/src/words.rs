//! What the game says, in the same words on every terminal.

pub mod bonus;
pub mod three;

use kit::{HostError, Line, Theme};

use crate::DOOR;
use crate::active_round::{ActiveRound, NoRound};
use crate::rules::{MoveResult, Penalty, Phase, Refusal, Round, VOWEL_PRICE};
use crate::wedge::{Money, Wedge};

pub const GO_ON: &str = "Press {Enter} to go on.";
pub const TOO_LONG: &str = "That does not fit the tiles.";
pub const SPINNING: [&str; 2] = [
    "Round it goes...",
    "{S} or {Space} hurries it. Any other consonant is your call.",
];

/// The question before the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prompt {
    Move,
    Consonant,
    Vowel,
    Answer,
    LastTry,
    /// The letters that are still to be picked for the bonus round.
    Pick {
        consonants: u8,
        vowel: bool,
    },
    /// Whether to start the bonus round's clock.
    Start,
    BonusAnswer,
}

impl Prompt {
    /// With its keys in braces.
    pub fn text(self) -> String {
        match self {
            Self::Move => "Your move:".into(),
            Self::Consonant => "Call a {consonant}:".into(),
            Self::Vowel => format!("Which {{vowel}}, for {}?", dollars(VOWEL_PRICE)),
            Self::Pick { consonants: 0, .. } => "Pick a {vowel}:".into(),
            Self::Pick { consonants, vowel } => {
                let and = if vowel { " and a {vowel}" } else { "" };
                format!("Pick {{{}}}{and}:", counted(consonants, "consonant"))
            }
            Self::Start => "Ready? {Enter} starts the clock.".into(),
            Self::Answer | Self::BonusAnswer => "Your {answer}:".into(),
            Self::LastTry => "{Last try!} Your answer:".into(),
        }
    }
}

/// The key of each move that is allowed, and its name in full and in brief.
pub fn moves(round: &Round) -> impl Iterator<Item = (char, [&'static str; 2])> {
    let spin = round.may_spin().map(|()| ('S', ["Spin", "Spin"]));
    let buy = round.may_buy().map(|()| ('B', ["Buy a vowel", "Vowel"]));
    let always = [
        ('P', ["Solve the puzzle", "Solve"]),
        ('Q', ["Leave", "Leave"]),
    ];
    spin.into_iter().chain(buy).chain(always)
}

pub fn dollars(money: Money) -> String {
    DOOR.scoring.show(money.into())
}

/// A number and its noun: `1 round`, `2 rounds`.
pub fn counted(count: u8, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn wedge_name(wedge: Wedge) -> String {
    match wedge {
        Wedge::Cash(money) => dollars(money),
        Wedge::Bankrupt => "BANKRUPT".into(),
        Wedge::LoseATurn => "LOSE A TURN".into(),
        Wedge::FreeSpin => "FREE SPIN".into(),
        Wedge::Time => "TIME".into(),
    }
}

pub fn heading(active: &ActiveRound) -> String {
    match &active.ranking {
        Some(ranking) => format!("Round {} of {}", ranking.number, ranking.rounds_per_day),
        None => "Practice round".into(),
    }
}

/// The first words of a round.
pub fn opening(theme: Theme, active: &ActiveRound) -> Line {
    let resumed = matches!(&active.ranking, Some(ranking) if ranking.resumed);
    match active.round.phase {
        Phase::Calling => landed(theme, active),
        _ if resumed => Line::new(theme.strong, "Welcome back. Your round is as you left it."),
        _ => Line::new(theme.strong, "Here is your puzzle. Give the wheel a spin!"),
    }
}

/// How to give a solution: on a line, or in the tiles.
pub fn solving(theme: Theme, on_a_line: bool) -> Line {
    let help = if on_a_line {
        "Type the whole phrase and press Enter. Esc goes back."
    } else {
        "Type the missing letters, or all of it."
    };
    Line::new(theme.text, help)
}

/// What has just happened.
pub fn news(theme: Theme, active: &ActiveRound, result: MoveResult) -> Line {
    let round = &active.round;
    let setback = |what: String, penalty| {
        let cost = match penalty {
            Penalty::FreeSpin => " Your FREE SPIN saves the CHANCE.",
            Penalty::Chance if round.chances == 0 => " That was your last CHANCE.",
            Penalty::Chance => " That costs a CHANCE.",
        };
        Line::new(theme.error, what).then(theme.strong, cost)
    };
    match result {
        MoveResult::Landed => landed(theme, active),
        MoveResult::BadSpin(penalty) => setback(format!("{}!", wedge_name(round.wedge())), penalty),
        MoveResult::Missed(letter, penalty) => setback(format!("Sorry, no {letter}."), penalty),
        MoveResult::WrongAnswer(penalty) => setback("Sorry, that is not it.".into(), penalty),
        MoveResult::Found {
            letter,
            count,
            earned,
        } => found(theme, active, letter, count, earned),
        MoveResult::Over => verdict(theme, round),
    }
}

fn landed(theme: Theme, active: &ActiveRound) -> Line {
    let wedge = active.round.wedge();
    let each = dollars(wedge.pays().unwrap_or(0));
    let offer = match wedge {
        Wedge::Time if active.round.has_time => format!(" You hold it already; {each} a letter."),
        Wedge::Time | Wedge::FreeSpin => format!(" A right letter earns it, and {each} each."),
        _ => String::new(),
    };
    Line::new(theme.strong, "The wheel stops on ")
        .then(theme.key, wedge_name(wedge))
        .then(theme.strong, format!(".{offer}"))
}

fn found(theme: Theme, active: &ActiveRound, letter: char, count: usize, earned: Money) -> Line {
    let mut news = match count {
        1 => format!("There is one {letter}"),
        _ => format!("There are {count} {letter}'s"),
    };
    if earned > 0 {
        news += &format!(", for {}", dollars(earned));
        match active.round.wedge() {
            Wedge::FreeSpin => news += " and a FREE SPIN",
            Wedge::Time => news += " and TIME",
            _ => {}
        }
    }
    let note = match (active.round.may_spin(), active.round.may_buy()) {
        (Err(Refusal::NoConsonantsLeft), _) => " Only vowels are left.",
        (_, Err(Refusal::NoVowelsLeft)) => " No vowels are left.",
        _ => "",
    };
    Line::new(theme.key, news + "!").then(theme.strong, note)
}

/// How the round ended, and its answer.
pub fn verdict(theme: Theme, round: &Round) -> Line {
    let line = match round.phase {
        Phase::Won => Line::new(theme.key, "You solved it! "),
        _ => Line::new(theme.error, "Bad luck. The answer was "),
    };
    line.then(theme.strong, &round.puzzle.phrase)
}

/// What a finished round paid.
pub fn winnings(active: &ActiveRound) -> String {
    let prize = dollars(active.round.prize());
    match (active.round.phase, &active.ranking, active.minutes()) {
        (Phase::Won, None, _) => format!("You win {prize} in practice money."),
        (Phase::Won, _, 0) => format!("You win {prize}."),
        (Phase::Won, _, minutes) => {
            format!("You win {prize} and {}.", counted(minutes, "extra minute"))
        }
        _ => "This round pays nothing.".into(),
    }
}

pub fn refusal(theme: Theme, refusal: Refusal) -> Line {
    let price = dollars(VOWEL_PRICE);
    let reason = match refusal {
        Refusal::OutOfTurn => "Choose a move first: letters come after a spin.".into(),
        Refusal::NoConsonantsLeft => "Only vowels are left, so the wheel stays still.".into(),
        Refusal::NoVowelsLeft => "No vowels are left in this puzzle.".into(),
        Refusal::TooPoor => format!("A vowel costs {price}, which you do not have."),
        Refusal::NotAConsonant(letter) => format!("{letter} is a vowel, and vowels are bought."),
        Refusal::NotAVowel(letter) => format!("{letter} is not a vowel. Esc goes back."),
        Refusal::AlreadyCalled(letter) => format!("{letter} has been called already. Try another."),
    };
    Line::new(theme.heading, reason)
}

pub fn not_saved(error: &HostError) -> String {
    format!(
        "That move could not be saved ({error}), so it was not played. \
         You can take up your round again today."
    )
}

pub fn no_round(why: &NoRound) -> String {
    match why {
        NoRound::OnAnotherNode => {
            "You are playing a round on another node. Finish it or leave it there first.".into()
        }
        NoRound::NoneLeftToday => "You have no rounds left today. Press R on the menu to practise, and come back tomorrow!".into(),
        NoRound::Failed(error) => format!("The round could not be started: {error}."),
    }
}
