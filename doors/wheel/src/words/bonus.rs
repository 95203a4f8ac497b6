//! What the bonus round says.

use kit::{Line, Theme};

use super::{Prompt, counted, dollars};
use crate::bonus::{BadPick, Bonus, CONSONANTS, Picks};
use crate::rules::Phase;

pub const HEADING: &str = "Bonus round";
pub const OPENING: &str = "A clean sweep! R S T L N E are free. Add your own.";
pub const RESUMED: &str = "Welcome back. The clock has kept running.";
pub const TIME_UP: &str = "Time is up!";

pub fn prompt(picks: &Picks) -> Prompt {
    match CONSONANTS.saturating_sub(picks.consonants().count()) {
        0 if picks.is_complete() => Prompt::Start,
        consonants => Prompt::Pick {
            consonants: consonants as u8,
            vowel: picks.vowel().is_none(),
        },
    }
}

pub fn refusal(theme: Theme, why: BadPick) -> Line {
    let reason = match why {
        BadPick::Taken(letter) => format!("You have {letter} already."),
        BadPick::EnoughConsonants => "You have your three consonants.".into(),
        BadPick::EnoughVowels => "You have your vowel.".into(),
    };
    Line::new(theme.heading, reason)
}

pub fn ready(theme: Theme, bonus: &Bonus) -> Line {
    let seconds = bonus.seconds;
    let news = format!("You get {seconds} seconds. They run on if you hang up.");
    Line::new(theme.strong, news)
}

/// What the picks are about to turn.
pub fn found(theme: Theme, bonus: &Bonus) -> Line {
    let picked = |letter: &char| bonus.picks.letters().contains(*letter);
    match bonus.round.hidden().filter(picked).count() {
        0 => Line::new(theme.error, "Not one of them! Good luck."),
        count => {
            let tiles = counted(count as u8, "tile");
            Line::new(theme.key, format!("Your letters turn {tiles}!"))
        }
    }
}

pub fn hurry(theme: Theme, seconds: u64) -> Line {
    Line::new(theme.error, format!("{seconds} seconds left!"))
}

pub fn wrong(theme: Theme, bonus: &Bonus) -> Line {
    let left = match bonus.round.chances {
        1 => " One more try.".into(),
        tries => format!(" {tries} more tries."),
    };
    Line::new(theme.error, "That is not it.").then(theme.strong, left)
}

pub fn winnings(bonus: &Bonus) -> String {
    let prize = dollars(bonus.round.prize());
    match bonus.round.phase {
        Phase::Won => format!("You win the envelope: {prize}."),
        _ => format!("The envelope held {prize}."),
    }
}
